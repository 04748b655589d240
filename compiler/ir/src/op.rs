//! The operations. Each one's operands are listed in square brackets.

use std::sync::Arc;

use crate::{Bounds, Connection, FunctionId, IntTable, Lines, Rays, Relation, SiteSet, Source, Table, Type, Var};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Unit,
    Bool(bool),
    Int(i64),
    Sites(SiteSet),
    Ints(Arc<[i32]>),

    Get(Var),
    /// `[value]`
    Set(Var),
    /// `[index]`. Outside the array it gives zero, or no sites.
    Load(Var),
    /// `[index, value]`. Outside the array it does nothing.
    Store(Var),
    /// `[value]`: the indexes at which an array, indexed by site, holds the value.
    SitesWith(Var),
    /// `[value]`: likewise, those at which it holds more than the value.
    SitesAbove(Var),
    /// `[value, body]`
    Let(Var),
    /// `[value]`: gives the value, and keeps it in the variable for the rest of the enclosing branch or loop body.
    Keep(Var),
    /// A promise, for the optimiser, that the variable holds this value here.
    Assume(Var, i64),

    /// `[statement…, value]`
    Seq,
    /// `[condition, then, else]`
    If,
    /// `[index, case…]`. The last case also serves every index that has none.
    Switch,
    /// `[sites or ints, body]`. The collection is evaluated once; sites come in ascending order.
    For(Var),
    /// `[start, end, body]`, the end left out.
    Range(Var),
    /// `[body]`, repeated until a break. The number is a promise of the most rounds, which spares it the
    /// [`Spend`](Self::Spend) that any other such loop gets.
    Loop(Option<u32>),
    /// `[body]`: the value of the body, or of a break to this label.
    Block(Var),
    /// `[value]`
    Break(Var),
    /// `[argument…]`. A function may read the position, but leaves it as it was.
    Call(Callee),
    /// `[body]`: gives the body's value, then undoes its changes to the position.
    Try,
    /// A hint that the branch which it starts is seldom taken.
    Seldom,
    /// Stops play with an error. This is an effect: a pass must keep it, and keep it in order with other effects.
    Fault(Arc<Fault>),
    /// Counts so many steps against the budget of work of one move, and stops play at this rule if none is left. Only
    /// the runtime adds it.
    Spend(u32, Source),
    /// `[body]`: gives the body's value. Machine code hands the body to the VM. It holds no break to outside it, and only
    /// the runtime adds it.
    Interpreted,
    /// Marks where a playout starts another move, which gets a budget of its own.
    NewMove,

    /// Whether the code runs as machine code. It may only choose between ways to get the same result.
    IsNative,
    /// `[bool]`
    Not,
    /// `[bool, bool]`; the second is evaluated only if it matters.
    And,
    /// `[bool, bool]`, likewise.
    Or,
    /// `[int, int]`. The comparisons for equality also take two flags.
    Binary(Binary),
    /// `[condition, then, else]`: like `If`, but works out both values and does not branch.
    Select,
    /// `[int]`: gives the integer, with a promise that it is within these bounds. The promise may rest on the tests
    /// before it, so it is not speculable. Machine code checks it, and then relies on it.
    Within(Bounds),
    /// `[index]`
    Lookup(Table<IntTable>),
    /// `[count]`: uniform in `0..count`.
    Random,
    /// `[faces]`: like `Random`, unless the host has forced the face of this die.
    Roll(u32),

    /// `[index]`. Outside the table it gives no sites.
    Row(Table<Relation>),
    /// `[site]`. For a number that is no site, it gives no sites.
    Single,
    /// `[sites, sites]`
    Union,
    /// `[sites, sites]`
    Intersect,
    /// `[sites, sites]`
    Without,
    /// `[sites]`, each with a constant added to its number. The result may hold numbers that are no site, so it must
    /// be masked, before or after.
    Shift(i32),
    /// `[sites, condition]`: the sites for which the condition holds.
    Filter(Var),
    /// `[sites, site]`
    Contains,
    /// `[sites]`: whether there is one.
    Any,
    /// `[sites]`
    Count,
    /// `[sites, n]`: the site with `n` sites below it, or -1.
    Nth,
    /// `[sites, n]`: like `Nth`, with a promise that there is such a site. It is treated as `Within` is.
    Pick,

    Intrinsic(Intrinsic),

    /// `[`each [`MoveField`]`]`: offers one move. Its operands are not evaluated here: whatever consumes the
    /// generator puts code of its own in this place. A move that is no `decision` has no label of its own.
    Yield {
        decision: bool,
        source: Source,
    },
    /// `[body]`: within a move's actions, marks a change to the position. What stands outside these marks is worked
    /// out on the position before the move. Lowering removes them. A second operand is the same change with marks of
    /// its own, for when an earlier action has changed what the first would read.
    Act,
    /// `[condition]`: a costly test of one move, which may wait until that move has been drawn.
    Deferred,
    /// `[argument…]`: adds a move, which the effect with this index will play.
    Emit(u32),
    /// `[sites, argument…]`: adds a move for each site. The site is added to each argument whose bit is in `moving`.
    /// In a playout a word may stand for the sites: each of its bits is then a move.
    EmitAll {
        effect: u32,
        moving: u32,
    },
    /// Forgets the moves added so far.
    ClearMoves,
    /// Takes one of the moves away, each as likely as any other. Gives its effect, or -1 if there is none.
    Draw,
    /// An argument of the move last drawn.
    Drawn(u32),
}

