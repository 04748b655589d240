//! A game's text, and diagnostics drawn on it.

use std::ops::Range;

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use ludc_grammar::{Diagnostic, FileId, Selection, Span};

use crate::text::printable;

/// A longer line would bury the message, so a diagnostic on one is given without its excerpt.
const MAX_DRAWN_LINE: usize = 2_000;

/// The text that spans refer to, with the name by which messages call it.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// For a match, the texts of the games that it names.
    pub subgames: Vec<String>,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let text: String = text.into();
        let ends_line = |&(at, end): &(usize, &str)| end == "\n" || !text[at + 1..].starts_with('\n');
        let breaks = text.match_indices(['\n', '\r']).filter(ends_line).map(|(at, _)| at + 1);
        Self { name: name.into(), line_starts: std::iter::once(0).chain(breaks).collect(), text, subgames: Vec::new() }
    }

    /// The same file after an edit.
    pub fn with_text(self, text: &str) -> Self {
        Self { subgames: self.subgames, ..Self::new(self.name, text) }
    }

    pub fn with_subgames(&self, selection: &Selection) -> Selection {
        Selection { subgames: [&selection.subgames[..], &self.subgames].concat(), ..selection.clone() }
    }

    /// The line that holds a byte, from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, with its line break. A line past the last is empty.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start_of = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        start_of(line)..start_of(line.saturating_add(1))
    }

    /// The line and the column, both from 1, where a span starts. Columns count characters.
    pub fn place(&self, span: Span) -> (usize, usize) {
        let offset = self.bytes(span).start;
        let line = self.line_of(offset);
        (line + 1, self.text[self.line(line).start..offset].chars().count() + 1)
    }

    /// The start of the text at a span, on one line.
    pub fn excerpt(&self, span: Span, width: usize) -> String {
        printable(&ludc_grammar::one_line(&self.text[self.bytes(span)], width))
    }

    /// The start of a line, from 0.
    pub fn line_excerpt(&self, line: usize, width: usize) -> String {
        printable(&ludc_grammar::one_line(self.text[self.line(line)].trim(), width))
    }

    /// A span's bytes, kept within the text.
    pub fn bytes(&self, span: Span) -> Range<usize> {
        let Range { start, end } = if span.file == FileId::Game { span.range() } else { 0..0 };
        self.text.floor_char_boundary(start)..self.text.floor_char_boundary(end.max(start))
    }

    /// The diagnostic as a terminal shows it, with a final line break.
    pub fn draw(&self, diagnostic: &Diagnostic, colour: bool) -> String {
        let spans = || diagnostic.primary.iter().chain(&diagnostic.secondary);
        let is_drawable = |(span, _): &(Span, String)| self.line(self.place(*span).0 - 1).len() <= MAX_DRAWN_LINE;
        let Some((primary, _)) = diagnostic.primary.as_ref().filter(|_| spans().all(is_drawable)) else {
            return self.state(diagnostic);
        };
        let (kind, tint) =
            if diagnostic.is_error() { (ReportKind::Error, Color::Red) } else { (ReportKind::Warning, Color::Yellow) };
        let name = printable(&self.name);
        let mut report = Report::build(kind, (&name, self.bytes(*primary)))
            .with_config(Config::default().with_index_type(IndexType::Byte).with_color(colour))
            .with_code(diagnostic.code)
            .with_message(printable(&diagnostic.message));
        let mut labels: Vec<_> = spans().zip(std::iter::once(tint).chain(std::iter::repeat(Color::Blue))).collect();
        labels.sort_by_key(|((span, _), _)| span.start);
        for ((span, text), tint) in labels {
            let label = Label::new((&name, self.first_line(*span))).with_message(printable(text));
            report.add_label(label.with_color(tint));
        }
        report.with_helps(diagnostic.help.as_deref().map(printable));
        let mut drawn = Vec::new();
        let text = ariadne::Source::from(printable(&self.text));
        if report.finish().write((&name, text), &mut drawn).is_err() {
            return self.state(diagnostic);
        }
        String::from_utf8_lossy(&drawn).lines().map(|line| line.trim_end().to_owned() + "\n").collect()
    }

    /// The diagnostic in words alone.
    fn state(&self, diagnostic: &Diagnostic) -> String {
        let kind = if diagnostic.is_error() { "Error" } else { "Warning" };
        let place = diagnostic.primary.as_ref().map(|(span, _)| self.place(*span));
        let place = place.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        let help = diagnostic.help.as_ref().map(|help| format!("    Help: {help}\n")).unwrap_or_default();
        printable(&format!("[{}] {kind}: {}{place}: {}\n{help}", diagnostic.code, self.name, diagnostic.message))
    }

    /// A form may run over a whole page, and its first line is enough to know it by.
    pub fn first_line(&self, span: Span) -> Range<usize> {
        let bytes = self.bytes(span);
        let first = self.text[bytes.clone()].split(['\n', '\r']).next().unwrap_or_default();
        bytes.start..bytes.start + first.trim_end().len()
    }
}
