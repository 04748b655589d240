//! Moves as bits: lists every move that a rule could ever offer, and finds the legal ones 64 at a time, by tables.
//!
//! ```text
//! before:  for from in own { for ray in … { if foes has @over[ray] and empty has @to[ray] { emit #1(from, @to[ray]) } } }
//! after:   emit a candidate for each bit of word(@a, field(own, 0, 8)) & word(@b, field(foes, 0, 8)) & …
//! ```
//!
//! A *candidate* is one move with its arguments, and the condition under which it is legal. They are found by running the
//! rule symbolically, so it does not matter how the rule is spelt, nor whether the board is regular. A search, such as for
//! any move at all, is done in the same way. Either is used only where an estimate of the cost says that it pays.
//!
//! This is sound because the code changes nothing that it reads, and because each position meets exactly one of the
//! conditions that were recorded for each time that the code comes to a move.

mod enumerate;
mod formula;
mod values;
mod words;

use ludc_ir::{Class, Expr, Op, Table, Type, Var};

use self::enumerate::{Candidate, Deed, Enumerator};
use self::formula::{Condition, Input};
use self::values::Evaluator;
use self::words::{WORD, Words};
use crate::context::{Context, steps};

/// The tables of more would not stay in the processor's cache.
const MOST_CANDIDATES: usize = 8 * WORD;
const COST_OF_MOST_LOOKUPS: usize = 240;
/// How many operations may be run symbolically for one piece of code, and for the whole game.
const STEPS: usize = 60_000;
const STEPS_IN_ALL: usize = 600_000;
/// The instructions that it takes to count a word and pick from it, and to look up the move.
const PICK_FROM_WORD: usize = 8;
const LOOK_UP_MOVE: usize = 10;

/// The moves that the bits of some words stand for.
pub(super) struct Catalogue {
    /// The effect that the words' batches have in place of a real one. Their argument is an index into `moves`.
    pub marker: u32,
    moves: Vec<Move>,
}

/// An effect and its arguments.
type Move = (u32, Vec<i64>);

