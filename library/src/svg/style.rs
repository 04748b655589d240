//! What a game's `graphics` asks for. What it does not say, or says in a way that is not understood, keeps its default.

use std::collections::BTreeMap;

use ludc_grammar::Node;

use super::colour::Colour;
use super::item::{Item, Owner, one_or_many, string};

const PLAYERS: [u32; 16] = [
    0xfbfaf6, 0x26292f, 0xd03c34, 0x3672d4, 0x3f9b54, 0xf2d23d, 0x8452b3, 0xee8b2d, 0x45c8dc, 0xf09cb8, 0x8a5a34,
    0x969aa1, 0x1f5f3a, 0x7d1f35, 0xb5d95c, 0x22386e,
];
const NEUTRAL: Colour = Colour::hex(0xa9b0ba);
const SHARED: Colour = Colour::hex(0x5fa8a0);

/// Later items of one kind are ignored, so that no text can make drawing slow.
const MOST_OF_A_KIND: usize = 500;

#[derive(Debug, Default)]
pub struct Style {
    /// By their kind, such as `piece scale`.
    pub(super) items: BTreeMap<String, Vec<Item>>,
    /// For each player who has one kind of piece, its name with and without their number.
    pub(super) only_pieces: BTreeMap<usize, [String; 2]>,
}

impl Style {
    /// `is_in_force` is asked about each option or ruleset that a `(useFor …)` names.
    pub(super) fn of_variant(metadata: &[Node], is_in_force: &mut dyn FnMut(&str) -> bool) -> Self {
        let mut style = Self::default();
        let mut pending: Vec<(&Node, bool)> = metadata.iter().rev().map(|node| (node, false)).collect();
        while let Some((node, is_graphics)) = pending.pop() {
            let inner = match (node.head(), node.children()) {
                (Some("useFor"), [variant, items @ ..]) => {
                    let applies = one_or_many(variant).iter().filter_map(string).all(&mut *is_in_force);
                    if applies { items } else { &[] }
                }
                (Some(_), _) if is_graphics => {
                    style.add(node);
                    continue;
                }
                (_, children) => children,
            };
            let is_graphics = is_graphics || node.head() == Some("graphics");
            pending.extend(inner.iter().rev().map(|node| (node, is_graphics)));
        }
        style
    }

    fn add(&mut self, node: &Node) {
        let Some((kind, item)) = Item::read(node) else { return };
        let alike = self.items.entry(kind).or_default();
        if alike.len() < MOST_OF_A_KIND {
            alike.push(item);
        }
    }

    pub(super) fn all(&self, kind: &str) -> std::slice::Iter<'_, Item> {
        self.items.get(kind).map_or(&[][..], Vec::as_slice).iter()
    }

    pub(super) fn has(&self, kind: &str) -> bool {
        self.items.contains_key(kind)
    }

    /// Whether an item such as `(no Board)` is there, and not with `False`.
    pub(super) fn says(&self, kind: &str) -> bool {
        self.all(kind).next().is_some_and(|item| !item.has("False"))
    }

    /// The name in `(board Style …)`, in lower case.
    pub(super) fn board(&self) -> String {
        self.all("board style").flat_map(Item::words).next().unwrap_or_default().to_lowercase()
    }

    /// The colour of a part of the board, such as `Phase0`.
    pub(super) fn of_board(&self, part: &str) -> Option<Colour> {
        self.all("board colour").filter(|item| item.has(part)).find_map(Item::plain_colour)
    }

    /// How many times thicker than usual a part of the board is drawn.
    pub(super) fn thickness(&self, part: &str) -> f64 {
        let given = self.all("board stylethickness").filter(|item| item.has(part)).find_map(Item::plain_number);
        given.unwrap_or(1.0).clamp(0.0, 6.0)
    }

    /// Whether this is the first of `(piece Families …)`, which is the one that is shown.
    pub(super) fn is_family(&self, name: &str) -> bool {
        let mut families = self.all("piece families").flat_map(Item::unlabelled).flat_map(one_or_many);
        families.find_map(string).is_some_and(|first| first.eq_ignore_ascii_case(name))
    }

    /// The colour that a player's pieces have.
    pub fn of_player(&self, player: usize) -> Colour {
        // Where two sets are filled alike, it is the players' own colours that tell them apart.
        let rival = if player == 1 { 2 } else { 1 };
        let fill = self.fill_of_set(player).filter(|&fill| self.fill_of_set(rival) != Some(fill));
        let given = [fill, self.given_to(Owner::Player(player))].into_iter().flatten().find(|colour| colour.shows());
        given.map_or_else(|| Colour::hex(PLAYERS[player.saturating_sub(1) % PLAYERS.len()]), Colour::opaque)
    }

    /// The colour that an item gives to every piece of a player.
    fn fill_of_set(&self, player: usize) -> Option<Colour> {
        let is_only_piece =
            |name: &str| self.only_pieces.get(&player).is_some_and(|both| both.iter().any(|it| it == name));
        let covers_set = |item: &&Item| {
            item.owner().is_none_or(|owner| owner == Owner::Player(player))
                && item.strings().all(is_only_piece)
                && ["state", "value", "container"].iter().all(|label| item.labelled(label).is_none())
        };
        self.all("piece colour").filter(covers_set).find_map(|item| item.colour("fillColour"))
    }

    /// Whether the game asks for a king in check to be shown.
    pub fn shows_check(&self) -> bool {
        self.says("show check")
    }

    pub(super) fn of_owner(&self, owner: Owner) -> Colour {
        match owner {
            Owner::Player(player) => self.of_player(player),
            Owner::Neutral => self.given_to(owner).unwrap_or(NEUTRAL),
            Owner::Shared => self.given_to(owner).unwrap_or(SHARED),
        }
    }

    pub(super) fn given_to(&self, owner: Owner) -> Option<Colour> {
        self.all("player colour").filter(|item| item.owner() == Some(owner)).find_map(Item::plain_colour)
    }
}
