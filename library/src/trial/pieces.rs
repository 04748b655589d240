//! What stands where, and what Ludii's actions do to that.

use std::collections::{BTreeMap, BTreeSet};

use ludc_compiler::Rules;
use ludc_compiler::observe::View;

use super::action::{AT, Action, FROM, Site, TO};

/// The fields of a piece's marks, with the actions that set them.
pub const MARKS: [(&str, &str); 3] = [("state", "SetState"), ("value", "SetValue"), ("rotation", "SetRotation")];

/// Like pieces at one level of a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pile {
    pub piece: usize,
    pub count: i32,
    /// A mark is not known if Ludii leaves it as it was on an empty site, or at an empty level of a stack.
    pub marks: [Option<i32>; 3],
}

#[derive(Clone, Default)]
pub struct Pieces {
    /// From the bottom up.
    piles: BTreeMap<Site, Vec<Pile>>,
    /// The states of empty sites.
    ground: BTreeMap<Site, i32>,
}

impl Pieces {
    pub fn of(rules: &Rules, view: &View) -> Self {
        let pile = |level: &ludc_compiler::observe::Level| Pile {
            piece: level.piece,
            count: level.count,
            marks: [level.state, level.value, level.rotation].map(Some),
        };
        let usual = rules.equipment.board.default_type();
        Self {
            piles: view
                .sites
                .iter()
                .map(|(kind, site, all)| ((*kind, *site), all.iter().map(pile).collect()))
                .collect(),
            ground: view.marks.iter().map(|&(site, state)| ((usual, site), state)).collect(),
        }
    }

    pub fn at(&self, site: Site) -> &[Pile] {
        self.piles.get(&site).map_or(&[], Vec::as_slice)
    }

    pub fn count_at(&self, site: Site) -> i32 {
        self.at(site).iter().fold(0, |sum, pile| sum.saturating_add(pile.count))
    }

    pub fn ground_at(&self, site: Site) -> i32 {
        self.ground.get(&site).copied().unwrap_or(0)
    }

    /// Every site at which either has anything.
    pub fn sites_with(&self, other: &Self) -> BTreeSet<Site> {
        [self, other].into_iter().flat_map(|it| it.piles.keys().chain(it.ground.keys())).copied().collect()
    }

    /// The first site whose pieces differ, whatever their marks.
    pub fn first_misfit(&self, other: &Self) -> Option<Site> {
        let bare = |pile: &Pile| (pile.piece, pile.count);
        let differs = |&site: &Site| !self.at(site).iter().map(bare).eq(other.at(site).iter().map(bare));
        self.sites_with(other).into_iter().find(differs)
    }

    /// The first site with a piece whose marks are known to differ.
    pub fn first_other_mark(&self, other: &Self) -> Option<Site> {
        let clash =
            |(a, b): (&Pile, &Pile)| a.marks.iter().zip(b.marks).any(|(a, b)| a.zip(b).is_some_and(|(a, b)| a != b));
        self.piles.keys().copied().find(|&site| self.at(site).iter().zip(other.at(site)).any(clash))
    }

    /// An action that is not about pieces does nothing.
    pub fn apply(&mut self, rules: &Rules, action: &Action) {
        let equipment = &rules.equipment;
        let is_of_dice = |site: &Site| {
            let mut holders = equipment.containers.iter().filter(|container| !container.dice.is_empty());
            holders.any(|holder| holder.range().contains(&site.1)) && site.1 >= equipment.board.sites(site.0).len()
        };
        let site = |fields| action.site(fields, equipment).filter(|site| !is_of_dice(site));
        match (action.name.as_str(), site(FROM).zip(site(TO)), site(AT)) {
            ("Move" | "StackMove" | "Copy", Some(sites), _) if rules.features.stacks => {
                self.move_stacked(action, sites)
            }
            ("Move" | "Copy", Some(sites), _) => self.move_flat(rules, action, sites),
            (_, _, Some(site)) => self.edit(rules, action, site),
            _ => {}
        }
    }

