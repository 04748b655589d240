//! Draws the board itself. The shapes come from its graph, so a design only changes the look, and none is required.

mod cells;
mod columns;
mod coordinates;
mod decorations;
mod lines;
mod mancala;
mod plate;
mod puzzles;
mod tracks;

use maud::Markup;

pub(super) use columns::Columns;
pub(super) use mancala::{hole, hole_rim};

use super::design::Design;
use super::geometry::Frame;
use super::setting::Setting;
use super::shapes::{dots, layers};
use coordinates::Coordinates;

/// Gives the name to show for a site of the board, from its usual one.
pub(super) type Rename<'a> = Option<&'a dyn Fn(&str) -> String>;

pub(super) struct Backdrop {
    pub under_pieces: Markup,
    pub over_pieces: Markup,
    pub frame: Frame,
}

/// `window` is the part to show of a table that has no board.
pub(super) fn draw(setting: &Setting, columns: Columns, window: Frame, rename: Rename) -> Backdrop {
    let (board, frame) = match setting.design {
        Design::Table => (cells::table(setting, window), window),
        design if design.has_columns() => columns.draw(setting, rename),
        _ => on_plate(setting, rename),
    };
    Backdrop { under_pieces: board, over_pieces: puzzles::clues(setting), frame }
}

fn on_plate(setting: &Setting, rename: Rename) -> (Markup, Frame) {
    let (coordinates, loops) = (Coordinates::of(setting, rename), tracks::Loops::of(setting));
    let beyond = [loops.extent(), puzzles::extent(setting), mancala::extent(setting)].concat();
    let (plate, frame) = plate::draw(setting, &beyond, coordinates.as_ref());
    let (backgrounds, frame) = decorations::backgrounds(setting, frame);
    let surface = match setting.design {
        Design::Mat => {
            dots(setting.layout.places(setting.kind()).iter().copied(), 6.0, setting.palette.lines.faded(0.25))
        }
        Design::Mancala => mancala::draw(setting),
        design if design.fills_cells() => cells::draw(setting),
        _ => lines::draw(setting),
    };
    let parts = [
        plate,
        backgrounds,
        surface,
        loops.draw(),
        puzzles::draw(setting),
        decorations::draw(setting),
        tracks::draw(setting),
        coordinates.map(|coordinates| coordinates.draw(setting.palette.plate)).unwrap_or_default(),
    ];
    (layers(parts), frame)
}
