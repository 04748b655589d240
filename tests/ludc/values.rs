//! The ludemes that give numbers, conditions, regions and lists, each asked about a position that is small enough to
//! work the answer out from.

use ludc::{Game, State};

/// A position, as the equipment and the start rules that make it.
struct Position {
    equipment: &'static str,
    start: &'static str,
}

/// ```text
/// 12 .  13 .  14 O  15 O
///  8 X   9 .  10 O  11 .
///  4 X   5 X   6 .   7 .
///  0 X   1 .   2 .   3 X      X's hand: 16 (three more), 17
/// ```
const SQUARES: Position = Position {
    equipment: r#"(board (square 4) {(track "Rim" "0,E,N,W" P1 directed:True) (track "Ring" {5 6 10 9} loop:True)})
        (piece "Disc" Each) (hand P1 size:2)
        (regions "Home" P1 (sites Bottom)) (regions "Away" P1 (sites Top)) (map {(pair P1 7) (pair 9 "A1")})"#,
    start: r#"(place "Disc1" (handSite P1) count:3) (place "Disc2" {10 14 15}) (place "Disc1" {0 3 4 8 5})"#,
};

const STACKS: Position = Position {
    equipment: r#"(board (square 3)) (piece "Disc" Each)"#,
    start: r#"(place Stack items:{"Disc1" "Disc2" "Disc2"} 0) (place Stack "Disc2" 1 count:2) (place Stack "Disc2" 2)"#,
};

/// A ring round the middle site, 12.
const RING: Position = Position {
    equipment: r#"(board (square 5)) (piece "Disc" Each)"#,
    start: r#"(place "Disc1" {7 11 13 17}) (place "Disc2" {0 1})"#,
};

impl Position {
    fn offering(&self, moves: &str) -> State {
        let Self { equipment, start } = self;
        let text = format!(
            r#"(game "Probe" (players 2) (equipment {{{equipment}}})
                (rules (start {{{start}}}) (play {moves}) (end (if (> (count Moves) 9) (byScore)))))"#
        );
        Game::compile(&text).and_then(|game| game.start(0)).unwrap_or_else(|error| panic!("{moves}: {error}"))
    }

    fn numbers(&self, cases: &[(&str, i32)]) {
        for &(number, expected) in cases {
            let mut state = self.offering(&format!("(do (set Score P1 {number}) next:(move Pass))"));
            state.play(state.legal_moves()[0]).unwrap();
            assert_eq!(state.scores().unwrap()[0], expected, "{number}");
        }
    }

    fn conditions(&self, cases: &[(&str, bool)]) {
        cases
            .iter()
            .for_each(|(condition, holds)| self.numbers(&[(&format!("(toInt {condition})"), i32::from(*holds))]));
    }

    fn regions(&self, cases: &[(&str, &[i32])]) {
        for &(region, expected) in cases {
            let state = self.offering(&format!("(forEach Site {region} (move Bet P1 (exact (site))))"));
            let bets =
                state.legal_moves().iter().filter_map(|&bet| state.describe(bet).strip_prefix("bet ")?.parse().ok());
            let mut sites: Vec<i32> = bets.collect();
            sites.sort_unstable();
            assert_eq!(sites, expected, "{region}");
        }
    }
}

#[test]
fn arithmetic() {
    SQUARES.numbers(&[
        ("(+ {1 2 (count Pieces P2)})", 6),
        ("(- (count Pieces P2))", -3),
        ("(/ -7 (count Pieces P2))", -2),
        ("(% -7 (count Pieces P2))", -1),
        ("(^ (count Pieces P2) 3)", 27),
        ("(abs (- 1 (count Pieces P2)))", 2),
        ("(* (array (sites Occupied by:P2)))", 2100),
        ("(* (values Remembered))", 0),
        ("(max (values Remembered))", -1),
        ("(min (array (sites Occupied by:P2)))", 10),
        ("(if (= (who at:10) 0) 5 (if (= (who at:10) 1) 6 (if (= (who at:10) 2) 7 8)))", 7),
        ("(value Random (range 4 4))", 4),
    ]);
}

