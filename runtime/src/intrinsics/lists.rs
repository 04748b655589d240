//! Lists of integers. An edit whose result goes back to the same slot copies nothing.

use std::cmp::Reverse;

use ludc_ir::Binary;

use super::{Recipe, Routine};
use crate::memory::{Layout, Memory, Slot, USUAL_ITEMS};

/// Pays for going through a list so many `times`, if it is longer than the budget has allowed for.
#[inline(always)]
fn pay(memory: &mut Memory, list: Slot, times: usize) {
    let length = memory.list(list).len();
    if length > USUAL_ITEMS {
        memory.put(Layout::WORK_LEFT, memory.int(Layout::WORK_LEFT) - (length * times / 16) as i64);
    }
}

/// Makes `dst` a copy of `list`, and gives its length. Only a constant can be longer than `capacity`; it is cut.
#[inline(always)]
fn adopt(memory: &mut Memory, dst: Slot, list: Slot, capacity: usize) -> usize {
    let length = memory.list(list).len().min(capacity);
    if dst != list {
        pay(memory, list, 1);
        memory.copy_words(dst.plus(1), list.plus(1), length.div_ceil(2));
        memory.put(dst, length as i64);
    }
    length
}

/// Tells whether there was room.
#[inline(always)]
fn append(memory: &mut Memory, list: Slot, item: i32, capacity: usize) -> bool {
    let length = memory.list(list).len();
    let Some(place) = memory.list_room(list, capacity).get_mut(length) else { return false };
    *place = item;
    memory.put(list, length as i64 + 1);
    true
}

pub(crate) fn copy(dst: Slot, list: Slot, capacity: usize) -> Routine {
    Routine::plain(&[], move |mut memory, _, _| adopt(&mut memory, dst, list, capacity) as i64)
}

/// Returns whether there was room.
pub(crate) fn push(dst: Slot, list: Slot, value: Slot, capacity: usize) -> Routine {
    Routine::plain(&[value], move |mut memory, _, _| {
        let item = memory.int(value) as i32;
        adopt(&mut memory, dst, list, capacity);
        append(&mut memory, dst, item, capacity).into()
    })
    .or_inline((dst == list).then_some(Recipe::Push { list, capacity }))
}

/// Returns whether there was room. `extra` is not `dst`.
pub(crate) fn merge(dst: Slot, list: Slot, extra: Slot, capacity: usize) -> Routine {
    Routine::plain(&[], move |mut memory, _, _| {
        adopt(&mut memory, dst, list, capacity);
        let fitted = (0..memory.list(extra).len()).all(|at| {
            let item = memory.list(extra)[at];
            memory.list(dst).contains(&item) || append(&mut memory, dst, item, capacity)
        });
        let searches = memory.list(extra).len();
        pay(&mut memory, dst, searches);
        fitted.into()
    })
}

pub(crate) fn remove(dst: Slot, list: Slot, index: Slot, capacity: usize) -> Routine {
    Routine::plain(&[index], move |mut memory, _, _| {
        let (index, length) = (memory.int(index) as usize, adopt(&mut memory, dst, list, capacity));
        if index < length {
            pay(&mut memory, dst, 1);
            memory.list_room(dst, capacity).copy_within(index + 1..length, index);
            memory.put(dst, length as i64 - 1);
        }
        0
    })
}

pub(crate) fn replace(dst: Slot, list: Slot, index: Slot, value: Slot, capacity: usize) -> Routine {
    Routine::plain(&[index, value], move |mut memory, _, _| {
        let (index, item) = (memory.int(index) as usize, memory.int(value) as i32);
        if index < adopt(&mut memory, dst, list, capacity) {
            memory.list_room(dst, capacity)[index] = item;
        }
        0
    })
}

pub(crate) fn find(list: Slot, value: Slot) -> Routine {
    Routine::plain(&[value], move |mut memory, _, _| {
        pay(&mut memory, list, 1);
        let value = memory.int(value);
        memory.list(list).iter().position(|&item| i64::from(item) == value).map_or(-1, |at| at as i64)
    })
}

pub(crate) fn largest(list: Slot) -> Routine {
    Routine::plain(&[], move |mut memory, _, _| {
        pay(&mut memory, list, 1);
        memory.list(list).iter().copied().max().unwrap_or(-1).into()
    })
}

pub(crate) fn cascade(a: Slot, b: Slot) -> Routine {
    Routine::plain(&[], move |mut memory, scratch, _| {
        [a, b].into_iter().for_each(|list| pay(&mut memory, list, 16));
        scratch.items.clear();
        [a, b].into_iter().for_each(|list| scratch.items.extend_from_slice(memory.list(list)));
        let (a, b) = scratch.items.split_at_mut(memory.list(a).len());
        [&mut *a, &mut *b].into_iter().for_each(|items| items.sort_unstable_by_key(|&item| Reverse(item)));
        let mut orders = (0..a.len().max(b.len())).map(|at| a.get(at).unwrap_or(&0).cmp(b.get(at).unwrap_or(&0)));
        orders.find(|order| order.is_ne()).map_or(0, |order| order as i64)
    })
}

pub(crate) fn hash(hash: Slot, list: Slot) -> Routine {
    Routine::plain(&[hash], move |mut memory, _, _| {
        pay(&mut memory, list, 16);
        let start = Binary::Mix.apply(memory.int(hash), memory.int(list));
        memory.list(list).iter().fold(start, |hash, &item| Binary::Mix.apply(hash, item.into()))
    })
}
