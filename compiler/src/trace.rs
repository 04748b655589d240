//! Makes a game keep a log of what its rules do, for `ludc trace`.
//!
//! The [`Tracer`] wraps the code of each ludeme as it is lowered. The log is an array outside the position, so the VM
//! needs to know nothing of it, and a trace shows the very code that plays the game.

use ludc_grammar::Origin;
use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Type, Var};
use ludc_runtime::Machine;
use rustc_hash::FxHashMap;

use crate::check::{Arg, Call};
use crate::code::amend;
use crate::diagnostics::Running;
use crate::lower::{Lowering, Watcher};
use crate::scope::Register;

/// How many numbers the log of one move holds.
const CAPACITY: usize = 1 << 18;

/// How many values deep a reading is followed.
const MAX_DEPTH: usize = 6;

/// What an entry of the log says of its ludeme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// It began to work out a value. What follows, up to that value, is what it read.
    Began,
    Number,
    Truth,
    Region,
    List,
    /// It found a move.
    Offered,
    /// Its action was carried out.
    Acted,
    /// It is the body of a `then`, which starts now.
    Then,
}

/// A place in the rules that writes to the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub event: Event,
    pub origin: Origin,
    pub spelling: &'static str,
    /// The ludeme that this one is an argument of.
    pub parent: &'static str,
    pub parent_origin: Origin,
    /// Whether it is within an `(end …)`.
    pub ends_game: bool,
}

/// One thing that happened.
#[derive(Clone, Debug)]
pub struct Entry {
    pub probe: Probe,
    /// `(from)`, `(to)` and `(between)` at the time, or a move's own two sites. Each may be -1.
    pub sites: [i32; 3],
    pub values: Vec<i32>,
    /// The values that this one was worked out from.
    pub read: Vec<Entry>,
}

