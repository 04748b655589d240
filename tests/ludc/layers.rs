//! The source is in layers: no folder of a crate leads back to itself through what it imports.
//!
//! Cargo sees to that between crates.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Imports = BTreeMap<String, BTreeSet<String>>;

fn code_under(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| code_under(&entry.unwrap().path())).collect();
    }
    let text = if path.extension().is_some_and(|ending| ending == "rs") {
        std::fs::read_to_string(path).unwrap()
    } else {
        String::new()
    };
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

/// The first name of each path that starts with `crate::`.
fn imported(code: &str) -> BTreeSet<String> {
    let name = |path: &str| {
        path.trim_start().chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_').collect()
    };
    let names = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').map(name).collect(),
        None => vec![name(rest)],
    });
    names.collect()
}

/// A folder that leads back to itself, and the way.
fn ring(imports: &Imports) -> Option<Vec<String>> {
    fn extend(imports: &Imports, way: Vec<String>) -> Option<Vec<String>> {
        let onward = imports.get(way.last().unwrap())?;
        if way.len() > 1 && onward.contains(&way[0]) {
            return Some(way);
        }
        let mut new = onward.iter().filter(|&folder| !way.contains(folder));
        new.find_map(|folder| extend(imports, [&way[..], std::slice::from_ref(folder)].concat()))
    }
    imports.keys().find_map(|folder| extend(imports, vec![folder.clone()]))
}

#[test]
fn no_two_folders_import_each_other() {
    let crates = [
        ".",
        "compiler",
        "compiler/board",
        "compiler/ir",
        "compiler/passes",
        "frontends/export",
        "frontends/lsp",
        "frontends/page",
        "grammar",
        "learning",
        "library",
        "runtime",
        "search",
    ];
    for name in crates {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(name).join("src");
        let folders = source.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
        let imports: Imports = folders
            .map(|folder| (folder.file_name().unwrap().to_string_lossy().into_owned(), imported(&code_under(&folder))))
            .collect();
        assert_eq!(ring(&imports), None, "in {name}");
        if name == "compiler" {
            assert!(imports["ludemes"].contains("lower") && !imports["check"].contains("lower"));
        }
    }
}

#[test]
fn a_ring_of_imports_is_found() {
    let folders = [("a", "use crate::b::B;"), ("b", "use crate::{c::C, d};"), ("c", "fn f() { crate::a::g() }")];
    let imports = folders.map(|(folder, code)| (folder.to_owned(), imported(code))).into();
    assert_eq!(ring(&imports).unwrap(), ["a", "b", "c"]);
}
