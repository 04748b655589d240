//! `check --fix` gives back the game that was meant, or leaves the text alone.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use ludc::Game;
use ludc_grammar::lexer::{Lexeme, lex};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::support::{Folder, ROOT, assert_has, examples, game};

/// Larger library games are left out, to save time.
const MAX_RULES_BYTES: usize = 5_000;

#[test]
fn a_choice_of_repairs_is_shown_and_none_is_made() {
    for (typed, choices) in [
        ("(end (if (is Line 3) (result Player1 Win)))", ["(result Player Win)", "(result P1 Win)"]),
        ("(play (move Step Forwar (to if:True)))", ["Step Forward (to", "Step Forwards (to"]),
        ("(end (if (> (Next) 1) (result Mover Win)))", ["(next)", "Next)"]),
        ("(start (place \"Disc1\" (+ {(- 5 1 2})))", ["(- 5) 1 2", "(- 5 1) 2"]),
    ] {
        let folder = Folder::with(game(typed));
        let run = folder.run("check --fix Demo.lud");
        assert_eq!((run.status, folder.read("Demo.lud")), (1, game(typed)));
        assert_has(&run.err, "Changed nothing in Demo.lud.");
        choices.iter().for_each(|choice| assert_has(&run.err, choice));
    }
}

#[test]
fn what_is_left_of_a_form_without_its_head_is_not_made_to_fit() {
    for typed in [
        "(play (do ((move Add (to 0)) (move Add (to 1))) ifAfterwards:True))",
        "(define \"Done\" (no Moves #1))\n(rules phases:{(phase \"A\" (play (move Pass)) (nextPhase ( P2) \"A\"))})",
    ] {
        let folder = Folder::with(game(typed));
        assert_has(&folder.run("check --fix Demo.lud").err, "a repair would be a guess");
        assert_eq!(folder.read("Demo.lud"), game(typed));
    }
}

#[test]
fn a_missing_bracket_is_put_where_the_game_checks_and_nothing_is_reordered_to_fit() {
    let meant = game("(end {(if (is Line 3) (result Mover Win)) (if (is Full) (result All Draw))})");
    let missing = meant.replace("Win))", "Win)");
    let folder = Folder::with(&missing);
    assert_eq!((folder.run("check --fix Demo.lud").status, folder.read("Demo.lud")), (0, meant));
    let worse = missing.replace("Win", "Triumph");
    folder.write("Demo.lud", &worse);
    assert_eq!((folder.run("check --fix Demo.lud").status, folder.read("Demo.lud")), (1, worse));
}

#[test]
fn several_slips_are_fixed_in_one_run() {
    let typed = game("").replace("Empty", "Emtpy").replace("Mover", "mover").replace("\"Disc\"", "“Disc”");
    let folder = Folder::with(typed.replace("equipment", "equipmnet").replace("(players 2)", "(players {2})"));
    assert_has(&folder.run("check --fix Demo.lud").err, "Made 5 changes");
    assert_eq!(folder.read("Demo.lud"), game(""));
}

#[test]
fn a_game_that_plays_is_never_changed() {
    let doubtful = game("(equipment {(board (square 3)) (piece \"Disc\" Each) (regions \"Homes\" {0 1})})")
        .replace("(sites Empty)", "(union (sites \"Homes\") (sites \"Home\"))");
    assert_has(&Folder::with(&doubtful).run("check Demo.lud").out, "did you mean `\"Homes\"`");
    for text in [game(""), doubtful] {
        let folder = Folder::with(&text);
        let run = folder.run("check --fix Demo.lud");
        assert_has(&run.err, "Changed nothing in Demo.lud.");
        assert_eq!((run.status, folder.read("Demo.lud")), (0, text));
    }
}

struct Breaker(SplitMix64);

impl Breaker {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u64() as usize % limit
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// The kind of slip, and the text with one such slip in it.
    fn slip(&mut self, text: &str) -> (&'static str, String) {
        let lexemes: Vec<_> = lex(rules_of(text)).filter(|(kind, _)| *kind != Lexeme::Comment).collect();
        if self.below(5) < 2 { self.slip_of_bracket(text, &lexemes) } else { self.slip_of_word(text, &lexemes) }
    }

    fn slip_of_bracket(&mut self, text: &str, lexemes: &[(Lexeme, Range<usize>)]) -> (&'static str, String) {
        let is_bracket = |&index: &usize| lexemes[index].0.opens() || lexemes[index].0.closes();
        let index = self.pick(&(0..lexemes.len()).filter(is_bracket).collect::<Vec<_>>());
        let range = lexemes[index].1.clone();
        let bracket = &text[range.clone()];
        let with = |new: &str| [&text[..range.start], new, &text[range.end..]].concat();
        match self.below(4) {
            0 => ("bracket deleted", with("")),
            1 => ("bracket doubled", with(&bracket.repeat(2))),
            2 => ("bracket wrong", with(self.pick(&["(", ")", "{", "}"]))),
            _ => {
                let reach = self.pick(&[2, 6, 20]);
                let other = (index + self.below(2 * reach + 1)).saturating_sub(reach).min(lexemes.len() - 1);
                let mut moved = with(" ");
                moved.insert_str(lexemes[other].1.end, bracket);
                ("bracket moved", moved)
            }
        }
    }

