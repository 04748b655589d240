//! The rules as the author has put them in words.

use ludc_grammar::Node;

use crate::Game;
use crate::svg::{one_or_many, string};
use crate::variant::in_force;

/// The `(rules "…")` of the metadata for the variant that is played, or else its description, or else the comment that
/// opens the file.
pub fn rules_text(game: &Game) -> &str {
    game.rules_text.get_or_init(|| {
        let written = said(game, "rules").or_else(|| said(game, "description"));
        written
            .map_or_else(|| opening_comment(&game.lowered.source.text), |text| unwrapped(&text.replace("\\\"", "\"")))
    })
}

/// A text that is for this variant is better than one for all of them.
fn said<'a>(game: &'a Game, head: &str) -> Option<&'a str> {
    let infos = game.lowered.metadata.iter().flat_map(Node::children).filter(|node| node.head() == Some("info"));
    let items: Vec<&Node> = infos.flat_map(Node::children).flat_map(one_or_many).collect();
    let text = |item: &'a Node| item.children().first().and_then(string).filter(|_| item.head() == Some(head));
    let mut is_in_force = in_force(game);
    // A ruleset that is too little known to be played chooses no option, so it would seem to be in force.
    let mut applies = |name: &str| !name.ends_with("(Incomplete)") && is_in_force(name);
    let for_variant = items.iter().find_map(|item| match (item.head(), item.children()) {
        (Some("useFor"), [variant, item]) => {
            text(item).filter(|_| one_or_many(variant).iter().filter_map(string).all(&mut applies))
        }
        _ => None,
    });
    for_variant.or_else(|| items.into_iter().find_map(text))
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
