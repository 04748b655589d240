//! A position as those who are looking may know it. All else draws from this, so nothing else can give a secret away.

use std::collections::BTreeMap;

use ludc_board::SiteType;
use ludc_compiler::observe::{Level, Question};

use crate::internals::StateInternals;
use crate::notation::packed;
use crate::{Error, State};

/// Like pieces at one level of a site. What is hidden about them has its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Seen {
    pub piece: usize,
    /// Its owner's number, unless that is hidden.
    pub owner: Option<usize>,
    /// Unless that is hidden.
    pub count: Option<usize>,
    pub state: i32,
    pub value: i32,
    pub rotation: i32,
    /// If so, `piece` is 0.
    pub is_face_down: bool,
}

impl Seen {
    pub fn one(piece: usize, owner: usize) -> Self {
        Self { piece, owner: Some(owner), count: Some(1), ..Self::default() }
    }
}

/// How many pieces there seem to be.
pub(super) fn total(levels: &[Seen]) -> usize {
    levels.iter().map(|level| level.count.unwrap_or(1)).sum()
}

/// Both are by the site, [packed].
#[derive(Default)]
pub(super) struct Known {
    /// From the bottom up.
    pub pieces: BTreeMap<i64, Vec<Seen>>,
    /// The states of empty sites.
    pub marks: BTreeMap<i64, i32>,
    pub scores: Vec<i32>,
}

impl Known {
    /// `viewers` has a bit for each player who is looking.
    pub fn of(state: &mut State, viewers: u32) -> Result<Self, Error> {
        let view = state.view()?;
        let equipment = state.rules().equipment.clone();
        let mut known = Self { scores: view.scores, ..Self::default() };
        for (kind, site, levels) in view.sites {
            let visible = levels.iter().filter(|level| level.unseen_by & viewers == 0);
            let seen = visible.filter_map(|level| Some(seen(level, equipment.pieces.get(level.piece)?.owner, viewers)));
            let mut seen: Vec<Seen> = seen.collect();
            // The height of a stack is its count.
            if let Some(&top) = seen.last().filter(|_| seen.iter().any(|level| level.count.is_none())) {
                seen = vec![Seen { count: None, ..top }];
            }
            known.pieces.extend((!seen.is_empty()).then_some((packed(kind, site), seen)));
        }
        let kind = equipment.board.default_type();
        let marks = view.marks.into_iter().filter(|&(site, _)| !is_state_hidden(state, kind, site, viewers));
        known.marks = marks.map(|(site, mark)| (packed(kind, site), mark)).collect();
        Ok(known)
    }

    pub fn on(&self, kind: SiteType, site: usize) -> &[Seen] {
        self.pieces.get(&packed(kind, site)).map_or(&[], Vec::as_slice)
    }
}

fn seen(level: &Level, owner: usize, viewers: u32) -> Seen {
    let [shows_owner, shows_count, shows_state, shows_value, shows_rotation] =
        level.details_hidden_from.map(|blind| blind & viewers == 0);
    let is_face_down = level.hidden_from & viewers != 0;
    let if_shown = |is_shown: bool, number: i32| if is_shown && !is_face_down { number } else { 0 };
    Seen {
        piece: if is_face_down { 0 } else { level.piece },
        owner: shows_owner.then_some(owner),
        count: shows_count.then_some(level.count.max(1) as usize),
        state: if_shown(shows_state, level.state),
        value: if_shown(shows_value, level.value),
        rotation: if_shown(shows_rotation, level.rotation),
        is_face_down,
    }
}

fn is_state_hidden(state: &mut State, kind: SiteType, site: usize, viewers: u32) -> bool {
    let is_blind = |question: Question| {
        let blind = state.machine.observe(question as i64, kind as i64, site as i64, 0);
        !blind.is_ok_and(|blind| blind as u32 & viewers == 0)
    };
    viewers != 0 && [Question::UnseenBy, Question::StateHiddenFrom].into_iter().any(is_blind)
}
