//! `// allow(W0207)` silences a lint for the form that follows it, or at the end of a line, for that line.

use std::ops::Range;

use ludc_grammar::Diagnostic;
use ludc_grammar::lexer::Lexeme;
use ludc_grammar::written::Written;

/// An error in a game that `compiles` is a lint's, and may be allowed too.
pub(super) fn apply(text: &str, top: &[Written], diagnostics: &mut Vec<Diagnostic>, compiles: bool) {
    let mut allowed = Vec::new();
    collect(text, top, &mut allowed);
    diagnostics.retain(|diagnostic| {
        let is_lint = compiles || !diagnostic.is_error();
        let mut places = diagnostic.primary.iter().chain(&diagnostic.secondary).map(|(span, _)| span.start as usize);
        let is_allowed =
            |place| allowed.iter().any(|(code, scope)| *code == diagnostic.code.as_str() && scope.contains(&place));
        !is_lint || !places.any(is_allowed)
    });
}

fn collect<'t>(text: &str, items: &[Written<'t>], allowed: &mut Vec<(&'t str, Range<usize>)>) {
    let mut next_form = None;
    for item in items.iter().rev() {
        collect(text, &item.inside, allowed);
        if item.kind != Lexeme::Comment {
            // A label and its value are one argument.
            let end =
                next_form.filter(|_| item.text.ends_with(':')).map_or(item.range.end, |value: Range<usize>| value.end);
            next_form = Some(item.range.start..end);
        } else if let Some((codes, _)) =
            item.text.trim_start_matches(['/', ' ']).strip_prefix("allow(").and_then(|rest| rest.split_once(')'))
        {
            let line = text[..item.range.start].rfind('\n').map_or(0, |end| end + 1)..item.range.start;
            let scope = if text[line.clone()].trim().is_empty() { next_form.clone().unwrap_or_default() } else { line };
            allowed.extend(codes.split(',').map(|code| (code.trim(), scope.clone())));
        }
    }
}
