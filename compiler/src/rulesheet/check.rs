//! The mistakes that show in a sheet's text, before anything is worked out.

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::rulesheet::{Form, Sentence, Term, lacks};
use ludc_grammar::{Code, Diagnostic, nearest};

use super::builtins::{self, Kind};
use super::sheet::{Sheet, is_connective};

const REQUIRED: [(&str, usize); 5] = [("role", 1), ("init", 1), ("legal", 1), ("goal", 2), ("terminal", 0)];
const MAX_CONDITIONS: usize = 200;

struct Checker<'a, 't> {
    sheet: &'a Sheet<'t>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

pub(super) fn review(text: &str, sheet: &Sheet) -> Vec<Diagnostic> {
    if let Some(&(name, arity)) = REQUIRED.iter().find(|&&(name, arity)| !sheet.has(Form::Rule, name, arity)) {
        let other = sheet.sentences.iter().find(|sentence| sentence.head.name == name && sentence.form == Form::Rule);
        return vec![other.map_or_else(|| lacks(text, name), |sentence| wrong_arity(&sentence.head, arity))];
    }
    let mut checker = Checker { sheet, errors: Vec::new(), warnings: Vec::new() };
    sheet.sentences.iter().for_each(|sentence| checker.sentence(sentence));
    checker.errors.into_iter().chain(checker.warnings).collect()
}

fn wrong_arity(atom: &Term, wanted: usize) -> Diagnostic {
    let message = format!("`{}` takes {wanted} argument{}", atom.name, if wanted == 1 { "" } else { "s" });
    Diagnostic::error(Code::RelationMisused, message).primary(atom.span, format!("this has {}", atom.args.len()))
}

/// `base` and `action` only bound the vocabulary, which grounding finds for itself.
fn is_vocabulary(sentence: &Sentence) -> bool {
    ["base", "action"].contains(&sentence.head.name)
}

impl Checker<'_, '_> {
    fn warn(&mut self, code: Code, message: String, term: &Term, label: &str, help: Option<String>) {
        let warning = Diagnostic::warning(code, message).primary(term.span, label);
        self.warnings.push(help.into_iter().fold(warning, Diagnostic::help));
    }

    fn sentence(&mut self, sentence: &Sentence) {
        let Sentence { form, head, body, .. } = sentence;
        if is_vocabulary(sentence) {
            return;
        } else if head.is_variable || is_connective(head) {
            let help = "a sentence ends where no operator follows, so an `&` may be missing before this".to_owned();
            return self.warn(Code::DoesNothing, "this is no sentence".to_owned(), head, "it is left out", Some(help));
        }
        let first = self.sheet.about(*form, head.name, head.args.len()).next().map(|first| self.sheet.span(first));
        if *form == Form::Rule && first == Some(head.span) && builtins::kind(head.name, head.args.len()).is_some() {
            let message = format!("`{}` is built in, so the sheet's own is never read", head.name);
            self.warn(Code::DoesNothing, message, head, "here", Some("give it another name".to_owned()));
        }
        if *form == Form::Operation && !self.sheet.may_run(head.name, head.args.len()) {
            let help = nearest(head.name, self.sheet.written.iter().map(|(name, _)| *name))
                .filter(|&other| other != head.name)
                .map(|other| format!("did you mean `{other}`?"));
            let message = format!("no legal action and no effect is `{}` with these arguments", head.name);
            self.warn(Code::DoesNothing, message, head, "this never runs", help);
        }
        match (form, body) {
            (Form::Rule, Some(body)) => self.condition(body),
            (Form::Operation, Some(body)) => self.effect(body),
            (Form::Definition, Some(body)) => self.expression(body),
            _ => {}
        }
    }

    fn unsupported(&mut self, term: &Term) {
        let error = Diagnostic::error(Code::Unsupported, format!("ludc cannot run Epilog's `{}`", term.name));
        self.errors.push(error.primary(term.span, "here"));
    }

