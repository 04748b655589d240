//! Sites along a track.

use ludc_ir::{IntTable, Table};

use crate::equipment::Track;
use crate::ludemes::players::PlayerRef;
use crate::ludemes::prelude::*;

/// `End` is the lowest number that a track may hold.
const END: i32 = -2;

/// Runs `body` on the track that `choose` picks for a player, or gives `otherwise`.
pub fn on_track(
    cx: &mut Lowering,
    player: &Expr,
    otherwise: &Expr,
    choose: impl Fn(&[Track], usize) -> Option<usize>,
    mut body: impl FnMut(&mut Lowering, usize) -> Expr,
) -> Expr {
    let mut case = |cx: &mut Lowering, player| match choose(&cx.equipment.tracks, player) {
        Some(track) if !cx.equipment.tracks[track].steps.is_empty() => body(cx, track),
        _ => otherwise.clone(),
    };
    let of_nobody =
        if player.as_int().is_some_and(|player| player >= 0) { otherwise.clone() } else { case(cx, usize::MAX) };
    cx.cases(player, cx.shared() + 1, of_nobody, case)
}

/// By step, the site.
fn sites_along(cx: &mut Lowering, track: usize) -> Table<IntTable> {
    cx.cached(("sites along", track), |cx| {
        Table::of_ints("track", cx.equipment.tracks[track].steps.iter().map(|step| step.site), -1)
    })
}

/// The first step that is on a site, or else the track's length.
fn step_on(cx: &mut Lowering, track: usize, site: &Expr) -> Expr {
    let (table, lowest) = cx.cached(("steps by site", track), |cx| {
        let steps = &cx.equipment.tracks[track].steps;
        let lowest = if steps.iter().any(|step| step.site < 0) { END } else { 0 };
        let mut firsts = vec![steps.len() as i32; cx.equipment.total_sites + -lowest as usize];
        for (index, step) in steps.iter().enumerate().rev() {
            if let Some(first) = firsts.get_mut(step.site.wrapping_sub(lowest) as usize) {
                *first = index as i32;
            }
        }
        (Table::of_ints("step_on", firsts, steps.len() as i32), lowest)
    });
    table.at(site.minus(lowest))
}

/// Whether a piece's site is too little to tell how far along the track it is.
fn needs_tally(cx: &mut Lowering, track: usize) -> bool {
    !cx.equipment.tracks[track].looped && cx.track_tally(track).is_some()
}

/// The step that the player's piece on a site has reached, or else the track's length.
fn step_reached(cx: &mut Lowering, track: usize, player: &Expr, site: &Expr) -> Expr {
    if !needs_tally(cx, track) {
        return step_on(cx, track, site);
    }
    let (length, height) = (cx.equipment.tracks[track].steps.len(), cx.height(None, site));
    let piece = cx.block(|cx, found| {
        let own = cx.range("level", 0, height, |cx, level| {
            cx.who_at(None, site, level).equals(player).then(found.break_with(cx.what_at(None, site, level)))
        });
        Expr::seq([own, cx.what(None, site)])
    });
    cx.bind("piece", piece, |cx, piece| {
        let held = cx.step_holding(track, piece, site);
        let held = cx.bind("step", held, |_, step| step.less(0).choose(length, step));
        piece.equals(0).choose(step_on(cx, track, site), held).max(site.less(0).choose(length, 0))
    })
}

/// A player's first track, or else the first that is nobody's.
fn own_track(tracks: &[Track], player: usize) -> Option<usize> {
    [player, 0].into_iter().find_map(|owner| tracks.iter().position(|track| track.owner == owner))
}

fn own_track_named(tracks: &[Track], player: usize, name: Option<&str>) -> Option<usize> {
    tracks.iter().position(|track| track.owner == player && name.is_some_and(|name| track.name.contains(name)))
}

