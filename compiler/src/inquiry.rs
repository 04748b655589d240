//! Lowers an author's own expressions together with a game, for `ludc eval` and for test scripts.
//!
//! They are put after the game's text, where they can use its defines and options. So they mean just what they would
//! mean in its rules.

use ludc_grammar::{Code, Diagnostic, Node, Parsed};
use ludc_ir::typed::*;
use ludc_ir::{Class, Type};

use crate::check::{Arg, Lazy, check_one_of};
use crate::code::consume;
use crate::lower::{Lowering, Watcher, effects};
use crate::scope::Purpose;
use crate::signature::{Param, Shape};

/// The head of the forms in which expressions follow a game.
pub const QUESTION: &str = "question";

/// What is done with an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Use {
    /// It can be read in any position, where `Mover` is the player to move.
    Read,
    /// Its effects follow the start rules.
    Arrange,
    /// A test that is made after each move, as the end rules are. Its reading is 1 if it failed after the last.
    Watch,
    /// A number that is put in this variable after each move.
    Keep(String),
}

/// What an expression gives, and so how it is [read](crate::Rules::reading).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Test,
    Number,
    /// Each item is a site, and reads 1 if the region has it.
    Region,
    /// Item 0 is the length, and the numbers follow.
    List,
    /// Item 0 is how many there are, and the four parts of each one's label follow.
    Moves,
}

impl Kind {
    fn shape(self) -> &'static Shape {
        match self {
            Self::Test => &Bool::SHAPE,
            Self::Number => &Int::SHAPE,
            Self::Region => &Sites::SHAPE,
            Self::List => &Ints::SHAPE,
            Self::Moves => &Moves::SHAPE,
        }
    }
}

impl Use {
    fn kinds(&self) -> &'static [Kind] {
        match self {
            Self::Read => &[Kind::Test, Kind::Number, Kind::Region, Kind::List, Kind::Moves],
            Self::Arrange => &[Kind::Moves],
            Self::Watch => &[Kind::Test],
            Self::Keep(_) => &[Kind::Number],
        }
    }
}

/// It has one reading for each expression.
#[derive(Default)]
pub struct Inquiry {
    uses: Vec<Use>,
    /// Who moves first, in place of whoever the rules say.
    first_mover: Option<usize>,
    checked: Vec<(Kind, Arg)>,
    has_failed: Vec<Option<Variable<Int>>>,
}

impl Inquiry {
    /// The text to compile, and its watcher.
    pub fn new(text: &str, expressions: &[(Use, String)], first_mover: Option<usize>) -> (String, Self) {
        let (uses, written): (Vec<Use>, Vec<String>) = expressions.iter().cloned().unzip();
        (appended(text, &written), Self { has_failed: vec![None; uses.len()], uses, first_mover, checked: Vec::new() })
    }

    pub fn kind(&self, expression: usize) -> Kind {
        self.checked[expression].0
    }
}

pub(crate) fn appended(text: &str, expressions: &[String]) -> String {
    expressions.iter().fold(text.to_owned(), |text, expression| format!("{text}\n({QUESTION}\n{expression}\n)"))
}

/// The expressions that were [appended], unless one of them was not a single value.
pub(crate) fn asked_in(parsed: &Parsed, count: usize) -> Option<Vec<&Node>> {
    let forms = &parsed.strays[parsed.strays.len().checked_sub(count)?..];
    let inside = |form| match Node::children(form) {
        [only] if form.head() == Some(QUESTION) => Some(only),
        _ => None,
    };
    forms.iter().map(inside).collect()
}

