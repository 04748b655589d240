//! Pieces, hands and tracks get the numbers and names that Ludii gives them.

use std::sync::Arc;

use ludc_compiler::compile;
use ludc_compiler::equipment::Equipment;
use ludc_grammar::Selection;

use crate::support::{diagnostics, game};

fn equipment(items: &str) -> Arc<Equipment> {
    let compilation = compile(&game(&format!("(equipment {{{items}}})")), &Selection::default());
    compilation.rules.unwrap_or_else(|| panic!("{:#?}", compilation.diagnostics)).equipment
}

fn pieces(items: &str) -> Vec<(String, usize)> {
    equipment(items).pieces[1..].iter().map(|piece| (piece.name.clone(), piece.owner)).collect()
}

#[test]
fn dice_come_first_and_only_players_and_neutral_are_numbered() {
    let found =
        pieces(r#"(piece "Pawn") (piece "Seed" Shared) (piece "Rock" Neutral) (board (square 3)) (dice num:2)"#);
    let expected = [("Die1", 3), ("Die2", 3), ("Pawn1", 1), ("Pawn2", 2), ("Seed", 3), ("Rock0", 0)];
    assert_eq!(found, expected.map(|(name, owner)| (name.to_owned(), owner)));
}

#[test]
fn a_game_without_pieces_gets_balls() {
    assert_eq!(pieces("(board (square 3))"), [("Ball11".to_owned(), 1), ("Ball22".to_owned(), 2)]);
}

#[test]
fn hands_follow_the_board_and_dice_follow_the_hands() {
    let equipment =
        equipment("(dice num:2) (hand Each size:2) (board (square 3) use:Vertex) (dice d:2 num:1) (hand Shared)");
    let containers: Vec<_> =
        equipment.containers.iter().map(|container| (&*container.name, container.range())).collect();
    assert_eq!(
        containers,
        [("Board", 0..9), ("Hand1", 9..11), ("Hand2", 11..13), ("Hand0", 13..14), ("Dice0", 14..17)]
    );
}

#[test]
fn a_track_follows_directions_to_the_edge_or_for_a_count() {
    let steps = |track: &str| {
        let equipment = equipment(&format!("(board (square 3) (track \"T\" {track}))"));
        let track = &equipment.tracks[0];
        (track.steps.iter().map(|step| (step.site, step.next, step.bump)).collect::<Vec<_>>(), track.has_internal_loop)
    };
    assert_eq!(steps("\"0,E,N1,End\""), (vec![(0, 1, 0), (1, 2, 0), (2, 5, 0), (5, -2, 0), (-2, -1, 0)], false));
    assert_eq!(steps("{0 1 1 2} loop:True"), (vec![(0, 1, 0), (1, 2, 1), (2, 0, 0)], false));
    assert!(steps("\"0,E,W1\"").1);
}

#[test]
fn a_map_takes_players_coordinates_pieces_and_landmarks() {
    let map =
        r#"(map {(pair P1 LastSite) (pair P2 "B2") (pair 3 "Disc2") (pair "B2" P1) (pair 5 (+ 1 2)) (pair 5 6)})"#;
    let entries = "{(mapEntry P1) (mapEntry P2) (mapEntry 3) (mapEntry 4) (mapEntry 5)}";
    let parts = format!(
        "(equipment {{(board (square 3)) (piece \"Disc\" Each) {map}}})\n(play (move Select (from (sites {entries}))))"
    );
    let state = ludc::Game::compile(&game(&parts)).unwrap().start(0).unwrap();
    let mut moves: Vec<String> = state.legal_moves().iter().map(|&legal| state.describe(legal)).collect();
    moves.sort();
    assert_eq!(moves, ["A3", "B1", "B2", "C1", "C3"]);
}

#[test]
fn shapes_count_the_sites_that_are_played_on() {
    let sites = |board: &str| equipment(board).containers[0].sites;
    let boards = [
        ("(board (hex 3))", 19),
        ("(board (square (- (* 2 3) 2)) use:Vertex)", 16),
        ("(board (remove (square 3) cells:{4}))", 8),
        ("(board (merge (rectangle 1 3) (shift 1 (- 0.0 1.0) (rectangle 3 1))))", 5),
        ("(board (concentric Square rings:3) use:Vertex)", 24),
        ("(mancalaBoard 2 6)", 14),
    ];
    boards.iter().for_each(|(board, count)| assert_eq!(sites(board), *count, "{board}"));
}

#[test]
fn faulty_equipment_gives_one_error() {
    let faults = [
        ("(piece \"Disc\")", "no board"),
        ("(board (rotate 45 (square -1)))", "between 1 and"),
        ("(board (square 3) (track \"T\" \"0,Est\"))", "`Est`"),
        ("(board (square 3) (track \"T\" \"E,N\"))", "starts with a site"),
        ("(board (square 3) (track \"T\" {4}))", "two sites"),
        ("(board (square 3)) (dice facesByDie:{{1 2}} num:2)", "each of the 2 dice"),
        ("(board (square 3)) (map {1 2} {3})", "2 keys but 1 values"),
        ("(board (shift (/ 1.0 0.0) 0 (square 3)))", "no value"),
    ];
    for (items, words) in faults {
        let errors = diagnostics(&game(&format!("(equipment {{{items}}})")));
        assert!(errors.len() == 1 && errors[0].message.contains(words), "{items}: {errors:#?}");
    }
}
