//! A position as the engine protocol writes it.

use ludc_library::internals::StateInternals;
use ludc_library::notation::Notation;
use ludc_library::secrets::{alone, visible};
use ludc_library::{Error, State};
use serde_json::{Map, Value, json};

pub(super) fn legal(state: &State) -> Vec<String> {
    state.legal_moves().iter().map(|&legal| state.write(legal, Notation::Numbers)).collect()
}

/// With a `viewer`, what the rules hide from that player is left out, and a piece that they cannot tell is `?`.
pub(super) fn view(state: &mut State, viewer: Option<usize>) -> Result<Value, Error> {
    let view = state.view()?;
    let equipment = &state.rules().equipment;
    let mut position = Map::new();
    for (kind, site, levels) in &view.sites {
        let holder = equipment.container_of(*site).filter(|_| *kind == equipment.board.default_type());
        if holder.is_some_and(|holder| !equipment.containers[holder].dice.is_empty()) {
            continue;
        }
        let seen = visible(equipment, levels, alone(viewer));
        let pile: Vec<String> = seen.iter().map(|level| level.written(equipment)).collect();
        if !pile.is_empty() {
            position.insert(Notation::Numbers.site(equipment, *kind, *site as i64), pile.join(",").into());
        }
    }
    Ok(
        json!({ "mover": state.mover(), "legal": legal(state), "position": position, "scores": view.scores, "ranks": state.ranks() }),
    )
}
