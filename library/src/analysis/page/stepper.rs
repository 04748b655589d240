//! A game to step through.

use maud::{Markup, PreEscaped, html};

use crate::diagram::standing;
use crate::record::Record;
use crate::{Error, Game, svg};

/// A game whose drawings would take more bytes is shown only every few moves.
const MOST_BYTES: usize = 3 << 20;
const MOST_POSITIONS: usize = 200;

struct Frame {
    drawing: String,
    caption: String,
}

/// `number` tells it from the page's other steppers. `chances` are the first seat's, after so many moves.
pub(super) fn of(number: usize, game: &Game, record: &Record, chances: &[(usize, f64)]) -> Markup {
    let frames = match frames(game, record, chances) {
        Ok(frames) => frames,
        Err(error) => return html! { p class="error" { (error) } },
    };
    let (id, last) = (|index: usize| format!("game{number}-{index}"), frames.len() - 1);
    html! {
        div class="stepper" {
            @for (index, Frame { drawing, caption }) in frames.iter().enumerate() {
                input type="radio" name={ "game" (number) } id=(id(index)) aria-label=(caption) checked[index == last];
                figure {
                    nav {
                        @for (to, word) in [(0, "Start"), (index.saturating_sub(1), "Back"), (last.min(index + 1), "Next"), (last, "End")] {
                            label for=(id(to)) { (word) }
                        }
                    }
                    (PreEscaped(drawing))
                    figcaption { (caption) }
                }
            }
        }
    }
}

fn frames(game: &Game, record: &Record, chances: &[(usize, f64)]) -> Result<Vec<Frame>, Error> {
    let mut state = record.resume(|_| Ok(game.clone()))?.state;
    let length = record.moves.len();
    let affordable = (MOST_BYTES / svg::position(&mut state, None)?.len()).clamp(2, MOST_POSITIONS);
    let (stride, mut frames) = (length.div_ceil(affordable).max(1), Vec::new());
    for made in (0..=length).rev() {
        if made % stride == 0 || made == length {
            let mut caption = made
                .checked_sub(1)
                .map_or("The start.".to_owned(), |last| format!("Move {made} of {length}: {}.", record.moves[last]));
            caption += &format!(" {}", standing(&state));
            let chance = chances.iter().rfind(|(moves, _)| *moves <= made).filter(|_| made < length);
            caption.extend(chance.map(|(_, chance)| format!(" P1's chance: {:.0}%.", 100.0 * chance)));
            frames.push(Frame { drawing: svg::position(&mut state, None)?, caption });
        }
        state.undo();
    }
    frames.reverse();
    Ok(frames)
}
