//! The moves that the rules could give, by how they read.

use ludc_ir::{Effect, Entry, Label, Program};
use ludc_runtime::Move;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{Blocks, shows_argument, turn_of};
use super::offers::{Offer, Route, offers};
use super::values::{Estimator, Numbers, Value};
use crate::{Compiled, Error};

/// An argument that a label does not show tells twins apart only while that makes at most so many of one offer.
const MOST_TWINS: usize = 64;
/// Of one player, with each counted as often as it is offered.
const MOST_MOVES: usize = 1 << 23;

/// A move with only the arguments that tell it from its twins.
pub(super) type Variant = Move;

/// One move that the rules could give.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listed {
    /// Among the blocks.
    pub place: u32,
    /// The index of its variant.
    pub variant: u32,
    /// From 0. Moves of one place differ in this if they could be legal in the same position.
    pub nth: u32,
}

/// One player's moves.
#[derive(Debug, Default)]
pub(super) struct Repertoire {
    /// In the order of their places, and then of their variants.
    pub moves: Vec<Listed>,
    /// In order.
    pub variants: Vec<Variant>,
    /// By effect, a bit for each argument that its variants keep.
    pub telling: Vec<u32>,
}

pub(super) struct Catalogue {
    /// By mover, from 0.
    pub repertoires: Vec<Repertoire>,
    /// Whether some move may have no place among the blocks, or may share its place and its variant with another.
    pub is_incomplete: bool,
}

pub(super) fn variant_of(mut raw: Move, telling: &[u32]) -> Variant {
    let kept = telling[raw.effect as usize];
    raw.arguments.iter_mut().enumerate().for_each(|(at, argument)| *argument *= (kept >> at & 1) as i32);
    raw
}

/// The optimised rules as they were before they were assembled, with bounds on their variables.
fn unassembled(game: Compiled) -> Program {
    let mut program = Program { turns: game.turns.to_vec(), ..game.executable.program().clone() };
    program.functions.truncate(program.entry(Entry::Moves).map_or(usize::MAX, |first_added| first_added.0));
    ludc_ir::ranges::infer(&mut program);
    program
}

impl Catalogue {
    pub fn of(game: Compiled, blocks: &Blocks) -> Result<Self, Error> {
        let (program, mut is_incomplete) = (unassembled(game), false);
        let repertoire = |mover| {
            let (turn, mut estimator) = (turn_of(&program.turns, mover), Estimator::new(&program));
            let offers = offers(&mut estimator, turn);
            let mut lister = Lister { estimator, blocks, mover, effects: &turn.effects, is_incomplete: false };
            let repertoire = lister.list(&offers);
            is_incomplete |= lister.is_incomplete;
            repertoire
        };
        let repertoires = program.with_stack_for(|| (1..=program.players).map(repertoire).collect::<Result<_, _>>())?;
        Ok(Self { repertoires, is_incomplete })
    }

    /// The moves of each place that has twins, with their mover's variants.
    fn twins(&self) -> impl Iterator<Item = (&[Listed], &[Variant])> {
        self.repertoires.iter().flat_map(|repertoire| {
            let with_twins = repertoire.by_place().filter(|alike| alike.iter().any(|listed| listed.nth > 0));
            with_twins.map(|alike| (alike, &repertoire.variants[..]))
        })
    }

    pub fn has_twins(&self) -> bool {
        self.twins().next().is_some()
    }

    pub fn twins_differ_in_effect(&self) -> bool {
        self.twins().all(|(alike, variants)| {
            alike.iter().map(|listed| variants[listed.variant as usize].effect).is_sorted_by(|a, b| a < b)
        })
    }
}

impl Repertoire {
    pub fn by_place(&self) -> impl Iterator<Item = &[Listed]> {
        self.moves.chunk_by(|a, b| a.place == b.place)
    }
}

/// A place among the blocks, the index of a variant, and the route that offers it.
type Sighting<'a> = (u32, u32, &'a Route);

/// Numbers the variants of one place, so that two differ if they could be legal together. This is greedy colouring.
fn numbered(alike: &[Sighting]) -> Vec<Listed> {
    let by_variant: Vec<_> = alike.chunk_by(|a, b| a.1 == b.1).collect();
    let mut listed: Vec<Listed> = Vec::new();
    for own in &by_variant {
        let may_meet = |others: &[Sighting]| others.iter().any(|other| own.iter().any(|own| !own.2.excludes(other.2)));
        let is_free =
            |&nth: &u32| listed.iter().zip(&by_variant).all(|(it, others)| it.nth != nth || !may_meet(others));
        let unused = listed.len() as u32;
        let nth = if by_variant.len() > MOST_TWINS { unused } else { (0..unused).find(is_free).unwrap_or(unused) };
        listed.push(Listed { place: own[0].0, variant: own[0].1, nth });
    }
    listed
}

struct Lister<'a> {
    estimator: Estimator<'a>,
    blocks: &'a Blocks,
    mover: usize,
    effects: &'a [Effect],
    is_incomplete: bool,
}

