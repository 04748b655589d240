//! The syntax tree. Options, defines and ranges are gone from it, and no name has a meaning yet.

use crate::Origin;

/// A value, with the `name:` before it if there is one.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The value.
    pub kind: NodeKind,
    /// The `name:` before the value.
    pub label: Option<Label>,
    /// Where the value was written, without its label.
    pub origin: Origin,
}

/// The `name:` before an argument.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The name, without the colon.
    pub name: String,
    /// Where the name was written, without the colon.
    pub origin: Origin,
}

/// The kinds of value.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    /// `(head args…)`
    Form {
        /// The first word.
        head: String,
        /// Where the first word was written.
        head_origin: Origin,
        /// The rest.
        args: Vec<Node>,
    },
    /// `{items…}`
    List(Vec<Node>),
    /// A string, without its quotes.
    Str(String),
    /// A whole number.
    Int(i32),
    /// Any other number.
    Float(f64),
    /// A bare word, such as `Mover`, `True` or `Off`.
    Name(String),
}

impl Node {
    /// The first word, if this is a form.
    pub fn head(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::Form { head, .. } => Some(head),
            _ => None,
        }
    }

    /// A form's arguments or a list's items.
    pub fn children(&self) -> &[Node] {
        match &self.kind {
            NodeKind::Form { args: children, .. } | NodeKind::List(children) => children,
            _ => &[],
        }
    }
}
