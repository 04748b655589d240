//! Who is still playing, and how each of the others ranks. Ranks are doubled, so that a shared one is whole.

use ludc_ir::Expr;

use super::Lowering;
use super::build::maybe;

impl Lowering {
    pub(crate) fn goes_on(&self) -> Expr {
        self.state.active.get().differs(0)
    }

    /// Records that the running ludeme has given a result. Only the first thirty such rules are told apart.
    pub(crate) fn note_ending(&mut self) -> Expr {
        let (source, endings) = (self.source(), self.state.endings);
        if !self.end_rules.contains(&source) && self.end_rules.len() < 30 {
            self.end_rules.push(source);
        }
        maybe(
            self.end_rules
                .iter()
                .position(|&rule| rule == source)
                .map(|place| endings.set(endings.get().bit_or(1 << place))),
        )
    }

    pub(crate) fn end_game(&self) -> Expr {
        self.state.active.set(0)
    }

    fn everyone(&self) -> std::ops::RangeInclusive<usize> {
        1..=self.players()
    }

    fn count_players(&self, test: impl Fn(&Expr) -> Expr) -> Expr {
        Expr::sum_of(self.everyone().map(|player| test(&player.into()).to_int()))
    }

    fn for_everyone(&self, each: impl Fn(&Expr) -> Expr) -> Expr {
        Expr::seq(self.everyone().map(|player| each(&player.into())))
    }

    /// Ends the game, and gives a rank to all who have none. A lone player gets none.
    pub(crate) fn rank_the_rest(&mut self, rank: Expr) -> Expr {
        let ranks = self.state.ranks;
        let ranked = self.bind("rank", rank, |cx, rank| {
            cx.for_everyone(|player| ranks.load(player).equals(0).then(ranks.store(player, rank)))
        });
        Expr::seq([maybe((self.players() > 1).then_some(ranked)), self.end_game()])
    }

    pub(crate) fn draw(&mut self) -> Expr {
        if self.players() == 2 {
            return self
                .goes_on()
                .then(Expr::seq([self.for_everyone(|player| self.state.ranks.store(player, 3)), self.end_game()]));
        }
        self.rank_the_rest(
            self.count_players(|player| self.is_active(player)).plus(1).plus(self.state.winners.get().times(2)),
        )
    }

    fn retire(&self, player: &Expr) -> Expr {
        let active = self.state.active;
        self.is_active(player).then(active.set(active.get().minus(bit(player))))
    }

    fn lose(&self, player: &Expr) -> Expr {
        self.state.losers.set(self.state.losers.get().bit_or(bit(player)))
    }

    /// If one player is left, gives them a rank and ends the game.
    fn rank_last_player(&self, rank: &Expr, has_lost: bool) -> Expr {
        self.for_everyone(|player| {
            let ranked =
                [self.state.ranks.store(player, rank), maybe(has_lost.then(|| self.lose(player))), self.end_game()];
            self.state.active.get().equals(bit(player)).then(Expr::seq(ranked))
        })
    }

    /// Between two players, one's result settles the other's.
    fn settle_duel(&self, winner: &Expr) -> Expr {
        let (ranks, loser) = (self.state.ranks, Expr::from(3).minus(winner));
        Expr::seq([ranks.store(winner, 2), ranks.store(&loser, 4), self.lose(&loser), self.end_game()])
    }

    pub(crate) fn win(&mut self, player: &Expr) -> Expr {
        if self.players() == 2 {
            return self.settle_duel(player);
        }
        let state = self.state;
        Expr::seq([
            self.retire(player),
            state.winners.increase(1),
            state.ranks.store(player, state.winners.get().times(2)),
            self.rank_last_player(&state.winners.get().times(2).plus(2), true),
        ])
    }

    /// Players who lose in one move share their ranks.
    pub(crate) fn loss(&mut self, player: &Expr) -> Expr {
        let state = self.state;
        match self.players() {
            1 => return Expr::seq([self.lose(player), self.end_game()]),
            2 => return self.settle_duel(&Expr::from(3).minus(player)),
            _ => {}
        }
        let left =
            Expr::from(self.players()).minus(self.count_players(|player| state.losers.get().has_bit(player.minus(1))));
        let ranked = self.bind("rank", left.times(2).plus(state.fresh_losses), |cx, rank| {
            let shared = cx.for_everyone(|other| {
                state.ranks.load(other).equals(rank.plus(1)).then(state.ranks.store(other, rank))
            });
            Expr::seq([state.ranks.store(player, rank), shared])
        });
        let replaced = state.next.get().equals(player).and(self.goes_on()).then(state.next.set(self.successor(player)));
        let last = self.rank_last_player(&state.winners.get().times(2).plus(2), false);
        Expr::seq([self.retire(player), replaced, ranked, self.lose(player), last, state.fresh_losses.increase(1)])
    }

    pub(crate) fn team_win(&mut self, team: &Expr) -> Expr {
        let (state, players) = (self.state, self.players());
        let is_taken =
            |rank: usize| Expr::any_of(self.everyone().map(|player| state.ranks.load(player).equals(2 * rank)));
        let first_free =
            self.everyone().rev().fold(Expr::from(2 * players), |later, rank| is_taken(rank).choose(later, 2 * rank));
        let size = self.count_players(|player| self.team_of(player).equals(team));
        self.bind_all("rank", [first_free, size], |cx, [rank, size]| {
            let won = cx.for_everyone(|player| {
                cx.team_of(player).equals(team).then(Expr::seq([
                    cx.retire(player),
                    state.winners.increase(1),
                    state.ranks.store(player, rank),
                ]))
            });
            let left = cx.everyone().fold(Expr::from(0), |other, player| {
                cx.is_active(&player.into()).choose(cx.team_of(&player.into()), other)
            });
            let lost = cx.bind("team", left, |cx, left| {
                let is_rival = |player: &Expr| cx.is_active(player).and(cx.team_of(player).differs(left));
                let ranked = cx.for_everyone(|player| {
                    cx.team_of(player).equals(left).then(state.ranks.store(player, rank.plus(size.times(2))))
                });
                cx.count_players(is_rival).equals(0).then(Expr::seq([ranked, cx.end_game()]))
            });
            Expr::seq([won, lost])
        })
    }

    /// Ends the game and ranks everyone afresh. `lead(a, b)` is 1 if `a` is ahead of `b`, -1 if behind, and else 0.
    pub(crate) fn rank_by(&mut self, mut lead: impl FnMut(&mut Self, usize, usize) -> Expr) -> Expr {
        let ranks = self.state.ranks;
        let mut steps = vec![self.for_everyone(|player| ranks.store(player, 2)), self.end_game()];
        for (a, b) in self.everyone().flat_map(|b| (1..b).map(move |a| (a, b))) {
            let lead = lead(self, a, b);
            steps.push(self.bind("lead", lead, |_, lead| {
                Expr::seq([
                    ranks.store(a, ranks.load(a).plus(1).minus(lead)),
                    ranks.store(b, ranks.load(b).plus(1).plus(lead)),
                ])
            }));
        }
        Expr::seq(steps)
    }
}

fn bit(player: &Expr) -> Expr {
    Expr::from(1).shift_left(player.minus(1))
}
