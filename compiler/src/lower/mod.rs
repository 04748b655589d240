//! Lowers a checked game to the IR.
//!
//! The ludemes themselves are in `crate::ludemes`. This module is what they have in common: the [`Lowering`] that
//! each is handed, the variables of a position, and the course of a turn. Everything here emits plain code that visits
//! one site at a time, and keeps up all that Ludii would; making that fast is the job of the passes.
//!
//! Start at `game`, then read [`offer`] for how moves are represented.

pub(crate) mod build;
mod capture;
mod dice;
mod directions;
mod features;
mod functions;
mod gauges;
mod groups;
mod history;
mod legal;
pub(crate) mod lists;
pub mod offer;
mod owners;
mod phases;
mod pieces;
mod players;
mod queue;
mod rays;
mod scope;
mod series;
mod settle;
mod simultaneous;
mod standings;
mod state;
mod tracks;
mod turn;

use std::any::Any;
use std::sync::Arc;

pub(crate) use directions::{Compass, Dirs, Headings, Stance};
pub use features::Features;
pub use gauges::Gauge;
pub(crate) use groups::Adjacency;
pub(crate) use history::Repetition;
use ludc_board::SiteType;
use ludc_grammar::{Diagnostic, Origin, SourceMap};
use ludc_ir::{Entry, Expr, Function, IntTable, Intrinsic, Op, Program, SiteSet, Source, Table, Vars};
pub(crate) use offer::Offer;
pub(crate) use owners::Whom;
pub(crate) use phases::{End, MetaRule, NextPhase, Phase, Play, Rulebook, Start};
pub(crate) use pieces::{Added, HiddenData, Marks, Place, Plane, Transfer};
pub use pieces::{ByMark, Mark};
pub(crate) use rays::Ray;
use rustc_hash::FxHashMap;
pub(crate) use scope::{Occupant, Purpose, Register, Scope};
pub(crate) use series::{Loader, Match, Subgame};
pub(crate) use state::State;
pub(crate) use turn::{MOVE_LIMIT, TURN_LIMIT};

use crate::check::{Arg, Checked};
use crate::equipment::{ContainerKind, Equipment};
use crate::signature::{Calls, Watcher, kind};

/// A game in the IR, with what is needed to show it.
#[derive(Clone, Debug)]
pub struct Rules {
    pub program: Program,
    pub equipment: Arc<Equipment>,
    /// The texts of votes and propositions, or of a rulesheet's actions.
    pub texts: Vec<String>,
    /// What can hold in a position of a rulesheet.
    pub facts: Vec<crate::rulesheet::Fact>,
    /// By the IR's `Source`.
    pub origins: Vec<Origin>,
    /// The rules as a whole, which is where a fault points if no one rule is to blame.
    pub whole: Origin,
    /// The rules that give a result.
    pub end_rules: Vec<Source>,
    /// The regions that a player owns and that never change.
    pub homes: Vec<(usize, SiteSet)>,
    pub gauges: Vec<Gauge>,
    pub keeps_scores: bool,
    pub features: Features,
    /// In a match, the rules of each of its games. The equipment above is then the first one's.
    pub subgames: Vec<Rules>,
}

/// What the `game` ludeme gives: its name and rules, unless its equipment has a mistake.
pub(crate) struct Game(pub Option<(String, Rulebook)>);

kind!(Game, "a game");

