//! Rules that a bug in Ludii makes play otherwise than they read. `docs/compatibility.md` says which ludc copies.

use std::ptr;

use ludc_grammar::{Code, Diagnostic};

use super::Linter;
use crate::check::{Arg, Call, Value};
use crate::position::Features;

fn is_moves(call: &Call, words: &str) -> bool {
    call.is(words) && call.returns() == "Moves"
}

fn is_loop(call: &Call) -> bool {
    is_moves(call, "forEach")
}

/// The moves that go from one site to another.
fn is_relocation(call: &Call) -> bool {
    ["move", "fromTo"].contains(&call.spelling)
}

impl<'l> Linter<'l> {
    pub(super) fn slips_of_ludii(&mut self, features: &Features) {
        self.reordered_preparations();
        self.vanishing_cards();
        self.short_deals();
        self.overlapping_dominoes(features);
        self.confused_covers();
        self.lingering_levels(features);
        self.phantom_pieces(features);
        self.doubled_consequences(features);
    }

    /// A slip that ludc never copies.
    fn departure(&mut self, call: &Call, slip: &str, help: &str) {
        let warning = Diagnostic::warning(Code::LudiiSlip, format!("Ludii plays this differently: {slip}"));
        self.report(call.origin, "ludc plays it as written", warning.help(help));
    }

    /// A slip that ludc copies for a game that names a release of Ludii.
    fn copied_slip(&mut self, features: &Features, call: &Call, slip: &str, help: &str) {
        if features.release.is_none() {
            return self.departure(call, slip, help);
        }
        let warning = Diagnostic::warning(Code::LudiiSlip, format!("as in Ludii, {slip}"));
        self.report(call.origin, "ludc does the same, because the game has a `(version …)`", warning.help(help));
    }

    /// The order shows if the moves are a player's, or if each depends on those before or overwrites them.
    fn reordered_preparations(&mut self) {
        let minds_order = |call: &Call| call.head() == "move" || call.is("then") || call.is("set Var");
        for call in self.calls_of(&["do"]).into_iter().filter(|call| call.has("next")) {
            let repeats = |inner: &Call| is_loop(inner) && inner.args.iter().any(|arg| arg.any(minds_order));
            let moves_pieces = |inner: &Call| inner.is("forEach Piece") && !inner.has("moves");
            if call.arg("prior").is_some_and(|prior| prior.any(|inner| repeats(inner) || moves_pieces(inner))) {
                let slip = "if the first part of this `do` gives three moves or more, it makes them out of order";
                self.departure(call, slip, "in a consequence, `(seq {…})` keeps the order in both");
            }
        }
    }

    fn vanishing_cards(&mut self) {
        let takes_top = |call: &&Call| match call.spelling {
            "move" | "fromTo" => !call.has("count") && !call.has("copy") && !call.clause_has("from", "level"),
            "move Slide" | "slide" => !call.clause_has("from", "level"),
            spelling => ["move Leap", "leap", "move Hop", "hop"].contains(&spelling),
        };
        let has_cards = self.equipment.cards() > 0;
        for call in self.calls.clone().into_iter().filter(takes_top).filter(|call| has_cards && !call.is_true("stack"))
        {
            let slip = "in a game with cards, a piece that moves without a `level:` vanishes";
            self.departure(call, slip, "give the level, as in `(from 0 level:(topLevel at:0))`");
        }
    }

    fn short_deals(&mut self) {
        let has_others = self.equipment.pieces[1..].iter().any(|piece| piece.domino.is_none());
        let deals = self.calls_of(&["deal"]).into_iter().filter(|call| call.word("what") == Some("Dominoes"));
        for call in deals.chain(self.calls_of(&["take Domino"])) {
            if has_others {
                self.departure(call, "its bag holds the other pieces too", "keep a game of dominoes to dominoes");
            } else if call.is("deal") && self.equipment.players != 2 {
                self.departure(call, "it deals only enough for two players", "`(take Domino)` draws alike in both");
            }
        }
    }

    fn overlapping_dominoes(&mut self, features: &Features) {
        let is_on_board = features.dominoes && !self.equipment.boardless;
        for call in self.calls.clone().into_iter().filter(|call| is_on_board && is_relocation(call)) {
            self.departure(call, "on a board, it lets one domino lie on top of another", "use `(boardless Square)`");
        }
    }

