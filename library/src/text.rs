//! Text for people: safe to print, counted, lined up, and read as a length of time.

use std::time::Duration;

/// Whether a terminal would obey a character: a control code, or a mark that reorders or breaks the line.
fn is_command(letter: char) -> bool {
    let is_layout_mark = matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    is_layout_mark || (letter.is_control() && !matches!(letter, '\n' | '\r' | '\t'))
}

/// The text with nothing in it that a terminal would obey. Every character keeps its length, so spans still hold.
pub fn printable(text: &str) -> String {
    let harmless = |letter: char| match letter.len_utf8() {
        _ if !is_command(letter) => letter,
        1 => '?',
        2 => '¿',
        _ => '\u{FFFD}',
    };
    text.chars().map(harmless).collect()
}

/// The same JSON, with an escape such as `\u009b` for each character that a terminal would obey.
pub fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for letter in json.chars() {
        if is_command(letter) {
            escaped += &format!("\\u{:04x}", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

/// `1 move`, `2 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rows of cells, with each column as wide as its widest. A short row's last cell may run on.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter(|row| row.len() > column + 1).map(|row| row[column].chars().count()).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}   ", width(column))).collect::<String>()
    };
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

/// A length of time that a user typed, such as `0.5`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    const LONGEST: f64 = 1e7;
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= LONGEST);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("it must be a number of seconds, above 0 and at most {LONGEST}"))
}
