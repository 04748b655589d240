//! What commands write never costs the user a file, and a saved game is checked against the rules that load it.

use crate::support::{Folder, assert_has, example, game};

const RULESHEET: &str = "% A game\nrole(x)\n";
const SCRIPT: &str = "// Openings\nludc test 1\ntest Centre\nplay B2\n";
const ANALYZE: &str = "analyze --games 2 --iterations 2";

fn names_in(folder: &Folder, inner: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(inner)).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn no_output_replaces_what_someone_wrote() {
    let utf16: Vec<u8> = game("").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>, &str); 8] = [
        ("Other.lud", game("").into(), "a game"),
        ("Draft.LUD", "to do".into(), "a game"),
        ("game.txt", format!("My game\n{}", game("")).into(), "a game"),
        ("wide.txt", utf16, "a game"),
        ("Other.test", "play B2".into(), "a test script"),
        ("script.txt", SCRIPT.into(), "a test script"),
        ("Other.hrf", "cell(1)".into(), "a rulesheet"),
        ("sheet.txt", RULESHEET.into(), "a rulesheet"),
    ];
    let folder = Folder::with(game(""));
    for (name, contents, kind) in files {
        folder.write(name, &contents);
        let refusal = format!("cannot write {name}: that would overwrite {kind}");
        assert_has(&folder.feed("play Demo.lud", &format!("save {name}\n")).out, &refusal);
        for command in ["render Demo.lud -o", &format!("{ANALYZE} Demo.lud --html")] {
            let run = folder.run(&format!("{command} {name}"));
            assert_has(&run.err, &refusal);
            assert_eq!((run.status, run.out.as_str()), (2, ""), "it refuses before any work");
        }
        assert_eq!(std::fs::read(folder.path(name)).unwrap(), contents);
    }
    for (name, command) in [("Demo.snap", "test --update Demo.lud"), ("output.txt", "halma")] {
        folder.write(name, game(""));
        assert_has(&folder.run(command).err, "that would overwrite a game");
        assert_eq!(folder.read(name), game(""));
    }
}

#[test]
fn an_output_replaces_an_earlier_one_whatever_its_name() {
    let folder = Folder::with(game(""));
    let run = folder.feed("play Demo.lud --human 1,2", "save saved.test\nB2\nsave saved.test\n");
    assert_eq!(run.out.matches("Saved.").count(), 2);
    assert_has(&folder.read("saved.test"), "B2");
    for command in ["render Demo.lud -o drawing.test".to_owned(), format!("{ANALYZE} Demo.lud --html page.test")] {
        assert_eq!([folder.run(&command).status, folder.run(&command).status], [0, 0], "{command}");
    }
}

#[test]
fn a_missing_folder_is_found_before_the_analysis() {
    let run = Folder::with(game("")).run(&format!("{ANALYZE} Demo.lud --html absent/page.html"));
    assert_eq!((run.status, run.out.as_str()), (2, ""));
}

#[test]
fn two_games_of_one_name_keep_their_examples_apart() {
    let folder = Folder::with(game(""));
    std::fs::create_dir(folder.path("other")).unwrap();
    folder.write("other/Demo.lud", game("").replace("Demo", "Rival"));
    assert_eq!(folder.run(&format!("{ANALYZE} Demo.lud other/Demo.lud --save saved")).status, 0);
    let names = names_in(&folder, "saved");
    let (second, first): (Vec<_>, Vec<_>) = names.iter().partition(|name| name.starts_with("Demo-2-"));
    assert!(!first.is_empty() && first.len() == second.len(), "{names:?}");
    first.iter().for_each(|name| assert_has(&folder.read(&format!("saved/{name}")), "\"Demo\""));
    second.iter().for_each(|name| assert_has(&folder.read(&format!("saved/{name}")), "\"Rival\""));
}

