//! Lines through a site.

use ludc_ir::{Line, LineRule, Lines, Ray, Table};

use super::{CallSite, MaskTable, Recipe, Routine};
use crate::memory::Bits;

fn is_long_enough(rule: LineRule, count: i64, length: i64) -> bool {
    count == length || (!rule.exact && length >= 2 && count >= length)
}

/// The plain meaning, which serves any board.
fn walk<const W: usize>(lines: &Lines, rule: LineRule, site: usize, sites: &Bits<W>, length: i64) -> bool {
    let is_member = |site: &&u16| sites.contains(usize::from(**site));
    let count = |ray: &Ray| match rule.contiguous {
        true => ray.iter().take_while(is_member).count() as i64,
        false => ray.iter().filter(is_member).count() as i64,
    };
    let mut through = lines.0.get(site).into_iter().flatten();
    through.any(|line| is_long_enough(rule, 1 + count(&line.ahead) + count(&line.behind), length))
}

/// For each site, the other sites of each run of that length through it.
///
/// A site's own bit is in none of its masks, so rows are filled up with a mask that holds it, and the test leaves it out.
fn windows(lines: &Lines, length: usize) -> MaskTable {
    let through = |(site, lines): (usize, &Vec<Line>)| {
        let runs = |line: &Line| {
            let bits = |ray: &[u16]| ray.iter().fold(0u64, |mask, &site| mask | 1 << site);
            let run =
                |ahead: usize| Some(bits(line.ahead.get(..ahead)?) | bits(line.behind.get(..length - 1 - ahead)?));
            (0..length).filter_map(run).map(|mask| mask & !(1 << site)).collect::<Vec<_>>()
        };
        lines.iter().flat_map(runs).collect()
    };
    let rows: Vec<Vec<u64>> = lines.0.iter().enumerate().map(through).collect();
    MaskTable::new(&rows, rows.iter().map(Vec::len).max().unwrap_or(0).next_multiple_of(2), u64::MAX)
}

pub(super) fn line<const W: usize>(call: &mut CallSite, lines: &Table<Lines>, rule: LineRule) -> Routine {
    const MOST_INLINE: usize = 24;
    let (lines, [site, sites, length]) = (lines.clone(), call.operands());
    let known = call.args[2].as_int().filter(|length| W == 1 && rule.contiguous && (2..=64).contains(length));
    let Some(windows) = known.map(|length| windows(&lines, length as usize)) else {
        return Routine::plain(call.operands, move |memory, _, _| {
            walk::<W>(&lines, rule, memory.int(site) as usize, memory.set_ref(sites), memory.int(length)).into()
        });
    };
    let recipe = (!rule.exact && windows.per_site <= MOST_INLINE).then(|| Recipe::Windows(windows.clone()));
    let routine = Routine::new(
        call.operands,
        #[inline(always)]
        move |memory, _, _| {
            let (site, sites) = (memory.int(site) as usize, memory.set::<W>(sites));
            let missing = !sites.0[0] | 1 << (site % 64);
            let is_covered = windows.row(site).iter().fold(false, |found, mask| found | (mask & missing == 0));
            (is_covered && (!rule.exact || walk(&lines, rule, site, &sites, memory.int(length)))).into()
        },
    );
    routine.or_inline(recipe)
}
