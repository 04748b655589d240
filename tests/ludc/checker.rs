//! One slip gives one error, at the slip, and its fix gives back what the author meant.

use crate::support::{Folder, assert_has, assert_snapshot, diagnostics, found, game};

const DEFINES: &str = "(define \"Vacant\" (is Empty (to)))\n";

/// A rule as it was meant, a part of it, and that part mistyped.
const FIXABLE: &[(&str, &str, &str)] = &[
    ("(play (forEach Site (sites Empty) (move Add (to (site)))))", "forEach", "foreach"),
    ("(play (move Add (to (sites Empty))))", "(to", "to"),
    ("(play (move Add (to (sites Empty)))) // anywhere", ")) // anywhere", "// anywhere))"),
    ("(end (if (is Line 3) (result Mover Win)))", "is Line", "isLine"),
    ("(define \"Put\" (move Add (to 0)))\n(play \"Put\")", "define", "Define"),
    ("(play (move Add (to (sites Empty))))", "Empty", "Emtpy"),
    ("(play (move Add (to (sites Board) if:(is Empty (to)))))", "if:", ""),
    ("(play (move Add (to (sites Board) if:(is Empty (to)))))", "if:", "If:"),
    ("(play (move Add (to (sites Board) if:\"Vacant\")))", "if:", ""),
    ("(play (move Add (to (sites Board) if:\"Vacant\")))", "\"Vacant\"", "Vacant"),
    ("(play (move Add (to (sites Board) if:\"Vacant\")))", "Vacant", "Vacnat"),
    ("(play (move Add (to (sites Board) if:(\"Vacant\"))))", "\"Vacant\"", "Vacant"),
    (
        "(play (or {(move Pass) (move Add (to 1)) (move Add (to 2))}))",
        "{(move Pass) (move Add (to 1)) (move Add (to 2))}",
        "(move Pass) (move Add (to 1)) (move Add (to 2))",
    ),
    ("(play (move Step (directions {N E}) (to if:True)))", "{N E}", "N E"),
    (
        "(start {(place \"Disc1\" 0) (place \"Disc2\" 1)})",
        "{(place \"Disc1\" 0) (place \"Disc2\" 1)}",
        "(place \"Disc1\" 0) (place \"Disc2\" 1)",
    ),
    ("(end (if (is Line 3) (result Mover Win)))", "Mover Win", "Win Mover"),
    ("(end (if (is Line 3) (result Mover Win)))", "Mover", "\"Mover\""),
    ("(end (if (is Line 3) (result Mover Win)))", "Mover", "(Mover)"),
    ("(end (if (is Line 3) (result Mover Win)))", "3", "{3}"),
    ("(end (if (is Line 3 through:4 exact:True) (result Mover Win)))", "through:4 exact:True", "exact:True through:4"),
    ("(end (if (is Empty (mover)) (result Mover Win)))", "(mover)", "mover"),
];

#[test]
fn a_slip_gives_one_error_and_its_fix_undoes_it() {
    for (meant, part, slip) in FIXABLE {
        let whole = |rule: &str| game(&format!("{}{rule}", if meant.contains("Vacant") { DEFINES } else { "" }));
        let (meant, typed) = (whole(meant), whole(&meant.replacen(part, slip, 1)));
        let errors: Vec<_> = diagnostics(&typed).into_iter().filter(|found| found.is_error()).collect();
        assert_eq!(errors.len(), 1, "{typed}{errors:#?}");
        let folder = Folder::with(&typed);
        let run = folder.run("check --fix Demo.lud");
        assert_eq!((run.status, folder.read("Demo.lud")), (0, meant), "{errors:#?}");
    }
}

#[test]
fn separate_mistakes_are_found_in_one_run() {
    let parts = "(equipment {(board (sqare 3)) (piece \"Disc\" Eahc)})\n\
                 (play (move Add (to (sites Emtpy) (is Empty (to)))))\n\
                 (end (if (count Moves) (result Mover)))";
    let expected = [
        "E0201 sqare",
        "E0203 Eahc",
        "E0203 Emtpy",
        "E0205 (is Empty (to))",
        "E0206 (count Moves)",
        "E0204 (result Mover)",
    ];
    assert_eq!(found(parts), expected);
}

