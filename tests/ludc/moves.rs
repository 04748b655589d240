//! The ludemes that make moves and end games. Each case is some sections of a game, and a script for `ludc test`.

use std::collections::BTreeSet;

use ludc::Game;

use crate::support::{Folder, game};

const BOARD: &str = "(equipment {(board (square 5)) (piece \"Disc\" Each)})";
const TWO_EACH: &str = "(start {(place \"Disc1\" {\"A1\" \"C3\"}) (place \"Disc2\" {\"C4\" \"E5\"})})";

#[track_caller]
fn plays(sections: &[&str], steps: &str) {
    let folder = Folder::with(game(&sections.join("\n")));
    folder.write("Demo.test", format!("ludc test 1\ntest it\n{}\n", steps.replace("; ", "\n")));
    let run = folder.run("test --update Demo.lud");
    assert_eq!(run.status, 0, "{}{}", run.out, run.err);
}

#[test]
fn a_slide_stops_on_the_piece_that_it_takes() {
    let play = "(play (forEach Piece (move Slide Orthogonal (to if:(is Enemy (who at:(to))) (apply (remove (to)))))))";
    plays(&[BOARD, TWO_EACH, play], "moves 15; illegal C3-C5; play C3-C4; at C4 Disc1; at C3 empty");
}

#[test]
fn a_hop_acts_on_its_hurdle_and_priority_makes_it_a_duty() {
    let hop =
        "(move Hop (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to))))";
    let play = format!("(play (priority (forEach Piece {hop}) (forEach Piece (move Step (to if:(is Empty (to)))))))");
    plays(&[BOARD, TWO_EACH, &play], "moves 1; play C3-C5; at C4 empty; moves 3");
}

#[test]
fn a_leap_follows_its_walks() {
    let play = "(play (forEach Piece (move Leap {{F F R F} {F F L F}} (to if:(is Empty (to))))))";
    plays(&[BOARD, TWO_EACH, play], "moves 10; legal A1-B3 A1-C2 C3-B5");
}

#[test]
fn custodial_capture_needs_a_friend_beyond() {
    let take = "(custodial (from (last To)) (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Friend (who at:(to)))))";
    let play = format!("(play (move Add (to (sites Empty)) (then {take})))");
    plays(&[BOARD, TWO_EACH, &play], "play B4; at C4 Disc2; play E1 C5; at C4 empty");
}

#[test]
fn sowing_goes_round_the_track() {
    let equipment =
        "(equipment {(mancalaBoard 2 3 store:None (track \"Round\" \"0,E,N,W\" loop:True)) (piece \"Seed\" Shared)})";
    let rules = [
        "(start (set Count 4 at:2))",
        "(play (move Select (from (sites Board) if:(< 0 (count at:(from)))) (then (sow))))",
    ];
    plays(&[equipment, rules[0], rules[1]], "play C1; at C1 empty; at C2 Seed; at A1 Seed; at B1 empty; moves 4");
}

#[test]
fn a_stack_moves_its_top_piece() {
    let start = "(start {(place Stack \"Disc2\" 0) (place Stack \"Disc1\" 0) (place Stack \"Disc2\" 1)})";
    let play = "(play (forEach Piece (move Step Orthogonal (to if:True)) top:True))";
    plays(&[BOARD, start, play], "play A1-B1; at A1 Disc2; at B1 Disc2 Disc1; moves 2");
}

#[test]
fn a_move_is_dropped_if_the_position_after_it_fails_a_test() {
    let play = "(play (do (move Add (to (sites Empty))) ifAfterwards:(not (is Line 2))))";
    plays(&[play], "play A1 C3; illegal A2 B1 B2; moves 4");
}

#[test]
fn the_pie_rule_is_offered_once() {
    plays(&["(meta (swap))"], "illegal swap; play B2; legal swap; play A1 C1; illegal swap");
}

#[test]
fn a_round_of_passes_is_a_draw_unless_the_game_says_otherwise() {
    let sections = [BOARD, TWO_EACH, "(play (move Pass))"];
    plays(&sections, "play pass; mover 2; play pass; draw");
    plays(&[&sections[..], &["(meta (passEnd NoEnd))"]].concat(), "play pass pass; mover 1");
}

#[test]
fn a_start_rule_may_choose_the_first_mover() {
    plays(&["(players 3)", "(start (set Mover P3))"], "mover 3; play A1; at A1 Disc3; mover 1; play A2; mover 2");
}

#[test]
fn a_chain_of_hops_turns_and_never_ends_where_it_began() {
    let start = "(start {(place \"Disc1\" 0) (place \"Disc2\" {\"B1\" \"C2\" \"B3\" \"A2\"})})";
    let play = "(play (move (from 0) (to (sites Hops from:0 Orthogonal over:(sites Occupied by:P2) onto:(difference (sites Board) (sites Occupied by:P2))))))";
    plays(&[BOARD, start, play], "moves 3; legal A1-C1 A1-C3 A1-A3");
}

#[test]
fn every_throw_can_be_listed_and_chosen() {
    let equipment = "(equipment {(board (square 3)) (piece \"Disc\" Each) (dice d:3 from:1 num:2)})";
    let game =
        Game::compile(&game(&format!("{equipment}\n(play (do (roll) next:(move Add (to (count Pips)))))"))).unwrap();
    assert_eq!(game.dice(), [[1, 2, 3], [1, 2, 3]]);
    assert_eq!(BTreeSet::from_iter(game.throws()).len(), 9);
    for throw in game.throws() {
        let site = (throw[0] + throw[1] + 2).to_string();
        let mut state = game.start_with_throw(0, &throw).unwrap();
        state.play_with_throw(state.find_move(&site).unwrap(), &[2, 0]).unwrap();
        assert!(state.find_move("4").is_ok());
    }
    assert!(game.start_with_throw(0, &[3, 0]).is_err());
}
