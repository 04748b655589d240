//! The example's iterations a second, as a share of the playouts a second of `ludc bench`.
//!
//! Both start from the first position, and take turns on one core. Arguments name other games than Hex and Breakthrough.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use cpu_time::ThreadTime;
use ludc::{Backend, Game, Options};
use ludc_library::Pool;
use ludc_library::playouts::{self, Amount, Playouts};
use ludc_mcts::Search;

const ITERATIONS: u32 = 100_000;
const ROUNDS: u64 = 11;

fn rate<T>(work: impl FnOnce() -> Result<T, ludc::Error>) -> Result<f64, ludc::Error> {
    let began = ThreadTime::now();
    work()?;
    Ok(f64::from(ITERATIONS) / began.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    let given = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let mut files: Vec<PathBuf> = given.map(PathBuf::from).collect();
    if files.is_empty() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../python/benchmarks");
        files = ["Hex.lud", "Breakthrough.lud"].map(|name| folder.join(name)).into();
    }
    println!("{:20} {:>12} {:>12} {:>6}", "game", "iterations", "playouts", "ratio");
    for file in files {
        let game = Game::compile_with(&std::fs::read_to_string(file)?, &Options::default().backend(Backend::Jit))?;
        playouts::prepare(&game);
        let (state, mut search, mut rounds) = (game.start(0)?, Search::default(), Vec::new());
        for seed in 0..ROUNDS {
            let run = Playouts { game: &game, from: None, amount: Amount::Games(ITERATIONS.into()), seed };
            let playouts = rate(|| run.play(&mut Pool::default(), &AtomicBool::new(false)))?;
            let iterations = rate(|| search.choose(&state, ITERATIONS, seed))?;
            rounds.push((iterations / playouts, iterations, playouts));
        }
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, iterations, playouts) = rounds[rounds.len() / 2];
        println!("{:20} {iterations:12.0} {playouts:12.0} {ratio:6.2}", game.name());
    }
    Ok(())
}
