//! `ludc test`: pins a game. `Name.snap` holds its rules as they were, and `Name.test` what should happen in play.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use ludc_library::snapshot::{self, Version};
use ludc_library::{Error, script};
use similar::TextDiff;

use super::input::Variant;
use super::terminal::stdout;
use super::{Failure, Outcome, files, finish, output};

const MAX_DIFF_LINES: usize = 80;

#[derive(Args)]
pub(super) struct Test {
    /// The games' .lud files
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    variant: Variant,
    /// Accept the games as they are now, by writing their snapshots
    #[arg(long)]
    update: bool,
}

impl Test {
    pub fn run(self) -> Outcome {
        finish(
            self.files
                .iter()
                .map(|file| self.test(file).map_or_else(Failure::report, |passed| u8::from(!passed)))
                .max()
                .unwrap_or(0),
        )
    }

    fn test(&self, file: &Path) -> Outcome<bool> {
        if file.extension().is_none_or(|extension| extension != "lud") {
            return Err(Failure::Usage(format!("{} is not a .lud file", file.display())));
        }
        let (source, selection) = (files::read(file)?, self.variant.selection());
        let (script, stored) = (file.with_extension("test"), file.with_extension("snap"));
        let mut passed = self.compare(&stored, |version| snapshot::of(source.clone(), &selection, version))?;
        if script.exists() {
            let script = files::read(&script)?;
            for case in script::read(&script)? {
                let mut doubts = Vec::new();
                let failure = case.run(&source, &selection, &mut doubts)?;
                doubts.iter().try_for_each(|(line, doubt)| super::warn(&format!("{}:{line}: {doubt}", script.name)))?;
                passed &= failure.is_none();
                let detail = failure.map(|(line, reason)| format!("{}:{line}: {reason}\n", script.name));
                verdict(&format!("{}: {}", script.name, case.name), detail)?;
            }
        }
        Ok(passed)
    }

    fn compare(&self, stored: &Path, take: impl Fn(Version) -> Result<String, Error>) -> Outcome<bool> {
        let name = stored.display().to_string();
        let before = match std::fs::read(stored) {
            Ok(bytes) => Some(ludc_library::parts::text_of(&bytes).replace("\r\n", "\n")),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound || self.update => None,
            Err(error) => return Err(Failure::Usage(format!("cannot read {name}: {error}"))),
        };
        let stored_version = before.as_deref().and_then(Version::of);
        let version = stored_version.filter(|_| !self.update).unwrap_or(Version::LATEST);
        let now = take(version)?;
        let failure = match before {
            Some(before) if before == now => None,
            _ if self.update => {
                output::write(stored, now.as_bytes())?;
                writeln!(stdout(), "wrote   {name}")?;
                return Ok(true);
            }
            None => Some("There is no snapshot yet: --update writes one.\n".to_owned()),
            Some(_) if stored_version.is_none() => {
                Some("This ludc cannot read that snapshot: --update replaces it.\n".to_owned())
            }
            Some(before) => Some(difference(&before, &now)),
        };
        let passed = failure.is_none();
        verdict(&name, failure)?;
        if passed && version != Version::LATEST {
            writeln!(
                stdout(),
                "    It is in an older format: --update rewrites it as the rules, which are easier to review."
            )?;
        }
        Ok(passed)
    }
}

fn verdict(subject: &str, failure: Option<String>) -> Outcome {
    let lines =
        failure.iter().flat_map(|detail| detail.lines()).map(|line| format!("    {line}").trim_end().to_owned() + "\n");
    let text = format!("{:8}{subject}\n{}", if failure.is_some() { "FAILED" } else { "ok" }, lines.collect::<String>());
    Ok(stdout().write_all(text.as_bytes())?)
}

fn difference(before: &str, now: &str) -> String {
    let diff = TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(before, now);
    let diff = diff.unified_diff().context_radius(2).header("stored", "now").to_string();
    let mut text: String = diff.split_inclusive('\n').take(MAX_DIFF_LINES).collect();
    if text.len() < diff.len() {
        text += &format!("… and {} more lines\n", diff.lines().count() - MAX_DIFF_LINES);
    }
    text + "If the change is what you meant, --update accepts it.\n"
}
