//! Keeps the stones that are joined to a goal's first region, so that most moves need no search.
//!
//! ```text
//! before:  if connects(to, stones) { win }
//! after:   if `to` is on the `shore` { grow `joined` and `shore` }; if `joined` touches every region and connects(…) { win }
//! ```
//!
//! `shore` is the first region and the neighbours of `joined`. Stones are only ever added, so `joined` holds every stone
//! that is connected to the first region. The full test is still made, so a win is never claimed wrongly. Its cost does
//! not grow with the board, as that of [keeping every group](super::groups) does.

use ludc_ir::{Class, Connection, Expr, Intrinsic, Op, SiteSet, Table, Type, Var};

use super::Fact;
use crate::context::Context;

/// Takes away the questions that it answers.
pub(super) fn for_questions(cx: &mut Context, set: Var, questions: &mut Vec<Expr>) -> Vec<Box<dyn Fact>> {
    let mut goals: Vec<Table<Connection>> = Vec::new();
    let is_large = cx.sites > 64;
    questions.retain(|question| match question.op() {
        Op::Intrinsic(Intrinsic::Connects(goal)) if is_large && can_be_followed(goal) => {
            goals.extend((!goals.contains(goal)).then(|| goal.clone()));
            false
        }
        _ => true,
    });
    goals.into_iter().map(|goal| Box::new(Shore::new(cx, goal, set)) as Box<dyn Fact>).collect()
}

/// A winning group must touch the first region, and a step must lead both ways.
fn can_be_followed(goal: &Connection) -> bool {
    goal.needed == goal.regions.len() && goal.needed >= 2 && goal.neighbours.inverse() == *goal.neighbours
}

struct Shore {
    goal: Table<Connection>,
    stones: Var,
    joined: Var,
    shore: Var,
    /// Whether `joined` touches every other region.
    is_close: Var,
}

impl Shore {
    fn new(cx: &mut Context, goal: Table<Connection>, stones: Var) -> Self {
        let [joined, shore] = ["joined", "shore"].map(|name| cx.vars.add(name, Type::Sites, Class::Port));
        Self { goal, stones, joined, shore, is_close: cx.vars.add("is_close", Type::Bool, Class::Port) }
    }
}

impl Fact for Shore {
    fn reset(&self) -> Expr {
        Expr::seq([
            self.joined.set(Expr::no_sites()),
            self.shore.set(self.goal.regions[0].clone()),
            self.is_close.set(false),
        ])
    }

    /// Joins the stones on the shore, one at a time, until there is none.
    fn add(&self, cx: &mut Context, _: &Expr) -> Expr {
        let Self { goal, joined, shore, .. } = self;
        let on_shore = self.stones.get().intersect(*shore);
        let done = cx.vars.add("filled", Type::Unit, Class::Marker);
        let stone = cx.vars.add("stone", Type::Int, Class::Bound);
        let join = Expr::seq([
            joined.set(joined.get().union(stone.get().single())),
            shore.set(shore.get().union(goal.neighbours.lookup(stone)).without(*joined)),
            on_shore.any().negated().then(done.leave()),
        ]);
        let join_first = stone.bind(Expr::new(Op::Pick, [on_shore.clone(), 0.into()]), join);
        let fill = done.block(join_first.unary(Op::Loop(Some(cx.sites as u32))));
        let note_if_close = touches(&joined.get(), &goal.regions[1..]).then(self.is_close.set(true));
        on_shore.any().then(Expr::seq([fill, note_if_close]))
    }

    fn answer(&self, cx: &mut Context, question: &Expr) -> Option<Expr> {
        let (Op::Intrinsic(Intrinsic::Connects(goal)), [site, stones]) = question.parts() else { return None };
        (*goal == self.goal).then(|| {
            let group = Expr::intrinsic(
                Intrinsic::Flood(goal.neighbours.clone()),
                [stones.intersect(site.single()), stones.clone()],
            );
            self.is_close.get().and(cx.named("group", &group, |_, group| touches(group, &goal.regions)).seldom())
        })
    }
}

fn touches(group: &Expr, regions: &[SiteSet]) -> Expr {
    Expr::all_of(regions.iter().map(|region| group.intersect(region.clone()).any()))
}
