//! Runs the stages in order, from text to the IR.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ludc_grammar::{Code, Diagnostic, Parsed, Selection, SourceMap, parse};
use ludc_ir::with_stack;

use crate::check::{Checked, capitalise, check};
use crate::lower::{self, Rules, Subgame, Watcher};
use crate::position::Style;

/// The built-in defines.
pub const PRELUDE: &str = include_str!("../prelude.lud");

/// What each stage made of a game. A stage runs only if those before it found no error.
pub struct Compilation {
    /// Its diagnostics have been moved to [`Self::diagnostics`].
    pub parsed: Parsed,
    pub checked: Option<Checked>,
    /// There exactly when no diagnostic is an error.
    pub rules: Option<Rules>,
    /// In the order of the file.
    pub diagnostics: Vec<Diagnostic>,
}

/// Compiles the variant of the game in `text` that `selection` asks for.
pub fn compile(text: &str, selection: &Selection) -> Compilation {
    with_stack(|| run(text, selection, Style::Tables, None))
}

/// Like [`compile`], but every ludeme goes site by site. The game plays the same, slowly, so tests compare the two.
pub fn compile_plainly(text: &str, selection: &Selection) -> Compilation {
    with_stack(|| run(text, selection, Style::Plain, None))
}

/// Like [`compile`], in the form that a snapshot holds.
pub fn compile_for_snapshot(text: &str, selection: &Selection) -> Compilation {
    with_stack(|| run(text, selection, Style::Sets, None))
}

/// Like [`compile`], with a watcher on the lowering. It comes back if there are rules.
pub fn compile_watched<W: Watcher>(text: &str, selection: &Selection, watcher: W) -> (Compilation, Option<W>) {
    with_stack(|| {
        let watcher: RefCell<Box<dyn Watcher>> = RefCell::new(Box::new(watcher));
        let compilation = run(text, selection, Style::Tables, Some(&watcher));
        let watcher = (watcher.into_inner() as Box<dyn Any>).downcast().ok().filter(|_| compilation.rules.is_some());
        (compilation, watcher.map(|watcher| *watcher))
    })
}

fn run(text: &str, selection: &Selection, style: Style, watcher: Option<&RefCell<Box<dyn Watcher>>>) -> Compilation {
    if ludc_grammar::rulesheet::is_rulesheet(text) {
        return rulesheet(text, selection, style);
    }
    let mut parsed = parse(text, PRELUDE, selection);
    let mut diagnostics = std::mem::take(&mut parsed.diagnostics);
    diagnostics.extend(capitalise(&mut parsed, text));
    let checked = parsed.game.as_ref().and_then(|game| {
        let check_all = || {
            let mut checked = check(game, &parsed, text)?;
            if let Some(watcher) = watcher {
                checked.questions = watcher.borrow_mut().questions(&parsed, text)?;
            }
            Ok(checked)
        };
        let checked = guarded(check_all).unwrap_or_else(|bug| Err(vec![*bug]));
        checked.map_err(|errors| diagnostics.extend(errors)).ok()
    });
    let rules = checked.as_ref().and_then(|checked| {
        let (rules, found) = guarded(|| {
            lower::game(checked, &parsed.map, &|game| subgame(game, selection), (style, selection.turn_limit), watcher)
        })
        .unwrap_or_else(|error| (None, vec![*error]));
        diagnostics.extend(found);
        rules
    });
    diagnostics.sort_by_key(|diagnostic| diagnostic.primary.as_ref().map(|(span, _)| span.start));
    Compilation { parsed, checked, rules, diagnostics }
}

fn rulesheet(text: &str, selection: &Selection, style: Style) -> Compilation {
    let mut parsed = Parsed::default();
    let (rules, diagnostics) = guarded(|| crate::rulesheet::compile(text, selection, style, &mut parsed))
        .unwrap_or_else(|bug| (None, vec![*bug]));
    Compilation { parsed, checked: None, rules, diagnostics }
}

/// The name in a text's `(game "…"`, without reading the rest.
pub fn title(text: &str) -> Option<&str> {
    text.split("(game").skip(1).find_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next())
}

fn subgame(game: &Subgame, selection: &Selection) -> Result<(Checked, SourceMap), Box<Diagnostic>> {
    let missing = || Diagnostic::error(Code::UnknownName, "no file beside this one holds that game");
    let text = selection.subgames.iter().find(|text| title(text) == Some(&game.name)).ok_or_else(missing)?;
    let mut parsed =
        parse(text, PRELUDE, &Selection { options: game.option.iter().cloned().collect(), ..Selection::default() });
    if let Some(mistake) = std::mem::take(&mut parsed.diagnostics).into_iter().find(Diagnostic::is_error) {
        return Err(mistake.into());
    }
    capitalise(&mut parsed, text);
    let root = parsed.game.as_ref().filter(|root| root.head() == Some("game")).ok_or_else(missing)?;
    let checked = check(root, &parsed, text).map_err(|errors| errors.into_iter().next().unwrap_or_else(missing))?;
    Ok((checked, parsed.map))
}

/// Turns a bug in ludc into an error, because an editor's server must outlive one. No input is meant to panic, so
/// nothing is lost on a target where a panic aborts.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Box<Diagnostic>> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Box::new(bug(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason was given")))
    })
}

/// The error for a failure that is not the author's.
pub fn bug(reason: &str) -> Diagnostic {
    let error = Diagnostic::error(Code::Internal, format!("ludc failed on this game: {reason}"));
    error.help("this is a bug in ludc: please report it, with the game")
}
