//! Learns a game by self-play: the evaluation's weights, which of its families repay their cost, and the best search.
//!
//! All is measured in work and not by the clock, so one seed always gives the same lesson.

mod examples;
mod regression;
mod self_play;
mod tactics;
mod training;
mod trial;

use std::sync::Arc;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::explorer::Explorer;
use crate::knowledge::Tapered;
use crate::{Knowledge, Method, Profile};
pub(crate) use tactics::Tactics;

/// The most work that goes into finding the captures.
const FOR_TACTICS: u64 = 10_000_000;
/// The share of the work that goes into the trial of the searches.
const FOR_TRIAL: f64 = 0.35;

/// What self-play has found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub parameters: Vec<Tapered>,
    /// Whether each family is switched on.
    pub families: Vec<bool>,
    /// How far, in logits, a ply of search seldom takes a position's value from its evaluation.
    pub margin: f32,
    /// The search that did best.
    pub method: Method,
    /// How many games it was learnt from.
    pub games: u32,
    /// If not, the clock cut it short, and another run may differ.
    pub is_whole: bool,
}

impl Lesson {
    /// What the rules suggest before any game is played.
    pub fn unlearnt(profile: &Profile) -> Self {
        let model = &profile.model;
        let families = (0..model.families.len()).map(|family| family == 0).collect();
        let parameters = model.parameters.iter().map(|prior| [prior.mean, 0.0]).collect();
        Self { parameters, families, margin: 1.0, method: Method::Plain, games: 0, is_whole: true }
    }

    /// Whether it could have been learnt from this profile.
    pub fn fits(&self, profile: &Profile) -> bool {
        let Self { parameters, families, margin, .. } = self;
        let has_sizes =
            (parameters.len(), families.len()) == (profile.model.parameters.len(), profile.model.families.len());
        has_sizes && (0.0..=10.0).contains(margin)
    }
}

/// The work that is left for one part of a study.
pub(crate) struct Allowance<'a> {
    left: u64,
    may_go_on: &'a dyn Fn() -> bool,
}

impl Allowance<'_> {
    fn spend(&mut self, work: u64) -> bool {
        // Asking may mean a look at the clock.
        const BETWEEN_QUESTIONS: u64 = 1 << 18;
        let left = self.left.saturating_sub(work);
        let is_stopped = left / BETWEEN_QUESTIONS != self.left / BETWEEN_QUESTIONS && !(self.may_go_on)();
        self.left = if is_stopped { 0 } else { left };
        self.left > 0
    }

    /// Pays for what an explorer has done, and tells whether any work is left.
    fn take(&mut self, explorer: &mut Explorer) -> bool {
        self.spend(explorer.take_work())
    }
}

/// Makes a lesson ready for searching.
pub fn recall(profile: &Arc<Profile>, lesson: Lesson) -> Arc<Knowledge> {
    let blind = Lesson { families: vec![false; lesson.families.len()], ..lesson.clone() };
    let blind = Knowledge::new(profile, blind, Tactics::default());
    let mut explorer = Explorer::new(&blind, &mut Xoshiro256PlusPlus::seed_from_u64(0));
    let tactics = Tactics::observe(&mut explorer, &mut Allowance { left: FOR_TACTICS, may_go_on: &|| true });
    Knowledge::new(profile, lesson, tactics)
}

/// Takes about `work` nanoseconds. Once `may_go_on` is false it must stay so, and what has been learnt so far is given.
pub fn learn(profile: &Arc<Profile>, work: u64, seed: u64, may_go_on: &dyn Fn() -> bool) -> Arc<Knowledge> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let unlearnt = recall(profile, Lesson::unlearnt(profile));
    let for_trial = (work as f64 * FOR_TRIAL) as u64;
    let (trained, plies) = training::train(unlearnt, work - for_trial, &mut random, may_go_on);
    let method = trial::best_method(&trained, plies, &mut random, &mut Allowance { left: for_trial, may_go_on });
    let lesson = Lesson { method, is_whole: may_go_on(), ..trained.lesson.clone() };
    Knowledge::new(profile, lesson, trained.tactics.clone())
}