impl Watcher for Inquiry {
    fn questions(&mut self, parsed: &Parsed, text: &str) -> Result<Vec<Arg>, Vec<Diagnostic>> {
        let not_one = || vec![Diagnostic::error(Code::WrongType, "it must be one expression, such as `(count Moves)`")];
        for (node, used) in asked_in(parsed, self.uses.len()).ok_or_else(not_one)?.into_iter().zip(&self.uses) {
            let shapes: Vec<_> = used.kinds().iter().map(|kind| kind.shape()).collect();
            let (index, arg) = check_one_of(node, &shapes, parsed, text)?;
            self.checked.push((used.kinds()[index], arg));
        }
        Ok(self.checked.iter().map(|(_, arg)| arg.clone()).collect())
    }

    fn after_start(&mut self, cx: &Lowering) -> Statement {
        let arrangements = self.checked.iter().zip(&self.uses).filter(|(_, used)| **used == Use::Arrange);
        let arranged = arrangements.map(|((_, arg), _)| cx.code.settle(&effects::staged(cx, &Lazy::new(arg))));
        let first = self.first_mover.map(Int::from);
        let turn =
            first.map(|first| seq([cx.state.next.set(cx.standings.successor(&first)), cx.state.mover.set(first)]));
        seq(arranged.chain(turn))
    }

    fn after_move(&mut self, cx: &Lowering) -> Statement {
        let mut steps = Vec::new();
        for (index, (_, arg)) in self.checked.iter().enumerate() {
            match &self.uses[index] {
                Use::Keep(name) => steps.push(cx.names.variable(Some(name)).set(cx.lower(&Lazy::<Int>::new(arg)))),
                Use::Watch => {
                    let new = || Variable::new(cx.code.vars_mut().add("has_failed", Type::Int, Class::State));
                    let has_failed = *self.has_failed[index].get_or_insert_with(new);
                    steps.push(has_failed.set(cx.lower(&Lazy::<Bool>::new(arg)).negated().to_int()));
                }
                Use::Read | Use::Arrange => {}
            }
        }
        seq(steps)
    }

    fn readings(&mut self, cx: &Lowering, item: &Int) -> Vec<Int> {
        let reading = |index: usize| {
            if self.uses[index] != Use::Read {
                return self.has_failed[index].map_or(0.into(), |has_failed| has_failed.get());
            }
            let (kind, arg) = &self.checked[index];
            let for_mover = |mover| read(&cx.in_turn(mover, Purpose::default()), *kind, arg, item);
            cx.state.mover.get().minus(1).switch((1..=cx.equipment.players).map(for_mover))
        };
        (0..self.uses.len()).map(reading).collect()
    }
}

fn read(cx: &Lowering, kind: Kind, arg: &Arg, item: &Int) -> Int {
    match kind {
        Kind::Test => cx.lower(&Lazy::<Bool>::new(arg)).to_int(),
        Kind::Number => cx.lower(&Lazy::<Int>::new(arg)),
        Kind::Region => cx.lower(&Lazy::<Sites>::new(arg)).contains(item).to_int(),
        Kind::List => item_of_list(cx, cx.lower(&Lazy::<Ints>::new(arg)), item),
        Kind::Moves => part_of_label(cx, &effects::inspected(cx, &Lazy::new(arg)), item),
    }
}

/// Item 0 is the length, and the numbers follow.
pub(crate) fn item_of_list(cx: &Lowering, list: Ints, item: &Int) -> Int {
    cx.code.bind("list", list, |list| item.equals(0).choose(list.length(), list.item(item.minus(1))))
}

fn part_of_label(cx: &Lowering, moves: &Moves, item: &Int) -> Int {
    const PARTS: i32 = 4;
    cx.code.local("listed", Int::from(0), |listed| {
        cx.code.block(|found| {
            let search = consume(moves, &mut |offer| {
                let (label, part) = (offer.label, item.minus(1).minus(listed.get().times(PARTS)));
                let is_wanted = part.at_least(0).and(part.less(PARTS));
                let answer = part.switch([label.kind, label.from, label.to, label.what]);
                seq([is_wanted.then(found.break_with(answer)), listed.increase(1)])
            });
            search.giving(listed.get())
        })
    })
}
