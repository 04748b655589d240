//! Positions as lists of terms, each with the shares that it should be given.

use crate::knowledge::Tapered;

#[derive(Default)]
pub(super) struct Examples {
    pub sides: usize,
    /// A slot and its number. A *row* is the terms of one side in one position.
    pub terms: Vec<(u32, f32)>,
    /// By row, where its terms end.
    pub ends: Vec<u32>,
    /// By row.
    pub targets: Vec<f32>,
    /// By position.
    pub lateness: Vec<f32>,
}

impl Examples {
    pub fn new(sides: usize) -> Self {
        Self { sides, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.lateness.len()
    }

    fn start_of(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }

    pub fn row(&self, row: usize) -> &[(u32, f32)] {
        &self.terms[self.start_of(row)..self.ends[row] as usize]
    }

    /// Keeps only the first positions.
    pub fn truncate(&mut self, positions: usize) {
        self.terms.truncate(self.start_of(positions * self.sides));
        self.ends.truncate(positions * self.sides);
        self.targets.truncate(positions * self.sides);
        self.lateness.truncate(positions);
    }

    pub fn extend(&mut self, other: &Self, positions: impl Iterator<Item = usize>) {
        for position in positions {
            for row in position * self.sides..(position + 1) * self.sides {
                self.terms.extend_from_slice(other.row(row));
                self.ends.push(self.terms.len() as u32);
                self.targets.push(other.targets[row]);
            }
            self.lateness.push(other.lateness[position]);
        }
    }

    /// The sum of each row.
    pub fn standings(&self, weights: &[Tapered]) -> Vec<f32> {
        let sum = |row: usize| {
            let [middle, gain] = self.row(row).iter().fold([0.0; 2], |[middle, gain], &(slot, number)| {
                let weight = weights[slot as usize];
                [middle + number * weight[0], gain + number * weight[1]]
            });
            middle + gain * self.lateness[row / self.sides]
        };
        (0..self.ends.len()).map(sum).collect()
    }

    /// The transpose of [`standings`](Self::standings): what each slot has to do with the errors of the rows.
    pub fn blame(&self, errors: &[f32], slots: usize) -> Vec<Tapered> {
        let mut blame = vec![[0.0; 2]; slots];
        for (row, &error) in errors.iter().enumerate() {
            let late_error = error * self.lateness[row / self.sides];
            for &(slot, number) in self.row(row) {
                let [middle, gain] = &mut blame[slot as usize];
                (*middle, *gain) = (*middle + number * error, *gain + number * late_error);
            }
        }
        blame
    }
}
