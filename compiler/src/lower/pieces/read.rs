//! Questions about the pieces. A number that is no site reads as an empty one.

use ludc_board::SiteType;
use ludc_ir::{Class, Expr, Op, SiteSet, Table, Type};

use super::{HiddenData, Mark, Plane};
use crate::lower::Lowering;

impl Plane {
    pub fn slot(&self, site: &Expr, level: &Expr) -> Expr {
        if self.stack.is_some() { level.times(self.len).plus(site) } else { site.clone() }
    }

    pub fn height(&self, site: &Expr) -> Expr {
        self.stack.map_or_else(|| self.occupied.get().contains(site).to_int(), |stack| stack.height.load(site))
    }

    pub(super) fn top_slot(&self, site: &Expr) -> Expr {
        self.slot(site, &self.height(site).minus(1))
    }

    /// A mark of the top piece.
    pub(super) fn mark(&self, mark: Mark, site: &Expr) -> Expr {
        self.marks[mark as usize].map_or(0.into(), |marks| marks.load(self.top_slot(site)))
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

impl Lowering {
    /// The kind of site that is meant.
    pub(crate) fn kind(&self, kind: Option<SiteType>) -> SiteType {
        kind.unwrap_or(self.equipment.board.default_type())
    }

    pub(crate) fn plane(&self, kind: Option<SiteType>) -> Plane {
        self.planes[self.kind(kind) as usize]
    }

    /// Every site of this kind on the board.
    pub(crate) fn board(&self, kind: Option<SiteType>) -> SiteSet {
        SiteSet::first(self.equipment.board.sites(self.kind(kind)).len())
    }

    /// The first site that belongs to a hand or to dice, or else the number of sites.
    pub(crate) fn first_hand_site(&self) -> usize {
        self.equipment.first_hand_site()
    }

    /// Every site of the hands and the dice.
    pub(crate) fn hand_sites(&self) -> SiteSet {
        (self.first_hand_site()..self.equipment.total_sites).collect()
    }

    /// Runs `body` on the plane that holds a site. Cells past the board's are the hands, whatever it is played on.
    pub(crate) fn on_plane(
        &mut self,
        kind: Option<SiteType>,
        site: &Expr,
        mut body: impl FnMut(&mut Self, Plane, &Expr) -> Expr,
    ) -> Expr {
        let (named, own, first) = (self.plane(kind), self.plane(None), self.first_hand_site());
        if self.kind(kind) != SiteType::Cell || named.what == own.what || first == own.len {
            return body(self, named, site);
        }
        if is_surely_in_hand(site, first) {
            return body(self, own, site);
        }
        self.bind("site", site, |cx, site| site.less(first).choose(body(cx, named, site), body(cx, own, site)))
    }

    /// The owner of a piece; zero for none.
    pub(crate) fn owner_of(&self, piece: &Expr) -> Expr {
        let owners = &self.owners;
        if owners.values.iter().enumerate().all(|(piece, &owner)| piece as i32 == owner) && piece.as_int().is_none() {
            return piece.clone();
        }
        owners.at(piece)
    }

    /// A number for each piece, as a table by piece; `default` for what is no piece.
    pub(crate) fn piece_table(
        &self,
        name: &str,
        default: i32,
        value: impl Fn(&crate::equipment::Piece) -> i32,
    ) -> Table<ludc_ir::IntTable> {
        Table::of_ints(name, std::iter::once(default).chain(self.equipment.pieces[1..].iter().map(value)), default)
    }

    /// The piece on top.
    pub(crate) fn what(&mut self, kind: Option<SiteType>, site: &Expr) -> Expr {
        self.on_plane(kind, site, |_, plane, site| plane.what.load(site))
    }

    /// The owner of the piece on top.
    pub(crate) fn who(&mut self, kind: Option<SiteType>, site: &Expr) -> Expr {
        self.on_plane(kind, site, |cx, plane, site| match plane.who {
            Some(who) => who.load(site),
            None => cx.owners.at(plane.what.load(site)),
        })
    }

    /// The piece at a level; without stacks, the level does not matter.
    pub(crate) fn what_at(&mut self, kind: Option<SiteType>, site: &Expr, level: &Expr) -> Expr {
        self.on_plane(kind, site, |cx, plane, site| match plane.stack {
            Some(stack) => cx.at_level(plane, stack.pieces, site, level),
            None => plane.what.load(site),
        })
    }

    pub(crate) fn who_at(&mut self, kind: Option<SiteType>, site: &Expr, level: &Expr) -> Expr {
        if !self.features.stacks {
            return self.who(kind, site);
        }
        let piece = self.what_at(kind, site, level);
        self.owner_of(&piece)
    }

    /// The state, rotation or value of the piece on top.
    pub(crate) fn mark(&mut self, mark: Mark, kind: Option<SiteType>, site: &Expr) -> Expr {
        self.on_plane(kind, site, |cx, plane, site| match plane.stack {
            Some(_) => cx.bind("site", site, |_, site| plane.mark(mark, site)),
            None => plane.mark(mark, site),
        })
    }

    pub(crate) fn mark_at(&mut self, mark: Mark, kind: Option<SiteType>, site: &Expr, level: &Expr) -> Expr {
        self.on_plane(kind, site, |cx, plane, site| match plane.marks[mark as usize] {
            Some(marks) if plane.stack.is_some() => cx.at_level(plane, marks, site, level),
            _ => plane.mark(mark, site),
        })
    }

    fn at_level(&mut self, plane: Plane, array: ludc_ir::Var, site: &Expr, level: &Expr) -> Expr {
        self.bind_all("at", [site.clone(), level.clone()], |_, [site, level]| {
            level.less(plane.height(site)).choose(array.load(plane.slot(site, level)), 0)
        })
    }

    /// The levels of a stack; without stacks, one if the site is not empty.
    pub(crate) fn height(&mut self, kind: Option<SiteType>, site: &Expr) -> Expr {
        self.on_plane(kind, site, |_, plane, site| plane.height(site))
    }

    /// `(count at:…)`: the pieces on a site, whether they are counted or stacked.
    pub(crate) fn count(&mut self, kind: Option<SiteType>, site: &Expr) -> Expr {
        self.on_plane(kind, site, |_, plane, site| {
            plane.count.map_or_else(|| plane.height(site), |count| count.load(site))
        })
    }

    /// The sum of [`count`](Self::count) over a set of sites.
    pub(crate) fn count_in(&mut self, kind: Option<SiteType>, sites: &Expr) -> Expr {
        let plane = self.plane(kind);
        if plane.what != self.plane(None).what || plane.stack.is_some() || self.features.sows {
            return self.sum_over("site", sites, |cx, site| cx.count(kind, site));
        }
        self.bind("sites", sites.intersect(plane.occupied), |cx, sites| match plane.count {
            Some(count) => sites
                .count()
                .plus(cx.sum_over("site", sites.intersect(plane.piled), |_, site| count.load(site).minus(1))),
            None => sites.count(),
        })
    }

    /// Joins a set of this kind's plane with the hands' part of it, if the rules would call the hands by this kind.
    fn with_hands(&self, kind: Option<SiteType>, set: impl Fn(Plane) -> Expr) -> Expr {
        let is_other_cell = self.kind(kind) == SiteType::Cell && self.kind(None) != SiteType::Cell;
        let hands = if is_other_cell { set(self.plane(None)).intersect(self.hand_sites()) } else { Expr::no_sites() };
        set(self.plane(kind)).union(hands)
    }

    /// The sites that are not empty, those of hands included.
    pub(crate) fn occupied(&self, kind: Option<SiteType>) -> Expr {
        self.with_hands(kind, |plane| plane.occupied.get())
    }

    /// The sites that hold a piece, those of hands included.
    pub(crate) fn filled(&self, kind: Option<SiteType>) -> Expr {
        self.with_hands(kind, |plane| self.filled_on(plane))
    }

    pub(super) fn filled_on(&self, plane: Plane) -> Expr {
        if self.features.large_pieces || self.features.sets_counts {
            Expr::union_of(self.piece_owners().into_iter().map(|owner| plane.by_owner.load(owner)))
        } else {
            plane.occupied.get()
        }
    }

    /// The empty sites of the board.
    pub(crate) fn empty(&self, kind: Option<SiteType>) -> Expr {
        Expr::from(self.board(kind)).without(self.plane(kind).occupied)
    }

    /// Whether a site of the board or of a hand is empty. What is no site is not.
    pub(crate) fn is_empty(&self, kind: Option<SiteType>, site: &Expr) -> Expr {
        let is_other = self.kind(kind) != SiteType::Cell && self.kind(kind) != self.kind(None);
        let sites = if is_other { self.board(kind) } else { self.board(kind).union(&self.hand_sites()) };
        Expr::from(sites).without(self.occupied(kind)).contains(site)
    }

    /// Those who own a piece of the equipment.
    pub(crate) fn piece_owners(&self) -> Vec<usize> {
        (0..=self.shared())
            .filter(|&owner| self.equipment.pieces[1..].iter().any(|piece| piece.owner == owner))
            .collect()
    }

    fn owner_set(&self, sets: ludc_ir::Var, owner: &Expr) -> Expr {
        let owns_nothing = owner.as_int().is_some_and(|owner| !self.piece_owners().contains(&(owner as usize)));
        if owns_nothing { Expr::no_sites() } else { sets.load(owner) }
    }

    /// An owner's only piece shares that owner's set, so that games with one piece a side keep no sets by piece.
    pub(super) fn piece_set(&self, by_owner: ludc_ir::Var, by_piece: ludc_ir::Var, piece: &Expr) -> Expr {
        let pieces = &self.equipment.pieces;
        let is_alone = |owner: usize| pieces[1..].iter().filter(|piece| piece.owner == owner).count() == 1;
        match piece.as_int().map(|piece| pieces.get(piece as usize).filter(|_| piece > 0)) {
            Some(None) => Expr::no_sites(),
            Some(Some(piece)) if is_alone(piece.owner) => by_owner.load(piece.owner),
            _ => by_piece.load(piece),
        }
    }

    /// The sites, those of hands included, where an owner has a piece at any level.
    pub(crate) fn owned(&self, kind: Option<SiteType>, owner: &Expr) -> Expr {
        self.with_hands(kind, |plane| {
            self.owner_set(plane.stack.map_or(plane.by_owner, |stack| stack.within_by_owner), owner)
        })
    }

    pub(crate) fn owned_on_top(&self, kind: Option<SiteType>, owner: &Expr) -> Expr {
        self.with_hands(kind, |plane| self.owner_set(plane.by_owner, owner))
    }

    /// The sites, those of hands included, that hold a piece at any level.
    pub(crate) fn sites_of(&self, kind: Option<SiteType>, piece: &Expr) -> Expr {
        self.with_hands(kind, |plane| match plane.stack {
            Some(stack) => self.piece_set(stack.within_by_owner, stack.within_by_piece, piece),
            None => self.piece_set(plane.by_owner, plane.by_piece, piece),
        })
    }

    pub(crate) fn sites_of_on_top(&self, kind: Option<SiteType>, piece: &Expr) -> Expr {
        self.with_hands(kind, |plane| self.piece_set(plane.by_owner, plane.by_piece, piece))
    }

    /// The sites of the board whose top piece has this state, rotation or value.
    pub(crate) fn sites_marked(&mut self, mark: Mark, kind: Option<SiteType>, value: &Expr) -> Expr {
        let (plane, board) = (self.plane(kind), self.board(kind));
        match plane.marks[mark as usize] {
            Some(marks) if plane.stack.is_none() => marks.sites_with(value).intersect(board),
            _ => self.bind("wanted", value, |cx, value| {
                let site = cx.fresh("site", Type::Int, Class::Bound);
                site.filter(board, plane.mark(mark, &site.get()).equals(value))
            }),
        }
    }

    /// Whether a player cannot see something about a site; with no `data`, the site as a whole.
    pub(crate) fn is_hidden(
        &mut self,
        data: Option<HiddenData>,
        kind: Option<SiteType>,
        site: &Expr,
        level: &Expr,
        player: &Expr,
    ) -> Expr {
        self.on_plane(kind, site, |_, plane, site| match plane.hidden {
            Some(hidden) => hidden[data.map_or(6, |data| data as usize)].load(plane.slot(site, level)).has_bit(player),
            None => false.into(),
        })
    }
}
