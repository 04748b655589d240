//! Code that reads a position, whichever way the passes have chosen to store it.
//!
//! It is made of the program's own answers, so it keeps up no state that the game would not.

use std::collections::BTreeMap;

use std::collections::BTreeSet;

use ludc_board::Sites;
use ludc_compiler::Rules;
use ludc_compiler::observe::{Level, Question};
use ludc_ir::{Entry, Expr, Intrinsic, Op, Program, SiteSet, Table, Turn, Type, Var};

use crate::census::Census;
use crate::design::Design;
use crate::{Subject, destination_of};

/// A piece's states from this one on count as one.
const LAST_STATE: usize = 3;

/// A piece in one of its states.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub piece: usize,
    pub state: usize,
    /// Zero if it is nobody's.
    pub owner: usize,
    /// The same for the like kinds of all the players.
    pub role: usize,
}

pub(crate) struct Reader<'a> {
    pub subject: Subject<'a>,
    pub rules: &'a Rules,
    pub census: &'a Census,
    pub geometry: &'a Sites,
    /// The board's sites. There are none in a rulesheet, whose board is only drawn.
    pub board: SiteSet,
    /// Those and the sites of the hands.
    pub sites: SiteSet,
    pub occupied: Expr,
    pub kinds: Vec<Kind>,
    /// How many states each piece is told apart in.
    states: usize,
    /// By player from 0, a variable and the sites of their pieces, which it is to hold.
    armies: Vec<(Var, Expr)>,
}

impl<'a> Reader<'a> {
    pub fn new(subject: Subject<'a>, census: &'a Census, design: &mut Design) -> Self {
        let (rules, equipment) = (subject.rules, &subject.rules.equipment);
        let geometry = equipment.board.sites(equipment.board.default_type());
        let has_sets = subject.program.entry(Entry::Army).is_some();
        let usable = SiteSet::first(if has_sets { subject.program.sites } else { 0 });
        let board = SiteSet::first(geometry.len()).intersect(&usable);
        let hands = equipment.containers[1..].iter().filter(|hand| hand.dice.is_empty()).flat_map(|hand| hand.range());
        let sites = board.union(&hands.collect()).intersect(&usable);
        let occupied = owned_by(subject.program, 0).intersect(sites.clone());
        let mut reader = Self {
            subject,
            rules,
            census,
            geometry,
            board,
            sites,
            occupied,
            kinds: Vec::new(),
            states: 1,
            armies: Vec::new(),
        };
        reader.find_kinds();
        let army = |player| (design.bound("army", Type::Sites), reader.army_code(design, player));
        reader.armies = (1..=equipment.players).map(army).collect();
        reader
    }

    /// Every level of every pile in the samples, with its site.
    pub fn levels(&self) -> impl Iterator<Item = (usize, &Level)> {
        let piles = self.census.samples.iter().flat_map(|sample| &sample.view.sites);
        let usual = piles.filter(|(kind, ..)| *kind == self.geometry.kind());
        usual.flat_map(|(_, site, pile)| pile.iter().map(move |level| (*site, level)))
    }

    fn find_kinds(&mut self) {
        let (pieces, players) = (&self.rules.equipment.pieces, self.rules.equipment.players);
        let highest = self.levels().map(|(_, level)| level.state.max(0) as usize).max().unwrap_or(0);
        self.states = if self.rules.features.large_pieces { 1 } else { 1 + highest.min(LAST_STATE) };
        let names: BTreeSet<&str> = pieces.iter().map(|piece| piece.base_name.as_str()).collect();
        for (piece, declared) in pieces.iter().enumerate() {
            let is_owned = (1..=players).contains(&declared.owner);
            let name = names.range(..declared.base_name.as_str()).count();
            for state in 0..self.states {
                // A disc that is turned over shows its owner by its state.
                let shows_owner = !is_owned && piece > 0 && highest <= players && state > 0;
                let owner = if is_owned { declared.owner } else { state * usize::from(shows_owner) };
                let role = name * self.states + if shows_owner { 0 } else { state };
                self.kinds.push(Kind { piece, state, owner, role });
            }
        }
    }

