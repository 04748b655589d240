//! Explains a site that somebody has pointed at in a game that is under way: which moves use it, or why none does.
//!
//! Whether a move is legal is always read from the game itself. The reasons come from a traced copy that has been
//! brought to the same position. Wherever its log could mislead, no reason is given.

use ludc_compiler::trace::{Entry, Event, Tracer};

use super::refusal::{self, MAX_REASONS, Wanted, is_logged_plainly, is_of_move};
use super::words::Words;
use super::{Remark, Traced, logged, play};
use crate::internals::StateInternals;
use crate::narration::{Wording, legal_sites};
use crate::notation::{Notation, unpacked};
use crate::{Error, Move, Piece, Source, State};

const MOST_LISTED: usize = 8;
const MOST_REMARKS: usize = 60;

#[derive(Default)]
pub struct Explanation {
    pub heading: String,
    pub is_legal: bool,
    /// Whether a piece might move from the one site that was asked about, so that a second site is worth asking about.
    pub may_start: bool,
    pub remarks: Vec<Remark>,
}

/// What was asked, and the legal moves that fit it.
struct Question {
    wanted: Wanted,
    fitting: Vec<(Move, Wanted)>,
    /// Whether some legal move goes from one site to another.
    pieces_travel: bool,
}

/// The sites are [packed](crate::notation::packed). `rename` is as in a [`Sight`](crate::svg::Sight).
pub fn explain(
    state: &mut State,
    site: i64,
    to: Option<i64>,
    rename: &dyn Fn(&str) -> String,
) -> Result<Explanation, Error> {
    let Some(mover) = state.mover() else {
        return Ok(Explanation { heading: "The game is over".to_owned(), ..Explanation::default() });
    };
    let to = to.filter(|&to| to != site);
    let all = moves_on_sites(state)?;
    let fits = |ends: [i64; 2]| to.map_or(ends.contains(&site), |to| ends == [site, to]);
    let question = Question {
        wanted: by_index([site, to.unwrap_or(site)]),
        fitting: all.iter().filter(|(_, ends)| fits(*ends)).map(|&(legal, ends)| (legal, by_index(ends))).collect(),
        pieces_travel: all.iter().any(|(_, [from, to])| from != to),
    };

    let view = state.view()?;
    let wording = Wording::new(state.rules(), &view, mover, 1 << mover, rename);
    let name = |site| site_name(state, site).map(|name| rename(&name));
    let place = match to {
        Some(to) => format!("from {} to {}", name(site)?, name(to)?),
        None => format!("on {}", name(site)?),
    };
    let holds_piece = view.sites.iter().any(|held| held.1 as i32 == question.wanted.from);
    let mut explanation = Explanation {
        heading: heading(&question, &place, &wording),
        is_legal: !question.fitting.is_empty(),
        may_start: to.is_none() && holds_piece && question.pieces_travel,
        remarks: Vec::new(),
    };

    let mut sites = all.iter().flat_map(|(_, ends)| *ends).chain([site]).chain(to);
    let is_plain = |site| unpacked(site).is_some_and(|site| is_logged_plainly(&state.rules().equipment, site));
    explanation.remarks = match obstacle(state, sites.all(is_plain)) {
        Some(obstacle) => vec![Remark::plain(obstacle)],
        None => remarks(state, &question, rename)?,
    };
    if explanation.remarks.len() > MOST_REMARKS {
        explanation.remarks.splice(MOST_REMARKS.., [Remark::plain("(`ludc trace` shows the rest.)")]);
    }
    Ok(explanation)
}

/// The legal moves that have sites. One that comes from nowhere starts where it ends.
fn moves_on_sites(state: &mut State) -> Result<Vec<(Move, [i64; 2])>, Error> {
    let ends = |sites: Option<[i64; 2]>| {
        let [from, to] = sites?.map(|site| unpacked(site).map(|_| site));
        Some([from.or(to)?, to.or(from)?])
    };
    let sites = legal_sites(state)?;
    Ok(state.legal_moves().iter().zip(sites).filter_map(|(&legal, sites)| Some((legal, ends(sites)?))).collect())
}

fn by_index(ends: [i64; 2]) -> Wanted {
    let [from, to] = ends.map(|site| unpacked(site).map_or(-1, |(_, index)| index as i32));
    Wanted { from, to }
}

fn site_name(state: &State, site: i64) -> Result<String, Error> {
    let equipment = &state.rules().equipment;
    let exists = |&(kind, index): &(_, usize)| index < equipment.board.sites(kind).len().max(equipment.total_sites);
    let (kind, index) = unpacked(site).filter(exists).ok_or_else(|| Error::Move("there is no such site".to_owned()))?;
    Ok(Notation::Coordinates.site(equipment, kind, index as i64))
}

fn heading(question: &Question, place: &str, wording: &Wording) -> String {
    let listed = question.fitting.iter().take(MOST_LISTED).map(|&(legal, _)| wording.legal(legal));
    let listed = Vec::from_iter(listed).join("; ");
    match question.fitting.len() {
        0 => format!("No move {place} is legal"),
        1 => format!("{listed} is legal"),
        count @ ..=MOST_LISTED => format!("{count} moves are legal: {listed}"),
        count => format!("{count} moves are legal: {listed}; …"),
    }
}

