//! The command line: flags, files and the terminal. The work itself is done by `ludc-library` and the front ends.
//!
//! It is public only so that the binary and the Python package can call it.

mod analyze;
mod bench;
mod board;
pub mod cache;
mod check;
mod contest;
mod diff;
mod doc;
mod engine;
mod eval;
mod export;
mod files;
mod format;
mod gtp;
mod halma;
mod info;
mod input;
mod inspect;
mod learn;
mod lsp;
mod new;
mod output;
mod perft;
mod play;
mod program;
mod render;
mod seats;
#[cfg(feature = "serve")]
mod serve;
mod solve;
mod terminal;
mod test;
mod trace;
mod view;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser};
use ludc_library::internals::ProblemInternals;
use ludc_library::parts::with_stack;
use ludc_library::{Error, Problem, Refusal};

use self::terminal::{stderr, stdout};

/// Checks, plays and measures games written in Ludii's description language.
///
/// Exit status: 0 if all is well, 1 if the game has errors, 2 for bad usage or a file that cannot be read.
#[derive(Parser)]
#[command(name = "ludc", version)]
enum Command {
    /// Report a game's errors and warnings
    #[command(after_help = "Example: ludc check --watch MyGame.lud")]
    Check(check::Check),
    /// Start a new game from an example, with a test beside it
    #[command(after_help = "Example: ludc new MyGame --from Catchup")]
    New(new::New),
    /// Lay games out in the standard way
    #[command(after_help = "Example: ludc fmt MyGame.lud")]
    Fmt(format::Format),
    /// Compare games with their snapshots, and replay their test scripts
    #[command(after_help = "Example: ludc test --update MyGame.lud")]
    Test(test::Test),
    /// Explain a ludeme, a built-in define or an error code
    #[command(after_help = "Example: ludc doc is Line")]
    Doc(doc::Doc),
    /// Serve an editor, by the Language Server Protocol
    #[command(after_help = "Example: ludc lsp")]
    Lsp(lsp::Lsp),
    /// Play a game in the terminal
    #[command(after_help = "Example: ludc play MyGame.lud --human 2 --seconds 0.5")]
    Play(play::Play),
    /// Play a game in the browser, beside its source
    #[cfg(feature = "serve")]
    #[command(after_help = "Example: ludc serve MyGame.lud")]
    Serve(serve::Serve),
    /// Write one file that plays a game in any browser, offline
    #[command(after_help = "Example: ludc export MyGame.lud -o game.html")]
    Export(export::Export),
    /// Draw a position as SVG
    #[command(after_help = "Example: ludc render MyGame.lud B2 C3 -o position.svg")]
    Render(render::Render),
    /// Play a game many times, to see whether it is fair and whether thinking pays
    #[command(after_help = "Example: ludc analyze MyGame.lud --html report.html")]
    Analyze(analyze::Analyze),
    /// Say what kind of game each is: its players, chance, board, moves, captures and endings
    #[command(after_help = "Example: ludc info *.lud --json")]
    Info(info::Info),
    /// Have the computer players learn a game now, and say what they found
    #[command(after_help = "Example: ludc learn MyGame.lud --seconds 60")]
    Learn(learn::Learn),
    /// Prove who wins with perfect play
    #[command(after_help = "Example: ludc solve MyGame.lud B2 --seconds 10")]
    Solve(solve::Solve),
    /// Find a short line of play after which two games differ
    #[command(after_help = "Example: ludc diff Old.lud New.lud")]
    Diff(diff::Diff),
    /// Play two computer players against each other
    #[command(after_help = "Example: ludc match MyGame.lud auto mcts --games 20")]
    Match(contest::Match),
    /// Show what moves do, rule by rule, or why one is not legal
    #[command(after_help = "Example: ludc trace MyGame.lud B2 C3")]
    Trace(trace::Trace),
    /// Work out a number, a test, a region or some moves in a position
    #[command(after_help = "Example: ludc eval MyGame.lud '(sites Around (last To))' B2")]
    Eval(eval::Eval),
    /// Draw the board with its site numbers, coordinates, regions and tracks
    #[command(after_help = "Example: ludc board MyGame.lud")]
    Board(board::Board),
    /// Print a game after its options and defines are expanded
    #[command(after_help = "Example: ludc expand MyGame.lud")]
    Expand(inspect::Expand),
    /// Print the typed IR that a game compiles to
    #[command(after_help = "Example: ludc ir MyGame.lud")]
    Ir(inspect::Ir),
    /// Count the sequences of legal moves to a depth
    #[command(after_help = "Example: ludc perft MyGame.lud 4")]
    Perft(perft::Perft),
    /// Measure random playouts
    #[command(after_help = "Example: ludc bench MyGame.lud --seconds 3")]
    Bench(bench::Bench),
    /// Play games for another program, in JSON lines on standard input and output
    #[command(after_help = "Example: ludc engine --backend jit")]
    Engine(engine::Engine),
    /// Play Go for another program, by the Go Text Protocol
    #[command(after_help = "Example: ludc gtp --seconds 2")]
    Gtp(gtp::Gtp),
    /// Read a Halma position from input.txt, and write a move to output.txt
    #[command(after_help = "Example: ludc halma")]
    Halma(halma::Halma),
    /// Print the script that completes ludc's commands in a shell
    #[command(after_help = "Example: source <(ludc completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Why a command stops.
enum Failure {
    /// The command was misused, or a file cannot be read or written.
    Usage(String),
    /// What is wrong has been said, and this is the exit status.
    Reported(u8),
    Game(Vec<Problem>),
    Output(io::Error),
}

type Outcome<T = ()> = Result<T, Failure>;

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Game(problems) => Self::Game(problems),
            Refusal::Request(reason) => Self::Usage(reason),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Refusal::from(error).into()
    }
}

