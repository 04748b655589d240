//! Puts the entries of a log into words.

use std::collections::BTreeMap;

use ludc_board::{Relation, SiteType};
use ludc_compiler::trace::{Entry, Event};
use ludc_grammar::{FileId, Origin};

use super::remark::{Remark, Rule};
use crate::notation::Notation;
use crate::{Lowered, Piece};

const TEXT_WIDTH: usize = 64;
const MAX_READINGS: usize = 6;
const MAX_ITEMS: usize = 12;

/// The ludemes whose number is a site.
const SITE_SPELLINGS: [&str; 12] = [
    "from",
    "to",
    "between",
    "site",
    "last To",
    "last From",
    "ahead",
    "where",
    "coord",
    "handSite",
    "trackSite Move",
    "centrePoint",
];

pub(super) struct Words<'l> {
    pub lowered: &'l Lowered,
    /// What the players call a site, given its usual name.
    pub rename: &'l dyn Fn(&str) -> String,
}

impl<'l> Words<'l> {
    pub fn new(lowered: &'l Lowered) -> Self {
        Self { lowered, rename: &str::to_owned }
    }

    pub fn line(&self, origin: Origin, text: &str) -> Remark {
        let (source, span) = (&self.lowered.source, self.lowered.map.in_game(origin));
        Remark { rule: Some(Rule { line: source.place(span).0, bytes: source.bytes(span) }), ..Remark::plain(text) }
    }

    /// What the author wrote. For a built-in define, that is its call.
    pub fn text(&self, origin: Origin) -> String {
        self.lowered.source.excerpt(self.lowered.map.in_game(origin), TEXT_WIDTH)
    }

    pub fn site(&self, site: i32) -> String {
        (self.rename)(&self.usual_site(site))
    }

    pub fn usual_site(&self, site: i32) -> String {
        let equipment = &self.lowered.rules.equipment;
        if site < 0 {
            site.to_string()
        } else {
            Notation::Coordinates.site(equipment, equipment.board.default_type(), site.into())
        }
    }

    pub fn route(&self, action: &Entry) -> String {
        match action.sites {
            [_, ..0, _] => String::new(),
            [from, to, _] if from == to || from < 0 => format!(" at {}", self.site(to)),
            [from, to, _] => format!(" from {} to {}", self.site(from), self.site(to)),
        }
    }

    /// Whether a value is one of an action's own arguments.
    pub fn is_inside(&self, value: &Entry, action: &Entry) -> bool {
        value.probe.parent_origin == action.probe.origin
    }

    fn value(&self, entry: &Entry) -> String {
        let listed = |item: &dyn Fn(i32) -> String| {
            let more = (entry.values.len() > MAX_ITEMS).then(|| format!("… {} in all", entry.values.len()));
            format!(
                "{{{}}}",
                entry.values.iter().take(MAX_ITEMS).map(|&value| item(value)).chain(more).collect::<Vec<_>>().join(" ")
            )
        };
        match (entry.probe.event, &entry.values[..]) {
            (Event::Truth, [truth]) => if *truth == 0 { "False" } else { "True" }.to_owned(),
            (Event::Number, &[site]) if site >= 0 && SITE_SPELLINGS.contains(&entry.probe.spelling) => {
                format!("{site} ({})", self.site(site))
            }
            (Event::Number, [number]) => number.to_string(),
            (Event::Region, _) => listed(&|site| self.site(site)),
            _ => listed(&|number| number.to_string()),
        }
    }

    /// A value that a rule went by, and beneath it what that was worked out from.
    pub fn finding(&self, entry: &Entry) -> Remark {
        let role = match entry.probe.parent {
            _ if entry.probe.ends_game => "end rule: ",
            "nextPhase" => "next phase: ",
            _ if entry.probe.event == Event::Truth => "tests ",
            _ => "reads ",
        };
        let finding = format!("{role}{} is {}", self.text(entry.probe.origin), self.value(entry));
        self.line(entry.probe.origin, &finding).with(&self.readings(&grounds(entry), 1)).with(self.aside(entry))
    }

    /// Cells that meet at a corner are adjacent, so authors expect the same of vertices.
    fn aside(&self, entry: &Entry) -> &'static str {
        let board = &self.lowered.rules.equipment.board;
        let is_apart = entry.probe.spelling == "is Connected" && entry.values == [0];
        let has_diagonals = || !board.sites(SiteType::Vertex).supported_directions(Relation::Diagonal).is_empty();
        let counts_them = || ["All", "Diagonal"].iter().any(|word| self.text(entry.probe.origin).contains(word));
        if is_apart && board.default_type() == SiteType::Vertex && has_diagonals() && !counts_them() {
            "  `Adjacent` vertices are those that an edge joins; `All` takes in the diagonals too\n"
        } else {
            ""
        }
    }

    pub fn readings(&self, entries: &[&Entry], depth: usize) -> String {
        let mut shown: Vec<String> = Vec::new();
        for entry in entries {
            let origin = entry.probe.origin;
            let is_own = self.lowered.map.span(origin).file == FileId::Game;
            let text = if is_own {
                self.text(origin)
            } else {
                format!("({}{})", entry.probe.spelling, if entry.read.is_empty() { "" } else { " …" })
            };
            let inner = self.readings(&grounds(entry), depth + 1);
            let outcome = match entry.probe.event {
                Event::Offered => format!("offers a move{}", self.route(entry)),
                _ => format!("is {}", self.value(entry)),
            };
            let reading = format!("{:indent$}{text} {outcome}\n{inner}", "", indent = 2 * depth);
            if shown.len() == MAX_READINGS {
                shown.push(format!("{:indent$}…\n", "", indent = 2 * depth));
                break;
            }
            shown.extend((!shown.contains(&reading)).then_some(reading));
        }
        shown.concat()
    }
}

/// What explains a value. For `(can Move …)` that is the move that it found, or else all that stood in the way.
fn grounds(entry: &Entry) -> Vec<&Entry> {
    let read = entry.read.iter();
    if entry.probe.spelling != "can Move" {
        return read.filter(|read| !matches!(read.probe.event, Event::Offered | Event::Acted | Event::Then)).collect();
    }
    if entry.values != [0] {
        return Vec::from_iter(entry.read.iter().rfind(|read| read.probe.event == Event::Offered));
    }
    let is_obstacle = |read: &&Entry| match read.probe.event {
        Event::Truth => read.values == [0] || read.probe.parent == "if",
        Event::Region | Event::Number | Event::List => true,
        Event::Began | Event::Offered | Event::Acted | Event::Then => false,
    };
    read.filter(is_obstacle).collect()
}

/// A line for each site whose pieces differ.
pub(super) fn changes(before: &[Piece], after: &[Piece], words: &Words) -> Vec<Remark> {
    let mut sites: BTreeMap<&str, [Vec<String>; 2]> = BTreeMap::new();
    for (when, pieces) in [before, after].into_iter().enumerate() {
        for Piece { site, name, count, .. } in pieces {
            sites.entry(site).or_default()[when].push(if *count > 1 {
                format!("{name}×{count}")
            } else {
                name.clone()
            });
        }
    }
    let pile = |pieces: &[String]| if pieces.is_empty() { "empty".to_owned() } else { pieces.join(", ") };
    let changed = sites.iter().filter(|(_, [before, after])| before != after);
    changed
        .map(|(site, [before, after])| {
            Remark::plain(format!("{}: {} → {}", (words.rename)(site), pile(before), pile(after)))
        })
        .collect()
}
