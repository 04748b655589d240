//! The IR's text: names rather than indexes, in a stable order.
//!
//! There are two forms. [`Program::text`] shows the rules to their author, and snapshots hold it. [`Program::whole_text`]
//! adds all that the first leaves out, so that the crate `ludc-ir-parser` can read it back.

mod code;
mod names;
mod tables;

use crate::{Bounds, Class, Entry, Expr, Function, FunctionId, Law, Program, Source, Type, Var, VarInfo, VarSet};
use code::{Printer, type_name};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Rules,
    Whole,
}

impl Program {
    /// The rules as text. `describe` gives the comment for a place in the game's own text.
    pub fn text(&self, describe: &dyn Fn(Source) -> Option<String>) -> String {
        let mut printer = Printer::new(self, Detail::Rules, describe);
        let mut text = self.title();
        for var in mentioned(self.bodies()).iter().filter(|var| var.class == Class::State) {
            text += &format!("{}\n", declaration(&self.vars[var], &self.vars[var].name));
        }
        text += &self.turns_text(&mut printer);
        // The host's questions about a position say nothing of the rules.
        let is_question = |entry: Entry| {
            matches!(entry, Entry::Army | Entry::Agent | Entry::Guess | Entry::Observe | Entry::Standing | Entry::Tally)
        };
        let is_shown = |function: &&Function| !function.entry.is_some_and(is_question) && !function.body.is_unit();
        for function in self.functions.iter().filter(is_shown) {
            text += &printer.section(&format!("fn {}", function.name), &function.params, "", &function.body);
        }
        text
    }

    /// All of the program as text, but for the places in the game's own text and the bounds of local variables.
    pub fn whole_text(&self) -> String {
        let mut printer = Printer::new(self, Detail::Whole, &|_| None);
        let mut variables = String::new();
        for info in globals(self).into_iter().map(|var| &self.vars[var]) {
            let name = printer.names.of_global(info.var).unwrap_or_default();
            variables += &format!("{}{}\n", declaration(info, name), storage(info));
        }
        let facts = self.facts_text(&mut printer);
        let mut code = self.turns_text(&mut printer);
        let called = self.callees(self.bodies());
        for (id, function) in (0..).map(FunctionId).zip(&self.functions) {
            let name = printer.names.of_function(id);
            let (title, result) = match function.entry {
                Some(entry) => (format!("entry {}", entry.name()), String::new()),
                None if function.body.is_unit() && !called.contains(&id) => continue,
                None => (format!("fn {name}"), format!(" -> {}", type_name(function.body.ty()))),
            };
            code += &printer.section(&title, &function.params, &result, &function.body);
        }
        [self.title(), variables, printer.definitions, facts, code].concat()
    }

    fn title(&self) -> String {
        format!("game {:?}  players {}  sites {}\n", self.name, self.players, self.sites)
    }

    fn turns_text(&self, printer: &mut Printer) -> String {
        let mut text = String::new();
        for turn in &self.turns {
            let of = turn.mover.map_or(String::new(), |player| format!(" of P{player}"));
            text += &printer.section(&format!("moves{of}"), &[], "", &turn.moves);
            for (index, effect) in turn.effects.iter().enumerate() {
                text += &printer.effect(index, &of, effect);
            }
            text += &printer.section(&format!("finish{of}"), &[], "", &turn.finish);
        }
        text
    }

    /// Who moves, when the game ends and how, and what the passes are promised.
    fn facts_text(&self, printer: &mut Printer) -> String {
        let mut text = format!("mover {}\n", printer.value(&self.mover.get()));
        if self.over.as_bool() != Some(false) {
            text += &format!("over {}\n", printer.value(&self.over));
        }
        if !self.ranks.is_empty() {
            text += &format!("ranks {}\n", printer.list(&self.ranks));
        }
        for (player, known) in (1..).zip(&self.invariants) {
            for &(var, value) in known {
                text += &format!("invariant of P{player}: {} == {value}\n", printer.value(&var.get()));
            }
        }
        self.laws.iter().for_each(|law| text += &law_text(printer, law));
        for index in &self.indexes {
            let (value, sets) = (printer.value(&index.value_at(0)), printer.list(&index.sets));
            text += &format!("index {value} nonzero in {} by value in ({sets})\n", printer.value(&index.nonzero));
        }
        text
    }
}

fn law_text(printer: &mut Printer, law: &Law) -> String {
    let mut place = |sites: &Expr, is_member: bool| {
        format!("{} {}", if is_member { "inside" } else { "outside" }, printer.value(sites))
    };
    let premise = place(&law.sites, law.is_member);
    let mut consequences: Vec<String> = law.sets.iter().map(|(sites, is_member)| place(sites, *is_member)).collect();
    consequences.extend(law.element.map(|(array, value)| format!("{} holds {value}", printer.value(&array.get()))));
    format!("law {premise} => {}\n", consequences.join(", "))
}

fn declaration(info: &VarInfo, name: &str) -> String {
    let class = if info.var.class == Class::Port { "port" } else { "state" };
    let len = if info.len > 0 { format!("[{}]", info.len) } else { String::new() };
    let initial = if info.initial == 0 { String::new() } else { format!(" = {}", info.initial) };
    format!("{class} {name}: {}{len}{initial}", type_name(info.var.ty))
}

/// What the declaration of a variable does not say, unless it is as usual.
fn storage(info: &VarInfo) -> String {
    let mut text = String::new();
    if matches!(info.var.ty, Type::Array | Type::SitesArray) && info.len == 0 {
        text += " empty";
    }
    if info.var.ty == Type::Array && info.width != 4 {
        text += &format!(" width {}", info.width);
    }
    if matches!(info.var.ty, Type::Int | Type::Array) && info.bounds != Bounds::ANY {
        text += &format!(" in {}..={}", info.bounds.low, info.bounds.high);
    }
    text
}

fn mentioned<'a>(code: impl Iterator<Item = &'a Expr>) -> VarSet {
    code.flat_map(|body| body.reads().iter().chain(body.writes().iter())).collect()
}

/// The variables of the position and the ports that any part of the program names.
fn globals(program: &Program) -> Vec<Var> {
    let laws = program.laws.iter().flat_map(|law| law.sets.iter().map(|set| &set.0).chain([&law.sites]));
    let indexed = program.indexes.iter().flat_map(|index| index.sets.iter().chain([&index.nonzero]));
    let mut named = mentioned(program.ranks.iter().chain([&program.over]).chain(laws).chain(indexed));
    program.indexes.iter().for_each(|index| named.insert(index.array));
    // A `try` hides what it writes, so every node is asked.
    program
        .bodies()
        .for_each(|body| body.visit(&mut |expr| expr.op().var().into_iter().for_each(|var| named.insert(var))));
    let elements = program.laws.iter().filter_map(|law| law.element);
    let constants = program.invariants.iter().flatten().copied().chain(elements);
    constants.map(|(var, _)| var).chain([program.mover]).for_each(|var| named.insert(var));
    named.iter().filter(|var| matches!(var.class, Class::State | Class::Port)).collect()
}
