//! Draws boards as SVG.

use ludc_board::SiteType;
use ludc_compiler::equipment::Equipment;

/// Text that stays text inside an element or a quoted attribute.
pub(crate) fn escaped(text: &str) -> String {
    let plain = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", letter as u32),
        '\n' | '\t' => letter.to_string(),
        _ if letter.is_control() => "\u{FFFD}".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(plain).collect()
}

/// The board, with each site darker the higher its share.
pub(crate) fn heat_map(equipment: &Equipment, shares: &[f64]) -> String {
    let board = &equipment.board;
    let (vertices, sites) = (board.sites(SiteType::Vertex), board.sites(board.default_type()));
    let corners: Vec<_> = (0..vertices.len()).map(|vertex| vertices.position(vertex)).collect();
    let [(left, right), (bottom, top)] = [0, 1].map(|axis| {
        corners.iter().fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at[axis]), high.max(at[axis])))
    });
    let scale = 100.0 / (right - left).max(top - bottom).max(1e-9);
    let point = |at: [f64; 3]| format!("{:.2} {:.2}", (at[0] - left) * scale, (top - at[1]) * scale);
    let (radius, most) = (30.0 / (sites.len() as f64).sqrt().max(3.0), shares.iter().copied().fold(1e-9, f64::max));
    let edges = (0..board.sites(SiteType::Edge).len())
        .map(|edge| board.edge_ends(edge).map(|end| point(corners[end])).join("L"));
    let mut shapes =
        format!("<path d=\"M{}\" stroke=\"#c3c8d1\" stroke-width=\".4\"/>", edges.collect::<Vec<_>>().join("M"));
    for (site, share) in shares.iter().enumerate() {
        let colour = format!("hsl(218 60% {:.0}%)", 97.0 - 62.0 * share / most);
        let (outline, paint) = match sites.kind() {
            SiteType::Cell => {
                let outline: Vec<_> = board.cell_corners(site).iter().map(|&corner| point(corners[corner])).collect();
                (outline.join("L") + "Z", format!("fill=\"{colour}\" stroke=\"#fff\" stroke-width=\".4\""))
            }
            _ => (
                point(sites.position(site)) + "h0",
                format!("stroke=\"{colour}\" stroke-width=\"{:.2}\" stroke-linecap=\"round\"", 2.0 * radius),
            ),
        };
        shapes += &format!(
            "<path d=\"M{outline}\" {paint}><title>{}: {:.0}%</title></path>",
            escaped(sites.label(site)),
            100.0 * share
        );
    }
    let [width, height] = [right - left, top - bottom].map(|extent| extent * scale + 2.0 * radius);
    format!("<svg viewBox=\"-{radius:.2} -{radius:.2} {width:.2} {height:.2}\" role=\"img\">{shapes}</svg>")
}
