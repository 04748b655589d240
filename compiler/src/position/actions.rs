//! The changes that moves make to the pieces, on any plane.
//!
//! Each function gives an action: its operands are worked out on the position before the move, and the change itself
//! is marked, to be made later (see [`settle`](crate::code::Builder::settle)).

use ludc_board::SiteType;
use ludc_ir::typed::*;

use super::{Features, HiddenData, Mark, Marks, Pieces, Plane, State};
use crate::code::{Builder, append, insert, maybe};
use crate::tables::Sowings;

/// A site, and perhaps a level of its stack. No level, or a negative one, means the top.
#[derive(Clone, Debug)]
pub struct Place {
    pub kind: Option<SiteType>,
    pub site: Int,
    pub level: Option<Int>,
}

impl Place {
    pub fn new(kind: Option<SiteType>, site: &Int) -> Self {
        Self { kind, site: site.clone(), level: None }
    }

    pub fn at_level(self, level: Option<Int>) -> Self {
        Self { level, ..self }
    }

    fn level_operand(&self) -> Int {
        self.level.clone().unwrap_or((-1).into())
    }
}

/// What is put on a site.
#[derive(Clone, Debug)]
pub struct Added {
    pub piece: Int,
    /// A stack grows by one piece, whatever this says.
    pub count: Int,
    pub marks: Marks,
}

impl Added {
    pub fn one(piece: &Int) -> Self {
        Self { piece: piece.clone(), count: 1.into(), marks: Marks::default() }
    }
}

/// What goes from one site to another.
#[derive(Clone, Debug)]
pub enum Transfer {
    /// One piece, which gets these marks in place of its own.
    One(Marks),
    Several(Int),
    WholeStack,
    /// One piece, which also stays where it was.
    Copy,
}

impl Transfer {
    pub fn piece_or_stack(is_stack: bool) -> Self {
        if is_stack { Self::WholeStack } else { Self::One(Marks::default()) }
    }
}

/// Lowers `body` for a level that is negative, for one that is not, or for both.
fn by_level(level: &Int, mut body: impl FnMut(Option<&Int>) -> Statement) -> Statement {
    match level.as_int() {
        Some(known) => body(Some(level).filter(|_| known >= 0)),
        None => level.less(0).choose(body(None), body(Some(level))),
    }
}

/// Gives the actions of one player's move.
pub struct Actions<'a> {
    code: &'a Builder<'a>,
    features: &'a Features,
    pieces: &'a Pieces<'a>,
    state: &'a State,
    mover: usize,
    /// A move that is only looked at needs no actions.
    are_wanted: bool,
}

impl<'a> Actions<'a> {
    pub fn new(pieces: &'a Pieces<'a>, state: &'a State, mover: usize, are_wanted: bool) -> Self {
        Self { code: pieces.code, features: pieces.features, pieces, state, mover, are_wanted }
    }
}

