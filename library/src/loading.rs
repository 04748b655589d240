//! From a file to a game's text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use ludc_grammar::decode;
use ludc_grammar::limits::MAX_FILE_BYTES;

use crate::source::Source;
use crate::{Error, Problem};

/// Reads one byte more than a game may have, so that [`decoded`] can tell that it is too long.
pub fn bytes_of(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    bytes_of(File::open(path)?)
}

/// A saved game may be far longer than any rules, and one that was cut short could pass for a shorter game.
pub fn saved_bytes_of(reader: impl Read) -> io::Result<Vec<u8>> {
    const MOST_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    if reader.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        return Err(io::Error::other(format!("a saved game may have {} MB", MOST_BYTES >> 20)));
    }
    Ok(bytes)
}

pub fn read_saved(path: &Path) -> io::Result<Vec<u8>> {
    saved_bytes_of(File::open(path)?)
}

/// The text in the bytes of the file at `path`, with the games beside it that it names.
pub fn decoded(path: &Path, bytes: &[u8]) -> Result<Source, Error> {
    let name = path.display().to_string();
    match decode(bytes) {
        Ok(text) => {
            let mut source = Source::new(name, text);
            source.subgames = subgames(path, &source.text);
            Ok(source)
        }
        Err(error) => Err(Error::Game(Problem::all(vec![error], &Arc::new(Source::new(name, ""))))),
    }
}

/// The games beside a match that it names, in the order of their files' names.
pub fn subgames(path: &Path, text: &str) -> Vec<String> {
    if !text.contains("(subgame") {
        return Vec::new();
    }
    let entries = folder_of(path).read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|file| file.is_file() && file.extension().is_some_and(|extension| extension == "lud"))
        .collect();
    files.sort();
    let texts = files.iter().filter_map(|file| decode(&read(file).ok()?).ok());
    texts
        .filter(|game| ludc_compiler::title(game).is_some_and(|title| text.contains(&format!("\"{title}\""))))
        .collect()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
