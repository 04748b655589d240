//! Reads expressions. Each is built by [`Expr::new`], so constants are folded as they are read.

use std::sync::{Arc, LazyLock};

use ludc_ir::{Binary, Bounds, Callee, Class, Expr, Fault, Op, Source, Type, Var, Vars};
use pest::pratt_parser::{Assoc::Left, Op as Operator, PrattParser};
use rustc_hash::FxHashMap;

use crate::syntax::{Node, Outcome, Rule, children, error, number, numbers, sites, string};
use crate::tables::{AnyTable, intrinsic};

/// From the loosest to the tightest, as the printer has them.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Operator::infix(Rule::or, Left))
        .op(Operator::infix(Rule::and, Left))
        .op(Operator::infix(Rule::comparison, Left))
        .op(Operator::infix(Rule::additive, Left) | Operator::infix(Rule::shift_operator, Left))
        .op(Operator::infix(Rule::multiplicative, Left))
        .op(Operator::prefix(Rule::not))
});

/// What the names in the code stand for.
#[derive(Default)]
pub struct Reader {
    pub vars: Vars,
    pub tables: FxHashMap<String, AnyTable>,
    pub functions: FxHashMap<String, Callee>,
    /// The innermost comes last.
    scope: Vec<Var>,
}

impl Reader {
    /// Makes a variable, which is in scope until the end of the enclosing [`scoped`](Self::scoped).
    pub fn declare(&mut self, name: &str, ty: Type, class: Class) -> Var {
        let var = self.vars.add(name, ty, class);
        self.scope.push(var);
        var
    }

    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let value = read(self);
        self.scope.truncate(outer);
        value
    }

    pub fn var(&self, name: &Node) -> Outcome<Var> {
        let found = self.scope.iter().rfind(|&&var| self.vars[var].name == name.as_str());
        found.copied().ok_or_else(|| error(name, "no such variable is in scope"))
    }

    fn table(&self, name: &Node) -> Outcome<&AnyTable> {
        self.tables.get(name.as_str()).ok_or_else(|| error(name, "there is no such table"))
    }

    pub fn all(&mut self, nodes: &[Node]) -> Outcome<Vec<Expr>> {
        nodes.iter().map(|node| self.expr(node)).collect()
    }

    pub fn expr(&mut self, node: &Node) -> Outcome<Expr> {
        ludc_ir::with_stack(|| self.value(node, &children(node)))
    }

    fn value(&mut self, node: &Node, parts: &[Node]) -> Outcome<Expr> {
        Ok(match node.as_rule() {
            Rule::expr => self.operators(node)?,
            Rule::code => self.statements(parts)?,
            Rule::block => self.expr(&parts[0])?,
            Rule::unit => Expr::unit(),
            Rule::number => number::<i64>(node)?.into(),
            Rule::list => Expr::ints(numbers(node)?),
            Rule::sites => sites(node)?.into(),
            Rule::word => Expr::new(word(node.as_str()), []),
            Rule::name => self.var(node)?.get(),
            Rule::single => self.expr(&parts[0])?.single(),
            Rule::shift => self.expr(&parts[0])?.shifted(number(&parts[1])?),
            Rule::within => {
                self.expr(&parts[0])?.unary(Op::Within(Bounds::new(number(&parts[1])?, number(&parts[2])?)))
            }
            Rule::roll => self.expr(&parts[1])?.unary(Op::Roll(number(&parts[0])?)),
            Rule::sites_with => self.var(&parts[0])?.sites_with(self.expr(&parts[1])?),
            Rule::sites_above => self.var(&parts[0])?.sites_above(self.expr(&parts[1])?),
            Rule::set => self.var(&parts[0])?.set(self.expr(&parts[1])?),
            Rule::element_of if parts.len() == 2 => self.var(&parts[0])?.load(self.expr(&parts[1])?),
            Rule::element_of => self.var(&parts[0])?.store(self.expr(&parts[1])?, self.expr(&parts[2])?),
            Rule::assume => Expr::new(Op::Assume(self.var(&parts[0])?, number(&parts[1])?), []),
            Rule::fault => {
                Expr::new(Op::Fault(Arc::new(Fault { message: string(&parts[0]), source: Source::default() })), [])
            }
            Rule::operation => self.operation(&parts[0], &parts[1..])?,
            Rule::emit => self.emit(parts)?,
            Rule::lookup => match self.table(&parts[0])?.clone() {
                AnyTable::Ints(table) => table.lookup(self.expr(&parts[1])?),
                AnyTable::Sets(table) => table.lookup(self.expr(&parts[1])?),
                _ => return Err(error(&parts[0], "only a table of ints or of sets can be indexed")),
            },
            Rule::keep => {
                let value = self.expr(&parts[1])?;
                value.unary(Op::Keep(self.declare(parts[0].as_str(), value.ty(), Class::Bound)))
            }
            Rule::call => {
                let callee = self.functions.get(parts[0].as_str()).copied();
                Expr::new(
                    Op::Call(callee.ok_or_else(|| error(&parts[0], "there is no such function"))?),
                    self.all(&parts[1..])?,
                )
            }
            _ => self.control(node, parts)?,
        })
    }

    fn control(&mut self, node: &Node, parts: &[Node]) -> Outcome<Expr> {
        let (last, others) = parts.split_last().expect("each of these forms has a part");
        Ok(match node.as_rule() {
            Rule::branch => {
                let (test, then) = (self.expr(&parts[0])?, self.expr(&parts[1])?);
                test.choose(then, parts.get(2).map_or(Ok(Expr::unit()), |otherwise| self.expr(otherwise))?)
            }
            Rule::switch => {
                let code: Vec<Node> = parts.iter().filter(|part| part.as_rule() != Rule::number).cloned().collect();
                Expr::new(Op::Switch, self.all(&code)?)
            }
            Rule::each | Rule::filter => {
                let mut operands = self.all(&others[1..])?;
                let (var, body) = self.binding(&parts[0], Type::Int, Class::Bound, last)?;
                let op = match (node.as_rule(), operands.len()) {
                    (Rule::filter, _) => Op::Filter(var),
                    (_, 1) => Op::For(var),
                    _ => Op::Range(var),
                };
                operands.push(body);
                Expr::new(op, operands)
            }
            Rule::labelled => {
                let (label, body) = self.binding(&parts[0], Type::Unit, Class::Marker, last)?;
                label.block(body)
            }
            Rule::leave => {
                let value = parts.get(1).map_or(Ok(Expr::unit()), |value| self.expr(value))?;
                self.var(&parts[0])?.break_with(value)
            }
            Rule::repeat => self.expr(last)?.unary(Op::Loop(others.first().map(number).transpose()?)),
            Rule::look_ahead => self.expr(last)?.tried(),
            rule => unreachable!("{rule:?} is no expression"),
        })
    }

    /// Reads a body in which a new variable is in scope.
    fn binding(&mut self, name: &Node, ty: Type, class: Class, body: &Node) -> Outcome<(Var, Expr)> {
        let var = self.declare(name.as_str(), ty, class);
        let body = self.expr(body)?;
        self.end_scope_of(var);
        Ok((var, body))
    }

    /// What was named with `:=` meanwhile stays in scope.
    fn end_scope_of(&mut self, var: Var) {
        self.scope.retain(|&other| other != var);
    }

    fn statements(&mut self, nodes: &[Node]) -> Outcome<Expr> {
        let first_binding = nodes.iter().position(|node| node.as_rule() == Rule::binding).unwrap_or(nodes.len());
        let mut steps = self.all(&nodes[..first_binding])?;
        if let Some((binding, rest)) = nodes[first_binding..].split_first() {
            let [keyword, name, _, value] = &children(binding)[..] else { unreachable!("a binding has four parts") };
            let value = self.expr(value)?;
            let class = if keyword.as_str() == "let" { Class::Bound } else { Class::Local };
            let var = self.declare(name.as_str(), value.ty(), class);
            if let Some(source) = value.as_var() {
                (self.vars[var].len, self.vars[var].width) = (self.vars[source].len, self.vars[source].width);
            }
            let body = ludc_ir::with_stack(|| self.statements(rest))?;
            self.end_scope_of(var);
            steps.push(var.bind(value, body));
        }
        Ok(Expr::seq(steps))
    }

    fn operators(&mut self, node: &Node) -> Outcome<Expr> {
        PRECEDENCE
            .map_primary(|operand| self.expr(&operand))
            .map_prefix(|_, operand| Ok(operand?.negated()))
            .map_infix(|left, symbol, right| {
                let (left, right) = (left?, right?);
                Ok(Expr::new(infix(symbol.as_str(), left.ty()), [left, right]))
            })
            .parse(node.clone().into_inner())
    }

    fn operation(&mut self, name: &Node, parts: &[Node]) -> Outcome<Expr> {
        let has_table = parts.first().is_some_and(|first| first.as_rule() == Rule::table_name);
        let table = has_table.then(|| self.table(&parts[0]).cloned()).transpose()?;
        let mut operands = self.all(&parts[usize::from(has_table)..])?;
        let op = match name.as_str() {
            "drawn" => operands.pop().and_then(|index| index.as_int()).map(|index| Op::Drawn(index as u32)),
            name => plain_operation(name).or_else(|| intrinsic(name, table.as_ref()).map(Op::Intrinsic)),
        };
        Ok(Expr::new(op.ok_or_else(|| error(name, "there is no such operation"))?, operands))
    }

    fn emit(&mut self, parts: &[Node]) -> Outcome<Expr> {
        let (effect, mut moving, mut operands, mut sites) = (number(&parts[0])?, 0, Vec::new(), None);
        // A batch's sites are evaluated first, though they are written last.
        if let Some(batch) = parts.last().filter(|last| last.as_rule() == Rule::batch) {
            sites = Some(self.expr(&children(batch)[0])?);
        }
        for (at, part) in parts[1..].iter().filter(|part| part.as_rule() != Rule::batch).enumerate() {
            operands.push(if part.as_rule() == Rule::moving {
                moving |= 1 << at;
                children(part).first().map_or(Ok(0.into()), |base| self.expr(base))?
            } else {
                self.expr(part)?
            });
        }
        Ok(match sites {
            Some(sites) => Expr::new(Op::EmitAll { effect, moving }, std::iter::once(sites).chain(operands)),
            None => Expr::new(Op::Emit(effect), operands),
        })
    }
}

