//! A whole game in the IR.

use crate::{Callee, Expr, IntTable, Intrinsic, Label, Op, Source, Table, Var, Vars};

/// The most integers that a move can carry from its generator to its effect.
pub const MAX_ARGUMENTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub usize);

/// A compiled game. A front end states the rules as [`Turn`]s; the compiler then assembles those into the functions
/// that the host calls, and the back ends see only functions.
#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    pub players: usize,
    /// Every set of sites holds numbers below this.
    pub sites: usize,
    /// What the IR's text calls the sites of the board.
    pub site_names: Vec<String>,
    pub vars: Vars,
    /// The player to move, from 1.
    pub mover: Var,
    /// Whether the game has ended.
    pub over: Expr,
    /// Each player's rank once the game has ended, doubled so that a shared rank is whole; else zero.
    pub ranks: Vec<Expr>,
    /// What else is known to hold at the start of each player's moves.
    pub invariants: Vec<Vec<(Var, i64)>>,
    pub laws: Vec<Law>,
    pub indexes: Vec<Index>,
    pub turns: Vec<Turn>,
    pub functions: Vec<Function>,
}

/// What follows from a site being in one set of the position, or not. It is a promise to the optimiser, and holds
/// wherever a body starts.
#[derive(Clone, Debug)]
pub struct Law {
    pub sites: Expr,
    pub is_member: bool,
    /// Other sets, and whether the site is then in each.
    pub sets: Vec<(Expr, bool)>,
    /// An array, and what it then holds for the site.
    pub element: Option<(Var, i64)>,
}

/// For each value of an array by site, the set of the sites that hold it. It is a promise to the optimiser, and holds
/// wherever the array is read.
#[derive(Clone, Debug)]
pub struct Index {
    pub array: Var,
    /// If there is one, the values are those that this table gives for the array's.
    pub table: Option<Table<IntTable>>,
    /// The sites whose value is not zero.
    pub nonzero: Expr,
    /// The sites of each value from 1. There is no other value.
    pub sets: Vec<Expr>,
}

impl Index {
    /// The code that reads the value of a site.
    pub fn value_at(&self, site: impl Into<Expr>) -> Expr {
        let element = self.array.load(site);
        self.table.as_ref().map_or(element.clone(), |table| element.unary(Op::Lookup(table.clone())))
    }
}

/// The rules for one move of the game.
#[derive(Clone, Debug)]
pub struct Turn {
    /// The player that these rules were specialised for, if any.
    pub mover: Option<usize>,
    /// The generator of the legal moves.
    pub moves: Expr,
    /// What each kind of move does. The first is the pass of a player who has no move.
    pub effects: Vec<Effect>,
    /// What follows every move: the end rules, the change of phase, the next mover.
    pub finish: Expr,
}

impl Turn {
    /// The one of a program's turns that holds for a player.
    pub fn of(turns: &[Self], mover: usize) -> Option<&Self> {
        turns.iter().find(|turn| turn.mover.is_none_or(|own| own == mover))
    }
}

/// The part of a move that runs only when it is played.
#[derive(Clone, Debug)]
pub struct Effect {
    pub source: Source,
    /// The values that a move carries from its generator, such as its two sites.
    pub arguments: Vec<Var>,
    /// The move is legal only if this holds too.
    pub guard: Expr,
    pub label: Label<Expr>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// Why the host calls it. A function that only the program calls must leave the position as it was.
    pub entry: Option<Entry>,
    pub params: Vec<Var>,
    pub body: Expr,
    /// The rule to blame if the function recurses too deeply, or is called too often.
    pub source: Source,
}

impl Function {
    /// A function that the host calls.
    pub fn entry(entry: Entry, params: Vec<Var>, body: Expr) -> Self {
        Self { name: entry.name(), entry: Some(entry), params, body, source: Source::default() }
    }
}

/// The functions that the host calls. "A move" is the index of an effect, followed by its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Entry {
    /// Sets up the first position.
    Start,
    /// Emits the candidate moves.
    Moves,
    /// Takes a move, and tells whether its guard holds.
    Allowed,
    /// Takes a move, and plays it.
    Apply,
    /// Takes an index into a move's label and then the move, and gives that part.
    Label,
    /// Takes a player, and gives the doubled rank. For player zero it gives the mover, or -1 once the game is over.
    Standing,
    /// Takes a question and three operands, and answers it. The front end gives the questions their meaning.
    Observe,
    /// Takes a player, and writes all that they see to ports. Only a program that is run for learning has it.
    Survey,
    /// Takes a player, and gives the sites where they have the top piece; for player zero, all that are not empty. The
    /// host never calls it: it is the code that an evaluation is built from.
    Army,
    /// Writes how well each player stands to ports, and gives what `Standing` gives for player zero. Only a program that
    /// is run for a search has it.
    Evaluate,
    /// Writes the terms of that evaluation to ports, for learning their weights.
    Features,
    /// Takes a player, and gives the seat that whoever now plays as them started in. Only a swap parts the two.
    Agent,
    /// Takes a player, and changes at random whatever that player cannot see.
    Guess,
    /// Takes a count, and plays that many random games from the position, which is lost. Then see `Tally`.
    Playouts,
    /// Takes a [`Tally`] index, and gives that total for the last call of `Playouts`.
    Tally,
}

