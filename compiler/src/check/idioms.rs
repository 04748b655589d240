//! What to write in place of a form that Ludii has dropped, or of one that authors expect and the language lacks.
//!
//! The nearest spelling is no help for these, and a repair that merely fits would give another game.

use ludc_grammar::{Node, NodeKind};

use super::matcher::label_of;
use super::repair::word;
use crate::signature::{Role, table};

/// The heads that earlier releases of Ludii had, and what took their place.
const DROPPED_HEADS: [(&str, &str); 18] = [
    ("byPiece", "(forEach Piece)"),
    ("cardBoard", "(board …)`, with a `(deck)` and a `(hand Each)"),
    ("circle", "(concentric {1 8})"),
    ("connect", "(is Connected …)"),
    ("effect", "(apply …)"),
    ("empty", "(sites Empty)"),
    ("hexagon", "(hex 5)"),
    ("lastFromMove", "(last From)"),
    ("lastToMove", "(last To)"),
    ("line", "(is Line 3)"),
    ("morris", "(concentric Square rings:3)"),
    ("occupied", "(sites Occupied by:Mover)"),
    ("rect", "(rectangle 6 7)"),
    ("rhombus", "(hex Diamond 11)"),
    ("shape", "(regular 6)"),
    ("stalemated", "(no Moves Next)"),
    ("triangle", "(tri 7)"),
    ("wheelBoard", "(board (concentric {1 8}))"),
];

/// Advice on a node that does not fit the form round it. `text` is the whole file.
pub(super) fn advice(node: &Node, parent: Option<&Node>, text: &str) -> Option<String> {
    let dropped = replacement_of_form(node).or_else(|| replacement_of_argument(node, parent?).map(str::to_owned));
    let dropped = dropped.map(|newer| format!("this is from an earlier Ludii: it is now written as in `{newer}`"));
    dropped.or_else(|| expectation(node, parent, text))
}

fn keyword(form: &Node) -> Option<&str> {
    form.children().first().and_then(word)
}

fn replacement_of_form(node: &Node) -> Option<String> {
    let head = node.head().filter(|head| table().forms(head).is_empty())?;
    if let Some((_, newer)) = DROPPED_HEADS.iter().find(|(older, _)| *older == head) {
        return Some((*newer).to_owned());
    }
    // Many a head such as `isEmpty` was split into a head and a keyword.
    let (first, rest) = head
        .char_indices()
        .map(|(at, _)| head.split_at(at))
        .find(|(first, rest)| table().forms(first).iter().any(|form| form.keywords == [*rest]))?;
    Some(format!("({first} {rest}{})", if node.children().is_empty() { "" } else { " …" }))
}

fn replacement_of_argument(node: &Node, parent: &Node) -> Option<&'static str> {
    let is_role = word(node).and_then(Role::from_name).is_some();
    Some(match (parent.head()?, keyword(parent), label_of(node), &node.kind) {
        ("set", Some("Masked" | "Invisible"), ..) => "(set Hidden What at:(last To) to:Next)",
        ("set", Some("Visible"), ..) => "(set Hidden What at:(last To) False to:All)",
        ("count", Some("Groups"), None, _) if is_role => "(count Groups if:(= (who at:(to)) Mover))",
        _ if has_labelled_to(node) || (has_labelled_to(parent) && label_of(node) == Some("to")) => {
            "(move Add (to (sites Empty)))"
        }
        ("place", _, Some("onStack"), _) => "(place Stack \"Disc1\" 0 count:5)",
        ("value", Some("Piece"), Some("of"), _) => "(value Piece at:(last To))",
        ("remove", _, _, NodeKind::Name(when)) if when == "StartOfMove" => "(remove (site))",
        ("mode", _, None, NodeKind::Int(_)) => "(players 2)",
        ("shoot" | "move", ..) if node.head() == Some("what") && node.children().first().is_some_and(is_string) => {
            "(move Shoot (piece \"Dot0\"))"
        }
        _ => return None,
    })
}

fn has_labelled_to(form: &Node) -> bool {
    form.head() == Some("add") && form.children().iter().any(|arg| label_of(arg) == Some("to"))
}

fn is_string(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Str(_))
}

fn expectation(node: &Node, parent: Option<&Node>, text: &str) -> Option<String> {
    if let NodeKind::Str(name) = &node.kind
        && text.contains(&format!("(let \"{name}\""))
    {
        return Some(format!(
            "a number that `let` has named is `(named \"{name}\")`, and a region `(sites Named \"{name}\")`"
        ));
    }
    let outer = parent.map(|parent| (parent.head().unwrap_or_default(), keyword(parent)));
    let advice = match (node.head(), outer) {
        (Some("sum"), _) => {
            "`(+ {…})` adds a list, and `(+ (results from:REGION to:0 NUMBER))` a number for each site, as `(from)`"
        }
        (Some("any" | "exists" | "some"), _) => "some site passes a test if `(not (all Sites REGION if:(not TEST)))`",
        (_, Some(("move", Some("Roll")))) => "`(roll)` throws the dice, as in `(move Pass (then (roll)))`",
        (_, Some(("byScore", _))) if word(node).is_some() => "the lowest score wins with `(byScore misere:True)`",
        (_, Some(("count", Some("Sites")))) if label_of(node) == Some("if") => {
            "filter the region: `(count Sites in:(forEach REGION if:TEST))`"
        }
        (Some("forEach"), Some(("+" | "*" | "min" | "max", _))) if keyword(node) == Some("Site") => {
            "`(results from:REGION to:0 NUMBER)` lists a number for each site, as `(from)`"
        }
        _ => return None,
    };
    Some(advice.to_owned())
}
