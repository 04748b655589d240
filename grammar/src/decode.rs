//! Turns a file's bytes into text, however an editor saved them.
//!
//! Spans count bytes of the text returned here, so diagnostics must be drawn on it and not on the file.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::limits::{self, MAX_FILE_BYTES};
use crate::{Code, Diagnostic};

/// Reads UTF-8, UTF-16 or Windows-1252, drops a byte-order mark, and ends every line with `\n`.
///
/// # Errors
/// If the file is binary, or larger than [`MAX_FILE_BYTES`].
#[allow(clippy::result_large_err, reason = "called once for a file")]
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(limits::exceeded("the file", MAX_FILE_BYTES, "bytes"));
    }
    let text = text_of(bytes);
    if is_binary(&text) {
        return Err(Diagnostic::error(Code::NotText, "this is a binary file, not the text of a game")
            .help("save the game as plain text"));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

/// The characters in any bytes, with no limit and no check. A byte-order mark overrules the guess.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    guess_encoding(bytes).decode(bytes).0
}

/// Whether [`text_of`] loses nothing. It can only lose a byte that contradicts the file's byte-order mark, or UTF-16.
pub fn is_readable_in_full(bytes: &[u8]) -> bool {
    !guess_encoding(bytes).decode(bytes).2
}

/// The bytes of an edited text, in the encoding and with the line endings of the file that it was read from.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(original).unwrap_or_else(|| (guess_encoding(original), 0));
    let original_text = text_of(original);
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|&line_end| original_text.contains(line_end));
    let text = text.replace('\n', line_end.unwrap_or("\n"));
    let mut bytes = original[..mark_length].to_vec();
    if encoding == UTF_16LE || encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(if encoding == UTF_16LE {
            u16::to_le_bytes
        } else {
            u16::to_be_bytes
        }));
    } else {
        bytes.extend(&*encoding.encode(&text).0);
    }
    bytes
}

/// A game starts with ASCII, which UTF-16 pads with a zero on one side.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// A stray control character pasted into a description is forgiven; a zero, or one in fifty, is not.
fn is_binary(text: &str) -> bool {
    let controls = text.bytes().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    text.contains('\0') || controls * 50 > text.len()
}
