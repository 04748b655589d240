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

pub(crate) use scene::position;
pub(crate) use style::Style;

/// Text that stays text inside an element or a quoted attribute.
pub(crate) fn escaped(text: &str) -> String {
    let plain = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", letter as u32),
        '\n' | '\t' => letter.to_string(),
        _ if letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}') => "\u{FFFD}".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(plain).collect()
}

/// The board, with each site darker the higher its share.
pub(crate) fn heat_map(equipment: &Equipment, shares: &[f64]) -> String {
    let (layout, most) = (Layout::of(equipment), shares.iter().copied().fold(1e-9, f64::max));
    let (kind, edges) =
        (layout.kind(), layout.all(SiteType::Edge).map(|(edge, _)| layout.outline(SiteType::Edge, edge)));
    let sites = layout.all(kind).zip(shares).map(|((site, at), share)| {
        let colour = format!("hsl(218 60% {:.0}%)", 97.0 - 62.0 * share / most);
        let shape = match kind {
            SiteType::Cell => {
                format!("d=\"{}\" fill=\"{colour}\" stroke=\"#fff\" stroke-width=\"4\"", layout.outline(kind, site))
            }
            _ => format!("d=\"M{at}h0\" stroke=\"{colour}\" stroke-width=\"80\" stroke-linecap=\"round\""),
        };
        format!(
            "<path {shape}><title>{}: {:.0}%</title></path>",
            escaped(equipment.board.sites(kind).label(site)),
            100.0 * share
        )
    });
    let (edges, sites) = (edges.collect::<String>(), sites.collect::<String>());
    format!(
        "<svg viewBox=\"{}\" role=\"img\"><path d=\"{edges}\" stroke=\"#c3c8d1\" stroke-width=\"4\"/>{sites}</svg>",
        layout.frame.view_box()
    )
}
