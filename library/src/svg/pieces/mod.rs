//! Draws pieces, each about the origin. A piece's form comes from its name and the game's graphics.

mod captions;
mod cards;
mod dice;
mod forms;
mod mahjong;
mod oriental;
mod seeds;
mod stacks;
mod subject;
mod tiles;
mod values;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use ludc_board::{Direction, Relation};
use maud::Markup;

pub(super) use captions::Captions;
pub(super) use cards::is_played_with_cards;
pub(super) use dice::{die, die_width};
pub(super) use seeds::in_hole;
pub(super) use stacks::{column, pile};
pub(super) use tiles::{filled_cell, is_misfit, on_edge, spread};
pub(super) use values::Givens;

use super::colour::Colour;
use super::design::Design;
use super::geometry::{ORIGIN, Point, UNIT, xy};
use super::item::{Item, Owner};
use super::setting::Setting;
use super::shapes::{dots, fitted_text, layers, moved, outlined, rimmed, stretched, turned};
use super::stamp::Stamp;
use crate::secrets::Seen;
use forms::{Coat, Form};
use subject::Subject;

/// For each of a piece's backgrounds and foregrounds.
const MOST_STAMPS: usize = 6;
const MOST_BYTES: usize = 2 << 20;

pub(super) struct Painter<'a> {
    pub setting: Setting<'a>,
    captions: &'a Captions,
    has_cards: bool,
    /// By the container too.
    drawn: RefCell<HashMap<(Seen, usize), Markup>>,
    /// How long the drawings of all the pieces so far are.
    bytes: Cell<usize>,
}

impl<'a> Painter<'a> {
    pub fn new(setting: Setting<'a>, captions: &'a Captions) -> Self {
        Self {
            setting,
            captions,
            has_cards: is_played_with_cards(setting.equipment),
            drawn: RefCell::default(),
            bytes: Cell::new(0),
        }
    }

