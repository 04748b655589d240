//! An open file: its positions as the protocol counts them, its diagnostics, and edits to it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

use ludc_compiler::lint::review;
use ludc_grammar::{Diagnostic, Selection, format};
use serde_json::{Value, json};

use crate::cli::fix::{Edit, Judge, Verdict};
use crate::source::Source;

pub(super) struct Document {
    /// Its name is the URI.
    source: Source,
    version: Value,
    diagnostics: OnceCell<Vec<Diagnostic>>,
    /// By the index of the diagnostic. Editors ask for fixes whenever the cursor moves, and a verdict takes a while.
    verdicts: RefCell<HashMap<usize, Verdict>>,
    is_published: bool,
}

impl Document {
    pub fn new(uri: &str, text: &str, version: Value) -> Self {
        Self {
            source: Source::new(uri, text),
            version,
            diagnostics: OnceCell::new(),
            verdicts: RefCell::default(),
            is_published: false,
        }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The protocol counts a line's characters in UTF-16. A position past the end of its line is at that end.
    pub fn offset(&self, position: &Value) -> usize {
        let [line, character] = ["line", "character"].map(|field| position[field].as_u64().unwrap_or(0) as usize);
        let bytes = self.source.line(line);
        let mut units = 0;
        let before = self.text()[bytes.clone()].chars().take_while(|letter| {
            units += letter.len_utf16();
            units <= character && !matches!(letter, '\r' | '\n')
        });
        bytes.start + before.map(char::len_utf8).sum::<usize>()
    }

    pub fn range(&self, bytes: &Range<usize>) -> Value {
        let position = |offset: usize| {
            let line = self.source.line_of(offset);
            json!({ "line": line, "character": self.text()[self.source.line(line).start..offset].encode_utf16().count() })
        };
        json!({ "start": position(bytes.start), "end": position(bytes.end) })
    }

    pub fn location(&self, bytes: &Range<usize>) -> Value {
        json!({ "uri": self.source.name, "range": self.range(bytes) })
    }

    pub fn edit(&self, bytes: &Range<usize>, text: &str) -> Value {
        json!({ "range": self.range(bytes), "newText": text })
    }

    pub fn changes(&self, edits: Vec<Value>) -> Value {
        json!({ "changes": { &self.source.name: edits } })
    }

    fn diagnostics(&self, selection: &Selection) -> &[Diagnostic] {
        self.diagnostics.get_or_init(|| review(self.text(), selection, false).diagnostics)
    }

    fn bytes_of(&self, diagnostic: &Diagnostic) -> Range<usize> {
        diagnostic.primary.as_ref().map_or(0..0, |(span, _)| self.source.first_line(*span))
    }

    fn diagnostic(&self, diagnostic: &Diagnostic) -> Value {
        let related = diagnostic.secondary.iter().map(
            |(span, message)| json!({ "location": self.location(&self.source.first_line(*span)), "message": message }),
        );
        json!({
            "range": self.range(&self.bytes_of(diagnostic)),
            "severity": if diagnostic.is_error() { 1 } else { 2 },
            "code": diagnostic.code.as_str(),
            "source": "ludc",
            "message": diagnostic.help.iter().fold(diagnostic.message.clone(), |message, help| message + "\n" + help),
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }

    /// The notification of this version's diagnostics, the first time that it is asked for.
    pub fn unpublished(&mut self, selection: &Selection) -> Option<Value> {
        (!std::mem::replace(&mut self.is_published, true)).then(|| {
            let diagnostics: Vec<Value> =
                self.diagnostics(selection).iter().map(|found| self.diagnostic(found)).collect();
            json!({ "uri": self.source.name, "version": self.version, "diagnostics": diagnostics })
        })
    }

    /// The fixes for the diagnostics on the lines of `range`. One is preferred only if `check --fix` would make it.
    pub fn quick_fixes(&self, range: &Value, selection: &Selection) -> Value {
        let [first, last] = ["start", "end"].map(|end| self.source.line_of(self.offset(&range[end])));
        let (mut judge, mut fixes) = (Judge::new(selection), Vec::new());
        let mut verdicts = self.verdicts.borrow_mut();
        for (index, found) in self.diagnostics(selection).iter().enumerate() {
            if !(first..=last).contains(&self.source.line_of(self.bytes_of(found).start)) {
                continue;
            }
            match verdicts.entry(index).or_insert_with(|| judge.verdict(self.text(), found)) {
                Verdict::Sure(edit) => fixes.push(self.quick_fix(found, edit, true)),
                Verdict::Guesses(edits) => fixes.extend(edits.iter().map(|edit| self.quick_fix(found, edit, false))),
            }
        }
        fixes.into()
    }

    fn quick_fix(&self, found: &Diagnostic, edit: &Edit, is_preferred: bool) -> Value {
        let is_word = !edit.range.is_empty() && edit.text.contains(char::is_alphabetic);
        // A bracket alone would not tell one choice from the next.
        let shown = if is_word { ludc_grammar::one_line(&edit.text, 40) } else { edit.preview(&self.source) };
        json!({
            "title": format!("Change to `{shown}`"),
            "kind": "quickfix",
            "isPreferred": is_preferred,
            "diagnostics": [self.diagnostic(found)],
            "edit": self.changes(vec![self.edit(&edit.range, &edit.text)]),
        })
    }

    /// A file whose brackets do not pair up is left alone. Its diagnostics say why.
    pub fn formatting(&self) -> Value {
        let plain = self.text().replace("\r\n", "\n");
        let changed = format(&plain).ok().filter(|text| *text != plain);
        changed.iter().map(|text| self.edit(&(0..self.text().len()), text)).collect()
    }
}