    fn condition(&mut self, atom: &Term) {
        if atom.is_variable || self.errors.len().max(self.warnings.len()) > MAX_DIAGNOSTICS {
            return;
        }
        let kind = builtins::kind(atom.name, atom.args.len());
        if let Some(wanted) = builtins::arity(atom.name).filter(|&wanted| kind.is_some() && wanted != atom.args.len()) {
            return self.errors.push(wrong_arity(atom, wanted));
        }
        self.arithmetic(atom);
        match (kind, atom.name, &atom.args[..]) {
            (None, ..) => self.relation(atom),
            (Some(Kind::Unsupported), ..) => self.unsupported(atom),
            (_, "and", parts) if parts.len() > MAX_CONDITIONS => {
                self.errors.push(super::too_large("conditions in a rule", MAX_CONDITIONS).primary(atom.span, "here"));
            }
            (_, "and" | "or" | "not", parts) => parts.iter().for_each(|part| self.condition(part)),
            (_, "countofall" | "setofall" | "exists", parts) => self.condition(&parts[1]),
            (_, "evaluate", parts) => self.expression(&parts[0]),
            (Some(Kind::Function), name, [_]) if self.sheet.written.contains(&(name, 1)) => {
                let message = format!("`{name}` is built in, so the position's facts of that name are never read");
                self.warn(Code::NeverHolds, message, atom, "here", Some("give them another name".to_owned()));
            }
            _ => {}
        }
    }

    fn relation(&mut self, atom: &Term) {
        let (name, arity) = (atom.name, atom.args.len());
        let is_in_position = self.sheet.written.contains(&(name, arity));
        if self.sheet.has(Form::Rule, name, arity) || self.sheet.may_store(name, arity) {
            return;
        }
        let known = || self.sheet.names().chain(self.sheet.written.iter().map(|stored| stored.0));
        let help = match () {
            () if self.sheet.has(Form::Operation, name, arity) => Some("an operation is no condition".to_owned()),
            () if is_in_position => Some(hidden_by_rules(name)),
            () if known().any(|other| other == name) => {
                Some(format!("`{name}` has another number of arguments elsewhere"))
            }
            () => nearest(name, known()).map(|other| format!("did you mean `{other}`?")),
        };
        self.warn(Code::NeverHolds, format!("nothing makes `{name}` true"), atom, "this never holds", help);
    }

    fn arithmetic(&mut self, call: &Term) {
        let is_word = |arg: &&Term| arg.args.is_empty() && arg.name.starts_with(char::is_lowercase);
        let word = call.args.iter().filter(is_word).find(|arg| !self.sheet.has(Form::Definition, arg.name, 0));
        if let Some(word) = word.filter(|_| builtins::takes_numbers(call.name)) {
            let message = format!("`{}` needs numbers, and `{}` is none", call.name, word.name);
            self.warn(Code::NeverHolds, message, word, "here", Some("a variable starts with a capital".to_owned()));
        }
    }

    fn expression(&mut self, term: &Term) {
        self.arithmetic(term);
        match (term.name, &term.args[..]) {
            ("choose", [_, _]) => self.unsupported(term),
            ("countofall" | "setofall", [_, condition]) => self.condition(condition),
            ("if", parts) => parts.chunks(2).for_each(|branch| {
                branch[..branch.len() - 1].iter().for_each(|condition| self.condition(condition));
                self.expression(&branch[branch.len() - 1]);
            }),
            (name, args) if name != "map" && builtins::kind(name, args.len()) == Some(Kind::Unsupported) => {
                self.unsupported(term);
            }
            (_, args) => args.iter().for_each(|arg| self.expression(arg)),
        }
    }

    fn effect(&mut self, effect: &Term) {
        match (effect.name, &effect.args[..]) {
            ("and", effects) => effects.iter().for_each(|effect| self.effect(effect)),
            ("transition", [condition, effect]) => {
                self.condition(condition);
                self.effect(effect);
            }
            ("not", [fact]) if !is_connective(fact) => self.change(fact),
            _ if is_connective(effect) => {
                let error = Diagnostic::error(Code::RelationMisused, "this cannot be an effect");
                let help = "effects are facts, facts with `~` and operations, joined by `&`";
                self.errors.push(error.primary(effect.span, "here").help(help));
            }
            (name, args) if self.sheet.has(Form::Operation, name, args.len()) => {}
            _ => self.change(effect),
        }
    }

    fn change(&mut self, fact: &Term) {
        if fact.is_variable {
            let error = Diagnostic::error(Code::Unsupported, "ludc cannot run a variable as an effect");
            self.errors.push(error.primary(fact.span, "here"));
        } else if self.sheet.defines(fact.name) {
            let message = format!("no condition can see this change to `{}`", fact.name);
            self.warn(Code::DoesNothing, message, fact, "it is left out", Some(hidden_by_rules(fact.name)));
        }
    }
}

pub(super) fn hidden_by_rules(name: &str) -> String {
    format!("a sentence has `{name}` for its head, so Epilog never looks for it in the position")
}
