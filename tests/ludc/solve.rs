//! `ludc solve`, against known results and against plain minimax.

use ludc::{Game, State};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use serde_json::Value;

use crate::support::{Folder, assert_has, example, game};

fn solved(text: &str, arguments: &str) -> Value {
    let run = Folder::with(text).run(format!("solve Demo.lud --json {arguments}").trim());
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}\n{text}"))
}

fn sites(moves: &Value) -> Vec<&str> {
    moves.as_array().unwrap().iter().map(|written| &written.as_str().unwrap()[..2]).collect()
}

#[test]
fn tic_tac_toe_is_drawn_and_an_edge_loses_to_the_centre() {
    let (start, after_edge) = (solved(&example("TicTacToe"), ""), solved(&example("TicTacToe"), "B2 B1"));
    assert_eq!((start["result"].as_str(), sites(&start["best"]).len()), (Some("draw"), 9));
    assert_eq!(sites(&solved(&example("TicTacToe"), "B2")["best"]), ["A1", "C1", "A3", "C3"]);
    assert_eq!((after_edge["result"].as_str(), sites(&after_edge["best"]).len()), (Some("win"), 6));
    assert_has(&Folder::with(example("TicTacToe")).run("solve Demo.lud B2 B1").out, "P1 is to move, and wins");
}

/// Whoever opens well is swapped, and whoever opens badly is not.
#[test]
fn the_swap_rule_gives_hex_to_the_second_player() {
    let hex = r#"(equipment {(board (hex Diamond 3)) (piece "Disc" Each) (regions P1 {(sites Side NE) (sites Side SW)}) (regions P2 {(sites Side NW) (sites Side SE)})})
(end (if (is Connected Mover) (result Mover Win)))"#;
    assert_eq!(solved(&game(hex), "")["result"], "win");
    let with_swap = game(hex).replace("(rules", "(rules (meta (swap))");
    assert_eq!(solved(&with_swap, "")["result"], "loss");
}

/// Each side can only go to and fro.
const SHUFFLE: &str = r#"(equipment {(board (rectangle 2 2)) (piece "Disc" Each (move Step (directions {E W}) (to if:(is Empty (to)))))})
(start {(place "Disc1" 0) (place "Disc2" 2)})
(play (forEach Piece))"#;

/// The game is drawn by Ludii's limit, which lies beyond the longest line.
#[test]
fn a_result_that_was_not_proved_is_unknown() {
    assert_eq!(solved(&game(SHUFFLE), "")["result"], "unknown");
    assert_has(&Folder::with(game(SHUFFLE)).run("solve Demo.lud").out, "over 500 moves long");
    let out_of_time = solved(&example("Catchup"), "--seconds 0.05");
    assert_eq!((out_of_time["result"].as_str(), sites(&out_of_time["best"]).len()), (Some("unknown"), 0));
}

/// The count includes the identity.
#[test]
fn only_the_symmetries_that_the_rules_keep_are_used() {
    let cases = [
        ("", 8),
        ("(start (place \"Disc2\" 0))", 8),
        ("(equipment {(board (hex 2)) (piece \"Disc\" Each)})", 12),
        ("(equipment {(board (rectangle 2 3)) (piece \"Disc\" Each)})", 4),
        ("(play (move Add (to (difference (sites Empty) (sites {0})))))", 2),
        ("(end (if (is Line 3 N) (result Mover Win)))", 2),
        ("(end (if (= (last To) 1) (result Mover Win)))", 2),
        ("(end (if (< (last To) 3) (result Mover Win)))", 2),
        ("(end (if (< (last To) 2) (result Mover Win)))", 1),
        ("(end (if (= (count Moves) (last To)) (result Mover Win)))", 1),
    ];
    for (parts, count) in cases {
        assert_eq!(solved(&game(parts), "")["symmetries"], count, "{parts}");
    }
}

/// The count of moves must tell positions apart.
#[test]
fn a_limit_within_reach_is_proved() {
    for (limit, result) in [(300, "loss"), (301, "win")] {
        let end = format!("(end (if (= (count Moves) {limit}) (result Mover Win)))");
        assert_eq!(solved(&game(&format!("{SHUFFLE}\n{end}")), "")["result"], result);
    }
}

