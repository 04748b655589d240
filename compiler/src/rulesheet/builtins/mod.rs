//! The relations and functions that Epilog has of itself. They hide any of the sheet's own with the same names.
//!
//! All are worked out while compiling, for each input that play could give them.

mod evaluator;
mod numbers;

pub(super) use evaluator::Evaluator;
pub(super) use numbers::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// It holds conditions or patterns, so the planner takes it apart.
    Control,
    /// It holds or not, once all its arguments have values.
    Test,
    /// As a condition, it has its result as a last argument.
    Function,
    /// It needs chance, the time, regular expressions or a parser.
    Unsupported,
}

const TESTS: [&str; 5] = ["less", "leq", "symless", "symleq", "mutex"];
const ON_TERMS: [&str; 13] = [
    "first",
    "rest",
    "last",
    "length",
    "append",
    "reverse",
    "revappend",
    "sort",
    "stringify",
    "symbolize",
    "stringappend",
    "stringjoin",
    "stringmin",
];
const UNSUPPORTED: [&str; 22] = [
    "true",
    "map",
    "random",
    "matches",
    "submatches",
    "hastype",
    "newsymbolize",
    "readstring",
    "readstringall",
    "stringifyall",
    "listify",
    "delistify",
    "timestamp",
    "maketimestamp",
    "getyear",
    "getmonth",
    "getdate",
    "gethour",
    "getminute",
    "getsecond",
    "clz32",
    "imul",
];

/// The conditions that take a set number of arguments.
pub(super) fn arity(name: &str) -> Option<usize> {
    match name {
        "not" => Some(1),
        "same" | "distinct" | "evaluate" | "member" | "exists" | "less" | "leq" | "symless" | "symleq" => Some(2),
        "countofall" | "setofall" => Some(3),
        _ => None,
    }
}

/// What a condition is, if it is built in.
pub(super) fn kind(name: &str, arguments: usize) -> Option<Kind> {
    match name {
        _ if arguments == 0 => ["true", "false"].contains(&name).then_some(Kind::Control),
        _ if TESTS.contains(&name) => Some(Kind::Test),
        _ if ["and", "or"].contains(&name) || arity(name).is_some() => Some(Kind::Control),
        _ if ON_TERMS.contains(&name) || numbers::is_function(name) => Some(Kind::Function),
        _ => UNSUPPORTED.contains(&name).then_some(Kind::Unsupported),
    }
}

pub(super) fn takes_numbers(name: &str) -> bool {
    numbers::is_function(name) && numbers::of_list(name).is_none()
}
