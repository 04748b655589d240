//! Finds where two games part.
//!
//! Both are played in step, with moves matched by how they are written. Every line is tried as deep as time allows, and
//! beyond that random lines are, each shorter than the best so far.

use std::collections::BTreeSet;
use std::time::Instant;

use ludc_runtime::scrambled;
use serde::Serialize;

use crate::analysis::table::side_by_side;
use crate::analysis::{Analysis, Effort, Figures, Progress, Request, analyse_alike, comparison};
use crate::diagram::{picture, standing};
use crate::internals::StateInternals;
use crate::notation::{self, Notation};
use crate::text::{aligned, counted, printable};
use crate::{Error, Game, Refusal, State};

/// What only the one game has, and what only the other has.
#[derive(Serialize)]
struct Difference {
    what: &'static str,
    a: Vec<String>,
    b: Vec<String>,
    seed: String,
    moves: Vec<String>,
}

struct Pair([State; 2]);

impl Pair {
    fn difference(&mut self) -> Result<Option<Difference>, Error> {
        type Facts = fn(&mut State) -> Result<BTreeSet<String>, Error>;
        let aspects: [(&str, Facts); 4] = [
            ("position", |state| {
                let (view, rules) = (state.view()?, state.rules());
                let equipment = &rules.equipment;
                let mut facts: BTreeSet<_> = view.facts.iter().map(|&fact| rules.facts[fact].text.clone()).collect();
                facts.extend(view.sites.iter().map(|(kind, site, levels)| {
                    let pile: Vec<_> = levels.iter().map(|level| notation::pile(equipment, level)).collect();
                    format!("{}={}", Notation::Coordinates.site(equipment, *kind, *site as i64), pile.join(","))
                }));
                Ok(facts)
            }),
            ("scores", |state| {
                Ok((1..).zip(state.scores()?).map(|(player, score)| format!("P{player}={score}")).collect())
            }),
            ("standing", |state| Ok([standing(state)].into())),
            ("legal moves", |state| Ok(state.legal_moves().iter().map(|&legal| state.describe(legal)).collect())),
        ];
        let both_score = self.0.iter().all(|state| state.rules().keeps_scores);
        for (what, facts) in aspects.into_iter().filter(|aspect| both_score || aspect.0 != "scores") {
            let (a, b) = (facts(&mut self.0[0])?, facts(&mut self.0[1])?);
            if a != b {
                let (seed, moves) = (self.0[0].seed.to_string(), self.0[0].moves_played());
                return Ok(Some(Difference {
                    what,
                    a: a.difference(&b).cloned().collect(),
                    b: b.difference(&a).cloned().collect(),
                    seed,
                    moves,
                }));
            }
        }
        Ok(None)
    }

    /// Plays the first game's move with this index in both.
    fn play(&mut self, index: usize) -> Result<(), Error> {
        let [a, b] = &mut self.0;
        let chosen = a.legal_moves()[index];
        let twin = b.find_move(&a.spell(chosen)).or_else(|_| b.find_move(&a.describe(chosen)))?;
        a.play(chosen).and_then(|()| b.play(twin))
    }

    fn restart(&mut self, seed: u64) -> Result<(), Error> {
        self.0.iter_mut().try_for_each(|state| {
            state.seed = seed;
            state.restart()
        })
    }

