//! The checked tree: each form is tied to one declaration, and each argument to one parameter.
//!
//! Lowering walks [`Value`]s. The other methods here see through coercions and choices, to what the author wrote.

use std::fmt;
use std::sync::Arc;

use ludc_grammar::{NodeKind, Origin};

use crate::signature::{Ludeme, named_bool, named_number};

/// The signs that compare two values.
pub const COMPARISONS: [&str; 6] = ["=", "!=", "<", "<=", ">", ">="];

/// A checked argument. It is cheap to clone.
#[derive(Clone)]
pub struct Arg(Option<Arc<(Origin, Value)>>);

/// An argument, in the shape of its parameter.
#[derive(Debug)]
pub enum Value {
    /// Left out.
    Absent,
    /// A word, a number or a string.
    Literal(NodeKind),
    List(Vec<Arg>),
    /// A ludeme or a coercion.
    Call(Call),
    /// The first side of an `Either`.
    Left(Arg),
    /// The second side of an `Either`.
    Right(Arg),
    /// Not looked at.
    Ignored,
}

/// One use of a ludeme.
pub struct Call {
    pub ludeme: &'static Ludeme,
    pub spelling: &'static str,
    pub origin: Origin,
    /// One for each parameter.
    pub args: Vec<Arg>,
}

impl Call {
    /// The argument for the parameter with this Rust name or this label, if it was given.
    pub fn arg(&self, name: &str) -> Option<&Arg> {
        let mut pairs = self.ludeme.parameters.iter().zip(&self.args);
        let found = pairs
            .find(|(parameter, arg)| arg.is_present() && (parameter.name == name || parameter.label == Some(name)));
        found.map(|(_, arg)| arg)
    }

    /// Whether that argument was given.
    pub fn has(&self, name: &str) -> bool {
        self.arg(name).is_some()
    }

    /// Whether that argument is a clause, such as `(to …)`, which was given the argument `name`.
    pub fn clause_has(&self, clause: &str, name: &str) -> bool {
        self.arg(clause).and_then(Arg::as_call).is_some_and(|clause| clause.has(name))
    }

    /// Whether that argument is written as `True`.
    pub fn is_true(&self, name: &str) -> bool {
        self.arg(name).and_then(Arg::as_bool) == Some(true)
    }

    /// That argument, if it is written as a number.
    pub fn number(&self, name: &str) -> Option<i32> {
        self.arg(name)?.as_int()
    }

    /// That argument, if it is a bare word such as `Mover`.
    pub fn word(&self, name: &str) -> Option<&str> {
        self.arg(name)?.as_name()
    }

    /// The first word of the spelling.
    pub fn head(&self) -> &'static str {
        self.spelling.split(' ').next().unwrap_or_default()
    }

    /// The name of the Rust type that the ludeme returns, such as `Moves`, which tells overloads apart.
    pub fn returns(&self) -> &'static str {
        self.ludeme.returns.name
    }

    /// Whether this has the spelling `words`, or one that adds keywords to it.
    pub fn is(&self, words: &str) -> bool {
        self.spelling.strip_prefix(words).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    }
}

impl Arg {
    pub(super) const ABSENT: Self = Self(None);

    pub(super) fn new(origin: Origin, value: Value) -> Self {
        Self(Some(Arc::new((origin, value))))
    }

    pub fn origin(&self) -> Origin {
        self.0.as_ref().map(|node| node.0).unwrap_or_default()
    }

    pub fn value(&self) -> &Value {
        self.0.as_ref().map_or(&Value::Absent, |node| &node.1)
    }

    pub fn is_present(&self) -> bool {
        self.0.is_some()
    }

    /// The argument itself, out of any choice or coercion.
    pub fn bare(&self) -> &Arg {
        match self.value() {
            Value::Left(inner) | Value::Right(inner) => inner.bare(),
            Value::Call(call) if call.ludeme.is_coercion() => call.args[0].bare(),
            _ => self,
        }
    }

    /// The value as it was written.
    pub fn written(&self) -> &Value {
        self.bare().value()
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Value::Call(call) = self.written() { Some(call) } else { None }
    }

    /// The spelling, if this is a call.
    pub fn spelling(&self) -> Option<&'static str> {
        self.as_call().map(|call| call.spelling)
    }

    /// The argument of that name, if this is a call that has it.
    pub fn arg(&self, name: &str) -> Option<&Arg> {
        self.as_call()?.arg(name)
    }

    pub fn as_literal(&self) -> Option<&NodeKind> {
        if let Value::Literal(literal) = self.written() { Some(literal) } else { None }
    }

    pub fn as_int(&self) -> Option<i32> {
        named_number(self.as_literal()?)
    }

    pub fn as_bool(&self) -> Option<bool> {
        named_bool(self.as_literal()?)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let NodeKind::Str(text) = self.as_literal()? { Some(text) } else { None }
    }

    /// A bare word, such as `Mover`.
    pub fn as_name(&self) -> Option<&str> {
        if let NodeKind::Name(name) = self.as_literal()? { Some(name) } else { None }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.written(), Value::List(_))
    }

    /// A list's items, or else this alone.
    pub fn items(&self) -> &[Arg] {
        match self.written() {
            Value::List(items) => items,
            Value::Absent => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether the two are written the same, wherever that is.
    pub fn reads_like(&self, other: &Self) -> bool {
        let all_alike = |ours: &[Self], theirs: &[Self]| {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| ours.reads_like(theirs))
        };
        match (self.written(), other.written()) {
            (Value::Absent, Value::Absent) => true,
            (Value::Literal(ours), Value::Literal(theirs)) => ours == theirs,
            (Value::List(ours), Value::List(theirs)) => all_alike(ours, theirs),
            (Value::Call(ours), Value::Call(theirs)) => {
                ours.spelling == theirs.spelling && all_alike(&ours.args, &theirs.args)
            }
            _ => false,
        }
    }

    /// Shows `see` every call in here, each before those inside it.
    pub fn visit<'a>(&'a self, see: &mut impl FnMut(&'a Call)) {
        match self.written() {
            Value::List(items) => items.iter().for_each(|item| item.visit(see)),
            Value::Call(call) => {
                see(call);
                call.args.iter().for_each(|arg| arg.visit(see));
            }
            _ => {}
        }
    }

    /// Whether any call in here passes `test`.
    pub fn any(&self, mut test: impl FnMut(&Call) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |call| found = found || test(call));
        found
    }

    /// Whether any call in here has the spelling `words`, or one that adds keywords to it.
    pub fn mentions(&self, words: &str) -> bool {
        self.any(|call| call.is(words))
    }
}

impl fmt::Debug for Arg {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written().fmt(formatter)
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({} {:?})", self.spelling, self.args)
    }
}
