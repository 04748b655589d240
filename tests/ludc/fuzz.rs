//! Mutates the examples and sends each result through the checker, the formatter, the editor's help and a short game,
//! which the oracle, the passes and the JIT must all play alike.
//!
//! A case depends only on its number. For a longer run, or to repeat one case, give a range of numbers:
//! `LUDC_FUZZ=0..1000000 cargo test --release --test ludc fuzz -- --nocapture`.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use ludc_compiler::PRELUDE;
use ludc_compiler::assist::Cursor;
use ludc_compiler::lint::review;
use ludc_compiler::signature::table;
use ludc_grammar::lexer::{Lexeme, lex};
use ludc_grammar::written::written;
use ludc_grammar::{Code, Selection, decode, format, parse};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::lockstep::Lockstep;
use crate::support::{blocks, examples, range_from_environment};

const QUICK_CASES: Range<u64> = 0..1_000;
const PLIES: usize = 12;
/// Small, because a mutant may spend it on each move of a playout.
const BUDGET: u64 = 2_000_000;
/// Not a measure of speed: a case that is silent for this long has hung.
const PATIENCE: Duration = Duration::from_secs(60);

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "-2",
    "7",
    "17",
    "64",
    "999",
    "65536",
    "2147483647",
    "-2147483648",
    "99999999999",
    "0.5",
    "1e38",
];
const SCRAPS: &[&str] = &[
    "(", ")", "{", "}", "\"", "//", "#1", "#9", "~", "<", ">", "..", ":", "*", "“", "\u{A0}", "é", "\r", "\"\"", "{}",
    "()", "0..9", "if:",
];

struct Mutator {
    games: Vec<String>,
    /// The forms of the examples, of the ludemes' comments and of the prelude.
    forms: Vec<String>,
    words: Vec<&'static str>,
    chance: SplitMix64,
}

type Places = Vec<Range<usize>>;

/// The bytes of each lexeme, and of each pair of brackets.
fn pieces(text: &str) -> (Places, Places) {
    let mut groups = Vec::new();
    written(text)
        .iter()
        .for_each(|top| top.visit(&mut |item| groups.extend(item.kind.opens().then(|| item.range.clone()))));
    (lex(text).filter(|(kind, _)| *kind != Lexeme::Comment).map(|(_, range)| range).collect(), groups)
}

impl Mutator {
    fn new() -> Self {
        let games: Vec<String> = examples().into_iter().map(|(_, text)| text).collect();
        let comments = table().all().flat_map(|form| blocks(form.ludeme.doc)).map(|(_, example)| example);
        let texts = games.iter().map(String::as_str).chain(comments).chain([PRELUDE]);
        let forms = texts.flat_map(|text| pieces(text).1.into_iter().map(move |form| text[form].to_owned()));
        let mut forms: Vec<String> = forms.filter(|form| !form.contains('#') && form.len() < 300).collect();
        forms.sort();
        forms.dedup();
        let names = table().all().flat_map(|form| form.ludeme.parameters).flat_map(|parameter| parameter.shape.names());
        let mut words: Vec<&str> = table().all().flat_map(|form| form.spelling.split(' ')).chain(names).collect();
        words.sort_unstable();
        words.dedup();
        Self { games, forms, words, chance: SplitMix64::seed_from_u64(0) }
    }

    fn below(&mut self, count: usize) -> usize {
        self.chance.next_u64() as usize % count.max(1)
    }

    fn pick<T: Clone + Default>(&mut self, items: &[T]) -> T {
        items.get(self.below(items.len())).cloned().unwrap_or_default()
    }

    fn case(&mut self, number: u64) -> Vec<u8> {
        self.chance = SplitMix64::seed_from_u64(number);
        let index = self.below(self.games.len());
        let mut text = self.games[index].clone();
        (0..=self.pick(&[0, 0, 0, 1, 1, 3])).for_each(|_| self.mutate(&mut text));
        let mut bytes = text.into_bytes();
        match (self.below(40), self.below(bytes.len())) {
            (0, at) => bytes.truncate(at),
            (1, at) if at < bytes.len() => bytes[at] = self.below(256) as u8,
            _ => {}
        }
        bytes
    }

    fn mutate(&mut self, text: &mut String) {
        let (lexemes, groups) = pieces(text);
        let starting = |test: fn(char) -> bool| -> Vec<Range<usize>> {
            lexemes.iter().filter(|&range| text[range.clone()].starts_with(test)).cloned().collect()
        };
        let (lexeme, group, other) = (self.pick(&starting(|_| true)), self.pick(&groups), self.pick(&groups));
        let (place, replacement) = match self.below(12) {
            0 => (lexeme, String::new()),
            1 => (lexeme.start..lexeme.start, self.pick(SCRAPS).to_owned()),
            2 => (group, String::new()),
            3 => (group.clone(), text[group].repeat(2)),
            4 => (group, text[other].to_owned()),
            5 => (self.pick(&starting(|first| first.is_ascii_digit())), self.pick(NUMBERS).to_owned()),
            6 => (self.pick(&starting(char::is_alphabetic)), self.pick(&self.words.clone()).to_owned()),
            7 => (group, self.pick(NUMBERS).to_owned()),
            8 => (group.end..group.end, self.form_like("")),
            _ => (group.clone(), self.form_like(&text[group])),
        };
        text.replace_range(place, &replacement);
    }

