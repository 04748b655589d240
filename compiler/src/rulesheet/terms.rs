//! Terms with no variable in them. Each is stored once, so that equal terms have equal numbers.

use indexmap::IndexSet;
use ludc_grammar::rulesheet::Term;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Value(usize);

pub(super) type Bindings<'t> = Vec<(&'t str, Value)>;

#[derive(Default)]
pub(super) struct Terms<'t> {
    known: IndexSet<(&'t str, Vec<Value>), FxBuildHasher>,
    /// How many names each is written with.
    sizes: Vec<usize>,
    /// A measure of the work done.
    pub lookups: usize,
}

pub(super) fn bound(bindings: &Bindings, name: &str) -> Option<Value> {
    bindings.iter().find(|binding| binding.0 == name).map(|binding| binding.1)
}

impl<'t> Terms<'t> {
    pub fn len(&self) -> usize {
        self.known.len()
    }

    pub fn name(&self, value: Value) -> &'t str {
        self.known[value.0].0
    }

    pub fn args(&self, value: Value) -> &[Value] {
        &self.known[value.0].1
    }

    pub fn size(&self, value: Value) -> usize {
        self.sizes[value.0]
    }

    pub fn text(&self, value: Value) -> String {
        let args: Vec<String> = self.args(value).iter().map(|&arg| self.text(arg)).collect();
        if args.is_empty() { self.name(value).to_owned() } else { format!("{}({})", self.name(value), args.join(",")) }
    }

    /// The value of a term, if all its variables have one.
    pub fn value(&mut self, term: &Term<'t>, bindings: &Bindings) -> Option<Value> {
        self.lookups += 1;
        if term.is_variable {
            return bound(bindings, term.name);
        }
        let args: Vec<Value> = term.args.iter().map(|arg| self.value(arg, bindings)).collect::<Option<_>>()?;
        let size = 1 + args.iter().map(|&arg| self.size(arg)).sum::<usize>();
        let (index, is_new) = self.known.insert_full((term.name, args));
        self.sizes.extend(is_new.then_some(size));
        Some(Value(index))
    }

    /// Whether a term can be a value. It adds the bindings that make it so, and may leave some if it cannot.
    pub fn matches(&self, term: &Term<'t>, value: Value, bindings: &mut Bindings<'t>) -> bool {
        if !term.is_variable {
            let args = self.args(value);
            return term.name == self.name(value)
                && term.args.len() == args.len()
                && term.args.iter().zip(args).all(|(part, &arg)| self.matches(part, arg, bindings));
        }
        let earlier = bound(bindings, term.name);
        bindings.extend((earlier.is_none() && term.name != "_").then_some((term.name, value)));
        earlier.is_none_or(|earlier| earlier == value)
    }
}
