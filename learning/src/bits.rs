//! Work on the bits of a set, with no branch on any one of them.

const ONES: u64 = 0x0101_0101_0101_0101;

/// Four bits as numbers.
pub(crate) const NIBBLES: [[f32; 4]; 16] = {
    let (mut table, mut at) = ([[0.0; 4]; 16], 0);
    while at < 64 {
        table[at / 4][at % 4] = ((at / 4) >> (at % 4) & 1) as f32;
        at += 1;
    }
    table
};

/// Each bit in a byte of its own, the lowest first.
#[inline]
pub(crate) fn bytes_of(bits: u8) -> u64 {
    (((u64::from(bits) * ONES) & 0x8040_2010_0804_0201) + 0x7f * ONES) >> 7 & ONES
}

/// The set bit that has `n` below it. There must be one.
#[inline]
pub(crate) fn nth(word: u64, n: usize) -> usize {
    // Each byte of `sums` counts the bits up to its own, and this counts the bytes where those are at most `n`.
    let passed =
        |sums: u64, n: u64| ((((n * ONES + 0x80 * ONES - sums) >> 7) & ONES).wrapping_mul(ONES) >> 56) as usize;
    let pairs = word - (word >> 1 & (0x55 * ONES));
    let fours = (pairs & (0x33 * ONES)) + (pairs >> 2 & (0x33 * ONES));
    let sums = ((fours + (fours >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
    let shift = 8 * passed(sums, n as u64);
    shift + passed(bytes_of((word >> shift) as u8).wrapping_mul(ONES), n as u64 - (sums << 8 >> shift & 0xff))
}
