//! Completion and hover. They know only ludemes, so a rulesheet gets neither.

use ludc_library::editing::{self, Completion};
use ludc_library::parts::is_rulesheet;
use serde_json::{Value, json};

use super::offsets::{in_bytes, in_units};

/// All that may stand at the offset, the likeliest first. The page narrows them down as the word is typed.
pub fn completions(text: &str, offset: usize) -> Value {
    let mut found = if is_rulesheet(text) { Vec::new() } else { editing::completions(text, in_bytes(text, offset)) };
    let is_operator = |label: &str| !label.contains(char::is_alphabetic);
    found.sort_by_key(|completion| (completion.kind.rank(), is_operator(&completion.label)));
    let start = found.first().map(|completion| in_units(text, &completion.edit.range)[0]);
    let shown = |it: &Completion| json!({"label": it.label, "detail": it.detail, "about": it.about});
    json!({"completions": {"start": start.unwrap_or(offset), "items": Vec::from_iter(found.iter().map(shown))}})
}

pub fn hover(text: &str, offset: usize) -> Value {
    let found = if is_rulesheet(text) { None } else { editing::hover(text, in_bytes(text, offset)) };
    json!({"hover": found.map(|(about, _)| about)})
}