    /// Carries out an action on one site.
    fn edit(&mut self, rules: &Rules, action: &Action, site: Site) {
        let (features, given) = (&rules.features, given_marks(action));
        let (piece, count) = (action.index("what").unwrap_or(0), action.number("count").unwrap_or(1));
        let (ground, piles) = (self.ground_at(site), self.piles.entry(site).or_default());
        let top = piles.len().checked_sub(1);
        let level = action.index("level").filter(|_| features.stacks).zip(top).map(|(at, top)| at.min(top)).or(top);
        match (action.name.as_str(), level) {
            ("Add" | "Insert", _) if piece == 0 => {}
            ("Add" | "Insert", _) if features.stacks => {
                let is_plain = given == [None; 3] && action.name == "Add";
                let pile = Pile { piece, count: 1, marks: given.map(|mark| mark.or((!is_plain).then_some(0))) };
                let level = action.index("level").filter(|_| action.name == "Insert");
                piles.insert(level.unwrap_or(usize::MAX).min(piles.len()), pile);
            }
            ("Add", None) => {
                let marks = overruled([Some(ground), None, None], given);
                piles.push(Pile { piece, count: if features.counts { count } else { 1 }, marks });
            }
            ("Add", Some(top)) => {
                piles[top].count = if features.counts { piles[top].count.saturating_add(count) } else { 1 };
                piles[top].marks = overruled(piles[top].marks, given);
            }
            ("Remove", _) if action.text("applied") == Some("false") => {}
            ("Remove", level) => {
                level.into_iter().for_each(|level| _ = piles.remove(level));
                self.ground.remove(&site);
            }
            ("Promote", level) => {
                level.into_iter().for_each(|level| _ = piles.remove(level));
                piles.push(Pile { piece, count: 1, marks: [(!features.stacks).then_some(0); 3] });
            }
            ("SetCount", _) if count <= 0 => piles.clear(),
            ("SetCount", _) if features.stacks => {}
            ("SetCount", level) => {
                let marks = level.map_or([ground, 0, 0].map(Some), |level| piles[level].marks);
                *piles = Vec::from_iter((piece > 0).then_some(Pile { piece, count, marks }));
            }
            ("SetState" | "SetValue", _) if features.stacks && action.index("level") > top => {}
            ("SetState" | "SetValue" | "SetRotation", Some(level)) => {
                piles[level].marks = overruled(piles[level].marks, given);
            }
            ("SetState", None) => self.ground.extend(given[0].map(|state| (site, state))),
            _ => {}
        }
        if !self.at(site).is_empty() {
            self.ground.remove(&site);
        }
    }

    fn move_flat(&mut self, rules: &Rules, action: &Action, (from, to): (Site, Site)) {
        let Some(&source) = self.at(from).first() else { return };
        let several = action.number("count");
        let count = several.unwrap_or(1);
        let left = Pile { count: source.count.saturating_sub(count), ..source };
        self.piles.insert(from, Vec::from_iter((left.count > 0).then_some(left)));
        let (there, carried) = (self.at(to).first().copied(), overruled(source.marks, given_marks(action)));
        let joined = |there: Pile| if rules.features.counts { there.count.saturating_add(count) } else { 1 };
        let arrived = match (there, several) {
            (None, Some(_)) => Pile { count, marks: [self.ground_at(to), 0, 0].map(Some), ..source },
            (Some(there), Some(_)) if there.piece == source.piece => Pile { count: joined(there), ..there },
            // Several pieces are lost if the site holds others.
            (Some(there), Some(_)) => there,
            (Some(there), None) if there.piece == source.piece => {
                Pile { count: joined(there), marks: carried, ..there }
            }
            (_, None) => Pile { count: 1, marks: carried, ..source },
        };
        self.piles.insert(to, Vec::from_iter((arrived.count > 0).then_some(arrived)));
        self.ground.remove(&to);
        if action.name == "Copy" {
            self.piles.insert(from, vec![source]);
        }
    }

    fn move_stacked(&mut self, action: &Action, (from, to): (Site, Site)) {
        let (level_from, level_to) = (action.index("levelFrom"), action.index("levelTo"));
        let source = self.piles.entry(from).or_default();
        let Some(top) = source.len().checked_sub(1).filter(|_| from != to) else { return };
        let several = action.index("numLevel").or(action.is("stack").then_some(source.len()));
        let levels = match several {
            Some(count) if count > source.len() => return,
            Some(count) => source.len() - count..source.len(),
            None => level_from.unwrap_or(top).min(top)..level_from.unwrap_or(top).min(top) + 1,
        };
        let mut moved = if action.name == "Copy" { source[levels].to_vec() } else { source.drain(levels).collect() };
        // Pieces keep their marks only if they are taken from a level and put on top.
        let is_from_level = several.is_some() || level_from.is_some_and(|level| level <= top);
        if level_to.is_some() || !is_from_level || action.name == "Copy" {
            moved.iter_mut().for_each(|pile| pile.marks = [None; 3]);
        }
        let target = self.piles.entry(to).or_default();
        for pile in moved {
            target.insert(level_to.unwrap_or(usize::MAX).min(target.len()), pile);
        }
        self.ground.remove(&to);
    }
}

fn given_marks(action: &Action) -> [Option<i32>; 3] {
    MARKS.map(|(field, _)| action.number(field).filter(|&mark| mark >= 0))
}

fn overruled(marks: [Option<i32>; 3], given: [Option<i32>; 3]) -> [Option<i32>; 3] {
    std::array::from_fn(|index| given[index].or(marks[index]))
}
