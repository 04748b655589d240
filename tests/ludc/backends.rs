//! The passes and the JIT against the unoptimised IR on the VM.

use std::collections::HashMap;

use ludc_compiler::Rules;
use ludc_grammar::Selection;
use ludc_ir::{Bounds, Class, Entry, Expr, Function, Op, Program, Table, Type, Var};
use ludc_runtime::{Backend, Executable, MAX_WORK, Machine, Position};

use crate::lockstep::{Coverage, Lockstep, compare_merged, compare_styles, machines};
use crate::support::{Folder, assert_has, examples, game, read};

const STEPS: &str = r#"
(players {(player N) (player S)})
(equipment {(board (square 3)) (piece "Pawn" Each (or (move Step Forward (to if:(is Empty (to)))) (move Step (directions {FL FR}) (to if:(is Enemy (who at:(to))) (apply (remove (to)))))))})
(start {(place "Pawn1" (sites Bottom)) (place "Pawn2" (sites Top))})
(play (forEach Piece))
(end (if (no Moves Next) (result Mover Win)))"#;

/// A move may not make a line of two, so many that are drawn are refused.
const GUARDED: &str = "
(play (do (move Add (to (sites Empty))) ifAfterwards:(not (is Line 2 Orthogonal))))
(end (if (no Moves Next) (result Mover Win)))";

const SLIDES: &str = r#"
(equipment {(board (square 3)) (piece "Rook" Each (move Slide Orthogonal (to if:(is Enemy (who at:(to))) (apply (remove (to))))))})
(start {(place "Rook1" {0 1}) (place "Rook2" {5 8})})
(play (forEach Piece))
(end {(if (no Pieces Next) (result Mover Win)) (if (= (count Moves) 5) (result Mover Draw))})"#;

const FLIPS: &str = r#"
(equipment {(board (rectangle 3 4)) (piece "Disc" Neutral (flips 1 2))})
(start {(place "Disc0" {5 2} state:1) (place "Disc0" {1 6} state:2)})
(play (forEach Site (sites Empty) (append (custodial (from (site)) (between if:(is Enemy (state at:(between))) (apply (allCombinations (add (piece "Disc0" state:(mover)) (to (site))) (flip (between))))) (to if:(is Friend (state at:(to))))))))
(end (if (all Passed) (byScore {(score P1 (count Sites in:(sites State 1))) (score P2 (count Sites in:(sites State 2)))})))"#;

/// Seven free sites on a board of two words, which is drawn from a list and has its lines tracked.
const WIDE_LINES: &str = r#"
(equipment {(board (square 9)) (piece "Disc" Each) (piece "Rock" Neutral)})
(start {(place "Rock0" (difference (sites Board) (sites {53 61 62 63 69 70 71 80}))) (place "Disc2" 80)})"#;

const WIDE_CONNECTION: &str = r#"
(equipment {(board (square 9)) (piece "Disc" Each) (piece "Rock" Neutral) (regions P1 {(sites {60 61}) (sites {78 79 80})}) (regions P2 {(sites {69 78}) (sites {71 80})})})
(start (place "Rock0" (difference (sites Board) (sites {60 61 69 70 71 78 79 80}))))
(end (if (is Connected Mover) (result Mover Win)))"#;

const CHECKS: &str = r#"
(define "Take" (to if:(is Enemy (who at:(to))) (apply (remove (to)))))
(equipment {(board (square 5)) (piece "King" Each (move Step (to if:(not (is Friend (who at:(to)))) (apply (remove (to)))))) (piece "Rook" Each (move Slide Orthogonal "Take")) (piece "Bishop" Each (move Slide Diagonal "Take"))})
(start {(place "King1" 2) (place "Rook1" 0) (place "Bishop1" 4) (place "King2" 22) (place "Rook2" 24) (place "Bishop2" 20)})
(play (do (forEach Piece) ifAfterwards:(not (is Threatened (id "King" Mover)))))
(end (if (no Moves Next) (result Mover Win)))"#;

const SURROUND: &str = r#"
(equipment {(board (square 12)) (piece "Disc" Each)})
(start (place "Disc2" (intersection (sites Phase 0) (expand (sites Bottom) steps:8))))
(play (move Add (to (sites Empty)) (then (enclose (from (last To)) Orthogonal (between if:(is Enemy (who at:(between))) (apply (remove (between))))))))
(end (if (is Line 7) (result Mover Win)))"#;

const RINGS: &str = r#"
(equipment {(board (hex 4)) (piece "Disc" Each)})
(end (if (or (is Loop) (is Connected 3 Corners)) (result Mover Win)))"#;

pub fn rules(text: &str) -> Rules {
    let compilation = ludc_compiler::compile(text, &Selection::default());
    compilation.rules.unwrap_or_else(|| panic!("{text}\n{:#?}", compilation.diagnostics))
}

pub fn program(text: &str) -> Program {
    rules(text).program
}

#[track_caller]
pub fn assert_lockstep(text: &str, plies: u64) -> Coverage {
    let outcome = Lockstep::of_rules(&rules(text), MAX_WORK).run(plies);
    outcome.unwrap_or_else(|difference| panic!("{difference}\n{text}"))
}

