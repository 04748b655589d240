//! The example of each ludeme and built-in define: a few lines of a game, and the play that is expected of it.
//!
//! They are read from `compiler/examples/`, whose format `docs/testing.md` describes. The reference shows them, and
//! `tests/ludc/reference_examples.rs` runs them.

use std::sync::LazyLock;

use crate::signature::{Form, table};

/// How to read an example, and how to make a whole game of it.
pub const EXAMPLES_GUIDE: &str = include_str!("../../examples/README.md");

macro_rules! families {
    ($($folder:literal: $($family:literal)*;)*) => {
        &[$($(include_str!(concat!("../../examples/", $folder, "/", $family, ".txt")),)*)*]
    };
}

const FAMILIES: &[&str] = families! {
    "ludemes": "board" "bool" "cards" "clauses" "directions" "dominoes" "equipment" "int" "ints" "lookahead" "moves" "naming"
        "puzzle" "pyramid" "range" "rules" "sites";
    "defines": "boards" "captures" "chains" "dice" "endings" "hops" "mancala" "pieces" "position" "setup" "sites"
        "steps" "tracks" "turns" "walks";
};

/// One example, which may serve several ludemes that are only ever used together.
#[derive(Default)]
pub struct Example {
    pub headings: Vec<Heading>,
    /// What this spelling does, if the ludeme's own comment covers several spellings. Otherwise it is empty.
    pub description: String,
    /// The parts of the game, and the lines of the script.
    pub text: String,
}

/// Names what an example is about: `is Line`, `if: -> <int>` or `"StepToEmpty"`.
#[derive(Clone, Copy)]
pub struct Heading(pub &'static str);

impl Heading {
    /// The built-in define that it names, if it names one.
    pub fn define(self) -> Option<&'static str> {
        self.0.strip_prefix('"')?.strip_suffix('"')
    }

    /// The forms that it fits, of which there should be one. Text after a colon chooses among the forms of one
    /// spelling: it is any part of the signature, written as `(if <bool> <int> <int>) -> <int>`.
    pub fn forms(self) -> impl Iterator<Item = &'static Form> {
        let (spelling, part) = self.0.split_once(": ").unwrap_or((self.0, ""));
        let head = spelling.split(' ').next().unwrap_or_default();
        table()
            .forms(head)
            .iter()
            .filter(move |form| form.spelling == spelling)
            .filter(move |form| format!("{form} -> {}", form.ludeme.returns).contains(part))
    }
}

/// Every example, family by family.
pub fn examples() -> &'static [Example] {
    static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(|| FAMILIES.iter().flat_map(|text| read(text)).collect());
    &EXAMPLES
}

fn read(family: &'static str) -> Vec<Example> {
    let lines: Vec<&str> = family.lines().collect();
    lines.split(|line| line.is_empty()).filter(|paragraph| !paragraph.is_empty()).map(read_example).collect()
}

fn read_example(lines: &[&'static str]) -> Example {
    let mut example = Example::default();
    for line in lines {
        if let Some(heading) = line.strip_prefix("== ") {
            example.headings.push(Heading(heading));
        } else if let Some(description) = line.strip_prefix("> ") {
            example.description.extend([description, "\n"]);
        } else {
            example.text.extend([line, "\n"]);
        }
    }
    example
}

/// The example that is filed under a form.
pub fn example_of_form(form: &Form) -> Option<&'static Example> {
    example_under(|heading| {
        heading.0.starts_with(form.spelling) && heading.forms().any(|named| std::ptr::eq(named, form))
    })
}

/// The example that is filed under a built-in define.
pub fn example_of_define(name: &str) -> Option<&'static Example> {
    example_under(|heading| heading.define() == Some(name))
}

fn example_under(is_wanted: impl Fn(Heading) -> bool) -> Option<&'static Example> {
    examples().iter().find(|example| example.headings.iter().copied().any(&is_wanted))
}
