//! Works out which headings a rule means.
//!
//! That may depend on the position: on the way a piece faces, on a condition, on the last move. But there are only a
//! few possible answers, so each is worked out now as a [`Compass`], and play only picks among them.

use std::sync::Arc;

use ludc_board::{Direction, Relation, RelativeDirection, SiteType};
use ludc_ir::{Expr, Table};

use super::{Lowering, Mark};
use crate::signature::kind;

/// The most answers that one rule's directions may have.
const MAX_COMPASSES: usize = 1024;

/// Directions, as the rules give them.
#[derive(Clone, Debug)]
pub enum Dirs {
    Absolute(Vec<Direction>),
    Relative {
        turns: Vec<RelativeDirection>,
        among: Relation,
        by_site: bool,
    },
    /// The headings that lead from one site to another.
    Towards {
        kind: SiteType,
        from: Expr,
        to: Expr,
    },
    If(Expr, Box<[Dirs; 2]>),
    Union(Box<[Dirs; 2]>),
    Difference(Box<[Dirs; 2]>),
    /// Some of the headings, chosen by chance.
    Random(Box<Dirs>, Expr),
}

kind!(Dirs, "a direction");

impl Default for Dirs {
    fn default() -> Self {
        Direction::Adjacent.into()
    }
}

impl From<Direction> for Dirs {
    fn from(direction: Direction) -> Self {
        Self::Absolute(vec![direction])
    }
}

/// The directions to take from each site.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Compass {
    Everywhere(Vec<Direction>),
    BySite(Arc<[Vec<Direction>]>),
}

impl Compass {
    pub fn of(directions: impl IntoIterator<Item = Direction>) -> Self {
        Self::Everywhere(directions.into_iter().collect())
    }

    pub fn at(&self, site: usize) -> &[Direction] {
        match self {
            Self::Everywhere(directions) => directions,
            Self::BySite(table) => table.get(site).map_or(&[], Vec::as_slice),
        }
    }

    /// A name for tables that are made from it.
    pub fn name(&self) -> String {
        match self {
            Self::Everywhere(directions) => {
                directions.iter().map(|direction| direction.name()).collect::<Vec<_>>().join("_")
            }
            Self::BySite(_) => "by_site".to_owned(),
        }
    }
}

/// The compasses that may apply, and the index of the one that does.
#[derive(Clone, Debug)]
pub struct Headings {
    pub compasses: Vec<Compass>,
    pub index: Expr,
}

impl Headings {
    fn one(compass: Compass) -> Self {
        Self { compasses: vec![compass], index: 0.into() }
    }

    /// The same, with only the first direction from each site.
    pub fn first_only(self) -> Self {
        let first = |directions: &Vec<Direction>| directions.first().into_iter().copied().collect();
        let compasses = self.compasses.iter().map(|compass| match compass {
            Compass::Everywhere(directions) => Compass::Everywhere(first(directions)),
            Compass::BySite(table) => Compass::BySite(table.iter().map(first).collect()),
        });
        Self { compasses: compasses.collect(), ..self }
    }

    /// The compass, if it is known before play.
    pub fn fixed(&self) -> Option<&Compass> {
        self.compasses.get(self.index.as_int()? as usize)
    }

    /// The entry of `compasses` that `key` picks. Those that are alike are merged.
    fn picked(compasses: impl IntoIterator<Item = Compass>, key: &Expr) -> Self {
        let mut distinct: Vec<Compass> = Vec::new();
        let indexes: Vec<i32> = compasses
            .into_iter()
            .map(|compass| {
                distinct.iter().position(|known| *known == compass).unwrap_or_else(|| {
                    distinct.push(compass);
                    distinct.len() - 1
                }) as i32
            })
            .collect();
        let index = Table::of_ints("compass", indexes, 0).at(key);
        match index.as_int() {
            Some(known) => Self::one(distinct.swap_remove(known as usize)),
            None => Self { compasses: distinct, index },
        }
    }
}

/// The way to face in place of the piece's own, and the turns to make in place of its rotation.
#[derive(Clone, Debug, Default)]
pub struct Stance {
    /// One more than an index into [`Direction::VALUES`], or zero for the piece's own.
    pub facing: Option<Expr>,
    /// The site of the piece, if it is not the one that the directions start from.
    pub piece_at: Option<Expr>,
    pub rotation: Option<Expr>,
}

impl Lowering {
    /// What directions mean from a site.
    pub(crate) fn headings(&mut self, dirs: &Dirs, kind: Option<SiteType>, site: &Expr) -> Headings {
        self.headings_in_stance(dirs, kind, site, &Stance::default())
    }

