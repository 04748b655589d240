//! The values of maps that are left to chance. Each is drawn as the game is set up, and kept in the position.

use ludc_ir::typed::*;

use super::Lowering;
use crate::check::Lazy;
use crate::equipment::{Map, MapEntry};

/// A value of a map that is drawn.
pub struct Drawn<'m> {
    pub key: i32,
    pub kept_in: Variable<Int>,
    value: &'m Lazy<Int>,
}

pub fn drawn_values<'m>(cx: &Lowering, map: &'m Map) -> Vec<Drawn<'m>> {
    let drawn = map.pairs.iter().filter_map(|pair| {
        let (&MapEntry::Known(key), MapEntry::Computed(value)) = (&pair.0, &pair.1) else { return None };
        is_drawn(pair).then(|| Drawn {
            key,
            kept_in: cx.names.variable(Some(&format!("{} of {key}", map.name))),
            value,
        })
    });
    drawn.collect()
}

pub fn is_drawn(pair: &(MapEntry, MapEntry)) -> bool {
    let is_chance = |value: &Lazy<Int>| value.mentions("value Random") || value.mentions("sites Random");
    matches!(pair, (MapEntry::Known(_), MapEntry::Computed(value)) if is_chance(value))
}

pub(super) fn draw(cx: &Lowering) -> Statement {
    let all = cx.equipment.maps.iter().flat_map(|map| drawn_values(cx, map));
    seq(all.map(|drawn| drawn.kept_in.set(cx.lower(drawn.value))))
}
