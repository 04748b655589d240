//! What a game is played with: the board, the pieces, and the named tracks, regions and maps.
//!
//! Pieces, containers and sites have Ludii's numbers, because rules name them by number. Start at [`build`].

mod build;
mod cards;
mod dice;
mod item;
mod lookup;
mod map;
mod track;
mod walk;

use ludc_board::{Board, Direction, SiteType, generate};
use ludc_grammar::Origin;
use ludc_ir::typed::*;

use crate::check::Lazy;
use crate::code::Range;
use crate::signature::{choice, kind};

pub(crate) use build::{Context, build};
pub use build::{MAX_PIECES, MAX_PLAYERS, MAX_SITES};
pub use cards::{Card, CardType, MAX_CARDS};
pub use dice::DieSite;
pub use item::{BoardItem, Item, Items, Players};
pub use map::{Landmark, Map, MapEntry, is_coordinate};
pub use track::{MAX_TRACK_STEPS, Route, Track, TrackPlan, TrackStep};

/// All that is fixed before the first move.
#[derive(Debug)]
pub struct Equipment {
    pub players: usize,
    /// By player. The first is unused.
    pub facings: Vec<Option<Direction>>,
    pub board: Board,
    /// Whether the board only stands in for an endless table.
    pub boardless: bool,
    pub large_stack: bool,
    /// By `what`. The first is the absence of a piece.
    pub pieces: Vec<Piece>,
    /// The board, then the hands, then the dice.
    pub containers: Vec<Container>,
    /// One past the last site of the last container.
    pub total_sites: usize,
    pub tracks: Vec<Track>,
    pub regions: Vec<Region>,
    pub maps: Vec<Map>,
    pub hints: Vec<Hint>,
    /// What a puzzle's sites may hold.
    pub values: Vec<Values>,
    /// For a rulesheet whose sites lie as hexagons do: those sites, each with the place where it is drawn.
    pub hexagons: Vec<(usize, [f64; 2])>,
}

/// One cell and no players: what is there until [`build`] has run, or if the board has a mistake.
impl Default for Equipment {
    fn default() -> Self {
        let board = generate::rectangle(1, 1, None, SiteType::Cell).and_then(|cell| Board::new(cell, SiteType::Cell));
        Self::bare(board.expect("one cell is a board"))
    }
}

impl Equipment {
    /// Only for showing a position. Each piece has a name and an owner.
    pub(crate) fn grid(
        rows: usize,
        columns: usize,
        players: usize,
        pieces: impl Iterator<Item = (String, usize)>,
    ) -> Self {
        let board = generate::rectangle(rows as i32, columns as i32, None, SiteType::Cell)
            .and_then(|cells| Board::new(cells, SiteType::Cell));
        let mut equipment =
            Self { players, facings: vec![None; players + 1], ..Self::bare(board.expect("a small grid is a board")) };
        equipment.pieces.extend(pieces.map(|(name, owner)| Piece { owner, ..Piece::named(&name, Origin::default()) }));
        equipment
    }

    fn bare(board: Board) -> Self {
        // Hands come after the cells even when the game is played on fewer vertices.
        let sites = board.sites(SiteType::Cell).len().max(board.sites(board.default_type()).len());
        let name = "Board".to_owned();
        Self {
            players: 0,
            facings: vec![None],
            board,
            boardless: false,
            large_stack: false,
            pieces: vec![Piece::named("Disc", Origin::default())],
            containers: vec![Container {
                name,
                kind: ContainerKind::Board,
                owner: 0,
                first_site: 0,
                sites,
                dice: vec![],
                cards: 0..0,
            }],
            total_sites: sites,
            tracks: Vec::new(),
            regions: Vec::new(),
            maps: Vec::new(),
            hints: Vec::new(),
            values: Vec::new(),
            hexagons: Vec::new(),
        }
    }

    /// The `what` of the piece with this full name. Of several, Ludii finds the last.
    pub fn piece_named(&self, name: &str) -> Option<usize> {
        (1..self.pieces.len()).rfind(|&what| self.pieces[what].name == name)
    }

    /// Every die, set by set.
    pub fn dice(&self) -> impl Iterator<Item = &Die> {
        let held = self.containers.iter().flat_map(|container| &container.dice);
        held.filter_map(|&piece| self.pieces[piece].die.as_ref())
    }

