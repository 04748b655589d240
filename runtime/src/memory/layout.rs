//! The part of memory that all entries share: the machine's own registers, the position, and the ports.
//!
//! It depends on the program alone, so a position saved on one back end loads on the other.

use std::collections::BTreeSet;
use std::ops::Range;

use ludc_ir::{Class, Expr, MAX_ARGUMENTS, Op, Program, SiteSet, Type, Var, VarInfo};
use rustc_hash::FxHashMap;

use super::{SET_WIDTHS, Slot};
use crate::error::{Error, MAX_SITES};

/// What a word of memory is used for, which tells the JIT whether it may live elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    /// Never written.
    Constant,
    /// An integer or a flag, only ever reached through its slot.
    Scalar,
    /// A word of a set, likewise.
    Set,
    /// Reached through an address, or by more than one function.
    Block,
}

/// A list has room for at least so many items, and for more in a game that remembers values from move to move.
pub(crate) const USUAL_ITEMS: usize = 1_024;
const REMEMBERED_ITEMS: usize = 65_536;

pub(crate) struct Layout {
    pub sites: usize,
    /// The words of a set.
    pub set_words: usize,
    /// The most items of a list. A list is its length in one word, then its items in 32 bits each.
    pub list_capacity: usize,
    /// The most arguments of any move.
    pub arguments: usize,
    /// For each die, the face that it must show, or -1.
    pub dice: Range<usize>,
    /// The variables of the position, but for its lists.
    pub position: Range<usize>,
    /// Those variables, in the order of their words.
    pub fixed: Vec<Var>,
    /// The lists of the position.
    pub lists: Vec<Slot>,
    pub globals: FxHashMap<Var, Slot>,
    /// What memory holds before the game is set up.
    pub image: Vec<u64>,
}

impl Layout {
    /// The state of the random number generator.
    pub const RANDOM: Slot = Slot(0);
    /// The batches in the buffer of moves.
    pub const BATCHES: Slot = Slot(1);
    /// The moves in those batches.
    pub const MOVES: Slot = Slot(2);
    /// One more than the batch of the move last drawn, or zero. That move stays in the buffer until the next draw,
    /// because most often there is none.
    pub const DRAWN_BATCH: Slot = Slot(3);
    pub const DRAWN_SITE: Slot = Slot(4);
    /// The recursive calls under way.
    pub const DEPTH: Slot = Slot(5);
    /// For machine code: the address of the scratch, that of the buffer of moves, and the number one.
    pub const SCRATCH: Slot = Slot(6);
    pub const BUFFER: Slot = Slot(7);
    pub const ONE: Slot = Slot(8);
    /// The steps of work that the move under way may still take.
    pub const WORK_LEFT: Slot = Slot(9);
    /// The address of an `AtomicBool`, by which another thread can stop a playout.
    pub const CANCELLED: Slot = Slot(10);
    /// For machine code: a zero that Cranelift cannot see through.
    pub const ZERO: Slot = Slot(11);
    /// For machine code: the address of the unit that it was made from.
    pub const UNIT: Slot = Slot(12);
    /// The bits of the next random number.
    pub const RANDOM_BITS: Slot = Slot(13);
    /// The arguments of the move last drawn.
    pub const DRAWN: Slot = Slot(14);
    /// Room for a set, which takes the writes that must do nothing.
    pub const SINK: Slot = Slot(Self::DRAWN.0 + MAX_ARGUMENTS as u32);

    pub fn of(program: &Program) -> Result<Self, Error> {
        let sites = program.sites;
        let set_words = SET_WIDTHS.into_iter().find(|words| words * 64 >= sites).ok_or(Error::TooManySites(sites))?;
        debug_assert!(sites <= MAX_SITES);
        let (mut mentioned, mut arguments, mut dice) = (BTreeSet::new(), 0, 0);
        let mut least_capacity = USUAL_ITEMS;
        for function in &program.functions {
            mentioned.extend(function.body.reads().iter().chain(function.body.writes().iter()));
            function.body.visit(&mut |expr| match *expr.op() {
                Op::Emit(_) => arguments = arguments.max(expr.args().len()),
                Op::EmitAll { .. } => arguments = arguments.max(expr.args().len() - 1),
                Op::Intrinsic(ludc_ir::Intrinsic::Append(_)) => least_capacity = REMEMBERED_ITEMS,
                Op::Roll(die) => dice = dice.max(die as usize + 1),
                _ => {}
            });
        }

        let mut layout = Self {
            sites,
            set_words,
            list_capacity: (16 * sites).max(least_capacity),
            arguments,
            dice: 0..0,
            position: 0..0,
            fixed: Vec::new(),
            lists: Vec::new(),
            globals: FxHashMap::default(),
            image: Vec::new(),
        };
        layout.append(&[0; Self::SINK.0 as usize]);
        layout.image[Self::ONE.index()] = 1;
        super::random::start(&mut layout.image, 0);
        layout.append(&vec![0; set_words]);
        layout.dice = layout.append(&vec![u64::MAX; dice]);

        let is_fixed_state = |var: &Var| var.class == Class::State && var.ty != Type::Ints;
        let globals = mentioned.into_iter().filter(|var| matches!(var.class, Class::State | Class::Port));
        let (fixed, others): (Vec<_>, Vec<_>) = globals.partition(is_fixed_state);
        fixed.iter().for_each(|&var| layout.declare(&program.vars[var]));
        layout.position = layout.dice.end..layout.image.len();
        layout.fixed = fixed;
        others.iter().for_each(|&var| layout.declare(&program.vars[var]));
        layout.lists = others.iter().filter(|var| var.class == Class::State).map(|var| layout.globals[var]).collect();
        Ok(layout)
    }

