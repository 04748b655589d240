//! A player's pieces, by kind and site: material, centrality, advance, and the distance to arrive.

use ludc_compiler::observe::Question;
use ludc_ir::{Expr, Table, Type};

use crate::design::{Design, Tie, belief};
use crate::landscape::Landscape;
use crate::reader::{Kind, Reader};

/// With more kinds times sites than this for one player, sites are not told apart.
const MOST_SLOTS: usize = 6_000;
/// With more kinds than this, one loop over all the pieces is quicker than a loop for each kind.
const MOST_LOOPS: usize = 16;
/// A pile of this many pieces or more counts as one size.
const LARGE_PILE: usize = 4;

pub(super) fn placed(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let kinds: Vec<Kind> = reader.kinds.iter().copied().filter(|kind| kind.owner == player && kind.piece > 0).collect();
    if kinds.is_empty() || reader.sites.is_empty() {
        return Expr::unit();
    }
    let width = if kinds.len() * reader.sites.end() <= MOST_SLOTS { reader.sites.end() } else { 1 };
    let tables =
        Tables { reader, landscape: Landscape::of(reader, player), material: Material::of(reader), kinds, width };
    let mut code = vec![tables.tops(design, player)];
    let is_own = |level: &&_| reader.kind_of(level).owner == player;
    let piles = || reader.census.samples.iter().flat_map(|sample| &sample.view.sites);
    let on_board = || piles().filter(|(_, site, _)| reader.board.contains(*site as i64)).map(|(.., pile)| pile);
    if on_board().any(|pile| pile.len() > 1) {
        code.push(tables.buried(design, player));
    }
    if on_board().any(|pile| pile.last().filter(is_own).is_some_and(|top| pile.len() > 1 || top.count > 1)) {
        code.push(tables.piles(design, player));
    }
    let values = || reader.levels().filter(|(_, level)| is_own(level)).map(|(_, level)| level.value);
    if let Some((least, most)) = values().min().zip(values().max()).filter(|(least, most)| least < most) {
        let prior = belief(0.0, 1.0 / (most as f32 - least as f32));
        let value =
            |design: &mut Design, site| design.number(player, ("value", 0), prior, reader.top(Question::Value, &site));
        code.push(design.for_each(reader.army(player), value));
    }
    Expr::seq(code)
}

/// What a piece is taken to be worth before any game is played.
struct Material {
    /// That of a piece which moves as freely as most. It is zero unless pieces are captured.
    typical: f32,
    /// How freely most pieces move.
    usual_freedom: f32,
    /// How many pieces a player has at most.
    army: f32,
    pieces_move: bool,
}

impl Material {
    fn of(reader: &Reader) -> Self {
        let pieces = |sample: &crate::census::Sample| {
            let levels =
                sample.view.sites.iter().flat_map(|(.., pile)| pile).filter(|level| reader.kind_of(level).owner > 0);
            levels.map(|level| level.count.clamp(1, 100)).sum::<i32>()
        };
        let counts: Vec<i32> = reader.census.samples.iter().map(pieces).collect();
        let army = (counts.iter().copied().max().unwrap_or(0) as f32 / reader.players() as f32).max(1.0);
        let freedoms = reader.census.freedoms.values();
        let (pieces, moves) = freedoms.fold((0, 0), |(pieces, moves), it| (pieces + it.pieces, moves + it.moves));
        // On a track, a piece that leaves the board has more often arrived than been captured.
        let are_captured = moves > 0 && reader.rules.equipment.tracks.is_empty();
        let typical = if are_captured { (3.0 / army.sqrt()).min(1.2) } else { 0.0 };
        Self { typical, usual_freedom: (moves as f32 + 1.0) / (pieces as f32 + 1.0), army, pieces_move: moves > 0 }
    }

