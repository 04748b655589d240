//! The families of features. Each function gives one player's code, which is empty if the game has no use for it.

mod lines;
mod mobility;
mod numbers;
mod pieces;
mod reach;
mod seeds;
mod shapes;

use ludc_ir::Expr;

use crate::design::Design;
use crate::reader::Reader;

type Family = fn(&Reader, &mut Design, usize) -> Expr;

/// These are about a player's own pieces on the board.
const OF_ARMIES: [(&str, Family); 9] = [
    ("lines", lines::open_lines),
    ("contact", shapes::contact),
    ("groups", shapes::groups),
    ("growth", shapes::growth),
    ("spread", shapes::spread),
    ("shelter", shapes::shelter),
    ("connection", reach::connection),
    ("territory", reach::territory),
    ("range", reach::range),
];

pub(crate) fn add_all(reader: &Reader, design: &mut Design) {
    design.family("pieces and score", |design, player| {
        Expr::seq([numbers::tempo, numbers::score, pieces::placed].map(|family| family(reader, design, player)))
    });
    let others: [(&str, Family); 4] = [
        ("variables", numbers::gauges),
        ("facts", numbers::facts),
        ("neutral pieces", seeds::neutral),
        ("mobility", mobility::mobility),
    ];
    for (name, family) in others {
        design.family(name, |design, player| family(reader, design, player));
    }
    let has_army: Vec<bool> = (1..=reader.players()).map(|player| reader.has_army(player)).collect();
    for (name, family) in OF_ARMIES {
        design.family(
            name,
            |design, player| if has_army[player - 1] { family(reader, design, player) } else { Expr::unit() },
        );
    }
}
