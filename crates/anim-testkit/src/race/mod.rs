//! Times engines side by side.
//!
//! Every engine of every scenario takes a short turn in each of several rounds, so that a noisy
//! stretch of the machine's time falls on all of them and ratios between scenarios hold too.

mod bandwidth;
mod report;
mod turns;

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

pub use bandwidth::copy_bandwidth;
pub use report::{Figure, table};
pub use turns::{FRAMES_PER_TURN, Turns};

use crate::scenes::Scene;
use crate::{Engine, Fallible, Scenario, agree, ours, plain};

/// Loads a scene into an engine that uses this many threads.
pub type Loader = for<'a> fn(&'a Scene, usize) -> Fallible<Box<dyn Engine + 'a>>;

/// An engine to compare with the plain one.
#[derive(Clone, Copy, Debug)]
pub struct Entrant {
    /// As it appears in tables.
    pub name: &'static str,
    /// The threads that it works on.
    pub threads: usize,
    /// How it takes a scene.
    pub load: Loader,
    /// The names of the scenarios that it enters, unless it enters all.
    pub only: Option<&'static [&'static str]>,
}

impl Entrant {
    /// The baseline, which enters every race and whose results the others must agree with.
    pub const PLAIN: Self = Self { name: "plain", threads: 1, load: |scene, _| plain::load(scene), only: None };

    /// This library.
    pub const fn anim(threads: usize) -> Self {
        Self { name: "anim", threads, load: ours::load, only: None }
    }

    /// Loads a scene, ready for its first tick.
    pub fn start<'a>(&self, scene: &'a Scene) -> Fallible<Runner<'a>> {
        Ok(Runner { engine: (self.load)(scene, self.threads)?, ticks: 0 })
    }
}

/// An engine with the count of its ticks.
pub struct Runner<'a> {
    engine: Box<dyn Engine + 'a>,
    ticks: u64,
}

impl Runner<'_> {
    /// Runs this many more ticks and returns the time that the engine took, without the game's own work.
    pub fn run(&mut self, ticks: u64) -> Fallible<Duration> {
        let mut total = Duration::ZERO;
        for _ in 0..ticks {
            self.engine.prepare(self.ticks)?;
            let start = Instant::now();
            self.engine.tick()?;
            total += start.elapsed();
            self.ticks += 1;
        }
        Ok(total)
    }

    /// The engine, to read its results.
    pub fn engine(&self) -> &dyn Engine {
        &*self.engine
    }
}

impl std::fmt::Debug for Runner<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runner").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}

/// How long and how carefully to measure.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    /// The ticks after which the engines must agree. The scenes allow for up to 90.
    pub check_ticks: u64,
    /// The turns that each engine gets.
    pub rounds: usize,
    /// The least length of a turn.
    pub turn: Duration,
    /// Whether the caches are emptied before each tick, as the rest of a game's frame would do.
    pub cold: bool,
    /// Runs a closure and returns the heap bytes that it left allocated. The binary owns the allocator.
    pub heap: fn(&mut dyn FnMut()) -> i64,
}

/// The other engines have had the caches since this one's last turn, and the last level takes a dozen passes to refill.
const WARM_UP: Duration = Duration::from_millis(20);
const LEAST_WARM_UP_TICKS: u64 = 3;
/// Reading this many bytes empties the caches.
const SWEEP: usize = 128 << 20;
const LEAST_TICKS_IN_A_TURN: usize = 3;

struct Contestant<'a> {
    runner: Runner<'a>,
    figure: Figure,
    times: Vec<Duration>,
}

impl Race {
    /// Checks that the entrants agree with the plain engine, and then times it and them.
    pub fn run(&self, scenarios: &[Scenario], entrants: &[Entrant]) -> Fallible<Vec<Figure>> {
        let scenes: Vec<_> = scenarios.iter().map(|scenario| (scenario.scene)(scenario.targets)).collect();
        let mut contestants = Vec::new();
        for (scenario, scene) in scenarios.iter().zip(&scenes) {
            let mut expected = None;
            let enters = |entrant: &&Entrant| entrant.only.is_none_or(|names| names.contains(&scenario.name));
            for entrant in [Entrant::PLAIN].iter().chain(entrants).filter(enters) {
                let contestant = self.enter(scenario.name, scene, entrant, &mut expected);
                contestants
                    .push(contestant.map_err(|error| format!("{} on {}: {error}", entrant.name, scenario.name))?);
            }
        }
        let sweep = vec![1_u8; if self.cold { SWEEP } else { 0 }];
        for _ in 0..self.rounds {
            contestants.iter_mut().try_for_each(|contestant| contestant.take_turn(self.turn, &sweep))?;
        }
        Ok(contestants.into_iter().map(Contestant::finish).collect())
    }

