//! Lays a file out in one way, keeping every comment and string.
//!
//! Expansion is textual, so whether two lexemes touch can matter: `if:(…)` is one argument of a define and `if: (…)`
//! is two. Spaces are therefore added or removed only where [`touches`] knows that nothing can tell.

use crate::lexer::{Lexeme, lex};
use crate::token::Texts;
use crate::written::{Written, written};
use crate::{Diagnostic, Parsed, parse};

const WIDTH: usize = 100;
const INDENT: usize = 4;
/// What a line may hold however deep it is indented.
const LEAST_ROOM: usize = 50;

/// The text, laid out. Formatting it again changes nothing.
///
/// # Errors
/// If it is a rulesheet, its brackets or quotes do not pair up, so that its structure is not known, or it is past a limit.
pub fn format(text: &str) -> Result<String, Box<Diagnostic>> {
    crate::rulesheet::refuse(text, "laid out")?;
    parse::read_tokens(&Texts::new(text, ""), &mut Parsed::default())?;
    let (mut printer, top) = (Printer { text, out: String::new() }, written(text));
    let is_sound = |item: &Written| {
        let mut is_sound = true;
        item.visit(&mut |item| is_sound &= !item.kind.opens() || item.closer == closer_of(item));
        is_sound
    };
    for (index, item) in top.iter().enumerate() {
        if let Some(previous) = top[..index].last() {
            let gap = printer.gap(previous, item);
            let is_apart =
                previous.kind.opens() && (item.kind.opens() || (item.kind == Lexeme::Comment && gap.contains('\n')));
            match gap.matches('\n').count() {
                _ if is_apart && previous.head().is_some_and(|head| head != "define") => printer.out += "\n\n",
                0 if is_apart => printer.out += "\n",
                0 if gap.is_empty() => {}
                0 => printer.out += " ",
                1 => printer.out += "\n",
                _ => printer.out += "\n\n",
            }
        }
        // Broken metadata stops no game, and is left as it is.
        if is_sound(item) { printer.item(item, 0) } else { printer.out += text[item.range.clone()].trim_end() }
    }
    Ok(if top.is_empty() { printer.out } else { printer.out + "\n" })
}

/// The start of some text on one line, without comments and cut at `width`. Formatting does not change it.
pub fn one_line(text: &str, width: usize) -> String {
    let (mut line, mut previous) = (String::new(), None);
    for (kind, range) in lex(text).filter(|(kind, _)| *kind != Lexeme::Comment) {
        let is_apart = |(before, end): (Lexeme, usize)| {
            !before.opens()
                && !kind.closes()
                && (end < range.start || before.closes() || (kind.opens() && !line.ends_with(':')))
        };
        line.extend(previous.replace((kind, range.end)).is_some_and(is_apart).then_some(' '));
        line.extend(text[range].chars().take(width + 1).map(|letter| if letter == '\n' { ' ' } else { letter }));
        if let Some((cut, _)) = line.char_indices().nth(width) {
            line.replace_range(cut.., "…");
            break;
        }
    }
    line
}

fn closer_of(group: &Written) -> &'static str {
    if group.kind == Lexeme::Open { ")" } else { "}" }
}

/// Lexemes and groups that stay on one line, such as `if:(…)`.
type Phrase<'w, 't> = &'w [Written<'t>];

struct Printer<'t> {
    text: &'t str,
    out: String,
}

