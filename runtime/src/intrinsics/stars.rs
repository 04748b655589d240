//! Slides on a board of several words, along four rays at once.

use std::array::from_fn;
use std::sync::Arc;

use super::lanes::{Four, both, either, merged};
use super::{CallSite, Routine};
use crate::memory::Bits;

/// The rays of one site: for each word of a set, that word of four rays whose numbers rise, and of four that fall.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Star<const W: usize>([[Four; 2]; W]);

#[derive(Clone)]
pub(super) struct Stars<const W: usize>(Arc<[Star<W>]>);

impl<const W: usize> Stars<W> {
    /// Takes the rising and the falling rays of each site. There are none if a site has more than four of either.
    pub fn of<'a>(sites: impl Iterator<Item = [&'a [Bits<W>]; 2]>) -> Option<Self> {
        let star = |rays: [&[Bits<W>]; 2]| {
            let word = |at: usize| rays.map(|rays| from_fn(|lane| rays.get(lane).map_or(0, |ray| ray.0[at])));
            rays.iter().all(|rays| rays.len() <= 4).then(|| Star(from_fn(word)))
        };
        sites.map(star).collect::<Option<_>>().map(Self)
    }

    pub fn slide(self, call: &CallSite) -> Routine {
        let ([site, open], dst) = (call.operands(), call.dst);
        let routine = Routine::new(
            call.operands,
            #[inline(always)]
            move |mut memory, _, _| {
                let star = self.0.get(memory.int(site) as usize);
                *memory.set_mut(dst) = match star {
                    Some(star) => star.slide(memory.operand(open)),
                    None => Bits::EMPTY,
                };
                0
            },
        );
        routine.writing(dst)
    }
}

impl<const W: usize> Star<W> {
    #[inline(always)]
    fn slide(&self, open: Bits<W>) -> Bits<W> {
        // Each lane is all ones for as long as its ray has met nothing.
        let (mut reached, mut is_clear) = ([[0; 4]; W], [u64::MAX; 4]);
        for (at, reached) in reached.iter_mut().enumerate() {
            let ray = both(self.0[at][0], is_clear);
            let obstacles = both(self.0[at][0], [!open.0[at]; 4]);
            *reached = both(ray, from_fn(|lane| obstacles[lane] ^ obstacles[lane].wrapping_sub(1)));
            is_clear = both(is_clear, where_zero(obstacles));
        }
        is_clear = [u64::MAX; 4];
        for at in (0..W).rev() {
            let ray = both(self.0[at][1], is_clear);
            let obstacles = both(self.0[at][1], [!open.0[at]; 4]);
            let hidden = below_highest(obstacles);
            reached[at] = either(reached[at], from_fn(|lane| ray[lane] & !hidden[lane]));
            is_clear = both(is_clear, where_zero(obstacles));
        }
        Bits(from_fn(|at| merged(reached[at])))
    }
}

#[inline(always)]
fn where_zero(words: Four) -> Four {
    from_fn(|lane| u64::from(words[lane] == 0).wrapping_neg())
}

/// The bits below each word's highest. Vectors have no instruction that finds it, so it is smeared down.
#[inline(always)]
fn below_highest(mut words: Four) -> Four {
    for by in [1, 2, 4, 8, 16, 32] {
        words = from_fn(|lane| words[lane] | words[lane] >> by);
    }
    from_fn(|lane| words[lane] >> 1)
}