#[test]
fn dividing_by_zero_in_play_is_an_error() {
    let mut state = SQUARES.offering("(move Pass (then (set Score P1 (/ 1 (- (count Moves) 1)))))");
    assert!(state.play(state.legal_moves()[0]).unwrap_err().to_string().contains("divides by zero"));
}

#[test]
fn pieces_are_counted_and_found() {
    SQUARES.numbers(&[
        ("(count Pieces P1)", 8),
        ("(count Pieces Cell P1)", 5),
        ("(count Pieces Enemy in:(sites Top))", 2),
        ("(count Pieces if:(is Even (site)) )", 8),
        ("(count at:(handSite Mover))", 3),
        ("(count Sites \"Hand1\")", 2),
        ("(where \"Disc\" Next)", 10),
        ("(id \"Disc\" Next)", 2),
        ("(handSite P2)", -1),
        ("(last To)", 5),
    ]);
    SQUARES.conditions(&[
        ("(no Pieces P2 in:(sites Bottom))", true),
        ("(is Empty 17)", true),
        ("(is Empty 18)", false),
        ("(is Within (id \"Disc2\") in:(sites Right))", true),
        ("(all Different (sites {0 1 10}) if:True)", true),
        ("(all Different (sites {0 3 10}) if:True)", false),
    ]);
    SQUARES.regions(&[
        ("(sites Occupied by:Mover)", &[0, 3, 4, 5, 8, 16]),
        ("(sites Occupied by:Mover container:\"Hand\")", &[16]),
        ("(sites Occupied by:NonMover component:\"Disc\")", &[10, 14, 15]),
        ("(sites Empty 1)", &[17]),
    ]);
}

#[test]
fn a_piece_counts_again_for_an_owner_who_has_one_at_that_index_on_an_edge() {
    for start in [
        r#"(place "Disc1" Cell 4) (place "Disc2" Edge 4) (place "Disc2" Edge 5)"#,
        r#"(place Stack "Disc1" Cell 4) (place Stack "Disc2" Edge 4) (place Stack "Disc2" Edge 5)"#,
    ] {
        Position { start, ..STACKS }.numbers(&[
            ("(count Pieces All)", 2),
            ("(count Pieces Cell All)", 1),
            ("(count Pieces P1)", 1),
            ("(count Pieces P2)", 0),
        ]);
    }
}

#[test]
fn a_named_board_has_only_as_many_edges_as_cells() {
    Position { start: r#"(place "Disc1" Edge 8) (place "Disc1" Edge 9)"#, ..STACKS }.regions(&[
        ("(sites Occupied by:P1 on:Edge)", &[8, 9]),
        ("(sites Occupied by:P1 container:\"Board\" on:Edge)", &[8]),
    ]);
}

#[test]
fn a_region_may_belong_to_a_seat_that_nobody_takes() {
    let equipment = r#"(board (square 3)) (piece "Disc" Each) (regions P6 (sites Top)) (map {(pair 1 6)})"#;
    Position { equipment, ..STACKS }.regions(&[("(sites (player (mapEntry (mover))))", &[6, 7, 8])]);
}

#[test]
fn stacks_are_read_from_either_end() {
    STACKS.numbers(&[
        ("(who at:0)", 2),
        ("(what at:0)", 1),
        ("(what at:0 level:-1)", 2),
        ("(topLevel at:0)", 2),
        ("(size Stack in:(sites Bottom))", 6),
        ("(count Pieces P2)", 5),
        ("(count Stack FromTop at:0 stop:(= (who at:(to) level:(level)) P1))", 2),
        ("(where Level \"Disc\" P2 at:0)", 2),
        ("(where Level \"Disc\" P2 at:0 fromTop:False)", 1),
    ]);
    STACKS.regions(&[
        ("(sites Occupied by:P1)", &[]),
        ("(sites Occupied by:P1 top:False)", &[0]),
        ("(forEach Level at:0 if:(= (who at:0 level:(level)) P2))", &[1, 2]),
    ]);
    STACKS.conditions(&[
        ("(is Line 3 through:2 byLevel:True)", true),
        ("(is Line 3 through:1 byLevel:True)", true),
        ("(is Line 3 N through:0 byLevel:True)", false),
        ("(is Target {1 2 2} 0)", true),
    ]);
}

