//! Tells what a rule has come to mean without the argument that no call of its define supplies.
//!
//! The grammar finds the omission, but cannot know the ludeme that is left.

use ludc_grammar::{Code, Diagnostic, FileId, Span};

use super::Linter;
use crate::check::{Arg, Call};

/// A longer form would not fit in a label.
const MAX_SHOWN: usize = 60;

impl<'l> Linter<'l> {
    pub(super) fn explain_omissions(&self, diagnostics: &mut [Diagnostic]) {
        for warning in diagnostics.iter_mut().filter(|found| found.code == Code::UnsuppliedParameter) {
            let Some((parameter, label)) = &mut warning.primary else { continue };
            let Some((call, reading)) = self.without(*parameter) else { continue };
            *label += &format!(", which leaves `{reading}`");
            if self.was_to_break_ties(call) {
                warning.message += ", so no score takes account of the other player, and ties are never broken";
            }
        }
    }

    /// The call that has this parameter as an argument of its own, and how it reads without it.
    fn without(&self, parameter: Span) -> Option<(&'l Call, String)> {
        let holds_it =
            |span: Span| span.file == FileId::Game && span.start < parameter.start && parameter.end < span.end;
        let call = *self.calls.iter().rfind(|call| holds_it(self.map.span(call.origin)))?;
        let form = self.map.span(call.origin).range();
        let before = self.text.get(form.start..parameter.start as usize)?;
        let after = self.text.get(parameter.end as usize..form.end)?;
        let reading = format!("{}{after}", before.strip_suffix(' ')?);
        let is_plain = after.starts_with([' ', ')']) && !reading.contains(['#', '\n']) && reading.len() <= MAX_SHOWN;
        is_plain.then_some((call, reading))
    }

    /// Whether a final score takes this, which names no player, away from the same thing of one player.
    fn was_to_break_ties(&self, call: &'l Call) -> bool {
        let names_player = |call: &Call| call.has("role") || call.has("of");
        let mut outer = self.ancestors(call);
        let own = outer.next().filter(|parent| parent.is("difference")).and_then(|parent| parent.args.first());
        let is_a_players = |own: &Call| own.spelling == call.spelling && names_player(own);
        !names_player(call)
            && own.and_then(Arg::as_call).is_some_and(is_a_players)
            && outer.any(|end| end.is("byScore"))
    }
}
