//! A rule that fails in play stops the game at its line, however the game was compiled.

use std::path::PathBuf;

use ludc::{Backend, Error, Game, Options};
use ludc_runtime::MAX_WORK;

use crate::backends::{assert_lockstep, rules};
use crate::lockstep::machines;
use crate::support::{Folder, assert_has, game, library};

const WAYS: [&str; 3] = ["--unoptimised --backend vm", "--backend vm", "--backend jit"];
const ZERO: &str = "(score P2)";

/// `at` is the start of the text that the error must point at.
#[track_caller]
fn assert_stops(text: &str, command: &str, message: &str, at: &str) {
    let run = Folder::with(text).run(command);
    let line = 1 + text[..text.find(at).unwrap()].matches('\n').count();
    assert_eq!(run.status, 1, "{command}\n{text}\n{}{}", run.out, run.err);
    [&format!("Demo.lud:{line}:"), "[E0301]", message].iter().for_each(|part| assert_has(&run.err, part));
}

#[test]
fn a_fault_stays_when_its_value_is_not_needed() {
    let ratio = format!("(/ 6 {ZERO})");
    let adding = |then: String| format!("(play (move Add (to (sites Empty)) (then {then})))");
    let cases = [
        format!("(end (if (< 1 {ratio}) (result Mover Win)))"),
        format!("(end (if (= 0 (* 0 {ratio})) (result Mover Win)))"),
        format!("(end (if (and (= 1 {ratio}) False) (result Mover Win)))"),
        format!("(end (if (= {ratio} {ratio}) (result Mover Win)))"),
        adding(format!("(set Var \"Unread\" {ratio})")),
        adding(format!("(if (= 1 {ratio}) (set Counter 1) (set Counter 1))")),
        format!("(play (move Add (to (sites Empty) if:(and (< {ratio} (to)) (is Occupied (to))))))"),
        format!("(play (or (move Add (to (sites Empty))) (if (can Move (move Add (to {ratio}))) (move Add (to 99)))))"),
        format!("(start (set Amount P1 {ratio}))"),
    ];
    for text in cases.map(|parts| game(&parts)) {
        for way in WAYS {
            assert_stops(&text, &format!("perft Demo.lud 2 {way}"), "divides by zero", &ratio);
            assert_stops(&text, &format!("bench Demo.lud --playouts 1 {way}"), "divides by zero", &ratio);
        }
        assert!(assert_lockstep(&text, 4).faults > 0, "{text}");
    }
}

#[test]
fn a_search_for_a_site_stops_before_one_that_would_fault() {
    let text =
        game("(end (if (all Sites (sites Board) if:(= 9 (/ 8 (- (+ 4 (score P1)) (site))))) (result Mover Win)))");
    for way in WAYS {
        assert_has(&Folder::with(&text).run(&format!("perft Demo.lud 2 {way}")).out, "72");
    }
}

#[test]
fn each_limit_in_play_has_a_line() {
    let looks_at_itself = "(if (can Move (forEach Piece)) (move Step (to if:(is Empty (to)))))";
    let recursion = format!(
        "(equipment {{(board (square 3)) (piece \"Disc\" Each {looks_at_itself})}})\n(start (place \"Disc1\" 0))\n(play (forEach Piece))"
    );
    let many = |most: u32, moves: &str| format!("(forEach Value min:1 max:{most} {moves})");
    let remembering = format!("(play (move Pass (then {})))", many(70_000, "(remember Value \"Unread\" (value))"));
    let batches = format!("(play {})", many(70_000, "(move Add (to (% (value) 9)))"));
    let moves = format!(
        "(equipment {{(board (square 12)) (piece \"Disc\" Each)}})\n(play {})",
        many(9000, "(move Add (to (sites Empty)))")
    );
    let cases = [
        (recursion, "200 deep", "(can Move", &WAYS[..]),
        (remembering, "a list has more than 65536 items", "(remember Value", &WAYS[..]),
        (batches, "65536 batches", "(forEach Value", &WAYS[..]),
        (moves, "1000000 moves", "(rules", &WAYS[1..]),
    ];
    for (parts, message, at, ways) in cases {
        ways.iter().for_each(|way| assert_stops(&game(&parts), &format!("perft Demo.lud 2 {way}"), message, at));
    }
}