#[test]
fn the_board_gives_places_and_distances() {
    SQUARES.numbers(&[
        ("(+ (* 10 (row of:9)) (column of:9))", 21),
        ("(coord row:(who at:10) column:3)", 11),
        ("(coord row:0 column:4)", -1),
        ("(ahead 1 steps:2 NE)", 11),
        ("(ahead 1 steps:3 NE)", 1),
        ("(count Orthogonal at:1)", 3),
        ("(count Steps Orthogonal (last To) 15)", 4),
        ("(count Steps (step Orthogonal (to if:(is Empty (to)))) 1 12)", 1_000_000_000),
        ("(count Steps (step (to if:(is Empty (to)))) 1 12)", 3),
        ("(mapEntry Mover)", 7),
        ("(mapEntry (+ 4 (last To)))", 0),
        ("(mapEntry (last To))", 5),
    ]);
    SQUARES.regions(&[
        ("(sites Mover \"Ho\")", &[0, 1, 2, 3]),
        ("(sites Inner)", &[5, 6, 9, 10]),
        ("(expand origin:(last To) Orthogonal)", &[1, 4, 5, 6, 9]),
        ("(sites Around (last To) Own)", &[0, 4, 8]),
        ("(sites Around (sites {0 1}) distance:2 N includeSelf:True)", &[0, 1, 8, 9]),
        ("(sites Around (sites {0 3}) if:(= (to) (+ (from) 4)))", &[4, 7]),
        ("(sites Distance Orthogonal from:0 (range 5 6))", &[11, 14, 15]),
        ("(sites 0 {{F F R F} {F F L F}})", &[6, 9]),
    ]);
}

#[test]
fn lines_of_sight() {
    SQUARES.regions(&[
        ("(sites LineOfSight at:6 Orthogonal)", &[5, 10]),
        ("(sites LineOfSight Empty at:5 Orthogonal)", &[1, 6, 7, 9, 13]),
        ("(sites LineOfSight Farthest at:5 Orthogonal)", &[1, 7, 13]),
        ("(sites Direction from:2 N stop:(is Occupied (to)) stopIncluded:True)", &[6, 10]),
        ("(sites Direction from:0 NE included:True distance:2)", &[0, 5, 10]),
        ("(sites Between from:0 to:15 cond:(is Enemy (who at:(between))))", &[10]),
        ("(sites Between from:0 to:6 toIncluded:True)", &[6]),
    ]);
}

#[test]
fn lines_and_patterns() {
    SQUARES.conditions(&[
        ("(is Line 3 through:4)", true),
        ("(is Line 2 N through:4 exact:True)", false),
        ("(is Line 3 through:4 if:(!= (to) 8))", false),
        ("(is Line 2 W through:3 contiguous:False)", true),
        ("(is Line 4 through:0 whats:{1 2})", true),
        ("(is Line 2 throughAny:(sites Top) P2)", true),
        ("(is Line 3 throughAny:(sites Board) P2)", false),
        ("(is Pattern {F R F} from:0)", true),
        ("(is Pattern {F R F R F} from:0)", false),
    ]);
}

