//! Games that were written for other releases of Ludii, and the bugs of Ludii that ludc warns of.
//!
//! The counts and positions here are those that Ludii 1.3.12 or 1.3.13 gives for the same text.

use ludc_library::Game;

use crate::support::{Folder, assert_has, diagnostics, found, game};

const PYRAMID: &str = r#"(equipment {(board (square 3 pyramidal:True) use:Vertex) (piece "Disc" Each)})"#;

const ENDLESS: &str = "(end (if (is Full) (result All Draw)))";

fn versioned(parts: &str, version: &str) -> String {
    format!("{}(metadata (info {{(version \"{version}\")}}))", game(parts))
}

fn perft(text: &str, depth: usize) -> u64 {
    Folder::with(text).run(&format!("perft Demo.lud {depth}")).out.lines().last().unwrap().parse().unwrap()
}

/// The scores and the pieces after the first legal move, so many times over.
fn after(text: &str, moves: usize) -> (Vec<i32>, Vec<String>) {
    let mut state = Game::compile(text).unwrap().start(0).unwrap();
    (0..moves).for_each(|_| state.play(state.legal_moves()[0]).unwrap());
    let pieces = state.pieces().unwrap().iter().map(|piece| format!("{} {}", piece.site, piece.name)).collect();
    (state.scores().unwrap(), pieces)
}

#[test]
fn a_word_without_its_capital_plays_as_with_it_and_is_fixed() {
    let proper = game(&format!("{PYRAMID}\n(end (if (is Line 3 Orthogonal exact:True) (result Mover Win)))"));
    let words = [("Vertex", "vertex"), ("Line", "line"), ("True", "true"), ("Mover", "mover"), ("Each", "each")];
    let older = words.iter().fold(proper.clone(), |text, (proper, older)| text.replace(proper, older));
    let codes: Vec<_> = diagnostics(&older).iter().map(|found| found.code.as_str()).collect();
    assert_eq!(codes, ["W0107"; 6]);
    assert_eq!(perft(&older, 2), perft(&proper, 2));
    let folder = Folder::with(&older);
    folder.run("check --fix Demo.lud");
    assert_eq!(folder.read("Demo.lud"), proper);
}

#[test]
fn an_older_spelling_does_not_hide_a_real_mistake() {
    assert_eq!(found("(end (if (is Line 3 through:to exact:true) (result Mover Win)))"), ["E0206 to", "W0107 true"]);
}

#[test]
fn a_dropped_form_is_told_what_took_its_place() {
    for (parts, newer) in [
        ("(play (byPiece))", "(forEach Piece)"),
        ("(end (if (isEmpty 0) (result Mover Win)))", "(is Empty …)"),
        ("(end (if (\"NoPiece\" Next) (result Mover Win)))", "(no Pieces Next)"),
        ("(end (if (= 1 (count Groups Mover)) (result Mover Win)))", "if:(= (who at:(to)) Mover)"),
        ("(play (move Pass (then (set Masked (last To)))))", "(set Hidden What"),
        ("(play (add to:(sites Empty)))", "(move Add (to"),
    ] {
        let found = diagnostics(&game(parts));
        assert_has(found[0].help.as_deref().unwrap(), newer);
        assert_eq!(found[0].suggestion.is_some(), parts.contains("isEmpty"), "{parts}");
    }
}

#[test]
fn the_version_decides_whether_a_pinned_ball_may_move() {
    let rules = r#"(meta (pin SupportMultiple)) (start {(place "Disc1" {0 1 2 3 4 5}) (place "Disc2" {9 10})})"#;
    let play = "(play (move (from (sites Occupied by:Mover)) (to 8 if:(is Empty (to)))))";
    let parts = format!("{PYRAMID}\n(rules {rules} {play} (end (if (is Full) (result All Draw))))");
    let texts = [game(&parts), versioned(&parts, "1.3.12"), versioned(&parts, "1.3.13"), versioned(&parts, "1.4")];
    assert_eq!(texts.map(|text| perft(&text, 1)), [6, 6, 4, 4]);
}

