//! One piece, as the items of a game's graphics pick it out.

use ludc_compiler::equipment::Piece;

use crate::secrets::Seen;
use crate::svg::colour::Colour;
use crate::svg::geometry::{Point, xy};
use crate::svg::item::{Item, Owner};
use crate::svg::setting::Setting;

/// For large pieces that nobody owns, which have only their shapes to tell them apart.
const HUES: [u32; 8] = [0xd9594c, 0x4f8fd9, 0x58a868, 0xe8b83c, 0x9a6cc4, 0xe8873a, 0x47b8b8, 0xdf86ad];

pub(super) struct Subject<'a> {
    pub setting: Setting<'a>,
    pub piece: &'a Piece,
    pub seen: Seen,
    /// Neutral, if that is hidden.
    pub owner: Owner,
    container: usize,
}

impl<'a> Subject<'a> {
    pub fn of(setting: Setting<'a>, seen: Seen, container: usize) -> Self {
        let (piece, owner) = (&setting.equipment.pieces[seen.piece], setting.owner(seen.owner.unwrap_or(0)));
        Self { setting, piece, seen, owner, container }
    }

    /// The items of one kind that are about this piece.
    pub fn items(&self, kind: &str) -> impl Iterator<Item = &'a Item> {
        let renames = matches!(kind, "piece rename" | "piece extendname" | "piece addstatetoname");
        self.setting.style.all(kind).filter(move |item| {
            let name = if renames { item.string("piece") } else { item.strings().next() };
            name.is_none_or(|name| self.is_called(name))
                && item.owner().is_none_or(|owner| owner == self.owner)
                && item.allows("container", self.container as i32)
                && item.allows("state", self.seen.state)
                && item.allows("value", self.seen.value)
        })
    }

    /// A full name has the owner's number in it, so it counts only if that is known.
    fn is_called(&self, name: &str) -> bool {
        !self.seen.is_face_down
            && (name == self.piece.base_name || (name == self.piece.name && self.seen.owner.is_some()))
    }

    pub fn new_name(&self) -> Option<&'a str> {
        self.items("piece rename").find_map(|item| item.strings().next())
    }

    /// A rulesheet may name a piece as in `whitepawn`.
    fn colour_and_noun(&self) -> Option<(Colour, &'a str)> {
        let name = Some(&self.piece.base_name).filter(|_| !self.setting.rules.facts.is_empty())?;
        let split =
            |word: &&str| Some((Colour::named(word)?, name.strip_prefix(word).filter(|rest| !rest.is_empty())?));
        ["white", "black", "red", "blue", "green", "yellow"].iter().find_map(split)
    }

    /// The name of its picture.
    pub fn image(&self) -> String {
        let extension = self.items("piece extendname").find_map(|item| item.strings().next()).unwrap_or_default();
        let state = self.items("piece addstatetoname").next().map(|_| self.seen.state.to_string()).unwrap_or_default();
        let title = self.piece.card.map(|card| card.title());
        let name = self
            .new_name()
            .or(title.as_deref())
            .or(self.colour_and_noun().map(|both| both.1))
            .unwrap_or(&self.piece.base_name);
        format!("{name}{extension}{state}")
    }

    /// The degrees in a `(piece Rotate …)`. One that names the piece turns its figure, but not its stamps.
    pub fn turn(&self, is_named: bool) -> Option<f64> {
        let mut items = self.items("piece rotate").filter(|item| item.strings().next().is_some() == is_named);
        items.find_map(|item| item.number("degrees"))
    }

    pub fn has_style(&self, name: &str) -> bool {
        self.items("piece style").any(|item| item.has(name))
    }

    pub fn colour(&self, part: &str) -> Option<Colour> {
        self.items("piece colour").find_map(|item| item.colour(part))
    }

    pub fn fill(&self) -> Colour {
        let (style, is_owned) = (self.setting.style, matches!(self.owner, Owner::Player(_)));
        // A piece that is turned over to change sides has the colour of the player whose number is its state.
        let by_state = self.setting.player_colour(self.seen.state).filter(|_| !is_owned && self.piece.flips.is_some());
        let needs_hue = !is_owned && !self.piece.walks.is_empty() && style.given_to(self.owner).is_none();
        let hue = needs_hue.then(|| Colour::hex(HUES[self.seen.piece % HUES.len()]));
        let by_name = self.colour_and_noun().map(|both| both.0);
        self.colour("fillColour").or(by_state).or(by_name).or(hue).unwrap_or_else(|| style.of_owner(self.owner))
    }

    pub fn scale(&self) -> Point {
        let given = |item: &Item| item.plain_number().map_or(item.scale(), |both| xy(both.abs(), both.abs()));
        self.items("piece scale").next().map_or(xy(1.0, 1.0), given)
    }
}
