//! Checks that a program is well typed and well scoped. A failure is a bug in the compiler, not in a game.

use crate::{Binary, Class, Expr, MAX_CAPTURES, Op, Program, Type, Var};

/// Describes the first flaw in the program.
pub fn verify(program: &Program) -> Result<(), String> {
    let check = |name: &str, params: &[Var], body: &Expr, expected: Option<Type>| {
        let mut verifier = Verifier { program, scope: params.iter().map(|&param| (param, param.ty)).collect() };
        let found = verifier.expr(body).and_then(|()| expect(body, expected.unwrap_or(body.ty())));
        found.map_err(|flaw| format!("in {name}: {flaw}"))
    };
    for turn in &program.turns {
        check("moves", &[], &turn.moves, Some(Type::Unit))?;
        check("finish", &[], &turn.finish, Some(Type::Unit))?;
        for effect in &turn.effects {
            if effect.captures.len() > MAX_CAPTURES || effect.captures.iter().any(|var| var.ty != Type::Int) {
                return Err("an effect captures too much, or something other than an integer".into());
            }
            check("a guard", &effect.captures, &effect.guard, Some(Type::Bool))?;
            check("an effect", &effect.captures, &effect.body, Some(Type::Unit))?;
            effect.label.iter().try_for_each(|part| check("a label", &effect.captures, part, Some(Type::Int)))?;
        }
    }
    program.functions.iter().try_for_each(|function| check(&function.name, &function.params, &function.body, None))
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
        let expected = self.operand_types(op, args)?;
        if expected.len() != args.len() {
            return Err(format!("{op:?} has {} operands", args.len()));
        }
        args.iter().zip(expected).try_for_each(|(arg, ty)| expect(arg, ty))
    }

    fn declared(&self, var: Var) -> Result<Type, String> {
        let in_scope = self.scope.iter().rev().find(|entry| entry.0 == var).map(|entry| entry.1);
        let global = matches!(var.class, Class::State | Class::Port).then_some(var.ty);
        in_scope.or(global).ok_or_else(|| format!("`{}` is not in scope", self.program.vars[var].name))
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
            Op::IsNative | Op::Seldom | Op::Assume(..) | Op::ClearMoves | Op::Draw | Op::Drawn(_) => vec![],
            Op::Get(var) => self.declared(*var).map(|_| vec![])?,
            Op::Set(var) => vec![self.assignable(*var)?],
            Op::Load(var) | Op::SitesWith(var) => element(self.declared(*var)?).map(|_| vec![Int])?,
            Op::Store(var) => vec![Int, element(self.assignable(*var)?)?],
            Op::Let(var) => vec![var.ty, last],
            Op::Keep(var) => vec![var.ty],
            Op::Seq => (1..args.len()).map(|_| Unit).chain([last]).collect(),
            Op::If | Op::Select => vec![Bool, last, last],
            Op::Switch => [Int].into_iter().chain((1..args.len()).map(|_| last)).collect(),
            Op::For(_) => vec![if found(0) == Ints { Ints } else { Sites }, Unit],
            Op::Range(_) => vec![Int, Int, Unit],
            Op::Loop | Op::Act => vec![Unit],
            Op::Block(_) => vec![last],
            Op::Break(label) => vec![self.declared(*label)?],
            Op::Try => vec![last],
            Op::Call(id, _) => self.program.functions[id.0].params.iter().map(|param| param.ty).collect(),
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
            Op::EmitAll { .. } => [Sites].into_iter().chain((1..args.len()).map(|_| Int)).collect(),
        })
    }
}