fn word(text: &str) -> Op {
    match text {
        "is_native" => Op::IsNative,
        "seldom" => Op::Seldom,
        "new_move" => Op::NewMove,
        _ => Op::Bool(text == "true"),
    }
}

fn plain_operation(name: &str) -> Option<Op> {
    Some(match name {
        "min" => Op::Binary(Binary::Min),
        "max" => Op::Binary(Binary::Max),
        "pow" => Op::Binary(Binary::Pow),
        "mix" => Op::Binary(Binary::Mix),
        "ones" => Op::Binary(Binary::Ones),
        "nth_one" => Op::Binary(Binary::NthOne),
        "random" => Op::Random,
        "any" => Op::Any,
        "count" => Op::Count,
        "nth" => Op::Nth,
        "pick" => Op::Pick,
        "select" => Op::Select,
        "draw" => Op::Draw,
        "clear_moves" => Op::ClearMoves,
        _ => return None,
    })
}

/// Three symbols serve both sets and integers.
fn infix(symbol: &str, left: Type) -> Op {
    Op::Binary(match (symbol, left) {
        ("or", _) => return Op::Or,
        ("and", _) => return Op::And,
        ("has", _) => return Op::Contains,
        ("|", Type::Sites) => return Op::Union,
        ("&", Type::Sites) => return Op::Intersect,
        ("-", Type::Sites) => return Op::Without,
        ("|", _) => Binary::BitOr,
        ("&", _) => Binary::BitAnd,
        ("-", _) => Binary::Sub,
        ("+", _) => Binary::Add,
        ("*", _) => Binary::Mul,
        ("/", _) => Binary::Div,
        ("%", _) => Binary::Rem,
        ("<<", _) => Binary::Shl,
        (">>", _) => Binary::Shr,
        ("==", _) => Binary::Eq,
        ("!=", _) => Binary::Ne,
        ("<", _) => Binary::Lt,
        _ => Binary::Le,
    })
}
