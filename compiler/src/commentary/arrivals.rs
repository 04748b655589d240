//! Notices a hidden piece that a move turns up and its `then` takes away again, as the last card of a trick is. No position
//! ever shows it.

use ludc_ir::typed::*;
use ludc_ir::{Class, Type};

use crate::lower::Lowering;
use crate::position::HiddenData;

/// The piece that lay face up for everyone where the last move went, before that move's `then`.
#[derive(Default)]
pub(super) struct Arrival(Option<[Variable<Int>; 2]>);

impl Arrival {
    /// The moves of a `then`, which now first note the piece, unless an outer `then` has.
    pub fn watch(&mut self, cx: &Lowering, consequence: Moves) -> Moves {
        let ([noted, _], site) = (self.variables(cx), cx.state.last_to.get());
        let top = if cx.features.stacks { cx.pieces.height(None, &site).minus(1) } else { 0.into() };
        let hides = |player: usize| {
            [None, Some(HiddenData::What)].map(|data| cx.pieces.is_hidden(data, None, &site, &top, &player.into()))
        };
        let is_open = Bool::all_of((1..=cx.equipment.players).flat_map(hides).map(|is_hidden| is_hidden.negated()));
        let piece = site.at_least(0).and(is_open).choose(cx.pieces.what(None, &site), 0);
        let is_outermost = cx.calls.enclosing().filter(|call| call.spelling == "then").count() == 1;
        if is_outermost { seq([noted.set(piece).into(), consequence]) } else { consequence }
    }

    /// What to do after each move. The piece counts only if it is no longer there.
    pub fn settle(&mut self, cx: &Lowering) -> Statement {
        let [noted, gone] = self.variables(cx);
        let stays = cx.pieces.what(None, &cx.state.last_to.get()).differs(0);
        seq([gone.set(stays.choose(0, noted)), noted.set(0)])
    }

    pub fn reading(&self) -> Option<Int> {
        self.0.map(|[_, gone]| gone.get())
    }

    fn variables(&mut self, cx: &Lowering) -> [Variable<Int>; 2] {
        *self.0.get_or_insert_with(|| {
            [(); 2].map(|()| Variable::new(cx.code.vars_mut().add("arrival", Type::Int, Class::State)))
        })
    }
}
