//! Puts a position's drawing together. SVG has no depth, so the order here decides what covers what: the board, the
//! pieces that spread over it, the tray of hands and dice, and then each site with its pieces.

use std::collections::BTreeSet;

use ludc_board::SiteType;
use ludc_compiler::equipment::ContainerKind;
use ludc_compiler::observe::{Level, View};
use maud::{Markup, html};

use super::columns::Columns;
use super::layout::{Frame, Layout, Point, UNIT};
use super::pieces::{self, Painter};
use super::style::{Colour, Style};
use super::{board, finished};
use crate::internals::{MoveInternals, StateInternals};
use crate::notation::{Notation, packed, unpacked};
use crate::{Error, State, dice_on_table};

/// A site, and where it is drawn.
type Placed = (SiteType, usize, Point);

struct Scene<'a> {
    layout: Layout<'a>,
    columns: Option<Columns>,
    painter: Painter<'a>,
    view: View,
}

/// Who looks at a position, and from where.
#[derive(Clone, Copy, Default)]
pub struct Sight<'a> {
    /// A bit for each player who is looking, from bit 1. Whatever is hidden from any of them is not drawn.
    pub viewers: u32,
    /// Whether the board is seen from the far side.
    pub is_flipped: bool,
    /// Gives the name to show for a site of the board, from its usual one.
    pub rename: Option<&'a dyn Fn(&str) -> String>,
}

/// The position as `viewer` sees it, or with nothing hidden.
pub fn position(state: &mut State, viewer: Option<usize>) -> Result<String, Error> {
    position_from(state, Sight { viewers: viewer.map_or(0, |player| 1 << player), ..Sight::default() })
}

pub fn position_from(state: &mut State, sight: Sight) -> Result<String, Error> {
    let (mut view, lowered) = (state.view()?, state.game.lowered.clone());
    let rules = lowered.rules.of_subgame(state.subgame());
    let (equipment, style) = (&*rules.equipment, Style::of(&lowered.metadata));
    let painter = Painter { equipment, style: &style, viewer: sight.viewers };
    view.sites.iter_mut().for_each(|(_, _, levels)| levels.retain(|level| level.unseen_by & painter.viewer == 0));
    view.dice = dice_on_table(state)?.iter().map(|die| die.pips).collect();
    let mut layout = Layout::of(equipment);
    let columns = Columns::of(&style, &mut layout);
    let mut scene = Scene { layout, columns, painter, view };

    let mut placed = scene.frame_board(state);
    let layout = &scene.layout;
    let tray = layout.tray();
    let hands = tray.iter().filter(|place| equipment.containers[place.0].kind != ContainerKind::Dice);
    placed.extend(hands.map(|&(_, site, at)| (layout.kind(), site, at)));
    let body = html! {
        (columns.map_or_else(|| board::draw(layout, &style, &rules.homes), |columns| columns.board(layout)))
        (scene.spread_pieces())
        (scene.tray(&tray))
        @for site in placed { (scene.site(site)) }
    };

    let frames = tray.iter().map(|place| Frame::round([place.2]).padded(0.6 * UNIT)).chain([layout.frame.padded(8.0)]);
    let whole = Frame::round(frames.flat_map(|frame| [frame.min, frame.max]));
    Ok(finished(document(state.game.name(), whole, scene.previews(state), body)))
}

fn document(title: &str, frame: Frame, previews: Markup, body: Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox=(frame.view_box()) text-anchor="middle" font-weight="600"
            font-family="'DejaVu Sans', 'Segoe UI Symbol', sans-serif" stroke-linejoin="round"
        {
            title { (title) }
            defs {
                (shine())
                (previews)
            }
            (body)
        }
    }
}

fn shine() -> Markup {
    html! {
        radialGradient id="shine" cx=".35" cy=".3" r=".8" {
            stop stop-color="#fff" stop-opacity=".35" {}
            stop offset=".6" stop-color="#888" stop-opacity="0" {}
            stop offset="1" stop-opacity=".2" {}
        }
    }
}

/// A page that hides some of its drawings starts with this, because a browser cannot paint with a hidden gradient.
pub(crate) fn shared_definitions() -> Markup {
    html! { svg width="0" height="0" aria-hidden="true" style="position:absolute" { defs { (shine()) } } }
}