impl Actions<'_> {
    /// An action on one site, whose first operand is that site.
    fn edit<const N: usize>(
        &self,
        kind: Option<SiteType>,
        operands: [Int; N],
        mut change: impl FnMut(Plane, &[Int; N]) -> Statement,
    ) -> Statement {
        self.act(operands, |operands| {
            let site = &operands[0];
            seq([self.pieces.on_plane(kind, site, |plane, _| change(plane, operands)), self.note_action(site, site)])
        })
    }

    pub fn note_action(&self, from: &Int, to: &Int) -> Statement {
        let state = self.state;
        // Noting an action that is nowhere starts a new move.
        let note = |last: Variable<Int>, all: Variable<Sites>, site: &Int| {
            seq([last.set(site), site.less(0).choose(all.set(Sites::none()), insert(all, site))])
        };
        maybe(self.features.last_actions.then(|| {
            seq([note(state.action_from, state.last_departures, from), note(state.action_to, state.last_arrivals, to)])
        }))
    }

    pub fn add(&self, to: &Place, added: &Added) -> Statement {
        let [state, rotation, value] = added.marks.operands();
        let operands =
            [to.site.clone(), to.level_operand(), added.piece.clone(), added.count.clone(), state, rotation, value];
        self.edit(to.kind, operands, |plane, [site, level, piece, count, marks @ ..]| {
            let marks = Marks::of_operands(marks);
            let placed = match plane.stack {
                None => self.pieces.add_flat(plane, site, piece, count, &marks),
                Some(stack) => by_level(level, |level| {
                    let is_plain = level.is_none() && marks.has_none();
                    self.pieces.push(
                        plane,
                        stack,
                        site,
                        level,
                        piece,
                        &if is_plain { Marks::default() } else { marks.or_zero() },
                    )
                }),
            };
            // Ludii counts a piece twice along a track when it goes on top of a stack, and Chaupar shows it.
            let times = Bool::from(plane.stack.is_some()).and(level.less(0)).choose(2, 1);
            let drawn = self.pieces.drawn.map(|drawn| drawn.get().find(piece).less(0).then(append(drawn, piece)));
            seq([placed, self.pieces.tracks.added(piece, site, &count.times(times)), maybe(drawn)])
        })
    }

    /// Removes one piece of a stack, or else all that a site holds.
    pub fn remove(&self, from: &Place) -> Statement {
        let tally = self.tally_capture(from);
        let removed = self.edit(from.kind, [from.site.clone(), from.level_operand()], |plane, [site, level]| {
            by_level(level, |level| self.take_away(plane, site, level))
        });
        seq([tally, removed])
    }

    fn take_away(&self, plane: Plane, site: &Int, level: Option<&Int>) -> Statement {
        let piece = plane
            .stack
            .zip(level)
            .map_or(plane.what.load(site), |(stack, level)| stack.pieces.load(plane.slot(site, level)));
        let untracked = self.code.bind("piece", piece, |piece| self.pieces.tracks.removed(piece, site));
        seq([
            untracked,
            match plane.stack {
                Some(stack) => self.pieces.pop(plane, stack, site, level),
                None => self.pieces.clear_flat(plane, site),
            },
        ])
    }

    pub fn remove_at_end_of_turn(&self, from: &Place) -> Statement {
        let (state, stacks) = (self.state, self.features.stacks);
        let noted = self.edit(None, [from.site.clone()], |_, [site]| {
            let counts = state.to_clear_counts;
            seq([insert(state.to_clear, site), maybe(stacks.then(|| counts.store(site, counts.load(site).plus(1))))])
        });
        seq([self.tally_capture(&from.clone().at_level(None)), noted])
    }

    fn tally_capture(&self, from: &Place) -> Statement {
        if !self.features.counts_captures {
            return Statement::nothing();
        }
        let level = from.level_operand().max(0);
        let values = [
            self.pieces.mark(Mark::Value, from.kind, &from.site),
            self.pieces.mark_at(Mark::Value, from.kind, &from.site, &level),
        ];
        self.act(values, |[on_top, at_level]| {
            let state = self.state;
            seq([
                state.captures.increase(1),
                state.captured_value.increase(on_top),
                state.captured_level_value.increase(at_level),
            ])
        })
    }

    /// Makes the removals that were put off. A stack loses its lowest pieces.
    pub fn clear_sites(&self) -> Statement {
        let (state, plane) = (self.state, self.pieces.plane(None));
        let cleared = self.code.each("site", state.to_clear, |site| match plane.stack {
            Some(_) => seq([
                {
                    let (count, height) = (state.to_clear_counts.load(site), plane.height(site));
                    let taken = self.code.range("taken", 0, &count, |_| self.take_away(plane, site, Some(&0.into())));
                    self.pieces.leaving_phantom(
                        (plane, site),
                        1,
                        height.at_least(2).and(count.at_least(&height)),
                        taken,
                    )
                },
                state.to_clear_counts.store(site, 0),
            ]),
            None => self.take_away(plane, site, None),
        });
        // Ludii counts such a capture twice: when it is noted, and when it is made.
        let counted = self.code.each("site", state.to_clear, |site| {
            let count =
                if plane.stack.is_some() { state.to_clear_counts.load(site).min(plane.height(site)) } else { 1.into() };
            let tally = self.code.range("level", 0, count, |level| {
                self.tally_capture(&Place::new(None, site).at_level(Some(level.clone())))
            });
            self.code.settle(&tally)
        });
        seq([counted, cleared, state.to_clear.set(Sites::none())])
    }

    pub fn transfer(&self, from: &Place, to: &Place, transfer: &Transfer) -> Statement {
        let [state, rotation, value] =
            if let Transfer::One(marks) = transfer { marks.operands() } else { Marks::default().operands() };
        let count = if let Transfer::Several(count) = transfer { count.clone() } else { 1.into() };
        let operands = [
            from.site.clone(),
            to.site.clone(),
            from.level_operand(),
            to.level_operand(),
            count,
            state,
            rotation,
            value,
        ];
        let (from_kind, to_kind) = (from.kind, to.kind);
        self.act(operands, |[from, to, level_from, level_to, count, marks @ ..]| {
            let moved = self.pieces.on_plane(from_kind, from, |source, _| {
                self.pieces.on_plane(to_kind, to, |target, _| {
                    let (from, to) = ((source, from), (target, to));
                    match transfer {
                        Transfer::Copy => self.copy(from, to),
                        Transfer::Several(_) if source.stack.is_none() => self.pieces.move_count(from, to, count),
                        _ if source.stack.is_none() => {
                            self.pieces.move_flat(self.mover, from, to, &Marks::of_operands(marks))
                        }
                        _ => from.1.differs(to.1).then(by_level(level_to, |level_to| match transfer {
                            Transfer::Several(_) => self.pieces.move_levels(from, to, None, count),
                            Transfer::WholeStack => self.code.bind("height", source.height(from.1), |all| {
                                self.pieces.move_levels(from, to, level_to, all)
                            }),
                            _ => by_level(level_from, |level_from| self.move_stacked(from, level_from, to, level_to)),
                        })),
                    }
                })
            });
            seq([moved, self.note_action(from, to)])
        })
    }

    /// Makes the sowing with this number. `one_by_one` gives the same as single moves, from the same three operands.
    pub fn sow(
        &self,
        sowings: &Sowings,
        operands: [Int; 3],
        one_by_one: impl FnOnce(&[Int; 3]) -> Statement,
    ) -> Statement {
        self.act(operands, |operands| {
            let [start, _, number] = operands;
            let arrivals = self.state.last_arrivals;
            let noted = self.features.last_actions.then(|| arrivals.set(arrivals.get().union(sowings.sown.at(number))));
            let sown = self.pieces.sow(sowings, operands.each_ref(), one_by_one(operands));
            seq([sown, maybe(noted), self.note_action(start, &sowings.site.at(number))])
        })
    }

    /// In Ludii a stacked piece keeps its marks only if it is taken from a level and put on top.
    fn move_stacked(
        &self,
        (source, from): (Plane, &Int),
        level_from: Option<&Int>,
        (target, to): (Plane, &Int),
        level_to: Option<&Int>,
    ) -> Statement {
        let Some((below, onto)) = source.stack.zip(target.stack) else { return Statement::nothing() };
        let slot = level_from.map_or(source.top_slot(from), |level| source.slot(from, level));
        let marks = source.marks.into_array().map(|marks| match (marks, level_from, level_to) {
            (Some(marks), Some(_), None) => marks.load(&slot),
            (_, _, Some(_)) => 0.into(),
            _ => (-1).into(),
        });
        self.code.bind("piece", below.pieces.load(slot), |piece| {
            self.code.bind_all("mark", marks, |marks| {
                seq([
                    self.pieces.pop(source, below, from, level_from),
                    self.pieces.push(target, onto, to, level_to, piece, &Marks::of_operands(marks)),
                    self.pieces.tracks.moved(piece, from, to, &1.into()),
                ])
            })
        })
    }

    fn copy(&self, (source, from): (Plane, &Int), (target, to): (Plane, &Int)) -> Statement {
        let count = source.count.map_or(1.into(), |counts| counts.load(from));
        self.code.bind_all("copied", [source.what.load(from), count], |[piece, count]| match target.stack {
            Some(stack) => self.pieces.push(target, stack, to, None, piece, &Marks::default()),
            None => {
                let moved = self.pieces.move_flat(self.mover, (source, from), (target, to), &Marks::default());
                let marks = Marks::from_fn(|mark| Some(target.mark(mark, to)));
                seq([
                    moved,
                    self.pieces.relist(source, from, piece),
                    source.set_count(from, count),
                    source.set_marks(from, &marks),
                ])
            }
        })
    }

    /// Replaces the top piece. It loses its marks and its count.
    pub fn promote(&self, at: &Place, piece: &Int) -> Statement {
        self.edit(at.kind, [at.site.clone(), piece.clone()], |plane, [site, piece]| match plane.stack {
            Some(stack) => {
                let replaced = seq([
                    self.pieces.pop(plane, stack, site, None),
                    self.pieces.push(plane, stack, site, None, piece, &Marks::default()),
                ]);
                self.pieces.leaving_phantom((plane, site), 0, plane.height(site).equals(1), replaced)
            }
            None => {
                seq([self.pieces.relist(plane, site, piece), plane.set_count(site, &1.into()), plane.clear_marks(site)])
            }
        })
    }

    pub fn set_mark(&self, mark: Mark, at: &Place, value: &Int) -> Statement {
        self.edit(at.kind, [at.site.clone(), at.level_operand(), value.clone()], |plane, [site, level, value]| {
            let Some(marks) = plane.marks[mark] else { return Statement::nothing() };
            value.at_least(0).then(by_level(level, |level| match level.filter(|_| plane.stack.is_some()) {
                Some(level) => level.less(plane.height(site)).then(marks.store(plane.slot(site, level), value)),
                None => marks.store(plane.top_slot(site), value),
            }))
        })
    }

    /// Gives a site a count of a piece. Its owner stays as it was, and a count of zero empties it.
    pub fn set_count(&self, at: &Place, piece: &Int, count: &Int) -> Statement {
        self.edit(at.kind, [at.site.clone(), piece.clone(), count.clone()], |plane, [site, piece, count]| {
            let counted = maybe(plane.who.map(|who| {
                self.code.bind("owner", who.load(site), |owner| {
                    seq([self.pieces.relist(plane, site, piece), who.store(site, owner), plane.set_count(site, count)])
                })
            }));
            count.greater(0).choose(counted, self.take_away(plane, site, None))
        })
    }

    /// Hides something about a site from the players whose bits are set, or shows it to them.
    pub fn set_hidden(&self, data: Option<HiddenData>, at: &Place, players: &Int, hide: &Bool) -> Statement {
        let operands = [at.site.clone(), at.level_operand().max(0), players.clone(), hide.to_int()];
        self.edit(at.kind, operands, |plane, [site, level, players, hide]| {
            let Some(masks) = plane.hidden.map(|hidden| hidden.masks(data)) else {
                return Statement::nothing();
            };
            let slot = plane.slot(site, level);
            masks.store(&slot, masks.load(&slot).bit_or(players).minus(hide.equals(0).choose(players, 0)))
        })
    }

    /// An action. Its operands are worked out before the move, and `change` is made later.
    pub fn act<const N: usize>(&self, operands: [Int; N], change: impl FnOnce(&[Int; N]) -> Statement) -> Statement {
        if !self.are_wanted {
            return Statement::nothing();
        }
        self.code.bind_all("operand", operands, |operands| change(operands).marked())
    }
}