    /// A form that is likely to fit where `old` does, so that the mutant gets past the checker.
    fn form_like(&mut self, old: &str) -> String {
        let kinds = |form: &str| {
            let mut words = form.split(['(', ' ', ')', '\n']).skip(1);
            let (head, keyword) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
            let forms =
                table().forms(head).iter().filter(|form| form.keywords.first().is_none_or(|first| *first == keyword));
            forms.map(|form| form.ludeme.returns).next()
        };
        let tries: Vec<usize> = (0..40).map(|_| self.below(self.forms.len())).collect();
        self.forms[tries.iter().copied().find(|&index| kinds(&self.forms[index]) == kinds(old)).unwrap_or(tries[0])]
            .clone()
    }
}

/// Whether the case was a game that had not been played before.
fn exercise(bytes: &[u8], number: u64, is_new: &mut impl FnMut(&str) -> bool) -> bool {
    let Ok(text) = decode(bytes) else { return false };
    if !is_new(&text) {
        return false;
    }
    let review = review(&text, &Selection::default(), true);
    for found in &review.diagnostics {
        assert_ne!(found.code, Code::Internal, "{}", found.message);
        let spans = found
            .primary
            .iter()
            .chain(&found.secondary)
            .map(|(span, _)| span)
            .chain(found.suggestion.as_ref().map(|edit| &edit.span));
        spans.for_each(|span| assert!(text.get(span.range()).is_some(), "{found:?} is not in the text"));
    }
    assert!(review.rules.is_some() || review.diagnostics.iter().any(|found| found.is_error()), "refused in silence");
    Cursor::at(&written(&text), text.floor_char_boundary(number as usize * 31 % (text.len() + 1))).choices();
    if let Ok(formatted) = format(&text) {
        assert_eq!(format(&formatted).unwrap(), formatted, "formatting is not stable");
        if review.parsed.game.is_some() {
            assert_eq!(parse(&formatted, PRELUDE, &Selection::default()).expanded(), review.parsed.expanded());
        }
    }
    let is_playable = review.rules.is_some() && is_new(&review.parsed.expanded());
    if is_playable || number.is_multiple_of(16) {
        // Drawing the errors is tested too.
        let refusal = play(&text, number).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(!refusal.contains(Code::Internal.as_str()), "{refusal}");
    }
    if let Some(rules) = review.rules.filter(|_| is_playable) {
        Lockstep::of_rules(&rules, BUDGET).run(PLIES as u64).unwrap();
    }
    is_playable
}

fn play(text: &str, seed: u64) -> Result<(), ludc::Error> {
    let (mut state, mut chance) = (ludc::Game::compile(text)?.start(seed)?, SplitMix64::seed_from_u64(seed));
    for _ in 0..PLIES {
        let legal = state.legal_moves();
        let Some(&chosen) = legal.get(chance.next_u64() as usize % legal.len().max(1)) else { break };
        state.describe(chosen);
        state.play(chosen)?;
    }
    state.pieces().map(drop)
}

#[test]
fn mutants_cause_no_panic_and_no_hang() {
    let cases = range_from_environment("LUDC_FUZZ", QUICK_CASES);
    let (progress, watched) = channel();
    let worker = std::thread::spawn(move || {
        ludc_ir::with_stack(move || {
            let (mut mutator, mut seen, hasher) = (Mutator::new(), HashSet::new(), RandomState::new());
            let (mut played, mut failed) = (0, Vec::new());
            for number in cases.clone() {
                let bytes = mutator.case(number);
                progress.send(number).unwrap();
                let run = std::panic::AssertUnwindSafe(|| {
                    exercise(&bytes, number, &mut |text| seen.insert(hasher.hash_one(text)))
                });
                played += usize::from(std::panic::catch_unwind(run).unwrap_or_else(|_| {
                    eprintln!("case {number}:\n{}", String::from_utf8_lossy(&bytes));
                    failed.push(number);
                    false
                }));
            }
            eprintln!("{} cases, of which {} differed and {played} were played", cases.count(), seen.len() - played);
            failed
        })
    });
    let mut latest = 0;
    loop {
        match watched.recv_timeout(PATIENCE) {
            Ok(number) => latest = number,
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                panic!("case {latest} hangs:\n{}", String::from_utf8_lossy(&Mutator::new().case(latest)))
            }
        }
    }
    assert_eq!(worker.join().unwrap(), [0; 0], "these cases failed");
}
