//! Reads `input.txt`.

use std::time::Duration;

const SIDE: usize = 16;
const PIECES: usize = 19;

pub struct Task {
    /// Whether the time must last the whole game.
    pub is_game: bool,
    /// 0 for Black, 1 for White.
    pub mover: usize,
    pub clock: Duration,
    /// Each side's sites, numbered as the game numbers them.
    pub pieces: [Vec<usize>; 2],
}

/// A square as the assignment writes it, from the top left.
pub fn square(site: usize) -> String {
    format!("{},{}", site % SIDE, SIDE - 1 - site / SIDE)
}

/// A mistake comes with its line.
pub fn parse(text: &str) -> Result<Task, (usize, String)> {
    let mut lines =
        (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim)).filter(|line| !line.1.is_empty());
    let mut next = |wanted: &str| {
        lines.next().ok_or_else(|| (text.lines().count() + 1, format!("the file ends where {wanted} should be")))
    };
    let mut choice = |words: [&str; 2]| {
        let wanted = words.join(" or ");
        let (number, line) = next(&wanted)?;
        words.iter().position(|&word| word == line).ok_or((number, format!("this should be {wanted}")))
    };
    let (is_game, mover) = (choice(["SINGLE", "GAME"])? == 1, choice(["BLACK", "WHITE"])?);
    let (mut number, line) = next("the seconds left")?;
    let clock = ludc_library::text::seconds(line).map_err(|reason| (number, reason))?;
    let mut pieces = [Vec::new(), Vec::new()];
    for row in (0..SIDE).rev() {
        let line;
        (number, line) = next("a row of the board")?;
        if line.len() != SIDE || line.contains(|letter| !"BW.".contains(letter)) {
            return Err((number, format!("a row must be {SIDE} of `B`, `W` and `.`")));
        }
        for (side, letter) in pieces.iter_mut().zip(['B', 'W']) {
            side.extend(line.match_indices(letter).map(|(column, _)| row * SIDE + column));
        }
    }
    if let Some((side, name)) = pieces.iter().zip(["Black", "White"]).find(|(side, _)| side.len() != PIECES) {
        return Err((
            number,
            format!("{name} has {} pieces on the board that ends here, and must have {PIECES}", side.len()),
        ));
    }
    match lines.next() {
        Some((number, _)) => Err((number, "nothing may follow the board".to_owned())),
        None => Ok(Task { is_game, mover, clock, pieces }),
    }
}