#[test]
fn all_agree_at_every_ply_and_in_playouts() {
    let own = [STEPS, GUARDED, SLIDES, FLIPS, WIDE_LINES, WIDE_CONNECTION, CHECKS, SURROUND, RINGS].map(game);
    let sheets = ["hanoi", "noughts", "switching"].map(|name| read(&format!("examples/rulesheets/{name}.hrf")));
    let mut all = Coverage::default();
    for text in examples().into_iter().map(|(_, text)| text).chain(own).chain(sheets) {
        let coverage = assert_lockstep(&text, 150);
        assert_eq!((coverage.positions, coverage.faults), (150, 0), "{text}");
        all += coverage;
    }
    assert!(all.playouts > 300, "{all:?}");
}

#[test]
fn all_agree_on_the_example_of_every_ludeme() {
    let mut all = Coverage::default();
    for example in crate::reference_examples::playable_examples() {
        let rules = ludc_compiler::compile(&example.text, &example.selection()).rules.unwrap();
        let outcome = Lockstep::of_rules(&rules, MAX_WORK).run(6);
        all += outcome.unwrap_or_else(|difference| panic!("{difference}\n{}", example.text));
    }
    assert!(all.positions > 3000 && all.playouts > 200, "{all:?}");
}

#[test]
fn ludemes_play_alike_on_whole_sets_and_site_by_site() {
    let own = [SLIDES, FLIPS, CHECKS, SURROUND].map(game);
    for text in &own {
        assert_eq!(compare_styles(text, &Selection::default(), 150), Ok(150), "{text}");
    }
    let mut positions = 0;
    for example in crate::reference_examples::playable_examples() {
        let outcome = compare_styles(&example.text, &example.selection(), 6);
        positions += outcome.unwrap_or_else(|difference| panic!("{difference}\n{}", example.text));
    }
    assert!(positions > 2000, "{positions}");
}

#[test]
fn merged_rules_play_as_the_players_own() {
    for (name, text) in examples() {
        let outcome = compare_merged(&text, &Selection::default(), 80);
        assert!(outcome.as_ref().is_ok_and(|&plies| plies > 0), "{name}: {outcome:?}");
    }
}

/// `LUDC_LOCKSTEP=1` takes every game of the library, in place of every twentieth.
#[test]
#[ignore = "needs ../shared"]
fn all_agree_on_the_library() {
    let step = std::env::var("LUDC_LOCKSTEP").map_or(20, |step| step.parse().unwrap());
    let (mut all, mut failures) = (Coverage::default(), Vec::new());
    for file in crate::support::library().into_iter().step_by(step) {
        let text = ludc_grammar::decode(&std::fs::read(&file).unwrap()).unwrap();
        let Some(rules) = ludc_compiler::compile(&text, &Selection::default()).rules else { continue };
        match compare_styles(&text, &Selection::default(), 60)
            .and_then(|_| compare_merged(&text, &Selection::default(), 60))
            .and_then(|_| Lockstep::of_rules(&rules, MAX_WORK).run(17))
        {
            Ok(coverage) => all += coverage,
            Err(difference) => failures.push(format!("{}: {difference:.400}", file.display())),
        }
    }
    eprintln!("{all:?}");
    assert!(failures.is_empty() && all.playouts > 0, "{failures:#?}");
}

/// The chances that each player wins, and the expected number of plies, when every move is as likely as any other.
fn exact(machine: &mut Machine, known: &mut HashMap<Position, [f64; 3]>) -> [f64; 3] {
    let (position, mut moves) = (machine.position(), Vec::new());
    if let Some(&values) = known.get(&position) {
        return values;
    }
    machine.legal_moves(&mut moves).unwrap();
    let [first, second] = [1, 2].map(|player| machine.doubled_rank(player).unwrap());
    let mut values =
        if moves.is_empty() { [f64::from(first < second), f64::from(second < first), 0.0] } else { [0.0, 0.0, 1.0] };
    for &chosen in &moves {
        machine.load(&position);
        machine.apply(chosen).unwrap();
        values.iter_mut().zip(exact(machine, known)).for_each(|(value, after)| *value += after / moves.len() as f64);
    }
    known.insert(position, values);
    values
}

/// Compares many playouts on each back end with the exact chances.
#[track_caller]
pub fn assert_uniform(text: &str) {
    const GAMES: f64 = 40_000.0;
    let mut machines = machines(&program(text));
    machines[0].start().unwrap();
    let [first, second, plies] = exact(&mut machines[0], &mut HashMap::default());
    assert!(first > 0.02 && second > 0.02, "both sides have a chance in {text}");
    for machine in &mut machines {
        let totals = machine.start().and_then(|()| machine.playouts(GAMES as u64)).unwrap();
        // Each margin is four standard errors or more.
        let measured = [(totals.wins[0], first, 0.01), (totals.wins[1], second, 0.01), (totals.plies, plies, 0.05)];
        for (count, expected, margin) in measured {
            assert!((count as f64 / GAMES - expected).abs() < margin, "{totals:?}, not {expected}, in {text}");
        }
    }
}