    pub(crate) fn headings_in_stance(
        &mut self,
        dirs: &Dirs,
        kind: Option<SiteType>,
        site: &Expr,
        stance: &Stance,
    ) -> Headings {
        let both = |cx: &mut Self, pair: &[Dirs; 2]| {
            pair.each_ref().map(|dirs| cx.headings_in_stance(dirs, kind, site, stance))
        };
        match dirs {
            Dirs::Absolute(directions) => Headings::one(Compass::Everywhere(directions.clone())),
            Dirs::Relative { turns, among, by_site } => self.relative(turns, *among, *by_site, kind, site, stance),
            Dirs::Towards { kind, from, to } => self.towards(*kind, Relation::All, from, to, usize::MAX),
            Dirs::If(test, pair) => {
                let [yes, no] = both(self, pair);
                let key = test.choose(yes.index, no.index.plus(yes.compasses.len()));
                Headings::picked(yes.compasses.into_iter().chain(no.compasses), &key)
            }
            Dirs::Union(pair) | Dirs::Difference(pair) => {
                let ([first, second], joins) = (both(self, pair), matches!(dirs, Dirs::Union(_)));
                self.combined(&first, &second, |cx, first, second| {
                    cx.by_site(kind, |cx, site| {
                        let [first, second] = [first, second].map(|compass| cx.single_headings(compass, kind, site));
                        let (kept, others) = if joins { (second, first) } else { (first, second) };
                        let new: Vec<_> = kept.into_iter().filter(|heading| !others.contains(heading)).collect();
                        if joins { [others, new].concat() } else { new }
                    })
                })
            }
            Dirs::Random(dirs, count) => {
                let all = self.headings_in_stance(dirs, kind, site, stance);
                self.some_of(&all, count, kind)
            }
        }
    }

    fn by_site(&self, kind: Option<SiteType>, at: impl Fn(&Self, usize) -> Vec<Direction>) -> Compass {
        Compass::BySite((0..self.board(kind).len()).map(|site| at(self, site)).collect())
    }

    /// A compass at a site, with each class of directions spelled out.
    fn single_headings(&self, compass: &Compass, kind: Option<SiteType>, site: usize) -> Vec<Direction> {
        let (sites, mut headings) = (self.equipment.board.sites(self.kind(kind)), Vec::new());
        for direction in compass.at(site) {
            let members = direction
                .relation()
                .map_or(std::slice::from_ref(direction), |relation| sites.supported_directions_at(site, relation));
            members
                .iter()
                .for_each(|&heading| headings.extend(Some(heading).filter(|heading| !headings.contains(heading))));
        }
        headings
    }

    fn combined(
        &mut self,
        first: &Headings,
        second: &Headings,
        join: impl Fn(&Self, &Compass, &Compass) -> Compass,
    ) -> Headings {
        if first.compasses.len() * second.compasses.len() > MAX_COMPASSES {
            self.refuse(format!("directions with more than {MAX_COMPASSES} cases"));
            return first.clone();
        }
        self.count_work(first.compasses.len() * second.compasses.len() * self.board(None).len() / 8);
        let pairs = first.compasses.iter().flat_map(|first| second.compasses.iter().map(move |second| (first, second)));
        Headings::picked(
            pairs.map(|(first, second)| join(self, first, second)),
            &first.index.times(second.compasses.len()).plus(&second.index),
        )
    }

    fn some_of(&mut self, all: &Headings, count: &Expr, kind: Option<SiteType>) -> Headings {
        let sites = self.board(kind).len();
        let mut headings: Vec<_> = all
            .compasses
            .iter()
            .flat_map(|compass| (0..sites).flat_map(|site| self.single_headings(compass, kind, site)))
            .collect();
        headings.sort_unstable();
        headings.dedup();
        let (Some(count), Some(_), ..=10) = (count.as_int(), all.fixed(), headings.len()) else {
            self.refuse("a random choice among directions that change, or among more than ten");
            return all.clone();
        };
        let masks = (0..1_u32 << headings.len())
            .filter(|mask| i64::from(mask.count_ones()) == count.clamp(0, headings.len() as i64));
        let choices: Vec<_> = masks
            .map(|mask| Compass::of((0..headings.len()).filter(|at| mask >> at & 1 == 1).map(|at| headings[at])))
            .collect();
        let key = self.random(&choices.len().into(), 0);
        Headings::picked(choices, &key)
    }

