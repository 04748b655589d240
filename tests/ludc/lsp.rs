//! Drives `ludc lsp` over standard input, as an editor does.

use std::io::BufReader;
use std::process::{Child, ChildStdout};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::support::{Folder, assert_has, game};

const URI: &str = "file:///Demo.lud";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    text: String,
    /// Where the `¦` was in the text last typed.
    cursor: Value,
    diagnostics: Value,
    folder: Folder,
}

impl Editor {
    fn open(text: &str) -> Self {
        let folder = Folder::new();
        let mut server = folder.command("lsp").spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor =
            Self { server, replies, text: String::new(), cursor: Value::Null, diagnostics: Value::Null, folder };
        editor.request("initialize", json!({ "capabilities": {} }));
        editor.notify("initialized", json!({}));
        editor.notify("textDocument/didOpen", json!({ "textDocument": { "uri": URI, "version": 0, "text": "" } }));
        editor.await_diagnostics();
        editor.retype(text);
        editor
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        Message::from(Notification::new(method.to_owned(), parameters))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn await_diagnostics(&mut self) {
        let Some(Message::Notification(published)) = Message::read(&mut self.replies).unwrap() else {
            panic!("no diagnostics")
        };
        self.diagnostics = published.params["diagnostics"].clone();
    }

    fn request(&mut self, method: &str, parameters: Value) -> Response {
        Message::from(Request::new(1.into(), method.to_owned(), parameters))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        let Some(Message::Response(response)) = Message::read(&mut self.replies).unwrap() else {
            panic!("no response")
        };
        response
    }

    fn retype(&mut self, text: &str) {
        let before = text.split('¦').next().unwrap_or_default();
        let character = before.rsplit('\n').next().unwrap_or_default().encode_utf16().count();
        self.cursor = json!({ "line": before.matches('\n').count(), "character": character });
        self.text = text.replace('¦', "");
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": URI, "version": 1 }, "contentChanges": [{ "text": self.text }] }),
        );
        self.await_diagnostics();
    }

    fn ask_with(&mut self, feature: &str, name: &str) -> Response {
        let range = json!({ "start": self.cursor, "end": self.cursor });
        let parameters =
            json!({ "textDocument": { "uri": URI }, "position": self.cursor, "range": range, "newName": name });
        self.request(&format!("textDocument/{feature}"), parameters)
    }

    fn ask(&mut self, feature: &str) -> Value {
        self.ask_with(feature, "").result.unwrap_or_default()
    }

    fn edited(&self, edits: &Value) -> String {
        let mut units: Vec<u16> = self.text.encode_utf16().collect();
        let offset = |position: &Value| {
            let lines = self.text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            lines.map(|line| line.encode_utf16().count()).sum::<usize>()
                + position["character"].as_u64().unwrap() as usize
        };
        for edit in edits.as_array().unwrap().iter().rev() {
            units.splice(
                offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
                edit["newText"].as_str().unwrap().encode_utf16(),
            );
        }
        String::from_utf16(&units).unwrap()
    }

    fn completions(&mut self, parts: &str) -> Vec<String> {
        self.retype(&game(parts));
        self.ask("completion")
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.request("shutdown", Value::Null);
            self.notify("exit", Value::Null);
            assert!(self.server.wait().unwrap().success());
        }
    }
}

#[test]
fn a_quick_fix_is_preferred_only_if_it_is_the_one_plausible_repair() {
    let offered = |role: &str| {
        let fixes = Editor::open(&game(&format!("(end (if (is Line 3) (result ¦{role} Win)))"))).ask("codeAction");
        fixes.as_array().unwrap().iter().map(|fix| json!([fix["title"], fix["isPreferred"]])).collect::<Value>()
    };
    assert_eq!(offered("Mvoer"), json!([["Change to `Mover`", true]]));
    assert_eq!(offered("Player1"), json!([["Change to `Player`", false], ["Change to `P1`", false]]));
}

#[test]
fn diagnostics_follow_edits_and_a_quick_fix_mends_them() {
    let parts = |word: &str| game(&format!("(equipment {{(board (square 3)) (piece \"🎲\" {word})}})"));
    let mut editor = Editor::open(&parts("¦Eahc"));
    assert_eq!(
        (&editor.diagnostics[0]["code"], &editor.diagnostics[0]["range"]["start"]),
        (&json!("E0203"), &editor.cursor)
    );
    let fixes = editor.ask("codeAction");
    let mended = editor.edited(&fixes[0]["edit"]["changes"][URI]);
    assert_eq!(mended, parts("Each"));
    editor.retype(&mended);
    assert_eq!(editor.diagnostics, json!([]));
}

