//! Finds by unification which numbers are sites, so that a permutation must be applied to them.
//!
//! In `if to == 4 { count = 4 }`, the first 4 is a site and the second is not. A number that is used both as a site and in
//! arithmetic has no sort, and then no symmetry can be proved.

use std::collections::BTreeMap;

use ludc_ir::{Binary, Class, Expr, Intrinsic, Op, Turn, Type, Var, Vars};

use super::images::Permutation;
use super::numbering::{cases_by_site, is_unordered, layer_and_site};
use super::shown::{Reader, Shown, sites_of};
use crate::play_rules::PlayRules;

/// A class of values that must be of one sort.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sort(usize);

impl Sort {
    /// Numbers and lists that a permutation leaves alone. So is any class that nothing constrains.
    const PLAIN: Self = Self(0);
    const SITE: Self = Self(1);
    /// Lists of plain numbers whose order depends on how the sites are numbered.
    const UNORDERED: Self = Self(2);
}

/// An expression with the sort of each of its nodes.
pub(super) struct Term {
    pub expr: Expr,
    pub sort: Sort,
    pub args: Vec<Term>,
    /// If there are any, they stand for the expression: one for each value of a site, which is then the only argument.
    pub cases: Vec<(i64, Term)>,
}

/// What a proof for a learner adds to one for the solver.
pub(super) struct Extension<'a> {
    pub shown: &'a Shown,
    pub reader: &'a Reader<'a>,
    /// The sites of the board, if code that uses tables of them is to be written out for each.
    pub sites_in_cases: Option<usize>,
}

pub(super) struct SortedEffect {
    pub arguments: Vec<Var>,
    /// The guard, the body, and then whatever is shown of the label.
    pub parts: Vec<Term>,
}

pub(super) struct SortedTurn {
    pub moves: Term,
    pub effects: Vec<SortedEffect>,
    pub finish: Term,
}

pub(super) struct Sorted {
    pub turns: Vec<SortedTurn>,
    /// The standing, the functions, and what is shown of a position.
    pub others: Vec<Term>,
    classes: Classes,
}

/// What has a sort, besides a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    /// A variable, the elements of an array, or the value of a block.
    Value(Var),
    Index(Var),
    Result(usize),
}

/// Union-find, in which the least sort of a class stands for it.
struct Classes {
    parents: Vec<Sort>,
    holders: BTreeMap<Holder, Sort>,
}

impl Classes {
    fn fresh(&mut self) -> Sort {
        self.parents.push(Sort(self.parents.len()));
        Sort(self.parents.len() - 1)
    }

    fn of(&mut self, holder: Holder) -> Sort {
        let fresh = self.fresh();
        *self.holders.entry(holder).or_insert(fresh)
    }

    fn find(&self, mut sort: Sort) -> Sort {
        while self.parents[sort.0] != sort {
            sort = self.parents[sort.0];
        }
        sort
    }

    /// Gives the joined class, unless the two are known to differ.
    fn unify(&mut self, a: Sort, b: Sort) -> Option<Sort> {
        let (first, second) = (self.find(a), self.find(b));
        let (least, other) = (first.min(second), first.max(second));
        if least != other && other <= Sort::UNORDERED {
            return None;
        }
        [other, a, b].into_iter().for_each(|sort| self.parents[sort.0] = least);
        Some(least)
    }

    fn hold(&mut self, holder: Holder, sort: Sort) -> Option<Sort> {
        let held = self.of(holder);
        self.unify(held, sort)
    }

    fn unify_all<'t>(&mut self, sort: Sort, terms: impl IntoIterator<Item = &'t Term>) -> Option<Sort> {
        let is_sorted = |term: &&Term| matches!(term.expr.ty(), Type::Int | Type::Ints);
        terms.into_iter().filter(is_sorted).try_fold(sort, |sort, term| self.unify(sort, term.sort))
    }
}

