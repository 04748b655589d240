//! Arguments that were left out, where what they then mean is not what the rule needs.

use ludc_grammar::{Code, Diagnostic};

use super::Linter;
use crate::check::{Arg, Call};

impl Linter<'_> {
    /// `(forEach Piece "Ball")` goes through the mover's pieces, and so finds none if the ball is nobody's.
    pub(super) fn unowned_pieces(&mut self) {
        let (pieces, shared) = (&self.equipment.pieces, self.equipment.shared());
        for call in self.calls_of(&["forEach Piece"]) {
            let role = call.word("owner");
            if call.has("owner") && !matches!(role, Some("Mover" | "Next" | "Shared" | "Neutral")) {
                continue;
            }
            let role_of =
                |owner: usize| [(0, "Neutral"), (shared, "Shared")].into_iter().find(|it| it.0 == owner).map(|it| it.1);
            let meant = role.filter(|role| ["Shared", "Neutral"].contains(role));
            let names: Vec<&str> =
                call.arg("names").map_or(&[][..], Arg::items).iter().filter_map(Arg::as_str).collect();
            let named = pieces[1..].iter().filter(|piece| names.contains(&&*piece.base_name));
            let roles: Vec<Option<&str>> = named.map(|piece| role_of(piece.owner)).collect();
            if let Some(Some(owner)) = roles.first().filter(|_| !roles.contains(&meant)) {
                let message = format!("this finds no piece, because \"{}\" is `{owner}`", names[0]);
                let warning = Diagnostic::warning(Code::DoubtfulName, message)
                    .help(format!("give `{owner}` as the owner, after any moves"));
                self.report(call.origin, "only the pieces of one owner", warning);
            }
        }
    }

    pub(super) fn sight_from_last_move(&mut self) {
        let is_piece = |call: &Call| call.is("piece") || call.is("forEach Piece");
        for call in self.calls_of(&["sites LineOfSight"]).into_iter().filter(|call| !call.has("at")) {
            if self
                .ancestors(call)
                .find(|outer| is_piece(outer) || outer.is("then") || outer.is("do"))
                .is_some_and(is_piece)
            {
                let message = "without `at:`, this looks from `(last To)` and not from the piece that moves";
                let warning = Diagnostic::warning(Code::StaleLastMove, message).help("add `at:(from)`");
                self.report(call.origin, "from where the move before ended", warning);
            }
        }
    }
}
