//! Turns a repair into diagnostics, so that one mistake gives one error. [`super::messages`] words each of them.

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::{Code, Diagnostic, Node, NodeKind, SourceMap, nearest};

use super::edits::Editor;
use super::idioms;
use super::messages::Argument;
use super::mistake::{Place, Repair, Slip};
use super::vocabulary::is_ludiis;
use super::wording::{did_you_mean, is_close, outline};
use crate::signature::table;

pub(super) fn explain(repair: &Repair, map: &SourceMap, text: &str) -> Vec<Diagnostic> {
    let mut explainer = Explainer { map, editor: Editor { map, text }, errors: Vec::new() };
    explainer.walk(repair, None);
    explainer.errors
}

struct Explainer<'e> {
    map: &'e SourceMap,
    editor: Editor<'e>,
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
            self.add(self.with_idiom(error, node, place.map(|place| place.parent)));
            if matches!(slip, Slip::UnknownHead(_)) {
                self.look_inside(node);
            }
        }
        repair.inner.iter().for_each(|inner| self.walk(inner, place));
    }

    /// What is known to be meant takes the place of any guess.
    fn with_idiom(&self, error: Diagnostic, node: &Node, parent: Option<&Node>) -> Diagnostic {
        // Where only a space has gone, as in `isLine`, the guess is the same as the advice.
        let is_split = |edit: &ludc_grammar::Suggestion| Some(&*edit.replacement.replace(' ', "")) == node.head();
        match idioms::advice(node, parent, self.editor.text) {
            Some(advice) => {
                Diagnostic { help: Some(advice), suggestion: error.suggestion.clone().filter(is_split), ..error }
            }
            None => error,
        }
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
                Some(_) => self.add(self.with_idiom(self.unknown_head(child, None), child, Some(node))),
                None => {}
            }
            self.look_inside(child);
        }
    }

    fn slip(&self, node: &Node, slip: &Slip, place: Place) -> Diagnostic {
        let (it, within) = (outline(node), format!("`({} …)`", place.form.spelling));
        let arg = Argument { map: self.map, editor: self.editor, node, place, it, within };
        match *slip {
            Slip::Unsupported(_) | Slip::Unexplained => self.unexplained(node),
            Slip::UnknownHead(guess) => self.unknown_head(node, guess),
            Slip::UnknownKeyword(guess) => arg.unknown_keyword(guess),
            Slip::OtherKeyword => arg.other_keyword(),
            Slip::MissingKeyword => arg.missing_keyword(),
            Slip::UnknownName(guess) => arg.unknown_name(guess),
            Slip::UnknownDefine(ref guess) => arg.unknown_define(guess),
            Slip::BareDefine(ref name) => arg.bare_define(name),
            Slip::BareString => arg.bare_string(),
            Slip::QuotedName => arg.quoted_name(),
            Slip::BareLudeme(head) => arg.bare_ludeme(head),
            Slip::BracketedName => arg.bracketed_name(),
            Slip::WrongKind(kind) => arg.wrong_kind(kind),
            Slip::MissingBraces(last) => arg.missing_braces(last),
            Slip::NeedlessBraces => arg.needless_braces(),
            Slip::MissingLabel(wanted) => arg.missing_label(wanted),
            Slip::NeedlessLabel => arg.needless_label(),
            Slip::MisspeltLabel(wanted) => arg.other_label(wanted),
            Slip::WrongLabel(wanted) => arg.other_label(wanted).doubtful(),
            Slip::Missing(parameter) => arg.missing(parameter),
            Slip::Unexpected => arg.unexpected(),
            Slip::Late(other) => arg.out_of_order(other, true),
            Slip::Early(other) => arg.out_of_order(other, false),
            Slip::ShutOut(group) => arg.shut_out(group),
            Slip::ShutIn(group) => arg.shut_in(group),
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
        let error =
            self.editor.verbatim(*head_origin, head).into_iter().fold(error, |error, span| error.suggest(span, guess));
        if is_close(head, guess) { error } else { error.doubtful() }
    }
}