/// What every ludeme's body works with.
pub struct Lowering {
    pub(crate) calls: Calls,
    pub(crate) vars: Vars,
    pub(crate) equipment: Arc<Equipment>,
    /// The whole game, as it was checked.
    pub(crate) tree: Arg,
    pub(crate) rules: Arc<Rulebook>,
    pub(crate) features: Features,
    pub(crate) state: State,
    pub(crate) scope: Scope,
    /// The scope in which the moves being lowered will be played.
    pub(crate) ambient: Scope,
    /// The position of the match that this is, or is part of. Its `moves` counts games.
    pub(crate) outer_match: Option<State>,
    planes: [Plane; 3],
    /// By piece.
    owners: Table<IntTable>,
    named: state::Named,
    texts: Vec<String>,
    origins: Vec<Origin>,
    sources: FxHashMap<Origin, Source>,
    end_rules: Vec<Source>,
    gauges: Vec<Gauge>,
    functions: Vec<Function>,
    cache: FxHashMap<u64, Vec<Box<dyn Any>>>,
    /// Whether the moves being lowered are those that a meta rule plays by itself.
    is_automatic: bool,
}

/// Lowers a game. There are rules exactly when no diagnostic is an error.
pub(crate) fn game(
    checked: &Checked,
    map: &SourceMap,
    load: Loader,
    watcher: &mut Option<Box<dyn Watcher>>,
) -> (Option<Rules>, Vec<Diagnostic>) {
    let mut cx = Lowering::new(checked, map);
    cx.calls.watcher = watcher.take();
    let program = if checked.spelling() == Some("match") {
        let series = cx.lower(&checked.game::<Match>());
        cx.series(series, load)
    } else {
        let Game(game) = cx.lower(&checked.game::<Game>());
        game.map(|(name, rules)| (cx.program(name, rules), Vec::new()))
    };
    let program = program.filter(|_| !cx.calls.has_errors());
    let diagnostics = cx.calls.take_diagnostics();
    let homes = if program.is_some() { cx.homes() } else { Vec::new() };
    if program.is_some() {
        cx.tell_watcher(|watcher, cx| watcher.finished(cx));
    }
    *watcher = cx.calls.watcher.take();
    (program.map(|(program, subgames)| Rules { homes, ..cx.rules_of(program, subgames) }), diagnostics)
}

impl Lowering {
    fn rules_of(&self, program: Program, subgames: Vec<Rules>) -> Rules {
        let (equipment, texts, origins, features) =
            (self.equipment.clone(), self.texts.clone(), self.origins.clone(), self.features);
        Rules {
            program,
            whole: self.tree.arg("rules").unwrap_or(&self.tree).origin(),
            end_rules: self.end_rules.clone(),
            homes: Vec::new(),
            gauges: self.gauges.clone(),
            facts: Vec::new(),
            equipment,
            texts,
            origins,
            keeps_scores: features.scores,
            features,
            subgames,
        }
    }

    fn new(tree: &Arg, map: &SourceMap) -> Self {
        let (mut vars, equipment, features) = (Vars::default(), Equipment::default(), Features::of(tree));
        Self {
            calls: Calls::new(map),
            state: State::declare(&mut vars, &equipment),
            planes: [Plane::declare(&mut vars, &equipment, &features, SiteType::Cell); 3],
            vars,
            equipment: Arc::new(equipment),
            tree: tree.clone(),
            rules: Arc::default(),
            features,
            scope: Scope { mover: 1, ..Scope::default() },
            ambient: Scope::default(),
            outer_match: None,
            owners: Table::of_ints("owner", [], 0),
            named: state::Named::default(),
            texts: Vec::new(),
            origins: vec![Origin::default()],
            sources: FxHashMap::default(),
            end_rules: Vec::new(),
            gauges: Vec::new(),
            functions: Vec::new(),
            cache: FxHashMap::default(),
            is_automatic: false,
        }
    }

    /// Declares the position, now that the equipment is known.
    fn furnish(&mut self) {
        let (equipment, has_dice) = (self.equipment.clone(), self.has_dice());
        let features = &mut self.features;
        features.stacks |= equipment.large_stack;
        features.counts = !features.stacks
            && (features.counts || equipment.containers.iter().any(|container| container.kind != ContainerKind::Board));
        features.large_pieces = equipment.pieces.iter().any(|piece| !piece.walks.is_empty());
        features.marks.state |= has_dice || features.large_pieces;
        features.passes_go_on |= has_dice || (equipment.players == 1 && features.passes);
        self.state = State::declare(&mut self.vars, &equipment);
        self.planes =
            std::array::from_fn(|kind| Plane::declare(&mut self.vars, &equipment, features, SiteType::VALUES[kind]));
        self.owners = self.piece_table("owner", 0, |piece| piece.owner as i32);
        self.cache.clear();
    }

