//! Opens a game's books: all that Ludii's actions can change besides the pieces, for reading and writing its trials.
//!
//! The rules must be run unoptimised, because the passes drop or reshape the variables that are read here.

use std::collections::{BTreeMap, BTreeSet};

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Fault, Type, Var};
use ludc_runtime::Machine;

use crate::check::{Arg, Call};
use crate::code::amend;
use crate::equipment::DieSite;
use crate::lower::{Lowering, Question, Rules, Watcher};
use crate::position::{State, kinds_in_use};

/// What may be hidden about a piece, with the ending that Ludii's action for it has.
pub const SECRETS: [(Question, &str); 7] = [
    (Question::UnseenBy, ""),
    (Question::HiddenFrom, "What"),
    (Question::OwnerHiddenFrom, "Who"),
    (Question::CountHiddenFrom, "Count"),
    (Question::StateHiddenFrom, "State"),
    (Question::ValueHiddenFrom, "Value"),
    (Question::RotationHiddenFrom, "Rotation"),
];

/// By site and level, a bit for each player from whom each of the [`SECRETS`] is kept.
pub type Secrets = BTreeMap<((SiteType, usize), usize), [u32; SECRETS.len()]>;

#[derive(Default)]
pub struct Ledger {
    /// They count the steps of the set-up, the rolls that decided the legal moves, and those that followed a move.
    tallies: Option<[Variable<Int>; 3]>,
    /// A copy of the scores, made after each move.
    played_scores: Option<Array<Int>>,
    state: Option<State>,
    variables: Vec<(Option<String>, Var)>,
    memories: Vec<(Option<String>, Var)>,
    pub dice: Vec<DieSite>,
    /// The texts of votes and proposals, in the order in which Ludii numbers them.
    pub texts: Vec<String>,
}

/// The numbers of a position. Lists by player start at player 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Books {
    /// Ludii keeps each as a move of its own.
    pub set_up_steps: i32,
    /// How many rolls have decided the legal moves of the moves so far.
    pub early_rolls: i32,
    /// How many have been a consequence of a move.
    pub late_rolls: i32,
    /// By die, the index of the face that the next early roll will show.
    pub rolled: Vec<i32>,
    /// By die, the index of the face that it shows.
    pub faces: Vec<i32>,
    /// By die, its pips, or zero once it has been used.
    pub pips_left: Vec<i32>,
    pub next: i32,
    pub counter: i32,
    pub pot: i32,
    pub triggered: i32,
    pub stored_hash: i32,
    pub scores: Vec<i32>,
    /// As the last move left them, before the end rules could change them.
    pub played_scores: Vec<i32>,
    pub player_values: Vec<i32>,
    pub amounts: Vec<i32>,
    pub teams: Vec<i32>,
    pub seats: Vec<i32>,
    /// Where the last action of the last move came from and went to.
    pub last_action: [i32; 2],
    pub pending: BTreeSet<i32>,
    /// The sites that will be cleared at the end of the turn.
    pub to_clear: BTreeSet<i32>,
    pub variables: BTreeMap<Option<String>, i32>,
    pub memories: BTreeMap<Option<String>, Vec<i32>>,
}

impl Watcher for Ledger {
    fn lowered(&mut self, cx: &Lowering, call: &Call, value: &mut Expr) {
        if call.is("roll") && cx.scope.purpose.effects {
            let [_, early, late] = self.tallies(cx);
            let counted = if cx.scope.purpose.in_play { late } else { early }.increase(1);
            let rolls = Moves::from_ir(value.clone());
            *value = amend(&rolls, &mut |offer| offer.before(&counted.marked()).done()).into_ir();
        }
    }

    fn set_up_steps(&mut self, cx: &Lowering, count: &Int) -> Statement {
        self.tallies(cx)[0].increase(count)
    }

    fn after_move(&mut self, cx: &Lowering) -> Statement {
        let copy = *self.played_scores.get_or_insert_with(|| {
            let mut vars = cx.code.vars_mut();
            let copy = vars.add("played_scores", Type::Array, Class::State);
            vars[copy].len = cx.equipment.players + 1;
            Array::new(copy)
        });
        seq((0..=cx.equipment.players).map(|player| copy.store(player, cx.state.scores.load(player))))
    }

    fn finished(&mut self, cx: &mut Lowering) {
        (self.state, self.dice) = (Some(*cx.state), cx.equipment.die_sites());
        (self.variables, self.memories) = cx.names.by_name();
        // Ludii reads the game's own end rules first.
        let end = cx.tree.arg("rules").and_then(|rules| rules.arg("end"));
        for part in end.into_iter().chain([cx.tree]) {
            part.visit(&mut |call| self.note_texts(call));
        }
    }
}