/// What a call must know of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    pub id: FunctionId,
    pub result: Type,
    /// Whether the function, or one that it calls, holds an [`Op::Fault`].
    pub may_fault: bool,
}

impl Callee {
    pub fn new(id: FunctionId, body: &crate::Expr) -> Self {
        Self { id, result: body.ty(), may_fault: body.may_fault() }
    }
}

/// The operands of [`Op::Yield`], in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveField {
    /// A [`MoveKind`](crate::MoveKind). With the next three, it is how the move reads.
    Kind,
    LabelFrom,
    LabelTo,
    /// The piece, or whatever else the kind of move names.
    LabelWhat,
    /// What `(last From)` will be.
    From,
    /// What `(last To)` will be.
    To,
    /// The actions, with their [`Op::Act`] marks.
    Actions,
    /// The consequences, which see the position after the actions.
    Then,
}

/// An error that only shows in play, such as a rule that never ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub message: String,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    BitAnd,
    BitOr,
    Shl,
    Shr,
    /// Folds the second operand into the 64-bit hash that is the first.
    Mix,
    /// How many bits two words share.
    Ones,
    /// The index of the bit of a word that has so many bits below it, or 64.
    NthOne,
    Eq,
    Ne,
    Lt,
    Le,
}

impl Binary {
    pub const MIX_SALT: u64 = 0x2d35_8dcc_aa6c_78a5;
    pub const MIX_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

    /// The one meaning of the operation, for the constant folder and the back ends alike.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        let (x, y) = (a as i32, b as i32);
        match self {
            Self::Add => x.wrapping_add(y).into(),
            Self::Sub => x.wrapping_sub(y).into(),
            Self::Mul => x.wrapping_mul(y).into(),
            Self::Div => x.checked_div(y).unwrap_or(0).into(),
            Self::Rem => x.checked_rem(y).unwrap_or(0).into(),
            Self::Pow => (f64::from(x).powi(y) as i32).into(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::Shl => x.wrapping_shl(y as u32).into(),
            Self::Shr => x.wrapping_shr(y as u32).into(),
            Self::Mix => {
                let product = u128::from((a ^ b) as u64 ^ Self::MIX_SALT) * u128::from(Self::MIX_FACTOR);
                (product >> 64) as i64 ^ product as i64
            }
            Self::Ones => (a & b).count_ones().into(),
            Self::NthOne => nth_one(a as u64, b as u64).into(),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le)
    }
}

fn nth_one(word: u64, mut n: u64) -> u32 {
    if n >= word.count_ones().into() {
        return u64::BITS;
    }
    let mut index = 0;
    for half in [32, 16, 8, 4, 2, 1] {
        let below = u64::from((word >> index & ((1 << half) - 1)).count_ones());
        (index, n) = std::hint::select_unpredictable(n >= below, (index + half, n.wrapping_sub(below)), (index, n));
    }
    index
}

