//! Lines through a site.

use ludc_ir::{LineRule, Lines, Ray, Table};

use super::{Bits, CallSite};
use crate::vm::Routine;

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

pub(super) fn line<const W: usize>(call: &mut CallSite, lines: &Table<Lines>, rule: LineRule) -> Routine {
    let (lines, [site, sites, length]) = (lines.clone(), call.operands());
    Routine::plain(call.operands, move |memory, _, _| {
        walk::<W>(&lines, rule, memory.int(site) as usize, memory.set_ref(sites), memory.int(length)).into()
    })
}
