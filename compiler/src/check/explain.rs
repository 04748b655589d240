//! Puts slips into a game designer's words, each with an edit where one is clear.

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::{Code, Diagnostic, FileId, Node, NodeKind, Origin, SourceMap, Span, nearest};

use super::matcher::label_of;
use super::mistake::{Place, Repair, Slip};
use super::repair::word;
use super::vocabulary::is_ludiis;
use super::wording::{choices, did_you_mean, expected, is_close, keywords, literal_kind, outline};
use crate::signature::{one_of, table};

pub(super) fn explain(repair: &Repair, map: &SourceMap, text: &str) -> Vec<Diagnostic> {
    let mut explainer = Explainer { map, text, errors: Vec::new() };
    explainer.walk(repair, None);
    explainer.errors
}

struct Explainer<'e> {
    map: &'e SourceMap,
    text: &'e str,
    errors: Vec<Diagnostic>,
}

impl Explainer<'_> {
    fn walk(&mut self, repair: &Repair, place: Option<Place>) {
        let place = repair.place.or(place);
        for (node, slip) in &repair.slips {
            let error = match (slip, place) {
                (Slip::Unsupported(spelling), _) => self.unsupported(node, spelling),
                (_, Some(place)) => self.slip(node, slip, place),
                (_, None) => self.unexplained(node),
            };
            self.add(error);
            if matches!(slip, Slip::UnknownHead(_)) {
                self.look_inside(node);
            }
        }
        repair.inner.iter().for_each(|inner| self.walk(inner, place));
    }

    /// A mistake in a define is one mistake, however often the define is used.
    fn add(&mut self, error: Diagnostic) {
        let place = |error: &Diagnostic| error.primary.as_ref().map(|(span, _)| *span);
        if self.errors.len() < MAX_DIAGNOSTICS && self.errors.iter().all(|known| place(known) != place(&error)) {
            self.errors.push(error);
        }
    }

    /// Inside a form that is not understood, only an unknown head is sure to be a further mistake.
    fn look_inside(&mut self, node: &Node) {
        for child in node.children() {
            if self.errors.len() >= MAX_DIAGNOSTICS {
                return;
            }
            match child.head().filter(|head| table().forms(head).is_empty()) {
                Some(head) if is_ludiis(head, None) => self.add(self.unsupported(child, head)),
                Some(_) => self.add(self.unknown_head(child, None)),
                None => {}
            }
            self.look_inside(child);
        }
    }

    fn slip(&self, node: &Node, slip: &Slip, place: Place) -> Diagnostic {
        let (it, within) = (outline(node), format!("`({} …)`", place.form.spelling));
        let error = |code, message: String| Diagnostic::error(code, message);
        let here = |code, message, label| self.placed(error(code, message), node, place, label);
        let written = |code, message, label| error(code, message).at(self.map, node.origin, label);
        let nearest_form = format!("the nearest form is `{}`", place.form);
        let label = label_of(node).unwrap_or_default();
        match *slip {
            Slip::Unsupported(_) | Slip::Unexplained => self.unexplained(node),
            Slip::UnknownHead(guess) => self.unknown_head(node, guess),
            Slip::UnknownKeyword(guess) => {
                let error = written(
                    Code::UnknownName,
                    format!("{it} is not a form of `({} …)`", place.form.head),
                    "unknown name",
                );
                self.guess(error, node, guess).or_help(|| keywords(place))
            }
            Slip::OtherKeyword => {
                let message =
                    format!("these arguments do not suit `({} {} …)`", place.form.head, word(node).unwrap_or_default());
                written(Code::NoMatchingForm, message, "with this keyword").or_help(|| nearest_form)
            }
            Slip::MissingKeyword => written(
                Code::MissingArgument,
                format!("`({} …)` needs a keyword first", place.form.head),
                "in this form",
            )
            .or_help(|| keywords(place)),
            Slip::UnknownName(guess) => {
                let error =
                    written(Code::UnknownName, format!("{it} is not {}", expected(node, place)), "unknown name");
                self.guess(error, node, guess).or_help(|| choices(place.parameters).unwrap_or(nearest_form))
            }
            Slip::UnknownDefine(ref guess) => {
                let error = written(Code::UnknownDefine, format!("there is no define called {it}"), "unknown define");
                self.edit(error, node, format!("did you mean `\"{guess}\"`?"), |_| format!("\"{guess}\""))
            }
            Slip::BareDefine(ref name) => {
                let error = written(
                    Code::UnknownName,
                    format!("the define `\"{name}\"` is called with its quotes"),
                    "no quotes",
                );
                let quoted = format!("\"{name}\"");
                self.edit(error, node, format!("write `{quoted}`"), |text| text.replacen(name, &quoted, 1))
            }
            Slip::BareString => {
                let error = written(Code::UnknownName, format!("{it} is not a word of the language"), "unknown name");
                let help = "a name of your own is a string: put it in double quotes".to_owned();
                self.edit(error, node, help, |text| format!("\"{text}\"")).doubtful()
            }
            Slip::QuotedName => {
                let error = written(
                    Code::WrongType,
                    format!("expected {}, but {it} is a string", expected(node, place)),
                    "a string",
                );
                self.edit(error, node, "remove the quotes".to_owned(), |text| text.trim_matches('"').to_owned())
            }
            Slip::BareLudeme(head) => {
                let error = written(Code::WrongType, format!("{it} is not {}", expected(node, place)), "a bare word");
                self.edit(error, node, format!("did you mean `({head})`, in brackets?"), |_| format!("({head})"))
            }
            Slip::BracketedName => {
                let name = node.head().unwrap_or_default();
                let error = written(Code::UnknownLudeme, format!("`{name}` is a name, not a ludeme"), "in brackets");
                self.edit(error, node, format!("write `{name}` without brackets"), |_| name.to_owned())
            }
            Slip::WrongKind(kind) => {
                let found = kind.map(|kind| kind.description).or(literal_kind(node));
                let found = found.map_or(format!("found {it}"), |found| format!("{it} is {found}"));
                let error = here(
                    Code::WrongType,
                    format!("{within} needs {} here, but {found}", expected(node, place)),
                    "wrong kind",
                );
                error.or_help(|| word(node).and(choices(place.parameters)).unwrap_or(nearest_form))
            }
            Slip::MissingBraces(last) => {
                let error =
                    here(Code::WrongType, format!("{within} needs a list here, in braces"), "the list starts here");
                let error = error.help("put `{` before the first item and `}` after the last");
                match self.stretch(node, last, place) {
                    Some((span, text)) => error.suggest(span, format!("{{{text}}}")),
                    None => error,
                }
            }
            Slip::NeedlessBraces => {
                let error = written(
                    Code::WrongType,
                    format!("{within} needs {} here, not a list", expected(node, place)),
                    "a list",
                );
                self.edit(error, node, "remove the braces".to_owned(), |text| {
                    text[1..text.len() - 1].trim_start().to_owned()
                })
            }
            Slip::MissingLabel(wanted) => {
                let labels = place
                    .parameters
                    .iter()
                    .filter(|other| super::fits(node, other.shape))
                    .filter_map(|other| other.label);
                let labels: Vec<String> = std::iter::once(wanted)
                    .chain(labels.filter(|&other| other != wanted))
                    .map(|label| format!("`{label}:`"))
                    .collect();
                let (is_clear, labels) = (labels.len() == 1, one_of(labels));
                let error =
                    here(Code::UnexpectedArgument, format!("in {within}, {it} needs the label {labels}"), "no label");
                let error = error.help(format!("write {labels} before it"));
                match self.stretch(node, node, place).filter(|_| is_clear) {
                    Some((span, _)) => error.suggest(Span { end: span.start, ..span }, format!("{wanted}:")),
                    None => error,
                }
            }
            Slip::NeedlessLabel => {
                let error = self.at_label(node, format!("{within} has no argument called `{label}:`"));
                let colon = self.label_span(node).map(|span| Span { end: span.end + 1, ..span });
                colon
                    .into_iter()
                    .fold(error.help(format!("write {it} without a label")), |error, span| error.suggest(span, ""))
                    .doubtful()
            }
            Slip::MisspeltLabel(wanted) | Slip::WrongLabel(wanted) => {
                let error = self.at_label(node, format!("{within} has no argument called `{label}:`"));
                let error = error.help(format!("did you mean `{wanted}:`? The form is `{}`", place.form));
                let error = self.label_span(node).into_iter().fold(error, |error, span| error.suggest(span, wanted));
                if matches!(slip, Slip::WrongLabel(_)) { error.doubtful() } else { error }
            }
            Slip::Missing(parameter) => {
                let label = parameter.label.map(|label| format!("`{label}:` and ")).unwrap_or_default();
                let message = format!("{within} is missing {label}{}", one_of(parameter.shape.descriptions()));
                written(Code::MissingArgument, message, "incomplete").or_help(|| {
                    match choices(std::slice::from_ref(parameter)) {
                        Some(choices) => format!("{choices}; {nearest_form}"),
                        None => nearest_form,
                    }
                })
            }
            Slip::Unexpected if label.is_empty() => {
                written(Code::UnexpectedArgument, format!("{within} has an extra argument, {it}"), "unexpected")
                    .or_help(|| nearest_form)
            }
            Slip::Unexpected => {
                let count = place.parent.children().iter().filter(|arg| label_of(arg) == Some(label)).count();
                let message = match place.form.ludeme.parameters.iter().any(|parameter| parameter.label == Some(label))
                {
                    true if count > 1 => format!("{within} has `{label}:` twice"),
                    true => format!("`{label}:` is out of order in {within}"),
                    false => format!("{within} has no argument called `{label}:`"),
                };
                self.at_label(node, message).help(nearest_form)
            }
            Slip::Late(other) | Slip::Early(other) => {
                let is_late = matches!(slip, Slip::Late(_));
                let message = format!(
                    "the arguments of {within} are in the wrong order: {it} goes {} {}",
                    if is_late { "before" } else { "after" },
                    outline(other)
                );
                let error =
                    here(Code::NoMatchingForm, message, "out of order").help(format!("the form is `{}`", place.form));
                self.moved(node, other, is_late, place)
                    .into_iter()
                    .fold(error, |error, (span, text)| error.suggest(span, text))
            }
            Slip::ShutOut(group) => {
                let message = format!("{it} belongs inside {}, which is closed too early", outline(group));
                let error = written(Code::UnexpectedArgument, message, "outside the brackets");
                error
                    .secondary(self.map.in_game(group.origin), "it belongs in here")
                    .help("move the closing bracket to after it")
            }
            Slip::ShutIn(group) => {
                let message =
                    format!("{it} belongs to {within}, but is inside {}, which is closed too late", outline(group));
                let error = written(Code::UnexpectedArgument, message, "a closing bracket is missing before this");
                error
                    .secondary(self.map.in_game(group.origin), "still open")
                    .help("move a closing bracket to before it")
            }
        }
    }

    fn unsupported(&self, node: &Node, spelling: &str) -> Diagnostic {
        Diagnostic::error(Code::Unsupported, format!("ludc cannot run `({spelling} …)` yet")).at(
            self.map,
            node.origin,
            "valid in Ludii",
        )
    }

    fn unexplained(&self, node: &Node) -> Diagnostic {
        let error = Diagnostic::error(Code::NoMatchingForm, format!("{} has a mistake in it", outline(node)));
        error.at(self.map, node.origin, "somewhere in here").help("mend the other errors, and check again")
    }

    fn unknown_head(&self, node: &Node, guess: Option<&str>) -> Diagnostic {
        let NodeKind::Form { head, head_origin, .. } = &node.kind else { return self.unexplained(node) };
        let error = Diagnostic::error(Code::UnknownLudeme, format!("there is no ludeme called `{head}`"));
        let error = error.at(self.map, *head_origin, "unknown ludeme");
        let Some(guess) = guess.or_else(|| nearest(head, table().heads().iter().copied())) else {
            return error.or_help(|| "`ludc doc` lists the ludemes; a define is called with its quotes".to_owned());
        };
        let error = error.help(did_you_mean(head, guess));
        let error = self.verbatim(*head_origin, head).into_iter().fold(error, |error, span| error.suggest(span, guess));
        if is_close(head, guess) { error } else { error.doubtful() }
    }

    fn guess(&self, error: Diagnostic, node: &Node, guess: Option<&str>) -> Diagnostic {
        let (NodeKind::Name(name), Some(guess)) = (&node.kind, guess) else { return error };
        let error = self.edit(error, node, did_you_mean(name, guess), |_| guess.to_owned());
        if is_close(name, guess) { error } else { error.doubtful() }
    }

    /// Adds help, and an edit of the node's text if the author typed it in one piece.
    fn edit(&self, error: Diagnostic, node: &Node, help: String, change: impl Fn(&str) -> String) -> Diagnostic {
        let (span, error) = (self.map.span(node.origin), error.help(help));
        let is_whole = |text: &&str| match &node.kind {
            NodeKind::Name(name) => text == name,
            NodeKind::Str(string) => text.trim_matches('"') == string,
            _ => text.len() > 1 && text.starts_with(['(', '{']) && text.ends_with([')', '}']),
        };
        self.typed(span).filter(is_whole).into_iter().fold(error, |error, text| error.suggest(span, change(text)))
    }

    /// Points at where the node was put into its form, which for the whole of a define is the call.
    fn placed(&self, error: Diagnostic, node: &Node, place: Place, label: &str) -> Diagnostic {
        let (placed, written) = (self.map.placed(node.origin, place.parent.origin), self.map.in_game(node.origin));
        let mut error = if placed == written {
            error.at(self.map, node.origin, label)
        } else {
            error.primary(placed, label).secondary(written, "it stands for this")
        };
        error.help = self.map.omission(place.parent.origin);
        error
    }

    fn at_label(&self, node: &Node, message: String) -> Diagnostic {
        let origin = node.label.as_ref().map_or(node.origin, |label| label.origin);
        Diagnostic::error(Code::UnexpectedArgument, message).at(self.map, origin, "this label")
    }

    fn label_span(&self, node: &Node) -> Option<Span> {
        node.label.as_ref().and_then(|label| self.verbatim(label.origin, &label.name))
    }

    fn typed(&self, span: Span) -> Option<&str> {
        self.text.get(span.range()).filter(|_| span.file == FileId::Game)
    }

    fn verbatim(&self, origin: Origin, word: &str) -> Option<Span> {
        Some(self.map.span(origin)).filter(|&span| self.typed(span) == Some(word))
    }

    /// The text from one argument to another, if both were typed inside their form.
    fn stretch(&self, first: &Node, last: &Node, place: Place) -> Option<(Span, &str)> {
        let form = self.map.span(place.parent.origin);
        let [first, last] = [first, last].map(|node| self.map.placed(node.origin, place.parent.origin));
        let is_inside =
            form.file == FileId::Game && form.start < first.start && first.start <= last.start && last.end < form.end;
        Some((first.to(last), self.typed(first.to(last)).filter(|_| is_inside)?))
    }

    /// The edit that puts `node` before or after `other`.
    fn moved(&self, node: &Node, other: &Node, before: bool, place: Place) -> Option<(Span, String)> {
        let labelled = |node: &Node| {
            let (value, _) = self.stretch(node, node, place)?;
            Some(if node.label.is_some() { self.label_span(node)?.to(value) } else { value })
        };
        let (mover, anchor) = (labelled(node)?, labelled(other)?);
        let (first, last) = if before { (anchor, mover) } else { (mover, anchor) };
        let rest = if before { Span { end: mover.start, ..anchor } } else { Span { start: mover.end, ..anchor } };
        let (mover, rest) =
            (self.typed(mover)?, self.typed(rest).filter(|rest| first.end <= last.start && !rest.contains("//"))?);
        let (kept, gap) = if before {
            (rest.trim_end(), &rest[rest.trim_end().len()..])
        } else {
            (rest.trim_start(), &rest[..rest.len() - rest.trim_start().len()])
        };
        let gap = if gap.is_empty() { " " } else { gap };
        Some((first.to(last), if before { format!("{mover}{gap}{kept}") } else { format!("{kept}{gap}{mover}") }))
    }
}
