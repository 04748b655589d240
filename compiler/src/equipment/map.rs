//! Tables from numbers to numbers, written with players, coordinates and names of pieces.

use ludc_board::{Region, SiteType};
use ludc_grammar::Origin;
use ludc_ir::typed::*;

use super::Equipment;
use crate::check::Lazy;
use crate::signature::{Role, choice};

choice! {
    /// A site that is known by its place on the board.
    pub enum Landmark: "a landmark" { CentreSite, LeftSite, RightSite, Topsite, BottomSite, FirstSite, LastSite }
}

/// A key or a value.
#[derive(Clone, Debug)]
pub enum MapEntry {
    Known(i32),
    Computed(Lazy<Int>),
    Role(Role),
    /// A coordinate, or as a value also a piece.
    Name(String),
    Landmark(Landmark),
}

#[derive(Clone, Debug)]
pub struct Map {
    pub name: String,
    /// Each is `Known` or `Computed`.
    pub pairs: Vec<(MapEntry, MapEntry)>,
    pub origin: Origin,
}

const OFF: i32 = -1;

impl Map {
    pub(super) fn new(name: String, pairs: Vec<(MapEntry, MapEntry)>, origin: Origin, equipment: &Equipment) -> Self {
        let resolve =
            |(key, value): (MapEntry, MapEntry)| (key.resolve(equipment, false), value.resolve(equipment, true));
        Self { name, pairs: pairs.into_iter().map(resolve).collect(), origin }
    }
}

impl MapEntry {
    fn resolve(self, equipment: &Equipment, is_value: bool) -> Self {
        let kind = equipment.board.default_type();
        let sites = equipment.board.sites(if kind == SiteType::Vertex { kind } else { SiteType::Cell });
        let first_of = |region| sites.region(region).first().copied();
        let number = match self {
            Self::Computed(ref lazy) => return lazy.as_int().map_or(self, Self::Known),
            Self::Known(_) => return self,
            // Ludii fills a map before play, when the first player is the mover.
            Self::Role(Role::Mover) => Some(1),
            Self::Role(Role::Next) => Some(1 % equipment.players.max(1) + 1),
            Self::Role(role) => Some(equipment.owner(role)),
            Self::Name(name) if is_value && !is_coordinate(&name) => {
                (1..equipment.pieces.len()).find(|&what| equipment.pieces[what].name == name)
            }
            Self::Name(name) => sites.find(&name).filter(|_| kind != SiteType::Edge),
            Self::Landmark(Landmark::CentreSite) => first_of(Region::Centre),
            Self::Landmark(Landmark::LeftSite) => first_of(Region::Left),
            Self::Landmark(Landmark::RightSite) => first_of(Region::Right),
            Self::Landmark(Landmark::Topsite) => first_of(Region::Top),
            Self::Landmark(Landmark::BottomSite) => first_of(Region::Bottom),
            Self::Landmark(Landmark::FirstSite) => Some(0),
            Self::Landmark(Landmark::LastSite) => sites.len().checked_sub(1),
        };
        Self::Known(number.map_or(OFF, |number| number as i32))
    }
}

/// What Ludii takes for a coordinate: digits after one letter, or after a doubled letter and one more, or any two.
pub fn is_coordinate(text: &str) -> bool {
    let letters = text.trim_end_matches(|letter: char| letter.is_ascii_digit()).as_bytes();
    letters.len() < text.len()
        && letters.iter().all(u8::is_ascii_alphabetic)
        && (letters.len() < 3 || (letters.len() == 3 && letters[0] == letters[1]))
}
