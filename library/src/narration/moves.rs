//! A move in words: `Knight G1 to F3`, `Stone on D4, takes two stones`.
//!
//! A move's label says only where it goes. What it does is read off the positions before and after it, as the viewer sees
//! them, so the words give away nothing that the board hides.

use ludc_board::SiteType;
use ludc_compiler::Rules;
use ludc_compiler::equipment::ContainerKind;
use ludc_compiler::observe::{Level, View};
use ludc_ir::MoveKind;

use super::names::{capitalised, noun, several};
use super::terms::{self, Terms};
use crate::Move;
use crate::internals::MoveInternals;
use crate::notation::Notation;
use crate::secrets::{Seen, ends_in_view, visible};

type Site = (SiteType, usize);

/// Stands for a piece that the viewer cannot make out.
const HIDDEN: usize = usize::MAX;

/// What one viewer learns of a move that was played.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account {
    pub words: String,
    /// Where it came from and went to, [packed](crate::notation::packed), as far as the viewer can tell.
    pub sites: Vec<i64>,
}

/// What a legal move would do, as far as that shows without playing it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Offer {
    /// Puts a piece on the board, from the hand or from nowhere.
    Place {
        noun: String,
    },
    Move {
        noun: String,
    },
    /// Takes a piece from the board into a hand.
    Draw,
    Promote,
    Sow,
    Turn,
    /// Names a site, for whatever the rules then do.
    Choose,
    Pass,
    /// Anything else, which has no site.
    Other,
}

/// Puts the moves of one position into words.
pub struct Wording<'a> {
    rules: &'a Rules,
    rename: &'a dyn Fn(&str) -> String,
    mover: usize,
    viewers: u32,
    before: View,
    terms: Terms<'a>,
}

impl<'a> Wording<'a> {
    /// `viewers` and `rename` are as in a [`Sight`](crate::svg::Sight).
    pub fn new(rules: &'a Rules, view: &View, mover: usize, viewers: u32, rename: &'a dyn Fn(&str) -> String) -> Self {
        Self { rules, rename, mover, viewers, before: seen(rules, view, viewers), terms: Terms::of(rules) }
    }

    pub fn offer(&self, legal: Move) -> Offer {
        let (kind, sites) = (legal.label().move_kind(), self.ends(legal));
        match (kind, sites) {
            (MoveKind::Pass, _) => Offer::Pass,
            (MoveKind::Term, _) => self.terms.offer(legal),
            (MoveKind::Rotation, _) => Offer::Turn,
            (MoveKind::Piece, Some([_, to])) if self.promotes(legal, to) => Offer::Promote,
            (MoveKind::Piece, _) => Offer::Place { noun: self.added(legal) },
            (_, Some([from, to])) if from != to && self.is_in_hand(from) && !self.is_in_hand(to) => {
                Offer::Place { noun: self.noun_at(from) }
            }
            (_, Some([from, to])) if !self.is_in_hand(from) && self.is_in_hand(to) => Offer::Draw,
            (_, Some([from, to])) if from != to => Offer::Move { noun: self.noun_at(from) },
            (_, Some([site, _])) if self.rules.features.sows && !pile(&self.before, site).is_empty() => Offer::Sow,
            (_, Some(_)) => Offer::Choose,
            _ => Offer::Other,
        }
    }

    /// The top piece of the hand's site that a move takes from.
    pub fn taken_from_hand(&self, legal: Move) -> Option<Level> {
        let [from, to] = self.ends(legal)?;
        pile(&self.before, from).last().copied().filter(|_| self.is_in_hand(from) && !self.is_in_hand(to))
    }

    /// The piece that a move adds, promotes to or carries, unless it is hidden.
    pub fn piece(&self, legal: Move) -> Option<usize> {
        let carried = || Some(pile(&self.before, self.ends(legal).filter(|[from, to]| from != to)?[0]).last()?.piece);
        let piece = legal.piece().map(|piece| piece as usize).or_else(carried);
        piece.filter(|&piece| piece < self.rules.equipment.pieces.len())
    }

