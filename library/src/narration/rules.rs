//! The rules as the author has put them in words.

use ludc_grammar::{Node, NodeKind};

use crate::Game;

/// The `(rules "…")` of the metadata, or else its description, or else the comment that opens the file.
pub fn rules_text(game: &Game) -> String {
    let lowered = &game.lowered;
    let said = |head| lowered.metadata.iter().find_map(|metadata| text_of(metadata, head));
    let written = said("rules").or_else(|| said("description"));
    written.map_or_else(|| opening_comment(&lowered.source.text), unwrapped)
}

fn text_of<'a>(node: &'a Node, head: &str) -> Option<&'a str> {
    match node.children() {
        [Node { kind: NodeKind::Str(text), .. }] if node.head() == Some(head) => Some(text),
        children => children.iter().find_map(|child| text_of(child, head)),
    }
}

fn opening_comment(text: &str) -> String {
    let lines = text.lines().map_while(|line| line.strip_prefix("//").or(line.strip_prefix('%')));
    let is_words = |line: &&str| line.trim().is_empty() || line.chars().any(char::is_alphanumeric);
    unwrapped(&Vec::from_iter(lines.filter(is_words)).join("\n"))
}

/// Joins the lines that were broken only to fit the file. A line that ends a sentence keeps its break.
fn unwrapped(text: &str) -> String {
    let mut joined = String::new();
    for line in text.lines().map(str::trim) {
        let goes_on = !joined.ends_with(['.', ':', '!', '?', '\n']) && line.starts_with(char::is_alphanumeric);
        joined.push(if goes_on { ' ' } else { '\n' });
        joined.push_str(line);
    }
    joined.trim().to_owned()
}