    fn army_code(&self, design: &mut Design, player: usize) -> Expr {
        let declared = owned_by(self.subject.program, player).intersect(self.sites.clone());
        let is_declared = |kind: &Kind| self.rules.equipment.pieces[kind.piece].owner == player;
        let Some(shown) = self.kinds.iter().find(|kind| kind.owner == player && !is_declared(kind)) else {
            return declared;
        };
        let site = design.bound("site", Type::Int);
        let turned = site.filter(self.sites.clone(), self.top(Question::State, &site.get()).equals(shown.state));
        let players = (1..=self.players()).map(|player| owned_by(self.subject.program, player));
        let turned = ludc_passes::optimise_addition(&mut design.program, &turned);
        declared.union(turned.intersect(&self.occupied).without(Expr::union_of(players)))
    }

    /// Whether the players have the same kinds of piece, as many of each at the start, and rules of about one size.
    pub fn seats_are_alike(&self) -> bool {
        let start = self.census.samples.first().into_iter().flat_map(|sample| &sample.view.sites);
        let at_start: Vec<(Kind, i32)> =
            start.flat_map(|(.., pile)| pile).map(|level| (self.kind_of(level), level.count)).collect();
        let army_of = |player: usize| {
            let mut army: BTreeMap<usize, i32> =
                self.kinds.iter().filter(|kind| kind.owner == player).map(|kind| (kind.role, 0)).collect();
            at_start
                .iter()
                .filter(|(kind, _)| kind.owner == player)
                .for_each(|(kind, count)| *army.entry(kind.role).or_default() += count);
            army
        };
        let sizes = self.rules.program.turns.iter().map(|turn| {
            turn.moves.size() + turn.finish.size() + turn.effects.iter().map(|effect| effect.body.size()).sum::<usize>()
        });
        let (least, most) = (sizes.clone().min().unwrap_or(0), sizes.max().unwrap_or(0));
        20 * (most - least) <= most && (2..=self.players()).all(|player| army_of(player) == army_of(1))
    }

    pub fn players(&self) -> usize {
        self.subject.program.players
    }

    /// Binds the variables that [`army`](Self::army) reads.
    pub fn with_armies(&self, code: Expr) -> Expr {
        self.armies.iter().fold(code, |code, (army, sites)| army.bind(sites, code))
    }

    /// The sites, those of hands included, where a player has the top piece.
    pub fn army(&self, player: usize) -> Expr {
        self.armies[player - 1].0.get()
    }

    pub fn on_board(&self, player: usize) -> Expr {
        self.army(player).intersect(self.board.clone())
    }

    /// The sites of the board that hold the pieces of the other sides.
    pub fn enemies(&self, player: usize) -> Expr {
        let is_enemy = |other: &usize| self.census.sides[other - 1] != self.census.sides[player - 1];
        Expr::union_of((1..=self.players()).filter(is_enemy).map(|other| self.army(other)))
            .intersect(self.board.clone())
    }

    pub fn empty(&self) -> Expr {
        Expr::from(self.board.clone()).without(&self.occupied)
    }

    /// Whether the player was seen with a piece on the board.
    pub fn has_army(&self, player: usize) -> bool {
        self.levels().any(|(site, level)| self.board.contains(site as i64) && self.kind_of(level).owner == player)
    }

    pub fn ask(&self, question: Question, index: impl Into<Expr>) -> Expr {
        question.answer(self.subject.program, [index.into(), 0.into(), 0.into()])
    }

    pub fn at_level(&self, question: Question, site: &Expr, level: Expr) -> Expr {
        question.answer(self.subject.program, [(self.geometry.kind() as i32).into(), site.clone(), level])
    }