    /// Tries every line of this many moves, until the deadline.
    fn search(&mut self, depth: usize, deadline: Instant) -> Result<Option<Difference>, Error> {
        if depth == 0 {
            return self.difference();
        }
        for index in (0..self.0[0].legal_moves().len()).take_while(|_| Instant::now() < deadline) {
            self.play(index)?;
            let found = self.search(depth - 1, deadline)?;
            self.0.iter_mut().for_each(|state| _ = state.undo());
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Plays one random line of fewer than `shorter_than` moves.
    fn wander(&mut self, seed: u64, shorter_than: usize, deadline: Instant) -> Result<Option<Difference>, Error> {
        self.restart(seed)?;
        for ply in (0..shorter_than).take_while(|_| Instant::now() < deadline) {
            let (found, choices) = (self.difference()?, self.0[0].legal_moves().len());
            if found.is_some() || choices == 0 {
                return Ok(found);
            }
            self.play(scrambled(!seed, ply as u64) as usize % choices)?;
        }
        Ok(None)
    }
}

/// What comparing two games showed. Its JSON is a stored format.
#[derive(Serialize)]
pub struct Comparison {
    format: &'static str,
    version: u32,
    difference: Option<Difference>,
    /// Every line of this many moves was tried.
    searched_depth: usize,
    random_lines: u64,
    /// The figures of random play.
    a: Figures,
    b: Figures,
    /// What the same players made of each game. The first one's `differences` are from `b`.
    analyses: [Analysis; 2],
    #[serde(skip)]
    pair: Pair,
}

impl Comparison {
    /// The request's time is for all of it.
    pub fn of(games: [&Game; 2], request: &Request, progress: Progress) -> Result<Self, Refusal> {
        /// The shares of the time by which each search for a difference ends.
        const ALL_LINES: f64 = 0.1;
        const RANDOM_LINES: f64 = 0.25;
        let (began, Effort { time, seed, .. }) = (Instant::now(), request.effort);
        let mut pair = Pair([games[0].start(seed)?, games[1].start(seed)?]);

        const DEEPEST: usize = 64;
        let (mut found, mut depth, deadline) = (pair.difference()?, 0, began + time.mul_f64(ALL_LINES));
        while found.is_none() && depth < DEEPEST {
            found = pair.search(depth + 1, deadline)?;
            if Instant::now() >= deadline || found.is_some() {
                break;
            }
            depth += 1;
        }
        let (mut lines, deadline) = (0, began + time.mul_f64(RANDOM_LINES));
        while Instant::now() < deadline && found.as_ref().is_none_or(|found| found.moves.len() > depth + 1) {
            let shorter_than = found.as_ref().map_or(usize::MAX, |found| found.moves.len());
            found = pair.wander(scrambled(seed, lines), shorter_than, deadline)?.or(found);
            lines += 1;
        }

        // The time decides how long the players learn, so it must not depend on how soon a difference was found.
        let effort = Effort { time: time.mul_f64((1.0 - RANDOM_LINES) / 2.0), ..request.effort };
        let mut both = analyse_alike(&games, &Request { effort, is_brief: true, ..request.clone() }, progress);
        let mut analyses = [both.remove(0)?, both.remove(0)?];
        let compared = comparison::Comparison::of(["a", "b"].map(str::to_owned).into_iter().zip(&analyses));
        [analyses[0].differences, analyses[1].differences] = [0, 1].map(|variant| compared.differences_of(variant));
        Ok(Self {
            format: "ludc diff",
            version: 1,
            difference: found,
            searched_depth: depth,
            random_lines: lines,
            a: analyses[0].random.clone(),
            b: analyses[1].random.clone(),
            analyses,
            pair,
        })
    }

    /// The comparison for people, who know the games by these names.
    pub fn text(&mut self, names: [String; 2]) -> Result<String, Error> {
        let verdict = match &self.difference {
            Some(found) => shown(found, &mut self.pair, &names)?,
            None => format!(
                "No difference found in all lines of up to {}, nor in {}.\n",
                counted(self.searched_depth, "move"),
                counted(self.random_lines as usize, "random game")
            ),
        };
        let in_play = comparison::Comparison::of(names.iter().map(|name| printable(name)).zip(&self.analyses)).text();
        Ok(format!("{verdict}\nRandom play:\n{}\n{in_play}", aligned(&side_by_side(names, [&self.a, &self.b]))))
    }
}

fn shown(found: &Difference, pair: &mut Pair, names: &[String; 2]) -> Result<String, Error> {
    const MOST_LISTED: usize = 12;
    pair.restart(found.seed.parse().unwrap_or_default())?;
    for written in &found.moves {
        let chosen = pair.0[0].find_move(written)?;
        pair.play(pair.0[0].legal_moves().iter().position(|&legal| legal == chosen).unwrap_or(0))?;
    }
    let mut text = match found.moves.len() {
        0 => "The games differ from the start.\n".to_owned(),
        count => format!("The games part after {}: {}\n", counted(count, "move"), found.moves.join(" ")),
    };
    let boards = if found.what == "position" { 2 } else { 1 };
    for state in &mut pair.0[..boards] {
        text += &format!("\n{}", picture(state, None)?);
    }
    text += &format!("\nThey differ in their {}:\n", found.what);
    let listed = |facts: &[String]| match facts.len() {
        0 => "nothing that the other lacks".to_owned(),
        1..=MOST_LISTED => facts.join(" "),
        count => format!("{} and {} more", facts[..MOST_LISTED].join(" "), count - MOST_LISTED),
    };
    Ok(text
        + &aligned(&[
            vec![format!("  {}", names[0]), listed(&found.a)],
            vec![format!("  {}", names[1]), listed(&found.b)],
        ]))
}
