//! Standard output and standard error. Commands print only through here.
//!
//! A game's names are its author's text, and a terminal would obey the control characters in them. So they are
//! replaced on the way out, whether or not a terminal is reading: a pipe may well end at one.

use std::io::{self, IsTerminal, Write};

use ludc_library::Problem;
use ludc_library::internals::ProblemInternals;
use ludc_library::text::{escape_json, printable};
use serde_json::Value;

/// A stream that passes on only printable text. Each write must be of whole characters, as those of `write!` are.
pub(super) struct Printer<S>(S);

pub(super) fn stdout() -> Printer<io::Stdout> {
    Printer(io::stdout())
}

pub(super) fn stderr() -> Printer<io::Stderr> {
    Printer(io::stderr())
}

impl<S: Write> Write for Printer<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A carriage return would let a file's name hide the start of its line.
        let text = printable(&String::from_utf8_lossy(bytes)).replace('\r', "?");
        self.0.write_all(text.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<S: Write + IsTerminal> Printer<S> {
    /// Prints one line of JSON. Control characters are escaped, so a program still reads each name exactly.
    pub fn json(&mut self, value: &Value) -> io::Result<()> {
        self.0.write_all(escape_json(&format!("{value}\n")).as_bytes())
    }

    /// Prints the contents of a file, which must arrive unchanged unless they are only to be looked at.
    pub fn file(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.0.is_terminal() {
            self.write_all(String::from_utf8_lossy(bytes).replace("\r\n", "\n").as_bytes())
        } else {
            self.0.write_all(bytes)
        }
    }

    /// Draws a problem on its source, in colour where that is wanted.
    pub fn problem(&mut self, problem: &Problem) -> io::Result<()> {
        let colour = self.0.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        self.0.write_all(problem.drawn(colour).as_bytes())
    }

    /// Empties the screen, if there is one.
    pub fn clear(&mut self) -> io::Result<()> {
        if self.0.is_terminal() { self.0.write_all(b"\x1b[2J\x1b[H") } else { Ok(()) }
    }
}
