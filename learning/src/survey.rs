//! Builds the entry that reads a whole position in one call.
//!
//! It is made of the program's own answers to [`Question`]s, so it needs to know nothing of how a position is stored.
//! What the rules hide from the viewer never leaves it.

use ludc_board::SiteType;
use ludc_compiler::Rules;
use ludc_compiler::lower::Mark;
use ludc_compiler::observe::Question;
use ludc_ir::{Class, Entry, Expr, Function, Op, Program, SiteSet, Table, Type, Var};

use crate::MAX_SIZE;
use crate::planes::Grid;

/// What a plane holds for each site.
#[derive(Clone, Copy)]
enum Reading {
    /// An answer about the top piece, unless the second question says that the viewer cannot see it.
    Top(Question, Question),
    /// One at the site that this gauge names.
    Gauge(usize),
    /// One at every site.
    Site,
}

pub(crate) struct Survey<'a> {
    rules: &'a Rules,
    grid: &'a Grid,
    program: &'a mut Program,
    viewer: Var,
    /// The levels of each stack that get a layer, besides the top.
    levels: usize,
    pieces: Vec<(String, i32)>,
    /// The sites of each piece, where the position holds them as sets. They then take the place of the layers.
    sets: Option<Vec<Expr>>,
    readings: Vec<(String, Reading)>,
    /// The facts that the board does not show. They fill planes of their own, cell by cell.
    facts: Vec<usize>,
    singles: Vec<(String, Expr)>,
}

fn pieces_of(rules: &Rules) -> Vec<(String, i32)> {
    let all = &rules.equipment.pieces;
    let shown = all.iter().zip(0..).skip(1).filter(|(piece, _)| piece.die.is_none() && !rules.features.puzzle);
    let hidden = (0..=rules.equipment.players).filter(|_| rules.features.hidden).map(|owner| {
        (if owner == 0 { "hidden".to_owned() } else { format!("hidden of P{owner}") }, (all.len() + owner) as i32)
    });
    shown.map(|(piece, what)| (piece.name.clone(), what)).chain(hidden).collect()
}

fn readings_of(rules: &Rules, grid: &Grid) -> Vec<(String, Reading)> {
    use Question::{Count, CountHiddenFrom, Covered, Height, HiddenFrom, Piece, UnseenBy};
    let (features, has) = (rules.features, |mark: Mark| rules.features.marks[mark]);
    let fixed = [
        ("number", features.puzzle, Reading::Top(Piece, HiddenFrom)),
        ("height", features.stacks, Reading::Top(Height, CountHiddenFrom)),
        ("count", features.counts, Reading::Top(Count, CountHiddenFrom)),
        ("state", has(Mark::State), Reading::Top(Question::State, Question::StateHiddenFrom)),
        ("value", has(Mark::Value), Reading::Top(Question::Value, Question::ValueHiddenFrom)),
        ("rotation", has(Mark::Rotation), Reading::Top(Question::Rotation, Question::RotationHiddenFrom)),
        ("covered", features.large_pieces, Reading::Top(Covered, UnseenBy)),
        ("site", grid.sites.len() < grid.cells(), Reading::Site),
    ];
    let gauges = rules.gauges.iter().enumerate().filter(|(_, gauge)| gauge.is_site);
    let fixed = fixed.into_iter().filter(|reading| reading.1).map(|(name, _, reading)| (name.to_owned(), reading));
    fixed.chain(gauges.map(|(at, gauge)| (gauge.name.clone(), Reading::Gauge(at)))).collect()
}

fn ask(program: &Program, question: Question, index: impl Into<Expr>) -> Expr {
    question.answer(program, [index.into(), 0.into(), 0.into()])
}

fn singles_of(rules: &Rules, program: &Program, viewer: Var) -> Vec<(String, Expr)> {
    let players = || 1..=program.players;
    let scores = players().filter(|_| rules.keeps_scores);
    let dice = 0..rules.equipment.dice().count();
    let gauges = rules.gauges.iter().enumerate().filter(|(_, gauge)| !gauge.is_site);
    (scores.map(|player| (format!("score of P{player}"), ask(program, Question::Score, player))))
        .chain(dice.map(|die| (format!("die {}", die + 1), ask(program, Question::Pips, die))))
        .chain(gauges.map(|(at, gauge)| (gauge.name.clone(), ask(program, Question::Gauge, at))))
        .chain(players().map(|player| (format!("seen by P{player}"), viewer.get().equals(player).to_int())))
        .chain([("to move".to_owned(), program.over.negated().and(viewer.get().equals(program.mover)).to_int())])
        .collect()
}