#[test]
fn a_save_of_another_game_gets_a_warning_if_it_fits_and_is_refused_if_not() {
    let folder = Folder::with(game(""));
    folder.feed("play Demo.lud --human 1,2", "C3\nsave demo.json\n");
    folder.write("Renamed.lud", game("").replace("Demo", "Renamed"));
    folder.write("Small.lud", game("").replace("Demo", "Small").replace("square 3", "square 2"));
    folder.write("Bridges.lud", example("Bridges"));
    folder.feed("play Bridges.lud --option \"Board Size/3\"", "save bridges.json\n");
    for command in ["play", "render"] {
        for (arguments, status, words) in [
            (
                "Renamed.lud --load demo.json",
                0,
                "warning: demo.json: this was saved from \"Demo\", not from \"Renamed\"",
            ),
            ("Small.lud --load demo.json", 2, "not from \"Small\", and move 1 of the saved game does not fit"),
            ("Demo.lud --load bridges.json", 2, "saved from \"Bridges\" with options that do not fit"),
        ] {
            let run = folder.run(&format!("{command} {arguments}"));
            assert_has(&run.err, words);
            assert_eq!(run.status, status);
        }
        assert_eq!(folder.run(&format!("{command} Demo.lud --load demo.json")).err, "");
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{File, Permissions, hard_link, set_permissions};
    use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
    use std::process::Command;

    use super::*;

    fn untidy() -> String {
        game("").replace("    ", "")
    }

    #[test]
    fn a_link_does_not_hide_a_game() {
        let folder = Folder::with(game(""));
        folder.write("Draft.lud", "to do");
        symlink("Draft.lud", folder.path("soft.svg")).unwrap();
        hard_link(folder.path("Demo.lud"), folder.path("hard.svg")).unwrap();
        for link in ["soft.svg", "hard.svg"] {
            assert_has(&folder.feed("play Demo.lud", &format!("save {link}\n")).out, "would overwrite a game");
        }
        assert_eq!((folder.read("Demo.lud"), folder.read("Draft.lud")), (game(""), "to do".to_owned()));
    }

    #[test]
    fn links_last() {
        let folder = Folder::with(untidy());
        hard_link(folder.path("Demo.lud"), folder.path("Hard.lud")).unwrap();
        symlink("Demo.lud", folder.path("Soft.lud")).unwrap();
        symlink("new.svg", folder.path("dangling.svg")).unwrap();
        assert_eq!(["fmt Soft.lud", "render Demo.lud -o dangling.svg"].map(|line| folder.run(line).status), [0, 0]);
        assert!(folder.path("Soft.lud").is_symlink() && folder.path("dangling.svg").is_symlink());
        assert_eq!(folder.read("Hard.lud"), folder.feed("fmt -", &untidy()).out);
        assert_has(&folder.read("new.svg"), "<svg");
    }

    #[test]
    fn a_file_keeps_its_owner_and_its_permissions() {
        let folder = Folder::with(untidy());
        let path = folder.path("Demo.lud");
        set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
        // Only an administrator can give a file away. For anyone else it stays their own.
        _ = chown(&path, Some(1234), Some(4321));
        let standing = || path.metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
        let before = standing();
        folder.run("fmt Demo.lud");
        assert_ne!(folder.read("Demo.lud"), untidy());
        assert_eq!(standing(), before);
    }

    #[test]
    fn a_pipe_is_written_through() {
        let folder = Folder::with(game(""));
        let (pipe, drawing) = (folder.path("pipe"), folder.run("render Demo.lud").out);
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
        assert_eq!(folder.run("render Demo.lud -o pipe").status, 0);
        assert!(folder.path("pipe").metadata().unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), drawing);
        assert_eq!(folder.run("render Demo.lud -o /dev/stdout").out, drawing);

        folder.write("log", "earlier\n");
        let log = File::options().append(true).open(folder.path("log")).unwrap();
        assert!(folder.command("render Demo.lud -o /dev/stdout").stdout(log).status().unwrap().success());
        assert_eq!(folder.read("log"), format!("earlier\n{drawing}"));
    }

    #[test]
    fn ctrl_c_leaves_whole_files_and_no_others() {
        let names: Vec<String> = (100..400).map(|number| format!("{number}.lud")).collect();
        let tidy = Folder::new().feed("fmt -", &untidy()).out;
        for _ in 0..8 {
            let folder = Folder::new();
            names.iter().for_each(|name| folder.write(name, untidy()));
            // Standard input comes last and stays open, so the command cannot end by itself.
            let mut child = folder.command(&format!("fmt {} -", names.join(" "))).spawn().unwrap();
            let _input = child.stdin.take();
            while folder.read(&names[0]) != tidy {
                assert!(child.try_wait().unwrap().is_none());
                std::thread::yield_now();
            }
            assert!(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
            assert_eq!(child.wait().unwrap().code(), None);
            assert_eq!(names_in(&folder, "."), names);
            assert!(names.iter().all(|name| [&tidy, &untidy()].contains(&&folder.read(name))));
        }
    }
}
