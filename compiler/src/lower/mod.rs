//! Lowers a checked game to the IR.

use crate::signature::Calls;

/// What every ludeme's body works with.
pub struct Lowering {
    pub calls: Calls,
    pub vars: ludc_ir::Vars,
    pub equipment: std::sync::Arc<crate::equipment::Equipment>,
}
