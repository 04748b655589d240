//! The attribute that turns a function into a ludeme.
//!
//! **Internal to ludc.** The code that it writes names items of `ludc-compiler`, and works only there.

mod options;

use options::Options;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use syn::{Attribute, Error, Expr, ExprLit, FnArg, ItemFn, Lit, LitStr, Meta, Pat, Result, ReturnType, Type};

/// Declares a ludeme: the function's parameters are its grammar, its comments its reference, and its body its meaning.
///
/// The attribute lists one or more spellings, each a head and then any leading keywords (`"is Empty"`), and
/// `extension` if Ludii lacks the ludeme. `#[ludeme(coercion)]` instead lets the function's one argument stand
/// wherever its result is wanted.
///
/// `uses(…)` lists the fields of `Features` that a game with this ludeme needs. Each is `flag`, `flag if condition` or
/// `method(call)`, where `call` is the ludeme as it was written.
///
/// The parameters that are references come first, and are not part of the grammar. Each asks for the field of
/// `Lowering` that has its name, as `pieces: &Pieces` does. `cx: &Lowering` asks for all of it.
///
/// Any other parameter is written `name:value` if it is marked `#[named]`, which takes the camelCase of its name, or
/// `#[named("label")]`.
#[proc_macro_attribute]
pub fn ludeme(options: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let options = syn::parse_macro_input!(options as Options);
    let function = syn::parse_macro_input!(item as ItemFn);
    declare(options, function).unwrap_or_else(Error::into_compile_error).into()
}

fn declare(options: Options, mut function: ItemFn) -> Result<TokenStream> {
    let Options { spellings, is_extension: extension, is_coercion: coercion, uses } = options;
    let uses = if uses.is_empty() { quote!(None) } else { quote!(Some(|call, features| { #(#uses)* })) };
    let parts: Vec<TokenStream> = function.sig.inputs.iter().map_while(part).collect();
    if coercion != spellings.is_empty() || (coercion && function.sig.inputs.len() != parts.len() + 1) {
        return Err(Error::new_spanned(&function.sig, "a ludeme has spellings; a coercion has none, and one argument"));
    }

    let (mut parameters, mut types) = (Vec::new(), Vec::new());
    for input in function.sig.inputs.iter_mut().skip(parts.len()) {
        let (parameter, ty) = parameter(input)?;
        parameters.push(parameter);
        types.push(ty);
    }
    let returns = match &function.sig.output {
        ReturnType::Type(_, ty) => (**ty).clone(),
        ReturnType::Default => syn::parse_quote!(()),
    };
    let (name, doc) = (&function.sig.ident, doc(&function.attrs));
    let takes = types.iter().map(|_| quote!(_arguments.take()));
    Ok(quote! {
        #[allow(clippy::too_many_arguments, clippy::type_complexity, reason = "the parameters are the grammar")]
        #function

        const _: () = {
            static LUDEME: crate::signature::Ludeme = crate::signature::Ludeme {
                spellings: &[#(#spellings),*],
                parameters: &[#(#parameters),*],
                returns: &<#returns as crate::signature::Category>::KIND,
                doc: #doc,
                extension: #extension,
                place: (file!(), line!(), stringify!(#name)),
            };
            ::inventory::submit!(&LUDEME);
            ::inventory::submit!(crate::lower::meaning::Meaning {
                ludeme: &LUDEME,
                uses: #uses,
                parameters: &[#(crate::lower::meaning::lower_argument::<#types>),*],
                body: |_cx, _arguments| crate::lower::meaning::Lowered::new(#name(#(#parts,)* #(#takes),*)),
            });
        };
    })
}

/// What is passed for a parameter that asks for a part of lowering.
fn part(input: &FnArg) -> Option<TokenStream> {
    let FnArg::Typed(input) = input else { return None };
    let (Pat::Ident(pattern), Type::Reference(_)) = (&*input.pat, &*input.ty) else { return None };
    let field = &pattern.ident;
    Some(if field == "cx" { quote!(_cx) } else { quote!(&_cx.#field) })
}

/// The parameter's entry in the table and its type there. Its attributes, which rustc would refuse, are taken off.
fn parameter(input: &mut FnArg) -> Result<(TokenStream, Type)> {
    let FnArg::Typed(input) = input else { return Err(Error::new_spanned(input, "a ludeme is a free function")) };
    let Pat::Ident(pattern) = &*input.pat else { return Err(Error::new_spanned(&input.pat, "expected a name")) };
    let name = pattern.ident.unraw().to_string().trim_matches('_').to_owned();
    let attributes = std::mem::take(&mut input.attrs);
    let label = match attributes.iter().find(|attribute| attribute.path().is_ident("named")) {
        None => quote!(None),
        Some(attribute) => {
            let label = match attribute.meta {
                Meta::Path(_) => camel_case(&name),
                _ => attribute.parse_args::<LitStr>()?.value(),
            };
            quote!(Some(#label))
        }
    };
    let (doc, ty) = (doc(&attributes), &input.ty);
    let shape = quote!(&<#ty as crate::signature::Param>::SHAPE);
    Ok((
        quote!(crate::signature::Parameter { name: #name, label: #label, doc: #doc, shape: #shape }),
        (*input.ty).clone(),
    ))
}

fn doc(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    };
    let lines: Vec<String> = attributes.iter().filter_map(line).collect();
    lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end()).collect::<Vec<_>>().join("\n")
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |text, word| text + &word[..1].to_uppercase() + &word[1..])
}
