//! `ludc export` as a command. What the file does in a browser is tested in `tests/browser/export/`.

use crate::support::{Folder, assert_has, game};

#[cfg(not(feature = "export"))]
#[test]
fn without_the_feature_it_says_what_to_install() {
    let run = Folder::with(game("")).run("export Demo.lud");
    assert_eq!(run.status, 2);
    assert_has(&run.err, "rustup target add wasm32-unknown-unknown");
    assert_has(&run.err, "--features export");
}

#[cfg(feature = "export")]
#[test]
fn the_file_is_named_after_the_game_and_tells_nothing_of_its_folder() {
    let folder = Folder::with(game(""));
    let path = folder.path("Demo.lud").display().to_string();
    assert_has(&folder.run(&format!("export {path}")).out, "Wrote Demo.html");
    assert!(!folder.read("Demo.html").contains(&path));
    assert_has(&folder.run("export").out, "Wrote playground.html");
}

#[cfg(feature = "export")]
#[test]
fn nothing_is_written_for_a_mistake() {
    let folder = Folder::with(game(""));
    folder.write("Bad.lud", game("(play (move Add (to (sites Emtpy))))"));
    assert_eq!(folder.run("export Bad.lud -o game.html").status, 1);
    for line in ["export Demo.lud --option Size/9 -o game.html", "export --ruleset Any -o game.html"] {
        assert_eq!(folder.run(line).status, 2, "{line}");
    }
    assert!(!folder.path("game.html").exists());
    assert_eq!(folder.run("export Demo.lud -o Demo.lud").status, 2);
    assert_eq!(folder.read("Demo.lud"), game(""));
}
