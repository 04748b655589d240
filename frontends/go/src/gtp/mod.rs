//! `examples/Go.lud` behind the Go Text Protocol, version 2.

mod clock;
mod table;

use std::path::Path;
use std::time::Duration;

use clock::Clock;
use ludc_library::{Refusal, loading};
pub use table::Table;

use crate::goban::{self, BLACK, HANDICAP, SIZE, WHITE};
use crate::sgf;
use crate::transcript::Transcript;

pub const LONGEST_LINE: u64 = 1 << 16;
const COMMANDS: &str = "protocol_version name version known_command list_commands quit boardsize clear_board komi play \
    genmove fixed_handicap place_free_handicap set_free_handicap undo time_settings time_left loadsgf reg_genmove \
    showboard final_status_list final_score captures is_legal list_stones printsgf";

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

fn number<T: std::str::FromStr>(word: &str) -> Outcome<T> {
    word.parse().map_err(|_| syntax_error())
}

fn colour(word: &str) -> Outcome<usize> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(BLACK),
        "w" | "white" => Ok(WHITE),
        _ => Err(syntax_error()),
    }
}

/// Controllers send fractions too, and a negative time once it has run out.
fn seconds(word: &str) -> Outcome<Duration> {
    let seconds = word.parse().ok().filter(|seconds: &f64| seconds.is_finite()).ok_or_else(syntax_error)?;
    Ok(Duration::from_secs_f64(seconds.clamp(0.0, u32::MAX.into())))
}

impl Table {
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
            Err(refusal) => format!("?{id} {}\n\n", refusal.to_string().replace(char::is_control, " ")),
        };
        Some(Reply { text, is_last: words == ["quit"] })
    }

    fn answer(&mut self, words: &[&str]) -> Outcome<String> {
        let size = self.game.size;
        let point = |word: &str| goban::named(word, size).ok_or_else(|| Refusal::new("illegal move"));
        let is_known = |name: &str| COMMANDS.split_whitespace().any(|known| known == name);
        let names = |sites: Vec<usize>, between: &str| {
            sites.into_iter().map(|site| goban::name(Some(site), size)).collect::<Vec<_>>().join(between)
        };
        let decision = |chosen: Option<_>| chosen.map_or("resign".to_owned(), |point| goban::name(point, size));
        match *words {
            ["protocol_version"] => return Ok("2".to_owned()),
            ["name"] => return Ok("ludc".to_owned()),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ["known_command", name] => return Ok(is_known(name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.split_whitespace().collect::<Vec<_>>().join("\n")),
            ["quit"] => {}
            ["boardsize", wanted] if self.offers(SIZE, number(wanted)?) => self.clear(number(wanted)?)?,
            ["boardsize", _] => return Err(Refusal::new("unacceptable size")),
            ["clear_board"] => self.clear(size)?,
            ["komi", points] => {
                let komi = points.parse().ok().filter(|komi: &f64| komi.is_finite()).ok_or_else(syntax_error)?;
                self.take_up(Transcript { komi, ..self.game.clone() })?;
            }
            ["fixed_handicap" | "place_free_handicap" | "set_free_handicap", _, ..]
                if !self.stones(|_| true)?.is_empty() =>
            {
                return Err(Refusal::new("board not empty"));
            }
            [command @ ("fixed_handicap" | "place_free_handicap"), count] => {
                let count = number(count)?;
                if !(2..size * size).contains(&count) || (command == "fixed_handicap" && !self.offers(HANDICAP, count))
                {
                    return Err(Refusal::new("invalid number of stones"));
                }
                let sites = self.choose_handicap(count)?;
                self.give_handicap(&sites)?;
                return Ok(names(sites, " "));
            }
            ["set_free_handicap", ref vertices @ ..] => self.give_handicap(&handicap_sites(vertices, size)?)?,
            ["time_settings", main_time, period, stones] => {
                self.clocks = [Clock::new(seconds(main_time)?, (seconds(period)?, number(stones)?)); 2];
            }
            ["time_left", who, time, stones] => self.clocks[colour(who)? - 1].set(seconds(time)?, number(stones)?),
            // GTP has no quotes, but people's folders have spaces.
            ["loadsgf", ref path @ .., before] if !path.is_empty() && number::<usize>(before).is_ok() => {
                self.load(&path.join(" "), number::<usize>(before)?.saturating_sub(1))?;
            }
            ["loadsgf", _, ..] => self.load(&words[1..].join(" "), usize::MAX)?,
            ["play", who, at] => self.play(colour(who)?, point(at)?)?,
            ["is_legal", who, at] => {
                let (who, at) = (colour(who)?, point(at)?);
                return Ok(
                    u8::from(self.trying(|table| Ok(goban::place(&mut table.state, who, at).is_ok()))?).to_string()
                );
            }
            ["genmove", who] => return Ok(decision(self.generate(colour(who)?)?)),
            ["reg_genmove", who] => return Ok(decision(self.choose(colour(who)?)?)),
            ["undo"] => self.undo()?,
            ["showboard"] => return self.board(),
            ["printsgf"] => return Ok(sgf::write(&self.game).trim_end().to_owned()),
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
            ["final_score"] => return self.final_score(),
            [name, ..] if is_known(name) => return Err(syntax_error()),
            _ => return Err(Refusal::new("unknown command")),
        }
        Ok(String::new())
    }

    /// Takes up a record, as far as its first so many moves.
    fn load(&mut self, file: &str, moves: usize) -> Outcome {
        let mut load = || {
            let bytes = loading::read_saved(Path::new(file)).map_err(|error| Refusal::new(error.to_string()))?;
            let (mut game, _) = sgf::read(&bytes)?;
            game.truncate(moves);
            self.take_up(game)
        };
        load().map_err(|reason| Refusal::new(format!("cannot load file: {reason}")))
    }
}

/// They must be different points, at least two, and leave one free.
fn handicap_sites(vertices: &[&str], size: usize) -> Outcome<Vec<usize>> {
    let mut sites = Vec::from_iter(vertices.iter().filter_map(|vertex| goban::named(vertex, size)?));
    sites.sort_unstable();
    sites.dedup();
    let is_sound = sites.len() == vertices.len() && (2..size * size).contains(&sites.len());
    is_sound.then_some(sites).ok_or_else(|| Refusal::new("bad vertex list"))
}
