//! Records of Go, through `--load`, `save` and GTP.

use crate::support::{Folder, Run, assert_has, example};

/// Black has a wall on column E and White on F. White's stone at D5 is dead, so Black has 37 points to White's 27.
const WALLS: &str = "AB[ea:ei]AW[fa:fi]PL[W];W[de];B[];W[tt]";

fn with_record(record: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with(example("Go"));
    folder.write("in.sgf", record);
    folder
}

/// Nobody types for White, so the computer would move if the game went on.
fn play(folder: &Folder, file: &str, typed: &str) -> Run {
    let run = folder.feed(&format!("play Demo.lud --load {file} --backend vm --player random"), typed);
    assert_eq!(run.status, 0, "{}", run.err);
    run
}

fn answers(folder: &Folder, commands: &str) -> Vec<String> {
    let output = folder.feed("gtp --iterations 20", commands).out;
    output.split_terminator("\n\n").map(|answer| answer.trim().replace('\n', "")).collect()
}

fn printed(record: impl AsRef<[u8]>) -> String {
    answers(&with_record(record), "loadsgf in.sgf\nprintsgf").concat()
}

#[test]
fn a_counted_game_keeps_its_result_its_players_and_its_dead_stones() {
    let root = "SZ[9]KM[-2.5]PB[A\\]b]BR[5k]PW[Ann]WR[1d?]DT[2020-01-01]RE[B+12.5]";
    let folder = with_record(format!("(;{root}{WALLS}TB[aa:di]TW[ga:ii])"));
    assert_has(&play(&folder, "in.sgf", "save game.json\nsave first.sgf").out, "P1 wins");
    play(&folder, "game.json", "save second.sgf");
    let saved = folder.read("second.sgf");
    assert_eq!(saved, folder.read("first.sgf"));
    for part in ["SZ[9]KM[-2.5]", "PB[A\\]b]BR[5k]PW[Ann]WR[1d?]", "DT[2020-01-01]", "RE[B+12.5]", "[dd][de][df]"] {
        assert_has(&saved, part);
    }
    let asked = answers(&folder, "loadsgf second.sgf\nfinal_status_list dead\nfinal_score");
    assert_eq!(asked, ["=", "= D5", "= B+12.5"]);
}

#[test]
fn a_game_that_its_record_has_ended_gains_no_move() {
    for (result, words) in [("B+Resign", "P2 resigned"), ("B+T", "P2 lost on time"), ("W+3", "the result as W+3")] {
        let folder = with_record(format!("(;SZ[9]RE[{result}];B[ee])"));
        assert_has(&play(&folder, "in.sgf", "save out.sgf").out, words);
        assert_has(&folder.read("out.sgf"), &format!("RE[{result}]\n;B[ee])"));
    }
}

#[test]
fn a_game_whose_result_is_not_known_goes_on() {
    let folder = with_record("(;SZ[9]RE[?];B[ee])");
    assert_has(&play(&folder, "in.sgf", "save out.sgf").out, "P2 plays");
    assert_has(&folder.read("out.sgf"), "RE[?]\n;B[ee]\n;W[");
}

#[test]
fn stones_may_be_set_up_anywhere_and_at_any_time() {
    let folder = with_record("(;SZ[9]HA[3];AB[gc][cg][gg];W[cc];AE[gg]AW[gc];W[aa]C[a (remark;\\]];B[ab])");
    play(&folder, "in.sgf", "save out.sgf");
    assert_has(&folder.read("out.sgf"), "HA[3]AB[cg][gc][gg]\n;W[cc]\n;AW[gc]AE[gg]PL[W]\n;W[aa]\n;B[ab]");
    let asked = answers(&folder, "loadsgf in.sgf\nlist_stones w\nloadsgf in.sgf 1\nlist_stones b\nundo\ngenmove w");
    assert_eq!(asked[..5], ["=", "= C7 G7 A9", "=", "= C3 G3 G7", "? cannot undo"]);
    assert!(asked[5].starts_with("= "), "{asked:?}");
}

#[test]
fn a_komi_is_read_as_its_writer_meant_it() {
    let cases = [
        ("AP[GNU Go:3.8]AP[foxwq]KM[375]", "7.5"),
        ("AP[foxwq]KM[50]", "0.5"),
        ("KM[650]", "6.5"),
        ("RU[Chinese]KM[3.75]", "7.5"),
        ("RU[Chinese]KM[6.75]", "6.75"),
        ("KM[50]", "50"),
        ("KM[6.30]", "6.3"),
        ("KM[]", "0"),
    ];
    let folder = Folder::new();
    cases.iter().enumerate().for_each(|(index, (root, _))| folder.write(&index.to_string(), format!("(;SZ[9]{root})")));
    let asked =
        answers(&folder, &String::from_iter((0..cases.len()).map(|file| format!("loadsgf {file}\nprintsgf\n"))));
    asked.chunks(2).zip(cases).for_each(|(answers, (_, komi))| assert_has(&answers[1], &format!("KM[{komi}]")));
}

#[test]
fn names_are_read_in_the_encoding_that_the_file_names() {
    assert_has(&printed(b"(;CA[ISO-8859-1]SZ[9]PB[Ren\xe9])"), "PB[René]");
    assert_has(&printed(b"(;SZ[9]PB[\xbf\xc2\xbd\xe0]CA[gb2312])"), "PB[柯洁]");
    // The second byte of this character is a backslash.
    assert_has(&printed(b"(;CA[Shift_JIS]SZ[9]PB[\x8f\x5c])"), "PB[十]");
    assert_has(&printed("\u{feff}(;CA[ISO-8859-1]\r\nSZ[9]PB[René]\r\n)\r\n"), "PB[René]");
    assert_has(&printed(b"(;CA[runes]PB[\xe9])"), "`CA[runes]` is not an encoding");
}

#[test]
fn what_is_left_out_or_cannot_be_played_is_named() {
    let render = |record: &str| with_record(record).run("render Demo.lud --load in.sgf").err;
    let several = render("(;SZ[9];B[aa](;W[bb])(;W[cc]))(;SZ[9])");
    assert_has(&several, "only the first of its 2 games was read; only the main line");
    assert_has(&render("(;SZ[9];B[aa]C[Bold])"), "comments and markup are not kept");
    assert_has(&render("(;SZ[9];B[aa];W[aa])"), "move 2, White at A9, is not legal");
    assert_has(&render("(;SZ[9];B[aa];W[ak])"), "`W[ak]`, after 1 moves, is off the board");
    assert_has(&render("(;SZ[9:13])"), "not the size of a square board");
    assert_has(&render("(;SZ[7])"), "these rules cannot play this game of Go");
}
