//! Gives each move one budget of work, so that no rule can run for ever.
//!
//! Counting every step would slow down every game. So the worst case of each loop and function is worked out first:
//! how often it can run in one move, times the size of its body. The smallest go uncounted, for as long as they add up
//! to a small part of the budget. In most games that is all of them. The others pay for each round as it starts:
//!
//! ```text
//! before:  for a in 0..9000 { for b in 0..90000 { … } }
//! after:   for a in 0..9000 { for b in 0..90000 { spend(12); … } }
//! ```
//!
//! A step is roughly one instruction of the VM. The passes remove work, so optimised code may finish a move that
//! unoptimised code gives up on. A budget never changes a result.

use ludc_ir::{Bounds, Entry, Expr, Function, FunctionId, Intrinsic, Op, Program, SiteSet, Source, Type};
use rustc_hash::FxHashMap;

use crate::memory::Layout;

/// The work that goes uncounted is at most the budget divided by this.
const UNCOUNTED_SHARE: u64 = 4;
const UNBOUNDED: u64 = u64::MAX;

/// How closely the work is counted.
#[derive(Clone, Copy)]
pub(crate) struct Thoroughness {
    /// The most work that may go uncounted.
    uncounted: u64,
    /// A branch of fewer nodes than this is paid for even if it does not run.
    least_branch: usize,
}

impl Thoroughness {
    /// For measuring.
    pub const FULL: Self = Self { uncounted: 0, least_branch: 8 };

    /// Enough to keep a move within a budget.
    pub fn for_budget(budget: u64) -> Self {
        Self { uncounted: budget / UNCOUNTED_SHARE, least_branch: 100 }
    }
}

/// Adds an [`Op::Spend`] wherever one is needed to `bodies`, which are those of `members`. The first is an entry, and
/// the others are all that it calls. Gives the most work that one move could be, if there were no budget.
pub(crate) fn charge(
    program: &Program,
    layout: &Layout,
    thoroughness: Thoroughness,
    members: &[FunctionId],
    bodies: &mut [Expr],
) -> u64 {
    let costs = Costs { program, layout, thoroughness };
    let functions: Vec<&Function> = members.iter().map(|id| &program.functions[id.0]).collect();
    let surveys: Vec<Survey> = bodies.iter().map(|body| Survey::of(&costs, body)).collect();
    // The guards of all a position's moves share the budget of listing them.
    let entry_calls = if functions[0].entry == Some(Entry::Allowed) { UNBOUNDED } else { 1 };
    let calls = most_calls(members, &surveys, entry_calls);

    let worst_cases = surveys.iter().zip(&calls).flat_map(|(survey, &calls)| survey.worst_cases(calls));
    let worst_cases: Vec<u64> = worst_cases.collect();
    let worst_case = worst_cases.iter().copied().fold(0, u64::saturating_add);
    let worst_case = worst_case - surveys[0].before_first_move.filter(|_| worst_case < UNBOUNDED).unwrap_or(0);
    let least_counted = least_counted(worst_cases, thoroughness.uncounted);
    for (at, body) in bodies.iter_mut().enumerate() {
        let is_counted: Vec<bool> = surveys[at].worst_cases(calls[at]).map(|work| work >= least_counted).collect();
        if is_counted.contains(&true) {
            let mut steps = surveys[at].parts.iter().zip(is_counted).map(|(part, counts)| counts.then_some(part.steps));
            *body = with_charges(&costs, body, functions[at].source, &mut steps);
        }
    }
    worst_case
}

/// The least worst case that must be counted, if the smaller ones together may come to `allowance`.
fn least_counted(mut worst_cases: Vec<u64>, allowance: u64) -> u64 {
    worst_cases.sort_unstable();
    let mut total: u64 = 0;
    let first_beyond = worst_cases.into_iter().find(|&work| {
        total = total.saturating_add(work);
        total > allowance
    });
    first_beyond.unwrap_or(UNBOUNDED)
}

