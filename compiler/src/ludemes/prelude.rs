//! The names that nearly every file of ludemes needs.

pub use ludc_board::{Direction, Relation, RelativeDirection, SiteType};
pub use ludc_grammar::{Code, Diagnostic, Origin};
pub use ludc_ir::Expr;
pub use ludc_macros::ludeme;

pub use crate::check::{Arg, Call, Lazy};
pub(crate) use crate::lower::{Dirs, Lowering};
pub use crate::scope::Register;
pub use crate::signature::{Bool, Dim, Either, Float, Ignored, Int, Ints, Moves, OneOrMany, Role, Sites};
pub(crate) use crate::signature::{choice, kind, names};
