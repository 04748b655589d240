//! Strings that name nothing in the game. Ludii mostly takes one for an empty set or for -1, and plays on.

use std::collections::BTreeSet;

use ludc_grammar::written::Written;
use ludc_grammar::{Code, Diagnostic, nearest};

use super::{Linter, literals};
use crate::check::{Arg, Call};
use crate::equipment::is_coordinate;
use crate::signature::one_of;

const MAX_LISTED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Piece,
    Region,
    Track,
    Map,
    Variable,
    Memory,
    Proposition,
    Vote,
}

use Family::*;

impl Family {
    const ALL: [Self; 8] = [Piece, Region, Track, Map, Variable, Memory, Proposition, Vote];

    fn noun(self) -> &'static str {
        ["piece", "region", "track", "map", "variable", "list of remembered values", "proposition", "vote"]
            [self as usize]
    }

    /// The spellings that bring a name of this family into being.
    fn declarers(self) -> &'static [&'static str] {
        match self {
            Piece => &["piece", "tile"],
            Region => &["regions"],
            Track => &["track"],
            Map => &["map"],
            Variable => &["set Var"],
            Memory => &["remember Value", "set RememberValue"],
            Proposition => &["propose", "move Propose"],
            Vote => &["vote", "move Vote"],
        }
    }

    fn is_equipment(self) -> bool {
        matches!(self, Piece | Region | Track | Map)
    }

    /// What the string at a label, or else the first string without one, names in `call`.
    fn named_by(call: &Call, label: Option<&str>, text: &str) -> Option<Self> {
        Some(match (call.spelling, label) {
            (_, Some("component" | "components" | "items")) => Piece,
            (_, Some(_)) => return None,
            ("piece", _) if call.returns() == "Item" => return None,
            ("piece" | "place" | "place Stack" | "place Random" | "where" | "where Level" | "id", _) => Piece,
            ("forEach Piece" | "count Pieces" | "no Pieces", _) if text != "Bag" => Piece,
            ("sites", _) if !is_coordinate(text) => Region,
            ("sow" | "slide" | "move Slide" | "sites Track" | "firstMoveOnTrack" | "max Distance", _)
                if text != "AllTracks" =>
            {
                Track
            }
            _ if call.head() == "trackSite" || call.is("count StepsOnTrack") => Track,
            ("mapEntry", _) => Map,
            ("var", _) => Variable,
            ("values Remembered" | "forget Value", _) => Memory,
            ("is Proposed", _) => Proposition,
            ("is Decided", _) => Vote,
            _ => return None,
        })
    }
}

/// Whether two names are a slip of the fingers apart. `"Score2"` beside `"Score1"` is only one of a series.
fn is_slip(name: &str, other: &str) -> bool {
    let digitless = |text: &str| text.replace(|letter: char| letter.is_ascii_digit(), "");
    name.len() < 100
        && digitless(name) != digitless(other)
        && strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()) <= 1
}

impl<'l> Linter<'l> {
    pub(super) fn names(&mut self) {
        let declared = Family::ALL.map(|family| self.declared(family));
        let mut judged = BTreeSet::new();
        for call in self.calls.clone() {
            let first = literals(call)
                .find(|(label, _, arg)| label.is_none() && arg.as_str().is_some())
                .map(|(_, index, _)| index);
            for (label, index, arg) in literals(call) {
                if let Some(name) = arg.as_str().filter(|_| label.is_some() || first == Some(index))
                    && let Some(family) = Family::named_by(call, label, name)
                    && !declared[family as usize].contains(name)
                    && judged.len() < 200
                    && !self.is_full()
                    && judged.insert((family as usize, name))
                    && !self.is_found_anyway(family, call, name, &declared[family as usize])
                {
                    self.unknown(family, call, arg, name, &declared[family as usize]);
                }
            }
        }
    }

    /// One player's region may be misspelt where it is declared, and the name is then still found for the others.
    pub(super) fn lone_regions(&mut self) {
        let regions = &self.equipment.regions[..self.equipment.regions.len().min(200)];
        let used: BTreeSet<&str> =
            self.calls_of(&["sites"]).into_iter().flat_map(literals).filter_map(|(.., arg)| arg.as_str()).collect();
        for region in
            regions.iter().filter(|region| region.owner > 0 && !used.iter().any(|name| region.name.contains(name)))
        {
            let lacks = |name: &str| regions.iter().all(|other| other.owner != region.owner || other.name != name);
            let others = regions.iter().map(|other| &*other.name);
            if let Some(meant) =
                others.filter(|name| used.contains(name) && is_slip(&region.name, name)).find(|name| lacks(name))
            {
                let message = format!(
                    "no rule uses the region \"{}\", and P{} has none called \"{meant}\"",
                    region.name, region.owner
                );
                self.report(
                    region.origin,
                    "never used",
                    Diagnostic::warning(Code::DoubtfulName, message).help(format!("did you mean `\"{meant}\"`?")),
                );
            }
        }
    }

