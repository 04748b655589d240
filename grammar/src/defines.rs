//! The table of defines: which name means which body, and how each is called.
//!
//! A name in the game means the game's own define if there is one, and a name in the prelude means the prelude's.
//! So a game may redefine `"IsEnemyAt"` without changing `"HopCapture"`, as in Ludii. Of two with one name in one
//! file, the first counts.

use std::collections::HashMap;
use std::sync::Arc;

use crate::lexer::Lexeme;
use crate::limits::{MAX_DIAGNOSTICS, MAX_EXPANSION_STEPS};
use crate::token::{Texts, Token, group_length, inside};
use crate::{Code, Diagnostic, Fallible, FileId, Release, Span};

pub(crate) struct Define<'t> {
    pub name: Arc<str>,
    /// Where the name is written.
    pub span: Span,
    pub body: &'t [Token],
    /// The most arguments that any call has had; none until it is expanded.
    pub most_arguments: Option<usize>,
}

/// The game's defines in the order written, then the prelude's.
pub(crate) struct Defines<'t> {
    pub all: Vec<Define<'t>>,
    /// How many are the game's own.
    pub own: usize,
    by_name: [HashMap<Arc<str>, u32>; 2],
}

impl<'t> Defines<'t> {
    /// Reads the `(define "Name" …)` forms of the game and of the prelude.
    pub fn new(texts: &Texts, own: &'t [Vec<Token>], built_in: &'t [Vec<Token>]) -> Fallible<Self> {
        let mut defines = Self { all: Vec::new(), own: own.len(), by_name: Default::default() };
        for form in own.iter().chain(built_in) {
            let Some(name_token) = form.get(2).filter(|token| token.kind == Lexeme::Str) else {
                let error = Diagnostic::error(Code::MalformedDefine, "a define starts with its name, in quotes")
                    .primary(form[0].span.to(form[1].span), "this define has none")
                    .help("write `(define \"Name\" …)`");
                return Err(error.into());
            };
            let (name, span): (Arc<str>, _) = (texts.unquoted(name_token).into(), name_token.span);
            defines.by_name[span.file as usize].entry(name.clone()).or_insert(defines.all.len() as u32);
            defines.all.push(Define { name, span, body: inside(form, 3), most_arguments: None });
        }
        Ok(defines)
    }

    /// Gives the built-in defines the bodies that they have in a release. The prelude's `"prelude.Hop since 1.3.13"` takes
    /// the place of its `"Hop"` from that release on.
    pub fn follow(&mut self, release: Option<Release>) {
        for index in self.own..self.all.len() {
            let Define { name, span, body, .. } = &self.all[index];
            if let Some((name, since)) = name.strip_prefix("prelude.").and_then(|rest| rest.split_once(" since "))
                && Release::from_text(since).is_some_and(|since| Some(since) <= release)
                && let Some(&older) = self.by_name[FileId::Prelude as usize].get(name)
            {
                self.all[older as usize] = Define { name: name.into(), span: *span, body, most_arguments: None };
            }
        }
    }

    /// The index of the define that `token` names.
    pub fn resolve(&self, texts: &Texts, token: &Token) -> Option<u32> {
        if token.kind != Lexeme::Str {
            return None;
        }
        let (name, home) = (texts.unquoted(token), token.span.file as usize);
        self.by_name[home].get(name).or_else(|| self.by_name[1 - home].get(name)).copied()
    }

    /// Warns of each parameter of the game's own defines that no call supplies.
    ///
    /// `written` is the whole file, so that a call under an option that is not in force counts too.
    pub fn unsupplied_parameters(&self, texts: &Texts, written: &[Token]) -> Vec<Diagnostic> {
        let mut supplied: Vec<Option<usize>> = self.all.iter().map(|define| define.most_arguments).collect();
        let Some(calls) = self.written_calls(texts, written) else { return Vec::new() };
        for (callee, call) in calls {
            supplied[callee] = supplied[callee].map(|most| split_arguments(texts, inside(call, 2)).len().max(most));
        }
        let warning = |(define, supplied): (&Define, Option<usize>)| {
            let supplied = supplied?;
            let parameters = define.body.iter().filter(|token| token.kind == Lexeme::Parameter);
            let numbered = parameters.map(|token| (parameter_index(texts.of(token)) + 1, token.span));
            let (number, span) = numbered.filter(|(number, _)| *number > supplied).min_by_key(|(number, _)| *number)?;
            let message = format!("`\"{}\"` uses `#{number}`, but no call supplies it", define.name);
            Some(
                Diagnostic::warning(Code::UnsuppliedParameter, message)
                    .primary(span, "this is always left out")
                    .secondary(define.span, "in this define")
                    .help(format!(
                        "give the calls argument {number}, pass `~` to leave it out on purpose, or remove it"
                    )),
            )
        };
        self.all
            .iter()
            .zip(supplied)
            .filter(|(define, _)| define.span.file == FileId::Game)
            .filter_map(warning)
            .collect()
    }

