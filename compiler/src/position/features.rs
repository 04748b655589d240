//! What a game uses, gathered before lowering from the `uses(…)` of each ludeme in it.
//!
//! In Ludii one ludeme can change the meaning of all the others: any use of `(size Stack …)` makes pieces pile up
//! where they would have replaced one another. Those flags are matched here. The others only spare a game the upkeep
//! of state that it never reads.

use ludc_board::{Relation, SiteType};

use super::ByMark;
use crate::check::Call;
use crate::equipment::{ContainerKind, Equipment};
use crate::signature::choice;

#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    /// No ludeme says this: it is the choice of whoever compiles the game.
    pub style: super::Style,
    /// Likewise: a limit on the turns of each player, below the usual one.
    pub turn_limit: Option<usize>,
    /// No ludeme says this either: the metadata does.
    pub release: Option<ludc_grammar::Release>,
    /// The game has a ludeme that came with Ludii 1.3.13 or later, so it is for such a release whatever it says.
    pub newer: bool,
    /// Pieces pile up, each at its own level.
    pub stacks: bool,
    /// A site holds a number of like pieces.
    pub counts: bool,
    /// `(set Count …)` can put pieces down without an owner, or fill a site that has no piece.
    pub sets_counts: bool,
    pub large_pieces: bool,
    pub dominoes: bool,
    /// Whether a piece can have a state, a rotation or a value.
    pub marks: ByMark<bool>,
    pub hidden: bool,
    /// The game is a deduction puzzle.
    pub puzzle: bool,
    /// All the players move at once.
    pub simultaneous: bool,
    /// Nobody chooses: every move that the rules give is played.
    pub simulation: bool,
    /// What is pending may be a number that is no site.
    pub pends_numbers: bool,
    pub teams: bool,
    pub scores: bool,
    /// The next player need not be the one whose turn it would be.
    pub changes_next: bool,
    /// A round of passes does not end the game.
    pub passes_go_on: bool,
    /// Some removals wait for the end of the turn.
    pub late_removals: bool,
    pub visits: bool,
    /// `(is Threatened …)` is used.
    pub threats: bool,
    /// Captures are counted, for `(max Captures …)` and its like.
    pub counts_captures: bool,
    /// The sites that a move passes over are asked for.
    pub between: bool,
    /// `(last LevelTo)` or `(last LevelFrom)` is used.
    pub last_levels: bool,
    /// The rules ask where the actions of the last move took place.
    pub last_actions: bool,
    /// `(is LastTo …)` or `(is LastFrom …)` is used.
    pub last_kinds: bool,
    /// There is chance other than dice.
    pub luck: bool,
    /// Dice are rolled while the moves are listed, before the player chooses. This is known only after lowering.
    pub rolls_ahead: bool,
    pub sows: bool,
    pub promotes: bool,
    pub swaps: bool,
    pub cycles: bool,
    /// For each [`Repetition`], whether a rule asks about it.
    pub repetitions: [bool; 4],
    /// Some rule reads whether a player had to pass, other than the mover or the next.
    pub stalemates: bool,
    /// The kinds of site that the rules name.
    pub kinds: [bool; 3],
    /// Those that they put pieces on.
    pub placed_on: [bool; 3],
    /// A player may choose to pass.
    pub passes: bool,
    /// The rules ask for the layer of a site, so the board has three dimensions.
    pub layers: bool,
    /// `(set Phase …)` overrides the board's own colouring.
    pub sets_phases: bool,
    /// The steps that distances are measured in. Ludii keeps one table of distances, so one relation serves all rules.
    pub distance: Option<Relation>,
}

impl Features {
    /// The same, with what the equipment implies.
    pub(crate) fn with(mut self, equipment: &Equipment) -> Self {
        let has_hands = equipment.containers.iter().any(|container| container.kind != ContainerKind::Board);
        self.stacks |= equipment.large_stack || equipment.cards() > 0;
        self.dominoes = equipment.pieces.iter().any(|piece| piece.domino.is_some());
        self.counts = !self.stacks && (self.counts || has_hands);
        self.large_pieces = equipment.pieces.iter().any(|piece| !piece.walks.is_empty());
        self.marks.state |= equipment.has_dice() || self.large_pieces;
        self.passes_go_on |= equipment.has_dice() || (equipment.players == 1 && self.passes);
        self
    }

    /// Whether to copy the slips of Ludii that [`crate::lint`] warns of, because the game was written for a release of it.
    /// A snapshot of version 1 never held them.
    pub(crate) fn copies_slips(&self) -> bool {
        self.release.is_some() && self.style != super::Style::Sets
    }

    /// Any ludeme may name a kind of site.
    pub(crate) fn names_kinds(&mut self, call: &Call) {
        kinds_named(call).for_each(|kind| self.kinds[kind as usize] = true);
    }

    /// `call` may put a piece on any kind of site that it names.
    pub(crate) fn places_pieces(&mut self, call: &Call) {
        kinds_named(call).for_each(|kind| self.placed_on[kind as usize] = true);
    }

    /// `call` asks about the [`Repetition`] in its parameter `repetition`.
    pub(crate) fn asks_about_repetition(&mut self, call: &Call) {
        let repetition = call.word("repetition").and_then(Repetition::from_name).unwrap_or(Repetition::Positional);
        self.repetitions[repetition as usize] = true;
    }

    /// `call` measures distances by its parameter `relation`, unless it has a `step` to measure by.
    pub(crate) fn measures_distance(&mut self, call: &Call) {
        use Relation::{Adjacent, All, Diagonal, OffDiagonal, Orthogonal};
        if !call.has("step") {
            let asked = call.word("relation").and_then(Relation::from_name).unwrap_or(Adjacent);
            let is_used = |&relation: &Relation| relation == asked || Some(relation) == self.distance;
            self.distance = [Adjacent, All, OffDiagonal, Diagonal, Orthogonal].into_iter().find(is_used);
        }
    }
}

fn kinds_named(call: &Call) -> impl Iterator<Item = SiteType> {
    call.args.iter().filter_map(|arg| SiteType::from_name(arg.as_name()?))
}

/// The kinds of site that a game can put pieces on.
pub fn kinds_in_use(default: SiteType, named: [bool; 3]) -> impl Iterator<Item = SiteType> {
    SiteType::VALUES.iter().copied().filter(move |&kind| kind == default || named[kind as usize])
}

choice! {
    /// What counts as the same position, and how far back to look.
    pub enum Repetition: "a kind of repetition" { Positional, PositionalInTurn, Situational, SituationalInTurn }
}

impl Repetition {
    pub(crate) fn is_within_turn(self) -> bool {
        matches!(self, Self::PositionalInTurn | Self::SituationalInTurn)
    }

    pub(crate) fn is_positional(self) -> bool {
        matches!(self, Self::Positional | Self::PositionalInTurn)
    }
}