    fn declared(&self, family: Family) -> BTreeSet<&'l str> {
        let equipment = self.equipment;
        match family {
            Piece => equipment.pieces[1..].iter().flat_map(|piece| [&*piece.name, &piece.base_name]).collect(),
            Region => equipment.regions.iter().map(|region| &*region.name).collect(),
            Track => equipment.tracks.iter().map(|track| &*track.name).collect(),
            Map => equipment.maps.iter().map(|map| &*map.name).collect(),
            _ => self
                .calls_of(family.declarers())
                .into_iter()
                .flat_map(literals)
                .filter_map(|(.., arg)| arg.as_str())
                .collect(),
        }
    }

    /// Ludii looks some names up by a part of them, and another choice of options may declare the name.
    fn is_found_anyway(&self, family: Family, call: &Call, name: &str, declared: &BTreeSet<&str>) -> bool {
        let by_part = match family {
            Piece | Track => true,
            Region => call.args.iter().filter(|arg| arg.is_present()).count() > 1,
            _ => false,
        };
        let is_container =
            call.is("id") && self.equipment.containers.iter().any(|container| container.name.contains(name));
        let mut is_optional = false;
        let mut see = |form: &Written| {
            let declares = family.declarers().iter().any(|spelling| {
                spelling.split(' ').eq(form.items().map(|item| item.text).take(spelling.split(' ').count()))
            });
            let has_name = |text: &str| {
                text == name
                    || (family == Piece && name.strip_prefix(text).is_some_and(|owner| owner.parse::<u8>().is_ok()))
            };
            let is_in_force = || self.calls.iter().any(|call| self.map.span(call.origin).range() == form.range);
            is_optional |= declares && form.items().filter_map(Written::string).any(has_name) && !is_in_force();
        };
        self.written.iter().for_each(|form| form.visit(&mut see));
        is_optional || is_container || (by_part && declared.iter().any(|known| known.contains(name)))
    }

    /// Ludii refuses a string that is unlike any in the equipment or in a few other places, and so that is an error
    /// here too. It lets the rest pass, and games that it plays, such as its Pachisi, must get no error.
    fn is_fatal(&self, family: Family, call: &Call, name: &str, is_slip: bool) -> bool {
        const GIVEN: [&str; 6] = ["Player", "Board", "Hand", "Ball", "Bag", "Domino"];
        let is_like =
            |known: &str| (known.contains(name) || name.contains(known)) && known.len().abs_diff(name.len()) <= 2;
        let holds_like = |call: &Call| literals(call).any(|(.., arg)| arg.as_str().is_some_and(is_like));
        let is_known_in = |words: &[&str]| {
            self.calls_of(words).iter().any(|call| holds_like(call) || call.args.iter().any(|arg| arg.any(holds_like)))
        };
        if !family.is_equipment() || call.is("trackSite") {
            return is_slip
                && !self
                    .calls_of(&["equipment"])
                    .iter()
                    .any(|items| items.args[0].any(|inner| inner.origin == call.origin));
        }
        let is_titled = self
            .calls_of(&["game", "phase", "note", "trigger", "vote", "move Vote", "is Proposed", "is Decided"])
            .into_iter()
            .any(holds_like);
        !(is_titled
            || is_coordinate(name)
            || GIVEN.into_iter().any(is_like)
            || is_known_in(&[
                "equipment",
                "trackSite",
                "set Var",
                "var",
                "remember",
                "set RememberValue",
                "values Remembered",
            ]))
    }

    fn unknown(&mut self, family: Family, call: &Call, arg: &Arg, name: &str, declared: &BTreeSet<&str>) {
        let noun = family.noun();
        let guess = nearest(name, declared.iter().copied());
        let is_slip = guess.is_some_and(|guess| is_slip(name, guess));
        let message = match family.is_equipment() {
            true => format!("the game has no {noun} called \"{name}\""),
            false => format!("no rule sets the {noun} \"{name}\""),
        };
        let mut diagnostic = match (self.is_fatal(family, call, name, is_slip), family.is_equipment()) {
            (true, _) => Diagnostic::error(Code::NoSuchItem, message),
            (false, true) => Diagnostic::warning(Code::DoubtfulName, message),
            (false, false) => Diagnostic::warning(Code::NeverSet, message),
        };
        diagnostic = match guess {
            Some(guess) if self.typed(arg.origin()).trim_matches('"') == name => {
                let suggested = diagnostic.suggest(self.map.in_game(arg.origin()), format!("\"{guess}\""));
                if is_slip { suggested } else { suggested.doubtful() }
            }
            Some(guess) => diagnostic.help(format!("did you mean `\"{guess}\"`?")),
            None if declared.is_empty() || !family.is_equipment() => {
                diagnostic.help(format!("add `({} \"{name}\" …)`", family.declarers()[0]))
            }
            None => diagnostic.help(format!(
                "it could be {}",
                one_of(declared.iter().take(MAX_LISTED).map(|name| format!("\"{name}\"")))
            )),
        };
        self.report(arg.origin(), if family.is_equipment() { "not declared" } else { "never set" }, diagnostic);
    }
}
