//! Draws any game as SVG, from its board's geometry, its equipment and the `graphics` in its metadata.
//!
//! Each site is a group whose `data-site` is the number by which moves name it, so a page can make the drawing
//! playable without knowing anything about boards. Nothing here knows a game by its name. Start at [`scene`].

mod art;
mod board;
mod colour;
mod design;
mod geometry;
mod heat;
mod item;
mod layout;
mod look;
mod metadata;
mod palette;
mod pieces;
mod scene;
mod setting;
mod shapes;
mod spots;
mod stamp;
mod style;
mod tray;

use maud::Markup;

pub use colour::Colour;
pub(crate) use heat::{Patch, heat_map};
pub(crate) use item::{one_or_many, string};
pub(crate) use look::Looks;
pub use look::style_of;
pub(crate) use scene::shared_definitions;
pub use scene::{Sight, position, position_from, position_with_check};
pub use style::Style;

/// A finished drawing or page. Maud escapes markup in a game's names, but XML has no escape for a control character.
pub(crate) fn finished(markup: Markup) -> String {
    let is_forbidden = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t')) || matches!(letter, '\u{FFFE}' | '\u{FFFF}')
    };
    markup.into_string().replace(is_forbidden, "\u{FFFD}") + "\n"
}

/// A coordinate or a length, to one decimal.
pub(crate) fn tenths(number: f64) -> String {
    format!("{number:.1}")
}
