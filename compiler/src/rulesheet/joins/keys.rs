//! Constant tables that are looked up by the values of several variables, each of which is the number of a term.

use indexmap::IndexSet;
use ludc_ir::{Expr, Table};
use rustc_hash::FxBuildHasher;

use crate::rulesheet::terms::Value;
use crate::rulesheet::{Fallible, too_large};

const MAX_ENTRIES: usize = 16_000_000;

/// Makes tables, and keeps count of their size.
#[derive(Default)]
pub(super) struct Tables {
    entries: usize,
}

impl Tables {
    fn reserve(&mut self, entries: usize) -> Fallible<()> {
        self.entries = self.entries.saturating_add(entries);
        if self.entries > MAX_ENTRIES { Err(too_large("entries in its tables", MAX_ENTRIES)) } else { Ok(()) }
    }

    /// The item with this index, or `default` outside the list.
    pub fn item(&mut self, name: &str, items: Vec<i32>, default: i32, index: &Expr) -> Fallible<Expr> {
        self.reserve(items.len())?;
        Ok(Table::of_ints(name, items, default).lookup(index))
    }

    /// The number that stands with the key that `given` spells, or -1. The keys differ, and all have its length.
    ///
    /// They make a trie, with a table for each level. Node 0 of a level is where a key that is missing goes.
    pub fn find(&mut self, entries: &[(&[Value], i32)], given: &[Expr]) -> Fallible<Expr> {
        let (mut nodes, mut count, mut node) = (vec![0; entries.len()], 1, Expr::from(0));
        let Some(&(_, only)) = entries.first() else { return Ok((-1).into()) };
        for (level, value) in given.iter().enumerate() {
            let values: IndexSet<usize, FxBuildHasher> = entries.iter().map(|entry| entry.0[level].0).collect();
            let (least, most) = values.iter().fold((usize::MAX, 0), |(least, most), &at| (least.min(at), most.max(at)));
            // The first level is indexed by the value itself. In the others, column 0 is for a value that no key has.
            let width = if level == 0 { most + 1 - least } else { values.len() + 1 };
            let column =
                |at: usize| if level == 0 { at - least } else { values.get_index_of(&at).map_or(0, |at| at + 1) };
            self.reserve(width.saturating_mul(count))?;
            let is_last = level + 1 == given.len();
            let missing = if is_last { -1 } else { 0 };
            let mut table = vec![missing; width * count];
            count = 1;
            for ((key, number), node) in entries.iter().zip(&mut nodes) {
                let cell = &mut table[*node * width + column(key[level].0)];
                if is_last {
                    *cell = *number;
                } else if *cell == missing {
                    (*cell, count) = (count as i32, count + 1);
                }
                *node = *cell as usize;
            }
            let mut index = value.minus(least);
            if level > 0 {
                let mut columns = vec![0; most + 1 - least];
                values.iter().for_each(|&at| columns[at - least] = column(at) as i32);
                index = node.times(width).plus(self.item("column", columns, 0, &index)?);
            }
            node = Table::of_ints("key", table, missing).lookup(index);
        }
        Ok(if given.is_empty() { only.into() } else { node })
    }
}