    /// Whether a move is made by choosing a die, which is how many games write a roll.
    pub fn is_on_dice(&self, legal: Move) -> bool {
        self.ends(legal).is_some_and(|[from, to]| from == to && self.is_die(to))
    }

    /// A move that has not been played.
    pub fn legal(&self, legal: Move) -> String {
        capitalised(&self.words(legal, None))
    }

    /// A move, given the position that it led to.
    pub fn played(&self, played: Move, after: &View) -> Account {
        let after = seen(self.rules, after, self.viewers);
        if played.label().move_kind() == MoveKind::Term {
            let sites = self.terms.sites(played).or_else(|| terms::changed_sites(&self.before, &after));
            return Account {
                words: self.legal(played) + &self.captures(&after),
                sites: sites.map_or(Vec::new(), Vec::from),
            };
        }
        let is_own = self.viewers & !(1 << self.mover) == 0;
        let shows = |site: Site| is_own || pile(&self.before, site) != pile(&after, site);
        let packed = played.sites().unwrap_or_default();
        let (words, sites) = match self.ends(played).map(|[from, to]| (from, to, shows(from), shows(to))) {
            None => (self.words(played, Some(&after)), &[][..]),
            Some((.., true, true)) => (self.words(played, Some(&after)), &packed[..]),
            Some((_, to, _, true)) => (format!("a move to {}", self.site(to)), &packed[1..]),
            Some((from, _, true, _)) => (format!("a move from {}", self.site(from)), &packed[..1]),
            Some(_) => ("a secret move".to_owned(), &[][..]),
        };
        let captures = self.captures(&after);
        let losses = if captures.is_empty() { self.hit(played, &after) } else { captures };
        Account { words: capitalised(&words) + &losses + &self.flips(&after), sites: sites.to_vec() }
    }

    fn words(&self, chosen: Move, after: Option<&View>) -> String {
        let label = chosen.label();
        let text = || self.rules.texts.get(label.what as usize).map_or("", String::as_str);
        match (label.move_kind(), self.ends(chosen)) {
            (MoveKind::Piece, Some([_, to])) if self.promotes(chosen, to) => {
                format!("promote to {} on {}", self.added(chosen), self.site(to))
            }
            (MoveKind::Piece, Some([_, to])) => format!("{} on {}", self.added(chosen), self.site(to)),
            (MoveKind::Rotation, Some([_, to])) => format!("turn the {} on {}", self.noun_at(to), self.site(to)),
            (_, Some([from, to])) if from == to => self.on_one_site(chosen, to, after),
            (_, Some([from, to])) => self.between_sites(from, to, after),
            (MoveKind::Pass, _) if self.rolls(after) => "roll".to_owned(),
            (MoveKind::Term, _) => self.terms.words(chosen),
            (MoveKind::Swap, _) => "swap sides".to_owned(),
            (MoveKind::Vote, _) => format!("vote: {}", text()),
            (MoveKind::Propose, _) => format!("propose: {}", text()),
            (MoveKind::NextPlayer, _) => format!("player {} moves next", label.what),
            (MoveKind::Other, _) => "go on".to_owned(),
            _ => Notation::Coordinates.of_move(self.rules, label),
        }
    }

    /// Many games write a throw of the dice as a pass that rolls them. Only one that lands differently can be told.
    fn rolls(&self, after: Option<&View>) -> bool {
        let is_rolled_ahead = self.rules.gauges.iter().any(|gauge| gauge.is_rolled_ahead);
        !is_rolled_ahead && after.is_some_and(|after| after.dice != self.before.dice)
    }

