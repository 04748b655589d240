//! Checks that a program is well typed and well scoped. A failure is a bug in the compiler, not in a game.

use crate::{Binary, Bounds, Callee, Class, Expr, Intrinsic, MAX_ARGUMENTS, Op, Program, Type, Var, VarInfo};

/// Describes the first flaw in the program.
pub fn verify(program: &Program) -> Result<(), String> {
    let check = |name: &str, params: &[Var], body: &Expr, expected: Option<Type>| {
        let mut verifier = Verifier { program, scope: params.iter().map(|&param| (param, param.ty)).collect() };
        let found =
            body.with_stack_for(|| verifier.expr(body)).and_then(|()| expect(body, expected.unwrap_or(body.ty())));
        found.map_err(|flaw| format!("in {name}: {flaw}"))
    };
    for turn in &program.turns {
        check("moves", &[], &turn.moves, Some(Type::Unit))?;
        check("finish", &[], &turn.finish, Some(Type::Unit))?;
        for effect in &turn.effects {
            if effect.arguments.len() > MAX_ARGUMENTS || effect.arguments.iter().any(|var| var.ty != Type::Int) {
                return Err("an effect has too many arguments, or one that is no integer".into());
            }
            check("a guard", &effect.arguments, &effect.guard, Some(Type::Bool))?;
            check("an effect", &effect.arguments, &effect.body, Some(Type::Unit))?;
            effect
                .label
                .parts()
                .into_iter()
                .try_for_each(|part| check("a label", &effect.arguments, part, Some(Type::Int)))?;
        }
    }
    for function in &program.functions {
        // The host passes plain numbers, so a set or a list would be whatever they happen to spell.
        if function.entry.is_some() && function.params.iter().any(|param| param.ty != Type::Int) {
            return Err(format!("the entry {} takes something other than integers", function.name));
        }
        check(&function.name, &function.params, &function.body, None)?;
    }
    program.vars.iter().try_for_each(check_storage)
}

fn check_storage(info: &VarInfo) -> Result<(), String> {
    let is_valid = match info.var.ty {
        Type::Array => matches!(info.width, 1 | 2 | 4) && Bounds::of_width(info.width).holds(info.initial),
        Type::Bool => matches!(info.initial, 0 | 1),
        _ => true,
    };
    if is_valid { Ok(()) } else { Err(format!("`{}` cannot hold its initial value", info.name)) }
}

fn expect(expr: &Expr, ty: Type) -> Result<(), String> {
    if expr.ty() == ty { Ok(()) } else { Err(format!("expected {ty:?}, found {:?} from {:?}", expr.ty(), expr.op())) }
}

struct Verifier<'a> {
    program: &'a Program,
    /// The variables in scope, and the labels, each with the type of its block.
    scope: Vec<(Var, Type)>,
}

