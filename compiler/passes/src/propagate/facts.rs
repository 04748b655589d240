//! What is known at one point of the code.

use ludc_ir::{Bounds, Expr, Var};

/// Keeping more would make long functions slow to compile.
const MOST_FACTS: usize = 96;

#[derive(Clone, Default)]
pub(super) struct Facts {
    /// Pure expressions, each with the constant or the unchanging variable that it equals.
    values: Vec<(Expr, Expr)>,
    bounds: Vec<(Var, Bounds)>,
    pub is_unreachable: bool,
    /// Whether the laws still hold.
    pub is_lawful: bool,
}

impl Facts {
    pub fn unreachable() -> Self {
        Self { is_unreachable: true, ..Self::default() }
    }

    pub fn value(&self, expr: &Expr) -> Option<&Expr> {
        self.values.iter().rfind(|fact| fact.0 == *expr).map(|fact| &fact.1)
    }

    pub fn values(&self) -> &[(Expr, Expr)] {
        &self.values
    }

    pub fn learn(&mut self, expr: Expr, value: Expr) {
        if self.values.len() == MOST_FACTS {
            self.values.remove(self.values.iter().position(|fact| fact.0.as_var().is_none()).unwrap_or(0));
        }
        self.values.push((expr, value));
    }

    pub fn bounds(&self, var: Var) -> Option<Bounds> {
        self.bounds.iter().find(|fact| fact.0 == var).map(|fact| fact.1)
    }

    pub fn limit(&mut self, var: Var, bounds: Bounds) {
        self.bounds.retain(|fact| fact.0 != var);
        if bounds != Bounds::ANY && self.bounds.len() < MOST_FACTS {
            self.bounds.push((var, bounds));
        }
    }

    /// The variable has changed, or has gone out of scope.
    pub fn forget(&mut self, var: Var) {
        self.values.retain(|(expr, value)| !expr.reads().depends_on(var) && !value.uses(var));
        self.bounds.retain(|fact| fact.0 != var);
    }

    /// Keeps what holds on both ways here.
    pub fn join(&mut self, other: Self) {
        if self.is_unreachable {
            *self = other;
        } else if !other.is_unreachable {
            self.is_lawful &= other.is_lawful;
            self.values.retain(|fact| other.values.contains(fact));
            self.bounds
                .retain_mut(|(var, bounds)| other.bounds(*var).map(|other| *bounds = bounds.join(other)).is_some());
        }
    }
}
