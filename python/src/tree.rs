//! `ludc.Tree` and `ludc.Node`

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use ludc_library::Source;
use ludc_library::description::{Change, Description, Part};
use ludc_library::parts::Selection;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::in_compiling;
use crate::{hashed, imported};

static EXAMPLES: LazyLock<Vec<Description>> = LazyLock::new(|| {
    let sources = ludc_library::examples::ALL.iter().map(|example| Source::new(example.name, example.text));
    sources.filter_map(|source| Description::parse(source, &Selection::default()).ok()).collect()
});

struct Contents {
    description: Description,
    /// The text that was parsed, unless that is the printed one.
    source: Option<String>,
    change: Option<Change>,
}

/// A game that type-checks, with its options and defines expanded. It never changes: each edit gives a new tree.
#[pyclass(module = "ludc", frozen, from_py_object)]
#[derive(Clone)]
pub struct Tree(Arc<Contents>);

#[pyfunction]
pub fn parse(
    py: Python<'_>,
    file: String,
    text: String,
    options: Vec<String>,
    ruleset: Option<String>,
) -> PyResult<Tree> {
    let selection = Selection { options, ruleset, ..Selection::default() };
    let description = py.detach(|| Description::parse(Source::new(file, &text), &selection)).map_err(in_compiling)?;
    Ok(Tree(Arc::new(Contents { description, source: Some(text), change: None })))
}

impl Tree {
    fn node(&self, index: usize) -> Node {
        Node { tree: self.clone(), index }
    }

    fn index_of(&self, node: Option<&Node>) -> PyResult<usize> {
        match node {
            Some(node) if node.tree.text() != self.text() => Err(PyValueError::new_err("the node is of another tree")),
            _ => Ok(node.map_or(0, |node| node.index)),
        }
    }

    fn varied(&self, child: Option<(Description, Change)>) -> PyResult<Self> {
        let (description, change) =
            child.ok_or_else(|| PyValueError::new_err("no edit there was found to type-check"))?;
        Ok(Self(Arc::new(Contents { description, source: None, change: Some(change) })))
    }
}

#[pymethods]
impl Tree {
    /// The game, printed. `ludc.compile` and `ludc.evaluate` take it.
    #[getter]
    fn text(&self) -> &str {
        self.0.description.text()
    }

    /// The `(game …)`.
    #[getter]
    fn root(&self) -> Node {
        self.node(0)
    }

    /// Every node, in the order of the text.
    #[getter]
    fn nodes(&self) -> Vec<Node> {
        (0..self.0.description.parts().len()).map(|index| self.node(index)).collect()
    }

    /// The text before and after the edit by which `mutate` or `cross` made this tree.
    #[getter]
    fn change(&self) -> Option<(&str, &str)> {
        self.0.change.as_ref().map(|change| (change.before.as_str(), change.after.as_str()))
    }

    /// The nodes of this ludeme, such as "is Line", or of those that add keywords to it.
    fn find(&self, ludeme: &str) -> Vec<Node> {
        let is_it = |name: &str| name.strip_prefix(ludeme).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
        self.nodes().into_iter().filter(|node| node.ludeme().is_some_and(is_it)).collect()
    }

    /// The tree with `text` in the place of a node. Empty text removes it. Raises `CompileError` if that does not fit.
    fn replace(&self, py: Python<'_>, node: &Node, text: &str) -> PyResult<Self> {
        let index = self.index_of(Some(node))?;
        let description = py.detach(|| self.0.description.replace(index, text)).map_err(in_compiling)?;
        Ok(Self(Arc::new(Contents { description, source: None, change: None })))
    }

    /// The tree with one random edit. New parts come from this tree and from `donors`, which are ludc's examples by default.
    #[pyo3(signature = (seed, *, within = None, donors = None))]
    fn mutate(&self, py: Python<'_>, seed: u64, within: Option<&Node>, donors: Option<Vec<Self>>) -> PyResult<Self> {
        let within = self.index_of(within)?;
        self.varied(py.detach(|| {
            let donors: Vec<&Description> = match &donors {
                Some(trees) => trees.iter().map(|tree| &tree.0.description).collect(),
                None => EXAMPLES.iter().collect(),
            };
            self.0.description.mutate(within, &donors, seed)
        }))
    }

    /// The tree with a random node of `other` in the place of one of its own.
    #[pyo3(signature = (other, seed, *, within = None))]
    fn cross(&self, py: Python<'_>, other: &Self, seed: u64, within: Option<&Node>) -> PyResult<Self> {
        let within = self.index_of(within)?;
        self.varied(py.detach(|| self.0.description.cross(within, &other.0.description, seed)))
    }

    fn __str__(&self) -> &str {
        self.text()
    }

    fn __repr__(&self) -> String {
        format!("<Tree of {} nodes>", self.0.description.parts().len())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.text() == other.text()
    }

    fn __hash__(&self) -> u64 {
        hashed(self.text())
    }

    /// A pickle holds only the text and the name of a public function, so it needs no version.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (&str,))> {
        Ok((imported(py, "ludc", "parse")?, (self.text(),)))
    }
}

/// A ludeme, a list or a literal in a `Tree`.
#[pyclass(module = "ludc", frozen)]
pub struct Node {
    tree: Tree,
    index: usize,
}

impl Node {
    fn part(&self) -> &Part {
        &self.tree.0.description.parts()[self.index]
    }
}

#[pymethods]
impl Node {
    /// Without its label.
    #[getter]
    fn text(&self) -> &str {
        &self.tree.text()[self.part().span.clone()]
    }

    /// Where it starts and ends in the tree's text.
    #[getter]
    fn span(&self) -> (usize, usize) {
        characters(self.tree.text(), &self.part().span)
    }

    /// Where it was written in the text that was parsed: in a define, an option or the game. None after an edit.
    #[getter]
    fn source_span(&self) -> Option<(usize, usize)> {
        self.tree.0.source.as_ref().map(|source| characters(source, &self.part().written))
    }

    /// As the reference names it, such as "bool" or "moves", or else "list".
    #[getter]
    fn kind(&self) -> &str {
        &self.part().kind
    }

    /// The head with its keywords, such as "is Line". None for a list or a literal.
    #[getter]
    fn ludeme(&self) -> Option<&'static str> {
        self.part().ludeme
    }

    /// The "if" of `if:(…)`.
    #[getter]
    fn label(&self) -> Option<&str> {
        self.part().label.as_deref()
    }

    #[getter]
    fn parent(&self) -> Option<Self> {
        self.part().parent.map(|index| self.tree.node(index))
    }

    #[getter]
    fn children(&self) -> Vec<Self> {
        self.part().children.iter().map(|&index| self.tree.node(index)).collect()
    }

    fn __str__(&self) -> &str {
        self.text()
    }

    fn __repr__(&self) -> String {
        format!(
            "<Node {} {}>",
            self.kind(),
            self.ludeme().unwrap_or(if self.kind() == "list" { "{…}" } else { self.text() })
        )
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.index == other.index && self.tree.text() == other.tree.text()
    }

    fn __hash__(&self) -> u64 {
        hashed((self.index, self.text()))
    }
}

/// Python's strings are indexed by character.
fn characters(text: &str, bytes: &Range<usize>) -> (usize, usize) {
    let before = |byte: usize| text[..text.floor_char_boundary(byte)].chars().count();
    (before(bytes.start), before(bytes.end))
}
