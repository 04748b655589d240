//! The example plays well, and a `Position` does not allocate. Counting allocations takes a program of its own.

use ludc::{Game, Position};
use ludc_library::examples;
use ludc_mcts::Search;

fn example(name: &str) -> Game {
    Game::compile(examples::ALL.iter().find(|example| example.name == name).unwrap().text).unwrap()
}

#[test]
fn the_search_finds_the_only_defence_and_stops_at_the_end() {
    let (mut state, mut search) = (example("TicTacToe").start(0).unwrap(), Search::default());
    state.play(state.find_move("A1").unwrap()).unwrap();
    assert_eq!(search.choose(&state, 20_000, 0).unwrap(), state.find_move("B2").ok());
    while let Some(chosen) = search.choose(&state, 20_000, 0).unwrap() {
        state.play(chosen).unwrap();
    }
    assert_eq!(state.ranks(), Some(&[1.5, 1.5][..]));
}

#[test]
fn a_position_that_has_warmed_up_does_not_allocate() {
    for name in ["Bridges", "Lancers", "Towers", "Caravan"] {
        let state = example(name).start(0).unwrap();
        let [root, mut position] = [0, 1].map(|seed| Position::new(&state, seed).unwrap());
        let mut actions = Vec::new();
        let mut walk = |rounds: usize| {
            for round in 0..rounds {
                position.copy_from(&root).unwrap();
                for _ in 0..3 {
                    position.legal_actions(&mut actions).unwrap();
                    position.play(actions[round % actions.len()]).unwrap();
                }
                std::hint::black_box((position.key(), position.playout().unwrap(), position.undo()));
            }
        };
        walk(500);
        assert_eq!(allocation_counter::measure(|| walk(100)).count_total, 0, "{name}");
    }
}
