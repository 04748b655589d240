//! All that the page shows of a session, as JSON. Only the page reads it, so it may change with any release.

use ludc_library::internals::{GameInternals, MoveInternals, StateInternals};
use ludc_library::session::Session;
use ludc_library::svg::{self, Style};
use ludc_library::{Budget, Move, Refusal};
use serde_json::{Value, json};

use super::desk::Desk;

fn sites_of(played: Move) -> Value {
    played.sites().map_or(json!([]), |sites| json!(sites))
}

impl Desk {
    pub fn snapshot(&mut self) -> Value {
        let Self { document, session } = self;
        let problems = session.problems.iter().map(|problem| {
            json!({
                "isError": problem.is_error(),
                "place": problem.place(),
                "message": problem.message(),
                "help": problem.help(),
            })
        });
        let source = json!({
            "name": document.name(),
            "text": document.text,
            "base": document.base,
            "isSaved": document.is_saved(),
            "fileText": (!document.is_saved()).then_some(&document.file.text),
            "version": document.version(),
            "isCompiling": session.needs_compiling(),
            "problems": Vec::from_iter(problems),
        });
        let mut snapshot = json!({"revision": session.revision, "source": source, "game": null});
        // The text is shown even if the rules fail while the game is drawn, so that it can be mended and saved.
        match session.state.is_some().then(|| game(session)) {
            Some(Ok(game)) => snapshot["game"] = game,
            Some(Err(failure)) => snapshot["error"] = json!(failure.to_string()),
            None => {}
        }
        snapshot
    }
}

fn game(session: &mut Session) -> Result<Value, Refusal> {
    let (to_move, is_thinking, seats) =
        (session.seat_to_move()?, session.computer_to_move()?.is_some(), session.seats.clone());
    let seconds = if let Budget::Time(time) = session.budget { Some(time.as_secs_f64()) } else { None };
    let (host, has_program) = (session.host, session.company.guest().is_some());
    let state = session.state()?;
    let game = state.game().clone();
    let lowered = game.lowered();
    let (style, view) = (Style::of(&lowered.metadata), state.view()?);
    let mut players = vec![Value::Null; seats.len()];
    let mut viewer = state.mover().filter(|_| !is_thinking);
    for (player, &score) in (1..).zip(&view.scores) {
        let seat = state.seat_of(player)?;
        viewer = viewer.or(Some(player).filter(|_| to_move.is_some() && seats[seat - 1].computer().is_none()));
        players[seat - 1] = json!({
            "seat": seats[seat - 1],
            "number": player,
            "colour": style.of_player(player).to_string(),
            "isToMove": to_move == Some(seat),
            "score": lowered.rules.keeps_scores.then_some(f64::from(score) / host.point()),
            "rank": state.ranks().map(|ranks| ranks[player - 1]),
        });
    }
    let legal = state
        .legal_moves()
        .iter()
        .map(|&legal| json!({"text": state.describe(legal), "sites": sites_of(legal), "piece": legal.piece()}));
    let legal = Vec::from_iter(legal.filter(|_| !is_thinking));
    // The moves so far would give away what the rules hide.
    let is_secret = viewer.is_some() && game.has_secrets();
    let history = state.moves_played().into_iter().map(|written| if is_secret { "…".to_owned() } else { written });
    let options = lowered
        .options
        .iter()
        .map(|group| json!({"name": group.category, "items": group.items, "chosen": group.chosen}));
    Ok(json!({
        "name": game.name(),
        "rules": style.rules,
        "standing": host.standing(state)?,
        "hasSgf": host.sgf_writer().is_some(),
        "notes": lowered.rules.notes(&view).join(" "),
        "hasProgram": has_program,
        "isThinking": is_thinking,
        "seconds": seconds,
        "players": players,
        "legal": legal,
        "history": Vec::from_iter(history),
        "options": Vec::from_iter(options),
        "last": state.last_move().filter(|_| !is_secret).map_or(json!([]), sites_of),
        "svg": svg::position(state, viewer)?,
    }))
}