impl Catalogue {
    pub fn new(marker: u32) -> Self {
        Self { marker, moves: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// Replaces the index in the first argument by the move that it stands for.
    pub fn look_up(&self, cx: &mut Context, effect: Var, arguments: &[Var]) -> Expr {
        cx.named("candidate", &arguments[0].get(), |_, index| {
            let column = |name: &str, value: &dyn Fn(&Move) -> i64| {
                let values: Vec<i32> = self.moves.iter().map(|known| value(known) as i32).collect();
                Table::of_ints(name, values.iter().copied(), values[0]).lookup(index)
            };
            let argument = |(at, argument): (usize, &Var)| {
                argument.set(column("argument", &|(_, values)| values.get(at).copied().unwrap_or(0)))
            };
            let effect = effect.set(column("effect", &|&(effect, _)| effect.into()));
            Expr::seq(arguments.iter().enumerate().map(argument).chain([effect]))
        })
    }
}

/// Rewrites the code of one game.
pub(super) struct Tabulator {
    steps_left: usize,
}

impl Tabulator {
    pub fn new() -> Self {
        Self { steps_left: STEPS_IN_ALL }
    }

    /// The generator with as much of it as pays made into words, whose moves are added to the catalogue.
    pub fn generator(&mut self, cx: &mut Context, moves: &Expr, catalogue: &mut Catalogue) -> Expr {
        if !moves.writes().contains(Var::MOVES) {
            return moves.clone();
        }
        if let Some(words) = self.as_words(cx, moves, catalogue) {
            return words.in_place_of(moves);
        }
        match moves.parts() {
            (Op::Seq, all) => {
                // Neighbours share their words, unless one reads what another has noted.
                let is_together = |a: &Expr, b: &Expr| can_be_listed(&Expr::seq([a.clone(), b.clone()]));
                let run = |run: &[Expr]| match run.len() {
                    2.. if run.len() < all.len() && can_be_listed(&Expr::seq(run.to_vec())) => {
                        self.generator(cx, &Expr::seq(run.to_vec()), catalogue)
                    }
                    _ => Expr::seq(run.iter().map(|step| self.generator(cx, step, catalogue)).collect::<Vec<_>>()),
                };
                Expr::seq(all.chunk_by(is_together).map(run).collect::<Vec<_>>())
            }
            (Op::If | Op::Switch | Op::Let(_), _) => moves.map(|part| self.generator(cx, part, catalogue)),
            _ => moves.clone(),
        }
    }

    fn as_words(&mut self, cx: &mut Context, moves: &Expr, catalogue: &mut Catalogue) -> Option<Expr> {
        let is_one_batch = steps(moves).len() == 1 && moves.args().iter().all(Expr::is_quick);
        if !can_be_listed(moves) || is_one_batch {
            return None;
        }
        let cost = cx.cost(moves);
        let (inputs, candidates) =
            self.enumerate(cx, cost, |enumerator| enumerator.statement(moves, &Vec::new()).is_ok())?;
        let (mut moves, notes): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|candidate| matches!(candidate.deed, Deed::Move { .. }));
        moves.sort_by_key(|candidate| place(&inputs, &candidate.condition));
        let conditions: Vec<&Condition> = moves.iter().map(|candidate| &candidate.condition).collect();
        let noted = noted_by_moves(&notes, &conditions)?;
        let mut words = Words::new(&inputs);
        let (for_inputs, for_words) = words.cost(cx, &conditions);
        let for_lookups: usize = for_words.iter().sum();
        let for_picking = for_words.len() * PICK_FROM_WORD + LOOK_UP_MOVE;
        if for_inputs + for_lookups + for_picking >= cost || for_lookups > COST_OF_MOST_LOOKUPS {
            return None;
        }

        let batch = |(at, conditions): (usize, &[&Condition])| {
            let word = words.word(cx, conditions);
            cx.named("legal", &word, |_, word| {
                let first = Expr::from(catalogue.moves.len() + at * WORD);
                let batch = Expr::new(Op::EmitAll { effect: catalogue.marker, moving: 1 }, [word.clone(), first]);
                let note =
                    |(note, with): &(Expr, ludc_ir::SiteSet)| word.bit_and(with.word(at) as i64).differs(0).then(note);
                Expr::seq(noted.iter().map(note).chain([batch]))
            })
        };
        let batches = Expr::seq(conditions.chunks(WORD).enumerate().map(batch).collect::<Vec<_>>());
        for candidate in moves {
            if let Deed::Move { effect, arguments } = candidate.deed {
                catalogue.moves.push((effect, arguments));
            }
        }
        Some(words.with_inputs(batches))
    }

    /// The code with each search that pays made into words.
    pub fn searches(&mut self, cx: &mut Context, code: &Expr) -> Expr {
        if code.is_quick() {
            return code.clone();
        }
        let is_search = matches!(code.op(), Op::Block(_) | Op::Any | Op::Or) && code.ty() == Type::Bool;
        let found = (is_search && code.is_inert() && !code.uses(Var::ANY_STATE)).then(|| self.search(cx, code));
        match found.flatten() {
            Some(words) => words,
            // The tables would have to cover every value of the loop's variable.
            None if code.op().is_loop() => code.clone(),
            None => code.map(|part| self.searches(cx, part)),
        }
    }

    fn search(&mut self, cx: &mut Context, test: &Expr) -> Option<Expr> {
        // Either way it stops at the first find.
        let cost = cx.cost(test) / 2;
        let (inputs, candidates) =
            self.enumerate(cx, cost, |enumerator| enumerator.search(test, &Vec::new()).is_ok())?;
        let mut conditions: Vec<&Condition> = candidates.iter().map(|candidate| &candidate.condition).collect();
        // Those that ask least are the likeliest.
        conditions.sort_by_key(|&condition| (condition.len(), place(&inputs, condition), condition));
        conditions.dedup();
        let mut words = Words::new(&inputs);
        let (for_inputs, for_words) = words.cost(cx, &conditions);
        let for_lookups: usize = for_words.iter().sum();
        if for_inputs + for_lookups / 2 + for_words.len() >= cost || for_lookups > COST_OF_MOST_LOOKUPS {
            return None;
        }
        let tests: Vec<Expr> =
            conditions.chunks(WORD).map(|conditions| words.word(cx, conditions).differs(0)).collect();
        Some(words.with_inputs(Expr::any_of(tests)))
    }

    /// Runs code of this cost symbolically, unless that shows that its words would cost more.
    fn enumerate(
        &mut self,
        cx: &Context,
        cost: usize,
        run: impl FnOnce(&mut Enumerator) -> bool,
    ) -> Option<(Vec<Input>, Vec<Candidate>)> {
        let (steps, most) = (STEPS.min(self.steps_left), MOST_CANDIDATES.min(cost / (2 * PICK_FROM_WORD) * WORD));
        let (inputs, bindings, supposed) = Default::default();
        let mut enumerator = Enumerator::new(Evaluator { cx, inputs, bindings, supposed, steps_left: steps }, most);
        let is_complete = run(&mut enumerator);
        self.steps_left -= steps - enumerator.values.steps_left;
        is_complete.then_some((enumerator.values.inputs.all, enumerator.candidates))
    }
}

/// Whether the code only adds moves and sets local variables that it does not read.
fn can_be_listed(code: &Expr) -> bool {
    let is_note = |var: Var| var.class == Class::Local && !code.uses(var);
    code.writes().iter().all(|var| var == Var::MOVES || is_note(var)) && !code.uses(Var::ANY_STATE)
}

/// Candidates that are about the same sites share a word, which then needs few tables.
fn place(inputs: &[Input], condition: &Condition) -> usize {
    let sites = || {
        condition.iter().filter(|literal| matches!(inputs[literal.input], Input::Set(_))).map(|literal| literal.site)
    };
    sites().min().unwrap_or(0) + sites().max().unwrap_or(0)
}

/// Each note, with the moves that it comes with. There are none if one comes without a move, or if their order matters.
fn noted_by_moves(notes: &[Candidate], moves: &[&Condition]) -> Option<Vec<(Expr, ludc_ir::SiteSet)>> {
    let places: rustc_hash::FxHashMap<&Condition, usize> = moves.iter().copied().zip(0..).collect();
    let mut noted: Vec<(Expr, ludc_ir::SiteSet)> = Vec::new();
    for candidate in notes {
        let Deed::Note(note) = &candidate.deed else { return None };
        let at = noted.iter().position(|(known, _)| known.op() == note.op()).unwrap_or_else(|| {
            noted.push((note.clone(), Default::default()));
            noted.len() - 1
        });
        (noted[at].0 == *note).then_some(())?;
        noted[at].1.insert(*places.get(&candidate.condition)?);
    }
    Some(noted)
}
