//! The library counts a text in bytes, and JavaScript counts it in UTF-16 units.

use std::ops::Range;

/// An offset past the end is at the end, and one within a character is before it.
pub(super) fn in_bytes(text: &str, offset: usize) -> usize {
    let mut units = 0;
    let is_past = |&(_, letter): &(usize, char)| {
        units += letter.len_utf16();
        units > offset
    };
    text.char_indices().find(is_past).map_or(text.len(), |(at, _)| at)
}

pub(super) fn in_units(text: &str, bytes: &Range<usize>) -> [usize; 2] {
    [bytes.start, bytes.end].map(|end| text[..text.floor_char_boundary(end)].encode_utf16().count())
}