    /// The length that the budget of work allows for in advance. A longer list pays for itself as it is read.
    pub fn usual_list_length(&self) -> usize {
        (16 * self.sites).max(USUAL_ITEMS)
    }

    fn append(&mut self, words: &[u64]) -> Range<usize> {
        let start = self.image.len();
        self.image.extend(words);
        start..self.image.len()
    }

    fn declare(&mut self, info: &VarInfo) {
        let words = self.append(&self.initial(info));
        self.globals.insert(info.var, Slot(words.start as u32));
    }

    /// The words of a variable that has not been assigned yet.
    pub fn initial(&self, info: &VarInfo) -> Vec<u64> {
        match info.var.ty {
            Type::Bool | Type::Int => vec![info.initial as u64],
            Type::Array => pack(std::iter::repeat_n(info.initial as i32, info.len).chain([0]), info.width),
            _ => vec![0; self.words_of(info)],
        }
    }

    /// The constants that a global holds in a machine's memory.
    pub fn read(&self, info: &VarInfo, memory: &[u64]) -> Vec<Expr> {
        let Some(slot) = self.globals.get(&info.var) else { return Vec::new() };
        let words = &memory[slot.index()..][..self.words_of(info)];
        let set = |words: &[u64]| -> Expr {
            (0..self.sites).filter(|site| words[site / 64] >> (site % 64) & 1 == 1).collect::<SiteSet>().into()
        };
        match info.var.ty {
            Type::Unit => vec![Expr::unit()],
            Type::Bool => vec![(words[0] != 0).into()],
            Type::Int => vec![(words[0] as i64).into()],
            Type::Sites => vec![set(words)],
            Type::Ints => vec![Expr::ints((0..words[0] as usize).map(|at| unpack(&words[1..], 4, at)))],
            Type::Array => (0..info.len).map(|at| unpack(words, info.width, at).into()).collect(),
            Type::SitesArray => words.chunks(self.set_words).take(info.len).map(set).collect(),
        }
    }

    /// Whether these words are a value that the program can give the variable, which is no list.
    pub fn can_hold(&self, info: &VarInfo, words: &[u64]) -> bool {
        let is_set = |set: &[u64]| {
            let last = set.iter().rposition(|&word| word != 0);
            last.is_none_or(|last| 64 * (last + 1) - set[last].leading_zeros() as usize <= self.sites)
        };
        match info.var.ty {
            Type::Bool => words[0] <= 1,
            Type::Int => info.bounds.holds(words[0] as i64),
            Type::Sites | Type::SitesArray => words.chunks(self.set_words).all(is_set),
            Type::Array => {
                let element = |at: usize| unpack(words, info.width, at);
                (0..info.len).all(|at| info.bounds.holds(element(at).into())) && element(info.len) == 0
            }
            Type::Unit | Type::Ints => true,
        }
    }

    pub fn words_of(&self, info: &VarInfo) -> usize {
        match info.var.ty {
            Type::Array => ((info.len + 1) * info.width).div_ceil(8),
            Type::SitesArray => (info.len + 1) * self.set_words,
            ty => self.words(ty),
        }
    }

    pub fn words(&self, ty: Type) -> usize {
        match ty {
            Type::Unit | Type::Bool | Type::Int => 1,
            Type::Sites => self.set_words,
            Type::Ints => 1 + self.list_capacity.div_ceil(2),
            Type::Array | Type::SitesArray => panic!("an array can only be indexed, or copied from a variable"),
        }
    }

    /// The words of one batch in the buffer of moves: the number of moves before it, its header, its arguments and its
    /// sites.
    pub fn batch_words(&self) -> usize {
        2 + self.arguments + self.set_words
    }
}

impl Storage {
    pub fn of(ty: Type) -> Self {
        match ty {
            Type::Unit | Type::Bool | Type::Int => Self::Scalar,
            Type::Sites => Self::Set,
            Type::Ints | Type::Array | Type::SitesArray => Self::Block,
        }
    }
}

/// Integers of `width` bytes each, as words.
pub(crate) fn pack(items: impl Iterator<Item = i32>, width: usize) -> Vec<u64> {
    const { assert!(cfg!(target_endian = "little"), "arrays are laid out for little-endian processors") };
    let mut bytes: Vec<u8> = items.flat_map(|item| item.to_le_bytes().into_iter().take(width)).collect();
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
}

/// One of the integers that [`pack`] packed.
pub(crate) fn unpack(words: &[u64], width: usize, index: usize) -> i32 {
    let (start, bits) = (index * width * 8, width * 8);
    ((words[start / 64] << (64 - bits - start % 64)) as i64 >> (64 - bits)) as i32
}
