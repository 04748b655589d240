//! The dice of a game. Each is a piece on a site of its own.

use ludc_ir::typed::*;
use ludc_ir::{Expr, Op, Table};

use super::Equipment;

/// One die of a game.
#[derive(Clone, Debug)]
pub struct DieSite {
    /// Its place among all the dice.
    pub index: usize,
    pub container: usize,
    pub site: usize,
    pub piece: usize,
    pub faces: Vec<i32>,
}

impl DieSite {
    pub fn pips(&self, face: &Int) -> Int {
        Table::of_ints("faces", self.faces.iter().copied(), 0).at(face)
    }

    pub fn roll(&self) -> Int {
        Int::from_ir(Expr::from(self.faces.len()).unary(Op::Roll(self.index as u32)))
    }
}

impl Equipment {
    pub(crate) fn die_sites(&self) -> Vec<DieSite> {
        let held = self.containers.iter().enumerate().flat_map(|(container, holder)| {
            holder.dice.iter().zip(holder.first_site..).map(move |(&piece, site)| (container, site, piece))
        });
        let faces = |piece: usize| self.pieces[piece].die.as_ref().map(|die| die.faces.clone()).unwrap_or_default();
        held.enumerate()
            .map(|(index, (container, site, piece))| DieSite { index, container, site, piece, faces: faces(piece) })
            .collect()
    }

    pub(crate) fn has_dice(&self) -> bool {
        self.containers.iter().any(|container| !container.dice.is_empty())
    }
}
