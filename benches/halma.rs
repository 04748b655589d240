//! `ludc halma` against a plain three-ply player that minimises distance, with 100 seconds on the clock.
//!
//! The opponent and the referee are written here from the rules, so that they share nothing with `examples/Halma.lud`.

use std::process::Command;
use std::time::Instant;

const GAMES: u64 = 10;
const MOST_PLIES: usize = 600;
const OPENING_PLIES: usize = 6;
const WIN: i32 = 1_000_000;

/// 0 is empty, 1 is Black and 2 is White, row by row from the top left.
type Board = [u8; 256];

/// A square's distances along both axes from the corner of a side's camp.
fn from_corner(side: u8, square: usize) -> (usize, usize) {
    let turned = if side == 1 { square } else { 255 - square };
    (turned % 16, turned / 16)
}

fn in_camp(side: u8, square: usize) -> bool {
    let (x, y) = from_corner(side, square);
    x + y <= 5 && x < 5 && y < 5
}

fn beside(square: usize, reach: isize) -> impl Iterator<Item = usize> {
    let ways = (0..9).filter(|&way| way != 4).map(move |way| ((way % 3 - 1) * reach, (way / 3 - 1) * reach));
    let places = ways.map(move |(across, down)| (square as isize % 16 + across, square as isize / 16 + down));
    places.filter(|(x, y)| (0..16).contains(x) && (0..16).contains(y)).map(|(x, y)| (y * 16 + x) as usize)
}

fn legal_moves(board: &Board, side: u8) -> Vec<(usize, usize)> {
    let mut by_rule: [Vec<(usize, usize)>; 3] = Default::default();
    for from in (0..256).filter(|&from| board[from] == side) {
        let (mut ends, mut next) = (vec![from], 0);
        while let Some(&at) = ends.get(next) {
            let jumps: Vec<_> = beside(at, 2)
                .filter(|&to| board[to] == 0 && board[(at + to) / 2] != 0 && !ends.contains(&to))
                .collect();
            ends.extend(jumps);
            next += 1;
        }
        for to in ends.into_iter().skip(1).chain(beside(from, 1).filter(|&to| board[to] == 0)) {
            let ((x, y), (to_x, to_y)) = (from_corner(side, from), from_corner(side, to));
            match (in_camp(side, from), in_camp(side, to)) {
                (true, false) => by_rule[0].push((from, to)),
                (true, true) if to_x >= x && to_y >= y => by_rule[1].push((from, to)),
                (false, false) if !in_camp(3 - side, from) || in_camp(3 - side, to) => by_rule[2].push((from, to)),
                _ => {}
            }
        }
    }
    by_rule.into_iter().find(|moves| !moves.is_empty()).unwrap_or_default()
}

fn has_won(board: &Board, side: u8) -> bool {
    let goal = || (0..256).filter(|&square| in_camp(3 - side, square)).map(|square| board[square]);
    goal().all(|piece| piece != 0) && goal().any(|piece| piece == side)
}

fn distance(side: u8, square: usize) -> i32 {
    let (x, y) = from_corner(3 - side, square);
    (x + y) as i32
}

/// The most distance that the mover can gain on the other side in so many plies, and the move that does.
fn greedy(board: &mut Board, side: u8, plies: usize, enough: i32) -> (i32, Option<(usize, usize)>) {
    let gain = |(from, to)| distance(side, from) - distance(side, to);
    let (mut moves, mut best) = (legal_moves(board, side), None::<(i32, _)>);
    moves.sort_by_key(|&played| -gain(played));
    for (from, to) in moves {
        board.swap(from, to);
        let (gained, least) = (gain((from, to)), best.map_or(-2 * WIN, |best| best.0));
        let value = match plies {
            _ if in_camp(3 - side, to) && has_won(board, side) => WIN + plies as i32,
            1 => gained,
            _ => gained - greedy(board, 3 - side, plies - 1, gained - least).0,
        };
        board.swap(from, to);
        best = if value > least { Some((value, (from, to))) } else { best };
        if value >= enough {
            break;
        }
    }
    (best.map_or(0, |best| best.0), best.map(|best| best.1))
}

/// The wall clock is charged, which for one thread is never less than the processor's.
fn agent(board: &Board, side: u8, clock: &mut f64) -> Option<(usize, usize)> {
    let folder = tempfile::tempdir().unwrap();
    let rows = board.chunks(16).map(|row| row.iter().map(|&piece| ['.', 'B', 'W'][usize::from(piece)]).chain(['\n']));
    let input =
        format!("GAME\n{}\n{clock}\n{}", ["BLACK", "WHITE"][usize::from(side - 1)], String::from_iter(rows.flatten()));
    std::fs::write(folder.path().join("input.txt"), input).unwrap();
    let began = Instant::now();
    assert!(Command::new(env!("CARGO_BIN_EXE_ludc")).arg("halma").current_dir(&folder).status().unwrap().success());
    *clock -= began.elapsed().as_secs_f64();
    assert!(*clock > 0.0, "the agent overran its clock");
    let output = std::fs::read_to_string(folder.path().join("output.txt")).unwrap();
    let squares = output.split_whitespace().filter_map(|word| word.split_once(','));
    let squares: Vec<usize> =
        squares.map(|(x, y)| y.parse::<usize>().unwrap() * 16 + x.parse::<usize>().unwrap()).collect();
    squares.first().copied().zip(squares.last().copied())
}

fn main() {
    let mut wins = 0;
    for game in 0..GAMES {
        let mut board: Board =
            std::array::from_fn(|square| u8::from(in_camp(1, square)) + 2 * u8::from(in_camp(2, square)));
        let (own, mut clock) = (1 + (game % 2) as u8, 100.0);
        let ending = (0..MOST_PLIES).find_map(|ply| {
            let side = 1 + (ply % 2) as u8;
            let legal = legal_moves(&board, side);
            let played = match ply {
                ..OPENING_PLIES => Some(legal[(game as usize * 7 + 3) * (ply + 5) % legal.len()]),
                _ if side == own => agent(&board, side, &mut clock),
                _ => greedy(&mut board, side, 3, 4 * WIN).1,
            };
            assert!(played.map_or(legal.is_empty(), |played| legal.contains(&played)), "{played:?} is not legal");
            played.into_iter().for_each(|(from, to)| board.swap(from, to));
            has_won(&board, side).then_some((side == own, ply + 1))
        });
        wins += u64::from(ending.is_some_and(|(is_won, _)| is_won));
        let words = ending.map_or("unfinished".to_owned(), |(is_won, plies)| {
            format!("{} after {plies} plies", if is_won { "won" } else { "lost" })
        });
        println!("game {}: {words}, with {clock:.0} s left", game + 1);
    }
    println!("the agent won {wins} of {GAMES}");
}
