//! What every pass knows of the game.

use ludc_ir::{Bounds, Class, Expr, Intrinsic, Law, Op, SiteSet, Type, Var, VarSet, Vars, statics};
use rustc_hash::FxHashMap;

/// The constants that each variable holds in some position: one for each element of an array, else one.
pub(crate) type Snapshot = FxHashMap<Var, Vec<Expr>>;

pub(crate) struct Context<'a> {
    pub vars: &'a mut Vars,
    pub sites: usize,
    /// Every site.
    pub all: SiteSet,
    /// A first position. It only guides guesses at what pays.
    pub start: &'a Snapshot,
    /// They hold where a body starts, so only a pass that starts there may use them.
    pub laws: &'a [Law],
    /// The variables that the laws speak of.
    pub ruled: VarSet,
    /// The [`population`](Self::population) of sets that a pass has named.
    pub populations: FxHashMap<Var, usize>,
}

impl<'a> Context<'a> {
    pub fn new(vars: &'a mut Vars, sites: usize, start: &'a Snapshot) -> Self {
        Self {
            vars,
            sites,
            all: SiteSet::first(sites),
            start,
            laws: &[],
            ruled: VarSet::default(),
            populations: FxHashMap::default(),
        }
    }

    pub fn with_laws(self, laws: &'a [Law]) -> Self {
        let ruled = laws.iter().flat_map(|law| law.sites.reads().iter().chain(law.element.map(|element| element.0)));
        Self { laws, ruled: ruled.collect(), ..self }
    }

    pub fn bounds(&self, expr: &Expr) -> Bounds {
        Bounds::of(expr, self.vars, self.sites)
    }

    /// A set that holds every site that the expression can.
    pub fn extent(&self, sites: &Expr) -> SiteSet {
        self.extent_at(sites, None)
    }

    pub fn extent_at(&self, sites: &Expr, at: statics::At) -> SiteSet {
        statics::extent(sites, at, &self.all, &|index| self.bounds(index))
    }

    /// Gives the value a name, so that `body` can use it many times.
    pub fn named(&mut self, name: &str, value: &Expr, body: impl FnOnce(&mut Self, &Expr) -> Expr) -> Expr {
        if value.is_atom() {
            return body(self, value);
        }
        let var = self.vars.add(name, value.ty(), Class::Bound);
        var.bind(value, body(self, &var.get()))
    }

    /// A statement that has the effects of the expression.
    pub fn discard(&mut self, value: &Expr) -> Expr {
        match value.ty() {
            Type::Unit => value.clone(),
            _ if value.is_pure() => Expr::unit(),
            _ => self.named("unused", value, |_, _| Expr::unit()),
        }
    }

    /// A guess at how many times a loop over these items runs.
    pub fn population(&self, items: &Expr) -> usize {
        const UNKNOWN: usize = 4;
        let at_start = |var: &Var, index: i64| self.start.get(var)?.get(usize::try_from(index).ok()?)?.as_sites();
        let held = |sites: Option<&SiteSet>| sites.map(SiteSet::len).filter(|&len| len > 0).unwrap_or(UNKNOWN);
        match items.parts() {
            (Op::Sites(sites), _) => sites.len(),
            (Op::Ints(items), _) => items.len(),
            (Op::Single, _) => 1,
            (Op::Get(var), _) => self.populations.get(var).copied().unwrap_or_else(|| held(at_start(var, 0))),
            (Op::Load(var), [index]) => held(at_start(var, index.as_int().unwrap_or(1))),
            (Op::Row(table), _) => table.0.iter().map(SiteSet::len).max().unwrap_or(0),
            (Op::Intersect, [a, b]) => self.population(a).min(self.population(b)),
            (Op::Union, [a, b]) => self.population(a) + self.population(b),
            (Op::Without | Op::Filter(_) | Op::Shift(_), [sites, ..]) => self.population(sites),
            (Op::SitesWith(_) | Op::SitesAbove(_), _) => self.sites.div_ceil(3),
            _ => UNKNOWN,
        }
    }

    /// A guess at the time that the code takes, in simple instructions.
    pub fn cost(&self, expr: &Expr) -> usize {
        // The end of a loop is seldom predicted.
        const LOOP: usize = 24;
        let words = self.sites.div_ceil(64);
        let inside = |args: &[Expr]| args.iter().fold(0usize, |sum, arg| sum.saturating_add(self.cost(arg)));
        let repeated = |times: usize, body: &Expr| times.saturating_mul(self.cost(body).saturating_add(4));
        let own = match expr.parts() {
            (Op::For(_) | Op::Filter(_), [items, body]) => {
                return repeated(self.population(items), body).saturating_add(LOOP + self.cost(items));
            }
            (Op::Range(_) | Op::Loop(_), [.., body]) => return repeated(4, body).saturating_add(LOOP),
            (Op::Let(_) | Op::Seq, _) | (_, []) => 0,
            (Op::Emit(_) | Op::EmitAll { .. }, _) => 8 + 3 * words,
            (&(Op::SitesWith(array) | Op::SitesAbove(array)), _) => {
                2 + (self.vars[array].len.min(self.sites) * self.vars[array].width).div_ceil(4)
            }
            (Op::Intrinsic(Intrinsic::Field | Intrinsic::Word(_)), _) => 1,
            (Op::Intrinsic(_), _) => 20 * words,
            (Op::Call(..), _) => 200,
            (Op::If, _) if expr.ty() == Type::Unit => 8,
            (Op::Shift(_), _) => 2 * words - 1,
            _ if expr.ty() == Type::Sites => words,
            _ => 1,
        };
        inside(expr.args()).saturating_add(own)
    }
}

/// The statements of a sequence, or the expression alone.
pub(crate) fn steps(expr: &Expr) -> &[Expr] {
    if *expr.op() == Op::Seq { expr.args() } else { std::slice::from_ref(expr) }
}

pub(crate) fn is_array(var: Var) -> bool {
    matches!(var.ty, Type::Array | Type::SitesArray)
}
