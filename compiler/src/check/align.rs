//! Lines a form's arguments up with one declaration's parameters, at the least cost in slips.

use std::rc::Rc;

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::{Node, nearest};

use super::matcher::label_of;
use super::mistake::{Place, Repair, Slip, WRONG};
use super::repair::{Mender, word};
use crate::signature::{Form, Parameter, table};

/// One way on from a number of arguments and of parameters: how many of each it takes, and what is wrong with that.
#[derive(Clone)]
struct Step<'n> {
    args: usize,
    parameters: usize,
    repair: Rc<Repair<'n>>,
    /// With all the steps after it.
    total: u32,
}

impl<'n> Mender<'n> {
    /// The repair that makes `node` this form, if it costs less than `to_beat`.
    pub fn align(&mut self, node: &'n Node, form: &'static Form, to_beat: u32) -> Option<Repair<'n>> {
        let (mut repair, args) = keywords(node, form);
        let parameters = form.ludeme.parameters;
        if repair.cost >= to_beat {
            return None;
        }
        if !self.afford((args.len() + 1) * (parameters.len() + 1)) {
            return Some(Repair::of(node, Slip::Unexplained)).filter(|repair| repair.cost < to_beat);
        }
        let steps = self.cheapest_steps(node, args, parameters);
        let mut path = Vec::new();
        let (mut arg, mut parameter) = (0, 0);
        while let Some(step) = &steps[arg][parameter] {
            path.push((parameter, step));
            (arg, parameter) = (arg + step.args, parameter + step.parameters);
        }
        let filled: Vec<usize> =
            path.iter().filter(|(_, step)| step.args * step.parameters > 0).map(|(index, _)| *index).collect();
        for (index, step) in path.into_iter().filter(|(_, step)| step.repair.cost > 0).take(MAX_DIAGNOSTICS) {
            let start = filled.iter().rfind(|&&other| other < index).map_or(0, |other| other + 1);
            let end =
                filled.iter().copied().find(|&other| other >= index + step.parameters).unwrap_or(parameters.len());
            let is_needed = step.parameters > 0 && !parameters[index].is_optional();
            let place = Place {
                parent: node,
                form,
                parameters: &parameters[if is_needed { index..index + 1 } else { start..end }],
            };
            repair =
                repair.with(Rc::new(Repair { place: Some(place), ..Repair::default() }.with(Rc::clone(&step.repair))));
        }
        Some(repair).filter(|repair| repair.cost < to_beat)
    }

    /// For each number of arguments and of parameters already taken, the first step of the cheapest way to the end.
    fn cheapest_steps(
        &mut self,
        node: &'n Node,
        args: &'n [Node],
        parameters: &'static [Parameter],
    ) -> Vec<Vec<Option<Step<'n>>>> {
        let mut steps: Vec<Vec<Option<Step>>> = vec![vec![None; parameters.len() + 1]; args.len() + 1];
        for arg in (0..=args.len()).rev() {
            for index in (0..=parameters.len()).rev() {
                let mut ways: Vec<(usize, usize, Rc<Repair>)> = Vec::new();
                if let (Some(written), Some(parameter)) = (args.get(arg), parameters.get(index)) {
                    ways.extend(self.place(written, parameter, parameters).map(|repair| (1, 1, repair)));
                    // A run can start no later than this, or it would follow spare arguments.
                    ways.extend((arg <= index).then(|| self.unbraced_run(&args[arg..], parameter)).flatten());
                }
                ways.extend(parameters.get(index).map(|parameter| match parameter.is_optional() {
                    true => (0, 1, Rc::default()),
                    false => (0, 1, Rc::new(Repair::of(node, Slip::Missing(parameter)))),
                }));
                ways.extend(args.get(arg).map(|spare| (1, 0, Rc::new(Repair::of(spare, Slip::Unexpected)))));
                let step = |(args, parameters, repair): (usize, usize, Rc<Repair<'n>>)| {
                    let rest = steps[arg + args][index + parameters].as_ref().map_or(0, |step| step.total);
                    Step { args, parameters, total: rest.saturating_add(repair.cost), repair }
                };
                steps[arg][index] = ways.into_iter().map(step).min_by_key(|step| step.total);
            }
        }
        steps
    }

    /// What is wrong with taking `arg` for `parameter`, unless that is too far-fetched.
    fn place(&mut self, arg: &'n Node, parameter: &'static Parameter, all: &[Parameter]) -> Option<Rc<Repair<'n>>> {
        let slip = match (label_of(arg), parameter.label) {
            (written, wanted) if written == wanted => {
                let value = self.mend(arg, parameter.shape);
                // What suits another parameter is one too many of those, and no mistaken value for a spare place.
                let mut others = all.iter().filter(|other| other.label == written);
                let is_spare = value.cost >= WRONG
                    && parameter.is_optional()
                    && others.any(|other| self.matcher.fit(arg, other.shape).is_some());
                return Some(value).filter(|_| !is_spare);
            }
            (None, Some(wanted)) => Slip::MissingLabel(wanted),
            // A label that the form does have is more likely out of order or repeated.
            (written, _) if all.iter().any(|other| other.label == written) => return None,
            (Some(written), Some(wanted)) if nearest(written, [wanted]).is_some() => Slip::MisspeltLabel(wanted),
            (_, Some(wanted)) => Slip::WrongLabel(wanted),
            (_, None) => Slip::NeedlessLabel,
        };
        let value = self.mend(arg, parameter.shape);
        (value.cost < WRONG / 2).then(|| Rc::new(Repair::of(arg, slip).with(value)))
    }

    /// The longest run of arguments that would be a list for `parameter` if it had braces.
    fn unbraced_run(
        &mut self,
        args: &'n [Node],
        parameter: &'static Parameter,
    ) -> Option<(usize, usize, Rc<Repair<'n>>)> {
        if label_of(&args[0]) != parameter.label || args.get(1)?.label.is_some() {
            return None;
        }
        let runs = parameter.shape.lists().into_iter().map(|shape| {
            let items = args.iter().enumerate().take_while(|(index, item)| *index == 0 || item.label.is_none());
            items
                .map(|(_, item)| self.mend(item, shape))
                .take_while(|repair| repair.cost < WRONG * 2 / 3)
                .collect::<Vec<_>>()
        });
        let run = runs.max_by_key(Vec::len).filter(|run| run.len() > 1)?;
        let braces = Repair::of(&args[0], Slip::MissingBraces(&args[run.len() - 1]));
        Some((run.len(), 1, Rc::new(run.into_iter().filter(|repair| repair.cost > 0).fold(braces, Repair::with))))
    }
}

