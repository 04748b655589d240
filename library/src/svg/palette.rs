//! The colours of a board: those of its design, unless the game's graphics give others.

use ludc_compiler::Rules;

use super::colour::Colour;
use super::design::Design;
use super::pieces::is_played_with_cards;
use super::stamp::Stamp;
use super::style::Style;

const WOODEN_RIM: Colour = Colour::hex(0x6b4a2e);

#[derive(Clone, Copy, Debug)]
pub(super) struct Palette {
    /// What the pieces stand on.
    pub ground: Colour,
    /// What the board is made of: the rim round its cells, or else all of it.
    pub plate: Colour,
    pub lines: Colour,
    pub outer_lines: Colour,
    pub symbols: Colour,
}

impl Palette {
    pub fn of(rules: &Rules, style: &Style, design: Design) -> Self {
        let [usual_ground, usual_rim, usual_lines] = usual(rules, design).map(Colour::hex);
        let backing = style.all("board background").filter_map(|item| Stamp::of_image(item).backing()).next_back();
        let backing = backing.map(|colour| colour.over(Colour::PAPER));
        let given = style.of_board("Phase0").filter(|_| !design.has_columns());
        let (ground, plate) = if design.fills_cells() {
            let ground = given.map_or(usual_ground, |given| given.over(backing.unwrap_or(Colour::PAPER)));
            (ground, backing.unwrap_or(if given.is_some() { rim_for(ground) } else { usual_rim }))
        } else {
            let ground = backing.or(given.filter(|given| given.is_solid()).map(Colour::opaque)).unwrap_or(usual_ground);
            (ground, ground)
        };
        let plain_lines = if ground == usual_ground { usual_lines } else { ground.mixed(ground.ink(), 0.55) };
        // Cells may do without lines, but nothing else shows where a board of lines goes.
        let is_seen = |lines: &Colour| design.fills_cells() || !lines.shows() || !lines.is_like(ground);
        let lines = style.of_board("InnerEdges").filter(is_seen);
        let outer_lines = style.of_board("OuterEdges").filter(is_seen).unwrap_or(plain_lines);
        let lines = lines.unwrap_or(if design == Design::Chess { Colour::CLEAR } else { plain_lines });
        let symbols = style.of_board("Symbols").unwrap_or(ground.mixed(ground.ink(), 0.8));
        Self { ground, plate, lines, outer_lines, symbols }
    }
}

/// A ground of any warm colour is taken for wood.
fn rim_for(ground: Colour) -> Colour {
    let [red, green, blue] = ground.rgb();
    let is_warm = red >= green && green > blue.saturating_add(20);
    if is_warm { WOODEN_RIM } else { ground.mixed(Colour::hex(0x24262b), if ground.is_dark() { 0.5 } else { 0.72 }) }
}

/// The ground, the rim and the lines.
fn usual(rules: &Rules, design: Design) -> [u32; 3] {
    match design {
        Design::Chess => [0xb88a63, 0x5a3d28, 0x4a3120],
        Design::Paper | Design::Futoshiki => [0xfbf8ef, 0xfbf8ef, 0x3a3f4a],
        _ if rules.features.puzzle => [0xfdfcf8, 0xe6e1d3, 0x9aa0a8],
        Design::Table => [0x36745a, 0x36745a, 0x4a866c],
        _ if is_played_with_cards(&rules.equipment) => [0x36745a, 0x28583f, 0x6aa088],
        Design::Pegs | Design::Heaps | Design::Mat => [0xf0e2c6, 0xf0e2c6, 0x5b4630],
        Design::Shogi => [0xe3b668, 0xc99a4c, 0x45300f],
        Design::Go => [0xe2b864, 0xe2b864, 0x45300f],
        Design::Xiangqi | Design::Janggi => [0xeccf96, 0xeccf96, 0x6b3f1d],
        Design::Snakes => [0xfdf0cf, 0x2f6f73, 0xd9c08c],
        Design::Mancala => [0xb57b43, 0xb57b43, 0x5d3a1b],
        Design::Points => [0xe9d3a4, 0x5a3d28, 0x5a3d28],
        Design::Rack => [0x2b63c6, 0x2b63c6, 0x1d478f],
        Design::Pyramid | Design::Holes => [0xc99b62, 0xc99b62, 0x6e4a26],
        _ if design.fills_cells() => [0xe8cb96, 0x6b4a2e, 0x94723f],
        _ => [0xe5c48a, 0xe5c48a, 0x5b4630],
    }
}
