//! Writes expressions, and the sections that hold them.

use rustc_hash::FxHashMap;

use super::names::Names;
use super::{Detail, tables};
use crate::{Binary, Class, Effect, Expr, Intrinsic, LineRule, MoveKind, Op, Program, SiteSet, Source, Type, Var};

const INDENT: &str = "    ";

pub(super) fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::Unit => "()",
        Type::Bool => "bool",
        Type::Int | Type::Array => "int",
        Type::Sites | Type::SitesArray => "sites",
        Type::Ints => "ints",
    }
}

/// The symbol of an infix operation, and how tightly it binds.
fn infix(op: &Op) -> Option<(&'static str, u8)> {
    Some(match op {
        Op::Or => ("or", 1),
        Op::And => ("and", 2),
        Op::Binary(Binary::Eq) => ("==", 3),
        Op::Binary(Binary::Ne) => ("!=", 3),
        Op::Binary(Binary::Lt) => ("<", 3),
        Op::Binary(Binary::Le) => ("<=", 3),
        Op::Contains => ("has", 3),
        Op::Union | Op::Binary(Binary::BitOr) => ("|", 4),
        Op::Without | Op::Binary(Binary::Sub) => ("-", 4),
        Op::Intersect | Op::Binary(Binary::BitAnd) => ("&", 4),
        Op::Binary(Binary::Add) => ("+", 4),
        Op::Binary(Binary::Shl) => ("<<", 4),
        Op::Binary(Binary::Shr) => (">>", 4),
        Op::Binary(Binary::Mul) => ("*", 5),
        Op::Binary(Binary::Div) => ("/", 5),
        Op::Binary(Binary::Rem) => ("%", 5),
        _ => return None,
    })
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("{INDENT}{line}\n")).collect()
}

fn braced(body: &str) -> String {
    if body.contains('\n') || body.len() > 60 || body.contains(" ; ") {
        format!("{{\n{}}}", indented(body))
    } else {
        format!("{{ {body} }}")
    }
}

pub(super) struct Printer<'a> {
    program: &'a Program,
    detail: Detail,
    describe: &'a dyn Fn(Source) -> Option<String>,
    pub names: Names,
    scope: Vec<(Var, String)>,
    /// The fingerprints of the tables that share each name.
    tables: FxHashMap<String, Vec<u64>>,
    /// In the whole text, a line for each table that has been named so far.
    pub definitions: String,
}

impl<'a> Printer<'a> {
    pub fn new(program: &'a Program, detail: Detail, describe: &'a dyn Fn(Source) -> Option<String>) -> Self {
        let (scope, tables, definitions) = Default::default();
        Self { program, detail, describe, names: Names::new(program, detail), scope, tables, definitions }
    }

    /// `suffix` goes after the parameters.
    pub fn section(&mut self, title: &str, params: &[Var], suffix: &str, body: &Expr) -> String {
        let params = self.enter(params);
        format!("\n{title}{params}{suffix}:\n{}", indented(&self.expr(body)))
    }

