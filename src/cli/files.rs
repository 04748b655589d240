//! Reads the user's files.

use std::io::{self, BufRead, Read};
use std::path::Path;

use ludc_library::{Source, loading};

use super::{Failure, Outcome};

/// A file's bytes, or those of standard input for `-`.
pub(super) fn read_bytes(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = if is_standard_input(path) { loading::bytes_of(io::stdin()) } else { loading::read(path) };
    bytes.map_err(|error| unreadable(path, &error))
}

/// Likewise for a saved game.
pub(super) fn read_saved(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = if is_standard_input(path) { loading::saved_bytes_of(io::stdin()) } else { loading::read_saved(path) };
    bytes.map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure::Usage(format!("cannot read {}: {error}", path.display()))
}

/// A line of standard input, unless that has ended, and whether it was cut short at `limit` bytes.
pub(super) fn read_line(limit: u64) -> io::Result<Option<(Vec<u8>, bool)>> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    input.by_ref().take(limit).read_until(b'\n', &mut line)?;
    let is_cut = line.len() as u64 == limit && !line.ends_with(b"\n");
    if is_cut {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then_some((line, is_cut)))
}

pub(super) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn read(path: &Path) -> Outcome<Source> {
    Ok(loading::decoded(path, &read_bytes(path)?)?)
}
