//! One bracket that is still open, with every way to read what has been written in it.

use ludc_grammar::NodeKind;

use super::choices::{Choices, NEVER, cost_to_close};
use crate::signature::{Form, Shape, table};

#[derive(Clone, Copy)]
enum Reading {
    /// An overload, and how many of its keywords and parameters are past.
    Form(&'static Form, usize),
    /// A list of these.
    List(&'static Shape),
}

impl Reading {
    fn key(self) -> (usize, usize) {
        match self {
            Self::Form(form, taken) => (std::ptr::from_ref(form).addr(), taken),
            Self::List(item) => (std::ptr::from_ref(item).addr(), 0),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Way {
    reading: Reading,
    /// The fewest tokens that finish the game once this bracket is closed.
    debt: u32,
}

impl Way {
    /// The fewest tokens that finish the game from here.
    pub fn cost(self) -> u32 {
        self.debt + self.cost_to_close()
    }

    fn cost_to_close(self) -> u32 {
        match self.reading {
            Reading::Form(form, taken) => cost_to_close(form, taken),
            Reading::List(_) => 1,
        }
    }

    fn at(self, form: &'static Form, taken: usize) -> Self {
        Self { reading: Reading::Form(form, taken), ..self }
    }
}

/// A place that the next argument may take.
pub(super) struct Slot {
    pub label: Option<&'static str>,
    pub choices: &'static Choices,
    pub after: Way,
}

#[derive(Clone)]
pub(super) struct Frame {
    /// None is left if the text cannot be finished.
    ways: Vec<Way>,
    /// A label that waits for its value.
    pub label: Option<String>,
}

impl Frame {
    fn new(ways: impl Iterator<Item = Way>) -> Self {
        let mut ways: Vec<Way> = ways.filter(|way| way.cost() < NEVER).collect();
        ways.sort_by_key(|way| (way.reading.key(), way.debt));
        ways.dedup_by_key(|way| way.reading.key());
        Self { ways, label: None }
    }

    /// The outermost form.
    pub fn root(head: &str) -> Self {
        let forms = if matches!(head, "game" | "match") { table().forms(head) } else { &[] };
        Self::new(forms.iter().map(|form| Way { reading: Reading::Form(form, 0), debt: 0 }))
    }

    /// The fewest tokens that finish the game.
    pub fn cost(&self) -> u32 {
        match self.label {
            None => self.ways.iter().map(|way| way.cost()).min(),
            Some(_) => self.open_slots().iter().map(|slot| slot.choices.cost + slot.after.cost()).min(),
        }
        .unwrap_or(NEVER)
    }

    pub fn is_list(&self) -> bool {
        self.ways.iter().any(|way| matches!(way.reading, Reading::List(_)))
    }

    /// The ways in which the bracket may be closed now.
    pub fn endings(&self) -> impl Iterator<Item = Way> {
        self.ways.iter().copied().filter(|way| way.cost_to_close() == 1)
    }

    /// Each keyword that may come now, with the way on from it.
    pub fn keywords(&self) -> impl Iterator<Item = (&'static str, Way)> {
        self.ways.iter().filter(|_| self.label.is_none()).filter_map(|&way| match way.reading {
            Reading::Form(form, taken) => Some((*form.keywords.get(taken)?, way.at(form, taken + 1))),
            Reading::List(_) => None,
        })
    }

    /// Every place for the next argument, whatever its label.
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        for &way in &self.ways {
            match way.reading {
                Reading::List(item) => slots.push(Slot { label: None, choices: Choices::of(item), after: way }),
                Reading::Form(form, taken) if taken < form.keywords.len() => {}
                Reading::Form(form, taken) => {
                    let ahead = &form.ludeme.parameters[taken - form.keywords.len()..];
                    for (passed, parameter) in ahead.iter().enumerate() {
                        let after = way.at(form, taken + passed + 1);
                        slots.push(Slot { label: parameter.label, choices: Choices::of(parameter.shape), after });
                        if !parameter.is_optional() {
                            break;
                        }
                    }
                }
            }
        }
        slots
    }

    /// The places for a value that comes now.
    pub fn open_slots(&self) -> Vec<Slot> {
        self.slots().into_iter().filter(|slot| slot.label == self.label.as_deref()).collect()
    }

    /// The frame that `(` and this head open in here.
    pub fn form(slots: &[Slot], head: &str) -> Self {
        Self::new(table().forms(head).iter().filter_map(|form| {
            let debts = slots.iter().filter(|slot| slot.choices.takes_form(form)).map(|slot| slot.after.cost());
            Some(Way { reading: Reading::Form(form, 0), debt: debts.min()? })
        }))
    }

    /// The frame that `{` opens in here.
    pub fn list(slots: &[Slot]) -> Self {
        Self::new(slots.iter().flat_map(|slot| {
            slot.choices.lists.iter().map(|&item| Way { reading: Reading::List(item), debt: slot.after.cost() })
        }))
    }

    pub fn after_literal(&self, literal: &NodeKind) -> Self {
        let is_keyword = |keyword: &str| matches!(literal, NodeKind::Name(name) if name == keyword);
        let as_keyword = self.keywords().filter(|(keyword, _)| is_keyword(keyword)).map(|(_, after)| after);
        let as_value = self.open_slots().into_iter().filter(|slot| slot.choices.takes_literal(literal));
        Self::new(as_keyword.chain(as_value.map(|slot| slot.after)))
    }

    /// This frame once `inner` is closed.
    pub fn after_bracket(&self, inner: &Self) -> Self {
        let fits = |slot: &Slot| {
            inner.endings().any(|way| match way.reading {
                Reading::Form(form, _) => slot.choices.takes_form(form),
                Reading::List(item) => slot.choices.lists.iter().any(|&other| std::ptr::eq(other, item)),
            })
        };
        Self::new(self.open_slots().into_iter().filter(fits).map(|slot| slot.after))
    }

    /// This frame after a define or an option, which may stand for any number of arguments.
    pub fn after_unknown(&self) -> Self {
        Self::new(self.ways.iter().flat_map(|&way| match way.reading {
            Reading::Form(form, taken) => {
                (taken..=form.keywords.len() + form.ludeme.parameters.len()).map(|later| way.at(form, later)).collect()
            }
            Reading::List(_) => vec![way],
        }))
    }
}
