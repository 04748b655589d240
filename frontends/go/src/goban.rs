//! A game's moves and positions in Go's own terms: points, stones and the score.

use ludc_library::internals::{GameInternals, MoveInternals, StateInternals};
use ludc_library::notation::unpacked;
use ludc_library::parts::{MoveKind, Selection, View};
use ludc_library::{Error, Game, Move, State};

pub const BLACK: usize = 1;
pub const WHITE: usize = 2;
/// Scores are kept in halves.
pub const POINT: f64 = 2.0;
pub const SIZE: &str = "Board Size";
pub const HANDICAP: &str = "Handicap";
pub const KOMI: &str = "Komi";
pub const PLAY_OUTS: &str = "Play-outs";
pub const ACCEPT: &str = "propose this score";
pub const PLAY_ON: &str = "propose to play on";
const COLUMNS: &str = "ABCDEFGHJKLMNOPQRSTUVWXYZ";

/// A site, or `None` for a pass.
pub type Point = Option<usize>;

pub fn is_asked_for(game: &Game) -> bool {
    let mut items = game.lowered().metadata.iter().flat_map(|metadata| metadata.children());
    game.players() == 2 && items.any(|item| item.head() == Some("goban"))
}

pub fn size(game: &Game) -> usize {
    let board = &game.lowered().rules.equipment.board;
    board.sites(board.default_type()).len().isqrt().max(1)
}

/// The item in force of an option whose items are numbers.
pub fn setting(game: &Game, option: &str) -> f64 {
    let group = game.lowered().options.iter().find(|group| group.category == option);
    group.and_then(|group| group.items.get(group.chosen)?.parse().ok()).unwrap_or(0.0)
}

pub fn selection(options: Vec<String>) -> Selection {
    Selection { options, ..Selection::default() }
}

pub fn side(colour: usize) -> &'static str {
    if colour == BLACK { "Black" } else { "White" }
}

pub fn colour_of(game: &Game, piece: usize) -> usize {
    game.lowered().rules.equipment.pieces[piece].owner
}

/// As Go players write it, with no column I.
pub fn name(point: Point, size: usize) -> String {
    let column = |site: usize| COLUMNS.chars().nth(site % size).unwrap_or('?');
    point.map_or("pass".to_owned(), |site| format!("{}{}", column(site), site / size + 1))
}

/// `I5`, as every other game would write the ninth column, becomes `J5`. Other text stays as it is.
pub fn without_column_i(written: &str) -> String {
    let column = match written.as_bytes() {
        [letter @ b'A'..=b'Z', b'0'..=b'9', ..] => COLUMNS.chars().nth(usize::from(letter - b'A')),
        _ => None,
    };
    column.map_or_else(|| written.to_owned(), |column| format!("{column}{}", &written[1..]))
}

pub fn named(text: &str, size: usize) -> Option<Point> {
    (0..size * size).map(Some).chain([None]).find(|&point| name(point, size).eq_ignore_ascii_case(text))
}

/// Where a move puts a stone, unless it is neither that nor a pass.
pub fn point_of(played: Move) -> Option<Point> {
    match played.label().move_kind() {
        MoveKind::Piece => Some(unpacked(played.label().to).map(|(_, site)| site)),
        MoveKind::Pass => Some(None),
        _ => None,
    }
}

/// The site that any move is about.
pub fn site_of(played: Move) -> Option<usize> {
    unpacked(played.sites()?[1]).map(|(_, site)| site)
}

/// The proposal that is written so, if it is legal.
pub fn proposal(state: &State, written: &str) -> Option<Move> {
    state.legal_moves().iter().copied().find(|&legal| legal.sites().is_none() && state.describe(legal) == written)
}

pub fn move_to(state: &State, point: Point) -> Option<Move> {
    state.legal_moves().iter().copied().find(|&legal| point_of(legal) == Some(point))
}

