//! The lines of a trial.

use std::fmt;

use super::action::Action;

const OPTIONS: [&str; 2] = ["START GAME OPTIONS", "END GAME OPTIONS"];
/// The release whose rules ludc follows.
const VERSION: &str = "1.3.12";

#[derive(Default)]
pub struct Trial {
    /// The path of its rules.
    pub game: String,
    pub options: Vec<String>,
    /// The first state of Ludii's random numbers, which ludc takes for its own seed.
    pub seed: u64,
    /// Ludii skips as many of these as its own set-up has steps.
    pub set_up: Vec<Line>,
    pub moves: Vec<Line>,
    /// The player who gave up after the last move.
    pub forfeiter: Option<usize>,
    /// By player, once the game is over.
    pub ranks: Option<Vec<f64>>,
    pub players: usize,
    /// Whether anything follows the moves, as it does unless the file was cut short.
    pub is_complete: bool,
}

/// One move.
#[derive(Default)]
pub struct Line {
    pub mover: usize,
    /// What the rules then see as `(last From)` and `(last To)`. They are only written.
    pub sites: [Option<usize>; 2],
    pub actions: Vec<Action>,
}

impl Trial {
    /// A file that was cut short in the middle of a line is read up to that line.
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::parse_lines(text).or_else(|reason| {
            let whole_lines = text.rfind(['\n', '\r']).filter(|&end| end + 1 < text.len()).map(|end| &text[..end]);
            whole_lines.and_then(|lines| Self::parse_lines(lines).ok()).ok_or(reason)
        })
    }

    fn parse_lines(text: &str) -> Result<Self, String> {
        let (mut trial, mut is_in_options) = (Self::default(), false);
        let (mut set_up_steps, mut ranks, mut is_over) = (None, Vec::new(), false);
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim)) {
            let unreadable = || format!("line {number} of this trial cannot be read");
            match line.split_once('=').unwrap_or((line, "")) {
                _ if line.is_empty() => {}
                _ if OPTIONS.contains(&line) => is_in_options = line == OPTIONS[0],
                _ if is_in_options => trial.options.push(line.to_owned()),
                ("game", path) if trial.game.is_empty() => path.clone_into(&mut trial.game),
                ("RNG internal state", bytes) => {
                    let bytes: Vec<i8> = list(bytes).ok_or_else(unreadable)?;
                    trial.seed = bytes.iter().rev().fold(0, |seed, &byte| seed << 8 | u64::from(byte.cast_unsigned()));
                }
                ("Move", written) => trial.moves.push(Line::parse(written).ok_or_else(unreadable)?),
                ("numInitialPlacementMoves", count) => set_up_steps = Some(count.parse().map_err(|_| unreadable())?),
                ("winner", _) => is_over = true,
                ("rankings", written) => ranks = list(written).ok_or_else(unreadable)?,
                ("endtype" | "SANDBOX" | "LUDII_VERSION", _) => {}
                // A trial may list the legal moves of each position too.
                _ if line.contains("LEGAL MOVES LIST") || line.starts_with("[Move:") => {}
                _ => return Err(unreadable()),
            }
        }
        if is_in_options {
            return Err(format!("this trial has no line `{}`", OPTIONS[1]));
        }
        trial.is_complete = set_up_steps.is_some() || is_over || !ranks.is_empty();
        trial.ranks = is_over.then(|| ranks.into_iter().skip(1).collect());
        // Older releases do not give the number, but nobody is the mover of a step of the set-up.
        let set_up_steps =
            set_up_steps.unwrap_or_else(|| trial.moves.iter().take_while(|line| line.mover == 0).count());
        if set_up_steps > trial.moves.len() {
            return Err(format!("this trial lacks some of the {set_up_steps} steps of its set-up"));
        }
        trial.set_up = trial.moves.drain(..set_up_steps).collect();
        trial.forfeiter = trial.moves.last().and_then(Line::forfeiter);
        trial.moves.truncate(trial.moves.len() - usize::from(trial.forfeiter.is_some()));
        Ok(trial)
    }
}

