//! Gamemaster's rulesheets.

use ludc::{Game, State};
use ludc_grammar::Selection;

use crate::backends::assert_lockstep;
use crate::lockstep::compare_styles;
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

/// A sheet for one, with whatever `rules` leave out.
fn solo(rules: &str) -> String {
    format!("role(r) init(control(r)) terminal :- false {rules} goal(r,0)")
}

fn legal(text: &str, actions: &str) -> String {
    let state = after(text, actions);
    let mut written: Vec<String> = state.legal_moves().iter().map(|&action| state.describe(action)).collect();
    written.sort();
    written.join(" ")
}

/// The instances of `X` for which a condition holds, where `p(1)` and `p(2)` are facts of the position.
fn answers(condition: &str, rules: &str) -> String {
    let text =
        solo(&format!("init(p(1)) init(p(2)) n(1) n(2) n(3) legal(z) legal(x(X)) :- {condition} z :: ~p(1) {rules}"));
    assert!(compare_styles(&text, &Selection::default(), 3).is_ok(), "{condition}");
    legal(&text, "").trim_end_matches('z').trim_end().to_owned()
}

#[test]
fn conditions_are_read_from_left_to_right() {
    for (condition, rules, wanted) in [
        ("n(X) & ~p(X)", "", "x(3)"),
        ("~p(X) & n(X)", "", ""),
        ("n(X) & ~p(_)", "", ""),
        ("n(X) & ~undefined(X) & ~p(X,Y)", "", "x(1) x(2) x(3)"),
        ("distinct(X,1) & n(X)", "", ""),
        ("same(X,3) | p(X) & distinct(X,1)", "", "x(2) x(3)"),
        ("n(X) & ~(p(X) & less(1,X) | same(X,3))", "", "x(1)"),
        ("n(X) & free(X)", "free(X) :- ~p(X)", "x(3)"),
        ("same(f(X,2),f(g(Y),Y))", "", "x(g(2))"),
        ("n(X,_)", "n(7,8)", "x(7)"),
        ("p(X)", "p(7,8)", ""),
        ("plus(1,1,X)", "plus(1,1,5)", "x(2)"),
        ("item(X,[a,b])", "item(X,X!L) item(X,Y!L) :- item(X,L)", "x(a) x(b)"),
        ("size([a,b,c],X)", "size([],0) size(H!T,N) :- size(T,M) & plus(M,1,N)", "x(3)"),
        ("member(X,[s(0),s(s(0))]) & even(X)", "even(0) even(s(s(N))) :- even(N)", "x(s(s(0)))"),
        ("v(X)", "v(1) :- p(1) v(2) :- ~v(1) v(3) :- ~v(2)", "x(1) x(3)"),
    ] {
        assert_eq!(answers(condition, rules), wanted, "{condition}");
    }
}

#[test]
fn expressions_have_epilogs_values() {
    let rules = "fact(0) := 1 fact(N) := times(N,fact(minus(N,1))) above(N) := countofall(Y,p(Y) & less(N,Y))";
    for (expression, wanted) in [
        ("[quotient(7,2),remainder(-7,3),round(quotient(-5,2)),quotient(1,0),times(-1,0)]", "[3.5,-1,-2,infinity,0]"),
        ("[max(1,9,3),pow(2,10),bitand(6,3),median([9,1,4,2]),sum([])]", "[9,1024,2,3,0]"),
        ("append(reverse([1,2]),sort([9,10]),map(abs,[-3]))", "[2,1,10,9,3]"),
        ("pair(fact(5),symbolize(stringappend(\"A \",b)))", "pair(120,ab)"),
        ("[if(less(2,1),a,leq(2,2),b,c),if(p(3),a,p(2),b,c)]", "[b,b]"),
        ("[above(0),above(1),countofall(k,p(Y)),countofall(Y,n(Y))]", "[2,1,1,3]"),
        ("[setofall(Y,p(Y)),sum(setofall(Y,p(Y))),minimum(setofall(Y,n(Y) & ~p(Y)))]", "[[1,2],3,3]"),
    ] {
        assert_eq!(answers(&format!("evaluate({expression},X)"), rules), format!("x({wanted})"));
    }
    assert_eq!(answers("evaluate(plus(a,1),X)", ""), "");
}