    /// A role's worth as a multiple of the typical. It grows with how freely its pieces move.
    fn factor(&self, reader: &Reader, kind: Kind) -> f32 {
        let alike = reader.kinds.iter().filter(|other| other.role == kind.role && other.owner > 0);
        let freedoms = alike.filter_map(|other| reader.census.freedoms.get(&other.piece));
        // A piece that was seldom seen is most likely one that others are promoted to.
        let (pieces, moves) = freedoms.fold((2.0, 3.0 * self.usual_freedom), |(pieces, moves), it| {
            (pieces + it.pieces as f32, moves + it.moves as f32)
        });
        let relative = (moves / pieces / self.usual_freedom).clamp(0.2, 6.0);
        (relative * relative.sqrt()).sqrt()
    }
}

/// One player's tables of slots, each by kind and then by site.
struct Tables<'a> {
    reader: &'a Reader<'a>,
    landscape: Landscape,
    material: Material,
    kinds: Vec<Kind>,
    /// How many slots each kind has.
    width: usize,
}

impl Tables<'_> {
    /// Adds a table, and gives its first slot.
    fn add(&self, design: &mut Design, mut ties: impl FnMut(&mut Design, Kind, usize) -> Vec<Tie>) -> usize {
        let first = design.next_slot();
        for &kind in &self.kinds {
            for site in 0..self.width {
                let ties = ties(design, kind, site);
                design.slot(ties);
            }
        }
        first
    }

    fn column(&self, site: &Expr) -> Expr {
        if self.width > 1 { site.clone() } else { 0.into() }
    }

    /// Where a piece's slot lies in a table. For a piece of another player it lies before all the weights.
    fn place(&self, kind: Expr, site: &Expr) -> Expr {
        let row = |of: &Kind| self.kinds.iter().position(|own| (own.piece, own.state) == (of.piece, of.state));
        let rows = self.reader.kinds.iter().map(|kind| row(kind).map_or(NOWHERE, |row| (row * self.width) as i32));
        Table::of_ints("rows", rows, NOWHERE).lookup(kind).plus(self.column(site))
    }

    /// What a piece's weight on a site is made of.
    fn ties(&self, design: &mut Design, kind: Kind, site: usize) -> Vec<Tie> {
        let (Kind { role, owner, .. }, land, Material { typical, army, .. }) = (kind, &self.landscape, &self.material);
        let (factor, each) = (self.material.factor(self.reader, kind), (2.0 / army.sqrt()).min(1.0));
        let personal = f32::from(!design.seats_are_alike);
        let mut ties = vec![
            design.tie(("material", [0; 3]), belief(*typical, 0.6 * each), factor),
            design.tie(("material of role", [role, 0, 0]), belief(0.0, 0.25 * each), factor),
            design.tie(("material of player", [owner, role, 0]), belief(0.0, 0.15 * each), factor * personal),
        ];
        if self.width == 1 {
            return ties;
        }
        // A trend is shared by all the pieces, and each role may differ from it.
        let mut trend = |name: &'static str, index: usize, mean: f32, deviation: f32, amount: f32| {
            ties.push(design.tie((name, [index, 0, 0]), belief(mean, deviation), amount));
            ties.push(design.tie((name, [index, 1, role]), belief(0.0, 0.6 * deviation), amount));
        };
        if let Some(to_go) = &land.to_go {
            trend("to go", 0, -0.5 * each, 4.0 * each, to_go[site]);
            trend("to go", 1, 0.0, 2.0 * each, to_go[site] * to_go[site]);
        }
        let class = land.classes.get(site).copied();
        if class.is_some() {
            // The first few pieces on an empty board teach little, so without this hint a player may open in a corner.
            let is_placed = !self.material.pieces_move && self.reader.rules.equipment.tracks.is_empty();
            trend(
                "centrality",
                0,
                if is_placed { 0.8 * each } else { 0.1 * typical },
                0.5 * each,
                land.centrality[site] - 0.4,
            );
            trend("advance", 0, 0.02 * typical, 0.3 * each, land.advance[site]);
            trend("advance", 1, 0.0, 0.5 * each, land.advance[site].max(0.0).powi(3));
            for (region, distances) in land.distances.iter().enumerate() {
                trend("nearness", region, 0.0, each, 1.0 / (1.0 + distances[site]));
            }
            if let Some(remoteness) = &land.remoteness {
                let mean = remoteness.iter().sum::<f32>() / remoteness.len() as f32;
                trend("remoteness", 0, -0.04, 0.1, remoteness[site] - mean);
            }
        } else {
            trend("in hand", 0, 0.0, 0.5 * each, 1.0);
        }
        ties.extend(class.map(|class| design.tie(("class", [role, class, 0]), belief(0.0, 0.2 * each), 1.0)));
        let (alone, factor) = if class.is_some() { (0.1, personal) } else { (0.3, 1.0) };
        ties.push(design.tie(("site", [role, owner, site]), belief(0.0, alone * each), factor));
        ties
    }

    /// The pieces that nothing covers.
    fn tops(&self, design: &mut Design, player: usize) -> Expr {
        let (reader, first) = (self.reader, self.add(design, |design, kind, site| self.ties(design, kind, site)));
        let count = |site: &Expr| if reader.rules.features.stacks { 1.into() } else { reader.amount(site) };
        let few = self.kinds.iter().take(MOST_LOOPS);
        let sets: Vec<Expr> = few.map_while(|&kind| reader.sites_of(design, kind)).collect();
        if sets.len() < self.kinds.len() {
            return design.for_each(reader.army(player), |design, site| {
                let place = self.place(reader.kind(|question| reader.top(question, &site)), &site);
                design.term(place.plus(first), count(&site))
            });
        }
        let of_kind = |(row, sites): (usize, Expr)| {
            design.for_each(sites, |design, site| {
                design.term(self.column(&site).plus(first + row * self.width), count(&site))
            })
        };
        Expr::seq(sets.into_iter().enumerate().map(of_kind))
    }

    /// The pieces lower down in stacks: those under a piece of their own player, and then those under another's.
    fn buried(&self, design: &mut Design, player: usize) -> Expr {
        let reader = self.reader;
        let [under_own, under_other] = [0, 1].map(|cover| {
            self.add(design, |design, kind, site| {
                let mut ties = self.ties(design, kind, site);
                ties.push(design.tie(("buried", [cover, kind.role, 0]), belief(0.0, 0.5), 1.0));
                ties
            })
        });
        let level = design.bound("level", Type::Int);
        design.for_each(reader.occupied.clone(), |design, site| {
            let place = self.place(reader.kind(|question| reader.at_level(question, &site, level.get())), &site);
            let first = reader.army(player).contains(&site).select(under_own, under_other);
            level.for_range(0, reader.height(&site).minus(1), design.term(place.plus(first), 1))
        })
    }

    /// The size of each pile that the player is on top of. A lone piece can often be hit, and two cannot.
    fn piles(&self, design: &mut Design, player: usize) -> Expr {
        let (reader, first, sites) = (self.reader, design.next_slot(), self.reader.board.end().min(self.width));
        for size in 1..=LARGE_PILE {
            for site in 0..sites {
                let ties = [
                    design.tie(("pile", [size, 0, 0]), belief(0.0, 0.3), 1.0),
                    design.tie(("pile of class", [size, self.landscape.classes[site], 0]), belief(0.0, 0.15), 1.0),
                    design.tie(("pile on site", [size, player, site]), belief(0.0, 0.1), 1.0),
                ];
                design.slot(ties);
            }
        }
        design.for_each(reader.on_board(player), |design, site| {
            let size = reader.amount(&site).max(1).min(LARGE_PILE).minus(1);
            design.term(size.times(sites).plus(self.column(&site)).plus(first), 1)
        })
    }
}

/// So far below zero that it stays there whatever is added to it. A weight outside the array reads as zero.
const NOWHERE: i32 = -(1 << 29);
