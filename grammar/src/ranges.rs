//! Spells out `0..7` and `"A1".."C3"`, with the oddities that Ludii's textual expansion has.

use crate::limits::{self, MAX_RANGE_ITEMS};
use crate::{Code, Diagnostic, Fallible, NodeKind};

/// The numbers of `first..last`, up or down, or of a chain such as `0..3..1`.
///
/// Ludii keeps both ends as written and fills in between their digits. So `3..3` is `3 3`, and `-3..5` is `-3 4 5`.
pub(crate) fn numbers(range: &str) -> Fallible<Vec<NodeKind>> {
    let ends: Result<Vec<i32>, _> = range.split("..").map(str::parse).collect();
    let ends = ends.map_err(|_| too_long(range))?;
    let mut numbers = ends[..1].to_vec();
    for pair in ends.windows(2) {
        let (first, last) = (pair[0].saturating_abs(), pair[1]);
        if numbers.len() + first.abs_diff(last) as usize > MAX_RANGE_ITEMS {
            return Err(too_long(range));
        }
        numbers.extend((first..last).skip(1).chain((last..first).skip(1).rev()).chain([last]));
    }
    Ok(numbers.into_iter().map(NodeKind::Int).collect())
}

/// The coordinates of the rectangle between two corners, column by column. It is empty if they are the wrong way round.
pub(crate) fn sites(first: &str, last: &str) -> Fallible<Vec<NodeKind>> {
    let ((first_column, first_row), (last_column, last_row)) = (coordinate(first)?, coordinate(last)?);
    let (columns, rows) = (first_column..=last_column, first_row..=last_row);
    if columns.len() * rows.len() > MAX_RANGE_ITEMS {
        return Err(too_long(&format!("\"{first}\"..\"{last}\"")));
    }
    let column = |letter: u8| rows.clone().map(move |row| NodeKind::Str(format!("{}{row}", char::from(letter))));
    Ok(columns.flat_map(column).collect())
}

fn coordinate(text: &str) -> Fallible<(u8, u16)> {
    let column = text.bytes().next().filter(u8::is_ascii_alphabetic);
    column.and_then(|letter| Some((letter.to_ascii_uppercase(), text[1..].parse().ok()?))).ok_or_else(|| {
        Diagnostic::error(Code::InvalidRange, format!("`\"{text}\"` cannot be the corner of a range"))
            .help("a corner is one letter and a number, as in `\"A1\"..\"C3\"`")
            .into()
    })
}

fn too_long(range: &str) -> Box<Diagnostic> {
    limits::exceeded(&format!("the range `{range}`"), MAX_RANGE_ITEMS, "items").into()
}
