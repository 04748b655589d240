//! Plays games again on a copy of the rules that has sensors, to see which branches they use and to count what the author asks.

use ludc_compiler::coverage::{Event, Sensor, Sensors, with_questions};
use ludc_grammar::Span;
use ludc_passes::Level;
use serde::Serialize;

use super::Played;
use super::clock::Stint;
use super::statistics::{Sample, Unit};
use crate::internals::StateInternals;
use crate::text::printable;
use crate::workbench::in_words;
use crate::{Backend, Error, Game, Lowered, Move, Refusal, Settings, State, fastest_backend};

/// In fewer games than this, an unused branch is no news.
const FEWEST_GAMES: usize = 25;

/// How often one of the author's tests held, in games at the strong levels.
#[derive(Clone, Debug, Serialize)]
pub struct Count {
    pub expression: String,
    /// The moves of a game after which it held.
    pub per_game: Sample,
    /// The share of the games in which it ever did.
    pub games: Sample,
}

/// One side of an `if`, or one consequence of a move.
#[derive(Clone, Debug, Serialize)]
pub struct Branch {
    pub line: usize,
    /// `holds` or `fails` for the condition of an `if`, and `happens` for a consequence.
    pub kind: &'static str,
    pub text: String,
    /// The share of the games in which it did.
    pub games: Sample,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Coverage {
    /// How many games were looked at, of all kinds.
    pub games: usize,
    pub branches: Vec<Branch>,
    /// Those that no game used, leaving out any that lie within another.
    pub unused: Vec<Branch>,
}

pub(super) struct Readings {
    pub counts: Vec<Count>,
    pub coverage: Coverage,
    pub margin: Sample,
}

/// A game's rules with sensors, not yet made runnable.
pub(super) struct Wired {
    lowered: Lowered,
    sensors: Sensors,
}

impl Wired {
    /// There is none for a rulesheet or a match, or if the sensors take a game past a limit.
    pub fn of(game: &Game, questions: &[String]) -> Result<Option<Self>, Refusal> {
        let rules = &game.lowered.rules;
        if !rules.subgames.is_empty() || ludc_grammar::rulesheet::is_rulesheet(&game.lowered.source.text) {
            let refusal = Refusal::new("nothing can be counted in a rulesheet or a match of several games");
            return if questions.is_empty() { Ok(None) } else { Err(refusal) };
        }
        match Self::lower(game, questions) {
            Err(_) if questions.is_empty() => Ok(None),
            Err(error) => {
                let alone = |question| Some((question, Self::lower(game, std::slice::from_ref(question)).err()?));
                let (question, error) = questions.iter().find_map(alone).unwrap_or((&questions[0], error));
                Err(Refusal::new(format!("cannot count `{}`: {}", printable(question), in_words(&error))))
            }
            Ok(wired) => Ok(Some(wired)),
        }
    }

    fn lower(game: &Game, questions: &[String]) -> Result<Self, Error> {
        let (text, sensors) = with_questions(&game.lowered.source.text, questions);
        let source = (*game.lowered.source).clone().with_text(&text);
        Lowered::watched(source, &game.selection, sensors).map(|(lowered, sensors)| Self { lowered, sensors })
    }

    pub fn compile(self) -> Result<Sensed, Error> {
        /// With more nodes, making machine code takes longer than a few hundred games on the VM.
        const LARGE: usize = 200_000;
        let program = &self.lowered.rules.program;
        let backend = if program.size() > LARGE { Backend::Vm } else { fastest_backend() };
        let placed = self.sensors.placed(program);
        let game = Game::from_lowered(self.lowered, &Settings { backend, level: Level::Full, ..Settings::default() })?;
        Ok(Sensed { state: State::new(&game, 0), sensors: self.sensors, placed })
    }
}

/// A game with sensors.
pub(super) struct Sensed {
    state: State,
    sensors: Sensors,
    placed: Vec<Sensor>,
}

/// What the sensors saw of one game.
struct Reading {
    /// By question, how often it held.
    counts: Vec<usize>,
    /// By sensor.
    fired: Vec<bool>,
    margin: Option<f64>,
}

impl Sensed {
    /// The counts and the margin are of the `strong` games alone. The `others` only add to the coverage.
    pub fn read<'a>(
        &mut self,
        game: &Game,
        questions: &[String],
        strong: &[&'a Played],
        others: impl Iterator<Item = &'a Played>,
        stint: &Stint,
    ) -> Result<Readings, Error> {
        let (mut original, mut readings, mut of_strong) = (State::new(game, 0), Vec::new(), 0);
        let mut has_fired = vec![false; self.placed.len()];
        for (index, played) in strong.iter().copied().chain(others).enumerate() {
            if stint.is_over() || (index >= strong.len() && !has_fired.contains(&false)) {
                break;
            }
            let Some(reading) = self.follow(&mut original, played, stint)? else { continue };
            has_fired.iter_mut().zip(&reading.fired).for_each(|(ever, now)| *ever |= now);
            of_strong += usize::from(index < strong.len());
            readings.push(reading);
        }
        let strong = &readings[..of_strong];
        let count = |(at, expression): (usize, &String)| Count {
            expression: expression.clone(),
            per_game: Sample::of(Unit::Number, strong.iter().map(|reading| reading.counts[at] as f64)),
            games: Sample::of(Unit::Outcome, strong.iter().map(|reading| f64::from(reading.counts[at] > 0))),
        };
        // If no winner was ever ahead in them, the scores are not what decides the game.
        let margin = Sample::of(Unit::Number, strong.iter().filter_map(|reading| reading.margin));
        Ok(Readings {
            counts: questions.iter().enumerate().map(count).collect(),
            coverage: self.coverage(game, &readings),
            margin: Some(margin).filter(|margin| margin.mean() > 0.0).unwrap_or(Sample::empty(Unit::Number)),
        })
    }

