//! Cuts a run of random playouts into tasks, so that one seed gives the same totals however they are shared out.

use ludc_ir::{Binary, Entry, Var};

use crate::Game;

pub(crate) fn task_seed(seed: u64, task: u64) -> u64 {
    Binary::Mix.apply(Binary::Mix.apply(seed as i64, 0), task as i64) as u64
}

/// How many of `all` playouts fall to a task that may have at most `most`. It is zero after the last.
pub(crate) fn playouts_in_task(all: u64, most: u64, task: u64) -> u64 {
    let each = (all / 256).clamp(1, most);
    all.saturating_sub(task.saturating_mul(each)).min(each)
}

impl Game {
    /// A set-up that involves chance is made again every few games.
    pub(crate) fn most_playouts_from_one_start(&self) -> u64 {
        let program = self.executable.program();
        let is_random =
            program.entry(Entry::Start).is_some_and(|id| program.functions[id.0].body.writes().contains(Var::CHANCE));
        if is_random { 8 } else { 1 << 14 }
    }
}
