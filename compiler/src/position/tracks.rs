//! Where pieces are along a track that passes through a site more than once.
//!
//! The site alone does not say how far such a piece has come, so the position counts the pieces of each kind at each
//! step of each track. Other games keep nothing.

use ludc_ir::typed::*;
use ludc_ir::{Class, Type};

use crate::code::Builder;
use crate::equipment::Equipment;
use crate::memo::Memo;
use crate::tables::Tables;

pub struct TrackTallies<'a> {
    code: &'a Builder<'a>,
    equipment: &'a Equipment,
    tables: &'a Tables<'a>,
    /// By track.
    tallies: Memo<usize, Array<Int>>,
}

impl<'a> TrackTallies<'a> {
    pub(super) fn new(code: &'a Builder<'a>, equipment: &'a Equipment, tables: &'a Tables<'a>) -> Self {
        Self { code, equipment, tables, tallies: Memo::default() }
    }
}

impl TrackTallies<'_> {
    /// By `piece * steps + step`, how many pieces are there; none unless some track of the game crosses itself.
    pub fn tally(&self, track: usize) -> Option<Array<Int>> {
        let equipment = self.equipment;
        equipment.tracks.iter().any(|track| track.has_internal_loop).then(|| {
            self.tallies.get(track, || {
                let mut vars = self.code.vars_mut();
                let tally = vars.add(format!("along_{}", equipment.tracks[track].name), Type::Array, Class::State);
                (vars[tally].len, vars[tally].width) =
                    (equipment.pieces.len() * equipment.tracks[track].steps.len(), 2);
                Array::new(tally)
            })
        })
    }

    /// Runs `body` for each step of a track that is on a site, in order.
    fn each_step_on(&self, track: usize, site: &Int, body: impl FnOnce(&Int) -> Statement) -> Statement {
        let later = self.tables.later_steps(track);
        let first = self.tables.first_steps(track).at(site);
        self.code.local("cursor", first, |cursor| {
            self.code.repeat(|done| {
                seq([
                    cursor.get().less(0).then(done.leave()),
                    self.code.bind("step", cursor, body),
                    cursor.set(later.at(cursor)),
                ])
            })
        })
    }

    /// The first step on a site that holds this piece, or -1.
    pub fn step_holding(&self, track: usize, piece: &Int, site: &Int) -> Int {
        let Some(tally) = self.tally(track) else { return self.tables.first_steps(track).at(site) };
        let row = piece.times(self.equipment.tracks[track].steps.len());
        self.code.block(|found| {
            let search = self
                .each_step_on(track, site, |step| tally.load(row.plus(step)).greater(0).then(found.break_with(step)));
            search.giving(-1)
        })
    }

    /// `change` gets a track, and a way to add to the piece's tally at one of its steps.
    fn retally(&self, piece: &Int, change: impl Fn(usize, &dyn Fn(&Int, &Int) -> Statement) -> Statement) -> Statement {
        seq((0..self.equipment.tracks.len()).filter_map(|track| {
            let (tally, row) = (self.tally(track)?, piece.times(self.equipment.tracks[track].steps.len()));
            let add = |step: &Int, count: &Int| {
                step.at_least(0).then(tally.store(row.plus(step), tally.load(row.plus(step)).plus(count)))
            };
            Some(piece.greater(0).then(change(track, &add)))
        }))
    }

    pub(super) fn added(&self, piece: &Int, site: &Int, count: &Int) -> Statement {
        self.retally(piece, |track, add| add(&self.tables.first_steps(track).at(site), count))
    }

    pub(super) fn removed(&self, piece: &Int, site: &Int) -> Statement {
        self.retally(piece, |track, add| self.each_step_on(track, site, |step| add(step, &(-1).into())))
    }

    /// The piece goes on to the next step that is on `to`, or else back to the first.
    pub(super) fn moved(&self, piece: &Int, from: &Int, to: &Int, count: &Int) -> Statement {
        self.retally(piece, |track, add| {
            let (first, left) = (self.tables.first_steps(track), self.step_holding(track, piece, from));
            let moved = self.code.bind("left", left, |left| {
                let reached = self.code.block(|found| {
                    self.each_step_on(track, to, |step| step.greater(left).then(found.break_with(step)))
                        .giving(first.at(to))
                });
                let arrived = self.code.bind("reached", reached, |reached| add(reached, count));
                left.at_least(0).then(seq([add(left, &Int::from(0).minus(count)), arrived]))
            });
            first.at(from).less(0).choose(add(&first.at(to), &1.into()), moved)
        })
    }
}
