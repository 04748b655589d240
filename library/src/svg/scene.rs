//! Puts a position's drawing together. SVG has no depth, so the order here decides what covers what: the board, the
//! tray of hands and dice, each site with its pieces, and then a puzzle's clues.

use std::collections::BTreeSet;

use ludc_board::SiteType;
use ludc_compiler::equipment::ContainerKind;
use maud::{Markup, html};

use super::board::{self, Columns};
use super::colour::Colour;
use super::design::Design;
use super::finished;
use super::geometry::{Frame, ORIGIN, Short, UNIT, xy};
use super::look::Look;
use super::pieces::{self, Captions, Givens, Painter};
use super::setting::Setting;
use super::shapes::{circle, dots, fitted_text, layers, moved, rimmed_block, scaled};
use super::spots::{self, Spot};
use super::tray::Tray;
use crate::internals::{MoveInternals, StateInternals};
use crate::notation::{Notation, packed, unpacked};
use crate::secrets::{Known, Seen, total};
use crate::{Error, Move, ShownDie, State, dice_on_table};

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

struct Scene<'a> {
    painter: Painter<'a>,
    sight: Sight<'a>,
    known: Known,
    columns: Columns,
    /// If the game is a puzzle.
    givens: Option<&'a Givens>,
}

/// The position as `viewer` sees it, or with nothing hidden.
pub fn position(state: &mut State, viewer: Option<usize>) -> Result<String, Error> {
    position_from(state, Sight { viewers: viewer.map_or(0, |player| 1 << player), ..Sight::default() })
}

pub fn position_from(state: &mut State, sight: Sight) -> Result<String, Error> {
    position_with_check(state, sight, None)
}

/// For a drawing that stands alone, where no page will mark the piece that is in check. `check` is its site, [packed].
pub fn position_with_check(state: &mut State, sight: Sight, check: Option<i64>) -> Result<String, Error> {
    let (mut known, dice) = (Known::of(state, sight.viewers)?, dice_on_table(state)?);
    let (state, look) = (&*state, Look::of(&state.game, state.subgame()));
    let setting = look.setting(state.rules(), sight.is_flipped);
    let painter = Painter::new(setting, look.captions.get_or_init(|| Captions::for_pieces(setting)));
    let givens = setting.rules.features.puzzle.then(|| look.givens.get_or_init(|| Givens::of(state)));
    if let Some(givens) = givens {
        givens.add_zeros(state, &mut known);
    }

    let moves = visible_moves(state, sight.viewers);
    let named: BTreeSet<i64> = moves.iter().filter_map(|legal| legal.sites()).flatten().collect();
    let scene = Scene { columns: columns(&setting, &known, &named), painter, sight, known, givens };
    let window = scene.window(&named);
    let backdrop = board::draw(&setting, scene.columns, window, sight.rename);
    let tray = Tray::beside(&scene.painter, backdrop.frame);
    let (scores, frame) = scene.scores(tray.round(backdrop.frame), state.mover().is_none());

    let spots = spots::on_board(&setting, &scene.known, &named, scene.columns, window);
    let sites = layers(spots.iter().map(|spot| scene.site(spot, scene.on_board(spot))));
    let in_check = spots.iter().filter(|spot| Some(packed(spot.kind, spot.site)) == check);
    let alarm = dots(in_check.map(|spot| spot.at), 49.0, Colour::hex(0xe5322d).faded(0.8));
    let body = html! {
        g class="board" { (backdrop.under_pieces) (alarm) (tray.draw()) (scores) }
        (sites)
        (scene.hands_and_dice(&tray, dice, &named))
        @if !backdrop.over_pieces.0.is_empty() { g pointer-events="none" { (backdrop.over_pieces) } }
    };
    Ok(finished(document(state.game.name(), frame.padded(3.0), scene.previews(moves), body)))
}

/// The legal moves, unless they could tell somebody who is looking what only the mover knows.
fn visible_moves(state: &State, viewers: u32) -> &[Move] {
    let others = viewers & !state.mover().map_or(0, |mover| 1 << mover);
    if others != 0 && state.rules().features.hidden { &[] } else { state.legal_moves() }
}

fn columns(setting: &Setting, known: &Known, named: &BTreeSet<i64>) -> Columns {
    let sites = 0..setting.layout.places(setting.kind()).len();
    let height = |site: usize| total(known.on(setting.kind(), site));
    let needed = |site: usize| height(site) + usize::from(named.contains(&packed(setting.kind(), site)));
    Columns::of(setting, sites.clone().map(needed).max().unwrap_or(0), sites.map(height).sum())
}

fn document(title: &str, frame: Frame, previews: Markup, body: Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox=(frame.view_box()) text-anchor="middle" font-weight="600"
            font-family="'Segoe UI', Roboto, 'Helvetica Neue', 'DejaVu Sans', sans-serif" stroke-linejoin="round"
            stroke-linecap="round"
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
            stop offset="1" stop-opacity=".22" {}
        }
    }
}

