//! Draws the board itself. The shapes come from its graph, so a style only changes the look, and none is required.

use ludc_board::{Relation, SiteType};
use ludc_ir::SiteSet;
use maud::{Markup, html};

use super::layout::{Layout, UNIT};
use super::style::{Colour, Style};
use super::tenths;

const WOOD: Colour = Colour::hex(0xe9c98f);
const DARK_WOOD: Colour = Colour::hex(0xb98650);
const LINES: Colour = Colour::hex(0x5b4630);

/// `homes` are the players' fixed regions, each after its owner.
pub(super) fn draw(layout: &Layout, style: &Style, homes: &[(usize, SiteSet)]) -> Markup {
    let kind = layout.kind();
    let wood = style.of_board("Phase0").unwrap_or(WOOD);
    let lines = style.of_board("InnerEdges").filter(|&lines| lines != wood).unwrap_or(if wood.is_dark() {
        WOOD
    } else {
        LINES
    });
    let shown = |kind: SiteType| layout.all(kind).filter(|(_, at)| layout.frame.contains(*at));
    let owner_of = |site: usize| {
        let mut owners = homes.iter().filter(|(_, sites)| sites.contains(site as i64)).map(|&(owner, _)| owner);
        owners.next().filter(|&first| owners.all(|other| other == first))
    };
    if kind == SiteType::Cell {
        let (cells, is_checkered) = (layout.equipment.board.sites(kind), style.is_checkered || style.board == "Chess");
        let fill_of = |cell: usize| {
            let phase = if is_checkered || style.of_board("Phase1").is_some() { cells.phase(cell) } else { 1 };
            let plain = if is_checkered { DARK_WOOD.mixed(WOOD, [0.0, 1.0, 0.5, 0.75][phase % 4]) } else { wood };
            let fill = style.of_board(&format!("Phase{phase}")).unwrap_or(plain);
            owner_of(cell).filter(|_| !is_checkered).map_or(fill, |owner| fill.mixed(style.of_player(owner), 0.4))
        };
        return html! {
            @for (cell, _) in shown(kind) {
                path d=(layout.outline(kind, cell)) fill=(fill_of(cell)) stroke=(lines) stroke-width="2" {}
            }
        };
    }
    let (is_pits, vertices) = (style.board == "Mancala", layout.equipment.board.sites(SiteType::Vertex));
    let dot_of = |vertex: usize| {
        let is_bare = style.board == "Go" && !vertices.neighbours(vertex, Relation::Orthogonal).is_empty();
        match owner_of(vertex).filter(|_| kind == SiteType::Vertex) {
            owner if is_pits => {
                (0.46 * UNIT, owner.map_or(wood, |owner| wood.mixed(style.of_player(owner), 0.15)).mixed(LINES, 0.3))
            }
            Some(owner) => (0.16 * UNIT, style.of_player(owner)),
            None => (if is_bare { 0.0 } else { 0.09 * UNIT }, lines),
        }
    };
    let edges: String = shown(SiteType::Edge).map(|(edge, _)| layout.outline(SiteType::Edge, edge)).collect();
    let opacity = if kind == SiteType::Edge { "0.25" } else { "1" };
    html! {
        (ground(layout, 30, wood))
        @if !is_pits {
            path d=(edges) stroke=(lines) stroke-width="4" opacity=(opacity) stroke-linecap="round" {}
        }
        @for (vertex, at) in shown(SiteType::Vertex) {
            @let (radius, fill) = dot_of(vertex);
            circle transform={ "translate(" (at) ")" } r=(format!("{radius:.0}")) fill=(fill) {}
        }
    }
}

/// The rectangle under the whole board, with corners of this radius.
pub(super) fn ground(layout: &Layout, radius: u32, fill: Colour) -> Markup {
    let (min, [width, height]) = (layout.frame.min, layout.frame.size());
    html! {
        rect x=(tenths(min.x)) y=(tenths(min.y)) width=(tenths(width)) height=(tenths(height)) rx=(radius) fill=(fill) {}
    }
}
