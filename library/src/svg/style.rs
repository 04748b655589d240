//! The colours and the look that a game's `metadata` asks for. What it does not say, or says in a way that is not
//! understood here, keeps its default.

use std::collections::BTreeMap;

use ludc_compiler::equipment::Piece;
use ludc_grammar::{Node, NodeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 3]);

impl Colour {
    pub(super) const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    pub fn rgb(self) -> [u8; 3] {
        self.0
    }

    pub(super) fn is_dark(self) -> bool {
        self.0.iter().zip([30, 59, 11]).map(|(&part, weight)| u32::from(part) * weight).sum::<u32>() < 12_000
    }

    /// Black or white, whichever shows on this.
    pub(super) fn ink(self) -> Self {
        Self::hex(if self.is_dark() { 0xf4f1ea } else { 0x23272f })
    }

    pub(super) fn mixed(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|part| {
            (f64::from(self.0[part]) * (1.0 - share) + f64::from(other.0[part]) * share) as u8
        }))
    }

    /// `(colour Red)`, `(colour 200 30 30)` or `(colour "#c81e1e")`.
    fn of(node: &Node) -> Option<Self> {
        let parts: Vec<_> = node.children().iter().map(|part| &part.kind).collect();
        match parts[..] {
            _ if node.head() != Some("colour") => None,
            [NodeKind::Name(name)] => Self::named(name),
            [NodeKind::Str(code)] => u32::from_str_radix(code.trim_start_matches('#'), 16).ok().map(Self::hex),
            // A colour that is mostly transparent hides the thing, which the default does better.
            [.., &NodeKind::Int(..100)] if parts.len() == 4 => None,
            [&NodeKind::Int(red), &NodeKind::Int(green), &NodeKind::Int(blue), ..] => {
                Some(Self([red, green, blue].map(|part| part as u8)))
            }
            _ => None,
        }
    }

    fn named(name: &str) -> Option<Self> {
        #[rustfmt::skip]
        const HUES: [(&str, u32); 20] = [
            ("White", 0xfbfaf6), ("Black", 0x26292f), ("Grey", 0x969aa1), ("Red", 0xd8443c), ("Green", 0x3f9b54),
            ("Blue", 0x3b74d6), ("Yellow", 0xf2d23d), ("Cream", 0xfff6dc), ("Brown", 0x8a5a34), ("Gold", 0xd9a82e),
            ("Orange", 0xee8b2d), ("Pink", 0xf09cb8), ("Purple", 0x8452b3), ("Cyan", 0x45c8dc), ("Turquoise", 0x35b8a6),
            ("Magenta", 0xcf46b5), ("Tan", 0xd2b48c), ("Burgundy", 0x7d1f35), ("Metal", 0x4d565e), ("Dark", 0x3a3d44),
        ];
        let hue = Self::hex(HUES.iter().find(|hue| name.ends_with(hue.0))?.1);
        let share = if name.starts_with("Very") { 0.7 } else { 0.4 };
        Some(match name.trim_start_matches("Very") {
            shade if shade.starts_with("Dark") => hue.mixed(Self::hex(0), share),
            shade if ["Light", "Baby", "Ice"].iter().any(|word| shade.starts_with(word)) => {
                hue.mixed(Self::hex(0xffffff), share)
            }
            _ => hue,
        })
    }
}

impl std::fmt::Display for Colour {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

const PLAYERS: [u32; 8] = [0xfbfaf6, 0x26292f, 0xd8443c, 0x3b74d6, 0x3f9b54, 0xf2d23d, 0x8452b3, 0xee8b2d];

#[derive(Debug, Default)]
pub struct Style {
    /// By the words that say what they are for, such as `player P1` or `board Phase0`.
    colours: BTreeMap<String, Colour>,
    /// The name in `(board Style …)`.
    pub(super) board: String,
    pub(super) is_checkered: bool,
    /// The rules in words.
    pub rules: String,
}

impl Style {
    pub fn of(metadata: &[Node]) -> Self {
        let mut style = Self::default();
        metadata.iter().for_each(|node| style.read(node));
        style
    }

    fn read(&mut self, node: &Node) {
        let words: Vec<&str> = node
            .head()
            .into_iter()
            .chain(node.children().iter().filter_map(|part| match &part.kind {
                NodeKind::Name(word) | NodeKind::Str(word) if part.label.is_none() => Some(word.as_str()),
                _ => None,
            }))
            .collect();
        let is_labelled = |part: &Node, name: &str| part.label.as_ref().is_some_and(|label| label.name == name);
        match words[..] {
            ["board", "Style", name, ..] => self.board = name.to_owned(),
            ["board", "Checkered", ref rest @ ..] => self.is_checkered = rest != ["False"],
            ["rules", text] => self.rules = text.to_owned(),
            [head @ ("player" | "board" | "piece"), "Colour", ref subject @ ..] => {
                let fill = node
                    .children()
                    .iter()
                    .filter(|part| part.label.is_none() || is_labelled(part, "fillColour"))
                    .find_map(Colour::of);
                let state =
                    node.children().iter().find(|part| is_labelled(part, "state")).and_then(|state| match state.kind {
                        NodeKind::Int(state) => Some(state.to_string()),
                        _ => None,
                    });
                let is_narrower = node.children().iter().any(|part| is_labelled(part, "value"));
                let key: Vec<&str> =
                    [head].into_iter().chain(subject.iter().copied()).chain(state.as_deref()).collect();
                self.colours.extend(fill.filter(|_| !is_narrower).map(|fill| (key.join(" "), fill)));
            }
            _ => node.children().iter().for_each(|part| self.read(part)),
        }
    }

    pub(super) fn of_board(&self, part: &str) -> Option<Colour> {
        self.colours.get(&format!("board {part}")).copied()
    }

    pub fn of_player(&self, player: usize) -> Colour {
        self.colours
            .get(&format!("player P{player}"))
            .copied()
            .unwrap_or(Colour::hex(PLAYERS[(player + 7) % PLAYERS.len()]))
    }

    /// A piece that nobody owns takes the colour of the player whose number is its state.
    pub(super) fn of_piece(&self, piece: &Piece, state: i32, players: usize) -> Colour {
        let is_owned = (1..=players).contains(&piece.owner);
        let role = if is_owned {
            format!("P{}", piece.owner)
        } else {
            ["Neutral", "Shared"][usize::from(piece.owner > 0)].to_owned()
        };
        let subjects = [
            format!(" {role} {}", piece.base_name),
            format!(" {}", piece.name),
            format!(" {}", piece.base_name),
            format!(" {role}"),
            String::new(),
        ];
        let keys = [format!(" {state}"), String::new()]
            .into_iter()
            .flat_map(|state| subjects.iter().map(move |subject| format!("piece{subject}{state}")));
        keys.chain([format!("player {role}")]).find_map(|key| self.colours.get(&key).copied()).unwrap_or_else(|| {
            match usize::try_from(state) {
                _ if is_owned => self.of_player(piece.owner),
                Ok(player @ 1..) if player <= players && piece.flips.is_some() => self.of_player(player),
                _ => Colour::hex(0x9fb08a),
            }
        })
    }
}
