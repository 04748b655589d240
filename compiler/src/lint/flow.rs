//! Phases and end rules that play can never reach.

use ludc_grammar::{Code, Diagnostic};

use super::{Linter, literals};
use crate::check::{Arg, Call};
use crate::signature::Role;

fn title(call: &Call) -> Option<&str> {
    literals(call).find_map(|(.., arg)| arg.as_str())
}

impl Linter<'_> {
    pub(super) fn flow(&mut self) {
        self.phases();
        let ends = self.calls_of(&["end"]);
        for end in &ends {
            self.shadowed_rules(end);
            end.args.iter().flat_map(Arg::items).filter_map(Arg::as_call).for_each(|rule| self.idle_rule(rule));
        }
        if let Some(rules) = self.calls_of(&["rules"]).first().filter(|_| ends.is_empty()) {
            let warning = Diagnostic::warning(Code::NoEndRule, "the game has no `(end …)` rule, so nobody can win")
                .help("add one, such as `(end (if (no Moves Next) (result Mover Win)))`");
            self.report(rules.origin, "these rules never end the game", warning);
        }
    }

    fn phases(&mut self) {
        let mut phases = self.calls_of(&["phase"]);
        phases.retain(|call| call.returns() != "Int");
        let role = |phase: &Call| {
            literals(phase).find_map(|(.., arg)| Role::from_name(arg.as_name()?)).unwrap_or(Role::Shared)
        };
        let first_of = |player| {
            phases.iter().position(|phase| [Role::Shared, Role::P(player)].contains(&role(phase))).unwrap_or(0)
        };
        let mut waiting: Vec<usize> = (1..=self.equipment.players as u8).map(first_of).collect();
        let mut is_reached = vec![false; phases.len()];
        while let Some(index) = waiting.pop() {
            if is_reached.get_mut(index).is_some_and(|is_reached| !std::mem::replace(is_reached, true)) {
                let exits = phases[index]
                    .args
                    .iter()
                    .flat_map(Arg::items)
                    .filter_map(Arg::as_call)
                    .filter(|call| call.is("nextPhase"));
                waiting.extend(exits.filter_map(|exit| match title(exit) {
                    Some(name) => phases.iter().position(|phase| title(phase) == Some(name)),
                    None => Some((index + 1) % phases.len()),
                }));
            }
        }
        // Another choice of options may lead there.
        if !self.depends_on_options(&["nextPhase", "players"]) {
            for (phase, _) in phases.iter().zip(is_reached).filter(|(_, is_reached)| !is_reached) {
                let name = title(phase).unwrap_or_default();
                let warning =
                    Diagnostic::warning(Code::Unreachable, format!("play never reaches the phase \"{name}\""));
                self.report(
                    phase.origin,
                    "no rule leads here",
                    warning.help(format!("add `(nextPhase … \"{name}\")` to an earlier phase")),
                );
            }
        }
    }

    fn idle_rule(&mut self, rule: &Call) {
        if rule.is("if")
            && rule.args.iter().filter(|arg| arg.is_present()).count() == 1
            && !self.typed(rule.origin).contains(['#', '<'])
        {
            let warning = Diagnostic::warning(Code::NoEndRule, "this end rule has no result, so it ends nothing");
            self.report(rule.origin, "only a condition", warning.help("add one, such as `(result Mover Win)`"));
        }
    }

    /// A win, or a result for everyone, ends a game of two. So a later rule for the same condition is never tried.
    fn shadowed_rules(&mut self, end: &Call) {
        let rules =
            end.args.iter().flat_map(Arg::items).filter_map(Arg::as_call).filter(|rule| rule.is("if")).take(100);
        let mut decisive: Vec<(&Call, &Arg)> = Vec::new();
        for rule in rules.filter(|_| self.equipment.players <= 2) {
            let parts: Vec<&Arg> = rule.args.iter().filter(|arg| arg.is_present()).collect();
            let covers =
                |(_, earlier): &&(&Call, &Arg)| earlier.as_bool() == Some(true) || earlier.reads_like(parts[0]);
            if let Some((earlier, _)) = decisive.iter().find(covers) {
                let warning = Diagnostic::warning(Code::Unreachable, "this end rule never applies")
                    .secondary(self.map.in_game(earlier.origin), "whenever it holds, this one has ended the game");
                self.report(rule.origin, "never reached", warning.help("change its condition, or remove it"));
            } else if parts.last().is_some_and(|last| matches!(last.spelling(), Some("result" | "byScore"))) {
                decisive.push((rule, parts[0]));
            }
        }
    }
}
