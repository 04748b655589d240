//! Gives the declared items their numbers and full names.
//!
//! Ludii sorts the items by kind first, so dice and dominoes come before every other piece, and hands before dice,
//! in whatever order they were written.

use ludc_board::{LatticeShape, SiteType, generate};
use ludc_grammar::{Code, Diagnostic, Origin};

use super::{Card, Container, ContainerKind, Die, Equipment, Item, Items, Map, Piece, Players, Region};
use crate::diagnostics::{Diagnostics, Limits};
use crate::signature::Role;

/// The most players, as in Ludii.
pub const MAX_PLAYERS: usize = 16;
/// The most kinds of piece, counting each owner's apart.
pub const MAX_PIECES: usize = 4_000;
/// The most sites, hands and dice included. The runtime's sets hold no more.
pub const MAX_SITES: usize = 4_096;

/// What numbering the equipment needs besides its items.
pub struct Context<'a> {
    pub diagnostics: &'a Diagnostics<'a>,
    pub limits: &'a Limits<'a>,
    /// Whether the rules ask for layers, so that the board has three dimensions.
    pub is_layered: bool,
    /// In a puzzle, gives the pieces that stand for its values.
    pub puzzle_pieces: Option<&'a MakePieces<'a>>,
}

type MakePieces<'a> = dyn Fn(&Equipment) -> Vec<Piece> + 'a;

/// After a mistake the equipment is still whole, but rules should not be lowered against it.
pub fn build(cx: &Context, players: Players, Items { mut items, origin }: Items) -> Equipment {
    items.sort_by_key(|item| match item {
        Item::Board(_) => 0,
        Item::Hand { .. } | Item::Deck { .. } => 1,
        Item::Dice { .. } => 2,
        Item::Dominoes(_) => 3,
        _ => 4,
    });
    let mut items = items.into_iter().peekable();
    let mut equipment = Equipment::default();
    let mut tracks = Vec::new();
    if let Some(Item::Board(item)) = items.next_if(|item| matches!(item, Item::Board(_))) {
        if let Some(board) = item.board {
            equipment = Equipment::bare(if cx.is_layered { board.in_three_dimensions() } else { board });
            tracks = item.tracks;
        }
        (equipment.boardless, equipment.large_stack, equipment.values) =
            (item.boardless, item.large_stack, item.values);
    } else {
        let error = Diagnostic::error(Code::MissingArgument, "the equipment has no board");
        cx.diagnostics.report_at(origin, error.help("add one, such as `(board (square 8))`"));
    }
    equipment.players = players.0.len();
    equipment.facings.extend(players.0);

    let mut maps = Vec::new();
    for item in items.take_while(|_| cx.limits.check().is_ok()) {
        match item {
            Item::Board(second) => {
                cx.diagnostics.report_at(
                    second.origin,
                    Diagnostic::error(Code::Unsupported, "ludc cannot run a second board yet"),
                );
            }
            Item::Hand { role, size, origin } => equipment.add_hands(cx, role, size, origin),
            Item::Deck { role, cards, origin } => equipment.add_deck(cx, role, cards, origin),
            Item::Dice { role, dice, origin } => equipment.add_dice(cx, role, dice, origin),
            Item::Dominoes(set) => set.iter().for_each(|domino| equipment.add_piece(cx, Role::Shared, domino)),
            Item::Piece(role, piece) => equipment.add_piece(cx, role, &piece),
            Item::Region { name, role, contents, origin } => {
                equipment.regions.push(Region { name, owner: equipment.owner(role), contents, origin });
            }
            Item::Map { name, pairs, origin } => maps.push((name, pairs, origin)),
            Item::Hints(hints) => {
                // A later list replaces an earlier one for the same kind of site.
                equipment.hints.retain(|old| hints.iter().all(|new| new.kind != old.kind));
                equipment.hints.extend(hints);
            }
        }
    }
    if equipment.pieces.len() == 1 {
        // Ludii numbers these twice, so the first player's is `Ball11`.
        for player in 1..=equipment.players as u8 {
            equipment.add_piece(cx, Role::P(player), &Piece::named(&format!("Ball{player}"), origin));
        }
    }
    if let Some(pieces) = cx.puzzle_pieces {
        equipment.pieces = pieces(&equipment);
    }
    equipment.number_sites(cx, origin);
    equipment.tracks = tracks.into_iter().filter_map(|plan| plan.lay(cx, &equipment.board)).collect();
    equipment.maps = maps.into_iter().map(|(name, pairs, origin)| Map::new(name, pairs, origin, &equipment)).collect();
    equipment
}

