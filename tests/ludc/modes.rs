//! Puzzles, simultaneous moves, simulations, hidden hands and matches.

use ludc::{Game, Options, State};

use crate::support::{Folder, assert_has, example, found, game};

fn start(text: &str) -> State {
    Game::compile(text).and_then(|game| game.start(0)).unwrap_or_else(|error| panic!("{error}"))
}

fn play(state: &mut State, moves: &str) {
    moves.split(' ').for_each(|text| state.play(state.find_move(text).unwrap()).unwrap());
}

fn puzzle(equipment: &str, givens: &str, constraints: &str) -> State {
    start(&format!(
        r#"(game "Puzzle" (players 1) (equipment {{{equipment}}})
            (rules {givens} (play (satisfy {{{constraints}}})) (end (if (is Solved) (result P1 Win)))))"#
    ))
}

/// The ways to solve a puzzle that fills its sites in order, and so finds each solution once.
fn solutions(state: &mut State, sites: &[&str]) -> usize {
    if let Some(ranks) = state.ranks() {
        return usize::from(ranks == [1.0]);
    }
    let Some((site, rest)) = sites.split_first() else { return 0 };
    let moves: Vec<_> =
        state.legal_moves().iter().copied().filter(|&legal| state.describe(legal).starts_with(site)).collect();
    let count = |chosen| {
        state.play(chosen).unwrap();
        let found = solutions(state, rest);
        state.undo();
        found
    };
    moves.into_iter().map(count).sum()
}

const THREE_BY_THREE: [&str; 9] = ["A1", "B1", "C1", "A2", "B2", "C2", "A3", "B3", "C3"];

#[test]
fn there_are_twelve_latin_squares_of_order_three() {
    let equipment = "(board (square 3) (values Cell (range 1 3))) (regions {Rows Columns})";
    assert_eq!(solutions(&mut puzzle(equipment, "", "(all Different)"), &THREE_BY_THREE), 12);
    assert_eq!(solutions(&mut puzzle(equipment, "(start (set {{0 2}}))", "(all Different)"), &THREE_BY_THREE[1..]), 4);
}

#[test]
fn there_are_eight_magic_squares_of_order_three() {
    let equipment = "(board (square 3) (values Cell (range 1 9))) (regions {Rows Columns Diagonals})";
    assert_eq!(solutions(&mut puzzle(equipment, "", "(all Different (sites Board)) (is Sum 15)"), &THREE_BY_THREE), 8);
}

#[test]
fn four_queens_keep_the_peace_in_two_ways() {
    let equipment = "(board (square 4) (values Cell (range 0 1))) (regions AllDirections)";
    let mut state = puzzle(equipment, "", "(is Count (sites Board) of:1 4) (all Different except:0)");
    let sites: Vec<String> =
        (1..=4).flat_map(|row| ["A", "B", "C", "D"].map(|column| format!("{column}{row}"))).collect();
    assert_eq!(solutions(&mut state, &sites.iter().map(String::as_str).collect::<Vec<_>>()), 2);
}

#[test]
fn hints_give_sums_and_orders() {
    let equipment = "(board (rectangle 1 3) (values Cell (range 1 4))) (hints {(hint {0 1} 5) (hint {1 2} 7)}) (regions HintRegions)";
    assert_eq!(solutions(&mut puzzle(equipment, "", "(is Sum (hint))"), &THREE_BY_THREE[..3]), 2);
    assert_eq!(
        solutions(&mut puzzle(equipment, "", "(is Sum (hint)) (forAll Hint (< (from) (to)))"), &THREE_BY_THREE[..3]),
        1
    );
}

/// Each player takes a coin from the same row. Two who reach for the same one both miss it.
const GRAB: &str = r#"(game "Grab" (players 2) (mode Simultaneous)
    (equipment {(board (rectangle 1 3)) (piece "Coin" Shared)})
    (rules
        (start (place "Coin" (sites Board)))
        (play (forEach Site (sites Occupied by:All) (or
            (move Select (from (site)) P1 (then (set Var "First" (last To))))
            (move Select (from (site)) P2 (then (set Var "Second" (last To))))
            (then
                (if (and (is Mover P2) (!= (var "First") (var "Second")))
                    (and {(remove (var "First")) (remove (var "Second")) (addScore P1 (var "First")) (addScore P2 (var "Second"))}))
                applyAfterAllMoves:True))))
        (end (if (< (count Pieces) 2) (byScore)))))"#;

