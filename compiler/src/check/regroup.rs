//! Slips that leave every word right: an argument out of order, or a bracket closed in the wrong place.
//!
//! Each is found by trying it on a copy of the form, since it would otherwise read as two mistakes in two places.

use std::rc::Rc;

use ludc_grammar::{Node, NodeKind};

use super::matcher::Matcher;
use super::mistake::{Place, Repair, Slip};
use super::repair::Mender;
use crate::signature::Form;

/// A longer form is a list without braces, not a shuffled one.
const MAX_SHUFFLED: usize = 12;

/// How many forms deep a misplaced bracket is looked for.
const MAX_BRACKETS: usize = 2;

impl<'n> Mender<'n> {
    pub fn regroup(&mut self, node: &'n Node, forms: &[&'static Form]) -> Option<Repair<'n>> {
        let (args, size) = (node.children(), size(node));
        let mut attempt = |at: &'n Node, slip: Slip<'n>, change: &dyn Fn(&mut Vec<Node>)| {
            self.copies = self.copies.checked_sub(size)?;
            let mut copy = node.clone();
            change(children(&mut copy));
            let mut matcher = Matcher::default();
            let form = forms.iter().find(|form| matcher.fit_form(&copy, form).is_some())?;
            let place = Some(Place { parent: node, form, parameters: &[] });
            Some(Repair::default().with(Rc::new(Repair { place, ..Repair::of(at, slip) })))
        };
        if args.len() > MAX_SHUFFLED {
            return None;
        }
        let pairs = || (0..args.len()).flat_map(|later| (0..later).rev().map(move |earlier| (earlier, later)));
        let reordered = pairs().find_map(|(earlier, later)| {
            attempt(&args[later], Slip::Late(&args[earlier]), &|args| args[earlier..=later].rotate_right(1)).or_else(
                || attempt(&args[earlier], Slip::Early(&args[later]), &|args| args[earlier..=later].rotate_left(1)),
            )
        });
        reordered.or_else(|| {
            let mut ends = args.iter().enumerate().flat_map(|(index, arg)| {
                let last_groups = std::iter::successors(Some(arg), |group| group.children().last())
                    .take_while(|group| is_group(group));
                last_groups.take(MAX_BRACKETS).enumerate().map(move |(depth, group)| (index, depth, group))
            });
            ends.find_map(|(index, depth, group)| {
                let inside = group.children();
                // A list would take a labelled argument, but only because Ludii ignores the label there.
                let may_enter = |&at: &usize| args[at].label.is_none() || group.head().is_some();
                let shut_out = (index + 1..args.len()).take_while(may_enter).find_map(|last| {
                    attempt(&args[index + 1], Slip::ShutOut(group), &|args| {
                        let moved: Vec<Node> = args.drain(index + 1..=last).collect();
                        innermost(&mut args[index], depth).extend(moved);
                    })
                });
                shut_out.or_else(|| {
                    (0..inside.len()).rev().take(MAX_SHUFFLED).find_map(|first| {
                        attempt(&inside[first], Slip::ShutIn(group), &|args| {
                            let moved = innermost(&mut args[index], depth).split_off(first);
                            args.splice(index + 1..index + 1, moved);
                        })
                    })
                })
            })
        })
    }
}

fn size(node: &Node) -> usize {
    1 + node.children().iter().map(size).sum::<usize>()
}

fn is_group(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Form { .. } | NodeKind::List(_))
}

fn children(group: &mut Node) -> &mut Vec<Node> {
    match &mut group.kind {
        NodeKind::Form { args: children, .. } | NodeKind::List(children) => children,
        _ => unreachable!("only forms and lists are regrouped"),
    }
}

/// The children of the group that is last, `depth` times over, in `group`.
fn innermost(group: &mut Node, depth: usize) -> &mut Vec<Node> {
    (0..depth).fold(children(group), |items, _| children(items.last_mut().expect("the copy is like the original")))
}
