//! Small games to test with, and ways to run the command.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ludc_compiler::lint::review;
use ludc_grammar::{Diagnostic, Selection};
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

const USUAL: [(&str, &str); 6] = [
    ("players", "(players 2)"),
    ("equipment", "(equipment {(board (square 3)) (piece \"Disc\" Each)})"),
    ("meta", ""),
    ("start", ""),
    ("play", "(play (move Add (to (sites Empty))))"),
    ("end", "(end (if (is Line 3) (result Mover Win)))"),
];

/// Three in a row, with each line of `parts` in place of the section that it names. Other lines go above the game.
pub fn game(parts: &str) -> String {
    let is = |line: &str, head: &str| line.starts_with(&format!("({head} "));
    if parts.lines().any(|line| ["game", "gmae", "match"].iter().any(|head| is(line, head))) {
        return parts.to_owned();
    }
    let part = |head| parts.lines().find(|line| is(line, head));
    let [players, equipment, rules @ ..] = USUAL.map(|(head, usual)| part(head).unwrap_or(usual));
    let rules: String = rules.iter().filter(|rule| !rule.is_empty()).map(|rule| format!("        {rule}\n")).collect();
    let rules = part("rules").map_or(format!("(rules\n{rules}    )"), str::to_owned);
    let is_section = |line: &str| is(line, "rules") || USUAL.iter().any(|(head, _)| is(line, head));
    let above: String = parts.lines().filter(|line| !is_section(line)).map(|line| format!("{line}\n")).collect();
    format!("{above}(game \"Demo\"\n    {players}\n    {equipment}\n    {rules}\n)\n")
}

/// All that `ludc check` finds.
pub fn diagnostics(text: &str) -> Vec<Diagnostic> {
    review(text, &Selection::default(), false).diagnostics
}

/// The code of each diagnostic of [`game`], with the text that it points at.
pub fn found(parts: &str) -> Vec<String> {
    let text = game(parts);
    let at = |found: &Diagnostic| found.primary.as_ref().map_or("", |(span, _)| &text[span.range()]);
    diagnostics(&text).iter().map(|found| format!("{} {}", found.code, at(found))).collect()
}

/// Each example's name and text.
pub fn examples() -> Vec<(String, String)> {
    let files = std::fs::read_dir(Path::new(ROOT).join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let mut games: Vec<PathBuf> =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "lud")).collect();
    games.sort();
    games
        .iter()
        .map(|file| (file.file_stem().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(file).unwrap()))
        .collect()
}

/// The range that a variable of the environment gives, as in `0..1000`, or else the usual one.
pub fn range_from_environment(name: &str, usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let parse =
        |text: String| text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    std::env::var(name)
        .map_or(usual, |text| parse(text).unwrap_or_else(|| panic!("{name} is a range, such as 0..1000")))
}

/// The files of Ludii's games, which lie beside the checkout, in order.
pub fn library() -> Vec<PathBuf> {
    let shared = std::env::var_os("LUDC_SHARED").map_or(Path::new(ROOT).join("../shared"), PathBuf::from);
    let (mut files, mut folders) = (Vec::new(), vec![shared.join("conformance/games")]);
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() { folders.push(path) } else { files.push(path) }
        }
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "lud"));
    files.sort();
    files
}

pub fn example(name: &str) -> String {
    read(&format!("examples/{name}.lud"))
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// The fenced blocks of some Markdown, each with what follows its opening fence.
pub fn blocks(markdown: &str) -> impl Iterator<Item = (&str, &str)> {
    markdown.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

pub fn assert_snapshot(folder: &str, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(Path::new(ROOT).join("snapshots").join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// A folder of its own to run the command in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `contents` as `Demo.lud`.
    pub fn with(contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write("Demo.lud", contents);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split at spaces, except between double quotes.
    pub fn command(&self, line: &str) -> Command {
        let parts = line.split('"').enumerate();
        let words =
            parts.flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        let mut command = Command::new(env!("CARGO_BIN_EXE_ludc"));
        command
            .args(words)
            .current_dir(self.0.path())
            .env("LUDC_CACHE", "")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, input: &str) -> Run {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().expect("ludc was killed"),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
