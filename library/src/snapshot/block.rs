//! Lays text out on one line if it fits, and otherwise on several.
//!
//! Whether a part fits does not depend on how deep it is indented. So a change in one place moves no line break in
//! another, and a diff stays small.

const WIDTH: usize = 92;
const INDENT: &str = "    ";

#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    pub lines: Vec<String>,
    /// Whether it needs brackets to stand beside an operator.
    pub is_loose: bool,
}

impl Block {
    pub fn word(text: impl Into<String>) -> Self {
        Self { lines: vec![text.into()], is_loose: false }
    }

    pub fn loose(self) -> Self {
        Self { is_loose: true, ..self }
    }

    /// `next` goes on from the end of the last line.
    pub fn then(mut self, joint: &str, next: Self) -> Self {
        let mut lines = next.lines.into_iter();
        if let Some(last) = self.lines.last_mut() {
            *last += &format!("{joint}{}", lines.next().unwrap_or_default());
        }
        self.lines.extend(lines);
        Self { is_loose: false, ..self }
    }

    pub fn tight(self) -> Self {
        if self.is_loose { Self::between("(", vec![self], ")") } else { self }
    }

    /// The items with commas, between two brackets.
    pub fn between(open: &str, items: Vec<Self>, close: &str) -> Self {
        match on_one_line(&items, ", ").filter(|line| open.len() + line.len() <= WIDTH) {
            Some(line) => Self::word(format!("{open}{line}{close}")),
            None => Self::broken(open, items, close),
        }
    }

    /// Each item on lines of its own, except that short words share lines.
    pub fn broken(open: &str, items: Vec<Self>, close: &str) -> Self {
        const WORDS_IN_LINE: usize = 10;
        let is_word = |item: &Self| matches!(&item.lines[..], [line] if !line.contains([' ', '(']));
        let mut lines = vec![open.trim_end().to_owned()];
        for run in items.chunk_by(|a, b| is_word(a) && is_word(b)).flat_map(|run| run.chunks(WORDS_IN_LINE)) {
            let together = on_one_line(run, ", ").map(|line| vec![line]);
            lines.extend(together.unwrap_or_else(|| run[0].lines.clone()).iter().map(|line| format!("{INDENT}{line}")));
        }
        lines.push(close.trim_start().to_owned());
        Self { lines, is_loose: false }
    }

    /// The operands with an operator between them, which starts each line after the first if they are `apart`.
    pub fn chain(operator: &str, operands: Vec<Self>, apart: bool) -> Self {
        let tight: Vec<Self> = operands.iter().cloned().map(Self::tight).collect();
        if let Some(line) = on_one_line(&tight, &format!(" {operator} ")).filter(|line| !apart && line.len() <= WIDTH) {
            return Self::word(line).loose();
        }
        // The indentation shows where each operand ends, so none needs brackets.
        let width = operator.len() + 1;
        let lines = operands.into_iter().enumerate().flat_map(|(nth, operand)| {
            let margin = move |row: usize| if row == 0 && nth > 0 { operator } else { "" };
            operand.lines.into_iter().enumerate().map(move |(row, line)| format!("{:width$}{line}", margin(row)))
        });
        Self { lines: lines.collect(), is_loose: true }
    }

    /// The same, fit to follow other text on a line.
    pub fn enclosed(self) -> Self {
        if self.is_loose && self.lines.len() > 1 { self.tight() } else { self }
    }

    pub fn fits(&self) -> bool {
        matches!(&self.lines[..], [line] if line.len() <= WIDTH)
    }
}

fn on_one_line(items: &[Block], joint: &str) -> Option<String> {
    let lines = items.iter().map(|item| if let [line] = &item.lines[..] { Some(line.as_str()) } else { None });
    Some(lines.collect::<Option<Vec<_>>>()?.join(joint))
}
