//! Who was ahead along a game, by its players' own values.

use super::Played;

/// A side leads once its chance is this much above every other's. With two, that is 55% against 45%.
const LEAD: f32 = 0.1;
/// A game is decided once the winner's chance stays above this.
const DECIDED: f32 = 0.8;

/// Which seats win and lose together.
pub(super) struct Sides {
    /// By seat from 0, its side from 0.
    of_seat: Vec<usize>,
    count: usize,
}

impl Sides {
    /// Two seats are partners if they have won together, and never apart.
    pub fn seen_in(players: usize, games: &[&Played]) -> Self {
        let are_partners = |a: usize, b: usize| {
            games.iter().any(|played| played.is_won_by(a + 1))
                && games.iter().all(|played| played.is_won_by(a + 1) == played.is_won_by(b + 1))
        };
        let mut sides = Self { of_seat: Vec::new(), count: 0 };
        for seat in 0..players {
            let known = (0..seat).find(|&other| are_partners(seat, other)).map(|other| sides.of_seat[other]);
            sides.of_seat.push(known.unwrap_or(sides.count));
            sides.count += usize::from(known.is_none());
        }
        sides
    }
}

pub(super) struct Story {
    /// After each move that a player put a value on: how many moves had been made, and each side's chance.
    chances: Vec<(usize, Vec<f32>)>,
    winner: Option<usize>,
    length: usize,
}

impl Story {
    /// There is none unless every side gave a value.
    pub fn of(played: &Played, sides: &Sides) -> Option<Self> {
        let (mut latest, mut chances) = (vec![None; sides.count], Vec::new());
        for opinion in &played.opinions {
            latest[sides.of_seat[usize::from(opinion.seat) - 1]] = Some(opinion.worth);
            let Some(worths) = latest.iter().copied().collect::<Option<Vec<f32>>>() else { continue };
            // A search tends to favour its own side, so whatever the sides claim beyond one win is taken from all alike.
            let excess = if sides.count > 1 { (worths.iter().sum::<f32>() - 1.0) / sides.count as f32 } else { 0.0 };
            let fair = worths.iter().map(|worth| (worth - excess).clamp(0.0, 1.0));
            chances.push((usize::from(opinion.ply) + 1, fair.collect()));
        }
        let winner = (1..).zip(&sides.of_seat).find(|&(seat, _)| played.is_won_by(seat)).map(|(_, &side)| side);
        (!chances.is_empty()).then_some(Self { chances, winner, length: played.moves.len() })
    }

    /// The first seat's chance after so many moves.
    pub fn first_seats_chances(&self) -> Vec<(usize, f64)> {
        self.chances.iter().map(|(moves, chances)| (*moves, (f64::from(chances[0]) * 1e3).round() / 1e3)).collect()
    }

    /// The side that leads, after each move at which one does.
    fn leaders(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.chances.iter().filter_map(|(moves, chances)| {
            let leads = |side: &usize| {
                (0..chances.len()).all(|other| other == *side || chances[*side] >= chances[other] + LEAD)
            };
            Some((*moves, (0..chances.len()).find(leads)?))
        })
    }

    pub fn lead_changes(&self) -> usize {
        let leaders: Vec<usize> = self.leaders().map(|(_, side)| side).collect();
        leaders.windows(2).filter(|pair| pair[0] != pair[1]).count()
    }

    /// Whether the last side to lead in the first half lost. A draw, or a first half with no leader, has no answer.
    pub fn is_comeback(&self) -> Option<bool> {
        let (_, leader) = self.leaders().rfind(|&(moves, _)| 2 * moves <= self.length)?;
        Some(leader != self.winner?)
    }

    /// The share of the moves that had been made when the winner's chance rose for good.
    pub fn decided_at(&self) -> Option<f64> {
        let winner = self.winner?;
        let sure = self.chances.iter().rev().take_while(|(_, chances)| chances[winner] >= DECIDED);
        Some(sure.last().map_or(1.0, |(moves, _)| *moves as f64 / self.length as f64))
    }
}
