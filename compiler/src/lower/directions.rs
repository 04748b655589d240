//! Works out which headings a rule means.
//!
//! That may depend on the position: on the way a piece faces, on a condition, on the last move. But there are only a
//! few possible answers, so each is worked out now as a [`Compass`], and play only picks among them.

use ludc_board::{Direction, Relation, RelativeDirection, SiteType};
use ludc_ir::Table;
use ludc_ir::typed::*;

use super::{Lowering, chance};
use crate::lower::StandIn;
use crate::position::Mark;
use crate::signature::kind;
use crate::tables::Compass;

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
        from: Int,
        to: Int,
    },
    If(Bool, Box<[Dirs; 2]>),
    Union(Box<[Dirs; 2]>),
    Difference(Box<[Dirs; 2]>),
    /// Some of the headings, chosen by chance.
    Random(Box<Dirs>, Int),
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

/// The compasses that may apply, and the index of the one that does.
#[derive(Clone, Debug)]
pub struct Headings {
    pub compasses: Vec<Compass>,
    pub index: Int,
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
            Compass::BySite(table) => Compass::by_site(table.iter().map(first)),
        });
        Self { compasses: compasses.collect(), ..self }
    }

    /// The value of `case` for the compass that applies.
    pub fn by_compass<T: Typed>(&self, case: impl FnMut(&Compass) -> T) -> T {
        self.index.switch(self.compasses.iter().map(case))
    }

    /// The compass, if it is known before play.
    pub fn fixed(&self) -> Option<&Compass> {
        self.compasses.get(self.index.as_int()? as usize)
    }

    /// The entry of `compasses` that `key` picks. Those that are alike are merged.
    fn picked(compasses: impl IntoIterator<Item = Compass>, key: &Int) -> Self {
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
    pub facing: Option<Int>,
    /// The site of the piece, if it is not the one that the directions start from.
    pub piece_at: Option<Int>,
    pub rotation: Option<Int>,
}

/// What directions mean from a site.
pub fn headings(cx: &Lowering, dirs: &Dirs, kind: Option<SiteType>, site: &Int) -> Headings {
    headings_in_stance(cx, dirs, kind, site, &Stance::default())
}

pub fn headings_in_stance(cx: &Lowering, dirs: &Dirs, kind: Option<SiteType>, site: &Int, stance: &Stance) -> Headings {
    let both = |pair: &[Dirs; 2]| pair.each_ref().map(|dirs| headings_in_stance(cx, dirs, kind, site, stance));
    match dirs {
        Dirs::Absolute(directions) => Headings::one(Compass::Everywhere(directions.clone())),
        Dirs::Relative { turns, among, by_site } => relative(cx, turns, *among, *by_site, kind, site, stance),
        Dirs::Towards { kind, from, to } => towards(cx, *kind, Relation::All, from, to, usize::MAX),
        Dirs::If(test, pair) => {
            let [yes, no] = both(pair);
            let key = test.choose(yes.index, no.index.plus(yes.compasses.len()));
            Headings::picked(yes.compasses.into_iter().chain(no.compasses), &key)
        }
        Dirs::Union(pair) | Dirs::Difference(pair) => {
            let ([first, second], joins) = (both(pair), matches!(dirs, Dirs::Union(_)));
            combined(cx, &first, &second, |first, second| match joins {
                true => cx.tables.further_headings(second, first, true, kind),
                false => cx.tables.further_headings(first, second, false, kind),
            })
        }
        Dirs::Random(dirs, count) => {
            let all = headings_in_stance(cx, dirs, kind, site, stance);
            some_of(cx, &all, count, kind)
        }
    }
}

fn compass_by_site(cx: &Lowering, kind: Option<SiteType>, at: impl Fn(usize) -> Vec<Direction>) -> Compass {
    Compass::by_site((0..cx.equipment.whole_board(kind).len()).map(at))
}

fn combined(
    cx: &Lowering,
    first: &Headings,
    second: &Headings,
    join: impl Fn(&Compass, &Compass) -> Compass,
) -> Headings {
    if first.compasses.len() * second.compasses.len() > MAX_COMPASSES {
        cx.diagnostics.refuse(format!("directions with more than {MAX_COMPASSES} cases"));
        return first.clone();
    }
    if cx
        .limits
        .count_work(first.compasses.len() * second.compasses.len() * cx.equipment.whole_board(None).len() / 8)
        .is_err()
    {
        return first.clone();
    }
    let pairs = first.compasses.iter().flat_map(|first| second.compasses.iter().map(move |second| (first, second)));
    Headings::picked(
        pairs.map(|(first, second)| join(first, second)),
        &first.index.times(second.compasses.len()).plus(&second.index),
    )
}

