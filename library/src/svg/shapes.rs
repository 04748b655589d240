//! The few SVG elements that every part of a drawing is made of.

use maud::{Markup, PreEscaped, html};

use super::colour::Colour;
use super::geometry::{Frame, ORIGIN, Point, Short};

/// Path data for a line through some points.
pub(super) fn line(points: &[Point]) -> String {
    let written: Vec<String> = points.iter().map(Point::to_string).collect();
    if written.is_empty() { String::new() } else { format!("M{}", written.join(" ")) }
}

/// The same, back to the first.
pub(super) fn polygon(points: &[Point]) -> String {
    if points.is_empty() { String::new() } else { line(points) + "Z" }
}

/// Later parts lie on top.
pub(super) fn layers(parts: impl IntoIterator<Item = Markup>) -> Markup {
    PreEscaped(parts.into_iter().map(Markup::into_string).collect())
}

pub(super) fn filled(path: &str, fill: Colour) -> Markup {
    html! { @if !path.is_empty() && fill.shows() { path d=(path) fill=(fill) {} } }
}

pub(super) fn stroked(path: &str, colour: Colour, width: f64) -> Markup {
    dashed(path, colour, width, None)
}

/// `dashes` is the length of each dash and of each gap.
pub(super) fn dashed(path: &str, colour: Colour, width: f64, dashes: Option<Point>) -> Markup {
    html! {
        @if !path.is_empty() && colour.shows() && width > 0.0 {
            path d=(path) fill="none" stroke=(colour) stroke-width=(Short(width)) stroke-dasharray=[dashes] {}
        }
    }
}

pub(super) fn outlined(path: &str, fill: Colour, edge: Colour, width: f64) -> Markup {
    html! { @if !path.is_empty() { path d=(path) fill=(fill) stroke=(edge) stroke-width=(Short(width)) {} } }
}

/// Any number of discs, as one element.
pub(super) fn dots(centres: impl IntoIterator<Item = Point>, radius: f64, colour: Colour) -> Markup {
    let path: String = centres.into_iter().map(|centre| format!("M{centre}h.1")).collect();
    stroked(&path, colour, 2.0 * radius)
}

/// A circle about the origin.
pub(super) fn circle(radius: f64, fill: Colour, edge: Colour, width: f64) -> Markup {
    html! { circle r=(Short(radius)) fill=(fill) stroke=(edge) stroke-width=(Short(width)) {} }
}

/// A rectangle whose corners have this radius.
pub(super) fn block(frame: Frame, radius: f64, fill: Colour) -> Markup {
    rimmed_block(frame, radius, fill, Colour::CLEAR, 0.0)
}

pub(super) fn rimmed_block(frame: Frame, radius: f64, fill: Colour, edge: Colour, width: f64) -> Markup {
    let (Frame { min, .. }, size) = (frame, frame.size());
    html! {
        rect x=(Short(min.x)) y=(Short(min.y)) width=(Short(size.x)) height=(Short(size.y)) rx=(Short(radius))
            fill=(fill) stroke=[edge.shows().then_some(edge)] stroke-width=[edge.shows().then_some(Short(width))] {}
    }
}

/// Words whose middle is at a point.
pub(super) fn text(at: Point, words: &str, size: f64, colour: Colour) -> Markup {
    html! { text x=(Short(at.x)) y=(Short(at.y + size * 0.36)) font-size=(Short(size)) fill=(colour) { (words) } }
}

/// The same, made smaller if it would be wider than `room`.
pub(super) fn fitted_text(at: Point, words: &str, size: f64, room: f64, colour: Colour) -> Markup {
    const LETTER_WIDTH: f64 = 0.7;
    text(at, words, size.min(room / (LETTER_WIDTH * words.chars().count().max(1) as f64)), colour)
}

/// Text with a rim, so that it can be read on anything.
pub(super) fn rimmed(text: Markup, rim: Colour) -> Markup {
    html! { g stroke=(rim) stroke-width="7" paint-order="stroke" { (text) } }
}

fn transformed(transform: Option<String>, inner: Markup) -> Markup {
    match transform.filter(|_| !inner.0.is_empty()) {
        Some(transform) => html! { g transform=(transform) { (inner) } },
        None => inner,
    }
}

pub(super) fn moved(to: Point, inner: Markup) -> Markup {
    transformed((to != ORIGIN).then(|| format!("translate({to})")), inner)
}

pub(super) fn turned(degrees: f64, inner: Markup) -> Markup {
    transformed((degrees % 360.0 != 0.0).then(|| format!("rotate({})", Short(degrees % 360.0))), inner)
}

pub(super) fn scaled(factor: f64, inner: Markup) -> Markup {
    transformed(((factor - 1.0).abs() > 0.01).then(|| format!("scale({factor:.2})")), inner)
}

pub(super) fn stretched(factors: Point, inner: Markup) -> Markup {
    if factors.x == factors.y {
        return scaled(factors.x, inner);
    }
    transformed(Some(format!("scale({:.2} {:.2})", factors.x, factors.y)), inner)
}