impl Scene<'_> {
    /// The sites of the board that are shown, in the order of drawing. A boardless game is first framed round the
    /// sites that are in play.
    fn frame_board(&mut self, state: &State) -> Vec<Placed> {
        let (layout, equipment) = (&mut self.layout, self.painter.equipment);
        let in_play = state.legal_moves().iter().filter_map(|legal| legal.sites()).flatten().filter_map(unpacked);
        let mut sites: BTreeSet<_> = in_play.chain(self.view.sites.iter().map(|site| (site.0, site.1))).collect();
        sites.retain(|&(kind, site)| site < equipment.board.sites(kind).len());
        if equipment.boardless && !sites.is_empty() {
            let used = Frame::round(sites.iter().map(|&(kind, site)| layout.on_board(kind, site)));
            layout.frame = used.padded(1.6 * UNIT);
        }
        let framed = layout.all(layout.kind()).filter(|(_, at)| layout.frame.contains(*at));
        sites.extend(framed.map(|(site, _)| (layout.kind(), site)));

        // Higher layers, and then lower rows, are drawn later, so that they lie on top.
        let mut placed: Vec<_> =
            sites.into_iter().map(|(kind, site)| (kind, site, layout.on_board(kind, site))).collect();
        let height = |&(kind, site, at): &Placed| equipment.board.sites(kind).position(site)[2] * 1e6 + at.y;
        placed.sort_by(|a, b| height(a).total_cmp(&height(b)));
        placed
    }

    /// The pieces that are drawn over more than a point: those on edges, and those that cover several cells.
    fn spread_pieces(&self) -> Markup {
        let Self { layout, painter, view, .. } = self;
        let equipment = layout.equipment;
        let on_board = view.sites.iter().filter(|held| held.1 < equipment.board.sites(held.0).len());
        let shapes = on_board.filter_map(|(kind, site, levels)| {
            let (top, colour) = levels.last().map(|top| (top, painter.colour(top)))?;
            if *kind == SiteType::Edge {
                let edge = layout.outline(*kind, *site);
                return Some(html! {
                    path d=(edge) stroke=(colour.ink()) stroke-width="20" stroke-linecap="round" {}
                    path d=(edge) stroke=(colour) stroke-width="16" stroke-linecap="round" {}
                });
            }
            equipment.pieces[top.piece].walks.first()?;
            let cells = equipment.cells_covered(top.piece, top.state.max(0) as usize, *site);
            let outline: String = cells.into_iter().map(|cell| layout.outline(SiteType::Cell, cell)).collect();
            Some(html! { path d=(outline) fill=(colour) stroke="#23272f" stroke-width="8" paint-order="stroke" {} })
        });
        html! { @for shape in shapes { (shape) } }
    }

    /// The dice, and an empty square for each site of a hand.
    fn tray(&self, places: &[(usize, usize, Point)]) -> Markup {
        let (equipment, mut pips) = (self.layout.equipment, self.view.dice.iter());
        html! {
            @for &(container, _, at) in places {
                @let container = &equipment.containers[container];
                g transform={ "translate(" (at) ")" } {
                    @if container.kind == ContainerKind::Dice {
                        @if let Some(&pips) = pips.next() { (pieces::die(pips)) }
                    } @else if (1..=equipment.players).contains(&container.owner) {
                        (hand_square(self.painter.style.of_player(container.owner)))
                    } @else {
                        (hand_square(Colour::hex(0x969aa1)))
                    }
                }
            }
        }
    }

    /// The group by which a page knows a site.
    fn site(&self, (kind, site, at): Placed) -> Markup {
        let name = Notation::Coordinates.site(self.layout.equipment, kind, site as i64);
        let radius = if kind == SiteType::Edge { 30 } else { 48 };
        html! {
            g class="site" data-site=(packed(kind, site)) data-name=(name) transform={ "translate(" (at) ")" } {
                title { (name) }
                g class="piece" { (self.pieces_on((kind, site, at))) (self.mark_on(kind, site).unwrap_or_default()) }
                circle class="halo" r=(radius) fill="none" pointer-events="all" {}
            }
        }
    }

    fn pieces_on(&self, (kind, site, at): Placed) -> Markup {
        let Self { layout, painter, view, .. } = self;
        let levels = view.sites.iter().find(|held| (held.0, held.1) == (kind, site)).map_or(&[][..], |held| &held.2);
        let is_on_board = site < layout.equipment.board.sites(kind).len();
        let is_large = |level: &Level| !layout.equipment.pieces[level.piece].walks.is_empty();
        match self.columns.filter(|_| is_on_board) {
            _ if is_on_board && levels.iter().any(|level| kind == SiteType::Edge || is_large(level)) => {
                Markup::default()
            }
            Some(columns) => painter.column(levels, |pieces| columns.pitch(layout, at, pieces)),
            None => painter.site(levels),
        }
    }

    /// A player's colour, on an empty site whose state is that player's number.
    fn mark_on(&self, kind: SiteType, site: usize) -> Option<Markup> {
        let players = 1..=self.layout.equipment.players as i32;
        let mut marks = self.view.marks.iter().filter(|mark| (self.layout.kind(), mark.0) == (kind, site));
        let &(_, player) = marks.find(|mark| players.contains(&mark.1))?;
        let fill = self.painter.style.of_player(player as usize);
        Some(html! { rect class="mark" x="-15" y="-15" width="30" height="30" fill=(fill) stroke="#5b4630" {} })
    }

    /// Each piece that a legal move names, for a page to show before the move is made.
    fn previews(&self, state: &State) -> Markup {
        let offered = state.legal_moves().iter().filter_map(|legal| legal.piece()).map(|piece| piece as usize);
        let known = offered.filter(|piece| (1..self.layout.equipment.pieces.len()).contains(piece));
        html! {
            @for piece in BTreeSet::from_iter(known) {
                g id={ "piece-" (piece) } { (self.painter.one(&Level { piece, ..Level::default() })) }
            }
        }
    }
}

fn hand_square(rim: Colour) -> Markup {
    html! { rect x="-49" y="-49" width="98" height="98" rx="14" fill="#cdbb9b" stroke=(rim) stroke-width="5" {} }
}
