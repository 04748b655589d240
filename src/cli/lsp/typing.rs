//! Help at the cursor: completion, the signature of the enclosing form, and hover.

use std::collections::BTreeMap;
use std::ops::Range;

use ludc_compiler::assist::{Choice, Cursor, Reading, built_in_defines, describe_define, describe_forms};
use ludc_compiler::signature::table;
use ludc_grammar::lexer::Lexeme;
use ludc_grammar::written::{Written, defines, written};
use serde_json::{Value, json};

use super::document::Document;
use super::names::{define_at, path_to};

// The protocol's numbers for kinds of completion.
const FUNCTION: u8 = 3;
const FIELD: u8 = 5;
const KEYWORD: u8 = 14;
const MEMBER: u8 = 20;

/// More overloads than this would fill the screen.
const MAX_HOVERED_FORMS: usize = 6;

fn markdown(text: &str) -> Value {
    json!({ "kind": "markdown", "value": text })
}

/// The part of a word that has been typed before `offset`.
fn typed(text: &str, offset: usize) -> Range<usize> {
    text[..offset].trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len()..offset
}

pub(super) fn completion(document: &Document, offset: usize) -> Value {
    let (text, mut items) = (document.text(), BTreeMap::new());
    let (top, word) = (written(text), typed(text, offset));
    let mut offer = |label: String, kind: u8, detail: String, about: &str, new_text: String| {
        // Keywords and labels belong to this very form, so they come first.
        let order =
            format!("{}{label}", if matches!(kind, KEYWORD | FIELD) { 0 } else { 1 + u8::from(kind == FUNCTION) });
        items.entry(label.clone()).or_insert_with(|| {
            json!({
                "label": label, "kind": kind, "detail": detail, "documentation": markdown(about), "sortText": order,
                "filterText": label.trim_start_matches('('), "textEdit": document.edit(&word, &new_text),
            })
        });
    };
    let before = path_to(&top, offset.saturating_sub(1)).pop().filter(|item| item.range.start < offset);
    match before.map(|item| item.kind) {
        Some(Lexeme::Comment) if !text[..offset].ends_with('\n') => {}
        _ if text[..word.start].ends_with('"') && before.is_some_and(|string| string.range.start + 1 == word.start) => {
            for (name, define) in defines(&top) {
                offer(name.to_owned(), FIELD, "define".to_owned(), &describe_define(text, define), name.to_owned());
            }
            for (&name, about) in built_in_defines() {
                offer(name.to_owned(), FUNCTION, "built-in define".to_owned(), about, name.to_owned());
            }
        }
        Some(Lexeme::Str) => {}
        _ => {
            let cursor = Cursor::at(&top, word.start);
            for choice in cursor.choices() {
                match choice {
                    Choice::Ludeme(form) => {
                        let label = format!("{}{}", if cursor.is_at_head { "" } else { "(" }, form.spelling);
                        offer(label.clone(), FUNCTION, form.to_string(), form.ludeme.doc, label);
                    }
                    Choice::Keyword(word, form) => {
                        offer(word.to_owned(), KEYWORD, form.to_string(), form.ludeme.doc, word.to_owned())
                    }
                    Choice::Name(name) => offer(name.to_owned(), MEMBER, String::new(), "", name.to_owned()),
                    Choice::Label(parameter) => {
                        let label = format!("{}:", parameter.label.unwrap_or_default());
                        offer(label.clone(), FIELD, parameter.to_string(), parameter.doc, label);
                    }
                }
            }
        }
    }
    items.into_values().collect()
}

pub(super) fn signature_help(document: &Document, offset: usize) -> Value {
    let cursor = Cursor::at(&written(document.text()), typed(document.text(), offset).start);
    let signature = |Reading { form, next, .. }: &Reading| {
        // Parameters are named by their places, because two may be written alike. A form is all ASCII.
        let mut end = 1 + form.spelling.len();
        let parameters = form.ludeme.parameters.iter().map(|parameter| {
            let start = end + 1;
            end = start + parameter.to_string().len();
            json!({ "label": [start, end], "documentation": markdown(parameter.doc) })
        });
        json!({
            "label": form.to_string(),
            "documentation": markdown(form.ludeme.doc),
            "parameters": parameters.collect::<Vec<_>>(),
            "activeParameter": next.first().copied().unwrap_or(form.ludeme.parameters.len()),
        })
    };
    let signatures: Vec<Value> = cursor.readings.iter().map(signature).collect();
    (!signatures.is_empty()).then(|| json!({ "signatures": signatures, "activeSignature": 0 })).into()
}

pub(super) fn hover(document: &Document, offset: usize) -> Value {
    let top = written(document.text());
    let path = path_to(&top, offset);
    let about = match (define_at(&top, offset), &path[..]) {
        (Some((_, define)), _) => Some(describe_define(document.text(), define)),
        (None, [.., string]) if string.kind == Lexeme::Str => {
            string.string().and_then(|name| built_in_defines().get(name).cloned())
        }
        (None, [.., form, word]) if !word.kind.opens() && word.kind != Lexeme::Comment => about_word(&top, form, word),
        _ => None,
    };
    about
        .zip(path.last())
        .map(|(about, item)| json!({ "contents": markdown(&about), "range": document.range(&item.range) }))
        .into()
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
