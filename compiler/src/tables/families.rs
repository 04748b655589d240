//! The families of regions that a board's shape gives, such as all its rows.

use ludc_board::{Direction, Region, Relation};

use super::Tables;
use crate::equipment::StaticRegion;

impl Tables<'_> {
    /// The members of a family, each with its sites in order.
    pub fn family(&self, family: StaticRegion) -> Vec<Vec<usize>> {
        let equipment = self.equipment;
        let sites = equipment.board.sites(equipment.board.default_type());
        let all = || 0..sites.len();
        let sides = || Direction::COMPASS.into_iter().map(|heading| sites.side(heading).to_vec());
        let members: Vec<Vec<usize>> = match family {
            StaticRegion::Rows => sites.rows().to_vec(),
            StaticRegion::Columns => sites.columns().to_vec(),
            StaticRegion::Layers => sites.layers().to_vec(),
            StaticRegion::AllSites => vec![all().collect()],
            StaticRegion::Corners => sites.region(Region::Corners).iter().map(|&corner| vec![corner]).collect(),
            StaticRegion::Sides => sides().collect(),
            StaticRegion::SidesNoCorners => sides()
                .map(|side| side.into_iter().filter(|site| !sites.region(Region::Corners).contains(site)).collect())
                .collect(),
            // Ludii has none, which spoils its own Magic Square.
            StaticRegion::Diagonals => {
                let diagonals = || all().flat_map(|site| sites.radials(site, Direction::Diagonal));
                let longest = diagonals().map(Vec::len).max();
                diagonals().filter(|line| Some(line.len()) == longest && line.first() < line.last()).cloned().collect()
            }
            StaticRegion::AllDirections => {
                let seen = |site| sites.radials(site, Direction::All).iter().flat_map(|radial| &radial[1..]).copied();
                all().map(|site| std::iter::once(site).chain(seen(site)).collect()).collect()
            }
            StaticRegion::SubGrids => {
                let side = sites.len().isqrt().isqrt();
                let is_in = |block: usize, site| {
                    (sites.row(site) / side, sites.column(site) / side) == (block / side, block % side)
                };
                (0..side * side).map(|block| all().filter(|&site| is_in(block, site)).collect()).collect()
            }
            StaticRegion::HintRegions => {
                let on_board = |site: &i32| usize::try_from(*site).ok().filter(|&site| site < sites.len());
                equipment.hints.iter().map(|hint| hint.sites.iter().filter_map(on_board).collect()).collect()
            }
            // Ludii reads all three as the pairs of neighbours.
            StaticRegion::Touching | StaticRegion::Regions | StaticRegion::Vertices => all()
                .flat_map(|site| sites.neighbours(site, Relation::Adjacent).iter().map(move |&other| vec![site, other]))
                .collect(),
        };
        if self.limits.count_work(members.iter().map(Vec::len).sum::<usize>() / 8).is_err() {
            return Vec::new();
        }
        members.into_iter().filter(|member| !member.is_empty() || family == StaticRegion::HintRegions).collect()
    }
}
