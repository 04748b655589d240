//! Sites along a track.

use ludc_ir::Table;

use crate::equipment::Track;
use crate::ludemes::players::PlayerRef;
use crate::ludemes::prelude::*;

/// Runs `body` on the track that `choose` picks for a player, or gives `otherwise`.
pub fn on_track<T: Typed>(
    cx: &Lowering,
    player: &Int,
    otherwise: &T,
    choose: impl Fn(&[Track], usize) -> Option<usize>,
    mut body: impl FnMut(usize) -> T,
) -> T {
    let mut case = |player| match choose(&cx.equipment.tracks, player) {
        Some(track) if !cx.equipment.tracks[track].steps.is_empty() => body(track),
        _ => otherwise.clone(),
    };
    let of_nobody =
        if player.as_int().is_some_and(|player| player >= 0) { otherwise.clone() } else { case(usize::MAX) };
    cx.code.cases(player, cx.equipment.shared() + 1, of_nobody, case)
}

/// Whether a piece's site is too little to tell how far along the track it is.
fn needs_tally(cx: &Lowering, track: usize) -> bool {
    !cx.equipment.tracks[track].looped && cx.pieces.tracks.tally(track).is_some()
}

/// The step that the player's piece on a site has reached, or else the track's length.
fn step_reached(cx: &Lowering, track: usize, player: &Int, site: &Int) -> Int {
    if !needs_tally(cx, track) {
        return cx.tables.step_on(track, site);
    }
    let (length, height) = (cx.equipment.tracks[track].steps.len(), cx.pieces.height(None, site));
    let piece = cx.code.block(|found| {
        let own = cx.code.range("level", 0, height, |level| {
            cx.pieces
                .who_at(None, site, level)
                .equals(player)
                .then(found.break_with(cx.pieces.what_at(None, site, level)))
        });
        own.giving(cx.pieces.what(None, site))
    });
    cx.code.bind("piece", piece, |piece| {
        let held = cx.pieces.tracks.step_holding(track, piece, site);
        let held = cx.code.bind("step", held, |step| step.less(0).choose(Int::from(length), step));
        piece.equals(0).choose(cx.tables.step_on(track, site), held).max(site.less(0).choose(Int::from(length), 0))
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
    cx: &Lowering,
    /// `(from)` if left out.
    #[named]
    from: Option<Int>,
    /// Whose track; the mover's if left out.
    player: Option<PlayerRef>,
    /// Part of the track's name.
    name: Option<String>,
    #[named] steps: Int,
) -> Int {
    let (player, name) = (player.map_or(cx.scope.mover(), |player| player.index.clone()), name.as_deref());
    let choose = |tracks: &[Track], player| {
        let anybodys = || tracks.iter().position(|track| name.is_some_and(|name| track.name.contains(name)));
        own_track_named(tracks, player, name).or_else(anybodys).or_else(|| own_track(tracks, player))
    };
    cx.code.bind_all(
        "along",
        [from.unwrap_or(cx.scope.get(Register::From)), steps.max(0), player],
        |[from, steps, player]| {
            on_track(cx, player, &(-1).into(), choose, |track| {
                let (step, sites) = (step_reached(cx, track, player, from).plus(steps), cx.tables.sites_along(track));
                let track = &cx.equipment.tracks[track].steps;
                let length = track.len();
                if track[length - 1].next == -1 {
                    return sites.at(step);
                }
                if (0..length).all(|at| track[at].next == track[(at + 1) % length].site) {
                    return sites.at(step.modulo(length));
                }
                let nexts = Table::of_ints("track_next", track.iter().map(|step| step.next), -1);
                cx.code.bind("step", step, |step| {
                    step.less(length).choose(sites.at(step), nexts.at(step.minus(1).modulo(length)))
                })
            })
        },
    )
}

/// Runs `body` on the track that fits a name and an owner, or else on the first.
fn on_fitting_track(
    cx: &Lowering,
    player: Option<PlayerRef>,
    name: Option<String>,
    body: impl FnMut(usize) -> Int,
) -> Int {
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
fn end_site(cx: &Lowering, player: Option<PlayerRef>, name: Option<String>) -> Int {
    on_fitting_track(cx, player, name, |track| {
        cx.equipment.tracks[track].steps.last().map_or(-1, |step| step.site).into()
    })
}

/// Runs `body` on each site of a track, once round from the site `from`, or from its start if that is -1.
pub fn once_round(cx: &Lowering, track: usize, from: &Int, body: impl FnOnce(&Int) -> Statement) -> Statement {
    let (length, sites) = (cx.equipment.tracks[track].steps.len(), cx.tables.sites_along(track));
    let start = from.equals(-1).choose(0, cx.tables.step_on(track, from));
    cx.code.bind("start", start, |start| {
        start.less(length).then(
            cx.code.range("step", start, start.plus(length), |step| {
                cx.code.bind("site", sites.at(step.modulo(length)), body)
            }),
        )
    })
}

/// The first site of a track, as `(to)`, that passes a test; -1 if none does.
#[ludeme("trackSite FirstSite")]
fn first_site(
    cx: &Lowering,
    player: Option<PlayerRef>,
    name: Option<String>,
    /// The site at which the search starts. It goes on from the track's start once it has reached the end.
    #[named]
    from: Option<Int>,
    #[named("if")] condition: Option<Lazy<Bool>>,
) -> Int {
    cx.code.bind("from", from.unwrap_or((-1).into()), |from| {
        on_fitting_track(cx, player, name, |track| {
            cx.code.block(|found| {
                let search = once_round(cx, track, from, |to| {
                    cx.holds(&[(Register::To, to)], &condition).then(found.break_with(to))
                });
                search.giving(-1)
            })
        })
    })
}

/// How many steps lead along a track from one site to another, or -1.
#[ludeme("count StepsOnTrack")]
fn steps_between(cx: &Lowering, player: Option<PlayerRef>, name: Option<String>, from: Int, to: Int) -> Int {
    let choose = |tracks: &[Track], player| {
        own_track_named(tracks, player, name.as_deref()).or_else(|| own_track(tracks, player))
    };
    let player = player.map_or(cx.scope.mover(), |player| player.index.clone());
    cx.code.bind_all("along", [from, to, player], |[from, to, player]| {
        on_track(cx, player, &(-1).into(), choose, |track| {
            let (length, sites, wraps) =
                (cx.equipment.tracks[track].steps.len(), cx.tables.sites_along(track), !needs_tally(cx, track));
            let start = step_reached(cx, track, player, from);
            cx.code.bind("start", start, |start| {
                cx.code.block(|found| {
                    let end = if wraps { start.plus(length) } else { length.into() };
                    let search = cx.code.range("step", start, end, |step| {
                        sites.at(step.modulo(length)).equals(to).then(found.break_with(step.minus(start)))
                    });
                    search.giving(-1)
                })
            })
        })
    })
}
