//! Collects an evaluation's slots, parameters and code, and makes the two entries of them.
//!
//! A family writes each term once, as a store to a stand-in array. The entries differ only in what takes its place:
//!
//! ```text
//! family:    term[slot] = count(mine)
//! Evaluate:  sum = sum + weights[slot] * count(mine)
//! Features:  terms[end] = slot; terms[end + 1] = count(mine); end = end + 2
//! ```

use ludc_ir::{Class, Entry, Expr, Function, Op, Program, Type, Var};
use ludc_runtime::Executable;
use ludc_search::{Model, Parameter, Ports, Slot};
use rustc_hash::FxHashMap;

use crate::reader::Reader;

/// Any further terms of one position are evaluated, but not learnt from.
const MOST_TERMS: usize = 4_096;

/// Tells a parameter from all others: what it weighs, and for which piece, site or player.
pub(crate) type Name = (&'static str, [usize; 3]);

/// A parameter's index, and its factor in one slot.
pub(crate) type Tie = (u32, f32);

/// What is believed of a weight before any game is played, in logits.
pub(crate) fn belief(mean: f32, deviation: f32) -> Parameter {
    Parameter { mean, deviation }
}

pub(crate) struct Design {
    pub program: Program,
    /// If so, the players get no weights of their own. Those would learn only noise, and make one colour play the better.
    pub seats_are_alike: bool,
    model: Model,
    named: FxHashMap<Name, u32>,
    stand_in: Var,
    /// By family, and then by player from 0.
    code: Vec<Vec<Expr>>,
}

/// As [`Ports`].
pub(crate) struct PortVars {
    pub weights: Var,
    standings: Var,
    armies: Var,
    terms: Var,
}

impl PortVars {
    pub fn of(&self, executable: &Executable) -> Ports {
        let [weights, standings, armies, terms] =
            [self.weights, self.standings, self.armies, self.terms].map(|var| executable.port(var));
        Ports { weights, standings, armies, terms }
    }
}

impl Design {
    pub fn new(mut program: Program) -> Self {
        let stand_in = program.vars.add("term", Type::Array, Class::Port);
        Self {
            program,
            seats_are_alike: false,
            model: Model::default(),
            named: FxHashMap::default(),
            stand_in,
            code: Vec::new(),
        }
    }

    /// Adds a family, unless it has no code for any player.
    pub fn family(&mut self, name: &'static str, mut code_for: impl FnMut(&mut Self, usize) -> Expr) {
        let slots = self.model.slots.len();
        let code: Vec<Expr> = (1..=self.program.players).map(|player| code_for(self, player)).collect();
        if self.model.slots.len() > slots {
            self.model.families.push(name);
            self.code.push(code);
        }
    }

    /// The belief counts only where a name is first used.
    pub fn tie(&mut self, name: Name, prior: Parameter, factor: f32) -> Tie {
        let parameters = &mut self.model.parameters;
        let index = self.named.entry(name).or_insert_with(|| {
            parameters.push(prior);
            parameters.len() as u32 - 1
        });
        (*index, factor)
    }

    /// The index that the next slot will get.
    pub fn next_slot(&self) -> usize {
        self.model.slots.len()
    }

    pub fn slot(&mut self, ties: impl IntoIterator<Item = Tie>) {
        let first = self.model.ties.len();
        self.model.ties.extend(ties.into_iter().filter(|tie| tie.1 != 0.0));
        self.model.slots.push(Slot { family: self.code.len(), ties: first..self.model.ties.len() });
    }

    /// Adds a number, times the weight of a slot, to the standing of the player whose code this is.
    pub fn term(&self, slot: Expr, number: impl Into<Expr>) -> Expr {
        self.stand_in.store(slot, number)
    }

    /// One if the player is to move, and else zero.
    pub fn tempo(&self, player: usize) -> Expr {
        self.program.mover.get().equals(player).select(1, 0)
    }

    /// A term in proportion to a number. Its weight is shared by the players, but may differ by player and by whose move it is.
    pub fn number(&mut self, player: usize, name: (&'static str, usize), prior: Parameter, number: Expr) -> Expr {
        let first = self.weights_by_tempo(player, (name.0, [name.1, 0]), prior);
        self.term(self.tempo(player).plus(first), number)
    }

    /// Like [`number`](Self::number), with a weight for each value from zero to `most`. Any beyond counts as the nearest.
    pub fn levels(
        &mut self,
        player: usize,
        name: (&'static str, usize),
        deviation: f32,
        most: usize,
        number: Expr,
    ) -> Expr {
        let first = self.next_slot();
        for level in 0..=most {
            self.weights_by_tempo(player, (name.0, [name.1, 1 + level]), belief(0.0, deviation));
        }
        self.term(number.max(0).min(most).times(2).plus(self.tempo(player)).plus(first), 1)
    }

    /// Adds two slots, and gives the first.
    fn weights_by_tempo(
        &mut self,
        player: usize,
        (name, [a, b]): (&'static str, [usize; 2]),
        prior: Parameter,
    ) -> usize {
        let first = self.next_slot();
        for sign in [-1.0, 1.0] {
            let shared = self.tie((name, [a, b, 0]), prior, 1.0);
            let by_tempo = self.tie((name, [a, b, 1]), belief(0.0, 0.4 * prior.deviation), sign);
            let own = self.tie(
                (name, [a, b, 1 + player]),
                belief(0.0, 0.3 * prior.deviation),
                f32::from(!self.seats_are_alike),
            );
            self.slot([shared, by_tempo, own]);
        }
        first
    }

    pub fn bound(&mut self, name: &str, ty: Type) -> Var {
        self.program.vars.add(name, ty, Class::Bound)
    }

    pub fn local(&mut self, name: &str, ty: Type) -> Var {
        self.program.vars.add(name, ty, Class::Local)
    }

    /// Works a value out once, for code that may use it often.
    pub fn with(&mut self, name: &str, value: Expr, body: impl FnOnce(&mut Self, Expr) -> Expr) -> Expr {
        let var = self.bound(name, value.ty());
        var.bind(value, body(self, var.get()))
    }

    /// Runs the body for each site of a set, or each item of a list.
    pub fn for_each(&mut self, items: Expr, body: impl FnOnce(&mut Self, Expr) -> Expr) -> Expr {
        let item = self.bound("item", Type::Int);
        item.for_each(items, body(self, item.get()))
    }

    fn port(&mut self, name: &str, ty: Type, len: usize) -> Var {
        let port = self.program.vars.add(name, ty, Class::Port);
        self.program.vars[port].len = len;
        port
    }

    pub fn finish(mut self, reader: &Reader) -> (Program, Model, PortVars) {
        let (players, switches) = (self.program.players, self.code.len());
        let ports = PortVars {
            weights: self.port("weights", Type::Array, switches + self.model.slots.len()),
            standings: self.port("standings", Type::Array, 1 + players),
            armies: self.port("armies", Type::SitesArray, players),
            terms: self.port("terms", Type::Array, 2 * MOST_TERMS),
        };
        let (sum, end) = (self.local("sum", Type::Int), self.local("end", Type::Int));
        let fill = ports.standings.store(0, reader.occupied.intersect(reader.board.clone()).count());
        let weigh = |index: Expr, number: &Expr| sum.increase(ports.weights.load(index).times(number));
        let list = |index: Expr, number: &Expr| {
            Expr::seq([ports.terms.store(end, index), ports.terms.store(end.get().plus(1), number), end.increase(2)])
        };

        let standing = |player: usize| {
            let total = Expr::seq([self.terms_of(player, ports.weights, &weigh), ports.standings.store(player, sum)]);
            let army = ports.armies.store(player - 1, reader.army(player).intersect(reader.board.clone()));
            Expr::seq([sum.bind(0, total), army])
        };
        let evaluate = reader.with_armies(Expr::seq((1..=players).map(standing).chain([fill.clone()])));
        let evaluate = self.program.over.choose(-1, Expr::seq([evaluate, self.program.mover.get()]));
        let listed = |player: usize| {
            Expr::seq([self.terms_of(player, ports.weights, &list), ports.standings.store(player, end)])
        };
        let features = reader.with_armies(end.bind(0, Expr::seq((1..=players).map(listed).chain([fill]))));
        let entries = [(Entry::Evaluate, evaluate), (Entry::Features, features)];
        self.program.functions.extend(entries.map(|(entry, body)| Function::entry(entry, Vec::new(), body)));
        (self.program, self.model, ports)
    }

    /// A player's code in each family that is switched on. `term` is given an index among the weights, and a number.
    fn terms_of(&self, player: usize, weights: Var, term: &dyn Fn(Expr, &Expr) -> Expr) -> Expr {
        let family = |(switch, code): (usize, &Vec<Expr>)| {
            weights.load(switch).differs(0).then(code[player - 1].rewrite(&mut |part| match part.parts() {
                (&Op::Store(array), [slot, number]) if array == self.stand_in => {
                    term(slot.plus(self.code.len()), number)
                }
                _ => part,
            }))
        };
        Expr::seq(self.code.iter().enumerate().map(family))
    }
}