/// What keeps the rules from being followed, if anything does.
fn obstacle(state: &State, are_sites_plain: bool) -> Option<&'static str> {
    let rules = &state.game.lowered.rules;
    match () {
        () if !rules.facts.is_empty() => Some("The rules of a rulesheet cannot be traced."),
        () if !rules.subgames.is_empty() => Some("The rules of a match cannot be traced here."),
        () if !are_sites_plain => Some("Moves on several kinds of site cannot be traced here."),
        () => None,
    }
}

fn remarks(state: &mut State, question: &Question, rename: &dyn Fn(&str) -> String) -> Result<Vec<Remark>, Error> {
    let game = state.game.clone();
    let traced = game.traced.get_or_init(|| Traced::compile(Source::clone(&game.lowered.source), &game.selection).ok());
    let Some((traced, mut copy)) = traced.as_ref().and_then(|traced| Some((traced, follow(traced, state)?))) else {
        return Ok(vec![Remark::plain("The rules cannot be traced in this position.")]);
    };
    let words = Words { lowered: &traced.game.lowered, rename };
    let (entries, is_whole) = logged(&copy, &traced.tracer, |machine| machine.legal_moves(&mut Vec::new()))?;
    match question.fitting[..] {
        [] if !is_whole => Ok(vec![Remark::plain("The rules do too much in this position to be traced.")]),
        [] => refusals(&mut copy, &entries, question, &words),
        [(only, _)] => {
            Ok([offers(&entries, question, &words), story(&mut copy, &traced.tracer, &state.spell(only), &words)?]
                .concat())
        }
        _ => Ok(offers(&entries, question, &words)),
    }
}

/// The traced copy in the same position, unless it goes another way.
fn follow(traced: &Traced, state: &mut State) -> Option<State> {
    let mut copy = state.replayed_in(&traced.game).ok()?;
    (copy.view().ok()? == state.view().ok()? && copy.mover() == state.mover()).then_some(copy)
}

fn story(copy: &mut State, tracer: &Tracer, written: &str, words: &Words) -> Result<Vec<Remark>, Error> {
    let chosen = copy.find_move(written)?;
    play(copy, tracer, chosen, words)
}

/// The rules that found the legal moves.
fn offers(entries: &[Entry], question: &Question, words: &Words) -> Vec<Remark> {
    let fits = |entry: &&Entry| question.fitting.iter().any(|(_, wanted)| wanted.is_subject_of(entry));
    let found = entries.iter().filter(|entry| entry.probe.event == Event::Offered && is_of_move(entry)).filter(fits);
    let what = if question.fitting.len() == 1 { "it" } else { "such a move" };
    let remark =
        |entry: &Entry| words.line(entry.probe.origin, &format!("{} offers {what}", words.text(entry.probe.origin)));
    distinct(found.map(remark), MOST_LISTED)
}

/// For a piece that cannot move at all, this tells what stopped each move that the rules considered.
fn refusals(copy: &mut State, entries: &[Entry], question: &Question, words: &Words) -> Result<Vec<Remark>, Error> {
    let Wanted { from, to } = question.wanted;
    let leaves_it = |entry: &&Entry| from == to && entry.sites[0] == from && ![from, -1].contains(&entry.sites[1]);
    // The moves that got as far as being offered say most.
    let (offered, others): (Vec<&Entry>, Vec<&Entry>) =
        entries.iter().filter(leaves_it).partition(|entry| is_of_move(entry));
    let mut goals = Vec::from_iter(offered.iter().chain(&others).map(|entry| entry.sites[1]));
    goals.dedup();
    let stoppers_of = |&to: &i32| {
        let goal = words.site(to);
        let stoppers = refusal::stoppers(entries, Wanted { from, to }, words).into_iter();
        stoppers.map(move |stopper| Remark { text: format!("for {goal}, {}", stopper.text), ..stopper })
    };
    let found = distinct(goals.iter().take(MOST_REMARKS).flat_map(stoppers_of), 2 * MAX_REASONS);
    if !found.is_empty() {
        return Ok(found);
    }
    let mut reasons = refusal::reasons(copy, entries, question.wanted, words)?;
    if from != to || !question.pieces_travel || reasons[0].rule.is_some() {
        return Ok(reasons);
    }
    // No rule considered the site. The forks that the rules took matter only to a piece that might have moved.
    let (pieces, name) = (copy.pieces()?, words.site(from));
    let is_anothers = |piece: &Piece| piece.owner.is_some() && piece.owner != copy.mover();
    let only = |reason: String| vec![Remark::plain(format!("{reason}, and no legal move goes there."))];
    Ok(match pieces.iter().rfind(|piece| piece.site == words.usual_site(from)) {
        None => only(format!("There is no piece at {name}")),
        Some(piece) if is_anothers(piece) => {
            only(format!("The piece at {name} is {}, which is not the mover's", piece.name))
        }
        Some(piece) => {
            reasons[0] = Remark::plain(format!("No rule in force gives {} at {name} a legal move.", piece.name));
            reasons
        }
    })
}

fn distinct(remarks: impl Iterator<Item = Remark>, most: usize) -> Vec<Remark> {
    let mut kept: Vec<Remark> = Vec::new();
    for remark in remarks {
        if kept.len() == most {
            break;
        }
        if !kept.iter().any(|known| known.reads_like(&remark)) {
            kept.push(remark);
        }
    }
    kept
}
