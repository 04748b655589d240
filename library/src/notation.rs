//! How sites and moves are written: by coordinate for people, and by Ludii's numbers for programs.

use ludc_board::SiteType;
use ludc_compiler::Rules;
use ludc_compiler::equipment::Equipment;
use ludc_compiler::lower::offer::KIND_SHIFT;
use ludc_compiler::observe::Level;
use ludc_ir::{Label, MoveKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Coordinates,
    Numbers,
}

impl Notation {
    /// A site of another kind than the board is played on has a letter for its kind.
    pub fn site(self, equipment: &Equipment, kind: SiteType, index: i64) -> String {
        let is_usual = kind == equipment.board.default_type();
        if self == Self::Coordinates
            && let Ok(site) = usize::try_from(index)
        {
            let sites = equipment.board.sites(kind);
            let hand = equipment.container_of(site).filter(|&container| container > 0 && site >= sites.len());
            match hand.map(|hand| &equipment.containers[hand]) {
                Some(hand) if hand.sites == 1 => return hand.name.clone(),
                Some(hand) => return format!("{}.{}", hand.name, site - hand.first_site + 1),
                None if is_usual && site < sites.len() => return sites.label(site).to_owned(),
                None => {}
            }
        }
        let is_in_hand = kind == SiteType::Cell && index >= equipment.containers[0].sites as i64;
        let prefix = if is_usual || is_in_hand { "" } else { &kind.name()[..1] };
        format!("{}{index}", prefix.to_lowercase())
    }

    /// The site that is written `text`, in any case.
    pub fn find_site(self, equipment: &Equipment, text: &str) -> Option<(SiteType, usize)> {
        // The usual kind comes first, because `C1` on a board of vertices is also how cell 1 is written.
        let on_board = std::iter::once(equipment.board.default_type())
            .chain(SiteType::VALUES.iter().copied())
            .flat_map(|kind| (0..equipment.board.sites(kind).len()).map(move |site| (kind, site)));
        let in_hands =
            equipment.containers[1..].iter().flat_map(|hand| hand.range()).map(|site| (SiteType::Cell, site));
        on_board
            .chain(in_hands)
            .find(|&(kind, site)| self.site(equipment, kind, site as i64).eq_ignore_ascii_case(text))
    }

    /// A move, from its label.
    pub fn of_move(self, rules: &Rules, Label { kind, from, to, what }: Label) -> String {
        let site = |packed: i64| {
            // The index is signed, because a move may name `Off`.
            let index = i64::from(packed as i16);
            let kind = SiteType::VALUES.get(((packed - index) >> KIND_SHIFT) as usize);
            self.site(&rules.equipment, kind.copied().unwrap_or(rules.equipment.board.default_type()), index)
        };
        let text = || rules.texts.get(what as usize).map_or("", String::as_str);
        match MoveKind::from_index(kind) {
            MoveKind::Sites if from == to => site(to),
            MoveKind::Sites => format!("{}-{}", site(from), site(to)),
            MoveKind::Piece => format!("{}={}", site(to), piece_name(&rules.equipment, what as usize)),
            MoveKind::Rotation => format!("{}@{what}", site(to)),
            MoveKind::Pass => "pass".to_owned(),
            MoveKind::Swap => "swap".to_owned(),
            MoveKind::Vote => format!("vote {}", text()),
            MoveKind::Propose => format!("propose {}", text()),
            MoveKind::Bet => format!("bet {what}"),
            MoveKind::NextPlayer => format!("next {what}"),
            MoveKind::Term => text().to_owned(),
            MoveKind::Other => "other".to_owned(),
        }
    }
}

/// A site as a move's label has it.
pub fn packed(kind: SiteType, site: usize) -> i64 {
    site as i64 + ((kind as i64) << KIND_SHIFT)
}

pub fn unpacked(label: i64) -> Option<(SiteType, usize)> {
    Some((*SiteType::VALUES.get(usize::try_from(label >> KIND_SHIFT).ok()?)?, usize::try_from(label as i16).ok()?))
}

pub(crate) fn is_in_hand(equipment: &Equipment, (kind, index): (SiteType, usize)) -> bool {
    index >= equipment.board.sites(kind).len()
}

/// A view files the sites of a hand under the board's own kind of site, whatever a label says.
pub(crate) fn as_viewed(equipment: &Equipment, site: (SiteType, usize)) -> (SiteType, usize) {
    if is_in_hand(equipment, site) { (equipment.board.default_type(), site.1) } else { site }
}

pub fn piece_name(equipment: &Equipment, what: usize) -> &str {
    equipment.pieces.get(what).map_or("?", |piece| &piece.name)
}

/// Whether someone who types `typed` could mean the move that is written `written`. Case does not matter, and the
/// piece or the rotation may be left out. A term may have spaces: `mark(2, 2)`.
pub fn could_mean(typed: &str, written: &str) -> bool {
    let sites = written.split(['=', '@']).next().unwrap_or_default();
    let is_spaced_term = written.ends_with(')') && typed.replace(' ', "").eq_ignore_ascii_case(written);
    typed.eq_ignore_ascii_case(written) || typed.eq_ignore_ascii_case(sites) || is_spaced_term
}

/// Like pieces on one site, as in `Seed*4` or `Pawn1{s1,v3}`.
pub fn pile(equipment: &Equipment, level: &Level) -> String {
    marked(piece_name(equipment, level.piece), [level.state, level.value, level.rotation], level.count)
}

pub(crate) fn marked(name: &str, [state, value, rotation]: [i32; 3], count: i32) -> String {
    let marks = [('s', state), ('v', value), ('r', rotation)];
    let marks: Vec<String> =
        marks.iter().filter(|(_, value)| *value > 0).map(|(mark, value)| format!("{mark}{value}")).collect();
    let marks = if marks.is_empty() { String::new() } else { format!("{{{}}}", marks.join(",")) };
    let count = if count > 1 { format!("*{count}") } else { String::new() };
    format!("{name}{marks}{count}")
}