    fn subject(&self, seen: Seen, container: usize) -> Subject<'a> {
        Subject::of(self.setting, seen, container)
    }

    pub fn colour(&self, seen: Seen) -> Colour {
        self.subject(seen, 0).fill()
    }

    /// One piece, at the size that the game gives it.
    pub fn one(&self, seen: Seen, container: usize) -> Markup {
        let seen = Seen { count: Some(1), ..seen };
        self.within_budget(seen, || {
            self.drawn.borrow_mut().entry((seen, container)).or_insert_with(|| self.paint(seen, container)).clone()
        })
    }

    /// Once the pieces have made a drawing very large, the rest are plain discs.
    fn within_budget(&self, seen: Seen, draw: impl FnOnce() -> Markup) -> Markup {
        if self.bytes.get() > MOST_BYTES {
            return dots([ORIGIN], 40.0, self.setting.style.of_owner(self.subject(seen, 0).owner));
        }
        let piece = draw();
        self.bytes.set(self.bytes.get() + piece.0.len());
        piece
    }

    /// How much larger than usual the game makes a piece.
    fn scale(&self, subject: &Subject) -> Point {
        // The library's scales were chosen for a large screen, so the small ones are softened.
        let soften = |scale: f64| if scale < 1.0 { 0.3 + 0.7 * scale } else { scale.min(3.0) };
        let given = subject.scale();
        xy(soften(given.x), soften(given.y))
    }

    fn paint(&self, seen: Seen, container: usize) -> Markup {
        let subject = self.subject(seen, container);
        if seen.is_face_down {
            return cards::back(self, seen.owner.map(|_| subject.owner));
        }
        if !subject.piece.walks.is_empty() {
            return tiles::miniature(self, seen);
        }
        let form = Form::of(&subject, self.has_cards, self.captions);
        let (caption, coat) = (self.captions.needed(seen.piece), self.coat(&subject));
        let facing = self.facing(&subject, &form);
        let shown = self.shown_numbers(&subject, &form, coat);
        if let Form::Oriental(piece) = form {
            return layers([piece.draw(&subject, coat, facing, self.captions.of(seen.piece)), shown]);
        }
        let body =
            turned(subject.turn(true).unwrap_or(0.0), stretched(self.scale(&subject), form.draw(&subject, coat)));
        let [behind, before] = ["piece background", "piece foreground"].map(|kind| self.stamps(&subject, kind));
        let words = caption.filter(|_| shown.0.is_empty() || !form.is_blank()).map(|words| {
            if form.is_blank() { self.inscription(&subject, words, coat) } else { badge(xy(-29.0, 30.0), words) }
        });
        let pointer = (self.setting.rules.features.marks.rotation && form.is_blank() && before.0.is_empty())
            .then(|| outlined("M-10-30 0-46 10-30Z", Colour::RED, coat.edge, 2.0));
        let whole = layers([behind, body, before, pointer.unwrap_or_default()]);
        layers([turned(facing, whole), words.unwrap_or_default(), shown])
    }

    fn coat(&self, subject: &Subject) -> Coat {
        let (fill, stroke) = (subject.fill(), subject.colour("strokeColour"));
        // A dark piece on a dark board needs a light outline.
        let is_lost = fill.lightness() < 0.3 && self.setting.palette.ground.lightness() < 0.3;
        let usual_edge = if is_lost { Colour::hex(0xb8bcc4) } else { fill.opaque().darker(0.78) };
        let backdrop = fill.over(self.setting.palette.ground);
        let ink = stroke.filter(|stroke| stroke.is_solid() && !stroke.is_like(fill)).unwrap_or(backdrop.ink());
        Coat { fill, edge: stroke.unwrap_or(usual_edge.faded(fill.opacity())), ink }
    }

    /// How many degrees a piece is turned. Only one that points somewhere turns with the board.
    fn facing(&self, subject: &Subject, form: &Form) -> f64 {
        let Setting { rules, equipment, style, layout, .. } = self.setting;
        if subject.seen.owner.is_none() {
            return 0.0;
        }
        let by_owner = match subject.piece.facing.and_then(Direction::compass_index) {
            Some(point) => point as f64 * 22.5,
            None if subject.owner == Owner::Player(2) => 180.0,
            None => 0.0,
        };
        let given = subject.turn(false).or(subject.turn(true).filter(|_| form.is_wedge()));
        let start = given.unwrap_or(if form.is_wedge() { by_owner } else { 0.0 });
        let headings = || equipment.board.sites(self.setting.kind()).supported_directions(Relation::All).len().max(1);
        let steps = if subject.seen.rotation == 0 { 0.0 } else { f64::from(subject.seen.rotation) / headings() as f64 };
        let all_point =
            rules.features.marks.rotation || style.all("piece rotate").any(|it| it.strings().next().is_none());
        start + 360.0 * steps + if all_point || form.points() { layout.half_turn() } else { 0.0 }
    }

    fn stamps(&self, subject: &Subject, kind: &str) -> Markup {
        layers(subject.items(kind).take(MOST_STAMPS).map(|item| {
            let mut stamp = Stamp::of_image(item);
            let usual = if stamp.is_text() { subject.fill().ink() } else { self.setting.style.of_owner(subject.owner) };
            stamp.fill = stamp.fill.or(Some(usual).filter(|_| item.colour("edgeColour").is_none() || !stamp.is_text()));
            // An offset is a share of the room that the image leaves on each side.
            let offset = xy(stamp.offset.x * (1.0 - stamp.scale.x), stamp.offset.y * (1.0 - stamp.scale.y)) * 50.0;
            moved(offset, stamp.draw(0.9 * UNIT, Colour::INK, 0.0))
        }))
    }

    fn inscription(&self, subject: &Subject, words: &str, coat: Coat) -> Markup {
        fitted_text(ORIGIN, words, 42.0, 66.0 * self.scale(subject).x.min(1.0), coat.ink)
    }

    /// The state and the value, where the game asks for them. One with no graphics at all shows its values.
    fn shown_numbers(&self, subject: &Subject, form: &Form, coat: Coat) -> Markup {
        let Seen { state, value, .. } = subject.seen;
        if self.setting.style.items.is_empty() && value > 0 && form.is_blank() {
            return self.inscription(subject, &value.to_string(), coat);
        }
        if subject.items("piece addstatetoname").next().is_some() {
            return badge(xy(-29.0, -30.0), &state.to_string());
        }
        let shown = |(word, number): (&str, i32)| {
            let item: &Item = subject.items("show piece").find(|item| item.has(word)).filter(|_| number > 0)?;
            let at = match item.words().last() {
                Some("Middle" | "State" | "Value") if form.is_blank() && subject.items("show piece").count() == 1 => {
                    return Some(self.inscription(subject, &number.to_string(), coat));
                }
                Some("Middle") => {
                    return Some(rimmed(
                        fitted_text(xy(0.0, 6.0), &number.to_string(), 36.0, 60.0, coat.fill.ink()),
                        coat.fill,
                    ));
                }
                Some("CornerRight") => xy(29.0, -30.0),
                Some("Top") => xy(0.0, -32.0),
                _ => xy(-29.0, -30.0),
            };
            Some(badge(at, &number.to_string()))
        };
        layers([("State", state), ("Value", value)].into_iter().filter_map(shown))
    }

    /// How much larger than usual the pieces are on a site that has so much room.
    pub fn size_in(&self, room: f64) -> f64 {
        let usual = match self.setting.design {
            Design::Pyramid => return 1.12,
            design if design.has_columns() || design == Design::Mancala => return 1.0,
            Design::Go => 1.08,
            Design::Lines | Design::Paper if !self.setting.style.has("piece scale") => 0.82,
            _ => 1.0,
        };
        let largest = if self.setting.design.fills_cells() { 1.8 } else { 1.2 };
        usual * (room.min(self.setting.layout.usual_room.max(50.0)) / 50.0).clamp(0.55, largest)
    }
}

/// A few letters or digits in a corner of a piece.
fn badge(at: Point, words: &str) -> Markup {
    layers([
        dots([at], 20.0, Colour::WHITE),
        dots([at], 18.0, Colour::INK),
        fitted_text(at, words, 25.0, 31.0, Colour::WHITE),
    ])
}
