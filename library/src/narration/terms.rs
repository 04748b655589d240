//! Puts a rulesheet's actions on its board.
//!
//! An action is only a term, so its sites are found in one of two ways. If some of its arguments read like the place in
//! a drawn fact, it names those sites, and goes from the first to the last:
//!
//! ```text
//! cell(1,3,white) is drawn on A3        move(1,3,2,4) is `Move A3 to B4`        mark(1,3,7) is `Mark 7 on A3`
//! ```
//!
//! Otherwise it is played, and the board shows where it went, as for `drop(3)`. Nothing here changes how it is written.

use ludc_compiler::Rules;
use ludc_compiler::observe::View;
use ludc_ir::MoveKind;
use rustc_hash::FxHashMap;

use super::moves::{Offer, pile};
use crate::internals::{MoveInternals, StateInternals};
use crate::notation::{Notation, packed};
use crate::{Error, Move, State};

/// By the language's custom, the action of a player who does nothing.
const NOTHING: &str = "noop";

/// No more actions than this are played to find their sites.
const MOST_TRIED: usize = 200;

/// Reads the actions of one rulesheet.
pub(super) struct Terms<'r> {
    rules: &'r Rules,
    /// Each drawn site, by the arguments that name it.
    sites: FxHashMap<Vec<&'r str>, usize>,
}

/// An action's arguments, parted into the sites that they name and the rest.
#[derive(Default)]
struct Reading<'r> {
    sites: Vec<usize>,
    others: Vec<&'r str>,
}

impl<'r> Terms<'r> {
    pub fn of(rules: &'r Rules) -> Self {
        let drawn = rules.facts.iter().filter_map(|fact| Some((arguments(without_last(&fact.text)), fact.site?)));
        Self { rules, sites: drawn.filter(|(place, _)| !place.is_empty()).collect() }
    }

    fn read(&self, action: Move) -> Reading<'r> {
        let (arguments, mut reading) = (arguments(text(self.rules, action)), Reading::default());
        let width = self.sites.keys().next().map_or(1, Vec::len);
        let mut rest = &arguments[..];
        while let Some(&first) = rest.first() {
            let site = rest.get(..width).and_then(|place| self.sites.get(place));
            match site {
                Some(&site) => reading.sites.push(site),
                None => reading.others.push(first),
            }
            rest = &rest[if site.is_some() { width } else { 1 }..];
        }
        reading
    }

    /// The sites that an action names, [packed].
    pub fn sites(&self, action: Move) -> Option<[i64; 2]> {
        let (sites, kind) = (self.read(action).sites, self.rules.equipment.board.default_type());
        Some([*sites.first()?, *sites.last()?].map(|site| packed(kind, site)))
    }

    pub fn offer(&self, action: Move) -> Offer {
        match self.sites(action) {
            Some([from, to]) if from != to => Offer::Move { noun: "piece".to_owned() },
            Some(_) => Offer::Choose,
            None if text(self.rules, action) == NOTHING => Offer::Pass,
            None => Offer::Other,
        }
    }

    /// The verb is the sheet's own, since only its author knows what the action means.
    pub fn words(&self, action: Move) -> String {
        let (equipment, Reading { sites, others }) = (&self.rules.equipment, self.read(action));
        let name = |&site: &usize| Notation::Coordinates.site(equipment, equipment.board.default_type(), site as i64);
        let verb = text(self.rules, action).split('(').next().unwrap_or_default();
        let verb = if verb == NOTHING { "pass".to_owned() } else { verb.replace('_', " ") };
        let place = match &sites[..] {
            [] => String::new(),
            [only] if others.is_empty() => name(only),
            [only] => format!("on {}", name(only)),
            [from, to] => format!("{} to {}", name(from), name(to)),
            [from, between @ .., to] => {
                format!("{} to {} by {}", name(from), name(to), Vec::from_iter(between.iter().map(name)).join(", "))
            }
        };
        Vec::from_iter([verb, others.join(", "), place].into_iter().filter(|part| !part.is_empty())).join(" ")
    }
}

fn text(rules: &Rules, action: Move) -> &str {
    rules.texts.get(action.label().what as usize).map_or("", String::as_str)
}

/// The names within a term that have no arguments of their own: `a`, `1` and `x` in `at(cell(a,1),x)`.
fn arguments(term: &str) -> Vec<&str> {
    let parts = term.split_inclusive(['(', ',']).skip(1).filter(|part| !part.ends_with('('));
    parts.map(|part| part.trim_end_matches([',', ')'])).filter(|name| !name.is_empty()).collect()
}

/// A drawn fact without its last argument, which is what stands on the site.
fn without_last(fact: &str) -> &str {
    let mut depth = 0;
    let is_last_comma = |letter: char| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        letter == ',' && depth == 1
    };
    &fact[..fact.rfind(is_last_comma).unwrap_or(0)]
}

/// Where a move went, [packed], if it put one piece down or took one from a site to another, and did nothing else.
pub(super) fn changed_sites(before: &View, after: &View) -> Option<[i64; 2]> {
    let changes = |old: &View, new: &View| {
        let differing = new.sites.iter().filter(|held| pile(old, (held.0, held.1)) != held.2);
        Vec::from_iter(differing.map(|held| packed(held.0, held.1)))
    };
    let (filled, mut emptied) = (changes(before, after), changes(after, before));
    emptied.retain(|site| !filled.contains(site));
    match (&emptied[..], &filled[..]) {
        (&[], &[site]) | (&[site], &[]) => Some([site, site]),
        (&[from], &[to]) => Some([from, to]),
        _ => None,
    }
}

/// For each legal move of any game, where it comes from and goes to, [packed].
pub fn legal_sites(state: &mut State) -> Result<Vec<Option<[i64; 2]>>, Error> {
    let (lowered, legal) = (state.game.lowered.clone(), state.legal_moves().to_vec());
    let terms = Terms::of(&lowered.rules);
    if terms.sites.is_empty() {
        return Ok(legal.into_iter().map(Move::sites).collect());
    }
    let (before, may_try) = (state.view()?, legal.len() <= MOST_TRIED);
    let sites = |action: Move| match terms.sites(action) {
        None if may_try && terms.offer(action) != Offer::Pass => {
            Ok(state.trying(action, State::view)?.and_then(|after| changed_sites(&before, &after)))
        }
        named => Ok(named),
    };
    legal.into_iter().map(sites).collect()
}

/// Whether the mover of a rulesheet can only do nothing.
pub fn is_idle(state: &State) -> bool {
    matches!(state.legal_moves(), &[only] if only.label().move_kind() == MoveKind::Term && text(state.rules(), only) == NOTHING)
}
