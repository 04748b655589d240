//! The declared ludemes, indexed for matching. The order of overloads does not depend on the linker.

use std::any::TypeId;
use std::cmp::Reverse;
use std::sync::{LazyLock, OnceLock};

use ludc_grammar::{Node, NodeKind};
use rustc_hash::FxHashMap;

use super::{Kind, Ludeme};

/// One spelling of one ludeme.
pub struct Form {
    pub ludeme: &'static Ludeme,
    pub spelling: &'static str,
    pub head: &'static str,
    pub keywords: Vec<&'static str>,
}

impl Form {
    /// The arguments after the keywords, if `args` starts with them.
    pub fn after_keywords<'n>(&self, args: &'n [Node]) -> Option<&'n [Node]> {
        let (words, rest) = args.split_at_checked(self.keywords.len())?;
        let is = |word: &Node, keyword| matches!(&word.kind, NodeKind::Name(name) if name == keyword);
        words
            .iter()
            .zip(&self.keywords)
            .all(|(word, keyword)| word.label.is_none() && is(word, keyword))
            .then_some(rest)
    }
}

/// Every ludeme and coercion.
#[derive(Default)]
pub struct Table {
    forms: FxHashMap<&'static str, Vec<Form>>,
    heads: Vec<&'static str>,
    names: OnceLock<FxHashMap<&'static str, &'static Kind>>,
    coercions: FxHashMap<TypeId, Vec<&'static Ludeme>>,
}

impl Table {
    /// The forms with this head, in order of preference: those with more keywords, then by file, then by line.
    pub fn forms(&self, head: &str) -> &[Form] {
        self.forms.get(head).map_or(&[], Vec::as_slice)
    }

    /// Every head, sorted.
    pub fn heads(&self) -> &[&'static str] {
        &self.heads
    }

    /// Every form, sorted by head.
    pub fn all(&self) -> impl Iterator<Item = &Form> {
        self.heads.iter().flat_map(|head| self.forms(head))
    }

    /// A kind that has this bare word.
    pub fn kind_of_name(&self, name: &str) -> Option<&'static Kind> {
        let names = self.names.get_or_init(|| {
            let shapes = self.all().flat_map(|form| form.ludeme.parameters).map(|parameter| parameter.shape);
            let mut kinds: Vec<&Kind> = shapes
                .flat_map(|shape| shape.lists().into_iter().chain([shape]))
                .flat_map(|shape| shape.kinds())
                .collect();
            // A word that several kinds share is best known for the largest of them.
            kinds.sort_by_key(|kind| (kind.names.len(), kind.description));
            kinds.dedup();
            kinds.into_iter().flat_map(|kind| kind.names.iter().map(move |&name| (name, kind))).collect()
        });
        names.get(name).copied()
    }

    /// The coercions that give `kind`.
    pub fn coercions(&self, kind: &Kind) -> &[&'static Ludeme] {
        self.coercions.get(&kind.id).map_or(&[], Vec::as_slice)
    }
}

/// The table, which is built on first use.
pub fn table() -> &'static Table {
    static TABLE: LazyLock<Table> = LazyLock::new(build);
    &TABLE
}

fn build() -> Table {
    let mut ludemes: Vec<&'static Ludeme> = inventory::iter::<&'static Ludeme>().copied().collect();
    ludemes.sort_by_key(|ludeme| ludeme.place);
    let mut table = Table::default();
    for ludeme in ludemes {
        if ludeme.is_coercion() {
            table.coercions.entry(ludeme.returns.id).or_default().push(ludeme);
        }
        for &spelling in ludeme.spellings {
            let mut words = spelling.split(' ');
            let head = words.next().unwrap_or_default();
            table.forms.entry(head).or_default().push(Form { ludeme, spelling, head, keywords: words.collect() });
        }
    }
    table.forms.values_mut().for_each(|forms| forms.sort_by_key(|form| Reverse(form.keywords.len())));
    table.heads = table.forms.keys().copied().collect();
    table.heads.sort_unstable();
    table
}
