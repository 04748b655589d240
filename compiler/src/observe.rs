//! Reads a position back in the game's own terms.

use ludc_board::SiteType;
use ludc_runtime::{Fault, Machine};

use crate::Rules;

pub struct View {
    /// The occupied sites, each from the bottom up.
    pub sites: Vec<(SiteType, usize, Vec<Level>)>,
    pub scores: Vec<i32>,
    pub dice: Vec<i32>,
}

pub struct Level {
    pub piece: usize,
    pub count: i32,
    pub state: i32,
    pub value: i32,
    pub rotation: i32,
}

impl Rules {
    pub fn view(&self, _: &mut Machine) -> Result<View, Fault> {
        Err(Fault { message: "ludc cannot read a position yet".to_owned(), source: Default::default() })
    }
}
