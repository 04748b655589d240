//! Help at the cursor: completion, the signature of the enclosing form, and hover.

use std::collections::BTreeMap;
use std::ops::Range;

use ludc_compiler::assist::{Choice, Cursor, Reading, built_in_defines, describe_define, describe_forms};
use ludc_compiler::signature::table;
use ludc_grammar::lexer::Lexeme;
use ludc_grammar::written::{Written, defines, written};

use super::names::{define_at, path_to};
use crate::fix::Edit;

/// More overloads than this would fill the screen.
const MAX_HOVERED_FORMS: usize = 6;

/// Something that may be typed at the cursor.
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Its signature, or what it is.
    pub detail: String,
    pub about: String,
    /// Puts the label in place of the part that has been typed.
    pub edit: Edit,
}

#[derive(Clone, Copy)]
pub enum CompletionKind {
    Keyword,
    /// An argument's label, such as `if:`.
    Label,
    /// A define of this file.
    Define,
    /// A value, such as `Mover`.
    Name,
    Ludeme,
    BuiltInDefine,
}

impl CompletionKind {
    /// Lower ranks are listed first. They belong to this very form or file.
    pub fn rank(self) -> u8 {
        match self {
            Self::Keyword | Self::Label | Self::Define => 0,
            Self::Name => 1,
            Self::Ludeme | Self::BuiltInDefine => 2,
        }
    }
}

/// One way to read the form around the cursor.
pub struct Signature {
    pub label: String,
    pub about: &'static str,
    /// Where each is in the label, which is all ASCII, and what it is for.
    pub parameters: Vec<(Range<usize>, &'static str)>,
    /// The index of the parameter at the cursor. It is past the last if there are no more.
    pub active: usize,
}

/// The part of a word that has been typed before `offset`.
fn typed(text: &str, offset: usize) -> Range<usize> {
    text[..offset].trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len()..offset
}

pub fn completions(text: &str, offset: usize) -> Vec<Completion> {
    use CompletionKind::{BuiltInDefine, Define, Keyword, Label, Ludeme, Name};
    let (top, word, mut items) = (written(text), typed(text, offset), BTreeMap::new());
    let mut offer = |label: &str, kind: CompletionKind, detail: String, about: &str| {
        items.entry(label.to_owned()).or_insert_with(|| Completion {
            label: label.to_owned(),
            kind,
            detail,
            about: about.to_owned(),
            edit: Edit::new(word.clone(), label),
        });
    };
    let before = path_to(&top, offset.saturating_sub(1)).pop().filter(|item| item.range.start < offset);
    match before.map(|item| item.kind) {
        Some(Lexeme::Comment) if !text[..offset].ends_with('\n') => {}
        _ if text[..word.start].ends_with('"') && before.is_some_and(|string| string.range.start + 1 == word.start) => {
            for (name, define) in defines(&top) {
                offer(name, Define, "define".to_owned(), &describe_define(text, define));
            }
            for (&name, about) in built_in_defines() {
                offer(name, BuiltInDefine, "built-in define".to_owned(), about);
            }
        }
        Some(Lexeme::Str) => {}
        _ => {
            let cursor = Cursor::at(&top, word.start);
            for choice in cursor.choices() {
                match choice {
                    Choice::Ludeme(form) => {
                        let label = format!("{}{}", if cursor.is_at_head { "" } else { "(" }, form.spelling);
                        offer(&label, Ludeme, form.to_string(), form.ludeme.doc);
                    }
                    Choice::Keyword(word, form) => offer(word, Keyword, form.to_string(), form.ludeme.doc),
                    Choice::Name(name) => offer(name, Name, String::new(), ""),
                    Choice::Label(parameter) => {
                        let label = format!("{}:", parameter.label.unwrap_or_default());
                        offer(&label, Label, parameter.to_string(), parameter.doc);
                    }
                }
            }
        }
    }
    items.into_values().collect()
}

pub fn signatures(text: &str, offset: usize) -> Vec<Signature> {
    let cursor = Cursor::at(&written(text), typed(text, offset).start);
    let signature = |Reading { form, next, .. }: &Reading| {
        let mut end = 1 + form.spelling.len();
        let parameters = form.ludeme.parameters.iter().map(|parameter| {
            let start = end + 1;
            end = start + parameter.to_string().len();
            (start..end, parameter.doc)
        });
        Signature {
            label: form.to_string(),
            about: form.ludeme.doc,
            parameters: parameters.collect(),
            active: next.first().copied().unwrap_or(form.ludeme.parameters.len()),
        }
    };
    cursor.readings.iter().map(signature).collect()
}

/// What the word or the string at `offset` means, and where it is.
pub fn hover(text: &str, offset: usize) -> Option<(String, Range<usize>)> {
    let top = written(text);
    let path = path_to(&top, offset);
    let about = match (define_at(&top, offset), &path[..]) {
        (Some((_, define)), _) => Some(describe_define(text, define)),
        (None, [.., string]) if string.kind == Lexeme::Str => {
            string.string().and_then(|name| built_in_defines().get(name).cloned())
        }
        (None, [.., form, word]) if !word.kind.opens() && word.kind != Lexeme::Comment => about_word(&top, form, word),
        _ => None,
    };
    about.zip(path.last().map(|item| item.range.clone()))
}

fn about_word(top: &[Written], group: &Written, word: &Written) -> Option<String> {
    let readings = |offset| Cursor::at(top, offset).readings;
    if let Some(label) = word.text.strip_suffix(':') {
        let forms = readings(word.range.start).into_iter().map(|reading| reading.form);
        let (form, parameter) = forms
            .flat_map(|form| form.ludeme.parameters.iter().map(move |parameter| (form, parameter)))
            .find(|(_, parameter)| parameter.label == Some(label))?;
        return Some(format!("`{parameter}` in `({} …)`\n\n{}", form.spelling, parameter.doc));
    }
    // The whole form tells the overloads apart. If it has a mistake, as much of its start as still fits does.
    let ends = group.inside.iter().take(20).map(|item| item.range.end).rev();
    let forms: Vec<_> =
        ends.map(readings).find(|readings| !readings.is_empty())?.into_iter().map(|reading| reading.form).collect();
    let is_head = group.items().take(2).any(|item| item.range == word.range && forms[0].head.contains(item.text));
    if group.kind == Lexeme::Open && (is_head || forms.iter().any(|form| form.keywords.contains(&word.text))) {
        return Some(describe_forms(forms.into_iter().take(MAX_HOVERED_FORMS)));
    }
    let before = readings(word.range.start);
    let shapes =
        before.iter().flat_map(|reading| reading.next.iter().map(|&index| reading.form.ludeme.parameters[index].shape));
    let kind = shapes.flat_map(|shape| shape.kinds()).find(|kind| kind.names.contains(&word.text));
    kind.or(table().kind_of_name(word.text)).map(|kind| format!("`{}` is {}: `{kind}`", word.text, kind.description))
}
