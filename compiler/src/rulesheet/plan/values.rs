//! Plans `evaluate` and the aggregates.
//!
//! The evaluator knows nothing of relations. So each part of an expression that asks about one is taken out, and becomes
//! a condition of its own:
//!
//! ```text
//! evaluate(times(10,countofall(X,p(X))),N)      countofall(X,p(X),C) & evaluate(times(10,C),N)
//! ```

use ludc_grammar::rulesheet::Form;
use ludc_grammar::{Code, Diagnostic};

use super::conditions::same;
use super::{Draft, Planner};
use crate::rulesheet::Fallible;
use crate::rulesheet::builtins::{self, Kind};
use crate::rulesheet::clauses::{Aggregate, Step, Work};
use crate::rulesheet::terms::Pattern;

/// The functions of a list that can be worked out without making the list.
const SUMMARIES: [(&str, Aggregate); 4] = [
    ("length", Aggregate::Count),
    ("sum", Aggregate::Sum),
    ("maximum", Aggregate::Greatest),
    ("minimum", Aggregate::Least),
];

fn evaluation(expression: &Pattern, result: &Pattern) -> Pattern {
    Pattern::new("evaluate", [expression.clone(), result.clone()])
}

/// Whether the evaluator can decide a condition by itself, once its variables have values.
fn is_only_tests(condition: &Pattern) -> bool {
    match condition.parts() {
        ("and" | "or" | "not", parts) => parts.iter().all(is_only_tests),
        ("true" | "false" | "same" | "distinct", _) => true,
        (name, args) => builtins::kind(name, args.len()) == Some(Kind::Test),
    }
}

impl Planner<'_> {
    pub(super) fn gather(
        &mut self,
        draft: &mut Draft,
        aggregate: Aggregate,
        item: &Pattern,
        condition: &Pattern,
        result: &Pattern,
    ) {
        let (each, total) = (self.unnamed(draft), self.unnamed(draft));
        let (relation, pattern) = self.ask(draft, condition, item, &Pattern::Variable(each));
        let (work, inputs) = (Work::Gather { relation, aggregate, item: each }, draft.bound_in(&pattern));
        draft.push(Step { work, pattern, inputs, outputs: vec![total] });
        draft.pending.push(same(result, &Pattern::Variable(total)));
    }

    /// A set of facts of the position has a list for each of its subsets. So if all that is ever read of the list is a
    /// summary, then only the summaries are made.
    pub(super) fn set_of_all(&mut self, draft: &mut Draft, item: &Pattern, condition: &Pattern, result: &Pattern) {
        let summary_of = |part: &Pattern| {
            let (name, args) = part.parts();
            SUMMARIES.iter().position(|summary| summary.0 == name && args.first() == Some(result))
        };
        let (mut uses, mut summaries) = (0, Vec::new());
        draft.ahead().for_each(|pattern| pattern.visit(&mut |part| uses += usize::from(part == result)));
        draft.pending.iter().for_each(|pattern| pattern.visit(&mut |part| summaries.extend(summary_of(part))));
        if !matches!(result, Pattern::Variable(_)) || draft.is_ground(result) || uses > summaries.len() {
            return self.gather(draft, Aggregate::List, item, condition, result);
        }
        let totals = SUMMARIES.map(|_| Pattern::Variable(self.unnamed(draft)));
        // As a condition, a function has its result after the list.
        draft.rewrite(&mut |part| {
            let total = &totals[summary_of(part)?];
            Some(part.parts().1.get(1).map_or(total.clone(), |wanted| same(wanted, total)))
        });
        for (index, total) in totals.iter().enumerate().filter(|(index, _)| summaries.contains(index)) {
            self.gather(draft, SUMMARIES[index].1, item, condition, total);
        }
    }

    pub(super) fn evaluate(&mut self, draft: &mut Draft, expression: &Pattern, result: &Pattern) -> Fallible<bool> {
        if !self.asks_of_relations(expression, &mut Vec::new()) {
            return Ok(self.compute(draft, "evaluate", std::slice::from_ref(expression), result));
        }
        let (name, args) = expression.parts();
        match (name, args) {
            ("countofall" | "setofall", [_, _]) => {
                draft.pending.push(Pattern::new(name, args.iter().chain([result]).cloned()));
            }
            ("if", [only]) => draft.pending.push(evaluation(only, result)),
            ("if", [condition, value, rest @ ..]) => {
                let unless =
                    [Pattern::new("not", [condition.clone()]), evaluation(&Pattern::new(name, rest.to_vec()), result)];
                let mut branches = vec![[condition.clone(), evaluation(value, result)]];
                branches.extend((!rest.is_empty()).then_some(unless));
                return self.split(draft, &branches, |draft, branch| draft.expect(branch.clone()));
            }
            _ => {
                let values = Vec::from_iter(args.iter().map(|_| Pattern::Variable(self.unnamed(draft))));
                let call = Pattern::new(name, values.iter().cloned());
                self.apply(draft, &call, result)?;
                draft.expect(args.iter().zip(&values).map(|(arg, value)| evaluation(arg, value)));
            }
        }
        Ok(true)
    }

    /// Expects a call whose arguments will have been evaluated. A definition that asks of relations is put in its place.
    fn apply(&mut self, draft: &mut Draft, call: &Pattern, result: &Pattern) -> Fallible<()> {
        let (name, args) = call.parts();
        if !self.asks_of_relations(call, &mut Vec::new()) {
            draft.pending.push(evaluation(call, result));
            return Ok(());
        }
        let definitions = Vec::from_iter(self.sheet.about(Form::Definition, name, args.len()));
        let mut reached = Vec::new();
        self.asks_of_relations(&self.sheet.numbered[definitions[0]].body, &mut reached);
        if definitions.len() > 1 || reached.contains(&definitions[0]) {
            let message =
                "ludc cannot run a function that reads a relation, and is recursive or has several definitions";
            let error = Diagnostic::error(Code::Unsupported, message).primary(self.sheet.span(definitions[0]), "here");
            return Err(Box::new(error.help("write it as a relation, with its result as a last argument")));
        }
        let [head, body] = draft.import(&self.sheet.numbered[definitions[0]]);
        draft.expect([same(&head, call), evaluation(&body, result)]);
        Ok(())
    }

    /// `reached` gets each definition that the expression leads to.
    fn asks_of_relations(&mut self, expression: &Pattern, reached: &mut Vec<usize>) -> bool {
        let (sheet, mut asks, mut pending) = (self.sheet, false, vec![expression]);
        while let Some(part) = pending.pop() {
            self.work += 1 + reached.len();
            let (name, args) = part.parts();
            asks |= match name {
                "countofall" | "setofall" => args.len() == 2,
                "if" => !args.chunks_exact(2).all(|branch| is_only_tests(&branch[0])),
                _ => false,
            };
            for definition in sheet.about(Form::Definition, name, args.len()) {
                if !reached.contains(&definition) {
                    reached.push(definition);
                    pending.push(&sheet.numbered[definition].body);
                }
            }
            pending.extend(args);
        }
        asks
    }
}
