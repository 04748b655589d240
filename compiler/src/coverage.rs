//! Makes a game note which of its branches and consequences are used, and answer an author's own questions.
//!
//! [`Sensors`] adds code as each ludeme is lowered. That code writes only to ports, so the game plays as it did.
//!
//! ```text
//! written:  (if (is Full) (addScore Mover 1))
//! lowered:  if is_full { yes = 1 } else { no = 1 };  if is_full { score += 1; acted = 1 }
//! ```

use std::collections::BTreeMap;

use ludc_grammar::{Code, Diagnostic, FileId, Origin, Parsed, SourceMap, Span};
use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Program, Type, Var, VarSet};
use ludc_runtime::Machine;

use crate::check::{Arg, Call, Lazy, check_test};
use crate::code::amend;
use crate::inquiry::{appended, asked_in};
use crate::lower::{Lowering, Watcher};
use crate::scope::Register;

/// Each sensor is a variable, and a game with more would take long to compile.
const MOST_SENSORS: usize = 2_000;

/// What a sensor waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    /// The condition of an `if` holds.
    Holds,
    Fails,
    /// An action within a `then` or an `apply` is carried out.
    Acts,
}

/// One event, at one place in the author's text. All the uses of a define share it.
#[derive(Clone, Copy, Debug)]
pub struct Sensor {
    pub event: Event,
    pub span: Span,
    /// The part of the text that can only be reached by way of the event.
    pub guards: Option<Span>,
    /// There is none if the event is certain for some player, piece or use of a define.
    port: Option<Var>,
}

impl Sensor {
    /// Whether the event has happened since the machine's ports were cleared, if only in looking ahead.
    pub fn has_fired(&self, machine: &Machine) -> bool {
        self.port.is_none_or(|port| read(machine, port) != 0)
    }

    /// If so, it counts as used, though it is not known how often.
    pub fn is_certain(&self) -> bool {
        self.port.is_none()
    }
}

#[derive(Default)]
pub struct Sensors {
    map: SourceMap,
    /// How many questions follow the game.
    asked: usize,
    questions: Vec<Arg>,
    answers: Vec<Var>,
    sensors: BTreeMap<(u32, u32, Event), Sensor>,
    /// By player, the largest of the numbers that `byCascade` ranks them by.
    standings: BTreeMap<usize, Var>,
}

/// A game's text with questions after it, where they can use its defines and options. Each must be a test.
pub fn with_questions(text: &str, questions: &[String]) -> (String, Sensors) {
    (appended(text, questions), Sensors { asked: questions.len(), ..Sensors::default() })
}

impl Watcher for Sensors {
    fn questions(&mut self, parsed: &Parsed, text: &str) -> Result<Vec<Arg>, Vec<Diagnostic>> {
        let not_one = || vec![Diagnostic::error(Code::WrongType, "it must be one test, such as `(is Full)`")];
        for question in asked_in(parsed, self.asked).ok_or_else(not_one)? {
            self.questions.push(check_test(question, parsed, text)?);
        }
        self.map = parsed.map.clone();
        Ok(self.questions.clone())
    }

    fn lowered(&mut self, cx: &Lowering, call: &Call, value: &mut Expr) {
        let Some(parent) = cx.calls.enclosing().nth(1) else { return };
        let is_condition = parent.arg("condition").is_some_and(|condition| condition.origin() == call.origin);
        // An end rule is an `if` too, but a game says for itself which of those ended it.
        if parent.spelling == "if" && is_condition && parent.returns() != "Condition" && value.ty() == Type::Bool {
            *value = self.watch_condition(cx, &parent, &Bool::from_ir(value.clone())).into_ir();
        } else if call.returns() == "Moves" && is_in_consequence(cx) {
            *value = self.watch_actions(cx, call, &Moves::from_ir(value.clone())).into_ir();
        } else if parent.spelling == "byCascade" && value.ty() == Type::Ints {
            *value = self.watch_standing(cx, &Ints::from_ir(value.clone())).into_ir();
        }
    }

    fn after_move(&mut self, cx: &Lowering) -> Statement {
        self.answers.resize_with(self.questions.len(), || port(cx));
        let answer = |(question, &port): (&Arg, &Var)| {
            Variable::<Int>::new(port).set(cx.lower(&Lazy::<Bool>::new(question)).to_int())
        };
        seq(self.questions.iter().zip(&self.answers).map(answer))
    }
}