/// The number that a role has whatever the game: a player's or a team's, or else 0.
pub(super) fn fixed_number(role: Role) -> usize {
    if let Role::P(number) | Role::Team(number) = role { number.into() } else { 0 }
}

impl Equipment {
    pub(super) fn owner(&self, role: Role) -> usize {
        if matches!(role, Role::Shared | Role::All) { self.players + 1 } else { fixed_number(role) }
    }

    fn each(&self, role: Role) -> Vec<Role> {
        if role == Role::Each { (1..=self.players as u8).map(Role::P).collect() } else { vec![role] }
    }

    fn add_piece(&mut self, cx: &Context, role: Role, declared: &Piece) {
        for role in self.each(role) {
            if self.pieces.len() > MAX_PIECES {
                return cx.limits.exceed(format!("the equipment exceeds the limit of {MAX_PIECES} kinds of piece"));
            }
            let mut piece = Piece { owner: self.owner(role), ..declared.clone() };
            // Ludii goes by the name, so a piece called `Diet` is not numbered either.
            let is_numbered = role == Role::Neutral || (fixed_number(role) > 0 && self.players != 1);
            if is_numbered && !piece.name.contains("Domino") && !piece.name.contains("Die") {
                piece.name += &piece.owner.to_string();
            }
            piece.facing = self.facings.get(piece.owner).copied().flatten().or(piece.facing);
            if let Some(tile) = piece.tile.as_mut().filter(|tile| tile.sides == 0)
                && !self.board.sites(SiteType::Cell).is_empty()
            {
                tile.sides = self.board.cell_corners(0).len();
            }
            self.pieces.push(piece);
        }
    }

    fn add_container(&mut self, kind: ContainerKind, role: Role, sites: usize) {
        let name = format!("{kind:?}{}", fixed_number(role));
        let owner = self.owner(role);
        self.containers.push(Container { name, kind, owner, first_site: 0, sites, dice: vec![], cards: 0..0 });
    }

    fn add_hands(&mut self, cx: &Context, role: Role, size: usize, origin: Origin) {
        if self.containers.len() > MAX_SITES {
            return too_many_sites(cx, origin);
        }
        self.each(role).into_iter().for_each(|role| self.add_container(ContainerKind::Hand, role, size));
    }

    /// Cards are named `Card1`, `Card2` and so on, through all the decks.
    fn add_deck(&mut self, cx: &Context, role: Role, cards: Vec<Card>, origin: Origin) {
        let first = self.pieces.len();
        for card in cards {
            let name = format!("Card{}", self.pieces.len());
            self.add_piece(cx, role, &Piece { card: Some(card), ..Piece::named(&name, origin) });
        }
        let (name, cards) = (format!("Deck{}", fixed_number(role)), first..self.pieces.len());
        let (kind, owner) = (ContainerKind::Hand, self.owner(role));
        self.containers.push(Container { name, kind, owner, first_site: 0, sites: 1, dice: vec![], cards });
    }

    /// All the dice of one owner share a container.
    fn add_dice(&mut self, cx: &Context, role: Role, dice: Vec<Die>, origin: Origin) {
        let owner = self.owner(role);
        let is_theirs = |container: &Container| container.kind == ContainerKind::Dice && container.owner == owner;
        let container = self.containers.iter().position(is_theirs).unwrap_or_else(|| {
            self.add_container(ContainerKind::Dice, role, 0);
            self.containers.len() - 1
        });
        for die in dice {
            let what = self.pieces.len();
            self.containers[container].dice.push(what);
            self.add_piece(
                cx,
                role,
                &Piece { die: Some(die), ..Piece::named(&format!("Die{}", what - self.cards()), origin) },
            );
        }
        let count = self.containers[container].dice.len();
        // Ludii lays the dice out on a strip of the board's own tiles, and takes every tile of it for a site.
        let strip = (self.board.num_edges() == Some(3))
            .then(|| generate::tri(LatticeShape::Rectangle, 1, Some(count as i32), SiteType::Cell).ok());
        self.containers[container].sites = strip.flatten().map_or(count, |strip| strip.count(SiteType::Cell));
    }

    fn number_sites(&mut self, cx: &Context, origin: Origin) {
        if self.containers.iter().map(|container| container.sites).sum::<usize>() > MAX_SITES {
            too_many_sites(cx, origin);
            self.containers.truncate(1);
        }
        self.total_sites = 0;
        for container in &mut self.containers {
            container.first_site = self.total_sites;
            self.total_sites += container.sites;
        }
    }
}

fn too_many_sites(cx: &Context, origin: Origin) {
    let message = format!("the board and the hands exceed the limit of {MAX_SITES} sites");
    cx.diagnostics.report_at(origin, Diagnostic::error(Code::LimitExceeded, message));
}
