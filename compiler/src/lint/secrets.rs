//! A stack that was meant to be face down, of which only one piece is.

use ludc_grammar::{Code, Diagnostic};

use super::Linter;
use crate::check::{Arg, Call};

/// The site on which a start rule piles several pieces.
fn piled_site(place: &Call) -> Option<&Arg> {
    let has_several = |name| place.arg(name).is_some_and(|arg| arg.items().len() > 1);
    let is_pile = place.is("place Random") || has_several("items") || place.number("count").is_some_and(|n| n > 1);
    place.arg("site").filter(|_| is_pile)
}

impl Linter<'_> {
    pub(super) fn half_hidden_stacks(&mut self) {
        let hidings = self.calls_of(&["set Hidden"]);
        if hidings.is_empty() {
            return;
        }
        let places = self.calls_of(&["place Random", "place Stack"]);
        let piles: Vec<(&Call, &Arg)> = places.into_iter().filter_map(|call| Some((call, piled_site(call)?))).collect();
        for hiding in hidings.iter().filter(|hiding| hiding.returns() == "StartRule" && !hiding.has("hide")) {
            let Some(site) = hiding.arg("at") else { continue };
            let is_there = |other: &&&Call| other.arg("at").is_some_and(|other| other.reads_like(site));
            let names_levels = hidings.iter().filter(is_there).any(|other| other.has("level"));
            let Some((place, _)) = piles.iter().find(|(_, piled)| !names_levels && piled.reads_like(site)) else {
                continue;
            };
            let message = "this hides only the bottom piece of the stack, so the players see all the others";
            let warning = Diagnostic::warning(Code::OneLevelHidden, message)
                .secondary(self.map.in_game(place.origin), "the stack is built here")
                .help("hide each level: `(forEach Value min:0 max:… (set Hidden … level:(value) to:…))`");
            self.report(hiding.origin, "only level 0", warning);
        }
    }
}
