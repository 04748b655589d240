//! The names that nearly every file of ludemes needs.

pub use ludc_board::{Direction, Relation, RelativeDirection, SiteType};
pub use ludc_grammar::{Code, Diagnostic, Origin};
pub use ludc_ir::typed::*;
pub use ludc_macros::ludeme;

pub use crate::check::{Arg, Call, Lazy};
pub use crate::code::Builder;
pub use crate::diagnostics::{Calls, Diagnostics, Limits};
pub use crate::equipment::Equipment;
pub(crate) use crate::lower::{Dirs, Lowering};
pub use crate::position::{Names, Pieces, Standings, State};
pub use crate::scope::{Register, Scope};
pub use crate::signature::{Dim, Either, Float, Ignored, OneOrMany, Role};
pub(crate) use crate::signature::{choice, kind, names};
pub use crate::tables::Tables;
