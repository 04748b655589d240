//! The moves that the rules could give, by how they read.

use ludc_ir::{Effect, Entry, Label, MoveKind, Program};
use ludc_runtime::Move;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{Blocks, shows_argument, turn_of};
use super::offers::{Offer, offers};
use super::values::{Estimator, Numbers, Value};
use crate::{Compiled, Error, MAX_SIZE};

/// An argument that a label does not show tells twins apart only while that makes at most so many of one offer.
const MOST_TWINS: usize = 64;

/// A move with only the arguments that tell it from its twins.
pub(super) type Variant = Move;

/// One player's moves.
#[derive(Debug, Default)]
pub(super) struct Repertoire {
    /// Each move's place among the blocks and the index of its variant, in order.
    pub moves: Vec<(u32, u32)>,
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

    fn twins(&self) -> impl Iterator<Item = [Variant; 2]> {
        self.repertoires.iter().flat_map(|Repertoire { moves, variants, .. }| {
            let alike = moves.windows(2).filter(|pair| pair[0].0 == pair[1].0);
            alike.map(|pair| [0, 1].map(|at| variants[pair[at].1 as usize]))
        })
    }

    pub fn has_twins(&self) -> bool {
        self.twins().next().is_some()
    }

    pub fn twins_differ_in_effect(&self) -> bool {
        self.twins().all(|[first, second]| first.effect != second.effect)
    }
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
        let (mut places_of, mut count) = (FxHashMap::<Variant, Vec<u32>>::default(), 0);
        for (effect, arguments) in offers {
            for variant in variants(*effect, arguments, telling[*effect as usize]) {
                let label = self.label(variant, arguments, telling[*effect as usize]);
                let places = self.places(&label);
                count += places.len();
                if count > MAX_SIZE {
                    let reason = format!("the rules could give over {MAX_SIZE} moves, which is too many to list");
                    return Err(Error::Refused(reason));
                }
                places_of.entry(variant).or_default().extend(places);
            }
        }
        let mut variants: Vec<Variant> = places_of.keys().copied().collect();
        variants.sort_unstable();
        let by_variant = variants.iter().zip(0..);
        let mut moves: Vec<_> =
            by_variant.flat_map(|(variant, at)| places_of[variant].iter().map(move |&place| (place, at))).collect();
        moves.sort_unstable();
        moves.dedup();
        Ok(Repertoire { moves, variants, telling })
    }

    /// By effect, the arguments that its label does not show, unless they have too many values.
    fn telling_arguments(&mut self, offers: &FxHashSet<Offer>) -> Vec<u32> {
        let unshown = |effect: &Effect| {
            (0..effect.arguments.len()).filter(|&at| !shows_argument(effect, at)).map(|at| 1 << at).sum::<u32>()
        };
        let unshown: Vec<u32> = self.effects.iter().map(unshown).collect();
        let mut telling = unshown.clone();
        for (effect, arguments) in offers {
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
            let has_sites = matches!(kind, MoveKind::Sites | MoveKind::Piece | MoveKind::Rotation);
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
