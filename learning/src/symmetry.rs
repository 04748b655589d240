//! The symmetries of a game, as maps of the cells of its planes and of its actions.

use ludc_compiler::Rules;
use ludc_compiler::lower::offer::KIND_SHIFT;
use ludc_compiler::observe::{Question, kinds_in_use};
use ludc_ir::{Class, Expr, Program, Type};
use ludc_passes::{Reader, Shown, ShownSymmetry, shown_symmetries};

use crate::actions::Demands;
use crate::{Compiled, Encoding};

/// Finding the symmetries of a larger board takes too long.
const MOST_SITES: usize = 1_024;

/// A rotation or a reflection that the rules are proved to keep.
#[derive(Clone, Debug)]
pub struct Symmetry {
    /// The image of each cell of a plane, which counts along the rows.
    pub cells: Vec<usize>,
    /// The image of each action.
    pub actions: Vec<usize>,
    /// Whether the first position is its own image.
    pub keeps_start: bool,
}

/// The rotations and reflections of the board's shape, the identity left out. With several kinds of site there are none.
pub(crate) fn board_symmetries(rules: &Rules) -> Vec<Vec<usize>> {
    let board = &rules.equipment.board;
    let sites = board.sites(board.default_type());
    let has_one_kind = kinds_in_use(board.default_type(), rules.features.kinds).count() == 1;
    if has_one_kind && sites.len() <= MOST_SITES { sites.symmetries() } else { Vec::new() }
}

/// Every answer that an observation is made from.
fn shown(rules: &Rules, program: &mut Program) -> Shown {
    let [site, level] = ["site", "level"].map(|name| program.vars.add(name, Type::Int, Class::Bound));
    let kind = Expr::from(rules.equipment.board.default_type() as i32);
    let about_sites = Question::ALL.iter().filter(|question| question.is_about_a_site());
    let mut numbers: Vec<_> =
        about_sites.map(|it| it.answer(program, [kind.clone(), site.get(), level.get()])).collect();
    // Using the level in a sum says that it is no site.
    numbers.push(level.get().plus(1));
    let ask = |question: Question, index: usize| question.answer(program, [index.into(), 0.into(), 0.into()]);
    numbers.extend((1..=program.players).map(|player| ask(Question::Score, player)));
    numbers.extend((0..rules.equipment.dice().count()).map(|die| ask(Question::Pips, die)));
    let mut sites = Vec::new();
    for (at, gauge) in rules.gauges.iter().enumerate() {
        if gauge.is_site { &mut sites } else { &mut numbers }.push(ask(Question::Gauge, at));
    }
    Shown { site: Some(site), numbers, sites }
}

impl Encoding {
    /// The identity, and then those that are proved. `game` is the one that is encoded.
    pub fn symmetries(&self, game: Compiled) -> Vec<Symmetry> {
        let rules = game.rules;
        let identity = Symmetry {
            cells: (0..self.planes.cells()).collect(),
            actions: (0..self.actions.count()).collect(),
            keeps_start: true,
        };
        // The planes hold a rulesheet's other facts in no order that a symmetry could keep.
        let candidates = if rules.facts.is_empty() { board_symmetries(rules) } else { Vec::new() };
        let show = |program: &mut Program| shown(rules, program);
        let reader = Reader { kind_unit: 1 << KIND_SHIFT, has_layers: rules.features.stacks, show: &show };
        let proved = shown_symmetries(&rules.program, &candidates, &reader);
        let demands = if proved.is_empty() { None } else { self.actions.demands(game) };
        let fits = |proved: &ShownSymmetry| demands.is_some_and(|it| it == Demands::Labels || proved.keeps_effects);
        std::iter::once(identity).chain(proved.into_iter().filter(fits).filter_map(|it| self.maps(&it))).collect()
    }

    /// There are none unless they look the same from every point of view.
    fn maps(&self, ShownSymmetry { images, keeps_start, .. }: &ShownSymmetry) -> Option<Symmetry> {
        let image = |site: usize| images.get(site).copied().unwrap_or(site);
        let commutes = |seen: &[usize]| (0..seen.len()).all(|site| seen[image(site)] == image(seen[site]));
        self.viewpoints.iter().all(|viewpoint| commutes(&viewpoint.sites)).then_some(())?;
        Some(Symmetry {
            cells: self.planes.images(images),
            actions: self.actions.images(images)?,
            keeps_start: *keeps_start,
        })
    }
}
