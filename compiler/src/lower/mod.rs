//! Lowers a checked game to the IR.

use crate::signature::Calls;

/// What every ludeme's body works with.
pub struct Lowering {
    pub calls: Calls,
    pub vars: ludc_ir::Vars,
    pub equipment: std::sync::Arc<crate::equipment::Equipment>,
}

/// A game in the IR, with what is needed to speak of it in its author's terms.
pub struct Rules {
    pub program: ludc_ir::Program,
    pub equipment: std::sync::Arc<crate::equipment::Equipment>,
    pub texts: Vec<String>,
    /// By [`ludc_ir::Source`].
    pub origins: Vec<ludc_grammar::Origin>,
    pub keeps_scores: bool,
}

pub fn game(_: &crate::check::Checked, _: &ludc_grammar::SourceMap) -> (Option<Rules>, Vec<ludc_grammar::Diagnostic>) {
    (None, vec![ludc_grammar::Diagnostic::error(ludc_grammar::Code::Unsupported, "ludc cannot run `(game …)` yet")])
}
