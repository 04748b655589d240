//! The figures of an analysis. Their JSON is a stored format: fields may be added, but none may change.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ludc_ir::Source;
use serde::Serialize;

use super::Played;
use crate::record::Record;
use crate::{Error, Forfeit, Game, Outcome, Tally};

const VERSION: u32 = 1;

/// A rate, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval, which holds up for few trials and for rates near 0 or 1.
    pub fn of(successes: f64, trials: usize) -> Self {
        const Z: f64 = 1.96;
        let (trials, value) = (trials as f64, successes / trials.max(1) as f64);
        let spread = Z * (successes * (1.0 - value) + Z * Z / 4.0).sqrt();
        let [low, high] =
            [-spread, spread].map(|spread| ((successes + Z * Z / 2.0 + spread) / (trials + Z * Z)).clamp(0.0, 1.0));
        Self { value, low: low.min(value), high: high.max(value) }
    }

    /// The first player's score in a series.
    pub fn of_score(games: &[Played], players: usize) -> Self {
        Self::of(games.iter().map(|played| played.score(players)).sum(), games.len())
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{:.1}% ({:.1}–{:.1})", 100.0 * self.value, 100.0 * self.low, 100.0 * self.high))
    }
}

/// How the first player of a series did against the others.
#[derive(Clone, Debug, Serialize)]
pub struct Contest {
    pub games: usize,
    #[serde(flatten)]
    pub total: Tally,
    pub score: Estimate,
    /// By the seat that it started in.
    pub by_seat: Vec<Tally>,
    pub forfeits: Vec<Forfeit>,
    pub iterations_per_second: f64,
}

impl Contest {
    pub fn of(game: &Game, games: &[Played]) -> Self {
        let Outcome { total, by_seat, forfeits } = Outcome::of(game.players(), games);
        let iterations: u64 = games.iter().map(|played| played.effort.0).sum();
        let time: Duration = games.iter().map(|played| played.effort.1).sum();
        Self {
            games: games.len(),
            total,
            score: Estimate::of_score(games, game.players()),
            by_seat,
            forfeits,
            iterations_per_second: iterations as f64 / time.as_secs_f64().max(1e-9),
        }
    }
}

/// What one kind of play showed.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub games: usize,
    /// By the seat that a player started in.
    pub wins: Vec<Estimate>,
    /// By the colour that a player ended with, in a game where that can differ.
    pub wins_by_colour: Option<Vec<Estimate>>,
    pub draws: Estimate,
    pub ended_by_limit: Estimate,
    pub mean_length: f64,
    /// How many games had each length in moves.
    pub lengths: BTreeMap<usize, usize>,
    /// The mean number of legal moves.
    pub branching: f64,
    /// The mean share of the board's sites that moves went to in a game.
    pub board_used: f64,
    /// By site, the share of the games in which a move went there.
    pub site_use: Vec<f64>,
}

impl Figures {
    pub fn of(game: &Game, games: &[Played]) -> Self {
        let rules = &game.lowered.rules;
        let rate = |test: &dyn Fn(&Played) -> bool| {
            Estimate::of(games.iter().filter(|played| test(played)).count() as f64, games.len())
        };
        let wins = |winners: fn(&Played) -> u32| {
            (1..=game.players()).map(|player| rate(&|played| winners(played) >> player & 1 == 1)).collect()
        };
        let (count, plies) =
            (games.len().max(1) as f64, games.iter().map(|played| played.moves.len()).sum::<usize>() as f64);
        let (mut lengths, mut site_use) = (BTreeMap::new(), vec![0.0; rules.program.site_names.len()]);
        for played in games {
            *lengths.entry(played.moves.len()).or_default() += 1;
            played
                .arrivals
                .iter()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .for_each(|&site| site_use[usize::from(site)] += 1.0 / count);
        }
        Self {
            games: games.len(),
            wins: wins(|played| played.winning_seats),
            wins_by_colour: rules.features.swaps.then(|| wins(|played| played.winning_colours)),
            draws: rate(&|played| played.winning_seats == 0),
            ended_by_limit: rate(&|played| played.reached_limit),
            mean_length: plies / count,
            lengths,
            branching: games.iter().map(|played| played.choices).sum::<usize>() as f64 / plies.max(1.0),
            board_used: site_use.iter().sum::<f64>() / site_use.len().max(1) as f64,
            site_use,
        }
    }
}

/// A rule that no game made use of.
#[derive(Clone, Debug, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnusedRule {
    pub line: usize,
    /// `move` or `end`.
    pub kind: &'static str,
    pub text: String,
}

/// A game that is worth looking at.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    pub name: &'static str,
    pub record: Record,
}

#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    pub format: &'static str,
    pub version: u32,
    pub game: String,
    pub options: Vec<String>,
    pub players: usize,
    pub seed: String,
    /// Who played the skilled games.
    pub player: &'static str,
    /// The playouts for each skilled move, or as much work as they would be.
    pub iterations: u64,
    pub random: Figures,
    pub skilled: Figures,
    /// The score of a player who thinks eight times as long as the others, taking each seat in turn.
    pub thinking: Option<Estimate>,
    pub unused_rules: Vec<UnusedRule>,
    pub findings: Vec<String>,
    pub examples: Vec<Example>,
}

impl Analysis {
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a report is plain data")
    }

    pub(super) fn of(
        game: &Game,
        seed: u64,
        (player, iterations): (&'static str, u64),
        [random, skilled, uneven]: [&[Played]; 3],
    ) -> Result<Self, Error> {
        let all = || random.iter().chain(skilled).chain(uneven);
        let oddities = [
            (
                "first-draw",
                all().find(|played| played.winning_seats == 0 && !played.reached_limit && game.players() > 1),
            ),
            ("move-limit", all().find(|played| played.reached_limit)),
            ("shortest", all().min_by_key(|played| played.moves.len())),
        ];
        let examples = oddities.into_iter().filter_map(|(name, played)| {
            Some(played?.replay(game).map(|state| Example { name, record: Record::of(&state) }))
        });
        Ok(Self {
            format: "ludc analysis",
            version: VERSION,
            game: game.name().to_owned(),
            options: game.selection.options.clone(),
            players: game.players(),
            seed: seed.to_string(),
            player,
            iterations,
            random: Figures::of(game, random),
            skilled: Figures::of(game, skilled),
            thinking: (!uneven.is_empty()).then(|| Estimate::of_score(uneven, game.players())),
            unused_rules: match all().next() {
                Some(_) => unused_rules(game, &all().flat_map(|played| &played.rules_used).copied().collect()),
                None => Vec::new(),
            },
            findings: Vec::new(),
            examples: examples.collect::<Result<_, _>>()?,
        })
    }
}

fn unused_rules(game: &Game, used: &BTreeSet<Source>) -> Vec<UnusedRule> {
    let (lowered, rules) = (&game.lowered, &game.lowered.rules);
    let moves =
        rules.program.turns.iter().flat_map(|turn| turn.effects.iter().skip(1)).map(|effect| ("move", effect.source));
    let span = |source: Source| Some(lowered.map.in_game(lowered.origin(source)?));
    // A define's text stands for all of its uses, so it counts as used if one of them was.
    let used: Vec<_> = used.iter().filter_map(|&source| span(source)).collect();
    let unused = moves.chain(rules.end_rules.iter().map(|&source| ("end", source))).filter_map(|(kind, source)| {
        let span = span(source).filter(|span| !used.contains(span))?;
        Some(UnusedRule { line: lowered.source.place(span).0, kind, text: lowered.source.excerpt(span, 60) })
    });
    unused.collect::<BTreeSet<_>>().into_iter().collect()
}
