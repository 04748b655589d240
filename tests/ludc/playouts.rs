//! The faster ways of playing a random game. Each game here takes one of them, and must still agree with the oracle.

use ludc_grammar::Selection;

use crate::backends::{assert_lockstep, assert_uniform, playout_loop};
use crate::lockstep::compare_styles;
use crate::support::{Folder, assert_has, game, read};

/// Hops along the edges of a board on which no shift leads to a neighbour.
const WEB: &str = r#"
(equipment {(board (concentric Square rings:2) use:Vertex) (piece "Disc" Each (or (move Step (to if:(is Empty (to)))) (move Hop (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to))))))})
(start {(place "Disc1" {0 1 3}) (place "Disc2" {4 7})})
(play (forEach Piece))
(end {(if (< (count Pieces Next) 2) (result Mover Win)) (if (= (count Moves) 6) (result P2 Win))})"#;

const QUEENS: &str = r#"
(equipment {(board (square 12)) (piece "Queen" Each (move Slide (to if:(is Enemy (who at:(to))) (apply (remove (to))))))})
(start {(place "Queen1" {0 14 29 40 55 66 75 90}) (place "Queen2" {143 130 117 100 85 62 50 35})})
(play (forEach Piece))
(end {(if (< (count Pieces Next) 8) (result Mover Win)) (if (= (count Moves) 2) (result Mover Draw))})"#;

const GROUPS: &str = r#"
(equipment {(board (hex 2)) (piece "Disc" Each)})
(play (or (move Add (to (sites Empty))) (if (= (count Moves) 2) (move Pass))))
(end (if (= 3 (max (sizes Group Mover))) (result Mover Win)))"#;

const RINGS: &str = r#"
(equipment {(board (hex 5)) (piece "Disc" Each)})
(end (if (or {(is Loop) (is Connected 3 SidesNoCorners) (is Connected 2 Corners)}) (result Mover Win)))"#;

const LONG_LINES: &str = r#"
(equipment {(board (square 33)) (piece "Disc" Each)})
(end (if (is Line 4) (result Mover Win)))"#;

const HALVES: &str = "(play (or (move Add (to (intersection (sites Empty) (sites Phase 0)))) (move Add (to (intersection (sites Empty) (sites Phase 1))))))";

const COLUMNS: &str = r#"
(equipment {(board (rectangle 1 3)) (piece "Disc" Each)})
(play (move Add (to (forEach (sites Board) if:(< (size Stack at:(site)) 3))) stack:True))
(end (if (is Line 3 byLevel:True) (result Mover Win)))"#;

const PITS: &str = include_str!("saved/Pits.lud");
const PILES: &str = include_str!("saved/Piles.lud");

#[test]
fn each_faster_way_is_taken_and_agrees_with_the_oracle() {
    let ways = [
        (WEB, "word(@allowed"),
        (QUEENS, "'spent"),
        (GROUPS, "members["),
        (RINGS, "@has_arcs"),
        (LONG_LINES, "lines["),
        (HALVES, "pool["),
        (COLUMNS, "@along"),
    ];
    for (parts, sign) in ways {
        let text = game(parts);
        assert_has(&playout_loop(&text), sign);
        let coverage = assert_lockstep(&text, 60);
        assert!(coverage.playouts > 0 && coverage.faults == 0, "{text}");
    }
}

#[test]
fn each_faster_way_draws_uniformly() {
    [WEB, QUEENS, GROUPS, HALVES, COLUMNS].map(game).iter().for_each(|text| assert_uniform(text));
}

#[test]
fn tables_play_like_the_plain_rules() {
    for text in [&game(COLUMNS), PITS, PILES] {
        assert_eq!(compare_styles(text, &Selection::default(), 300), Ok(300), "{text}");
        assert_lockstep(text, 100);
    }
}

/// These games are now lowered with tables that a snapshot of version 1 does not hold.
#[test]
fn snapshots_of_version_1_still_match() {
    for (text, snapshot) in [(PITS, include_str!("saved/Pits.snap")), (PILES, include_str!("saved/Piles.snap"))] {
        let folder = Folder::with(text);
        folder.write("Demo.snap", snapshot);
        let run = folder.run("test Demo.lud");
        assert_eq!(run.status, 0, "{run:?}");
    }
}

/// Machine code leaves most of these rules to the VM, and some of them end the game from there.
#[test]
fn cold_rules_of_a_very_large_game_still_apply() {
    let rule = |n: usize| {
        let sums: String = (0..12).map(|k| format!("(* {} (state at:{})) ", n + k, (n * 7 + k * k) % 36)).collect();
        format!(
            "(if (and (= (+ (* 36 (count Moves)) (last To)) {n}) (< 0 (% (+ {{{sums} (last To)}}) 3))) (result Mover Win)) "
        )
    };
    let ends: String = (300..1300).map(rule).collect();
    let text = game(&format!(
        "(equipment {{(board (square 6)) (piece \"Disc\" Each)}})\n\
         (play (move Add (to (sites Empty)) (then (set State at:(last To) (% (count Moves) 11)))))\n(end {{{ends}}})"
    ));
    assert!(assert_lockstep(&text, 20).playouts > 0);
}

#[test]
fn explain_says_where_the_time_goes() {
    let slow = "(end (if (< 75 (count Sites in:(forEach (sites Board) if:(< 3 (count Sites in:(sites Group at:(site))))))) (result Mover Win)))";
    let text = game(&format!("(equipment {{(board (square 9)) (piece \"Disc\" Each)}})\n{slow}"));
    let line = 1 + text.lines().position(|line| line.contains("(end")).unwrap();
    for backend in ["vm", "jit"] {
        let run = Folder::with(&text).run(&format!("bench Demo.lud --explain --seconds 0.2 --backend {backend}"));
        assert_has(run.out.lines().nth(1).unwrap_or_default(), &format!("%  line {line} "));
    }
}

#[test]
fn explain_gives_no_times_that_it_does_not_have() {
    let folder = Folder::with(game("(end (if (= 1 (/ 1 (- (count Moves) 3))) (result Mover Win)))"));
    assert_has(&folder.run("bench Demo.lud --explain").out, "a playout failed");
    folder.write("Sheet.hrf", read("examples/rulesheets/noughts.hrf"));
    assert_has(&folder.run("bench Sheet.hrf --explain").out, "A rulesheet has no times");
}
