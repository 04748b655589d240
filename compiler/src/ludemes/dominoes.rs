//! Dominoes. Each covers four cells by two, and stands on the first. In state 0 its cells have these places:
//!
//! ```text
//! 1 2 | 5 6
//! 0 3 | 4 7
//! ```
//!
//! Each further state turns it a quarter clockwise.

use ludc_ir::{MoveKind, Table};

use super::cards::dealt_hands;
use super::moves::followed_by;
use crate::code::{append, maybe};
use crate::lower::{chance, rays};
use crate::ludemes::clauses::Then;
use crate::ludemes::prelude::*;
use crate::position::{Added, Mark, Marks, Place};

const CELLS: Option<SiteType> = Some(SiteType::Cell);
const CLOCKWISE: [Direction; 4] = [Direction::N, Direction::E, Direction::S, Direction::W];

/// The dominoes that have not been drawn.
pub fn bag(cx: &Lowering) -> Ints {
    let Some(drawn) = cx.pieces.drawn else { return Ints::empty() };
    let pieces = &cx.equipment.pieces;
    let all = Ints::of((1..pieces.len()).filter(|&piece| pieces[piece].domino.is_some()).map(|piece| piece as i32));
    cx.code
        .collect(|bag| cx.code.each("domino", all, |domino| drawn.get().find(domino).less(0).then(append(bag, domino))))
}

fn handing_over(cx: &Lowering, domino: &Int, site: &Int) -> Moves {
    let added = Added { marks: Marks::state(Some(0.into())), ..Added::one(domino) };
    let added = cx.actions().add(&Place::new(CELLS, site), &added);
    cx.offer_at(CELLS, site, added).reading(MoveKind::Piece, domino).done()
}

/// A move for each domino that is dealt from the bag, to each player in turn.
pub(super) fn deals(cx: &Lowering, each: &Int) -> Moves {
    let Some(hands) = dealt_hands(cx) else { return Moves::none() };
    let players = cx.equipment.players;
    let room = cx.equipment.hands().map(|hand| hand.sites).min().unwrap_or(0);
    cx.code.local("bag", bag(cx), |bag| {
        let deals = cx.code.range("dealt", 0, each.times(players), |dealt| {
            cx.code.bind("chosen", chance::random(cx, &bag.get().length(), dealt), |chosen| {
                let site = hands.item(dealt.modulo(players)).plus(dealt.divided_by(players));
                cx.code.bind_all("deal", [bag.get().item(chosen), site], |[domino, site]| {
                    seq([bag.set(bag.get().remove_item(chosen)).into(), handing_over(cx, domino, site)])
                })
            })
        });
        let deals =
            each.greater(room).choose(Moves::from(cx.code.fault("a hand has too few sites for this deal")), deals);
        let too_few = cx.code.fault("the bag has too few dominoes for this deal");
        each.times(players).greater(bag.get().length()).choose(Moves::from(too_few), deals)
    })
}

/// Draws a domino from the bag to the first empty site of the mover's hand, if there are both.
#[ludeme("take Domino", uses(luck))]
fn take_domino(cx: &Lowering, then: Option<Then>) -> Moves {
    let moves = cx.equipment.hands().find(|hand| hand.owner == cx.scope.mover).map(|hand| {
        let free = Sites::from(hand.range().collect::<ludc_ir::SiteSet>()).without(cx.pieces.filled(CELLS));
        cx.code.bind("bag", bag(cx), |bag| {
            let taken = [bag.item(chance::random(cx, &bag.length(), 0)), free.nth(0)];
            let taken = cx.code.bind_all("taken", taken, |[domino, site]| handing_over(cx, domino, site));
            free.any().and(bag.length().greater(0)).then(taken)
        })
    });
    followed_by(maybe(moves), then)
}

/// The pips on the first half or the second of the piece on a site. Both are -1 if it is no domino.
fn pips(cx: &Lowering, site: &Int) -> [Int; 2] {
    [|pips: (i32, i32)| pips.0, |pips: (i32, i32)| pips.1].map(|half| {
        cx.tables.piece_table("pips", -1, |piece| piece.domino.map_or(-1, half)).at(cx.pieces.what(CELLS, site))
    })
}

/// The sites that the dominoes of the board stand on.
fn laid(cx: &Lowering) -> Sites {
    let standing = cx.pieces.filled(CELLS).intersect(cx.equipment.whole_board(CELLS));
    cx.code.filter("site", standing, |site| pips(cx, site)[0].at_least(0))
}

fn cell(cx: &Lowering, site: &Int, place: usize) -> Int {
    cx.tables.domino_cell(site, &cx.pieces.mark(Mark::State, CELLS, site), place)
}

fn halves(cx: &Lowering, site: &Int) -> [Sites; 2] {
    [0..4, 4..8].map(|places| Sites::union_of(places.map(|place| cell(cx, site, place).single())))
}

/// The cell next to one, or -1. The heading is so many quarter turns from north.
fn step(cx: &Lowering, from: &Int, turns: &Int) -> Int {
    let cells = cx.equipment.sites(CELLS);
    let next =
        |heading| (0..cells.len()).map(move |cell| cells.steps(cell, heading).first().map_or(-1, |&to| to as i32));
    let table = Table::of_ints("next_cell", CLOCKWISE.into_iter().flat_map(next), -1);
    cx.code.bind("from", from, |from| from.less(0).choose(-1, table.at(turns.modulo(4).times(cells.len()).plus(from))))
}