#[test]
fn what_cannot_be_solved_is_refused_with_the_reason() {
    let cases = [
        ("(players 3)", "", "not for two players"),
        ("(play (move Add (to (sites Random (sites Empty)))))", "", "has chance"),
        ("(play (move Add (to (sites Empty)) (then (set Hidden at:(last To) to:Next))))", "", "hidden information"),
        ("(end (if (= 1 (count Moves)) (result Mover Win)))", " A1", "the game is over"),
    ];
    for (parts, moves, reason) in cases {
        assert_has(&Folder::with(game(parts)).run(&format!("solve Demo.lud{moves}")).err, reason);
    }
}

/// Twice the first player's rank with perfect play, so that 2 is a win.
fn minimax(state: &mut State) -> u32 {
    let Some(mover) = state.mover() else { return (2.0 * state.ranks().unwrap()[0]) as u32 };
    let ranks = ranks_by_move(state).into_iter();
    if mover == 1 { ranks.min() } else { ranks.max() }.unwrap()
}

fn ranks_by_move(state: &mut State) -> Vec<u32> {
    let moves = state.legal_moves().to_vec();
    let rank_after = |legal| {
        state.play(legal).unwrap();
        let rank = minimax(state);
        state.undo();
        rank
    };
    moves.into_iter().map(rank_after).collect()
}

/// The games that move pieces have transpositions at different plies, rules on repetition and a limit on their length.
fn tiny_game(random: &mut SplitMix64) -> String {
    let mut one_of = |choices: &[&'static str]| choices[random.next_u32() as usize % choices.len()];
    let board = one_of(&["(rectangle 2 3)", "(rectangle 1 6)", "(tri 2)", "(rectangle 3 2)"]);
    let again = one_of(&["", "", "(then (if (is Even (last To)) (moveAgain)))"]);
    let result = one_of(&["(result Mover Win)", "(result Mover Loss)"]);
    let (meta, start, play) = match one_of(&["place", "step"]) {
        "place" => ("", "", format!("(move Add (to (sites Empty)) {again})")),
        _ => (
            one_of(&["", "(meta (no Repeat))", "(meta (no Repeat PositionalInTurn))"]),
            one_of(&[
                r#"(start {(place "Disc1" 0) (place "Disc2" 3)})"#,
                r#"(start {(place "Disc1" {0 1}) (place "Disc2" 3)})"#,
            ]),
            format!("(forEach Piece (move Step Orthogonal (to if:(is Empty (to))) {again}))"),
        ),
    };
    let end = one_of(&[
        "(is Line 2 Orthogonal)",
        "(is Line 3)",
        "(no Moves Next)",
        "(= (last To) 2)",
        "(is Repeat)",
        "(is In (last To) (sites Corners))",
        "(= 2 (count Groups if:(is Friend (who at:(to)))))",
        "(is Line 2 E)",
        "(> (last To) 3)",
    ]);
    let at_limit = one_of(&["(result All Draw)", "(result P2 Win)", "(result Mover Win)"]);
    let limit = one_of(&["6", "7", "8"]);
    format!(
        r#"(game "Tiny" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
           (rules {meta} {start} (play {play}) (end {{(if {end} {result}) (if (>= (count Moves) {limit}) {at_limit})}})))"#
    )
}

#[test]
fn it_agrees_with_plain_minimax_on_tiny_games() {
    let mut results = std::collections::BTreeMap::<String, usize>::new();
    for seed in 0..250 {
        let text = tiny_game(&mut SplitMix64::seed_from_u64(seed));
        let mut state = Game::compile(&text).unwrap().start(0).unwrap();
        let (ranks, solution) = (ranks_by_move(&mut state), solved(&text, "--memory 1"));
        let best_rank = *ranks.iter().min().unwrap();
        let best: Vec<_> = state
            .legal_moves()
            .iter()
            .zip(ranks)
            .filter(|&(_, rank)| rank == best_rank)
            .map(|(&legal, _)| legal)
            .collect();
        let found: Vec<_> = solution["best"]
            .as_array()
            .unwrap()
            .iter()
            .map(|written| state.find_move(written.as_str().unwrap()).unwrap())
            .collect();
        assert_eq!(solution["result"], ["win", "draw", "loss"][best_rank as usize - 2], "{text}");
        assert_eq!(found, best, "{text}");
        *results.entry(solution["result"].to_string()).or_default() += 1;
    }
    assert!(results.len() == 3 && results.values().all(|&count| count >= 15), "{results:?}");
}
