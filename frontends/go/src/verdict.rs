//! A result as records write it: `B+3.5`, `W+R`, `B+Time`, `0`.

use crate::goban::{BLACK, WHITE};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Draw,
    Win { winner: usize, how: Victory },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Victory {
    Points(f64),
    Resignation,
    Time,
    Other,
}

impl Verdict {
    /// There is none for a game that is void, or whose result is not known.
    pub fn of(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        if ["0", "draw", "jigo"].contains(&text.as_str()) {
            return Some(Self::Draw);
        }
        let (winner, margin) = text.split_once('+')?;
        let winner = match winner.trim() {
            "b" | "black" => BLACK,
            "w" | "white" => WHITE,
            _ => return None,
        };
        let how = match margin.trim() {
            "r" | "res" | "resign" | "resignation" => Victory::Resignation,
            "t" | "time" => Victory::Time,
            points => points.parse().map_or(Victory::Other, Victory::Points),
        };
        Some(Self::Win { winner, how })
    }

    pub fn loser(self) -> Option<usize> {
        match self {
            Self::Draw => None,
            Self::Win { winner, .. } => Some(BLACK + WHITE - winner),
        }
    }

    /// By how many points Black was ahead, if the game was counted.
    pub fn lead(self) -> Option<f64> {
        match self {
            Self::Draw => Some(0.0),
            Self::Win { winner, how: Victory::Points(points) } => Some(if winner == BLACK { points } else { -points }),
            Self::Win { .. } => None,
        }
    }
}
