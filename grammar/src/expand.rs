//! Replaces each use of a `define` with its body.
//!
//! This works on tokens, before parsing, because an argument may be missing or may be glued to its neighbour (`P#1`):
//! a body need not be a valid form alone.
//!
//! The order is Ludii's: one define at a time over the whole text, the game's own as written until none is left,
//! then the prelude's, and round again. It shows whenever an argument is itself a define that stands for several
//! items or for none, because the outer call counts its arguments either before or after that.
//!
//! Later stages rely on two promises:
//! - Every token remembers where it was written and which calls carried it here.
//! - Expansion ends. A cycle or runaway growth is a diagnostic, not a hang.
//!
//! Options are already chosen (see [`crate::options`]). Start at [`Expander::expand`].

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use crate::defines::{Defines, parameter_index, split_arguments};
use crate::lexer::Lexeme;
use crate::limits::{self, MAX_EXPANDED_BYTES, MAX_EXPANSION_STEPS, MAX_SUBSTITUTIONS, MAX_TOKENS};
use crate::source_map::{Hop, Trail};
use crate::token::{Texts, Token, extent, group_length, inside};
use crate::{Code, Diagnostic, Fallible, SourceMap, Span};

/// Looking a string up by name costs about as much as visiting this many tokens.
const LOOKUP_STEPS: usize = 8;

/// How often a call's tokens are read on their way into the body.
const CALL_COPIES: usize = 4;

pub(crate) struct Expander<'e, 'a, 't> {
    texts: &'e mut Texts<'a>,
    map: &'e mut SourceMap,
    defines: &'e mut Defines<'t>,
    /// The defines that the text may still name.
    waiting: BTreeSet<u32>,
    steps: usize,
}

/// One call, taken apart.
struct CallSite<'c> {
    callee: u32,
    name: Arc<str>,
    span: Span,
    trail: Trail,
    arguments: Vec<&'c [Token]>,
}

impl<'e, 'a, 't> Expander<'e, 'a, 't> {
    pub fn new(texts: &'e mut Texts<'a>, map: &'e mut SourceMap, defines: &'e mut Defines<'t>) -> Self {
        Self { texts, map, defines, waiting: BTreeSet::new(), steps: 0 }
    }

    /// `tokens` with every define replaced. Metadata is expanded without the prelude, whose names it may quote.
    pub fn expand(mut self, mut tokens: Vec<Token>, with_prelude: bool) -> Fallible<Vec<Token>> {
        for index in 0..tokens.len() {
            let previous = index.checked_sub(1).map(|previous| tokens[previous]);
            self.note_callee(&mut tokens[index], previous.as_ref());
        }
        let own = self.defines.own as u32;
        let end = if with_prelude { self.defines.all.len() as u32 } else { own };
        while self.waiting.range(..end).next().is_some() {
            tokens = self.expand_all_of(0..own, tokens)?;
            tokens = self.expand_all_of(own..end, tokens)?;
        }
        Ok(tokens)
    }

    /// Marks `token` as a call if it names a define. A game may share its name with one of its defines.
    fn note_callee(&mut self, token: &mut Token, previous: Option<&Token>) {
        if token.kind == Lexeme::Str {
            self.steps += LOOKUP_STEPS + self.texts.of(token).len();
            let is_title = previous.is_some_and(|word| matches!(self.texts.of(word), "game" | "match" | "instance"));
            token.callee = self.defines.resolve(self.texts, token).filter(|_| !is_title);
            self.waiting.extend(token.callee);
        }
    }

    fn expand_all_of(&mut self, defines: Range<u32>, mut tokens: Vec<Token>) -> Fallible<Vec<Token>> {
        let mut next = defines.start;
        while let Some(&callee) =
            self.waiting.range(next..defines.end).chain(self.waiting.range(defines.clone())).next()
        {
            self.waiting.remove(&callee);
            tokens = self.expand_calls_of(callee, tokens)?;
            next = callee + 1;
        }
        Ok(tokens)
    }

    fn expand_calls_of(&mut self, callee: u32, tokens: Vec<Token>) -> Fallible<Vec<Token>> {
        self.steps += tokens.len();
        let define = &self.defines.all[callee as usize];
        let (name, span) = (define.name.clone(), define.span);
        self.check_limits(&CallSite { callee, name, span, trail: Trail::default(), arguments: Vec::new() }, 0, 0)?;
        let mut done: Vec<Token> = Vec::with_capacity(tokens.len());
        // A stack, so that a body can be put back and read again: its arguments may hold more calls.
        let mut unread = tokens;
        unread.reverse();
        while let Some(index) = unread.iter().rposition(|token| token.callee == Some(callee)) {
            done.extend(unread.drain(index + 1..).rev());
            let name = unread[index];
            // `( "Name" …)` is a bare use inside brackets, as in Ludii.
            let opener = done.pop_if(|previous| previous.kind == Lexeme::Open && !name.spaced);
            unread.extend(opener);
            let length = group_length(unread.iter().rev());
            let written: Vec<Token> = unread.drain(unread.len() - length..).rev().collect();
            let call = CallSite {
                callee,
                name: self.defines.all[callee as usize].name.clone(),
                span: extent(&written[0], &written[length - 1]),
                trail: name.trail,
                arguments: split_arguments(self.texts, inside(&written, 2)),
            };
            self.steps += CALL_COPIES * length;
            self.refuse_recursion(&call)?;
            self.check_limits(&call, 0, 0)?;
            let (body, space_owed) = self.instantiate(&call, written[0].spaced, done.len() + unread.len())?;
            if let Some(next) = unread.last_mut() {
                next.spaced |= space_owed;
            }
            unread.extend(body.into_iter().rev());
        }
        done.extend(unread.into_iter().rev());
        Ok(done)
    }

