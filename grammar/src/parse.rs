//! Runs the stages in order.
//!
//! Metadata takes its own way through them, so that nothing in it can stop a game: what would be an error there is a
//! warning, and the block is left out.

use crate::defines::Defines;
use crate::expand::Expander;
use crate::limits::{self, MAX_DEFINE_NESTING, MAX_DIAGNOSTICS, MAX_FILE_BYTES, MAX_TOKENS};
use crate::options::{self, Markers};
use crate::token::{Texts, Token};
use crate::tree::{self, Known};
use crate::{Code, Diagnostic, Fallible, FileId, Node, NodeKind, OptionGroup, Selection, SourceMap, Span};
use crate::{brackets, layout, lexer::Lexeme, nearest, quotes, rulesets};

/// All that the front end found in a file.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    /// The `(game …)` or `(match …)` form. It is there exactly when no diagnostic is an error.
    pub game: Option<Node>,
    /// The forms that stand outside the game and are no declarations. Each has a warning.
    pub strays: Vec<Node>,
    /// The `(metadata …)` forms that could be read. `(useFor …)` is left as written.
    pub metadata: Vec<Node>,
    /// The release of Ludii that the metadata names.
    pub release: Option<crate::Release>,
    /// Where each node came from.
    pub map: SourceMap,
    /// The game's options, in the order declared.
    pub options: Vec<OptionGroup>,
    /// The names of the game's rulesets, as written.
    pub rulesets: Vec<String>,
    /// The name of every define that the game may call: its own, then the built-in ones.
    pub defines: Vec<String>,
    /// Errors and warnings, in the order of the file.
    pub diagnostics: Vec<Diagnostic>,
}

impl Parsed {
    /// The game and its metadata after options, defines and ranges, as indented text.
    pub fn expanded(&self) -> String {
        self.game.iter().chain(&self.metadata).map(layout::indented).collect::<Vec<_>>().join("\n")
    }
}

/// Parses the variant of the game in `text` that `selection` asks for. `prelude` holds the built-in defines.
pub fn parse(text: &str, prelude: &str, selection: &Selection) -> Parsed {
    let mut parsed = Parsed::default();
    if let Err(error) = run(&mut Texts::new(text, prelude), selection, &mut parsed) {
        parsed.diagnostics.push(*error);
    }
    parsed.diagnostics.sort_by_key(|diagnostic| diagnostic.primary.as_ref().map(|(span, _)| span.start));
    parsed
}

/// The text with the options of one variant pasted in. It has no comments, options, rulesets or metadata, and still has
/// its defines. There is none if [`parse`] would find an error before it came to those.
pub fn with_options_chosen(text: &str, selection: &Selection) -> Option<String> {
    let (texts, parsed) = (&mut Texts::new(text, ""), &mut Parsed::default());
    let mut tokens = read_tokens(texts, parsed).ok()?;
    let (option_forms, ruleset_forms) = (texts.extract(&mut tokens, "option"), texts.extract(&mut tokens, "rulesets"));
    let markers = choose_options(texts, &option_forms, &ruleset_forms, selection, parsed).ok()?;
    let mut tokens = markers.paste(texts, &mut parsed.map, tokens).ok()?;
    texts.extract(&mut tokens, "metadata");
    Some(tokens.iter().flat_map(|token| [if token.spaced { " " } else { "" }, texts.of(token)]).collect())
}

fn run(texts: &mut Texts, selection: &Selection, parsed: &mut Parsed) -> Fallible<()> {
    let written = read_tokens(texts, parsed)?;
    let misspelt = misspelt_declarations(texts, &written);
    if !misspelt.is_empty() {
        parsed.diagnostics.extend(misspelt);
        return Ok(());
    }
    let mut tokens = written.clone();
    let option_forms = texts.extract(&mut tokens, "option");
    let ruleset_forms = texts.extract(&mut tokens, "rulesets");
    let markers = choose_options(texts, &option_forms, &ruleset_forms, selection, parsed)?;
    let mut tokens = markers.paste(texts, &mut parsed.map, tokens)?;

    let own = texts.extract(&mut tokens, "define");
    let built_in = texts.extract(&mut texts.tokens(FileId::Prelude), "define");
    let metadata = texts.extract(&mut tokens, "metadata");
    parsed.release = crate::Release::named_in(texts, &metadata);
    let mut defines = Defines::new(texts, &own, &built_in)?;
    defines.follow(parsed.release);
    parsed.defines = defines.all.iter().map(|define| define.name.to_string()).collect();
    let tokens = Expander::new(texts, &mut parsed.map, &mut defines).expand(tokens, true)?;
    let tokens = expand_nested_defines(texts, &mut parsed.map, &built_in, tokens)?;

    let known = Known { defines: defines.all.iter().map(|define| &*define.name).collect(), markers: &markers };
    let (forms, diagnostics) = tree::build(texts, &mut parsed.map, &known, &tokens);
    parsed.diagnostics.extend(diagnostics);
    if parsed.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(());
    }
    parsed.game = Some(pick_game(forms, parsed)?);
    read_metadata(texts, &mut defines, metadata, parsed);
    parsed.diagnostics.extend(defines.unsupplied_parameters(texts, &written).into_iter().take(MAX_DIAGNOSTICS));
    parsed.diagnostics.extend([defines.unused(texts, &written), defines.spare_arguments(texts, &written)].concat());
    Ok(())
}

