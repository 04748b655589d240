//! Monte Carlo tree search with uniformly random playouts. It needs no preparation, and is the baseline for the others.
//!
//! An iteration can take less time than a lock does, so each thread grows a tree of its own.

mod open_loop;
mod uct;

use ludc_runtime::{Fault, Move};

use crate::bench::{Bench, Nature};
use crate::budget::Meter;
use crate::verdict::Verdict;
use crate::{Appraisal, Root};

const EXPLORATION: f32 = 0.7;

pub(crate) enum Search {
    Certain(uct::Tree),
    OpenLoop(open_loop::Tree),
}

impl Search {
    pub fn new(nature: Nature) -> Self {
        if nature.is_certain() { Self::Certain(Default::default()) } else { Self::OpenLoop(Default::default()) }
    }

    pub fn search(&mut self, bench: &mut Bench, root: &Root, meter: &mut Meter) -> Result<Verdict, Fault> {
        match self {
            Self::Certain(tree) => tree.search(bench, root, meter),
            Self::OpenLoop(tree) => tree.search(bench, root, meter),
        }
    }

    /// For a legal move of the last search's root.
    pub fn appraise(&self, legal: Move) -> Appraisal {
        match self {
            Self::Certain(tree) => tree.appraise(legal),
            Self::OpenLoop(tree) => tree.appraise(legal),
        }
    }
}
