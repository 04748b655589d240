//! Questions about the pieces. A number that is no site reads as an empty one.

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Expr, Op};

use crate::position::{HiddenData, Mark, Pieces, Plane};

impl Plane {
    pub fn slot(&self, site: &Int, level: &Int) -> Int {
        if self.stack.is_some() { level.times(self.len).plus(site) } else { site.clone() }
    }

    pub fn height(&self, site: &Int) -> Int {
        self.stack.map_or_else(|| self.occupied.get().contains(site).to_int(), |stack| stack.height.load(site))
    }

    pub(in crate::position) fn top_slot(&self, site: &Int) -> Int {
        self.slot(site, &self.height(site).minus(1))
    }

    /// The arrays of the marks that the game has.
    pub fn kept_marks(&self) -> impl Iterator<Item = Array<Int>> + use<> {
        self.marks.into_array().into_iter().flatten()
    }

    /// A mark of the top piece.
    pub(in crate::position) fn mark(&self, mark: Mark, site: &Int) -> Int {
        self.marks[mark].map_or(0.into(), |marks| marks.load(self.top_slot(site)))
    }
}

/// Whether the number is sure to be a site of a hand, or no site at all. `first` is the first such site.
fn is_surely_in_hand(site: &Expr, first: usize) -> bool {
    let beyond = |site: i64| !(0..first as i64).contains(&site);
    match site.parts() {
        (Op::Int(site), _) => beyond(*site),
        (Op::Lookup(table), _) => table.values.iter().chain([&table.default]).all(|&site| beyond(site.into())),
        (Op::If | Op::Switch, [_, arms @ ..]) => arms.iter().all(|arm| is_surely_in_hand(arm, first)),
        _ => false,
    }
}