/// How the pieces along a line are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LineRule {
    /// A longer line does not count.
    pub exact: bool,
    /// A gap ends the line.
    pub contiguous: bool,
}

/// An operation that is one Rust function, called by both back ends. None has an effect, but for the fault of `Append`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// `[sites]`: the union of their rows.
    Neighbours(Table<Relation>),
    /// `[seeds, within]`: the seeds, and all that can be reached from them by steps to sites of `within`.
    Flood(Table<Relation>),
    /// `[seeds, within, targets]`: the seeds for which a target is one step from what `Flood` finds from that seed.
    Reaches(Table<Relation>),
    /// `[seeds, within, targets, most]`: how many targets are one step from what `Flood` finds, or `most` if that is less.
    Touches(Table<Relation>),
    /// `[sites]`: the size of each connected group, in the order of their lowest sites.
    GroupSizes(Table<Relation>),
    /// `[sites]`: the size of the largest connected group, or zero.
    LargestGroup(Table<Relation>),
    /// `[ints, ints]`: compares two lists, each sorted from the largest down, a missing item being zero. The first
    /// difference decides: 1 if the first list is ahead, -1 if the second is, else 0.
    Cascade,
    /// `[site, sites]`: whether the site's group within the sites meets the goal.
    Connects(Table<Connection>),
    /// `[site, open]`: along each ray, the open sites up to the first that is not open, and that one too.
    Slide(Table<Rays>),
    /// `[site, between, ends]`: along each ray, the unbroken run of `between`, if a site of `ends` follows it.
    Flank(Table<Rays>),
    /// `[between, ends]`: the sites for which `Flank` finds something.
    Flankers(Table<Rays>),
    /// `[site, sites, length]`: whether the site and some of the sites make a line of that length.
    Line(Table<Lines>, LineRule),

    /// `[sites, first, length]`: a word with a bit for each of so many sites. The two numbers are constants, and the
    /// sites lie in one word of the set.
    Field,
    /// `[index]`: a word with a bit for each member of a row, all of which are below 64. Outside the table it is zero.
    Word(Table<Relation>),

    /// `[ints]`
    Length,
    /// `[ints, index]`, or -1 outside the list.
    Item,
    /// `[ints, value]`: its first index, or -1.
    Find,
    /// `[ints]`: the largest item, or -1 if there is none.
    Largest,
    /// `[ints, value]`: the list with one more item.
    Push,
    /// `[ints, value]`: `Push` for a list that the author can fill. A full list is a fault at this rule.
    Append(Source),
    /// `[ints, index]`: the list without that item.
    RemoveItem,
    /// `[ints, index, value]`: the list with that item replaced.
    ReplaceItem,
    /// `[ints, ints]`: the first list, then each item of the second that it did not hold so far.
    Merge,

    /// `[hash, anything]`: folds a set, a list or an array into a hash.
    Hash,
    /// `[length, hash]`: makes the hash the entry after the first `length` of the game's history, and gives the new
    /// length. Only a length kept in the position gives the entries meaning, so this counts as having no effect.
    Remember,
    /// `[start, length, hash]`: whether the hash is among those entries of the history.
    Seen,
}