#[test]
fn the_first_goal_that_holds_is_the_score() {
    let rules = "legal(a) legal(b) a :: did(a) b :: did(b)
        goal(R,N) :- worth(N) goal(r,100)
        worth(10) :- did(a) & did(b) worth(60) :- did(a) | did(b) worth(10) :- did(b)";
    let scores = ["", "b", "b a"].map(|actions| after(&solo(rules), actions).scores().unwrap()[0]);
    assert_eq!(scores, [100, 60, 10]);
}

#[test]
fn an_action_with_no_operation_adds_itself() {
    let text = solo("legal(stop) legal(wait) terminal :- stop");
    assert_eq!([after(&text, "wait").mover(), after(&text, "stop").mover()], [Some(1), None]);
}

#[test]
fn a_counter_is_bounded_by_the_end_or_stops_the_game_at_its_limit() {
    let counting = "init(t(0)) legal(up) up :: t(N) & plus(N,1,M) ==> ~t(N) & t(M)";
    let bounded = Folder::with(solo(&format!("{counting} terminal :- late | t(-1) late :- t(N) & leq(30,N)")));
    assert!(!bounded.run("check Demo.lud").out.contains("W0243"));
    assert_eq!(["30", "31"].map(|depth| bounded.run(&format!("perft Demo.lud {depth}")).out), ["1\n", "0\n"]);
    let mut state = after(&solo(counting), &"up ".repeat(1_023));
    assert_eq!(state.facts().unwrap(), ["control(r)", "t(1023)"]);
    assert_has(&state.play(state.legal_moves()[0]).unwrap_err().to_string(), "limit of 1024 facts");
}

/// Scores 100 while the queens so far, one to a column, can be made up to seven that leave each other alone.
fn queens() -> String {
    let (rows, mut rules) = ("A,B,C,D,E,F,G", String::new());
    for (column, row) in rows.split(',').enumerate() {
        rules += &format!(" & row({row}) & ~(q({column},Other) & distinct(Other,{row}))");
        for (earlier, other) in rows.split(',').take(column).enumerate() {
            rules += &format!(" & ~hit({earlier},{other},{},{row})", column - earlier);
        }
    }
    solo(&format!(
        "row(R) :- member(R,[0,1,2,3,4,5,6]) init(turn(0)) legal(put(R)) :- row(R)
        put(R) :: turn(C) & plus(C,1,D) ==> q(C,R) & ~turn(C) & turn(D)
        hit(C,R,Gap,S) :- row(C) & row(R) & row(Gap) & row(S) & (same(R,S) | evaluate(abs(minus(R,S)),Gap)) & control(r)
        solution({rows}) :- true{rules}
        goal(r,100) :- solution({rows}) terminal :- turn(7)"
    ))
}

#[test]
fn a_rule_with_too_many_instances_is_searched_in_play() {
    let game = Game::compile(&queens()).unwrap();
    for (rows, score) in [("", 100), ("0 2", 100), ("0 1", 0), ("0 2 4 6 1 3 5", 100), ("0 2 4 6 1 5 3", 0)] {
        let mut state = game.start(0).unwrap();
        rows.split_whitespace().for_each(|row| state.play(state.find_move(&format!("put({row})")).unwrap()).unwrap());
        assert_eq!(state.scores().unwrap(), [score], "{rows}");
    }
}

/// Pawns that step forwards or take on a slant, on a board of this size whose sides join.
fn pawns(size: usize) -> String {
    let numbers = Vec::from_iter((1..=size).map(|number| number.to_string())).join(",");
    format!(
        "role(w) role(b) foe(w,b) foe(b,w) way(w,1) way(b,-1) n(N) :- member(N,[{numbers}])
        init(control(w)) init(cell(X,1,w)) :- n(X) init(cell(X,{size},b)) :- n(X) init(clock(0))
        beside(X,U) :- n(X) & n(U) & evaluate(abs(minus(X,U)),D) & member(D,[1,{}])
        ahead(R,Y,V) :- way(R,D) & n(Y) & plus(Y,D,V) & n(V)
        legal(go(X,Y,X,V)) :- control(R) & cell(X,Y,R) & ahead(R,Y,V) & ~cell(X,V,_)
        legal(go(X,Y,U,V)) :- control(R) & cell(X,Y,R) & ahead(R,Y,V) & beside(X,U) & foe(R,S) & cell(U,V,S)
        legal(wait)
        go(X,Y,U,V) :: control(R) & foe(R,S) ==> ~cell(X,Y,R) & ~cell(U,V,S) & cell(U,V,R) & wait
        wait :: (control(R) & foe(R,S) ==> ~control(R) & control(S)) & (clock(T) & plus(T,1,U) ==> ~clock(T) & clock(U))
        terminal :- clock(60) | cell(_,{size},w) | cell(_,1,b)
        goal(R,N) :- countofall([X,Y],cell(X,Y,R),N)",
        size - 1
    )
}

