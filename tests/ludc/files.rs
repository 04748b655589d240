//! Files as people save them give the clean file's result.

use crate::support::{Folder, game};

/// The ways that one text may be saved.
fn saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect();
    vec![
        ("byte-order mark", format!("\u{FEFF}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("Windows-1252", text.chars().map(|letter| letter as u8).collect()),
        ("tabs", text.replace("    ", "\t").into()),
        ("non-breaking spaces", text.replace("    ", "\u{A0}\u{A0}\u{A0}\u{A0}").replace(") (", ")\u{A0}(").into()),
        ("code fence", format!("```lisp\n{text}```\n").into()),
    ]
}

#[test]
fn each_compiles_to_the_same_game_without_a_warning() {
    let text = game("// Café\n(equipment {(board (square 3)) (piece \"Pièce\" Each)})");
    let clean = Folder::with(&text).run("ir Demo.lud").out;
    for (way, bytes) in saved(&text) {
        let folder = Folder::with(bytes);
        assert_eq!(folder.run("ir Demo.lud").out, clean, "{way}");
        assert_eq!(folder.run("check --deny-warnings Demo.lud").status, 0, "{way}");
    }
}

#[test]
fn a_fix_keeps_the_way_that_the_file_was_saved() {
    let [broken, mended] =
        ["Emtpy", "Empty"].map(|word| saved(&game(&format!("// Café\n(play (move Add (to (sites {word}))))"))));
    for ((way, broken), (_, mended)) in broken.into_iter().zip(mended).filter(|((way, _), _)| *way != "CR") {
        let folder = Folder::with(broken);
        folder.run("check --fix Demo.lud");
        assert_eq!(std::fs::read(folder.path("Demo.lud")).unwrap(), mended, "{way}");
    }
}
