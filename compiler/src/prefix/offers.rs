//! Lists the tokens that may come next.

use std::collections::BTreeMap;

use ludc_grammar::NodeKind;

use super::choices::NEVER;
use super::frame::Frame;
use super::reader::Reader;
use super::tokens::literal;
use crate::signature::table;

/// Something that may be written next.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Offer {
    /// This very text: a bracket, a head, a keyword, a name or a `label:`.
    Word(String),
    Integer,
    Decimal,
    String,
}

/// Each offer, with the fewest tokens that finish the game by way of it, itself included.
pub(super) struct Offers<'s> {
    start: &'s str,
    pub costs: BTreeMap<Offer, u32>,
}

impl<'s> Offers<'s> {
    /// Those that begin with `start`.
    pub fn after(reader: &Reader, start: &'s str) -> Self {
        let mut offers = Self { start, costs: BTreeMap::new() };
        let is_over = reader.has_game && reader.frames.is_empty();
        if reader.is_dead || reader.unjudged > 0 || is_over {
            return offers;
        }
        let slots = reader.frames.last().map(Frame::open_slots);
        let opened_by = |head| slots.as_ref().map_or_else(|| Frame::root(head), |slots| Frame::form(slots, head));
        for &head in
            table().heads().iter().filter(|head| if reader.awaits_head { head } else { "(" }.starts_with(start))
        {
            let cost = opened_by(head).cost();
            if reader.awaits_head { offers.word(head, cost) } else { offers.word("(", cost + 1) }
        }
        if let Some(frame) = reader.frames.last().filter(|_| !reader.awaits_head) {
            offers.add_values(frame);
            offers.add_punctuation(frame);
        }
        offers
    }

    fn add_values(&mut self, frame: &Frame) {
        let slots = frame.open_slots();
        self.word("{", Frame::list(&slots).cost());
        frame.keywords().for_each(|(keyword, after)| self.word(keyword, after.cost()));
        let literals = [
            (Offer::Integer, NodeKind::Int(0)),
            (Offer::Decimal, NodeKind::Float(0.5)),
            (Offer::String, NodeKind::Str(String::new())),
        ];
        for slot in slots {
            let cost = slot.after.cost();
            slot.choices.kinds.iter().flat_map(|kind| kind.names).for_each(|name| self.word(name, cost));
            let taken = literals.iter().filter(|(_, sample)| slot.choices.takes_literal(sample));
            let start = self.start;
            taken
                .filter(|(offer, _)| starts_literal(start, offer))
                .for_each(|(offer, _)| self.add(offer.clone(), cost));
        }
    }

    fn add_punctuation(&mut self, frame: &Frame) {
        if frame.label.is_some() {
            return;
        }
        let closer = if frame.is_list() { "}" } else { ")" };
        frame.endings().for_each(|way| self.word(closer, way.cost() - 1));
        for slot in frame.slots() {
            if let Some(label) = slot.label {
                self.word(&format!("{label}:"), slot.choices.cost + slot.after.cost());
            }
        }
    }

    fn word(&mut self, word: &str, cost_after: u32) {
        if cost_after < NEVER && word.starts_with(self.start) {
            self.add(Offer::Word(word.to_owned()), cost_after);
        }
    }

    fn add(&mut self, offer: Offer, cost_after: u32) {
        let known = self.costs.entry(offer).or_insert(NEVER);
        *known = (cost_after + 1).min(*known);
    }
}

fn starts_literal(start: &str, offer: &Offer) -> bool {
    // `-` and `1e` are no numbers yet, but a digit makes them so.
    let mut numbers = [start.to_owned(), format!("{start}0")].into_iter().filter_map(|word| literal(&word));
    match offer {
        Offer::Integer => numbers.any(|number| matches!(number, NodeKind::Int(_))),
        Offer::Decimal => numbers.any(|number| matches!(number, NodeKind::Int(_) | NodeKind::Float(_))),
        _ => start.is_empty() || start.starts_with('"'),
    }
}
