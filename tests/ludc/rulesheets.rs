//! Gamemaster's rulesheets.

use ludc::{Game, State};

use crate::support::{Folder, assert_has, read};

fn sheet(name: &str) -> String {
    read(&format!("examples/rulesheets/{name}.hrf"))
}

fn after(text: &str, actions: &str) -> State {
    let mut state = Game::compile(text).unwrap().start(0).unwrap();
    actions.split_whitespace().for_each(|action| state.play(state.find_move(action).unwrap()).unwrap());
    state
}

#[test]
fn noughts_and_crosses_has_the_known_number_of_long_games() {
    for way in ["--unoptimised", "--backend vm", ""] {
        assert_eq!(Folder::with(sheet("noughts")).run(&format!("perft Demo.lud 9 {way}")).out, "127872\n");
    }
}

#[test]
fn a_puzzle_is_won_by_its_highest_goal() {
    let start = "move(small,right) move(medium,middle) move(small,middle) move(large,right) move(small,left) move(medium,right)";
    let mut solved = after(&sheet("hanoi"), &format!("{start} move(small,right)"));
    assert_eq!((solved.scores().unwrap(), solved.ranks()), (vec![100], Some(&[1.0][..])));
    assert_ne!(after(&sheet("hanoi"), &format!("{start} move(small,middle)")).ranks(), solved.ranks());
}

#[test]
fn a_recursive_relation_follows_the_position() {
    let opening = "take(up,down) take(start,up) take(start,down) take(down,end)";
    assert_eq!(after(&sheet("switching"), opening).mover(), Some(1));
    assert_eq!(after(&sheet("switching"), &format!("{opening} take(up,end)")).ranks(), Some(&[1.0, 2.0][..]));
    let cut_off = "take(up,down) take(start,up) take(up,end) take(start,down) take(down,end)";
    assert_eq!(after(&sheet("switching"), cut_off).ranks(), Some(&[2.0, 1.0][..]));
}

#[test]
fn conditions_read_the_old_position_and_additions_win() {
    let text = "role(r) init(a) init(kept) legal(go) legal(stay) legal(go) :- a goal(r,0) terminal :- false
        go :: a ==> ~a & b & kept & also  go :: b ==> c  stay :: also  also :: ~kept & also";
    assert_eq!(after(text, "").legal_moves().len(), 2);
    assert_eq!(after(text, "go").facts().unwrap(), ["b", "kept"]);
    assert_eq!(after(text, "go go stay").facts().unwrap(), ["b", "c"]);
}

#[test]
fn each_command_takes_one() {
    let folder = Folder::new();
    folder.write("noughts.hrf", sheet("noughts"));
    for (command, input, words) in [
        ("ir noughts.hrf", "", "facts"),
        ("bench noughts.hrf --playouts 10", "", "10 playouts"),
        ("play noughts.hrf --human 1,2", "mark(2,2)\nmoves\n", "control(o)"),
        ("analyze noughts.hrf --games 2 --iterations 9", "", "can be drawn"),
        ("render noughts.hrf mark(2,2)", "", "fill=\"#fbfaf6\""),
    ] {
        assert_has(&folder.feed(command, input).out, words);
    }
}

#[test]
fn a_broken_sheet_gets_its_cause() {
    let good = sheet("noughts");
    for (text, words) in [
        (good.replace('\n', " "), "lost its line breaks"),
        (format!("{good}\nfunction renderstate(state) {{ return 1; }}"), "a stylesheet follows"),
        (good.replace("& other(P,Q) ==>", "& othr(P,Q) ==>"), "did you mean `other`"),
        (good.replace("index(3)", "index(3"), "does not fit"),
        (good.replace("legal(mark(C,R))", "legal(mark(C))"), "has no operation"),
        (good.replace("goal(P,50)", "goal(P,half)"), "not a small whole number"),
        (format!("{good} index(s(N)) :- index(N)"), "limit of"),
        (format!("{good} deep{}", "(a".repeat(5_000)), "limit of 200"),
    ] {
        let run = Folder::with(text).run("check Demo.lud");
        assert_has(&run.out, words);
        assert_eq!(run.status, 1);
    }
    assert_has(&Folder::with(&good).run("fmt Demo.lud").err, "cannot be laid out");
    let stuck = Folder::with(good.replace("terminal :- ~open", "")).run("perft Demo.lud 11");
    assert_has(&stuck.err, "no legal action");
}
