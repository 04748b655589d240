//! The game's file, and the text that has been edited from it.
//!
//! A *version* names one text of the file, and is the same in every run of the server. The edited text remembers the
//! version that it began from, its *base*. Two promises follow:
//! - A change to the file never replaces unsaved text.
//! - Saving never replaces a file whose version is not the base.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ludc_library::parts::{decode, encode_like};
use ludc_library::{Refusal, Source, loading};

/// Replaces a file's contents, or says why it cannot.
pub type Save = fn(&Path, &[u8]) -> Result<(), String>;

pub struct Document {
    path: PathBuf,
    /// The same whenever this file is served. The page files its drafts under it.
    pub id: String,
    /// `None` for standard input or a pipe, which can be read only once.
    save: Option<Save>,
    /// If not, only saving changes the file.
    is_on_disk: bool,
    /// What the file held when it was last read or written.
    bytes: Vec<u8>,
    /// Those bytes, decoded.
    pub file: Source,
    /// The text that was last edited, or else the file's.
    pub text: String,
    pub base: String,
}

/// Why the text was not saved.
pub(super) enum Unsaved {
    /// Only the file's encoding is in the way, so UTF-8 would do.
    Encoding(String),
    Other(Refusal),
}

impl<T: Into<Refusal>> From<T> for Unsaved {
    fn from(failure: T) -> Self {
        Self::Other(failure.into())
    }
}

impl Document {
    /// `bytes` have just been read from `path`. There is no way to `save` them to standard input or a pipe.
    pub fn open(path: PathBuf, bytes: Vec<u8>, save: Option<Save>) -> Result<Self, Refusal> {
        let file = loading::decoded(&path, &bytes)?;
        let id = match save {
            Some(_) => digest(path.canonicalize().map_err(|error| Refusal::new(error.to_string()))?),
            None => digest(&bytes),
        };
        let is_on_disk = save.is_some();
        Ok(Self { path, id, save, is_on_disk, bytes, text: file.text.clone(), base: digest(&file.text), file })
    }

    /// The text that an exported file carries.
    pub fn carried(file: Source, id: String, save: Save) -> Self {
        let (path, bytes, text) = (PathBuf::from(&file.name), file.text.clone().into_bytes(), file.text.clone());
        Self { path, id, save: Some(save), is_on_disk: false, bytes, base: digest(&text), text, file }
    }

    /// The text as it has been edited.
    pub fn source(&self) -> Source {
        let mut source = Source::new(self.name(), &self.text);
        source.subgames.clone_from(&self.file.subgames);
        source
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn version(&self) -> String {
        digest(&self.file.text)
    }

    pub fn is_saved(&self) -> bool {
        self.text == self.file.text
    }

    pub fn edit(&mut self, text: &str, base: Option<String>) {
        // As in a decoded file. Saving puts the file's own line endings back.
        self.text = text.replace("\r\n", "\n").replace('\r', "\n");
        if self.is_saved() {
            self.base = self.version();
        } else if let Some(base) = base {
            self.base = base;
        }
    }

    /// Takes up a change that was made to the file elsewhere, and tells whether there was one.
    pub fn follow_file(&mut self) -> Result<bool, Refusal> {
        if !self.is_on_disk {
            return Ok(false);
        }
        let bytes = match loading::read(&self.path) {
            Ok(bytes) if bytes == self.bytes => return Ok(false),
            Ok(bytes) => bytes,
            // While an editor is replacing the file, it may be missing for a moment.
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            Err(error) => return Err(Refusal::new(format!("cannot read {}: {error}", self.name()))),
        };
        let file = loading::decoded(&self.path, &bytes)?;
        if self.is_saved() {
            self.text.clone_from(&file.text);
        }
        self.remember(bytes, file);
        Ok(true)
    }

    /// Writes the text in the file's own encoding, or else in UTF-8, and with the file's line endings.
    pub(super) fn save(&mut self, as_utf8: bool) -> Result<(), Unsaved> {
        let name = self.name();
        let refusal = |reason: &str| Refusal::new(format!("{name} was not saved: {reason}"));
        let write = self.save.ok_or_else(|| Refusal::new("the game came from standard input or a pipe"))?;
        self.follow_file().map_err(|failure| refusal(&format!("it has changed, and {failure}")))?;
        if self.base != self.version() {
            return Err(refusal("it was changed elsewhere after this edit began").into());
        }
        let line_ending: &[u8] = if self.bytes.contains(&b'\r') { b"\r\n" } else { b"\n" };
        let in_utf8 = || encode_faithfully(line_ending, &self.text);
        let encoded = if as_utf8 { in_utf8() } else { encode_faithfully(&self.bytes, &self.text) };
        let bytes = match encoded {
            Ok(bytes) => bytes,
            Err(reason) if in_utf8().is_ok() => return Err(Unsaved::Encoding(refusal(&reason).to_string())),
            Err(reason) => return Err(refusal(&reason).into()),
        };
        let mut file = loading::decoded(&self.path, &bytes)?;
        if !self.is_on_disk {
            file.subgames.clone_from(&self.file.subgames);
        }
        if !self.is_saved() || !self.is_on_disk || !self.path.exists() {
            write(&self.path, &bytes).map_err(Refusal::Request)?;
            self.remember(bytes, file);
        }
        Ok(())
    }

    fn remember(&mut self, bytes: Vec<u8>, file: Source) {
        (self.bytes, self.file) = (bytes, file);
        if self.is_saved() {
            self.base = self.version();
        }
    }
}

/// The text, encoded as `original` is, unless reading it back would give another text.
fn encode_faithfully(original: &[u8], text: &str) -> Result<Vec<u8>, String> {
    let bytes = encode_like(original, text);
    let read_back = decode(&bytes).map_err(|error| format!("ludc could not read it again ({})", error.message))?;
    let mut read_back = read_back.chars();
    match text.char_indices().find(|&(_, written)| read_back.next() != Some(written)) {
        None => Ok(bytes),
        Some((offset, lost)) => {
            let line = text[..offset].matches('\n').count() + 1;
            Err(format!("its encoding cannot hold the `{lost}` on line {line}"))
        }
    }
}

/// As text, because JavaScript cannot hold every such number.
pub(super) fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