#[test]
fn simultaneous_moves_wait_for_the_last_player() {
    let mut state = start(GRAB);
    play(&mut state, "C1");
    assert_eq!((state.mover(), state.legal_moves().len(), state.scores().unwrap()), (Some(2), 3, vec![0, 0]));
    play(&mut state, "C1");
    assert_eq!((state.mover(), state.pieces().unwrap().len()), (Some(1), 3));
    play(&mut state, "B1 C1");
    assert_eq!((state.scores().unwrap(), state.ranks()), (vec![1, 2], Some(&[2.0, 1.0][..])));
}

#[test]
fn a_simulation_works_all_its_moves_out_on_one_position() {
    let mut state = start(
        r#"(game "Blinker" (players 0) (equipment {(board (square 3)) (piece "Cell" Shared)})
            (rules
                (start (place "Cell" (sites Row 1)))
                (play (forEach Site (sites Board)
                    (if (is Empty (site))
                        (if (= 3 (count Pieces in:(sites Around (site)))) (add (piece "Cell") (to (site))))
                        (if (!= 2 (count Pieces in:(sites Around (site)))) (remove (site))))))
                (end (if (= (count Moves) 4) (result Mover Draw)))))"#,
    );
    for alive in [["B1", "B2", "B3"], ["A2", "B2", "C2"]] {
        assert_eq!(state.legal_moves().len(), 1);
        state.play(state.legal_moves()[0]).unwrap();
        assert_eq!(state.pieces().unwrap().iter().map(|piece| &piece.site).collect::<Vec<_>>(), alive);
    }
}

#[test]
fn a_card_player_sees_only_their_own_hand() {
    let run = Folder::with(example("Tricks")).feed("play Demo.lud --seed 0", "B1-Hand1.1\nB1-Hand1.2\nHand1.2-A1\n");
    let pictures: Vec<&str> = run.out.split("to move>").collect();
    assert_has(pictures[0], "?×8");
    assert_has(pictures[2], "Hand1.1: King");
    assert_has(pictures[3], "Hand2.1: ?");
}

/// Whoever takes the last site wins.
fn last_wins(name: &str, sites: usize, piece: &str) -> String {
    format!(
        r#"(game "{name}" (players 2) (equipment {{(board (rectangle 1 {sites})) (piece "{piece}" Each)}})
            (rules (play (move Add (to (sites Empty)))) (end (if (is Full) (result Mover Win)))))"#
    )
}

const SERIES: &str = r#"(match "Series" (players 2)
    (games {(subgame "Three") (subgame "Two" result:(count Pieces))})
    (end {(if (>= (matchScore P1) 3) (result P1 Win)) (if (>= (matchScore P2) 3) (result P2 Win))}))"#;

#[test]
fn a_match_goes_round_its_games_and_adds_up_their_points() {
    let options = Options::default().subgame(last_wins("Two", 2, "Cross")).subgame(last_wins("Three", 3, "Disc"));
    let mut state = Game::compile_with(SERIES, &options).unwrap().start(0).unwrap();
    play(&mut state, "A1=Disc1 B1 C1 A1=Cross1 B1 A1=Disc1 B1 C1 B1");
    assert_eq!((state.mover(), state.legal_moves().len()), (Some(2), 1));
    play(&mut state, "A1=Cross2");
    assert_eq!(state.ranks(), Some(&[2.0, 1.0][..]));
}

#[test]
fn the_games_of_a_match_are_found_beside_it() {
    let folder = Folder::with(SERIES);
    folder.write("first.lud", last_wins("Three", 3, "Disc"));
    assert_has(&folder.run("check Demo.lud").out, "in \"Two\": no file beside this one holds that game");
    folder.write("second.lud", last_wins("Two", 2, "Cross"));
    // Each of the four games can be played in 3! or 2! orders.
    assert_eq!(folder.run("perft Demo.lud 10").out, "144\n");
}

#[test]
fn a_team_cannot_win_a_game_that_has_none() {
    let end = "(end (if (is Occupied 0) (result Team1 Win)))";
    let mut state = start(&game(end));
    play(&mut state, "A1");
    assert_eq!(state.ranks(), None);
    assert_eq!(found(end), ["W0204 Team1"]);
    assert!(found(&format!("(start {{(set Team 1 {{P1}}) (set Team 2 {{P2}})}})\n{end}")).is_empty());
}
