//! What a permutation of the sites makes of each kind of constant. Lists whose order has no meaning come out sorted.

use ludc_ir::{Connection, IntTable, Intrinsic, Line, Lines, Ray, Rays, Relation, SiteSet, Table};

/// The image of each site.
pub(super) struct Permutation(Vec<usize>);

impl Permutation {
    /// The sites past the end of `images` stay where they are.
    pub fn new(mut images: Vec<usize>, sites: usize) -> Self {
        images.extend(images.len()..sites);
        Self(images)
    }

    pub fn into_images(self) -> Vec<usize> {
        self.0
    }

    pub fn moves_only_below(&self, end: usize) -> bool {
        self.0.iter().enumerate().skip(end).all(|(site, &image)| site == image)
    }

    /// A number that is no site stays as it is.
    pub fn number(&self, number: i64) -> i64 {
        usize::try_from(number).ok().and_then(|site| self.0.get(site)).map_or(number, |&image| image as i64)
    }

    pub fn set(&self, sites: &SiteSet) -> SiteSet {
        sites.iter().map(|site| self.number(site as i64) as usize).collect()
    }

    /// The images of the sites below `end`.
    pub fn sites_below(&self, end: i64) -> SiteSet {
        self.0.iter().take(end.try_into().unwrap_or(0)).copied().collect()
    }

    /// A table by site, with its rows in their new places. A missing row is `absent`.
    fn rearranged<T: Clone>(&self, rows: Vec<T>, absent: T) -> Vec<T> {
        let mut moved = vec![absent; rows.len().max(self.0.len())];
        rows.into_iter().enumerate().for_each(|(site, row)| moved[self.number(site as i64) as usize] = row);
        moved
    }

    pub fn relation(&self, relation: &Relation, is_by_site: bool) -> Table<Relation> {
        let rows = relation.0.iter().map(|row| self.set(row)).collect();
        Table::new("", Relation(if is_by_site { self.rearranged(rows, SiteSet::default()) } else { rows }))
    }

    pub fn numbers(&self, table: &IntTable, is_by_site: bool, holds_sites: bool) -> Table<IntTable> {
        let value = |value: i32| if holds_sites { self.number(value.into()) as i32 } else { value };
        let (values, default) = (table.values.iter().copied().map(value).collect(), value(table.default));
        Table::new("", IntTable { values: if is_by_site { self.rearranged(values, default) } else { values }, default })
    }

    fn ray(&self, ray: &Ray) -> Ray {
        ray.iter().map(|&site| self.number(site.into()) as u16).collect()
    }

    fn rays(&self, rays: &Rays) -> Table<Rays> {
        let from_one_site = |rays: &Vec<Ray>| sorted(rays.iter().map(|ray| self.ray(ray)));
        Table::new("", Rays(self.rearranged(rays.0.iter().map(from_one_site).collect(), Vec::new())))
    }

    fn lines(&self, lines: &Lines) -> Table<Lines> {
        let halves = |line: &Line| sorted([self.ray(&line.ahead), self.ray(&line.behind)]);
        let line = |halves: Vec<Ray>| Line { ahead: halves[0].clone(), behind: halves[1].clone() };
        let through_one_site = |lines: &Vec<Line>| sorted(lines.iter().map(halves)).into_iter().map(line).collect();
        Table::new("", Lines(self.rearranged(lines.0.iter().map(through_one_site).collect(), Vec::new())))
    }

    fn connection(&self, goal: &Connection) -> Table<Connection> {
        let mut regions: Vec<SiteSet> = goal.regions.iter().map(|region| self.set(region)).collect();
        regions.sort_by(|a, b| a.words().cmp(b.words()));
        Table::new("", Connection { neighbours: self.relation(&goal.neighbours, true), regions, needed: goal.needed })
    }

    pub fn intrinsic(&self, intrinsic: &Intrinsic) -> Intrinsic {
        use Intrinsic::*;
        match intrinsic {
            Neighbours(steps) => Neighbours(self.relation(steps, true)),
            Flood(steps) => Flood(self.relation(steps, true)),
            Touches(steps) => Touches(self.relation(steps, true)),
            Reaches(steps) => Reaches(self.relation(steps, true)),
            GroupSizes(steps) => GroupSizes(self.relation(steps, true)),
            LargestGroup(steps) => LargestGroup(self.relation(steps, true)),
            Connects(goal) => Connects(self.connection(goal)),
            Slide(rays) => Slide(self.rays(rays)),
            Flank(rays) => Flank(self.rays(rays)),
            Flankers(rays) => Flankers(self.rays(rays)),
            Line(lines, rule) => Line(self.lines(lines), *rule),
            Cascade | Length | Item | Find | Largest | Push | Append(_) | RemoveItem | ReplaceItem | Merge => {
                intrinsic.clone()
            }
            Hash | Remember | Seen | Field | Word(_) => unreachable!("a hash or a word has no sort"),
        }
    }
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}
