//! Reads `(option …)` declarations, chooses an item of each, and pastes its arguments over the `<Tag>` markers.
//!
//! This comes before defines, because an argument may be any text: a ludeme's name, half a word, a whole define.
//! As in Ludii, an argument ends at the first `>` that does not follow `(`, so markers do not nest.

use std::collections::HashMap;

use crate::lexer::Lexeme;
use crate::limits::{self, MAX_EXPANDED_BYTES, MAX_OPTION_ITEMS, MAX_TOKENS};
use crate::source_map::{Hop, Trail};
use crate::token::{Texts, Token, group_length, inside};
use crate::{Code, Diagnostic, Fallible, SourceMap, Span, nearest};

/// Which variant of a game is wanted. The default takes the first item with the most `*` from each option.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Items such as `Board Size/7x7`. They win over the ruleset's, and a later one wins over an earlier.
    pub options: Vec<String>,
    /// A ruleset's name, with or without its `Ruleset/` prefix.
    pub ruleset: Option<String>,
    /// The texts of the games that a match may name.
    pub subgames: Vec<String>,
    /// The game is cut short after so many turns for each player, if that comes before the usual limit on its length.
    pub turn_limit: Option<usize>,
}

/// One option of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionGroup {
    /// Its heading, such as `Board Size`.
    pub category: String,
    /// The names of its items, such as `7x7`.
    pub items: Vec<String>,
    /// The index of the item in force.
    pub chosen: usize,
}

/// An option with all that pasting needs.
pub(crate) struct Declared<'t> {
    pub group: OptionGroup,
    tag: String,
    parameters: Vec<String>,
    items: Vec<Item<'t>>,
}

struct Item<'t> {
    /// Where its name is written.
    span: Span,
    /// Each with its closing `>`.
    arguments: Vec<&'t [Token]>,
}

/// Reads `(option "Heading" <Tag> args:{<name>…} {(item "Name" <argument>… "Description")*…})`.
pub(crate) fn declare<'t>(texts: &Texts, form: &'t [Token]) -> Fallible<Declared<'t>> {
    let malformed = |span: Span, lack: &str| {
        Diagnostic::error(Code::MalformedOption, format!("this option needs {lack}"))
            .primary(span, "incomplete")
            .help(r#"write `(option "Size" <Size> args:{<rows>} {(item "Small" <3> "Three rows.")})`"#)
    };
    let opening = form[0].span.to(form[1].span);
    let body = inside(form, 2);
    let heading =
        body.first().filter(|token| token.kind == Lexeme::Str).ok_or_else(|| malformed(opening, "a heading"))?;
    let list_start = body.iter().position(|token| token.kind == Lexeme::OpenList).unwrap_or(body.len());
    let (before_list, rest) = body.split_at(list_start);
    let (parameter_list, rest) = rest.split_at(group_length(rest));
    let names = |tokens: &[Token]| -> Vec<String> {
        angled(tokens).into_iter().map(|name| pasted(texts, inside(name, 0))).collect()
    };
    let tag = names(before_list).into_iter().next().ok_or_else(|| malformed(opening, "a `<Tag>`"))?;
    let parameters = names(parameter_list);

    let mut group = OptionGroup { category: texts.unquoted(heading).to_owned(), items: Vec::new(), chosen: 0 };
    let mut items = Vec::new();
    let mut top_priority = 0;
    for (item, priority) in starred_forms(texts, rest, "item") {
        let name = item.get(2).filter(|token| token.kind == Lexeme::Str);
        let name = name.ok_or_else(|| malformed(item[0].span.to(item[1].span), "a name for each item"))?;
        if priority > top_priority {
            (top_priority, group.chosen) = (priority, group.items.len());
        }
        group.items.push(texts.unquoted(name).to_owned());
        items.push(Item { span: name.span, arguments: angled(inside(item, 3)) });
    }
    if group.items.is_empty() {
        return Err(malformed(opening, "`args:{…}` and then a list of items").into());
    }
    Ok(Declared { group, tag, parameters, items })
}

