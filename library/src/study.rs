//! What the computer players have learnt of a game, and the cache that spares them learning it again.
//!
//! A lesson depends only on the rules, the time allowed and the seed, and those are its key. So the cache changes how
//! long a player takes to start, and never how it plays.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use ludc_compiler::guarded;
use ludc_heuristic::Subject;
use ludc_runtime::Backend;
use ludc_search::study::{self, Lesson};
use ludc_search::{Knowledge, Profile};
use ludc_threads::Instant;

use crate::player::{nature_of, stop_if};
use crate::{Error, Game};

pub const USUAL_TIME: Duration = Duration::from_secs(5);
/// The share of the time that the work is planned to take. The rest is for slower machines, and for errors of the estimate.
pub(crate) const PLANNED_SHARE: f64 = 0.6;
/// Work is counted as if it ran in machine code. In a browser, the VM takes up to about so many times as long.
const SLOWNESS: u64 = if cfg!(target_family = "wasm") { 8 } else { 1 };
/// The share of the time after which the clock ends the work.
const LAST_SHARE: f64 = 0.94;
/// The nanoseconds for the random games that the features are derived from, with no time to learn and with the usual.
const CENSUS_WORK: [u64; 2] = [2_000_000, 150_000_000];
/// It is part of each key, and must change whenever the same rules, time and seed would give another lesson.
const LESSON_VERSION: u32 = 3;

/// How a game is to be learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    /// With none, the evaluation is only what the rules suggest.
    pub time: Duration,
    pub seed: u64,
}

impl Default for Course {
    fn default() -> Self {
        Self { time: USUAL_TIME, seed: 0 }
    }
}

/// Keeps texts from one run to the next. It may lose any of them.
pub trait Cache: Send + Sync {
    fn read(&self, key: &str) -> Option<String>;
    fn write(&self, key: &str, text: &str);
}

static CACHE: OnceLock<Box<dyn Cache>> = OnceLock::new();

/// Only the first call counts. Without one, each compiled game is learnt afresh.
pub fn use_cache(cache: impl Cache + 'static) {
    _ = CACHE.set(Box::new(cache));
}

/// What one compiled game has been studied for.
#[derive(Default)]
pub(crate) struct Studies(Mutex<Vec<(Course, Backend, Arc<Knowledge>)>>);

/// What a player needs to know.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub course: Course,
    pub backend: Backend,
    /// If so, the work is finished however long it takes.
    pub must_repeat: bool,
}

pub(crate) fn knowledge(game: &Game, request: Request, cancelled: &AtomicBool) -> Result<Arc<Knowledge>, Error> {
    // Other threads wait here for the one that is learning.
    let mut known = game.studies.0.lock().unwrap_or_else(PoisonError::into_inner);
    let is_wanted = |(course, backend, knowledge): &&(Course, Backend, Arc<Knowledge>)| {
        (*course, *backend) == (request.course, request.backend) && (knowledge.lesson.is_whole || !request.must_repeat)
    };
    if let Some((.., knowledge)) = known.iter().find(is_wanted) {
        return Ok(knowledge.clone());
    }
    let knowledge = guarded(|| acquire(game, request, cancelled)).map_err(|bug| game.lowered.error(*bug))??;
    known.push((request.course, request.backend, knowledge.clone()));
    Ok(knowledge)
}

fn acquire(game: &Game, request: Request, cancelled: &AtomicBool) -> Result<Arc<Knowledge>, Error> {
    let (began, Course { time, seed }) = (Instant::now(), request.course);
    stop_if(cancelled)?;
    let profile = Arc::new(profile(game, request)?);
    if time.is_zero() {
        return Ok(study::recall(&profile, Lesson::unlearnt(&profile)));
    }
    let cached = CACHE.get().map(|cache| (cache, key(game, request.course)));
    let remembered = cached.as_ref().and_then(|(cache, key)| serde_json::from_str::<Lesson>(&cache.read(key)?).ok());
    if let Some(lesson) = remembered.filter(|it| it.fits(&profile) && (it.is_whole || !request.must_repeat)) {
        return Ok(study::recall(&profile, lesson));
    }
    let planned = (time.as_secs_f64() * PLANNED_SHARE * 1e9) as u64;
    let work = planned.saturating_sub(profile.costs.compile + CENSUS_WORK[1]).max(planned / 4) / SLOWNESS;
    let is_in_time = || request.must_repeat || began.elapsed().as_secs_f64() < time.as_secs_f64() * LAST_SHARE;
    let knowledge = study::learn(&profile, work, seed, &|| !cancelled.load(Relaxed) && is_in_time());
    stop_if(cancelled)?;
    if let Some(((cache, key), text)) = cached.zip(serde_json::to_string(&knowledge.lesson).ok()) {
        cache.write(&key, &text);
    }
    Ok(knowledge)
}

fn profile(game: &Game, request: Request) -> Result<Profile, Error> {
    let (rules, program) = (&game.lowered.rules, game.executable.program());
    let subject = Subject { rules, turns: &game.turns, program, nature: nature_of(game) };
    let work = CENSUS_WORK[usize::from(!request.course.time.is_zero())];
    ludc_heuristic::profile(subject, request.backend, work)
        .map_err(|error| game.lowered.error(ludc_compiler::bug(&error.to_string())))
}

/// Comments, layout and metadata are no part of it.
fn key(game: &Game, course: Course) -> String {
    let (rules, program) = (&game.lowered.rules, game.executable.program());
    let bodies: Vec<u64> = program.bodies().map(|body| rustc_hash::FxBuildHasher.hash_one(body)).collect();
    let version = (LESSON_VERSION, env!("CARGO_PKG_VERSION"));
    let all = format!("{version:?} {course:?} {bodies:?} {:?} {:?}", rules.homes, rules.advice);
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(all.as_bytes()))
}

/// What has been learnt of a game, for people.
pub struct Summary {
    /// What `auto` searches by.
    pub search: &'static str,
    pub games: u32,
    /// The families of features that the evaluation uses, and those that did not repay their cost.
    pub used: Vec<&'static str>,
    pub dropped: Vec<&'static str>,
    /// If not, the clock cut it short.
    pub is_whole: bool,
}

/// Learns the game, unless that has been done.
pub fn summary(game: &Game, course: Course) -> Result<Summary, Error> {
    let request = Request { course, backend: game.executable.backend(), must_repeat: false };
    let knowledge = knowledge(game, request, &AtomicBool::new(false))?;
    let Knowledge { profile, lesson, .. } = &*knowledge;
    let families = |wanted: bool| {
        profile
            .model
            .families
            .iter()
            .zip(&lesson.families)
            .filter(|(_, is_on)| **is_on == wanted)
            .map(|it| *it.0)
            .collect()
    };
    Ok(Summary {
        search: crate::player::name_of(lesson.method),
        games: lesson.games,
        used: families(true),
        dropped: families(false),
        is_whole: lesson.is_whole,
    })
}
