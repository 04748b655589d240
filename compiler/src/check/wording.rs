//! The phrases that the checker's messages are made of.

use ludc_grammar::{Node, NodeKind};

use super::matcher::label_of;
use super::mistake::Place;
use super::repair::word;
use crate::signature::{Parameter, one_of, table};

/// A longer list of choices is cut short.
const MAX_CHOICES: usize = 12;

/// A node in a few words, in backquotes.
pub(super) fn outline(node: &Node) -> String {
    let text = match (&node.kind, node.children()) {
        (NodeKind::Form { head, .. }, []) => format!("({head})"),
        (NodeKind::Form { head, .. }, [first, rest @ ..]) => match word(first) {
            Some(keyword) => format!("({head} {keyword}{})", if rest.is_empty() { "" } else { " …" }),
            None => format!("({head} …)"),
        },
        (NodeKind::List(_), _) => "{…}".to_owned(),
        (kind, _) => Node { kind: kind.clone(), label: None, origin: node.origin }.to_string(),
    };
    let label = label_of(node).map(|label| format!("{label}:")).unwrap_or_default();
    let text = label + &text;
    format!("`{}{}`", &text[..text.floor_char_boundary(60)], if text.len() > 60 { "…" } else { "" })
}

pub(super) fn literal_kind(node: &Node) -> Option<&'static str> {
    match node.kind {
        NodeKind::Int(_) => Some("a number"),
        NodeKind::Float(_) => Some("a decimal number"),
        NodeKind::Str(_) => Some("a string"),
        NodeKind::List(_) => Some("a list"),
        _ => None,
    }
}

/// What could stand where `node` does.
pub(super) fn expected(node: &Node, place: Place) -> String {
    let arg = place.parent.children().iter().find(|arg| std::ptr::eq(*arg, node));
    let same_label = place.parameters.iter().filter(|parameter| arg.is_none_or(|arg| parameter.label == label_of(arg)));
    let shapes: Vec<_> = match arg {
        Some(_) => same_label.map(|parameter| parameter.shape).collect(),
        None => same_label.flat_map(|parameter| parameter.shape.lists()).collect(),
    };
    let shapes =
        if shapes.is_empty() { place.parameters.iter().map(|parameter| parameter.shape).collect() } else { shapes };
    one_of(shapes.into_iter().flat_map(|shape| shape.descriptions()))
}

fn listed(words: &[&str]) -> String {
    let more = (words.len() > MAX_CHOICES).then(|| "more".to_owned());
    one_of(words.iter().take(MAX_CHOICES).map(|word| format!("`{word}`")).chain(more))
}

/// The names that these parameters take, if they take nothing else.
pub(super) fn choices(parameters: &[Parameter]) -> Option<String> {
    let shapes = || {
        parameters
            .iter()
            .filter(|parameter| parameters.len() == 1 || parameter.label.is_none())
            .map(|parameter| parameter.shape)
    };
    let names: Vec<&str> = shapes().flat_map(|shape| shape.names()).collect();
    (!names.is_empty() && shapes().all(|shape| shape.forms().is_empty()))
        .then(|| format!("it can be {}", listed(&names)))
}

pub(super) fn keywords(place: Place) -> String {
    let kin = table().forms(place.form.head).iter().filter(|form| form.ludeme.returns == place.form.ludeme.returns);
    let mut words: Vec<&str> = kin.filter_map(|form| form.keywords.first().copied()).collect();
    words.sort_unstable();
    words.dedup();
    match words.len() {
        ..=MAX_CHOICES => format!("it can be {}", listed(&words)),
        count => format!("`ludc doc {}` lists its {count} keywords", place.form.head),
    }
}

/// Whether a guess is near enough to be written without asking.
pub(super) fn is_close(written: &str, guess: &str) -> bool {
    let distance = strsim::osa_distance(&written.to_lowercase(), &guess.to_lowercase());
    distance == 0 || (distance <= 2 && 3 * distance < written.len())
}

pub(super) fn did_you_mean(written: &str, guess: &str) -> String {
    let case = if written.eq_ignore_ascii_case(guess) { " Upper and lower case differ" } else { "" };
    format!("did you mean `{guess}`?{case}")
}
