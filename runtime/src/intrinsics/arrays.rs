//! The operations on a whole array.

use ludc_ir::Binary;

use super::{Recipe, Routine};
use crate::memory::{Array, Slot};

/// The first elements of an array.
#[derive(Clone, Copy)]
pub(crate) struct Elements {
    pub start: Slot,
    /// The bytes of each.
    pub width: usize,
    pub len: usize,
}

impl Elements {
    /// Whether the code for each vector of them is worth writing out.
    pub fn are_few(self) -> bool {
        self.len * self.width <= 512
    }

    fn array(self) -> Array {
        Array { start: self.start, len: self.len as u32 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Above,
}

/// The indexes of the elements that compare so with a value.
pub(crate) fn scan(dst: Slot, elements: Elements, comparison: Comparison, value: Slot, set_words: usize) -> Routine {
    let scan = Routine::new(
        &[value],
        #[inline(always)]
        move |mut memory, _, _| {
            let value = memory.int(value);
            for at in 0..set_words {
                let count = elements.len.saturating_sub(64 * at).min(64);
                let start = if count == 0 { elements.start } else { elements.start.plus(8 * at * elements.width) };
                let words = memory.words(start, (count * elements.width).div_ceil(8));
                *memory.word_mut(dst.plus(at)) = match elements.width {
                    1 => passing::<i8>(words, count, comparison, value),
                    2 => passing::<i16>(words, count, comparison, value),
                    _ => passing::<i32>(words, count, comparison, value),
                };
            }
            0
        },
    );
    scan.writing(dst).or_inline(elements.are_few().then_some(Recipe::Scan(elements, comparison)))
}

/// A bit for each of the first `count` elements in the words that passes.
#[inline(always)]
fn passing<T: bytemuck::Pod + Into<i64>>(words: &[u64], count: usize, comparison: Comparison, value: i64) -> u64 {
    let most = if comparison == Comparison::Equal { value } else { i64::MAX };
    let below = if comparison == Comparison::Equal { value.saturating_sub(1) } else { value };
    let passes = |element: T| (element.into() > below) & (element.into() <= most);
    let elements = bytemuck::cast_slice::<u64, T>(words)[..count].iter().enumerate();
    elements.fold(0, |found, (at, &element)| found | u64::from(passes(element)) << at)
}

/// Gives one value to the elements at the sites of a set.
pub(crate) fn fill(elements: Elements, sites: Slot, value: Slot) -> Routine {
    let fill = Routine::plain(&[sites, value], move |mut memory, _, _| {
        for site in 0..elements.len {
            if memory.int(sites.plus(site / 64)) >> (site % 64) & 1 == 1 {
                memory.put_element(elements.array(), elements.width as u8, site as i64, memory.int(value));
            }
        }
        0
    });
    fill.or_inline(Some(Recipe::Fill(elements)))
}

/// Adds the entries of a table, from the index `row` on, to the elements. All of those lie in the table.
pub(crate) fn add_row(elements: Elements, table: Slot, row: Slot) -> Routine {
    let add = Routine::plain(&[row], move |mut memory, _, _| {
        let (array, width, table) = (elements.array(), elements.width as u8, Array { start: table, len: u32::MAX });
        for at in 0..elements.len as i64 {
            let sum = memory.element(array, width, at) + memory.element(table, width, memory.int(row) + at);
            memory.put_element(array, width, at, sum);
        }
        0
    });
    add.or_inline(Some(Recipe::AddRow(elements, table)))
}

/// Folds a value of fixed size into a hash.
pub(crate) fn hash(hash: Slot, value: Slot, words: usize) -> Routine {
    Routine::plain(&[hash, value], move |memory, _, _| {
        memory.words(value, words).iter().fold(memory.int(hash), |hash, &word| Binary::Mix.apply(hash, word as i64))
    })
}
