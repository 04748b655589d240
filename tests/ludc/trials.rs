//! Ludii's trials, through `--load` and `save`.

use ludc_library::internals::StateInternals;
use ludc_library::record::{Record, Sitting};
use ludc_library::{Game, State, trial};

use crate::support::{Folder, assert_has, example, read};

fn trial_of(game: &str, set_up: &[String], moves: &[String]) -> String {
    let lines = String::from_iter(set_up.iter().chain(moves).map(|line| format!("Move={line}\n")));
    let heading =
        format!("game=/lud/{game}.lud\nSTART GAME OPTIONS\nEND GAME OPTIONS\nRNG internal state=1,-2,3,4,5,6,7,8");
    format!("{heading}\n{lines}numInitialPlacementMoves={}\nrankings=0.0,0.0,0.0\n", set_up.len())
}

/// Each of Caravan's moves is a mover, the index of a face, and two sites.
fn race(moves: &[[usize; 4]]) -> String {
    let set_up = [(12, 1), (0, 2), (3, 2), (1, 3), (2, 3)]
        .map(|(to, what)| format!("[Move:mover=0,from={to},to={to},actions=[Add:type=Cell,to={to},what={what}]]"));
    let line = |[mover, face, from, to]: &[usize; 4]| {
        let roll = format!("[SetStateAndUpdateDice:site=12,state={face}],[SetDiceAllEqual:value=true]");
        let step = format!("[Move:typeFrom=Cell,from={from},typeTo=Cell,to={to},decision=true]");
        format!("[Move:mover={mover},from={from},to={to},actions={roll},{step}]")
    };
    trial_of("Caravan", &set_up, &Vec::from_iter(moves.iter().map(line)))
}

fn load(game: &Game, text: &str) -> Result<(State, Option<String>), String> {
    let (resumed, _) = trial::load(text, &|_| Ok(game.clone())).map_err(|refusal| refusal.to_string())?;
    Ok((resumed.state, resumed.warning))
}

#[test]
fn the_dice_of_a_trial_are_kept_by_every_command_and_by_a_saved_game() {
    let folder = Folder::with(read("tests/ludc/saved/Race.lud"));
    let text = race(&[[1, 3, 0, 4], [2, 2, 2, 5], [1, 2, 3, 11]]);
    folder.write("in.trl", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    folder.write("kept.json", read("tests/ludc/saved/version-2.json"));
    folder.feed("play Demo.lud --load in.trl --human 1,2 --backend vm", "save game.json\nsave out.trl");
    for file in ["in.trl", "game.json", "out.trl", "kept.json"] {
        let run = folder.run(&format!("trace Demo.lud --load {file}"));
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{file}");
        ["1. P1 plays A1-E1", "2. P2 plays C1-F1", "3. P1 plays D1-F2"].iter().for_each(|it| assert_has(&run.out, it));
    }
    assert_has(&folder.read("out.trl"), "numInitialPlacementMoves=5\n");
    assert_has(&folder.read("out.trl"), "from=0,to=4,actions=[SetStateAndUpdateDice:site=12,state=3],");
}

#[test]
fn a_trial_that_does_not_fit_is_refused_by_the_number_of_the_move() {
    let game = Game::compile(&read("tests/ludc/saved/Race.lud")).unwrap();
    let good = race(&[[1, 3, 0, 4], [2, 2, 2, 5]]);
    let cases = [
        (race(&[[1, 3, 0, 4], [2, 1, 2, 5]]), "move 2 of the trial does not fit: `[Move:typeFrom=Cell,from=2,"),
        (race(&[[2, 2, 2, 5]]), "move 1 of the trial does not fit: it is by P2, but P1 is to move"),
        (
            good.replace("to=5,decision=true]", "to=5,decision=true],[Remove:to=4]"),
            "move 2 of the trial does not fit: it leaves nothing on E1, but these rules leave Camel1",
        ),
        (good.replace("to=3,what=2", "to=3,what=3"), "the set-up of the trial does not fit"),
        (good.replace("to=5,decision=true]", "to=5"), "line 11 of this trial cannot be read"),
    ];
    for (text, reason) in cases {
        assert_has(&load(&game, &text).unwrap_err(), reason);
    }
    let warning = |text: &str| load(&game, text).unwrap().1.unwrap_or_default();
    assert_eq!(warning(&good), "");
    assert_has(&warning(&good.replace("Caravan", "Other")), "not of \"Caravan\"");
    assert_has(&warning(&good.replace("rankings", "winner=1\nrankings")), "over after move 2");
    assert_has(&warning(&good[..good.find("numInitial").unwrap()]), "cut short");
    assert_has(&warning(&good[..good.find("to=5,decision").unwrap()]), "cut short");
}

#[test]
fn a_game_that_is_written_and_read_again_is_the_same_game() {
    for name in ["Caravan", "Pig", "Harvest", "Towers", "Catchup", "BarrelCheckers"] {
        let game = Game::compile(&example(name)).unwrap();
        let mut state = game.start(7).unwrap();
        for ply in 0..60 {
            let Some(&chosen) = state.legal_moves().iter().cycle().nth(ply * 5 % 7) else { break };
            state.play(chosen).unwrap();
        }
        let text = trial::write(&state, &Sitting::default(), name).unwrap().text;
        // Another seed, so that the dice have to come from the moves.
        let (loaded, warning) = load(&game, &text.replace("state=7,0,", "state=8,0,")).unwrap();
        assert_eq!((loaded.moves_played(), warning), (state.moves_played(), None), "{name}");
        let saved = Record::parse(&Record::of(&loaded).text()).unwrap();
        assert_eq!(saved.resume(|_| Ok(game.clone())).unwrap().state.view().unwrap(), state.view().unwrap(), "{name}");
    }
}

#[test]
fn a_trial_brings_its_options_and_a_resignation() {
    let folder = Folder::with(example("Catchup"));
    let saved = r#"{"format": "ludc game", "version": 1, "game": "Catchup", "options": ["Board Size/4"], "seed": "0",
        "moves": ["A1"], "resigned": 2}"#;
    folder.write("game.json", saved);
    folder.feed("play Demo.lud --load game.json --backend vm", "save out.trl");
    assert_has(&folder.read("out.trl"), "\nBoard Size/4\n");
    assert_has(&folder.feed("play Demo.lud --load out.trl --backend vm", "save again.json").out, "P2 resigned");
    assert_has(&folder.read("again.json"), "Board Size/4");
    assert_has(&folder.run("render Demo.lud -o out.trl").err, "a trial");
}

#[test]
fn a_set_up_that_ludii_would_shuffle_again_is_not_written() {
    let state = Game::compile(&example("Tricks")).unwrap().start(0).unwrap();
    let refusal = trial::write(&state, &Sitting::default(), "Tricks.lud").err().unwrap();
    assert_has(&refusal.to_string(), "before move 1, because the set-up is left to chance");
}
