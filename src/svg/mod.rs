//! Draws any game as SVG, from its board's geometry.
//!
//! Each site is a group whose `data-site` is the number by which moves name it, so a page can make the drawing
//! playable without knowing anything about boards.

mod board;
mod columns;
mod layout;
mod pieces;
mod style;

use std::collections::BTreeSet;

use columns::Columns;
use layout::{Frame, Layout, UNIT};
use ludc_board::SiteType;
use ludc_compiler::equipment::{ContainerKind, Equipment};
use ludc_compiler::observe::{Level, View};

use pieces::Painter;
pub(crate) use style::Style;

use crate::notation::{Notation, packed, unpacked};
use crate::{Error, State};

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

/// The position as `viewer` sees it, or with nothing hidden.
pub(crate) fn position(state: &mut State, viewer: Option<usize>) -> Result<String, Error> {
    let (mut view, lowered) = (state.view()?, state.game.lowered.clone());
    let rules = lowered.rules.of_subgame(state.subgame());
    let (equipment, style) = (&*rules.equipment, Style::of(&lowered.metadata));
    let painter = Painter { equipment, style: &style, viewer: viewer.map_or(0, |player| 1 << player) };
    view.sites.iter_mut().for_each(|(_, _, levels)| levels.retain(|level| level.unseen_by & painter.viewer == 0));
    let legal = || state.legal_moves().iter();
    let in_play: BTreeSet<_> = legal().filter_map(|legal| legal.sites()).flatten().filter_map(unpacked).collect();
    let offered: BTreeSet<_> = legal().filter_map(|legal| legal.piece()).map(|piece| piece as usize).collect();

    let mut layout = Layout::of(equipment);
    let columns = Columns::of(&style, &mut layout);
    let mut sites: BTreeSet<_> = in_play.into_iter().chain(view.sites.iter().map(|site| (site.0, site.1))).collect();
    sites.retain(|&(kind, site)| site < equipment.board.sites(kind).len());
    if equipment.boardless && !sites.is_empty() {
        layout.frame = Frame::round(sites.iter().map(|&(kind, site)| layout.on_board(kind, site))).padded(1.6 * UNIT);
    }
    sites.extend(
        layout.all(layout.kind()).filter(|(_, at)| layout.frame.contains(*at)).map(|(site, _)| (layout.kind(), site)),
    );

    let mut body = columns.map_or_else(|| board::draw(&layout, &style, &rules.homes), |columns| columns.board(&layout))
        + &spread_pieces(&layout, &painter, &view);
    // Higher layers, and then lower rows, are drawn later, so that they lie on top.
    let mut placed: Vec<_> = sites.into_iter().map(|(kind, site)| (kind, site, layout.on_board(kind, site))).collect();
    let height = |&(kind, site, at): &(SiteType, usize, layout::Point)| {
        equipment.board.sites(kind).position(site)[2] * 1e6 + at.y
    };
    placed.sort_by(|a, b| height(a).total_cmp(&height(b)));
    let (tray, mut pips) = (layout.tray(), view.dice.iter());
    for &(container, site, at) in &tray {
        let container = &equipment.containers[container];
        if container.kind == ContainerKind::Dice {
            body += &format!(
                "<g transform=\"translate({at})\">{}</g>",
                pips.next().map_or(String::new(), |&pips| pieces::die(pips))
            );
            continue;
        }
        let rim = if (1..=equipment.players).contains(&container.owner) {
            style.of_player(container.owner).to_string()
        } else {
            "#969aa1".to_owned()
        };
        body += &format!(
            "<g transform=\"translate({at})\"><rect x=\"-49\" y=\"-49\" width=\"98\" height=\"98\" rx=\"14\" fill=\"#cdbb9b\" stroke=\"{rim}\" stroke-width=\"5\"/></g>"
        );
        placed.push((layout.kind(), site, at));
    }
    body.extend(placed.into_iter().map(|(kind, site, at)| {
        let levels = view.sites.iter().find(|held| (held.0, held.1) == (kind, site)).map_or(&[][..], |held| &held.2);
        let is_on_board = site < equipment.board.sites(kind).len();
        let is_spread = |level: &Level| is_on_board && (kind == SiteType::Edge || !equipment.pieces[level.piece].walks.is_empty());
        let mut contents = match columns.filter(|_| is_on_board) {
            _ if levels.iter().any(is_spread) => String::new(),
            Some(columns) => painter.column(levels, |pieces| columns.pitch(&layout, at, pieces)),
            None => painter.site(levels),
        };
        let mark = view.marks.iter().find(|mark| (layout.kind(), mark.0) == (kind, site) && (1..=equipment.players as i32).contains(&mark.1));
        contents.extend(mark.map(|mark| format!("<rect class=\"mark\" x=\"-15\" y=\"-15\" width=\"30\" height=\"30\" fill=\"{}\" stroke=\"#5b4630\"/>", style.of_player(mark.1 as usize))));
        let (name, radius) = (escaped(&Notation::Coordinates.site(equipment, kind, site as i64)), if kind == SiteType::Edge { 30 } else { 48 });
        format!(
            "<g class=\"site\" data-site=\"{}\" data-name=\"{name}\" transform=\"translate({at})\"><title>{name}</title>\
             <g class=\"piece\">{contents}</g><circle class=\"halo\" r=\"{radius}\" fill=\"none\" pointer-events=\"all\"/></g>",
            packed(kind, site)
        )
    }));

    let is_piece = |&piece: &usize| (1..equipment.pieces.len()).contains(&piece);
    let previews: String = offered
        .into_iter()
        .filter(is_piece)
        .map(|piece| format!("<g id=\"piece-{piece}\">{}</g>", painter.one(&Level { piece, ..Level::default() })))
        .collect();
    let corners =
        tray.iter().flat_map(|place| [Frame::round([place.2]).padded(0.6 * UNIT)]).chain([layout.frame.padded(8.0)]);
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{}\" text-anchor=\"middle\" font-weight=\"600\" \
         font-family=\"'DejaVu Sans', 'Segoe UI Symbol', sans-serif\" stroke-linejoin=\"round\"><title>{}</title><defs>\
         <radialGradient id=\"shine\" cx=\".35\" cy=\".3\" r=\".8\"><stop stop-color=\"#fff\" stop-opacity=\".35\"/>\
         <stop offset=\".6\" stop-color=\"#888\" stop-opacity=\"0\"/><stop offset=\"1\" stop-opacity=\".2\"/></radialGradient>{previews}</defs>{body}</svg>\n",
        Frame::round(corners.flat_map(|frame| [frame.min, frame.max])).view_box(),
        escaped(state.game.name())
    ))
}

