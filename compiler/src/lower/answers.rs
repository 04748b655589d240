//! The entry by which a program answers the host's questions about a position.

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Entry, Expr, Function, Program, Var};

use super::Lowering;
use crate::position::{HiddenData, Mark, kinds_in_use};

macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What the host can ask about a position.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Question {
            $($(#[$doc])* $name,)*
        }

        impl Question {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

questions! {
    Height,
    Piece,
    Count,
    State,
    Value,
    Rotation,
    /// In a game with large pieces, whether one covers the site.
    Covered,
    /// A bit for each player, from bit 1, who cannot see that there is a piece.
    UnseenBy,
    /// Likewise for which piece it is, and then for each of the other things about it.
    HiddenFrom,
    OwnerHiddenFrom,
    CountHiddenFrom,
    StateHiddenFrom,
    ValueHiddenFrom,
    RotationHiddenFrom,
    Score,
    Pips,
    Gauge,
    Endings,
    Subgame,
    Fact,
}

impl Question {
    /// If it is, it takes the kind of site, the site and a level. Any other takes one index.
    pub fn is_about_a_site(self) -> bool {
        !matches!(self, Self::Score | Self::Pips | Self::Gauge | Self::Endings | Self::Subgame | Self::Fact)
    }

    /// The program's answer, as code that another of its entries can use.
    pub fn answer(self, program: &Program, operands: [Expr; 3]) -> Expr {
        let Some(Function { params, body, .. }) = program.entry(Entry::Observe).map(|id| &program.functions[id.0])
        else {
            return 0.into();
        };
        let given = std::iter::once((self as i64).into()).chain(operands);
        params.iter().zip(given).fold(body.clone(), |body, (&param, value)| body.substitute(param, &value))
    }
}

/// Gives these answers, and zero to every other question.
pub(crate) fn answering(question: Var, answers: impl IntoIterator<Item = (Question, Expr)>) -> Expr {
    answers
        .into_iter()
        .fold(0.into(), |other, (asked, answer)| question.get().equals(asked as i64).choose(answer, other))
}

pub(crate) fn entry(cx: &Lowering, mut gauges: Vec<Int>) -> Function {
    let params = ["question", "index", "site", "level"].map(|name| cx.code.unknown(name));
    let [question, index, site, level] = params.map(Unknown::get);
    gauges.extend(cx.watcher.into_iter().flat_map(|watcher| watcher.borrow_mut().readings(cx, &site)));
    let kinds: Vec<_> = kinds_in_use(cx.equipment.kind(None), cx.features.kinds).collect();
    let about_site = |answer: &dyn Fn(&Lowering, Option<SiteType>) -> Int| {
        kinds.iter().fold(Int::from(0), |other, &kind| index.equals(kind as i32).choose(answer(cx, Some(kind)), other))
    };
    let blind = |cx: &Lowering, data, kind| {
        Int::sum_of(
            (1..=cx.equipment.players)
                .map(|player| cx.pieces.is_hidden(data, kind, &site, &level, &player.into()).choose(1 << player, 0)),
        )
    };
    let mut answers = vec![
        about_site(&|cx, kind| {
            if cx.features.stacks {
                cx.pieces.height(kind, &site)
            } else {
                cx.pieces.what(kind, &site).differs(0).to_int()
            }
        }),
        about_site(&|cx, kind| cx.pieces.what_at(kind, &site, &level)),
        about_site(&|cx, kind| if cx.features.stacks { 1.into() } else { cx.pieces.count(kind, &site) }),
        about_site(&|cx, kind| cx.pieces.mark_at(Mark::State, kind, &site, &level)),
        about_site(&|cx, kind| cx.pieces.mark_at(Mark::Value, kind, &site, &level)),
        about_site(&|cx, kind| cx.pieces.mark_at(Mark::Rotation, kind, &site, &level)),
        about_site(&|cx, kind| {
            Bool::from(cx.features.large_pieces).and(cx.pieces.is_empty(kind, &site).negated()).to_int()
        }),
        about_site(&|cx, kind| blind(cx, None, kind)),
    ];
    let secrets = [
        HiddenData::What,
        HiddenData::Who,
        HiddenData::Count,
        HiddenData::State,
        HiddenData::Value,
        HiddenData::Rotation,
    ];
    answers.extend(secrets.map(|data| about_site(&|cx, kind| blind(cx, Some(data), kind))));
    let dice =
        cx.equipment.die_sites().into_iter().map(|die| die.pips(&cx.pieces.mark(Mark::State, None, &die.site.into())));
    let pips = index.switch(dice.chain([0.into()]));
    let score = if cx.features.scores { cx.state.scores.load(&index) } else { 0.into() };
    let endings = cx.state.endings.get().times(2).plus(cx.state.reached_limit.get().to_int());
    answers.extend([score, pips, index.switch(gauges.into_iter().chain([0.into()])), endings]);
    Function::entry(Entry::Observe, params.map(Var::from).into(), question.switch(answers).into_ir())
}

/// A match answers this one question itself.
pub(crate) fn asks_for_subgame(question: Var) -> Expr {
    question.get().equals(Question::Subgame as i64)
}