#[test]
fn the_version_decides_whether_a_chain_of_hops_has_a_last_effect() {
    let start = r#"(start {(place "Disc1" 0) (place "Disc2" {1 8})})"#;
    let parts = format!("{start}\n(play (forEach Piece (\"HopSequenceCapture\" ~ ~ ~ (addScore Mover 5))))");
    assert_eq!([game(&parts), versioned(&parts, "1.3.13")].map(|text| after(&text, 1).0[0]), [0, 5]);
}

#[test]
fn the_newer_arguments_of_a_line() {
    let varied = r#"(end (if (is Line 3 whats:{(id "Disc1") (id "Disc2")} throughHowMuch:2) (result Mover Win)))"#;
    assert_eq!(perft(&game(varied), 4), 2_736);
    let visible =
        "(play (move Add (to (sites Empty) if:(is Flat))))\n(end (if (is Line 3 isVisible:True) (result Mover Win)))";
    assert_eq!(perft(&game(&format!("{PYRAMID}\n{visible}")), 6), 58_688);
}

#[test]
fn a_slide_or_a_step_as_an_effect_ends_on_the_first_site_that_it_offers() {
    let moved = |effect: &str| {
        let board = r#"(equipment {(board (square 5)) (piece "Disc" Each)})"#;
        after(&game(&format!("{board}\n(start (place \"Disc2\" 18))\n(play (move Pass (then {effect})))")), 1).1
    };
    assert_eq!(moved("(slide (from 18) SW)"), ["C3 Disc2"]);
    assert_eq!(moved("(step (from 18) (directions {N S}) (to if:True))"), ["D5 Disc2"]);
}

