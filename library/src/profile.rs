//! Where the time of a playout goes, by line of the game's text, and why.
//!
//! The game is compiled so that its code notes which rule is running, and another thread samples that.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ludc_compiler::check::Call;
use ludc_compiler::lower::{Lowering, Watcher};
use ludc_grammar::Span;
use ludc_ir::{Entry, Expr};
use ludc_runtime::{Executable, Marker};

use crate::playouts::{Amount, Playouts, prepare};
use crate::{Error, Game, Lowered, Pool, Settings, Source};

const BETWEEN_SAMPLES: Duration = Duration::from_micros(200);
/// A line with less of the time than this is not listed.
const LEAST_SHARE: f64 = 0.01;
const EXCERPT_WIDTH: usize = 70;
/// A line of more bytes than this gets a row for each of its ludemes.
const LONGEST_LINE: usize = 200;
const CAVEAT: &str = "Rules that ask about the same groups or lines share one cost, which is shown at the first.\n";

/// How often each rule was seen running, by the number of its source.
type Samples = BTreeMap<u32, usize>;

/// Says which lines the playouts spend their time on, and why some rules visit one site at a time.
pub fn explain(
    source: Source,
    settings: &Settings,
    time: Duration,
    seed: u64,
    pool: &mut Pool,
) -> Result<String, Error> {
    let (lowered, attribution) = Lowered::watched(source, &settings.selection, Attribution::default())?;
    if !attribution.has_ludemes {
        return Ok(format!("A rulesheet has no times by line.\n{}", verdicts(&lowered)));
    }
    let game = Game::build(lowered, settings, Executable::marked)?;
    let times = match profile(&game, time, seed, pool) {
        Ok((playouts, samples)) => {
            let count: usize = samples.values().sum();
            let rows = shares(&game.lowered, &samples, count);
            format!("Time by line, from {count} samples of {playouts} playouts\n{rows}{CAVEAT}")
        }
        Err(error) => format!("There are no times, because a playout failed:\n{error}\n"),
    };
    Ok(format!("{times}\nRules that visit sites\n{}", verdicts(&game.lowered)))
}

/// How many playouts there were, and the rules that were seen running.
fn profile(game: &Game, time: Duration, seed: u64, pool: &mut Pool) -> Result<(u64, Samples), Error> {
    prepare(game);
    let marker = game.executable.marker(Entry::Playouts).map_err(|fault| game.lowered.fault(fault))?;
    let run = Playouts { game, from: None, amount: Amount::Time(Instant::now(), time), seed };
    let (totals, samples) = sampled(&marker, || run.play(pool, &AtomicBool::new(false)));
    Ok((totals?.playouts, samples))
}

/// Has each ludeme's code remember where it was written.
#[derive(Default)]
struct Attribution {
    has_ludemes: bool,
}

impl Watcher for Attribution {
    fn lowered(&mut self, cx: &Lowering, _: &Call, code: &mut Expr) {
        self.has_ludemes = true;
        *code = code.attributed_to(cx.source());
    }
}

/// What `work` gives, and the rules that were seen running meanwhile. There is at least one.
fn sampled<T>(marker: &Marker, work: impl FnOnce() -> T) -> (T, Samples) {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let sampler = scope.spawn(|| {
            let mut samples = Samples::new();
            while samples.is_empty() || !is_done.load(Relaxed) {
                std::thread::sleep(BETWEEN_SAMPLES);
                *samples.entry(marker.running().0).or_default() += 1;
            }
            samples
        });
        // The sampler must stop even if the work panics.
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        is_done.store(true, Relaxed);
        let samples = sampler.join().expect("sampling cannot fail");
        (outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)), samples)
    })
}

fn span_of(lowered: &Lowered, source: ludc_ir::Source) -> Option<Span> {
    Some(lowered.map.in_game(lowered.origin(source)?))
}

/// A row for each line, the slowest first.
fn shares(lowered: &Lowered, samples: &Samples, total: usize) -> String {
    let text = &lowered.source;
    let row_of = |span: Span| match text.place(span) {
        (line, column) if text.line(line - 1).len() > LONGEST_LINE => {
            format!("{:<9} {}", format!("{line}:{column}"), text.excerpt(span, EXCERPT_WIDTH))
        }
        (line, _) => format!("line {line:<4} {}", text.line_excerpt(line - 1, EXCERPT_WIDTH)),
    };
    let mut by_row: BTreeMap<String, f64> = BTreeMap::new();
    for (&source, &count) in samples {
        let row = span_of(lowered, ludc_ir::Source(source)).map(row_of);
        let row = row.unwrap_or_else(|| "no line   the engine's own work, such as drawing a move".to_owned());
        *by_row.entry(row).or_default() += count as f64 / total as f64;
    }
    let mut rows: Vec<_> = by_row.into_iter().filter(|&(_, share)| share >= LEAST_SHARE).collect();
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    rows.into_iter().map(|(row, share)| format!("{:4.0}%  {row}\n", 100.0 * share)).collect()
}

/// Which rules work on whole sets of sites, and why the others visit one at a time.
fn verdicts(lowered: &Lowered) -> String {
    let verdicts = ludc_passes::explain(lowered.rules.program.clone());
    let placed = verdicts.into_iter().filter_map(|verdict| {
        let span = span_of(lowered, verdict.source)?;
        Some((lowered.source.place(span), lowered.source.excerpt(span, 60), verdict.obstacle))
    });
    let mut lines: Vec<_> = placed.collect();
    lines.sort();
    lines.dedup();
    // A define may hold several loops, which all stand at its call.
    let is_outranked = |line: &&(_, _, Option<_>)| {
        line.2.is_none() && lines.iter().any(|other| other.0 == line.0 && other.2.is_some())
    };

    let mut text = String::new();
    for ((line, column), rule, obstacle) in lines.iter().filter(|line| !is_outranked(line)) {
        let verdict = obstacle.as_ref().map_or("set algebra".to_owned(), |obstacle| format!("a loop: {obstacle}"));
        text += &format!("{line}:{column}  {rule}\n    {verdict}\n");
    }
    if lines.is_empty() { "No rule visits sites one at a time.\n".to_owned() } else { text }
}
