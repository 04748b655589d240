//! The mover's point of view: each player is shown the game as if they were the first.
//!
//! The players are renamed so that the viewer is P1, and the board is turned so that the viewer's side lies where P1's
//! does. That need not be a symmetry of the rules: it is one to one, and the planes still tell who is looking.

use ludc_board::Sites;
use ludc_compiler::Rules;
use ludc_compiler::equipment::Equipment;
use ludc_ir::SiteSet;
use ludc_runtime::Machine;

use crate::Error;
use crate::symmetry::board_symmetries;

/// How one player is shown the game.
#[derive(Clone, Debug)]
pub(crate) struct Viewpoint {
    /// From 1.
    viewer: usize,
    players: usize,
    /// Where each site is shown.
    pub sites: Vec<usize>,
    /// What each piece is shown as.
    pub pieces: Vec<usize>,
    /// The two states of a piece that is flipped, if they are shown the other way round.
    pub flipped: Option<(i32, i32)>,
}

impl Viewpoint {
    /// The game as it is.
    pub fn plain(equipment: &Equipment) -> Self {
        let (sites, pieces) = ((0..equipment.total_sites).collect(), (0..equipment.pieces.len()).collect());
        Self { viewer: 1, players: equipment.players, sites, pieces, flipped: None }
    }

    /// One for each player. `machine` is one of the game's.
    pub fn of_each_player(rules: &Rules, machine: &mut Machine) -> Result<Vec<Self>, Error> {
        machine.start()?;
        let (equipment, start) = (&*rules.equipment, rules.view(machine)?);
        let mut by_piece = vec![SiteSet::default(); equipment.pieces.len()];
        for (_, site, levels) in &start.sites {
            levels
                .iter()
                .filter_map(|level| Some(level.piece).filter(|&piece| piece < equipment.pieces.len()))
                .for_each(|piece| by_piece[piece].insert(*site));
        }
        let turns = board_symmetries(rules);
        let of_player = |viewer| {
            let mut viewpoint = Self { viewer, ..Self::plain(equipment) };
            viewpoint.rename_pieces(equipment);
            viewpoint.rename_hands(equipment);
            viewpoint.turn_board(rules, &by_piece, &turns);
            viewpoint
        };
        Ok((1..=equipment.players).map(of_player).collect())
    }

    /// The number that a player is shown with. Any other owner keeps theirs.
    pub fn player(&self, player: usize) -> usize {
        if (1..=self.players).contains(&player) {
            (player + self.players - self.viewer) % self.players + 1
        } else {
            player
        }
    }

    pub fn moves_sites(&self) -> bool {
        !self.sites.iter().copied().eq(0..self.sites.len())
    }

    /// Pairs each player's things with those of the player whom they are shown as, if all have equally many.
    fn paired(&self, things_of: impl Fn(usize) -> Vec<usize>) -> Vec<(usize, usize)> {
        let all: Vec<_> = (1..=self.players).map(things_of).collect();
        let are_alike = all.iter().all(|things| things.len() == all[0].len());
        let pairs = |(things, player): (&Vec<usize>, usize)| {
            things.clone().into_iter().zip(all[self.player(player) - 1].clone())
        };
        all.iter().zip(1..).filter(|_| are_alike).flat_map(pairs).collect()
    }

    fn rename_pieces(&mut self, equipment: &Equipment) {
        let all = &equipment.pieces;
        let pieces_of = |player| {
            let mut own: Vec<_> =
                (1..all.len()).filter(|&at| all[at].owner == player && all[at].die.is_none()).collect();
            // Those that every player has pair up by name, and any others in their order.
            let is_common = |name: &str| {
                (1..=self.players).all(|owner| all.iter().any(|it| it.owner == owner && it.base_name == name))
            };
            own.sort_by_key(|&at| is_common(&all[at].base_name).then_some(&all[at].base_name));
            own
        };
        self.paired(pieces_of).into_iter().for_each(|(piece, shown)| self.pieces[piece] = shown);
        // As in Reversi, the state of a piece that is nobody's says whose it is.
        let mut unowned = all.iter().filter(|piece| !(1..=self.players).contains(&piece.owner));
        self.flipped = unowned.find_map(|piece| piece.flips).filter(|_| (self.viewer, self.players) == (2, 2));
    }

    fn rename_hands(&mut self, equipment: &Equipment) {
        let sites_of = |player| {
            let hands = equipment.containers[1..].iter().filter(|hand| hand.owner == player && hand.dice.is_empty());
            hands.flat_map(|hand| hand.range()).collect()
        };
        self.paired(sites_of).into_iter().for_each(|(site, shown)| self.sites[site] = shown);
    }

    /// Takes the turn that best brings each player's first pieces and regions onto those of whom they are shown as.
    fn turn_board(&mut self, rules: &Rules, by_piece: &[SiteSet], turns: &[Vec<usize>]) {
        let equipment = &rules.equipment;
        let (board, is_player) =
            (equipment.board.sites(equipment.board.default_type()), |it| (1..=self.players).contains(&it));
        let (mut homes, mut armies) =
            (vec![SiteSet::default(); self.players + 1], vec![SiteSet::default(); self.players + 1]);
        rules
            .homes
            .iter()
            .filter(|home| is_player(home.0))
            .for_each(|(owner, sites)| homes[*owner] = homes[*owner].union(sites));
        let mut pairs = Vec::new();
        for (piece, sites) in by_piece.iter().enumerate().filter(|(piece, _)| is_player(equipment.pieces[*piece].owner))
        {
            let owner = equipment.pieces[piece].owner;
            armies[owner] = armies[owner].union(sites);
            pairs.push((sites, &by_piece[self.pieces[piece]]));
        }
        pairs.extend(
            (1..=self.players).flat_map(|player| [&homes, &armies].map(|of| (&of[player], &of[self.player(player)]))),
        );
        let misfits = |images: &[usize]| {
            let differs = |(own, shown): &(&SiteSet, &SiteSet), site: usize| {
                own.contains(site as i64) != shown.contains(images[site] as i64)
            };
            pairs.iter().map(|pair| (0..board.len()).filter(|&site| differs(pair, site)).count()).sum::<usize>()
        };
        // A rotation goes first, because it keeps clockwise as it is.
        let best = turns.iter().min_by_key(|images| (misfits(images), is_reflection(board, images)));
        let unturned = misfits(&self.sites);
        if let Some(best) = best.filter(|best| 2 * misfits(best) < unturned) {
            self.sites[..best.len()].copy_from_slice(best);
        }
    }
}

/// Whether it turns triangles of sites over.
fn is_reflection(board: &Sites, images: &[usize]) -> bool {
    let area = |corners: [usize; 3]| {
        let [a, b, c] = corners.map(|site| board.position(site));
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    let triangles = (2..board.len()).map(|site| [0, site - 1, site]);
    triangles.map(|corners| area(corners) * area(corners.map(|site| images[site]))).sum::<f64>() < 0.0
}
