//! `ludc gtp` against GNU Go, which must be on the PATH. Each checks the other's moves, GNU Go counts the
//! score, and it then loads our SGF.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

const GAMES: usize = 20;

struct Engine(Child);

impl Engine {
    fn start(program: &str, arguments: &str) -> Self {
        let child =
            Command::new(program).args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        Self(child.unwrap_or_else(|error| panic!("cannot run {program}: {error}")))
    }

    fn ask(&mut self, command: &str) -> String {
        writeln!(self.0.stdin.as_mut().unwrap(), "{command}").unwrap();
        let lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let answer = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        answer.strip_prefix('=').unwrap_or_else(|| panic!("`{command}` got `{answer}`")).trim().to_owned()
    }

    fn stones(&mut self) -> [std::collections::BTreeSet<String>; 2] {
        ["b", "w"]
            .map(|colour| self.ask(&format!("list_stones {colour}")).split_whitespace().map(str::to_owned).collect())
    }
}

/// Plays until both pass, or ludc resigns. Tells which it was.
fn ends_by_passes(engines: &mut [Engine; 2], ludc_is_white: bool) -> bool {
    let (mut passes, mut ply) = (0, 0);
    while passes < 2 {
        let (colour, mover) = (["b", "w"][ply % 2], (ply + usize::from(ludc_is_white)) % 2);
        let point = engines[mover].ask(&format!("genmove {colour}"));
        if point.eq_ignore_ascii_case("resign") {
            return false;
        }
        engines[1 - mover].ask(&format!("play {colour} {point}"));
        (passes, ply) = (if point.eq_ignore_ascii_case("pass") { passes + 1 } else { 0 }, ply + 1);
    }
    true
}

fn main() {
    let mut wins = 0;
    for game in 0..GAMES {
        let mut engines = [
            Engine::start(env!("CARGO_BIN_EXE_ludc"), &format!("gtp --seconds 1 --seed {game}")),
            Engine::start("gnugo", &format!("--mode gtp --level 1 --never-resign --seed {}", game + 1)),
        ];
        for command in ["boardsize 9", "clear_board", "komi 6.5"] {
            engines.iter_mut().for_each(|engine| _ = engine.ask(command));
        }
        let colour = ["B", "W"][game % 2];
        if !ends_by_passes(&mut engines, colour == "W") {
            println!("ludc as {colour} resigns");
            continue;
        }
        let [ours, theirs] = engines.each_mut().map(|engine| engine.ask("final_score"));
        wins += usize::from(theirs.starts_with(colour));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, engines[0].ask("printsgf")).unwrap();
        engines[1].ask("clear_board");
        engines[1].ask(&format!("loadsgf {}", file.path().display()));
        assert_eq!(engines[0].stones(), engines[1].stones());
        println!("ludc as {colour}: ludc counts {ours}, GNU Go {theirs}");
    }
    println!("ludc won {wins} of {GAMES}");
}
