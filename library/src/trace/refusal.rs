//! Finds, in the log of listing the legal moves, what stopped one that an author expected.

use ludc_board::SiteType;
use ludc_compiler::equipment::Equipment;
use ludc_compiler::trace::{Entry, Event, Probe, Tracer};

use super::logged;
use super::remark::{Remark, printed};
use super::words::Words;
use crate::diagram::{offered, standing};
use crate::notation::Notation;
use crate::{Error, State};

pub(super) const MAX_REASONS: usize = 4;

/// The move that was asked for. One that names a single site has it as both.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub from: i32,
    pub to: i32,
}

impl Wanted {
    /// Whether this move was the one under consideration.
    pub fn is_subject_of(self, entry: &Entry) -> bool {
        let [from, to, _] = entry.sites;
        to == self.to && (from == self.from || from < 0)
    }
}

pub(super) fn explain(state: &mut State, tracer: &Tracer, text: &str) -> Result<String, Error> {
    let lowered = state.game.lowered.clone();
    let (words, equipment) = (Words::new(&lowered), &*lowered.rules.equipment);
    let heading = format!("{text} is not legal\n");
    if state.mover().is_none() {
        return Ok(format!("{heading}    The game is over: {}\n", standing(state)));
    }
    let (entries, is_whole) = logged(state, tracer, |machine| machine.legal_moves(&mut Vec::new()))?;
    let names: Vec<&str> = text.split(['=', '@', '#']).next().unwrap_or_default().splitn(2, '-').collect();
    let find = |name: &&str| {
        [Notation::Coordinates, Notation::Numbers].iter().find_map(|notation| notation.find_site(equipment, name))
    };
    let sites: Vec<_> = names.iter().map(find).collect();
    let are_plain = sites.iter().flatten().all(|&site| is_logged_plainly(equipment, site));
    let wanted = match sites[..] {
        [Some((_, site))] => Some(Wanted { from: site as i32, to: site as i32 }),
        [Some((_, from)), Some((_, to))] => Some(Wanted { from: from as i32, to: to as i32 }),
        _ => None,
    };

    let reasons = match wanted {
        // What the log lacks could be the real reason, and its last entries have lost what they were part of.
        _ if !is_whole => vec![Remark::plain("The rules do too much in this position to be traced.")],
        Some(_) if !are_plain => vec![Remark::plain("Moves on several kinds of site cannot be traced.")],
        Some(wanted) => reasons(state, &entries, wanted, &words)?,
        None => {
            let has_no_site =
                ["pass", "swap", "vote", "propose", "bet", "next"].iter().any(|word| text.starts_with(word));
            let reason = if has_no_site { "No rule offers it now." } else { "That does not name sites of this board." };
            std::iter::once(Remark::plain(reason)).chain(forks(&entries, -1, &words)).collect()
        }
    };
    Ok(format!("{heading}{}    {}\n", printed(&reasons), offered(state)))
}

/// A log has only the index of a site, so it would take an edge for the cell with the same number.
pub(super) fn is_logged_plainly(equipment: &Equipment, (kind, index): (SiteType, usize)) -> bool {
    kind == equipment.board.default_type() || index >= equipment.board.sites(kind).len()
}

/// Why a move on sites is not legal. `entries` are those of listing the legal moves.
pub(super) fn reasons(
    state: &mut State,
    entries: &[Entry],
    wanted: Wanted,
    words: &Words,
) -> Result<Vec<Remark>, Error> {
    let mut reasons = stoppers(entries, wanted, words);
    if reasons.is_empty() {
        reasons.push(Remark::plain(unreached(state, wanted, words)?));
        // A fork that is about no piece matters only if the rules never came to this one.
        let was_reached = entries.iter().any(|entry| entry.sites[0] == wanted.from);
        reasons.extend(forks(entries, if was_reached { wanted.from } else { -1 }, words));
    }
    Ok(reasons)
}

/// The choices that the rules made about the piece at `from`, before they came to any goal for it.
fn forks(entries: &[Entry], from: i32, words: &Words) -> Vec<Remark> {
    let is_fork = |entry: &&Entry| entry.probe.event == Event::Truth && entry.probe.parent == "if";
    let concerns_it = |entry: &&Entry| entry.sites[1] < 0 && entry.sites[0] == from;
    entries.iter().filter(is_fork).filter(concerns_it).take(MAX_REASONS).map(|entry| words.finding(entry)).collect()
}

/// Whether an entry says that a `(move …)` found a move, or tried it out.
pub(super) fn is_of_move(entry: &Entry) -> bool {
    let Probe { event, spelling, .. } = entry.probe;
    matches!(event, Event::Offered | Event::Acted) && spelling.starts_with("move") && spelling != "moveAgain"
}

