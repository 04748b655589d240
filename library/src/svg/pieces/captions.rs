//! Short names for the pieces that their looks alone would not tell apart.

use std::collections::{HashMap, HashSet};

use ludc_compiler::equipment::Piece;

use super::Painter;
use super::forms::Form;
use crate::secrets::Seen;
use crate::svg::art::words_of;
use crate::svg::setting::Setting;

const NUMBERS: [&str; 10] = ["One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"];

/// Each is by the piece.
#[derive(Default)]
pub(in crate::svg) struct Captions {
    /// As declared, without the number of the owner.
    names: Vec<String>,
    short_names: Vec<String>,
    /// What to write on it, if anything.
    needed: Vec<Option<String>>,
}

impl Captions {
    pub fn for_pieces(setting: Setting) -> Self {
        let pieces = &setting.equipment.pieces;
        let names = declared_names(pieces);
        let mut captions = Self { short_names: short_names(&names), names, needed: Vec::new() };
        captions.needed = captions.find_needs(setting);
        captions
    }

    pub(super) fn name_of(&self, piece: usize) -> &str {
        &self.names[piece]
    }

    pub(super) fn of(&self, piece: usize) -> &str {
        &self.short_names[piece]
    }

    pub(super) fn needed(&self, piece: usize) -> Option<&str> {
        self.needed.get(piece)?.as_deref()
    }

    /// Draws each piece with no caption, to see which come out the same.
    fn find_needs(&self, setting: Setting) -> Vec<Option<String>> {
        let (pieces, painter) = (&setting.equipment.pieces, Painter::new(setting, self));
        let seen = |piece: usize| Seen::one(piece, pieces[piece].owner);
        let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
        for piece in (1..pieces.len()).filter(|&piece| pieces[piece].die.is_none() && pieces[piece].walks.is_empty()) {
            alike.entry((pieces[piece].owner, painter.paint(seen(piece), 0).into_string())).or_default().push(piece);
        }
        let mut needed = vec![None; pieces.len()];
        let digits = |piece: usize| self.names[piece].chars().filter(char::is_ascii_digit).take(5).collect::<String>();
        for ((owner, _), group) in &alike {
            let is_mixed = group.iter().any(|&piece| self.names[piece] != self.names[group[0]]);
            let numbers: HashSet<String> =
                group.iter().map(|&piece| digits(piece)).filter(|it| !it.is_empty()).collect();
            for &piece in group {
                let subject = painter.subject(seen(piece), 0);
                let is_needed = match Form::of(&subject, painter.has_cards, self) {
                    // Two names that the game gives one picture are meant to look alike.
                    _ if subject.new_name().is_some() => false,
                    Form::Token => is_mixed || alike.keys().filter(|other| other.0 == *owner).nth(1).is_some(),
                    Form::Figure(it) | Form::Emblem(it) if self.names[piece].eq_ignore_ascii_case(it.name) => false,
                    _ => is_mixed,
                };
                let caption = if numbers.len() == group.len() { digits(piece) } else { self.of(piece).to_owned() };
                needed[piece] = is_needed.then_some(caption);
            }
        }
        needed
    }
}

/// A piece that each player has gets its owner's number, and so does one whose name ends in no digit.
fn declared_names(pieces: &[Piece]) -> Vec<String> {
    let stem = |piece: &Piece| piece.name.strip_suffix(&piece.owner.to_string()).map(str::to_owned);
    let (mut stems, mut kin) = (HashMap::new(), HashMap::new());
    for piece in &pieces[1..] {
        *stems.entry(stem(piece)).or_insert(0) += 1;
        *kin.entry((&piece.base_name, piece.owner)).or_insert(0) += 1;
    }
    let declared = |piece: &Piece| {
        let is_numbered = stems.get(&stem(piece)) > Some(&1) || kin.get(&(&piece.base_name, piece.owner)) == Some(&1);
        stem(piece).filter(|stem| is_numbered && !stem.is_empty()).unwrap_or_else(|| piece.name.clone())
    };
    pieces.iter().map(declared).collect()
}

/// For each name, the shortest of its abbreviations that no other name has.
fn short_names(names: &[String]) -> Vec<String> {
    let choices: Vec<[String; 4]> = names.iter().map(|name| abbreviations(name)).collect();
    let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
    for (name, choices) in names.iter().zip(&choices).skip(1) {
        choices.iter().for_each(|choice| users.entry(choice).or_default().push(name));
    }
    let shortest = |(name, choices): (&String, &[String; 4])| {
        let is_own =
            |choice: &&String| users.get(choice.as_str()).is_none_or(|all| all.iter().all(|user| user == name));
        choices.iter().find(is_own).unwrap_or(&choices[3]).clone()
    };
    names.iter().zip(&choices).map(shortest).collect()
}

/// The number that a word such as `Three` stands for.
pub(super) fn number_in(word: &str) -> Option<usize> {
    NUMBERS.iter().position(|number| *number == word).map(|index| index + 1)
}

fn abbreviations(name: &str) -> [String; 4] {
    let as_digits = |word: String| number_in(&word).map_or(word, |number| number.to_string());
    let words: Vec<String> = words_of(name).into_iter().take(3).map(as_digits).collect();
    let is_number = |word: &str| word.starts_with(char::is_numeric);
    // So many letters of the first word, and of each of the others.
    let cut = |first: usize, others: usize| -> String {
        let length = |index: usize, word: &str| {
            if is_number(word) {
                5
            } else if index == 0 {
                first
            } else {
                others
            }
        };
        words.iter().enumerate().flat_map(|(index, word)| word.chars().take(length(index, word))).collect()
    };
    match &words[..] {
        [_, number] if is_number(number) => [cut(0, 1), cut(1, 1), cut(2, 1), cut(3, 1)],
        [_] => [cut(1, 0), cut(2, 0), cut(3, 0), cut(4, 0)],
        _ => [cut(1, 1), cut(2, 1), cut(1, 2), cut(2, 2)],
    }
}