/// The cells that a piece may come to cover. Those of `room` do for any but a domino, which needs empty cells. After
/// the first move on an endless table, they must be in the line of play.
pub fn space_for(cx: &Lowering, piece: &Int, room: Sites) -> Sites {
    let empty = cx.pieces.empty(CELLS);
    let later = if cx.equipment.boardless { line_of_play(cx) } else { empty.clone() };
    let is_domino = cx.tables.piece_table("is_domino", 0, |piece| piece.domino.is_some().into()).at(piece).differs(0);
    is_domino.choose(cx.state.moves.get().equals(0).choose(empty, later), room)
}

/// The empty cells that lead on from each end of a domino, and from the sides of a double.
pub fn line_of_play(cx: &Lowering) -> Sites {
    /// The places of the two cells that a lane starts from, its heading in state 0, and whether only a double has it.
    const LANES: [([usize; 2], usize, bool); 4] =
        [([0, 1], 3, false), ([6, 7], 1, false), ([2, 5], 0, true), ([4, 3], 2, true)];
    cx.code.union_over("site", laid(cx), |site| {
        let [first, second] = pips(cx, site);
        Sites::union_of(LANES.map(|(places, heading, is_side)| {
            let heading = cx.pieces.mark(Mark::State, CELLS, site).plus(heading);
            let lane = lane(cx, places.map(|place| cell(cx, site, place)), &heading, is_side);
            Bool::from(!is_side).or(first.equals(&second)).choose(lane, Sites::none())
        }))
    })
}

/// Up to four pairs of empty cells ahead of a left cell and a right one. At an end, the cells beside the first pair count too.
fn lane(cx: &Lowering, [left, right]: [Int; 2], heading: &Int, is_side: bool) -> Sites {
    let empty = cx.pieces.empty(CELLS);
    let flank = |start: &Int, turns: i32| step(cx, &step(cx, start, heading), &heading.plus(turns)).single();
    let flanks = flank(&left, 3).union(flank(&right, 1));
    let flanks = if is_side { Sites::none() } else { flanks.intersect(&empty) };
    let has_room = Bool::all_of([&left, &right].map(|start| step(cx, &step(cx, start, heading), heading).at_least(0)));
    let pairs = cx.code.accumulate("lane", Sites::none(), |lane| {
        cx.code.local("left", &left, |left| {
            cx.code.local("right", &right, |right| {
                cx.code.block(|blocked| {
                    cx.code.range("pair", 0, 4, |_| {
                        let pair = left.get().single().union(right.get().single());
                        seq([
                            seq([left, right].map(|cell| cell.set(step(cx, &cell.get(), heading)))),
                            pair.intersect(&empty).count().less(2).then(blocked.leave()),
                            lane.set(lane.get().union(pair).union(flanks)),
                        ])
                    })
                })
            })
        })
    });
    has_room.choose(pairs, Sites::none())
}

/// True when each half of a domino touches only halves with the same pips. After the first move it must also meet one
/// other domino squarely. It is true of a site that holds no domino.
#[ludeme("is PipsMatch")]
fn pips_match(
    cx: &Lowering,
    /// `(last To)` if left out.
    site: Option<Int>,
) -> Bool {
    let beside = cx.tables.neighbours_in(Direction::Orthogonal, CELLS);
    cx.code.bind("site", site.unwrap_or(cx.state.last_to.get()), |site| {
        let matches = cx.code.bind_all("half", halves(cx, site), |own| {
            let others = cx.pieces.occupied(CELLS).without(own[0].union(&own[1]));
            let touched = own.each_ref().map(|half| beside.around(half).intersect(&others));
            cx.code.bind_all("touched", touched, |touched| {
                let agree = touched.iter().zip(pips(cx, site));
                let agree = agree.map(|(touched, pips)| touched.without(cells_showing(cx, &pips)).any().negated());
                let is_first = cx.state.moves.get().at_most(1);
                Bool::all_of(agree).and(is_first.or(meets_squarely(cx, site, &touched[0].union(&touched[1]))))
            })
        });
        laid(cx).contains(site).negated().or(matches)
    })
}

/// The cells under the halves that have so many pips.
fn cells_showing(cx: &Lowering, wanted: &Int) -> Sites {
    cx.code.union_over("site", laid(cx), |site| {
        let both = pips(cx, site).into_iter().zip(halves(cx, site));
        Sites::union_of(both.map(|(pips, half)| pips.equals(wanted).choose(half, Sites::none())))
    })
}

/// Whether the cells that a domino touches have a pair in one row or column, and no three. Of several pairs, Ludii
/// judges by the last that it meets, which must belong to one domino.
fn meets_squarely(cx: &Lowering, site: &Int, touched: &Sites) -> Bool {
    let in_line = cx.tables.reach(&crate::tables::Compass::of(CLOCKWISE), CELLS, usize::MAX);
    let beside = cx.tables.ordered_steps(&crate::tables::Compass::of([Direction::Orthogonal]), CELLS);
    let row_of = |cell: &Int| in_line.at(cell).union(cell.single()).intersect(touched);
    let is_crowded = cx.code.exists("cell", touched, |cell| row_of(cell).count().greater(2));
    let last_pair = cx.code.accumulate("pair", Sites::none(), |pair| {
        seq((0..8).map(|place| {
            rays::each_ray_of(cx, &beside, &cell(cx, site, place), |step| {
                cx.code.bind("cell", step.site(1), |cell| {
                    touched.contains(cell).and(row_of(cell).count().equals(2)).then(pair.set(row_of(cell)))
                })
            })
        }))
    });
    let is_of_one = cx.code.bind("pair", last_pair, |pair| {
        cx.code.exists("other", laid(cx), |other| Sites::union_of(halves(cx, other)).intersect(pair).count().equals(2))
    });
    is_crowded.negated().and(is_of_one)
}