    /// There is no reading if time runs out or the game goes otherwise, as when a question draws a random number.
    fn follow(&mut self, original: &mut State, played: &Played, stint: &Stint) -> Result<Option<Reading>, Error> {
        let Self { state, sensors, placed } = self;
        state.machine.clear_ports();
        for state in [&mut *original, &mut *state] {
            state.seed = played.seed;
            state.restart()?;
        }
        let mut counts = vec![0; sensors.answers(&state.machine).count()];
        for &index in &played.moves {
            let chosen = original.legal_moves()[index as usize];
            let Some(twin) = counterpart(original, chosen, state).filter(|_| !stint.is_over()) else { return Ok(None) };
            original.play(chosen)?;
            state.play(twin)?;
            counts
                .iter_mut()
                .zip(sensors.answers(&state.machine))
                .for_each(|(count, held)| *count += usize::from(held));
        }
        let fired = placed.iter().map(|sensor| sensor.has_fired(&state.machine)).collect();
        let standings = match sensors.standings(&state.machine) {
            standings if standings.iter().any(|&standing| standing != 0) => standings,
            _ if original.rules().keeps_scores => original.scores()?,
            _ => Vec::new(),
        };
        Ok((state.ranks() == original.ranks()).then(|| Reading { counts, fired, margin: margin(played, &standings) }))
    }

    fn coverage(&self, game: &Game, readings: &[Reading]) -> Coverage {
        let source = &game.lowered.source;
        let branch = |(at, sensor): (usize, &Sensor)| {
            let kind = match sensor.event {
                Event::Holds => "holds",
                Event::Fails => "fails",
                Event::Acts => "happens",
            };
            let games = Sample::of(Unit::Outcome, readings.iter().map(|reading| f64::from(reading.fired[at])));
            (*sensor, Branch { line: source.place(sensor.span).0, kind, text: source.excerpt(sensor.span, 60), games })
        };
        let watched = self.placed.iter().enumerate().filter(|(_, sensor)| !sensor.is_certain() && !readings.is_empty());
        let branches: Vec<(Sensor, Branch)> = watched.map(branch).collect();
        Coverage {
            games: readings.len(),
            unused: if readings.len() >= FEWEST_GAMES { outermost_unused(&branches) } else { Vec::new() },
            branches: branches.into_iter().map(|it| it.1).collect(),
        }
    }
}

/// An `if` that was never reached is said so once, and nothing is said of what lies within an unused branch.
fn outermost_unused(branches: &[(Sensor, Branch)]) -> Vec<Branch> {
    let unused: Vec<_> = branches.iter().filter(|(_, branch)| branch.games.mean() == 0.0).collect();
    let is_unreached = |span: Span| unused.iter().filter(|(other, _)| other.span == span).count() == 2;
    let is_hidden = |inner: Span| {
        let outer = unused.iter().filter(|(outer, _)| outer.span != inner).filter_map(|(outer, _)| outer.guards);
        outer.filter(|outer| outer.file == inner.file).any(|outer| outer.start <= inner.start && inner.end <= outer.end)
    };
    let said_once = |(sensor, branch): &&(Sensor, Branch)| match (is_unreached(sensor.span), sensor.event) {
        (true, Event::Fails) => None,
        (true, _) => Some(Branch { kind: "happens", ..branch.clone() }),
        (false, _) => Some(branch.clone()),
    };
    unused.iter().filter(|(sensor, _)| !is_hidden(sensor.span)).filter_map(said_once).collect()
}

/// The same move in a state of other code, which may list its moves in another order.
fn counterpart(from: &State, chosen: Move, to: &State) -> Option<Move> {
    let alike = |state: &State| {
        let mut alike: Vec<Move> =
            state.legal_moves().iter().copied().filter(|legal| legal.label == chosen.label).collect();
        alike.sort_by_key(|legal| legal.raw);
        alike
    };
    let nth = alike(from).iter().position(|&legal| legal == chosen)?;
    alike(to).get(nth).copied().filter(|_| from.legal_moves().len() == to.legal_moves().len())
}

/// How far a winner's number is from the nearest of a player who did not win.
fn margin(played: &Played, standings: &[i32]) -> Option<f64> {
    let of = |has_won: bool| {
        (1..)
            .zip(standings)
            .filter(move |(player, _)| (played.winning_colours >> player & 1 == 1) == has_won)
            .map(|it| *it.1)
    };
    of(true).flat_map(|winner| of(false).map(move |other| winner.abs_diff(other))).min().map(f64::from)
}
