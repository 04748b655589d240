//! `ludc analyze` on games whose truth is known, with its default time and an empty cache.
//!
//! A verdict is wrong if it is settled and is not the truth. Arguments choose the games whose names contain them.

use std::process::{Command, ExitCode};

use serde_json::Value;

const SEEDS: u64 = 5;

#[derive(Clone, Copy, PartialEq)]
enum Truth {
    /// This seat wins.
    Seat(u64),
    Draw,
    Even,
}

/// Each file of `verdicts/` says why its truth holds.
const GAMES: [(&str, Option<&str>, Truth); 14] = [
    ("Hex", Some("Size/4"), Truth::Seat(1)),
    ("Hex", Some("Size/5"), Truth::Seat(1)),
    ("Hex", Some("Size/7"), Truth::Seat(1)),
    ("Hex", Some("Size/9"), Truth::Seat(1)),
    ("Y", None, Truth::Seat(1)),
    ("Gomoku", None, Truth::Seat(1)),
    ("ConnectFour", Some("Size/6x4"), Truth::Seat(2)),
    ("ConnectFour", Some("Size/7x6"), Truth::Seat(1)),
    ("Kalah", None, Truth::Seat(1)),
    ("Nim", None, Truth::Seat(2)),
    ("Domineering", None, Truth::Seat(2)),
    ("../../examples/TicTacToe", None, Truth::Draw),
    ("Odds", None, Truth::Seat(1)),
    ("Luck", None, Truth::Even),
];

/// What a run claims, unless it is not settled.
fn claim(file: &str, option: Option<&str>, seed: u64) -> Option<Truth> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ludc"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/verdicts")).env("LUDC_CACHE", "");
    command.args(["analyze", &format!("{file}.lud"), "--json", "--seed", &seed.to_string()]);
    command.args(option.iter().flat_map(|option| ["--option", option]));
    let report: Value = serde_json::from_slice(&command.output().expect("ludc runs").stdout).expect("it prints JSON");
    match report["verdict"]["kind"].as_str().unwrap_or_else(|| panic!("{file} has no verdict: {report}")) {
        "win" | "advantage" => report["verdict"]["seat"].as_u64().map(Truth::Seat),
        "draw" | "drawish" => Some(Truth::Draw),
        "even" => Some(Truth::Even),
        _ => None,
    }
}

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let (mut right, mut wrong, mut runs) = (0, 0, 0);
    for (file, option, truth) in GAMES {
        let name = format!("{} {}", file.rsplit('/').next().unwrap_or(file), option.unwrap_or_default());
        if wanted.is_empty() || wanted.iter().any(|part| name.contains(part)) {
            let claims: Vec<Truth> = (1..=SEEDS).filter_map(|seed| claim(file, option, seed)).collect();
            let true_claims = claims.iter().filter(|&&claim| claim == truth).count();
            let (false_claims, open) = (claims.len() - true_claims, SEEDS as usize - claims.len());
            println!("{name:22} {true_claims} right, {false_claims} wrong, {open} not settled");
            (right, wrong, runs) = (right + true_claims, wrong + false_claims, runs + SEEDS as usize);
        }
    }
    println!("{right} of {runs} runs are right, and {wrong} wrong");
    ExitCode::from(u8::from(wrong > 0 || 4 * right < 3 * runs))
}
