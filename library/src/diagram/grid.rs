//! Draws any board in text, by putting a word where each site lies.

use ludc_board::Sites;

/// A board that would be wider is listed instead.
const MAX_WIDTH: f64 = 400.0;

/// The lines of the drawing, from the top. Each layer of a board that has several is drawn apart.
pub(crate) fn draw(sites: &Sites, word: impl Fn(usize) -> String) -> Vec<String> {
    let words: Vec<String> = (0..sites.len()).map(word).collect();
    let width = words.iter().map(|word| word.chars().count()).max().unwrap_or(1);
    let x = |site: usize| sites.position(site)[0];
    let layers = layers(sites);
    let pairs = layers.iter().flatten().flat_map(|row| row.windows(2));
    let gap = pairs.map(|pair| x(pair[1]) - x(pair[0])).filter(|&gap| gap > 1e-3).reduce(f64::min).unwrap_or(1.0);
    // An even pitch lets the rows of a hexagonal board sit exactly between one another.
    let scale = (width + 1).next_multiple_of(2) as f64 / gap;
    let left = (0..sites.len()).map(x).fold(f64::INFINITY, f64::min);
    let is_too_wide = (0..sites.len()).any(|site| (x(site) - left) * scale > MAX_WIDTH);

    let draw_row = |row: &Vec<usize>| {
        let (mut line, mut used) = (String::new(), 0);
        for &site in row {
            let column = if is_too_wide { 0 } else { ((x(site) - left) * scale).round() as usize };
            let spaces = column.saturating_sub(used).max(usize::from(used > 0));
            line += &format!("{:spaces$}{:^width$}", "", words[site]);
            used += spaces + width;
        }
        line.trim_end().to_owned()
    };
    let drawn: Vec<Vec<String>> = layers.iter().map(|rows| rows.iter().map(draw_row).collect()).collect();
    drawn.join(&String::new())
}

/// The sites in each line of a drawing.
pub(crate) fn rows(sites: &Sites) -> Vec<Vec<usize>> {
    layers(sites).concat()
}

/// The sites by layer from the ground up, by row from the top, and then from the left.
fn layers(sites: &Sites) -> Vec<Vec<Vec<usize>>> {
    let along = |axis: usize| move |site: usize| sites.position(site)[axis];
    let span = |axis| {
        let places = || (0..sites.len()).map(along(axis));
        places().fold(f64::NEG_INFINITY, f64::max) - places().fold(f64::INFINITY, f64::min)
    };
    // Sites share a row if they are level to within a fraction of their usual distance apart.
    let tolerance = 0.15 * span(0).max(span(1)) / (sites.len() as f64).sqrt();
    let rows = |layer| {
        let rows = bands(layer, |site| -along(1)(site), tolerance);
        rows.into_iter().map(|row| bands(row, along(0), f64::INFINITY).concat()).collect()
    };
    bands((0..sites.len()).collect(), along(2), 1e-3).into_iter().map(rows).collect()
}

/// Sorts sites by a measure, and cuts them into runs that each span no more than `tolerance`.
fn bands(mut sites: Vec<usize>, measure: impl Fn(usize) -> f64, tolerance: f64) -> Vec<Vec<usize>> {
    sites.sort_by(|&a, &b| measure(a).total_cmp(&measure(b)));
    let mut bands: Vec<Vec<usize>> = Vec::new();
    for site in sites {
        match bands.last_mut().filter(|band| measure(site) - measure(band[0]) <= tolerance) {
            Some(band) => band.push(site),
            None => bands.push(vec![site]),
        }
    }
    bands
}

/// Two drawings next to each other if a terminal has room, and otherwise one above the other.
pub(crate) fn beside(left: &[String], right: &[String]) -> String {
    let width = |lines: &[String]| lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let margin = width(left) + 6;
    if margin + width(right) > 110 {
        return format!("{}\n\n{}\n", left.join("\n"), right.join("\n"));
    }
    left.iter().zip(right).map(|(left, right)| format!("{left:margin$}{right}").trim_end().to_owned() + "\n").collect()
}
