//! Matches a syntax tree against the table of ludemes.
//!
//! A game that fits takes one quick pass ([`matcher`]). Only one that does not is looked at again, to find the
//! smallest set of mistakes that explains it ([`repair`]), and to put each into words ([`explain`]).

mod align;
mod capitals;
mod edits;
mod explain;
mod idioms;
mod lazy;
mod matcher;
mod messages;
mod mistake;
mod regroup;
mod repair;
mod tree;
mod vocabulary;
mod wording;

use std::ops::Deref;

use ludc_grammar::{Code, Diagnostic, Node, Parsed, Release};
use ludc_ir::typed::{Bool, Int};

pub use capitals::capitalise;
pub(crate) use capitals::proper_spelling;
pub use lazy::Lazy;
use matcher::Matcher;
pub use tree::{Arg, COMPARISONS, Call, Value};

use crate::signature::{Param, Shape};

/// A game whose every form fits a ludeme. It dereferences to its root.
pub struct Checked {
    root: Arg,
    pub(crate) release: Option<Release>,
    /// Tests that stand beside the game, and are to be made after each move: see [`crate::coverage`].
    pub(crate) questions: Vec<Arg>,
}

impl Checked {
    /// A part that is to be lowered by itself.
    pub(crate) fn alone(root: Arg) -> Self {
        Self { root, release: None, questions: Vec::new() }
    }
}

impl Deref for Checked {
    type Target = Arg;

    fn deref(&self) -> &Arg {
        &self.root
    }
}

/// Whether a node may stand where `shape` is wanted.
pub fn fits(node: &Node, shape: &Shape) -> bool {
    fitted(node, shape).is_some()
}

/// A node as the argument that it makes there, if it may.
pub(crate) fn fitted(node: &Node, shape: &Shape) -> Option<Arg> {
    Matcher::default().fit(node, shape)
}

/// Whether [`check`] would accept a game. This is quicker, because it does not look for what is wrong.
pub fn is_well_formed(game: &Node) -> bool {
    Matcher::default().fit_root(game).is_some()
}

/// Checks the `(game …)` or `(match …)` form of `parsed`, which was read from `text`.
pub fn check(game: &Node, parsed: &Parsed, text: &str) -> Result<Checked, Vec<Diagnostic>> {
    let mut matcher = Matcher::default();
    match matcher.fit_root(game) {
        Some(root) => Ok(Checked { root, release: parsed.release, questions: Vec::new() }),
        None => Err(explain::explain(&repair::Mender::new(matcher, &parsed.defines).root(game), &parsed.map, text)),
    }
}

/// Checks that a node of `parsed` is a test.
pub(crate) fn check_test(node: &Node, parsed: &Parsed, text: &str) -> Result<Arg, Vec<Diagnostic>> {
    const TEST: &Shape = &Bool::SHAPE;
    let mut matcher = Matcher::default();
    let fitted = matcher.fit(node, TEST);
    if fitted.is_none() && fits(node, &Int::SHAPE) {
        let error = Diagnostic::error(Code::WrongType, "it is a number, and not a test");
        return Err(vec![error.help("compare it with something, as in `(> … 0)`")]);
    }
    fitted.ok_or_else(|| {
        explain::explain(&repair::Mender::new(matcher, &parsed.defines).mend(node, TEST), &parsed.map, text)
    })
}

/// Checks a node against the first of some shapes that it fits, and gives that one's index. If it fits none, the mistakes
/// are those under the shape that it comes nearest to.
pub(crate) fn check_one_of(
    node: &Node,
    shapes: &[&'static Shape],
    parsed: &Parsed,
    text: &str,
) -> Result<(usize, Arg), Vec<Diagnostic>> {
    let fitted =
        shapes.iter().enumerate().find_map(|(index, shape)| Some((index, Matcher::default().fit(node, shape)?)));
    fitted.ok_or_else(|| {
        let mistakes = |shape: &&'static Shape| {
            explain::explain(
                &repair::Mender::new(Matcher::default(), &parsed.defines).mend(node, shape),
                &parsed.map,
                text,
            )
        };
        let whole = parsed.map.span(node.origin);
        let blames_whole = |mistake: &Diagnostic| mistake.primary.as_ref().is_some_and(|(span, _)| *span == whole);
        shapes
            .iter()
            .map(mistakes)
            .min_by_key(|found| (found.iter().any(blames_whole), found.len()))
            .unwrap_or_default()
    })
}
