//! `examples/Go.lud` behind the Go Text Protocol, version 2.

use std::sync::atomic::AtomicBool;

use ludc_library::examples::GO;
use ludc_library::internals::{GameInternals, StateInternals};
use ludc_library::{Budget, Error, Game, Refusal, Settings, Source, State, Strategy};

use crate::adviser::Adviser;
use crate::goban::{self, BLACK, HANDICAP, KOMI, Point, SIZE, WHITE};
use crate::sgf;

pub const LONGEST_LINE: u64 = 1 << 16;
const COMMANDS: &str = "protocol_version name version known_command list_commands quit boardsize clear_board komi play \
    genmove fixed_handicap undo showboard final_status_list final_score captures is_legal list_stones printsgf";

pub struct Reply {
    /// With the empty line that ends it.
    pub text: String,
    /// Whether the controller has said `quit`.
    pub is_last: bool,
}

type Outcome<T = ()> = Result<T, Refusal>;

fn syntax_error() -> Refusal {
    Refusal::new("syntax error")
}

fn number(word: &str) -> Outcome<usize> {
    word.parse().map_err(|_| syntax_error())
}

fn colour(word: &str) -> Outcome<usize> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(BLACK),
        "w" | "white" => Ok(WHITE),
        _ => Err(syntax_error()),
    }
}

/// The board that a controller plays on.
pub struct Table {
    state: State,
    /// Any number. The game is played with the nearest that it offers, and the score is then put right.
    komi: f64,
    /// As they were asked for, without the passes that let one colour move twice.
    moves: Vec<(usize, Point)>,
    adviser: Option<Adviser>,
    budget: Budget,
    seed: u64,
    may_resign: bool,
}

impl Table {
    pub fn new(budget: Budget, seed: u64, may_resign: bool) -> Result<Self, Error> {
        let state = Game::compile(GO.text)?.start(0)?;
        let komi = goban::setting(state.game(), KOMI);
        Ok(Self { state, komi, moves: Vec::new(), adviser: None, budget, seed, may_resign })
    }

    /// The reply to a line, unless that is blank or a comment. `is_cut` says that it was over [`LONGEST_LINE`] bytes.
    pub fn reply(&mut self, line: &str, is_cut: bool) -> Option<Reply> {
        let line = line.replace('\t', " ").replace(char::is_control, "");
        let mut words: Vec<&str> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
        let id = if words.first()?.bytes().all(|digit| digit.is_ascii_digit()) { words.remove(0) } else { "" };
        let answer = if is_cut {
            Err(Refusal::new(format!("a line may have {LONGEST_LINE} bytes")))
        } else {
            self.answer(&words)
        };
        let text = match answer {
            Ok(answer) => format!("={id} {answer}\n\n"),
            Err(refusal) => format!("?{id} {refusal}\n\n"),
        };
        Some(Reply { text, is_last: words == ["quit"] })
    }

