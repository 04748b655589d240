//! Rules that become functions, because they are used from many places or lead back to themselves.

use std::any::Any;
use std::hash::{BuildHasher, Hash};

use ludc_ir::{Callee, Class, Expr, Function, FunctionId, Op, Type};
use rustc_hash::FxBuildHasher;

use super::Lowering;

impl Lowering {
    /// Makes a value once for each key.
    pub(crate) fn cached<K: Hash + Eq + 'static, T: Clone + 'static>(
        &mut self,
        key: K,
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let hash = FxBuildHasher.hash_one(&key);
        let mut entries =
            self.cache.get(&hash).into_iter().flatten().filter_map(|entry| entry.downcast_ref::<(K, T)>());
        if let Some((_, known)) = entries.find(|(known, _)| *known == key) {
            return known.clone();
        }
        let value = make(self);
        self.cache.entry(hash).or_default().push(Box::new((key, value.clone())) as Box<dyn Any>);
        value
    }

    /// Calls the function that `name` and `key` stand for, lowering it if this is the first call.
    ///
    /// `body` must set up a scope of its own, and leave the position as it was.
    pub(crate) fn call_function(
        &mut self,
        name: &str,
        key: impl Hash + Eq + 'static,
        args: &[Expr],
        result: Type,
        body: impl FnOnce(&mut Self, &[Expr]) -> Expr,
    ) -> Expr {
        let fresh = FunctionId(self.functions.len());
        let id = self.cached((name.to_owned(), key), |_| fresh);
        if id == fresh {
            let params: Vec<_> = args.iter().map(|arg| self.fresh("argument", arg.ty(), Class::Bound)).collect();
            let names: Vec<_> = params.iter().map(|param| param.get()).collect();
            let (name, source) = (name.to_owned(), self.source());
            self.functions.push(Function { name, entry: None, params, body: Expr::zero(result), source });
            self.functions[id.0].body = self.scoped(|cx| body(cx, &names));
        }
        Expr::new(Op::Call(Callee::new(id, &self.functions[id.0].body)), args.iter().cloned())
    }

    /// Large code that may be copied into many moves, as a call of one function.
    pub(crate) fn outlined(&mut self, name: &str, code: Expr) -> Expr {
        const LARGEST_COPIED: usize = 600;
        let free: Vec<_> = code.reads().iter().filter(|var| matches!(var.class, Class::Bound | Class::Local)).collect();
        if code.size() <= LARGEST_COPIED || !code.is_read_only() {
            return code;
        }
        let args: Vec<_> = free.iter().map(|var| var.get()).collect();
        self.call_function(name, code.clone(), &args, code.ty(), |_, params| {
            free.iter().zip(params).fold(code.clone(), |code, (&var, param)| code.substitute(var, param))
        })
    }

    /// [`call_function`](Self::call_function) for code that keeps the scope of its caller.
    pub(crate) fn call_in_scope(&mut self, name: &str, result: Type, body: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let given = [self.next(), self.prev()].into_iter().chain(self.scope.registers.iter().flatten().cloned());
        // Who is next decides so much that the function is made anew for each.
        let (next, args): (Option<i64>, Vec<_>) = (self.next().as_int(), given.collect());
        let is_bound = self.scope.registers.each_ref().map(Option::is_some);
        // The uses of one define have different origins, but print alike.
        let key = (format!("{:?}", self.call()), self.scope.mover, next, self.scope.purpose, is_bound);
        self.call_function(name, key, &args, result, |cx, names| {
            let scope = &mut cx.scope;
            (scope.next, scope.prev) = (Some(next.map_or(names[0].clone(), Expr::from)), Some(names[1].clone()));
            (scope.occupant, scope.chance) = (None, None);
            scope.registers.iter_mut().flatten().zip(&names[2..]).for_each(|(register, name)| *register = name.clone());
            cx.play_from_here();
            body(cx)
        })
    }
}
