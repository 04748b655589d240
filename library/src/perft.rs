//! Counts sequences of moves, which pins a game's rules down with one number.

use ludc_ir::Entry::{Allowed, Apply, Moves, Standing, Start};
use ludc_runtime::Machine;

use crate::tasks::Tasks;
use crate::{Error, Game, Pool};

/// How many sequences of `depth` legal moves there are from the start.
pub fn count(game: &Game, depth: usize, seed: u64, pool: &mut Pool) -> Result<u64, Error> {
    [Start, Moves, Allowed, Apply, Standing].into_iter().for_each(|entry| game.executable.prepare(entry));
    let (mut root, mut moves) = (Machine::new(&game.executable), Vec::new());
    root.seed(seed);
    root.start().and_then(|()| root.legal_moves(&mut moves)).map_err(|fault| game.lowered.fault(fault))?;
    let (position, Some(deeper)) = (root.position(), depth.checked_sub(1)) else { return Ok(1) };
    // Each first move is a task.
    let counts = Tasks::share(game, pool, seed, |machine, tasks| {
        let mut count = 0;
        while let Some(&first) = tasks.next(machine).and_then(|task| moves.get(task as usize)) {
            machine.load(&position);
            machine.apply(first)?;
            count += machine.perft(deeper)?;
        }
        Ok(count)
    })?;
    Ok(counts.iter().sum())
}
