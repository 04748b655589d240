//! What fits each parameter, and the fewest tokens in which it can be written. Worked out once from the table.

use std::any::TypeId;
use std::collections::hash_map::Entry;
use std::sync::LazyLock;

use ludc_grammar::NodeKind;
use rustc_hash::FxHashMap;

use crate::signature::{Form, Kind, Parameter, Shape, table};

/// The cost of what cannot be written at all. Sums of it do not overflow.
pub(super) const NEVER: u32 = 1 << 20;

/// What fits one shape, once coercions are followed.
pub struct Choices {
    pub kinds: Vec<&'static Kind>,
    /// For each list that fits, the shape of its items.
    pub lists: Vec<&'static Shape>,
    pub(super) takes_anything: bool,
    /// The fewest tokens that make an argument.
    pub(super) cost: u32,
}

impl Choices {
    pub fn of(shape: &'static Shape) -> &'static Self {
        static ALL: LazyLock<Costs> = LazyLock::new(Costs::settled);
        &ALL.shapes[&address(shape)]
    }

    pub(super) fn takes_literal(&self, literal: &NodeKind) -> bool {
        self.takes_anything || self.kinds.iter().any(|kind| (kind.accepts)(literal))
    }

    pub fn takes_form(&self, form: &Form) -> bool {
        self.kinds.contains(&form.ludeme.returns)
    }

    fn new(shape: &'static Shape) -> Self {
        let takes_anything = matches!(shape, Shape::Anything | Shape::Optional(Shape::Anything));
        let mut choices = Self { kinds: shape.kinds(), lists: shape.lists(), takes_anything, cost: NEVER };
        let has_names = choices.kinds.iter().any(|kind| !kind.names.is_empty());
        if has_names || [NodeKind::Int(0), NodeKind::Str(String::new())].iter().any(|it| choices.takes_literal(it)) {
            choices.cost = 1;
        } else if !choices.lists.is_empty() {
            choices.cost = 2;
        }
        choices
    }
}

/// The fewest tokens that end a form of which `taken` keywords and parameters are past, with its `)`.
pub(super) fn cost_to_close(form: &Form, taken: usize) -> u32 {
    closing_cost(form, taken, |shape| Choices::of(shape).cost)
}

fn closing_cost(form: &Form, taken: usize, cost_of: impl Fn(&'static Shape) -> u32) -> u32 {
    let keywords = form.keywords.len().saturating_sub(taken) as u32;
    let ahead = form.ludeme.parameters.iter().skip(taken.saturating_sub(form.keywords.len()));
    let cost = |parameter: &Parameter| u32::from(parameter.label.is_some()) + cost_of(parameter.shape);
    (keywords + ahead.filter(|parameter| !parameter.is_optional()).map(cost).sum::<u32>() + 1).min(NEVER)
}

fn address(shape: &'static Shape) -> usize {
    std::ptr::from_ref(shape).addr()
}

struct Costs {
    shapes: FxHashMap<usize, Choices>,
}

impl Costs {
    /// Forms hold forms, so the costs are lowered in rounds until none changes.
    fn settled() -> Self {
        let mut costs = Self { shapes: FxHashMap::default() };
        table().all().flat_map(|form| form.ludeme.parameters).for_each(|parameter| costs.add(parameter.shape));
        while costs.lower() {}
        costs
    }

    fn add(&mut self, shape: &'static Shape) {
        if let Entry::Vacant(place) = self.shapes.entry(address(shape)) {
            place.insert(Choices::new(shape));
            shape.lists().into_iter().for_each(|item| self.add(item));
        }
    }

    fn lower(&mut self) -> bool {
        let mut cheapest: FxHashMap<TypeId, u32> = FxHashMap::default();
        for form in table().all() {
            let cost = 2 + closing_cost(form, 0, |shape| self.shapes[&address(shape)].cost);
            let known = cheapest.entry(form.ludeme.returns.id).or_insert(NEVER);
            *known = cost.min(*known);
        }
        let mut has_changed = false;
        for choices in self.shapes.values_mut() {
            let cost =
                choices.kinds.iter().filter_map(|kind| cheapest.get(&kind.id)).fold(choices.cost, |a, &b| a.min(b));
            has_changed |= cost < choices.cost;
            choices.cost = cost;
        }
        has_changed
    }
}
