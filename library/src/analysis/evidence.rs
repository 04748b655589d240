//! Takes a closer look at the games of one variant's ladder, and makes a report of all the evidence.

use std::collections::BTreeSet;

use ludc_grammar::Span;
use ludc_ir::Source;
use ludc_search::Method;

use super::clock::{Clock, Stint};
use super::coverage::{Readings, Sensed};
use super::feel::{self, Feel};
use super::flaws::{Flaw, Hunt};
use super::groundwork::Groundwork;
use super::ladder::{Ladder, Pairing, Results};
use super::openings::{Opening, Survey};
use super::proof::Proof;
use super::report::{Example, Strong, UnusedRule, VERSION};
use super::statistics::{Sample, Unit};
use super::story::{Sides, Story};
use super::verdict::Verdict;
use super::{Analysis, Estimate, Figures, Played, Request, casting, findings};
use crate::internals::PlayerInternals;
use crate::record::Record;
use crate::{Budget, Error, Game};

/// The shares of the time for each task. The openings have a thread to themselves, beside the last three.
pub(super) const FOR_OPENINGS: f64 = FOR_SENSORS + FOR_CHOICES + FOR_FLAWS;
const FOR_SENSORS: f64 = 0.04;
const FOR_CHOICES: f64 = 0.03;
const FOR_FLAWS: f64 = 0.05;

pub(super) struct Evidence<'a> {
    pub game: &'a Game,
    pub request: &'a Request,
    pub random: Vec<Played>,
    pub baseline: Results,
    pub are_playouts_telling: bool,
    pub proof: Proof,
    pub ladder: Ladder,
}

/// What a closer look at the ladder's games adds.
struct Details {
    readings: Readings,
    real_choices: Sample,
    flaws: Vec<Flaw>,
}

impl<'a> Evidence<'a> {
    pub fn report(
        game: &'a Game,
        request: &'a Request,
        groundwork: Groundwork,
        ladder: Ladder,
        clock: &Clock,
    ) -> Result<Analysis, Error> {
        let Groundwork { random, baseline, are_playouts_telling, proof, sensed } = groundwork;
        let evidence = Self { game, request, random, baseline, are_playouts_telling, proof, ladder };
        let (details, openings) =
            ludc_threads::both(request.effort.threads, || evidence.details(sensed, clock), || evidence.openings(clock));
        let mut analysis = evidence.analysis(details?, openings?)?;
        analysis.findings = findings::of(&analysis, game);
        Ok(analysis)
    }

    /// The level so many steps below the top.
    fn level(&self, below: u32) -> u64 {
        (self.ladder.top().map_or(1, |(level, _)| level) >> below).max(1)
    }

    fn all_games(&self) -> impl Iterator<Item = &Played> {
        self.random.iter().chain(self.ladder.all_games())
    }

    fn details(&self, sensed: Option<Sensed>, clock: &Clock) -> Result<Details, Error> {
        let (Self { game, random, .. }, strong) = (self, &self.ladder.strong_games());
        let Request { player, questions, effort, is_brief } = self.request;
        let read = |mut sensed: Sensed| {
            // A rare branch is likelier in a random game, or in one between unequal players, than in one more strong game.
            let uneven = self.ladder.rungs().flat_map(|(_, rung)| rung.games(Pairing::Double));
            clock.stint(clock.share(FOR_SENSORS), |stint| {
                sensed.read(game, questions, strong, uneven.chain(random), stint)
            })
        };
        let no_readings =
            || Readings { counts: Vec::new(), coverage: Default::default(), margin: Sample::empty(Unit::Number) };
        let readings = sensed.map(read).transpose()?.unwrap_or_else(no_readings);
        // Playouts go mostly to the best move, and so say little of the others. It takes a learnt evaluation
        // to value all, and with luck even that makes equal moves look unequal.
        let appraised = if player.has_lesson() && self.ladder.is_certain { &strong[..] } else { &[] };
        let appraiser = player.clone().with_search(Some(Method::AlphaBeta));
        let real_choices = clock.stint(clock.share(FOR_CHOICES), |stint| {
            feel::real_choices(game, (&appraiser, self.level(0)), appraised, stint)
        })?;
        let hunt = |stint: &Stint| {
            let forced_win = self.proof.quick_win.as_ref();
            Hunt { game, player, level: self.level(1), seed: effort.seed, random, strong, forced_win, stint }.run()
        };
        let flaws = if *is_brief { Vec::new() } else { clock.stint(clock.share(FOR_FLAWS), hunt)? };
        Ok(Details { readings, real_choices, flaws })
    }

    fn openings(&self, clock: &Clock) -> Result<Vec<Opening>, Error> {
        const MOST_TRIALS: u64 = 100;
        let Request { player, effort, is_brief, .. } = self.request;
        if *is_brief || self.ladder.top().is_none() {
            return Ok(Vec::new());
        }
        let trials = effort.games.map_or(MOST_TRIALS, |games| (games / 10).clamp(2, MOST_TRIALS));
        let solution = self.proof.solution.as_ref();
        let survey = Survey {
            game: self.game,
            player,
            level: self.level(2),
            trials,
            seed: effort.seed,
            solution,
            playouts: self.playouts_to_judge(),
        };
        clock.stint(clock.share(FOR_OPENINGS), |stint| survey.run(&self.random, stint))
    }