    /// A word is a head, a keyword, a label or a quoted name.
    fn slip_of_word(&mut self, text: &str, lexemes: &[(Lexeme, Range<usize>)]) -> (&'static str, String) {
        let is_word = |range: &Range<usize>| {
            let word = text[range.clone()].trim_matches(['"', ':']);
            word.starts_with(char::is_alphabetic) && word.chars().all(|letter| letter.is_ascii_alphanumeric())
        };
        let range = self.pick(&lexemes.iter().map(|(_, range)| range.clone()).filter(is_word).collect::<Vec<_>>());
        let lexeme = &text[range.clone()];
        let word = lexeme.trim_matches(['"', ':']);
        let with = |new: &str| [&text[..range.start], new, &text[range.end..]].concat();
        let mut letters = word.as_bytes().to_vec();
        let (at, letter) = (self.below(letters.len()), b'a' + self.below(26) as u8);
        let kind = self.pick(&["misspelt", "misspelt", "mis-cased", "truncated", "digit added", "dropped", "doubled"]);
        match (kind, self.below(4)) {
            ("dropped", _) => return ("word dropped", with("")),
            ("doubled", _) => return ("word doubled", with(&format!("{lexeme} {lexeme}"))),
            ("misspelt", 0) => letters[at] = letter,
            ("misspelt", 1) => letters.insert(at, letter),
            ("misspelt", 2) => drop(letters.remove(at)),
            ("misspelt", _) => letters.swap(at, at.saturating_sub(1)),
            ("mis-cased", 0) => letters.make_ascii_lowercase(),
            ("mis-cased", 1) => letters.make_ascii_uppercase(),
            ("mis-cased", _) => letters[0] ^= b'a' ^ b'A',
            ("truncated", cut) => letters.truncate(word.len().saturating_sub(cut + 1).max(1)),
            (_, digit) => letters.push(b'1' + digit as u8),
        }
        (kind, with(&lexeme.replace(word, str::from_utf8(&letters).unwrap())))
    }
}

fn rules_of(text: &str) -> &str {
    text.split("\n(metadata").next().unwrap()
}

fn words_of(text: &str) -> Vec<&str> {
    lex(text).map(|(_, range)| &text[range]).collect()
}

/// All that happens in a few seeded games.
fn play(text: &str) -> Result<Vec<String>, ludc::Error> {
    let (game, mut log) = (Game::compile(text)?, Vec::new());
    for seed in 0..10 {
        let (mut state, mut chance) = (game.start(seed)?, SplitMix64::seed_from_u64(seed));
        for _ in 0..300 {
            let mut legal: Vec<_> = state.legal_moves().iter().map(|&legal| (state.describe(legal), legal)).collect();
            legal.sort_by(|a, b| a.0.cmp(&b.0));
            let names: Vec<_> = legal.iter().map(|(name, _)| name).collect();
            log.push(format!("{names:?} {:?} {:?}", state.scores()?, (state.mover(), state.ranks())));
            let Some((_, chosen)) = legal.get(chance.next_u64() as usize % legal.len().max(1)) else { break };
            state.play(*chosen)?;
        }
    }
    Ok(log)
}

/// Breaks the games in one place at a time, and fixes them. `LUDC_FIXES` may give other cases than `usual`.
fn break_and_fix(games: &[(String, String)], usual: Range<u64>) {
    let range = |text: String| {
        let (start, end) = text.split_once("..").expect("LUDC_FIXES is a range, such as 0..1000");
        start.parse().unwrap()..end.parse().unwrap()
    };
    let mut tally: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    for number in std::env::var("LUDC_FIXES").map_or(usual, range) {
        let mut breaker = Breaker(SplitMix64::seed_from_u64(number));
        let (name, original) = &games[breaker.below(games.len())];
        let (kind, broken) = breaker.slip(original);
        let folder = Folder::with(&broken);
        let run = folder.run("check --fix Demo.lud");
        assert!(run.status < 2, "case {number}: {run:?}");
        let fixed = folder.read("Demo.lud");
        let outcome = match (fixed == broken, run.status == 0) {
            (true, true) => "no error to fix",
            (true, false) => "left alone",
            (false, _) if words_of(&fixed) == words_of(original) => "restored",
            (false, false) => "changed, with an error left",
            (false, true) if play(&fixed).is_ok_and(|log| play(original).is_ok_and(|meant| log == meant)) => {
                "plays alike"
            }
            (false, true) => "WRONG",
        };
        if !["no error to fix", "left alone", "restored"].contains(&outcome) {
            let diff = |text: &str| {
                similar::TextDiff::from_lines(original.as_str(), text).unified_diff().context_radius(0).to_string()
            };
            eprintln!("case {number}, {name}, {kind}: {outcome}\n{}{}", diff(&broken), diff(&fixed));
        }
        for kind in [kind, "all"] {
            *tally.entry(kind).or_default().entry(outcome).or_default() += 1;
        }
    }
    tally.iter().for_each(|(kind, outcomes)| eprintln!("{kind}: {outcomes:?}"));
    let count = |outcome: &str| tally["all"].get(outcome).copied().unwrap_or(0);
    assert_eq!(count("WRONG"), 0);
    assert!(3 * count("restored") > count("left alone"), "too little is fixed");
}

#[test]
fn no_broken_example_is_fixed_into_another_game() {
    let small: Vec<_> = examples().into_iter().filter(|(_, text)| text.len() < 2_000).collect();
    break_and_fix(&small, 0..100);
}

#[test]
#[ignore = "needs the reference data"]
fn no_broken_library_game_is_fixed_into_another_game() {
    let shared = std::env::var("LUDC_SHARED").unwrap_or("../shared".to_owned());
    let files = std::fs::read_dir(Path::new(ROOT).join(shared).join("conformance/games")).unwrap();
    let read = |file: std::fs::DirEntry| {
        Some((file.file_name().into_string().ok()?, ludc_grammar::decode(&std::fs::read(file.path()).ok()?).ok()?))
    };
    let mut games: Vec<_> = files.filter_map(|file| read(file.unwrap())).collect();
    games.retain(|(_, text)| rules_of(text).len() < MAX_RULES_BYTES && !text.contains("(match"));
    games.sort();
    break_and_fix(&games, 0..200);
}
