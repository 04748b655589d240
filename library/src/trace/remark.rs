//! One step of a trace, with the place in the text that it is about.

use std::fmt;
use std::ops::Range;

/// The width of the column that holds `line 12`.
const MARGIN: usize = 10;

/// Where a rule was written.
#[derive(Clone, Debug)]
pub struct Rule {
    /// From 1.
    pub line: usize,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Remark {
    pub rule: Option<Rule>,
    pub text: String,
    /// Whole lines that go beneath it, indented by what they follow from.
    pub details: String,
}

impl Remark {
    pub(super) fn plain(text: impl Into<String>) -> Self {
        Self { rule: None, text: text.into(), details: String::new() }
    }

    pub(super) fn with(mut self, details: &str) -> Self {
        self.details += details;
        self
    }

    /// Whether a reader could not tell the two apart.
    pub(super) fn reads_like(&self, other: &Self) -> bool {
        let line = |remark: &Self| remark.rule.as_ref().map(|rule| rule.line);
        (line(self), &self.text, &self.details) == (line(other), &other.text, &other.details)
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.rule.as_ref().map(|rule| format!("{:MARGIN$}", format!("line {}", rule.line)));
        writeln!(formatter, "    {}{}", place.unwrap_or_default(), self.text)?;
        self.details.lines().try_for_each(|detail| writeln!(formatter, "    {:MARGIN$}{detail}", ""))
    }
}

/// As a terminal shows them.
pub(super) fn printed(remarks: &[Remark]) -> String {
    remarks.iter().map(Remark::to_string).collect()
}
