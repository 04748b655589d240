//! Paths that pieces follow, listed site by site or described as in `"0,E,N,W"`.

use ludc_board::{Board, Direction, Relation, Sites};
use ludc_grammar::{Code, Diagnostic, Origin, nearest};
use rustc_hash::FxHashSet;

use super::Context;
use crate::signature::kind;

/// The most steps in one track.
pub const MAX_TRACK_STEPS: usize = 20_000;

const OFF: i32 = -1;
const END: i32 = -2;

/// A track as it is declared.
pub struct TrackPlan {
    pub name: String,
    pub route: Route,
    pub owner: usize,
    pub looped: bool,
    pub directed: bool,
    pub origin: Origin,
    pub route_origin: Origin,
}

kind!(TrackPlan, "a `(track …)`");

pub enum Route {
    Sites(Vec<i32>),
    Described(String),
}

#[derive(Clone, Debug)]
pub struct Track {
    pub name: String,
    /// 0 if it is everyone's.
    pub owner: usize,
    pub looped: bool,
    /// Whether it comes back to a site. Ludii does not look when the track has a bump.
    pub has_internal_loop: bool,
    /// At least two.
    pub steps: Vec<TrackStep>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrackStep {
    /// A site of the board or of a hand, or `End`.
    pub site: i32,
    /// The next step's site, or `Off`.
    pub next: i32,
    /// The site of the step before, or `Off`. A directed track has it only at its ends.
    pub previous: i32,
    /// How many more times the site was listed, running.
    pub bump: usize,
}

impl TrackPlan {
    pub(super) fn lay(self, cx: &Context, board: &Board) -> Option<Track> {
        cx.limits.check().ok()?;
        let origin = self.route_origin;
        let track = self.try_lay(board).map_err(|error| cx.diagnostics.report_at(origin, *error)).ok()?;
        cx.limits.count_work(track.steps.len()).ok()?;
        Some(track)
    }

    fn try_lay(self, board: &Board) -> Result<Track, Box<Diagnostic>> {
        let sites = match self.route {
            Route::Sites(sites) => sites,
            Route::Described(text) => follow(&text, board.sites(board.default_type()))?,
        };
        let runs: Vec<&[i32]> = sites.chunk_by(|a, b| a == b).collect();
        if runs.len() < 2 {
            return Err(invalid("a track needs at least two sites".to_owned()).into());
        }
        let last = runs.len() - 1;
        let beyond = |index: usize| if self.looped { runs[index][0] } else { OFF };
        let step = |(index, run): (usize, &&[i32])| TrackStep {
            site: run[0],
            next: if index == last { beyond(0) } else { runs[index + 1][0] },
            previous: match index {
                0 => beyond(last),
                _ if self.directed && index < last => OFF,
                _ => runs[index - 1][0],
            },
            bump: run.len() - 1,
        };
        let steps = runs.iter().enumerate().map(step).collect();
        let has_internal_loop = runs.len() == sites.len() && sites.iter().collect::<FxHashSet<_>>().len() < sites.len();
        let Self { name, owner, looped, origin, .. } = self;
        Ok(Track { name, owner, looped, has_internal_loop, steps, origin })
    }
}

/// Each part is a site, `End`, or a heading with the most steps to take in it.
fn follow(text: &str, board: &Sites) -> Result<Vec<i32>, Box<Diagnostic>> {
    let (mut sites, mut here) = (Vec::new(), None);
    for part in text.trim_end_matches(',').split(',') {
        let (heading, digits) = part.split_at(part.find(|letter: char| letter.is_ascii_digit()).unwrap_or(part.len()));
        let number: Option<u32> = digits.parse().ok().filter(|&number| number <= i32::MAX as u32);
        match (heading, number, here) {
            ("", Some(site), _) => {
                sites.push(site as i32);
                here = Some(site as usize).filter(|&site| site < board.len());
            }
            _ if sites.is_empty() => {
                return Err(malformed(format!("a track starts with a site's number, not `{part}`")));
            }
            _ if part == "End" => sites.push(END),
            _ if part.is_empty() || (number.is_none() && !digits.is_empty()) => {
                return Err(malformed(format!("`{part}` is not a step of a track")));
            }
            (_, _, None) => return Err(malformed(format!("the track cannot go `{part}` from a site off the board"))),
            (_, count, Some(from)) => {
                for radial in board.radials(from, find_heading(heading, board)?) {
                    for &site in radial[1..].iter().take(count.map_or(usize::MAX, |count| count as usize)) {
                        sites.push(site as i32);
                        here = Some(site);
                    }
                }
            }
        }
        if sites.len() > MAX_TRACK_STEPS {
            let message = format!("the track exceeds the limit of {MAX_TRACK_STEPS} steps");
            return Err(Diagnostic::error(Code::LimitExceeded, message).into());
        }
    }
    Ok(sites)
}

fn find_heading(name: &str, board: &Sites) -> Result<Direction, Box<Diagnostic>> {
    let supported = board.supported_directions(Relation::All);
    Direction::from_name(name).filter(|heading| supported.contains(heading)).ok_or_else(|| {
        let names: Vec<&str> = supported.iter().map(|heading| heading.name()).collect();
        let help = match nearest(name, names.iter().copied()) {
            _ if name.trim() != name => "write a track without spaces".to_owned(),
            Some(guess) => format!("did you mean `{guess}`?"),
            None => format!("this board has the directions {}", names.join(", ")),
        };
        invalid(format!("the track goes `{name}`, which is not a direction on this board")).help(help).into()
    })
}

fn invalid(message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, message)
}

fn malformed(message: String) -> Box<Diagnostic> {
    invalid(message).help("a track is written as in `\"0,E,N2,W,End\"`").into()
}