#[test]
fn a_die_that_is_added_to_the_board_is_part_of_the_engines_position() {
    let folder = Folder::with(game("(equipment {(board (square 3)) (dice num:2)})\n(play (move Add (to 4)))"));
    let run = folder
        .feed("engine", "{\"op\":\"load\",\"file\":\"Demo.lud\"}\n{\"op\":\"reset\"}\n{\"op\":\"play\",\"move\":0}\n");
    assert_has(&run.out, r#""position":{"4":"Die1"}"#);
}

#[test]
fn a_remembered_list_may_be_long() {
    let remembering = r#"(forEach Value min:1 max:5000 (remember Value "Log" (value)))"#;
    let counting = r#"(set Score P1 (size Array (values Remembered "Log")))"#;
    assert_eq!(
        after(&game(&format!("(play (move Select (from 0) (then (seq {{{remembering} {counting}}}))))\n{ENDLESS}")), 3)
            .0[0],
        15_000
    );
}

#[test]
fn a_maps_chance_is_drawn_once_a_game() {
    let map = r#"(equipment {(board (square 3)) (map "Prize" {0} {(value Random (range 1 1000))})})"#;
    let game = Game::compile(&game(&format!(
        "{map}\n(play (move Select (from 0) (then (set Score Mover (mapEntry \"Prize\" 0)))))\n{ENDLESS}"
    )))
    .unwrap();
    let [first, second] = [1, 2].map(|seed| {
        let mut state = game.start(seed).unwrap();
        (0..2).for_each(|_| state.play(state.legal_moves()[0]).unwrap());
        state.scores().unwrap()
    });
    assert!(first[0] == first[1] && second[0] == second[1] && first != second, "{first:?} {second:?}");
}

#[test]
fn a_deal_gives_each_card_to_one_place_and_differs_by_seed() {
    let game =
        Game::compile(&game("(equipment {(board (square 3)) (deck) (hand Each)})\n(start (deal Cards 5))")).unwrap();
    let [mut first, second] = [1, 2].map(|seed| {
        game.start(seed).unwrap().pieces().unwrap().iter().map(|piece| piece.name.clone()).collect::<Vec<_>>()
    });
    assert_ne!(first, second);
    first.sort();
    first.dedup();
    assert_eq!(first.len(), 52);
}

#[test]
fn the_terminal_shows_a_hand_in_the_order_of_its_moves() {
    let parts = "(equipment {(board (square 1)) (deck) (hand Each)})\n(start (deal Cards 4))\n(play (move PlayCard))";
    let shown = crate::support::Folder::with(game(parts)).feed("play Demo.lud --human 1,2", "Hand1-A1#3\n").out;
    let hands = Vec::from_iter(shown.lines().filter_map(|line| line.strip_prefix("Hand1: ")));
    let mut cards = Vec::from_iter(hands[0].split(", "));
    assert!(cards.remove(2).ends_with(['♣', '♠', '♦', '♥']));
    assert_eq!(cards.join(", "), hands[1]);
}

/// Each bug is warned of with a version and without, and copied only with one.
fn assert_copied<T: PartialEq + std::fmt::Debug>(parts: &str, outcome: impl Fn(&str) -> T, as_read: T, as_in_ludii: T) {
    for (text, expected, words) in [
        (game(parts), as_read, "Ludii plays this differently"),
        (versioned(parts, "1.3.12"), as_in_ludii, "as in Ludii"),
    ] {
        assert_eq!(outcome(&text), expected);
        let warnings = diagnostics(&text);
        assert!(
            warnings.iter().any(|found| found.code.as_str() == "W0219" && found.message.contains(words)),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_then_round_an_addition_runs_twice() {
    let play = "(play (or {(move Add (to (sites Empty) (apply (set Var 1))))} (then (addScore Mover 1))))";
    assert_copied(play, |text| after(text, 1).0[0], 1, 2);
}

#[test]
fn a_promoted_piece_of_a_stack_is_still_found() {
    let pieces = r#"(piece "Pawn" Each (move Select (from) (then (promote (last To) (piece "King") Mover)))) (piece "King" Each)"#;
    let rules = r#"(start {(place Stack "Pawn1" 0) (place Stack "Pawn2" {1 2})})"#;
    let parts = format!("(equipment {{(board (square 3)) {pieces}}})\n{rules}\n(play (forEach Piece))");
    assert_copied(&parts, |text| perft(text, 4), 2, 4);
}

#[test]
fn a_level_lingers_after_its_loop() {
    let peeking = "(if (can Move (forEach Level 8 (select (from 8) (to 0 if:False)))) (move Pass))";
    let moving = format!("(or {peeking} (if (= 1 (level)) (move Select (from))))");
    let start = r#"(start {(place Stack "Disc2" {0 8}) (place Stack "Disc1" 0)})"#;
    let parts = format!("{start}\n(play (or (move Pass) (forEach Piece {moving})))");
    assert_copied(&parts, |text| perft(text, 1), 2, 1);
}

#[test]
fn a_site_that_a_count_has_joined_never_seems_empty() {
    let start = r#"(start (place "Disc1" {0 1} counts:{2}))"#;
    let play = "(play (move (from 0) (to 1) count:2 (then (remove 1))))";
    let parts = format!("{start}\n{play}\n(end (if (no Pieces All) (result Mover Win)))");
    let is_won = |text: &str| {
        let mut state = Game::compile(text).unwrap().start(0).unwrap();
        state.play(state.legal_moves()[0]).unwrap();
        state.ranks().is_some()
    };
    assert_copied(&parts, is_won, true, false);
}

#[test]
fn a_card_that_moves_without_a_level_is_kept_and_warned_of() {
    let moving = |level: &str| {
        let play = format!("(play (move (from (handSite Shared){level}) (to 0)))");
        format!("(equipment {{(board (square 3)) (deck cardsBySuit:1 suits:1)}})\n{play}")
    };
    assert_eq!(after(&game(&moving("")), 1).1, ["A1 Card1"]);
    assert_eq!(found(&moving("")), ["W0219 (move (from (handSite Shared)) (to 0))"]);
    assert!(found(&moving(" level:0")).is_empty());
}
