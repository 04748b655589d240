//! What a game uses, gathered before lowering.
//!
//! In Ludii one ludeme can change the meaning of all the others: any use of `(size Stack …)` makes pieces pile up
//! where they would have replaced one another. Those flags are matched here. The others only spare a game the upkeep
//! of state that it never reads.

use ludc_board::SiteType;

use super::Repetition;
use crate::check::{Arg, Call};

#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    /// Pieces pile up, each at its own level.
    pub stacks: bool,
    /// A site holds a number of like pieces.
    pub counts: bool,
    /// `(set Count …)` can put pieces down without an owner, or fill a site that has no piece.
    pub sets_counts: bool,
    pub large_pieces: bool,
    /// For each [`Mark`](super::Mark), whether a piece can have it.
    pub marks: [bool; 3],
    pub hidden: bool,
    /// The game is a deduction puzzle.
    pub puzzle: bool,
    /// All the players move at once.
    pub simultaneous: bool,
    /// Nobody chooses: every move that the rules give is played.
    pub simulation: bool,
    /// What is pending may be a number that is no site.
    pub pends_numbers: bool,
    pub teams: bool,
    pub scores: bool,
    /// The next player need not be the one whose turn it would be.
    pub changes_next: bool,
    /// A round of passes does not end the game.
    pub passes_go_on: bool,
    /// Some removals wait for the end of the turn.
    pub late_removals: bool,
    pub visits: bool,
    /// Captures are counted, for `(max Captures …)` and its like.
    pub counts_captures: bool,
    /// The sites that a move passes over are asked for.
    pub between: bool,
    /// `(last LevelTo)` or `(last LevelFrom)` is used.
    pub last_levels: bool,
    /// The rules ask where the actions of the last move took place.
    pub last_actions: bool,
    /// `(is LastTo …)` or `(is LastFrom …)` is used.
    pub last_kinds: bool,
    /// There is chance other than dice.
    pub luck: bool,
    pub sows: bool,
    pub swaps: bool,
    pub cycles: bool,
    /// For each [`Repetition`], whether a rule asks about it.
    pub repetitions: [bool; 4],
    /// Some rule reads whether a player had to pass, other than the mover or the next.
    pub stalemates: bool,
    /// The kinds of site that the rules name.
    pub kinds: [bool; 3],
    /// Those that they put pieces on.
    pub placed_on: [bool; 3],
}

impl Features {
    pub fn of(game: &Arg) -> Self {
        let mut features = Self::default();
        game.visit(&mut |call| features.note(call));
        features
    }

    fn note(&mut self, call: &Call) {
        let is = |spellings: &[&str]| spellings.iter().any(|spelling| call.is(spelling));
        let has = |name: &str| call.arg(name).is_some();
        let inner = |clause: &str, name: &str| call.arg(clause).and_then(|clause| clause.arg(name)).is_some();
        let is_move = call.returns() == "Moves";
        let is_start = call.returns() == "StartRule";
        let number_above_one = |count: &Arg| count.as_int().is_none_or(|count| count > 1);

        self.stacks |= is(&["place Stack", "where Level", "size Stack", "topLevel"])
            || (is(&["place Random"]) && has("site"))
            || (is(&["forEach Piece"]) && has("top"))
            || (is_move && call.arg("stack").and_then(Arg::as_bool) == Some(true))
            || (is_move && is(&["add", "move Add"]) && inner("to", "level"))
            || ((call.spelling == "move" || is(&["fromTo"])) && inner("from", "level"));
        self.counts |= is(&["sow", "handSite"])
            || (is_start && is(&["set Count"]))
            || (call.spelling == "count" && call.returns() == "Int")
            || (is_move
                && is(&["add", "move Add"])
                && call.arg("count").is_some_and(|count| count.as_int() != Some(1)))
            || (call.spelling == "place"
                && call
                    .arg("count")
                    .or(call.arg("counts"))
                    .and_then(|counts| counts.items().first())
                    .is_some_and(number_above_one));
        self.sets_counts |= is(&["set Count"]);
        self.marks[0] |= is(&["set State", "flip"]) || ((is_start || is(&["piece"])) && has("state"));
        self.marks[1] |= is(&["set Rotation", "move Set Rotation", "rotations"]) || (is_start && has("rotation"));
        self.marks[2] |= (is(&["set Value"]) && has("at")) || (is(&["place"]) && has("value"));
        self.hidden |= is(&["set Hidden"]);
        self.puzzle |= is(&["satisfy"]);
        let has_mode = |mode: &str| {
            is(&["game"]) && call.arg("mode").and_then(|clause| clause.arg("mode")?.as_name()) == Some(mode)
        };
        self.simultaneous |= has_mode("Simultaneous");
        self.simulation |=
            has_mode("Simulation") || (is(&["players"]) && call.arg("count").and_then(Arg::as_int) == Some(0));
        self.passes_go_on |= self.simultaneous;
        self.pends_numbers |= is(&["set Pending"])
            && call.arg("pending").is_some_and(|pending| {
                pending.as_int().is_some()
                    || pending.any(|call| ["+", "*", "count", "var", "score", "value"].contains(&call.head()))
            });
        self.teams |= is(&["set Team"]);
        self.scores |= is(&["score", "byScore", "set Score", "addScore"]);
        self.swaps |= is(&["swap Players", "move Swap Players"]) || (call.spelling == "swap" && !is_move);
        self.changes_next |= self.swaps || is(&["moveAgain", "set NextPlayer", "move Set NextPlayer"]);
        self.passes_go_on |=
            is(&["all Passed"]) || (is(&["passEnd"]) && call.args.iter().any(|arg| arg.as_name() == Some("NoEnd")));
        self.late_removals |= is(&["sites ToClear"]) || (is_move && is(&["remove", "move Remove"]) && has("at"));
        self.visits |= is(&["is Visited"]);
        self.counts_captures |= is(&["max Captures"]) || (is(&["max Moves"]) && has("withValue"));
        self.between |= is(&["last Between"]) || (is(&["sites Between"]) && has("moves"));
        self.last_levels |= is(&["last LevelTo", "last LevelFrom"]);
        self.last_actions |= has("afterConsequence")
            || is(&["sites LastTo", "sites LastFrom", "pathExtent"])
            || (is(&["is Loop"]) && has("path"));
        self.last_kinds |= is(&["is LastTo", "is LastFrom"]);
        self.luck |= call.spelling.ends_with("Random") || is(&["random", "take Domino"]);
        self.sows |= is(&["sow"]);
        self.cycles |= is(&["is Cycle"]);
        self.stalemates |= is(&["no Moves"]) && call.args[0].as_name() != Some("Next");
        if is(&["no Repeat", "is Repeat"]) {
            let repetition = call.args[0].as_name().and_then(Repetition::from_name).unwrap_or(Repetition::Positional);
            self.repetitions[repetition as usize] = true;
        }
        for kind in SiteType::VALUES {
            let is_named = call.args.iter().any(|arg| arg.as_name() == Some(kind.name()));
            self.kinds[*kind as usize] |= is_named;
            self.placed_on[*kind as usize] |= is_named && is(&["place", "to"]);
        }
    }
}
