//! The computer players.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use ludc::{Budget, Error, Game, Player, State, Strategy};
use serde_json::{Value, json};

use crate::support::{Folder, assert_has, example, game};

fn json(folder: &Folder, line: &str) -> Value {
    let run = folder.run(line);
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}"))
}

const SEARCHES: [Strategy; 5] =
    [Strategy::Auto, Strategy::Mcts, Strategy::Grave, Strategy::AlphaBeta, Strategy::BestFirst];

/// A player that has had a moment to learn the game.
fn player(game: &Game, strategy: Strategy, budget: Budget, seed: u64) -> Player {
    let mut player = Player::new(game, strategy, budget, seed);
    player.learn(Duration::from_millis(100)).unwrap();
    player
}

fn after(game: &Game, opening: &str) -> State {
    let mut state = game.start(0).unwrap();
    opening.split(' ').for_each(|written| state.play(state.find_move(written).unwrap()).unwrap());
    state
}

#[test]
fn each_search_takes_a_win_and_blocks_a_loss() {
    let game = Game::compile(&example("TicTacToe")).unwrap();
    for strategy in SEARCHES {
        for (opening, best) in [("A1 A2 B1 B2", "C1"), ("A1 B2 B1", "C1")] {
            let state = after(&game, opening);
            let chosen = player(&game, strategy, Budget::Iterations(3_000), 1).choose(&state).unwrap();
            assert_eq!(chosen, state.find_move(best).unwrap(), "{strategy:?} after {opening}");
        }
    }
}

/// C1 wins at once, C2 only stops the other's line, and any other move loses.
#[test]
fn each_search_values_every_move_and_expects_a_legal_line() {
    let game = Game::compile(&example("TicTacToe")).unwrap();
    let state = after(&game, "A1 A2 B1 B2");
    for strategy in SEARCHES {
        let appraisals = player(&game, strategy, Budget::Iterations(5_000), 1).appraise(&state).unwrap();
        assert_eq!((appraisals.len(), appraisals[0].played), (5, state.find_move("C1").unwrap()), "{strategy:?}");
        assert!(appraisals[0].worth > Some(0.95), "{strategy:?}: {appraisals:?}");
    }
    let state = after(&game, "A1 B2 B1");
    for strategy in SEARCHES {
        let appraisals = player(&game, strategy, Budget::Iterations(5_000), 1).appraise(&state).unwrap();
        assert!((0.3..0.7).contains(&appraisals[0].worth.unwrap()), "{strategy:?}: {appraisals:?}");
        assert!(appraisals[1..].iter().all(|it| it.worth < Some(0.3)), "{strategy:?}: {appraisals:?}");
        let mut later = state.clone();
        later.play(appraisals[0].played).unwrap();
        assert_eq!(appraisals[0].line.first(), Some(&later.find_move("A3").unwrap()), "{strategy:?}");
        appraisals[0].line.iter().for_each(|&expected| later.play(expected).unwrap());
    }
}

/// A1 wins if the die then shows 1 or 2, and any other site if it shows more.
#[test]
fn each_search_goes_by_the_odds_and_not_by_the_seed() {
    let game = Game::compile(&game(
        "(end {(if (xor (!= (last To) 0) (<= (value Random (range 1 6)) 2)) (result P1 Win)) (if True (result P2 Win))})",
    ))
    .unwrap();
    for strategy in SEARCHES {
        for seed in 0..6 {
            let state = game.start(seed).unwrap();
            let chosen = player(&game, strategy, Budget::Iterations(3_000), seed).choose(&state).unwrap();
            assert_ne!(chosen, state.find_move("A1").unwrap(), "{strategy:?}");
        }
    }
}

/// Neither budget runs out and the game is too large to solve, so only cancelling ends these searches.
#[test]
fn each_search_can_be_cancelled_and_then_used_again() {
    let game = Game::compile(&example("Catchup")).unwrap();
    let state = game.start(0).unwrap();
    for strategy in SEARCHES {
        for endless in [Budget::Iterations(u64::MAX), Budget::Time(Duration::MAX)] {
            let mut player = player(&game, strategy, endless, 0);
            let cancelled = AtomicBool::new(false);
            let outcome = std::thread::scope(|scope| {
                let search = scope.spawn(|| player.choose_unless(&state, &cancelled));
                // Lets the search get under way. The outcome is the same if it has not.
                std::thread::sleep(Duration::from_millis(30));
                cancelled.store(true, Relaxed);
                search.join().unwrap()
            });
            assert!(matches!(outcome, Err(Error::Cancelled)), "{strategy:?}: {outcome:?}");

            player.set_budget(Budget::Iterations(20));
            assert!(state.legal_moves().contains(&player.choose(&state).unwrap()));
        }
    }
}