/// A slip in one of these words would otherwise show only where the define or the option is used.
fn misspelt_declarations(texts: &Texts, tokens: &[Token]) -> Vec<Diagnostic> {
    let (mut errors, mut depth, mut outer) = (Vec::new(), 0, "");
    for (index, token) in tokens.iter().enumerate() {
        let head =
            texts.head(&tokens[index..]).filter(|_| tokens.get(index + 2).is_some_and(|name| name.kind == Lexeme::Str));
        if depth == 0 && token.kind.opens() {
            outer = head.unwrap_or_default();
        }
        let words: &[&str] = match depth {
            0 => &["define", "option"],
            2 if outer == "option" => &["item"],
            _ => &[],
        };
        if let Some(head) = head.filter(|head| !words.contains(head) && errors.len() < MAX_DIAGNOSTICS)
            && let Some(guess) = nearest(head, words.iter().copied())
        {
            let (error, span) = (
                Diagnostic::error(Code::UnknownLudeme, format!("there is no ludeme called `{head}`")),
                tokens[index + 1].span,
            );
            errors.push(error.primary(span, "unknown ludeme").suggest(span, guess));
        }
        depth += i32::from(token.kind.opens()) - i32::from(token.kind.closes());
    }
    errors
}

/// A define inside another's body is declared only once that body is pasted in, with the outer call's arguments in
/// place of its `#n`. Three of Senet's rulesets rely on it.
fn expand_nested_defines(
    texts: &mut Texts,
    map: &mut SourceMap,
    built_in: &[Vec<Token>],
    mut tokens: Vec<Token>,
) -> Fallible<Vec<Token>> {
    let mut nested = texts.extract(&mut tokens, "define");
    for _ in 1..MAX_DEFINE_NESTING {
        if !nested.is_empty() {
            let mut defines = Defines::new(texts, &nested, built_in)?;
            tokens = Expander::new(texts, map, &mut defines).expand(tokens, true)?;
            nested = texts.extract(&mut tokens, "define");
        }
    }
    let Some(form) = nested.first() else { return Ok(tokens) };
    let origin = map.add_origin(form[0].span, form[0].trail);
    let error = limits::exceeded("declaring defines inside defines", MAX_DEFINE_NESTING, "levels");
    Err(error.at(map, origin, "too deep").into())
}

/// The tokens of the game's file, with quotes and brackets known to pair up.
pub(crate) fn read_tokens(texts: &Texts, parsed: &mut Parsed) -> Fallible<Vec<Token>> {
    if texts.file(FileId::Game).len() > MAX_FILE_BYTES {
        return Err(limits::exceeded("the file", MAX_FILE_BYTES, "bytes").into());
    }
    let mut tokens = texts.tokens(FileId::Game);
    if tokens.len() > MAX_TOKENS {
        return Err(limits::exceeded("the file", MAX_TOKENS, "tokens").into());
    }
    if let Some(mistake) = punctuation_mistake(texts, &tokens) {
        let rest = without_metadata(texts, &tokens);
        if rest.len() == tokens.len() || punctuation_mistake(texts, &rest).is_some() {
            return Err(mistake.into());
        }
        parsed.diagnostics.push(broken_metadata(mistake));
        tokens = rest;
    }
    tree::check_depth(&mut parsed.map, &without_metadata(texts, &tokens))?;
    Ok(tokens)
}

fn punctuation_mistake(texts: &Texts, tokens: &[Token]) -> Option<Diagnostic> {
    let ends_in_string = tokens.last().is_some_and(|last| last.kind == Lexeme::UnclosedStr);
    let is_broken = ends_in_string || brackets::first_unpaired(tokens).is_some();
    let quote_mistakes = [quotes::curly(texts, tokens), is_broken.then(|| quotes::unclosed(texts, tokens)).flatten()];
    let first = quote_mistakes.into_iter().flatten().min_by_key(|error| error.primary.as_ref().map(|(at, _)| at.start));
    first.or_else(|| brackets::mistake(texts, tokens))
}

