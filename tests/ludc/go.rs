//! `examples/Go.lud`, through `ludc gtp`.

use crate::support::Folder;

fn column_and_row(point: &str) -> (usize, usize) {
    ("ABCDEFGHJ".find(&point[..1]).unwrap(), point[1..].parse::<usize>().unwrap() - 1)
}

/// A point's name as Go players write it, turned into a move of the 9x9 game.
pub fn site(point: &str) -> String {
    if point == "pass" { point.to_owned() } else { (column_and_row(point).1 * 9 + column_and_row(point).0).to_string() }
}

/// A point's index when the board is read from the top left.
pub fn reading_order(point: &str) -> usize {
    (8 - column_and_row(point).1) * 9 + column_and_row(point).0
}

pub fn gtp(commands: &str) -> Vec<String> {
    gtp_with("--iterations 20", commands)
}

fn gtp_with(flags: &str, commands: &str) -> Vec<String> {
    let folder = Folder::new();
    folder.write("commands", commands);
    let output = folder
        .command(&format!("gtp {flags}"))
        .stdin(std::fs::File::open(folder.path("commands")).unwrap())
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap().split_terminator("\n\n").map(|answer| answer.trim().to_owned()).collect()
}

fn converse(exchanges: &[(&str, &str)]) {
    let (commands, answers): (Vec<&str>, Vec<&str>) = exchanges.iter().copied().unzip();
    assert_eq!(gtp(&commands.join("\n")), answers);
}

#[test]
fn the_protocol_answers_or_refuses_each_line() {
    converse(&[
        ("7 protocol_version # a comment", "=7 2"),
        ("\n# nothing\nknown_command\tplay", "= true"),
        ("8 dance", "?8 unknown command"),
        ("play b", "? syntax error"),
        ("play b Z99", "? illegal move"),
        ("boardsize 10", "? unacceptable size"),
        ("undo", "? cannot undo"),
        ("boardsize 19", "="),
        ("fixed_handicap 10", "? invalid number of stones"),
        ("fixed_handicap 3", "= D4 D16 Q16"),
        ("fixed_handicap 2", "? board not empty"),
        (&"x".repeat(100_000), "? a line may have 65536 bytes"),
        ("quit", "="),
    ]);
}

#[test]
fn a_free_handicap_is_any_two_points_or_more_and_is_never_undone() {
    converse(&[
        ("set_free_handicap c3", "? bad vertex list"),
        ("set_free_handicap c3 C3", "? bad vertex list"),
        ("set_free_handicap c3 d4 pass", "? bad vertex list"),
        ("place_free_handicap 81", "? invalid number of stones"),
        ("set_free_handicap c3 g7 e4", "="),
        ("place_free_handicap 2", "? board not empty"),
        ("play w a1", "="),
        ("undo", "="),
        ("undo", "? cannot undo"),
        ("list_stones b", "= C3 E4 G7"),
        ("clear_board", "="),
        ("place_free_handicap 10", "= C3 E3 G3 C5 E5 G5 C7 E7 G7 H8"),
    ]);
}

/// It would think for a day about each move if it did not heed the clock.
#[test]
fn the_player_keeps_to_its_clock_and_only_suggests_with_reg_genmove() {
    let commands =
        "time_settings 0 1 20\ngenmove b\ntime_settings 999999 0 0\ntime_left w 1 0\nreg_genmove w\nlist_stones w";
    let answers = gtp_with("--seconds 86400", commands);
    assert!(answers.iter().all(|answer| answer.starts_with('=')), "{answers:?}");
    assert_eq!((answers[4].len(), answers[5].as_str()), ("= E5".len(), "="));
}

#[test]
fn either_colour_plays_at_any_time_and_a_ko_waits() {
    converse(&[
        ("play B a2", "="),
        ("play black B1", "="),
        ("play w pass", "="),
        ("play w B2", "="),
        ("play w C1", "="),
        ("play w A1", "="),
        ("captures w", "= 1"),
        ("play b B1", "? illegal move"),
        ("play b pass", "="),
        ("play w pass", "="),
        ("play b B1", "="),
        ("list_stones w", "= C1 B2"),
        ("undo", "="),
        ("list_stones w", "= A1 C1 B2"),
    ]);
}

/// Black has a wall on column E and White on F, and White has a stone inside Black's 36 points.
#[test]
fn a_hopeless_stone_is_dead_and_counts_as_taken() {
    let walls = (1..=9).map(|row| format!("play b E{row}\nplay w F{row}\n"));
    let eyes = "play b B2\nplay b B5\nplay b B8\nplay w H2\nplay w H5\nplay w H8\n";
    let answers =
        gtp(&(String::from_iter(walls) + eyes + "play w D5\nkomi 100\nfinal_status_list dead\nfinal_score\ngenmove w"));
    assert_eq!(answers[26..28], ["= D5", "= W+90.0"]);
    assert!(answers[28].starts_with("= "));
}

/// Black's stones are the fewer, and White's borders are open. A pass would leave White with nothing but komi.
#[test]
fn the_player_closes_its_borders_before_it_passes() {
    let black = "C5 C4 C6 C3 C7 C2 C8 C1 C9 B2 B8 B5".split(' ').chain(["pass"; 60]);
    let game: String = black.map(|point| format!("play b {point}\ngenmove w\n")).collect();
    let answers = gtp_with("--iterations 2000 --never-resign", &(game + "final_score"));
    assert!(answers.last().unwrap().starts_with("= W+"), "{answers:?}");
}

#[test]
fn a_lost_game_is_resigned_unless_that_is_forbidden() {
    let walls = (1..=9).map(|row| format!("play b B{row}\nplay b D{row}\nplay b F{row}\nplay w H{row}\n"));
    let commands = String::from_iter(walls) + "play b pass\ngenmove w";
    assert_eq!(gtp_with("--iterations 500", &commands).last().unwrap(), "= resign");
    assert_ne!(gtp_with("--iterations 500 --never-resign", &commands).last().unwrap(), "= resign");
}