fn sets_of(rules: &Rules, grid: &Grid, pieces: &[(String, i32)], program: &mut Program) -> Option<Vec<Expr>> {
    const MOST_PIECES: usize = 32;
    let usual = rules.equipment.board.default_type();
    let is_plain = grid.sites.iter().all(|&(kind, site, _)| kind == usual && site < program.sites);
    if !is_plain || rules.features.stacks || rules.features.hidden || !(1..=MOST_PIECES).contains(&pieces.len()) {
        return None;
    }
    let sites: SiteSet = grid.sites.iter().map(|site| site.1).collect();
    let set_of = |(_, piece): &(String, i32)| {
        let site = program.vars.add("site", Type::Int, Class::Bound);
        let found = Question::Piece.answer(program, [(usual as i32).into(), site.get(), 0.into()]);
        let set = ludc_passes::optimise_addition(program, &site.filter(sites.clone(), found.equals(*piece)));
        let mut has_loop = false;
        set.visit(&mut |part| has_loop |= part.op().is_loop());
        (!has_loop).then_some(set)
    };
    pieces.iter().map(set_of).collect()
}

/// What stands on a site is too hard to predict for a branch to pay.
fn without_branches(code: &Expr) -> Expr {
    code.rewrite(&mut |part| match part.parts() {
        (Op::If, [test, then, otherwise]) if part.ty() == Type::Int && part.is_speculable() => {
            test.select(then, otherwise)
        }
        _ => part,
    })
}

impl<'a> Survey<'a> {
    pub fn new(rules: &'a Rules, grid: &'a Grid, levels: usize, program: &'a mut Program) -> Self {
        let (viewer, pieces) = (program.vars.add("viewer", Type::Int, Class::Bound), pieces_of(rules));
        Self {
            levels: if rules.features.stacks { levels.min(MAX_SIZE) } else { 0 },
            sets: sets_of(rules, grid, &pieces, program),
            pieces,
            readings: readings_of(rules, grid),
            facts: (0..rules.facts.len()).filter(|&fact| rules.facts[fact].site.is_none()).collect(),
            singles: singles_of(rules, program, viewer),
            rules,
            grid,
            program,
            viewer,
        }
    }

    fn layers(&self) -> usize {
        if self.sets.is_some() { 0 } else { 1 + self.levels }
    }

    fn fact_planes(&self) -> usize {
        self.facts.len().div_ceil(self.grid.cells())
    }

    pub fn planes(&self) -> usize {
        self.pieces.len() * (1 + self.levels) + self.readings.len() + self.fact_planes() + self.singles.len()
    }

    pub fn names(&self) -> Vec<String> {
        let layers = self.pieces.iter().flat_map(|(name, _)| {
            [name.clone()].into_iter().chain((0..self.levels).map(move |level| format!("{name} at level {level}")))
        });
        (layers.chain(self.readings.iter().map(|reading| reading.0.clone())))
            .chain((1..=self.fact_planes()).map(|plane| format!("facts {plane}")))
            .chain(self.singles.iter().map(|single| single.0.clone()))
            .collect()
    }

    pub fn pieces(&self) -> Vec<i32> {
        self.pieces.iter().map(|piece| piece.1).collect()
    }

    /// The lengths of the layers of pieces, of the planes of numbers, and of the single numbers.
    pub fn parts(&self) -> [usize; 3] {
        let cells = self.grid.cells();
        [self.layers() * cells, (self.readings.len() + self.fact_planes()) * cells, self.singles.len()]
    }

    /// Gives the ports that the entry writes to: that of the numbers, and that of the sets.
    pub fn add_entry(mut self) -> [Var; 2] {
        let (port, [layers, numbers, singles]) =
            (self.program.vars.add("survey", Type::Array, Class::Port), self.parts());
        self.program.vars[port].len = layers + numbers + singles;
        let grid = self.grid;
        let stretches = grid.sites.chunk_by(|a, b| a.0 == b.0 && a.1 + 1 == b.1);
        let mut steps: Vec<_> = stretches.map(|stretch| self.stretch(port, stretch)).collect();
        let (at, facts) = (self.number("fact"), Table::of_ints("facts", self.facts.iter().map(|&fact| fact as i32), 0));
        let cell = at.get().plus(layers + self.readings.len() * grid.cells());
        steps.push(at.for_range(
            0,
            self.facts.len(),
            port.store(cell, ask(self.program, Question::Fact, facts.lookup(at))),
        ));
        steps.extend(self.singles.iter().zip(layers + numbers..).map(|((_, value), at)| port.store(at, value)));
        let (sets, of_sets) =
            (self.sets.unwrap_or_default(), self.program.vars.add("sets", Type::SitesArray, Class::Port));
        self.program.vars[of_sets].len = sets.len();
        steps.extend(sets.iter().enumerate().map(|(at, set)| of_sets.store(at, set)));
        let body = without_branches(&Expr::seq(steps));
        self.program.functions.push(Function::entry(Entry::Survey, vec![self.viewer], body));
        [port, of_sets]
    }