/// Goes by the words that start top-level forms, because the brackets may not be trusted.
fn without_metadata(texts: &Texts, tokens: &[Token]) -> Vec<Token> {
    let mut in_metadata = false;
    let mut is_kept = |index: usize| {
        match texts.head(&tokens[index..]) {
            Some("metadata") => in_metadata = true,
            Some("game" | "match" | "define" | "option" | "rulesets") => in_metadata = false,
            _ => {}
        }
        !in_metadata
    };
    (0..tokens.len()).filter(|&index| is_kept(index)).map(|index| tokens[index]).collect()
}

fn choose_options<'t>(
    texts: &Texts,
    option_forms: &'t [Vec<Token>],
    ruleset_forms: &[Vec<Token>],
    selection: &Selection,
    parsed: &mut Parsed,
) -> Fallible<Markers<'t>> {
    let mut options = option_forms.iter().map(|form| options::declare(texts, form)).collect::<Fallible<Vec<_>>>()?;
    let rulesets: Vec<_> = ruleset_forms.iter().flat_map(|form| rulesets::declare(texts, form)).collect();
    parsed.rulesets = rulesets.iter().map(|ruleset| ruleset.name.clone()).collect();
    let item_count = options.iter().map(|option| option.group.items.len()).sum();
    options::check_item_count(rulesets.iter().map(|ruleset| ruleset.options.len()).fold(item_count, usize::max))?;
    let mut choose_all = || -> Fallible<()> {
        if let Some(name) = &selection.ruleset {
            for (item, span) in &rulesets::find(&rulesets, name)?.options {
                options::choose(&mut options, item).map_err(|error| error.primary(*span, "the ruleset asks for it"))?;
            }
        }
        selection.options.iter().try_for_each(|item| options::choose(&mut options, item))
    };
    let outcome = choose_all();
    parsed.options = options.iter().map(|option| option.group.clone()).collect();
    outcome.map(|()| Markers::new(texts, &options))
}

fn pick_game(mut forms: Vec<Node>, parsed: &mut Parsed) -> Fallible<Node> {
    let Some(index) = forms.iter().position(|form| matches!(form.head(), Some("game" | "match"))) else {
        return Err(no_game(&forms, &parsed.map).into());
    };
    let game = forms.remove(index);
    for form in forms.iter().take(MAX_DIAGNOSTICS) {
        let message = format!("`({} …)` is outside the game, so it is ignored", form.head().unwrap_or_default());
        let warning =
            Diagnostic::warning(Code::IgnoredText, message).at(&parsed.map, form.origin, "not part of the game");
        parsed.diagnostics.push(warning);
    }
    parsed.strays = forms;
    Ok(game)
}

fn no_game(forms: &[Node], map: &SourceMap) -> Diagnostic {
    let error = Diagnostic::error(Code::NoGame, "this file has no `(game …)`");
    for form in forms {
        if let NodeKind::Form { head, head_origin, .. } = &form.kind
            && let Some(guess) = nearest(head, ["game", "match"])
        {
            return error.suggest(map.span(*head_origin), guess).at(map, *head_origin, "unknown ludeme");
        }
    }
    error.help("a game is written `(game \"Name\" (players 2) (equipment {…}) (rules …))`")
}

fn read_metadata(texts: &mut Texts, defines: &mut Defines, blocks: Vec<Vec<Token>>, parsed: &mut Parsed) {
    let opening = |block: &[Token]| -> Span { block[0].span.to(block[1].span) };
    if let [first, second, ..] = &blocks[..] {
        let warning = Diagnostic::warning(Code::DuplicateMetadata, "the file has a second `(metadata …)` block")
            .primary(opening(second), "Ludii ignores this one")
            .secondary(opening(first), "the first is here")
            .help("merge the two, or remove one");
        parsed.diagnostics.push(warning);
    }
    let known = Known { defines: Vec::new(), markers: &Markers::default() };
    let mistakes = match Expander::new(texts, &mut parsed.map, defines).expand(blocks.concat(), false) {
        Ok(tokens) => {
            let mistakes;
            (parsed.metadata, mistakes) = tree::build(texts, &mut parsed.map, &known, &tokens);
            mistakes
        }
        Err(error) => vec![*error],
    };
    // Metadata may call defines that only Ludii has, such as a game's trained AI.
    let worth_a_warning = |mistake: &Diagnostic| mistake.is_error() && mistake.code != Code::UnknownDefine;
    parsed.diagnostics.extend(mistakes.into_iter().find(worth_a_warning).map(broken_metadata));
}

fn broken_metadata(mistake: Diagnostic) -> Diagnostic {
    let warning = Diagnostic::warning(Code::BrokenMetadata, format!("in the metadata, {}", mistake.message));
    Diagnostic { severity: warning.severity, code: warning.code, message: warning.message, ..mistake }
}
