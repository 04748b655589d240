//! Reads a game out of a grounded sheet: its roles, facts, actions and goals.

use ludc_grammar::rulesheet::Form;
use ludc_grammar::{Code, Diagnostic, nearest};
use rustc_hash::FxHashMap;

use super::builtins::number;
use super::clauses::Relation;
use super::ground::{Atom, Grounded};
use super::sheet::Sheet;
use super::terms::Value;
use super::{Fallible, too_large};
use crate::equipment::MAX_PLAYERS;

/// By Gamemaster's custom, the best goal.
const FULL_MARKS: i32 = 100;

pub(super) struct Game<'a> {
    pub grounded: &'a Grounded,
    pub roles: Vec<Value>,
    /// All that a position can hold, by relation and then in the order that they were found.
    pub facts: Vec<Atom>,
    /// The index of each among those.
    pub places: FxHashMap<Atom, usize>,
    /// The facts of the first position.
    pub first: Vec<Atom>,
    /// The atoms of `legal`. An action is known by its index here.
    pub legals: &'a [Atom],
    /// Each atom of `control` that names a role, with that role's player.
    pub controls: Vec<(Atom, usize)>,
    /// For each atom of [`Relation::Score`], the index of its role and its points.
    pub goals: FxHashMap<Atom, (usize, i32)>,
}

impl<'a> Game<'a> {
    pub fn new(sheet: &Sheet, grounded: &'a Grounded, warnings: &mut Vec<Diagnostic>) -> Fallible<Self> {
        let [roles, inits, legals] = ["role", "init", "legal"].map(|name| grounded.atoms_of(&Relation::view(name, 1)));
        let roles: Vec<Value> = roles.iter().map(|&role| grounded.args(role)[0]).collect();
        let facts: Vec<Atom> = stored_relations(grounded).concat();
        let controls = [Relation::view("control", 1), Relation::Stored(("control".into(), 1))];
        let player = |&atom: &Atom| Some((atom, roles.iter().position(|&role| role == grounded.args(atom)[0])? + 1));
        let controls = controls.iter().flat_map(|relation| grounded.atoms_of(relation)).filter_map(player).collect();
        let mut game = Self {
            grounded,
            places: facts.iter().copied().zip(0..).collect(),
            first: inits.iter().filter_map(|&init| grounded.fact(grounded.args(init)[0])).collect(),
            goals: FxHashMap::default(),
            roles,
            facts,
            legals,
            controls,
        };
        game.check_roles()?;
        game.read_goals(sheet, warnings)?;
        game.review(sheet, inits, warnings);
        Ok(game)
    }

    pub fn action(&self, index: usize) -> Value {
        self.grounded.args(self.legals[index])[0]
    }

    /// The score with which a lone player wins: the highest that there is.
    pub fn winning_score(&self) -> i32 {
        let highest = self.goals.values().map(|goal| goal.1).max().unwrap_or(0);
        if self.grounded.overflows.is_empty() { highest } else { highest.min(FULL_MARKS) }
    }

    /// What play says when it would add a fact that is not kept.
    pub fn overflow_message(&self, addition: Atom) -> String {
        let (name, most) = (self.grounded.terms.name(self.grounded.atoms.value(addition)), self.grounded.kept_facts);
        format!("`{name}` has gone past the limit of {most} facts that ludc keeps of it")
    }

    fn check_roles(&self) -> Fallible<()> {
        let lacking = |message| Err(Box::new(Diagnostic::error(Code::NoGame, message)));
        match self.roles.len() {
            0 => lacking("the rulesheet has no `role`"),
            players if players > MAX_PLAYERS => Err(too_large("roles", MAX_PLAYERS)),
            2.. if self.controls.is_empty() => lacking("the rulesheet has several roles, and no `control`"),
            _ => Ok(()),
        }
    }

    fn read_goals(&mut self, sheet: &Sheet, warnings: &mut Vec<Diagnostic>) -> Fallible<()> {
        let (grounded, mut has_warned) = (self.grounded, false);
        for &goal in grounded.atoms_of(&Relation::Score) {
            let (span, text) = (sheet.span(grounded.sentence(goal)), grounded.terms.text(grounded.atoms.value(goal)));
            let points = number(grounded.terms.name(grounded.args(goal)[1]));
            let kept = points.round() as i32;
            if points.is_nan() && !grounded.strata.of(grounded.atoms.clause(goal)).computes {
                let error = Diagnostic::error(Code::InvalidValue, format!("in `{text}`, the goal is not a number"));
                return Err(Box::new(error.primary(span, "this rule gives it")));
            } else if f64::from(kept) != points && !std::mem::replace(&mut has_warned, true) {
                let warning = Diagnostic::warning(Code::NumbersNotKept, format!("`{text}` would count as {kept}"));
                warnings.push(warning.primary(span, "this rule may give it").help("a score is a whole number"));
            }
            let role = self.roles.iter().position(|&role| role == grounded.args(goal)[0]);
            self.goals.extend(role.map(|role| (goal, (role, kept))));
        }
        Ok(())
    }

    fn review(&self, sheet: &Sheet, inits: &[Atom], warnings: &mut Vec<Diagnostic>) {
        let (grounded, terms) = (self.grounded, &self.grounded.terms);
        let mut warn = |code, atom, message: String, help: String| {
            let warning = Diagnostic::warning(code, message).primary(sheet.span(grounded.sentence(atom)), "here");
            warnings.push(warning.help(help));
        };
        if let Some(&init) = inits.iter().find(|&&init| grounded.fact(grounded.args(init)[0]).is_none()) {
            let name = terms.name(grounded.args(init)[0]);
            let help = super::check::hidden_by_rules(name);
            warn(Code::DoesNothing, init, format!("no condition can see this fact of `{name}`"), help);
        }
        if let Some(index) = (0..self.legals.len()).find(|&index| {
            let (name, arity) = terms.signature(self.action(index));
            grounded.operation(self.action(index)).is_none() && !sheet.has(Form::Operation, &name, arity)
        }) {
            let help = match nearest(terms.name(self.action(index)), sheet.names()) {
                Some(name) => format!("did you mean `{name}`? Check its number of arguments too"),
                None => "an action that is meant to do nothing is written `action :: true`".to_owned(),
            };
            let message = format!("the action `{}` has no operation", terms.text(self.action(index)));
            warn(Code::DoesNothing, self.legals[index], message, help);
        }
        for &addition in grounded.overflows.values() {
            let fact = grounded.atoms.value(addition);
            let message = format!(
                "ludc finds no bound on `{}` within {} facts, and keeps only those",
                terms.name(fact),
                grounded.kept_facts
            );
            let help = format!("a game stops with an error if it comes to another, such as `{}`", terms.text(fact));
            warn(Code::NumbersNotKept, addition, message, help);
        }
    }
}

/// The atoms of each stored relation that has any, by name.
pub(super) fn stored_relations(grounded: &Grounded) -> Vec<&[Atom]> {
    let stored = grounded.plan.relations().filter_map(|(id, relation)| match relation {
        Relation::Stored(signature) => Some((signature, grounded.atoms.of(id))),
        _ => None,
    });
    let mut stored = Vec::from_iter(stored.filter(|(_, atoms)| !atoms.is_empty()));
    stored.sort_unstable();
    stored.into_iter().map(|(_, atoms)| atoms).collect()
}