/// How often each member can be called in one move. There is no bound for those that recursion reaches.
fn most_calls(members: &[FunctionId], surveys: &[Survey], entry_calls: u64) -> Vec<u64> {
    let place: FxHashMap<FunctionId, usize> = members.iter().copied().zip(0..).collect();
    let mut callers_left = vec![0; members.len()];
    surveys.iter().flat_map(|survey| &survey.calls).for_each(|(callee, _)| callers_left[place[callee]] += 1);
    let mut calls = vec![0_u64; members.len()];
    calls[0] = entry_calls;
    let mut ready = Vec::from_iter((callers_left[0] == 0).then_some(0));
    while let Some(caller) = ready.pop() {
        for (callee, times) in &surveys[caller].calls {
            let callee = place[callee];
            calls[callee] = calls[callee].saturating_add(calls[caller].saturating_mul(*times));
            callers_left[callee] -= 1;
            ready.extend((callers_left[callee] == 0).then_some(callee));
        }
    }
    calls.into_iter().zip(callers_left).map(|(calls, left)| if left == 0 { calls } else { UNBOUNDED }).collect()
}

/// Whether an operand pays for itself each time that it runs: the body of a loop, or a large branch. Any other is paid
/// for by what holds it, even if it does not run.
fn is_part(costs: &Costs, expr: &Expr, operand: usize) -> bool {
    let code = &expr.args()[operand];
    match expr.op() {
        Op::If | Op::Switch | Op::And | Op::Or => {
            operand > 0 && code.size() >= costs.thoroughness.least_branch && !code.is_quick()
        }
        op => op.is_loop() && operand + 1 == expr.args().len(),
    }
}

/// `steps` has an item for the body, and then one for each part inside it, in the order in which they are entered.
fn with_charges(costs: &Costs, body: &Expr, source: Source, steps: &mut dyn Iterator<Item = Option<u64>>) -> Expr {
    fn inside(costs: &Costs, expr: &Expr, source: Source, steps: &mut dyn Iterator<Item = Option<u64>>) -> Expr {
        if expr.is_quick() {
            return expr.clone();
        }
        let own = expr.op().binder().map(|var| costs.program.vars[var].source).filter(|&own| own != Source::default());
        let source = own.unwrap_or(source);
        expr.with_args(expr.args().iter().enumerate().map(|(at, arg)| {
            if is_part(costs, expr, at) {
                with_charges(costs, arg, source, steps)
            } else {
                inside(costs, arg, source, steps)
            }
        }))
    }
    let spend = steps.next().flatten().map(|steps| Op::Spend(steps.try_into().unwrap_or(u32::MAX), source));
    let body = inside(costs, body, source, steps);
    spend.map_or(body.clone(), |spend| Expr::seq([Expr::new(spend, []), body]))
}

/// The body of a function, or an operand that [`is_part`].
struct Part {
    /// How often it can run in one call of its function.
    times: u64,
    /// The work of one run, without that of the parts and calls inside.
    steps: u64,
    /// How many times as much that can be, if it reads lists that are longer than usual.
    excess: u64,
}

/// What one function can do in one call.
#[derive(Default)]
struct Survey {
    /// Its own body, and then the parts inside it in the order in which they are entered.
    parts: Vec<Part>,
    /// For each call that it holds, how often that can be made.
    calls: Vec<(FunctionId, u64)>,
    /// In a playout, the work of getting a game ready.
    before_first_move: Option<u64>,
}

impl Survey {
    fn of(costs: &Costs, body: &Expr) -> Self {
        let mut survey = Self::default();
        survey.add_part(costs, body, 1);
        survey
    }

    fn worst_cases(&self, calls: u64) -> impl Iterator<Item = u64> {
        self.parts
            .iter()
            .map(move |part| [part.excess, part.times, calls].into_iter().fold(part.steps, u64::saturating_mul))
    }

    fn add_part(&mut self, costs: &Costs, body: &Expr, times: u64) {
        let at = self.parts.len();
        let longest = costs.layout.list_capacity / costs.layout.usual_list_length();
        let reads_long_lists = longest > 1 && body.reads().iter().any(|var| var.ty == Type::Ints);
        self.parts.push(Part { times, steps: 0, excess: if reads_long_lists { longest as u64 } else { 1 } });
        self.parts[at].steps = 1 + self.steps(costs, body, times);
    }