    /// Asks about the top piece of a site that has one.
    pub fn top(&self, question: Question, site: &Expr) -> Expr {
        let level = if self.rules.features.stacks { self.height(site).minus(1) } else { 0.into() };
        self.at_level(question, site, level)
    }

    pub fn height(&self, site: &Expr) -> Expr {
        self.at_level(Question::Height, site, 0.into())
    }

    /// How many pieces are on a site that has any, whether they are counted or stacked.
    pub fn amount(&self, site: &Expr) -> Expr {
        if self.rules.features.stacks { self.height(site) } else { self.at_level(Question::Count, site, 0.into()) }
    }

    pub fn kind_of(&self, level: &Level) -> Kind {
        let state = (level.state.max(0) as usize).min(self.states - 1);
        self.kinds.get(level.piece * self.states + state).copied().unwrap_or(self.kinds[0])
    }

    /// The index among the kinds of a piece, which `about` asks about.
    pub fn kind(&self, about: impl Fn(Question) -> Expr) -> Expr {
        let state = if self.states > 1 { about(Question::State).max(0).min(self.states - 1) } else { 0.into() };
        about(Question::Piece).times(self.states).plus(state)
    }

    /// The sites of one kind of piece, if the position holds them as a set.
    pub fn sites_of(&self, design: &mut Design, kind: Kind) -> Option<Expr> {
        if self.kinds.iter().filter(|other| other.owner == kind.owner && other.piece > 0).count() == 1 && kind.owner > 0
        {
            return Some(self.army(kind.owner));
        }
        if self.states > 1 || self.rules.features.stacks {
            return None;
        }
        let site = design.bound("site", Type::Int);
        let sites = site.filter(self.sites.clone(), self.top(Question::Piece, &site.get()).equals(kind.piece));
        let sites = ludc_passes::optimise_addition(&mut design.program, &sites);
        (!sites.mentions(&|part| part.op().is_loop() || matches!(part.op(), Op::SitesWith(_) | Op::SitesAbove(_))))
            .then_some(sites)
    }

    pub fn turn(&self, player: usize) -> Option<&'a Turn> {
        Turn::of(self.subject.turns, player)
    }

    /// As [`ludc_search::Profile::destinations`].
    pub fn destinations(&self, player: usize) -> Vec<Option<usize>> {
        self.turn(player).map_or(Vec::new(), |turn| turn.effects.iter().map(destination_of).collect())
    }

    /// Each use of an intrinsic in a player's rules, with its operands. They are as lowering wrote them.
    pub fn intrinsics(&self, player: usize) -> Vec<(Intrinsic, Vec<Expr>)> {
        let program = &self.rules.program;
        let Some(turn) = Turn::of(&program.turns, player).filter(|_| !self.board.is_empty()) else { return Vec::new() };
        let own: Vec<&Expr> = turn.effects.iter().map(|effect| &effect.body).chain([&turn.finish]).collect();
        let called = program.callees(own.iter().copied()).into_iter().map(|id| &program.functions[id.0].body);
        let mut found = Vec::new();
        for body in own.iter().copied().chain(called) {
            body.visit(&mut |part| {
                if let (Op::Intrinsic(intrinsic), operands) = part.parts() {
                    found.push((intrinsic.clone(), operands.to_vec()));
                }
            });
        }
        found
    }

    /// The neighbours of each site of the board.
    pub fn neighbours(&self, relation: ludc_board::Relation) -> Table<ludc_ir::Relation> {
        let row =
            |site| self.geometry.neighbours(site, relation).iter().copied().collect::<SiteSet>().intersect(&self.board);
        Table::of_sets("neighbours", self.board.iter().map(row))
    }
}

/// As [`Entry::Army`].
fn owned_by(program: &Program, player: usize) -> Expr {
    let army = program.entry(Entry::Army).map(|id| &program.functions[id.0]);
    army.map_or_else(Expr::no_sites, |army| army.body.substitute(army.params[0], &player.into()))
}
