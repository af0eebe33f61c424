//! The city runs on under a careless host. Nothing may panic, no value may stop being finite, a rollback or a load
//! must replay the same bits, and memory may not grow.
//!
//! `SOAK_TICKS`, `SOAK_SIZE` (blocks along a side) and `SOAK_SEED` change the run.

mod bad_calls;
mod checks;
mod entities;
mod host;
mod reloads;
mod replays;
#[path = "../../examples/city/scene/mod.rs"]
#[expect(dead_code, unused_imports, reason = "the soak draws nothing")]
mod scene;
mod undisturbed;
mod walkers;

use std::str::FromStr;
use std::time::Instant;

use host::Soak;
use scene::City;

const TICKS_PER_REPORT: usize = 5000;

fn setting<T: FromStr>(name: &str, default: T) -> T {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} needs a number")))
}

/// Soaks a city, and gives the bytes that the animator and its scene graph hold at the end.
///
/// The world is left out, because hecs keeps the room of every archetype that it has ever had, and the meddling
/// goes on finding new ones. The counter sees one thread alone, which is why the ticks are serial.
fn bytes_held_after(ticks: usize) -> i64 {
    let (mut soak, start) = (Soak::new(setting("SOAK_SIZE", 2), setting("SOAK_SEED", 1)).unwrap(), Instant::now());
    for tick in 1..=ticks {
        soak.tick().unwrap_or_else(|error| panic!("tick {tick}: {error}"));
        if tick.is_multiple_of(TICKS_PER_REPORT) {
            println!("tick {tick} of {ticks}, after {} s", start.elapsed().as_secs());
        }
    }
    // Memory follows what is playing at the moment, so two runs can be compared only on a like scene.
    soak.calm_down().unwrap();
    let Soak { city, tally, .. } = soak;
    assert!(tally.accepted > tally.refused && tally.refused > 0, "the meddling must both land and miss");

    let (targets, archetypes) = (city.target_count(), city.world.archetypes().len());
    let City { anim, world, .. } = city;
    let ours = -allocation_counter::measure(|| drop(anim)).bytes_current;
    let hecs = -allocation_counter::measure(|| drop(world)).bytes_current;
    println!("{ticks} ticks: {tally:?}");
    println!("  animator: {ours} bytes for {targets} targets; world: {hecs} bytes in {archetypes} archetypes");
    ours
}

#[test]
fn a_city_under_abuse_stays_finite_and_its_memory_stays_flat() {
    let ticks = setting("SOAK_TICKS", 6000);
    // Memory is measured by freeing it, so the half-way figure takes a run of its own, from the same seed.
    let half_way = std::thread::spawn(move || bytes_held_after(ticks / 2));
    let (end, half_way) = (bytes_held_after(ticks), half_way.join().unwrap());
    // Lists keep the room of their busiest moment, and a busier one comes ever more seldom.
    assert!(end <= half_way + half_way / 20, "the animator grew from {half_way} to {end} bytes in the second half");
}
