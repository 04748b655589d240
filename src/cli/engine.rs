//! `ludc engine`: one JSON request a line, and one reply. `docs/engine.md` gives the protocol.

use std::path::PathBuf;

use clap::Args;
use ludc_library::internals::{GameInternals, PlayerInternals, ProblemInternals, StateInternals};
use ludc_library::notation::Notation;
use ludc_library::parts::{Equipment, Relation, Selection, guarded};
use ludc_library::{Appraisal, Backend, Budget, Game, Move, Player, Problem, Settings, State, Strategy};
use serde::Deserialize;
use serde_json::{Value, json};

use super::input::{MAX_THREADS, Running, Variant};
use super::seats::Learning;
use super::terminal::stdout;
use super::{Failure, Outcome, files};

const MAX_REQUEST_BYTES: u64 = 1 << 20;

#[derive(Args)]
pub(super) struct Engine {
    #[command(flatten)]
    variant: Variant,
    /// The player who answers `think`
    #[arg(long, default_value = "auto")]
    player: Strategy,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    running: Running,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Request {
    Load { file: PathBuf, options: Option<Vec<String>>, ruleset: Option<String> },
    Reset { dice: Option<Vec<u32>> },
    Play { r#move: usize, dice: Option<Vec<u32>> },
    Undo,
    Board,
    Think { seconds: f64, threads: Option<usize>, values: Option<bool> },
}

#[derive(Default)]
struct Session {
    game: Option<Game>,
    state: Option<State>,
    /// With the number of its threads.
    player: Option<(Player, usize)>,
}

impl Engine {
    pub fn run(self) -> Outcome {
        let mut session = Session::default();
        loop {
            let Some((line, is_cut)) = super::files::read_line(MAX_REQUEST_BYTES)? else { return Ok(()) };
            let request = if is_cut {
                Err(format!("the request exceeds the limit of {MAX_REQUEST_BYTES} bytes"))
            } else if line.trim_ascii().is_empty() {
                continue;
            } else {
                serde_json::from_slice(&line).map_err(|error| format!("the request cannot be read: {error}"))
            };
            let reply = request.and_then(|request| match guarded(|| self.answer(&mut session, request)) {
                Ok(reply) => reply.map_err(explain),
                Err(bug) => {
                    session.state = None;
                    Err(bug.message)
                }
            });
            let reply = reply.unwrap_or_else(|error| json!({ "error": error }));
            stdout().json(&reply)?;
        }
    }

    fn player(&self, game: &Game, threads: usize) -> Player {
        let mut player = Player::on_threads(game, self.player, Budget::Iterations(1), threads, self.running.seed);
        self.learning.course().into_iter().for_each(|course| player.set_course(course));
        player.use_fastest_backend();
        player
    }

    fn answer(&self, session: &mut Session, request: Request) -> Outcome<Value> {
        let lacking = |what: &str| Failure::Usage(format!("send `{what}` first"));
        match request {
            Request::Load { file, options, ruleset } => {
                *session = Session::default();
                if files::is_standard_input(&file) {
                    return Err(Failure::Usage(
                        "standard input carries the requests, so it cannot be loaded".to_owned(),
                    ));
                }
                let selection = Selection {
                    options: self.variant.options.iter().cloned().chain(options.unwrap_or_default()).collect(),
                    ruleset: ruleset.or_else(|| self.variant.ruleset.clone()),
                    ..Selection::default()
                };
                let settings = Settings { selection, ..self.running.settings(Backend::Vm) };
                session.game = Some(Game::from_source(files::read(&file)?, &settings)?);
                Ok(json!({}))
            }
            Request::Board => {
                Ok(board(&session.game.as_ref().ok_or_else(|| lacking("load"))?.lowered().rules.equipment))
            }
            Request::Reset { dice } => {
                let game = session.game.as_ref().ok_or_else(|| lacking("load"))?;
                let dice = checked_faces(game, dice)?;
                // Each game of a session has chance of its own.
                let seed = session.state.take().map_or(self.running.seed, |state| state.seed()).wrapping_add(1);
                let state = game.start_with_faces(seed, dice.as_deref())?;
                view(session.state.insert(state))
            }
            Request::Play { r#move: index, dice } => {
                let state = session.state.as_mut().ok_or_else(|| lacking("reset"))?;
                let Some(&chosen) = state.legal_moves().get(index) else {
                    let count = state.legal_moves().len();
                    return Err(Failure::Usage(format!(
                        "there is no move {index}: {count} are legal, numbered from 0"
                    )));
                };
                let dice = checked_faces(state.game(), dice)?;
                state.force_dice(dice.as_deref());
                state.play(chosen)?;
                view(state)
            }
            Request::Think { seconds, threads, values } => {
                session.game.as_ref().ok_or_else(|| lacking("load"))?;
                let state = session.state.as_ref().ok_or_else(|| lacking("reset"))?;
                let time = ludc_library::text::seconds(&seconds.to_string());
                let time = time.map_err(|why| Failure::Usage(format!("`seconds`: {why}")))?;
                let threads = threads.unwrap_or(1);
                if !(1..=MAX_THREADS).contains(&threads) {
                    return Err(Failure::Usage(format!("`threads` must be from 1 to {MAX_THREADS}")));
                }
                session.player.take_if(|(_, had)| *had != threads);
                let (player, _) = session.player.get_or_insert_with(|| (self.player(state.game(), threads), threads));
                player.set_budget(Budget::Time(time));
                if values != Some(true) {
                    let chosen = player.choose(state)?;
                    return Ok(json!({ "move": index_of(state, chosen) }));
                }
                let values = player.appraise(state)?.iter().map(|it| value(state, it)).collect::<Outcome<Vec<_>>>()?;
                Ok(json!({ "move": values[0]["move"], "player": player.search_name(), "values": values }))
            }
            Request::Undo => {
                let state = session.state.as_mut().ok_or_else(|| lacking("reset"))?;
                if state.undo() { view(state) } else { Err(Failure::Usage("there is no move to undo".to_owned())) }
            }
        }
    }
}

fn checked_faces(game: &Game, dice: Option<Vec<u32>>) -> Outcome<Option<Vec<u32>>> {
    game.lowered().rules.check_faces(dice.as_deref().unwrap_or_default()).map_err(Failure::Usage)?;
    Ok(dice)
}

fn explain(failure: Failure) -> String {
    match failure {
        Failure::Game(problems) => problems
            .iter()
            .filter(|problem| problem.is_error())
            .map(Problem::in_one_line)
            .collect::<Vec<_>>()
            .join("\n"),
        Failure::Usage(reason) => reason,
        Failure::Output(error) => error.to_string(),
        Failure::Reported(_) => "the request failed".to_owned(),
    }
}

fn view(state: &mut State) -> Outcome<Value> {
    Ok(super::view::view(state, None)?)
}

/// `{"move": INDEX, "worth": …, "line": […]}`
fn value(state: &State, appraisal: &Appraisal) -> Outcome<Value> {
    let (mut later, mut line) = (state.clone(), Vec::new());
    for (&before, &played) in std::iter::once(&appraisal.played).chain(&appraisal.line).zip(&appraisal.line) {
        later.play(before)?;
        line.push(later.write(played, Notation::Numbers));
    }
    Ok(json!({ "move": index_of(state, appraisal.played), "worth": appraisal.worth, "line": line }))
}

fn index_of(state: &State, played: Move) -> Option<usize> {
    state.legal_moves().iter().position(|&legal| legal == played)
}

fn board(equipment: &Equipment) -> Value {
    let sites = equipment.board.sites(equipment.board.default_type());
    let neighbours = |site| json!({ "orthogonal": sites.neighbours(site, Relation::Orthogonal), "diagonal": sites.neighbours(site, Relation::Diagonal) });
    json!({ "sites": (0..sites.len()).map(neighbours).collect::<Vec<_>>() })
}
