//! Slips that only play can confirm. The rules that look doubtful are found here, and a copy of the game is made to note
//! each that really goes wrong.

use ludc_grammar::{Code, Diagnostic, Origin, SourceMap};
use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Type, Var};
use ludc_runtime::Machine;

use super::{unset, variable_name};
use crate::check::{Arg, Call};
use crate::lower::{Lowering, Watcher};
use crate::scope::Register;

/// Of each kind. Each costs a variable in the copy.
const MAX_WATCHED: usize = 32;

enum Slip {
    /// A `(var …)` with this name gives -1.
    UnsetRead(Option<String>),
    /// `(no Moves Next)` makes the mover win, and the mover is next.
    StuckWinner,
    /// The test that ends a slide holds on a piece of the mover's.
    LandsOnFriend,
}

struct Suspect {
    slip: Slip,
    origin: Origin,
    spelling: &'static str,
    /// Set to 1 once it has gone wrong.
    flag: Option<Var>,
}

/// Watches the doubtful rules of a game.
pub struct Sightings(Vec<Suspect>);

/// The test of an end rule that reads `(if (no Moves Next) (result Mover Win))`.
fn blocking_win(rule: &Call) -> Option<&Call> {
    let parts: Vec<&Call> = rule.args.iter().filter_map(Arg::as_call).collect();
    let [test, result] = parts[..] else { return None };
    let words: Vec<&str> = result.args.iter().filter_map(Arg::as_name).collect();
    let is_win = result.is("result") && words == ["Mover", "Win"];
    (rule.is("if") && test.is("no Moves") && test.word("role") == Some("Next") && is_win).then_some(test)
}

/// The test that ends a player's slide, if nothing is said about the piece that it lands on.
fn bare_landing(slide: &Call) -> Option<&Call> {
    let to = slide.arg("to")?.as_call().filter(|to| slide.is("move Slide") && !to.has("apply"))?;
    to.arg("if")?.as_call()
}

impl Sightings {
    /// There is nothing if the game has no doubtful rule.
    pub fn of(game: &Arg) -> Option<Self> {
        let mut calls = Vec::new();
        game.visit(&mut |call| calls.push(call));
        let suspect = |call: &Call, slip| Suspect { slip, origin: call.origin, spelling: call.spelling, flag: None };
        let reads = unset::doubtful_reads(&calls, MAX_WATCHED).into_iter();
        let reads = reads.map(|read| suspect(read, Slip::UnsetRead(variable_name(read).map(str::to_owned))));
        let moves_again = game.mentions("moveAgain");
        let wins = calls.iter().filter_map(|call| blocking_win(call)).filter(|_| moves_again).take(MAX_WATCHED);
        let landings = calls.iter().filter_map(|call| bare_landing(call)).take(MAX_WATCHED);
        let all = reads
            .chain(wins.map(|test| suspect(test, Slip::StuckWinner)))
            .chain(landings.map(|test| suspect(test, Slip::LandsOnFriend)));
        Some(Self(all.collect())).filter(|all| !all.0.is_empty())
    }

    /// A warning for each that has gone wrong on this machine.
    pub fn warnings(&self, machine: &Machine, map: &SourceMap) -> Vec<Diagnostic> {
        let is_raised = |flag: Var| machine.read(flag).first().and_then(Expr::as_int) == Some(1);
        self.0
            .iter()
            .filter(|suspect| suspect.flag.is_some_and(is_raised))
            .map(|suspect| suspect.warning(map))
            .collect()
    }
}

impl Suspect {
    fn warning(&self, map: &SourceMap) -> Diagnostic {
        let (warning, label) = match &self.slip {
            Slip::UnsetRead(name) => {
                let name = name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
                let message = format!("`(var{name})` is -1 until a rule sets it, and in play this sum uses that -1");
                let help = format!("if it should start at 0, read it as `(max 0 (var{name}))`");
                (Diagnostic::warning(Code::UnsetVariable, message).help(help), "-1 at first, not 0")
            }
            Slip::StuckWinner => {
                let message = "in a random game, a player won by being unable to finish their own turn";
                let help = "if whoever cannot move should lose, write `(result Next Loss)`";
                (Diagnostic::warning(Code::StuckWinner, message).help(help), "after `(moveAgain)`, `Next` is the mover")
            }
            Slip::LandsOnFriend => {
                let message =
                    "in a random game, this let a slide land on a piece of the mover's own, which would be lost";
                let help = "this test adds the sites where a slide ends; to rule some out, use `(to (apply if:…))`";
                (Diagnostic::warning(Code::LandsOnFriend, message).help(help), "true of a friend's site")
            }
        };
        warning.at(map, self.origin, label)
    }

    /// Whether it has gone wrong, given its value.
    fn is_wrong(&self, cx: &Lowering, value: &Expr) -> Bool {
        match self.slip {
            Slip::UnsetRead(_) => Int::from_ir(value.clone()).equals(-1),
            Slip::StuckWinner if cx.equipment.players == 1 => false.into(),
            Slip::StuckWinner => Bool::from_ir(value.clone()).and(cx.scope.next().equals(cx.scope.mover())),
            Slip::LandsOnFriend if cx.features.stacks || !cx.scope.purpose.effects => false.into(),
            Slip::LandsOnFriend => {
                let is_friend = cx.pieces.who(None, &cx.scope.get(Register::To)).equals(cx.scope.mover());
                let is_other = cx.scope.get(Register::To).differs(cx.scope.get(Register::From));
                Bool::from_ir(value.clone()).and(is_friend).and(is_other)
            }
        }
    }
}

impl Watcher for Sightings {
    fn lowered(&mut self, cx: &Lowering, call: &Call, value: &mut Expr) {
        let is_it = |suspect: &&mut Suspect| suspect.origin == call.origin && suspect.spelling == call.spelling;
        let Some(suspect) = self.0.iter_mut().find(is_it) else { return };
        let flag = *suspect.flag.get_or_insert_with(|| cx.code.vars_mut().add("was_seen", Type::Int, Class::Port));
        let name = cx.code.fresh("watched", value.ty(), Class::Bound);
        let noted: Statement = suspect.is_wrong(cx, &name.get()).then(Variable::<Int>::new(flag).set(1));
        *value = name.bind(value.clone(), Expr::seq([noted.into_ir(), name.get()]));
    }
}
