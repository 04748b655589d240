//! Lowers a whole game: first its equipment, and then its rules against that equipment.

use std::cell::RefCell;
use std::sync::Arc;

use ludc_board::SiteType;
use ludc_grammar::{Diagnostic, SourceMap};
use ludc_ir::typed::*;
use ludc_ir::{Entry, Expr, Function, Intrinsic, Op, Program, SiteSet};
use rustc_hash::FxHashSet;

use super::meaning::{Argument, features_of};
use super::series::{self, Loader, Match};
use super::{Lowering, Rulebook, Rules, Watcher, advice, answers, gauges, regions, split, turn};
use crate::check::{Arg, Checked};
use crate::code::{Builder, Draft};
use crate::diagnostics::{Calls, Diagnostics, Limited, Limits};
use crate::equipment::Equipment;
use crate::memo::Memo;
use crate::position::{Features, Names, Pieces, Standings, State, Style};
use crate::scope::{Purpose, Scope};
use crate::signature::kind;
use crate::tables::Tables;

/// What the `game` ludeme gives. Its rules have not been lowered yet.
pub struct Game {
    pub name: String,
    pub equipment: Arc<Equipment>,
    pub rules: Rulebook,
}

kind!(Game, "a game");

/// Lowers a game or a match. There are rules exactly when no diagnostic is an error.
pub(crate) fn game(
    checked: &Checked,
    map: &SourceMap,
    load: Loader,
    (style, turn_limit): (Style, Option<usize>),
    watcher: Option<&RefCell<Box<dyn Watcher>>>,
) -> (Option<Rules>, Vec<Diagnostic>) {
    let (calls, draft) = (Calls::default(), Draft::default());
    let (diagnostics, limits) = (Diagnostics::new(&calls, map), Limits::new(&calls, map));
    let code = Builder::new(&draft, &calls, &diagnostics);
    let text = Text::new(checked, &code, &limits, style, watcher, None).with_turn_limit(turn_limit);
    let rules = if checked.spelling() == Some("match") { whole_match(&text, load) } else { whole_game(&text) };
    match limits.error() {
        Some(error) => (None, vec![error]),
        None => rules.ok().flatten().map_or_else(|| (None, diagnostics.found()), |(rules, found)| (Some(rules), found)),
    }
}

/// The rules and their warnings, unless there is an error.
type Outcome = Limited<Option<(Rules, Vec<Diagnostic>)>>;

fn whole_game(text: &Text) -> Outcome {
    let Some(game) = text.game()? else { return Ok(None) };
    text.lowering(&game.equipment, text.features.with(&game.equipment), &game.rules, |cx| {
        let rules = rules(cx, &game)?;
        Ok(completed(cx, rules))
    })
}

fn whole_match(text: &Text, load: Loader) -> Outcome {
    let series: Match = text.root()?;
    let equipment = Equipment { players: series.players, ..Equipment::default() };
    let features = Features { passes_go_on: true, ..text.features }.with(&equipment);
    text.lowering(&equipment, features, &Rulebook::default(), |cx| {
        let cx = &Lowering { outer_match: Some(cx.state), ..cx.clone() };
        let Some(rules) = series::rules(cx, &series, load)? else { return Ok(None) };
        // A match is shown with the equipment of its first game.
        let shown = rules.equipment.clone();
        Ok(text.lowering(&shown, features, cx.rules, |cx| completed(cx, rules)))
    })
}

/// Adds the players' home regions and tells the watcher, unless there has been an error.
fn completed(cx: &Lowering, rules: Rules) -> Option<(Rules, Vec<Diagnostic>)> {
    if cx.diagnostics.has_errors() {
        return None;
    }
    // What follows lowers regions that no rule may use, and a mistake in one of those does not spoil the game.
    let warnings = cx.diagnostics.found();
    let mut cx = cx.in_turn(cx.equipment.players, Purpose::default());
    let homes = homes(&cx);
    if let Some(watcher) = cx.watcher {
        watcher.borrow_mut().finished(&mut cx);
    }
    Some((Rules { homes, ..rules }, warnings))
}

fn homes(cx: &Lowering) -> Vec<(usize, SiteSet)> {
    let owned = cx.equipment.regions.iter().filter(|region| (1..=cx.equipment.players).contains(&region.owner));
    owned
        .filter_map(|region| Some((region.owner, Sites::union_of(regions::parts_of(cx, region)).as_sites()?.clone())))
        .collect()
}

/// One checked text, with the parts of lowering that do not depend on its equipment.
pub(super) struct Text<'a> {
    tree: &'a Arg,
    pub features: Features,
    code: &'a Builder<'a>,
    limits: &'a Limits<'a>,
    names: Names<'a>,
    watcher: Option<&'a RefCell<Box<dyn Watcher>>>,
    outer_match: Option<&'a State>,
}

impl<'a> Text<'a> {
    pub fn new(
        tree: &'a Checked,
        code: &'a Builder<'a>,
        limits: &'a Limits<'a>,
        style: Style,
        watcher: Option<&'a RefCell<Box<dyn Watcher>>>,
        outer_match: Option<&'a State>,
    ) -> Self {
        let features = Features { style, release: tree.release, ..features_of(tree) };
        Self { tree, features, code, limits, names: Names::new(code, limits), watcher, outer_match }
    }