#[test]
fn completion_offers_only_what_fits_even_in_a_broken_file() {
    let mut editor = Editor::open("");
    let cases = [
        ("(end (if (is Line 3) (result Mover ¦", "Win", "Mover"),
        ("(end (if (¦", "is Line", "move Add"),
        ("(end (if (is L¦)))", "Line", "Add"),
        ("(end (if (is Line 3 ¦", "exact:", "Line"),
        ("(end (if (is Line 3 exact:¦", "True", "exact:"),
        ("(play (move Add (to (sites Empty)) (¦)))", "then", "to"),
        ("(play (move Add (to (sites ¦", "Empty", "Line"),
        ("(play (or {(move Pass) (¦", "move Step", "is Line"),
        ("(define \"Put\" (move Add (to #1 ¦", "if:", "exact:"),
        ("(define \"Put\" (move Pass))\n(play (\"P¦", "Put", "move Add"),
    ];
    for (parts, fits, misfit) in cases {
        let offered = editor.completions(parts);
        assert!(offered.contains(&fits.to_owned()) && !offered.contains(&misfit.to_owned()), "{parts}: {offered:?}");
    }
    assert_eq!(editor.completions("// (¦"), [""; 0]);
}

#[test]
fn hover_and_signature_help_tell_overloads_apart() {
    let mut editor = Editor::open(&game("(play (move Add (t¦o (sites Empty))))"));
    assert_has(editor.ask("hover")["contents"]["value"].as_str().unwrap(), "Where a move ends");
    editor.retype(&game("(play (\"StepTo¦Empty\"))"));
    assert_has(editor.ask("hover")["contents"]["value"].as_str().unwrap(), "(define \"StepToEmpty\"");

    editor.retype(&game("(end (if (is Line 3) (result Mover ¦"));
    let signature = &editor.ask("signatureHelp")["signatures"][0];
    assert_has(signature["label"].as_str().unwrap(), "(result <role> ");
    assert_eq!(signature["activeParameter"], 1);
}

#[test]
fn a_define_can_be_found_and_renamed_in_a_broken_file() {
    let parts = |name: &str, mark: &str| {
        game(&format!(
            "// Adds a disc.\n(define \"{name}\" (move Add (to 0))\n(play (or (\"{mark}{name}\") \"{name}\"))"
        ))
    };
    let mut editor = Editor::open(&parts("Put", "¦"));
    assert_eq!(editor.diagnostics[0]["code"], "E0101");
    assert_eq!(editor.ask("definition")["range"]["start"], json!({ "line": 1, "character": 8 }));
    assert_eq!(editor.ask("references").as_array().unwrap().len(), 3);
    assert_eq!(editor.ask("prepareRename")["start"], editor.cursor);
    assert_has(editor.ask("hover")["contents"]["value"].as_str().unwrap(), "Adds a disc.");
    let renamed = editor.ask_with("rename", "Drop").result.unwrap();
    assert_eq!(editor.edited(&renamed["changes"][URI]), parts("Drop", ""));
    assert_has(&editor.ask_with("rename", "Disc").error.unwrap().message, "already means something");
}

#[test]
fn outline_and_formatting() {
    let mut editor = Editor::open(&game("(define \"Three\"   3)"));
    let outline = editor.ask("documentSymbol");
    let names =
        |symbols: &Value| symbols.as_array().unwrap().iter().map(|symbol| symbol["name"].clone()).collect::<Vec<_>>();
    assert_eq!(names(&outline), ["Three", "Demo"]);
    assert_eq!(names(&outline[1]["children"][0]["children"]), ["board", "Disc"]);
    let edits = editor.ask("formatting");
    assert_eq!(editor.edited(&edits), ludc_grammar::format(&editor.text).unwrap());
    assert!(editor.ask_with("foldingRange", "").error.is_some());
}

#[test]
fn a_match_finds_its_games_beside_it() {
    let mut editor = Editor::open("");
    let series = r#"(match "Series" (players 2) (games {(subgame "Demo")})
        (end (if (>= (matchScore P1) 3) (result P1 Win))))"#;
    std::fs::create_dir(editor.folder.path("my games")).unwrap();
    let path = editor.folder.path("my games/Series.lud").display().to_string();
    let uri = format!("file:///{}", path.replace('\\', "/").replace(' ', "%20").trim_start_matches('/'));
    let opening = json!({ "textDocument": { "uri": uri, "version": 0, "text": series } });

    editor.notify("textDocument/didOpen", opening.clone());
    editor.await_diagnostics();
    assert_has(editor.diagnostics[0]["message"].as_str().unwrap(), "Demo");

    editor.folder.write("my games/Demo.lud", game(""));
    editor.notify("textDocument/didOpen", opening);
    editor.await_diagnostics();
    assert_eq!(editor.diagnostics, json!([]));
}

#[test]
fn after_shutdown_requests_are_refused_and_notifications_ignored() {
    let mut editor = Editor::open(&game(""));
    assert!(editor.request("shutdown", Value::Null).error.is_none());
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    assert_eq!(editor.ask_with("hover", "").error.unwrap().code, ErrorCode::InvalidRequest as i32);
    // Dropping the editor sends `exit`, and checks that the server ends well.
}