    /// An evaluation is learnt mostly from later positions, and can misjudge an empty board badly. Random games have no
    /// such quirks, so they judge the openings wherever they can.
    fn playouts_to_judge(&self) -> Option<u64> {
        self.are_playouts_telling.then(|| self.level(0).clamp(64, 1_024))
    }

    fn analysis(&self, details: Details, openings: Vec<Opening>) -> Result<Analysis, Error> {
        let (Self { game, ladder, .. }, Details { readings, real_choices, flaws }) = (self, details);
        let (players, strong_games, player) = (game.players(), ladder.strong_games(), &self.request.player);
        let at_top = |pairing| ladder.top().map_or(&[][..], |(_, rung)| rung.games(pairing));
        let (eightfold, typical) = (at_top(Pairing::Eightfold), typical(at_top(Pairing::Equal)));
        let story = typical.and_then(|played| Story::of(played, &Sides::seen_in(players, &strong_games)));
        let (strong, used) =
            (Results::of(players, strong_games.iter().copied()), self.all_games().flat_map(|it| &it.rules_used));
        let mut own = player.player(game, Budget::Iterations(1), 1, 0);
        own.iter_mut().try_for_each(|own| own.prepare(&false.into()))?;
        Ok(Analysis {
            format: "ludc analysis",
            version: VERSION,
            game: game.name().to_owned(),
            options: game.selection.options.clone(),
            players,
            seed: self.request.effort.seed.to_string(),
            player: player.name(),
            search: if casting::takes_turns(player) {
                Some("grave and alpha-beta")
            } else {
                own.and_then(|own| own.search_name())
            },
            has_learnt: player.has_lesson(),
            iterations: self.level(0),
            verdict: Verdict::of(ladder, &self.baseline, self.proof.value),
            random: Figures::of(game, &self.random),
            skilled: Figures::of(game, at_top(Pairing::Equal)),
            baseline: self.baseline.level(0, None),
            ladder: ladder.levels(),
            depth: ladder.elo(ladder.doubling()).filter(|_| players > 1),
            thinking: (!eightfold.is_empty() && players > 1)
                .then(|| Estimate::of(eightfold.iter().map(|played| played.score(players)).sum(), eightfold.len())),
            feel: Feel::of(game, &strong_games, readings.margin, real_choices),
            counts: readings.counts,
            openings,
            openings_judged_by: if self.playouts_to_judge().is_some() { "random playouts" } else { "the players" },
            unused_rules: self.all_games().next().map_or(Vec::new(), |_| unused_rules(game, &used.copied().collect())),
            coverage: readings.coverage,
            findings: Vec::new(),
            examples: self.examples(typical, &flaws)?,
            flaws,
            typical_chances: story.map(|story| story.first_seats_chances()).unwrap_or_default(),
            differences: Vec::new(),
            strong: Strong {
                fair_score: ladder.fair_score(),
                scores: strong.scores,
                draws: strong.draws,
                doubling: ladder.doubling(),
                variety: ladder.variety(),
            },
        })
    }

    fn examples(&self, typical: Option<&Played>, flaws: &[Flaw]) -> Result<Vec<Example>, Error> {
        let is_drawn = |played: &&Played| played.is_drawn(self.game.players()) && !played.reached_limit;
        let games = [
            ("first-draw", self.all_games().find(is_drawn)),
            ("move-limit", self.all_games().find(|played| played.reached_limit)),
            ("shortest", self.all_games().min_by_key(|played| played.moves.len())),
            ("typical", typical),
        ];
        let replayed = games.into_iter().filter_map(|(name, played)| {
            Some(played?.replay(self.game).map(|state| Example { name, record: Record::of(&state) }))
        });
        replayed.chain(flaws.iter().map(|flaw| Ok(Example { name: flaw.name, record: flaw.record.clone() }))).collect()
    }
}

/// Of the games with the commonest result, the one of the median length.
fn typical(games: &[Played]) -> Option<&Played> {
    let with_result = |winners: u32| games.iter().filter(move |played| played.winning_seats == winners);
    let results: BTreeSet<u32> = games.iter().map(|played| played.winning_seats).collect();
    let mut usual: Vec<_> =
        with_result(results.into_iter().max_by_key(|&winners| with_result(winners).count())?).collect();
    usual.sort_by_key(|played| played.moves.len());
    Some(usual[usual.len() / 2])
}

fn unused_rules(game: &Game, used: &BTreeSet<Source>) -> Vec<UnusedRule> {
    let (lowered, rules) = (&game.lowered, &game.lowered.rules);
    let moves =
        rules.program.turns.iter().flat_map(|turn| turn.effects.iter().skip(1)).map(|effect| ("move", effect.source));
    let span = |source: Source| Some(lowered.map.in_game(lowered.origin(source)?));
    // A define's text stands for all of its uses, so it counts as used if one of them was.
    let used: Vec<Span> = used.iter().filter_map(|&source| span(source)).collect();
    let unused = moves.chain(rules.end_rules.iter().map(|&source| ("end", source))).filter_map(|(kind, source)| {
        // A `(do …)` has a move of its own for when those inside it give none, and is in use if they are.
        let is_used = |rule: &Span| used.iter().any(|used| rule.start <= used.start && used.end <= rule.end);
        let span = span(source).filter(|span| !is_used(span))?;
        Some(UnusedRule { line: lowered.source.place(span).0, kind, text: lowered.source.excerpt(span, 60) })
    });
    unused.collect::<BTreeSet<_>>().into_iter().collect()
}
