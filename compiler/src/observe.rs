//! Reads a position, for showing it.
//!
//! Passes are free to change how a position is stored, so the program itself answers questions about it.

use ludc_board::SiteType;
use ludc_ir::{Fault, Source, Turn, Var};
use ludc_runtime::Machine;

use crate::lower::Rules;

pub use crate::lower::Question;
pub use crate::position::kinds_in_use;

/// A position, as people see it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// The sites that hold a piece, each with its pieces from the bottom up. Dice are left out.
    pub sites: Vec<(SiteType, usize, Vec<Level>)>,
    /// The empty sites of the board that have a state, each with that state.
    pub marks: Vec<(usize, i32)>,
    /// The indexes of those of a rulesheet's facts that hold.
    pub facts: Vec<usize>,
    pub scores: Vec<i32>,
    /// The pips that each die shows.
    pub dice: Vec<i32>,
}

/// Like pieces at one level of a site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Level {
    pub piece: usize,
    pub count: i32,
    pub state: i32,
    pub value: i32,
    pub rotation: i32,
    /// A bit for each player, from bit 1, who cannot see which piece it is.
    pub hidden_from: u32,
    /// Likewise for those who cannot see that there is a piece at all.
    pub unseen_by: u32,
    /// Likewise for its owner, count, state, value and rotation, in that order.
    pub details_hidden_from: [u32; 5],
}

const DETAILS: [Question; 5] = [
    Question::OwnerHiddenFrom,
    Question::CountHiddenFrom,
    Question::StateHiddenFrom,
    Question::ValueHiddenFrom,
    Question::RotationHiddenFrom,
];

fn ask(machine: &mut Machine, question: Question, [a, b, c]: [usize; 3]) -> Result<i32, Fault> {
    Ok(machine.observe(question as i64, a as i64, b as i64, c as i64)? as i32)
}

impl Rules {
    /// The index among [`Self::subgames`] of the game under way, if this is a match.
    pub fn subgame(&self, machine: &mut Machine) -> Result<Option<usize>, Fault> {
        let is_match = !self.subgames.is_empty();
        is_match.then(|| Ok(ask(machine, Question::Subgame, [0; 3])? as usize)).transpose()
    }

    pub fn of_subgame(&self, index: Option<usize>) -> &Self {
        index.and_then(|index| self.subgames.get(index)).unwrap_or(self)
    }

    pub fn view(&self, machine: &mut Machine) -> Result<View, Fault> {
        let (equipment, mut view) = (&self.equipment, View::default());
        let default = equipment.board.default_type();
        let hands = equipment.containers[1..].iter().filter(|container| container.dice.is_empty());
        let in_hands = hands.flat_map(|hand| hand.range()).map(|site| (default, site));
        let on_board = kinds_in_use(default, self.features.kinds)
            .flat_map(|kind| (0..equipment.board.sites(kind).len()).map(move |site| (kind, site)));
        for (kind, site) in on_board.chain(in_hands) {
            let height = ask(machine, Question::Height, [kind as usize, site, 0])? as usize;
            let levels = (0..height).map(|level| {
                let mut about = |question| ask(machine, question, [kind as usize, site, level]);
                let mut details_hidden_from = [0; DETAILS.len()];
                for (blind, question) in details_hidden_from.iter_mut().zip(DETAILS).filter(|_| self.features.hidden) {
                    *blind = about(question)? as u32;
                }
                Ok(Level {
                    details_hidden_from,
                    piece: about(Question::Piece)? as usize,
                    count: about(Question::Count)?,
                    state: about(Question::State)?,
                    value: about(Question::Value)?,
                    rotation: about(Question::Rotation)?,
                    hidden_from: about(Question::HiddenFrom)? as u32,
                    unseen_by: about(Question::UnseenBy)? as u32,
                })
            });
            let mut levels = levels.collect::<Result<Vec<_>, Fault>>()?;
            levels.retain(|level| level.piece != 0);
            if !levels.is_empty() {
                view.sites.push((kind, site, levels));
            } else if kind == default && self.features.marks.state {
                let state = ask(machine, Question::State, [kind as usize, site, 0])?;
                view.marks.extend((state != 0).then_some((site, state)));
            }
        }
        for fact in 0..self.facts.len() {
            view.facts.extend((ask(machine, Question::Fact, [fact, 0, 0])? != 0).then_some(fact));
        }
        let dice = equipment.dice().count();
        view.scores = (1..=equipment.players)
            .map(|player| ask(machine, Question::Score, [player, 0, 0]))
            .collect::<Result<_, _>>()?;
        view.dice = (0..dice).map(|die| ask(machine, Question::Pips, [die, 0, 0])).collect::<Result<_, _>>()?;
        Ok(view)
    }

    /// The reading of the gauge with this name, if the rules have it.
    pub fn gauge(&self, machine: &mut Machine, name: &str) -> Result<Option<i32>, Fault> {
        let index = self.gauges.iter().position(|gauge| gauge.name == name);
        index.map(|index| ask(machine, Question::Gauge, [index, 0, 0])).transpose()
    }

    /// One of the readings that a [`Watcher`](crate::lower::Watcher) added.
    pub fn reading(&self, machine: &mut Machine, index: usize, item: usize) -> Result<i32, Fault> {
        ask(machine, Question::Gauge, [self.gauges.len() + index, item, 0])
    }

    /// The facts of a position that the board does not show.
    pub fn notes(&self, view: &View) -> Vec<&str> {
        view.facts
            .iter()
            .map(|&fact| &self.facts[fact])
            .filter(|fact| fact.site.is_none())
            .map(|fact| fact.text.as_str())
            .collect()
    }

    /// Whether one move can lead to several positions.
    pub fn has_chance(&self) -> bool {
        let turns = self.program.turns.iter();
        turns
            .flat_map(|turn| turn.effects.iter().map(|effect| &effect.body).chain([&turn.finish]))
            .any(|code| code.writes().contains(Var::CHANCE))
    }

    /// The rule that gives one of a player's moves, unless it is the forced pass.
    pub fn move_rule(&self, mover: usize, effect: u32) -> Option<Source> {
        let turn = Turn::of(&self.program.turns, mover)?;
        turn.effects.get(effect as usize).filter(|_| effect > 0).map(|effect| effect.source)
    }

    /// The end rules that have given a result so far, and whether the limit on a game's length was reached.
    pub fn endings(&self, machine: &mut Machine) -> Result<(Vec<Source>, bool), Fault> {
        let bits = ask(machine, Question::Endings, [0; 3])?;
        Ok((
            (1..).zip(&self.end_rules).filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, &rule)| rule).collect(),
            bits & 1 == 1,
        ))
    }
}
