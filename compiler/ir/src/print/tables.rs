//! Writes the contents of tables, which only the whole text has.

use super::code::Printer;
use crate::{IntTable, Intrinsic, Line, Ray, SiteSet};

fn bracketed<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(", "))
}

pub(super) fn ints(table: &IntTable) -> String {
    format!("ints {:?} else {}", table.values, table.default)
}

pub(super) fn sets(printer: &Printer, rows: &[SiteSet]) -> String {
    format!("sets {}", bracketed(rows, |row| printer.sites(row)))
}

pub(super) fn of_intrinsic(printer: &Printer, intrinsic: &Intrinsic) -> String {
    match intrinsic {
        Intrinsic::Neighbours(table)
        | Intrinsic::Flood(table)
        | Intrinsic::Word(table)
        | Intrinsic::Reaches(table)
        | Intrinsic::Touches(table)
        | Intrinsic::GroupSizes(table)
        | Intrinsic::LargestGroup(table) => sets(printer, &table.0),
        Intrinsic::Slide(rays) | Intrinsic::Flank(rays) | Intrinsic::Flankers(rays) => format!("rays {:?}", rays.0),
        Intrinsic::Line(lines, _) => {
            // Each line is its ray ahead, and then its ray behind.
            let rays = |through: &Vec<Line>| -> Vec<Ray> {
                through.iter().flat_map(|line| [line.ahead.clone(), line.behind.clone()]).collect()
            };
            format!("lines {}", bracketed(&lines.0, |through| format!("{:?}", rays(through))))
        }
        Intrinsic::Connects(goal) => {
            format!("goal {} of {} by {}", goal.needed, sets(printer, &goal.regions), sets(printer, &goal.neighbours.0))
        }
        _ => unreachable!("{intrinsic:?} has no table"),
    }
}
