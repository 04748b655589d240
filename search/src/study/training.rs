//! The rounds of learning: play some games with the evaluation so far, and fit it to them.

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus;

use super::examples::Examples;
use super::regression::Regression;
use super::self_play::SelfPlay;
use super::{Allowance, Lesson};
use crate::{Knowledge, Profile};

/// Each round's share of the work. The first is of random games.
const ROUNDS: [f64; 10] = [0.05, 0.05, 0.06, 0.08, 0.09, 0.1, 0.12, 0.14, 0.15, 0.16];
/// After this round, the families that do not repay their cost are switched off.
const PRUNING_ROUND: usize = 5;
/// The share of a round's work that goes into its games. Fitting takes the rest.
const FOR_GAMES: f64 = 0.7;
const FIT_STEPS: usize = 12;
/// The examples of so many rounds are fitted together.
const ROUNDS_KEPT: usize = 4;
/// At 8 bytes each.
const MOST_TERMS: usize = 8_000_000;
/// A family that doubles the time of a search must explain this much of all that the evaluation does.
const WORTH_A_DOUBLING: f32 = 0.04;

/// Gives the knowledge, and the length of a typical skilled game.
pub(super) fn train(
    unlearnt: Arc<Knowledge>,
    work: u64,
    random: &mut Xoshiro256PlusPlus,
    may_go_on: &dyn Fn() -> bool,
) -> (Arc<Knowledge>, f32) {
    let Knowledge { profile, tactics, .. } = &*unlearnt;
    let mut lesson = Lesson { families: affordable_families(profile), ..unlearnt.lesson.clone() };
    let (mut recent, mut plies): (Vec<Examples>, f32) = (Vec::new(), profile.plies);
    for (round, share) in ROUNDS.into_iter().enumerate().take_while(|_| may_go_on()) {
        let work = share * work as f64;
        let mut games = SelfPlay::new(&Knowledge::new(profile, lesson.clone(), tactics.clone()), random);
        let game = if round == 0 { SelfPlay::random_game } else { SelfPlay::skilled_game };
        games.run(&mut Allowance { left: (work * FOR_GAMES) as u64, may_go_on }, game);
        lesson.games += games.games;
        if round > 0 && games.examples.len() > 0 {
            lesson.margin = (1.5 * (games.surprise / games.examples.len() as f32).sqrt()).clamp(0.1, 3.0);
            plies = games.plies as f32 / games.games as f32;
        }
        // Random games only give the first skilled ones a start.
        recent.drain(..if round == 1 { 1 } else { recent.len().saturating_sub(ROUNDS_KEPT - 1) });
        recent.push(games.examples);
        let examples = sample(profile, &recent, work * (1.0 - FOR_GAMES));
        let regression = Regression { model: &profile.model, examples: &examples, is_on: &lesson.families };
        if may_go_on() {
            regression.fit(&mut lesson.parameters, FIT_STEPS);
        }
        if round == PRUNING_ROUND && may_go_on() {
            prune(profile, &mut lesson, &sample(profile, &recent, work * 0.1));
        }
    }
    (Knowledge::new(profile, lesson, tactics.clone()), plies)
}

/// All but those that would make a search so slow that it could learn nothing.
fn affordable_families(profile: &Profile) -> Vec<bool> {
    let most = 3_000 + 3 * profile.costs.play;
    profile.costs.families.iter().enumerate().map(|(family, &cost)| family == 0 || cost <= most).collect()
}

/// As many examples as can be fitted with so much work, the latest round's first.
fn sample(profile: &Profile, rounds: &[Examples], work: f64) -> Examples {
    let mut taken = Examples::new(profile.side_count());
    let mut left = work;
    for round in rounds.iter().rev() {
        let cost = Regression { model: &profile.model, examples: round, is_on: &[] }.cost(FIT_STEPS) as f64;
        let room = MOST_TERMS.saturating_sub(taken.terms.len()) as f64 / round.terms.len().max(1) as f64;
        let share = (left / cost).min(room).min(1.0);
        let count = (share * round.len() as f64) as usize;
        taken.extend(round, (0..count).map(|at| at * round.len() / count));
        left -= share * cost;
    }
    taken
}

/// Tries the evaluation without each costly family in turn, the costliest first.
fn prune(profile: &Profile, lesson: &mut Lesson, examples: &Examples) {
    const STEPS: usize = 8;
    let fitted = |lesson: &Lesson| {
        let (regression, mut parameters) =
            (Regression { model: &profile.model, examples, is_on: &lesson.families }, lesson.parameters.clone());
        (regression.ignorance() - regression.fit(&mut parameters, STEPS), parameters)
    };
    let node_cost = |lesson: &Lesson| {
        (profile.costs.play + profile.costs.list / 6 + profile.evaluation_cost(&lesson.families)) as f32
    };
    let mut by_cost: Vec<usize> = (1..lesson.families.len()).filter(|&family| lesson.families[family]).collect();
    by_cost.sort_by_key(|&family| std::cmp::Reverse(profile.costs.families[family]));
    let mut explained = fitted(lesson).0;
    for family in by_cost {
        let mut without = lesson.clone();
        without.families[family] = false;
        let doublings = libm::log2f(node_cost(lesson) / node_cost(&without));
        if doublings < 0.25 {
            break;
        }
        let (explained_without, parameters) = fitted(&without);
        if explained - explained_without < WORTH_A_DOUBLING * doublings * explained {
            (*lesson, explained) = (Lesson { parameters, ..without }, explained_without);
        }
    }
}
