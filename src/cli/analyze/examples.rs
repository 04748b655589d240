//! Keeps an analysis's example games, for `--save`.

use std::collections::HashSet;
use std::path::Path;

use ludc_library::analysis::Row;

use crate::cli::{Failure, Outcome, output};

pub(super) struct ExampleFolder<'p> {
    path: &'p Path,
    /// How the files of earlier rows start. In lower case, because many file systems ignore case.
    taken: HashSet<String>,
}

impl<'p> ExampleFolder<'p> {
    pub fn create(path: &'p Path) -> Outcome<Self> {
        std::fs::create_dir_all(path)
            .map_err(|error| Failure::Usage(format!("cannot make {}: {error}", path.display())))?;
        output::check(&path.join("example.json"), [])?;
        Ok(Self { path, taken: HashSet::new() })
    }

    pub fn save(&mut self, row: &Row) -> Outcome {
        let prefix = self.prefix_for(row);
        for example in row.result.iter().flat_map(|(_, analysis)| &analysis.examples) {
            let file = self.path.join(format!("{prefix}-{}.json", example.name));
            output::write(&file, example.record.text().as_bytes())?;
        }
        Ok(())
    }

    /// `a/Go.lud` gets `Go`, and `b/Go.lud` then gets `Go-2`.
    fn prefix_for(&mut self, row: &Row) -> String {
        let mut name = Path::new(&row.file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(item) = &row.item {
            name += &format!("-{}", item.replace(|letter: char| !letter.is_alphanumeric(), "_"));
        }
        let (mut prefix, mut number) = (name.clone(), 1);
        while !self.taken.insert(prefix.to_lowercase()) {
            number += 1;
            prefix = format!("{name}-{number}");
        }
        prefix
    }
}
