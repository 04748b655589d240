//! Tests each pass from the files in `tests/ir/`.
//!
//! A file is a program, a line `=== after PASS…`, and what those passes must make of it. `.ci/bless` writes that part.

use std::path::{Path, PathBuf};

use ludc_ir::{Entry, Program};
use ludc_passes::{Level, assemble, pass_names, run_passes};
use ludc_runtime::{Backend, Executable, Machine};

const DIVIDER: &str = "\n=== after ";
/// These act only on a program of tens of thousands of nodes. The lockstep test of the library covers them.
const TOO_LARGE_FOR_A_FILE: [&str; 2] = ["merge_effects", "merge_similar"];

struct Case {
    path: PathBuf,
    before: String,
    passes: String,
    after: String,
}

fn cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ir");
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (before, rest) =
            text.split_once(DIVIDER).unwrap_or_else(|| panic!("{path:?} has no line `=== after PASS`"));
        let (passes, after) = rest.split_once('\n').unwrap_or((rest, ""));
        Case { before: before.to_owned(), passes: passes.to_owned(), after: after.to_owned(), path }
    };
    std::fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

/// The counts of move sequences, or the fault that stops them. A program with no turn has none.
fn counts(program: &Program) -> Vec<Result<u64, String>> {
    let executable = Executable::new(&assemble(program.clone(), Level::None), Backend::Vm).unwrap();
    let count = |depth| {
        let mut machine = Machine::new(&executable);
        program.entry(Entry::Start).map(|_| machine.start()).transpose().map_err(|fault| fault.message)?;
        machine.perft(depth).map_err(|fault| fault.message)
    };
    (1..=3).filter(|_| !program.turns.is_empty()).map(count).collect()
}

#[test]
fn each_file_becomes_what_it_says() {
    let mut failures = Vec::new();
    for Case { path, before, passes, after } in cases() {
        let original = ludc_ir_parser::parse(&before).unwrap_or_else(|error| panic!("{path:?}\n{error}"));
        let mut program = original.clone();
        run_passes(&mut program, passes.split_whitespace())
            .unwrap_or_else(|name| panic!("{path:?}: there is no pass `{name}`"));
        assert_eq!(ludc_ir::verify(&program), Ok(()), "{path:?}");
        assert_eq!(counts(&program), counts(&original), "{path:?} plays differently");

        let text = program.whole_text();
        assert_ne!(text, original.whole_text(), "{path:?}: the passes change nothing");
        if std::env::var_os("LUDC_BLESS").is_some() {
            std::fs::write(&path, format!("{before}{DIVIDER}{passes}\n{text}")).unwrap();
        } else if text != after {
            failures.push(format!("{path:?} now becomes\n{text}"));
        }
    }
    assert!(failures.is_empty(), "{}\nIf that is right, run with LUDC_BLESS=1.", failures.join("\n"));
}

#[test]
fn every_pass_has_a_file() {
    let cases = cases();
    let is_tested = |name: &&str| cases.iter().any(|case| case.passes.split_whitespace().next_back() == Some(name));
    let untested: Vec<&str> =
        pass_names().filter(|name| !is_tested(name) && !TOO_LARGE_FOR_A_FILE.contains(name)).collect();
    assert!(untested.is_empty(), "no file in tests/ir ends its list of passes with {untested:?}");
}
