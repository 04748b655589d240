//! Reads and writes the user's files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use ludc_grammar::decode;
use ludc_grammar::limits::MAX_FILE_BYTES;

use super::{Failure, Outcome};
use crate::Problem;
use crate::source::Source;

/// A file's bytes, or those of standard input for `-`. It stops just past the limit, where decoding refuses them.
pub(super) fn read_bytes(path: &Path) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut read = |reader: &mut dyn Read| reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    let outcome = if is_standard_input(path) {
        read(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| read(&mut file))
    };
    outcome.map_err(|error| Failure::Usage(format!("cannot read {}: {error}", path.display())))?;
    Ok(bytes)
}

pub(super) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn decoded(path: &Path, bytes: &[u8]) -> Outcome<Source> {
    let name = path.display().to_string();
    match decode(bytes) {
        Ok(text) => {
            let mut source = Source::new(name, text);
            source.subgames = subgames(path, &source.text);
            Ok(source)
        }
        Err(error) => Err(Failure::Game(Problem::all(vec![error], &Arc::new(Source::new(name, ""))))),
    }
}

/// The games beside a match that it names, in the order of their files' names.
fn subgames(path: &Path, text: &str) -> Vec<String> {
    if !text.contains("(subgame") {
        return Vec::new();
    }
    let entries = folder_of(path).read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|file| file.is_file() && file.extension().is_some_and(|extension| extension == "lud"))
        .collect();
    files.sort();
    let texts = files.iter().filter_map(|file| Some(decode(&read_bytes(file).ok()?).ok()?.to_string()));
    texts
        .filter(|game| ludc_compiler::title(game).is_some_and(|title| text.contains(&format!("\"{title}\""))))
        .collect()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn read(path: &Path) -> Outcome<Source> {
    decoded(path, &read_bytes(path)?)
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
