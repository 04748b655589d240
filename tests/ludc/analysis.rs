//! `analyze` and `diff`. Nearly all of these play a fixed number of games, so that no result depends on the clock.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, example, game, read};

const QUICK: &str = "--player mcts --games 20 --iterations 64";

fn json(folder: &Folder, line: &str) -> Value {
    let run = folder.run(line);
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"))
}

fn report(text: &str, flags: &str) -> Value {
    json(&Folder::with(text), &format!("analyze Demo.lud --json {flags}"))
}

fn known(name: &str) -> String {
    read(&format!("benches/verdicts/{name}.lud"))
}

fn number(estimate: &Value) -> f64 {
    estimate["value"].as_f64().unwrap_or_else(|| panic!("{estimate}"))
}

fn all(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn analysis_finds_the_known_rates_and_a_draw_that_replays() {
    let folder = Folder::with(example("TicTacToe"));
    let report = json(&folder, "analyze Demo.lud --games 30 --iterations 10000 --learn 0.2 --json --save games");
    for (rate, exact) in [(&report["random"]["wins"][0], 737.0 / 1260.0), (&report["random"]["draws"], 8.0 / 63.0)] {
        assert!((rate["low"].as_f64().unwrap()..rate["high"].as_f64().unwrap()).contains(&exact), "{rate}");
    }
    assert_eq!(report["skilled"]["draws"]["value"], 1.0);
    assert_has(&folder.run("play Demo.lud --load games/Demo-first-draw.json").out, "Draw");
}

#[test]
fn analysis_names_unused_rules_and_outlives_a_broken_file() {
    let text = game("(end {(if (is Line 3) (result Mover Win)) (if (= 99 (count Moves)) (result Mover Loss))})");
    let folder = Folder::with(text.replace("Demo", "<script>=1"));
    folder.write("Broken.lud", "(game");
    let run = folder.run("analyze Broken.lud Demo.lud --games 2 --iterations 5 --learn 0 --json --html report.html");
    let rows: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(run.status == 1 && rows[0]["error"].is_string(), "{run:?}");
    assert_eq!(rows[1]["unused_rules"][0]["line"], 6);
    assert!(!folder.read("report.html").contains("<script>"));
}

#[test]
fn diff_finds_the_shortest_line_or_says_how_far_it_looked() {
    let folder = Folder::with(game(""));
    folder.write("Short.lud", game("(end (if (is Line 2) (result Mover Win)))"));
    assert_has(&folder.run("diff Demo.lud Short.lud --seconds 2").out, "after 3 moves");
    assert_has(&folder.run("diff Demo.lud Demo.lud --seconds 0.5").out, "No difference");
}

#[test]
fn a_small_game_is_solved_whatever_the_players_make_of_it() {
    for (text, kind, seat) in [(known("Nim"), "win", json!(2)), (example("TicTacToe"), "draw", json!(null))] {
        let report = report(&text, "--player mcts --games 100 --iterations 64");
        assert_eq!((&report["verdict"]["kind"], &report["verdict"]["seat"]), (&json!(kind), &seat));
        assert_has(report["findings"][0].as_str().unwrap(), "Proved");
    }
}

#[test]
fn weak_players_settle_nothing() {
    let report = report(&known("Hex"), "--player mcts --games 100 --iterations 4");
    assert_eq!(report["verdict"]["doubt"], "weak-players");
    assert_eq!(all(&report["ladder"], "iterations"), [1, 2, 4]);
}

#[test]
fn only_a_game_of_chance_can_be_found_even() {
    let luck = report(&known("Luck"), "--player mcts --games 500 --iterations 32");
    assert_eq!(luck["verdict"]["kind"], "even");
    assert_has(&luck["findings"].to_string(), "luck decides");
    assert_eq!(luck["unused_rules"], json!([]));
    let loaded = known("Luck").replace("(count Pips)", "(+ (count Pips) (if (is Mover P2) 1 0))");
    let verdict = &report(&loaded, "--player mcts --games 60 --iterations 32")["verdict"];
    assert_eq!((&verdict["kind"], &verdict["seat"]), (&json!("advantage"), &json!(2)));
    let hex = report(&known("Hex"), "--player mcts --games 300 --iterations 100");
    assert!(["unsettled", "advantage"].contains(&hex["verdict"]["kind"].as_str().unwrap()), "{}", hex["verdict"]);
    assert!(hex["depth"]["low"].as_f64() > Some(0.0), "{}", hex["depth"]);
}

#[test]
fn players_with_an_evaluation_do_not_repeat_one_game() {
    let report = report(&known("Hex"), "--player alpha-beta --learn 0.3 --games 30 --iterations 300");
    assert!(report["skilled"]["lengths"].as_object().unwrap().len() > 4, "{}", report["skilled"]["lengths"]);
}

/// Only the last of twelve moves counts, or only the first.
#[test]
fn the_feel_tells_a_late_decision_from_an_early_one() {
    let feel = |deciding_move: u32| {
        let score = format!(
            "(if (= (count Moves) {deciding_move}) (set Score Mover (if (< (value Random (range 1 10)) 6) 3 -3)))"
        );
        let text = game(&format!(
            "(equipment {{(board (rectangle 3 4)) (piece \"Disc\" Each)}})\n\
            (play (move Add (to (sites Empty)) (then {score})))\n(end (if (is Full) (byScore)))"
        ));
        report(&text, "--player mcts --games 30 --iterations 400")["feel"].clone()
    };
    let (early, late) = (feel(1), feel(12));
    assert!(number(&early["decided_at"]) < 0.3 && number(&late["decided_at"]) > 0.9, "{early} {late}");
    assert_eq!((number(&early["comebacks"]), number(&early["margin"])), (0.0, 3.0));

    assert_eq!((all(&early["endings"], "line"), number(&early["endings"][0]["share"])), (vec![json!(6)], 1.0));
}

#[test]
fn a_choice_is_real_only_if_some_move_is_worse() {
    let share = |text: &str| number(&report(text, "--learn 0.3 --games 20 --iterations 500")["feel"]["real_choices"]);
    let (always_drawn, noughts) =
        (share(&game("(end (if (is Full) (result All Draw)))")), share(&example("TicTacToe")));
    assert!(always_drawn < 0.05 && noughts > 0.15, "{always_drawn} {noughts}");
}

#[test]
fn a_count_is_made_after_each_move_and_may_use_defines() {
    let text = game("(define \"Late\" (> (count Moves) #1))\n(end (if (is Full) (result All Draw)))");
    let folder = Folder::with(text);
    let count = |expression: &str| {
        let line = format!("analyze Demo.lud --json {QUICK} --count");
        folder.command(&line).arg(expression).output().unwrap()
    };
    for (expression, times) in [("(\"Late\" 6)", 3.0), ("(is Mover P1)", 5.0), ("(= (last To) 4) // the centre", 1.0)] {
        let report: Value = serde_json::from_slice(&count(expression).stdout).unwrap();
        assert_eq!(number(&report["counts"][0]["per_game"]), times, "{expression}");
    }
    for (expression, reason) in [
        ("(is Ful)", "did you mean `Full`"),
        ("(count Moves)", "number"),
        ("True True", "one test"),
        ("(is Full", "cannot count"),
    ] {
        let run = count(expression);
        assert!(!run.status.success());
        assert_has(&String::from_utf8_lossy(&run.stdout), reason);
    }
}

#[test]
fn coverage_names_the_outermost_branch_that_is_never_taken() {
    let then = "(and (if (> (count Moves) 50) (if (is Full) (addScore Mover 1))) (if (is Mover P1) (addScore Mover 2) (addScore Mover 3)))";
    let text = game(&format!("(play (move Add (to (sites Empty)) (then {then})))"));
    let coverage = &report(&text, QUICK)["coverage"];
    assert_eq!(all(&coverage["unused"], "kind"), ["holds"]);
    assert_has(coverage["unused"][0]["text"].as_str().unwrap(), "(if (> (count Moves) 50)");
    let no_enemy = "(play (move Add (to (sites Empty)) (then (forEach Site (sites Around (last To) if:(> (count at:(to)) 1)) (remove (site))))))";
    assert_eq!(all(&report(&game(no_enemy), QUICK)["coverage"]["unused"], "kind"), ["happens"]);
    assert_eq!(report(&example("Catchup"), "--player mcts --games 4 --iterations 8")["coverage"]["unused"], json!([]));
}

#[test]
fn openings_are_merged_only_by_symmetries_that_keep_the_rules() {
    let sizes = |report: &Value| {
        all(&report["openings"], "moves").iter().map(|moves| moves.as_array().unwrap().len()).collect::<Vec<_>>()
    };
    let noughts = report(&example("TicTacToe"), "--player mcts --games 100 --iterations 64");
    assert_eq!((sizes(&noughts), all(&noughts["openings"], "proved")), (vec![1, 4, 4], vec![json!("draw"); 3]));
    // Hex may be turned half round, but a reflection would exchange the players' sides.
    let hex = report(&known("Hex").replace("<7>", "<3>"), "--player mcts --games 100 --iterations 100");
    assert_eq!(sizes(&hex).len(), 5);
    assert_eq!(all(&hex["openings"], "proved").iter().filter(|proved| *proved == "win").count(), 3);
}

#[test]
fn each_way_to_break_a_game_comes_with_a_saved_game() {
    let board = "(equipment {(board (square 4)) (piece \"Disc\" Each)})";
    let broken = [
        ("copying", format!("{board}\n(end (if (is Line 2 Orthogonal) (result Mover Loss)))\n(play (move Add (to (sites Empty))))")),
        ("passing", format!("{board}\n(play (or (move Add (to (sites Empty))) (move Pass)))\n(end (if (is Line 2) (result Mover Loss)))")),
        ("no-move", "(play (if (or (is Mover P1) (> (count Moves) 1)) (move Add (to (sites Empty)))))".to_owned()),
        ("short-win", board.to_owned()),
        ("cycle", "(start {(place \"Disc1\" 0) (place \"Disc2\" 8)})\n(play (forEach Piece (move Step (to if:(is Empty (to))))))\n\
            (end (if (is In 4 (sites Occupied by:Mover)) (result Mover Loss)))".to_owned()),
    ];
    for (name, parts) in broken {
        let folder = Folder::with(game(&parts));
        let games = if name == "cycle" { 1 } else { 100 };
        let report = json(
            &folder,
            &format!("analyze Demo.lud --json --player mcts --games {games} --iterations 64 --save games"),
        );
        assert!(all(&report["flaws"], "name").contains(&json!(name)), "{name}: {}", report["flaws"]);
        assert_eq!(folder.run(&format!("render Demo.lud --load games/Demo-{name}.json -o end.svg")).status, 0);
    }
    assert_eq!(report(&known("Hex"), QUICK)["flaws"], json!([]));
}

#[test]
fn a_sweep_has_one_player_and_reports_only_real_differences() {
    let option = "(option \"Line\" <Line> args:{<n>} {(item \"Three\" <3> \"\")* (item \"Again\" <3> \"\") (item \"Four\" <4> \"\") (item \"Bad\" <(nothing)> \"\")})";
    let folder = Folder::with(game(&format!(
        "{option}\n(equipment {{(board (square 5)) (piece \"Disc\" Each)}})\n(end (if (is Line <Line>) (result Mover Win)))"
    )));
    let run = folder.run(&format!("analyze Demo.lud --sweep Line {QUICK} --json --html report.html"));
    let rows: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(rows[3]["error"].is_string());
    let differences = all(&rows[0]["differences"], "from");
    assert!(!differences.is_empty() && differences.iter().all(|from| from == "Four"), "{}", rows[0]["differences"]);
    assert_has(&folder.read("report.html"), "moves in a game&quot; differs by more than noise: Four is above");
    assert_has(
        &folder.run(&format!("analyze Demo.lud --sweep Line {QUICK}")).out,
        "Every variant was played by mcts, at 16, 32, 64",
    );
}

#[test]
fn a_report_of_a_fixed_size_repeats_and_keeps_its_old_columns() {
    let folder = Folder::with(example("Catchup"));
    let line = "analyze Demo.lud --games 4 --iterations 16 --learn 0.1";
    assert_eq!(folder.run(&format!("{line} --json")).out, folder.run(&format!("{line} --json")).out);
    let csv = folder.run(&format!("{line} --csv")).out;
    let [headings, cells] = [0, 1].map(|line| csv.lines().nth(line).unwrap().split(',').collect::<Vec<_>>());
    assert_eq!((headings[22], cells[22], headings.len()), ("version", "1", cells.len()));
}
