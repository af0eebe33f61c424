//! The adapter's part of a save may hold anything.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anim_core::LoadOptions;
use fastrand::Rng;

use crate::level::{Assets, Fallible, Level};
use crate::seal::seal;

/// `ANIM_SAVE_MUTATIONS` sets how many are tried.
#[test]
fn mutated_save_with_a_right_checksum_is_refused_or_runs() -> Fallible {
    let count = std::env::var("ANIM_SAVE_MUTATIONS").map_or(Ok(2_000), |text| text.parse())?;
    let (assets, mut loaded, mut panicked) = (Assets::new()?, 0, Vec::new());
    let level = Level::new(&assets)?;
    let (world, original) = level.save(&assets)?;
    // The adapter's part comes after the core's, and before the checksum.
    let part = level.anim.core().save(&assets.table)?.len() - 4..original.len() - 8;
    for seed in 0..count {
        let (mut rng, mut bytes) = (Rng::with_seed(seed), original.clone());
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(part.clone());
            match rng.u8(..8) {
                0 => drop(bytes.remove(at)),
                1 => bytes.insert(at, 0xFF),
                2 | 3 => bytes[at] = [0, 1, 2, 0x7F, 0xFF][rng.usize(..5)],
                _ => bytes[at] ^= 1 << rng.u8(..8),
            }
        }
        seal(&mut bytes);
        let run = || {
            if let Ok(level) = Level::load(&world, &bytes, &assets, LoadOptions::new().memory_limit(4 << 20)) {
                level.exercise(&assets);
                loaded += 1;
            }
        };
        panicked.extend(catch_unwind(AssertUnwindSafe(run)).is_err().then_some(seed));
    }
    assert_eq!(panicked, [0; 0], "the seeds that panic");
    assert!((count / 10..count * 9 / 10).contains(&loaded), "{loaded} of {count} have loaded");
    Ok(())
}
