//! Puts each [`Slip`](super::mistake::Slip) of an argument into a game designer's words, with an edit where one is
//! clear.

use ludc_grammar::{Code, Diagnostic, Node, NodeKind, SourceMap, Span};

use super::edits::Editor;
use super::matcher::label_of;
use super::mistake::Place;
use super::repair::word;
use super::wording::{choices, did_you_mean, expected, is_close, keywords, literal_kind, outline};
use crate::signature::{Kind, Parameter, one_of, table};

/// A node that does not fit its place.
pub(super) struct Argument<'a> {
    pub map: &'a SourceMap,
    pub editor: Editor<'a>,
    pub node: &'a Node,
    pub place: Place<'a>,
    /// How a message names the node.
    pub it: String,
    /// How a message names the form that holds it.
    pub within: String,
}

impl Argument<'_> {
    pub fn unknown_keyword(&self, guess: Option<&str>) -> Diagnostic {
        let message = format!("{} is not a form of `({} …)`", self.it, self.place.form.head);
        self.guess(self.written(Code::UnknownName, message, "unknown name"), guess).or_help(|| keywords(self.place))
    }

    pub fn other_keyword(&self) -> Diagnostic {
        let (head, keyword) = (self.place.form.head, word(self.node).unwrap_or_default());
        let message = format!("these arguments do not suit `({head} {keyword} …)`");
        self.written(Code::NoMatchingForm, message, "with this keyword").or_help(|| self.nearest_form())
    }

    pub fn missing_keyword(&self) -> Diagnostic {
        let message = format!("`({} …)` needs a keyword first", self.place.form.head);
        self.written(Code::MissingArgument, message, "in this form").or_help(|| keywords(self.place))
    }

    pub fn unknown_name(&self, guess: Option<&str>) -> Diagnostic {
        let error = self.written(Code::UnknownName, format!("{} is not {}", self.it, self.expected()), "unknown name");
        self.guess(error, guess).or_help(|| choices(self.place.parameters).unwrap_or_else(|| self.nearest_form()))
    }

    pub fn unknown_define(&self, guess: &str) -> Diagnostic {
        let message = format!("there is no define called {}", self.it);
        let error = self.written(Code::UnknownDefine, message, "unknown define");
        self.edit(error, format!("did you mean `\"{guess}\"`?"), |_| format!("\"{guess}\""))
    }

    pub fn bare_define(&self, name: &str) -> Diagnostic {
        let quoted = format!("\"{name}\"");
        let message = format!("the define `{quoted}` is called with its quotes");
        let error = self.written(Code::UnknownName, message, "no quotes");
        self.edit(error, format!("write `{quoted}`"), |text| text.replacen(name, &quoted, 1))
    }

    pub fn bare_string(&self) -> Diagnostic {
        let message = format!("{} is not a word of the language", self.it);
        let help = "a name of your own is a string: put it in double quotes".to_owned();
        self.edit(self.written(Code::UnknownName, message, "unknown name"), help, |text| format!("\"{text}\""))
            .doubtful()
    }

    pub fn quoted_name(&self) -> Diagnostic {
        let message = format!("expected {}, but {} is a string", self.expected(), self.it);
        let error = self.written(Code::WrongType, message, "a string");
        self.edit(error, "remove the quotes".to_owned(), |text| text.trim_matches('"').to_owned())
    }

    pub fn bare_ludeme(&self, head: &str) -> Diagnostic {
        let error = self.written(Code::WrongType, format!("{} is not {}", self.it, self.expected()), "a bare word");
        self.edit(error, format!("did you mean `({head})`, in brackets?"), |_| format!("({head})"))
    }

    pub fn bracketed_name(&self) -> Diagnostic {
        let name = self.node.head().unwrap_or_default();
        let error = self.written(Code::UnknownLudeme, format!("`{name}` is a name, not a ludeme"), "in brackets");
        self.edit(error, format!("write `{name}` without brackets"), |_| name.to_owned())
    }

    pub fn wrong_kind(&self, kind: Option<&Kind>) -> Diagnostic {
        let Self { it, within, .. } = self;
        let found = kind.map(|kind| kind.description).or(literal_kind(self.node));
        let found = found.map_or(format!("found {it}"), |found| format!("{it} is {found}"));
        let message = format!("{within} needs {} here, but {found}", self.expected());
        self.placed(Code::WrongType, message, "wrong kind")
            .or_help(|| word(self.node).and(choices(self.place.parameters)).unwrap_or_else(|| self.nearest_form()))
    }

    pub fn missing_braces(&self, last: &Node) -> Diagnostic {
        let message = format!("{} needs a list here, in braces", self.within);
        let error = self.placed(Code::WrongType, message, "the list starts here");
        let error = error.help("put `{` before the first item and `}` after the last");
        match self.editor.stretch(self.node, last, self.place) {
            Some((span, text)) => error.suggest(span, format!("{{{text}}}")),
            None => error,
        }
    }

    pub fn needless_braces(&self) -> Diagnostic {
        let message = format!("{} needs {} here, not a list", self.within, self.expected());
        let error = self.written(Code::WrongType, message, "a list");
        self.edit(error, "remove the braces".to_owned(), |text| text[1..text.len() - 1].trim_start().to_owned())
    }

    pub fn missing_label(&self, wanted: &'static str) -> Diagnostic {
        let Self { it, within, .. } = self;
        let fitting = self.place.parameters.iter().filter(|other| super::fits(self.node, other.shape));
        let others = fitting.filter_map(|other| other.label).filter(|&other| other != wanted);
        let labels: Vec<String> = std::iter::once(wanted).chain(others).map(|label| format!("`{label}:`")).collect();
        let (is_clear, labels) = (labels.len() == 1, one_of(labels));
        let message = format!("in {within}, {it} needs the label {labels}");
        let error =
            self.placed(Code::UnexpectedArgument, message, "no label").help(format!("write {labels} before it"));
        match self.editor.stretch(self.node, self.node, self.place).filter(|_| is_clear) {
            Some((span, _)) => error.suggest(Span { end: span.start, ..span }, format!("{wanted}:")),
            None => error,
        }
    }

    pub fn needless_label(&self) -> Diagnostic {
        let error = self.unknown_label().help(format!("write {} without a label", self.it));
        let with_colon = self.editor.label_span(self.node).map(|span| Span { end: span.end + 1, ..span });
        with_colon.into_iter().fold(error, |error, span| error.suggest(span, "")).doubtful()
    }

    pub fn other_label(&self, wanted: &str) -> Diagnostic {
        let error = self.unknown_label().help(format!("did you mean `{wanted}:`? The form is `{}`", self.place.form));
        self.editor.label_span(self.node).into_iter().fold(error, |error, span| error.suggest(span, wanted))
    }

    pub fn missing(&self, parameter: &'static Parameter) -> Diagnostic {
        let label = parameter.label.map(|label| format!("`{label}:` and ")).unwrap_or_default();
        let message = format!("{} is missing {label}{}", self.within, one_of(parameter.shape.descriptions()));
        let help = || match choices(std::slice::from_ref(parameter)) {
            Some(choices) => format!("{choices}; {}", self.nearest_form()),
            None => self.nearest_form(),
        };
        self.written(Code::MissingArgument, message, "incomplete").or_help(help)
    }

    pub fn unexpected(&self) -> Diagnostic {
        let Self { it, within, place, .. } = self;
        let label = label_of(self.node).unwrap_or_default();
        if label.is_empty() {
            let message = format!("{within} has an extra argument, {it}");
            return self.written(Code::UnexpectedArgument, message, "unexpected").or_help(|| self.nearest_form());
        }
        let count = place.parent.children().iter().filter(|arg| label_of(arg) == Some(label)).count();
        let error = match place.form.ludeme.parameters.iter().any(|parameter| parameter.label == Some(label)) {
            true if count > 1 => self.at_label(format!("{within} has `{label}:` twice")),
            true => self.at_label(format!("`{label}:` is out of order in {within}")),
            false => self.unknown_label(),
        };
        error.help(self.nearest_form())
    }

    pub fn out_of_order(&self, other: &Node, is_late: bool) -> Diagnostic {
        let Self { it, within, .. } = self;
        let side = if is_late { "before" } else { "after" };
        let message = format!("the arguments of {within} are in the wrong order: {it} goes {side} {}", outline(other));
        let error = self.placed(Code::NoMatchingForm, message, "out of order");
        let error = error.help(format!("the form is `{}`", self.place.form));
        let edit = self.editor.moved(self.node, other, is_late, self.place);
        edit.into_iter().fold(error, |error, (span, text)| error.suggest(span, text))
    }

    pub fn shut_out(&self, group: &Node) -> Diagnostic {
        let message = format!("{} belongs inside {}, which is closed too early", self.it, outline(group));
        self.written(Code::UnexpectedArgument, message, "outside the brackets")
            .secondary(self.map.in_game(group.origin), "it belongs in here")
            .help("move the closing bracket to after it")
    }

    pub fn shut_in(&self, group: &Node) -> Diagnostic {
        let Self { it, within, .. } = self;
        let message = format!("{it} belongs to {within}, but is inside {}, which is closed too late", outline(group));
        self.written(Code::UnexpectedArgument, message, "a closing bracket is missing before this")
            .secondary(self.map.in_game(group.origin), "still open")
            .help("move a closing bracket to before it")
    }

    fn expected(&self) -> String {
        expected(self.node, self.place)
    }

    fn nearest_form(&self) -> String {
        format!("the nearest form is `{}`", self.place.form)
    }

    /// Points at where the node was written.
    fn written(&self, code: Code, message: String, label: &str) -> Diagnostic {
        Diagnostic::error(code, message).at(self.map, self.node.origin, label)
    }

    /// Points at where the node was put into its form, which for the whole of a define is the call.
    fn placed(&self, code: Code, message: String, label: &str) -> Diagnostic {
        let (origin, parent) = (self.node.origin, self.place.parent.origin);
        let (placed, written) = (self.map.placed(origin, parent), self.map.in_game(origin));
        let mut error = if placed == written {
            self.written(code, message, label)
        } else {
            Diagnostic::error(code, message).primary(placed, label).secondary(written, "it stands for this")
        };
        error.help = self.map.omission(parent);
        error
    }

    fn at_label(&self, message: String) -> Diagnostic {
        let origin = self.node.label.as_ref().map_or(self.node.origin, |label| label.origin);
        Diagnostic::error(Code::UnexpectedArgument, message).at(self.map, origin, "this label")
    }

    fn unknown_label(&self) -> Diagnostic {
        let (label, form, within) = (label_of(self.node).unwrap_or_default(), self.place.form, &self.within);
        // Another form with the same spelling may have it.
        let alike = table().forms(form.head).iter().filter(|other| other.spelling == form.spelling);
        let labelled: Vec<&Parameter> =
            alike.flat_map(|other| other.ludeme.parameters).filter(|other| other.label == Some(label)).collect();
        self.at_label(match labelled.first() {
            None => format!("{within} has no argument called `{label}:`"),
            Some(_) if labelled.iter().any(|other| super::fits(self.node, other.shape)) => {
                format!("`{label}:` does not go with the other arguments of this {within}")
            }
            Some(other) => format!("in {within}, `{label}:` takes {}", one_of(other.shape.descriptions())),
        })
    }

    fn edit(&self, error: Diagnostic, help: String, change: impl Fn(&str) -> String) -> Diagnostic {
        self.editor.edit(error, self.node, help, change)
    }

    fn guess(&self, error: Diagnostic, guess: Option<&str>) -> Diagnostic {
        let (NodeKind::Name(name), Some(guess)) = (&self.node.kind, guess) else { return error };
        let error = self.edit(error, did_you_mean(name, guess), |_| guess.to_owned());
        if is_close(name, guess) { error } else { error.doubtful() }
    }
}
