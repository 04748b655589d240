//! Says whether a game is fair, as far as the evidence goes.
//!
//! An interval covers chance, but not the players' weakness. So one level's result is never enough: a verdict needs the
//! strong levels to agree, and the trend up the ladder to point the same way.

use serde::Serialize;

use super::ladder::{Ladder, Results, SHOWN_LEVELS, STRONG_LEVELS};
use super::statistics::Estimate;
use crate::solving::Value;

/// The standard errors that make a lead certain. That is more than usual, because the games are looked at as they come.
pub(super) const CERTAIN: f64 = 3.1;
/// Those that make a trend or a lean worth heeding.
const LIKELY: f64 = 2.0;
/// Those that show a known lead to last, at the strong levels and at all: one-sided tests at 5% and at 1%.
const LASTING: [f64; 2] = [1.65, 2.33];
/// A smaller lead is of no account, and in an even game no seat's interval reaches beyond the second.
const SMALLEST_LEAD: f64 = 0.02;
const EVEN_WITHIN: f64 = 0.06;
/// A lead of so much counts whatever random play showed. With two seats it is a score of 70%.
const LARGE_LEAD: f64 = 0.2;
/// And one of so much counts even if it is shrinking.
const OVERWHELMING_LEAD: f64 = 0.3;
/// Each strong level needs so many games.
const FEWEST_GAMES: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Proved: the seat wins with perfect play.
    Win,
    /// Proved: perfect play draws.
    Draw,
    Advantage,
    Drawish,
    Even,
    Unsettled,
    /// There is only one player.
    Solitaire,
}

/// Why a game is not settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    TooFewGames,
    WeakPlayers,
    /// The lead, or the share of draws, is not the same at all the levels.
    Changing,
    /// A seat leads, but the players may be to blame.
    Quirk,
    /// A seat leads, but not yet for certain.
    Leaning,
    /// It is even, but with no luck in the game stronger players may find a win.
    EvenSoFar,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Verdict {
    pub kind: Kind,
    /// The seat, from 1, that wins or leads.
    pub seat: Option<usize>,
    pub doubt: Option<Doubt>,
    /// What that seat, or else the first, scores at the strong levels.
    pub score: Option<Estimate>,
}

impl Verdict {
    pub(super) fn of(ladder: &Ladder, random: &Results, proof: Option<Value>) -> Self {
        let strong = ladder.trusted_results(0..STRONG_LEVELS);
        let (kind, seat, doubt) = match proof {
            Some(Value::Win) => (Kind::Win, Some(0), None),
            Some(Value::Loss) => (Kind::Win, Some(1), None),
            Some(Value::Draw) => (Kind::Draw, None, None),
            None if strong.scores.len() == 1 => (Kind::Solitaire, None, None),
            None => match (Trend { ladder, random, seat: strong.leader(), strong: &strong }).judge() {
                Ok((kind, seat)) => (kind, seat, None),
                Err((doubt, seat)) => (Kind::Unsettled, seat, Some(doubt)),
            },
        };
        // A puzzle that is solved the same way every time is still solved.
        let scored = if kind == Kind::Solitaire { Results::of(1, ladder.strong_games()) } else { strong };
        let score = scored.scores[seat.unwrap_or(0)].estimate();
        Self { kind, seat: seat.map(|seat| seat + 1), doubt, score }
    }

    /// Whether stronger players could hardly change it.
    pub(super) fn is_final(&self, ladder: &Ladder) -> bool {
        let gain = ladder.doubling().belief().over(ladder.fair_score()).estimate();
        match self.kind {
            Kind::Win | Kind::Draw => true,
            Kind::Advantage => self.score.is_some_and(|score| score.low > 0.9),
            Kind::Even => gain.high < EVEN_WITHIN,
            Kind::Solitaire => self.score.is_some_and(|score| score.value > 0.97),
            Kind::Drawish | Kind::Unsettled => false,
        }
    }
}

/// How the results change up the ladder.
struct Trend<'a> {
    ladder: &'a Ladder,
    random: &'a Results,
    strong: &'a Results,
    /// The one that does best at the strong levels, from 0.
    seat: usize,
}