    /// Expansion has no conditions, so a call that came out of its own define's body would do so for ever.
    fn refuse_recursion(&mut self, call: &CallSite) -> Fallible<()> {
        self.steps += LOOKUP_STEPS * self.map.hops(call.trail).count();
        let callers = self.map.hops(call.trail).filter_map(|hop| match hop {
            Hop::Body { name, .. } => Some(name),
            _ => None,
        });
        let callers: Vec<&Arc<str>> = callers.collect();
        let Some(cycle) = callers.iter().position(|name| Arc::ptr_eq(name, &call.name)) else { return Ok(()) };
        let mut message = format!("`\"{}\"` calls itself", call.name);
        if let Some(first) = callers[..cycle].last() {
            message += &format!(", through `\"{first}\"`");
        }
        let error = Diagnostic::error(Code::RecursiveDefine, message)
            .help("a define cannot be recursive, and any string that reads like its name is a call of it");
        Err(self.locate(error, call, "this call would never end"))
    }

    /// The body with the call's arguments in place, and whether a space is left over after it.
    fn instantiate(&mut self, call: &CallSite, spaced: bool, tokens_outside: usize) -> Fallible<(Vec<Token>, bool)> {
        let define = &mut self.defines.all[call.callee as usize];
        define.most_arguments = define.most_arguments.max(Some(call.arguments.len()));
        let (body, is_own) = (define.body, (call.callee as usize) < self.defines.own);
        let parameters = body.iter().filter(|token| is_own && token.kind == Lexeme::Parameter);
        let indices = parameters.map(|token| parameter_index(self.texts.of(token)));
        let omitted = indices.filter(|&index| index >= call.arguments.len()).min().map(|index| index as u8 + 1);
        let trail = self.map.add_hop(Hop::Body { name: call.name.clone(), call: call.span, omitted }, call.trail);

        let mut out = Vec::with_capacity(body.len());
        let mut space_owed = spaced;
        for (index, written) in body.iter().enumerate() {
            space_owed |= written.spaced && index > 0;
            let start = out.len();
            if written.kind == Lexeme::Parameter {
                self.carry_argument(call, written, &mut out);
            } else {
                let mut token = Token { trail, ..self.paste_in_string(call, *written)? };
                self.note_callee(&mut token, out.last());
                out.push(token);
            }
            if let Some(first) = out.get_mut(start) {
                first.spaced = std::mem::take(&mut space_owed);
            }
            self.steps += 1 + out.len() - start;
            self.check_limits(call, tokens_outside + out.len(), 0)?;
        }
        Ok((out, space_owed))
    }

    /// What `#n` stands for. It vanishes if the call has no such argument, or gives `~`.
    fn argument<'c>(&self, call: &CallSite<'c>, parameter: &str) -> &'c [Token] {
        match call.arguments.get(parameter_index(parameter)) {
            Some([only]) if self.texts.of(only) == "~" => &[],
            Some(argument) => argument,
            None => &[],
        }
    }

    fn carry_argument(&mut self, call: &CallSite, parameter: &Token, out: &mut Vec<Token>) {
        // Tokens that came together must leave together, so that a form's brackets keep one trail.
        let mut extended = HashMap::new();
        let argument = self.argument(call, self.texts.of(parameter));
        for run in argument.chunk_by(|left, right| left.trail == right.trail) {
            self.steps += LOOKUP_STEPS;
            let trail = *extended.entry(run[0].trail).or_insert_with(|| {
                let hop = Hop::Argument { name: call.name.clone(), call: call.span, parameter: parameter.span };
                self.map.add_hop(hop, run[0].trail)
            });
            out.extend(run.iter().map(|&token| Token { trail, ..token }));
        }
    }

    fn paste_in_string(&mut self, call: &CallSite, token: Token) -> Fallible<Token> {
        if token.kind != Lexeme::Str || !self.texts.of(&token).contains('#') {
            return Ok(token);
        }
        let template = self.texts.of(&token).to_owned();
        let mut rest = template.as_str();
        let mut text = String::new();
        while let Some(start) = rest.find('#') {
            let is_parameter = matches!(rest.as_bytes().get(start + 1), Some(b'1'..=b'9'));
            text.push_str(&rest[..start + usize::from(!is_parameter)]);
            if is_parameter {
                let argument = self.argument(call, &rest[start..]);
                self.steps += argument.len();
                self.texts.paste_into(&mut text, argument);
            }
            rest = &rest[start + 1 + usize::from(is_parameter)..];
            self.check_limits(call, 0, text.len())?;
        }
        Ok(self.texts.reworded(token, text + rest))
    }

    fn check_limits(&mut self, call: &CallSite, tokens: usize, new_bytes: usize) -> Fallible<()> {
        let (limit, unit) = if tokens > MAX_TOKENS {
            (MAX_TOKENS, "tokens")
        } else if self.steps > MAX_EXPANSION_STEPS {
            (MAX_EXPANSION_STEPS, "steps")
        } else if self.map.hop_count() > MAX_SUBSTITUTIONS {
            (MAX_SUBSTITUTIONS, "substitutions")
        } else if self.texts.pasted_bytes() + new_bytes > MAX_EXPANDED_BYTES {
            (MAX_EXPANDED_BYTES, "bytes")
        } else {
            return Ok(());
        };
        let error = limits::exceeded(&format!("expanding `\"{}\"`", call.name), limit, unit)
            .help("look for defines that each use the next one several times");
        Err(self.locate(error, call, "the limit is reached here"))
    }

    fn locate(&mut self, error: Diagnostic, call: &CallSite, label: &str) -> Box<Diagnostic> {
        let origin = self.map.add_origin(call.span, call.trail);
        error.at(self.map, origin, label).into()
    }
}
