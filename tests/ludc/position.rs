//! The lean `Position` plays as a `State` does.

use std::collections::HashSet;

use ludc::{Action, Error, Game, Position, State};

fn game(play: &str, more: &str) -> Game {
    let equipment = r#"(equipment {(board (square 3)) (piece "Disc" Each)})"#;
    let end = "(end (if (is Line 3) (result Mover Win)))";
    Game::compile(&format!(r#"(game "Demo" (players 2) {equipment} (rules {more} (play {play}) {end}))"#)).unwrap()
}

const ADD: &str = "(move Add (to (sites Empty)))";

fn actions(position: &mut Position) -> Vec<Action> {
    let mut actions = Vec::new();
    position.legal_actions(&mut actions).unwrap();
    actions
}

fn assert_same(position: &mut Position, state: &State) {
    let moves: Vec<_> = actions(position).into_iter().map(|action| position.move_of(action).unwrap()).collect();
    assert_eq!((position.mover(), &moves[..]), (state.mover(), state.legal_moves()));
    assert_eq!(position.rank(1).unwrap(), state.ranks().map(|ranks| ranks[0]));
}

fn after(game: &Game, moves: &str) -> Position {
    let mut state = game.start(0).unwrap();
    moves.split_whitespace().for_each(|written| state.play(state.find_move(written).unwrap()).unwrap());
    Position::new(&state, 0).unwrap()
}

#[test]
fn it_lists_plays_copies_and_takes_back_as_a_state_does() {
    let guarded = format!("(do {ADD} ifAfterwards:(not (is Line 2)))");
    let toggle = format!("(or {ADD} (move Remove (sites Occupied by:All)))");
    for game in [game(ADD, "(meta (swap))"), game(&guarded, ""), game(&toggle, "(meta (no Repeat))")] {
        for stride in 1..8 {
            let mut state = game.start(0).unwrap();
            let [mut position, mut lister] = [0, 1].map(|seed| Position::new(&state, seed).unwrap());
            let mut keys = Vec::new();
            while state.mover().is_some() && keys.len() < 30 {
                // Another position lists the moves, so this one plays before it has tested any guard.
                lister.copy_from(&position).unwrap();
                assert_same(&mut lister, &state);
                let index = stride * keys.len() % state.legal_moves().len();
                keys.push(position.key());
                position.playout().unwrap();
                position.play(actions(&mut lister)[index]).unwrap();
                state.play(state.legal_moves()[index]).unwrap();
            }
            while let Some(key) = keys.pop() {
                assert_same(&mut position, &state);
                assert!(position.undo() && state.undo());
                assert_eq!(position.key(), key);
            }
            assert!(!position.undo() && !lister.undo());
        }
    }
}

#[test]
fn an_action_serves_wherever_its_move_is_legal_and_nowhere_else() {
    let game = game(&format!("(do {ADD} ifAfterwards:(not (is Line 2)))"), "");
    let mut position = after(&game, "");
    let first = actions(&mut position);
    assert_eq!(HashSet::<&Action>::from_iter(&first).len(), 9);
    [0, 8].into_iter().for_each(|site| position.play(first[site]).unwrap());
    let key = position.key();
    for taken_or_guarded in [0, 1] {
        assert!(matches!(position.play(first[taken_or_guarded]), Err(Error::Move(_))));
    }
    assert_eq!(position.key(), key);
    assert_eq!(actions(&mut position), [2, 5, 6, 7].map(|site| first[site]));
    assert!(position.copy_from(&after(&self::game(ADD, ""), "")).is_err());
}

#[test]
fn transpositions_share_a_key() {
    let game = game(ADD, "");
    assert_eq!(after(&game, "A1 B2 C3").key(), after(&game, "C3 B2 A1").key());
    assert_ne!(after(&game, "A1 B2 C3").key(), after(&game, "A1 C3 B2").key());
}

#[test]
fn playouts_have_the_odds_of_random_play() {
    let game = game(ADD, "");
    let mut position = after(&game, "");
    // Of random games of tic-tac-toe, the first player wins 737 in 1,260.
    let wins = (0..12_600).filter(|_| position.playout().unwrap().contains(1)).count();
    assert!((7_200..7_540).contains(&wins), "{wins}");
    let winners = after(&game, "A1 A2 B1 B2 A3 C2").playout().unwrap();
    assert_eq!([0, 1, 2, 99].map(|player| winners.contains(player)), [false, false, true, false]);
}

#[test]
fn seats_follow_a_swap() {
    let game = game(ADD, "(meta (swap))");
    assert_eq!(["A1", "A1 swap"].map(|moves| after(&game, moves).seat(1).unwrap()), [1, 2]);
}

#[test]
fn moves_that_were_drawn_at_random_stay_those_of_the_state() {
    let game = game("(move Add (to (sites Random (sites Empty) num:2)))", "");
    for seed in 0..10 {
        let state = game.start(seed).unwrap();
        assert_same(&mut Position::new(&state, 99).unwrap(), &state);
    }
}

#[test]
fn a_rule_that_fails_leaves_the_position_as_it_was() {
    let game = game("(move Add (to (sites Empty)) (then (addScore Mover (/ 1 (last To)))))", "");
    let mut position = after(&game, "");
    let (key, legal) = (position.key(), actions(&mut position));
    assert!(matches!(position.play(legal[0]), Err(Error::Game(_))));
    position.play(legal[1]).unwrap();
    assert_eq!((actions(&mut position).len(), position.undo(), position.key()), (8, true, key));
}
