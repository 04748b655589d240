//! `ludc gtp` against GNU Go, which must be on the PATH. Each checks the other's moves, and GNU Go then loads our SGF.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

const GAMES: usize = 10;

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

fn main() {
    let ours = Engine::start(env!("CARGO_BIN_EXE_ludc"), "gtp --seconds 0.05");
    let mut engines = [ours, Engine::start("gnugo", "--mode gtp --level 1 --never-resign")];
    for game in 0..GAMES {
        let handicap = [0, 0, 2, 4, 9][game / 2];
        let set_up = ["boardsize 9", "clear_board", "komi 6.5", &format!("fixed_handicap {handicap}")];
        for command in &set_up[..if handicap == 0 { 3 } else { 4 }] {
            engines.iter_mut().for_each(|engine| _ = engine.ask(command));
        }
        let (mut passes, mut ply) = (0, usize::from(handicap > 0));
        while passes < 2 {
            let (colour, mover) = (["b", "w"][ply % 2], (ply + game) % 2);
            let point = engines[mover].ask(&format!("genmove {colour}"));
            engines[1 - mover].ask(&format!("play {colour} {point}"));
            (passes, ply) = (if point.eq_ignore_ascii_case("pass") { passes + 1 } else { 0 }, ply + 1);
        }
        let [ours, theirs] = engines.each_mut().map(|engine| engine.ask("final_score"));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, engines[0].ask("printsgf")).unwrap();
        engines[1].ask("clear_board");
        engines[1].ask(&format!("loadsgf {}", file.path().display()));
        assert_eq!(engines[0].stones(), engines[1].stones());
        println!(
            "ludc as {}, handicap {handicap}: {ply} moves; ludc counts {ours}, GNU Go {theirs}",
            ["B", "W"][game % 2]
        );
    }
}
