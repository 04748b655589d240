//! A player's clock, with Canadian byo-yomi, which is the only kind that GTP has.

use std::time::Duration;

/// The main time is shared out as if at least so many moves were left.
const FEWEST_MOVES_LEFT: u32 = 20;
/// The rest of a move's time is kept for the work round the search, and for the way to the controller.
const SHARE_FOR_SEARCH: f64 = 0.7;

#[derive(Clone, Copy, Default)]
pub struct Clock {
    main_time: Duration,
    /// So much time for so many stones, once the main time has run out.
    period: (Duration, u32),
    /// The time left, and the stones to be played in it, which are none during the main time. Without it there is no limit.
    left: Option<(Duration, u32)>,
}

impl Clock {
    pub fn new(main_time: Duration, period: (Duration, u32)) -> Self {
        let mut clock = Self { main_time, period, left: None };
        clock.reset();
        clock
    }

    /// A period with no stones is how GTP says that there is no limit. Controllers also send three zeros for that.
    pub fn reset(&mut self) {
        let (time, stones) = self.period;
        self.left = match (self.main_time.is_zero(), time.is_zero()) {
            (_, false) if stones == 0 => None,
            (true, true) => None,
            (true, false) => Some(self.period),
            (false, _) => Some((self.main_time, 0)),
        };
    }

    pub fn set(&mut self, time: Duration, stones: u32) {
        let is_unlimited = !self.period.0.is_zero() && self.period.1 == 0;
        self.left = Some((time, stones)).filter(|_| !is_unlimited);
    }

    /// The most that the next search may take, if there is a limit.
    pub fn allowance(&self, empty_points: usize) -> Option<Duration> {
        let moves_left = (empty_points as u32 / 2).max(FEWEST_MOVES_LEFT);
        let time = match self.left? {
            (time, 0) => time / moves_left + self.period.0.checked_div(self.period.1).unwrap_or_default(),
            (time, stones) => time / stones,
        };
        Some(time.mul_f64(SHARE_FOR_SEARCH))
    }

    /// Keeps time for a controller that does not send `time_left`.
    pub fn charge_move(&mut self, spent: Duration) {
        self.left = self.left.map(|(time, stones)| match stones {
            0 if spent > time && self.period.1 > 1 => (self.period.0.saturating_sub(spent - time), self.period.1 - 1),
            0 => (time.saturating_sub(spent), 0),
            1 if self.period.1 > 0 => self.period,
            _ => (time.saturating_sub(spent), (stones - 1).max(1)),
        });
    }
}
