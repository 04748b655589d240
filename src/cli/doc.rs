//! `ludc doc`: the reference, the cookbook and `docs/errors.md`, built into the binary so that they always match it.

use std::io::Write;

use clap::Args;
use ludc_library::parts::{Code, index, look_up, reference, search};

use super::terminal::stdout;
use super::{Failure, Outcome};

/// A section for each code. A test checks that each example gives its code.
const EXPLANATIONS: &str = include_str!("../../docs/errors.md");
const COOKBOOK: &str = include_str!("../../docs/cookbook.md");

#[derive(Args)]
pub(super) struct Doc {
    /// A ludeme (is Line), a kind (role), a built-in define (StepToEmpty), a code (E0203) or words to search for
    #[arg(allow_hyphen_values = false)]
    topic: Vec<String>,
    /// Print the whole reference, as Markdown
    #[arg(long, conflicts_with = "topic")]
    reference: bool,
}

impl Doc {
    pub fn run(self) -> Outcome {
        let topic = self.topic.join(" ");
        let text = if self.reference {
            reference()
        } else if topic.is_empty() {
            let codes: String = Code::ALL.iter().map(|code| format!("{code}  {}\n", code.summary())).collect();
            format!("{}\nCodes:\n{codes}", index())
        } else if let Some(code) = Code::ALL.iter().find(|code| code.as_str().eq_ignore_ascii_case(&topic)) {
            let section = EXPLANATIONS.split("\n## ").find(|section| section.starts_with(code.as_str()));
            section.unwrap_or(code.summary()).trim_end().to_owned() + "\n"
        } else {
            look_up(&topic).or_else(|guess| search(&topic, COOKBOOK).ok_or(guess)).map_err(|guess| {
                let help =
                    guess.map_or("`ludc doc` lists the topics".to_owned(), |guess| format!("did you mean `{guess}`?"));
                Failure::Usage(format!("there is nothing called `{topic}`: {help}"))
            })?
        };
        Ok(stdout().write_all(text.as_bytes())?)
    }
}
