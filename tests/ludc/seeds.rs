//! Catchup, Halma and Go against reference data that was made without ludc. It is not part of the project, so these
//! tests run only when asked for, as `.ci/run` does if the data is there.

use std::collections::BTreeSet;

use ludc::{Game, Options};
use serde_json::Value;

use crate::go::{gtp, site};
use crate::halma::{answer, position};
use crate::support::{Folder, ROOT, example};

fn seed(name: &str) -> String {
    let shared = std::env::var("LUDC_SHARED").unwrap_or("../shared".to_owned());
    std::fs::read_to_string(std::path::Path::new(ROOT).join(shared).join("seeds").join(name)).unwrap()
}

fn cases(file: &str, key: &str) -> Vec<Value> {
    let cases = serde_json::from_str::<Value>(&seed(file)).unwrap()[key].as_array().unwrap().clone();
    assert!(!cases.is_empty());
    cases
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs the reference data"]
fn catchup_names_each_winner() {
    for case in cases("catchup.json", "boards") {
        assert_eq!(crate::catchup::winner(case["board"].as_str().unwrap()), case["winner"], "{case}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_seed_catchup_has_two_warnings_and_can_be_drawn() {
    let folder = Folder::with(seed("Catchup.lud"));
    let check = folder.run("check --format json Demo.lud");
    assert_eq!((check.status, check.out.lines().count()), (0, 2), "{}", check.out);
    crate::support::assert_has(&check.out, "ties are never broken");
    crate::support::assert_has(&folder.run("analyze Demo.lud --games 10 --iterations 5").out, "can be drawn");
}

#[test]
#[ignore = "needs the reference data"]
fn halma_has_the_same_moves_and_finds_each_win() {
    for case in cases("halma.json", "positions") {
        let input = case["input"].as_str().unwrap();
        let (state, legal) = (position(input), BTreeSet::from_iter(texts(&case["legal"])));
        let square = |name: &str| format!("{},{}", name.as_bytes()[0] - b'A', 16 - name[1..].parse::<u8>().unwrap());
        let written = state.legal_moves().iter().map(|&legal| state.describe(legal));
        let mut ours = Vec::from_iter(
            written.filter_map(|text| text.split_once('-').map(|(from, to)| square(from) + " " + &square(to))),
        );
        ours.sort();
        assert_eq!(ours, Vec::from_iter(legal.iter().copied()), "{input}");

        let wins = [texts(&case["win_in_1"]), case["win_in_3"].as_array().map_or(vec![], |_| texts(&case["win_in_3"]))]
            .concat();
        let mut lines: Vec<&str> = input.trim().lines().collect();
        (lines[0], lines[2]) = ("SINGLE", if wins.is_empty() { "0.2" } else { "100" });
        let played = answer(&lines.join("\n"));
        assert!(
            legal.contains(played.as_str()) && (wins.is_empty() || wins.contains(&played.as_str())),
            "{played}\n{input}"
        );
    }
}

fn handicap(case: &Value) -> String {
    match texts(&case["handicap"]).len() {
        0 => "clear_board".to_owned(),
        stones => format!("fixed_handicap {stones}"),
    }
}

#[test]
#[ignore = "needs the reference data"]
fn go_has_the_same_illegal_points_and_captures() {
    let points =
        Vec::from_iter((1..=9).flat_map(|row| "ABCDEFGHJ".chars().map(move |column| format!("{column}{row}"))));
    for case in cases("go.json", "random") {
        let (plies, mut commands) = (case["plies"].as_array().unwrap(), vec![handicap(&case)]);
        for ply in plies {
            let [colour, played] = [0, 2].map(|index| ply[index].as_str().unwrap());
            commands.extend(points.iter().map(|point| format!("is_legal {colour} {point}")));
            commands.extend(
                ["list_stones b", "list_stones w", &format!("play {colour} {played}"), "captures b", "captures w"]
                    .map(str::to_owned),
            );
        }
        let answers = gtp(&commands.join("\n"));
        assert_eq!(
            BTreeSet::from_iter(answers[0].split_whitespace().skip(1)),
            BTreeSet::from_iter(texts(&case["handicap"]))
        );
        assert_eq!(answers.len(), commands.len());
        for (ply, answers) in plies.iter().zip(answers[1..].chunks(86)) {
            let is_empty = |point: &str| !answers[81..83].iter().any(|stones| stones.contains(point));
            let illegal = points.iter().zip(answers).filter(|(point, answer)| *answer == "= 0" && is_empty(point));
            assert_eq!(
                BTreeSet::from_iter(illegal.map(|(point, _)| point.as_str())),
                BTreeSet::from_iter(texts(&ply[1]))
            );
            assert_eq!(answers[83..], ["=".to_owned(), format!("= {}", ply[3]), format!("= {}", ply[4])]);
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn go_has_the_same_scores_and_mostly_the_same_winner_by_its_own_dead_stones() {
    let (cases, mut agreed) = (cases("go.json", "scored"), 0);
    for case in &cases {
        let (stones, komi) = (texts(&case["handicap"]).len(), case["komi"].as_f64().unwrap());
        let options = Options::default().option(format!("Handicap/{stones}")).option(format!("Komi/{komi}"));
        let mut state = Game::compile_with(&example("Go"), &options).unwrap().start(0).unwrap();
        let mut commands = vec![format!("komi {komi}"), handicap(case)];
        for played in texts(&case["moves"]) {
            commands.push(format!("play {} {played}", ["b", "w"][state.mover().unwrap() - 1]));
            state.play(state.find_move(&site(played)).unwrap()).unwrap();
        }
        // A click on a group that is already dead would bring it back, and so give its owner points.
        for dead in texts(&case["dead"]) {
            let before = state.scores().unwrap();
            state.play(state.find_move(&site(dead)).unwrap()).unwrap();
            let is_black = case["board"].as_str().unwrap().as_bytes()[crate::go::reading_order(dead)] == b'B';
            let after = state.scores().unwrap();
            if (after[0] - after[1] > before[0] - before[1]) == is_black {
                state.undo();
            }
        }
        let scores = Vec::from_iter(state.scores().unwrap().into_iter().map(|halves| f64::from(halves) / 2.0));
        assert_eq!(scores, [0, 1].map(|side| case["score"][side].as_f64().unwrap()), "{case}");
        let result = gtp(&(commands.join("\n") + "\nfinal_score")).pop().unwrap();
        agreed += usize::from(result[2..3] == case["result"].as_str().unwrap()[..1]);
    }
    println!("the winner agrees in {agreed} of {} games", cases.len());
    assert!(agreed * 10 >= cases.len() * 9);
}

/// An action of a rulesheet as a move of the `.lud` version of its game.
fn as_move(action: &str) -> String {
    let args: Vec<&str> = action.split(['(', ',', ')']).skip(1).filter(|arg| !arg.is_empty()).collect();
    let square = |x: &str, y: &str| y.parse::<usize>().unwrap() * 8 + x.parse::<usize>().unwrap() - 9;
    let hole = |name: &str| {
        [36, 34, 27, 21, 16, 10, 3, 1, 0][usize::from(name.as_bytes()[0] - b'a')] + name.as_bytes()[1] - b'1'
    };
    match args[..] {
        [x, y, .., to_x, to_y] => format!("{}-{}", square(x, y), square(to_x, to_y)),
        [from, to] => format!("{}-{}", hole(from), hole(to)),
        _ => "pass".to_owned(),
    }
}

fn perft(state: &mut ludc::State, depth: usize) -> usize {
    let legal = state.legal_moves().to_vec();
    let below = |chosen| {
        state.play(chosen).unwrap();
        (perft(state, depth - 1), state.undo()).0
    };
    if depth == 1 { legal.len() } else { legal.into_iter().map(below).sum() }
}

#[test]
#[ignore = "needs the reference data"]
fn the_rulesheets_and_their_ludeme_versions_replay_and_count_alike() {
    let all: Value = serde_json::from_str(&seed("rulesheets.json")).unwrap();
    for (name, twin) in [("cbnk", "BarrelCheckers"), ("chinesecheckers3", "ChineseCheckers")] {
        let (data, sheet) = (&all[name], seed(&format!("{name}.hrf")));
        let (roles, list) = (texts(&data["roles"]), |list: &Value| list.as_array().unwrap().clone());
        for (text, written) in [(sheet.clone(), str::to_owned as fn(&str) -> String), (example(twin), as_move)] {
            assert_eq!(Folder::with(&text).run("perft Demo.lud 6").out.trim(), data["perft"][5].to_string());
            let game = Game::compile(&text).unwrap();
            for (number, record) in list(&data["games"]).iter().enumerate() {
                let mut state = game.start(0).unwrap();
                for (index, ply) in list(&record["plies"]).iter().enumerate() {
                    for from in
                        list(&data["perft_from"]).iter().filter(|from| from["game"] == number && from["ply"] == index)
                    {
                        assert_eq!(
                            serde_json::json!([1, 2, 3, 4].map(|depth| perft(&mut state, depth))),
                            from["counts"]
                        );
                    }
                    assert_eq!(roles[state.mover().unwrap() - 1], ply[0]);
                    texts(&ply[1]).into_iter().for_each(|legal| _ = state.find_move(&written(legal)).unwrap());
                    assert_eq!(state.legal_moves().len(), texts(&ply[1]).len(), "{twin} {number} {index}");
                    state.play(state.find_move(&written(ply[2].as_str().unwrap())).unwrap()).unwrap();
                }
                assert_eq!(state.mover(), None);
                assert_eq!(
                    state.scores().unwrap(),
                    Vec::from_iter(roles.iter().map(|&role| record["goals"][role].as_i64().unwrap() as i32))
                );
                assert!(text != sheet || state.facts().unwrap() == texts(&record["facts"]));
            }
        }
    }
}
