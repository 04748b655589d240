//! The game's part of a snapshot: the board, the legal moves, the players and the settings.

use ludc_library::internals::{GameInternals, MoveInternals, StateInternals};
use ludc_library::narration::{self, Offer, Remarks, Wording};
use ludc_library::session::{Host, Session};
use ludc_library::svg::{self, Sight};
use ludc_library::{Budget, Game, Move, Refusal, State};
use serde_json::{Value, json};

use super::line::Line;
use super::status;

pub(super) fn of(session: &mut Session, is_flipped: bool) -> Result<Value, Refusal> {
    let (host, audience, game) = (session.host, session.audience()?, session.state()?.game().clone());
    let remarks = remarks(session, audience.viewers)?;
    let line = Line::of(session.play_mut()?, audience.viewers);
    let is_for_person = session.computer_to_move()?.is_none() && session.play_mut()?.mover().is_some();
    let rename = |name: &str| host.site_name(name);
    let sight =
        Sight { viewers: audience.viewers, is_flipped: is_flipped != faces_far_side(session)?, rename: Some(&rename) };
    let shelf = session.shelf.iter().map(|it| json!({"number": it.number, "moves": it.moves, "options": it.options}));
    Ok(json!({
        "name": game.name(),
        "rules": narration::rules_text(&game),
        "shelf": Vec::from_iter(shelf),
        "options": options(&game, host),
        "hasSgf": host.sgf_writer().is_some(),
        "hasProgram": session.company.guest().is_some(),
        "seconds": if let Budget::Time(time) = session.budget { Some(time.as_secs_f64()) } else { None },
        "isThinking": session.is_computers_turn()?,
        "mayJudge": session.play_mut()?.mover().is_some_and(|mover| audience.viewers & !(1 << mover) == 0),
        "mayResign": session.who_may_resign()?.is_some(),
        "standing": host.standing(session.state()?)?,
        "status": status::of(session, &remarks, &line, audience)?,
        "notes": facts(session.state()?)?,
        "players": players(session, &remarks)?,
        "figures": figures(&remarks, None),
        "check": remarks.check,
        "legal": if is_for_person { legal(session.state()?, host)? } else { Vec::new() },
        "isIdle": is_for_person && narration::is_idle(session.state()?),
        "history": history(session.state()?, audience.viewers),
        "line": line.moves,
        "last": line.last_turn,
        "motion": line.motion,
        "svg": svg::position_from(session.state()?, sight)?,
    }))
}

fn remarks(session: &mut Session, viewers: u32) -> Result<Remarks, Refusal> {
    let Session { host, commentator, play: Some(play), .. } = session else { return Ok(Remarks::default()) };
    Ok(host.remarks(&mut play.state)?.unwrap_or_else(|| commentator.remarks(&mut play.state, viewers)))
}

/// Whether the only person plays from the top of the board, as Black does in chess.
fn faces_far_side(session: &mut Session) -> Result<bool, Refusal> {
    let (people, state) = (session.people()?, session.state()?);
    if people != [2] || state.game().players() != 2 {
        return Ok(false);
    }
    let mut start = state.start_again_in(state.game())?;
    let starts_on_board = |piece: &ludc_library::Piece| piece.owner == Some(2) && !piece.site.starts_with("Hand");
    Ok(state.rules().features.sows || start.pieces()?.iter().any(starts_on_board))
}

/// The facts of a rulesheet that its board does not show.
fn facts(state: &mut State) -> Result<String, Refusal> {
    let view = state.view()?;
    Ok(state.game().lowered().rules.notes(&view).join(" "))
}

/// The moves as they are typed, unless that would give away what the rules hide.
fn history(state: &State, viewers: u32) -> Vec<String> {
    if viewers == 0 { state.moves_played() } else { state.history().map(|_| "…".to_owned()).collect() }
}

fn options(game: &Game, host: &dyn Host) -> Vec<Value> {
    let offered = game.lowered().options.iter().filter(|group| host.offers_option(&group.category));
    offered.map(|group| json!({"name": group.category, "items": group.items, "chosen": group.chosen})).collect()
}

fn figures(remarks: &Remarks, player: Option<usize>) -> Vec<Value> {
    let theirs = remarks.figures.iter().filter(|figure| figure.player == player);
    theirs.map(|figure| json!({"name": figure.name, "value": figure.value})).collect()
}

/// In the order of their seats.
fn players(session: &mut Session, remarks: &Remarks) -> Result<Vec<Value>, Refusal> {
    let (seating, names, seats, point) =
        (session.seating()?, session.names()?, session.seats.clone(), session.host.point());
    let play = session.play_mut()?;
    let (game, scores) = (play.state.game().clone(), play.state.scores()?);
    let (style, colours) = (svg::style_of(&game), narration::player_names(&game));
    let mut players = vec![Value::Null; seats.len()];
    for (player, seat) in (1..).zip(seating) {
        // A score that is only worked out at the end would stand at 0 until then.
        let is_tallied = remarks.figures.iter().any(|figure| figure.player == Some(player) && figure.name != "Amount");
        let has_score = game.lowered().rules.keeps_scores && (!is_tallied || play.state.mover().is_none());
        players[seat] = json!({
            "seat": seats[seat],
            "number": player,
            "name": names[player - 1],
            "side": colours[player - 1],
            "colour": style.of_player(player).to_string(),
            "isToMove": play.mover() == Some(player),
            "score": has_score.then_some(f64::from(scores[player - 1]) / point),
            "rank": play.ranks().map(|ranks| ranks[player - 1]),
            "figures": figures(remarks, Some(player)),
        });
    }
    Ok(players)
}

fn legal(state: &mut State, host: &dyn Host) -> Result<Vec<Value>, Refusal> {
    let (view, mover, rename) = (state.view()?, state.mover().unwrap_or_default(), |name: &str| host.site_name(name));
    let sites = narration::legal_sites(state)?;
    let (state, rules) = (&*state, state.rules());
    let wording = Wording::new(rules, &view, mover, 1 << mover, &rename);
    let shown = |(&legal, sites): (&Move, Option<[i64; 2]>)| {
        let (text, offer, piece) = (state.describe(legal), wording.offer(legal), wording.piece(legal));
        let from_hand = wording.taken_from_hand(legal).map(|it| format!("{} {} {}", it.piece, it.state, it.value));
        json!({
            "typed": host.site_name(&text),
            "text": text,
            "words": host.words(state, legal).unwrap_or_else(|| wording.legal(legal)),
            "sites": sites.map_or(Vec::new(), Vec::from),
            "piece": piece.filter(|_| legal.piece().is_some() || from_hand.is_some()),
            "fromHand": from_hand,
            "isPromotion": offer == Offer::Promote,
            "isLarge": piece.is_some_and(|piece| !rules.equipment.pieces[piece].walks.is_empty()),
        })
    };
    Ok(state.legal_moves().iter().zip(sites).map(shown).collect())
}
