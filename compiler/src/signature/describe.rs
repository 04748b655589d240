//! What a shape accepts once coercions are followed, and how messages and the reference write it.

use std::fmt::{self, Display};

use super::{Form, Kind, Parameter, Shape, table};

impl Shape {
    /// Every kind and list that fits here, directly or through coercions.
    fn choices(&'static self) -> Vec<&'static Shape> {
        let mut choices = self.sides();
        let mut next = 0;
        while let Some(&choice) = choices.get(next) {
            let coercions = if let Self::Kind(kind) = choice { table().coercions(kind) } else { &[] };
            for side in coercions.iter().flat_map(|coercion| coercion.parameters[0].shape.sides()) {
                if !choices.iter().any(|&known| {
                    std::ptr::eq(known, side) || known.kind().is_some_and(|kind| side.kind() == Some(kind))
                }) {
                    choices.push(side);
                }
            }
            next += 1;
        }
        choices
    }

    fn sides(&'static self) -> Vec<&'static Shape> {
        match self {
            Self::Optional(inner) => inner.sides(),
            Self::Either(left, right) => [left.sides(), right.sides()].concat(),
            _ => vec![self],
        }
    }

    fn kind(&self) -> Option<&'static Kind> {
        if let Self::Kind(kind) = self { Some(kind) } else { None }
    }

    /// The kinds that fit here.
    pub fn kinds(&'static self) -> Vec<&'static Kind> {
        self.choices().into_iter().filter_map(Self::kind).collect()
    }

    /// For each list that fits here, the shape of its items.
    pub fn lists(&'static self) -> Vec<&'static Shape> {
        self.choices()
            .into_iter()
            .filter_map(|choice| if let Self::List(item) = choice { Some(*item) } else { None })
            .collect()
    }

    /// The bare words that fit here.
    pub fn names(&'static self) -> Vec<&'static str> {
        distinct(self.kinds().into_iter().flat_map(|kind| kind.names.iter().copied()))
    }

    /// The forms that fit here, sorted by head.
    pub fn forms(&'static self) -> Vec<&'static Form> {
        let kinds = self.kinds();
        table().all().filter(|form| kinds.contains(&form.ludeme.returns)).collect()
    }

    /// A phrase such as "a number" for each thing that is declared to fit.
    pub fn descriptions(&'static self) -> Vec<String> {
        let describe = |side: &'static Shape| match side {
            Self::Kind(kind) => kind.description.to_owned(),
            Self::List(item) => format!("a list in braces, each {}", one_of(item.descriptions())),
            _ => "anything".to_owned(),
        };
        self.sides().into_iter().map(describe).collect()
    }
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// "a, b or c", without repeats.
pub fn one_of(choices: impl IntoIterator<Item = String>) -> String {
    match &distinct(choices)[..] {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// As in `<int>`.
impl Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.name == "()" { "Game" } else { self.name.trim_end_matches("Clause") };
        write!(out, "<{}{}>", name[..1].to_lowercase(), &name[1..])
    }
}

impl Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kind(kind) => kind.fmt(out),
            Self::Optional(inner) => inner.fmt(out),
            Self::List(item) => write!(out, "{{{item}}}"),
            Self::Either(left, right) => write!(out, "{left}|{right}"),
            Self::Anything => out.write_str("<any>"),
        }
    }
}

/// As in `[if:<bool>]`.
impl Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = self.label.map(|label| format!("{label}:")).unwrap_or_default();
        let (open, close) = if self.is_optional() { ("[", "]") } else { ("", "") };
        write!(out, "{open}{label}{}{close}", self.shape)
    }
}

/// As in `(is Empty [<siteType>] <int>)`.
impl Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "({}", self.spelling)?;
        self.ludeme.parameters.iter().try_for_each(|parameter| write!(out, " {parameter}"))?;
        out.write_str(")")
    }
}
