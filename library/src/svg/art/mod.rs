//! ludc's own pictures, which need no font and no file.

use std::collections::HashMap;
use std::sync::LazyLock;

use maud::{Markup, html};

use super::colour::Colour;
use super::shapes::{layers, outlined, stroked};

/// A picture about the origin, which fits a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Figure {
    /// The first of the names that call for it.
    pub name: &'static str,
    /// The heading that it has in `figures.txt`.
    pub family: &'static str,
    outline: &'static str,
    details: &'static str,
}

static FIGURES: LazyLock<HashMap<&str, Figure>> = LazyLock::new(|| {
    let (mut figures, mut family) = (HashMap::new(), "");
    for line in include_str!("figures.txt").lines() {
        family = line.strip_prefix("# ").unwrap_or(family);
        if let [names, outline, details] = line.split('|').collect::<Vec<_>>()[..] {
            let figure = Figure { name: names.split(' ').next().unwrap_or(names), family, outline, details };
            figures.extend(names.split(' ').map(|name| (name, figure)));
        }
    }
    figures
});

impl Figure {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        FIGURES.get(name).copied()
    }

    /// `ink` is for the details, and `width` is that of the outline.
    pub fn draw(self, fill: Colour, edge: Colour, ink: Colour, width: f64) -> Markup {
        let ink = if self.outline.is_empty() { edge } else { ink };
        layers([outlined(self.outline, fill, edge, width), stroked(self.details, ink, width * 1.15)])
    }
}

/// A Chinese character about the origin, so many units high.
pub(super) fn character(wanted: char, size: f64, ink: Colour) -> Markup {
    let mut lines = include_str!("characters.txt").lines();
    let strokes = lines.find_map(|line| line.strip_prefix(wanted)?.strip_prefix('|')).unwrap_or_default();
    html! { g transform=(format!("scale({:.2})translate(-10 -10)", size / 20.0)) { (stroked(strokes, ink, 1.9)) } }
}

/// The words of a name such as `GoldGeneral`, `King_noCross` or `3flags`.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        let goes_on = last.is_alphanumeric() && !letter.is_uppercase() && last.is_numeric() == letter.is_numeric();
        match words.last_mut().filter(|_| goes_on) {
            _ if !letter.is_alphanumeric() => {}
            Some(word) => word.push(letter),
            None => words.push(letter.into()),
        }
        last = letter;
    }
    words
}

/// The ways to read the name of an image, from the most exact: all of it, without its variant, its last word and its
/// first. All are in lower case.
pub(super) fn readings(name: &str) -> Vec<String> {
    let name = name.trim_end_matches(".svg");
    let stem = name.split(['_', '-']).next().unwrap_or(name);
    let words: Vec<String> = words_of(stem).into_iter().filter(|word| !word.starts_with(char::is_numeric)).collect();
    let joined = words.concat();
    let parts = [words.last(), words.first()].into_iter().flatten().filter(|word| word.len() > 1);
    [name, stem, &joined].into_iter().chain(parts.map(String::as_str)).map(str::to_lowercase).collect()
}
