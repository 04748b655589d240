//! The action space: an index for each move.
//!
//! `blocks` lays out every way in which a move could read. That is the space itself, unless a `numbering` turns it for
//! each mover, or keeps only what `offers` finds that the rules can give.
//!
//! Two legal moves can read the same, as when either of two dice would bear a piece off. Unless the numbering tells such
//! *twins* apart, the first has the index, and the others take the *spare* indexes at the end. So does a move that names
//! a site or a value that no block has.

mod blocks;
mod catalogue;
mod numbering;
mod offers;
mod values;

use std::ops::Range;

use ludc_ir::Label;
use ludc_runtime::{Move, scrambled};

pub(crate) use blocks::{Blocks, Run};
use catalogue::Catalogue;
pub(crate) use numbering::Numbering;

use crate::viewpoint::Viewpoint;
use crate::{Compiled, Error, within_limit};

/// Which actions there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    /// One for every pair of sites, and so on.
    #[default]
    Grid,
    /// One for each way of reading that the rules can give.
    Tight,
    /// One for each move that the rules can give, though it reads like another.
    Distinct,
}

#[derive(Debug)]
pub struct Actions {
    pub(crate) blocks: Blocks,
    pub(crate) numbering: Option<Numbering>,
    space: Space,
    spare: Range<usize>,
}

impl Actions {
    /// `viewpoints` are by mover.
    pub(crate) fn new(
        game: Compiled,
        space: Space,
        spare: Option<usize>,
        viewpoints: &[Viewpoint],
    ) -> Result<Self, Error> {
        let blocks = Blocks::new(game.rules, game.turns);
        within_limit(blocks.count(), "actions")?;
        let (numbering, needs_spare) = match space {
            Space::Grid => (Numbering::turned(&blocks, viewpoints), !blocks.reads_apart),
            Space::Tight | Space::Distinct => {
                let (catalogue, parts_twins) = (Catalogue::of(game, &blocks)?, space == Space::Distinct);
                let needs_spare = catalogue.is_incomplete || (!parts_twins && catalogue.has_twins());
                (Some(Numbering::of(catalogue, &blocks, viewpoints, parts_twins)), needs_spare)
            }
        };
        let end = numbering.as_ref().map_or(blocks.count(), Numbering::count);
        let spare = end..end.saturating_add(spare.unwrap_or(if needs_spare { blocks.usual_spare } else { 0 }));
        within_limit(spare.end, "actions")?;
        Ok(Self { blocks, numbering, space, spare })
    }

    pub fn count(&self) -> usize {
        self.spare.end
    }

    pub fn spare(&self) -> Range<usize> {
        self.spare.clone()
    }

    /// The place among the blocks of what a player does by an action.
    #[inline]
    pub(crate) fn index_of(&self, mover: usize, action: usize) -> Option<usize> {
        self.numbering.as_ref().map_or(Some(action), |numbering| numbering.index_of(mover, action))
    }

    /// How an action reads when this player takes it, unless it is a spare one or they have no use for it.
    pub fn label(&self, mover: usize, action: usize) -> Option<Label> {
        self.blocks.label(mover, self.index_of(mover, action)?)
    }

    /// A hash of how each action reads for each of so many players.
    pub fn digest(&self, players: usize) -> u64 {
        let indexes =
            (1..=players).flat_map(|mover| (0..self.spare.start).map(move |action| self.index_of(mover, action)));
        indexes.fold(0, |digest, index| scrambled(digest, index.map_or(u64::MAX, |index| index as u64)))
    }

    fn action(&self, mover: usize, raw: Move, label: Label) -> Option<usize> {
        let index = self.blocks.index(mover, label)?;
        self.numbering.as_ref().map_or(Some(index), |numbering| numbering.action_of_move(mover, index, raw))
    }

    /// Gives each of a position's legal moves its index, in the order of the indexes. `T` is carried along.
    pub fn number<T>(
        &self,
        mover: usize,
        moves: impl Iterator<Item = (Move, Label, T)>,
    ) -> Result<Vec<(usize, Move, T)>, Error> {
        let mut all: Vec<_> = moves
            .map(|(raw, label, carried)| (self.action(mover, raw, label).unwrap_or(usize::MAX), raw, carried))
            .collect();
        all.sort_unstable_by_key(|entry| (entry.0, entry.1));
        all.dedup_by_key(|entry| entry.1);
        let (mut previous, mut next_spare) = (usize::MAX, self.spare.start);
        for (index, ..) in &mut all {
            if std::mem::replace(&mut previous, *index) == *index || *index == usize::MAX {
                (*index, next_spare) = (next_spare, next_spare + 1);
            }
        }
        if next_spare > self.spare.end {
            let (needed, limit) = (next_spare - self.spare.start, self.spare.len());
            return Err(Error::Refused(format!(
                "a position needs {needed} spare actions for moves that read alike, and `spare` is {limit}: raise it"
            )));
        }
        all.sort_unstable_by_key(|entry| entry.0);
        Ok(all)
    }

    /// What a symmetry must keep for each action to have an image, if any can. A spare action has none.
    pub(crate) fn demands(&self, game: Compiled) -> Option<Demands> {
        if self.space == Space::Grid && self.blocks.reads_apart {
            return Some(Demands::Labels);
        }
        let catalogue = Catalogue::of(game, &self.blocks).ok().filter(|catalogue| !catalogue.is_incomplete)?;
        if !catalogue.has_twins() {
            return Some(Demands::Labels);
        }
        (self.space == Space::Distinct && catalogue.twins_differ_in_effect()).then_some(Demands::Effects)
    }

    /// The image of each action under a symmetry, if that is the same whoever takes it. `sites` has the image of each site.
    pub(crate) fn images(&self, sites: &[usize]) -> Option<Vec<usize>> {
        let turned = |index| self.blocks.turned(index, sites);
        let images = match &self.numbering {
            Some(numbering) => numbering.images(turned)?,
            None => (0..self.spare.start).map(turned).collect(),
        };
        Some(images.into_iter().chain(self.spare()).collect())
    }
}

/// What a symmetry must keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Demands {
    Labels,
    /// The effects too, because they tell twins apart.
    Effects,
}
