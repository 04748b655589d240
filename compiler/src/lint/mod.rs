//! Finds what Ludii accepts in silence, though its author is unlikely to have meant it.

use ludc_grammar::{Code, Diagnostic, SourceMap};

use crate::check::Checked;

/// A warning for each use of a ludeme that Ludii lacks.
pub fn extensions(checked: &Checked, map: &SourceMap) -> Vec<Diagnostic> {
    let mut warnings: Vec<Diagnostic> = Vec::new();
    checked.visit(&mut |call| {
        if call.ludeme.extension {
            let message = format!("`({} …)` is ludc's own, so Ludii would not load this game", call.spelling);
            let warning = Diagnostic::warning(Code::Extension, message).at(map, call.origin, "an extension");
            if warnings.iter().all(|known| known.primary != warning.primary) {
                warnings.push(warning);
            }
        }
    });
    warnings
}

/// Compiles a game, and adds what the lints find to its diagnostics.
pub fn review(text: &str, selection: &ludc_grammar::Selection, portable: bool) -> crate::Compilation {
    let mut compilation = crate::compile(text, selection);
    if let Some(checked) = compilation.checked.as_ref().filter(|_| portable) {
        compilation.diagnostics.extend(extensions(checked, &compilation.parsed.map));
    }
    compilation
}