/// Each `(head …)` among `tokens`, with the number of `*` after it.
pub(crate) fn starred_forms<'t>(texts: &Texts, mut tokens: &'t [Token], head: &str) -> Vec<(&'t [Token], usize)> {
    let mut forms = Vec::new();
    while let Some(start) = (0..tokens.len()).find(|&index| texts.head(&tokens[index..]) == Some(head)) {
        let form;
        (form, tokens) = tokens[start..].split_at(group_length(&tokens[start..]));
        // Ludii does not count stars that stand apart from the bracket.
        let stars = tokens.first().filter(|next| !next.spaced).map_or("", |next| texts.of(next));
        forms.push((form, stars.bytes().take_while(|&byte| byte == b'*').count()));
    }
    forms
}

/// What follows each `<`, up to and including its `>`. Right after `(`, both are comparisons instead.
fn angled(tokens: &[Token]) -> Vec<&[Token]> {
    let mut found = Vec::new();
    let mut start = None;
    for (index, token) in tokens.iter().enumerate() {
        let compares = index > 0 && tokens[index - 1].kind == Lexeme::Open && !token.spaced;
        match token.kind {
            Lexeme::Less if !compares && start.is_none() => start = Some(index + 1),
            Lexeme::Greater if !compares => found.extend(start.take().map(|start| &tokens[start..=index])),
            _ => {}
        }
    }
    found
}

fn pasted(texts: &Texts, tokens: &[Token]) -> String {
    let mut text = String::new();
    texts.paste_into(&mut text, tokens);
    text
}

/// Refuses more items than can be searched quickly.
pub(crate) fn check_item_count(count: usize) -> Fallible<()> {
    if count > MAX_OPTION_ITEMS {
        return Err(limits::exceeded("the list of options", MAX_OPTION_ITEMS, "items").into());
    }
    Ok(())
}

/// Puts `Heading/Item` in force.
pub(crate) fn choose(options: &mut [Declared], wanted: &str) -> Fallible<()> {
    let item_of = |group: &OptionGroup| wanted.strip_prefix(group.category.as_str())?.strip_prefix('/');
    for Declared { group, .. } in options.iter_mut() {
        if let Some(index) = item_of(group).and_then(|name| group.items.iter().position(|item| item == name)) {
            group.chosen = index;
            return Ok(());
        }
    }
    let groups = || options.iter().map(|option| &option.group);
    let heading = wanted.split('/').next().unwrap_or_default();
    let heading = nearest(heading, groups().map(|group| &group.category));
    let choices: Vec<String> = groups()
        .filter(|group| heading.is_none_or(|heading| heading == group.category))
        .flat_map(|group| group.items.iter().map(|item| format!("{}/{item}", clipped(&group.category))))
        .collect();
    let error = Diagnostic::error(Code::UnknownOption, format!("this game has no option `{wanted}`"));
    Err(error.help(offer(nearest(wanted, &choices), &choices, "options")).into())
}

/// Keeps a list of choices small when the heading that they repeat is absurdly long.
fn clipped(heading: &str) -> &str {
    &heading[..heading.floor_char_boundary(100)]
}

/// The help for a name that is none of `choices`.
pub(crate) fn offer(guess: Option<&str>, choices: &[String], plural: &str) -> String {
    if choices.is_empty() {
        return format!("it has no {plural}");
    }
    let guess = guess.map(|guess| format!("did you mean `{guess}`? ")).unwrap_or_default();
    format!("{guess}the choices are `{}`", choices.join("`, `"))
}

/// The chosen arguments, by the text between the angle brackets of the markers that stand for them.
#[derive(Default)]
pub(crate) struct Markers<'t> {
    arguments: HashMap<String, Argument<'t>>,
    /// The markers that the chosen item has too few arguments for, with where that item is.
    lacking: HashMap<String, Span>,
}

struct Argument<'t> {
    /// With the closing `>`.
    tokens: &'t [Token],
    /// What it reads inside a string.
    text: String,
}

impl<'t> Markers<'t> {
    /// No marker is longer, which bounds the search for its `>`.
    const LONGEST: usize = 200;

