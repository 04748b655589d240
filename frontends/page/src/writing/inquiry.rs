//! Why a move is or is not legal in the present position, and which rules had a part.

use ludc_library::internals::{GameInternals, StateInternals};
use ludc_library::session::Host;
use ludc_library::trace::{self, Remark};
use ludc_library::{Refusal, State};
use serde_json::{Value, json};

use super::offsets::in_units;
use crate::desk::Desk;

pub struct Inquiry {
    state: State,
    host: &'static dyn Host,
}

impl Inquiry {
    pub fn of(desk: &mut Desk) -> Result<Self, Refusal> {
        if desk.session.play_mut()?.resigned().is_some() {
            return Err(Refusal::new("the game has been resigned"));
        }
        Ok(Self { state: desk.session.state()?.clone(), host: desk.session.host })
    }

    /// The answer holds the text that its spans are in, which is the last that had no errors.
    pub fn answer(mut self, site: i64, to: Option<i64>, is_unasked: bool) -> Result<Value, Refusal> {
        let game = self.state.game().clone();
        if is_unasked && game.has_secrets() {
            return Ok(json!({}));
        }
        let found = trace::explain(&mut self.state, site, to, &|name| self.host.site_name(name))?;
        let text = &game.lowered().source.text;
        let shown = |remark: &Remark| {
            let rule =
                remark.rule.as_ref().map(|rule| json!({"line": rule.line, "range": in_units(text, &rule.bytes)}));
            json!({"text": remark.text, "details": remark.details, "rule": rule})
        };
        Ok(json!({"explanation": {
            "heading": found.heading,
            "isLegal": found.is_legal,
            "mayStart": found.may_start,
            "remarks": Vec::from_iter(found.remarks.iter().map(shown)),
            "text": text,
        }}))
    }
}