    fn on_one_site(&self, chosen: Move, site: Site, after: Option<&View>) -> String {
        let (name, held) = (self.site(site), pile(&self.before, site));
        match after.map(|after| pile(after, site)) {
            _ if self.offer(chosen) == Offer::Sow => format!("sow from {name}"),
            Some(now) if size(now) < size(held) => format!("{} off {name}", self.noun_at(site)),
            Some(now @ [.., top]) if size(now) > size(held) => format!("{} on {name}", self.noun(top.piece)),
            _ if self.is_die(site) => {
                let pips = after.map(|after| Vec::from_iter(after.dice.iter().map(i32::to_string)).join(" "));
                pips.map_or("the dice".to_owned(), |pips| format!("the dice, showing {pips}"))
            }
            _ if self.is_in_hand(site) => format!("choose the {} in hand", self.noun_at(site)),
            _ => format!("choose {name}"),
        }
    }

    fn between_sites(&self, from: Site, to: Site, after: Option<&View>) -> String {
        let left = after.map(|after| size(pile(after, from)));
        let moved = left.map_or(1, |left| size(pile(&self.before, from)).saturating_sub(left));
        // A card that was face down is named if it has now been turned up.
        let is_hidden = pile(&self.before, from).last().is_some_and(|top| top.piece == HIDDEN);
        let arrived = after.filter(|after| is_hidden && size(pile(after, to)) > size(pile(&self.before, to)));
        let noun = arrived
            .and_then(|after| pile(after, to).last())
            .map_or_else(|| self.noun_at(from), |top| self.noun(top.piece));
        let piece = if moved > 1 { several(moved, &noun) } else { noun };
        match (self.is_in_hand(from), self.is_in_hand(to)) {
            (true, false) => format!("{piece} on {}", self.site(to)),
            (false, true) => format!("take {piece} from {}", self.site(from)),
            _ => format!("{piece} {} to {}", self.site(from), self.site(to)),
        }
    }

    /// Such as `, takes a pawn`. A piece that is replaced by one of the mover's counts as taken.
    fn captures(&self, after: &View) -> String {
        let equipment = &self.rules.equipment;
        let is_enemy = |piece| self.is_enemy(piece);
        let on_board = |view: &View, is_counted: &dyn Fn(usize) -> bool| -> usize {
            let piles = view.sites.iter().filter(|held| !self.is_in_hand((held.0, held.1)));
            piles.flat_map(|held| &held.2).filter(|level| is_counted(level.piece)).map(|level| size(&[*level])).sum()
        };
        let lost = |is_counted: &dyn Fn(usize) -> bool| {
            on_board(&self.before, is_counted).saturating_sub(on_board(after, is_counted))
        };
        // A piece that goes into hiding has not been taken.
        let taken = lost(&is_enemy);
        if taken == 0 || self.rules.features.hidden {
            return String::new();
        }
        let mut kinds = (0..equipment.pieces.len()).filter(|&kind| is_enemy(kind) && lost(&|piece| piece == kind) > 0);
        // A rulesheet's pieces are named after its roles, and `takes two reds` would not read well.
        let only_kind = kinds.next().filter(|_| kinds.next().is_none() && self.rules.facts.is_empty());
        let noun = only_kind.map_or("piece".to_owned(), |kind| self.noun(kind));
        format!(", takes {}", several(taken, &noun))
    }

    /// Such as `, hits a disc`, for a move that takes nothing: an enemy piece has made way, and is still on the board.
    fn hit(&self, played: Move, after: &View) -> String {
        let Some([_, to]) = self.ends(played).filter(|[from, to]| from != to && !self.rules.features.hidden) else {
            return String::new();
        };
        let is_replaced = matches!(pile(after, to), [only] if self.owner(only.piece) == self.mover);
        let enemy = pile(&self.before, to).last().filter(|top| self.is_enemy(top.piece));
        let victim = enemy.filter(|_| is_replaced && !self.rules.features.sows);
        victim.map_or_else(String::new, |victim| format!(", hits {}", several(1, &self.noun(victim.piece))))
    }

    /// Such as `, turns three discs`.
    fn flips(&self, after: &View) -> String {
        let pieces = &self.rules.equipment.pieces;
        let flipped = |(kind, site, before): &(SiteType, usize, Vec<Level>)| {
            let (was, is) = (before.last()?, pile(after, (*kind, *site)).last()?);
            pieces.get(was.piece)?.flips.filter(|_| was.piece == is.piece && was.state != is.state).map(|_| was.piece)
        };
        let flipped: Vec<usize> = self.before.sites.iter().filter_map(flipped).collect();
        flipped
            .first()
            .map_or_else(String::new, |&piece| format!(", turns {}", several(flipped.len(), &self.noun(piece))))
    }