#[derive(Default)]
pub struct Tracer {
    /// The array, and how much of it is used.
    log: Option<(Var, Var)>,
    probes: Vec<Probe>,
    numbers: FxHashMap<Probe, usize>,
    /// For each call: its parent, where that is, and whether it is within an `(end …)`.
    places: FxHashMap<Origin, (&'static str, Origin, bool)>,
}

/// Gives the code that appends one number to the log.
type Push<'a> = &'a dyn Fn(&Int) -> Statement;

fn no_values(_: Push) -> (Int, Statement) {
    (0.into(), Statement::nothing())
}

fn is_value(call: &Call) -> bool {
    matches!(call.returns(), "Int" | "Bool" | "Sites" | "Ints")
}

/// Whether the running ludeme is part of moves that a value only looks at, which would bury those that are played.
/// The outermost `(can Move …)` is followed, and what it logs becomes what it read.
fn is_buried(cx: &Lowering) -> bool {
    let calls: Vec<_> = cx.calls.enclosing().collect();
    let is_looking = |pair: &&[Running]| !is_value(&pair[0]) && is_value(&pair[1]);
    let mut lookers = calls.windows(2).filter(is_looking).map(|pair| pair[1].spelling);
    let is_in_equipment = calls.iter().any(|call| call.returns() == "Items");
    is_in_equipment || !matches!((lookers.next(), lookers.next()), (None | Some("can Move"), None))
}

impl Watcher for Tracer {
    fn lowered(&mut self, cx: &Lowering, call: &Call, value: &mut Expr) {
        if self.places.is_empty() {
            self.survey(cx.tree, ("game", Origin::default(), false));
        }
        if is_buried(cx) || cx.calls.enclosing().take_while(|call| is_value(call)).count() > MAX_DEPTH {
            return;
        }
        let (parent, parent_origin, ends_game) = self.places.get(&call.origin).copied().unwrap_or_default();
        let probe =
            |event| Probe { event, origin: call.origin, spelling: call.spelling, parent, parent_origin, ends_game };
        // Other ludemes may need a constant to stay one, but a choice or a set of targets can do without.
        let may_vary = (parent == "if" && value.ty() == Type::Bool)
            || (matches!(parent, "from" | "to") && call.returns() != "Ints");
        if call.returns() == "Moves" {
            *value = self.watch_moves(cx, &Moves::from_ir(value.clone()), probe).into_ir();
        } else if is_value(call) && (!value.reads().is_empty() || may_vary || call.is("can Move")) {
            *value = match value.ty() {
                Type::Bool => self.watch_value(cx, value, probe, Event::Truth, |truth: &Bool, push| {
                    (1.into(), push(&truth.to_int()))
                }),
                Type::Sites => self.watch_value(cx, value, probe, Event::Region, |sites: &Sites, push| {
                    (sites.count(), cx.code.each("item", sites, push))
                }),
                Type::Ints => self.watch_value(cx, value, probe, Event::List, |list: &Ints, push| {
                    (list.length(), cx.code.each("item", list, push))
                }),
                _ => self.watch_value(cx, value, probe, Event::Number, |number: &Int, push| (1.into(), push(number))),
            };
        }
    }
}

impl Tracer {
    fn survey(&mut self, arg: &Arg, place: (&'static str, Origin, bool)) {
        match arg.as_call() {
            Some(call) => {
                self.places.insert(call.origin, place);
                call.args
                    .iter()
                    .for_each(|arg| self.survey(arg, (call.spelling, call.origin, place.2 || call.is("end"))));
            }
            None if arg.is_list() => arg.items().iter().for_each(|item| self.survey(item, place)),
            None => {}
        }
    }

    fn watch_moves(&mut self, cx: &Lowering, moves: &Moves, probe: impl Fn(Event) -> Probe) -> Moves {
        let own = cx.code.source();
        let moves = amend(moves, &mut |offer| {
            if offer.source != own {
                return offer.done();
            }
            let sites = [offer.from.clone(), offer.to.clone(), (-1).into()];
            let [offered, acted] =
                [Event::Offered, Event::Acted].map(|event| self.write(cx, probe(event), sites.clone(), no_values));
            seq([offered.into(), offer.before(&acted.marked()).done()])
        });
        let then = probe(Event::Then);
        if then.parent == "then" {
            seq([self.write(cx, then, [-1; 3].map(Int::from), no_values).into(), moves])
        } else {
            moves
        }
    }

    /// `values` is given the value, and does as it does for [`write`](Self::write).
    fn watch_value<T: Typed>(
        &mut self,
        cx: &Lowering,
        value: &Expr,
        probe: impl Fn(Event) -> Probe,
        event: Event,
        values: impl FnOnce(&T, Push) -> (Int, Statement),
    ) -> Expr {
        let sites = [Register::From, Register::To, Register::Between].map(|register| cx.scope.get(register));
        let began = self.write(cx, probe(Event::Began), [-1; 3].map(Int::from), no_values);
        let ended = cx.code.bind("traced", T::from_ir(value.clone()), |value| {
            self.write(cx, probe(event), sites, |push| values(value, push)).giving(value.clone())
        });
        began.giving(ended).into_ir()
    }

    /// Code that appends the probe's number, the three sites, how many values there are, and those. `values` gives
    /// that count, and the code that appends them.
    fn write(
        &mut self,
        cx: &Lowering,
        probe: Probe,
        sites: [Int; 3],
        values: impl FnOnce(Push) -> (Int, Statement),
    ) -> Statement {
        let (log, used) = *self.log.get_or_insert_with(|| {
            let log = cx.code.vars_mut().add("log", Type::Array, Class::Port);
            cx.code.vars_mut()[log].len = CAPACITY;
            (log, cx.code.vars_mut().add("logged", Type::Int, Class::Port))
        });
        let number = *self.numbers.entry(probe).or_insert_with(|| {
            self.probes.push(probe);
            self.probes.len() - 1
        });
        let (log, used) = (Array::<Int>::new(log), Variable::<Int>::new(used));
        let push = |number: &Int| seq([log.store(used, number), used.set(used.get().plus(1).min(CAPACITY))]);
        let (count, values) = values(&push);
        seq([number.into()].iter().chain(&sites).chain([&count]).map(push).chain([values]))
    }

    /// What a machine has logged since it was made, and whether that is all that happened.
    pub fn entries(&self, machine: &Machine) -> (Vec<Entry>, bool) {
        let read =
            |var| machine.read(var).iter().filter_map(Expr::as_int).map(|number| number as i32).collect::<Vec<_>>();
        let (log, used) = self.log.map(|(log, used)| (read(log), read(used))).unwrap_or_default();
        let used = used.first().map_or(0, |&used| used as usize).min(log.len());
        let (mut rest, mut entries, mut begun) = (&log[..used], Vec::new(), Vec::new());
        while let Some((&[number, from, to, between, count], more)) = rest.split_first_chunk()
            && let Some((values, more)) = more.split_at_checked(count as usize)
        {
            let probe = self.probes[number as usize];
            rest = more;
            if probe.event == Event::Began {
                begun.push((probe.origin, entries.len()));
                continue;
            }
            // A loop that is left early ends no value that it had begun.
            let start = begun
                .iter()
                .rposition(|&(origin, _)| origin == probe.origin)
                .and_then(|index| begun.drain(index..).next());
            let read = start.map(|(_, start)| entries.split_off(start)).unwrap_or_default();
            entries.push(Entry { probe, sites: [from, to, between], values: values.to_vec(), read });
        }
        (entries, used < CAPACITY)
    }
}
