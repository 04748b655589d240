//! A board whose sites are coloured by a number.

use ludc_board::SiteType;
use ludc_compiler::equipment::Equipment;
use maud::{Markup, html};

use super::design::Design;
use super::layout::Layout;
use super::shapes::{line, polygon};

/// What is shown of one site.
pub(crate) struct Patch {
    /// The highest on a board is the darkest, and the lowest the lightest.
    pub heat: f64,
    pub label: String,
    /// It shows under the pointer.
    pub note: String,
}

/// `patches` are by site. One that has none is grey.
pub(crate) fn heat_map(equipment: &Equipment, patches: &[Option<Patch>]) -> Markup {
    /// A narrower range is not stretched over all the shades, which would make much of mere noise.
    const LEAST_RANGE: f64 = 0.1;
    let layout = Layout::of(equipment, Design::Cells, false);
    let (kind, heats) = (equipment.board.default_type(), || patches.iter().flatten().map(|patch| patch.heat));
    let (least, most) = (heats().fold(f64::MAX, f64::min), heats().fold(f64::MIN, f64::max));
    let darkness = |patch: &Patch| 0.5 + (patch.heat - (least + most) / 2.0) / (most - least).max(LEAST_RANGE);
    let edges: String = layout.edges.iter().map(|edge| line(edge)).collect();
    let frame = layout.frame.padded(if kind == SiteType::Cell { 15.0 } else { 65.0 });
    let patched = layout.all(kind).filter_map(|(site, at)| Some((site, at, patches.get(site)?)));
    html! {
        svg viewBox=(frame.view_box()) role="img" fill="none" text-anchor="middle" font-size="36" {
            path d=(edges) stroke="#c3c8d1" stroke-width="4" {}
            @for (site, at, patch) in patched {
                @let shade = |patch: &Patch| format!("hsl(218 65% {:.0}%)", 91.0 - 58.0 * darkness(patch));
                @let colour = patch.as_ref().map_or("#ececec".to_owned(), shade);
                g {
                    title {
                        (equipment.board.sites(kind).label(site))
                        @if let Some(patch) = patch { ": " (patch.note) }
                    }
                    @if kind == SiteType::Cell {
                        path d=(polygon(&layout.cells[site])) fill=(colour) stroke="#fff" stroke-width="4" {}
                    } @else {
                        path d={ "M" (at) "h0" } stroke=(colour) stroke-width="80" stroke-linecap="round" {}
                    }
                    @if let Some(patch) = patch.as_ref().filter(|patch| !patch.label.is_empty()) {
                        @let ink = if darkness(patch) > 0.6 { "#fff" } else { "#23272f" };
                        text transform={ "translate(" (at) ")" } y="13" fill=(ink) { (patch.label) }
                    }
                }
            }
        }
    }
}
