//! The same calls give the same bits on any instruction set, thread count, executor and architecture.

use anim_batch::{Batch, rayon::ThreadPoolBuilder};
use anim_core::{Executor, Serial, SimdLevel};
use anim_testkit::executors::{Recording, Repeating, Reversing, Skipping};
use anim_testkit::{Fallible, medley};

/// This changes only with the scene, the ids that layers get or the arithmetic, and the last breaks replays that users have stored.
/// A release with other arithmetic needs a new version, since a save compares asset values only within one version.
const GOLDEN: &str = "777da46128db9816";

#[track_caller]
fn assert_golden(level: SimdLevel, executor: &dyn Executor, how: &str) {
    assert_eq!(format!("{:016x}", medley::hash(level, executor).unwrap()), GOLDEN, "on {level}, {how}");
}

#[test]
fn every_simd_level_gives_the_golden_hash() {
    for level in SimdLevel::available() {
        assert_golden(level, &Serial, "on the calling thread");
    }
}

#[test]
fn every_thread_count_gives_the_golden_hash() -> Fallible {
    for threads in 1..=8 {
        let batch = Batch::on(ThreadPoolBuilder::new().num_threads(threads).build()?);
        assert_golden(SimdLevel::best(), &batch, &format!("on {threads} threads"));
    }
    Ok(())
}

#[test]
fn executors_that_reverse_repeat_or_skip_jobs_give_the_golden_hash() {
    assert_golden(SimdLevel::best(), &Reversing, "reversing");
    assert_golden(SimdLevel::best(), &Repeating, "repeating");
    assert_golden(SimdLevel::best(), &Skipping, "skipping");
}

#[test]
fn scene_is_large_enough_to_be_cut_into_jobs() -> Fallible {
    let recording = Recording::default();
    medley::hash(SimdLevel::best(), &recording)?;
    let calls = recording.take();
    // The pose, the apply, the locals and at least one level of the hierarchy.
    assert!(calls.iter().filter(|&&jobs| jobs > 1).count() >= 4 * medley::FRAMES, "{calls:?}");
    Ok(())
}

/// The same for the scene of solvers, overrides and spring bones.
const GOLDEN_PUPPETS: &str = "2a14f8201f90f1c2";

#[test]
fn solvers_give_their_golden_hash_on_every_level_and_executor() -> Fallible {
    let check = |level, executor: &dyn Executor, how: &str| -> Fallible {
        let hash = anim_testkit::puppets::hash(level, executor)?;
        assert_eq!(format!("{hash:016x}"), GOLDEN_PUPPETS, "on {level}, {how}");
        Ok(())
    };
    for level in SimdLevel::available() {
        check(level, &Serial, "on the calling thread")?;
    }
    for threads in 1..=8 {
        let batch = Batch::on(ThreadPoolBuilder::new().num_threads(threads).build()?);
        check(SimdLevel::best(), &batch, &format!("on {threads} threads"))?;
    }
    let recording = Recording::default();
    for executor in [&Reversing as &dyn Executor, &Repeating, &Skipping, &recording] {
        check(SimdLevel::best(), executor, "with jobs out of order")?;
    }
    assert!(recording.take().iter().any(|&jobs| jobs > 1));
    Ok(())
}
