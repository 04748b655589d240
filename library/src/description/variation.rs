//! Seeded mutation and crossover. Edits are drawn until one type-checks, so a result always does.

use ludc_compiler::check::{fits, is_well_formed};
use ludc_compiler::compile;
use ludc_compiler::prefix::Choices;
use ludc_compiler::signature::table;
use ludc_grammar::{Label, Node, NodeKind, Parsed, Selection, one_line};
use ludc_ir::with_stack;

use super::parts::Part;
use super::{Description, printed};
use crate::dice_cup::DiceCup;

/// How many edits are drawn before a part is taken to allow none.
const DRAWS: usize = 1_000;
/// How many edits that type-check are tried for one that also compiles.
const COMPILES: usize = 16;
/// How many of the donors' parts are looked at for one that suits.
const LOOKS: usize = 200;
const QUOTED_WIDTH: usize = 200;

/// What an edit did, each side on one line.
#[derive(Clone)]
pub struct Change {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy)]
enum Edit {
    /// Another number, word or ludeme, with the same arguments.
    Respell,
    /// A donor's part, in the place of this one.
    Graft,
    /// A donor's part, beside this one.
    Insert,
    Remove,
    /// One of its own arguments, in the place of this part.
    Hoist,
}

impl Description {
    /// One small edit of a part or of something in it. New material comes from this game and from `donors`.
    pub fn mutate(&self, within: usize, donors: &[&Self], seed: u64) -> Option<(Self, Change)> {
        use Edit::{Graft, Hoist, Insert, Remove, Respell};
        let donors = [&[self], donors].concat();
        self.vary(within, &donors, &[Respell, Respell, Respell, Graft, Graft, Insert, Remove, Hoist], seed)
    }

    /// This game with a part of `other` in the place of one of its own.
    pub fn cross(&self, within: usize, other: &Self, seed: u64) -> Option<(Self, Change)> {
        self.vary(within, &[other], &[Edit::Graft], seed)
    }

    fn vary(&self, within: usize, donors: &[&Self], edits: &[Edit], seed: u64) -> Option<(Self, Change)> {
        with_stack(|| {
            let mut breeder = Breeder { parent: self, donors, dice: DiceCup::new(seed) };
            let span = &self.parts[within].span;
            let is_title = |part: &Part| part.parent == Some(0) && part.position == 0;
            let is_open = |part: &&Part| span.contains(&part.span.start) && part.parent.is_some() && !is_title(part);
            let places: Vec<&Part> = self.parts.iter().filter(is_open).collect();
            let mut children = (0..DRAWS)
                .filter_map(|_| {
                    let (place, edit) = (breeder.dice.pick(&places)?, breeder.dice.pick(edits)?);
                    breeder.child(place, *edit)
                })
                .take(COMPILES);
            // A piece or a site that the game lacks is no matter of types, but such a game is of little use.
            let compiles = |(child, _): &(Self, Change)| compile(&child.text, &Selection::default()).rules.is_some();
            let first = children.next()?;
            Some(if compiles(&first) { first } else { children.find(compiles).unwrap_or(first) })
        })
    }

    /// The positions that lead from the game's node to a part's.
    fn path(&self, part: &Part) -> Vec<usize> {
        let mut path = part.parent.map_or_else(Vec::new, |parent| self.path(&self.parts[parent]));
        path.extend(part.parent.map(|_| part.position));
        path
    }

    fn node(&self, part: &Part) -> &Node {
        self.path(part).into_iter().fold(&self.game, |node, position| &node.children()[position])
    }
}

struct Breeder<'b> {
    parent: &'b Description,
    donors: &'b [&'b Description],
    dice: DiceCup,
}