impl Ledger {
    fn tallies(&mut self, cx: &Lowering) -> [Variable<Int>; 3] {
        let declare = |name| Variable::new(cx.code.vars_mut().add(name, Type::Int, Class::State));
        *self.tallies.get_or_insert_with(|| ["set_up_steps", "early_rolls", "late_rolls"].map(declare))
    }

    fn note_texts(&mut self, call: &Call) {
        let spellings = ["propose", "vote", "move Propose", "move Vote", "is Proposed", "is Decided"];
        let args = call.args.iter().filter(|_| spellings.iter().any(|spelling| call.is(spelling)));
        for text in args.flat_map(Arg::items).filter_map(Arg::as_str) {
            if !self.texts.iter().any(|known| known == text) {
                self.texts.push(text.to_owned());
            }
        }
    }

    pub fn books(&self, rules: &Rules, machine: &mut Machine) -> Result<Books, Fault> {
        let Some(state) = self.state else { return Ok(Books::default()) };
        let kind = rules.equipment.board.default_type() as i64;
        let face = |die: &DieSite| Ok(machine.observe(Question::State as i64, kind, die.site as i64, 0)? as i32);
        let faces = self.dice.iter().map(face).collect::<Result<_, Fault>>()?;
        let all = |var: Var| numbers(machine, var);
        let one = |var: Var| all(var).first().copied().unwrap_or(rules.program.vars[var].initial as i32);
        let by_player =
            |array: Array<Int>| Vec::from_iter(all(array.var()).into_iter().take(rules.equipment.players + 1));
        let [set_up_steps, early_rolls, late_rolls] = self.tallies.map_or([0; 3], |all| all.map(|it| one(it.var())));
        let latest_pending = (one(state.pending_count.var()) > 0).then(|| one(state.pending_value.var()));
        let pending = [state.pending.var(), state.pending_numbers.var()].into_iter().flat_map(all);
        Ok(Books {
            // Each die is put down in a step of its own.
            set_up_steps: set_up_steps + self.dice.len() as i32,
            early_rolls,
            late_rolls,
            rolled: all(state.rolled.var()),
            faces,
            pips_left: all(state.dice.var()),
            next: one(state.next.var()),
            counter: one(state.counter.var()),
            pot: one(state.pot.var()),
            triggered: one(state.triggered.var()),
            stored_hash: one(state.stored_hash.var()),
            scores: if rules.features.scores { by_player(state.scores) } else { Vec::new() },
            played_scores: self.played_scores.filter(|_| rules.features.scores).map(by_player).unwrap_or_default(),
            player_values: by_player(state.player_values),
            amounts: by_player(state.amounts),
            teams: by_player(state.teams),
            seats: by_player(state.seats),
            last_action: [state.last_action_from, state.last_action_to].map(|site| one(site.var())),
            pending: pending.chain(latest_pending).collect(),
            to_clear: all(state.to_clear.var()).into_iter().collect(),
            variables: self.variables.iter().map(|(name, var)| (name.clone(), one(*var))).collect(),
            memories: self.memories.iter().map(|(name, var)| (name.clone(), all(*var))).collect(),
        })
    }
}

/// Unlike a view, it has those of empty sites too.
pub fn secrets(rules: &Rules, machine: &mut Machine) -> Result<Secrets, Fault> {
    let (equipment, mut secrets) = (&rules.equipment, Secrets::new());
    let usual = equipment.board.default_type();
    let in_hands = equipment.containers[1..].iter().flat_map(|hand| hand.range()).map(|site| (usual, site));
    let on_board = kinds_in_use(usual, rules.features.kinds)
        .flat_map(|kind| (0..equipment.board.sites(kind).len()).map(move |site| (kind, site)));
    for (kind, site) in on_board.chain(in_hands).filter(|_| rules.features.hidden) {
        let mut ask = |question: Question, level| machine.observe(question as i64, kind as i64, site as i64, level);
        for level in 0..ask(Question::Height, 0)?.max(1) {
            let mut blind = [0; SECRETS.len()];
            for (players, (question, _)) in blind.iter_mut().zip(SECRETS) {
                *players = ask(question, level)? as u32;
            }
            secrets.insert(((kind, site), level as usize), blind);
        }
    }
    Ok(secrets)
}

/// All the numbers or sites that a variable holds.
fn numbers(machine: &Machine, var: Var) -> Vec<i32> {
    let of = |value: &Expr| -> Vec<i32> {
        let sites = value.as_sites().map(|sites| sites.iter().map(|site| site as i32).collect());
        let list = sites.or_else(|| value.as_ints().map(Vec::from));
        list.unwrap_or_else(|| value.as_int().map(|number| number as i32).into_iter().collect())
    };
    machine.read(var).iter().flat_map(of).collect()
}