    /// A hidden piece counts as nobody's.
    fn owner(&self, piece: usize) -> usize {
        self.rules.equipment.pieces.get(piece).map_or(0, |piece| piece.owner)
    }

    fn is_enemy(&self, piece: usize) -> bool {
        self.owner(piece) != self.mover && (1..=self.rules.equipment.players).contains(&self.owner(piece))
    }

    fn promotes(&self, chosen: Move, site: Site) -> bool {
        let pieces = &self.rules.equipment.pieces;
        let owner = |piece: usize| pieces.get(piece).map(|piece| piece.owner);
        let (added, top) = (chosen.label().what as usize, pile(&self.before, site).last());
        let features = &self.rules.features;
        !features.stacks
            && !features.puzzle
            && top.is_some_and(|top| top.piece != added && owner(top.piece) == owner(added))
    }

    fn added(&self, chosen: Move) -> String {
        let what = chosen.label().what;
        match self.ends(chosen) {
            _ if self.rules.features.puzzle => what.to_string(),
            Some([_, (SiteType::Edge, _)]) => "line".to_owned(),
            _ => self.noun(what as usize),
        }
    }

    fn noun(&self, piece: usize) -> String {
        self.rules.equipment.pieces.get(piece).map_or("hidden piece".to_owned(), |piece| noun(&piece.base_name))
    }

    fn noun_at(&self, site: Site) -> String {
        pile(&self.before, site).last().map_or("piece".to_owned(), |top| self.noun(top.piece))
    }

    fn ends(&self, chosen: Move) -> Option<[Site; 2]> {
        chosen.sites().and_then(|_| ends_in_view(&self.rules.equipment, chosen.label()))
    }

    fn container_kind(&self, (kind, site): Site) -> ContainerKind {
        let equipment = &self.rules.equipment;
        let container = equipment.container_of(site).filter(|_| site >= equipment.board.sites(kind).len());
        container.map_or(ContainerKind::Board, |container| equipment.containers[container].kind)
    }

    fn is_in_hand(&self, site: Site) -> bool {
        self.container_kind(site) == ContainerKind::Hand
    }

    fn is_die(&self, site: Site) -> bool {
        self.container_kind(site) == ContainerKind::Dice
    }

    fn site(&self, site: Site) -> String {
        let (equipment, (kind, index)) = (&self.rules.equipment, site);
        match self.container_kind(site) {
            ContainerKind::Hand => "hand".to_owned(),
            ContainerKind::Dice => "the dice".to_owned(),
            ContainerKind::Board if kind == equipment.board.default_type() => {
                (self.rename)(&Notation::Coordinates.site(equipment, kind, index as i64))
            }
            ContainerKind::Board => format!("{} {index}", kind.name().to_lowercase()),
        }
    }
}

pub(super) fn pile(view: &View, site: Site) -> &[Level] {
    view.sites.iter().find(|held| (held.0, held.1) == site).map_or(&[], |held| &held.2)
}

fn size(pile: &[Level]) -> usize {
    pile.iter().map(|level| level.count.max(1) as usize).sum()
}

/// The words name a piece by its number, which tells its owner. So one whose owner is hidden counts as hidden.
fn seen(rules: &Rules, view: &View, viewers: u32) -> View {
    let as_level = |seen: Seen| Level {
        piece: if seen.is_face_down || seen.owner.is_none() { HIDDEN } else { seen.piece },
        count: seen.seeming_count() as i32,
        state: seen.state,
        value: seen.value,
        rotation: seen.rotation,
        ..Level::default()
    };
    let mut view = view.clone();
    for (.., levels) in &mut view.sites {
        *levels = visible(&rules.equipment, levels, viewers).into_iter().map(as_level).collect();
    }
    view
}
