//! Turns one condition into steps. Each method tells whether the draft goes on.

use ludc_grammar::rulesheet::Form;
use ludc_grammar::{Code, Diagnostic};

use super::{Draft, Planner};
use crate::rulesheet::Fallible;
use crate::rulesheet::builtins::{self, Kind};
use crate::rulesheet::clauses::{Aggregate, Relation, RelationId, Work};
use crate::rulesheet::terms::Pattern;

pub(super) fn same(a: &Pattern, b: &Pattern) -> Pattern {
    Pattern::new("same", [a.clone(), b.clone()])
}

fn tuple(variables: &[usize]) -> Pattern {
    Pattern::new("", variables.iter().copied().map(Pattern::Variable))
}

/// The name of a condition that only the planner writes: a call whose rules are to be put in its place.
const UNFOLD: &str = "(unfold)";

impl Planner<'_> {
    pub(super) fn condition(&mut self, draft: &mut Draft, condition: &Pattern) -> Fallible<bool> {
        let (name, args) = condition.parts();
        if let Pattern::Variable(variable) = *condition {
            let error = Diagnostic::error(Code::Unsupported, "ludc cannot run a variable as a condition");
            return Err(Box::new(error.primary(draft.variables[variable].span, "this variable")));
        }
        match (builtins::kind(name, args.len()), name, args) {
            (_, UNFOLD, [call]) => return self.unfold(draft, call),
            (None, ..) => return self.call(draft, condition),
            (_, "true", _) => {}
            (_, "and", parts) => draft.expect(parts.iter().cloned()),
            // A subquery spares copying the rest of the rule, unless there is none or it needs a branch's values.
            (_, "or", branches)
                if draft.is_empty() || draft.free_in(condition).iter().any(|&free| draft.is_needed(free)) =>
            {
                return self.split(draft, branches, |draft, branch| draft.pending.push(branch.clone()));
            }
            (_, "or", _) => self.exists(draft, condition),
            (_, "exists", [_, inner]) => self.exists(draft, inner),
            (_, "not", [inner]) => self.negation(draft, inner),
            (_, "same", [a, b]) => return Ok(unify(draft, a, b)),
            (_, "distinct", [a, b]) if !draft.is_ground(condition) => {
                self.warn_of_no_value(draft, draft.free_in(condition)[0], "so `distinct` takes it to match anything");
                self.absent(draft, &same(a, b));
            }
            (_, "countofall", [item, inner, result]) => self.gather(draft, Aggregate::Count, item, inner, result),
            (_, "setofall", [item, inner, result]) => self.set_of_all(draft, item, inner, result),
            (_, "evaluate", [expression, result]) => return self.evaluate(draft, expression, result),
            (_, "member", [item, list]) => return Ok(self.compute(draft, name, std::slice::from_ref(list), item)),
            (Some(Kind::Test), ..) | (_, "distinct", _) => {
                return Ok(self.compute(draft, name, args, &Pattern::new("true", [])));
            }
            (Some(Kind::Function), _, [inputs @ .., result]) => return Ok(self.compute(draft, name, inputs, result)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Goes on with one copy of the draft for each choice, in order.
    pub(super) fn split<T>(
        &mut self,
        draft: &Draft,
        choices: &[T],
        mut take: impl FnMut(&mut Draft, &T),
    ) -> Fallible<bool> {
        for choice in choices.iter().rev() {
            let mut copy = draft.clone();
            take(&mut copy, choice);
            self.spend(&copy, &Pattern::Variable(0))?;
            self.drafts.push(copy);
        }
        Ok(false)
    }

    pub(super) fn compute(&mut self, draft: &mut Draft, name: &str, inputs: &[Pattern], result: &Pattern) -> bool {
        let call = Pattern::new(name, inputs.iter().cloned());
        if let Some(&free) = draft.free_in(&call).first() {
            self.warn_of_no_value(draft, free, &format!("so `{name}` fails"));
            return false;
        }
        draft.add_step(Work::Compute(call), result.clone());
        true
    }

    fn call(&mut self, draft: &mut Draft, call: &Pattern) -> Fallible<bool> {
        let (name, arity) = call.signature();
        if self.never_holds(call) {
            return Ok(false);
        }
        let rules = Vec::from_iter(self.sheet.about(Form::Rule, &name, arity));
        let has_bodies = rules.iter().any(|&rule| self.sheet.sentences[rule].body.is_some());
        let is_recursion = rules.iter().any(|rule| draft.unfolded.contains(rule) || *rule == draft.sentence);
        let is_too_large = self.unfolded.contains(&call.signature());
        if has_bodies
            && !is_recursion
            && (is_too_large || self.gives_the_score(draft, call) || self.names_an_end(draft, call))
        {
            return self.unfold(draft, call);
        } else if self.dependent.contains(&call.signature()) {
            let outputs = Vec::from_iter(draft.free_in(call).into_iter().filter(|&free| draft.is_needed(free)));
            let (answers, pattern) = self.ask(draft, call, &tuple(&outputs), &tuple(&outputs));
            draft.add_step(Work::Holds(answers), pattern);
        } else {
            draft.add_step(Work::Holds(self.relation(&call.signature())), call.clone());
        }
        Ok(true)
    }

    /// Whether the sheet has no rule for a relation, and no effect or `init` could make it a fact of the position.
    fn never_holds(&self, call: &Pattern) -> bool {
        let (name, args) = call.parts();
        !self.sheet.has(Form::Rule, name, args.len()) && !self.sheet.may_store(name, args.len())
    }

    /// The first goal is the score, so the rules that give its number must be tried in their order too.
    fn gives_the_score(&self, draft: &Draft, call: &Pattern) -> bool {
        let [(relation, goal)] = &draft.heads[..] else { return false };
        *self.plan.relation(*relation) == Relation::Score
            && draft.free_in(call).iter().any(|&free| goal.parts().1[1].mentions(free))
    }

    /// In `terminal :- expired`, the rules of `expired` may show which facts are [final](Relation::Final).
    fn names_an_end(&self, draft: &Draft, call: &Pattern) -> bool {
        let is_terminal = |head: &(RelationId, Pattern)| *self.plan.relation(head.0) == Relation::view("terminal", 0);
        draft.is_empty()
            && draft.unfolded.is_empty()
            && call.parts().1.is_empty()
            && draft.heads.iter().any(is_terminal)
    }

    fn unfold(&mut self, draft: &Draft, call: &Pattern) -> Fallible<bool> {
        let (sheet, (name, args)) = (self.sheet, call.parts());
        self.work += sheet.about(Form::Rule, name, args.len()).count();
        let rules = sheet.about(Form::Rule, name, args.len()).filter(|&rule| sheet.numbered[rule].head.resembles(call));
        self.split(draft, &Vec::from_iter(rules), |draft, &rule| {
            let [head, body] = draft.import(&sheet.numbered[rule]);
            draft.unfolded.push(rule);
            draft.expect([same(&head, call), body]);
        })
    }

    fn exists(&mut self, draft: &mut Draft, condition: &Pattern) {
        let (answers, pattern) = self.ask(draft, condition, &tuple(&[]), &tuple(&[]));
        draft.add_step(Work::Holds(answers), pattern);
    }

    fn negation(&mut self, draft: &mut Draft, inner: &Pattern) {
        if let Some(early) = draft.free_in(inner).into_iter().find(|&free| draft.is_needed(free)) {
            self.warn_of_no_value(draft, early, "so a `~` tests that no value at all fits");
        }
        self.absent(draft, inner);
    }

    fn absent(&mut self, draft: &mut Draft, inner: &Pattern) {
        let (name, args) = inner.parts();
        let is_call = !name.is_empty() && builtins::kind(name, args.len()).is_none();
        if is_call && self.never_holds(inner) {
            return;
        }
        let (relation, pattern) = match is_call && !self.dependent.contains(&inner.signature()) {
            true => (self.relation(&inner.signature()), inner.clone()),
            false => self.ask(draft, inner, &tuple(&[]), &tuple(&[])),
        };
        draft.add_step(Work::Absent(relation), pattern);
    }

    /// Asks a subquery for the instances of `answer` under which a condition holds. Gives the relation of its answers,
    /// and a pattern that matches those to this question, with `wanted` in the place of the answer.
    pub(super) fn ask(
        &mut self,
        draft: &mut Draft,
        condition: &Pattern,
        answer: &Pattern,
        wanted: &Pattern,
    ) -> (RelationId, Pattern) {
        let (name, args) = condition.parts();
        let is_call = builtins::kind(name, args.len()).is_none() && self.dependent.contains(&condition.signature());
        // Questions that differ only in their values share a subquery, which is what makes a recursion finite.
        let (mut originals, mut inputs, mut numbers) = (Vec::<Pattern>::new(), Vec::new(), Vec::new());
        let mut generalise = |part: &Pattern| {
            let is_variable = matches!(part, Pattern::Variable(_));
            let is_whole_value = is_call && part != condition && !part.parts().1.is_empty() && draft.is_ground(part);
            (is_variable || is_whole_value).then(|| {
                let known = originals.iter().position(|original| is_variable && original == part);
                Pattern::Variable(known.unwrap_or_else(|| {
                    if draft.is_ground(part) {
                        inputs.push(part.clone());
                        numbers.push(originals.len());
                    }
                    originals.push(part.clone());
                    originals.len() - 1
                }))
            })
        };
        let [general, answer] = [condition, answer].map(|pattern| pattern.rewritten(&mut generalise));
        let head = Pattern::new("", [tuple(&numbers), answer]);
        let count = self.subqueries.len();
        let number = *self.subqueries.entry([general.clone(), head.clone()]).or_insert(count);
        let [asked, answers] = [Relation::Asked(number), Relation::Answers(number)].map(|new| self.plan.add(new));
        if number == count {
            let mut subquery = Draft::new(draft.sentence, Vec::new());
            for original in &originals {
                match *original {
                    Pattern::Variable(variable) => subquery.fresh(&draft.variables[variable]),
                    Pattern::Compound(..) => self.unnamed(&mut subquery),
                };
            }
            subquery.heads.push((answers, head));
            subquery.add_step(Work::Holds(asked), tuple(&numbers));
            match general.parts() {
                // A second subquery would only ask the same again.
                ("or", branches) => self.drafts.extend(branches.iter().rev().map(|branch| {
                    let mut copy = subquery.clone();
                    copy.pending.push(branch.clone());
                    copy
                })),
                _ => {
                    subquery.pending.push(if is_call { Pattern::new(UNFOLD, [general]) } else { general });
                    self.drafts.push(subquery);
                }
            }
        }
        let inputs = Pattern::new("", inputs);
        draft.add_step(Work::Ask(asked), inputs.clone());
        (answers, Pattern::new("", [inputs, wanted.clone()]))
    }
}

/// Makes two terms equal: now, as far as their shapes decide it, and by a step where a value does.
fn unify(draft: &mut Draft, a: &Pattern, b: &Pattern) -> bool {
    match (a, b) {
        _ if a == b => {}
        (&Pattern::Variable(free), other) | (other, &Pattern::Variable(free))
            if !draft.is_ground(&Pattern::Variable(free)) =>
        {
            draft.substitute(free, other);
            return !other.mentions(free);
        }
        (known @ Pattern::Variable(_), other) | (other, known @ Pattern::Variable(_)) => {
            draft.add_step(Work::Compute(Pattern::new("same", [known.clone()])), other.clone());
        }
        (Pattern::Compound(_, left), Pattern::Compound(_, right)) => {
            draft.expect(left.iter().zip(right).map(|(a, b)| same(a, b)));
            return a.signature() == b.signature();
        }
    }
    true
}
