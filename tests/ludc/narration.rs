//! What a person is shown and told of a game.

use std::collections::HashMap;

use ludc_library::internals::{GameInternals, StateInternals};
use ludc_library::narration::{self, Commentator};
use ludc_library::parts::Level;
use ludc_library::record::Record;
use ludc_library::session::Session;
use ludc_library::{Budget, Game, Settings, Source, State, dice_on_table};

use crate::support::{example, examples, library, read};

fn unoptimised(text: &str) -> Option<Game> {
    Game::from_source(Source::new("Game.lud", text), &Settings { level: Level::None, ..Settings::default() }).ok()
}

fn session(text: &str) -> Session {
    let company = (Default::default(), Budget::Iterations(1));
    Session::open(Source::new("Game.lud", text), Settings::default(), company, 0, |_| None).unwrap()
}

fn after(text: &str, moves: &[&str]) -> State {
    let mut state = unoptimised(text).unwrap().start(0).unwrap();
    moves.iter().for_each(|written| state.play(state.find_move(written).unwrap()).unwrap());
    state
}

/// Whether the dice that are shown are all that the first legal moves depend on.
fn shows_the_deciding_roll(game: &Game) -> bool {
    let mut moves_by_roll = HashMap::new();
    (0..12).filter_map(|seed| game.start(seed).ok()).all(|mut state| {
        let roll: Vec<i32> = dice_on_table(&mut state).unwrap().iter().map(|die| die.pips).collect();
        let moves = ludc_library::diagram::legal_moves(&state);
        *moves_by_roll.entry(roll).or_insert_with(|| moves.clone()) == moves
    })
}

#[test]
fn the_roll_that_is_shown_decides_the_moves() {
    assert!(shows_the_deciding_roll(&unoptimised(&example("Caravan")).unwrap()));
}

#[test]
#[ignore = "needs ../shared"]
fn the_roll_that_is_shown_decides_the_moves_in_the_library() {
    let mut counts = [0, 0];
    for file in library() {
        let text = ludc_grammar::decode(&std::fs::read(&file).unwrap()).unwrap();
        let Some(game) = Some(&text)
            .filter(|text| text.contains("Dice") || text.contains("(dice"))
            .and_then(|text| unoptimised(text))
        else {
            continue;
        };
        if !game.dice().is_empty() && !game.has_chance_besides_dice() {
            let is_right = shows_the_deciding_roll(&game);
            counts[usize::from(is_right)] += 1;
            if !is_right {
                eprintln!("{}", file.display());
            }
        }
    }
    assert!(counts[0] == 0 && counts[1] > 100, "wrong and right: {counts:?}");
}

#[test]
fn every_example_has_its_rules_in_words() {
    for (name, text) in examples().into_iter().filter(|(_, text)| text.contains("(game")) {
        assert!(text.contains("(rules\n            \""), "{name}");
        assert!(!narration::rules_text(&unoptimised(&text).unwrap()).contains("  "), "{name}");
    }
}

#[test]
fn stores_and_running_totals_are_shown() {
    let figures = |text: &str, moves| {
        let figures = Commentator::default().remarks(&mut after(text, moves), 0).figures;
        Vec::from_iter(figures.iter().map(|it| format!("{:?} {} {}", it.player, it.name, it.value)))
    };
    assert_eq!(figures(&example("Harvest"), &["B1"]), ["Some(1) Store 4", "Some(2) Store 0"]);
    let adding = r#"(game "Adding" (players 2) (equipment {(board (square 2)) (piece "Disc" Each)})
        (rules (play (move Add (to (sites Empty))
            (then (and (set Var "TurnTotal" (+ 5 (max 0 (var "TurnTotal")))) (set Var "Where" (last To))))))
        (end (if (and (< 0 (var "Where")) (is Empty (var "Where"))) (result Mover Win)))))"#;
    assert_eq!(figures(adding, &["A1", "B1"]), ["None Turn total 10"]);
}

#[test]
fn an_ending_gets_plain_words_only_if_all_of_it_has_them() {
    let reason = |condition: &str| {
        let text = example("TicTacToe").replace("(is Line 3)", condition);
        narration::reason(&mut after(&text, &["A1", "B1", "A2", "B2", "A3"])).unwrap()
    };
    assert_eq!(reason("(or (is Line 3) (is Full))").words, "3 in a row, or the board is full");
    let partly_known = reason("(or (is Line 3) (= 99 (count Moves)))");
    assert_eq!(partly_known.words, "");
    assert!(partly_known.rule.unwrap().1.contains("99"));
}

#[test]
fn a_stored_game_keeps_its_seats_variations_and_resignation() {
    let stored = read("tests/ludc/saved/version-1-with-variations.json");
    let (mut session, record) = (session(&example("TicTacToe")), Record::parse(&stored).unwrap());
    let recipe = session.recipe();
    session.adopt(record.resume(|selection| recipe.variant(selection)).unwrap().state, record.sitting).unwrap();
    assert_eq!(session.names().unwrap()[1], "Grace");
    assert_eq!(session.play_mut().unwrap().ranks(), Some(vec![2.0, 1.0]));
    assert_eq!(session.state().unwrap().history().count(), 2);
    assert_eq!(Record::parse(&session.record().unwrap()), Record::parse(&stored));
}

#[test]
fn a_variation_from_nowhere_is_refused_and_the_game_stays() {
    let mut session = session(&example("TicTacToe"));
    let stored = read("tests/ludc/saved/version-1-with-variations.json").replace(r#""after": 3"#, r#""after": 30"#);
    let (record, recipe) = (Record::parse(&stored).unwrap(), session.recipe());
    let state = record.resume(|selection| recipe.variant(selection)).unwrap().state;
    assert!(session.adopt(state, record.sitting).unwrap_err().to_string().contains("follows move 30"));
    assert_eq!(session.state().unwrap().history().count(), 0);
}

#[test]
fn the_rules_in_words_are_those_of_the_variant_that_is_played() {
    let text = example("Bridges").split("(metadata").next().unwrap().to_owned()
        + r#"(rulesets {(ruleset "Ruleset/Lost (Incomplete)" {}) (ruleset "Ruleset/Small" {"Board Size/3"}) (ruleset "Ruleset/Usual" {"Board Size/5"})})
        (metadata (info {(rules "Any") (useFor "Ruleset/Lost (Incomplete)" (rules "Lost"))
            (useFor "Ruleset/Small" (rules "Small")) (useFor "Ruleset/Usual" (rules "Usual"))}))"#;
    let words = |size: &str| {
        let game = Game::compile_with(&text, &ludc_library::Options::default().option(format!("Board Size/{size}")));
        narration::rules_text(&game.unwrap()).to_owned()
    };
    assert_eq!(["3", "5", "9"].map(words), ["Small", "Usual", "Any"]);
}

#[test]
fn a_roll_is_listed_with_what_it_gave() {
    let mut session = session(&example("Pig"));
    for _ in 0..4 {
        let mut state = session.state().unwrap().clone();
        state.play(state.find_move("1").unwrap()).unwrap();
        let pips = state.view().unwrap().dice[0];
        session.move_to(state);
        let play = session.play_mut().unwrap();
        let telling = play.tree[play.at].telling.as_ref().unwrap();
        assert_eq!((&telling.account(0).words, &telling.dice), (&format!("The dice, showing {pips}"), &vec![]));
    }
}
