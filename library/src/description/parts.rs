//! Lists the parts of a checked game, each with its kind and its place.

use std::ops::Range;

use ludc_compiler::check::{Arg, Value};
use ludc_compiler::signature::{Kind, Shape};
use ludc_grammar::{Node, SourceMap};

/// A ludeme, a list or a literal. Keywords, such as `Line` in `(is Line 3)`, belong to their ludeme's name.
pub struct Part {
    /// In the printed text, without the label.
    pub span: Range<usize>,
    /// In the text that was parsed. For a part of a built-in define, that is the call.
    pub written: Range<usize>,
    pub label: Option<String>,
    /// Such as `is Line`.
    pub ludeme: Option<&'static str>,
    /// As the reference writes it, such as `bool`, or else `list`.
    pub kind: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Which child of the parent's node it is. Keywords count.
    pub(super) position: usize,
    /// What may stand here. The game itself has none.
    pub(super) slot: Option<Slot>,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub shape: &'static Shape,
    /// The ludeme and the parameter that it is, or is an item of.
    pub role: (&'static str, &'static str),
}

/// `game` is the printed text's node for `root`.
pub(super) fn list(root: &Arg, game: &Node, written: &SourceMap, printed: &SourceMap) -> Vec<Part> {
    let mut lister = Lister { written, printed, parts: Vec::new() };
    lister.add(root, game, None, 0, None);
    lister.parts
}

struct Lister<'l> {
    written: &'l SourceMap,
    printed: &'l SourceMap,
    parts: Vec<Part>,
}

impl Lister<'_> {
    fn add(&mut self, arg: &Arg, node: &Node, parent: Option<usize>, position: usize, slot: Option<Slot>) {
        let index = self.parts.len();
        let shape = slot.map(|slot| shape_taken(arg, slot.shape));
        let kind = match (arg.as_call(), shape) {
            (Some(call), _) => name_of(call.ludeme.returns),
            (_, Some(Shape::Kind(kind))) => name_of(kind),
            (_, Some(Shape::List(_))) => "list".to_owned(),
            _ => "any".to_owned(),
        };
        self.parts.push(Part {
            span: self.printed.span(node.origin).range(),
            written: self.written.in_game(arg.origin()).range(),
            label: node.label.as_ref().map(|label| label.name.clone()),
            ludeme: arg.spelling(),
            kind,
            parent,
            children: Vec::new(),
            position,
            slot,
        });
        if let Some(parent) = parent {
            self.parts[parent].children.push(index);
        }
        let inside: Vec<(&Arg, Slot)> = match (arg.written(), shape, slot) {
            (Value::Call(call), ..) => (call.args.iter().zip(call.ludeme.parameters))
                .filter(|(arg, _)| arg.is_present())
                .map(|(arg, parameter)| (arg, Slot { shape: parameter.shape, role: (call.spelling, parameter.name) }))
                .collect(),
            (Value::List(items), Some(Shape::List(shape)), Some(slot)) => {
                items.iter().map(|item| (item, Slot { shape, ..slot })).collect()
            }
            _ => Vec::new(),
        };
        let keywords = node.children().len().saturating_sub(inside.len());
        for ((position, child), (arg, slot)) in node.children().iter().enumerate().skip(keywords).zip(inside) {
            self.add(arg, child, Some(index), position, Some(slot));
        }
    }
}

/// Which of the things that `shape` allows the argument is.
fn shape_taken(arg: &Arg, shape: &'static Shape) -> &'static Shape {
    match (arg.value(), shape) {
        (_, Shape::Optional(inner)) => shape_taken(arg, inner),
        (Value::Left(inner), Shape::Either(side, _)) | (Value::Right(inner), Shape::Either(_, side)) => {
            shape_taken(inner, side)
        }
        (Value::Call(call), _) if call.ludeme.is_coercion() => {
            shape_taken(&call.args[0], call.ludeme.parameters[0].shape)
        }
        _ => shape,
    }
}

fn name_of(kind: &Kind) -> String {
    kind.to_string().trim_matches(['<', '>']).to_owned()
}
