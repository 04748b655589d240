//! Where the pieces are.
//!
//! Each kind of site has a [`Plane`] of variables. Hands and dice lie on the plane of the board's own kind, after its
//! last site, whatever kind the rules call them. A plane says the same thing in several ways (by site, by owner, by
//! piece), and every edit keeps them all up; a pass then drops those that the game does not read.

mod flat;
mod large;
mod laws;
mod phantoms;
mod read;
mod secrets;
mod shortcuts;
mod sowing;
mod stack;

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Class, IntTable, Table, Type};

use super::ByMark;
use crate::code::Builder;
use crate::equipment::Equipment;
use crate::position::{Features, TrackTallies};
use crate::signature::choice;
use crate::tables::Tables;
use secrets::Hidden;
pub use shortcuts::Style;
use std::cell::OnceCell;

/// The most pieces in one stack. It is Ludii's limit too.
const MAX_STACK: usize = 32;
/// The same on a board with `largeStack:True`.
const MAX_LARGE_STACK: usize = 400;

choice! {
    /// One thing about a site that can be hidden from a player.
    pub enum HiddenData: "something to hide" { What, Who, State, Count, Rotation, Value }
}

#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// How many sites it has.
    pub len: usize,
    /// By site, the piece on top.
    pub what: Array<Int>,
    /// By site, the owner, in a game where that need not be the piece's.
    pub who: Option<Array<Int>>,
    /// The sites that are not empty. A large piece covers some that hold no piece.
    pub occupied: Variable<Sites>,
    /// The sites where each owner, and each piece, is on top.
    pub by_owner: Array<Sites>,
    pub by_piece: Array<Sites>,
    pub count: Option<Array<Int>>,
    /// The sites whose count is above one.
    pub piled: Variable<Sites>,
    /// By slot. A slot is `level * len + site`.
    pub marks: ByMark<Option<Array<Int>>>,
    pub hidden: Option<Hidden>,
    pub stack: Option<Stack>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stack {
    pub capacity: usize,
    /// By site.
    pub height: Array<Int>,
    /// By slot.
    pub pieces: Array<Int>,
    /// The sites where each owner, and each piece, is at any level.
    pub within_by_owner: Array<Sites>,
    pub within_by_piece: Array<Sites>,
}

impl Plane {
    pub(in crate::position) fn declare(
        code: &Builder,
        equipment: &Equipment,
        features: &Features,
        kind: SiteType,
    ) -> Self {
        let is_default = kind == equipment.board.default_type();
        let len = if is_default { equipment.total_sites } else { equipment.board.sites(kind).len() };
        let prefix = if is_default { String::new() } else { format!("{}_", kind.name().to_lowercase()) };
        let add = |name: &str, ty: Type, len: usize, width: usize| {
            let mut vars = code.vars_mut();
            let var = vars.add(format!("{prefix}{name}"), ty, Class::State);
            (vars[var].len, vars[var].width) = (len, width);
            var
        };
        let ints = |name: &str, len: usize, width: usize| Array::new(add(name, Type::Array, len, width));
        let sets = |name: &str, len: usize| Array::new(add(name, Type::SitesArray, len, 4));
        let set = |name: &str| Variable::new(add(name, Type::Sites, 0, 4));
        let (owners, pieces) = (equipment.players + 2, equipment.pieces.len());
        let piece_width = if pieces <= i8::MAX as usize { 1 } else { 2 };
        let capacity = if equipment.large_stack { MAX_LARGE_STACK } else { MAX_STACK } + equipment.cards();
        let slots = if features.stacks { len * capacity } else { len };
        let names = ByMark { state: "state", rotation: "rotation", value: "value" };
        let mask_width = if owners <= 8 { 1 } else { 4 };
        Self {
            len,
            marks: ByMark::from_fn(|mark| features.marks[mark].then(|| ints(names[mark], slots, 2))),
            what: ints("what", len, piece_width),
            who: (features.sets_counts && !features.stacks).then(|| ints("who", len, 1)),
            occupied: set("occupied"),
            by_owner: sets("owned", owners),
            by_piece: sets("pieces", pieces),
            count: features.counts.then(|| ints("count", len, 2)),
            piled: set("piled"),
            hidden: features.hidden.then(|| Hidden {
                parts: std::array::from_fn(|_| ints("hidden", slots, mask_width)),
                whole: ints("hidden", slots, mask_width),
            }),
            stack: features.stacks.then(|| Stack {
                capacity,
                height: ints("height", len, 2),
                pieces: ints("stacked", slots, piece_width),
                within_by_owner: sets("owned_within", owners),
                within_by_piece: sets("pieces_within", pieces),
            }),
        }
    }
}

/// The pieces of a position. It gives code that reads them, and [`Actions`](super::Actions) gives code that moves them.
pub struct Pieces<'a> {
    pub(super) code: &'a Builder<'a>,
    pub(super) equipment: &'a Equipment,
    pub(super) features: &'a Features,
    tables: &'a Tables<'a>,
    /// By kind of site.
    planes: [Plane; 3],
    /// By piece.
    owners: Table<IntTable>,
    indexes: OnceCell<Vec<ludc_ir::Index>>,
    pub tracks: TrackTallies<'a>,
    pub phantoms: phantoms::Phantoms,
    /// In a game with dominoes, the pieces that have been put anywhere. The other dominoes are in the bag.
    pub drawn: Option<Variable<Ints>>,
}

impl<'a> Pieces<'a> {
    pub fn declare(
        code: &'a Builder<'a>,
        equipment: &'a Equipment,
        features: &'a Features,
        tables: &'a Tables<'a>,
    ) -> Self {
        let plane = |kind| Plane::declare(code, equipment, features, SiteType::VALUES[kind]);
        let owners = tables.piece_table("owner", 0, |piece| piece.owner as i32);
        let tracks = TrackTallies::new(code, equipment, tables);
        Self {
            code,
            equipment,
            features,
            tables,
            planes: std::array::from_fn(plane),
            owners,
            indexes: OnceCell::new(),
            tracks,
            phantoms: phantoms::Phantoms::declare(code, equipment, features),
            drawn: features.dominoes.then(|| Variable::new(code.vars_mut().add("drawn", Type::Ints, Class::State))),
        }
    }
}
