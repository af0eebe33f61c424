//! Runs a tick system by system, and keeps the times and the counts.

use std::time::Instant;

use anim_core::{Executor, Report};
use anim_testkit::Fallible;

use crate::scene::{City, with_commas};

const STAGES: [&str; 5] = ["game logic", "advance", "apply", "propagate", "pose"];

/// What one tick took and did.
pub struct Tick {
    milliseconds: [f64; STAGES.len()],
    /// The channels of components, and the joints of rigs.
    reports: [Report; 2],
}

impl Tick {
    /// The same as `think` and `WorldAnimator::update`, with a stopwatch between the systems.
    pub fn run(city: &mut City, dt: f32, executor: &dyn Executor) -> Fallible<Self> {
        let mut last = Instant::now();
        let mut lap = || std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64() * 1e3;
        let (_, think) = (city.think(dt)?, lap());
        let (_, advance) = (city.anim.advance(dt)?, lap());
        let (channels, apply) = (city.anim.apply(&mut city.world, executor), lap());
        let (_, propagate) = (city.anim.propagate(&mut city.world, executor), lap());
        let (joints, pose) = (city.anim.pose(&mut city.world, executor), lap());
        match city.anim.faults().next() {
            Some((entity, fault)) => Err(format!("entity {entity:?}: {fault}").into()),
            None => Ok(Self { milliseconds: [think, advance, apply, propagate, pose], reports: [channels, joints] }),
        }
    }

    pub fn writes(&self) -> usize {
        self.reports.iter().map(|report| report.written).sum()
    }
}

/// Prints the median tick of the running city beside that of the paused one. Each needs at least one tick.
pub fn print(columns: &[Vec<Tick>; 2]) {
    let medians = |value: &dyn Fn(&Tick) -> f64| {
        columns.each_ref().map(|ticks| {
            let mut values: Vec<_> = ticks.iter().map(value).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        })
    };
    let row = |name: &str, value: &dyn Fn(&Tick) -> f64, show: fn(f64) -> String| {
        let [running, paused] = medians(value).map(show);
        println!("  {name:<18}{running:>12}{paused:>12}");
    };
    let (time, count) = (|ms| format!("{ms:.3} ms"), |count| with_commas(count as usize));
    println!("{:<20}{:>12}{:>12}", "median tick", "running", "paused");
    for (stage, name) in STAGES.into_iter().enumerate() {
        row(name, &|tick| tick.milliseconds[stage], time);
    }
    row("all stages", &|tick| tick.milliseconds.iter().sum(), time);
    for (kind, name) in ["channels", "joints"].into_iter().enumerate() {
        row(&format!("{name} written"), &|tick| tick.reports[kind].written as f64, count);
        row(&format!("{name} skipped"), &|tick| tick.reports[kind].skipped as f64, count);
    }
    let [running, paused] = medians(&|tick| tick.milliseconds.iter().sum());
    println!("the paused city takes {:.0}% of the time of the running one", 100.0 * paused / running);
}
