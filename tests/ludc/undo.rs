//! Undo gives back each position exactly, in games too long for all of them to be kept.

use std::hash::{DefaultHasher, Hash, Hasher};

use ludc::{Game, State};

use crate::support::{Folder, assert_has};

/// Some 2,000 legal moves, in pairs that are written alike. A die and other chance decide what they are and do.
const LARGE: &str = r#"(game "Large" (players 2)
    (equipment {(board (square 32)) (piece "Disc" Each) (dice d:6 num:1)})
    (rules
        (play (do (roll) next:(or
            (move Add (to (sites Empty)) (then (addScore Mover (count Pips))))
            (move Add (to (difference (sites Empty) (sites Row (count Pips))))
                (then (addScore Mover (value Random (range 1 1000))))))))
        (end (if (is Full) (byScore)))))"#;

fn fingerprint(state: &mut State) -> u64 {
    let mut hasher = DefaultHasher::new();
    (state.scores().unwrap(), state.mover(), state.legal_moves()).hash(&mut hasher);
    hasher.finish()
}

/// Plays so many moves, every third with a chosen throw. Gives the fingerprint of each position that it leaves.
fn play_on(state: &mut State, moves: usize) -> Vec<u64> {
    let step = |number: usize| {
        let (before, legal) = (fingerprint(state), state.legal_moves());
        let chosen = legal[number * 7919 % legal.len()];
        match number % 3 {
            0 => state.play_with_throw(chosen, &[(number % 5) as u32]).unwrap(),
            _ => state.play(chosen).unwrap(),
        }
        before
    };
    (0..moves).map(step).collect()
}

#[test]
fn undo_retraces_a_long_game_with_its_dice() {
    let mut state = Game::compile(LARGE).unwrap().start(7).unwrap();
    let mut trail = play_on(&mut state, 300);
    let (mut copy, written) = (state.clone(), state.moves_played());
    for _ in 0..170 {
        assert!(state.undo());
        assert_eq!(Some(fingerprint(&mut state)), trail.pop());
    }
    assert_eq!(state.moves_played(), written[..130]);

    // The dice that undo had to throw again are not left forced.
    let mut twin = state.clone();
    let onward = play_on(&mut state, 100);
    assert_eq!(onward, play_on(&mut twin, 100));
    trail.extend(onward);
    while state.undo() {
        assert_eq!(Some(fingerprint(&mut state)), trail.pop());
    }
    assert!(trail.is_empty() && copy.undo());
    assert_eq!(copy.moves_played(), written[..299]);
}

#[test]
fn the_moves_of_a_long_game_are_found_again() {
    let game = Game::compile(LARGE).unwrap();
    let (mut state, mut again) = (game.start(7).unwrap(), game.start(7).unwrap());
    for number in 0..150 {
        state.play(state.legal_moves()[number * 7919 % state.legal_moves().len()]).unwrap();
    }
    assert_has(&state.moves_played()[..20].concat(), "#2");
    for written in state.moves_played() {
        again.play(again.find_move(&written).unwrap()).unwrap();
    }
    assert_eq!(fingerprint(&mut again), fingerprint(&mut state));
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_game_takes_little_memory() {
    use std::io::{BufRead, BufReader, Write};

    const MOVES: usize = 400;
    let folder = Folder::with(LARGE.replace("square 32", "square 60"));
    let mut child = folder.command("play Demo.lud --human 1,2 --player random --backend vm").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(("auto\n".repeat(MOVES) + "save long.json\n").as_bytes()).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Saved.")));
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    // All the positions with their legal moves would take some 200 MB.
    assert!(peak.trim().parse::<usize>().unwrap() < 120_000, "{peak} kB");
}
