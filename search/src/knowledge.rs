//! What the informed searches know of a game: a profile, derived from its rules, and what self-play has added to it.
//!
//! The evaluation is linear. Each player's standing is a sum of terms, and each term is a number read from the position
//! times the weight of a *slot*, such as "a white knight on C3". A slot's weight is in turn a sum of *parameters*, such as
//! "a knight" and "a knight's nearness to the centre", which it shares with other slots. So a few games teach the broad
//! truths, and many games the details. The chances of the sides are the softmax of their standings.

use std::sync::Arc;

use ludc_runtime::{Executable, Port};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Nature;
use crate::study::{Lesson, Tactics};

/// A weight of this much multiplies a player's odds by e.
pub const WEIGHT_UNIT: f32 = 4_096.0;
/// Weights change as the board fills or empties, in so many steps.
pub(crate) const STAGES: usize = 7;

/// A game, as the informed searches need it.
pub struct Profile {
    /// It has the entries `Evaluate` and `Features`.
    pub executable: Arc<Executable>,
    pub nature: Nature,
    pub ports: Ports,
    pub model: Model,
    pub costs: Costs,
    /// By agent from 0, the side that they are on, from 0. Those on one side win together.
    pub sides: Vec<usize>,
    /// The variables that need not tell positions apart.
    pub ignored: Vec<ludc_ir::Var>,
    /// By player from 0 and effect, the argument that holds the site that the move goes to.
    pub destinations: Vec<Vec<Option<usize>>>,
    /// How many sites of the board are occupied at the start of a game, and at the end of a typical one.
    pub occupancy: [f32; 2],
    /// The length of a typical random game.
    pub plies: f32,
}

/// Where the two entries find their weights and leave their answers.
pub struct Ports {
    /// A switch for each family, and then the weight of each slot.
    pub weights: Port,
    /// How many sites of the board are occupied, and then each player's standing. `Features` gives in its place where that
    /// player's terms end.
    pub standings: Port,
    /// By player from 0, the sites of the board that hold their pieces.
    pub armies: Port,
    /// The index in `weights` and the number of each term, in turn.
    pub terms: Port,
}

#[derive(Default)]
pub struct Model {
    /// The names of the families of slots. Any but the first is switched off unless it repays its cost.
    pub families: Vec<&'static str>,
    pub slots: Vec<Slot>,
    pub parameters: Vec<Parameter>,
    /// A parameter and its factor. Those of each slot lie together.
    pub ties: Vec<(u32, f32)>,
}

pub struct Slot {
    pub family: usize,
    pub ties: std::ops::Range<usize>,
}

/// What is believed of a parameter before any game is played: a normal distribution.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub mean: f32,
    pub deviation: f32,
}

/// About how many nanoseconds each step takes. They come from counting instructions, so they are the same in every run.
#[derive(Clone, Debug, Default)]
pub struct Costs {
    /// Listing the moves of a position.
    pub list: u64,
    /// Testing the guard of one move, and playing it.
    pub play: u64,
    /// One move of the compiled playout loop.
    pub random_ply: u64,
    /// What each family adds to an evaluation.
    pub families: Vec<u64>,
    /// Making machine code for the searches.
    pub compile: u64,
}

/// A parameter's or a slot's value in the middle of a game, and what it gains from there to the end.
pub(crate) type Tapered = [f32; 2];

impl Model {
    pub(crate) fn ties_of(&self, slot: &Slot) -> &[(u32, f32)] {
        &self.ties[slot.ties.clone()]
    }

    /// The weight of each slot.
    pub(crate) fn weights(&self, parameters: &[Tapered], is_on: &[bool]) -> Vec<Tapered> {
        let weight = |slot: &Slot| {
            let ties = self.ties_of(slot).iter().filter(|_| is_on[slot.family]);
            ties.fold([0.0; 2], |[middle, gain], &(parameter, factor)| {
                let value = parameters[parameter as usize];
                [middle + factor * value[0], gain + factor * value[1]]
            })
        };
        self.slots.iter().map(weight).collect()
    }
}

impl Profile {
    /// A lone player has a second side to beat, which never moves.
    pub fn side_count(&self) -> usize {
        self.sides.iter().map(|side| side + 1).fold(2, usize::max)
    }

    pub(crate) fn stage(&self, occupied: i32) -> usize {
        let [first, last] = self.occupancy;
        let progress = if (last - first).abs() < 4.0 { 0.5 } else { (occupied as f32 - first) / (last - first) };
        (progress.clamp(0.0, 1.0) * (STAGES - 1) as f32).round() as usize
    }

    /// The work of one playout from the middle of a game, with its way through a tree.
    pub fn playout_cost(&self) -> u64 {
        const IN_THE_TREE: u64 = 4;
        (self.plies * 0.6) as u64 * self.costs.random_ply + IN_THE_TREE * (self.costs.play + 30)
    }

    pub(crate) fn evaluation_cost(&self, is_on: &[bool]) -> u64 {
        15 + self.costs.families.iter().zip(is_on).map(|(&cost, &is_on)| cost * u64::from(is_on)).sum::<u64>()
    }
}

/// From -1 in the first stage to 1 in the last.
pub(crate) fn lateness(stage: usize) -> f32 {
    2.0 * stage as f32 / (STAGES - 1) as f32 - 1.0
}

/// A profile and a lesson, ready for searching.
pub struct Knowledge {
    pub profile: Arc<Profile>,
    pub lesson: Lesson,
    pub(crate) tactics: Tactics,
    /// By stage, the contents of the port of weights.
    pub(crate) tables: Vec<Vec<i32>>,
}

impl Knowledge {
    pub(crate) fn new(profile: &Arc<Profile>, lesson: Lesson, tactics: Tactics) -> Arc<Self> {
        let weights = profile.model.weights(&lesson.parameters, &lesson.families);
        let table = |stage: usize| {
            let switches = lesson.families.iter().map(|&is_on| i32::from(is_on));
            let rounded = |&[middle, gain]: &Tapered| ((middle + gain * lateness(stage)) * WEIGHT_UNIT) as i32;
            switches.chain(weights.iter().map(rounded)).collect()
        };
        Arc::new(Self { profile: profile.clone(), tables: (0..STAGES).map(table).collect(), lesson, tactics })
    }

    /// The same with a taste of its own: each parameter is up to `spread` of itself larger or smaller.
    pub fn varied(&self, spread: f32, seed: u64) -> Arc<Self> {
        let (mut lesson, mut random) = (self.lesson.clone(), Xoshiro256PlusPlus::seed_from_u64(!seed));
        for parameter in &mut lesson.parameters {
            let factor = 1.0 + random.random_range(-spread..=spread);
            *parameter = parameter.map(|part| part * factor);
        }
        Self::new(&self.profile, lesson, self.tactics.clone())
    }
}
