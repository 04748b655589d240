//! Plays the games of the ladders, on all the threads.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use ludc_runtime::scrambled;
use ludc_threads::fan_out;

use super::clock::Clock;
use super::ladder::{Ladder, Pairing};
use super::planner::{Job, Planner};
use super::series::Table;
use super::{Effort, Played, Seating, casting};
use crate::agent::Entrant;
use crate::{Budget, Error, Game};

/// The share of the time for which a game may run on, once no more are begun. Giving up all would favour short ones.
const GRACE: f64 = 0.08;

/// Each variant's ladder, or why its games could not go on. They end once `last_share` of the time has gone.
pub(super) fn climb(
    games: &[&Game],
    player: &Entrant,
    planner: Planner,
    effort: Effort,
    (clock, last_share): (&Clock, f64),
) -> Vec<Result<Ladder, Error>> {
    let shared = Mutex::new((planner, vec![None; games.len()]));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let threads = effort.threads.max(1);
    let seconds_left = || clock.until(last_share).map_or(f64::INFINITY, |left| left.as_secs_f64() * threads as f64);
    clock.stint(clock.until(last_share + GRACE), |stint| {
        fan_out(0..threads, |_| {
            let mut tables: Vec<_> = games.iter().map(|game| Table::new(game)).collect();
            while !stint.is_over() {
                let Some(job) = lock().0.next(seconds_left()) else { break };
                // Variants get the same seeds, so that two which play alike also come out alike.
                let seed = scrambled(scrambled(effort.seed, job.level), job.pairing as u64);
                let (began, table) = (Instant::now(), &mut tables[job.variant]);
                let played = table.play(&seating(player, job), (seed, job.number), &|| stint.is_over(), stint.is_late);
                let (planner, errors) = &mut *lock();
                match played.and_then(|played| played.map(|played| unless_forfeit(player, played)).transpose()) {
                    Ok(played) => played.into_iter().for_each(|played| planner.finish(job, played, began.elapsed())),
                    Err(error) => {
                        planner.climbers[job.variant].has_failed = true;
                        errors[job.variant].get_or_insert(error);
                    }
                }
                clock.note_done(planner.share_done());
            }
        })
    });
    let (planner, errors) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    planner.into_ladders().into_iter().zip(errors).map(|(ladder, error)| error.map_or(Ok(ladder), Err)).collect()
}

fn seating(player: &Entrant, Job { level, pairing, number, .. }: Job) -> Seating {
    let player = casting::player_of_game(player, number);
    let others = (player.clone(), Budget::Iterations((level / pairing as u64).max(1)));
    Seating { others, rotates: pairing != Pairing::Equal, ..Seating::all(player, Budget::Iterations(level)) }
}

/// A forfeit says nothing about the game, and would pass for a win.
fn unless_forfeit(player: &Entrant, played: Played) -> Result<Played, Error> {
    match played.forfeit {
        Some(forfeit) => Err(Error::Forfeit(format!("the {} forfeits: {}", player.name(), forfeit.reason))),
        None => Ok(played),
    }
}