impl Breeder<'_> {
    /// None if the edit changes nothing, or does not type-check.
    fn child(&mut self, place: &Part, edit: Edit) -> Option<(Description, Change)> {
        let old = self.parent.node(place);
        let in_its_place = |node: &Node| Node { label: old.label.clone(), ..node.clone() };
        let new = match edit {
            Edit::Respell => vec![self.respelt(place, old)?],
            Edit::Graft => vec![in_its_place(&self.donated(place)?)],
            Edit::Insert => vec![old.clone(), self.neighbour(place)?],
            Edit::Remove => Vec::new(),
            Edit::Hoist => vec![in_its_place(self.dice.pick(old.children())?)],
        };
        let [before, after] = [std::slice::from_ref(old), &new]
            .map(|nodes| nodes.iter().map(Node::to_string).collect::<Vec<_>>().join(" "));
        let game = spliced(&self.parent.game, &self.parent.path(place), new);
        if before == after || !is_well_formed(&game) {
            return None;
        }
        let text = printed(&Parsed { game: Some(game), metadata: self.parent.metadata.clone(), ..Parsed::default() });
        let change = Change { before: one_line(&before, QUOTED_WIDTH), after: one_line(&after, QUOTED_WIDTH) };
        Some((Description::read(&text, &Selection::default()).ok()?, change))
    }

    fn respelt(&mut self, place: &Part, old: &Node) -> Option<Node> {
        let choices = Choices::of(place.slot?.shape);
        let kind = match &old.kind {
            NodeKind::Int(number) => {
                let nearby = number.saturating_add(*self.dice.pick(&[-2, -1, -1, 1, 1, 2])?);
                NodeKind::Int(if *number >= 0 { nearby.max(0) } else { nearby })
            }
            NodeKind::Float(number) => NodeKind::Float(number * self.dice.pick(&[0.5, 0.75, 1.5, 2.0])?),
            NodeKind::Name(name) => {
                let kind = choices.kinds.iter().find(|kind| kind.names.contains(&name.as_str()))?;
                // A kind lists its usual words first: `Mover` and `Next` come before `Team16`.
                let bound = self.dice.below(kind.names.len()) + 2;
                NodeKind::Name((*kind.names.get(self.dice.below(bound))?).to_owned())
            }
            NodeKind::Form { head_origin, args, .. } => {
                let kept = &args[args.len() - place.children.len()..];
                let forms = table().all().filter(|form| choices.takes_form(form) && !form.ludeme.extension);
                let respelt = forms.filter(|form| Some(form.spelling) != place.ludeme).map(|form| {
                    let word =
                        |keyword: &&str| Node { kind: NodeKind::Name((*keyword).to_owned()), label: None, ..*old };
                    let args = form.keywords.iter().map(word).chain(kept.iter().cloned()).collect();
                    let kind = NodeKind::Form { head: form.head.to_owned(), head_origin: *head_origin, args };
                    Node { kind, label: old.label.clone(), ..*old }
                });
                let shape = place.slot?.shape;
                return self.dice.pick(&respelt.filter(|node| fits(node, shape)).collect::<Vec<_>>()).cloned();
            }
            NodeKind::Str(_) | NodeKind::List(_) => return None,
        };
        Some(Node { kind, label: old.label.clone(), ..*old })
    }

    /// A donor's part of the same kind. Half the time it has the same role too, as one end rule for another.
    fn donated(&mut self, place: &Part) -> Option<Node> {
        let (role, needs_role) = (place.slot?.role, self.dice.below(2) == 0 || place.children.is_empty());
        self.find(|part| part.kind == place.kind && (!needs_role || part.slot.is_some_and(|slot| slot.role == role)))
    }

    /// A donor's argument of the same ludeme, or an item of the same list.
    fn neighbour(&mut self, place: &Part) -> Option<Node> {
        let (ludeme, _) = place.slot?.role;
        let is_in_list = self.parent.parts[place.parent?].ludeme.is_none();
        let node = self.find(|part| part.slot.is_some_and(|slot| slot.role.0 == ludeme))?;
        let label: Option<Label> = node.label.filter(|_| !is_in_list);
        Some(Node { label, ..node })
    }

    fn find(&mut self, suits: impl Fn(&Part) -> bool) -> Option<Node> {
        (0..LOOKS).find_map(|_| {
            let donor = self.dice.pick(self.donors)?;
            self.dice.pick(&donor.parts).filter(|part| suits(part)).map(|part| donor.node(part).clone())
        })
    }
}

/// A copy of `game` with `new` in the place of the node at the end of `path`.
fn spliced(game: &Node, path: &[usize], new: Vec<Node>) -> Node {
    let mut game = game.clone();
    let mut node = &mut game;
    for (depth, &position) in path.iter().enumerate() {
        let (NodeKind::Form { args: children, .. } | NodeKind::List(children)) = &mut node.kind else { break };
        if depth + 1 == path.len() {
            children.splice(position..=position, new);
            break;
        }
        node = &mut children[position];
    }
    game
}
