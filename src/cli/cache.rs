//! The folder in which what was learnt of each game is kept.

use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use etcetera::BaseStrategy;
use ludc_library::study::{Cache, use_cache};

/// Beyond so many files, the oldest are deleted. One is seldom over 100 kB.
const MOST_FILES: usize = 1_000;

struct Folder(PathBuf);

/// Uses `LUDC_CACHE`, or else the user's folder for caches. If the variable is empty, nothing is kept.
pub fn open() {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("ludc"));
    let folder = std::env::var_os("LUDC_CACHE").map(PathBuf::from).or_else(usual);
    if let Some(folder) = folder.filter(|folder| !folder.as_os_str().is_empty()) {
        use_cache(Folder(folder));
    }
}

impl Folder {
    fn path(&self, key: &str) -> PathBuf {
        self.0.join(key).with_extension("lesson")
    }

    /// The file appears whole or not at all, so that another process never reads half of it.
    fn try_write(&self, key: &str, text: &str) -> std::io::Result<()> {
        std::fs::create_dir_all(&self.0)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(text.as_bytes())?;
        file.persist(self.path(key))?;
        self.trim()
    }

    fn trim(&self) -> std::io::Result<()> {
        let paths = std::fs::read_dir(&self.0)?.flatten().map(|entry| entry.path());
        let lessons = paths.filter(|path| path.extension().is_some_and(|extension| extension == "lesson"));
        let mut dated: Vec<(SystemTime, PathBuf)> =
            lessons.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path))).collect();
        dated.sort();
        dated.iter().rev().skip(MOST_FILES).try_for_each(|(_, path)| std::fs::remove_file(path))
    }
}

impl Cache for Folder {
    fn read(&self, key: &str) -> Option<String> {
        std::fs::read_to_string(self.path(key)).ok()
    }

    /// A cache that cannot be written only costs time.
    fn write(&self, key: &str, text: &str) {
        _ = self.try_write(key, text);
    }
}