    fn answer(&mut self, words: &[&str]) -> Outcome<String> {
        let (size, handicap) = (goban::size(self.state.game()), goban::setting(self.state.game(), HANDICAP) as usize);
        let point = |word: &str| goban::named(word, size).ok_or_else(|| Refusal::new("illegal move"));
        let is_known = |name: &str| COMMANDS.split_whitespace().any(|known| known == name);
        let names = |sites: Vec<usize>, between: &str| {
            sites.into_iter().map(|site| goban::name(Some(site), size)).collect::<Vec<_>>().join(between)
        };
        match *words {
            ["protocol_version"] => return Ok("2".to_owned()),
            ["name"] => return Ok("ludc".to_owned()),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ["known_command", name] => return Ok(is_known(name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.split_whitespace().collect::<Vec<_>>().join("\n")),
            ["quit"] => {}
            ["boardsize", wanted] if !self.offered(SIZE).contains(&(number(wanted)? as f64)) => {
                return Err(Refusal::new("unacceptable size"));
            }
            ["boardsize", wanted] => self.set_up(number(wanted)?, 0, Vec::new())?,
            ["clear_board"] => self.set_up(size, 0, Vec::new())?,
            ["komi", points] => {
                self.komi = points.parse().ok().filter(|komi: &f64| komi.is_finite()).ok_or_else(syntax_error)?;
                self.set_up(size, handicap, self.moves.clone())?;
            }
            ["fixed_handicap", count] => return Ok(names(self.place_handicap(size, count)?, " ")),
            ["play", who, at] => self.play(colour(who)?, point(at)?)?,
            ["is_legal", who, at] => {
                let (who, at) = (colour(who)?, point(at)?);
                return Ok(
                    u8::from(self.trying(|table| Ok(goban::place(&mut table.state, who, at).is_ok()))?).to_string()
                );
            }
            ["genmove", who] => {
                return Ok(self.generate(colour(who)?)?.map_or("resign".to_owned(), |point| goban::name(point, size)));
            }
            ["undo"] => {
                let (_, earlier) = self.moves.split_last().ok_or_else(|| Refusal::new("cannot undo"))?;
                self.set_up(size, handicap, earlier.to_vec())?;
            }
            ["showboard"] => return self.board(size),
            ["printsgf"] => {
                return Ok(sgf::write(&mut self.state, &Default::default(), self.komi)?.trim_end().to_owned());
            }
            ["list_stones", who] => {
                let who = colour(who)?;
                return Ok(names(self.stones(|stone| stone.colour == who)?, " "));
            }
            ["captures", who] => return Ok(self.captures(colour(who)?)?.to_string()),
            ["final_status_list", "seki"] => {}
            ["final_status_list", status @ ("alive" | "dead")] => {
                return Ok(names(
                    self.finished(|table| table.stones(|stone| stone.is_dead == (status == "dead")))?,
                    "\n",
                ));
            }
            ["final_score"] => {
                let unplayed_komi = self.komi - goban::setting(self.state.game(), KOMI);
                return Ok(goban::result(self.finished(|table| Ok(goban::lead(&mut table.state)?))? - unplayed_komi));
            }
            [name, ..] if is_known(name) => return Err(syntax_error()),
            _ => return Err(Refusal::new("unknown command")),
        }
        Ok(String::new())
    }

    /// Gives the sites of the stones.
    fn place_handicap(&mut self, size: usize, count: &str) -> Outcome<Vec<usize>> {
        if !self.stones(|_| true)?.is_empty() {
            return Err(Refusal::new("board not empty"));
        }
        let count = number(count)?;
        if count == 0 || !self.offered(HANDICAP).contains(&(count as f64)) {
            return Err(Refusal::new("invalid number of stones"));
        }
        self.set_up(size, count, Vec::new())?;
        self.stones(|_| true)
    }

    /// Chooses a move for either colour and plays it, unless it resigns.
    fn generate(&mut self, colour: usize) -> Outcome<Option<Point>> {
        let advice = self.trying(|table| {
            // A pass that is taken back leaves this colour to move.
            goban::place(&mut table.state, colour, None)?;
            table.state.undo();
            let (adviser, state) = table.advised()?;
            Ok(adviser.advise(state, &AtomicBool::new(false))?)
        })?;
        if advice.is_hopeless && self.may_resign {
            return Ok(None);
        }
        self.play(colour, advice.point)?;
        Ok(Some(advice.point))
    }

    fn captures(&mut self, colour: usize) -> Outcome<f64> {
        self.trying(|table| {
            // While dead groups are marked the score is the whole count, and before that just the captures.
            if let Ok(resume) = table.state.find_move(goban::PLAY_ON) {
                table.state.play(resume)?;
            }
            Ok(f64::from(table.state.scores()?[colour - 1]) / goban::POINT)
        })
    }

    fn offered(&self, option: &str) -> Vec<f64> {
        let groups = self.state.game().lowered().options.iter().filter(|group| group.category == option);
        groups.flat_map(|group| &group.items).filter_map(|item| item.parse().ok()).collect()
    }

    fn set_up(&mut self, size: usize, handicap: usize, moves: Vec<(usize, Point)>) -> Outcome {
        let nearest =
            self.offered(KOMI).into_iter().min_by(|a, b| (a - self.komi).abs().total_cmp(&(b - self.komi).abs()));
        let selection = goban::selection(size, handicap, nearest.unwrap_or_default());
        if selection == *self.state.game().selection() {
            self.state.restart()?;
        } else {
            let settings = Settings { selection, ..Settings::default() };
            self.state = Game::from_source(Source::new("game", GO.text), &settings)?.start(0)?;
            self.adviser = None;
        }
        self.moves.clear();
        moves.into_iter().try_for_each(|(colour, point)| self.play(colour, point))
    }

    fn play(&mut self, colour: usize, point: Point) -> Outcome {
        goban::place(&mut self.state, colour, point).map_err(|_| Refusal::new("illegal move"))?;
        self.moves.push((colour, point));
        Ok(())
    }

    fn stones(&mut self, is_wanted: impl Fn(&goban::Stone) -> bool) -> Outcome<Vec<usize>> {
        Ok(goban::stones(&mut self.state)?.into_iter().filter(is_wanted).map(|stone| stone.site).collect())
    }

    fn board(&mut self, size: usize) -> Outcome<String> {
        let mut marks = vec![" ."; size * size];
        goban::stones(&mut self.state)?
            .iter()
            .for_each(|stone| marks[stone.site] = if stone.colour == BLACK { " X" } else { " O" });
        let rows =
            marks.chunks(size).enumerate().rev().map(|(row, marks)| format!("\n{:2}{}", row + 1, marks.concat()));
        let letters = (0..size).map(|column| format!(" {}", &goban::name(Some(column), size)[..1]));
        Ok(rows.chain(["\n  ".to_owned()]).chain(letters).collect())
    }

    fn advised(&mut self) -> Outcome<(&mut Adviser, &mut State)> {
        let adviser = self
            .adviser
            .take()
            .map_or_else(|| Adviser::new(self.state.game(), Strategy::Grave, self.budget, self.seed), Ok)?;
        Ok((self.adviser.insert(adviser), &mut self.state))
    }

    /// Takes back whatever `look` plays.
    fn trying<T>(&mut self, look: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let before = self.state.history().count();
        let seen = look(self);
        while self.state.history().count() > before && self.state.undo() {}
        seen
    }

    /// Looks at the game as if it ended now, with the dead groups marked.
    fn finished<T>(&mut self, look: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.trying(|table| {
            let (adviser, state) = table.advised()?;
            while let Some(pass) = goban::move_to(state, None) {
                state.play(pass)?;
            }
            let dead = adviser.dead(state, &AtomicBool::new(false))?;
            goban::mark_dead(state, &dead)?;
            look(table)
        })
    }
}
