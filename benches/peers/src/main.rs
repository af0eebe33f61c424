//! Races anim, the plain baselines, Bevy and bevy_tweening on the same scenes. `run` builds and starts it.
//!
//! `anim-peers RESULTS.tsv [SCENARIO]...`
//!
//! The default build adds the rows of all engines to the file, and the `multi_threaded` build those of Bevy
//! on two threads.

mod app;
mod crowd;
mod props;
mod tree;

use std::fs::File;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use anim_testkit::race::{Entrant, Figure, Race, copy_bandwidth, on_a_fresh_heap, table};
use anim_testkit::scenes::Scene;
use anim_testkit::{Engine, Fallible, Scenario};

const MULTI_THREADED: bool = cfg!(feature = "multi_threaded");
const BEVY_SCENARIOS: &[&str] =
    &["crowd", "crowd_10k", "crowd_blend", "crowd_sparse", "props", "tree_all", "tree_1pct", "tree_idle"];
const BEVY: Entrant =
    Entrant { name: "bevy", threads: if MULTI_THREADED { 2 } else { 1 }, load: load_bevy, only: Some(BEVY_SCENARIOS) };
const TWEENING: Entrant = Entrant { name: "bevy_tweening", threads: 1, load: load_tweening, only: Some(&["props"]) };

const RACE: Race = Race {
    // Long enough for most clips and some tweens to start their second cycle.
    check_ticks: 40,
    rounds: 9,
    turn: Duration::from_millis(30),
    cold: false,
    heap: |work| allocation_counter::measure(work).bytes_current,
};

fn load_bevy(scene: &Scene, threads: usize) -> Fallible<Box<dyn Engine + '_>> {
    Ok(match scene {
        Scene::Crowd(scene) => Box::new(crowd::load(scene, threads)?),
        Scene::Props(scene) => Box::new(props::with_players(scene, threads)?),
        Scene::Tree(scene) => Box::new(tree::Tree::new(scene, threads)),
        _ => return Err("Bevy does not enter this scenario".into()),
    })
}

fn load_tweening(scene: &Scene, threads: usize) -> Fallible<Box<dyn Engine + '_>> {
    let Scene::Props(scene) = scene else { return Err("bevy_tweening only tweens".into()) };
    Ok(Box::new(props::with_tweens(scene, threads)))
}

fn race_all(path: &str, scenarios: &[Scenario]) -> Fallible {
    let figures = RACE.run(scenarios, &[Entrant::anim(1), Entrant::anim(2), BEVY, TWEENING])?;
    println!("{}", table(&figures));
    if figures.iter().any(|figure| (figure.scenario, figure.engine) == ("crowd_blend", BEVY.name)) {
        println!("Bevy adds an additive scale where the others multiply, so in crowd_blend it only comes close.");
    }
    append(path, &figures)
}

fn race_threaded_bevy(path: &str, scenarios: &[Scenario]) -> Fallible {
    let mut figures = RACE.run(scenarios, &[BEVY])?;
    println!("\nBevy built with multi_threaded, which also skips static subtrees:\n{}", table(&figures));
    figures.retain(|figure| figure.engine == BEVY.name);
    append(path, &figures)
}

fn append(path: &str, figures: &[Figure]) -> Fallible {
    let mut file = File::options().create(true).append(true).open(path)?;
    if file.metadata()?.len() == 0 {
        writeln!(file, "{}", Figure::TSV_HEADER)?;
    }
    Ok(figures.iter().try_for_each(|figure| writeln!(file, "{}", figure.tsv_row()))?)
}

fn run() -> Fallible {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (path, names) = arguments.split_first().ok_or("usage: anim-peers RESULTS.tsv [SCENARIO]...")?;
    let mut scenarios = Scenario::select(names)?;
    scenarios.retain(|scenario| !MULTI_THREADED || BEVY_SCENARIOS.contains(&scenario.name));
    let race = if MULTI_THREADED { race_threaded_bevy } else { race_all };
    on_a_fresh_heap(&scenarios, &arguments[..1], || race(path, &scenarios))?;
    for mebibytes in [4, 512].into_iter().filter(|_| names.is_empty() && !MULTI_THREADED) {
        println!("One thread copies {:.1} GB/s between buffers of {mebibytes} MiB.", copy_bandwidth(mebibytes << 20));
    }
    Ok(())
}

fn main() -> ExitCode {
    anim_testkit::exit_code(run())
}