#[test]
fn a_rulesheet_that_is_stuck_has_a_line() {
    let sheet = "role(robot)\nbase(on)\nbase(control(robot))\naction(press)\ninit(control(robot))\n\
                 legal(press) :- ~on\npress :: on\ngoal(robot,0)\nterminal :- on & ~on\n";
    assert_stops(sheet, "perft Demo.lud 3", "no legal action", "legal(press)");
}

/// Each loop is within its own limit.
fn nested(inner: &str) -> String {
    (0..3).fold(inner.to_owned(), |inner, _| format!("(forEach Value min:(abs (value)) max:(+ 9000 (value)) {inner})"))
}

#[test]
fn one_move_has_one_budget_of_work() {
    let seldom = "(move Add (to (value) if:(= (count Moves) (+ 77 (value)))))";
    let counting = "(set Score P1 (+ (* 3 (score P1)) (value)))";
    let read = "\n(end (if (= 5 (+ (score P1) (counter))) (result Mover Win)))";
    let guard = "(forEach Value min:1 max:9000 (forEach Value min:(value) max:(+ 900 (value)) (move Add (to 0 if:(= (% (* (value) (value)) 4) (+ 2 (% (last To) 2)))))))";
    let wide = "(equipment {(board (square 30)) (piece \"Disc\" Each)})\n";
    let cases = [
        format!("(play {})", nested(seldom)),
        format!("(start {}){read}", nested(counting)),
        format!("(play (move Pass (then {}))){read}", nested("(if (= 2 (% (* (value) (value)) 4)) (addScore P1 1))")),
        // No one guard is too much, but all of them together are.
        format!("{wide}(play (do (move Add (to (sites Empty))) ifAfterwards:(can Move {guard})))"),
    ];
    for text in cases.map(|parts| game(&parts)) {
        for command in ["perft Demo.lud 2", "bench Demo.lud --playouts 1"] {
            assert_stops(&text, command, "more than 1000000000 steps of work", "(forEach Value");
        }
    }
}

#[test]
fn a_playout_gives_each_move_its_own_budget() {
    let text = game(
        "(play (move Pass (then (forEach Value min:1 max:(+ 900 (count Moves)) (set Counter (value))))))\n\
         (end (if (and (= 500 (count Moves)) (or (all Passed) (= 5 (counter)))) (result Mover Win)))",
    );
    for machine in machines(&rules(&text).program) {
        let (program, backend) = (machine.executable().program(), machine.executable().backend());
        let plies = |budget| {
            let mut machine =
                ludc_runtime::Machine::new(&ludc_runtime::Executable::with_budget(program, backend, budget).unwrap());
            machine.start().and_then(|()| machine.playouts(3)).map(|totals| totals.plies).ok()
        };
        assert_eq!([plies(1_000), plies(200_000)], [None, Some(1500)]);

        // Such a game can be stopped between two moves, so its one winner is never reached.
        let mut machine = ludc_runtime::Machine::new(machine.executable());
        let winners =
            [false, true].map(|cancelled| machine.start().and_then(|()| machine.playout_unless(&cancelled.into())));
        assert_eq!(winners, [Ok(0b10), Ok(0)]);
    }
}

#[test]
fn distances_on_the_largest_board_are_found_in_play() {
    let text = game(
        "(equipment {(board (square 64)) (piece \"Disc\" Each)})\n\
         (play (move Add (to (if (= 0 (count Moves)) (sites {130}) (sites Distance from:(last To) (exact (+ 2 (count Moves))))))))\n\
         (end (if (= 5 (count Steps (last To) 0)) (result Mover Win)))",
    );
    let mut state = Game::compile(&text).unwrap().start(0).unwrap();
    state.play(state.find_move("C3").unwrap()).unwrap();
    // The board's corner cuts the ring three steps from C3 down to six sites of a row, and five more of a column.
    assert_eq!((state.mover(), state.legal_moves().len()), (Some(2), 11));
    state.play(state.find_move("F1").unwrap()).unwrap();
    assert_eq!(state.ranks(), Some(&[2.0, 1.0][..]));
}