    /// Warns of each of the game's own defines that nothing names, whichever options are chosen.
    pub fn unused(&self, texts: &Texts, written: &[Token]) -> Vec<Diagnostic> {
        let mut mentions: HashMap<&str, usize> = HashMap::new();
        let mut is_pasted_together = false;
        for (index, token) in written.iter().enumerate() {
            let text = if token.kind == Lexeme::Str { texts.unquoted(token) } else { texts.of(token) };
            // An option may paste a bare word into a string.
            let may_name =
                token.kind == Lexeme::Str || written[..index].last().is_some_and(|before| before.kind == Lexeme::Less);
            *mentions.entry(text).or_default() += usize::from(may_name);
            is_pasted_together |= token.kind == Lexeme::Str
                && text.contains(['#', '<'])
                && index > 0
                && written[index - 1].kind == Lexeme::Open;
        }
        let is_unused = |define: &&Define| define.most_arguments.is_none() && mentions.get(&*define.name) == Some(&1);
        let warning = |define: &Define| {
            Diagnostic::warning(Code::UnusedDefine, format!("the define `\"{}\"` is never used", define.name))
                .primary(define.span, "nothing calls this")
                .help("call it or remove it")
        };
        self.all[..self.own]
            .iter()
            .filter(|define| !is_pasted_together && is_unused(define))
            .take(MAX_DIAGNOSTICS)
            .map(warning)
            .collect()
    }

    /// Warns of each call that ends with arguments for which its define has no `#n`.
    pub fn spare_arguments(&self, texts: &Texts, written: &[Token]) -> Vec<Diagnostic> {
        let highest = |define: &Define| {
            let marks = define.body.iter().flat_map(|token| texts.of(token).split('#').skip(1));
            marks.filter_map(|rest| rest.chars().next()?.to_digit(10)).max().unwrap_or(0) as usize
        };
        let highest: Vec<usize> = self.all.iter().map(highest).collect();
        let warning = |(callee, call): (usize, &[Token])| {
            // A parameter or an option may well stand for nothing.
            let is_real = |argument: &&[Token]| {
                !matches!(argument[0].kind, Lexeme::Parameter | Lexeme::Less) && texts.of(&argument[0]) != "~"
            };
            let arguments = split_arguments(texts, inside(call, 2));
            let spare = arguments.iter().copied().filter(is_real).nth(highest[callee])?;
            let takes = ["no arguments".to_owned(), "one argument".to_owned()].get(highest[callee]).cloned();
            let takes = takes.unwrap_or_else(|| format!("{} arguments", highest[callee]));
            let message = format!("`\"{}\"` takes {takes}, so this one is ignored", self.all[callee].name);
            let warning = Diagnostic::warning(Code::UnusedArgument, message)
                .primary(spare[0].span.to(spare[spare.len() - 1].span), "never used");
            Some(warning.help(format!("remove it, or use `#{}` in the define", highest[callee] + 1)))
        };
        self.written_calls(texts, written).into_iter().flatten().filter_map(warning).take(MAX_DIAGNOSTICS).collect()
    }

    /// Each call in brackets, with the index of its define. None if they nest too absurdly to be worth a warning.
    fn written_calls<'w>(&self, texts: &Texts, written: &'w [Token]) -> Option<Vec<(usize, &'w [Token])>> {
        let (mut calls, mut steps) = (Vec::new(), 0);
        for (index, pair) in written.windows(2).enumerate().filter(|(_, pair)| pair[0].kind == Lexeme::Open) {
            if let Some(callee) = self.resolve(texts, &pair[1]) {
                let call = &written[index..index + group_length(&written[index..])];
                steps += call.len();
                calls.push((callee as usize, call));
            }
            if steps > MAX_EXPANSION_STEPS / 10 {
                return None;
            }
        }
        Some(calls)
    }
}

/// Which argument `#1` to `#9` stands for, from 0.
pub(crate) fn parameter_index(parameter: &str) -> usize {
    usize::from(parameter.as_bytes()[1] - b'1')
}

/// Splits what follows a call's name into arguments.
///
/// An argument is a string, a bracketed group, or a word with all that is stuck to it. So `if:(…)` is one argument,
/// but `if: (…)` is two, as in Ludii.
pub(crate) fn split_arguments<'t>(texts: &Texts, mut tokens: &'t [Token]) -> Vec<&'t [Token]> {
    let mut arguments = Vec::new();
    while let Some(first) = tokens.first() {
        let mut length = group_length(tokens);
        let is_range_dots = |token: Option<&Token>| token.is_some_and(|token| texts.of(token) == "..");
        if !first.kind.opens() && (first.kind != Lexeme::Str || is_range_dots(tokens.get(1))) {
            while let Some(next) = tokens.get(length).filter(|next| !next.spaced) {
                length += group_length(&tokens[length..]);
                if next.kind.opens() {
                    break;
                }
            }
        }
        arguments.push(&tokens[..length]);
        tokens = &tokens[length..];
    }
    arguments
}
