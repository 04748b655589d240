//! A position as those who are looking may know it. The drawing, the terminal, the narration, test scripts, the engine
//! and information states all read it from here, so they keep the same secrets.
//!
//! `viewers` has a bit for each player who is looking, from bit 1. What is hidden from any of them is left out.

use std::collections::BTreeMap;

use ludc_board::SiteType;
use ludc_compiler::Rules;
use ludc_compiler::equipment::Equipment;
use ludc_compiler::observe::{Level, Question, View};
use ludc_ir::{Fault, Label};
use ludc_runtime::Machine;

use crate::internals::StateInternals;
use crate::notation::{as_viewed, marked, packed, piece_name, unpacked};
use crate::{Error, State};

/// One player, or else nobody, from whom nothing is hidden.
pub fn alone(viewer: Option<usize>) -> u32 {
    viewer.map_or(0, |player| 1 << player)
}

/// The viewers who can see only what every player can.
pub fn everyone(players: usize) -> u32 {
    (2 << players) - 2
}

/// Like pieces at one level of a site. What is hidden about them has its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seen {
    /// If its owner is hidden, this is the first piece of the same name, whoever owns that.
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
    pub(crate) fn one(piece: usize, owner: usize) -> Self {
        Self { piece, owner: Some(owner), count: Some(1), ..Self::default() }
    }

    /// `Pawn1`, or `Pawn` if its owner is hidden, or `?` if it is face down.
    pub fn name<'a>(&self, equipment: &'a Equipment) -> &'a str {
        match self.owner {
            _ if self.is_face_down => "?",
            Some(_) => piece_name(equipment, self.piece),
            None => &equipment.pieces[self.piece].base_name,
        }
    }

    /// As in `Seed*4` or `Pawn1{s1,v3}`.
    pub fn written(&self, equipment: &Equipment) -> String {
        marked(self.name(equipment), [self.state, self.value, self.rotation], self.seeming_count() as i32)
    }

    /// How many there seem to be.
    pub fn seeming_count(&self) -> usize {
        self.count.unwrap_or(1)
    }
}

/// How many pieces there seem to be.
pub(crate) fn total(levels: &[Seen]) -> usize {
    levels.iter().map(Seen::seeming_count).sum()
}

/// What shows of the levels of one site.
pub fn visible(equipment: &Equipment, levels: &[Level], viewers: u32) -> Vec<Seen> {
    let present = levels.iter().filter(|level| level.unseen_by & viewers == 0);
    let seen: Vec<Seen> = present.filter_map(|level| seen(equipment, level, viewers)).collect();
    match seen.last() {
        // The height of a stack is its count.
        Some(&top) if seen.iter().any(|level| level.count.is_none()) => vec![Seen { count: None, ..top }],
        _ => seen,
    }
}

fn seen(equipment: &Equipment, level: &Level, viewers: u32) -> Option<Seen> {
    let declared = equipment.pieces.get(level.piece)?;
    let [shows_owner, shows_count, shows_state, shows_value, shows_rotation] =
        level.details_hidden_from.map(|blind| blind & viewers == 0);
    let is_face_down = level.hidden_from & viewers != 0;
    let if_shown = |is_shown: bool, number: i32| if is_shown && !is_face_down { number } else { 0 };
    Some(Seen {
        piece: match shows_owner {
            _ if is_face_down => 0,
            true => level.piece,
            false => (1..=level.piece).find(|&other| equipment.pieces[other].base_name == declared.base_name)?,
        },
        owner: shows_owner.then_some(declared.owner),
        count: shows_count.then_some(level.count.max(1) as usize),
        state: if_shown(shows_state, level.state),
        value: if_shown(shows_value, level.value),
        rotation: if_shown(shows_rotation, level.rotation),
        is_face_down,
    })
}

/// The pieces and the marks are by the site, [packed].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Known {
    /// From the bottom up.
    pub pieces: BTreeMap<i64, Vec<Seen>>,
    /// The states of empty sites.
    pub marks: BTreeMap<i64, i32>,
    pub scores: Vec<i32>,
}

impl Known {
    pub fn of(state: &mut State, viewers: u32) -> Result<Self, Error> {
        let (view, equipment) = (state.view()?, state.rules().equipment.clone());
        Ok(Self::from_view(view, &equipment, &mut state.machine, viewers))
    }

    /// Of the position that `machine` holds.
    pub fn read(rules: &Rules, machine: &mut Machine, viewers: u32) -> Result<Self, Fault> {
        Ok(Self::from_view(rules.view(machine)?, &rules.equipment, machine, viewers))
    }

    fn from_view(view: View, equipment: &Equipment, machine: &mut Machine, viewers: u32) -> Self {
        let piles =
            view.sites.iter().map(|(kind, site, levels)| (packed(*kind, *site), visible(equipment, levels, viewers)));
        let kind = equipment.board.default_type();
        let secrets = [Question::UnseenBy, Question::StateHiddenFrom];
        let marks = view.marks.iter().filter(|&&(site, _)| !hides_any(machine, &secrets, (kind, site), viewers));
        Self {
            pieces: piles.filter(|(_, pile)| !pile.is_empty()).collect(),
            marks: marks.map(|&(site, mark)| (packed(kind, site), mark)).collect(),
            scores: view.scores,
        }
    }

    pub fn on(&self, kind: SiteType, site: usize) -> &[Seen] {
        self.pieces.get(&packed(kind, site)).map_or(&[], Vec::as_slice)
    }
}

/// Whether the rules hide the face of the die on this site.
pub(crate) fn hides_die(equipment: &Equipment, machine: &mut Machine, site: usize, viewers: u32) -> bool {
    let secrets = [Question::UnseenBy, Question::HiddenFrom, Question::StateHiddenFrom];
    hides_any(machine, &secrets, (equipment.board.default_type(), site), viewers)
}

fn hides_any(machine: &mut Machine, secrets: &[Question], (kind, site): (SiteType, usize), viewers: u32) -> bool {
    let is_blind = |&question: &Question| {
        let blind = machine.observe(question as i64, kind as i64, site as i64, 0);
        !blind.is_ok_and(|blind| blind as u32 & viewers == 0)
    };
    viewers != 0 && secrets.iter().any(is_blind)
}

/// The two sites of a move's label, as a view files them.
pub(crate) fn ends_in_view(equipment: &Equipment, label: Label) -> Option<[(SiteType, usize); 2]> {
    let [from, to] = [label.from, label.to].map(|packed| unpacked(packed).map(|site| as_viewed(equipment, site)));
    Some([from.or(to)?, to.or(from)?])
}