impl Entry {
    pub const ALL: [Self; Self::Tally as usize + 1] = {
        use Entry::*;
        [
            Start, Moves, Allowed, Apply, Label, Standing, Observe, Survey, Army, Evaluate, Features, Agent, Guess,
            Playouts, Tally,
        ]
    };

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Indexes into the totals of a run of playouts.
pub struct Tally;

impl Tally {
    pub const PLIES: usize = 0;
    /// The games that nobody won.
    pub const DRAWS: usize = 1;

    /// The games in which this player (from 1) ranked first. A team's members all do.
    pub fn wins(player: usize) -> usize {
        player + 1
    }
}

impl Turn {
    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let effects = self.effects.iter_mut().flat_map(Effect::bodies_mut);
        [&mut self.moves, &mut self.finish].into_iter().chain(effects)
    }
}

impl Effect {
    pub fn bodies(&self) -> impl Iterator<Item = &Expr> {
        [&self.guard, &self.body].into_iter().chain(self.label.parts())
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        [&mut self.guard, &mut self.body].into_iter().chain(self.label.parts_mut())
    }
}

impl Program {
    /// Every expression of the turns and the functions.
    pub fn bodies(&self) -> impl Iterator<Item = &Expr> {
        let turns = self.turns.iter().flat_map(|turn| {
            let effects = turn.effects.iter().flat_map(Effect::bodies);
            [&turn.moves, &turn.finish].into_iter().chain(effects)
        });
        turns.chain(self.functions.iter().map(|function| &function.body))
    }

    /// The number of nodes in all the [`bodies`](Self::bodies).
    pub fn size(&self) -> usize {
        self.bodies().map(Expr::size).sum()
    }

    /// Runs `work`, which may recurse over any of the [`bodies`](Self::bodies), with enough stack for that.
    pub fn with_stack_for<T>(&self, work: impl FnOnce() -> T) -> T {
        crate::with_stack_for_levels(self.depth(), work)
    }

    /// The depth of the deepest of the [`bodies`](Self::bodies).
    pub fn depth(&self) -> usize {
        self.bodies().map(Expr::depth).max().unwrap_or(0)
    }

    /// Makes each call say truly whether its function may fault. A recursive call is made before that is known, and a
    /// pass may find that a function cannot fault after all.
    pub fn update_faults_of_calls(&mut self) {
        fn updated(expr: &Expr, may_fault: &[bool]) -> Expr {
            if !expr.uses(Var::ANY_STATE) {
                return expr.clone();
            }
            let args = expr.args().iter().map(|arg| updated(arg, may_fault));
            match *expr.op() {
                Op::Call(callee) if callee.may_fault != may_fault[callee.id.0] => {
                    Expr::new(Op::Call(Callee { may_fault: !callee.may_fault, ..callee }), args)
                }
                _ => expr.with_args(args),
            }
        }
        let is_fault = |expr: &Expr| matches!(expr.op(), Op::Fault(_) | Op::Intrinsic(Intrinsic::Append(_)));
        let has_own = |function: &Function| function.body.may_fault() && function.body.mentions(&is_fault);
        let mut may_fault: Vec<bool> =
            self.functions.iter().map(|function| function.entry.is_none() && has_own(function)).collect();
        let any_may_fault = may_fault.contains(&true);
        for id in (0..may_fault.len()).filter(|_| any_may_fault) {
            let callees = self.callees([&self.functions[id].body]);
            may_fault[id] |= callees.iter().any(|callee| may_fault[callee.0]);
        }
        self.rewrite(
            |_, body| if any_may_fault || body.may_fault() { updated(body, &may_fault) } else { body.clone() },
        );
    }

    /// Replaces each of the [`bodies`](Self::bodies).
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut Vars, &Expr) -> Expr) {
        let turns = self.turns.iter_mut().flat_map(Turn::bodies_mut);
        for body in turns.chain(self.functions.iter_mut().map(|function| &mut function.body)) {
            *body = change(&mut self.vars, body);
        }
    }

    pub fn entry(&self, entry: Entry) -> Option<FunctionId> {
        self.functions.iter().position(|function| function.entry == Some(entry)).map(FunctionId)
    }

    /// The functions that `bodies` call, directly or not.
    pub fn callees<'a>(&'a self, bodies: impl IntoIterator<Item = &'a Expr>) -> Vec<FunctionId> {
        fn collect(expr: &Expr, found: &mut Vec<FunctionId>) {
            match expr.op() {
                Op::Call(callee) if !found.contains(&callee.id) => found.push(callee.id),
                _ => {}
            }
            let with_calls = expr.args().iter().filter(|arg| arg.uses(Var::ANY_STATE));
            expr.with_stack_for(|| with_calls.for_each(|arg| collect(arg, found)));
        }
        let mut found = Vec::new();
        bodies.into_iter().for_each(|body| collect(body, &mut found));
        let mut explored = 0;
        while let Some(id) = found.get(explored) {
            collect(&self.functions[id.0].body, &mut found);
            explored += 1;
        }
        found
    }
}
