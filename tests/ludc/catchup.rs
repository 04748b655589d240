//! `examples/Catchup.lud`.

use ludc::Game;

use crate::support::{Folder, example};

/// The winner of a full board, which is a `1` or a `2` for each cell. P1 places the last stone.
pub fn winner(board: &str) -> usize {
    let last = board.find('1').unwrap();
    let stones =
        |owner| String::from_iter(board.match_indices(owner).filter(|at| at.0 != last).map(|at| format!("{} ", at.0)));
    let start =
        format!("(rules (start {{(place \"Marker1\" {{{}}}) (place \"Marker2\" {{{}}})}})", stones('1'), stones('2'));
    let mut state = Game::compile(&example("Catchup").replace("(rules", &start)).unwrap().start(0).unwrap();
    state.play(state.find_move(&last.to_string()).unwrap()).unwrap();
    1 + state.ranks().unwrap().iter().position(|&rank| rank == 1.0).unwrap()
}

/// Each whole row has one owner. Both players have the three rows of one end, which make 18, and then one has a group
/// of 17 where the other has one of 8.
#[test]
fn the_second_largest_group_breaks_a_tie() {
    let rows = |owners: &str| {
        String::from_iter(
            owners.chars().zip([5, 6, 7, 8, 9, 8, 7, 6, 5]).map(|(owner, size)| owner.to_string().repeat(size)),
        )
    };
    assert_eq!(winner(&rows("111221222")), 2);
    assert_eq!(winner(&rows("222112111")), 1);
}

#[test]
fn random_games_are_never_drawn() {
    let totals = Folder::with(example("Catchup")).run("bench Demo.lud --playouts 100000 --json").out;
    let totals: serde_json::Value = serde_json::from_str(&totals).unwrap();
    assert_eq!((&totals["playouts"], &totals["draws"]), (&100_000.into(), &0.into()));
}
