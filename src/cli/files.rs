//! Reads and writes the user's files.

use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use super::{Failure, Outcome};
use crate::loading::{self, folder_of};
use crate::source::Source;

/// A file's bytes, or those of standard input for `-`.
pub(super) fn read_bytes(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = if is_standard_input(path) { loading::bytes_of(io::stdin()) } else { loading::read(path) };
    bytes.map_err(|error| Failure::Usage(format!("cannot read {}: {error}", path.display())))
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

/// Refuses to let a command's output take the place of a file that it reads.
pub(super) fn check_apart<'p>(output: &Path, inputs: impl IntoIterator<Item = &'p std::path::PathBuf>) -> Outcome {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    match inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        true => Err(Failure::Usage(format!("{} is an input, and would be overwritten", output.display()))),
        false => Ok(()),
    }
}

/// Replaces a file in one step, so that a full disk or a crash leaves the old one. A link is written through.
pub(super) fn write(path: &Path, bytes: &[u8]) -> Outcome {
    let replace = || -> io::Result<()> {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let permissions = target.metadata().ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let mut draft = tempfile::Builder::new().make_in(folder_of(&target), |draft| File::create_new(draft))?;
        draft.write_all(bytes)?;
        permissions.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
        draft.as_file().sync_all()?;
        draft.persist(target).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|error| Failure::Usage(format!("cannot write {}: {error}", path.display())))
}
