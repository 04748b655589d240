//! Finds the likeliest slips behind a tree that does not fit.
//!
//! Every slip has a cost, and the explanation is the cheapest set of them that would make the tree fit. So one slip
//! gives one error even where it defeats every overload, and slips in separate places are all found in one run.

use std::any::TypeId;
use std::rc::Rc;

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::{Node, NodeKind, nearest};
use rustc_hash::FxHashMap;

use super::matcher::Matcher;
use super::mistake::{Repair, Slip, WRONG};
use super::vocabulary::is_ludiis;
use crate::signature::{Form, Kind, Shape, table};

/// Keeps a file of nothing but mistakes from taking longer than a second. One unit is about a microsecond.
const BUDGET: usize = 500_000;

pub(super) struct Mender<'n> {
    pub matcher: Matcher,
    defines: &'n [String],
    known: FxHashMap<(*const Node, Result<TypeId, *const Shape>), Rc<Repair<'n>>>,
    budget: usize,
    /// How many more nodes may be copied to try a regrouping. Running out costs only a better message.
    pub copies: usize,
}

impl<'n> Mender<'n> {
    pub fn new(matcher: Matcher, defines: &'n [String]) -> Self {
        Self { matcher, defines, known: FxHashMap::default(), budget: BUDGET, copies: BUDGET }
    }

    pub fn root(&mut self, game: &'n Node) -> Repair<'n> {
        let forms: Vec<_> = table().forms(game.head().unwrap_or_default()).iter().collect();
        self.unsupported(game, &forms)
            .or_else(|| self.nearest_form(game, &forms))
            .unwrap_or_else(|| Repair::of(game, Slip::Unexplained))
    }

    /// Whether there is time left for so much work.
    pub fn afford(&mut self, work: usize) -> bool {
        let left = self.budget.checked_sub(work);
        self.budget = left.unwrap_or(self.budget);
        left.is_some()
    }

    /// The cheapest way to make `node` fit `shape`, leaving its label aside.
    pub fn mend(&mut self, node: &'n Node, shape: &'static Shape) -> Rc<Repair<'n>> {
        let key = match shape {
            Shape::Optional(inner) => return self.mend(node, inner),
            Shape::Kind(kind) => (std::ptr::from_ref(node), Ok(kind.id)),
            _ => (std::ptr::from_ref(node), Err(std::ptr::from_ref(shape))),
        };
        if let Some(known) = self.known.get(&key) {
            return Rc::clone(known);
        }
        if self.matcher.fit(node, shape).is_some() {
            return Rc::default();
        }
        if !self.afford(10) {
            return Rc::new(Repair::of(node, Slip::Unexplained));
        }
        // This stands if a coercion leads back to the same question.
        self.known.insert(key, Rc::new(Repair::of(node, Slip::WrongKind(None))));
        let mut repairs = vec![match &node.kind {
            NodeKind::Form { head, .. } => self.mend_form(node, head, shape),
            NodeKind::List(items) => self.mend_list(node, items, shape),
            NodeKind::Name(name) => Repair::of(node, self.misread_name(name, shape)),
            NodeKind::Str(text) => Repair::of(node, self.misread_string(text, shape)),
            _ => Repair::of(node, Slip::WrongKind(None)),
        }];
        for item in shape.lists() {
            repairs.push(Repair::of(node, Slip::MissingBraces(node)).with(self.mend(node, item)));
        }
        let repair = Rc::new(cheapest(repairs).unwrap_or_default());
        self.known.insert(key, Rc::clone(&repair));
        repair
    }

