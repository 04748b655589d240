//! Works out what fits at a place in a file that may be half written.
//!
//! Only the brackets round the place and what comes before it in each are looked at, and each earlier argument only by
//! its first word. So a mistake elsewhere changes nothing. A define or an option may stand for any arguments at all.

use std::collections::BTreeSet;

use ludc_grammar::NodeKind;
use ludc_grammar::lexer::Lexeme;
use ludc_grammar::written::Written;

use crate::signature::{Form, Parameter, Shape, table};

/// One way to read the innermost form.
pub struct Reading {
    pub form: &'static Form,
    /// The keyword that must come next, if one must.
    pub keyword: Option<&'static str>,
    /// The indices of the parameters that the next argument may be for.
    pub next: Vec<usize>,
}

/// Something that may be typed.
pub enum Choice {
    /// Without its opening bracket.
    Ludeme(&'static Form),
    /// A keyword of this form.
    Keyword(&'static str, &'static Form),
    Name(&'static str),
    Label(&'static Parameter),
}

/// What is known of a place.
#[derive(Default)]
pub struct Cursor {
    /// The ways to read the innermost form.
    pub readings: Vec<Reading>,
    /// Whether a ludeme's name comes next, because a round bracket has just opened.
    pub is_at_head: bool,
    /// What the next value may be. Nothing is known in a define's body or its arguments.
    wanted: Option<Vec<&'static Shape>>,
    takes_label: bool,
}

/// An argument that has been written.
struct Earlier<'w, 't> {
    label: Option<&'t str>,
    value: &'w [Written<'t>],
}

impl Cursor {
    /// The place at `offset`, which is where a word starts or would start.
    pub fn at(top: &[Written], offset: usize) -> Self {
        let mut cursor = Self::default();
        let mut items = top;
        let holds = |group: &&Written| {
            group.kind.opens() && group.range.start < offset && offset + group.closer.len() <= group.range.end
        };
        while let Some(group) = items.iter().find(holds) {
            let end = group.inside.iter().find(holds).map_or(offset, |inner| inner.range.start);
            cursor = cursor.enter(group, &group.inside[..group.inside.partition_point(|item| item.range.start < end)]);
            items = &group.inside;
        }
        cursor
    }

    fn enter(self, group: &Written, before: &[Written]) -> Self {
        if group.kind == Lexeme::OpenList {
            let wanted = self.wanted.map(|shapes| shapes.into_iter().flat_map(Shape::lists).collect());
            return Self { wanted, takes_label: false, is_at_head: false, ..self };
        }
        let (arguments, label) = arguments(before);
        let Some((head, arguments)) = arguments.split_first() else {
            return Self { is_at_head: true, takes_label: false, ..self };
        };
        let forms = table().forms(&head.value.iter().map(|part| part.text).collect::<String>());
        let read_all = |forms: &mut dyn Iterator<Item = &'static Form>| -> Vec<Reading> {
            forms.filter_map(|form| read(form, arguments)).collect()
        };
        let mut readings = read_all(&mut forms.iter().filter(|form| self.admits(form)));
        if readings.is_empty() {
            readings = read_all(&mut forms.iter());
        }
        let mut wanted = Vec::new();
        for Reading { form, next, .. } in &mut readings {
            next.retain(|&index| label.is_none() || form.ludeme.parameters[index].label == label);
            let parameters = next.iter().map(|&index| &form.ludeme.parameters[index]);
            wanted.extend(parameters.filter(|parameter| parameter.label == label).map(|parameter| parameter.shape));
        }
        Self {
            wanted: (!readings.is_empty()).then_some(wanted),
            readings,
            is_at_head: false,
            takes_label: label.is_none(),
        }
    }

    fn admits(&self, form: &Form) -> bool {
        self.wanted
            .as_ref()
            .is_none_or(|shapes| shapes.iter().any(|shape| shape.kinds().contains(&form.ludeme.returns)))
    }

    /// All that may be typed here, with repeats.
    pub fn choices(&self) -> Vec<Choice> {
        let kinds =
            self.wanted.as_ref().map(|shapes| shapes.iter().flat_map(|shape| shape.kinds()).collect::<Vec<_>>());
        let forms =
            table().all().filter(|form| kinds.as_ref().is_none_or(|kinds| kinds.contains(&form.ludeme.returns)));
        let mut choices = Vec::new();
        for Reading { form, keyword, next } in self.readings.iter().filter(|_| self.takes_label) {
            choices.extend(keyword.map(|keyword| Choice::Keyword(keyword, form)));
            let parameters = next.iter().map(|&index| &form.ludeme.parameters[index]);
            choices.extend(parameters.filter(|parameter| parameter.label.is_some()).map(Choice::Label));
        }
        let names = kinds.iter().flatten().filter(|_| !self.is_at_head).flat_map(|kind| kind.names);
        choices.into_iter().chain(names.map(|&name| Choice::Name(name))).chain(forms.map(Choice::Ludeme)).collect()
    }
}

/// The arguments, the head among them, and a last label that has no value yet.
fn arguments<'w, 't>(items: &'w [Written<'t>]) -> (Vec<Earlier<'w, 't>>, Option<&'t str>) {
    let is_label = |item: &Written| item.kind == Lexeme::Word && item.text.ends_with(':');
    let is_one_word = |before: &Written, after: &Written| {
        before.range.end == after.range.start && !before.kind.opens() && !after.kind.opens()
    };
    let (mut arguments, mut label) = (Vec::new(), None);
    for mut value in items.chunk_by(is_one_word).filter(|value| value[0].kind != Lexeme::Comment) {
        if is_label(&value[0]) {
            (label, value) = (value[0].text.strip_suffix(':'), &value[1..]);
        }
        if !value.is_empty() {
            arguments.push(Earlier { label: label.take(), value });
        }
    }
    (arguments, label)
}

