//! `examples/Halma.lud` and `ludc halma`.

use ludc::{Game, Options, State};

use crate::support::{Folder, assert_has, example};

/// Black has eighteen pieces in White's camp, and the last can fill it by two jumps over White's stragglers.
fn nearly_won() -> String {
    let rows = ["WWWWW", "WWWWW", "WWWW", "WWW", ""].map(|row| format!("{row:.<16}")).join("\n");
    let goal = ["B......", ".W.....", ".....BB", "...WBBB", "...B.BB", "..BBBBB", "..BBBBB"];
    let goal = goal.map(|row| format!("{row:.>16}")).join("\n");
    format!("SINGLE\nBLACK\n10\n{rows}\n{}{goal}\n", "................\n".repeat(4))
}

fn rows(input: &str) -> Vec<&str> {
    input.trim().lines().skip(3).map(str::trim).collect()
}

pub fn position(input: &str) -> State {
    let sites = |letter| {
        let sites = (0..)
            .zip(rows(input).into_iter().rev())
            .flat_map(|(y, row)| row.match_indices(letter).map(move |at| y * 16 + at.0));
        String::from_iter(sites.map(|site| format!("{site} ")))
    };
    let text = example("Halma").replace(
        "{\"SetUp\"",
        &format!("{{(place \"Marker1\" {{{}}}) (place \"Marker2\" {{{}}})", sites('B'), sites('W')),
    );
    let first = if input.contains("WHITE") { "First Player/White" } else { "First Player/Black" };
    Game::compile_with(&text, &Options::default().option(first)).unwrap().start(0).unwrap()
}

/// Where the agent's move starts and ends, once each of its lines has been checked.
pub fn answer(input: &str) -> String {
    let folder = Folder::new();
    folder.write("input.txt", input);
    assert_eq!(folder.run("halma").err, "");
    let (output, rows, mut path) = (folder.read("output.txt"), rows(input), Vec::new());
    for line in output.lines() {
        let numbers: Vec<usize> = line[2..].split([',', ' ']).map(|number| number.parse().unwrap()).collect();
        let [x, y, to_x, to_y] = numbers[..] else { panic!("{line}") };
        let is_empty = |x: usize, y: usize| rows[y].as_bytes()[x] == b'.';
        let (across, down) = (x.abs_diff(to_x), y.abs_diff(to_y));
        let is_jump = across.max(down) == 2 && across.min(down) != 1 && !is_empty((x + to_x) / 2, (y + to_y) / 2);
        let is_step = across.max(down) == 1 && output.lines().count() == 1;
        assert!(
            is_empty(to_x, to_y) && if line.starts_with("J ") { is_jump } else { line.starts_with("E ") && is_step },
            "{output}"
        );
        assert!(path.last().is_none_or(|last| *last == format!("{x},{y}")), "{output}");
        path.extend([format!("{x},{y}"), format!("{to_x},{to_y}")]);
    }
    format!("{} {}", path[0], path[path.len() - 1])
}

#[test]
fn the_first_three_plies_have_the_known_number_of_moves() {
    assert_eq!(Folder::with(example("Halma")).run("perft Demo.lud 3").out, "62240\n");
}

#[test]
fn the_agent_spells_out_a_winning_chain() {
    assert_eq!(answer(&nearly_won()), "9,9 13,13");
}

#[test]
fn a_malformed_input_gets_its_line_and_no_output() {
    let good = nearly_won();
    for (input, words) in [
        (String::new(), "input.txt:1: the file ends"),
        (good.replace("BLACK", "RED"), "input.txt:2: this should be BLACK or WHITE"),
        (good.replace("\n10\n", "\nNaN\n"), "input.txt:3: it must be a number"),
        (good.replacen("WWWW.", "WWWW", 1), "input.txt:4: a row must"),
        (good.replacen("WWWW.", "WWW..", 1), "White has 18 pieces"),
        (good.clone() + "more", "input.txt:20: nothing may follow"),
    ] {
        let folder = Folder::new();
        folder.write("input.txt", input);
        folder.write("output.txt", "E 0,0 1,1\n");
        let run = folder.run("halma");
        assert_has(&run.err, words);
        assert!(run.status == 2 && !folder.path("output.txt").exists());
    }
}
