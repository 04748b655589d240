//! An image or a text that metadata puts on a site, under the board, or behind or before a piece.

use maud::{Markup, html};

use super::art::{Figure, readings};
use super::colour::Colour;
use super::geometry::{Frame, ORIGIN, Point, Short, UNIT, xy};
use super::item::Item;
use super::shapes::{fitted_text, layers, moved, rimmed_block, scaled, stretched, turned};

const MOST_LETTERS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
enum Picture {
    Square,
    Disc,
    Dot,
    /// So many side by side.
    Figures(Figure, u32),
    Text(String),
}

#[derive(Clone, Debug)]
pub(super) struct Stamp {
    /// With none, it is the shape of the board.
    picture: Option<Picture>,
    pub fill: Option<Colour>,
    edge: Option<Colour>,
    pub scale: Point,
    rotation: f64,
    pub offset: Point,
}

impl Stamp {
    /// From an item whose image has a label.
    pub fn of_image(item: &Item) -> Self {
        Self::of(item, item.string("image"))
    }

    pub fn of(item: &Item, image: Option<&str>) -> Self {
        let text = item.string("text").map(|text| Picture::Text(text.chars().take(MOST_LETTERS).collect()));
        // Ludii's rectangle is lower than it is wide, and games scale it with that in mind.
        let height = if image.is_some_and(|image| image.to_lowercase().starts_with("rectangle")) { 0.62 } else { 1.0 };
        Self {
            picture: text.or_else(|| image.map(picture)),
            fill: item.colour("fillColour"),
            edge: item.colour("edgeColour"),
            scale: xy(item.scale().x, item.scale().y * height),
            rotation: item.number("rotation").unwrap_or(0.0),
            offset: item.offset(),
        }
    }

    /// Its colour, if as a background it lies under all of the board.
    pub fn backing(&self) -> Option<Colour> {
        let covers = self.scale.x.min(self.scale.y) >= 1.0 && self.offset.length() < 0.1;
        self.fill.filter(|fill| fill.shows() && (covers || self.picture.is_none()))
    }

    /// Where its middle lies as a background, from the board's and as a share of the board's size. Ludii turns an
    /// oblong about the middle of the square that has the same top left corner. Mu Torere's star depends on that.
    pub fn place(&self) -> Point {
        let side = self.scale.x.max(self.scale.y);
        let to_pivot = (xy(side, side) - self.scale) * 0.5;
        self.offset + to_pivot - to_pivot.turned(self.rotation)
    }

    pub fn is_round(&self) -> bool {
        self.picture == Some(Picture::Disc)
    }

    pub fn is_square(&self) -> bool {
        matches!(self.picture, None | Some(Picture::Square))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.picture, Some(Picture::Text(_)))
    }

    /// About the origin, `size` across before its own scale. `ink` is for an edge that it gives no colour, and
    /// `half_turn` turns it with the board.
    pub fn draw(&self, size: f64, ink: Colour, half_turn: f64) -> Markup {
        let (size, edge) = (self.scale * size, self.edge.unwrap_or(ink));
        let fill = self.fill.unwrap_or(Colour::CLEAR);
        let ellipse = |fill: Colour| {
            let radii = size * 0.5;
            html! { ellipse rx=(Short(radii.x)) ry=(Short(radii.y)) fill=(fill) stroke=(edge) stroke-width="2.5" {} }
        };
        let picture = match &self.picture {
            None => Markup::default(),
            Some(Picture::Text(words)) => {
                let colour = [self.fill, self.edge].into_iter().flatten().find(|colour| colour.shows()).unwrap_or(ink);
                return fitted_text(ORIGIN, words, size.y.max(45.0) * 0.7, size.x.max(UNIT) * 0.85, colour);
            }
            Some(Picture::Square) => rimmed_block(Frame::about(ORIGIN, size), 2.0, fill, edge, 2.5),
            Some(Picture::Disc) => ellipse(fill),
            Some(Picture::Dot) => ellipse(self.fill.unwrap_or(edge)),
            Some(Picture::Figures(figure, copies)) => self.figures(*figure, *copies, size, edge),
        };
        turned(self.rotation + half_turn, picture)
    }

    fn figures(&self, figure: Figure, copies: u32, size: Point, edge: Colour) -> Markup {
        let usual_fill = if figure.family == "Plain shapes" && figure.name != "flower" { 0.0 } else { 0.6 };
        let fill = self.fill.unwrap_or(edge.faded(usual_fill));
        let shrink = if copies > 1 { 1.5 / f64::from(copies) } else { 1.0 };
        let width = (3.0 * UNIT / (size.x.max(size.y) * shrink).max(1.0)).min(6.0);
        let one = scaled(shrink, figure.draw(fill, edge, edge, width));
        let place = |copy: u32| xy((f64::from(copy) + 0.5) / f64::from(copies) - 0.5, 0.0) * UNIT;
        stretched(size * (1.0 / UNIT), layers((0..copies).map(|copy| moved(place(copy), one.clone()))))
    }
}

fn picture(image: &str) -> Picture {
    let is_number = image.len() <= MOST_LETTERS && image.bytes().all(|letter| letter.is_ascii_digit());
    if is_number || (image.chars().count() == 1 && !image.eq_ignore_ascii_case("x")) {
        return Picture::Text(image.to_owned());
    }
    let copies = image.chars().next().and_then(|first| first.to_digit(6)).unwrap_or(1).max(1);
    let known = |name: &String| match name.as_str() {
        "square" | "rectangle" => Some(Picture::Square),
        "disc" | "circle" | "counter" | "doublecounter" | "marker" | "ball" => Some(Picture::Disc),
        "dot" => Some(Picture::Dot),
        _ => Figure::named(name)
            .or_else(|| Figure::named(name.strip_suffix('s')?))
            .map(|it| Picture::Figures(it, copies)),
    };
    // An image that ludc lacks still marks its site as special.
    let stand_in = || Figure::named("starfour").map_or(Picture::Dot, |star| Picture::Figures(star, 1));
    readings(image).iter().find_map(known).unwrap_or_else(stand_in)
}