/// The pieces that are drawn over more than a point: those on edges, and those that cover several cells.
fn spread_pieces(layout: &Layout, painter: &Painter, view: &View) -> String {
    let equipment = layout.equipment;
    let on_board = view.sites.iter().filter(|held| held.1 < equipment.board.sites(held.0).len());
    let shapes = on_board.filter_map(|(kind, site, levels)| {
        let (top, colour) = levels.last().map(|top| (top, painter.colour(top)))?;
        if *kind == SiteType::Edge {
            let line = |colour, width| {
                format!(
                    "<path d=\"{}\" stroke=\"{colour}\" stroke-width=\"{width}\" stroke-linecap=\"round\"/>",
                    layout.outline(*kind, *site)
                )
            };
            return Some(line(colour.ink(), 20) + &line(colour, 16));
        }
        equipment.pieces[top.piece].walks.first()?;
        let cells = equipment.cells_covered(top.piece, top.state.max(0) as usize, *site);
        let outline: String = cells.into_iter().map(|cell| layout.outline(SiteType::Cell, cell)).collect();
        Some(format!(
            "<path d=\"{outline}\" fill=\"{colour}\" stroke=\"#23272f\" stroke-width=\"8\" paint-order=\"stroke\"/>"
        ))
    });
    shapes.collect()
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
