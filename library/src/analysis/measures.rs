//! A few plain numbers by which a program can rank games. Their JSON is a stored format, and the manual defines each.

use serde::Serialize;

use super::statistics::Sample;
use super::{Analysis, Figures};

/// A measure is null if no game has told of it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Measures {
    /// How many games the first seven are from.
    pub games: usize,
    pub balance: f64,
    pub decisiveness: f64,
    pub completion: f64,
    pub agency: f64,
    pub coverage: f64,
    pub length: f64,
    pub branching: f64,
    pub depth: Option<f64>,
    pub thinking: Option<f64>,
    pub lead_changes: Option<f64>,
    pub comebacks: Option<f64>,
    pub decided_at: Option<f64>,
    pub margin: Option<f64>,
}

impl Measures {
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("measures are plain data")
    }

    /// There are none if no game was played.
    pub fn of_figures(figures: &Figures) -> Option<Self> {
        let wins = || figures.wins.iter().map(|wins| wins.value);
        (figures.games > 0).then(|| Self {
            games: figures.games,
            balance: 1.0 - (wins().fold(0.0, f64::max) - wins().fold(1.0, f64::min)),
            decisiveness: 1.0 - figures.draws.value,
            completion: 1.0 - figures.ended_by_limit.value,
            agency: figures.agency,
            coverage: figures.board_used,
            length: figures.mean_length,
            branching: figures.branching,
            ..Self::default()
        })
    }

    /// Those of the skilled games.
    pub fn of_analysis(Analysis { skilled, depth, thinking, feel, .. }: &Analysis) -> Option<Self> {
        let mean = |sample: Sample| sample.estimate().map(|estimate| estimate.value);
        Some(Self {
            depth: depth.map(|elo| elo.value),
            thinking: thinking.map(|score| score.value),
            lead_changes: mean(feel.lead_changes),
            comebacks: mean(feel.comebacks),
            decided_at: mean(feel.decided_at),
            margin: mean(feel.margin),
            ..Self::of_figures(skilled)?
        })
    }
}
