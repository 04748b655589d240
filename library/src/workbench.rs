//! The value of any expression in a position.

use ludc_compiler::inquiry::{Inquiry, Kind, QUESTION, Use};
use ludc_ir::Label;
use ludc_passes::Level;

use crate::diagram::{beside, draw};
use crate::internals::StateInternals;
use crate::notation::Notation;
use crate::text::{counted, printable};
use crate::{Error, Game, Lowered, Refusal, Settings, Source, State};

/// Each is worked out afresh, so a longer list would take long to read.
const MOST_ITEMS: usize = 2_000;

/// What an expression gives in a position, as text. A region is drawn too.
pub fn evaluate(state: &mut State, expression: &str) -> Result<String, Refusal> {
    let cannot = |reason: String| Refusal::new(format!("cannot work out `{}`: {reason}", printable(expression)));
    let bench = Bench::new(&state.game, &[(Use::Read, expression.to_owned())], None, Level::None).map_err(cannot)?;
    let mut value = || {
        let mut copy = state.replayed_in(&bench.game)?;
        if copy.view()? != state.view()? {
            return Err(Error::Move("asking for it changes how the game plays".to_owned()));
        }
        bench.shown(&mut copy, 0)
    };
    value().map_err(|error| cannot(in_words(&error)))
}

/// A game, compiled with some expressions.
pub(crate) struct Bench {
    pub game: Game,
    inquiry: Inquiry,
}

impl Bench {
    /// If they do not compile, it says why.
    pub fn new(
        game: &Game,
        expressions: &[(Use, String)],
        first_mover: Option<usize>,
        level: Level,
    ) -> Result<Self, String> {
        let rules = &game.lowered.rules;
        if !rules.subgames.is_empty() || !rules.facts.is_empty() {
            return Err("a rulesheet or a match of several games takes no expressions".to_owned());
        }
        let (text, inquiry) = Inquiry::new(&game.lowered.source.text, expressions, first_mover);
        let source = Source::clone(&game.lowered.source).with_text(&text);
        let (lowered, inquiry) =
            Lowered::watched(source, &game.selection, inquiry).map_err(|error| in_words(&error))?;
        // In Ludii, one ludeme anywhere in a game can change what all the others mean.
        let (usual, now) = (&rules.features, &lowered.rules.features);
        if (usual.stacks, usual.counts) != (now.stacks, now.counts) {
            return Err("it is about several pieces on one site, which these rules never have".to_owned());
        }
        let settings = Settings { level, selection: game.selection.clone(), ..Settings::default() };
        Ok(Self { game: Game::from_lowered(lowered, &settings).map_err(|error| in_words(&error))?, inquiry })
    }

    pub fn kind(&self, expression: usize) -> Kind {
        self.inquiry.kind(expression)
    }

    /// `state` must be of this bench's game.
    pub fn read(&self, state: &mut State, expression: usize, item: usize) -> Result<i32, Error> {
        let lowered = &self.game.lowered;
        lowered.rules.reading(&mut state.machine, expression, item).map_err(|fault| lowered.fault(fault))
    }

    pub fn shown(&self, state: &mut State, expression: usize) -> Result<String, Error> {
        let rules = &self.game.lowered.rules;
        let mut items = |range: std::ops::Range<usize>| {
            range.map(|item| self.read(state, expression, item)).collect::<Result<Vec<_>, _>>()
        };
        let first = items(0..1)?[0];
        let length = (first.max(0) as usize).min(MOST_ITEMS);
        let rest = if length < first.max(0) as usize { " …" } else { "" };
        Ok(printable(&match self.kind(expression) {
            Kind::Test => if first == 0 { "False" } else { "True" }.to_owned(),
            Kind::Number => first.to_string(),
            Kind::Region => self.region(&items(0..rules.program.sites)?),
            Kind::List => {
                format!("{{{}{rest}}}", Vec::from_iter(items(1..length + 1)?.iter().map(i32::to_string)).join(" "))
            }
            Kind::Moves => {
                let parts = items(1..4 * length + 1)?;
                let written =
                    |label: &[i32; 4]| Notation::Coordinates.of_move(rules, Label::from_parts(label.map(i64::from)));
                let moves: Vec<String> = parts.as_chunks().0.iter().map(written).collect();
                format!(
                    "{}{}{}{rest}",
                    counted(first as usize, "move"),
                    if first == 0 { "" } else { ": " },
                    moves.join(" ")
                )
            }
        }))
    }

    fn region(&self, is_member: &[i32]) -> String {
        let equipment = &*self.game.lowered.rules.equipment;
        let (kind, has) =
            (equipment.board.default_type(), |site: usize| is_member.get(site).is_some_and(|&it| it != 0));
        let members = (0..is_member.len()).filter(|&site| has(site));
        let names: Vec<String> = members.map(|site| Notation::Coordinates.site(equipment, kind, site as i64)).collect();
        let sites = equipment.board.sites(kind);
        let marked = draw(sites, |site| if has(site) { "#" } else { "·" }.to_owned());
        let drawing = beside(&marked, &draw(sites, |site| sites.label(site).to_owned()));
        format!("{}: {{{}}}\n{}", counted(names.len(), "site"), names.join(" "), drawing.trim_end())
    }
}

/// An error's place would be in text that the author never saw, so only its words are kept.
pub(crate) fn in_words(error: &Error) -> String {
    let Error::Game(problems) = error else { return error.to_string() };
    let first = problems.iter().find(|problem| problem.is_error());
    let words = first.into_iter().flat_map(|problem| std::iter::once(problem.message()).chain(problem.help()));
    words.collect::<Vec<_>>().join("; ").replace(&format!("`({QUESTION}`"), "it")
}