impl Intrinsic {
    /// The name in the IR's text, the types of the operands (`Unit` stands for any), and the type of the result.
    pub fn signature(&self) -> (&'static str, &'static [Type], Type) {
        use Type::{Bool, Int, Ints, Sites, Unit};
        match self {
            Self::Neighbours(_) => ("neighbours", &[Sites], Sites),
            Self::Flood(_) => ("flood", &[Sites, Sites], Sites),
            Self::Reaches(_) => ("reaches", &[Sites, Sites, Sites], Sites),
            Self::Touches(_) => ("touches", &[Sites, Sites, Sites, Int], Int),
            Self::GroupSizes(_) => ("group_sizes", &[Sites], Ints),
            Self::LargestGroup(_) => ("largest_group", &[Sites], Int),
            Self::Cascade => ("cascade", &[Ints, Ints], Int),
            Self::Connects(_) => ("connects", &[Int, Sites], Bool),
            Self::Slide(_) => ("slide", &[Int, Sites], Sites),
            Self::Flank(_) => ("flank", &[Int, Sites, Sites], Sites),
            Self::Flankers(_) => ("flankers", &[Sites, Sites], Sites),
            Self::Line(_, LineRule { contiguous: false, .. }) => ("broken_line", &[Int, Sites, Int], Bool),
            Self::Line(_, LineRule { exact: true, .. }) => ("exact_line", &[Int, Sites, Int], Bool),
            Self::Line(..) => ("line", &[Int, Sites, Int], Bool),
            Self::Field => ("field", &[Sites, Int, Int], Int),
            Self::Word(_) => ("word", &[Int], Int),
            Self::Length => ("length", &[Ints], Int),
            Self::Item => ("item", &[Ints, Int], Int),
            Self::Find => ("find", &[Ints, Int], Int),
            Self::Largest => ("largest", &[Ints], Int),
            Self::Push | Self::Append(_) => ("push", &[Ints, Int], Ints),
            Self::RemoveItem => ("remove_item", &[Ints, Int], Ints),
            Self::ReplaceItem => ("replace_item", &[Ints, Int, Int], Ints),
            Self::Merge => ("merge", &[Ints, Ints], Ints),
            Self::Hash => ("hash", &[Int, Unit], Int),
            Self::Remember => ("remember", &[Int, Int], Int),
            Self::Seen => ("seen", &[Int, Int, Int], Bool),
        }
    }

    /// The name and fingerprint of the table that the operation reads.
    pub fn table(&self) -> Option<(&str, u64)> {
        match self {
            Self::Neighbours(table)
            | Self::Reaches(table)
            | Self::Touches(table)
            | Self::Flood(table)
            | Self::Word(table)
            | Self::GroupSizes(table)
            | Self::LargestGroup(table) => Some((table.name(), table.fingerprint())),
            Self::Slide(table) | Self::Flank(table) | Self::Flankers(table) => {
                Some((table.name(), table.fingerprint()))
            }
            Self::Connects(table) => Some((table.name(), table.fingerprint())),
            Self::Line(table, _) => Some((table.name(), table.fingerprint())),
            _ => None,
        }
    }
}

impl Op {
    /// The variable or label that is in scope in the last operand only.
    pub fn binder(&self) -> Option<Var> {
        match *self {
            Self::Let(var) | Self::For(var) | Self::Range(var) | Self::Filter(var) | Self::Block(var) => Some(var),
            _ => None,
        }
    }

    /// Whether the last operand may run many times.
    pub fn is_loop(&self) -> bool {
        matches!(self, Self::For(_) | Self::Range(_) | Self::Filter(_) | Self::Loop(_))
    }

    /// The variable or label that the operation names.
    pub fn var(&self) -> Option<Var> {
        match *self {
            Self::Get(var) | Self::Set(var) | Self::Load(var) | Self::Store(var) => Some(var),
            Self::SitesWith(var) | Self::SitesAbove(var) => Some(var),
            Self::Keep(var) | Self::Assume(var, _) | Self::Break(var) => Some(var),
            _ => self.binder(),
        }
    }

    /// The same operation on another variable or label, if it names one.
    pub fn with_var(&self, rename: impl FnOnce(Var) -> Var) -> Self {
        match *self {
            Self::Get(var) => Self::Get(rename(var)),
            Self::Set(var) => Self::Set(rename(var)),
            Self::Load(var) => Self::Load(rename(var)),
            Self::Store(var) => Self::Store(rename(var)),
            Self::SitesWith(var) => Self::SitesWith(rename(var)),
            Self::SitesAbove(var) => Self::SitesAbove(rename(var)),
            Self::Let(var) => Self::Let(rename(var)),
            Self::Keep(var) => Self::Keep(rename(var)),
            Self::Assume(var, value) => Self::Assume(rename(var), value),
            Self::For(var) => Self::For(rename(var)),
            Self::Range(var) => Self::Range(rename(var)),
            Self::Filter(var) => Self::Filter(rename(var)),
            Self::Block(var) => Self::Block(rename(var)),
            Self::Break(var) => Self::Break(rename(var)),
            _ => self.clone(),
        }
    }
}
