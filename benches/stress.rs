//! Every scenario from 1,000 to 1,000,000 targets: the plain baseline, and anim on one thread and on all.
//!
//! Throughput is in targets per second. A benchmark is named `SCENARIO/ENGINE/TARGETS`, so
//! `cargo bench --bench stress -- '^crowd/.*/24000$'` runs one size of one scenario.

use std::time::Duration;

use anim_testkit::race::{Entrant, Runner};
use anim_testkit::scenes::Scene;
use anim_testkit::{Fallible, Scenario, agree};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

const SIZES: [usize; 4] = [1_000, 10_000, 100_000, 1_000_000];
const CHECK_TICKS: u64 = 3;

/// Loads a scene, and checks the engine against the plain one.
fn checked<'a>(entrant: &Entrant, scene: &'a Scene) -> Fallible<Runner<'a>> {
    let (mut runner, mut plain) = (entrant.start(scene)?, Entrant::PLAIN.start(scene)?);
    runner.run(CHECK_TICKS)?;
    plain.run(CHECK_TICKS)?;
    agree(runner.engine(), &plain.engine().results()?)?;
    Ok(runner)
}

fn stress(criterion: &mut Criterion) {
    let threads = rayon::current_num_threads();
    let entrants = [("plain", Entrant::PLAIN), ("serial", Entrant::anim(1)), ("parallel", Entrant::anim(threads))];
    for scenario in Scenario::ALL {
        let mut sizes = vec![scenario.targets];
        if !scenario.resized {
            sizes.extend(SIZES.into_iter().filter(|&size| size != scenario.targets));
            sizes.sort_unstable();
        }
        let mut group = criterion.benchmark_group(scenario.name);
        group.sampling_mode(SamplingMode::Flat);
        for size in sizes {
            let scene = (scenario.scene)(size);
            group.throughput(Throughput::Elements(scene.targets() as u64));
            for (name, entrant) in &entrants {
                // Loaded on first use, so that a benchmark that the filter leaves out costs no engine.
                let mut runner = None;
                group.bench_function(BenchmarkId::new(*name, scene.targets()), |bencher| {
                    let runner = runner.get_or_insert_with(|| checked(entrant, &scene).expect("the engines agree"));
                    bencher.iter_custom(|ticks| runner.run(ticks).expect("a tick succeeds"));
                });
            }
        }
        group.finish();
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    stress(&mut criterion);
}
