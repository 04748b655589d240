//! Features of what is not on the board: whose move it is, scores, the rules' variables and a rulesheet's facts.

use ludc_compiler::observe::Question;
use ludc_ir::{Expr, Type};

use crate::design::{Design, belief};
use crate::reader::Reader;

/// A larger number counts as this, so that no product overflows.
const LARGEST: i32 = 20_000;
/// A variable with at most so many values gets a weight for each.
const FEW_VALUES: i32 = 8;
const MOST_GAUGES: usize = 24;
const MOST_FACTS: usize = 4_000;

fn bounded(number: Expr) -> Expr {
    number.max(-LARGEST).min(LARGEST)
}

fn root_mean_square(numbers: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = numbers.fold((0.0, 0.0_f32), |(sum, count), number| (sum + number * number, count + 1.0));
    (sum / count.max(1.0)).sqrt()
}

pub(super) fn tempo(_: &Reader, design: &mut Design, player: usize) -> Expr {
    design.number(player, ("tempo", 0), belief(0.0, 2.0), 1.into())
}

pub(super) fn score(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    // A lone player's lead is their score.
    let lead = |scores: &[i32]| (scores[0] as f32) - scores.get(1).map_or(0.0, |&other| other as f32);
    let usual_lead = root_mean_square(reader.census.samples.iter().map(|sample| lead(&sample.view.scores)));
    if !reader.rules.keeps_scores || usual_lead == 0.0 {
        return Expr::unit();
    }
    let (scale, sign) = (1.0 / usual_lead.max(1.0), if reader.rules.advice.is_misere { -1.0 } else { 1.0 });
    design.number(player, ("score", 0), belief(0.7 * sign * scale, scale), bounded(reader.ask(Question::Score, player)))
}

pub(super) fn gauges(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let gauges = reader.rules.gauges.iter().enumerate().filter(|(_, gauge)| !gauge.is_site && !gauge.is_die);
    let feature = |(index, _): (usize, _)| {
        let seen = || reader.census.samples.iter().map(move |sample| sample.gauges[index].clamp(-LARGEST, LARGEST));
        let (least, most) = (seen().min().unwrap_or(0), seen().max().unwrap_or(0));
        let value = bounded(reader.ask(Question::Gauge, index)).minus(least);
        match most - least {
            0 => Expr::unit(),
            range @ ..=FEW_VALUES => design.levels(player, ("gauge", index), 0.7, range as usize, value),
            range => design.with("gauge", value, |design, value| {
                let parity = design.number(player, ("parity", index), belief(0.0, 0.7), value.bit_and(1));
                Expr::seq([parity, design.number(player, ("gauge", index), belief(0.0, 5.0 / range as f32), value)])
            }),
        }
    };
    Expr::seq(gauges.take(MOST_GAUGES).map(feature))
}

pub(super) fn facts(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    // Between two players, what is good for one is bad for the other.
    let is_told = reader.players() == 2 && player == 2;
    let (count, first) = (if is_told { 0 } else { reader.rules.facts.len().min(MOST_FACTS) }, design.next_slot());
    for fact in 0..count {
        let tie = design.tie(("fact", [player, fact, 0]), belief(0.0, 0.3), 1.0);
        design.slot([tie]);
    }
    let fact = design.bound("fact", Type::Int);
    fact.for_range(0, count, reader.ask(Question::Fact, fact).differs(0).then(design.term(fact.get().plus(first), 1)))
}
