//! The values that a puzzle's sites are given.

use std::collections::BTreeSet;

use ludc_board::SiteType;
use maud::Markup;

use super::{Painter, tiles};
use crate::State;
use crate::internals::{MoveInternals, StateInternals};
use crate::notation::packed;
use crate::secrets::{Known, Seen};
use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, ORIGIN, Point};
use crate::svg::shapes::{block, circle, fitted_text, scaled, stroked};

/// The colour of what the solver has written.
const PEN: Colour = Colour::hex(0x2560c0);

/// What a puzzle starts with. A zero is no piece, so a site that has one is known only by having no move.
#[derive(Default)]
pub(in crate::svg) struct Givens {
    /// The sites that the solver is to fill, [packed].
    open: BTreeSet<i64>,
    has_zeros: bool,
}

impl Givens {
    pub fn of(state: &State) -> Self {
        let Ok(start) = state.game.start(0) else { return Self::default() };
        let moves = start.legal_moves().iter();
        Self {
            open: moves.clone().filter_map(|legal| Some(legal.sites()?[1])).collect(),
            has_zeros: moves.clone().any(|legal| legal.piece() == Some(0)),
        }
    }

    pub fn add_zeros(&self, state: &State, known: &mut Known) {
        let board = &state.rules().equipment.board;
        let all = (0..board.sites(board.default_type()).len()).map(|site| packed(board.default_type(), site));
        let filled = state.history().filter_map(|(_, played)| Some(played.sites()?[1]));
        for site in all.filter(|site| !self.open.contains(site)).chain(filled).filter(|_| self.has_zeros) {
            known.pieces.entry(site).or_insert_with(|| vec![Seen::one(0, 0)]);
        }
    }

    /// A value on a site that is drawn at `origin`, or on none.
    pub fn draw(&self, painter: &Painter, seen: Seen, site: Option<(usize, Point)>) -> Markup {
        let (setting, kind) = (&painter.setting, painter.setting.kind());
        let is_given = site.is_some_and(|(site, _)| !self.open.contains(&packed(kind, site)));
        let image = painter.subject(seen, 0).new_name().map(str::to_lowercase);
        let is_crossed_out = seen.piece == 0 && (kind == SiteType::Edge || image.as_deref() == Some("x"));
        match (site, image) {
            _ if is_crossed_out => stroked("M-9-9 9 9M9-9-9 9", setting.palette.symbols.faded(0.5), 3.5),
            (Some((edge, origin)), _) if kind == SiteType::Edge => {
                tiles::on_edge(painter, seen, edge, origin, seen.piece.min(3))
            }
            (_, Some(image)) if image == "square" => block(Frame::default().padded(46.0), 3.0, Colour::hex(0x596275)),
            (_, Some(_)) if seen.piece == 0 => circle(18.0, Colour::WHITE, Colour::INK, 3.0),
            (_, Some(_)) => scaled(if kind == SiteType::Cell { 1.0 } else { 0.6 }, painter.one(seen, 0)),
            (_, None) => {
                let ink = if is_given { setting.palette.ground.ink() } else { PEN };
                let size = if setting.design == Design::Futoshiki { 46.0 } else { 60.0 };
                fitted_text(ORIGIN, &seen.piece.to_string(), size, 1.3 * size, ink)
            }
        }
    }
}