    fn number(&mut self, name: &str) -> Var {
        self.program.vars.add(name, Type::Int, Class::Bound)
    }

    /// A number in `0..end`. Saying so spares machine code its checks of indexes.
    fn number_below(&mut self, name: &str, end: usize) -> Var {
        let var = self.number(name);
        self.program.vars[var].bounds = ludc_ir::Bounds::below(end.max(1));
        var
    }

    /// The loop over sites of one kind whose numbers follow one another.
    fn stretch(&mut self, port: Var, sites: &[(SiteType, usize, usize)]) -> Expr {
        let ((kind, first, _), cells) = (sites[0], self.grid.cells());
        let (site, level) = (self.number_below("site", first + sites.len()), self.number_below("level", self.levels));
        let top = self.number("top");
        let cell = match sites.iter().all(|&(_, site, cell)| site == cell) {
            true => site.get(),
            false => {
                let by_site = std::iter::repeat_n(0, first).chain(sites.iter().map(|site| site.2 as i32));
                Table::of_ints("cells", by_site, 0).lookup(site)
            }
        };
        let about = |question: Question, level: &Expr| {
            question.answer(self.program, [(kind as i32).into(), site.get(), level.clone()])
        };
        let is_blind = |question, level: &Expr| {
            Expr::from(self.rules.features.hidden).and(about(question, level).has_bit(self.viewer))
        };
        let seen = |level: &Expr| {
            let (piece, equipment) = (about(Question::Piece, level), &self.rules.equipment);
            let owners = equipment
                .pieces
                .iter()
                .map(|piece| if piece.owner > equipment.players { 0 } else { piece.owner as i32 });
            let owner =
                is_blind(Question::OwnerHiddenFrom, level).choose(0, Table::of_ints("owner", owners, 0).lookup(&piece));
            // A piece's own plane would tell its owner.
            let is_veiled = is_blind(Question::HiddenFrom, level)
                .or(is_blind(Question::OwnerHiddenFrom, level))
                .and(piece.differs(0));
            is_blind(Question::UnseenBy, level).choose(0, is_veiled.choose(owner.plus(equipment.pieces.len()), piece))
        };
        let (is_stacked, summit) = (self.rules.features.stacks, top.get().max(0));
        let mut steps = Vec::from_iter(self.sets.is_none().then(|| port.store(&cell, seen(&summit))));
        let in_layer = port.store(level.get().plus(1).times(cells).plus(&cell), seen(&level.get()));
        // The levels of a stack would tell its height.
        let layers = is_blind(Question::CountHiddenFrom, &summit).choose(0, top.get().plus(1).min(self.levels));
        steps.extend(is_stacked.then(|| level.for_range(0, layers, in_layer)));
        for ((_, reading), plane) in self.readings.iter().zip(self.layers()..) {
            let value = match *reading {
                Reading::Top(question, secret) => is_blind(Question::UnseenBy, &summit)
                    .or(is_blind(secret, &summit))
                    .or(Expr::from(is_on_face(question)).and(is_blind(Question::HiddenFrom, &summit)))
                    .choose(0, about(question, &summit)),
                Reading::Gauge(at) if kind == self.rules.equipment.board.default_type() => {
                    ask(self.program, Question::Gauge, at).equals(site).to_int()
                }
                Reading::Gauge(_) => continue,
                Reading::Site => 1.into(),
            };
            steps.push(port.store(cell.plus(plane * cells), value));
        }
        if steps.is_empty() {
            return Expr::unit();
        }
        let highest = if is_stacked { about(Question::Height, &0.into()).minus(1) } else { 0.into() };
        site.for_range(first, first + sites.len(), top.bind(highest, Expr::seq(steps)))
    }
}

/// Whether a piece that lies face down hides this about it too.
fn is_on_face(question: Question) -> bool {
    matches!(question, Question::State | Question::Value | Question::Rotation)
}