impl Failure {
    /// What is wrong in one line, and the exit status.
    fn summary(self) -> (String, u8) {
        match self {
            Self::Usage(reason) => (reason, 2),
            Self::Reported(status) => (String::new(), status),
            Self::Output(error) => (error.to_string(), 2),
            Self::Game(problems) => {
                let status = status_of(&problems);
                (Refusal::Game(problems).to_string(), status)
            }
        }
    }

    /// Says what is wrong on standard error, and gives the exit status.
    fn report(self) -> u8 {
        // With nowhere to write to, the status is all that is left.
        match self {
            Self::Reported(status) => status,
            // The reader has seen enough, as `head` does.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
            Self::Output(_) | Self::Usage(_) => {
                let (reason, status) = self.summary();
                _ = writeln!(stderr(), "error: {reason}");
                status
            }
            Self::Game(problems) => {
                _ = problems.iter().filter(|problem| problem.is_error()).try_for_each(|error| stderr().problem(error));
                status_of(&problems)
            }
        }
    }
}

fn status_of(problems: &[Problem]) -> u8 {
    let status = |problem: &Problem| if problem.is_bad_selection() { 2 } else { u8::from(problem.is_error()) };
    problems.iter().map(status).max().unwrap_or(0)
}

fn finish(status: u8) -> Outcome {
    if status == 0 { Ok(()) } else { Err(Failure::Reported(status)) }
}

/// Says on standard error what is doubtful, though the command goes on.
fn warn(warning: &str) -> Outcome {
    Ok(writeln!(stderr(), "warning: {warning}")?)
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    // The generator panics if it cannot write, as on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "ludc", &mut script);
    Ok(stdout().write_all(&script)?)
}

/// Runs a command line, whose first word is the program's name, and gives the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = Command::parse_from(arguments);
    cache::open();
    let outcome = with_stack(|| match command {
        Command::Check(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Fmt(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Doc(command) => command.run(),
        Command::Lsp(command) => command.run(),
        Command::Trace(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Board(command) => command.run(),
        Command::Play(command) => command.run(),
        #[cfg(feature = "serve")]
        Command::Serve(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Analyze(command) => command.run(),
        Command::Info(command) => command.run(),
        Command::Learn(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Match(command) => command.run(),
        Command::Expand(command) => command.run(),
        Command::Ir(command) => command.run(),
        Command::Perft(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Gtp(command) => command.run(),
        Command::Halma(command) => command.run(),
        Command::Engine(command) => command.run(),
        Command::Completions { shell } => completions(shell),
    });
    outcome.and_then(|()| Ok(stdout().flush()?)).map_or_else(Failure::report, |()| 0)
}
