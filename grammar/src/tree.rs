//! Joins the expanded tokens into text, parses that with pest, and builds the tree.
//!
//! Only here do pasted tokens become words. A mistake is reported and its text left out, so one run finds them all.

use pest::Parser;
use pest::iterators::{Pair, Pairs};

use crate::lexer::Lexeme;
use crate::limits::{self, MAX_DEPTH, MAX_DIAGNOSTICS, MAX_EXPANDED_BYTES, MAX_TOKENS};
use crate::options::Markers;
use crate::source_map::Trail;
use crate::token::{Texts, Token, extent};
use crate::{Code, Diagnostic, Fallible, Label, Node, NodeKind, Origin, SourceMap, Span, brackets, nearest, ranges};

#[derive(pest_derive::Parser)]
#[grammar = "lud.pest"]
struct Grammar;

/// What the file declares, for explaining a name that it does not.
pub(crate) struct Known<'k> {
    pub defines: Vec<&'k str>,
    pub markers: &'k Markers<'k>,
}

/// The forms at the top of `tokens`, and the mistakes in them. Words between the forms are ignored, as in Ludii.
pub(crate) fn build(
    texts: &Texts,
    map: &mut SourceMap,
    known: &Known,
    tokens: &[Token],
) -> (Vec<Node>, Vec<Diagnostic>) {
    let mut builder = Builder { map, known, tokens, starts: Vec::new(), range_items: 0, diagnostics: Vec::new() };
    match builder.file(texts) {
        Ok(nodes) => (nodes, builder.diagnostics),
        Err(error) => (Vec::new(), vec![*error]),
    }
}

/// Refuses brackets nested past the limit, before anything recurses over them.
pub(crate) fn check_depth(map: &mut SourceMap, tokens: &[Token]) -> Fallible<()> {
    let mut depth = 0_usize;
    for token in tokens {
        depth = (depth + usize::from(token.kind.opens())).saturating_sub(usize::from(token.kind.closes()));
        if depth > MAX_DEPTH {
            let origin = map.add_origin(token.span, token.trail);
            return Err(limits::exceeded("nesting", MAX_DEPTH, "brackets").at(map, origin, "too deep").into());
        }
    }
    Ok(())
}

struct Builder<'b> {
    map: &'b mut SourceMap,
    known: &'b Known<'b>,
    tokens: &'b [Token],
    /// Where each token starts in the joined text.
    starts: Vec<u32>,
    range_items: usize,
    diagnostics: Vec<Diagnostic>,
}