#[test]
fn playouts_are_uniform_over_the_legal_moves() {
    let swap = format!("(meta (swap)){WIDE_LINES}");
    for text in ["", STEPS, GUARDED, SLIDES, FLIPS, WIDE_LINES, WIDE_CONNECTION, &swap].map(game) {
        assert_uniform(&text);
    }
}

#[test]
fn threads_do_not_change_the_results() {
    let folder = Folder::with(game(WIDE_LINES));
    let totals = |threads: u32| {
        let run = folder.run(&format!("bench Demo.lud --json --playouts 5003 --seed 3 --threads {threads}"));
        let report: serde_json::Value = serde_json::from_str(&run.out).unwrap();
        ["playouts", "plies", "wins", "draws"].map(|field| report[field].clone())
    };
    assert_eq!(totals(1)[0], 5003);
    assert_eq!(totals(1), totals(3));
    assert_eq!(folder.run("perft Demo.lud 4 --threads 3").out, folder.run("perft Demo.lud 4").out);
}

#[test]
fn explain_says_why_a_rule_stayed_a_loop() {
    let explained = |parts| Folder::with(game(parts)).run("bench Demo.lud --explain --seconds 0").out;
    assert_has(&explained(STEPS), "(forEach Piece)\n    set algebra");
    assert_has(&explained(SLIDES), "(forEach Piece)\n    a loop: each piece has its own rays");
}

/// The part of the program's text that starts with `title`.
fn section(program: &Program, title: &str) -> String {
    let text = program.text(&|_| None);
    text.split("\n\n").find(|section| section.starts_with(title)).unwrap_or_default().trim_end().to_owned()
}

/// The text of a game's optimised playout loop.
pub fn playout_loop(text: &str) -> String {
    let [_, optimised, _] = machines(&program(text));
    section(optimised.executable().program(), "fn playouts")
}

#[test]
fn playout_loops() {
    for (name, parts) in
        [("batches", STEPS), ("redrawing", GUARDED), ("lines", WIDE_LINES), ("connection", WIDE_CONNECTION)]
    {
        crate::support::assert_snapshot("playouts", name, &playout_loop(&game(parts)));
    }
}

/// Reads a table of ten numbers, at an index that the start sets to `index`.
fn reading_at(index: i64, claimed: Bounds, read: impl Fn(Expr) -> Expr) -> (Program, Var) {
    let mut program = crate::random_ir::random_program(0);
    let (var, result) =
        (program.vars.add("index", Type::Int, Class::State), program.vars.add("player", Type::Int, Class::Bound));
    program.vars[var].bounds = claimed;
    let body = Table::of_ints("tens", (0..10).map(|at| 10 * at), -1).lookup(read(var.get()));
    program.turns.clear();
    program.functions =
        vec![Function::entry(Entry::Start, vec![], var.set(index)), Function::entry(Entry::Agent, vec![result], body)];
    (program, var)
}

fn started(program: &Program) -> Machine {
    let mut machine = Machine::new(&Executable::new(program, Backend::fastest()).unwrap());
    machine.start().unwrap();
    machine
}

#[test]
fn machine_code_trusts_nothing_that_its_caller_claims() {
    const FAR: i64 = 1 << 30;
    let small = Bounds::below(10);
    assert_eq!(started(&reading_at(FAR, small, |index| index).0).agent(1).map(|found| found as i64), Ok(-1));

    let promised = |index: Expr| index.unary(Op::Within(small));
    assert_eq!(started(&reading_at(7, Bounds::ANY, promised).0).agent(1).map(|found| found as i64), Ok(70));
    assert_has(
        &started(&reading_at(FAR, Bounds::ANY, promised).0).agent(1).map(|found| found as i64).unwrap_err().message,
        "misjudged",
    );

    let picked = |index: Expr| Expr::new(Op::Pick, [index.single(), 0.into()]);
    assert_has(
        &started(&reading_at(FAR, Bounds::ANY, picked).0).agent(1).map(|found| found as i64).unwrap_err().message,
        "misjudged",
    );

    // The board has nine sites, so this shift leaves none.
    let shifted = |index: Expr| index.single().shifted(40).nth(0);
    assert_eq!(
        started(&reading_at(3, small, |index| shifted(index).plus(1)).0).agent(1).map(|found| found as i64),
        Ok(0)
    );

    let (mut ill_typed, var) = reading_at(0, small, |index| index);
    ill_typed.functions[0].body = var.set(Expr::no_sites());
    assert!(matches!(Executable::new(&ill_typed, Backend::Vm), Err(ludc_runtime::Error::Invalid(_))));
}

#[test]
#[should_panic = "another game"]
fn a_position_that_breaks_a_bound_is_not_loaded() {
    let [near, far] = [7, 1 << 30].map(|index| started(&reading_at(index, Bounds::below(10), |index| index).0));
    let mut near = near;
    near.load(&far.position());
}
