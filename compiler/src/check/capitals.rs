//! Accepts `true`, `use:vertex` and `(is line 3)`, as Ludii does: a word of the language may start with a small letter.

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::{Code, Diagnostic, Node, NodeKind, Parsed, SourceMap};

use super::edits::Editor;
use super::is_well_formed;
use crate::signature::{named_number, table};

/// Gives such words their capitals, and warns of each. `parsed` was read from `text`.
pub fn capitalise(parsed: &mut Parsed, text: &str) -> Vec<Diagnostic> {
    let Parsed { game: Some(game), metadata, map, .. } = parsed else { return Vec::new() };
    let mut pass = Capitaliser { map, text, spares_heads: true, warnings: Vec::new() };
    if has_small_words(game) {
        // A bare `mover` is the role `Mover` if that makes a game. Otherwise it is likelier to be `(mover)`.
        let (mut all, mut of_all) = (game.clone(), Capitaliser { spares_heads: false, warnings: Vec::new(), ..pass });
        of_all.visit(&mut all);
        if is_well_formed(&all) {
            (*game, pass) = (all, of_all);
        } else {
            pass.visit(game);
        }
    }
    pass.spares_heads = false;
    metadata.iter_mut().for_each(|form| pass.visit(form));
    pass.warnings
}

fn has_small_words(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::Name(word) if proper_spelling(word).is_some())
        || node.children().iter().any(has_small_words)
}

/// How the language spells a word that was written otherwise.
pub(crate) fn proper_spelling(word: &str) -> Option<String> {
    if let Some(truth) = ["True", "False"].into_iter().find(|truth| truth.eq_ignore_ascii_case(word)) {
        return (truth != word).then(|| truth.to_owned());
    }
    let first = word.chars().next().filter(char::is_ascii_lowercase)?;
    let proper = format!("{}{}", first.to_ascii_uppercase(), &word[1..]);
    let is_word =
        table().kind_of_name(&proper).is_some() || table().all().any(|form| form.keywords.contains(&&*proper));
    // Ludii is strict about `Off` and the other names of numbers.
    (is_word && named_number(&NodeKind::Name(proper.clone())).is_none()).then_some(proper)
}

struct Capitaliser<'c> {
    map: &'c SourceMap,
    text: &'c str,
    /// Whether to leave the words that are also the heads of ludemes.
    spares_heads: bool,
    warnings: Vec<Diagnostic>,
}

impl Capitaliser<'_> {
    fn visit(&mut self, node: &mut Node) {
        match &mut node.kind {
            NodeKind::Form { args: children, .. } | NodeKind::List(children) => {
                children.iter_mut().for_each(|child| self.visit(child));
            }
            NodeKind::Name(word) if !self.spares_heads || table().forms(word).is_empty() => {
                let Some(proper) = proper_spelling(word) else { return };
                let warning = Diagnostic::warning(Code::OlderSpelling, format!("`{word}` is read as `{proper}`"));
                let warning = warning.at(self.map, node.origin, "an older spelling");
                let editor = Editor { map: self.map, text: self.text };
                let warning = editor.edit(warning, node, format!("write `{proper}`"), |_| proper.clone());
                if self.warnings.len() < MAX_DIAGNOSTICS
                    && self.warnings.iter().all(|known| known.primary != warning.primary)
                {
                    self.warnings.push(warning);
                }
                node.kind = NodeKind::Name(proper);
            }
            _ => {}
        }
    }
}
