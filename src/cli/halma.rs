//! `ludc halma`: one move of `examples/Halma.lud`, from `input.txt` to `output.txt`.

use std::path::Path;

use clap::Args;
use cpu_time::ProcessTime;

use super::{Failure, Outcome, files, output};

const INPUT: &str = "input.txt";
const OUTPUT: &str = "output.txt";

#[derive(Args)]
pub(super) struct Halma {}

impl Halma {
    pub fn run(self) -> Outcome {
        // An answer to an earlier position must not pass for one to this.
        output::discard(Path::new(OUTPUT))?;
        let bytes = files::read_bytes(Path::new(INPUT))?;
        let task = ludc_halma::parse(&String::from_utf8_lossy(&bytes))
            .map_err(|(line, reason)| Failure::Usage(format!("{INPUT}:{line}: {reason}")))?;
        let lines = ludc_halma::answer(&task, || ProcessTime::now().as_duration())?;
        output::write(Path::new(OUTPUT), lines.as_bytes())
    }
}