impl Trend<'_> {
    /// Each answer comes with the seat that it is about, if any.
    fn judge(&self) -> Result<(Kind, Option<usize>), (Doubt, Option<usize>)> {
        let lead = self.strong.lead(self.seat);
        let is_hinted = lead.mean > 0.0 && self.leads_at_random(self.seat);
        let leaning = (is_hinted || (lead.z() >= LIKELY && self.is_credible())).then_some(self.seat);
        if self.ladder.top().is_some() && !self.ladder.has_skill() {
            return Err((Doubt::WeakPlayers, None));
        }
        if (0..STRONG_LEVELS).any(|level| self.levels(level..level + 1).games() < FEWEST_GAMES) {
            return Err((Doubt::TooFewGames, leaning));
        }
        if self.is_drawish() {
            return Ok((Kind::Drawish, None));
        }
        if lead.z() >= LIKELY && leaning.is_none() {
            return Err((Doubt::Quirk, None));
        }
        if self.draws_are_rising() || self.lead_is_shrinking() {
            return Err((Doubt::Changing, leaning));
        }
        if self.lead_is_certain() && self.is_credible() {
            return Ok((Kind::Advantage, Some(self.seat)));
        }
        let is_near_fair = |seat: usize| {
            let Estimate { low, high, .. } = self.strong.lead(seat).estimate();
            -EVEN_WITHIN <= low && high <= EVEN_WITHIN
        };
        match ((0..self.strong.scores.len()).all(is_near_fair), self.ladder.is_certain) {
            (true, false) if !self.lead_is_growing() => Ok((Kind::Even, None)),
            _ if leaning.is_some() => Err((Doubt::Leaning, leaning)),
            // A lead that random players have, and better ones lose, may come back with better ones still.
            _ if self.leads_at_random(self.random.leader()) => Err((Doubt::Changing, None)),
            (true, _) => Err((Doubt::EvenSoFar, None)),
            (false, _) => Err((Doubt::TooFewGames, None)),
        }
    }

    fn levels(&self, from_the_top: std::ops::Range<usize>) -> Results {
        self.ladder.trusted_results(from_the_top)
    }

    /// Stronger play, each beside weaker play.
    fn steps(&self) -> [(Results, Results); 2] {
        let weak = self.levels(STRONG_LEVELS..SHOWN_LEVELS);
        [(self.levels(0..1), self.levels(1..STRONG_LEVELS)), (self.strong.clone(), weak)]
    }

    fn is_drawish(&self) -> bool {
        let is_falling =
            |(more, less): &(Results, Results)| more.draws.belief().minus(less.draws.belief()).z() <= -LIKELY;
        self.strong.draws.belief().estimate().low > 0.7
            && self.strong.lead(self.seat).mean < 0.05
            && !self.steps().iter().any(is_falling)
    }

    /// Then the lead may come from mistakes that better players will not make.
    fn draws_are_rising(&self) -> bool {
        let is_rising =
            |(more, less): &(Results, Results)| more.draws.belief().minus(less.draws.belief()).z() >= LIKELY;
        self.levels(0..1).draws.mean() > 0.2 && self.steps().iter().any(is_rising)
    }

    fn lead_is_shrinking(&self) -> bool {
        let is_shrinking = |(more, less): &(Results, Results)| {
            let lead = more.lead(self.seat);
            lead.mean < OVERWHELMING_LEAD && lead.minus(less.lead(self.seat)).z() <= -LIKELY - 0.5
        };
        self.steps().iter().any(is_shrinking)
    }

    fn lead_is_growing(&self) -> bool {
        self.steps().iter().any(|(more, less)| more.lead(self.seat).minus(less.lead(self.seat)).z() >= CERTAIN)
    }

    fn leads_at_random(&self, seat: usize) -> bool {
        let lead = self.random.lead(seat);
        lead.z() >= LIKELY && lead.mean >= SMALLEST_LEAD
    }

    /// A small lead may be a quirk of the players. One that random play shares is not. One that it contradicts has changed
    /// sides once, and may again. And a search that sees no replies parries better than it plans, which can favour a seat
    /// that ought to lose.
    fn is_credible(&self) -> bool {
        let is_large = self.strong.lead(self.seat).estimate().low >= LARGE_LEAD;
        let is_contradicted = self.random.lead(self.seat).mean <= -SMALLEST_LEAD;
        self.leads_at_random(self.seat)
            || is_large
            || !self.ladder.is_certain
            || (self.ladder.sees_replies() && !is_contradicted)
    }

    /// Where random play is known to favour the same seat, it is enough that the lead lasts up the ladder.
    fn lead_is_certain(&self) -> bool {
        let (lead, of_all) = (self.strong.lead(self.seat), self.levels(0..SHOWN_LEVELS).lead(self.seat));
        let is_borne_out = self.leads_at_random(self.seat) && lead.z() >= LASTING[0] && of_all.z() >= LASTING[1];
        let holds_at_the_top = self.levels(0..1).lead(self.seat).mean > 0.0;
        lead.mean >= SMALLEST_LEAD && holds_at_the_top && (lead.z() >= CERTAIN || is_borne_out)
    }
}