/// The tests that failed while the move was under consideration, and the sets that lacked its sites.
pub(super) fn stoppers(entries: &[Entry], wanted: Wanted, words: &Words) -> Vec<Remark> {
    let equipment = &words.lowered.rules.equipment;
    let (mut reasons, mut offer, mut is_tried_out) = (Vec::new(), None, false);
    for entry in entries {
        let ([from, to, between], parent) = (entry.sites, entry.probe.parent);
        let (is_from, is_wanted) = (from == wanted.from, wanted.is_subject_of(entry));
        let lack = |site: i32| {
            (!entry.values.contains(&site))
                .then(|| words.finding(entry).with(&format!("so it does not give {}\n", words.site(site))))
        };
        let reason = match entry.probe.event {
            _ if is_of_move(entry) => {
                offer = offer.or(is_wanted.then_some(entry));
                is_tried_out = entry.probe.event == Event::Acted && is_wanted;
                None
            }
            Event::Truth if entry.values == [0] => {
                let stops = match parent {
                    "do" => is_tried_out,
                    "between" => is_from && lies_between(equipment, wanted, between),
                    "from" => is_from,
                    "to" | "apply" => is_wanted,
                    _ => is_wanted && offer.is_none(),
                };
                stops.then(|| words.finding(entry))
            }
            Event::Region | Event::Number if parent == "to" && (is_from || (from < 0 && wanted.from == wanted.to)) => {
                lack(wanted.to)
            }
            Event::Region | Event::Number if parent == "from" && from < 0 && to < 0 => lack(wanted.from),
            _ => None,
        };
        reasons.extend(
            reason
                .filter(|reason| reasons.len() < 100 && !reasons.iter().any(|(_, known)| reason.reads_like(known)))
                .map(|reason| (parent, reason)),
        );
    }
    // The further that the move got, the better its last obstacle explains it.
    reasons.sort_by_key(|(parent, _)| {
        ["do", "to", "apply", "between"].iter().position(|known| known == parent).unwrap_or(usize::MAX)
    });
    if let Some(offer) = offer {
        reasons.retain(|(parent, _)| *parent == "do");
        let verdict = if reasons.is_empty() {
            "but not as written, or a meta rule or a `(max …)` then drops it"
        } else {
            "but"
        };
        reasons.insert(
            0,
            (
                "",
                words.line(
                    offer.probe.origin,
                    &format!("{} offers a move there, {verdict}", words.text(offer.probe.origin)),
                ),
            ),
        );
    }
    reasons.into_iter().take(MAX_REASONS).map(|(_, reason)| reason).collect()
}

/// Whether `site` is on the straight line from one end of the move to the other.
fn lies_between(equipment: &Equipment, wanted: Wanted, site: i32) -> bool {
    let sites = equipment.board.sites(equipment.board.default_type());
    let place =
        |site: i32| usize::try_from(site).ok().filter(|&site| site < sites.len()).map(|site| sites.position(site));
    let (Some(from), Some(to), Some(site)) = (place(wanted.from), place(wanted.to), place(site)) else { return false };
    let distance = |a: [f64; 3], b: [f64; 3]| (a[0] - b[0]).hypot(a[1] - b[1]);
    distance(from, site) + distance(site, to) < distance(from, to) * 1.001
}

/// What can be said of a move that no rule even considered.
fn unreached(state: &mut State, wanted: Wanted, words: &Words) -> Result<String, Error> {
    let (from, to) = (words.site(wanted.from), words.site(wanted.to));
    let (pieces, equipment) = (state.pieces()?, &words.lowered.rules.equipment);
    let board = equipment.board.sites(equipment.board.default_type());
    let on_the_way =
        (0..board.len() as i32).filter(|&site| site != wanted.from && lies_between(equipment, wanted, site));
    let blockers = on_the_way.filter_map(|site| pieces.iter().rfind(|piece| piece.site == words.usual_site(site)));
    let blockers: String = blockers
        .take(MAX_REASONS)
        .map(|piece| format!(" {} stands at {}.", piece.name, (words.rename)(&piece.site)))
        .collect();
    Ok(match pieces.iter().rfind(|piece| piece.site == words.usual_site(wanted.from)) {
        _ if wanted.from == wanted.to => format!("No rule in force plays at {to} alone."),
        None => format!("There is no piece at {from}."),
        Some(piece) if piece.owner.is_some() && piece.owner != state.mover() => {
            format!("The piece at {from} is {}, which is not the mover's.", piece.name)
        }
        Some(piece) => format!("No rule in force leads {} from {from} to {to}.{blockers}", piece.name),
    })
}