    fn confused_covers(&mut self) {
        let is_of_region = |call: &&Call| call.has("isVisible") && call.has("through_any");
        for call in self.calls_of(&["is Line", "count SizeBiggestGroup"]).into_iter().filter(is_of_region) {
            let slip = "with a region, it mixes up which balls cover which";
            self.departure(call, slip, "ask about one site at a time, or about the whole board");
        }
    }

    /// The piece whose moves a call is among, unless something nearer gives `(level)` its value.
    fn piece_of_level(&self, call: &'l Call) -> Option<&'l Call> {
        let binds = |(outer, place): &(&Call, &str)| match outer.spelling {
            "forEach Level" | "count Stack" | "count Pieces" => ["moves", "if", "stop"].contains(place),
            spelling => ["forEach Piece", "piece", "then"].contains(&spelling),
        };
        self.path_to(call)
            .find(binds)
            .map(|(outer, _)| outer)
            .filter(|outer| outer.is("piece") || outer.is("forEach Piece"))
    }

    fn lingering_levels(&mut self, features: &Features) {
        let reads: Vec<_> =
            self.calls_of(&["level"]).into_iter().filter_map(|read| Some((read, self.piece_of_level(read)?))).collect();
        for each in self.calls_of(&["forEach Level"]).into_iter().filter(|call| features.stacks && is_loop(call)) {
            let Some(piece) = self.piece_of_level(each) else { continue };
            // What is worked out again after the loop: all in the same `(to …)`, or in a loop round both.
            let within = self.ancestors(each).take_while(|outer| !ptr::eq(*outer, piece));
            let repeated = within.filter(|outer| outer.is("to") || outer.is("or") || is_loop(outer)).last();
            let is_affected = |(read, _): &(&'l Call, &Call)| {
                repeated.is_some_and(|repeated| self.ancestors(read).any(|outer| ptr::eq(outer, repeated)))
            };
            if !self.is_full() && reads.iter().any(is_affected) {
                let slip = "`(level)` keeps this loop's last value for the rest of the piece's moves";
                self.copied_slip(features, each, slip, "do this in the move's `then`, or in one `(remove … count:…)`");
            }
        }
    }

    fn phantom_pieces(&mut self, features: &Features) {
        if features.stacks && !self.calls_of(&["forEach Piece"]).is_empty() {
            for call in self.calls_of(&["promote", "move Promote"]) {
                let slip = "among stacks, `(forEach Piece)` goes on finding the old piece where it was promoted";
                self.copied_slip(features, call, slip, "use `(remove …)` and then `(add …)`");
            }
            for call in self.calls_of(&["remove"]).into_iter().filter(|call| call.has("at") && call.has("count")) {
                let slip = "`(forEach Piece)` goes on finding a piece of a stack that is taken at the end of a turn";
                self.copied_slip(
                    features,
                    call,
                    slip,
                    "start each piece's moves with `(if (is Mover (who at:(from))) …)`",
                );
            }
        }
        let is_store = |to: &Arg| to.mentions("mapEntry") || to.mentions("handSite");
        let piles_up = |call: &&Call| is_relocation(call) && call.has("count") && !call.arg("to").is_some_and(is_store);
        if !features.stacks && self.equipment.hand_sites().is_empty() && self.calls.iter().any(piles_up) {
            for call in self.calls_of(&["no Pieces"]).into_iter().filter(|call| call.word("role") == Some("All")) {
                let slip =
                    "a site counts as holding pieces for ever, once a move with `count:` has added to those on it";
                self.copied_slip(features, call, slip, "test `(= 0 (count in:…))`");
            }
        }
    }

    fn doubled_consequences(&mut self, features: &Features) {
        let is_region = |to: &Call| to.arg("location").is_some_and(|place| matches!(place.value(), Value::Left(_)));
        for add in self.calls_of(&["move Add"]) {
            let is_doubled = add.arg("to").and_then(Arg::as_call).is_some_and(|to| is_region(to) && to.has("apply"));
            let holders = self.ancestors(add).take_while(|outer| outer.returns() == "Moves");
            for then in
                holders.filter_map(|outer| outer.arg("then")?.as_call()).filter(|_| is_doubled).collect::<Vec<_>>()
            {
                let slip = "this runs twice after a `(move Add …)` that has both a region and an `apply`";
                self.copied_slip(features, then, slip, "move it into the `(move Add …)`");
            }
        }
    }
}
