//! Works out built-in conditions, and the functions that a sheet defines with `:=`, on values.

use ludc_grammar::rulesheet::Form;

use super::numbers::{self, name_of, number, strict_number};
use super::{Kind, kind};
use crate::rulesheet::sheet::Sheet;
use crate::rulesheet::terms::{Terms, Value};
use crate::rulesheet::{Fallible, too_large};

const MAX_DEPTH: usize = 1_000;
const MAX_CALLS: usize = 300_000;
const MAX_NAMES: usize = 1_000;
const MAX_LETTERS: usize = 1_000;

pub(in crate::rulesheet) struct Evaluator<'a> {
    pub sheet: &'a Sheet<'a>,
    pub terms: &'a mut Terms,
    /// How many definitions have been applied for this sheet.
    pub calls: &'a mut usize,
}

impl Evaluator<'_> {
    /// The results of a condition that has been given all its arguments but the result. A test that holds has `true`.
    pub fn results(&mut self, call: Value) -> Fallible<Vec<Value>> {
        self.check_size(call)?;
        let (name, args) = (self.terms.signature(call).0, self.terms.args(call).to_vec());
        let result = match (&*name, &args[..]) {
            ("same", &[value]) => Some(value),
            ("member", &[list]) => return Ok(self.terms.items(list).unwrap_or_default()),
            ("evaluate", &[expression]) => self.evaluate(expression, 0)?,
            _ if kind(&name, 1) == Some(Kind::Function) => self.built_in(&name, &args)?,
            _ => self.holds(call).then(|| self.terms.symbol("true")),
        };
        Ok(Vec::from_iter(result))
    }

    fn check_size(&self, value: Value) -> Fallible<()> {
        if self.terms.size(value) > MAX_NAMES { Err(too_large("names in one term", MAX_NAMES)) } else { Ok(()) }
    }

    /// Whether a condition holds that is made only of tests.
    fn holds(&self, test: Value) -> bool {
        let terms = &*self.terms;
        let size = |value: &Value| strict_number(terms.name(*value));
        match (terms.name(test), terms.args(test)) {
            ("true", []) => true,
            ("not", &[inner]) => !self.holds(inner),
            ("and", parts) => parts.iter().all(|&part| self.holds(part)),
            ("or", parts) => parts.iter().any(|&part| self.holds(part)),
            ("same", [a, b]) => a == b,
            ("distinct" | "mutex", all) => (0..all.len()).all(|at| !all[..at].contains(&all[at])),
            ("less", [a, b]) => size(a) < size(b),
            ("leq", [a, b]) => size(a) <= size(b),
            ("symless", &[a, b]) => self.spelling(a) < self.spelling(b),
            ("symleq", &[a, b]) => self.spelling(a) <= self.spelling(b),
            _ => false,
        }
    }

    /// The text by which Epilog orders terms: their names, with commas between.
    fn spelling(&self, value: Value) -> String {
        let args = self.terms.args(value).iter().map(|&arg| self.spelling(arg));
        args.fold(self.terms.name(value).to_owned(), |text, arg| format!("{text},{arg}"))
    }

    fn evaluate(&mut self, expression: Value, depth: usize) -> Fallible<Option<Value>> {
        if depth > MAX_DEPTH {
            return Err(too_large("functions inside one another", MAX_DEPTH));
        }
        let (name, parts) = (self.terms.signature(expression).0, self.terms.args(expression).to_vec());
        if parts.is_empty() {
            return Ok(Some(expression));
        } else if &*name == "if" {
            let taken = parts.chunks(2).find(|branch| branch.len() == 1 || self.holds(branch[0]));
            return taken.map_or(Ok(None), |branch| self.evaluate(branch[branch.len() - 1], depth + 1));
        }
        let mut args = Vec::new();
        for part in parts {
            let Some(arg) = ludc_ir::with_stack(|| self.evaluate(part, depth + 1))? else { return Ok(None) };
            args.push(arg);
        }
        let ("map", &[function, list]) = (&*name, &args[..]) else { return self.apply(&name, args, depth) };
        let (function, Some(items)) = (self.terms.signature(function).0, self.terms.items(list)) else {
            return Ok(None);
        };
        let images = items.into_iter().map(|item| self.apply(&function, vec![item], depth));
        Ok(images.collect::<Fallible<Option<Vec<_>>>>()?.map(|images| self.terms.list(&images)))
    }

    /// The first definition that gives a value decides. A name that has no definition only builds a term.
    fn apply(&mut self, name: &str, args: Vec<Value>, depth: usize) -> Fallible<Option<Value>> {
        if kind(name, 1) == Some(Kind::Function) {
            return self.built_in(name, &args);
        }
        let (sheet, arity) = (self.sheet, args.len());
        let call = self.terms.compound(name.into(), args);
        self.check_size(call)?;
        for definition in sheet.about(Form::Definition, name, arity).map(|index| &sheet.numbered[index]) {
            *self.calls += 1;
            if *self.calls > MAX_CALLS {
                return Err(too_large("calls of its functions", MAX_CALLS));
            }
            let mut bindings = vec![None; definition.variables.len()];
            if self.terms.matches(&definition.head, call, &mut bindings)
                && let Some(body) = self.terms.value(&definition.body, &bindings)
                && let Some(value) = ludc_ir::with_stack(|| self.evaluate(body, depth + 1))?
            {
                return Ok(Some(value));
            }
        }
        Ok((!sheet.has(Form::Definition, name, arity)).then_some(call))
    }

    fn built_in(&mut self, name: &str, args: &[Value]) -> Fallible<Option<Value>> {
        let text = if numbers::is_function(name) { self.arithmetic(name, args) } else { self.on_text(name, args) };
        let result = match text {
            Some(text) if text.len() > MAX_LETTERS => return Err(too_large("letters in a string", MAX_LETTERS)),
            Some(text) => Some(self.terms.symbol(&text)),
            None => self.on_lists(name, args),
        };
        result.map(|result| self.check_size(result).map(|()| result)).transpose()
    }

    fn arithmetic(&self, name: &str, args: &[Value]) -> Option<String> {
        let numbers_of = |values: &[Value]| -> Option<Vec<f64>> {
            values.iter().map(|&value| Some(number(self.terms.name(value))).filter(|x| !x.is_nan())).collect()
        };
        let result = match numbers::of_list(name) {
            Some(function) => function(&numbers_of(&self.terms.items(*args.first()?)?)?),
            None => numbers::apply(name, &numbers_of(args)?)?,
        };
        Some(name_of(result))
    }

    fn on_text(&self, name: &str, args: &[Value]) -> Option<String> {
        let terms = &*self.terms;
        let quoted = |parts: &[Value], gap: &str| {
            let parts = Vec::from_iter(parts.iter().map(|&part| terms.name(part).trim_matches('"')));
            format!("\"{}\"", parts.join(gap))
        };
        match (name, args) {
            ("length", &[list]) => Some(terms.items(list)?.len().to_string()),
            ("stringify", &[term]) => Some(format!("\"{}\"", terms.text(term))),
            ("stringappend", parts) => Some(quoted(parts, "")),
            ("stringjoin", &[list]) => Some(quoted(&terms.items(list)?, " ")),
            ("stringmin", &[a, b]) => Some(terms.name(a).min(terms.name(b)).to_owned()),
            ("symbolize", &[text]) => {
                let kept =
                    terms.name(text).replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "");
                Some(kept.to_ascii_lowercase()).filter(|name| !name.is_empty())
            }
            _ => None,
        }
    }

    fn on_lists(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        if let ("append", Some((&end, lists))) = (name, args.split_last()) {
            let items: Vec<Vec<Value>> = lists.iter().map(|&list| self.terms.items(list)).collect::<Option<_>>()?;
            return Some(self.terms.prepended(&items.concat(), end));
        }
        let list = *args.first()?;
        if let ("first" | "rest", "cons", &[first, rest]) = (name, self.terms.name(list), self.terms.args(list)) {
            return Some(if name == "first" { first } else { rest });
        }
        let mut items = self.terms.items(list)?;
        match name {
            "last" => return items.pop(),
            "sort" => items.sort_by_cached_key(|&item| self.spelling(item)),
            "reverse" | "revappend" => items.reverse(),
            _ => return None,
        }
        let end = if name == "revappend" { *args.get(1)? } else { self.terms.symbol("nil") };
        Some(self.terms.prepended(&items, end))
    }
}