fn list<T: std::str::FromStr>(text: &str) -> Option<Vec<T>> {
    text.split(',').map(|item| item.trim().parse().ok()).collect()
}

impl fmt::Display for Trial {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = [format!("game={}", self.game), OPTIONS[0].to_owned()];
        for line in heading.iter().chain(&self.options) {
            writeln!(out, "{}", line.replace(char::is_control, " "))?;
        }
        let bytes = self.seed.to_le_bytes().map(|byte| byte.cast_signed().to_string());
        writeln!(out, "{}\nRNG internal state={}", OPTIONS[1], bytes.join(","))?;
        for line in self.set_up.iter().chain(&self.moves).chain(&self.forfeiter.map(Line::forfeit)) {
            writeln!(out, "Move={line}")?;
        }
        writeln!(out, "numInitialPlacementMoves={}", self.set_up.len())?;
        if let Some(ranks) = &self.ranks {
            let winner = ranks.iter().position(|&rank| rank == 1.0).map_or(0, |index| index + 1);
            writeln!(out, "winner={winner}\nendtype=NaturalEnd")?;
        }
        let ranks = self.ranks.clone().unwrap_or_else(|| vec![0.0; self.players]);
        let ranks = Vec::from_iter(ranks.iter().map(|rank| format!("{rank:?}")));
        writeln!(out, "rankings=0.0,{}\nSANDBOX=false\nLUDII_VERSION={VERSION}", ranks.join(","))
    }
}

impl Line {
    /// A move's actions may be moves themselves. Those are opened up.
    fn parse(text: &str) -> Option<Self> {
        const LIST: &str = "actions=";
        let (heading, mut rest) = text.strip_prefix('[')?.split_once(LIST)?;
        let mut line = Self { mover: Action::parse(&format!("{heading}{LIST}"))?.index("mover")?, ..Self::default() };
        let mut open_moves = 1_usize;
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix(']') {
                (open_moves, rest) = (open_moves.checked_sub(1)?, after);
            } else {
                let inner = rest.strip_prefix('[')?;
                let next_bracket = inner.find(['[', ']'])?;
                if inner.starts_with("Move:") && inner[..next_bracket].ends_with(LIST) {
                    (open_moves, rest) = (open_moves + 1, &inner[next_bracket..]);
                } else {
                    let end = closing_bracket(inner)?;
                    line.actions.push(Action::parse(&inner[..end])?);
                    rest = &inner[end + 1..];
                }
            }
            rest = rest.trim_start_matches(',');
        }
        (open_moves == 0).then_some(line)
    }

    /// The action that the player chose, from which the others follow.
    pub fn decision(&self) -> Option<&Action> {
        self.actions.iter().find(|action| action.is("decision"))
    }

    fn forfeit(player: usize) -> Self {
        let action = Action::new("Forfeit").with("player", format!("P{player}")).with("decision", true);
        Self { mover: player, actions: vec![action], ..Self::default() }
    }

    fn forfeiter(&self) -> Option<usize> {
        let forfeit = self.actions.iter().find(|action| action.name == "Forfeit")?;
        Some(forfeit.text("player")?.trim_start_matches('P').parse().unwrap_or(self.mover))
    }
}

/// A note's text may have brackets of its own.
fn closing_bracket(inner: &str) -> Option<usize> {
    let mut depth = 1;
    inner.bytes().position(|byte| {
        depth += i64::from(byte == b'[') - i64::from(byte == b']');
        depth == 0
    })
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "[Move:mover={}", self.mover)?;
        for (field, site) in ["from", "to"].into_iter().zip(self.sites) {
            site.map_or(Ok(()), |site| write!(out, ",{field}={site}"))?;
        }
        write!(out, ",actions={}]", Vec::from_iter(self.actions.iter().map(Action::to_string)).join(","))
    }
}
