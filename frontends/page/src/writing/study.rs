//! The report of `ludc analyze` on the game that is being played.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use ludc_library::agent::Entrant;
use ludc_library::analysis::{Effort, Request, Row, analyse, page};
use ludc_library::internals::{GameInternals, StateInternals};
use ludc_library::variant::chosen_items;
use ludc_library::{Game, Refusal, Strategy, cores};
use serde_json::{Value, json};

use crate::desk::Desk;

const LEAST_SECONDS: f64 = 0.1;
const MOST_SECONDS: f64 = 600.0;

pub struct Study {
    game: Game,
    player: Entrant,
    stop: Arc<AtomicBool>,
}

impl Study {
    /// This stops the analysis that was last asked for.
    pub fn of(desk: &mut Desk) -> Result<Self, Refusal> {
        std::mem::take(&mut desk.stop_analysis).store(true, Relaxed);
        Ok(Self {
            game: desk.session.state()?.game().clone(),
            player: Entrant::own(Strategy::Auto, desk.session.company.course),
            stop: Arc::clone(&desk.stop_analysis),
        })
    }

    /// One that was stopped has no report. Otherwise the answer holds the text that it is about.
    pub fn answer(self, seconds: f64) -> Result<Value, Refusal> {
        if cfg!(target_family = "wasm") {
            return Err(Refusal::new("analysis needs threads, which an exported file has not"));
        }
        let Self { game, player, stop } = self;
        if stop.load(Relaxed) {
            return Ok(json!({}));
        }
        let time = Duration::from_secs_f64(seconds.clamp(LEAST_SECONDS, MOST_SECONDS));
        // One core is left for the game that goes on meanwhile.
        let effort = Effort { time, games: None, iterations: None, threads: (cores() - 1).max(1), seed: 0 };
        let progress = |_| if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let analysis = analyse(&game, &Request::new(player, effort), &progress);
        if stop.load(Relaxed) {
            return Ok(json!({}));
        }
        let lowered = game.lowered();
        let row = Row { file: lowered.source.name.clone(), item: None, result: Ok((game.clone(), analysis?)) };
        Ok(json!({"report": {
            "html": page::excerpt(&row),
            "style": page::STYLE,
            "text": lowered.source.text,
            "options": chosen_items(&lowered.options),
        }}))
    }
}
