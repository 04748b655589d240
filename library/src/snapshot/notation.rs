//! Rewrites forms in the notation of a snapshot.
//!
//! ```text
//! written:  (set Var "Record" (max (sizes Group Mover)) (then (moveAgain)))
//! printed:  (Record = max(group_sizes(Mover))) then move_again
//! ```
//!
//! It goes by the text alone, and asks nothing of the checker or the IR. That is what keeps a snapshot the same from one
//! release to the next, so **no rule here may change** without a new version of the format.

use ludc_grammar::lexer::Lexeme;
use ludc_grammar::written::Written;
use rustc_hash::FxHashSet;

use super::block::Block;

/// The heads whose first word says which form is meant, as in `(is Full)`.
const FAMILIES: [&str; 18] = [
    "all",
    "can",
    "count",
    "forEach",
    "forget",
    "is",
    "last",
    "move",
    "no",
    "remember",
    "set",
    "sites",
    "size",
    "sizes",
    "take",
    "trackSite",
    "values",
    "was",
];
const OPERATORS: [&str; 15] = ["+", "-", "*", "/", "%", "^", "=", "!=", "<", "<=", ">", ">=", "and", "or", "xor"];

/// A value as it is written, with the lexemes that touch joined up, as those of `P#1` and `<=` are.
#[derive(Clone, Debug)]
pub(super) enum Term {
    Word(String),
    Form(Vec<Term>),
    List(Vec<Term>),
    Labelled(String, Box<Term>),
}

impl Term {
    pub fn all(items: &[Written]) -> Vec<Self> {
        let is_plain = |item: &Written| !item.kind.opens();
        let touch = |a: &Written, b: &Written| {
            a.range.end == b.range.start
                && is_plain(a)
                && is_plain(b)
                && (a.kind == Lexeme::Str || !a.text.ends_with(':'))
        };
        let one = |run: &[Written]| match run[0].kind {
            Lexeme::Open => Self::Form(Self::all(&run[0].inside)),
            Lexeme::OpenList => Self::List(Self::all(&run[0].inside)),
            _ => Self::Word(run.iter().map(|item| item.text).collect()),
        };
        let mut terms: Vec<Self> = Vec::new();
        for term in items.chunk_by(touch).map(one) {
            match terms.pop_if(|last| last.word().is_some_and(|word| word.ends_with(':'))) {
                Some(Self::Word(label)) => terms.push(Self::Labelled(label, Box::new(term))),
                _ => terms.push(term),
            }
        }
        terms
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    /// What stands between the quotes, if this is a string.
    pub fn string(&self) -> Option<&str> {
        self.word()?.strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.contains('"'))
    }

    /// A form's first word, and the rest.
    pub fn form(&self) -> Option<(&str, &[Self])> {
        let Self::Form(items) = self else { return None };
        let (head, rest) = items.split_first()?;
        Some((head.word()?, rest))
    }

    /// Shows `see` every word in here.
    pub fn visit<'a>(&'a self, see: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Word(_) => see(self),
            Self::Form(items) | Self::List(items) => items.iter().for_each(|item| item.visit(see)),
            Self::Labelled(_, value) => value.visit(see),
        }
    }
}

pub(super) struct Notation<'a> {
    /// The names of the game's own defines.
    pub defines: FxHashSet<&'a str>,
    /// The bare words in the game, such as `Mover`, which a name without its quotes must not be mistaken for.
    pub words: FxHashSet<&'a str>,
}

