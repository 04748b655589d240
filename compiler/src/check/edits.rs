//! Finds the text that a suggestion would change.
//!
//! A node may come from a define, an option or the prelude, and then its span need not hold what the checker saw. An
//! edit is offered only where the author typed the text just so, because `check --fix` may make it unseen.

use ludc_grammar::{Diagnostic, FileId, Node, NodeKind, Origin, SourceMap, Span};

use super::mistake::Place;

#[derive(Clone, Copy)]
pub(super) struct Editor<'e> {
    pub map: &'e SourceMap,
    /// The game as it was written.
    pub text: &'e str,
}

impl Editor<'_> {
    /// Adds help, and an edit of the node's text if the author typed it in one piece.
    pub fn edit(&self, error: Diagnostic, node: &Node, help: String, change: impl Fn(&str) -> String) -> Diagnostic {
        let (span, error) = (self.map.span(node.origin), error.help(help));
        let is_whole = |text: &&str| match &node.kind {
            NodeKind::Name(name) => text == name,
            NodeKind::Str(string) => text.trim_matches('"') == string,
            _ => text.len() > 1 && text.starts_with(['(', '{']) && text.ends_with([')', '}']),
        };
        self.typed(span).filter(is_whole).into_iter().fold(error, |error, text| error.suggest(span, change(text)))
    }

    pub fn label_span(&self, node: &Node) -> Option<Span> {
        node.label.as_ref().and_then(|label| self.verbatim(label.origin, &label.name))
    }

    fn typed(&self, span: Span) -> Option<&str> {
        self.text.get(span.range()).filter(|_| span.file == FileId::Game)
    }

    pub fn verbatim(&self, origin: Origin, word: &str) -> Option<Span> {
        Some(self.map.span(origin)).filter(|&span| self.typed(span) == Some(word))
    }

    /// The text from one argument to another, if both were typed inside their form.
    pub fn stretch(&self, first: &Node, last: &Node, place: Place) -> Option<(Span, &str)> {
        let form = self.map.span(place.parent.origin);
        let [first, last] = [first, last].map(|node| self.map.placed(node.origin, place.parent.origin));
        let is_inside =
            form.file == FileId::Game && form.start < first.start && first.start <= last.start && last.end < form.end;
        Some((first.to(last), self.typed(first.to(last)).filter(|_| is_inside)?))
    }

    /// The edit that puts `node` before or after `other`.
    pub fn moved(&self, node: &Node, other: &Node, before: bool, place: Place) -> Option<(Span, String)> {
        let labelled = |node: &Node| {
            let (value, _) = self.stretch(node, node, place)?;
            Some(if node.label.is_some() { self.label_span(node)?.to(value) } else { value })
        };
        let (mover, anchor) = (labelled(node)?, labelled(other)?);
        let (first, last) = if before { (anchor, mover) } else { (mover, anchor) };
        let rest = if before { Span { end: mover.start, ..anchor } } else { Span { start: mover.end, ..anchor } };
        let (mover, rest) =
            (self.typed(mover)?, self.typed(rest).filter(|rest| first.end <= last.start && !rest.contains("//"))?);
        let (kept, gap) = if before {
            (rest.trim_end(), &rest[rest.trim_end().len()..])
        } else {
            (rest.trim_start(), &rest[..rest.len() - rest.trim_start().len()])
        };
        let gap = if gap.is_empty() { " " } else { gap };
        Some((first.to(last), if before { format!("{mover}{gap}{kept}") } else { format!("{kept}{gap}{mover}") }))
    }
}