    fn enter(&mut self, params: &[Var]) -> String {
        self.scope.clear();
        let names: Vec<String> = params.iter().map(|&param| self.parameter(param)).collect();
        if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) }
    }

    fn parameter(&mut self, param: Var) -> String {
        let name = self.declare(param);
        match (self.detail, param.ty) {
            (Detail::Rules, _) | (_, Type::Int) => name,
            (_, ty) => format!("{name}: {}", type_name(ty)),
        }
    }

    pub fn effect(&mut self, index: usize, of: &str, effect: &Effect) -> String {
        let params = self.enter(&effect.arguments);
        let mut lines = vec![format!("reads {}", self.label(&effect.label.parts().map(Expr::clone)))];
        if effect.guard.as_bool() != Some(true) {
            lines.push(format!("only if {}", self.expr(&effect.guard)));
        }
        lines.push(self.expr(&effect.body));
        format!("\neffect #{index}{params}{of}:{}\n{}", self.comment(effect.source), indented(&lines.join("\n")))
    }

    fn label(&mut self, label: &[Expr]) -> String {
        // The short forms leave out the parts that nobody reads.
        let (kind, sites, site_and_piece) = (&label[0], &label[1..3], &label[2..4]);
        match kind.as_int().map(MoveKind::from_index).filter(|_| self.detail == Detail::Rules) {
            Some(MoveKind::Sites) => format!("sites({})", self.list(sites)),
            Some(MoveKind::Piece) => format!("piece({})", self.list(site_and_piece)),
            Some(MoveKind::Pass) => "pass".into(),
            Some(MoveKind::Swap) => "swap".into(),
            _ => format!("label({})", self.list(&label[..4])),
        }
    }

    fn comment(&self, source: Source) -> String {
        (self.describe)(source).map_or(String::new(), |text| format!("  ; {text}"))
    }

    /// Brings a variable into scope under a name that nothing else in scope has.
    fn declare(&mut self, var: Var) -> String {
        let stem = &self.names.stem(&self.program.vars[var].name);
        let taken = |name: &String| self.scope.iter().any(|entry| entry.1 == *name) || self.names.is_global(name);
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let name = candidates.find(|name| !taken(name)).unwrap_or_default();
        self.scope.push((var, name.clone()));
        name
    }

    fn name(&self, var: Var) -> String {
        let local = self.scope.iter().rev().find(|entry| entry.0 == var).map(|entry| entry.1.as_str());
        local.or(self.names.of_global(var)).unwrap_or(&self.program.vars[var].name).to_owned()
    }

    fn table(&mut self, name: &str, fingerprint: u64, contents: impl FnOnce(&mut Self) -> String) -> String {
        let name = self.names.stem(name);
        let known = self.tables.entry(name.clone()).or_default();
        let earlier = known.iter().position(|&other| other == fingerprint);
        let label = match (earlier.unwrap_or(known.len()), self.detail) {
            (0, _) => format!("@{name}"),
            (index, Detail::Rules) => format!("@{name}_{}", index + 1),
            // No other table's own name has a dot.
            (index, Detail::Whole) => format!("@{name}.{}", index + 1),
        };
        if earlier.is_none() {
            known.push(fingerprint);
            if self.detail == Detail::Whole {
                let contents = contents(self);
                self.definitions += &format!("table {label} = {contents}\n");
            }
        }
        label
    }

    /// Runs of consecutive sites are written as their two ends.
    pub fn sites(&self, sites: &SiteSet) -> String {
        let names = if self.detail == Detail::Rules { &self.program.site_names[..] } else { &[] };
        let name = |site: usize| names.get(site).cloned().unwrap_or_else(|| site.to_string());
        let members: Vec<usize> = sites.iter().collect();
        let runs = members.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, _, .., last] => format!("{}..{}", name(*first), name(*last)),
            _ => run.iter().map(|&site| name(site)).collect::<Vec<_>>().join(" "),
        });
        format!("{{{}}}", runs.collect::<Vec<_>>().join(" "))
    }

    pub fn list(&mut self, args: &[Expr]) -> String {
        args.iter().map(|arg| self.value(arg)).collect::<Vec<_>>().join(", ")
    }

    /// An expression where a run of statements needs braces.
    pub fn value(&mut self, expr: &Expr) -> String {
        let text = self.expr(expr);
        if matches!(expr.op(), Op::Seq | Op::Let(_)) { braced(&text) } else { text }
    }

    /// An operand of `parent`, in brackets unless it binds more tightly.
    fn operand(&mut self, expr: &Expr, parent: &Op) -> String {
        let tightness = infix(parent).map_or(u8::MAX, |(_, tightness)| tightness);
        let associates = expr.op() == parent && matches!(parent, Op::And | Op::Or | Op::Union | Op::Intersect);
        let loose = infix(expr.op()).is_some_and(|(_, inner)| inner <= tightness && !associates)
            || matches!(expr.op(), Op::If | Op::Switch | Op::Keep(_));
        let text = self.value(expr);
        if loose { format!("({text})") } else { text }
    }

    /// The name of a variable, and the text of the body in which it is bound.
    fn scoped(&mut self, var: Var, body: &Expr) -> (String, String) {
        let at = self.scope.len();
        let texts = (self.declare(var), self.expr(body));
        self.scope.remove(at);
        texts
    }

    fn expr(&mut self, expr: &Expr) -> String {
        expr.with_stack_for(|| self.operation(expr))
    }

    fn operation(&mut self, expr: &Expr) -> String {
        let (op, args) = expr.parts();
        if let Some((symbol, _)) = infix(op) {
            return format!("{} {symbol} {}", self.operand(&args[0], op), self.operand(&args[1], op));
        }
        match op {
            Op::Unit => "()".into(),
            Op::Bool(value) => value.to_string(),
            Op::Int(value) => value.to_string(),
            Op::Sites(sites) => self.sites(sites),
            Op::Ints(ints) => format!("{ints:?}"),
            Op::Get(var) => self.name(*var),
            Op::Set(var) => format!("{} = {}", self.name(*var), self.value(&args[0])),
            Op::Load(var) => format!("{}[{}]", self.name(*var), self.value(&args[0])),
            Op::Store(var) => format!("{}[{}] = {}", self.name(*var), self.value(&args[0]), self.value(&args[1])),
            Op::SitesWith(var) => format!("where({} = {})", self.name(*var), self.value(&args[0])),
            Op::SitesAbove(var) => format!("where({} > {})", self.name(*var), self.value(&args[0])),
            Op::Keep(var) => {
                let value = self.value(&args[0]);
                format!("{} := {value}", self.declare(*var))
            }
            Op::Assume(var, value) => format!("assume {} == {value}", self.name(*var)),
            Op::Not => format!("not {}", self.operand(&args[0], op)),
            Op::Lookup(table) => {
                format!(
                    "{}[{}]",
                    self.table(table.name(), table.fingerprint(), |_| tables::ints(table)),
                    self.list(args)
                )
            }
            Op::Row(table) => {
                let name = self.table(table.name(), table.fingerprint(), |this| tables::sets(this, &table.0));
                format!("{name}[{}]", self.list(args))
            }
            Op::Single => format!("{{{}}}", self.list(args)),
            Op::Shift(by) => format!("shift({}, {by:+})", self.list(args)),
            Op::Roll(die) => format!("roll(die {die}, {})", self.list(args)),
            Op::Drawn(index) => format!("drawn({index})"),
            Op::Fault(fault) => format!("fault {:?}", fault.message),
            Op::Call(callee) => {
                let keyword = if self.detail == Detail::Whole { "call " } else { "" };
                let name = self.names.of_function(callee.id).to_owned();
                format!("{keyword}{name}({})", self.list(args))
            }
            Op::Intrinsic(intrinsic) => {
                let table = intrinsic.table().map_or(String::new(), |(name, id)| {
                    self.table(name, id, |this| tables::of_intrinsic(this, intrinsic)) + ", "
                });
                let name = match (self.detail, intrinsic) {
                    (Detail::Whole, Intrinsic::Append(_)) => "append",
                    (Detail::Whole, Intrinsic::Line(_, LineRule { exact: true, contiguous: false })) => {
                        "exact_broken_line"
                    }
                    _ => intrinsic.signature().0,
                };
                format!("{name}({table}{})", self.list(args))
            }
            Op::Emit(effect) => format!("emit #{effect}({})", self.list(args)),
            Op::EmitAll { effect, moving } => {
                let arguments =
                    args[1..].iter().enumerate().map(|(at, base)| match (moving >> at & 1, base.as_int()) {
                        (0, _) => self.value(base),
                        (_, Some(0)) => "each".into(),
                        (_, Some(offset)) => format!("each{offset:+}"),
                        _ => format!("each + {}", self.value(base)),
                    });
                format!(
                    "emit #{effect}({}) for each of {}",
                    arguments.collect::<Vec<_>>().join(", "),
                    self.value(&args[0])
                )
            }
            Op::Binary(Binary::NthOne) => format!("nth_one({})", self.list(args)),
            Op::Binary(binary) => format!("{}({})", format!("{binary:?}").to_lowercase(), self.list(args)),
            Op::Within(bounds) => format!("within({}, {}..={})", self.list(args), bounds.low, bounds.high),
            Op::IsNative => "is_native".into(),
            Op::Seldom => "seldom".into(),
            Op::Spend(steps, _) => format!("spend({steps})"),
            Op::NewMove => "new_move".into(),
            Op::ClearMoves => "clear_moves()".into(),
            Op::Random | Op::Any | Op::Count | Op::Nth | Op::Select | Op::Pick | Op::Draw | Op::Deferred => {
                format!("{}({})", format!("{op:?}").to_lowercase(), self.list(args))
            }
            _ => self.control(op, args),
        }
    }

    fn control(&mut self, op: &Op, args: &[Expr]) -> String {
        match (op, args) {
            (Op::Let(var), [value, body]) => {
                let value = self.value(value);
                let (name, body) = self.scoped(*var, body);
                let keyword = if var.class == Class::Bound { "let" } else { "var" };
                format!("{keyword} {name}: {} = {value}\n{body}", type_name(var.ty))
            }
            (Op::If, [condition, then, otherwise]) => {
                let start = format!("if {} {}", self.value(condition), braced(&self.expr(then)));
                match otherwise.op() {
                    Op::Unit => start,
                    Op::If => format!("{start} else {}", self.expr(otherwise)),
                    _ => format!("{start} else {}", braced(&self.expr(otherwise))),
                }
            }
            (Op::Switch, [index, cases @ ..]) => {
                let index = self.value(index);
                let cases = cases.iter().enumerate().map(|(at, case)| format!("{at} {}\n", braced(&self.expr(case))));
                format!("switch {index} {}", braced(&cases.collect::<String>()))
            }
            (Op::For(var) | Op::Range(var) | Op::Filter(var), [items @ .., body]) => {
                let items = items.iter().map(|item| self.value(item)).collect::<Vec<_>>().join("..");
                match (op, self.scoped(*var, body)) {
                    (Op::Filter(_), (name, body)) => format!("filter {name} in {items} {}", braced(&body)),
                    (_, (name, body)) => format!("for {name} in {items} {}", braced(&body)),
                }
            }
            (Op::Block(label), [body]) => {
                let (name, body) = self.scoped(*label, body);
                format!("'{name} {}", braced(&body))
            }
            (Op::Break(label), [value]) if value.is_unit() => format!("break '{}", self.name(*label)),
            (Op::Break(label), [value]) => format!("break '{} {}", self.name(*label), self.value(value)),
            (Op::Loop(Some(most)), [body]) => format!("loop at most {most} {}", braced(&self.expr(body))),
            (Op::Loop(None), [body]) => format!("loop {}", braced(&self.expr(body))),
            (Op::Try, [body]) => format!("try {}", braced(&self.expr(body))),
            (Op::Interpreted, [body]) => format!("interpreted {}", braced(&self.expr(body))),
            (Op::Act, [body]) => format!("act {}", braced(&self.expr(body))),
            (Op::Yield { source, .. }, [label @ .., _, _, actions, then]) => {
                let label = self.label(label);
                let body = self.expr(&Expr::seq([actions.clone(), then.clone()]));
                format!("yield {label} {{{}\n{}}}", self.comment(*source), indented(&body))
            }
            _ => args.iter().map(|arg| self.expr(arg)).collect::<Vec<_>>().join("\n"),
        }
    }
}
