//! All that the host can see of a position.

use ludc_compiler::Rules;
use ludc_compiler::observe::Question;
use ludc_ir::{Entry, Fault, Label};
use ludc_runtime::{Machine, Move};

/// How far the operands of the questions go.
pub struct Questions {
    /// The most levels of a site to ask about.
    pub levels: i64,
    /// The end of the indexes of players, dice, gauges and facts.
    pub indexes: i64,
    /// The end of the sites, if it is not that of the program's sets. A rulesheet's board is only drawn.
    pub sites: Option<usize>,
}

impl Questions {
    pub fn about(rules: &Rules) -> Self {
        let counts = |rules: &Rules| {
            [rules.program.players + 2, rules.equipment.dice().count(), rules.gauges.len(), rules.facts.len()]
        };
        let indexes = rules.subgames.iter().chain([rules]).flat_map(counts).max().unwrap_or(0);
        let sites = (!rules.facts.is_empty()).then_some(rules.equipment.total_sites);
        Self { levels: 400, indexes: indexes as i64, sites }
    }
}

type Answer = (Question, [i64; 3], i64);

#[derive(Debug, Default, PartialEq)]
pub struct Seen {
    /// Unless a guard faults. Guards are tested in the order of the moves, so which one faults first may differ.
    moves: Option<Vec<(Move, Label)>>,
    mover: Option<usize>,
    /// For each player: the rank, and what the computer players are told.
    standings: Vec<Vec<i64>>,
    /// Those that are not zero.
    answers: Vec<Answer>,
    /// The same once the first player has guessed what is hidden.
    guessed: Vec<Answer>,
}

impl Seen {
    pub fn highest_piece(&self) -> i64 {
        self.answers
            .iter()
            .filter(|(question, ..)| *question == Question::Piece)
            .map(|&(.., piece)| piece)
            .max()
            .unwrap_or(0)
    }

    /// Takes the moves out, in the order of their labels, and leaves only those labels.
    pub fn take_moves(&mut self) -> Vec<(Move, Label)> {
        let mut moves = self.moves.take().unwrap_or_default();
        moves.sort_by_key(|(_, label)| label.parts().map(|part| *part));
        self.moves = Some(moves.iter().map(|&(_, label)| (Move::default(), label)).collect());
        moves
    }

    pub fn move_at(&self, random: usize) -> Option<Move> {
        let moves = self.moves.as_ref()?;
        Some(moves[random.checked_rem(moves.len())?].0)
    }
}

pub fn look(machine: &mut Machine, questions: &Questions) -> Result<Seen, Fault> {
    let executable = machine.executable().clone();
    let (program, has) = (executable.program(), |entry| executable.program().entry(entry).is_some());
    let mut seen = Seen { mover: machine.mover()?, answers: answers(machine, questions)?, ..Seen::default() };
    for player in 1..=program.players {
        let mut standing = vec![machine.doubled_rank(player)?];
        standing.extend(has(Entry::Agent).then(|| machine.agent(player)).transpose()?.map(|seat| seat as i64));
        seen.standings.push(standing);
    }
    if program.entry(Entry::Guess).is_some_and(|id| !program.functions[id.0].body.is_unit()) {
        let position = machine.position();
        machine.seed(0);
        machine.guess(1)?;
        seen.guessed = answers(machine, questions)?;
        machine.load(&position);
    }
    let mut moves = Vec::new();
    match machine.legal_moves(&mut moves) {
        Err(fault) if !moves.is_empty() && !super::is_limit(&fault) => return Ok(seen),
        listed => listed?,
    }
    moves.sort_unstable();
    seen.moves = Some(moves.into_iter().map(|legal| Ok((legal, machine.label(legal)?))).collect::<Result<_, Fault>>()?);
    Ok(seen)
}

fn answers(machine: &mut Machine, questions: &Questions) -> Result<Vec<Answer>, Fault> {
    let sites = questions.sites.unwrap_or(machine.executable().program().sites) as i64;
    let mut places = Vec::new();
    for (kind, site) in (0..3).flat_map(|kind| (0..sites).map(move |site| (kind, site))) {
        let height = machine.observe(Question::Height as i64, kind, site, 0)?;
        places.extend((0..height.clamp(1, questions.levels)).map(|level| [kind, site, level]));
    }
    let indexes: Vec<[i64; 3]> = (0..questions.indexes).map(|index| [index, 0, 0]).collect();
    let mut answers = Vec::new();
    for &question in Question::ALL {
        for &[a, b, c] in if question.is_about_a_site() { &places } else { &indexes } {
            let answer = machine.observe(question as i64, a, b, c)?;
            answers.extend((answer != 0).then_some((question, [a, b, c], answer)));
        }
    }
    Ok(answers)
}

pub fn difference(oracle: &Result<Seen, Fault>, other: &Result<Seen, Fault>) -> Option<String> {
    fn contrast<T: PartialEq + std::fmt::Debug>(what: &str, oracle: &[T], other: &[T]) -> Option<String> {
        let missing: Vec<_> = oracle.iter().filter(|item| !other.contains(item)).take(3).collect();
        let extra: Vec<_> = other.iter().filter(|item| !oracle.contains(item)).take(3).collect();
        (oracle != other)
            .then(|| format!("{what}: {} for {}, missing {missing:?}, extra {extra:?}", other.len(), oracle.len()))
    }
    match (oracle, other) {
        _ if oracle == other => None,
        (Ok(oracle), Ok(other)) => {
            let moves = [oracle, other].map(|seen| seen.moves.clone().unwrap_or_default());
            contrast("answers", &oracle.answers, &other.answers)
                .or_else(|| contrast("standings", &oracle.standings, &other.standings))
                .or_else(|| contrast("movers", &[oracle.mover], &[other.mover]))
                .or_else(|| contrast("guesses", &oracle.guessed, &other.guessed))
                .or_else(|| contrast("moves", &moves[0], &moves[1]))
                .or_else(|| Some("only one guard faults".to_owned()))
        }
        _ => Some(format!("the fault is {:?}, not {:?}", other.as_ref().err(), oracle.as_ref().err())),
    }
}