    pub fn with_turn_limit(self, turn_limit: Option<usize>) -> Self {
        Self { features: Features { turn_limit, ..self.features }, ..self }
    }

    /// Lowers the `(game …)` or `(match …)` itself. There is no board yet, so a single cell stands in for one.
    pub fn root<T: Argument>(&self) -> Limited<T> {
        let equipment = Equipment::default();
        // A snapshot's local names avoid those of all the variables declared, so the stand-in's must stay as they are.
        let features = if self.outer_match.is_some() { self.features.with(&equipment) } else { self.features };
        self.lowering(&equipment, features, &Rulebook::default(), |cx| T::lower(cx, self.tree))
    }

    /// The `(game …)`, unless its equipment has a mistake.
    pub fn game(&self) -> Limited<Option<Game>> {
        Ok(Some(self.root()?).filter(|_| !self.code.diagnostics.has_errors()))
    }

    /// Declares a position for some equipment, and runs `body` with all the parts of lowering.
    pub fn lowering<T>(
        &self,
        equipment: &Equipment,
        features: Features,
        rules: &Rulebook,
        body: impl FnOnce(&Lowering) -> T,
    ) -> T {
        let Self { tree, code, limits, watcher, outer_match, .. } = *self;
        let tables = &Tables::new(equipment, features.distance, limits);
        let state = &State::declare(&mut code.vars_mut(), equipment);
        let standings = &Standings::new(code, equipment, &features, state);
        body(&Lowering {
            code,
            scope: Scope::new(equipment, &features, state, standings),
            pieces: &Pieces::declare(code, equipment, &features, tables),
            state,
            names: &self.names,
            standings,
            outer_match,
            equipment,
            tables,
            features: &features,
            rules,
            tree,
            calls: code.calls,
            diagnostics: code.diagnostics,
            limits,
            routines: &Memo::default(),
            watcher,
            is_automatic: false,
        })
    }
}

/// Lowers the rules of one game.
pub(super) fn rules(cx: &Lowering, game: &Game) -> Limited<Rules> {
    let (state, players) = (cx.state, cx.equipment.players);
    let start = Function::entry(Entry::Start, Vec::new(), turn::start(cx).into_ir());
    let turns = (1..=players).map(|mover| split::turn(cx, mover)).collect::<Limited<Vec<_>>>()?;
    let (gauges, readings) = gauges::gauges_of(cx, &turns).into_iter().unzip();
    let observe = answers::entry(cx, readings);
    let (advice, for_players) = (advice::advice(cx), advice::entries(cx));
    cx.limits.check()?;
    let board = cx.equipment.sites(None);
    let everyone = (1 << players) - 1;
    let invariants = |mover: usize| {
        if players <= 2 {
            vec![(state.next.var(), (mover % players + 1) as i64), (state.active.var(), everyone)]
        } else {
            Vec::new()
        }
    };
    let mut program = Program {
        name: game.name.clone(),
        players,
        sites: 0,
        site_names: (0..board.len()).map(|site| board.label(site).to_owned()).collect(),
        vars: cx.code.vars().clone(),
        mover: state.mover.var(),
        over: cx.standings.goes_on().negated().into_ir(),
        ranks: (1..=players).map(|player| state.ranks.load(player).into_ir()).collect(),
        invariants: (1..=players).map(invariants).collect(),
        laws: cx.pieces.laws(),
        indexes: cx.pieces.indexes().to_vec(),
        turns,
        functions: cx.code.functions().iter().cloned().chain([start, observe]).chain(for_players).collect(),
    };

    program.update_faults_of_calls();
    program.sites = sites_needed(cx, program.bodies());
    Ok(Rules { gauges, advice, ..described(cx, program, game.equipment.clone()) })
}

/// A program, with what lowering has learnt about it.
pub(super) fn described(cx: &Lowering, program: Program, equipment: Arc<Equipment>) -> Rules {
    let rolls = |body: &Expr| body.reads().contains(cx.state.rolled.var());
    let rolls_in = |turn: &ludc_ir::Turn| rolls(&turn.moves) || turn.effects.iter().any(|effect| rolls(&effect.body));
    let rolls_ahead = program.turns.iter().any(rolls_in);
    Rules {
        program,
        equipment,
        texts: cx.names.texts(),
        facts: Vec::new(),
        origins: cx.code.origins().clone(),
        whole: cx.tree.arg("rules").unwrap_or(cx.tree).origin(),
        end_rules: cx.standings.end_rules(),
        homes: Vec::new(),
        gauges: Vec::new(),
        advice: Default::default(),
        keeps_scores: cx.features.scores,
        features: Features { rolls_ahead, ..*cx.features },
        subgames: Vec::new(),
    }
}

/// How many sites a set must have room for.
pub(super) fn sites_needed<'e>(cx: &Lowering, bodies: impl IntoIterator<Item = &'e Expr>) -> usize {
    let named = SiteType::VALUES.iter().filter(|&&kind| cx.features.kinds[kind as usize]);
    let mut sites = named.map(|&kind| cx.equipment.sites(Some(kind)).len()).fold(cx.equipment.total_sites, usize::max);
    let mut seen = FxHashSet::default();
    let (mut pending, mut visited) = (Vec::from_iter(bodies), FxHashSet::default());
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
