//! What stands between the brackets of `#[ludeme(…)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Ident, LitStr, Result, Token};

#[derive(Default)]
pub struct Options {
    pub spellings: Vec<LitStr>,
    pub is_extension: bool,
    pub is_coercion: bool,
    /// Statements that change `features`, and may read `call`.
    pub uses: Vec<TokenStream>,
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut options = Self::default();
        while !input.is_empty() {
            if input.peek(LitStr) {
                options.spellings.push(input.parse()?);
            } else {
                options.parse_word(input)?;
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(options)
    }
}

impl Options {
    fn parse_word(&mut self, input: ParseStream) -> Result<()> {
        let word: Ident = input.parse()?;
        match word.to_string().as_str() {
            "extension" => self.is_extension = true,
            "coercion" => self.is_coercion = true,
            "uses" => {
                let list;
                syn::parenthesized!(list in input);
                self.uses.extend(list.parse_terminated(one_use, Token![,])?);
            }
            _ => return Err(Error::new_spanned(word, "expected a spelling, `uses(…)`, `extension` or `coercion`")),
        }
        Ok(())
    }
}

/// `flag`, `flag if condition` or `method(call)`.
fn one_use(input: ParseStream) -> Result<TokenStream> {
    let feature: Expr = input.parse()?;
    if matches!(feature, Expr::Call(_)) {
        return Ok(quote!(features.#feature;));
    }
    if input.parse::<Option<Token![if]>>()?.is_none() {
        return Ok(quote!(features.#feature = true;));
    }
    let condition: Expr = input.parse()?;
    Ok(quote!(features.#feature |= #condition;))
}
