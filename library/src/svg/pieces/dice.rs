//! Dice: cubes, and for those with two faces, throwing sticks or pyramids.

use ludc_compiler::equipment::Die;
use maud::{Markup, html};

use super::Painter;
use crate::ShownDie;
use crate::secrets::Seen;
use crate::svg::colour::Colour;
use crate::svg::geometry::{Frame, ORIGIN, UNIT, xy};
use crate::svg::shapes::{dots, fitted_text, layers, outlined, rimmed_block, stroked};

/// Where the pips of each number lie on a grid of three by three, counted along its rows.
#[rustfmt::skip]
const PIPS: [&[u8]; 10] = [
    &[], &[4], &[2, 6], &[2, 4, 6], &[0, 2, 6, 8], &[0, 2, 4, 6, 8], &[0, 2, 3, 5, 6, 8], &[0, 2, 3, 4, 5, 6, 8],
    &[0, 1, 2, 3, 5, 6, 7, 8], &[0, 1, 2, 3, 4, 5, 6, 7, 8],
];

/// A number, on a face that is about 80 across.
pub(super) fn pips(number: i32, ink: Colour) -> Markup {
    let place = |&pip: &u8| xy(f64::from(pip % 3) - 1.0, f64::from(pip / 3) - 1.0) * 20.0;
    match usize::try_from(number).ok().and_then(|number| PIPS.get(number)) {
        Some(pips) => dots(pips.iter().map(place), 7.5, ink),
        None => fitted_text(ORIGIN, &number.to_string(), 44.0, 64.0, ink),
    }
}

#[derive(PartialEq)]
enum Shape {
    Cube,
    Stick,
    Pyramid,
}

fn shape_of(painter: &Painter, piece: usize) -> Shape {
    let subject = painter.subject(Seen::one(piece, painter.setting.equipment.pieces[piece].owner), 0);
    let has_two_faces = subject.piece.die.as_ref().is_some_and(|die| die.faces.len() == 2);
    match subject.new_name() {
        Some("Triangle") if has_two_faces => Shape::Pyramid,
        _ if has_two_faces || subject.has_style("NativeAmericanDice") => Shape::Stick,
        _ => Shape::Cube,
    }
}

/// The room that a die needs in its row.
pub(in crate::svg) fn die_width(painter: &Painter, piece: usize) -> f64 {
    if shape_of(painter, piece) == Shape::Stick { 0.5 * UNIT } else { 0.92 * UNIT }
}

pub(in crate::svg) fn die(painter: &Painter, piece: usize, container: usize, shown: ShownDie) -> Markup {
    let declared = &painter.setting.equipment.pieces[piece];
    let faces = declared.die.as_ref().map_or(&[][..], |Die { faces, .. }| faces);
    let face = faces.iter().position(|&pips| pips == shown.pips).unwrap_or(0) as i32;
    let subject = painter.subject(Seen { state: face, ..Seen::one(piece, declared.owner) }, container);
    let is_blank_side = faces.iter().all(|&pips| shown.pips <= pips);
    let given = subject.colour("fillColour").filter(|fill| fill.is_solid());
    let body = match shape_of(painter, piece) {
        Shape::Cube => {
            let fill = given.unwrap_or(Colour::WHITE);
            let cube = rimmed_block(Frame::about(ORIGIN, xy(78.0, 78.0)), 15.0, fill, Colour::INK, 2.5);
            layers([cube, pips(shown.pips, fill.ink())])
        }
        Shape::Stick => {
            stick(given.unwrap_or(Colour::hex(if is_blank_side { 0x5e3b1e } else { 0xf6e6c0 })), shown.pips)
        }
        Shape::Pyramid => layers([
            outlined("M0-42 42 32H-42Z", given.unwrap_or(Colour::hex(0x2c4a86)), Colour::INK, 2.5),
            stroked("M0-42V7L42 32M0 7-42 32", Colour::WHITE.faded(0.35), 2.0),
            dots((!is_blank_side).then_some(xy(0.0, 7.0)), 12.0, Colour::WHITE),
        ]),
    };
    let stamps = painter.stamps(&subject, "piece foreground");
    html! {
        g class=(if shown.is_used { "die used" } else { "die" }) data-pips=(shown.pips) {
            g opacity=[shown.is_used.then_some(".35")] { (body) @if faces.len() > 2 { (stamps) } }
            @if shown.is_used { (stroked("M-30 34 30-34", Colour::RED.faded(0.8), 6.0)) }
        }
    }
}

/// It has a notch for each pip.
fn stick(fill: Colour, number: i32) -> Markup {
    let marks = match number {
        0..=3 => {
            let notch = |notch: i32| format!("M-9 {}h18", notch * 20 - (number - 1) * 10);
            stroked(&(0..number).map(notch).collect::<String>(), fill.ink(), 6.0)
        }
        _ => fitted_text(ORIGIN, &number.to_string(), 28.0, 30.0, fill.ink()),
    };
    layers([rimmed_block(Frame::about(ORIGIN, xy(34.0, 96.0)), 16.0, fill, Colour::hex(0x2f1d0d), 2.5), marks])
}
