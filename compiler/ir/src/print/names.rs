//! The names of a program's global variables and functions in its text.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Detail;
use crate::{Class, FunctionId, Program, Var};

/// The words that the parser would not take for a variable.
const KEYWORDS: &[&str] = &[
    "and",
    "assume",
    "break",
    "call",
    "each",
    "else",
    "emit",
    "false",
    "fault",
    "filter",
    "for",
    "has",
    "if",
    "in",
    "is_native",
    "let",
    "loop",
    "new_move",
    "not",
    "or",
    "seldom",
    "switch",
    "true",
    "try",
    "var",
];

pub(super) struct Names {
    detail: Detail,
    globals: FxHashMap<Var, String>,
    /// The names that no local variable may have.
    taken: FxHashSet<String>,
    functions: Vec<String>,
}

impl Names {
    /// For people, names stay as the author wrote them. For the parser they are made identifiers, and all different.
    pub fn new(program: &Program, detail: Detail) -> Self {
        let mut names =
            Self { detail, globals: FxHashMap::default(), taken: FxHashSet::default(), functions: Vec::new() };
        if detail == Detail::Rules {
            let state = program.vars.iter().filter(|info| info.var.class == Class::State);
            names.taken = state.map(|info| info.name.clone()).collect();
            names.functions = program.functions.iter().map(|function| function.name.clone()).collect();
            return names;
        }
        for var in super::globals(program) {
            let name = unused(names.stem(&program.vars[var].name), &mut names.taken);
            names.globals.insert(var, name);
        }
        let mut taken = FxHashSet::default();
        names.functions =
            program.functions.iter().map(|function| unused(names.stem(&function.name), &mut taken)).collect();
        names
    }

    /// A name as the text may have it, before any number that tells it from others.
    pub fn stem(&self, name: &str) -> String {
        if self.detail == Detail::Rules {
            return name.to_owned();
        }
        let name: String =
            name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
        let is_identifier =
            name.starts_with(|first: char| !first.is_ascii_digit()) && !KEYWORDS.contains(&name.as_str());
        if is_identifier { name } else { format!("_{name}") }
    }

    pub fn is_global(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    pub fn of_global(&self, var: Var) -> Option<&str> {
        self.globals.get(&var).map(String::as_str)
    }

    pub fn of_function(&self, id: FunctionId) -> &str {
        &self.functions[id.0]
    }
}

fn unused(stem: String, taken: &mut FxHashSet<String>) -> String {
    let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
    candidates.find(|name| taken.insert(name.clone())).expect("the numbers never run out")
}