/// P1 wins by choosing the site that holds P2's piece rather than a neutral one.
#[test]
fn a_player_cannot_use_what_is_hidden_from_it() {
    let wins = |strategy, hidden: &str| {
        let text = game(&format!(
            "(equipment {{(board (square 3)) (piece \"Prize\" P2) (piece \"Blank\" P2)}})
(start {{(place \"Prize2\" 4) (place \"Blank2\" {{0 1 2 3 5 6 7 8}}) {hidden}}})
(play (move Select (from (sites Board))))
(end {{(if (= (what at:(last To)) (id \"Prize2\")) (result P1 Win)) (if True (result P2 Win))}})"
        ));
        let game = Game::compile(&text).unwrap();
        let state = game.start(0).unwrap();
        let choice = |seed| player(&game, strategy, Budget::Iterations(300), seed).choose(&state).unwrap();
        (0..30).filter(|&seed| state.describe(choice(seed)) == "B2").count()
    };
    for strategy in SEARCHES {
        assert_eq!(wins(strategy, ""), 30, "{strategy:?}");
        assert!(wins(strategy, "(set Hidden What (sites Board) to:P1)") < 12, "{strategy:?}");
    }
}

#[test]
fn a_match_repeats_from_its_seed() {
    let folder = Folder::with(example("Bridges"));
    let score = |seed| {
        json(&folder, &format!("match Demo.lud grave mcts --games 30 --iterations 3 --json --seed {seed}"))["wins"]
            .clone()
    };
    assert_eq!(score(3), score(3));
    assert!((4..10).any(|seed| score(seed) != score(3)));
}

/// Saved games must open in every later release, and this one's moves are legal only with the dice that its seed gave.
#[test]
fn a_game_saved_in_version_1_opens() {
    let folder = Folder::with(include_str!("saved/Race.lud"));
    folder.write("saved.json", include_str!("saved/version-1.json"));
    assert_has(&folder.run("play Demo.lud --load saved.json").out, "wins");
    folder.write("later.json", json!({"format": "ludc game", "version": 3}).to_string());
    assert_has(&folder.run("play Demo.lud --load later.json").err, "by a later ludc");
}

#[test]
fn a_drawing_has_each_site_and_keeps_names_as_text() {
    let folder = Folder::with(game("").replace("Demo", "</title><b>"));
    assert_has(&folder.run("render Demo.lud -o ./Demo.lud").err, "would be overwritten");
    let svg = folder.run("render Demo.lud B2").out;
    assert_eq!(svg.matches("class=\"site\"").count(), 9);
    assert!(svg.contains("&lt;/title&gt;") && !svg.contains("<b>"));
}

#[test]
fn the_engine_thinks_without_moving() {
    let requests = [
        json!({"op": "load", "file": "Demo.lud"}),
        json!({"op": "think", "seconds": 0.01}),
        json!({"op": "reset"}),
        json!({"op": "think", "seconds": -1}),
        json!({"op": "think", "seconds": 0.01, "threads": 0}),
        json!({"op": "think", "seconds": 5, "threads": 2}),
        json!({"op": "think", "seconds": 0.05, "values": true}),
        json!({"op": "play", "move": 7}),
    ];
    let folder = Folder::with(game("(end {(if (= 7 (last To)) (result Mover Win)) (if True (result Mover Loss))})"));
    let run = folder.feed("engine --learn 0.1", &requests.map(|request| format!("{request}\n")).concat());
    let replies: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!([1, 3, 4].iter().all(|&at| replies[at]["error"].is_string()), "{replies:?}");
    assert_eq!((&replies[5], &replies[7]["ranks"]), (&json!({"move": 7}), &json!([1.0, 2.0])));
    let worths: Vec<f64> =
        replies[6]["values"].as_array().unwrap().iter().filter_map(|it| it["worth"].as_f64()).collect();
    assert!(
        replies[6]["move"] == 7 && worths[0] > 0.99 && worths[1..].iter().all(|&worth| worth < 0.01),
        "{replies:?}"
    );
}