    /// Loads and checks one engine. The first one of a scene sets what is `expected`.
    fn enter<'a>(
        &self,
        scenario: &'static str,
        scene: &'a Scene,
        entrant: &Entrant,
        expected: &mut Option<Vec<f32>>,
    ) -> Fallible<Contestant<'a>> {
        let (runner, bytes) = self.weigh(|| -> Fallible<_> {
            let mut runner = entrant.start(scene)?;
            runner.run(self.check_ticks)?;
            Ok(runner)
        })?;
        let runner = runner?;
        let expected = match expected {
            Some(expected) => expected,
            None => expected.insert(runner.engine().results()?),
        };
        let host_bytes = match scene {
            Scene::Crowd(_) | Scene::Layered(_) => Some(0),
            Scene::Props(props) if !props.churn => Some(self.weigh(|| props.world())?.1),
            Scene::MixedProps(props) => Some(self.weigh(|| props.world())?.1),
            _ => None,
        };
        // Allocations are counted on this thread alone.
        let own_bytes = host_bytes.filter(|_| entrant.threads == 1).map(|host| (bytes - host) as f64);
        let figure = Figure {
            scenario,
            engine: entrant.name,
            threads: entrant.threads,
            targets: scene.targets(),
            ns_per_target: f64::NAN,
            worst_ns_per_target: f64::NAN,
            bytes_per_target: own_bytes.map(|bytes| bytes / scene.targets() as f64),
            difference: agree(runner.engine(), expected)?,
        };
        Ok(Contestant { runner, figure, times: Vec::new() })
    }

    /// Makes a value and tells how much heap it holds.
    fn weigh<T>(&self, make: impl Fn() -> T) -> Fallible<(T, i64)> {
        let mut made = None;
        let bytes = (self.heap)(&mut || made = Some(make()));
        Ok((made.ok_or("the heap counter did not run its closure")?, bytes))
    }
}

impl Contestant<'_> {
    fn take_turn(&mut self, turn: Duration, sweep: &[u8]) -> Fallible {
        let start = Instant::now();
        self.runner.run(LEAST_WARM_UP_TICKS)?;
        while start.elapsed() < WARM_UP {
            self.runner.run(1)?;
        }
        let (start, least) = (Instant::now(), self.times.len() + LEAST_TICKS_IN_A_TURN);
        while self.times.len() < least || start.elapsed() < turn {
            black_box(sweep.iter().step_by(64).fold(0, |all, byte| all | byte));
            self.times.push(self.runner.run(1)?);
        }
        Ok(())
    }

    fn finish(mut self) -> Figure {
        let per_target = |time: Duration| time.as_nanos() as f64 / self.figure.targets as f64;
        let worst_ns_per_target = per_target(self.times.iter().copied().max().unwrap_or_default());
        Figure { ns_per_target: per_target(median(&mut self.times)), worst_ns_per_target, ..self.figure }
    }
}

/// Runs `race` on scenarios of one family. Given several, it starts this program again for each, with
/// `arguments` and their names.
///
/// The holes that one family leaves in the heap scatter the small allocations of the next, which
/// makes the plain hierarchy three times as slow as it is.
pub fn on_a_fresh_heap(scenarios: &[Scenario], arguments: &[String], race: impl FnOnce() -> Fallible) -> Fallible {
    if Scenario::families(scenarios).count() <= 1 {
        return race();
    }
    Scenario::families(scenarios).try_for_each(|family| {
        let names = family.iter().map(|scenario| scenario.name);
        let status = Command::new(std::env::current_exe()?).args(arguments).args(names).status()?;
        if status.success() { Ok(()) } else { Err(format!("the race of {} failed", family[0].name).into()) }
    })
}

/// The middle one of some times, which it sorts; zero if there are none.
pub fn median(times: &mut [Duration]) -> Duration {
    times.sort_unstable();
    times.get(times.len() / 2).copied().unwrap_or_default()
}
