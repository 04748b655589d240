//! Draws any game as SVG, from its board's geometry.
//!
//! Each site is a group whose `data-site` is the number by which moves name it, so a page can make the drawing
//! playable without knowing anything about boards.

mod board;
mod columns;
mod layout;
mod pieces;
mod scene;
mod style;

use layout::Layout;
use ludc_board::SiteType;
use ludc_compiler::equipment::Equipment;
use maud::{Markup, html};

pub use scene::position;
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

/// The board, with each site darker the higher its share.
pub(crate) fn heat_map(equipment: &Equipment, shares: &[f64]) -> Markup {
    let (layout, most) = (Layout::of(equipment), shares.iter().copied().fold(1e-9, f64::max));
    let kind = layout.kind();
    let edges: String = layout.all(SiteType::Edge).map(|(edge, _)| layout.outline(SiteType::Edge, edge)).collect();
    html! {
        svg viewBox=(layout.frame.view_box()) role="img" {
            path d=(edges) stroke="#c3c8d1" stroke-width="4" {}
            @for ((site, at), share) in layout.all(kind).zip(shares) {
                @let colour = format!("hsl(218 60% {:.0}%)", 97.0 - 62.0 * share / most);
                @let title = format!("{}: {:.0}%", equipment.board.sites(kind).label(site), 100.0 * share);
                @if kind == SiteType::Cell {
                    path d=(layout.outline(kind, site)) fill=(colour) stroke="#fff" stroke-width="4" { title { (title) } }
                } @else {
                    path d={ "M" (at) "h0" } stroke=(colour) stroke-width="80" stroke-linecap="round" { title { (title) } }
                }
            }
        }
    }
}