impl Sorted {
    pub fn of(rules: &PlayRules, extension: Option<&Extension>) -> Option<Self> {
        let classes = Classes { parents: vec![Sort::PLAIN, Sort::SITE, Sort::UNORDERED], holders: BTreeMap::new() };
        let mut sorter = Sorter { rules, extension, is_in_case: false, turn: None, classes };
        let turns = rules.turns.iter().map(|turn| sorter.turn(turn)).collect::<Option<_>>()?;
        sorter.turn = None;
        let mut others = sorter.terms_of_sort(Sort::PLAIN, &rules.standing)?;
        for id in &rules.functions {
            let function = &rules.program.functions[id.0];
            let body = sorter.term(&function.body)?;
            sorter.classes.hold(Holder::Result(id.0), body.sort)?;
            // What the host passes and is given are players.
            let seen_by_host = function.params.iter().map(|&param| Holder::Value(param)).chain([Holder::Result(id.0)]);
            for holder in seen_by_host.filter(|_| function.entry.is_some()) {
                sorter.classes.hold(holder, Sort::PLAIN)?;
            }
            others.push(body);
        }
        if let Some(Extension { shown, .. }) = extension {
            shown
                .site
                .into_iter()
                .try_for_each(|site| sorter.classes.hold(Holder::Value(site), Sort::SITE).map(drop))?;
            others.extend(sorter.terms_of_sort(Sort::PLAIN, &shown.numbers)?);
            others.extend(sorter.terms_of_sort(Sort::SITE, &shown.sites)?);
        }
        let sorted = Self { turns, others, classes: sorter.classes };
        let can_permute = sorted.variables().all(|var| sorted.can_permute(var));
        can_permute.then_some(sorted)
    }

    pub fn is_site(&self, sort: Sort) -> bool {
        self.classes.find(sort) == Sort::SITE
    }

    fn holds_sites(&self, holder: Holder) -> bool {
        self.classes.holders.get(&holder).is_some_and(|&sort| self.is_site(sort))
    }

    fn variables(&self) -> impl Iterator<Item = Var> {
        self.classes.holders.keys().filter_map(|holder| if let Holder::Value(var) = holder { Some(*var) } else { None })
    }

    /// An array reads as zero outside its bounds, so its elements cannot be sites.
    fn can_permute(&self, var: Var) -> bool {
        match var.ty {
            Type::Array => !self.holds_sites(Holder::Value(var)),
            Type::SitesArray => !self.holds_sites(Holder::Index(var)),
            _ => true,
        }
    }

    /// Whether every array by site has an element for each site that moves.
    pub fn has_room_for(&self, permutation: &Permutation, vars: &Vars) -> bool {
        let mut by_site = self.variables().filter(|&var| self.holds_sites(Holder::Index(var)));
        by_site.all(|array| permutation.moves_only_below(vars[array].len))
    }

    pub fn moving(&self) -> Vec<Var> {
        let moves = |var: &Var| match var.ty {
            Type::Sites | Type::SitesArray => true,
            Type::Array => self.holds_sites(Holder::Index(*var)),
            _ => self.holds_sites(Holder::Value(*var)),
        };
        self.variables().filter(|var| var.class == Class::State).filter(moves).collect()
    }
}

struct Sorter<'a> {
    rules: &'a PlayRules<'a>,
    extension: Option<&'a Extension<'a>>,
    /// Cases within cases would be too many.
    is_in_case: bool,
    turn: Option<&'a Turn>,
    classes: Classes,
}

impl<'a> Sorter<'a> {
    fn turn(&mut self, turn: &'a Turn) -> Option<SortedTurn> {
        self.turn = Some(turn);
        let mut effects = Vec::new();
        for effect in &turn.effects {
            let mut parts = vec![self.term(&effect.guard)?, self.term(&effect.body)?];
            if let Some(Extension { reader, .. }) = self.extension {
                parts.extend(self.terms_of_sort(Sort::PLAIN, [&effect.label.kind, &effect.label.what])?);
                parts.extend(self.terms_of_sort(Sort::SITE, &sites_of(&effect.label, reader.kind_unit))?);
            }
            effects.push(SortedEffect { arguments: effect.arguments.clone(), parts });
        }
        // A forced pass has zero for every argument.
        for &argument in &turn.effects.first()?.arguments {
            self.classes.hold(Holder::Value(argument), Sort::PLAIN)?;
        }
        Some(SortedTurn { moves: self.term(&turn.moves)?, effects, finish: self.term(&turn.finish)? })
    }