impl Notation<'_> {
    pub fn block(&self, term: &Term) -> Block {
        ludc_ir::with_stack(|| match term {
            Term::Word(word) => Block::word(self.define(term).unwrap_or(word).replace(['\n', '\r'], " ")),
            Term::List(items) => Block::between("[", self.blocks(items), "]"),
            Term::Labelled(label, value) => Block::word(label).then(" ", self.block(value).enclosed()),
            Term::Form(items) => self.form(items),
        })
    }

    fn blocks(&self, terms: &[Term]) -> Vec<Block> {
        terms.iter().map(|term| self.block(term)).collect()
    }

    fn is_clear(&self, name: &str) -> bool {
        name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric) && !self.words.contains(name)
    }

    fn define<'t>(&self, term: &'t Term) -> Option<&'t str> {
        term.string().filter(|name| self.defines.contains(name) && self.is_clear(name))
    }

    fn variable<'t>(&self, term: &'t Term) -> Option<&'t str> {
        term.string().filter(|name| !self.defines.contains(name) && self.is_clear(name))
    }

    fn form(&self, items: &[Term]) -> Block {
        if let [action @ .., last] = items
            && let Some(("then", [consequence])) = last.form().filter(|_| !action.is_empty())
        {
            return self.form(action).tight().then(" then ", self.block(consequence).tight()).loose();
        }
        let Some((first, head, rest)) =
            items.split_first().and_then(|(first, rest)| Some((first, first.word()?, rest)))
        else {
            return Block::between("(", self.blocks(items), ")");
        };
        if first.string().is_some() {
            return call(self.define(first).unwrap_or(head), self.blocks(rest));
        }
        self.special(head, rest).unwrap_or_else(|| self.ludeme(head, rest))
    }

    /// The forms that every programming language has a notation for.
    fn special(&self, head: &str, rest: &[Term]) -> Option<Block> {
        if rest.iter().any(|term| matches!(term, Term::Labelled(..))) {
            return None;
        }
        match (head, rest) {
            (_, [Term::List(operands)]) if OPERATORS.contains(&head) && operands.len() > 1 => {
                Some(self.chain(head, operands))
            }
            (_, [_, _]) if OPERATORS.contains(&head) => Some(self.chain(head, rest)),
            ("not", [test]) => Some(Block::word("not").then(" ", self.block(test).tight()).loose()),
            ("if", [test, arms @ ..]) if (1..=2).contains(&arms.len()) => Some(self.choice(test, arms)),
            ("var", [name]) => self.variable(name).map(Block::word),
            ("set", [kind, name, value]) if kind.word() == Some("Var") => {
                Some(Block::word(self.variable(name)?).then(" = ", self.block(value).enclosed()).loose())
            }
            _ => None,
        }
    }

    fn chain(&self, operator: &str, operands: &[Term]) -> Block {
        let is_action = |term: &Term| term.form().is_some_and(|(head, _)| head == "set" || head == "move");
        let apart = operator.starts_with(char::is_alphabetic) && operands.iter().any(is_action);
        let is_test =
            |term: &Term| term.form().is_some_and(|(head, _)| head == "not" || OPERATORS[6..12].contains(&head));
        // A comparison binds more tightly than `and`, as everywhere.
        let operand = |term: &Term| {
            let block = self.block(term);
            Block { is_loose: block.is_loose && !(operator.starts_with(char::is_alphabetic) && is_test(term)), ..block }
        };
        Block::chain(if operator == "=" { "==" } else { operator }, operands.iter().map(operand).collect(), apart)
    }

    fn choice(&self, test: &Term, arms: &[Term]) -> Block {
        let (test, arms) = (Block::word("if").then(" ", self.block(test).enclosed()), self.blocks(arms));
        let with = |braced: fn(&str, Vec<Block>, &str) -> Block| {
            let joined =
                |so_far: Block, (arm, joint): (&Block, &str)| so_far.then(joint, braced("{ ", vec![arm.clone()], " }"));
            arms.iter().zip([" ", " else "]).fold(test.clone(), joined)
        };
        Some(with(Block::between)).filter(Block::fits).unwrap_or_else(|| with(Block::broken)).loose()
    }

    fn ludeme(&self, head: &str, rest: &[Term]) -> Block {
        let is_keyword = |word: &&str| word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphabetic);
        let keyword = rest.first().and_then(Term::word).filter(is_keyword).filter(|_| FAMILIES.contains(&head));
        let name = match (head, keyword) {
            ("sizes", Some("Group")) => "group_sizes".to_owned(),
            ("sites", Some("Empty")) => "empty".to_owned(),
            ("byCascade", _) => "rank by cascade".to_owned(),
            (_, Some(keyword)) => format!("{}_{}", snake_case(head), snake_case(keyword)),
            (_, None) => snake_case(head),
        };
        call(&name, self.blocks(&rest[usize::from(keyword.is_some())..]))
    }
}

fn call(name: &str, arguments: Vec<Block>) -> Block {
    match &arguments[..] {
        [] => Block::word(name),
        // A lone list keeps its items one level in.
        [only] if only.lines.first().is_some_and(|line| line == "[") => {
            Block::word(name).then("(", only.clone()).then("", Block::word(")"))
        }
        _ => Block::between(&format!("{name}("), arguments, ")"),
    }
}

fn snake_case(name: &str) -> String {
    let parts = name.char_indices().flat_map(|(at, letter)| {
        (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase())
    });
    parts.collect()
}
