//! One item of a game's `graphics`, such as `(piece Scale P1 "Pawn" 0.8)`.
//!
//! Metadata is not checked, and nearly every argument may be left out. So an item is read by asking for the argument of
//! some type or label, and one that is missing or makes no sense leaves a default in force.

use ludc_grammar::{Node, NodeKind};
use ludc_ir::SiteSet;

use super::colour::Colour;
use super::geometry::{Point, xy};

/// No scale, offset or angle needs more.
const LARGEST_NUMBER: f64 = 720.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Neutral,
    Player(usize),
    Shared,
}

impl Owner {
    pub fn numbered(owner: usize, players: usize) -> Self {
        match owner {
            0 => Self::Neutral,
            _ if owner > players => Self::Shared,
            _ => Self::Player(owner),
        }
    }

    fn named(role: &str) -> Option<Self> {
        match role {
            "Neutral" => Some(Self::Neutral),
            "Shared" => Some(Self::Shared),
            _ => role.strip_prefix('P')?.parse().ok().map(Self::Player),
        }
    }
}

#[derive(Debug)]
pub(super) struct Item {
    args: Vec<Node>,
    /// The sets of sites that it names, each after its owner's number. Only the compiler can work them out.
    pub regions: Vec<(usize, SiteSet)>,
}

impl Item {
    /// With its kind in lower case, such as `piece scale`.
    pub fn read(node: &Node) -> Option<(String, Self)> {
        let head = node.head()?.to_lowercase();
        let (kind, args) = match node.children() {
            [Node { kind: NodeKind::Name(word), .. }, args @ ..] if head != "stacktype" => {
                (format!("{head} {}", word.to_lowercase()), args)
            }
            args => (head, args),
        };
        Some((kind, Self { args: args.to_vec(), regions: Vec::new() }))
    }

    pub fn unlabelled(&self) -> impl Iterator<Item = &Node> {
        self.args.iter().filter(|arg| arg.label.is_none())
    }

    pub fn labelled(&self, name: &str) -> Option<&Node> {
        self.args.iter().find(|arg| arg.label.as_ref().is_some_and(|label| label.name.eq_ignore_ascii_case(name)))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.unlabelled().filter_map(word)
    }

    pub fn has(&self, wanted: &str) -> bool {
        self.words().any(|word| word.eq_ignore_ascii_case(wanted))
    }

    /// Whether a labelled argument is `True`.
    pub fn flag(&self, name: &str) -> bool {
        self.labelled(name).and_then(word).is_some_and(|word| word.eq_ignore_ascii_case("true"))
    }

    pub fn owner(&self) -> Option<Owner> {
        self.words().find_map(Owner::named)
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.unlabelled().filter_map(string)
    }

    pub fn string(&self, name: &str) -> Option<&str> {
        self.labelled(name).and_then(string)
    }

    pub fn plain_number(&self) -> Option<f64> {
        self.unlabelled().find_map(number)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.labelled(name).and_then(number)
    }

    /// Whether a labelled whole number is this one, or is left out.
    pub fn allows(&self, name: &str, value: i32) -> bool {
        self.labelled(name).is_none_or(|given| given.kind == NodeKind::Int(value))
    }

    pub fn plain_colour(&self) -> Option<Colour> {
        self.unlabelled().find_map(Colour::of)
    }

    pub fn colour(&self, name: &str) -> Option<Colour> {
        self.labelled(name).and_then(Colour::of)
    }

    /// How much wider and higher it makes something.
    pub fn scale(&self) -> Point {
        let both = self.number("scale").unwrap_or(1.0);
        xy(self.number("scaleX").unwrap_or(both).abs(), self.number("scaleY").unwrap_or(both).abs())
    }

    pub fn offset(&self) -> Point {
        xy(self.number("offsetX").unwrap_or(0.0), self.number("offsetY").unwrap_or(0.0))
    }

    pub fn sites(&self) -> impl Iterator<Item = usize> {
        self.regions.iter().flat_map(|(_, sites)| sites.iter())
    }
}

pub(super) fn word(node: &Node) -> Option<&str> {
    if let NodeKind::Name(word) = &node.kind { Some(word) } else { None }
}

pub(crate) fn string(node: &Node) -> Option<&str> {
    if let NodeKind::Str(text) = &node.kind { Some(text) } else { None }
}

pub(super) fn number(node: &Node) -> Option<f64> {
    match node.kind {
        NodeKind::Int(number) => Some(f64::from(number)),
        NodeKind::Float(number) if number.is_finite() => Some(number),
        _ => None,
    }
    .map(|number| number.clamp(-LARGEST_NUMBER, LARGEST_NUMBER))
}

/// A node by itself, or else the items of the list that it is.
pub(crate) fn one_or_many(node: &Node) -> &[Node] {
    if let NodeKind::List(items) = &node.kind { items } else { std::slice::from_ref(node) }
}

/// The numbers of the sites in a list, or of a single one.
pub(super) fn listed_sites(node: &Node) -> Vec<usize> {
    let site = |node: &Node| if let NodeKind::Int(site) = node.kind { u16::try_from(site).ok() } else { None };
    one_or_many(node).iter().filter_map(site).map(usize::from).collect()
}
