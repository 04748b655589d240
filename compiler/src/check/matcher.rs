//! Decides whether a node fits a shape, as Ludii does, and builds its checked tree if so.
//!
//! Arguments keep their order, labelled ones too. Each takes the leftmost parameter that leaves a place for those
//! after it, and the first overload that fits wins. A node is tried once for each kind, so nesting costs nothing extra.

use std::any::TypeId;

use ludc_grammar::{Node, NodeKind};
use rustc_hash::FxHashMap;

use super::{Arg, Call, Value};
use crate::signature::{Form, Kind, Parameter, Shape, table};

/// Remembers nodes by address, so it must not outlive the tree.
#[derive(Default)]
pub(super) struct Matcher {
    known: FxHashMap<(*const Node, TypeId), Option<Arg>>,
}

impl Matcher {
    /// The node's own label is not looked at.
    pub fn fit(&mut self, node: &Node, shape: &Shape) -> Option<Arg> {
        let value = match (shape, &node.kind) {
            (Shape::Kind(kind), _) => return self.fit_kind(node, kind),
            (Shape::Optional(inner), _) => return self.fit(node, inner),
            (Shape::Anything, _) => Value::Ignored,
            (Shape::Either(left, right), _) => match self.fit(node, left) {
                Some(arg) => Value::Left(arg),
                None => Value::Right(self.fit(node, right)?),
            },
            // Ludii takes no notice of a label inside a list.
            (Shape::List(item), NodeKind::List(items)) => {
                Value::List(items.iter().map(|node| self.fit(node, item)).collect::<Option<_>>()?)
            }
            (Shape::List(_), _) => return None,
        };
        Some(Arg::new(node.origin, value))
    }

    /// The `(game …)` or `(match …)`, which no parameter gives a kind to.
    pub fn fit_root(&mut self, game: &Node) -> Option<Arg> {
        table().forms(game.head()?).iter().find_map(|form| self.fit_form(game, form))
    }

    pub fn fit_form(&mut self, node: &Node, form: &Form) -> Option<Arg> {
        let (nodes, parameters) = (form.after_keywords(node.children())?, form.ludeme.parameters);
        if nodes.len() > parameters.len() {
            return None;
        }
        let mut args = vec![Arg::ABSENT; parameters.len()];
        self.place(nodes, parameters, &mut args, &mut [0; 64]).then(|| {
            let call = Call { ludeme: form.ludeme, spelling: form.spelling, origin: node.origin, args };
            Arg::new(node.origin, Value::Call(call))
        })
    }

    fn fit_kind(&mut self, node: &Node, kind: &Kind) -> Option<Arg> {
        let is_literal = !matches!(node.kind, NodeKind::Form { .. } | NodeKind::List(_));
        if is_literal && (kind.accepts)(&node.kind) {
            return Some(Arg::new(node.origin, Value::Literal(node.kind.clone())));
        }
        let forms = node.head().map_or(&[][..], |head| table().forms(head));
        let mut forms = forms.iter().filter(|form| form.ludeme.returns == kind).peekable();
        let coercions = table().coercions(kind);
        if forms.peek().is_none() && coercions.is_empty() {
            return None;
        }
        let key = (std::ptr::from_ref(node), kind.id);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        // Failing in advance ends any cycle of coercions.
        self.known.insert(key, None);
        let found = forms.find_map(|form| self.fit_form(node, form)).or_else(|| {
            coercions.iter().find_map(|&ludeme| {
                let args = vec![self.fit(node, ludeme.parameters[0].shape)?];
                Some(Arg::new(node.origin, Value::Call(Call { ludeme, spelling: "", origin: node.origin, args })))
            })
        });
        if found.is_some() {
            self.known.insert(key, found.clone());
        }
        found
    }

    /// Fills `args`. `failed` has a bit for each number of nodes and of parameters left that is known not to work.
    fn place(&mut self, nodes: &[Node], parameters: &[Parameter], args: &mut [Arg], failed: &mut [u64; 64]) -> bool {
        let Some(node) = nodes.first() else { return parameters.iter().all(Parameter::is_optional) };
        if nodes.len() > parameters.len() || failed[nodes.len()] >> parameters.len() & 1 == 1 {
            return false;
        }
        let parameter = &parameters[0];
        if label_of(node) == parameter.label
            && let Some(arg) = self.fit(node, parameter.shape)
            && self.place(&nodes[1..], &parameters[1..], &mut args[1..], failed)
        {
            args[0] = arg;
            return true;
        }
        let placed = parameter.is_optional() && self.place(nodes, &parameters[1..], &mut args[1..], failed);
        failed[nodes.len()] |= u64::from(!placed) << parameters.len();
        placed
    }
}

pub(super) fn label_of(node: &Node) -> Option<&str> {
    node.label.as_ref().map(|label| label.name.as_str())
}
