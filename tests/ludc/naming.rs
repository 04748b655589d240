//! `(let …)`, and the rewriting of extensions for Ludii.

use ludc_library::parts::Selection;
use ludc_library::portable::portable;
use ludc_library::{Game, Source, State};
use ludc_runtime::scrambled;

use crate::support::{assert_has, example, game};

fn after(parts: &str, moves: &[&str]) -> State {
    let mut state = Game::compile(&game(parts)).unwrap().start(0).unwrap();
    moves.iter().for_each(|written| state.play(state.find_move(written).unwrap()).unwrap());
    state
}

fn refusal(parts: &str) -> String {
    Game::compile(&game(parts)).unwrap_err().to_string()
}

#[test]
fn a_name_keeps_its_value_while_the_position_changes() {
    let scoring = |effects: &str| {
        let parts = format!("(play (move Add (to (sites Empty)) (then (let \"Had\" (count Pieces) {effects}))))");
        after(&parts, &["A1"]).scores().unwrap()[0]
    };
    assert_eq!(scoring("(add (to 8) (then (set Score Mover (named \"Had\"))))"), 1);
    assert_eq!(scoring("(seq {(add (to 8)) (set Score Mover (named \"Had\"))})"), 1);
    assert_eq!(scoring("(let \"Had\" (+ 10 (named \"Had\")) (set Score Mover (named \"Had\")))"), 11);
    let before = "(play (let \"Had\" (count Sites in:(sites Empty)) (move Add (to (sites Empty)) (then (set Score Mover (named \"Had\"))))))";
    assert_eq!(after(before, &["A1", "A2"]).scores().unwrap(), [9, 8]);
}

#[test]
fn a_name_reaches_into_a_look_ahead() {
    let parts = "(play (forEach Site (sites Empty) (let \"Here\" (site) \
        (do (move Add (to (site))) \
            ifAfterwards:(can Move (move Add (to (intersection (sites Empty) (sites {(+ 3 (named \"Here\"))})))))))))";
    assert_eq!(after(parts, &[]).legal_moves().len(), 6);
    assert_eq!(after(parts, &["A2"]).legal_moves().len(), 4);
}

#[test]
fn a_name_that_is_missing_or_of_another_kind_is_refused() {
    assert_has(&refusal("(play (move Add (to (named \"Here\"))))"), "no `(let …)` round this names \"Here\"");
    assert_has(&refusal("(play (let \"Top\" (sites Top) (move Add (to (named \"Top\")))))"), "(sites Named \"Top\")");
    let in_then = "(play (let \"Free\" (sites Empty) (move Pass (then (add (to (sites Named \"Free\")))))))";
    assert_has(&refusal(in_then), "depends on a set");
}

#[test]
fn the_portable_catchup_ranks_the_players_as_ours_does() {
    for players in ["(players 2)", "(players 3)"] {
        let ours = example("Catchup").replace("(players 2)", players).replace("(hex <Size>)", "(hex 3)");
        let theirs = portable(&Source::new("Catchup.lud", &ours), &Selection::default()).unwrap();
        assert!(!theirs.contains("byCascade"));
        let games = [ours, theirs].map(|text| Game::compile(&text).unwrap());
        for seed in 0..100 {
            let [mut ours, mut theirs] = games.each_ref().map(|game| game.start(0).unwrap());
            for ply in 0.. {
                let Some(index) = (scrambled(seed, ply) as usize).checked_rem(ours.legal_moves().len()) else { break };
                let chosen = ours.legal_moves()[index];
                theirs.play(theirs.find_move(&ours.describe(chosen)).unwrap()).unwrap();
                ours.play(chosen).unwrap();
            }
            assert_eq!(ours.ranks(), theirs.ranks(), "{players}, seed {seed}");
        }
    }
}

#[test]
fn an_extension_with_no_equivalent_is_refused_at_its_place() {
    let refusal = portable(&Source::new("Halma.lud", example("Halma")), &Selection::default()).unwrap_err().to_string();
    assert_has(&refusal, "(sites Hops from:(site)");
}