#[test]
fn a_board_becomes_sets_that_play_as_the_joins_do() {
    let code = Folder::with(pawns(5)).run("ir Demo.lud").out;
    assert_has(&code, "facts_cell");
    assert_has(&code, "for each of");
    for text in [pawns(5), pawns(9), sheet("noughts"), sheet("hanoi")] {
        assert_eq!(compare_styles(&text, &Selection::default(), 150), Ok(150));
    }
    assert_eq!(assert_lockstep(&pawns(5), 100).faults, 0);
}

#[test]
fn a_doubtful_sheet_plays_with_a_warning() {
    let good = sheet("noughts");
    for (text, words) in [
        (good.replace("& other(P,Q) ==>", "& othr(P,Q) ==>"), "did you mean `other`"),
        (good.replace("legal(mark(C,R))", "legal(mark(C))"), "has no operation"),
        (format!("{good} open :- index(1) ~index(2)"), "this is no sentence"),
        (format!("{good} less(1,2)"), "`less` is built in"),
        (format!("{good} mark(C,R) :: index(4)"), "no condition can see this change"),
        (format!("{good} mark(C,R) :: ~cell(C,R,_)"), "removes nothing"),
        (good.replace("goal(P,50)", "goal(P,49.6)"), "would count as 50"),
        (format!("{good} marc(C,R) :: open"), "did you mean `mark`"),
        (format!("{good} open :- evaluate(times(n,25),50)"), "`n` is none"),
        (format!("{good} open :- index(N) & evaluate(N+1,5)"), "write `plus(N,1)`"),
    ] {
        let run = Folder::with(text).run("check Demo.lud");
        assert_has(&run.out, words);
        assert_eq!(run.status, 0);
    }
}

#[test]
fn a_role_is_never_taken_for_a_blank() {
    let text = "role(b) init(control(b)) init(cell(1,1,b)) init(cell(2,1,empty)) legal(go) go :: ~cell(1,1,b) \
        goal(b,0) terminal :- ~cell(1,1,b)";
    assert_eq!(after(text, "").pieces().unwrap().len(), 1);
}

#[test]
fn each_command_takes_one() {
    let folder = Folder::new();
    folder.write("noughts.hrf", sheet("noughts"));
    for (command, input, words) in [
        ("ir noughts.hrf", "", "facts"),
        ("bench noughts.hrf --playouts 10", "", "10 playouts"),
        ("play noughts.hrf --human 1,2", "mark(2, 2)\nmoves\n", "control(o)"),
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
        (good.replace("index(3)", "index(3"), "this bracket is never closed"),
        (good.replace("goal(P,50)", "goal(P,half)"), "not a number"),
        (format!("{good} index(s(N)) :- index(N)"), "limit of"),
        (format!("{good} deep{}", "(a".repeat(5_000)), "limit of 200"),
        (format!("{good} deep([{}a])", "a,".repeat(5_000)), "limit of 200"),
        (format!("{good} open :- {}open", "~".repeat(5_000)), "limit of 200"),
        (format!("{good} open :- evaluate(choose(X,index(X)),1)"), "cannot run Epilog's `choose`"),
        (format!("{good} go :: {}true", "(open(_) ==> a) & ".repeat(20_000)), "limit of 5000 names"),
        (format!("{good} open :- index(X) & X"), "a variable as a condition"),
        (format!("{good} open :- countofall(x,open,0)"), "an aggregate of itself"),
        (format!("{good} f(X) := f(X) open :- evaluate(f(1),2)"), "limit of 1000 functions"),
        (format!("{good} up(X) :- same(Y,s(X)) & up(Y) open :- up(1)"), "limit of 1000 names"),
        (format!("{good} f(X) := if(cell(X,1,x),f(X),1) open :- evaluate(f(1),2)"), "is recursive"),
    ] {
        let run = Folder::with(text).run("check Demo.lud");
        assert_has(&run.out, words);
        assert_eq!(run.status, 1);
    }
    assert_has(&Folder::with(&good).run("fmt Demo.lud").err, "cannot be laid out");
    let stuck = Folder::with(good.replace("terminal :- ~open", "")).run("perft Demo.lud 11");
    assert_has(&stuck.err, "no legal action");
}
