//! Prints a tree as `.lud` text that parses to the same tree: on one line where that fits, indented otherwise.

use std::fmt::{self, Write};

use crate::{Node, NodeKind};

const WIDTH: usize = 100;
const INDENT: usize = 4;

/// The node on one line.
impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_opening(out, self)?;
        for (index, child) in self.children().iter().enumerate() {
            if index > 0 || self.head().is_some() {
                out.write_char(' ')?;
            }
            child.fmt(out)?;
        }
        out.write_str(closing(self))
    }
}

/// The node over as many lines as it needs, with a final line break.
pub(crate) fn indented(node: &Node) -> String {
    let mut text = String::new();
    write_indented(&mut text, node, 0).expect("writing to a string cannot fail");
    text + "\n"
}

fn write_indented(out: &mut String, node: &Node, indent: usize) -> fmt::Result {
    if node.children().is_empty() || fits(node, WIDTH.saturating_sub(indent)) {
        return write!(out, "{node}");
    }
    write_opening(out, node)?;
    let inner = indent + INDENT;
    // Plain words share a line, so that `(move Step` and long lists of sites stay readable.
    let mut after_word = node.head().is_some();
    for child in node.children() {
        let is_word = closing(child).is_empty();
        let column = out.len() - out.rfind('\n').map_or(0, |index| index + 1);
        if is_word && after_word && fits(child, WIDTH.saturating_sub(column + 1)) {
            write!(out, " {child}")?;
        } else {
            write!(out, "\n{:inner$}", "")?;
            write_indented(out, child, inner)?;
        }
        after_word = is_word;
    }
    write!(out, "\n{:indent$}{}", "", closing(node))
}

/// All of the node that comes before its children.
fn write_opening(out: &mut impl Write, node: &Node) -> fmt::Result {
    if let Some(label) = &node.label {
        write!(out, "{}:", label.name)?;
    }
    match &node.kind {
        NodeKind::Form { head, .. } => write!(out, "({head}"),
        NodeKind::List(_) => out.write_char('{'),
        NodeKind::Str(text) => write!(out, "\"{text}\""),
        NodeKind::Int(number) => write!(out, "{number}"),
        NodeKind::Float(number) if number.fract() == 0.0 => write!(out, "{number:.1}"),
        NodeKind::Float(number) => write!(out, "{number}"),
        NodeKind::Name(name) => out.write_str(name),
    }
}

fn closing(node: &Node) -> &'static str {
    match node.kind {
        NodeKind::Form { .. } => ")",
        NodeKind::List(_) => "}",
        _ => "",
    }
}

/// Stops at the first byte too many, so that asking at every level of a large tree stays cheap.
fn fits(node: &Node, width: usize) -> bool {
    struct Room(usize);
    impl Write for Room {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = self.0.checked_sub(text.len()).ok_or(fmt::Error)?;
            Ok(())
        }
    }
    write!(Room(width), "{node}").is_ok()
}