    fn mend_form(&mut self, node: &'n Node, head: &str, shape: &'static Shape) -> Repair<'n> {
        let kinds = shape.kinds();
        let forms: Vec<_> = table().forms(head).iter().filter(|form| kinds.contains(&form.ludeme.returns)).collect();
        let elsewhere = self.kind_elsewhere(node);
        if elsewhere.is_none()
            && let Some(unsupported) = self.unsupported(node, &forms)
        {
            return unsupported;
        }
        match self.nearest_form(node, &forms) {
            Some(repair) if elsewhere.is_none() || repair.cost <= WRONG => repair.damped(),
            None if table().forms(head).is_empty() => Repair::of(node, self.misread_head(node, head, shape)),
            _ => Repair::of(node, Slip::WrongKind(elsewhere.or_else(|| only_kind(node)))),
        }
    }

    fn nearest_form(&mut self, node: &'n Node, forms: &[&'static Form]) -> Option<Repair<'n>> {
        let mut best: Option<Repair> = None;
        for form in forms {
            let to_beat = best.as_ref().map_or(u32::MAX, |best| best.cost);
            best = self.align(node, form, to_beat).or(best);
        }
        let repair = best?;
        let regrouped = repair.is_misshapen(2).then(|| self.regroup(node, forms)).flatten();
        Some(regrouped.unwrap_or(repair))
    }

    /// What the node would be in a place that wanted it.
    fn kind_elsewhere(&mut self, node: &Node) -> Option<&'static Kind> {
        let mut forms = table().forms(node.head()?).iter();
        forms.find(|form| self.matcher.fit_form(node, form).is_some()).map(|form| form.ludeme.returns)
    }

    fn unsupported(&mut self, node: &'n Node, forms: &[&'static Form]) -> Option<Repair<'n>> {
        let (head, keyword) = (node.head()?, first_word(node));
        let keyword = keyword.filter(|&keyword| is_ludiis(head, Some(keyword)));
        let is_declared = match keyword {
            None => !table().forms(head).is_empty() || !is_ludiis(head, None),
            Some(keyword) => {
                let takes = |form: &&Form| {
                    form.ludeme.parameters.first().is_some_and(|first| first.shape.names().contains(&keyword))
                };
                table().forms(head).iter().any(|form| form.keywords.first() == Some(&keyword))
                    || forms.iter().any(takes)
            }
        };
        let spelling = || [Some(head), keyword].into_iter().flatten().collect::<Vec<_>>().join(" ");
        (!is_declared).then(|| Repair::of(node, Slip::Unsupported(spelling())))
    }

    fn mend_list(&mut self, node: &'n Node, items: &'n [Node], shape: &'static Shape) -> Repair<'n> {
        let mut repairs = Vec::new();
        for item_shape in shape.lists() {
            let mended = items.iter().map(|item| self.mend(item, item_shape)).filter(|repair| repair.cost > 0);
            let repair = mended.take(MAX_DIAGNOSTICS).fold(Repair::default(), Repair::with);
            repairs.push(repair.damped());
        }
        if let [only] = items {
            repairs.push(Repair::of(node, Slip::NeedlessBraces).with(self.mend(only, shape)));
        }
        repairs.push(Repair::of(node, Slip::WrongKind(None)));
        cheapest(repairs).unwrap_or_default()
    }

    fn misread_head(&mut self, node: &Node, head: &str, shape: &'static Shape) -> Slip<'n> {
        if self.defines.iter().any(|define| define == head) {
            return Slip::BareDefine(head.to_owned());
        }
        if node.children().is_empty() && shape.names().contains(&head) {
            return Slip::BracketedName;
        }
        let forms = if self.afford(200) { shape.forms() } else { Vec::new() };
        // `(Empty)` and `(isEmpty …)` are both attempts at a head and a keyword.
        let is_meant = |form: &&&Form| {
            form.spelling.replace(' ', "").eq_ignore_ascii_case(head)
                || form.keywords.last().is_some_and(|last| last.eq_ignore_ascii_case(head))
        };
        let guess = nearest(head, forms.iter().map(|form| form.head));
        let exact = guess.filter(|guess| guess.eq_ignore_ascii_case(head));
        Slip::UnknownHead(exact.or(forms.iter().find(is_meant).map(|form| form.spelling)).or(guess))
    }

    fn misread_name(&mut self, name: &str, shape: &'static Shape) -> Slip<'n> {
        self.afford(50);
        let guess = nearest(name, shape.names());
        let lowercase = name[..1].to_lowercase() + &name[1..];
        let stands_alone = |form: &&Form| {
            form.keywords.is_empty() && form.ludeme.parameters.iter().all(|parameter| parameter.is_optional())
        };
        let ludeme = table()
            .forms(&lowercase)
            .iter()
            .filter(stands_alone)
            .find(|form| shape.kinds().contains(&form.ludeme.returns));
        let elsewhere = table().kind_of_name(name);
        match (guess, ludeme) {
            (Some(guess), _) if guess.eq_ignore_ascii_case(name) => Slip::UnknownName(Some(guess)),
            (_, Some(form)) => Slip::BareLudeme(form.head),
            _ if self.defines.iter().any(|define| define == name) => Slip::BareDefine(name.to_owned()),
            _ if elsewhere.is_some() => Slip::WrongKind(elsewhere),
            (Some(guess), _) => Slip::UnknownName(Some(guess)),
            _ if shape.kinds().iter().any(|kind| (kind.accepts)(&NodeKind::Str(String::new()))) => Slip::BareString,
            _ => Slip::UnknownName(None),
        }
    }

    fn misread_string(&mut self, text: &str, shape: &'static Shape) -> Slip<'n> {
        let number = text.parse().map(NodeKind::Int);
        let unquoted = number.unwrap_or_else(|_| NodeKind::Name(text.to_owned()));
        if shape.kinds().iter().any(|kind| (kind.accepts)(&unquoted)) {
            return Slip::QuotedName;
        }
        // A string that is rightly a piece's name is often a few letters from some define's.
        let guess = self.afford(100).then(|| nearest(text, self.defines)).flatten();
        let guess = guess.filter(|guess| strsim::osa_distance(&guess.to_lowercase(), &text.to_lowercase()) <= 2);
        guess.map_or(Slip::WrongKind(None), |guess| Slip::UnknownDefine(guess.to_owned()))
    }
}

/// The first of the cheapest.
fn cheapest(repairs: Vec<Repair>) -> Option<Repair> {
    repairs.into_iter().min_by_key(|repair| repair.cost)
}

pub(super) fn word(node: &Node) -> Option<&str> {
    match &node.kind {
        NodeKind::Name(name) if node.label.is_none() => Some(name),
        _ => None,
    }
}

fn first_word(node: &Node) -> Option<&str> {
    word(node.children().first()?)
}

/// The kind that all the forms with this head and these keywords give, if they agree.
fn only_kind(node: &Node) -> Option<&'static Kind> {
    let forms = table().forms(node.head()?).iter().filter(|form| form.after_keywords(node.children()).is_some());
    let mut kinds = forms.map(|form| form.ludeme.returns);
    kinds.next().filter(|&first| kinds.all(|kind| kind == first))
}
