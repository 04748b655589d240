//! What a file declares: its outline, and finding and renaming its defines.

use std::ops::Range;

use ludc_compiler::assist::built_in_defines;
use ludc_grammar::lexer::Lexeme;
use ludc_grammar::written::{Written, defines, written};
use serde_json::{Value, json};

use super::document::Document;

/// The lexeme or group at `offset` and all that hold it, outermost first. One that ends there counts, if none starts.
pub(super) fn path_to<'w, 't>(mut items: &'w [Written<'t>], offset: usize) -> Vec<&'w Written<'t>> {
    let mut path = Vec::new();
    let ends_here = |item: &&Written| item.range.end == offset && item.closer.is_empty();
    while let Some(item) =
        items.iter().find(|item| item.range.contains(&offset)).or_else(|| items.iter().find(ends_here))
    {
        path.push(item);
        items = &item.inside;
    }
    path
}

/// The string at `offset` and the define of this file that it names.
pub(super) fn define_at<'w, 't>(top: &'w [Written<'t>], offset: usize) -> Option<(&'w Written<'t>, &'w Written<'t>)> {
    let string = path_to(top, offset).pop()?;
    defines(top).into_iter().find(|(name, _)| string.string() == Some(name)).map(|(_, define)| (string, define))
}

/// Every string that reads `name`, without its quotes. A game's title never calls a define.
fn mentions(top: &[Written], name: &str) -> Vec<Range<usize>> {
    let (mut found, mut title) = (Vec::new(), None);
    for item in top {
        item.visit(&mut |item| {
            if matches!(item.head(), Some("game" | "match")) {
                title = item.title().map(|title| title.range.start);
            }
            found.extend((item.string() == Some(name) && title != Some(item.range.start)).then(|| unquoted(item)));
        });
    }
    found
}

fn unquoted(string: &Written) -> Range<usize> {
    string.range.start + 1..string.range.end - 1
}

pub(super) fn definition(document: &Document, offset: usize) -> Value {
    let top = written(document.text());
    define_at(&top, offset).and_then(|(_, define)| define.title()).map(|title| document.location(&title.range)).into()
}

pub(super) fn references(document: &Document, offset: usize) -> Value {
    let top = written(document.text());
    let name = define_at(&top, offset).and_then(|(string, _)| string.string());
    name.into_iter().flat_map(|name| mentions(&top, name)).map(|bytes| document.location(&bytes)).collect()
}

pub(super) fn prepare_rename(document: &Document, offset: usize) -> Value {
    define_at(&written(document.text()), offset).map(|(string, _)| document.range(&unquoted(string))).into()
}

pub(super) fn rename(document: &Document, offset: usize, name: &str) -> Result<Value, String> {
    let (top, name) = (written(document.text()), name.trim_matches('"'));
    let old = define_at(&top, offset)
        .and_then(|(string, _)| string.string())
        .ok_or("only this file's own defines can be renamed")?;
    if name.is_empty() || name.contains(['"', '\\', '#', '<', '\n', '\r']) {
        return Err("a define needs a name on one line, without quotes, backslashes, `#` or `<`".to_owned());
    }
    // Any string that reads like a define is a call of it, so the new name would take over a piece or a region.
    if name != old && (!mentions(&top, name).is_empty() || built_in_defines().contains_key(name)) {
        return Err(format!("\"{name}\" already means something in this game"));
    }
    Ok(document.changes(mentions(&top, old).iter().map(|bytes| document.edit(bytes, name)).collect()))
}

pub(super) fn outline(document: &Document) -> Value {
    symbols(document, &written(document.text()), "").into()
}

fn symbols(document: &Document, items: &[Written], parent: &str) -> Vec<Value> {
    // The protocol's numbers for kinds of symbol.
    const MODULE: u8 = 2;
    const SECTION: u8 = 3;
    const FIELD: u8 = 8;
    const ENUM: u8 = 10;
    const FUNCTION: u8 = 12;
    const MEMBER: u8 = 22;
    let mut found = Vec::new();
    for item in items.iter().filter(|item| item.kind.opens()) {
        let head = item.head().unwrap_or(parent);
        let kind = match (parent, head) {
            _ if item.kind == Lexeme::OpenList => None,
            (_, "define") => Some(FUNCTION),
            ("", "game" | "match") => Some(MODULE),
            ("", "option" | "rulesets") => Some(ENUM),
            ("option", "item") | ("rulesets", "ruleset") => Some(MEMBER),
            ("", "metadata")
            | ("game", "equipment" | "rules")
            | ("rules" | "phase", "meta" | "start" | "play" | "end" | "phase") => Some(SECTION),
            ("equipment", _) => Some(FIELD),
            _ => continue,
        };
        let children = if head == "metadata" { Vec::new() } else { symbols(document, &item.inside, head) };
        let Some(kind) = kind else {
            found.extend(children);
            continue;
        };
        let title = item.title().filter(|title| title.string().is_some_and(|name| !name.trim().is_empty()));
        found.push(json!({
            "name": title.and_then(Written::string).unwrap_or(head),
            "detail": title.map_or("", |_| head),
            "kind": kind,
            "range": document.range(&item.range),
            "selectionRange": document.range(&title.or(item.inside.first()).unwrap_or(item).range),
            "children": children,
        }));
    }
    found
}
