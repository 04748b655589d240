//! An open file: its positions as the protocol counts them, its diagnostics, and edits to it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;

use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position,
    PublishDiagnosticsParams, Range, TextEdit, Uri, WorkspaceEdit,
};
use ludc_library::checking::{self, Extras};
use ludc_library::fix::{Edit, Judge, Verdict};
use ludc_library::parts::{Diagnostic, Selection};
use ludc_library::{Source, loading};
use percent_encoding::percent_decode_str;

type Bytes = std::ops::Range<usize>;

/// One version of a file's text.
pub(crate) struct Document {
    uri: Uri,
    source: Source,
    version: Option<i32>,
    variant: Selection,
    checked: OnceCell<Checked>,
    /// By the index of the diagnostic. Editors ask for fixes whenever the cursor moves, and a verdict takes a while.
    verdicts: RefCell<HashMap<usize, Verdict>>,
    is_published: bool,
}

struct Checked {
    /// The variant, with the games that a match names.
    selection: Selection,
    diagnostics: Vec<Diagnostic>,
}

/// Where a file is, unless it is on another machine or has never been saved.
fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.0.strip_prefix("file:")?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let from_root = path.strip_prefix('/')?;
    // Windows has no slash before the drive in `file:///C:/Games/Go.lud`.
    let path = if cfg!(windows) { from_root } else { path };
    Some(PathBuf::from(&*percent_decode_str(path).decode_utf8_lossy()))
}

impl Document {
    pub fn new(uri: Uri, text: String, version: Option<i32>, variant: &Selection) -> Self {
        Self {
            source: Source::new(&uri.0, text),
            uri,
            version,
            variant: variant.clone(),
            checked: OnceCell::new(),
            verdicts: RefCell::default(),
            is_published: false,
        }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The protocol counts a line's characters in UTF-16. A position past the end of its line is at that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let bytes = self.source.line(line as usize);
        let mut units = 0;
        let before = self.text()[bytes.clone()].chars().take_while(|letter| {
            units += letter.len_utf16();
            units <= character as usize && !matches!(letter, '\r' | '\n')
        });
        bytes.start + before.map(char::len_utf8).sum::<usize>()
    }

    pub fn range(&self, bytes: &Bytes) -> Range {
        let position = |offset: usize| {
            let line = self.source.line_of(offset);
            let character = self.text()[self.source.line(line).start..offset].encode_utf16().count();
            Position { line: line as u32, character: character as u32 }
        };
        Range { start: position(bytes.start), end: position(bytes.end) }
    }

    pub fn location(&self, bytes: &Bytes) -> Location {
        Location { uri: self.uri.clone(), range: self.range(bytes) }
    }

    pub fn edit(&self, edit: &Edit) -> TextEdit {
        TextEdit { range: self.range(&edit.range), new_text: edit.text.clone() }
    }

    pub fn changes(&self, edits: &[Edit]) -> WorkspaceEdit {
        let edits = edits.iter().map(|edit| self.edit(edit)).collect();
        WorkspaceEdit { changes: Some(HashMap::from([(self.uri.clone(), edits)])), ..WorkspaceEdit::default() }
    }

    fn checked(&self) -> &Checked {
        self.checked.get_or_init(|| {
            let subgames = path_of(&self.uri).map(|path| loading::subgames(&path, self.text())).unwrap_or_default();
            let selection = Selection { subgames, ..self.variant.clone() };
            Checked { diagnostics: checking::diagnostics(&self.source, &selection, Extras::default()), selection }
        })
    }

    fn bytes_of(&self, diagnostic: &Diagnostic) -> Bytes {
        diagnostic.primary.as_ref().map_or(0..0, |(span, _)| self.source.first_line(*span))
    }

    fn diagnostic(&self, found: &Diagnostic) -> lsp_types::Diagnostic {
        let related = found.secondary.iter().map(|(span, message)| DiagnosticRelatedInformation {
            location: self.location(&self.source.first_line(*span)),
            message: message.clone(),
        });
        lsp_types::Diagnostic {
            range: self.range(&self.bytes_of(found)),
            severity: Some(if found.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
            code: Some(found.code.as_str().to_owned().into()),
            source: Some("ludc".to_owned()),
            message: found.help.iter().fold(found.message.clone(), |message, help| message + "\n" + help).into(),
            related_information: Some(related.collect()),
            ..Default::default()
        }
    }

    /// This version's diagnostics, the first time that they are asked for.
    pub fn unpublished(&mut self) -> Option<PublishDiagnosticsParams> {
        (!std::mem::replace(&mut self.is_published, true)).then(|| PublishDiagnosticsParams {
            uri: self.uri.clone(),
            version: self.version,
            diagnostics: self.checked().diagnostics.iter().map(|found| self.diagnostic(found)).collect(),
        })
    }

    /// The fixes for the diagnostics on the lines of `range`. One is preferred only if `check --fix` would make it.
    pub fn quick_fixes(&self, range: Range) -> Vec<CodeAction> {
        let [first, last] = [range.start, range.end].map(|end| self.source.line_of(self.offset(end)));
        let Checked { selection, diagnostics } = self.checked();
        let (mut judge, mut fixes) = (Judge::new(selection), Vec::new());
        let mut verdicts = self.verdicts.borrow_mut();
        for (index, found) in diagnostics.iter().enumerate() {
            if !(first..=last).contains(&self.source.line_of(self.bytes_of(found).start)) {
                continue;
            }
            match verdicts.entry(index).or_insert_with(|| judge.verdict(self.text(), found)) {
                Verdict::Sure(edit) => fixes.push(self.quick_fix(found, edit, true)),
                Verdict::Guesses(edits) => fixes.extend(edits.iter().map(|edit| self.quick_fix(found, edit, false))),
            }
        }
        fixes
    }

    fn quick_fix(&self, found: &Diagnostic, edit: &Edit, is_preferred: bool) -> CodeAction {
        CodeAction {
            title: edit.title(&self.source),
            kind: Some(CodeActionKind::QuickFix),
            is_preferred: Some(is_preferred),
            diagnostics: Some(vec![self.diagnostic(found)]),
            edit: Some(self.changes(std::slice::from_ref(edit))),
            ..CodeAction::default()
        }
    }
}
