//! All that a drawing depends on, apart from the position.

use ludc_board::SiteType;
use ludc_compiler::Rules;
use ludc_compiler::equipment::Equipment;

use super::colour::Colour;
use super::design::Design;
use super::item::{Item, Owner};
use super::layout::Layout;
use super::palette::Palette;
use super::style::Style;

#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub rules: &'a Rules,
    pub equipment: &'a Equipment,
    pub style: &'a Style,
    pub layout: &'a Layout,
    pub design: Design,
    pub palette: Palette,
}

impl Setting<'_> {
    /// The kind of site that the game is played on.
    pub fn kind(&self) -> SiteType {
        self.equipment.board.default_type()
    }

    /// The kind of site that an item names.
    pub fn kind_in(&self, item: &Item) -> Option<SiteType> {
        item.words().find_map(SiteType::from_name)
    }

    pub fn owner(&self, number: usize) -> Owner {
        Owner::numbered(number, self.equipment.players)
    }

    /// The colour of the player with this number, if there is one.
    pub fn player_colour(&self, number: i32) -> Option<Colour> {
        let player = usize::try_from(number).ok().filter(|player| (1..=self.equipment.players).contains(player))?;
        Some(self.style.of_player(player))
    }

    /// The one player whose fixed regions hold a site.
    pub fn home_of(&self, site: usize) -> Option<usize> {
        let mut owners = self.rules.homes.iter().filter(|home| home.1.contains(site as i64)).map(|home| home.0);
        owners.next().filter(|&first| owners.all(|other| other == first))
    }

    /// Whether to tint the players' regions. A game that describes its board shows them itself, if it wants to.
    pub fn shows_homes(&self) -> bool {
        let is_described =
            self.style.items.keys().any(|kind| ["board", "region"].iter().any(|it| kind.starts_with(it)));
        let homes = self.layout.all(self.kind()).filter(|&(site, _)| self.home_of(site).is_some());
        let leaves_room = homes.count() * 10 < self.layout.places(self.kind()).len() * 7;
        self.style.says("show regionowner") || (!is_described && leaves_room && !self.rules.features.puzzle)
    }
}