impl<'t> Printer<'t> {
    fn gap(&self, before: &Written, after: &Written) -> &'t str {
        &self.text[before.range.end..after.range.start]
    }

    /// Whether two neighbours are written with no space between them, and must stay so.
    fn touches(&self, group: &Written, before: &Written, after: &Written) -> bool {
        // Only the arguments of a define are told apart by spaces, and these two forms can hold some.
        let is_ludeme = group.head().is_some_and(|head| !matches!(head, "define" | "item"));
        let may_part = match (before.kind.opens(), after.kind.opens()) {
            _ if after.kind == Lexeme::Comment => true,
            // The brackets of a define's call vanish, so `P("Number")` is one word in the end.
            _ if ![before, after].iter().any(|item| item.kind == Lexeme::OpenList || item.head().is_some()) => false,
            (true, _) => !after.text.starts_with(['*', '>']),
            // Any string but the form's own name may be a define that becomes a word.
            (false, true) if before.kind == Lexeme::Str => {
                let name = group.inside.get(usize::from(group.head().is_some()));
                is_ludeme || name.is_some_and(|name| name.range == before.range)
            }
            (false, true) => is_ludeme && before.kind == Lexeme::Word && !before.text.ends_with(':'),
            (false, false) => false,
        };
        self.gap(before, after).is_empty() && !may_part
    }

    /// `( "Name" …)` is not a call of a define, and `( < …)` in an option is not a comparison.
    fn keeps_space_after_opener(group: &Written) -> bool {
        let matters =
            |first: &&Written| matches!(first.kind, Lexeme::Str | Lexeme::Less | Lexeme::Greater | Lexeme::Parameter);
        group.kind == Lexeme::Open
            && group.inside.first().filter(matters).is_some_and(|first| first.range.start > group.range.start + 1)
    }

    fn phrases<'w>(&self, group: &'w Written<'t>) -> Vec<Phrase<'w, 't>> {
        let is_label_of = |before: &Written, after: &Written| {
            before.kind == Lexeme::Word && before.text.ends_with(':') && after.kind != Lexeme::Comment
        };
        group
            .inside
            .chunk_by(|before, after| self.touches(group, before, after) || is_label_of(before, after))
            .collect()
    }

    /// Takes the width of `item` on one line from `room`, unless it has too little or the item needs several lines.
    fn fit(&self, item: &Written, room: usize) -> Option<usize> {
        if item.kind == Lexeme::Comment || item.text.len() > 4 * room || item.text.contains('\n') {
            return None;
        }
        let own = item.text.chars().count() + item.closer.len() + usize::from(Self::keeps_space_after_opener(item));
        self.fit_all(item, &item.inside, room.checked_sub(own)?)
    }

    fn fit_all(&self, group: &Written, items: &[Written], room: usize) -> Option<usize> {
        items.iter().enumerate().try_fold(room, |room, (index, item)| {
            let is_spaced = items[..index].last().is_some_and(|before| !self.touches(group, before, item));
            self.fit(item, room.checked_sub(is_spaced.into())?)
        })
    }

    fn room(&self, indent: usize) -> usize {
        let width = WIDTH.max(indent + LEAST_ROOM);
        width.saturating_sub(self.out.chars().rev().take_while(|&letter| letter != '\n').take(width).count())
    }

    fn new_line(&mut self, indent: usize) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n(' ', indent));
    }

    fn item(&mut self, item: &Written<'t>, indent: usize) {
        if !item.kind.opens() {
            return self.out += if item.kind == Lexeme::Comment { item.text.trim_end() } else { item.text };
        }
        if item.inside.is_empty() || self.fit(item, self.room(indent)).is_some() {
            self.flat(item)
        } else {
            self.broken(item, indent)
        }
    }

    fn flat(&mut self, item: &Written<'t>) {
        self.open(item);
        self.spaced(item, &item.inside, Self::flat);
        self.out += item.closer;
    }

    fn open(&mut self, group: &Written) {
        self.out += group.text;
        self.out.extend(Self::keeps_space_after_opener(group).then_some(' '));
    }

    fn spaced(&mut self, group: &Written, items: &[Written<'t>], mut print: impl FnMut(&mut Self, &Written<'t>)) {
        for (index, item) in items.iter().enumerate() {
            let is_spaced = items[..index].last().is_some_and(|before| !self.touches(group, before, item));
            self.out.extend(is_spaced.then_some(' '));
            print(self, item);
        }
    }

    /// Plain words share lines, and so do short lists of them. Anything else gets a line of its own.
    fn broken(&mut self, group: &Written<'t>, indent: usize) {
        self.open(group);
        if self.hug(group, indent) {
            return self.out += group.closer;
        }
        let is_word = |item: &Written| !item.kind.opens() && item.kind != Lexeme::Comment;
        let is_plain = |item: &Written| {
            let is_short_list =
                group.kind == Lexeme::OpenList && item.kind == Lexeme::OpenList && item.inside.len() <= 4;
            (is_word(item) && !item.text.ends_with(':')) || (is_short_list && item.inside.iter().all(is_word))
        };
        let (inner, mut previous) = (indent + INDENT, None::<Phrase>);
        for phrase in self.phrases(group) {
            let gap = &self.text
                [previous.map_or(group.range.start + 1, |last| last[last.len() - 1].range.end)..phrase[0].range.start];
            let is_after_blank = previous.is_some() && gap.matches('\n').count() > 1;
            let shares_line = match previous {
                _ if phrase[0].kind == Lexeme::Comment => !gap.contains('\n'),
                None => group.kind == Lexeme::Open,
                Some([head]) if head.text == "if" => {
                    self.fit_all(group, phrase, self.room(inner).saturating_sub(1)).is_some()
                }
                Some(last) => {
                    let fits = || self.fit_all(group, phrase, self.room(inner).saturating_sub(1)).is_some();
                    !is_after_blank && last.iter().chain(phrase).all(is_plain) && fits()
                }
            };
            if !shares_line {
                self.out.extend(is_after_blank.then_some('\n'));
                self.new_line(inner);
            } else if previous.is_some() || phrase[0].kind == Lexeme::Comment {
                self.out.push(' ');
            }
            self.spaced(group, phrase, |printer, item| printer.item(item, inner));
            previous = Some(phrase);
        }
        self.new_line(indent);
        self.out += group.closer;
    }

    /// Keeps a form's last list on its first line, as in `(equipment {`, if what comes before it fits there.
    fn hug(&mut self, group: &Written<'t>, indent: usize) -> bool {
        let Some((last, before)) = group.inside.split_last() else { return false };
        let hugs = group.kind == Lexeme::Open
            && last.kind == Lexeme::OpenList
            && before.iter().all(|item| item.kind != Lexeme::Open)
            && self.fit_all(group, before, self.room(indent).saturating_sub(2)).is_some();
        if hugs {
            let print = |printer: &mut Self, item: &Written<'t>| {
                if item.range == last.range { printer.broken(item, indent) } else { printer.flat(item) }
            };
            self.spaced(group, &group.inside, print);
        }
        hugs
    }
}