impl Pieces<'_> {
    pub fn plane(&self, kind: Option<SiteType>) -> Plane {
        self.planes[self.equipment.kind(kind) as usize]
    }

    /// Runs `body` on the plane that holds a site. Cells past the board's are the hands, whatever it is played on.
    pub fn on_plane<T: Typed>(&self, kind: Option<SiteType>, site: &Int, mut body: impl FnMut(Plane, &Int) -> T) -> T {
        let (named, own, first) = (self.plane(kind), self.plane(None), self.equipment.first_hand_site());
        if self.equipment.kind(kind) != SiteType::Cell || named.what == own.what || first == own.len {
            return body(named, site);
        }
        if is_surely_in_hand(site.ir(), first) {
            return body(own, site);
        }
        self.code.bind("site", site, |site| site.less(first).choose(body(named, site), body(own, site)))
    }

    /// The owner of a piece; zero for none.
    pub fn owner_of(&self, piece: &Int) -> Int {
        let owners = &self.owners;
        if owners.values.iter().enumerate().all(|(piece, &owner)| piece as i32 == owner) && piece.as_int().is_none() {
            return piece.clone();
        }
        owners.at(piece)
    }

    /// The piece on top.
    pub fn what(&self, kind: Option<SiteType>, site: &Int) -> Int {
        self.on_plane(kind, site, |plane, site| plane.what.load(site))
    }

    /// The owner of the piece on top.
    pub fn who(&self, kind: Option<SiteType>, site: &Int) -> Int {
        self.on_plane(kind, site, |plane, site| match plane.who {
            Some(who) => who.load(site),
            None => self.owners.at(plane.what.load(site)),
        })
    }

    /// The piece at a level; without stacks, the level does not matter.
    pub fn what_at(&self, kind: Option<SiteType>, site: &Int, level: &Int) -> Int {
        self.on_plane(kind, site, |plane, site| match plane.stack {
            Some(stack) => self.at_level(plane, stack.pieces, site, level),
            None => plane.what.load(site),
        })
    }

    pub fn who_at(&self, kind: Option<SiteType>, site: &Int, level: &Int) -> Int {
        if !self.features.stacks {
            return self.who(kind, site);
        }
        let piece = self.what_at(kind, site, level);
        self.owner_of(&piece)
    }

    /// The state, rotation or value of the piece on top.
    pub fn mark(&self, mark: Mark, kind: Option<SiteType>, site: &Int) -> Int {
        self.on_plane(kind, site, |plane, site| match plane.stack {
            Some(_) => self.code.bind("site", site, |site| plane.mark(mark, site)),
            None => plane.mark(mark, site),
        })
    }

    pub fn mark_at(&self, mark: Mark, kind: Option<SiteType>, site: &Int, level: &Int) -> Int {
        self.on_plane(kind, site, |plane, site| match plane.marks[mark] {
            Some(marks) if plane.stack.is_some() => self.at_level(plane, marks, site, level),
            _ => plane.mark(mark, site),
        })
    }

    fn at_level(&self, plane: Plane, array: Array<Int>, site: &Int, level: &Int) -> Int {
        self.code.bind_all("at", [site.clone(), level.clone()], |[site, level]| {
            level.less(plane.height(site)).choose(array.load(plane.slot(site, level)), 0)
        })
    }

    /// The levels of a stack; without stacks, one if the site is not empty.
    pub fn height(&self, kind: Option<SiteType>, site: &Int) -> Int {
        self.on_plane(kind, site, |plane, site| plane.height(site))
    }

    /// `(count at:…)`: the pieces on a site, whether they are counted or stacked.
    pub fn count(&self, kind: Option<SiteType>, site: &Int) -> Int {
        self.on_plane(kind, site, |plane, site| {
            plane.count.map_or_else(|| plane.height(site), |count| count.load(site))
        })
    }

    /// The sum of [`count`](Self::count) over a set of sites.
    pub fn count_in(&self, kind: Option<SiteType>, sites: &Sites) -> Int {
        let plane = self.plane(kind);
        if plane.what != self.plane(None).what || plane.stack.is_some() || self.features.sows {
            return self.code.sum_over("site", sites, |site| self.count(kind, site));
        }
        self.code.bind("sites", sites.intersect(plane.occupied), |sites| match plane.count {
            Some(count) => sites
                .count()
                .plus(self.code.sum_over("site", sites.intersect(plane.piled), |site| count.load(site).minus(1))),
            None => sites.count(),
        })
    }

    /// Joins a set of this kind's plane with the hands' part of it, if the rules would call the hands by this kind.
    fn with_hands(&self, kind: Option<SiteType>, set: impl Fn(Plane) -> Sites) -> Sites {
        let is_other_cell = self.equipment.kind(kind) == SiteType::Cell && self.equipment.kind(None) != SiteType::Cell;
        let hands =
            if is_other_cell { set(self.plane(None)).intersect(self.equipment.hand_sites()) } else { Sites::none() };
        set(self.plane(kind)).union(hands)
    }

    /// The sites that are not empty, those of hands included.
    pub fn occupied(&self, kind: Option<SiteType>) -> Sites {
        self.with_hands(kind, |plane| plane.occupied.get())
    }

    /// The sites that hold a piece, those of hands included.
    pub fn filled(&self, kind: Option<SiteType>) -> Sites {
        self.with_hands(kind, |plane| self.filled_on(plane))
    }

    pub(in crate::position) fn filled_on(&self, plane: Plane) -> Sites {
        // A phantom that moves leaves a level with no piece in it.
        if self.features.large_pieces || self.features.sets_counts || self.phantoms.stacked.is_some() {
            Sites::union_of(self.equipment.piece_owners().into_iter().map(|owner| plane.by_owner.load(owner)))
        } else {
            plane.occupied.get()
        }
    }

    /// The empty sites of the board.
    pub fn empty(&self, kind: Option<SiteType>) -> Sites {
        Sites::from(self.equipment.whole_board(kind)).without(self.plane(kind).occupied)
    }

    /// Whether a site of the board or of a hand is empty. What is no site is not.
    pub fn is_empty(&self, kind: Option<SiteType>, site: &Int) -> Bool {
        let is_other =
            self.equipment.kind(kind) != SiteType::Cell && self.equipment.kind(kind) != self.equipment.kind(None);
        let sites = if is_other {
            self.equipment.whole_board(kind)
        } else {
            self.equipment.whole_board(kind).union(&self.equipment.hand_sites())
        };
        Sites::from(sites).without(self.occupied(kind)).contains(site)
    }

    fn owner_set(&self, sets: Array<Sites>, owner: &Int) -> Sites {
        let owns_nothing =
            owner.as_int().is_some_and(|owner| !self.equipment.piece_owners().contains(&(owner as usize)));
        if owns_nothing { Sites::none() } else { sets.load(owner) }
    }

    /// An owner's only piece shares that owner's set, so that games with one piece a side keep no sets by piece.
    pub(in crate::position) fn piece_set(&self, by_owner: Array<Sites>, by_piece: Array<Sites>, piece: &Int) -> Sites {
        let pieces = &self.equipment.pieces;
        let is_alone = |owner: usize| pieces[1..].iter().filter(|piece| piece.owner == owner).count() == 1;
        match piece.as_int().map(|piece| pieces.get(piece as usize).filter(|_| piece > 0)) {
            Some(None) => Sites::none(),
            Some(Some(piece)) if is_alone(piece.owner) => by_owner.load(piece.owner),
            _ => by_piece.load(piece),
        }
    }

    /// The sites, those of hands included, where an owner has a piece at any level.
    pub fn owned(&self, kind: Option<SiteType>, owner: &Int) -> Sites {
        self.with_hands(kind, |plane| {
            self.owner_set(plane.stack.map_or(plane.by_owner, |stack| stack.within_by_owner), owner)
        })
    }

    pub fn owned_on_top(&self, kind: Option<SiteType>, owner: &Int) -> Sites {
        self.with_hands(kind, |plane| self.owner_set(plane.by_owner, owner))
    }

    /// The sites, those of hands included, that hold a piece at any level.
    pub fn sites_of(&self, kind: Option<SiteType>, piece: &Int) -> Sites {
        self.with_hands(kind, |plane| match plane.stack {
            Some(stack) => self.piece_set(stack.within_by_owner, stack.within_by_piece, piece),
            None => self.piece_set(plane.by_owner, plane.by_piece, piece),
        })
    }

    pub fn sites_of_on_top(&self, kind: Option<SiteType>, piece: &Int) -> Sites {
        self.with_hands(kind, |plane| self.piece_set(plane.by_owner, plane.by_piece, piece))
    }

    /// The sites of the board whose top piece has this state, rotation or value.
    pub fn sites_marked(&self, mark: Mark, kind: Option<SiteType>, value: &Int) -> Sites {
        let (plane, board) = (self.plane(kind), self.equipment.whole_board(kind));
        match plane.marks[mark] {
            Some(marks) if plane.stack.is_none() => marks.sites_with(value).intersect(board),
            _ => self.code.bind("wanted", value, |value| {
                let site = self.code.unknown("site");
                site.filter(board, plane.mark(mark, &site.get()).equals(value))
            }),
        }
    }

    /// Whether a player cannot see something about a site; with no `data`, the site as a whole.
    pub fn is_hidden(
        &self,
        data: Option<HiddenData>,
        kind: Option<SiteType>,
        site: &Int,
        level: &Int,
        player: &Int,
    ) -> Bool {
        self.on_plane(kind, site, |plane, site| match plane.hidden {
            Some(hidden) => hidden.masks(data).load(plane.slot(site, level)).has_bit(player),
            None => false.into(),
        })
    }

    /// The sites of the board that hold no piece.
    pub fn unfilled(&self, kind: Option<SiteType>) -> Sites {
        Sites::from(self.equipment.whole_board(kind)).without(self.filled(kind))
    }

    /// The sites where a piece is on top; for piece zero, those with none.
    pub fn showing(&self, kind: Option<SiteType>, piece: &Int) -> Sites {
        self.code.share("piece", piece, |piece| {
            piece.equals(0).choose(self.unfilled(kind), self.sites_of_on_top(kind, piece))
        })
    }
}
