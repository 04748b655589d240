//! The table of ludemes, which `#[ludeme]` fills and which the checker, the reference and the editor read.
//!
//! A Rust type says what a parameter accepts ([`Param`]) and a return type says where a ludeme may stand
//! ([`Category`]). The checker sees only their [`Shape`]s. It builds a tree in the same shapes, so that lowering can
//! take it apart by the same types without a check of its own.

mod describe;
mod kinds;
mod param;
mod table;

use std::any::TypeId;

use ludc_grammar::NodeKind;

pub use describe::one_of;
pub use kinds::{Dim, Float, Role, named_bool, named_number};
pub(crate) use kinds::{choice, kind, names};
pub use param::{Category, Either, Ignored, OneOrMany, Param};
pub use table::{Form, Table, table};

/// The signature of one function that was declared with `#[ludeme]`.
pub struct Ludeme {
    /// Each is a head and then any leading keywords. A coercion has none.
    pub spellings: &'static [&'static str],
    pub parameters: &'static [Parameter],
    pub returns: &'static Kind,
    /// Markdown.
    pub doc: &'static str,
    /// Whether Ludii lacks it.
    pub extension: bool,
    /// Its file, line and name, which order the overloads.
    pub place: (&'static str, u32, &'static str),
}

inventory::collect!(&'static Ludeme);

impl Ludeme {
    /// Whether it is never written, but only turns its argument into another kind.
    pub fn is_coercion(&self) -> bool {
        self.spellings.is_empty()
    }
}

/// A place for one argument.
pub struct Parameter {
    /// The name in Rust.
    pub name: &'static str,
    /// The `label:` that the argument must have.
    pub label: Option<&'static str>,
    pub doc: &'static str,
    pub shape: &'static Shape,
}

impl Parameter {
    pub fn is_optional(&self) -> bool {
        matches!(self.shape, Shape::Optional(_))
    }
}

/// What a parameter accepts.
pub enum Shape {
    Kind(&'static Kind),
    Optional(&'static Shape),
    List(&'static Shape),
    /// The first is preferred.
    Either(&'static Shape, &'static Shape),
    Anything,
}

/// A category of the language, such as the numbers or the end rules.
pub struct Kind {
    pub id: TypeId,
    /// The Rust type's name.
    pub name: &'static str,
    /// How messages speak of one, article included.
    pub description: &'static str,
    /// The bare words that are of this kind.
    pub names: &'static [&'static str],
    /// Whether a word, a number or a string is of this kind.
    pub accepts: fn(&NodeKind) -> bool,
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