#[test]
fn a_mistake_in_a_define_is_reported_once() {
    assert_eq!(found("(define \"Put\" (move Add (to (sites Emtpy))))\n(play (or \"Put\" \"Put\"))"), ["E0203 Emtpy"]);
}

#[test]
fn a_bracket_in_the_wrong_place_is_one_mistake() {
    let late = diagnostics(&game("(play (move Add (to (sites Empty) (then (moveAgain)))))"));
    let early = diagnostics(&game("(play (move Add (to (sites Board)) if:(is Empty (to))))"));
    assert_eq!((late.len(), early.len()), (1, 1));
    assert_has(&late[0].message, "`(then …)` belongs to `(move Add …)`");
    assert_has(&early[0].message, "belongs inside `(to …)`");
}

#[test]
fn overloads_nested_deep_are_not_exponential() {
    let nested = |leaf: &str| (0..60).fold(leaf.to_owned(), |inner, _| format!("(if (is Mover P1) {inner} (mover))"));
    assert_eq!(found(&format!("(play (move Add (to {})))", nested("(last To)"))), [""; 0]);
    assert_eq!(found(&format!("(play (move Add (to {})))", nested("(last Too)"))), ["E0203 Too"]);
}

#[test]
fn messages() {
    let parts = [
        "(play (move Step (from) Orthogonal))",
        "(play (move Jump (to (sites Empty))))",
        "(play (move Add (to (sites Empty)) colour:1))",
        "(play (move Add (to (sites Empty) (sites Top))))",
        "(play (sites Empty))",
        "(play (teleport Mover))",
        "(start (place Disc1 0))",
        "(end (if (Line 3) (result Mover Win)))",
        "(end (if (is Line 3) (result Mover Victory)))",
        "(end (if (is (last To)) (result Mover Win)))",
        "(end (if (is Empty Mover) (result Mover Win)))",
        "(define \"Give\" (addScore #1 #2))\n(play (move Pass (then (\"Give\" Mover))))",
    ];
    let said = |parts: &&str| {
        let errors = diagnostics(&game(parts)).into_iter().filter(|found| found.is_error());
        errors.fold(format!("{parts}\n"), |text, error| {
            format!("{text}  {}: {}\n    {}\n", error.code, error.message, error.help.unwrap_or_default())
        })
    };
    assert_snapshot("diagnostics", "forms", &parts.iter().map(said).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_message_blames_only_what_is_wrong() {
    let cases = [
        ("(end (if (is Line 3 whats:{1 2} colour:2) (result Mover Win)))", "has no argument called `colour:`"),
        ("(start (place \"Disc1\" coord:4))", "`coord:` takes a string"),
        ("(start (place \"Disc1\" \"B2\"))", "write `coord:\"B2\"`"),
        ("(end [#])", "placeholder"),
    ];
    for (parts, message) in cases {
        assert_has(&Folder::with(game(parts)).run("check Demo.lud").out, message);
    }
}

#[test]
fn a_program_can_make_the_edit_that_json_gives() {
    let mut text = format!("// é\n{}", game("(play (move Add (to (sites Emtpy))))"));
    let run = Folder::with(&text).run("check --format json Demo.lud");
    let error: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let bytes = |span: &serde_json::Value| ["start", "end"].map(|end| span[end].as_u64().unwrap() as usize);
    let ([start, end], [first, last]) = (bytes(&error["span"]), bytes(&error["edit"]["span"]));
    assert_eq!(&text[start..end], "Emtpy");
    assert_eq!(error["span"]["from"], serde_json::json!([error["line"], error["column"]]));
    text.replace_range(first..last, error["edit"]["replacement"].as_str().unwrap());
    assert_eq!(diagnostics(&text), []);
}
