//! Stones that are placed without being played, and a komi that the menu lacks.
//!
//! Both are moves of the rules' set-up stage. So whatever keeps a game as its moves keeps them too.

use std::collections::BTreeMap;

use ludc_library::internals::{MoveInternals, StateInternals};
use ludc_library::{Error, State};

use crate::goban::{self, BLACK, KOMI, PLAY_ON, WHITE};

pub const OPTION: &str = "Set-up/On";
pub const BEGIN: &str = "propose to set up";
const RESERVE: &str = "propose to set up again later";
/// By the colour that then moves.
const ENDS: [&str; 2] = ["propose that Black plays", "propose that White plays"];
/// The largest first.
const KOMI_CHANGES: [(&str, f64); 6] = [
    ("propose komi +10", 10.0),
    ("propose komi -10", -10.0),
    ("propose komi +1", 1.0),
    ("propose komi -1", -1.0),
    ("propose komi +0.5", 0.5),
    ("propose komi -0.5", -0.5),
];
pub const GREATEST_LISTED_KOMI: f64 = 9.5;
pub const GREATEST_FIXED_HANDICAP: usize = 9;
/// More than any board can make up for.
const GREATEST_KOMI: f64 = 1_000.0;

#[derive(Clone)]
pub struct SetUp {
    /// By site, the colour of the stone that is put there, or none if the site is cleared.
    pub stones: BTreeMap<usize, Option<usize>>,
    /// The colour that moves afterwards.
    pub mover: usize,
}

impl SetUp {
    pub fn of_handicap(sites: &[usize]) -> Self {
        Self { stones: sites.iter().map(|&site| (site, Some(BLACK))).collect(), mover: WHITE }
    }

    /// The number of stones, if this gives Black several and White the move.
    pub fn handicap(&self) -> Option<usize> {
        let is_handicap = self.mover == WHITE && self.stones.values().all(|&colour| colour == Some(BLACK));
        Some(self.stones.len()).filter(|&count| is_handicap && count > 1)
    }
}

/// The rules count in half points. Between two whole numbers, every komi gives the same winner as the half.
pub fn playable_komi(komi: f64) -> f64 {
    let komi = komi.clamp(-GREATEST_KOMI, GREATEST_KOMI);
    // Adding zero turns -0 into 0.
    komi.floor() + if komi.fract() == 0.0 { 0.0 } else { 0.5 }
}

/// The komi that a position is counted with.
pub fn komi(state: &State) -> f64 {
    let proposals = state.history().filter(|(_, played)| played.sites().is_none());
    let change = |written: String| KOMI_CHANGES.iter().find(|(text, _)| *text == written).map(|(_, points)| points);
    let changes = proposals.filter_map(|(_, played)| change(state.describe(played)));
    changes.fold(goban::setting(state.game(), KOMI), |komi, points| komi + points)
}

pub fn is_under_way(state: &State) -> bool {
    goban::proposal(state, ENDS[0]).is_some()
}

/// The move that ends the set-up and gives a colour the turn.
pub fn end(colour: usize) -> &'static str {
    ENDS[colour - 1]
}

/// The colour that is to move, if this move ends the set-up.
pub fn mover_after(written: &str) -> Option<usize> {
    [BLACK, WHITE].into_iter().find(|&colour| end(colour) == written)
}

/// Prepares the first position, unless it needs nothing. The rules must be told now how many set-ups are to come.
pub fn open(state: &mut State, first: Option<&SetUp>, komi: f64, later: usize) -> Result<(), Error> {
    let mut missing = playable_komi(komi) - goban::setting(state.game(), KOMI);
    if first.is_none() && missing == 0.0 && later == 0 {
        return Ok(());
    }
    let nothing = SetUp { stones: BTreeMap::new(), mover: state.mover().unwrap_or(BLACK) };
    state.play_written([BEGIN])?;
    state.play_written(std::iter::repeat_n(RESERVE, later))?;
    for (proposal, points) in KOMI_CHANGES {
        while missing / points >= 1.0 {
            state.play_written([proposal])?;
            missing -= points;
        }
    }
    carry_out(state, first.unwrap_or(&nothing))
}

/// Makes one of the later set-ups.
pub fn interrupt(state: &mut State, set_up: &SetUp) -> Result<(), Error> {
    state.play_written(goban::is_marking(state).then_some(PLAY_ON).into_iter().chain([BEGIN]))?;
    carry_out(state, set_up)
}

fn carry_out(state: &mut State, set_up: &SetUp) -> Result<(), Error> {
    for (&site, &wanted) in &set_up.stones {
        // The first of these clears the site, if it has a stone.
        for colour in [None].into_iter().chain(wanted.map(Some)) {
            let colour_of = |piece: i64| goban::colour_of(state.game(), piece as usize);
            let mut here = state.legal_moves().iter().copied().filter(|&legal| goban::site_of(legal) == Some(site));
            if let Some(found) = here.find(|legal| legal.piece().map(colour_of) == colour) {
                state.play(found)?;
            }
        }
    }
    state.play_written([end(set_up.mover)])
}
