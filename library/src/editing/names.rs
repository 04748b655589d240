//! What a file declares: its outline, and finding and renaming its defines.

use std::ops::Range;

use ludc_compiler::assist::built_in_defines;
use ludc_grammar::lexer::Lexeme;
use ludc_grammar::written::{Written, defines, written};

use crate::fix::Edit;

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

/// The name in the define that is called at `offset`.
pub fn definition(text: &str, offset: usize) -> Option<Range<usize>> {
    let top = written(text);
    let (_, define) = define_at(&top, offset)?;
    Some(define.title()?.range.clone())
}

/// Each mention of the define that is named at `offset`.
pub fn references(text: &str, offset: usize) -> Vec<Range<usize>> {
    let top = written(text);
    let name = define_at(&top, offset).and_then(|(string, _)| string.string());
    name.map(|name| mentions(&top, name)).unwrap_or_default()
}

/// The name at `offset`, if [`rename`] can change it.
pub fn renameable(text: &str, offset: usize) -> Option<Range<usize>> {
    define_at(&written(text), offset).map(|(string, _)| unquoted(string))
}

pub fn rename(text: &str, offset: usize, name: &str) -> Result<Vec<Edit>, String> {
    let (top, name) = (written(text), name.trim_matches('"'));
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
    Ok(mentions(&top, old).into_iter().map(|bytes| Edit::new(bytes, name)).collect())
}

/// One entry of a file's outline.
pub struct Symbol {
    pub name: String,
    /// The ludeme, if the name is not that.
    pub detail: String,
    pub kind: SymbolKind,
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Symbol>,
}

#[derive(Clone, Copy)]
pub enum SymbolKind {
    Game,
    Section,
    Equipment,
    Define,
    Option,
    Item,
}

pub fn outline(text: &str) -> Vec<Symbol> {
    symbols(&written(text), "")
}

fn symbols(items: &[Written], parent: &str) -> Vec<Symbol> {
    let mut found = Vec::new();
    for item in items.iter().filter(|item| item.kind.opens()) {
        let head = item.head().unwrap_or(parent);
        let kind = match (parent, head) {
            _ if item.kind == Lexeme::OpenList => None,
            (_, "define") => Some(SymbolKind::Define),
            ("", "game" | "match") => Some(SymbolKind::Game),
            ("", "option" | "rulesets") => Some(SymbolKind::Option),
            ("option", "item") | ("rulesets", "ruleset") => Some(SymbolKind::Item),
            ("", "metadata")
            | ("game", "equipment" | "rules")
            | ("rules" | "phase", "meta" | "start" | "play" | "end" | "phase") => Some(SymbolKind::Section),
            ("equipment", _) => Some(SymbolKind::Equipment),
            _ => continue,
        };
        let children = if head == "metadata" { Vec::new() } else { symbols(&item.inside, head) };
        let Some(kind) = kind else {
            found.extend(children);
            continue;
        };
        let title = item.title().filter(|title| title.string().is_some_and(|name| !name.trim().is_empty()));
        found.push(Symbol {
            name: title.and_then(Written::string).unwrap_or(head).to_owned(),
            detail: title.map_or("", |_| head).to_owned(),
            kind,
            range: item.range.clone(),
            name_range: title.or(item.inside.first()).unwrap_or(item).range.clone(),
            children,
        });
    }
    found
}