#[test]
fn a_deep_game_needs_no_large_stack() {
    let chain: String = (0..9000).map(|item| format!("(+ {item} (count Moves)) ")).collect();
    let nest = (0..90).fold("(count Moves)".to_owned(), |inner, _| format!("(if (is Full) 0 (+ 1 {inner}))"));
    let cases = [
        format!(
            "(equipment {{(board (square 25)) (piece \"Disc\" Each)}})\n(end (if (is In 8999 (array {{{chain}}})) (result Mover Win)))"
        ),
        format!("(end (if (= 91 {nest}) (result Mover Win)))"),
        "(equipment {(board (square 3)) (regions \"Loop\" (sites \"Loop\"))})\n(play (move Add (to (sites \"Loop\"))))"
            .to_owned(),
    ];
    let play = |text: &str| -> Result<Option<usize>, Error> {
        let mut state = Game::compile_with(text, &Options::default().backend(Backend::Jit))?.start(0)?;
        state.play(state.legal_moves()[0])?;
        Ok(state.mover())
    };
    let work =
        move || cases.map(|parts| play(&game(&parts)).map_err(|error| error.to_string().contains("1000 levels")));
    let movers = std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
    assert_eq!(movers, [Ok(None), Ok(None), Err(true)]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_game_compiles_in_little_address_space() {
    let (folder, line) =
        (Folder::with(game("")), format!("ulimit -v 200000; exec {} perft Demo.lud 2", env!("CARGO_BIN_EXE_ludc")));
    let output = std::process::Command::new("sh").args(["-c", &line]).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success() && output.stdout.ends_with(b"72\n"), "{output:?}");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_vm_takes_over_where_executable_memory_is_denied() {
    use std::os::unix::process::CommandExt;

    let folder = Folder::with(game(""));
    let mut command = folder.command("bench Demo.lud --playouts 100 --json --backend jit");
    let deny = || {
        // SAFETY: it takes only numbers, and touches no memory.
        let status = unsafe {
            libc::prctl(libc::PR_SET_MDWE, libc::PR_MDWE_REFUSE_EXEC_GAIN as libc::c_ulong, 0_u64, 0_u64, 0_u64)
        };
        if status == 0 { Ok(()) } else { Err(std::io::Error::last_os_error()) }
    };
    // SAFETY: the closure makes one system call.
    let Ok(denied) = unsafe { command.pre_exec(deny) }.output() else {
        return eprintln!("not tested: Linux can deny executable memory in this way only from 6.3");
    };
    let report = |json: &[u8]| serde_json::from_slice::<serde_json::Value>(json).unwrap();
    let allowed = report(folder.run("bench Demo.lud --playouts 100 --json --backend jit").out.as_bytes());
    assert!(denied.status.success(), "{denied:?}");
    assert_eq!(report(&denied.stdout)["wins"], allowed["wins"]);
}

/// It prints the heaviest moves, which `docs/limits.md` quotes. `LUDC_HEAVIEST=''` takes every game of the library, in
/// place of those that were the heaviest when that was last done.
#[test]
#[ignore = "needs ../shared"]
fn the_budget_is_far_above_the_heaviest_move_of_the_library() {
    let mut heaviest = Vec::new();
    let names =
        std::env::var("LUDC_HEAVIEST").unwrap_or("chex skirt tai-shogi kriegsspiel samurai-sudoku trax".to_owned());
    let is_wanted =
        |file: &PathBuf| names.is_empty() || names.split(' ').any(|name| file.ends_with(format!("{name}.lud")));
    for file in library().into_iter().filter(is_wanted) {
        let text = ludc_grammar::decode(&std::fs::read(&file).unwrap()).unwrap();
        let Some(rules) = ludc_compiler::compile(&text, &Default::default()).rules else { continue };
        let mut program = rules.program;
        ludc_passes::optimise(&mut program, ludc_passes::Level::Full);
        let program = ludc_passes::assemble(program, ludc_passes::Level::Full);
        let executable = ludc_runtime::Executable::new(&program, ludc_runtime::Backend::Vm).unwrap();
        let (mut machine, mut most, mut legal) = (ludc_runtime::Machine::new(&executable), 0, Vec::new());
        for ply in 0..1000 {
            let random = ludc_ir::Binary::Mix.apply(ply, 1) as usize;
            let moved = match random.checked_rem(legal.len()) {
                Some(at) => machine.apply(legal[at]),
                None => machine.start(),
            };
            most = most.max(machine.work_done());
            if moved.and_then(|()| machine.legal_moves(&mut legal)).is_err() {
                legal.clear();
            }
            most = most.max(machine.work_done());
        }
        heaviest.push((most, file.file_stem().unwrap().to_owned()));
    }
    heaviest.sort();
    heaviest.reverse();
    eprintln!("{:?}", heaviest.iter().take(8).collect::<Vec<_>>());
    assert!(heaviest[0].0 > 0 && heaviest[0].0 < MAX_WORK / 10);
}
