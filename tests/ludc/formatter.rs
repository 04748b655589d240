//! `ludc fmt`. The fuzzer also checks that it is stable and changes no game.

use ludc_grammar::format;

use crate::support::{Folder, assert_snapshot, game};

#[test]
fn layout_keeps_comments_strings_and_what_touches() {
    let text = r#"// A heading
(define   "Put"( move Add(to #1 if: (is Empty(to)))))   // put a disc
(define "Bare" ( "Put" P#1 (who P("One")("Two"))))
(game "Demo"(players 2)(equipment{(board(square <Size>))// the board


(piece "Disc" Each)(regions "Long" {0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35})})
(rules(play("Put"(sites Empty)))(end{
        // a line wins
(if(is Line 3 exact:True through:(last To) if:(is In (to) (sites Outer)))(result Mover Win))})))
(option "Size" <Size> args:{ <side> } {(item "Small" <3> "Two  spaces,
   two lines.")** (item "Large" <(+ 3 (< 1 2))> "")})"#;
    let once = format(text).unwrap();
    assert_eq!(format(&once).unwrap(), once);
    assert_snapshot("commands", "fmt", &once);
}

#[test]
fn a_define_between_two_words_parts_them_before_and_after() {
    let text = game("").replace("(players 2)", "(players(define \"Two\" 2)2)");
    assert!(text.contains("Two"));
    for text in [format(&text).unwrap(), text] {
        assert_eq!(ludc::Game::compile(&text).unwrap().players(), 2);
    }
}

#[test]
fn an_argument_that_may_be_a_define_keeps_what_touches_it() {
    assert_eq!(format("(\"Call\"{1}  \"Word\"{2})").unwrap(), "(\"Call\" {1} \"Word\"{2})\n");
}

#[test]
fn it_works_in_place_as_a_check_and_as_a_filter() {
    let untidy = game("").replace(' ', "  ");
    let (folder, tidy) = (Folder::with(&untidy), format(&untidy).unwrap());
    assert_eq!(folder.feed("fmt -", &untidy).out, tidy);
    assert_eq!((folder.run("fmt --check Demo.lud").status, folder.read("Demo.lud")), (1, untidy));
    assert_eq!((folder.run("fmt Demo.lud").status, folder.read("Demo.lud")), (0, tidy));
    assert_eq!(folder.run("fmt --check Demo.lud").status, 0);
}

#[test]
fn a_file_with_broken_brackets_is_left_alone() {
    let broken = game("(players  2");
    let folder = Folder::with(&broken);
    assert_eq!((folder.run("fmt Demo.lud").status, folder.read("Demo.lud")), (1, broken));
}