impl Verifier<'_> {
    fn expr(&mut self, expr: &Expr) -> Result<(), String> {
        let (op, args) = expr.parts();
        for (at, arg) in args.iter().enumerate() {
            let bound = op.binder().filter(|_| at + 1 == args.len());
            let outer = self.scope.len();
            self.scope.extend(bound.map(|var| (var, if var.class == Class::Marker { arg.ty() } else { var.ty })));
            self.expr(arg)?;
            if let Some(var) = bound {
                let at = outer + self.scope[outer..].iter().position(|entry| entry.0 == var).unwrap_or(0);
                self.scope.remove(at);
            }
        }
        if let Op::Keep(var) = op {
            self.scope.push((*var, var.ty));
        }
        self.check_shapes(op, args)?;
        let expected = self.operand_types(op, args)?;
        if expected.len() != args.len() {
            return Err(format!("{op:?} has {} operands", args.len()));
        }
        args.iter().zip(expected).try_for_each(|(arg, ty)| expect(arg, ty))
    }

    /// Checks what the types do not show, and what the back ends rely on to stay within their memory.
    fn check_shapes(&self, op: &Op, args: &[Expr]) -> Result<(), String> {
        let is_valid = match (op, args) {
            (&(Op::Set(var) | Op::Let(var) | Op::Keep(var)), [value, ..]) => self.fits(var, value),
            (&Op::Call(callee), _) => self.is_right_call(callee, args),
            (Op::For(var) | Op::Range(var) | Op::Filter(var), _) => var.ty == Type::Int && var.class == Class::Bound,
            (&(Op::SitesWith(var) | Op::SitesAbove(var)), _) => var.ty == Type::Array,
            (Op::Intrinsic(Intrinsic::Field), [_, first, length]) => {
                first.as_int().zip(length.as_int()).is_some_and(|(first, length)| {
                    (0..self.program.sites as i64).contains(&first) && (1..=64 - first % 64).contains(&length)
                })
            }
            (&Op::Drawn(argument), _) => (argument as usize) < MAX_ARGUMENTS,
            (Op::Emit(_), _) => args.len() <= MAX_ARGUMENTS,
            (Op::EmitAll { .. }, _) => args.len() <= 1 + MAX_ARGUMENTS,
            (Op::Switch, _) => args.len() >= 2,
            (Op::Within(promised), _) => promised.low <= promised.high && promised.is_within(Bounds::INT),
            _ => true,
        };
        if is_valid { Ok(()) } else { Err(format!("{op:?} does not fit its operands")) }
    }

    /// An array is only ever copied from another of the same size.
    fn fits(&self, var: Var, value: &Expr) -> bool {
        let size = |var: Var| (self.program.vars[var].len, self.program.vars[var].width);
        !matches!(var.ty, Type::Array | Type::SitesArray) || value.as_var().is_some_and(|from| size(from) == size(var))
    }

    fn is_right_call(&self, callee: Callee, args: &[Expr]) -> bool {
        self.program.functions.get(callee.id.0).is_some_and(|function| {
            function.body.ty() == callee.result
                && (callee.may_fault || !function.body.may_fault())
                && function.params.iter().zip(args).all(|(&param, arg)| self.fits(param, arg))
        })
    }

    fn declared(&self, var: Var) -> Result<Type, String> {
        if matches!(var.class, Class::State | Class::Port) {
            return Ok(var.ty);
        }
        let in_scope = self.scope.iter().rev().find(|entry| entry.0 == var).map(|entry| entry.1);
        in_scope.ok_or_else(|| format!("`{}` is not in scope", self.program.vars[var].name))
    }

    fn assignable(&self, var: Var) -> Result<Type, String> {
        if var.class == Class::Bound {
            return Err(format!("`{}` cannot be assigned", self.program.vars[var].name));
        }
        self.declared(var)
    }

    fn operand_types(&self, op: &Op, args: &[Expr]) -> Result<Vec<Type>, String> {
        use Type::{Bool, Int, Ints, Sites, Unit};
        let found = |at: usize| args.get(at).map_or(Unit, Expr::ty);
        let last = args.last().map_or(Unit, Expr::ty);
        let element = |array: Type| match array {
            Type::Array => Ok(Int),
            Type::SitesArray => Ok(Sites),
            _ => Err(format!("{op:?} needs an array")),
        };
        Ok(match op {
            Op::Unit | Op::Bool(_) | Op::Int(_) | Op::Sites(_) | Op::Ints(_) | Op::Fault(_) => vec![],
            Op::Spend(..) | Op::NewMove => vec![],
            Op::IsNative | Op::Seldom | Op::Assume(..) | Op::ClearMoves | Op::Draw | Op::Drawn(_) => vec![],
            Op::Get(var) => self.declared(*var).map(|_| vec![])?,
            Op::Set(var) => vec![self.assignable(*var)?],
            Op::Load(var) | Op::SitesWith(var) | Op::SitesAbove(var) => {
                element(self.declared(*var)?).map(|_| vec![Int])?
            }
            Op::Store(var) => vec![Int, element(self.assignable(*var)?)?],
            Op::Let(var) => vec![var.ty, last],
            Op::Keep(var) => vec![var.ty],
            Op::Seq => (1..args.len()).map(|_| Unit).chain([last]).collect(),
            Op::If | Op::Select => vec![Bool, last, last],
            Op::Switch => [Int].into_iter().chain((1..args.len()).map(|_| last)).collect(),
            Op::For(_) => vec![if found(0) == Ints { Ints } else { Sites }, Unit],
            Op::Range(_) => vec![Int, Int, Unit],
            Op::Loop(_) | Op::Act => vec![Unit],
            Op::Block(_) => vec![last],
            Op::Break(label) => vec![self.declared(*label)?],
            Op::Try | Op::Interpreted => vec![last],
            Op::Call(callee) => self.program.functions[callee.id.0].params.iter().map(|param| param.ty).collect(),
            Op::Not | Op::Deferred => vec![Bool],
            Op::And | Op::Or => vec![Bool, Bool],
            Op::Binary(Binary::Eq | Binary::Ne) if last == Bool => vec![Bool, Bool],
            Op::Binary(_) => vec![Int, Int],
            Op::Within(_) | Op::Lookup(_) | Op::Random | Op::Roll(_) | Op::Row(_) | Op::Single => vec![Int],
            Op::Union | Op::Intersect | Op::Without => vec![Sites, Sites],
            Op::Shift(_) | Op::Any | Op::Count => vec![Sites],
            Op::Filter(_) => vec![Sites, Bool],
            Op::Contains | Op::Nth | Op::Pick => vec![Sites, Int],
            Op::Intrinsic(intrinsic) => intrinsic
                .signature()
                .1
                .iter()
                .enumerate()
                .map(|(at, &ty)| if ty == Unit { found(at) } else { ty })
                .collect(),
            Op::Yield { .. } => vec![Int, Int, Int, Int, Int, Int, Unit, Unit],
            Op::Emit(_) => vec![Int; args.len()],
            Op::EmitAll { .. } if found(0) == Int => vec![Int; args.len()],
            Op::EmitAll { .. } => [Sites].into_iter().chain((1..args.len()).map(|_| Int)).collect(),
        })
    }
}
