//! Turns and mirrors moves, as the board's shape allows.

use std::hash::BuildHasher;

use ludc_board::SiteType;
use ludc_ir::{Label, MoveKind};
use rustc_hash::FxBuildHasher;

use super::Played;
use crate::internals::MoveInternals;
use crate::notation::{packed, unpacked};
use crate::{Error, Game, Move, State};

/// Finding the symmetries of a larger board takes too long.
const MOST_SITES: usize = 1_024;

/// One rotation or reflection of the board. The rules need not respect it.
#[derive(Clone)]
pub(super) struct Mirror {
    kind: SiteType,
    /// By site.
    images: Vec<usize>,
}

impl Mirror {
    pub fn all(game: &Game) -> Vec<Self> {
        let board = &game.lowered.rules.equipment.board;
        let (kind, sites) = (board.default_type(), board.sites(board.default_type()));
        let symmetries = if sites.len() <= MOST_SITES { sites.symmetries() } else { Vec::new() };
        symmetries.into_iter().map(|images| Self { kind, images }).collect()
    }

    /// There is none for a site that is not on the board.
    fn of_site(&self, site: i64) -> Option<i64> {
        let (kind, site) = unpacked(site).filter(|&(kind, _)| kind == self.kind)?;
        Some(packed(kind, *self.images.get(site)?))
    }

    pub fn of_move(&self, played: Move) -> Label {
        let Some(sites) = played.sites() else { return played.label };
        let [from, to] = sites.map(|site| self.of_site(site).unwrap_or(site));
        Label { from, to, ..played.label }
    }

    /// Whether one player's move copies another's, though each has pieces and a hand of their own.
    pub fn is_copy(&self, copy: Move, original: Move) -> bool {
        let (Some(copied), Some(sites)) = (copy.sites(), original.sites()) else { return copy.label == original.label };
        let fits =
            |at: usize| self.of_site(sites[at]).map_or(self.of_site(copied[at]).is_none(), |image| image == copied[at]);
        copy.label.kind == original.label.kind && fits(0) && fits(1)
    }

    /// Whether the mirror images of some games have the mirror images of their legal moves, and the same results.
    pub fn fits_the_rules(&self, game: &Game, games: &[Played]) -> Result<bool, Error> {
        const FEWEST_GAMES: usize = 3;
        const ENOUGH_MOVES: usize = 20_000;
        const MOST_PLIES: usize = 400;
        // A label does not say which way a turned piece would face in the mirror.
        let is_turned = |state: &State| state.legal_moves().iter().any(|it| it.label.move_kind() == MoveKind::Rotation);
        let sum = |labels: &mut dyn Iterator<Item = Label>| {
            labels
                .fold(0, |sum: u64, label| sum.wrapping_add(ludc_runtime::scrambled(FxBuildHasher.hash_one(label), 0)))
        };
        let mut moves_seen = 0;
        for (number, played) in games.iter().enumerate() {
            if number >= FEWEST_GAMES && moves_seen >= ENOUGH_MOVES || number == 100 {
                break;
            }
            let (mut state, mut image) = (game.start(played.seed)?, game.start(played.seed)?);
            for &index in played.moves.iter().take(MOST_PLIES) {
                let (legal, imaged) = (state.legal_moves(), image.legal_moves());
                let are_alike =
                    sum(&mut legal.iter().map(|&it| self.of_move(it))) == sum(&mut imaged.iter().map(|it| it.label));
                let chosen = legal[index as usize];
                let mirrored = imaged.iter().copied().find(|other| other.label == self.of_move(chosen));
                let Some(mirrored) = mirrored.filter(|_| are_alike && !is_turned(&state)) else { return Ok(false) };
                moves_seen += legal.len();
                state.play(chosen)?;
                image.play(mirrored)?;
                if (state.mover(), state.ranks()) != (image.mover(), image.ranks()) {
                    return Ok(false);
                }
            }
        }
        Ok(games.len() >= FEWEST_GAMES)
    }
}