/// The stones and passes so far, each with its colour.
pub fn record(state: &State) -> Vec<(usize, Point)> {
    state.history().filter_map(|(colour, played)| Some((colour, point_of(played)?))).collect()
}

pub fn is_marking(state: &State) -> bool {
    proposal(state, ACCEPT).is_some()
}

pub fn pass_to_the_count(state: &mut State) -> Result<(), Error> {
    while let Some(pass) = move_to(state, None) {
        state.play(pass)?;
    }
    Ok(())
}

/// Plays for either colour, after whatever passes it takes to give that colour the turn.
pub fn place(state: &mut State, colour: usize, point: Point) -> Result<(), Error> {
    // A pass may end play, and then it has to be taken up again.
    const MOST_STEPS: usize = 4;
    let before = state.history().count();
    for _ in 0..MOST_STEPS {
        let is_ready = state.mover() == Some(colour) && !is_marking(state);
        let Some(next) = proposal(state, PLAY_ON).or(move_to(state, point.filter(|_| is_ready))) else { break };
        state.play(next)?;
        if is_ready {
            return Ok(());
        }
    }
    while state.history().count() > before && state.undo() {}
    Err(Error::Move(format!("{} is not a legal move", name(point, size(state.game())))))
}

#[derive(Clone, Copy)]
pub struct Stone {
    pub site: usize,
    pub colour: usize,
    pub is_dead: bool,
}

pub fn stones(state: &mut State) -> Result<Vec<Stone>, Error> {
    let view = state.view()?;
    Ok(stones_of(state.game(), &view).collect())
}

pub fn stones_of(game: &Game, view: &View) -> impl Iterator<Item = Stone> {
    view.sites.iter().filter_map(|(_, site, levels)| {
        let (site, top) = (*site, levels.last()?);
        Some(Stone { site, colour: colour_of(game, top.piece), is_dead: top.state != 0 })
    })
}

/// The point at which the last move took a lone stone, if the mover may not take back there.
pub fn ko(state: &mut State) -> Result<Option<usize>, Error> {
    let (Some(Some(last)), Some(mover)) = (state.last_move().and_then(point_of), state.mover()) else {
        return Ok(None);
    };
    let (now, size, mut earlier) = (stones(state)?, size(state.game()), state.clone());
    earlier.undo();
    let colour_at = |site: usize| now.iter().find(|stone| stone.site == site).map(|stone| stone.colour);
    let taken: Vec<usize> =
        stones(&mut earlier)?.iter().map(|stone| stone.site).filter(|&site| colour_at(site).is_none()).collect();
    let is_beside = |site: &usize| (site / size).abs_diff(last / size) + (site % size).abs_diff(last % size) == 1;
    let [point] = taken[..] else { return Ok(None) };
    let is_hemmed_in = (0..size * size).filter(is_beside).all(|site| site == point || colour_at(site) == Some(mover));
    Ok(Some(point).filter(|&point| is_hemmed_in && move_to(state, Some(point)).is_none()))
}

/// Marks the groups of these stones as dead.
pub fn mark_dead(state: &mut State, dead: &[usize]) -> Result<(), Error> {
    for &site in dead {
        if stones(state)?.iter().any(|stone| stone.site == site && !stone.is_dead) {
            state.play(state.find_move(&site.to_string())?)?;
        }
    }
    Ok(())
}

/// By how many points Black is ahead.
pub fn lead(state: &mut State) -> Result<f64, Error> {
    let scores = state.scores()?;
    Ok((f64::from(scores[BLACK - 1]) - f64::from(scores[WHITE - 1])) / POINT)
}

/// `B+4.5`, `W+9.0`, or `0` for a draw.
pub fn result(lead: f64) -> String {
    // A komi such as 6.3 would otherwise show the error of its subtraction.
    let lead = (lead * 1e6).round() / 1e6;
    if lead == 0.0 { "0".to_owned() } else { format!("{}+{:?}", if lead > 0.0 { 'B' } else { 'W' }, lead.abs()) }
}