fn read(form: &'static Form, arguments: &[Earlier]) -> Option<Reading> {
    let mut arguments = arguments.iter();
    for &keyword in &form.keywords {
        match arguments.next() {
            None => return Some(Reading { form, keyword: Some(keyword), next: Vec::new() }),
            Some(word) if word.value[0].text == keyword || word.value[0].kind == Lexeme::Parameter => {}
            Some(_) => return None,
        }
    }
    let parameters = form.ludeme.parameters;
    let reachable = |starts: &BTreeSet<usize>| -> BTreeSet<usize> {
        let up_to_needed = |&start: &usize| {
            (start..parameters.len()).take_while(move |&index| index == start || parameters[index - 1].is_optional())
        };
        starts.iter().flat_map(up_to_needed).collect()
    };
    let mut starts = BTreeSet::from([0]);
    for argument in arguments.take(parameters.len() + 8) {
        let filled = reachable(&starts).into_iter().filter(|&index| argument.suits(&parameters[index]));
        let filled: BTreeSet<usize> = filled.map(|index| index + 1).collect();
        starts = match argument.is_opaque() || (filled.is_empty() && argument.value[0].kind == Lexeme::Str) {
            true => (*starts.first()?..=parameters.len()).collect(),
            false => filled,
        };
    }
    (!starts.is_empty()).then(|| Reading { form, keyword: None, next: reachable(&starts).into_iter().collect() })
}

impl Earlier<'_, '_> {
    /// Whether it is only known after expansion.
    fn is_opaque(&self) -> bool {
        let [only] = self.value else { return true };
        only.kind == Lexeme::Parameter
            || (only.kind == Lexeme::Open && only.items().next().is_none_or(|head| head.kind == Lexeme::Str))
    }

    fn suits(&self, parameter: &'static Parameter) -> bool {
        let (value, kinds) = (&self.value[0], parameter.shape.kinds());
        let accepts = |literal: NodeKind| kinds.iter().any(|kind| (kind.accepts)(&literal));
        self.label == parameter.label
            && match value.kind {
                Lexeme::OpenList => !parameter.shape.lists().is_empty(),
                Lexeme::Open => {
                    let forms = table().forms(value.head().unwrap_or_default());
                    forms.is_empty() || forms.iter().any(|form| kinds.contains(&form.ludeme.returns))
                }
                Lexeme::Str => accepts(NodeKind::Str(String::new())),
                _ => {
                    let number = value.text.parse().map(NodeKind::Int).or(value.text.parse().map(NodeKind::Float));
                    let is_word = value.text.starts_with(char::is_alphabetic);
                    accepts(number.ok().filter(|_| !is_word).unwrap_or_else(|| NodeKind::Name(value.text.to_owned())))
                }
            }
    }
}
