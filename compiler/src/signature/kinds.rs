//! The categories that have literals, and the macros that declare more.

use std::any::TypeId;

use ludc_board::{Direction, Relation, RelativeDirection, SiteType};
use ludc_grammar::NodeKind;
use ludc_ir::typed::{Bool, Int, Ints, Moves, Sites};

use super::{Category, Kind};

/// A size in a board's description.
pub type Dim = i32;
/// A real number that is known before play.
pub type Float = f64;

impl Kind {
    pub const fn of<C: Category>(name: &'static str, description: &'static str, names: &'static [&str]) -> Self {
        Self { id: TypeId::of::<C>(), name, description, names, accepts: |literal| C::literal(literal).is_some() }
    }
}

/// `kind!(Type, "a description")` lets ludemes take and return a type.
macro_rules! kind {
    ($type:ty, $description:expr $(,)?) => {
        impl $crate::signature::Category for $type {
            const KIND: $crate::signature::Kind =
                $crate::signature::Kind::of::<Self>(stringify!($type), $description, &[]);
        }
    };
}

/// `names!(Type, "a description")` is `kind!` for a type that has `NAMES` and `from_name`.
macro_rules! names {
    ($type:ty, $description:expr $(,)?) => {
        impl $crate::signature::Category for $type {
            const KIND: $crate::signature::Kind =
                $crate::signature::Kind::of::<Self>(stringify!($type), $description, Self::NAMES);

            fn literal(literal: &::ludc_grammar::NodeKind) -> Option<Self> {
                match literal {
                    ::ludc_grammar::NodeKind::Name(name) => Self::from_name(name),
                    _ => None,
                }
            }
        }
    };
}

/// Declares an enum whose variants are words of the language: `choice! { pub enum When: "a time" { Start, End } }`.
macro_rules! choice {
    ($(
        $(#[$doc:meta])* $visibility:vis enum $name:ident: $description:literal {
            $($(#[$variant_doc:meta])* $variant:ident),+ $(,)?
        }
    )+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(clippy::enum_variant_names, clippy::upper_case_acronyms, reason = "the language chose the names")]
        $visibility enum $name { $($(#[$variant_doc])* $variant),+ }

        #[allow(dead_code, reason = "not every choice is printed")]
        impl $name {
            pub const VALUES: &[Self] = &[$(Self::$variant),+];
            pub const NAMES: &[&str] = &[$(stringify!($variant)),+];

            pub fn from_name(name: &str) -> Option<Self> {
                Self::VALUES.iter().copied().find(|value| value.name() == name)
            }

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        $crate::signature::names!($name, $description);
    )+};
}

pub(crate) use {choice, kind, names};

macro_rules! literals {
    ($($type:ty, $name:literal, $description:literal, $names:expr, $read:expr;)*) => {$(
        impl Category for $type {
            const KIND: Kind = Kind::of::<Self>($name, $description, $names);

            fn literal(literal: &NodeKind) -> Option<Self> {
                ($read)(literal)
            }
        }
    )*};
}

const NUMBERS: &[&str] = &["Off", "End", "Undefined", "Infinity"];
const TRUTHS: &[&str] = &["True", "False"];

literals! {
    Int, "Int", "a number", NUMBERS, |literal| named_number(literal).map(Int::from);
    Bool, "Bool", "a condition", TRUTHS, |literal| named_bool(literal).map(Bool::from);
    Sites, "Sites", "a region", &[], |_| None;
    Ints, "Ints", "a list of numbers", &[], |_| None;
    Moves, "Moves", "a move or an effect", &[], |_| None;
    i32, "Int", "a number", NUMBERS, named_number;
    bool, "Bool", "`True` or `False`", TRUTHS, named_bool;
    f64, "Float", "a decimal number", &[], real_number;
    String, "String", "a string", &[], string;
}

kind!((), "a game");
names!(SiteType, "a kind of site");
names!(Direction, "a direction");
names!(Relation, "a kind of neighbour");
names!(RelativeDirection, "a relative direction");
names!(Role, "a player");

/// The value of a whole number, or of a word that stands for one.
pub fn named_number(literal: &NodeKind) -> Option<i32> {
    match literal {
        NodeKind::Int(number) => Some(*number),
        NodeKind::Name(name) => match name.as_str() {
            "Off" | "Undefined" => Some(-1),
            "End" => Some(-2),
            "Infinity" => Some(1_000_000_000),
            _ => None,
        },
        _ => None,
    }
}

/// The value of `True` or `False`.
pub fn named_bool(literal: &NodeKind) -> Option<bool> {
    match literal {
        NodeKind::Name(name) if name == "True" => Some(true),
        NodeKind::Name(name) if name == "False" => Some(false),
        _ => None,
    }
}

/// Ludii's floats have single precision, and the numbering of boards depends on their rounding.
fn real_number(literal: &NodeKind) -> Option<f64> {
    match *literal {
        NodeKind::Int(number) => Some(f64::from(number as f32)),
        NodeKind::Float(number) => Some(f64::from(number as f32)),
        _ => None,
    }
}

fn string(literal: &NodeKind) -> Option<String> {
    if let NodeKind::Str(text) = literal { Some(text.clone()) } else { None }
}

/// A player or a group of players, named by the part they play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Neutral,
    /// `P1` to `P16`.
    P(u8),
    /// `Team1` to `Team16`.
    Team(u8),
    TeamMover,
    Each,
    Shared,
    All,
    Mover,
    Next,
    Prev,
    NonMover,
    Enemy,
    Friend,
    Ally,
    Player,
}

impl Role {
    #[rustfmt::skip]
    const UNNUMBERED: [Self; 13] = [
        Self::Mover, Self::Next, Self::Prev, Self::Each, Self::All, Self::Shared, Self::Neutral, Self::NonMover,
        Self::Enemy, Self::Friend, Self::Ally, Self::Player, Self::TeamMover,
    ];

    #[rustfmt::skip]
    pub const NAMES: &[&str] = &[
        "Mover", "Next", "Prev", "Each", "All", "Shared", "Neutral", "NonMover",
        "Enemy", "Friend", "Ally", "Player", "TeamMover",
        "P1", "P2", "P3", "P4", "P5", "P6", "P7", "P8", "P9", "P10", "P11", "P12", "P13", "P14", "P15", "P16",
        "Team1", "Team2", "Team3", "Team4", "Team5", "Team6", "Team7", "Team8",
        "Team9", "Team10", "Team11", "Team12", "Team13", "Team14", "Team15", "Team16",
    ];

    pub fn from_name(name: &str) -> Option<Self> {
        let index = Self::NAMES.iter().position(|&known| known == name)?;
        Some(match index.checked_sub(Self::UNNUMBERED.len()) {
            None => Self::UNNUMBERED[index],
            Some(number @ ..16) => Self::P(number as u8 + 1),
            Some(number) => Self::Team(number as u8 - 15),
        })
    }
}

impl std::fmt::Display for Role {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::P(number) => write!(formatter, "P{number}"),
            Self::Team(number) => write!(formatter, "Team{number}"),
            _ => write!(formatter, "{self:?}"),
        }
    }
}
