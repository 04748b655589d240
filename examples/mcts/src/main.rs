//! Plays one game against itself: `cargo run --release -p ludc-mcts -- GAME.lud [ITERATIONS]`

use std::error::Error;
use std::process::ExitCode;

use ludc::{Backend, Game, Options};
use ludc_mcts::Search;

fn main() -> ExitCode {
    play().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().ok_or("usage: mcts GAME.lud [ITERATIONS]")?;
    let iterations = arguments.next().map_or(Ok(100_000), |count| count.parse())?;
    // The default back end is the VM, which is several times slower.
    let options = Options::default().backend(Backend::Jit);
    let mut state = Game::compile_with(&std::fs::read_to_string(file)?, &options)?.start(0)?;
    let (mut search, mut seed) = (Search::default(), 0);
    while let Some(chosen) = search.choose(&state, iterations, seed)? {
        println!("{}", state.describe(chosen));
        state.play(chosen)?;
        seed += 1;
    }
    println!("ranks {:?}", state.ranks().unwrap_or_default());
    Ok(())
}