#[test]
fn groups() {
    SQUARES.numbers(&[
        ("(count Groups)", 2),
        ("(count Groups Orthogonal min:2)", 2),
        ("(max (sizes Group Orthogonal Mover))", 4),
        ("(size Group at:14 Orthogonal)", 3),
        ("(count Liberties at:14 Orthogonal)", 4),
        ("(size Territory P1 Orthogonal)", 0),
    ]);
    RING.numbers(&[("(size Territory P1 Orthogonal)", 1)]);
    SQUARES.regions(&[("(sites Group at:0 if:(is Occupied (to)))", &[0, 4, 5, 8, 10, 14, 15])]);
    SQUARES.conditions(&[
        ("(is Connected at:5 {(sites Bottom) (sites Row 2)})", true),
        ("(is Connected at:5 Mover)", false),
        ("(is Connected 2 at:14 Sides)", true),
        ("(is Blocked Mover)", false),
        ("(is Blocked Orthogonal {(sites {3}) (sites {15})})", true),
        ("(all Groups Orthogonal if:(< (count Sites in:(sites)) 4))", false),
    ]);
    RING.conditions(&[("(is Loop (mover) 7)", true), ("(is Loop (next) 1)", false)]);
    RING.regions(&[("(sites Loop inside:True (mover) 7)", &[12])]);
}

#[test]
fn tracks() {
    SQUARES.numbers(&[
        ("(trackSite Move from:2 steps:3)", 11),
        ("(trackSite Move from:13 steps:2)", -1),
        ("(trackSite Move from:(last To) \"Ring\" steps:6)", 10),
        ("(trackSite EndSite P1)", 12),
        ("(trackSite FirstSite P1 from:3 if:(is Enemy (who at:(to))))", 15),
        ("(count StepsOnTrack 2 11)", 3),
    ]);
    SQUARES.regions(&[("(sites Track \"Ring\" from:10 to:5)", &[5, 9, 10])]);
}

#[test]
fn lists() {
    SQUARES.numbers(&[
        ("(+ (results from:(sites {0 3}) to:(sites Around (from) Orthogonal) (who at:(to))))", 1),
        ("(size Array (difference (array {1 1 2}) (array {1 3})))", 2),
        ("(size Array (union (array {1 1 2}) (array {2 3})))", 4),
        ("(count Value 2 in:(intersection (array {2 5}) (array {2 2 3})))", 2),
        ("(arrayValue (array (sites Occupied by:P2)) index:1)", 14),
        ("(+ (players Enemy))", 2),
    ]);
    SQUARES.conditions(&[
        ("(is In {4 (last To)} (sites Row 1))", true),
        ("(is In 99 (sites {(+ 94 (last To))}))", true),
        ("(all Values (array (sites Occupied by:P2)) if:(> (value) 9))", true),
        ("(= (sites Row 3) (sites Top))", true),
    ]);
}

#[test]
fn drawn_edges_make_figures() {
    const EQUIPMENT: &str = r#"(board (graph vertices:{{0 0} {2 0} {2 2} {0 2}} edges:{{0 1} {1 2} {2 3} {3 0} {0 2} {1 3}})
        use:Edge) (piece "Marker" Each)"#;
    let path = Position { equipment: EQUIPMENT, start: r#"(place "Marker2" 5) (place "Marker1" {0 1 2})"# };
    path.conditions(&[
        ("(is SpanningTree Mover)", true),
        ("(is CaterpillarTree Mover)", true),
        ("(is Path Edge Mover length:(exact 3))", true),
        ("(is Path Edge Mover length:(exact 3) closed:True)", false),
        ("(is RegularGraph Mover)", false),
        ("(is Crossing 4 5)", true),
    ]);
    path.regions(&[("(sites Crossing at:4 All)", &[5])]);
    let square = Position { equipment: EQUIPMENT, start: r#"(place "Marker1" {0 1 2 3})"# };
    square.conditions(&[
        ("(is Tree Mover)", false),
        ("(is Path Edge Mover length:(exact 4) closed:True)", true),
        ("(is RegularGraph Mover even:True)", true),
    ]);
}
