//! What loops give a value to: `(site)` and `(to)`, which an inner loop hides and a `(then …)` outlives.

use ludc_grammar::{Code, Diagnostic, Span};

use super::Linter;
use crate::check::Call;

/// The ludemes whose conditions test each site as `(to)`.
const TESTING_TO: [&str; 10] = [
    "to",
    "sites Around",
    "sites Direction",
    "sites Group",
    "size Group",
    "sizes Group",
    "count Groups",
    "count Liberties",
    "forEach Group",
    "is Line",
];

/// Whether `outer` gives a value to `(word)` within its parameter `part`.
fn binds(outer: &Call, part: &str, word: &str) -> bool {
    let is_test = matches!(part, "if" | "stop");
    let is_body = || outer.arg(part).and_then(|arg| arg.as_call()).is_some_and(|body| body.returns() == "Moves");
    match (word, outer.spelling) {
        ("site", "all Sites" | "all Different" | "count Pieces") => is_test,
        ("site", "forEach") => outer.returns() == "Sites" && (is_test || (outer.has("of") && part != "of")),
        ("to", "to") => is_test || part == "apply",
        ("to", spelling) => is_test && TESTING_TO.contains(&spelling),
        ("site", "forEach Site")
        | ("value", "forEach Value")
        | ("player", "forEach Player")
        | ("pips", "forEach Die")
        | ("sites", "forEach Group") => is_body(),
        _ => false,
    }
}

fn contains(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

impl<'l> Linter<'l> {
    /// The ludemes that give a value to a read such as `(site)`, innermost first.
    pub(super) fn loops_round(&self, read: &'l Call) -> impl Iterator<Item = &'l Call> {
        let is_read = read.args.iter().all(|arg| !arg.is_present());
        let loops = self.path_to(read).filter(move |(outer, part)| is_read && binds(outer, part, read.spelling));
        loops.map(|(outer, _)| outer)
    }

    /// Whether a read is inside its loop, but in a `(then …)` that runs after that loop.
    pub(super) fn outlives_its_loop(&self, read: &'l Call) -> bool {
        self.loops_round(read).next().is_some_and(|nearest| {
            let mut between = self.ancestors(read).take_while(|outer| !std::ptr::eq(*outer, nearest));
            between.any(|outer| outer.is("then"))
        })
    }

    /// Finds a `(site)` or a `(to)` that is passed to a define, and lands inside one of that define's own loops.
    pub(super) fn captured_arguments(&mut self) {
        for read in self.calls_of(&["site", "to"]).into_iter().filter(|call| call.returns() == "Int") {
            let typed = self.map.span(read.origin);
            let is_typed_inside = |outer: &Call| contains(self.map.span(outer.origin), typed);
            // A whole condition that is passed in is written for the define's loop.
            let is_whole_argument = !self.ancestors(read).next().is_some_and(is_typed_inside);
            let loops: Vec<&Call> = self.loops_round(read).collect();
            let Some(meant) = loops.iter().skip(1).find(|outer| is_typed_inside(outer)) else { continue };
            if !is_whole_argument || is_typed_inside(loops[0]) {
                continue;
            }
            let word = read.spelling;
            let message =
                format!("inside the define, this `({word})` is another site: that of `({} …)`", loops[0].spelling);
            let warning = Diagnostic::warning(Code::HiddenSite, message)
                .secondary(self.map.in_game(loops[0].origin), format!("this gives `({word})` a new value"))
                .secondary(self.map.in_game(meant.origin), "and hides this one's")
                .help("an argument is pasted in as text; name the site with `(let …)`, and pass `(named …)`");
            self.report(read.origin, "not the site that it is here", warning);
        }
    }
}
