//! Where the pieces are.
//!
//! Each kind of site has a [`Plane`] of variables. Hands and dice lie on the plane of the board's own kind, after its
//! last site, whatever kind the rules call them. A plane says the same thing in several ways (by site, by owner, by
//! piece), and every edit keeps them all up; a pass then drops those that the game does not read.

mod flat;
mod large;
mod laws;
mod read;
mod secrets;
mod stack;
mod tests_as_sets;

use ludc_board::SiteType;
use ludc_ir::{Class, IntTable, Table, Type, Var, Vars};

use crate::code::Builder;
use crate::equipment::Equipment;
use crate::position::{Features, Mark, TrackTallies};
use crate::signature::choice;
use crate::tables::Tables;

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
    pub what: Var,
    /// By site, the owner, in a game where that need not be the piece's.
    pub who: Option<Var>,
    /// The sites that are not empty. A large piece covers some that hold no piece.
    pub occupied: Var,
    /// The sites where each owner, and each piece, is on top.
    pub by_owner: Var,
    pub by_piece: Var,
    pub count: Option<Var>,
    /// The sites whose count is above one.
    pub piled: Var,
    /// By slot, for each [`Mark`]. A slot is `level * len + site`.
    pub marks: [Option<Var>; 3],
    /// By slot, a bit for each player who cannot see: for each [`HiddenData`], and then for the whole site.
    pub hidden: Option<[Var; 7]>,
    pub stack: Option<Stack>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stack {
    pub capacity: usize,
    /// By site.
    pub height: Var,
    /// By slot.
    pub pieces: Var,
    /// The sites where each owner, and each piece, is at any level.
    pub within_by_owner: Var,
    pub within_by_piece: Var,
}

impl Plane {
    pub(in crate::position) fn declare(
        vars: &mut Vars,
        equipment: &Equipment,
        features: &Features,
        kind: SiteType,
    ) -> Self {
        let is_default = kind == equipment.board.default_type();
        let len = if is_default { equipment.total_sites } else { equipment.board.sites(kind).len() };
        let prefix = if is_default { String::new() } else { format!("{}_", kind.name().to_lowercase()) };
        let mut add = |name: &str, ty: Type, len: usize, width: usize| {
            let var = vars.add(format!("{prefix}{name}"), ty, Class::State);
            (vars[var].len, vars[var].width) = (len, width);
            var
        };
        let (owners, pieces) = (equipment.players + 2, equipment.pieces.len());
        let piece_width = if pieces <= i8::MAX as usize { 1 } else { 2 };
        let capacity = if equipment.large_stack { MAX_LARGE_STACK } else { MAX_STACK };
        let slots = if features.stacks { len * capacity } else { len };
        let mut mark = |mark: Mark, name: &str| features.marks[mark].then(|| add(name, Type::Array, slots, 2));
        Self {
            len,
            marks: [mark(Mark::State, "state"), mark(Mark::Rotation, "rotation"), mark(Mark::Value, "value")],
            what: add("what", Type::Array, len, piece_width),
            who: (features.sets_counts && !features.stacks).then(|| add("who", Type::Array, len, 1)),
            occupied: add("occupied", Type::Sites, 0, 4),
            by_owner: add("owned", Type::SitesArray, owners, 4),
            by_piece: add("pieces", Type::SitesArray, pieces, 4),
            count: features.counts.then(|| add("count", Type::Array, len, 2)),
            piled: add("piled", Type::Sites, 0, 4),
            hidden: features
                .hidden
                .then(|| std::array::from_fn(|_| add("hidden", Type::Array, slots, if owners <= 8 { 1 } else { 4 }))),
            stack: features.stacks.then(|| Stack {
                capacity,
                height: add("height", Type::Array, len, 2),
                pieces: add("stacked", Type::Array, slots, piece_width),
                within_by_owner: add("owned_within", Type::SitesArray, owners, 4),
                within_by_piece: add("pieces_within", Type::SitesArray, pieces, 4),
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
    pub tracks: TrackTallies<'a>,
}

impl<'a> Pieces<'a> {
    pub fn declare(
        code: &'a Builder<'a>,
        equipment: &'a Equipment,
        features: &'a Features,
        tables: &'a Tables<'a>,
    ) -> Self {
        let plane = |kind| Plane::declare(&mut code.vars_mut(), equipment, features, SiteType::VALUES[kind]);
        let owners = tables.piece_table("owner", 0, |piece| piece.owner as i32);
        let tracks = TrackTallies::new(code, equipment, tables);
        Self { code, equipment, features, tables, planes: std::array::from_fn(plane), owners, tracks }
    }
}
