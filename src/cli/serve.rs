//! `ludc serve`: play a game in the browser, beside its source.

use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use ludc_library::session::{Company, Session};
use ludc_library::{Budget, Settings, fastest_backend, threads_for};
use ludc_page::{Desk, Document};

use super::input::{Input, Running, Thinking};
use super::seats::{HELP, Learning, Named};
use super::terminal::stdout;
use super::{Outcome, files, output};

#[derive(Args)]
#[command(before_help = HELP)]
pub(super) struct Serve {
    #[command(flatten)]
    input: Input,
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 7878)]
    port: u16,
    /// The address to listen on. Anybody who can reach it can play, and without --play-only can change the game's file
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    address: IpAddr,
    /// Let visitors play and read the rules, but not edit them
    #[arg(long)]
    play_only: bool,
    /// Go on from the end of a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Who takes the computer's seats at first [default: auto]
    #[arg(long)]
    player: Option<Named>,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    running: Running,
}

impl Serve {
    pub fn run(self) -> Outcome {
        let (path, seed) = (&self.input.file, self.running.seed);
        let is_file = !files::is_standard_input(path) && path.is_file();
        let document = Document::open(path.clone(), files::read_bytes(path)?, is_file.then_some(save))?;
        let budget = self.thinking.budget(Budget::Time(Duration::from_secs(1)));
        let (budget, course) =
            (self.player.as_ref().and_then(|it| it.budget).unwrap_or(budget), self.learning.course());
        let company = Company { usual: self.player.as_ref().map(|it| it.entrant(course, threads_for(budget))), course };
        let settings =
            Settings { selection: self.input.variant.selection(), ..self.running.settings(fastest_backend()) };
        let mut session =
            Session::open(document.source(), settings.clone(), (company, budget), seed, ludc_go::host_of)?;
        if let Some(saved) = &self.load {
            let (state, sitting) = self.input.resume(settings, saved)?;
            session.adopt(state, sitting)?;
        }
        let announce = |address| writeln!(stdout(), "Open http://{address}/ to play. Ctrl-C stops.");
        Ok(ludc_page::serve(
            Desk::new(document, session, self.play_only),
            SocketAddr::new(self.address, self.port),
            announce,
        )?)
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    output::write_source(path, bytes).map_err(|failure| failure.summary().0)
}