/// What is wrong with a form's keywords, and the arguments after them.
fn keywords<'n>(node: &'n Node, form: &'static Form) -> (Repair<'n>, &'n [Node]) {
    let (mut repair, mut args) = (Repair::default(), node.children());
    for (index, &keyword) in form.keywords.iter().enumerate() {
        let is_keyword = |word| table().forms(form.head).iter().any(|other| other.keywords.get(index) == Some(&word));
        let slip = match args.first().and_then(word) {
            None => Some((node, Slip::MissingKeyword)),
            Some(word) if word == keyword => None,
            Some(word) if is_keyword(word) => Some((&args[0], Slip::OtherKeyword)),
            Some(word) => match nearest(word, [keyword]) {
                None if table().kind_of_name(word).is_some() => Some((node, Slip::MissingKeyword)),
                guess => Some((&args[0], Slip::UnknownKeyword(guess))),
            },
        };
        args = &args[usize::from(!matches!(slip, Some((_, Slip::MissingKeyword))))..];
        if let Some((at, slip)) = slip {
            // Of two keywords that are both near, the nearer wins.
            let distance =
                word(at).map_or(0, |word| strsim::osa_distance(&word.to_lowercase(), &keyword.to_lowercase()));
            let slip = Repair::of(at, slip);
            let place = Some(Place { parent: node, form, parameters: &[] });
            repair = repair.with(Rc::new(Repair { place, cost: slip.cost + distance.min(9) as u32, ..slip }));
        }
    }
    (repair, args)
}