    pub fn new(texts: &Texts, options: &[Declared<'t>]) -> Self {
        let mut markers = Self { arguments: HashMap::new(), lacking: HashMap::new() };
        for option in options.iter().filter(|option| option.tag.len() < Self::LONGEST) {
            let item = &option.items[option.group.chosen];
            let named = option.parameters.iter().map(|name| format!("{}:{name}", option.tag)).enumerate();
            // A bare `<Tag>` is the first argument.
            for (index, marker) in named.chain([(0, option.tag.clone())]) {
                if let Some(&tokens) = item.arguments.get(index) {
                    let argument = || Argument { tokens, text: pasted(texts, inside(tokens, 0)) };
                    markers.arguments.entry(marker).or_insert_with(argument);
                } else {
                    markers.lacking.insert(marker, item.span);
                }
            }
        }
        markers
    }

    pub fn names(&self) -> Vec<String> {
        self.arguments.keys().map(|name| format!("<{name}>")).collect()
    }

    /// The length of the marker that `text` starts with, and its argument.
    fn at(&self, text: &str) -> Option<(usize, &Argument<'t>)> {
        let name = Self::name_at(text)?;
        Some((name.len() + 2, self.arguments.get(name)?))
    }

    fn name_at(text: &str) -> Option<&str> {
        let end = text.bytes().take(Self::LONGEST).position(|byte| byte == b'>')?;
        text[..end].strip_prefix('<')
    }

    /// If `text` starts with a marker that the chosen item gives no argument for, the item is the mistake.
    pub fn lacking_argument(&self, text: &str) -> Option<Diagnostic> {
        let name = Self::name_at(text)?;
        let error = Diagnostic::error(Code::MalformedOption, format!("this item has no argument for `<{name}>`"));
        let error = error.primary(*self.lacking.get(name)?, "too few arguments");
        Some(error.help("give it one `<…>` for each name in the option's `args:{…}`"))
    }

    /// Replaces each marker among `tokens`, which are as written. One that no option declares stays.
    pub fn paste(&self, texts: &mut Texts, map: &mut SourceMap, tokens: Vec<Token>) -> Fallible<Vec<Token>> {
        if self.arguments.is_empty() {
            return Ok(tokens);
        }
        let mut out = Vec::with_capacity(tokens.len());
        let mut space_owed = false;
        let mut emit = |token: Token, space_owed: &mut bool| {
            out.push(Token { spaced: token.spaced | std::mem::take(space_owed), ..token });
            out.len() <= MAX_TOKENS
        };
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let rest = &texts.file(token.span.file)[token.span.start as usize..];
            let mut fits = true;
            if let Some((length, argument)) = (token.kind == Lexeme::Less).then(|| self.at(rest)).flatten() {
                let marker = Span { end: token.span.start + length as u32, ..token.span };
                while tokens.next_if(|next| next.span.start < marker.end).is_some() {}
                let trail = map.add_hop(Hop::Option { marker }, Trail::default());
                space_owed |= token.spaced;
                for &piece in inside(argument.tokens, 0) {
                    fits &= emit(Token { trail, ..self.paste_in_string(texts, piece)? }, &mut space_owed);
                }
                space_owed |= argument.tokens.last().is_some_and(|closer| closer.spaced);
            } else {
                fits = emit(self.paste_in_string(texts, token)?, &mut space_owed);
            }
            if !fits {
                let error = limits::exceeded("the game with its options", MAX_TOKENS, "tokens");
                return Err(error.primary(token.span, "reached here").into());
            }
        }
        Ok(out)
    }

    fn paste_in_string(&self, texts: &mut Texts, token: Token) -> Fallible<Token> {
        let mut rest = texts.written(token.span);
        if token.kind != Lexeme::Str || !rest.contains('<') {
            return Ok(token);
        }
        let mut text = String::new();
        while let Some(start) = rest.find('<') {
            text.push_str(&rest[..start]);
            let marker = self.at(&rest[start..]);
            match marker {
                Some((_, argument)) => text.push_str(&argument.text),
                None => text.push('<'),
            }
            rest = &rest[start + marker.map_or(1, |(length, _)| length)..];
            if texts.pasted_bytes() + text.len() > MAX_EXPANDED_BYTES {
                let error = limits::exceeded("the game with its options", MAX_EXPANDED_BYTES, "bytes");
                return Err(error.primary(token.span, "reached here").into());
            }
        }
        Ok(texts.reworded(token, text + rest))
    }
}