/// The site that is some steps further along a track. Past the end of one that does not loop, it is -1.
///
/// ```lud
/// (move (from) (to (trackSite Move steps:(count Pips))))
/// ```
#[ludeme("trackSite Move")]
fn further_along(
    cx: &mut Lowering,
    /// `(from)` if left out.
    #[named]
    from: Option<Int>,
    /// Whose track; the mover's if left out.
    player: Option<PlayerRef>,
    /// Part of the track's name.
    name: Option<String>,
    #[named] steps: Int,
) -> Int {
    let (player, name) = (player.map_or(cx.mover(), |player| player.index.clone()), name.as_deref());
    let choose = |tracks: &[Track], player| {
        let anybodys = || tracks.iter().position(|track| name.is_some_and(|name| track.name.contains(name)));
        own_track_named(tracks, player, name).or_else(anybodys).or_else(|| own_track(tracks, player))
    };
    cx.bind_all("along", [from.unwrap_or(cx.get(Register::From)), steps.max(0), player], |cx, [from, steps, player]| {
        on_track(cx, player, &(-1).into(), choose, |cx, track| {
            let (step, sites) = (step_reached(cx, track, player, from).plus(steps), sites_along(cx, track));
            let track = &cx.equipment.tracks[track].steps;
            let length = track.len();
            if track[length - 1].next == -1 {
                return sites.at(step);
            }
            if (0..length).all(|at| track[at].next == track[(at + 1) % length].site) {
                return sites.at(step.modulo(length));
            }
            let nexts = Table::of_ints("track_next", track.iter().map(|step| step.next), -1);
            cx.bind("step", step, |_, step| {
                step.less(length).choose(sites.at(step), nexts.at(step.minus(1).modulo(length)))
            })
        })
    })
}

/// Runs `body` on the track that fits a name and an owner, or else on the first.
fn on_fitting_track(
    cx: &mut Lowering,
    player: Option<PlayerRef>,
    name: Option<String>,
    body: impl FnMut(&mut Lowering, usize) -> Expr,
) -> Expr {
    let choose = |tracks: &[Track], player: usize| {
        let fits = |track: &Track| match &name {
            Some(name) => track.name.contains(name) && (player == 0 || track.owner == player),
            None => track.owner == player || track.owner == 0,
        };
        tracks.iter().position(fits).or((!tracks.is_empty()).then_some(0))
    };
    on_track(cx, &player.map_or(0.into(), |player| player.index.clone()), &(-1).into(), choose, body)
}

/// The last site of a track.
#[ludeme("trackSite EndSite")]
fn end_site(cx: &mut Lowering, player: Option<PlayerRef>, name: Option<String>) -> Int {
    on_fitting_track(cx, player, name, |cx, track| {
        cx.equipment.tracks[track].steps.last().map_or(-1, |step| step.site).into()
    })
}

/// Runs `body` on each site of a track, once round from the site `from`, or from its start if that is -1.
pub fn once_round(
    cx: &mut Lowering,
    track: usize,
    from: &Expr,
    body: impl FnOnce(&mut Lowering, &Expr) -> Expr,
) -> Expr {
    let (length, sites) = (cx.equipment.tracks[track].steps.len(), sites_along(cx, track));
    let start = from.equals(-1).choose(0, step_on(cx, track, from));
    cx.bind("start", start, |cx, start| {
        start.less(length).then(
            cx.range("step", start, start.plus(length), |cx, step| {
                cx.bind("site", sites.at(step.modulo(length)), body)
            }),
        )
    })
}

/// The first site of a track, as `(to)`, that passes a test; -1 if none does.
#[ludeme("trackSite FirstSite")]
fn first_site(
    cx: &mut Lowering,
    player: Option<PlayerRef>,
    name: Option<String>,
    /// The site at which the search starts. It goes on from the track's start once it has reached the end.
    #[named]
    from: Option<Int>,
    #[named("if")] condition: Option<Lazy<Bool>>,
) -> Int {
    cx.bind("from", from.unwrap_or((-1).into()), |cx, from| {
        on_fitting_track(cx, player, name, |cx, track| {
            cx.block(|cx, found| {
                let search = once_round(cx, track, from, |cx, to| {
                    cx.holds(&[(Register::To, to)], &condition).then(found.break_with(to))
                });
                Expr::seq([search, (-1).into()])
            })
        })
    })
}

/// How many steps lead along a track from one site to another, or -1.
#[ludeme("count StepsOnTrack")]
fn steps_between(cx: &mut Lowering, player: Option<PlayerRef>, name: Option<String>, from: Int, to: Int) -> Int {
    let choose = |tracks: &[Track], player| {
        own_track_named(tracks, player, name.as_deref()).or_else(|| own_track(tracks, player))
    };
    let player = player.map_or(cx.mover(), |player| player.index.clone());
    cx.bind_all("along", [from, to, player], |cx, [from, to, player]| {
        on_track(cx, player, &(-1).into(), choose, |cx, track| {
            let (length, sites, wraps) =
                (cx.equipment.tracks[track].steps.len(), sites_along(cx, track), !needs_tally(cx, track));
            let start = step_reached(cx, track, player, from);
            cx.bind("start", start, |cx, start| {
                cx.block(|cx, found| {
                    let end = if wraps { start.plus(length) } else { length.into() };
                    let search = cx.range("step", start, end, |_, step| {
                        sites.at(step.modulo(length)).equals(to).then(found.break_with(step.minus(start)))
                    });
                    Expr::seq([search, (-1).into()])
                })
            })
        })
    })
}