impl Sensors {
    /// Those that have a place in the program, in the order of the text. A rule that an option turns off has none.
    pub fn placed(&self, program: &Program) -> Vec<Sensor> {
        let mut written = VarSet::default();
        program.bodies().for_each(|body| written.add_all(body.writes()));
        self.sensors.values().filter(|sensor| sensor.port.is_none_or(|port| written.contains(port))).copied().collect()
    }

    /// Whether each question held after the last move.
    pub fn answers(&self, machine: &Machine) -> impl Iterator<Item = bool> {
        self.answers.iter().map(|&port| read(machine, port) != 0)
    }

    /// By player, the first number that a `byCascade` compared, if the game has one.
    pub fn standings(&self, machine: &Machine) -> Vec<i32> {
        self.standings.values().map(|&port| read(machine, port)).collect()
    }

    fn watch_condition(&mut self, cx: &Lowering, choice: &Call, condition: &Bool) -> Bool {
        // The arguments of a define may be written far away, so the whole `if` stands for its condition.
        let origin = choice.origin;
        for (event, arm) in
            [Event::Holds, Event::Fails].into_iter().zip(&choice.args[1..]).filter(|it| it.1.is_present())
        {
            let arm = self.map.span(arm.origin());
            self.sensor(cx, origin, event).into_iter().for_each(|sensor| sensor.guards = Some(arm));
        }
        if let Some(truth) = condition.as_bool() {
            let sensor = self.sensor(cx, origin, if truth { Event::Holds } else { Event::Fails });
            sensor.into_iter().for_each(|sensor| sensor.port = None);
            return condition.clone();
        }
        let [holds, fails] = [Event::Holds, Event::Fails].map(|event| self.firing(cx, origin, event));
        cx.code.bind("condition", condition, |truth| truth.choose(holds, fails).giving(truth.clone()))
    }

    fn watch_actions(&mut self, cx: &Lowering, call: &Call, moves: &Moves) -> Moves {
        let own = cx.code.source();
        amend(moves, &mut |offer| match offer.source == own {
            true => offer.before(&self.firing(cx, call.origin, Event::Acts).marked()).done(),
            false => offer.done(),
        })
    }

    fn watch_standing(&mut self, cx: &Lowering, list: &Ints) -> Ints {
        let Some(player) = cx.scope.get(Register::Player).as_int() else { return list.clone() };
        let standing = Variable::<Int>::new(*self.standings.entry(player as usize).or_insert_with(|| port(cx)));
        cx.code.bind("ranked", list, |list| {
            standing.set(cx.code.fold(list, 0, |best, number| best.max(number))).giving(list.clone())
        })
    }

    /// Code that notes an event.
    fn firing(&mut self, cx: &Lowering, origin: Origin, event: Event) -> Statement {
        let port = self.sensor(cx, origin, event).and_then(|sensor| sensor.port);
        port.map_or_else(Statement::nothing, |port| Variable::<Int>::new(port).set(1))
    }

    /// The built-in defines get none: an author need not use all that they offer.
    fn sensor(&mut self, cx: &Lowering, origin: Origin, event: Event) -> Option<&mut Sensor> {
        let span = self.map.span(origin);
        let key = (span.start, span.end, event);
        let has_room = self.sensors.len() < MOST_SENSORS || self.sensors.contains_key(&key);
        (span.file == FileId::Game && has_room).then(|| {
            self.sensors.entry(key).or_insert_with(|| Sensor {
                event,
                span,
                guards: (event == Event::Acts).then_some(span),
                port: Some(port(cx)),
            })
        })
    }
}

/// Moves that a test or a number only looks at, as in `(can Move …)`, are never carried out.
fn is_in_consequence(cx: &Lowering) -> bool {
    let is_looked_at = |call: &Call| matches!(call.returns(), "Int" | "Bool" | "Sites" | "Ints" | "Items");
    cx.calls.enclosing().any(|call| matches!(call.spelling, "then" | "apply"))
        && !cx.calls.enclosing().any(|call| is_looked_at(&call))
}

fn port(cx: &Lowering) -> Var {
    cx.code.vars_mut().add("sensor", Type::Int, Class::Port)
}

fn read(machine: &Machine, port: Var) -> i32 {
    machine.read(port).first().and_then(Expr::as_int).unwrap_or(0) as i32
}
