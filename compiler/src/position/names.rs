//! The state that a game names itself, and the texts of its votes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Class, Type, Var};

use crate::code::Builder;
use crate::diagnostics::Limits;
use crate::equipment::Equipment;
use crate::memo::Memo;

/// Each expression lists the variables that it reads, so their number multiplies the cost of every other.
const MAX_NAMES: usize = 1_000;

/// A number that the start rules can give to each site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SiteNumber {
    Cost,
    Phase,
}

type Named = Vec<(Option<String>, Var)>;

/// Each is declared when a rule first names it.
pub struct Names<'a> {
    code: &'a Builder<'a>,
    limits: &'a Limits<'a>,
    variables: RefCell<BTreeMap<Option<String>, Variable<Int>>>,
    memories: RefCell<BTreeMap<Option<String>, Variable<Ints>>>,
    site_numbers: Memo<(SiteNumber, SiteType, usize), Array<Int>>,
    texts: RefCell<Vec<String>>,
}

impl<'a> Names<'a> {
    pub fn new(code: &'a Builder<'a>, limits: &'a Limits<'a>) -> Self {
        let (variables, memories, site_numbers, texts) = Default::default();
        Self { code, limits, variables, memories, site_numbers, texts }
    }

    fn limit_names(&self) {
        if self.variables.borrow().len() + self.memories.borrow().len() > MAX_NAMES {
            self.limits.exceed(format!("the game exceeds the limit of {MAX_NAMES} variables and remembered lists"));
        }
    }

    /// The integer behind `(var "name")`.
    pub fn variable(&self, name: Option<&str>) -> Variable<Int> {
        self.limit_names();
        *self.variables.borrow_mut().entry(name.map(str::to_owned)).or_insert_with(|| {
            let mut vars = self.code.vars_mut();
            let var = vars.add(name.unwrap_or("var"), Type::Int, Class::State);
            vars[var].initial = -1;
            Variable::new(var)
        })
    }

    /// Those that have been named so far.
    pub fn variables(&self) -> Vec<Var> {
        self.variables.borrow().values().map(|variable| variable.var()).collect()
    }

    /// The variables and the lists that have been named so far, each with its name.
    pub fn by_name(&self) -> (Named, Named) {
        let variables = self.variables.borrow().iter().map(|(name, it)| (name.clone(), it.var())).collect();
        (variables, self.memories.borrow().iter().map(|(name, it)| (name.clone(), it.var())).collect())
    }

    /// The list behind `(values Remembered "name")`.
    pub fn memory(&self, name: Option<&str>) -> Variable<Ints> {
        self.limit_names();
        let declare =
            || Variable::new(self.code.vars_mut().add(name.unwrap_or("remembered"), Type::Ints, Class::State));
        *self.memories.borrow_mut().entry(name.map(str::to_owned)).or_insert_with(declare)
    }

    /// By site, what `(set Cost …)` or `(set Phase …)` has given it. A phase that was not set is -1.
    pub fn site_numbers(&self, number: SiteNumber, equipment: &Equipment, kind: Option<SiteType>) -> Array<Int> {
        let sites = equipment.sites(kind);
        self.site_numbers.get((number, sites.kind(), sites.len()), || {
            let (name, initial) = if number == SiteNumber::Phase { ("phase", -1) } else { ("cost", 0) };
            let mut vars = self.code.vars_mut();
            let numbers = vars.add(name, Type::Array, Class::State);
            (vars[numbers].len, vars[numbers].initial) = (sites.len(), initial);
            Array::new(numbers)
        })
    }

    /// The index of the text of a vote or a proposition.
    pub fn text(&self, text: &str) -> usize {
        let mut texts = self.texts.borrow_mut();
        texts.iter().position(|known| known == text).unwrap_or_else(|| {
            texts.push(text.to_owned());
            texts.len() - 1
        })
    }

    pub fn texts(&self) -> Vec<String> {
        self.texts.borrow().clone()
    }
}
