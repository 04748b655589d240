//! Who is still playing, and how each of the others ranks. Ranks are doubled, so that a shared one is whole.

use std::cell::RefCell;

use ludc_ir::Source;
use ludc_ir::typed::*;

use super::{Features, State};
use crate::code::{Builder, maybe};
use crate::equipment::Equipment;

/// Only so many end rules are told apart, because each has a bit of one integer.
const MAX_END_RULES: usize = 30;

pub struct Standings<'a> {
    code: &'a Builder<'a>,
    equipment: &'a Equipment,
    features: &'a Features,
    state: &'a State,
    /// The rules that can give a result, in the order of their bits in [`State::endings`].
    end_rules: RefCell<Vec<Source>>,
}

impl<'a> Standings<'a> {
    pub fn new(code: &'a Builder<'a>, equipment: &'a Equipment, features: &'a Features, state: &'a State) -> Self {
        Self { code, equipment, features, state, end_rules: RefCell::default() }
    }

    pub fn end_rules(&self) -> Vec<Source> {
        self.end_rules.borrow().clone()
    }
}

impl Standings<'_> {
    pub fn goes_on(&self) -> Bool {
        self.state.active.get().differs(0)
    }

    /// Records that the running ludeme has given a result.
    pub fn note_ending(&self) -> Statement {
        let (source, endings, mut rules) = (self.code.source(), self.state.endings, self.end_rules.borrow_mut());
        if !rules.contains(&source) && rules.len() < MAX_END_RULES {
            rules.push(source);
        }
        maybe(rules.iter().position(|&rule| rule == source).map(|place| endings.set(endings.get().bit_or(1 << place))))
    }

    pub fn end_game(&self) -> Statement {
        self.state.active.set(0)
    }

    fn everyone(&self) -> std::ops::RangeInclusive<usize> {
        1..=self.equipment.players
    }

    fn count_players(&self, test: impl Fn(&Int) -> Bool) -> Int {
        Int::sum_of(self.everyone().map(|player| test(&player.into()).to_int()))
    }

    fn for_everyone(&self, each: impl Fn(&Int) -> Statement) -> Statement {
        seq(self.everyone().map(|player| each(&player.into())))
    }

    /// Ends the game, and gives a rank to all who have none. A lone player gets none.
    pub fn rank_the_rest(&self, rank: Int) -> Statement {
        let ranks = self.state.ranks;
        let ranked = self.code.bind("rank", rank, |rank| {
            self.for_everyone(|player| ranks.load(player).equals(0).then(ranks.store(player, rank)))
        });
        seq([maybe((self.equipment.players > 1).then_some(ranked)), self.end_game()])
    }

    pub fn draw(&self) -> Statement {
        if self.equipment.players == 2 {
            return self
                .goes_on()
                .then(seq([self.for_everyone(|player| self.state.ranks.store(player, 3)), self.end_game()]));
        }
        self.rank_the_rest(
            self.count_players(|player| self.is_active(player)).plus(1).plus(self.state.winners.get().times(2)),
        )
    }

    fn retire(&self, player: &Int) -> Statement {
        let active = self.state.active;
        self.is_active(player).then(active.set(active.get().minus(bit(player))))
    }

    fn lose(&self, player: &Int) -> Statement {
        self.state.losers.set(self.state.losers.get().bit_or(bit(player)))
    }

    /// If one player is left, gives them a rank and ends the game.
    fn rank_last_player(&self, rank: &Int, has_lost: bool) -> Statement {
        self.for_everyone(|player| {
            let ranked =
                [self.state.ranks.store(player, rank), maybe(has_lost.then(|| self.lose(player))), self.end_game()];
            self.state.active.get().equals(bit(player)).then(seq(ranked))
        })
    }

    /// Between two players, one's result settles the other's.
    fn settle_duel(&self, winner: &Int) -> Statement {
        let (ranks, loser) = (self.state.ranks, Int::from(3).minus(winner));
        seq([ranks.store(winner, 2), ranks.store(&loser, 4), self.lose(&loser), self.end_game()])
    }

    pub fn win(&self, player: &Int) -> Statement {
        if self.equipment.players == 2 {
            return self.settle_duel(player);
        }
        let state = self.state;
        seq([
            self.retire(player),
            state.winners.increase(1),
            state.ranks.store(player, state.winners.get().times(2)),
            self.rank_last_player(&state.winners.get().times(2).plus(2), true),
        ])
    }

    /// Players who lose in one move share their ranks.
    pub fn loss(&self, player: &Int) -> Statement {
        let state = self.state;
        match self.equipment.players {
            1 => return seq([self.lose(player), self.end_game()]),
            2 => return self.settle_duel(&Int::from(3).minus(player)),
            _ => {}
        }
        let left = Int::from(self.equipment.players)
            .minus(self.count_players(|player| state.losers.get().has_bit(player.minus(1))));
        let ranked = self.code.bind("rank", left.times(2).plus(state.fresh_losses), |rank| {
            let shared = self.for_everyone(|other| {
                state.ranks.load(other).equals(rank.plus(1)).then(state.ranks.store(other, rank))
            });
            seq([state.ranks.store(player, rank), shared])
        });
        let replaced = state.next.get().equals(player).and(self.goes_on()).then(state.next.set(self.successor(player)));
        let last = self.rank_last_player(&state.winners.get().times(2).plus(2), false);
        seq([self.retire(player), replaced, ranked, self.lose(player), last, state.fresh_losses.increase(1)])
    }

    pub fn team_win(&self, team: &Int) -> Statement {
        let (state, players) = (self.state, self.equipment.players);
        let is_taken =
            |rank: usize| Bool::any_of(self.everyone().map(|player| state.ranks.load(player).equals(2 * rank)));
        let first_free =
            self.everyone().rev().fold(Int::from(2 * players), |later, rank| is_taken(rank).choose(later, 2 * rank));
        let size = self.count_players(|player| self.team_of(player).equals(team));
        self.code.bind_all("rank", [first_free, size], |[rank, size]| {
            let won = self.for_everyone(|player| {
                self.team_of(player).equals(team).then(seq([
                    self.retire(player),
                    state.winners.increase(1),
                    state.ranks.store(player, rank),
                ]))
            });
            let left = self.everyone().fold(Int::from(0), |other, player| {
                self.is_active(&player.into()).choose(self.team_of(&player.into()), other)
            });
            let lost = self.code.bind("team", left, |left| {
                let is_rival = |player: &Int| self.is_active(player).and(self.team_of(player).differs(left));
                let ranked = self.for_everyone(|player| {
                    self.team_of(player).equals(left).then(state.ranks.store(player, rank.plus(size.times(2))))
                });
                self.count_players(is_rival).equals(0).then(seq([ranked, self.end_game()]))
            });
            seq([won, lost])
        })
    }

    /// Ends the game and ranks everyone afresh. `lead(a, b)` is 1 if `a` is ahead of `b`, -1 if behind, and else 0.
    pub fn rank_by(&self, mut lead: impl FnMut(usize, usize) -> Int) -> Statement {
        let ranks = self.state.ranks;
        let mut steps = vec![self.for_everyone(|player| ranks.store(player, 2)), self.end_game()];
        for (a, b) in self.everyone().flat_map(|b| (1..b).map(move |a| (a, b))) {
            let lead = lead(a, b);
            steps.push(self.code.bind("lead", lead, |lead| {
                seq([
                    ranks.store(a, ranks.load(a).plus(1).minus(lead)),
                    ranks.store(b, ranks.load(b).plus(1).plus(lead)),
                ])
            }));
        }
        seq(steps)
    }

    /// A player's team, or -1 in a game without teams.
    pub fn team_of(&self, player: &Int) -> Int {
        if self.features.teams { self.state.teams.load(player) } else { (-1).into() }
    }

    /// Whether a player is still in the game.
    pub fn is_active(&self, player: &Int) -> Bool {
        self.state.active.get().has_bit(player.minus(1))
    }

    /// The first player after `player` who is still in the game. Somebody must be.
    pub fn successor(&self, player: &Int) -> Int {
        let players = self.equipment.players;
        let after =
            |player: &Int| if players == 2 { Int::from(3).minus(player) } else { player.modulo(players).plus(1) };
        if players <= 2 {
            return after(player);
        }
        self.code.accumulate("successor", after(player), |next| {
            self.code.range("skipped", 0, players, |_| {
                self.is_active(&next.get()).negated().then(next.set(after(&next.get())))
            })
        })
    }
}

fn bit(player: &Int) -> Int {
    Int::from(1).shift_left(player.minus(1))
}
