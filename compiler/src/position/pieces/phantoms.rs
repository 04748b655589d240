//! Where Ludii believes pieces to be, though they have gone.
//!
//! Ludii keeps a list of each player's pieces beside the board, and three changes leave an entry behind in it. Games that
//! name a release of Ludii keep these *phantoms*, so that they play as they do there.

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Class, Type};

use crate::code::{Builder, delete_at, insert, insert_at, maybe};
use crate::equipment::Equipment;
use crate::position::{Features, Pieces, Plane, kinds_in_use};

#[derive(Clone, Copy, Debug, Default)]
pub struct Phantoms {
    /// By piece, the sites where `(forEach Piece)` finds it at the bottom of a stack. It was promoted there, or was in a
    /// stack that was taken at the end of a turn.
    pub stacked: Option<Array<Sites>>,
    /// The sites where `(no Pieces All …)` finds a piece for ever. Several pieces at once have joined those on them.
    pub counted: Option<Variable<Sites>>,
}

impl Phantoms {
    pub(super) fn declare(code: &Builder, equipment: &Equipment, features: &Features) -> Self {
        if !features.copies_slips() {
            return Self::default();
        }
        let mut vars = code.vars_mut();
        let stacked = (features.stacks && (features.promotes || features.late_removals)).then(|| {
            let var = vars.add("phantoms", Type::SitesArray, Class::State);
            (vars[var].len, vars[var].width) = (equipment.pieces.len(), 4);
            Array::new(var)
        });
        // With several kinds of site Ludii keeps another kind of list, which has no such slip.
        let (default, mut kinds) = (equipment.board.default_type(), features.kinds);
        kinds[SiteType::Cell as usize] |= !equipment.hand_sites().is_empty();
        let has_one_kind = kinds_in_use(default, kinds).count() == 1;
        let counted =
            (features.counts && has_one_kind).then(|| Variable::new(vars.add("doubled", Type::Sites, Class::State)));
        Self { stacked, counted }
    }
}

impl Pieces<'_> {
    fn stacked_phantoms(&self, plane: Plane) -> Option<Array<Sites>> {
        self.phantoms.stacked.filter(|_| plane.what == self.plane(None).what)
    }

    /// Runs `change`, after which the piece that was at `level` stays listed if `does_stay` held before.
    pub(in crate::position) fn leaving_phantom(
        &self,
        (plane, site): (Plane, &Int),
        level: i32,
        does_stay: Bool,
        change: Statement,
    ) -> Statement {
        let Some((phantoms, stack)) = self.stacked_phantoms(plane).zip(plane.stack) else { return change };
        let piece = does_stay.choose(stack.pieces.load(plane.slot(site, &level.into())), 0);
        self.code.bind("piece", piece, |piece| seq([change, piece.greater(0).then(insert_at(phantoms, piece, site))]))
    }

    /// A piece that leaves the bottom of a stack takes its phantom there with it.
    pub(in crate::position) fn dispel(&self, plane: Plane, site: &Int, piece: &Int) -> Statement {
        maybe(self.stacked_phantoms(plane).map(|phantoms| delete_at(phantoms, piece, site)))
    }

    /// Notes that several pieces at once have joined those on a site.
    pub(in crate::position) fn note_joined(&self, site: &Int, piece: &Int) -> Statement {
        maybe(self.phantoms.counted.map(|counted| self.owner_of(piece).differs(0).then(insert(counted, site))))
    }
}
