//! Tells what kind of move was made, and what it captured, from the positions before and after it.

use std::collections::BTreeSet;

use ludc_board::{Direction, SiteType};
use ludc_compiler::Rules;
use ludc_ir::MoveKind;

use super::{Concept, Concepts};
use crate::Move;
use crate::notation::{is_in_hand, unpacked};
use crate::secrets::{Known, Seen, ends_in_view, total};

type Site = (SiteType, usize);

pub(super) struct Change<'a> {
    pub rules: &'a Rules,
    pub mover: usize,
    pub played: Move,
    pub before: &'a Known,
    pub after: &'a Known,
}

impl Change<'_> {
    pub fn note(&self, concepts: &mut Concepts) {
        let kind = self.played.label.move_kind();
        let is_on_sites = matches!(kind, MoveKind::Sites | MoveKind::Piece);
        let ends = match kind {
            MoveKind::Term => self.changed_ends(),
            _ => ends_in_view(&self.rules.equipment, self.played.label).filter(|_| is_on_sites),
        };
        let concept = match kind {
            MoveKind::Rotation => Some(Concept::Rotate),
            MoveKind::Pass => Some(Concept::Pass).filter(|_| !self.played.is_forced_pass()),
            MoveKind::Swap => Some(Concept::Swap),
            MoveKind::Bet => Some(Concept::Bet),
            MoveKind::Vote | MoveKind::Propose => Some(Concept::Vote),
            _ => ends.and_then(|[from, to]| if from == to { self.on_one_site(to) } else { self.between(from, to) }),
        };
        concept.into_iter().for_each(|concept| concepts.note(concept, true));
        if let Some(ends) = ends {
            self.note_promotion(ends, concepts);
            self.note_captures(ends, concepts);
        }
    }

    /// A rulesheet's move names no site, so these are the sites that its mover left and reached, if that is clear.
    fn changed_ends(&self) -> Option<[Site; 2]> {
        let only_in = |one: &Known, other: &Known| -> Vec<Site> {
            let is_own =
                |known: &Known, site: &Site| top(known, *site).is_some_and(|top| top.owner == Some(self.mover));
            self.on_board(one).filter(|site| is_own(one, site) && !is_own(other, site)).collect()
        };
        match (&only_in(self.before, self.after)[..], &only_in(self.after, self.before)[..]) {
            (&[], &[to]) => Some([to, to]),
            (&[from], &[to]) => Some([from, to]),
            _ => None,
        }
    }

    fn on_one_site(&self, site: Site) -> Option<Concept> {
        let (had, has) = (size(self.before, site), size(self.after, site));
        let has_grown = |other: Site| other != site && size(self.after, other) > size(self.before, other);
        if self.rules.features.sows && had > 0 && self.on_board(self.after).any(has_grown) {
            Some(Concept::Sow)
        } else if self.is_on_board(site) && has != had {
            Some(if has > had { Concept::Place } else { Concept::Take })
        } else {
            None
        }
    }

    fn between(&self, from: Site, to: Site) -> Option<Concept> {
        // A move may only choose two sites.
        if [from, to].iter().all(|&(kind, site)| self.before.on(kind, site) == self.after.on(kind, site)) {
            return None;
        }
        Some(match (self.is_on_board(from), self.is_on_board(to)) {
            (false, false) => return None,
            (false, true) => Concept::Place,
            (true, false) => Concept::Take,
            _ if self.is_on_track(from) && self.is_on_track(to) => Concept::Race,
            _ => match self.passed(from, to) {
                Some(passed) if passed.is_empty() => Concept::Step,
                Some(passed) if passed.iter().all(|&site| size(self.before, site) == 0) => Concept::Slide,
                Some(_) => Concept::Hop,
                None => Concept::Leap,
            },
        })
    }

    /// The sites between two that are in a straight line. Of several lines, it is the one with the fewest pieces.
    fn passed(&self, (kind, from): Site, to: Site) -> Option<Vec<Site>> {
        let sites = self.rules.equipment.board.sites(kind);
        let lines = sites.radials(from, Direction::All).iter().filter_map(|radial| {
            let onward = || radial.iter().skip_while(|&&site| site == from).map(|&site| (kind, site));
            Some(onward().take(onward().position(|site| site == to)?).collect::<Vec<_>>())
        });
        lines.min_by_key(|line| (line.iter().filter(|&&site| size(self.before, site) > 0).count(), line.len()))
    }

    fn note_promotion(&self, [from, to]: [Site; 2], concepts: &mut Concepts) {
        let (Some(was), Some(is)) = (top(self.before, from), top(self.after, to)) else { return };
        let is_same_piece = match from == to {
            true => size(self.before, to) == size(self.after, to),
            false => size(self.after, from) < size(self.before, from) && size(self.after, to) == 1,
        };
        let is_own = was.owner == Some(self.mover) && is.owner == was.owner;
        concepts.note(Concept::Promote, is_same_piece && is_own && was.piece != is.piece && self.is_on_board(from));
    }

    fn note_captures(&self, [from, to]: [Site; 2], concepts: &mut Concepts) {
        let enemies = |known: &Known, (kind, site): Site| -> usize {
            known.on(kind, site).iter().filter(|level| self.is_enemy(level)).map(Seen::seeming_count).sum()
        };
        let all_enemies = |known: &Known| self.on_board(known).map(|site| enemies(known, site)).sum::<usize>();
        let has_taken = all_enemies(self.after) < all_enemies(self.before);
        let passed = if from != to && self.is_on_board(from) { self.passed(from, to) } else { None };
        let mut ways = Vec::new();
        for site in self.on_board(self.before) {
            let is_lost = enemies(self.after, site) < enemies(self.before, site);
            let is_refilled = size(self.after, site) >= size(self.before, site);
            // A piece that is hit may be sent elsewhere on the board. One that changes places with the mover's is not hit.
            let is_hit = || from != to && enemies(self.after, from) <= enemies(self.before, from) && self.is_race();
            ways.extend(match is_lost {
                true if site == to && from != to && (has_taken || is_hit()) => Some(Concept::ByReplacing),
                true if !has_taken => None,
                true if is_refilled => Some(Concept::Convert),
                true if passed.as_ref().is_some_and(|passed| passed.contains(&site)) => Some(Concept::ByHopping),
                true => Some(Concept::Elsewhere),
                false => (site != to && self.is_flipped(site)).then_some(Concept::Convert),
            });
        }
        let seeds = |known: &Known| {
            let pits = self.on_board(known).filter(|&site| self.is_on_track(site));
            pits.map(|site| size(known, site)).sum::<usize>()
        };
        // A store may lie on the track, as in Kalah. Then a capture shows as another pit losing seeds.
        let is_robbed = |site: Site| site != from && size(self.after, site) < size(self.before, site);
        let has_lost_seeds = || seeds(self.after) < seeds(self.before) || self.on_board(self.before).any(is_robbed);
        ways.extend((self.rules.features.sows && has_lost_seeds()).then_some(Concept::Elsewhere));
        concepts.note(Concept::Capture, !ways.is_empty());
        ways.into_iter().for_each(|way| concepts.note(way, true));
    }

    fn is_on_track(&self, (_, site): Site) -> bool {
        self.rules.equipment.tracks.iter().any(|track| track.steps.iter().any(|step| step.site == site as i32))
    }

    fn is_race(&self) -> bool {
        !self.rules.equipment.tracks.is_empty() && !self.rules.features.sows
    }

    fn is_flipped(&self, site: Site) -> bool {
        top(self.before, site).zip(top(self.after, site)).is_some_and(|(was, is)| {
            was.piece == is.piece && was.state != is.state && self.rules.equipment.pieces[was.piece].flips.is_some()
        })
    }

    fn is_enemy(&self, level: &Seen) -> bool {
        level.owner.is_some_and(|owner| owner != self.mover && (1..=self.rules.equipment.players).contains(&owner))
    }

    fn is_on_board(&self, site: Site) -> bool {
        !is_in_hand(&self.rules.equipment, site)
    }

    /// The sites of the board that hold a piece.
    fn on_board(&self, known: &Known) -> impl Iterator<Item = Site> {
        known.pieces.keys().filter_map(|&site| unpacked(site)).filter(|&site| self.is_on_board(site))
    }
}

/// Notes how the pieces of a position stand, and adds their names to `kinds`.
pub(super) fn note_pieces<'a>(rules: &'a Rules, known: &Known, kinds: &mut BTreeSet<&'a str>, concepts: &mut Concepts) {
    for (&packed, pile) in &known.pieces {
        let is_on_board = unpacked(packed).is_some_and(|site| !is_in_hand(&rules.equipment, site));
        concepts.note(Concept::Hands, !is_on_board);
        concepts.note(Concept::Stacks, is_on_board && pile.len() > 1);
        concepts.note(Concept::Piles, is_on_board && pile.iter().any(|level| level.seeming_count() > 1));
        kinds.extend(pile.iter().map(|level| rules.equipment.pieces[level.piece].base_name.as_str()));
    }
    concepts.note(Concept::Scores, known.scores.iter().any(|&score| score != 0));
}

fn top(known: &Known, (kind, site): Site) -> Option<&Seen> {
    known.on(kind, site).last()
}

fn size(known: &Known, (kind, site): Site) -> usize {
    total(known.on(kind, site))
}
