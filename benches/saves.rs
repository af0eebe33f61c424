//! What saving and loading cost beside a clone, on one thread.
//!
//! `cargo bench --bench saves` times a crowd of 2,000 and one of 20,000, in which each character is in a cross-fade.
//! It fails if saving or loading the first takes over 5 times a clone, or the second over 12 times the first.

use std::hint::black_box;
use std::time::Instant;

use anim_core::{Animator, AssetTable, Playable, Serial};
use anim_testkit::scenes::CrowdScene;
use anim_testkit::{Fallible, Rng, ours};

const CHARACTERS: usize = 2_000;
const OF_A_CLONE: f64 = 5.0;
const OF_A_TENTH: f64 = 12.0;
const ROUNDS: usize = 15;

struct Crowd {
    anim: Animator,
    table: AssetTable,
    bytes: Vec<u8>,
}

impl Crowd {
    fn new(count: usize) -> Fallible<Self> {
        let (scene, mut rng) = (CrowdScene::walking(1), Rng::new(1));
        let (mut anim, mut table, rig) = (Animator::new(), AssetTable::new(), ours::rig(&scene.joints)?);
        let walk = ours::clip(&rig, &scene.clips[0])?;
        table.add_rig("humanoid", &rig)?;
        table.add_clip("walk", &walk)?;
        for _ in 0..count {
            let id = anim.spawn(&rig)?;
            anim.play(id, walk.looping().phase(rng.range(0.0, 1.0)))?;
            anim.cross_fade(id, walk.looping().speed(1.5), 1.0)?;
        }
        anim.tick(0.25, &Serial)?;
        Ok(Self { bytes: anim.save(&table)?, anim, table })
    }

    /// The seconds of a clone, a save and a load.
    fn time(&self) -> Fallible<[f64; 3]> {
        Ok([
            seconds(|| Ok(self.anim.clone()))?,
            seconds(|| Ok(self.anim.save(&self.table)?))?,
            seconds(|| Ok(Animator::load(&self.bytes, &self.table)?))?,
        ])
    }
}

/// Dropping the result is not timed.
fn seconds<T>(run: impl FnOnce() -> Fallible<T>) -> Fallible<f64> {
    let start = Instant::now();
    let _result = black_box(run()?);
    Ok(start.elapsed().as_secs_f64())
}

fn main() -> Fallible {
    // `cargo test --benches` runs this too, in a build whose speed means nothing.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Crowd::new(10)?.time().map(drop);
    }
    let (crowds, mut best) = ([Crowd::new(CHARACTERS)?, Crowd::new(10 * CHARACTERS)?], [[f64::INFINITY; 3]; 2]);
    // The crowds take turns, so that a noisy machine slows them alike.
    for _ in 0..ROUNDS {
        for (crowd, best) in crowds.iter().zip(&mut best) {
            best.iter_mut().zip(crowd.time()?).for_each(|(best, own)| *best = best.min(own));
        }
    }
    let ([small, large], mut is_met) = (best, true);
    println!("{} bytes a character", crowds[0].bytes.len() / CHARACTERS);
    for (index, name) in ["clone", "save", "load"].into_iter().enumerate() {
        let (of_a_clone, growth) = (small[index] / small[0], large[index] / small[index]);
        let milliseconds = small[index] * 1e3;
        println!("{name:5} {milliseconds:6.2} ms, {of_a_clone:.2} times a clone; ten times as many: {growth:.1} times");
        is_met &= index == 0 || of_a_clone <= OF_A_CLONE && growth <= OF_A_TENTH;
    }
    if is_met { Ok(()) } else { Err("a ratio is over its bar".into()) }
}
