//! Boards whose stacks are laid out flat, as in backgammon and Connect Four.

use maud::{Markup, html};

use super::board::ground;
use super::layout::{Frame, Layout, Point, UNIT};
use super::style::{Colour, Style};

/// How many pieces fit in a column before they overlap.
const POINT_LENGTH: f64 = 5.0;
const RACK_HEIGHT: f64 = 6.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Columns {
    /// Two rows of points, which face each other.
    Points,
    /// One row of slots, which fill upwards.
    Rack,
}

impl Columns {
    /// Also makes room for them.
    pub fn of(style: &Style, layout: &mut Layout) -> Option<Self> {
        let sites = Frame::round(layout.all(layout.kind()).map(|(_, at)| at));
        let height = sites.size()[1];
        let has_two_rows =
            height > 1.0 && layout.all(layout.kind()).all(|(_, at)| (at.y - sites.min.y).min(sites.max.y - at.y) < 1.0);
        match style.board.to_lowercase().as_str() {
            "backgammon" | "table" if has_two_rows => {
                layout.stretch = 2.0 * POINT_LENGTH * UNIT / height;
                layout.frame = Frame::round(layout.all(layout.kind()).map(|(_, at)| at)).padded(0.6 * UNIT);
                Some(Self::Points)
            }
            "connect4" if height < 1.0 => {
                layout.frame.min.y -= (RACK_HEIGHT - 1.0) * UNIT;
                Some(Self::Rack)
            }
            _ => None,
        }
    }

    /// From one piece to the next, in a column of so many that starts at a site.
    pub fn pitch(self, layout: &Layout, at: Point, pieces: usize) -> f64 {
        let is_upper = at.y < f64::midpoint(layout.frame.min.y, layout.frame.max.y);
        let room = if self == Self::Points { POINT_LENGTH - 0.5 } else { RACK_HEIGHT } - 1.0;
        (room / (pieces.max(2) - 1) as f64).min(1.0) * if is_upper { UNIT } else { -UNIT }
    }

    pub fn board(self, layout: &Layout) -> Markup {
        html! {
            (ground(layout, 20, Colour::hex(if self == Self::Points { 0xe9c98f } else { 0x3b74d6 })))
            @for (site, at) in layout.all(layout.kind()) {
                @match self {
                    Self::Points => {
                        @let way = self.pitch(layout, at, 1).signum();
                        @let fill = ["#b98650", "#8a4a3a"][(site + usize::from(way > 0.0)) % 2];
                        path transform=(format!("translate({at}) scale(1 {way})")) d="M-48-55H48L0 420Z" fill=(fill) {}
                    }
                    // The holes are the dots of a dotted line.
                    Self::Rack => {
                        path d=(format!("M{at}v-{}", (RACK_HEIGHT - 0.9) * UNIT)) stroke="#f4f1ea" stroke-width="84"
                            stroke-linecap="round" stroke-dasharray={ "0 " (UNIT) } {}
                    }
                }
            }
        }
    }
}
