//! Sites, players and equipment that the rules count on and the game does not have.

use ludc_board::SiteType;
use ludc_grammar::{Code, Diagnostic};

use super::{Linter, literals};
use crate::check::{Arg, Call};
use crate::equipment::{ContainerKind, is_coordinate};
use crate::signature::Role;

fn kind_named_in(call: &Call) -> Option<SiteType> {
    call.args.iter().find_map(|arg| SiteType::from_name(arg.as_name()?))
}

impl Linter<'_> {
    pub(super) fn numbers(&mut self) {
        // A game for a choice of players declares all of them, and leaves some idle.
        let has_fixed_players = !self.depends_on_options(&["players"]);
        let mut kinds: Vec<SiteType> = self.calls.iter().filter_map(|call| kind_named_in(call)).collect();
        kinds.push(self.equipment.board.default_type());
        kinds.sort_unstable();
        kinds.dedup();
        for call in self.calls.clone() {
            let kind = kind_named_in(call).or((!call.is("sites")).then(|| self.equipment.board.default_type()));
            // A bare list of numbers takes its kind from the ludeme that it is given to.
            let kinds = kind.map_or_else(|| kinds.clone(), |kind| vec![kind]);
            let mut has_reported = false;
            for (label, _, arg) in literals(call) {
                if has_fixed_players {
                    self.player(call, arg);
                    self.team(call, arg);
                }
                // A range that runs off the board is one slip.
                has_reported = has_reported || self.site(call, label, arg, &kinds);
            }
        }
        self.needs();
    }

    fn player(&mut self, call: &Call, arg: &Arg) {
        let players = self.equipment.players;
        let Some(Role::P(number)) = arg.as_name().and_then(Role::from_name) else { return };
        // `P3` is one way to own what two players share.
        if usize::from(number) <= players || call.returns() == "Item" {
            return;
        }
        let message =
            format!("there is no P{number}: the game has {players} player{}", if players == 1 { "" } else { "s" });
        let diagnostic = match call.head() {
            "score" | "result" => Diagnostic::error(Code::NoSuchPlayer, message),
            _ => Diagnostic::warning(Code::AbsentPlayer, message),
        };
        self.report(arg.origin(), "not in the game", diagnostic.help(format!("the last player is P{players}")));
    }

    fn team(&mut self, call: &Call, arg: &Arg) {
        let is_team = matches!(arg.as_name().and_then(Role::from_name), Some(Role::Team(_) | Role::TeamMover));
        if is_team && call.is("result") && self.calls_of(&["set Team"]).is_empty() {
            let warning = Diagnostic::warning(Code::AbsentPlayer, "the game has no teams, so this result does nothing")
                .help("name a player, or add `(set Team 1 {P1 P3})` to the start rules");
            self.report(arg.origin(), "not in the game", warning);
        }
    }

    fn site(&mut self, call: &Call, label: Option<&str>, arg: &Arg, kinds: &[SiteType]) -> bool {
        let is_site = match (call.spelling, label) {
            (_, Some("at" | "coord" | "through")) => true,
            ("place" | "place Stack", None) => {
                call.args.iter().find(|arg| arg.is_present()).is_some_and(|first| first.origin() != arg.origin())
            }
            ("sites" | "regions" | "coord" | "to" | "from" | "is Empty" | "is Occupied", None) => {
                arg.as_int().is_some() || !call.is("regions")
            }
            ("track", None) => {
                call.arg("route").is_some_and(Arg::is_list)
                    && call.arg("owner").is_none_or(|owner| owner.origin() != arg.origin())
            }
            _ => false,
        };
        let (board, usual) = (&self.equipment.board, self.equipment.board.default_type());
        // Hands are cells, whatever the board is played on.
        let count = |&kind| {
            if kind == usual || kind == SiteType::Cell { self.equipment.total_sites } else { board.sites(kind).len() }
        };
        let count = kinds.iter().map(count).max().unwrap_or(0);
        let (message, help) = match (arg.as_int(), arg.as_str()) {
            _ if !is_site => return false,
            (Some(site), _) if site >= count as i32 && arg.as_name().is_none() => (
                format!("there is no site {site}"),
                format!("the last is {}; `ludc board` draws their numbers", count.saturating_sub(1)),
            ),
            (_, Some(text))
                if (is_coordinate(text) || label == Some("coord"))
                    && kinds.iter().all(|&kind| board.sites(kind).find(text).is_none())
                    && !self.names_something(text) =>
            {
                (format!("the board has no site \"{text}\""), "`ludc board` draws its coordinates".to_owned())
            }
            _ => return false,
        };
        let diagnostic = match call.head() {
            "place" if arg.as_int().is_some() => Diagnostic::error(Code::NoSuchSite, message),
            _ => Diagnostic::warning(Code::OffBoard, message),
        };
        self.report(arg.origin(), "off the board", diagnostic.help(help));
        true
    }

    fn names_something(&self, text: &str) -> bool {
        self.equipment.regions.iter().any(|region| region.name == text) || self.equipment.piece_named(text).is_some()
    }

    fn needs(&mut self) {
        let has = |kind| self.equipment.containers.iter().any(|container| container.kind == kind);
        let needs: [(bool, &[&str], &str, &str); 3] = [
            (
                has(ContainerKind::Dice),
                &["roll", "forEach Die", "count Pips", "face", "is AnyDie"],
                "dice",
                "(dice num:2)",
            ),
            (
                has(ContainerKind::Hand) || has(ContainerKind::Dice),
                &["handSite", "sites Hand"],
                "a hand",
                "(hand Each)",
            ),
            (!self.equipment.tracks.is_empty(), &["sow", "trackSite", "sites Track"], "a track", "(track …)"),
        ];
        for (is_there, users, what, example) in needs {
            if let Some(call) =
                self.calls_of(users).into_iter().min_by_key(|call| !call.is(users[0])).filter(|_| !is_there)
            {
                let message = format!("`({} …)` needs {what}, and the game has none", call.spelling);
                let warning = Diagnostic::warning(Code::MissingEquipment, message)
                    .help(format!("declare `{example}` in the equipment"));
                self.report(call.origin, "used here", warning);
            }
        }
    }
}