impl Lister<'_> {
    fn list(&mut self, offers: &FxHashSet<Offer>) -> Result<Repertoire, Error> {
        let telling = self.telling_arguments(offers);
        let (mut places_of, mut count) = (FxHashMap::<Variant, Vec<(u32, &Route)>>::default(), 0);
        for Offer { effect, arguments, route } in offers {
            for variant in variants(*effect, arguments, telling[*effect as usize]) {
                let label = self.label(variant, arguments, telling[*effect as usize]);
                let places = self.places(&label);
                count += places.len();
                if count > MOST_MOVES {
                    let reason = format!(
                        "the rules could give over {MOST_MOVES} moves, which is too many for this action space: use the grid"
                    );
                    return Err(Error::Refused(reason));
                }
                places_of.entry(variant).or_default().extend(places.into_iter().map(|place| (place, route)));
            }
        }
        let mut variants: Vec<Variant> = places_of.keys().copied().collect();
        variants.sort_unstable();
        let mut sightings: Vec<Sighting> = Vec::with_capacity(count);
        for (variant, at) in variants.iter().zip(0..) {
            sightings.extend(places_of[variant].iter().map(|&(place, route)| (place, at, route)));
        }
        sightings.sort_unstable();
        sightings.dedup();
        let moves = sightings.chunk_by(|a, b| a.0 == b.0).flat_map(numbered).collect();
        Ok(Repertoire { moves, variants, telling })
    }

    /// By effect, the arguments that its label does not show, unless they have too many values.
    fn telling_arguments(&mut self, offers: &FxHashSet<Offer>) -> Vec<u32> {
        let unshown = |effect: &Effect| {
            (0..effect.arguments.len()).filter(|&at| !shows_argument(effect, at)).map(|at| 1 << at).sum::<u32>()
        };
        let unshown: Vec<u32> = self.effects.iter().map(unshown).collect();
        let mut telling = unshown.clone();
        for Offer { effect, arguments, .. } in offers {
            let mut room = MOST_TWINS;
            for (at, values) in arguments.iter().enumerate().filter(|(at, _)| unshown[*effect as usize] >> at & 1 == 1)
            {
                match values.up_to(room) {
                    Some(values) => room /= values.len().max(1),
                    None => telling[*effect as usize] &= !(1 << at),
                }
            }
        }
        self.is_incomplete |= telling != unshown;
        telling
    }

    fn label(&mut self, variant: Variant, arguments: &[Numbers], telling: u32) -> Reading {
        let effect = &self.effects[variant.effect as usize];
        for (at, (&var, values)) in effect.arguments.iter().zip(arguments).enumerate() {
            let values =
                if telling >> at & 1 == 1 { Numbers::one(variant.arguments[at].into()) } else { values.clone() };
            self.estimator.assume(var, Some(Value::Numbers(values)));
        }
        let parts = effect.label.map(|part| self.estimator.numbers(part));
        effect.arguments.iter().for_each(|&var| drop(self.estimator.assume(var, None)));
        Reading { parts, has_one_site: effect.label.from == effect.label.to }
    }

    /// Where the labels lie among the blocks.
    fn places(&mut self, Reading { parts, has_one_site }: &Reading) -> Vec<u32> {
        let (blocks, mut places) = (self.blocks, Vec::new());
        for kind in Blocks::KINDS.into_iter().filter(|&kind| parts.kind.holds(kind as i64)) {
            let values = match blocks.values(self.mover, kind) {
                Some(usual) => self.among(&parts.what, usual),
                None => vec![0],
            };
            let has_sites = kind.has_sites();
            let goals = if has_sites { self.among(&parts.to, &blocks.sites) } else { vec![0] };
            let origins = (has_sites && !has_one_site).then(|| self.among(&parts.from, &blocks.sites));
            for (&what, &to) in values.iter().flat_map(|what| goals.iter().map(move |to| (what, to))) {
                for &from in origins.as_deref().unwrap_or(&[to]) {
                    let place = blocks.index(self.mover, Label { kind: kind as i64, from, to, what });
                    self.is_incomplete |= place.is_none();
                    places.extend(place.map(|place| place as u32));
                }
            }
        }
        places
    }

    /// Those of the numbers that the blocks have room for.
    fn among(&mut self, numbers: &Numbers, usual: &[i64]) -> Vec<i64> {
        let listed = numbers.listed();
        let kept: Vec<i64> = match &listed {
            Some(listed) => listed.iter().copied().filter(|number| usual.binary_search(number).is_ok()).collect(),
            None => usual.iter().copied().filter(|&number| numbers.holds(number)).collect(),
        };
        self.is_incomplete |= listed.is_none_or(|listed| listed.len() > kept.len());
        kept
    }
}

/// How the moves of one offer could read.
struct Reading {
    parts: Label<Numbers>,
    has_one_site: bool,
}

/// One for each way to choose the telling arguments.
fn variants(effect: u32, arguments: &[Numbers], telling: u32) -> Vec<Variant> {
    let mut variants = vec![Move { effect, ..Move::default() }];
    for (at, values) in arguments.iter().enumerate().filter(|(at, _)| telling >> at & 1 == 1) {
        let values = values.listed().expect("a telling argument has few values");
        let with_value = |mut variant: Variant, value: i64| {
            variant.arguments[at] = value as i32;
            variant
        };
        variants =
            variants.iter().flat_map(|&variant| values.iter().map(move |&value| with_value(variant, value))).collect();
    }
    variants
}