    fn terms_of_sort<'e>(&mut self, sort: Sort, code: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Term>> {
        let terms: Vec<Term> = code.into_iter().map(|expr| self.term(expr)).collect::<Option<_>>()?;
        self.classes.unify_all(sort, &terms).and(Some(terms))
    }

    fn in_cases(&mut self, expr: &Expr, site: Var, cases: Vec<(i64, Expr)>) -> Option<Term> {
        self.is_in_case = true;
        let cases: Vec<_> =
            cases.iter().map(|(value, case)| Some((*value, self.term(case)?))).collect::<Option<_>>()?;
        self.is_in_case = false;
        let free = self.classes.fresh();
        let sort = self.classes.unify_all(free, cases.iter().map(|case| &case.1))?;
        Some(Term { expr: expr.clone(), sort, args: self.terms_of_sort(Sort::SITE, [&site.get()])?, cases })
    }

    /// An element of an array of layers has its site for an index, and its layer as a last operand.
    fn operands(&mut self, expr: &Expr) -> Option<(Vec<Term>, Option<Term>)> {
        let (program, mut args) = (self.rules.program, expr.args().to_vec());
        let has_layers = |array: Var| {
            let len = program.vars[array].len;
            let may_have = self.extension.is_some_and(|it| it.reader.has_layers) && array.ty == Type::Array;
            may_have && len > program.sites && len.is_multiple_of(program.sites)
        };
        let mut layer = None;
        if matches!(*expr.op(), Op::Load(array) | Op::Store(array) if has_layers(array)) {
            let [level, site] = layer_and_site(&args[0], program.sites)?;
            (layer, args[0]) = (self.terms_of_sort(Sort::PLAIN, [&level])?.pop(), site);
        }
        Some((args.iter().map(|arg| self.term(arg)).collect::<Option<_>>()?, layer))
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        let sites = self.extension.and_then(|it| it.sites_in_cases).filter(|_| !self.is_in_case);
        if let Some((site, cases)) = sites.and_then(|sites| cases_by_site(expr, sites, &self.rules.program.vars)) {
            return self.in_cases(expr, site, cases);
        }
        let (mut args, layer) = self.operands(expr)?;
        if let Some(var) = expr.op().var() {
            self.classes.of(Holder::Value(var));
        }
        let sort = self.sort(expr.op(), &args)?;
        // Only a number or a list keeps its sort, so that statements never join two classes.
        let sort = if matches!(expr.ty(), Type::Int | Type::Ints) { sort } else { self.classes.fresh() };
        args.extend(layer);
        Some(Term { expr: expr.clone(), sort, args, cases: Vec::new() })
    }

    /// The sort of an operation's value. There is none if the value depends on how the sites are numbered.
    fn sort(&mut self, op: &Op, args: &[Term]) -> Option<Sort> {
        let classes = &mut self.classes;
        let free = classes.fresh();
        match (op, args) {
            (Op::Unit | Op::Bool(_) | Op::Int(_) | Op::Sites(_) | Op::Assume(..) | Op::Seldom | Op::Fault(_), _) => {
                Some(free)
            }
            (Op::Not | Op::And | Op::Or | Op::Union | Op::Intersect | Op::Without | Op::Any, _) => Some(free),
            (Op::IsNative | Op::Deferred | Op::Loop(_) | Op::Row(_) | Op::Lookup(_), _) => Some(free),
            (Op::Ints(_) | Op::Count, _) => Some(Sort::PLAIN),
            (Op::Seq | Op::Try | Op::Within(_), [.., value]) => Some(value.sort),
            (Op::If | Op::Select, [_, branches @ ..]) => classes.unify_all(free, branches),
            (Op::Switch, [index, cases @ ..]) => {
                classes.unify(index.sort, Sort::PLAIN)?;
                classes.unify_all(free, cases)
            }
            (Op::Binary(Binary::Eq | Binary::Ne), _) => classes.unify_all(free, args),
            // A site may be compared with a constant, as in `0 <= to`: that asks whether it is in a set.
            (Op::Binary(Binary::Lt | Binary::Le), [a, b]) if a.expr.is_constant() || b.expr.is_constant() => Some(free),
            (Op::Binary(_) | Op::Random | Op::Roll(_), _) => classes.unify_all(Sort::PLAIN, args),
            (Op::Single | Op::Contains, _) => classes.unify_all(Sort::SITE, args),
            (Op::Call(callee), _) => {
                self.pass(&self.rules.program.functions[callee.id.0].params, args)?;
                Some(self.classes.of(Holder::Result(callee.id.0)))
            }
            (&Op::Emit(effect), _) => self.pass(&self.turn?.effects[effect as usize].arguments, args).and(Some(free)),
            (&Op::EmitAll { effect, moving }, [_, arguments @ ..]) => {
                for (_, offset) in arguments.iter().enumerate().filter(|(at, _)| moving >> at & 1 == 1) {
                    offset.expr.as_int().filter(|&offset| offset == 0)?;
                    classes.unify(offset.sort, Sort::SITE)?;
                }
                self.pass(&self.turn?.effects[effect as usize].arguments, arguments).and(Some(free))
            }
            (Op::Intrinsic(intrinsic), _) => self.intrinsic(intrinsic, args),
            _ => self.on_variable(op, args),
        }
    }

    fn pass(&mut self, params: &[Var], args: &[Term]) -> Option<()> {
        (params.len() == args.len()).then_some(())?;
        params.iter().zip(args).try_for_each(|(&param, arg)| self.assign(param, arg).map(|_| ()))
    }

    fn assign(&mut self, var: Var, value: &Term) -> Option<Sort> {
        if !matches!(var.ty, Type::Array | Type::SitesArray) {
            return self.classes.hold(Holder::Value(var), value.sort);
        }
        // An array is copied whole, or starts with one value in every element.
        let Some(source) = value.expr.as_var().filter(|source| source.ty == var.ty) else {
            return value.expr.is_constant().then(|| self.classes.hold(Holder::Value(var), Sort::PLAIN))?;
        };
        let [index, element] = [Holder::Index(source), Holder::Value(source)].map(|holder| self.classes.of(holder));
        self.classes.hold(Holder::Index(var), index)?;
        self.classes.hold(Holder::Value(var), element)
    }

    fn on_variable(&mut self, op: &Op, args: &[Term]) -> Option<Sort> {
        let var = op.var()?;
        let (classes, value) = (&mut self.classes, Holder::Value(var));
        match (op, args) {
            (Op::Get(_), _) => Some(classes.of(value)),
            (Op::Set(_) | Op::Keep(_) | Op::Break(_) | Op::Block(_), [given]) => self.assign(var, given),
            (Op::Let(_), [given, body]) => self.assign(var, given).and(Some(body.sort)),
            (Op::Load(_) | Op::Store(_), [index, stored @ ..]) => {
                classes.hold(Holder::Index(var), index.sort)?;
                let element = classes.of(value);
                classes.unify_all(element, stored)
            }
            (Op::SitesWith(_), [element]) => {
                classes.hold(Holder::Index(var), Sort::SITE).and(classes.hold(value, element.sort))
            }
            (Op::SitesAbove(_), [least]) => {
                classes.unify(least.sort, Sort::PLAIN)?;
                classes.hold(Holder::Index(var), Sort::SITE).and(classes.hold(value, Sort::PLAIN))
            }
            (Op::For(_) | Op::Filter(_), [items, body]) if items.expr.ty() == Type::Sites => {
                classes.hold(value, Sort::SITE).filter(|_| is_unordered(&items.expr, var, &body.expr))
            }
            (Op::For(_) | Op::Range(_), [items @ .., _]) => {
                classes.unify_all(Sort::PLAIN, items).and(classes.hold(value, Sort::PLAIN))
            }
            _ => None,
        }
    }

    fn intrinsic(&mut self, intrinsic: &Intrinsic, args: &[Term]) -> Option<Sort> {
        use Intrinsic::*;
        match (intrinsic, args) {
            (GroupSizes(_), _) => Some(Sort::UNORDERED),
            (Neighbours(_) | Flood(_) | Reaches(_) | LargestGroup(_) | Flankers(_), _) => Some(Sort::PLAIN),
            (Touches(_), _) => self.classes.unify_all(Sort::PLAIN, args),
            (Cascade | Length | Largest, _) => Some(Sort::PLAIN),
            (Connects(_) | Slide(_) | Flank(_) | Line(..), [site, others @ ..]) => {
                self.classes.unify(site.sort, Sort::SITE)?;
                self.classes.unify_all(Sort::PLAIN, others)
            }
            (Item | Find | Push | Append(_) | RemoveItem | ReplaceItem | Merge, _) => {
                self.classes.unify_all(Sort::PLAIN, args)
            }
            _ => None,
        }
    }
}