    /// The first site that belongs to a hand or to dice, or else the number of sites.
    pub fn first_hand_site(&self) -> usize {
        self.containers.get(1).map_or(self.total_sites, |hand| hand.first_site)
    }

    /// The index of the container that holds a site.
    pub fn container_of(&self, site: usize) -> Option<usize> {
        self.containers.iter().position(|container| container.range().contains(&site))
    }
}

/// A kind of piece, tile or die, with one owner.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// With the owner's number, as in `Pawn1`.
    pub name: String,
    /// The declared name without its last digits.
    pub base_name: String,
    /// 0 for neutral, and one more than the number of players for shared.
    pub owner: usize,
    pub facing: Option<Direction>,
    pub moves: Option<Lazy<Moves>>,
    /// The two states that a flip exchanges.
    pub flips: Option<(i32, i32)>,
    /// The shapes of a piece that covers several cells.
    pub walks: Vec<Vec<StepType>>,
    pub tile: Option<Tile>,
    pub die: Option<Die>,
    /// The pips on each half.
    pub domino: Option<(i32, i32)>,
    pub card: Option<Card>,
    pub max_state: Option<i32>,
    pub max_count: Option<i32>,
    pub max_value: Option<i32>,
    pub origin: Origin,
}

impl Piece {
    pub fn named(name: &str, origin: Origin) -> Self {
        let letters = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let base_name = if letters.is_empty() { name } else { letters }.to_owned();
        Self { name: name.to_owned(), base_name, origin, ..Self::default() }
    }
}

/// What a tile has that a piece lacks.
#[derive(Clone, Debug)]
pub struct Tile {
    /// The first cell's number of sides, unless declared.
    pub sides: usize,
    /// How many paths may end on each side, if they differ.
    pub terminus: Option<Vec<i32>>,
    /// How many may end on every side, if they do not.
    pub terminus_per_side: Option<i32>,
    pub paths: Vec<Path>,
}

/// A coloured line across a tile, from a slot of one side to a slot of another.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub from: i32,
    pub from_slot: i32,
    pub to: i32,
    pub to_slot: i32,
    pub colour: i32,
}

kind!(Path, "a `(path …)`");

#[derive(Clone, Debug)]
pub struct Die {
    /// The pips on each face.
    pub faces: Vec<i32>,
    /// How many faces were declared, which may differ from the length of `faces`.
    pub face_count: usize,
    pub bias: Option<Vec<i32>>,
}

/// A run of sites.
#[derive(Clone, Debug)]
pub struct Container {
    pub name: String,
    pub kind: ContainerKind,
    pub owner: usize,
    pub first_site: usize,
    pub sites: usize,
    /// The `what` of each die in it. Beside a board of triangles, Ludii gives dice more sites than this.
    pub dice: Vec<usize>,
    /// The `what`s of the cards that start in it, if it is a deck.
    pub cards: std::ops::Range<usize>,
}

impl Container {
    pub fn range(&self) -> std::ops::Range<usize> {
        self.first_site..self.first_site + self.sites
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerKind {
    Board,
    Hand,
    Dice,
}

/// A named set of sites.
#[derive(Clone, Debug)]
pub struct Region {
    pub name: String,
    pub owner: usize,
    pub contents: Contents,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Contents {
    /// In the order written.
    Sites(Vec<i32>),
    /// The union of these.
    Computed(Vec<Lazy<Sites>>),
    /// Each stands for several sets.
    Static(Vec<StaticRegion>),
}

/// A puzzle's clue.
#[derive(Clone, Debug)]
pub struct Hint {
    pub kind: SiteType,
    pub sites: Vec<i32>,
    pub value: i32,
}

kind!(Hint, "a `(hint …)`");

#[derive(Clone, Debug)]
pub struct Values {
    pub kind: SiteType,
    pub range: Lazy<Range>,
}

kind!(Values, "a `(values …)` clause");

choice! {
    /// One step of a walk: forwards, or a turn to the left or right.
    pub enum StepType: "a step" { F, L, R }

    /// A family of sets of sites that the board's shape gives.
    pub enum StaticRegion: "a family of regions" {
        Rows, Columns, AllDirections, HintRegions, Layers, Diagonals, SubGrids, Regions, Vertices, Corners, Sides,
        SidesNoCorners, AllSites, Touching,
    }
}
