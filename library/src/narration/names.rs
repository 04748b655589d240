//! What people call players, pieces and numbers.

use crate::Game;
use crate::svg::style_of;

/// Each player's colour, such as `White`. If two would be called alike, they go by their numbers.
pub fn player_names(game: &Game) -> Vec<String> {
    let style = style_of(game);
    let players = 1..=game.players();
    let colours: Vec<&str> = players.clone().map(|player| colour_name(style.of_player(player).rgb())).collect();
    let are_distinct = colours.iter().enumerate().all(|(at, colour)| !colours[..at].contains(colour));
    // Nothing on a board shows who is White if no player has pieces of their own, as in most games of sowing.
    let has_armies =
        game.lowered.rules.equipment.pieces.iter().any(|piece| players.contains(&piece.owner) || piece.flips.is_some());
    if are_distinct && has_armies && game.players() > 1 {
        colours.into_iter().map(str::to_owned).collect()
    } else {
        players.map(|player| format!("Player {player}")).collect()
    }
}

fn colour_name(rgb: [u8; 3]) -> &'static str {
    let [red, green, blue] = rgb.map(f64::from);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    if most - least < 45.0 {
        return match most as u8 {
            ..90 => "Black",
            90..200 => "Grey",
            _ => "White",
        };
    }
    let hue = (3_f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    match hue as u32 {
        15..42 if most < 170.0 => "Brown",
        15..42 => "Orange",
        42..70 => "Yellow",
        70..165 => "Green",
        165..255 => "Blue",
        255..300 => "Purple",
        300..335 => "Pink",
        _ if least > 140.0 => "Pink",
        _ => "Red",
    }
}

/// `GoldGeneral` and `Gold_general` become `gold general`.
pub(super) fn spaced(name: &str) -> String {
    let mut words = String::new();
    let mut previous = ' ';
    for letter in name.chars().map(|letter| if letter == '_' { ' ' } else { letter }) {
        if letter.is_uppercase() && previous.is_lowercase() {
            words.push(' ');
        }
        words.extend(letter.to_lowercase());
        previous = letter;
    }
    words
}

/// What a piece is called, from its name in the rules. What follows an underscore only picks an image.
pub(super) fn noun(base_name: &str) -> String {
    match base_name.split('_').next().unwrap_or_default() {
        "Marker" | "Ball" => "stone".to_owned(),
        name if name.ends_with("Piece") => "piece".to_owned(),
        name if name.chars().count() < 2 => format!("{name} piece").trim().to_owned(),
        name => spaced(name),
    }
}

/// `a pawn`, `an elephant`, `two crosses`, `14 seeds`.
pub(super) fn several(count: usize, noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    if count == 1 { format!("{article} {noun}") } else { format!("{} {}", number(count), plural(noun)) }
}

pub(super) fn plural(noun: &str) -> String {
    let hisses = noun.ends_with(['s', 'x']) || noun.ends_with("ch") || noun.ends_with("sh");
    format!("{noun}{}", if hisses { "es" } else { "s" })
}

pub(super) fn number(count: usize) -> String {
    const WORDS: [&str; 7] = ["no", "one", "two", "three", "four", "five", "six"];
    WORDS.get(count).map_or_else(|| count.to_string(), |&word| word.to_owned())
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `a`, `a or b`, `a, b or c`.
pub(super) fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}