    /// The work of code that can run so many `times`, on its longest path.
    fn steps(&mut self, costs: &Costs, expr: &Expr, times: u64) -> u64 {
        let times_inside = match expr.parts() {
            (op, [.., body]) if op.is_loop() => {
                let plays_whole_moves = body.mentions(&|part| *part.op() == Op::NewMove);
                if plays_whole_moves { times } else { times.saturating_mul(costs.most_rounds(expr)) }
            }
            _ => times,
        };
        let (mut certain, mut longest_case) = (costs.own_steps(expr), 0);
        for (at, arg) in expr.args().iter().enumerate() {
            if is_part(costs, expr, at) {
                self.add_part(costs, arg, times_inside);
                continue;
            }
            let steps = arg.with_stack_for(|| self.steps(costs, arg, times));
            match expr.op() {
                Op::If | Op::Switch if at > 0 => longest_case = steps.max(longest_case),
                _ => certain += steps,
            }
        }
        if *expr.op() == Op::NewMove && self.before_first_move.is_none() {
            self.before_first_move = Some(self.worst_cases(1).fold(0, u64::saturating_add));
        }
        if let Op::Call(callee) = expr.op() {
            self.calls.push((callee.id, times));
        }
        certain + longest_case
    }
}

/// How much work the operations of one program are.
struct Costs<'a> {
    program: &'a Program,
    layout: &'a Layout,
    thoroughness: Thoroughness,
}

impl Costs<'_> {
    /// The work of one operation, without that of its operands.
    fn own_steps(&self, expr: &Expr) -> u64 {
        let layout = self.layout;
        // The processor works on several words of a set at once, and copies them faster still.
        let set_steps = layout.set_words.div_ceil(4);
        let steps = match expr.parts() {
            (Op::Call(_), _) => 8,
            (&(Op::Let(var) | Op::Set(var)), _) if matches!(var.ty, Type::Array | Type::SitesArray) => {
                layout.words_of(&self.program.vars[var]).div_ceil(16)
            }
            (Op::Seq | Op::Let(_) | Op::Get(_), _) => 0,
            _ if expr.is_constant() => 0,
            (Op::Intrinsic(Intrinsic::Length | Intrinsic::Item | Intrinsic::Push | Intrinsic::Append(_)), _) => 4,
            (Op::Intrinsic(Intrinsic::Field | Intrinsic::Word(_)), _) => 1,
            (Op::Intrinsic(Intrinsic::Merge), _) => layout.usual_list_length(),
            (Op::Intrinsic(_), [list, ..]) if list.ty() == Type::Ints => layout.usual_list_length() / 16,
            (Op::Intrinsic(Intrinsic::Flood(_) | Intrinsic::Reaches(_) | Intrinsic::Connects(_)), _) => layout.sites,
            (Op::Intrinsic(Intrinsic::GroupSizes(_) | Intrinsic::LargestGroup(_) | Intrinsic::Touches(_)), _) => {
                layout.sites
            }
            (Op::SitesWith(_) | Op::SitesAbove(_), _) => layout.sites / 4,
            (Op::Intrinsic(_), _) => 16 * set_steps,
            (Op::Emit(_) | Op::EmitAll { .. } | Op::Draw, _) => 4 + 2 * set_steps,
            (Op::Any | Op::Count | Op::Nth | Op::Pick, _) => set_steps,
            _ if expr.ty() == Type::Sites => set_steps,
            _ => 1,
        };
        steps as u64
    }

    fn most_rounds(&self, repeated: &Expr) -> u64 {
        let bounds = |limit: &Expr| Bounds::of(limit, &self.program.vars, self.layout.sites);
        match repeated.parts() {
            (Op::Loop(promised), _) => promised.map_or(UNBOUNDED, u64::from),
            (Op::Range(_), [start, end, _]) => bounds(end).high.saturating_sub(bounds(start).low).max(0) as u64,
            (_, args) => self.most_items(&args[0]) as u64,
        }
    }

    fn most_items(&self, items: &Expr) -> usize {
        match items.parts() {
            (Op::Sites(sites), _) => sites.len(),
            (Op::Ints(items), _) => items.len(),
            _ if items.ty() == Type::Ints => self.layout.list_capacity,
            (Op::Single, _) => 1,
            (Op::Row(table), _) => table.0.iter().map(SiteSet::len).max().unwrap_or(0),
            (Op::Intersect, [a, b]) => self.most_items(a).min(self.most_items(b)),
            (Op::Without | Op::Filter(_) | Op::Shift(_) | Op::Keep(_), [sites, ..]) => self.most_items(sites),
            _ => self.layout.sites,
        }
    }
}
