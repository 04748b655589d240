//! Tells the files that people write from those that ludc makes.
//!
//! The name counts, because a game that is half written may look like anything. The contents count too, because a
//! game may be called anything.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ludc_grammar::limits::MAX_FILE_BYTES;
use ludc_grammar::rulesheet::is_rulesheet;
use ludc_grammar::text_of;
use ludc_grammar::written::written;

use crate::record::{Record, is_sgf};
use crate::trial::is_trial;

const GAME: &str = "a game";
const SCRIPT: &str = "a test script";
const RULESHEET: &str = "a rulesheet";

/// What must not be lost at `path`, such as "a game", if that is what is there.
///
/// Given the `replacement`, that includes a snapshot or a saved game, unless the replacement is another such.
pub fn kind_of(path: &Path, replacement: Option<&[u8]>) -> io::Result<Option<&'static str>> {
    let Some(text) = text_at(path)? else { return Ok(None) };
    // These may quote a game, and may have been given any name.
    if let Some(kind) = irreplaceable(&text) {
        return Ok(replacement.is_some_and(|bytes| irreplaceable(&text_of(bytes)) != Some(kind)).then_some(kind));
    }
    if is_drawing_or_report(&text) {
        return Ok(None);
    }
    Ok(by_name(path).or(by_name(&path.canonicalize()?)).or_else(|| by_contents(&text)))
}

fn text_at(path: &Path) -> io::Result<Option<String>> {
    // Reading a pipe would take what is in it, or wait for ever.
    if !path.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(Some(text_of(&bytes).replace('\r', "\n")))
}

/// What the text is, if ludc made it but could not make it again.
fn irreplaceable(text: &str) -> Option<&'static str> {
    if text.starts_with("ludc snapshot ") {
        Some("a snapshot")
    } else if is_trial(text) {
        Some("a trial")
    } else if is_sgf(text) {
        Some("an SGF record")
    } else {
        Record::parse(text).is_ok().then_some("a saved game")
    }
}

fn is_drawing_or_report(text: &str) -> bool {
    ["<svg ", "<!doctype html>"].iter().any(|start| text.starts_with(start))
}

fn by_name(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "lud" => Some(GAME),
        "test" => Some(SCRIPT),
        "hrf" => Some(RULESHEET),
        _ => None,
    }
}

fn by_contents(text: &str) -> Option<&'static str> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    if lines.next().is_some_and(|first| first.starts_with("ludc test ")) {
        return Some(SCRIPT);
    }
    // Other files start with `%` too, such as a PDF.
    if is_rulesheet(text) && text.contains("role") {
        return Some(RULESHEET);
    }
    let is_part_of_game = |head: &str| matches!(head, "game" | "match" | "define" | "option");
    let forms = written(text);
    forms.iter().any(|form| form.head().is_some_and(is_part_of_game) && form.title().is_some()).then_some(GAME)
}