impl Builder<'_> {
    fn file(&mut self, texts: &Texts) -> Fallible<Vec<Node>> {
        check_depth(self.map, self.tokens)?;
        if let Some(index) = brackets::first_unpaired(self.tokens) {
            let error = Diagnostic::error(Code::MismatchedBracket, "brackets do not pair up once options are chosen")
                .help("an option's argument ends at the first `>` that does not follow `(`");
            return Err(self.at_token(error, index.min(self.tokens.len() - 1), "noticed here"));
        }
        let text = self.join(texts)?;
        let pairs = Grammar::parse(Rule::file, &text)
            .map_err(|error| Diagnostic::error(Code::Internal, format!("the grammar refused: {}", error.variant)))?;
        let mut forms = Vec::new();
        pairs.filter(|pair| pair.as_rule() == Rule::form).for_each(|pair| self.form(pair, &mut forms));
        Ok(forms)
    }

    fn join(&mut self, texts: &Texts) -> Fallible<String> {
        let mut text = String::new();
        for (index, token) in self.tokens.iter().enumerate() {
            if token.spaced {
                text.push(' ');
            }
            self.starts.push(text.len() as u32);
            if token.kind == Lexeme::Str {
                // Ludii turns an escaped quote into an apostrophe.
                text.extend(["\"", &texts.unquoted(token).replace("\\\"", "'"), "\""]);
            } else {
                text.push_str(texts.of(token));
            }
            if text.len() > MAX_EXPANDED_BYTES {
                let error = limits::exceeded("the expanded game", MAX_EXPANDED_BYTES, "bytes");
                return Err(self.at_token(error, index, "reached here"));
            }
        }
        Ok(text)
    }

    /// Appends the nodes that a pair of round brackets stands for, which is nearly always one form.
    fn form(&mut self, pair: Pair<Rule>, nodes: &mut Vec<Node>) {
        let origin = self.origin(&pair);
        let mut items = pair.clone().into_inner();
        // Empty brackets are what is left of `(#1)` without an argument, and Ludii drops them.
        let Some(first) = items.next() else { return };
        match first.as_rule() {
            // Ludii overlooks a colon after the head: Kriegspiel has `(coord:"A1")`.
            Rule::name | Rule::label => {
                let (head, head_origin) = (first.as_str().trim_end_matches(':').to_owned(), self.origin(&first));
                let args = self.items(items);
                nodes.push(Node { kind: NodeKind::Form { head, head_origin, args }, label: None, origin });
            }
            // Ludii removes the outer pair of `((…) … (…))`, even round several forms. Suffragetto relies on it.
            Rule::form if items.next_back().is_none_or(|last| last.as_rule() == Rule::form) => {
                nodes.extend(self.items(pair.into_inner()));
            }
            Rule::string => self.unknown_define(&first),
            Rule::stray => self.stray(&first),
            _ => {
                let error = Diagnostic::error(Code::MissingHead, "round brackets must start with a ludeme's name")
                    .help("a list goes in braces: `{…}`");
                self.report(error, origin, "no name after `(`");
            }
        }
    }

    fn items(&mut self, pairs: Pairs<Rule>) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(pairs.len());
        let mut label: Option<Label> = None;
        for pair in pairs {
            if pair.as_rule() == Rule::label {
                let next = self.label(&pair);
                self.drop_label(label.replace(next));
            } else {
                let (start, label) = (nodes.len(), label.take());
                self.value(pair, &mut nodes);
                if let Some(first) = nodes.get_mut(start) {
                    first.label = label;
                }
            }
        }
        self.drop_label(label);
        nodes
    }

    fn label(&mut self, pair: &Pair<Rule>) -> Label {
        let (span, trail) = self.source(pair);
        let name = pair.as_str().trim_end_matches(':').to_owned();
        let span = if span.range().len() == pair.as_str().len() { Span { end: span.end - 1, ..span } } else { span };
        Label { name, origin: self.map.add_origin(span, trail) }
    }

    /// A label with no value is dropped, as in Ludii. Inside a define, that is how `name:#1` is made optional.
    fn drop_label(&mut self, label: Option<Label>) {
        if let Some(Label { name, origin }) = label.filter(|label| !self.map.is_from_define(label.origin)) {
            let warning = Diagnostic::warning(Code::IgnoredText, format!("`{name}:` has no value, so it is ignored"));
            self.report(warning, origin, "nothing follows this");
        }
    }

    /// Appends the nodes that `pair` stands for: several for a range, none for a mistake.
    fn value(&mut self, pair: Pair<Rule>, nodes: &mut Vec<Node>) {
        match pair.as_rule() {
            Rule::form => return self.form(pair, nodes),
            Rule::stray => return self.stray(&pair),
            Rule::range | Rule::site_range => return self.range(pair, nodes),
            _ => {}
        }
        let (origin, text) = (self.origin(&pair), pair.as_str());
        let kind = match pair.as_rule() {
            Rule::list => Some(NodeKind::List(self.items(pair.into_inner()))),
            Rule::string => Some(NodeKind::Str(text.trim_matches('"').to_owned())),
            Rule::integer => text.parse().ok().map(NodeKind::Int),
            Rule::float => {
                let number = text.trim_end_matches(['f', 'F']).parse().ok();
                number.filter(|number: &f64| number.is_finite()).map(NodeKind::Float)
            }
            _ => Some(NodeKind::Name(text.to_owned())),
        };
        match kind {
            Some(kind) => nodes.push(Node { kind, label: None, origin }),
            None => {
                let error = Diagnostic::error(Code::InvalidValue, format!("the number `{text}` is too large"))
                    .help(format!("whole numbers run from {} to {}", i32::MIN, i32::MAX));
                self.report(error, origin, "too large");
            }
        }
    }

    fn range(&mut self, pair: Pair<Rule>, nodes: &mut Vec<Node>) {
        let has_room = |builder: &Self| builder.tokens.len() + builder.range_items <= MAX_TOKENS;
        if self.range_items > 0 && !has_room(self) {
            return;
        }
        let (origin, text) = (self.origin(&pair), pair.as_str());
        let corners: Vec<&str> = pair.into_inner().map(|corner| corner.as_str().trim_matches('"')).collect();
        let items = if let [first, last] = corners[..] { ranges::sites(first, last) } else { ranges::numbers(text) };
        match items {
            Ok(items) => {
                self.range_items += items.len();
                nodes.extend(items.into_iter().map(|kind| Node { kind, label: None, origin }));
                if !has_room(self) {
                    self.report(
                        limits::exceeded("the game with its ranges", MAX_TOKENS, "tokens"),
                        origin,
                        "reached here",
                    );
                }
            }
            Err(error) => self.report(*error, origin, "in this range"),
        }
    }

    fn unknown_define(&mut self, pair: &Pair<Rule>) {
        let (origin, name) = (self.origin(pair), pair.as_str().trim_matches('"'));
        if !self.is_worth_reporting(origin) {
            return;
        }
        let error = Diagnostic::error(Code::UnknownDefine, format!("there is no define called `\"{name}\"`"));
        let error = match nearest(name, self.known.defines.iter().copied()) {
            _ if name == "NoPiece" => {
                error.help("this is from an earlier Ludii: it is now written as in `(no Pieces Next)`")
            }
            Some(guess) => error.suggest(self.map.span(origin), format!("\"{guess}\"")),
            None => error.help(format!("add `(define \"{name}\" …)`, or use braces if this is a list of strings")),
        };
        self.report(error, origin, "unknown define");
    }

    fn stray(&mut self, pair: &Pair<Rule>) {
        let (origin, text) = (self.origin(pair), pair.as_str());
        // The `[` has been reported, and the pair is one mistake.
        let ends_square_list =
            text.ends_with(']') && !text.contains('[') && self.diagnostics.iter().any(Diagnostic::is_error);
        if ends_square_list || !self.is_worth_reporting(origin) {
            return;
        }
        if let Some(marker) = text.find('<').and_then(|start| Some(&text[start..=start + text[start..].find('>')?])) {
            return self.unknown_marker(marker, text, origin);
        }
        let help = match text {
            "[#]" | "[?]" => {
                "this is Ludii's placeholder for a rule that is lost and must be reconstructed: write a rule in its place"
            }
            _ if text.contains(['[', ']']) => "a list goes in braces, `{…}`, not in square brackets",
            _ if text.contains([',', ';']) => "separate items with spaces alone, and start a comment with `//`",
            _ if text.contains('#') => "`#1` to `#9` stand for arguments, and only inside a define",
            _ if text.contains('~') => "`~` stands for no argument, and only in a call of a define",
            _ if text.contains("..") => "a range is written `0..7` or `\"A1\"..\"C3\"`, with no spaces",
            _ if text.contains(':') => "a label is written `name:value`, with no space before the colon",
            _ => "expected a name, a number, a string in double quotes, or a bracket",
        };
        let error = Diagnostic::error(Code::UnexpectedText, format!("unexpected `{text}`")).help(help);
        self.report(error, origin, "not understood");
    }

    /// `marker` is the `<…>` in the stray word `text`.
    fn unknown_marker(&mut self, marker: &str, text: &str, origin: Origin) {
        if let Some(error) = self.known.markers.lacking_argument(marker) {
            if !self.diagnostics.iter().any(|known| known.primary == error.primary) {
                self.diagnostics.push(error.secondary(self.map.in_game(origin), "it is needed here"));
            }
            return;
        }
        let error = Diagnostic::error(Code::UnknownOption, format!("no option gives `{marker}` a value"));
        let error = match nearest(marker, &self.known.markers.names()) {
            Some(guess) => error.suggest(self.map.span(origin), text.replacen(marker, guess, 1)),
            None => error.help("declare it with `(option …)`"),
        };
        self.report(error, origin, "unknown option");
    }

    /// A mistake in a define is one mistake, however often the define is used.
    fn is_worth_reporting(&self, origin: Origin) -> bool {
        let span = self.map.in_game(origin);
        let is_here =
            |known: &Diagnostic| known.is_error() && known.primary.as_ref().is_some_and(|(at, _)| *at == span);
        self.diagnostics.iter().filter(|known| known.is_error()).count() < MAX_DIAGNOSTICS
            && !self.diagnostics.iter().any(is_here)
    }

    fn report(&mut self, diagnostic: Diagnostic, origin: Origin, label: &str) {
        if (diagnostic.is_error() || self.diagnostics.len() < MAX_DIAGNOSTICS) && self.is_worth_reporting(origin) {
            self.diagnostics.push(diagnostic.at(self.map, origin, label));
        }
    }

    fn at_token(&mut self, error: Diagnostic, index: usize, label: &str) -> Box<Diagnostic> {
        let origin = self.map.add_origin(self.tokens[index].span, self.tokens[index].trail);
        error.at(self.map, origin, label).into()
    }

    fn origin(&mut self, pair: &Pair<Rule>) -> Origin {
        let (span, trail) = self.source(pair);
        self.map.add_origin(span, trail)
    }

    fn source(&self, pair: &Pair<Rule>) -> (Span, Trail) {
        let token_at = |offset: usize| &self.tokens[self.starts.partition_point(|&start| start as usize <= offset) - 1];
        let (first, last) = (token_at(pair.as_span().start()), token_at(pair.as_span().end() - 1));
        (extent(first, last), first.trail)
    }
}