    /// The first `most` headings of a relation whose rays lead from one site to another.
    fn towards(&mut self, kind: SiteType, among: Relation, from: &Expr, to: &Expr, most: usize) -> Headings {
        let headings = self.equipment.board.sites(kind).supported_directions(among).to_vec();
        let reaches: Vec<_> = headings.iter().map(|&heading| self.reach(&Compass::of([heading]), Some(kind))).collect();
        let overlaps = |site: usize| {
            let rows = reaches.iter().map(|reach| &reach.0[site]);
            rows.clone().map(|row| row.len()).sum::<usize>()
                > rows.fold(ludc_ir::SiteSet::default(), |all, row| all.union(row)).len()
        };
        let sites = self.board(Some(kind)).len();
        if most > 1 && (0..sites).any(overlaps) {
            self.count_work(sites * sites);
            let between = |pair: usize| {
                Compass::of(
                    headings
                        .iter()
                        .zip(&reaches)
                        .filter(|(_, reach)| reach.0[pair / sites].contains((pair % sites) as i64))
                        .map(|(&heading, _)| heading),
                )
            };
            let board = Expr::from(self.board(Some(kind)));
            let key = board.contains(from).and(board.contains(to)).choose(from.times(sites).plus(to).plus(1), 0);
            return Headings::picked(std::iter::once(Compass::of([])).chain((0..sites * sites).map(between)), &key);
        }
        let index = self.bind_all("end", [from.clone(), to.clone()], |_, [from, to]| {
            reaches
                .iter()
                .enumerate()
                .rev()
                .fold(0.into(), |later: Expr, (at, reach)| reach.at(from).contains(to).choose(at + 1, later))
        });
        Headings::picked(
            std::iter::once(Compass::of([])).chain(headings.iter().map(|&heading| Compass::of([heading]))),
            &index,
        )
    }

    /// The ways that the piece on a site may face, and the index of the one that it does.
    fn facings(&mut self, kind: Option<SiteType>, site: &Expr, stance: &Stance) -> (Vec<Direction>, Expr) {
        let site = stance.piece_at.as_ref().unwrap_or(site);
        let (mut facings, mut index) = match &self.scope.occupant {
            Some(occupant) if occupant.site == *site => (vec![occupant.facing], 0.into()),
            _ => {
                let mut facings = vec![Direction::N];
                self.equipment
                    .pieces
                    .iter()
                    .filter_map(|piece| piece.facing)
                    .for_each(|facing| facings.extend(Some(facing).filter(|facing| !facings.contains(facing))));
                let table = self.piece_table("facing", 0, |piece| {
                    facings.iter().position(|&facing| Some(facing) == piece.facing).unwrap_or(0) as i32
                });
                let index = table.at(self.what(kind, site));
                (facings, index)
            }
        };
        if let Some(given) = &stance.facing {
            index = given.equals(0).choose(index, given.plus(facings.len() - 1));
            facings.extend(Direction::VALUES);
        }
        (facings, index)
    }

    fn relative(
        &mut self,
        turns: &[RelativeDirection],
        among: Relation,
        by_site: bool,
        kind: Option<SiteType>,
        site: &Expr,
        stance: &Stance,
    ) -> Headings {
        let equipment = self.equipment.clone();
        let sites = equipment.board.sites(self.kind(kind));
        let (facings, facing) = self.facings(kind, site, stance);
        let rotation = stance.rotation.clone().unwrap_or_else(|| self.mark(Mark::Rotation, kind, site));
        let cycle = if rotation.as_int() == Some(0) { 0 } else { sites.supported_directions(among).len() };
        let resolve = |mut facing: Direction, rotation: usize, supported: &[Direction]| {
            for _ in 0..rotation {
                facing = RelativeDirection::FR.resolve(facing, supported).first().copied().unwrap_or(facing);
            }
            turns.iter().flat_map(|turn| turn.resolve(facing, supported)).collect::<Vec<_>>()
        };
        let stances = facings.iter().flat_map(|&facing| (0..=cycle).map(move |rotation| (facing, rotation)));
        let compasses: Vec<_> = stances
            .map(|(facing, rotation)| match by_site {
                true => {
                    self.by_site(kind, |_, site| resolve(facing, rotation, sites.supported_directions_at(site, among)))
                }
                false => Compass::Everywhere(resolve(facing, rotation, sites.supported_directions(among))),
            })
            .collect();
        // The first turn may bring the piece onto a heading of the board. From then on the turns repeat.
        let turned =
            if cycle == 0 { 0.into() } else { rotation.greater(0).choose(rotation.minus(1).modulo(cycle).plus(1), 0) };
        let mut headings = Headings::picked(compasses, &facing.times(cycle + 1).plus(turned));
        let (last_from, last_to) = (self.state.last_from.get(), self.state.last_to.get());
        for turn in turns {
            let last = match turn {
                RelativeDirection::SameDirection => self.towards(sites.kind(), among, &last_from, &last_to, 1),
                RelativeDirection::OppositeDirection => self.towards(sites.kind(), among, &last_to, &last_from, 1),
                _ => continue,
            };
            headings = self.combined(&headings, &last, |cx, first, second| match (first, second) {
                (Compass::Everywhere(first), Compass::Everywhere(second)) => {
                    Compass::Everywhere([&first[..], second].concat())
                }
                _ => cx.by_site(kind, |_, site| [first.at(site), second.at(site)].concat()),
            });
        }
        headings
    }
}