    fn program(&mut self, name: String, rules: Rulebook) -> Program {
        self.furnish();
        self.rules = Arc::new(rules);
        let (state, players) = (self.state, self.players());
        let start = Function::entry(Entry::Start, Vec::new(), self.start());
        let turns: Vec<_> = (1..=players).map(|mover| self.turn(mover)).collect();
        let readings;
        (self.gauges, readings) = self.gauges_of(&turns).into_iter().unzip();
        let observe = crate::observe::entry(self, readings);
        let advice = crate::advice::entries(self);
        let board = self.equipment.board.sites(self.kind(None));
        let everyone = (1 << players) - 1;
        let invariants = |mover: usize| {
            if players <= 2 {
                vec![(state.next, (mover % players + 1) as i64), (state.active, everyone)]
            } else {
                Vec::new()
            }
        };
        let mut program = Program {
            name,
            players,
            sites: 0,
            site_names: (0..board.len()).map(|site| board.label(site).to_owned()).collect(),
            vars: self.vars.clone(),
            mover: state.mover,
            over: self.goes_on().negated(),
            ranks: (1..=players).map(|player| state.ranks.load(player)).collect(),
            invariants: (1..=players).map(invariants).collect(),
            laws: self.laws(),
            turns,
            functions: std::mem::take(&mut self.functions).into_iter().chain([start, observe]).chain(advice).collect(),
        };
        let mut done = FxHashMap::default();
        program.rewrite(|_, body| self.as_sets_once(body, &mut done));
        program.update_faults_of_calls();
        program.sites = self.sites_needed(program.bodies());
        program
    }

    /// The sites of each region of the equipment, unless they depend on the position.
    pub fn constant_regions(&mut self) -> Vec<Option<Vec<usize>>> {
        let equipment = self.equipment.clone();
        let regions = equipment.regions.iter().map(|region| {
            let sites = Expr::union_of(crate::ludemes::sites::parts_of(self, region));
            Some(self.constant(&sites)?.as_sites()?.iter().collect())
        });
        regions.collect()
    }

    fn homes(&mut self) -> Vec<(usize, SiteSet)> {
        let equipment = self.equipment.clone();
        let owned = equipment.regions.iter().filter(|region| (1..=equipment.players).contains(&region.owner));
        owned
            .filter_map(|region| {
                Some((region.owner, Expr::union_of(crate::ludemes::sites::parts_of(self, region)).as_sites()?.clone()))
            })
            .collect()
    }

    /// How many sites a set must have room for.
    fn sites_needed<'a>(&self, bodies: impl IntoIterator<Item = &'a Expr>) -> usize {
        let named = SiteType::VALUES.iter().filter(|&&kind| self.features.kinds[kind as usize]);
        let mut sites = named.map(|&kind| self.board(Some(kind)).len()).fold(self.equipment.total_sites, usize::max);
        let mut seen = rustc_hash::FxHashSet::default();
        let (mut pending, mut visited) = (Vec::from_iter(bodies), rustc_hash::FxHashSet::default());
        while let Some(expr) = pending.pop() {
            if expr.size() < 16 || visited.insert(expr) {
                pending.extend(expr.args());
            }
            match expr.op() {
                Op::Sites(known) => sites = sites.max(known.end()),
                Op::Row(table) | Op::Intrinsic(Intrinsic::Neighbours(table)) if seen.insert(table.fingerprint()) => {
                    sites = table.0.iter().map(|row| row.end()).fold(sites, usize::max)
                }
                _ => {}
            }
        }
        sites
    }
}
