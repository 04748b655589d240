//! Several pieces on one site.

use ludc_board::SiteType;
use maud::Markup;

use super::{Painter, badge};
use crate::secrets::{Seen, total};
use crate::svg::board::Columns;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, ORIGIN, Point, xy};
use crate::svg::item::{Item, listed_sites, word};
use crate::svg::shapes::{layers, moved, rimmed_block, scaled, text};

/// A taller stack shows only its top, and its height as a number.
const MOST_LEVELS: usize = 7;
const MOST_SPREAD: usize = 9;
const MOST_CARDS: usize = 25;
const MOST_IN_COLUMN: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stacking {
    /// Each a little above the last.
    Pile,
    /// Each just over the last, as when they differ in size.
    Nest,
    /// The top one, and a number.
    Count,
    /// Side by side.
    Ground,
    Ring,
    Fan,
}

impl Stacking {
    fn of(painter: &Painter, top: Seen, kind: SiteType, site: usize, container: usize) -> Self {
        let setting = &painter.setting;
        let holder = &setting.equipment.containers[container];
        let applies = |item: &&Item| {
            let mut lists = ["site", "sites"].into_iter().filter_map(|name| item.labelled(name));
            // A number before the kind of stack is a container, and one after it is a scale.
            let index = item.unlabelled().take_while(|arg| word(arg).and_then(Self::named).is_none());
            index.flat_map(listed_sites).all(|index| index == container)
                && item.owner().is_none_or(|owner| owner == setting.owner(holder.owner))
                && item.strings().all(|name| holder.name.starts_with(name))
                && setting.kind_in(item).is_none_or(|named| named == kind)
                && lists.all(|list| listed_sites(list).contains(&site))
                && item.allows("state", top.state)
                && item.allows("value", top.value)
        };
        let given = setting.style.all("stacktype").filter(applies).find_map(|item| item.words().find_map(Self::named));
        // Pieces that share a site of a track must all be seen, and so must the cards in a hand.
        let is_on_track = container == 0 && setting.rules.features.stacks && !setting.equipment.tracks.is_empty();
        let is_hand_of_cards = container > 0 && holder.cards.is_empty() && setting.equipment.cards() > 0;
        given.unwrap_or(if is_on_track || is_hand_of_cards { Self::Ground } else { Self::Pile })
    }

    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "Default" | "Reverse" | "TowardsCenter" | "DefaultAndCount" | "Backgammon" => Self::Pile,
            "None" => Self::Nest,
            "Count" | "CountColoured" => Self::Count,
            "Ground" | "GroundDynamic" => Self::Ground,
            "Ring" => Self::Ring,
            "Fan" | "FanAlternating" => Self::Fan,
            _ => return None,
        })
    }
}

fn each(levels: &[Seen]) -> impl DoubleEndedIterator<Item = Seen> {
    levels.iter().flat_map(|&level| std::iter::repeat_n(level, level.count.unwrap_or(1).min(MOST_IN_COLUMN)))
}

/// All that stands on one site.
pub(in crate::svg) fn pile(
    painter: &Painter,
    levels: &[Seen],
    kind: SiteType,
    site: usize,
    container: usize,
) -> Markup {
    let (Some(&top), count) = (levels.last(), total(levels)) else { return Markup::default() };
    let number = |is_wanted: bool| match top.count {
        None => badge(xy(30.0, 30.0), "?"),
        Some(_) if is_wanted => badge(xy(30.0, 30.0), &count.to_string()),
        Some(_) => Markup::default(),
    };
    let stacking = Stacking::of(painter, top, kind, site, container);
    // A game that spreads or counts its pieces has often made them small for that, which one alone need not be.
    let own_size = painter.scale(&painter.subject(top, container)).x.min(1.0);
    let lone_size = if matches!(stacking, Stacking::Ground | Stacking::Count) { 1.0 / own_size } else { 1.0 };
    let stacking = if levels.len() > 1 { stacking } else { Stacking::Count };
    let most = match stacking {
        Stacking::Ground if painter.setting.equipment.cards() > 0 => MOST_CARDS,
        Stacking::Ground | Stacking::Ring => MOST_SPREAD,
        _ => MOST_LEVELS,
    };
    let shown = &levels[levels.len().saturating_sub(if stacking == Stacking::Count { 1 } else { most })..];
    let last = (shown.len() - 1) as f64;
    let side = (shown.len() as f64).sqrt().ceil();
    let place = |index: f64| match stacking {
        Stacking::Count => (ORIGIN, lone_size),
        Stacking::Nest => (ORIGIN, 1.0),
        Stacking::Pile => (xy(0.0, (last / 2.0 - index) * (34.0 / last).min(13.0)), 0.82),
        Stacking::Fan => (xy((index - last / 2.0) * (44.0 / last).min(22.0), 0.0), 0.7),
        Stacking::Ring => (xy(0.0, -26.0).turned(360.0 * index / (last + 1.0)), 0.5),
        Stacking::Ground => {
            let rows = ((last + 1.0) / side).ceil();
            let at = xy(index % side - (side - 1.0) / 2.0, (index / side).floor() - (rows - 1.0) / 2.0);
            (at * (92.0 / side), 1.25 / side / own_size)
        }
    };
    let pieces = shown.iter().enumerate().map(|(index, &level)| {
        let (at, size) = place(index as f64);
        moved(at, scaled(size, painter.one(level, container)))
    });
    let needs_number = match stacking {
        Stacking::Nest => false,
        Stacking::Pile => count > 3,
        _ => count > shown.len(),
    };
    layers([layers(pieces), number(needs_number)])
}

/// Each piece of a site beyond the last, about the column's foot.
pub(in crate::svg) fn column(painter: &Painter, levels: &[Seen], columns: Columns, foot: Point) -> Markup {
    let (setting, count) = (&painter.setting, total(levels));
    let pieces: Vec<Seen> = each(levels).rev().take(MOST_IN_COLUMN).collect();
    let squeeze = ((columns.capacity - 1) as f64 / (pieces.len().max(2) - 1) as f64).min(1.0);
    let step = Columns::step(setting, foot) * squeeze;
    let drawn = pieces.iter().rev().enumerate().map(|(index, &seen)| {
        let piece = if setting.design == Design::Pegs { from_the_side(painter, seen) } else { painter.one(seen, 0) };
        moved(step * index as f64, scaled(if setting.design == Design::Points { 1.06 } else { 1.0 }, piece))
    });
    let number = pieces
        .first()
        .filter(|_| count > columns.capacity)
        .map(|&top| text(step * (pieces.len() - 1) as f64, &count.to_string(), 40.0, painter.colour(top).ink()));
    layers([layers(drawn), number.unwrap_or_default()])
}

fn from_the_side(painter: &Painter, seen: Seen) -> Markup {
    let subject = painter.subject(seen, 0);
    let (coat, width) = (painter.coat(&subject), 30.0 + 215.0 * subject.scale().x.min(1.0));
    rimmed_block(Frame::about(ORIGIN, xy(width, 44.0)), 20.0, coat.fill, coat.edge, 3.0)
}
