//! Tiles with coloured paths, and dominoes.

use ludc_ir::Table;

use crate::equipment::Tile;
use crate::ludemes::int::{column, row};
use crate::ludemes::locus::Locus;
use crate::ludemes::prelude::*;
use crate::position::Mark;

const CELLS: Option<SiteType> = Some(SiteType::Cell);

/// The directions across a cell's sides, clockwise from north.
fn side_headings(cx: &Lowering) -> Vec<Direction> {
    cx.equipment.board.sites(SiteType::Cell).supported_directions(Relation::Orthogonal).to_vec()
}

fn tiles(cx: &Lowering) -> Sites {
    let tiles = (1..cx.equipment.pieces.len()).filter(|&piece| cx.equipment.pieces[piece].tile.is_some());
    Sites::union_of(tiles.map(|tile| cx.pieces.sites_of_on_top(CELLS, &tile.into())))
}

/// By `piece * sides + side`, something about one side of a tile before it is turned.
fn by_side(cx: &Lowering, name: &str, sides: usize, value: impl Fn(&Tile, i32) -> i32) -> Table<ludc_ir::IntTable> {
    let of =
        |at: usize| cx.equipment.pieces[at / sides].tile.as_ref().map_or(0, |tile| value(tile, (at % sides) as i32));
    Table::of_ints(name, (0..cx.equipment.pieces.len() * sides).map(of), 0)
}

/// The index, for [`by_side`], of the side of the tile on a cell that lies in some direction after so many turns.
fn side_facing(cx: &Lowering, cell: &Int, direction: usize, sides: usize, turns: &Int) -> Int {
    cx.pieces.what(CELLS, cell).times(sides).plus(Int::from(direction + sides).minus(turns.modulo(sides)).modulo(sides))
}

/// The cells that the paths of one colour lead to from some tiles.
fn exits(cx: &Lowering, colour: &Int, cells: &Sites) -> Sites {
    let headings = side_headings(cx);
    let sides = headings.len().max(1);
    let colours = by_side(cx, "colours", sides, |tile, side| {
        let ending_here = tile.paths.iter().filter(|path| path.from == side || path.to == side);
        ending_here.fold(0, |colours, path| colours | 1_i32.wrapping_shl(path.colour as u32))
    });
    cx.code.union_of_parts(cells, |cell| {
        let turns = cx.pieces.mark(Mark::Rotation, CELLS, cell).times(2).divided_by(sides);
        Sites::union_of(headings.iter().enumerate().map(|(direction, &heading)| {
            let leads_out = colours.at(side_facing(cx, cell, direction, sides, &turns)).has_bit(colour);
            leads_out.choose(cx.tables.neighbours_in(heading, CELLS).at(cell), Sites::none())
        }))
    })
}

fn starts_or_last(cx: &Lowering, starts: Option<Sites>) -> Sites {
    starts.unwrap_or_else(|| cx.state.last_arrivals.get())
}

/// Whether a path of one colour leads from any of some tiles back to it.
pub fn has_loop(cx: &Lowering, colour: Int, starts: Option<Sites>) -> Bool {
    with_tiles(cx, "path", colour, |colour, tiles| {
        cx.code.exists("start", starts_or_last(cx, starts), |start| {
            let firsts = exits(cx, colour, &start.single()).intersect(tiles);
            cx.code.exists("first", firsts, |first| {
                let path = cx.code.closure(&first.single(), |newest, _| {
                    exits(cx, colour, newest).intersect(tiles).without(start.single())
                });
                exits(cx, colour, &path.without(first.single())).contains(start)
            })
        })
    })
}

/// How many rows or columns away from a tile its path of one colour reaches, the cell beyond its end included.
#[ludeme("pathExtent", uses(last_actions))]
fn path_extent(
    cx: &Lowering,
    /// The mover's number if left out.
    colour: Option<Int>,
    /// The tiles that the last move laid, if left out.
    start: Option<Locus>,
) -> Int {
    with_tiles(cx, "path", colour.unwrap_or(cx.scope.mover()), |colour, tiles| {
        cx.code.accumulate("extent", 0, |extent| {
            cx.code.each("start", starts_or_last(cx, start.map(|start| start.0)).intersect(tiles), |start| {
                let path = cx.code.closure(&start.single(), |newest, _| exits(cx, colour, newest));
                cx.code.each("cell", path, |cell| {
                    let gaps =
                        [row, column].map(|line| line(cx, CELLS, cell.clone()).minus(line(cx, CELLS, start.clone())));
                    extent.set(gaps.iter().fold(extent.get(), |most, gap| most.max(gap).max(Int::from(0).minus(gap))))
                })
            })
        })
    })
}

/// True when the paths of a tile meet paths of the same colours on the tiles next to it.
#[ludeme("is SidesMatch")]
fn sides_match(
    cx: &Lowering,
    /// `(last To)` if left out.
    cell: Option<Int>,
) -> Bool {
    let headings = side_headings(cx);
    let sides = headings.len().max(1);
    let per_side =
        (cx.equipment.board.sites(SiteType::Cell).supported_directions(Relation::Adjacent).len() / sides).max(1);
    // The colours along a side, as one number: clockwise, or the other way as the tile next to it sees them.
    let [clockwise, reversed] = [false, true].map(|is_reversed| {
        by_side(cx, "side_colours", sides, |tile, side| {
            let slots = tile
                .terminus_per_side
                .or_else(|| tile.terminus.as_ref()?.get(side as usize).copied())
                .unwrap_or(1)
                .clamp(0, 16);
            let colour = |slot| {
                tile.paths
                    .iter()
                    .rfind(|path| [(path.from, path.from_slot), (path.to, path.to_slot)].contains(&(side, slot)))
            };
            let colours = (0..slots)
                .map(|slot| colour(if is_reversed { slots - 1 - slot } else { slot }).map_or(0, |path| path.colour));
            colours.fold(0, |all: i32, colour| all.wrapping_mul(37).wrapping_add(colour))
        })
    });
    let side = |cell: &Int, direction| {
        let turns = cx.pieces.mark(Mark::Rotation, CELLS, cell).divided_by(per_side);
        side_facing(cx, cell, direction, sides, &turns)
    };
    with_tiles(cx, "tile", cell.unwrap_or(cx.state.last_to.get()), |cell, tiles| {
        let clashes = Bool::any_of(headings.iter().enumerate().map(|(direction, &heading)| {
            let beyond = cx.tables.neighbours_in(heading, CELLS).at(cell).intersect(tiles);
            cx.code.exists("other", beyond, |other| {
                clockwise.at(side(cell, direction)).differs(reversed.at(side(other, (direction + sides / 2) % sides)))
            })
        }));
        cx.pieces.filled(CELLS).contains(cell).and(tiles.contains(cell).and(clashes).negated())
    })
}

/// Gives `body` names for a number, and for the cells that hold a tile.
fn with_tiles<T: Typed>(cx: &Lowering, name: &str, number: Int, body: impl FnOnce(&Int, &Sites) -> T) -> T {
    let tiles = tiles(cx);
    cx.code.bind(name, number, |number| cx.code.bind(name, tiles, |tiles| body(number, tiles)))
}