fn some_of(cx: &Lowering, all: &Headings, count: &Int, kind: Option<SiteType>) -> Headings {
    let sites = cx.equipment.whole_board(kind).len();
    let mut headings: Vec<_> = all
        .compasses
        .iter()
        .flat_map(|compass| (0..sites).flat_map(|site| cx.tables.single_headings(compass, kind, site)))
        .collect();
    headings.sort_unstable();
    headings.dedup();
    let (Some(count), Some(_), ..=10) = (count.as_int(), all.fixed(), headings.len()) else {
        cx.diagnostics.refuse("a random choice among directions that change, or among more than ten");
        return all.clone();
    };
    let masks = (0..1_u32 << headings.len())
        .filter(|mask| i64::from(mask.count_ones()) == count.clamp(0, headings.len() as i64));
    let choices: Vec<_> = masks
        .map(|mask| Compass::of((0..headings.len()).filter(|at| mask >> at & 1 == 1).map(|at| headings[at])))
        .collect();
    let key = chance::random(cx, &choices.len().into(), 0);
    Headings::picked(choices, &key)
}

/// The first `most` headings of a relation whose rays lead from one site to another.
fn towards(cx: &Lowering, kind: SiteType, among: Relation, from: &Int, to: &Int, most: usize) -> Headings {
    let headings = cx.equipment.board.sites(kind).supported_directions(among).to_vec();
    let reaches: Vec<_> =
        headings.iter().map(|&heading| cx.tables.reach(&Compass::of([heading]), Some(kind), usize::MAX)).collect();
    let sites = cx.equipment.whole_board(Some(kind)).len();
    if most > 1 && cx.tables.rays_overlap(kind, among) {
        if cx.limits.count_work(sites * sites).is_err() {
            return Headings::one(Compass::of([]));
        }
        let between = |pair: usize| {
            Compass::of(
                headings
                    .iter()
                    .zip(&reaches)
                    .filter(|(_, reach)| reach.0[pair / sites].contains((pair % sites) as i64))
                    .map(|(&heading, _)| heading),
            )
        };
        let board = Sites::from(cx.equipment.whole_board(Some(kind)));
        let key = board.contains(from).and(board.contains(to)).choose(from.times(sites).plus(to).plus(1), 0);
        return Headings::picked(std::iter::once(Compass::of([])).chain((0..sites * sites).map(between)), &key);
    }
    let index = cx.code.bind_all("end", [from.clone(), to.clone()], |[from, to]| {
        reaches
            .iter()
            .enumerate()
            .rev()
            .fold(0.into(), |later: Int, (at, reach)| reach.at(from).contains(to).choose(Int::from(at + 1), later))
    });
    Headings::picked(
        std::iter::once(Compass::of([])).chain(headings.iter().map(|&heading| Compass::of([heading]))),
        &index,
    )
}

/// The ways that the piece on a site may face, and the index of the one that it does.
fn facings(cx: &Lowering, kind: Option<SiteType>, site: &Int, stance: &Stance) -> (Vec<Direction>, Int) {
    let site = stance.piece_at.as_ref().unwrap_or(site);
    let (mut facings, mut index) = match &cx.scope.occupant {
        Some(occupant) if occupant.site == *site => (vec![occupant.facing], 0.into()),
        _ => {
            let mut facings = vec![Direction::N];
            cx.equipment
                .pieces
                .iter()
                .filter_map(|piece| piece.facing)
                .for_each(|facing| facings.extend(Some(facing).filter(|facing| !facings.contains(facing))));
            let table = cx.tables.piece_table("facing", 0, |piece| {
                facings.iter().position(|&facing| Some(facing) == piece.facing).unwrap_or(0) as i32
            });
            let index = table.at(cx.pieces.what(kind, site));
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
    cx: &Lowering,
    turns: &[RelativeDirection],
    among: Relation,
    by_site: bool,
    kind: Option<SiteType>,
    site: &Int,
    stance: &Stance,
) -> Headings {
    let equipment = cx.equipment;
    let sites = equipment.board.sites(cx.equipment.kind(kind));
    let (facings, facing) = facings(cx, kind, site, stance);
    let rotation = stance.rotation.clone().unwrap_or_else(|| cx.pieces.mark(Mark::Rotation, kind, site));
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
                compass_by_site(cx, kind, |site| resolve(facing, rotation, sites.supported_directions_at(site, among)))
            }
            false => Compass::Everywhere(resolve(facing, rotation, sites.supported_directions(among))),
        })
        .collect();
    // The first turn may bring the piece onto a heading of the board. From then on the turns repeat.
    let turned =
        if cycle == 0 { 0.into() } else { rotation.greater(0).choose(rotation.minus(1).modulo(cycle).plus(1), 0) };
    let mut headings = Headings::picked(compasses, &facing.times(cycle + 1).plus(turned));
    let (last_from, last_to) = (cx.state.last_from.get(), cx.state.last_to.get());
    for turn in turns {
        let last = match turn {
            RelativeDirection::SameDirection => towards(cx, sites.kind(), among, &last_from, &last_to, 1),
            RelativeDirection::OppositeDirection => towards(cx, sites.kind(), among, &last_to, &last_from, 1),
            _ => continue,
        };
        headings = combined(cx, &headings, &last, |first, second| match (first, second) {
            (Compass::Everywhere(first), Compass::Everywhere(second)) => {
                Compass::Everywhere([&first[..], second].concat())
            }
            _ => compass_by_site(cx, kind, |site| [first.at(site), second.at(site)].concat()),
        });
    }
    headings
}

impl StandIn for Dirs {
    fn stand_in() -> Self {
        Self::default()
    }
}