/// A page that hides some of its drawings starts with this, because a browser cannot paint with a hidden gradient.
pub(crate) fn shared_definitions() -> Markup {
    html! { svg width="0" height="0" aria-hidden="true" display="block" { defs { (shine()) } } }
}

impl Scene<'_> {
    /// The part of the board that is shown. In a game that has no board, that is round the sites in play.
    fn window(&self, named: &BTreeSet<i64>) -> Frame {
        let Setting { equipment, layout, design, .. } = self.painter.setting;
        if design != Design::Table {
            return layout.frame.padded(UNIT);
        }
        let sites = named.iter().chain(self.known.pieces.keys()).filter_map(|&site| unpacked(site));
        let covered = sites.filter(|&(kind, site)| site < layout.places(kind).len()).flat_map(|(kind, site)| {
            let large = self.known.on(kind, site).last().filter(|top| self.is_large(top) && kind == SiteType::Cell);
            let cells = large.map(|top| equipment.cells_covered(top.piece, top.state.max(0) as usize, site));
            cells.into_iter().flatten().chain([site]).map(move |site| layout.at(kind, site))
        });
        let mut covered = covered.peekable();
        let used = if covered.peek().is_some() { Frame::round(covered) } else { Frame::round([layout.frame.centre()]) };
        let least = if equipment.pieces.iter().any(|piece| !piece.walks.is_empty()) { 6.6 } else { 3.6 };
        // It grows by whole cells, so that the grid stays whole at its borders.
        let spare = |side: f64| ((least * UNIT - side / 2.0 - 0.6 * UNIT) / UNIT).round().max(1.0) * UNIT + 0.6 * UNIT;
        let margin = xy(spare(used.size().x), spare(used.size().y));
        Frame { min: used.min - margin, max: used.max + margin }
    }

    fn is_large(&self, seen: &Seen) -> bool {
        !self.painter.setting.equipment.pieces[seen.piece].walks.is_empty()
    }

    /// The group by which a page knows a site.
    fn site(&self, spot: &Spot, contents: Markup) -> Markup {
        let setting = &self.painter.setting;
        let usual = Notation::Coordinates.site(setting.equipment, spot.kind, spot.site as i64);
        let is_usual = spot.container == 0 && spot.kind == setting.kind();
        let name = self.sight.rename.filter(|_| is_usual).map_or_else(|| usual.clone(), |rename| rename(&usual));
        let radius = if spot.kind == SiteType::Edge && spot.container == 0 {
            24.0
        } else {
            spot.room.min(self.painter.size_in(spot.room) * 56.0).clamp(30.0, 90.0) - 2.0
        };
        html! {
            g class="site" data-site=(packed(spot.kind, spot.site)) data-name=(name)
                transform={ "translate(" (spot.at) ")" }
            {
                title { (name) }
                (spot.area.draw())
                @if is_usual && setting.design == Design::Rack {
                    (self.columns.daylight(setting.layout.at(spot.kind, spot.site) - spot.at))
                }
                g class="piece" pointer-events="none" { (contents) }
                circle class="halo" r=(Short(radius)) fill="none" pointer-events="none" {}
            }
        }
    }

    fn on_board(&self, spot: &Spot) -> Markup {
        let (painter, setting) = (&self.painter, &self.painter.setting);
        let &Spot { kind, site, at, room, .. } = spot;
        let (levels, is_usual) = (self.known.on(kind, site), kind == setting.kind());
        let Some(&top) = levels.last() else { return self.mark(spot, self.known.marks.get(&packed(kind, site))) };
        let fills_cells = setting.style.all("board style").any(|item| item.flag("replaceComponentsWithFilledCells"));
        match (self.givens, kind) {
            (Some(givens), _) if is_usual => {
                scaled(painter.size_in(room).max(0.9), givens.draw(painter, top, Some((site, at))))
            }
            (_, SiteType::Edge) => pieces::on_edge(painter, top, site, at, 1),
            _ if is_usual && setting.design.has_columns() => {
                let foot = setting.layout.at(kind, site);
                moved(foot - at, pieces::column(painter, levels, self.columns, foot))
            }
            _ if is_usual && self.are_seeds(levels) => {
                layers([self.mark(spot, Some(&top.state)), pieces::in_hole(painter, levels, Some(site))])
            }
            (_, SiteType::Cell) if self.is_large(&top) => pieces::spread(painter, top, site),
            (_, SiteType::Cell) if !top.is_face_down && (fills_cells || pieces::is_misfit(setting, top, site)) => {
                pieces::filled_cell(painter, top, site)
            }
            _ => scaled(painter.size_in(room), pieces::pile(painter, levels, kind, site, 0)),
        }
    }

    /// A die is a site only if a move names it.
    fn hands_and_dice(&self, tray: &Tray, dice: Vec<ShownDie>, named: &BTreeSet<i64>) -> Markup {
        let mut dice = dice.into_iter();
        layers(tray.spots.iter().map(|spot| {
            let container = &self.painter.setting.equipment.containers[spot.container];
            if container.kind != ContainerKind::Dice {
                return self.site(spot, self.in_hand(spot));
            }
            let piece = container.dice[spot.site - container.first_site];
            let die = dice.next().map(|shown| pieces::die(&self.painter, piece, spot.container, shown));
            let die = scaled(spot.room / 50.0, die.unwrap_or_default());
            if named.contains(&packed(spot.kind, spot.site)) { self.site(spot, die) } else { moved(spot.at, die) }
        }))
    }

    fn in_hand(&self, spot: &Spot) -> Markup {
        let levels = self.known.on(spot.kind, spot.site);
        if self.are_seeds(levels) {
            return scaled(spot.room / 50.0, pieces::in_hole(&self.painter, levels, None));
        }
        scaled(spot.room / 52.0, pieces::pile(&self.painter, levels, spot.kind, spot.site, spot.container))
    }

    fn are_seeds(&self, levels: &[Seen]) -> bool {
        let Setting { design, equipment, .. } = self.painter.setting;
        design == Design::Mancala
            && (total(levels) > 1 || levels.iter().all(|it| equipment.pieces[it.piece].base_name == "Seed"))
    }

    /// A player's colour, on a site whose state is that player's number.
    fn mark(&self, spot: &Spot, state: Option<&i32>) -> Markup {
        let setting = &self.painter.setting;
        let Some(colour) = state.and_then(|&state| setting.player_colour(state)) else { return Markup::default() };
        let mark = match setting.design {
            Design::Mancala if setting.style.says("show localstateholes") => circle(44.0, Colour::CLEAR, colour, 7.0),
            Design::Mancala => return Markup::default(),
            _ => rimmed_block(
                Frame::about(ORIGIN, xy(0.7, 0.7) * spot.room.min(50.0)),
                2.0,
                colour,
                colour.darker(0.6),
                2.0,
            ),
        };
        html! { g class="mark" { (mark) } }
    }

    /// Each piece that a legal move adds, promotes to or takes from a hand, for a page to show before the move.
    fn previews(&self, moves: &[Move]) -> Markup {
        let (painter, equipment) = (&self.painter, self.painter.setting.equipment);
        let added = moves.iter().filter_map(|legal| usize::try_from(legal.piece()?).ok());
        let sources = moves.iter().filter_map(|legal| unpacked(legal.sites()?[0]));
        let in_hand = sources.filter(|&(kind, site)| site >= painter.setting.layout.places(kind).len());
        let taken = in_hand.filter_map(|(kind, site)| Some(self.known.on(kind, site).last()?.piece));
        let is_piece = |&piece: &usize| piece < equipment.pieces.len() && (piece > 0 || self.givens.is_some());
        let preview = |piece: usize| {
            let seen = Seen::one(piece, equipment.pieces[piece].owner);
            match self.givens {
                Some(givens) => givens.draw(painter, seen, None),
                None => scaled(painter.size_in(50.0), painter.one(seen, 0)),
            }
        };
        html! {
            @for piece in added.chain(taken).filter(is_piece).collect::<BTreeSet<_>>() {
                g id={ "piece-" (piece) } { (preview(piece)) }
            }
        }
    }

    /// A row of scores below the rest, if `(show Score …)` asks for one, and the frame that then holds it all.
    fn scores(&self, frame: Frame, is_over: bool) -> (Markup, Frame) {
        const CHIP: f64 = 2.4 * UNIT;
        let setting = &self.painter.setting;
        // A score that the item replaces by an expression of its own is left to the page's figures.
        let item = setting
            .style
            .all("show score")
            .find(|it| !it.has("Never") && it.unlabelled().all(|arg| arg.head().is_none()));
        let Some(item) = item.filter(|_| setting.rules.keeps_scores) else { return (Markup::default(), frame) };
        let (count, suffix) = (self.known.scores.len() as f64, item.strings().next().unwrap_or_default());
        let row = Frame::about(xy(frame.centre().x, frame.max.y + 42.0), xy(CHIP * count, 64.0));
        let chips = self.known.scores.iter().enumerate().map(|(index, score)| {
            let (at, colour) =
                (xy(row.min.x + CHIP * (index as f64 + 0.5), row.centre().y), setting.style.of_player(index + 1));
            layers([
                rimmed_block(Frame::about(at, xy(CHIP - 16.0, 56.0)), 28.0, Colour::PAPER, Colour::INK.faded(0.4), 2.0),
                dots([at - xy(84.0, 0.0)], 19.0, Colour::INK),
                dots([at - xy(84.0, 0.0)], 17.0, colour),
                fitted_text(at + xy(20.0, 0.0), &format!("{score}{suffix:.24}"), 32.0, 160.0, Colour::INK),
            ])
        });
        (layers(chips.filter(|_| is_over || !item.has("AtEnd"))), frame.with(row))
    }
}
