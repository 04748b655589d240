//! Reads tables, and finds the intrinsic that a name and a table stand for.

use ludc_ir::{Connection, IntTable, Intrinsic, Line, LineRule, Lines, Ray, Rays, Relation, SiteSet, Source, Table};

use crate::syntax::{Node, Outcome, Rule, children, number, numbers, sites};

#[derive(Clone)]
pub enum AnyTable {
    Ints(Table<IntTable>),
    Sets(Table<Relation>),
    Rays(Table<Rays>),
    Lines(Table<Lines>),
    Goal(Table<Connection>),
}

/// `label` is as in `@steps.2`.
pub fn table(label: &str, contents: &Node) -> Outcome<AnyTable> {
    let name = label[1..].split('.').next().unwrap_or_default();
    let parts = children(contents);
    Ok(match contents.as_rule() {
        Rule::int_table => AnyTable::Ints(Table::of_ints(name, numbers(&parts[0])?, number(&parts[1])?)),
        Rule::set_table => AnyTable::Sets(Table::of_sets(name, sets(contents)?)),
        Rule::ray_table => AnyTable::Rays(Table::new(name, Rays(fans(&parts)?))),
        Rule::line_table => {
            let line = |[ahead, behind]: &[Ray; 2]| Line { ahead: ahead.clone(), behind: behind.clone() };
            let through = fans(&parts)?.iter().map(|rays| rays.as_chunks().0.iter().map(line).collect()).collect();
            AnyTable::Lines(Table::new(name, Lines(through)))
        }
        _ => {
            let (needed, regions) = (number(&parts[0])?, sets(&parts[1])?);
            let neighbours = Table::of_sets("neighbours", sets(&parts[2])?);
            AnyTable::Goal(Table::new(name, Connection { neighbours, regions, needed }))
        }
    })
}

fn sets(table: &Node) -> Outcome<Vec<SiteSet>> {
    children(table).iter().map(sites).collect()
}

fn fans(nodes: &[Node]) -> Outcome<Vec<Vec<Ray>>> {
    nodes.iter().map(|fan| children(fan).iter().map(numbers).collect()).collect()
}

pub fn intrinsic(name: &str, table: Option<&AnyTable>) -> Option<Intrinsic> {
    use Intrinsic::*;
    let candidates = match table.cloned() {
        None if name == "append" => return Some(Append(Source::default())),
        None => vec![
            Cascade,
            Field,
            Length,
            Item,
            Find,
            Largest,
            Push,
            RemoveItem,
            ReplaceItem,
            Merge,
            Hash,
            Remember,
            Seen,
        ],
        Some(AnyTable::Ints(_)) => Vec::new(),
        Some(AnyTable::Sets(table)) => {
            [Neighbours, Flood, Reaches, Touches, GroupSizes, LargestGroup, Word].map(|make| make(table.clone())).into()
        }
        Some(AnyTable::Rays(table)) => [Slide, Flank, Flankers].map(|make| make(table.clone())).into(),
        Some(AnyTable::Goal(table)) => vec![Connects(table)],
        Some(AnyTable::Lines(table)) => {
            let rule = LineRule { exact: name.starts_with("exact_"), contiguous: !name.contains("broken_") };
            return name.ends_with("line").then_some(Line(table, rule));
        }
    };
    candidates.into_iter().find(|candidate| candidate.signature().0 == name)
}
