//! A clause while it is being planned: the steps so far, and the conditions that are still to come.

use crate::rulesheet::clauses::{Clause, RelationId, Step, Work};
use crate::rulesheet::sheet::{Numbered, Variable};
use crate::rulesheet::terms::Pattern;

#[derive(Clone)]
pub(super) struct Draft {
    pub sentence: usize,
    pub heads: Vec<(RelationId, Pattern)>,
    pub steps: Vec<Step>,
    /// The next is last.
    pub pending: Vec<Pattern>,
    pub variables: Vec<Variable>,
    /// By variable, whether a step so far gives it a value.
    is_bound: Vec<bool>,
    /// The sentences whose bodies have been put in the place of a condition.
    pub unfolded: Vec<usize>,
}

impl Draft {
    pub fn new(sentence: usize, variables: Vec<Variable>) -> Self {
        let is_bound = vec![false; variables.len()];
        let (heads, steps, pending, unfolded) = Default::default();
        Self { sentence, heads, steps, pending, variables, is_bound, unfolded }
    }

    pub fn size(&self) -> usize {
        self.steps.len() + self.variables.len() + self.ahead().map(Pattern::size).sum::<usize>()
    }

    /// Whether it has no condition but the one that is being planned.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.pending.is_empty()
    }

    /// All that is not planned yet.
    pub fn ahead(&self) -> impl Iterator<Item = &Pattern> {
        self.pending.iter().chain(self.heads.iter().map(|head| &head.1))
    }

    pub fn is_needed(&self, variable: usize) -> bool {
        self.ahead().any(|pattern| pattern.mentions(variable))
    }

    pub fn bound_in(&self, pattern: &Pattern) -> Vec<usize> {
        pattern.variables().into_iter().filter(|&variable| self.is_bound[variable]).collect()
    }

    pub fn free_in(&self, pattern: &Pattern) -> Vec<usize> {
        pattern.variables().into_iter().filter(|&variable| !self.is_bound[variable]).collect()
    }

    pub fn is_ground(&self, pattern: &Pattern) -> bool {
        self.free_in(pattern).is_empty()
    }

    /// A variable that the sheet does not write. It is blamed on `like`.
    pub fn fresh(&mut self, like: &Variable) -> usize {
        self.variables.push(like.clone());
        self.is_bound.push(false);
        self.variables.len() - 1
    }

    /// The head and the body of another sentence, with variables of their own.
    pub fn import(&mut self, sentence: &Numbered) -> [Pattern; 2] {
        let first = self.variables.len();
        sentence.variables.iter().for_each(|variable| _ = self.fresh(variable));
        [&sentence.head, &sentence.body].map(|pattern| {
            pattern.rewritten(&mut |part| match part {
                Pattern::Variable(variable) => Some(Pattern::Variable(first + variable)),
                Pattern::Compound(..) => None,
            })
        })
    }

    /// Puts these conditions next, in order.
    pub fn expect(&mut self, conditions: impl IntoIterator<Item = Pattern, IntoIter: DoubleEndedIterator>) {
        self.pending.extend(conditions.into_iter().rev());
    }

    pub fn rewrite(&mut self, change: &mut impl FnMut(&Pattern) -> Option<Pattern>) {
        for pattern in self.pending.iter_mut().chain(self.heads.iter_mut().map(|head| &mut head.1)) {
            *pattern = pattern.rewritten(change);
        }
    }

    /// From here on a variable that has no value stands for this pattern.
    pub fn substitute(&mut self, variable: usize, pattern: &Pattern) {
        self.rewrite(&mut |part| (*part == Pattern::Variable(variable)).then(|| pattern.clone()));
    }

    pub fn add_step(&mut self, work: Work, pattern: Pattern) {
        let mut inputs = self.bound_in(&pattern);
        if let Work::Compute(call) = &work {
            inputs.extend(call.variables().into_iter().filter(|&variable| !pattern.mentions(variable)));
        }
        let outputs = if matches!(work, Work::Holds(_) | Work::Compute(_)) { self.free_in(&pattern) } else { vec![] };
        self.push(Step { work, pattern, inputs, outputs });
    }

    pub fn push(&mut self, step: Step) {
        step.outputs.iter().for_each(|&variable| self.is_bound[variable] = true);
        self.steps.push(step);
    }

    /// Each step that `is_test` comes as soon as its inputs have values, so that fewer combinations reach the later
    /// steps. The first step stays, because an operation is entered there.
    pub fn finish(self, is_test: impl Fn(&Step) -> bool) -> Clause {
        let mut steps: Vec<Step> = Vec::new();
        for step in self.steps {
            let feeds = |earlier: &Step| earlier.outputs.iter().any(|variable| step.inputs.contains(variable));
            let earliest = steps.iter().rposition(feeds).unwrap_or(0) + 1;
            let place = (earliest..steps.len()).find(|&at| !is_test(&steps[at])).filter(|_| is_test(&step));
            steps.insert(place.unwrap_or(steps.len()), step);
        }
        Clause { sentence: self.sentence, variables: self.variables.len(), steps, heads: self.heads }
    }
}
