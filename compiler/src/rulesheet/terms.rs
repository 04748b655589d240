//! Terms: patterns, which may hold variables, and values, which hold none.

use std::cmp::Ordering;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(super) type Name = Rc<str>;

/// A name, and a number of arguments.
pub(super) type Signature = (Name, usize);

/// A term with no variable in it. Each is stored once, so that equal terms have equal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Value(pub usize);

/// The value of each variable of a clause, if it has one yet.
pub(super) type Bindings = [Option<Value>];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    Variable(usize),
    Compound(Name, Vec<Pattern>),
}

impl Pattern {
    pub fn new(name: &str, args: impl IntoIterator<Item = Self>) -> Self {
        Self::Compound(name.into(), args.into_iter().collect())
    }

    /// A variable has the empty name.
    pub fn parts(&self) -> (&str, &[Self]) {
        match self {
            Self::Variable(_) => ("", &[]),
            Self::Compound(name, args) => (name, args),
        }
    }

    pub fn signature(&self) -> Signature {
        (self.parts().0.into(), self.parts().1.len())
    }

    pub fn size(&self) -> usize {
        1 + self.parts().1.iter().map(Self::size).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.parts().1.iter().map(Self::depth).max().unwrap_or(0)
    }

    /// Shows `visitor` this term and each one inside it.
    pub fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        self.parts().1.iter().for_each(|arg| arg.visit(visitor));
    }

    /// Each once, in the order of writing.
    pub fn variables(&self) -> Vec<usize> {
        let mut found = IndexSet::<usize, FxBuildHasher>::default();
        self.visit(&mut |part| {
            if let Self::Variable(variable) = part {
                found.insert(*variable);
            }
        });
        found.into_iter().collect()
    }

    pub fn mentions(&self, variable: usize) -> bool {
        *self == Self::Variable(variable) || self.parts().1.iter().any(|arg| arg.mentions(variable))
    }

    /// Replaces each outermost part for which `change` gives something.
    pub fn rewritten(&self, change: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        change(self).unwrap_or_else(|| match self {
            Self::Variable(_) => self.clone(),
            Self::Compound(name, args) => {
                Self::Compound(name.clone(), args.iter().map(|arg| arg.rewritten(change)).collect())
            }
        })
    }

    /// Whether the two differ nowhere but at variables. If they do, no value matches both.
    pub fn resembles(&self, other: &Self) -> bool {
        let (Self::Compound(name, args), Self::Compound(other_name, others)) = (self, other) else { return true };
        name == other_name && args.len() == others.len() && args.iter().zip(others).all(|(a, b)| a.resembles(b))
    }
}

#[derive(Default)]
pub(super) struct Terms {
    known: IndexSet<(Name, Vec<Value>), FxBuildHasher>,
    /// How many names each is written with.
    sizes: Vec<usize>,
}

impl Terms {
    pub fn count(&self) -> usize {
        self.known.len()
    }

    pub fn name(&self, value: Value) -> &str {
        &self.known[value.0].0
    }

    pub fn args(&self, value: Value) -> &[Value] {
        &self.known[value.0].1
    }

    pub fn signature(&self, value: Value) -> Signature {
        (self.known[value.0].0.clone(), self.args(value).len())
    }

    pub fn size(&self, value: Value) -> usize {
        self.sizes[value.0]
    }

    pub fn text(&self, value: Value) -> String {
        let joined = |items: &[Value]| Vec::from_iter(items.iter().map(|&item| self.text(item))).join(",");
        match (self.items(value), self.name(value), self.args(value)) {
            (Some(items), ..) => format!("[{}]", joined(&items)),
            (_, "cons", &[first, rest]) => format!("{}!{}", self.text(first), self.text(rest)),
            (_, name, []) => name.to_owned(),
            (_, name, args) => format!("{name}({})", joined(args)),
        }
    }

    /// Whole numbers by size, and other terms by name and then by their arguments.
    pub fn compare(&self, a: Value, b: Value) -> Ordering {
        let key = |value| (self.name(value).parse::<i64>().ok(), self.name(value), self.args(value).len());
        let mut by_args = self.args(a).iter().zip(self.args(b)).map(|(&a, &b)| self.compare(a, b));
        key(a).cmp(&key(b)).then_with(|| by_args.find(|order| order.is_ne()).unwrap_or(Ordering::Equal))
    }

    pub fn compound(&mut self, name: Name, args: Vec<Value>) -> Value {
        let size = args.iter().fold(1_usize, |size, &arg| size.saturating_add(self.size(arg)));
        let (index, is_new) = self.known.insert_full((name, args));
        if is_new {
            self.sizes.push(size);
        }
        Value(index)
    }

    pub fn find(&self, name: &str) -> Option<Value> {
        self.known.get_index_of(&(Name::from(name), Vec::new())).map(Value)
    }

    pub fn symbol(&mut self, name: &str) -> Value {
        self.compound(name.into(), Vec::new())
    }

    /// The items, followed by those of `rest`.
    pub fn prepended(&mut self, items: &[Value], rest: Value) -> Value {
        items.iter().rfold(rest, |rest, &item| self.compound("cons".into(), vec![item, rest]))
    }

    pub fn list(&mut self, items: &[Value]) -> Value {
        let end = self.symbol("nil");
        self.prepended(items, end)
    }

    /// The items of a list. Any other term has none.
    pub fn items(&self, mut list: Value) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        while let ("cons", &[item, rest]) = (self.name(list), self.args(list)) {
            items.push(item);
            list = rest;
        }
        (self.name(list) == "nil").then_some(items)
    }

    /// The value of a pattern, if all its variables have one.
    pub fn value(&mut self, pattern: &Pattern, bindings: &Bindings) -> Option<Value> {
        match pattern {
            Pattern::Variable(variable) => bindings[*variable],
            Pattern::Compound(name, args) => {
                let args = args.iter().map(|arg| self.value(arg, bindings)).collect::<Option<_>>()?;
                Some(self.compound(name.clone(), args))
            }
        }
    }

    /// Whether a pattern can be a value. It adds the bindings that make it so, and may leave some if it cannot.
    pub fn matches(&self, pattern: &Pattern, value: Value, bindings: &mut Bindings) -> bool {
        match pattern {
            Pattern::Variable(variable) => *bindings[*variable].get_or_insert(value) == value,
            Pattern::Compound(name, parts) => {
                let (own_name, args) = &self.known[value.0];
                name == own_name
                    && parts.len() == args.len()
                    && parts.iter().zip(args).all(|(part, &arg)| self.matches(part, arg, bindings))
            }
        }
    }
}
