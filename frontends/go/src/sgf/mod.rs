//! Records of games in the Smart Game Format, version 4.

mod reading;
mod writing;

pub use reading::read;
pub use writing::write;

/// What a record says of its game and ludc only passes on: the date, the event, the rules, the clock and so on.
const DETAILS: [&str; 16] =
    ["RU", "DT", "EV", "RO", "GN", "GC", "PC", "BT", "WT", "TM", "OT", "ON", "AN", "SO", "US", "CP"];
/// The names and the ranks, Black's first.
const PEOPLE: [[&str; 2]; 2] = [["PB", "BR"], ["PW", "WR"]];
const APPLICATION: &str = "ludc";
