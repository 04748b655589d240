//! Where pieces are along a track that passes through a site more than once.
//!
//! The site alone does not say how far such a piece has come, so the position counts the pieces of each kind at each
//! step of each track. Other games keep nothing.

use ludc_ir::{Class, Expr, IntTable, Table, Type, Var};

use super::Lowering;

impl Lowering {
    /// By `piece * steps + step`, how many pieces are there; none unless some track of the game crosses itself.
    pub(crate) fn track_tally(&mut self, track: usize) -> Option<Var> {
        let equipment = self.equipment.clone();
        equipment.tracks.iter().any(|track| track.has_internal_loop).then(|| {
            self.cached(("tally", track), |cx| {
                let tally = cx.vars.add(format!("along_{}", equipment.tracks[track].name), Type::Array, Class::State);
                (cx.vars[tally].len, cx.vars[tally].width) =
                    (equipment.pieces.len() * equipment.tracks[track].steps.len(), 2);
                tally
            })
        })
    }

    /// By site, the first step of a track that is on it, or -1.
    pub(crate) fn first_steps(&mut self, track: usize) -> Table<IntTable> {
        self.cached(("first steps", track), |cx| {
            let steps = &cx.equipment.tracks[track].steps;
            let first = |site| steps.iter().position(|step| step.site == site as i32).map_or(-1, |step| step as i32);
            Table::of_ints("first_step", (0..cx.equipment.total_sites).map(first), -1)
        })
    }

    /// Runs `body` for each step of a track that is on a site, in order.
    fn each_step_on(&mut self, track: usize, site: &Expr, body: impl FnOnce(&mut Self, &Expr) -> Expr) -> Expr {
        let later = self.cached(("later steps", track), |cx| {
            let steps = &cx.equipment.tracks[track].steps;
            let later = |at: usize| (at + 1..steps.len()).find(|&later| steps[later].site == steps[at].site);
            Table::of_ints("later_step", (0..steps.len()).map(|at| later(at).map_or(-1, |later| later as i32)), -1)
        });
        let first = self.first_steps(track).at(site);
        self.local("cursor", first, |cx, cursor| {
            cx.repeat(|cx, done| {
                Expr::seq([
                    cursor.get().less(0).then(done.leave()),
                    cx.bind("step", cursor, body),
                    cursor.set(later.at(cursor)),
                ])
            })
        })
    }

    /// The first step on a site that holds this piece, or -1.
    pub(crate) fn step_holding(&mut self, track: usize, piece: &Expr, site: &Expr) -> Expr {
        let Some(tally) = self.track_tally(track) else { return self.first_steps(track).at(site) };
        let row = piece.times(self.equipment.tracks[track].steps.len());
        self.block(|cx, found| {
            let search = cx.each_step_on(track, site, |_, step| {
                tally.load(row.plus(step)).greater(0).then(found.break_with(step))
            });
            Expr::seq([search, (-1).into()])
        })
    }

    /// `change` gets a track, and a way to add to the piece's tally at one of its steps.
    fn retally(
        &mut self,
        piece: &Expr,
        change: impl Fn(&mut Self, usize, &dyn Fn(&Expr, &Expr) -> Expr) -> Expr,
    ) -> Expr {
        Expr::seq((0..self.equipment.tracks.len()).filter_map(|track| {
            let (tally, row) = (self.track_tally(track)?, piece.times(self.equipment.tracks[track].steps.len()));
            let add = |step: &Expr, count: &Expr| {
                step.at_least(0).then(tally.store(row.plus(step), tally.load(row.plus(step)).plus(count)))
            };
            Some(piece.greater(0).then(change(self, track, &add)))
        }))
    }

    pub(super) fn track_added(&mut self, piece: &Expr, site: &Expr, count: &Expr) -> Expr {
        self.retally(piece, |cx, track, add| add(&cx.first_steps(track).at(site), count))
    }

    pub(super) fn track_removed(&mut self, piece: &Expr, site: &Expr) -> Expr {
        self.retally(piece, |cx, track, add| cx.each_step_on(track, site, |_, step| add(step, &(-1).into())))
    }

    /// The piece goes on to the next step that is on `to`, or else back to the first.
    pub(super) fn track_moved(&mut self, piece: &Expr, from: &Expr, to: &Expr, count: &Expr) -> Expr {
        self.retally(piece, |cx, track, add| {
            let (first, left) = (cx.first_steps(track), cx.step_holding(track, piece, from));
            let moved = cx.bind("left", left, |cx, left| {
                let reached = cx.block(|cx, found| {
                    Expr::seq([
                        cx.each_step_on(track, to, |_, step| step.greater(left).then(found.break_with(step))),
                        first.at(to),
                    ])
                });
                let arrived = cx.bind("reached", reached, |_, reached| add(reached, count));
                left.at_least(0).then(Expr::seq([add(left, &Expr::from(0).minus(count)), arrived]))
            });
            first.at(from).less(0).choose(add(&first.at(to), &1.into()), moved)
        })
    }
}
