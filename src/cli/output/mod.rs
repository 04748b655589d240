//! Writes the user's files. Every command writes through here, and so makes the same promises:
//!
//! - A game, a test script or a rulesheet is replaced only by a new version of itself ([`write_source`]).
//! - A snapshot is replaced only by a snapshot, and a saved game only by a saved game.
//! - A pipe or a device is written to, and stays what it is.
//! - A file keeps its owner, its permissions and its links.
//! - Ctrl-C leaves the old file or the new one, and no other.

mod interrupts;
mod replace;

use std::fs::OpenOptions;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use ludc_library::authored;
use ludc_library::loading::folder_of;
use ludc_library::parts::{encode_like, is_readable_in_full};

use super::terminal::stdout;
use super::{Failure, Outcome};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Writes something that ludc made: a saved game, a drawing, a report or a snapshot.
pub(super) fn write(path: &Path, bytes: &[u8]) -> Outcome {
    let write = || {
        refuse_loss(path, Some(bytes))?;
        Destination::of(path)?.write(bytes)
    };
    write().map_err(|error| failure(path, &error))
}

/// Writes a game or a script, which may take the place of its earlier version.
pub(super) fn write_source(path: &Path, bytes: &[u8]) -> Outcome {
    Destination::of(path).and_then(|destination| destination.write(bytes)).map_err(|error| failure(path, &error))
}

/// Writes the edited text of a game that was read from `original`, in that file's encoding.
pub(super) fn rewrite(path: &Path, original: &[u8], text: &str) -> Outcome {
    if !is_readable_in_full(original) {
        let reason = "it mixes encodings, so some characters would be lost; save it again as UTF-8";
        return Err(failure(path, &io::Error::other(reason)));
    }
    write_source(path, &encode_like(original, text))
}

/// Fails now if [`write`] would fail later, or would replace one of the command's inputs. It changes nothing.
pub(super) fn check<'p>(path: &Path, inputs: impl IntoIterator<Item = &'p PathBuf>) -> Outcome {
    let is_input = |input: &PathBuf| input.is_file() && same_file::is_same_file(path, input).unwrap_or(false);
    if path.is_file() && inputs.into_iter().any(is_input) {
        return Err(Failure::Usage(format!("{} is an input, and would be overwritten", path.display())));
    }
    let check = || {
        refuse_loss(path, None)?;
        match Destination::of(path)? {
            Destination::File(file) => replace::check_writable(&file),
            Destination::StandardOutput | Destination::Stream(_) => Ok(()),
        }
    };
    check().map_err(|error| failure(path, &error))
}

/// Takes away what an earlier run wrote. A file with links is emptied instead, so that the links last.
pub(super) fn discard(path: &Path) -> Outcome {
    let discard = || {
        refuse_loss(path, None)?;
        match Destination::of(path)? {
            Destination::File(file) if file.exists() => {
                let is_linked = path.is_symlink() || (cfg!(unix) && replace::has_hard_links(&file.metadata()?));
                if is_linked { replace::replace(&file, b"") } else { std::fs::remove_file(file) }
            }
            _ => Ok(()),
        }
    };
    discard().map_err(|error| failure(path, &error))
}

fn failure(path: &Path, error: &io::Error) -> Failure {
    Failure::Usage(format!("cannot write {}: {error}", path.display()))
}

fn refuse_loss(path: &Path, replacement: Option<&[u8]>) -> io::Result<()> {
    match authored::kind_of(path, replacement)? {
        Some(kind) => Err(io::Error::other(format!("that would overwrite {kind}; choose another name"))),
        None => Ok(()),
    }
}

/// What a path leads to.
enum Destination {
    /// An ordinary file, which may not exist yet. The path is not a symbolic link.
    File(PathBuf),
    /// `/dev/stdout`. Opening that afresh would lose its place among what the command prints.
    StandardOutput,
    /// A pipe, a device, or a file that the shell has opened, such as `/dev/fd/3`.
    Stream(PathBuf),
}

impl Destination {
    /// Links are followed one at a time, because the last may lead to a file that is yet to be made.
    fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            if is_descriptor(&path) {
                return Ok(if path.ends_with("1") { Self::StandardOutput } else { Self::Stream(path) });
            }
            match path.symlink_metadata() {
                Ok(found) if found.is_symlink() => path = folder_of(&path).join(path.read_link()?),
                Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
                Ok(found) if !found.is_file() => return Ok(Self::Stream(path)),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::File(path) => replace::replace(path, bytes),
            Self::StandardOutput => stdout().file(bytes),
            Self::Stream(path) => OpenOptions::new().append(true).open(path)?.write_all(bytes),
        }
    }
}

/// Whether a path names one of this process's open files by its number.
fn is_descriptor(path: &Path) -> bool {
    let folders = [folder_of(path), Path::new("/dev/fd")].map(Path::canonicalize);
    matches!(folders, [Ok(folder), Ok(descriptors)] if folder == descriptors)
}
