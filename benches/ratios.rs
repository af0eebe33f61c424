//! A quick comparison of anim with the plain baselines, for tuning.
//!
//! `cargo bench --bench ratios -- [--cold] [SCENARIO]...` takes about a second for each scenario. A name that
//! ends in `*` is a prefix, and no name means all. `--cold` empties the caches before each tick.

use std::process::ExitCode;
use std::time::Duration;

use anim_testkit::race::{Entrant, Race, on_a_fresh_heap, table};
use anim_testkit::{Fallible, Scenario};

fn run() -> Fallible {
    // Cargo passes `--bench` to every benchmark.
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (flags, names): (Vec<_>, Vec<_>) = arguments.partition(|argument| argument == "--cold");
    let race = Race {
        check_ticks: 8,
        rounds: 7,
        turn: Duration::from_millis(25),
        cold: !flags.is_empty(),
        heap: |work| allocation_counter::measure(work).bytes_current,
    };
    let scenarios = Scenario::select(&names)?;
    on_a_fresh_heap(&scenarios, &flags, || {
        println!("{}", table(&race.run(&scenarios, &[Entrant::anim(1), Entrant::anim(2)])?));
        Ok(())
    })
}

fn main() -> ExitCode {
    anim_testkit::exit_code(run())
}
