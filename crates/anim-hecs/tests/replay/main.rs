//! A game that keeps running into wrong futures and going back shows the same bits as one that never does.
//! It goes back to a clone of its animator, or to a save of it as bytes.
//!
//! `ANIM_REPLAY_OPERATIONS` sets how many operations are replayed, and `ANIM_REPLAY_SEED` the first seed.

mod bytes;
mod game;
mod operations;
mod picture;
mod save;

use std::sync::atomic::{AtomicUsize, Ordering};

use anim_core::{Executor, Serial};
use fastrand::Rng;
use game::{Assets, Game};
use picture::{Picture, Uploads};
use save::Save;

const OPERATIONS_PER_TICK: usize = 60;
const ROLLBACKS_PER_SEED: usize = 12;

/// Runs the jobs last to first, and counts its calls.
#[derive(Default)]
struct Counting(AtomicUsize);

impl Executor for Counting {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.fetch_add(1, Ordering::Relaxed);
        (0..count).rev().for_each(job);
    }
}

/// One executor for each of apply, propagate and pose.
type Executors = [Counting; 3];

/// The operations of one tick, and its systems one by one. Returns what each operation answered.
fn tick(game: &mut Game, assets: &Assets, seed: u64, executors: [&dyn Executor; 3]) -> Vec<bool> {
    let mut rng = Rng::with_seed(seed);
    let answers = (0..OPERATIONS_PER_TICK).map(|_| operations::act(game, assets, &mut rng)).collect();
    game.anim.advance([0.0, 1.0 / 60.0, 1.0 / 60.0, 0.21][rng.usize(..4)]).unwrap();
    game.anim.apply(&mut game.world, executors[0]);
    game.anim.propagate(&mut game.world, executors[1]);
    game.anim.pose(&mut game.world, executors[2]);
    answers
}

/// Returns how many operations it has replayed.
fn run(seed: u64, assets: &Assets, executors: &Executors) -> usize {
    let executors = executors.each_ref().map(|executor| executor as &dyn Executor);
    let [mut original, mut replay] = [0; 2].map(|_| Game::new(seed, assets));
    let (mut rng, mut uploads, mut operations) = (Rng::with_seed(seed), Uploads::default(), 0);
    for rollback in 0..ROLLBACKS_PER_SEED {
        let save = Save::of(&replay, assets);
        for _ in 0..rng.usize(1..4) {
            tick(&mut replay, assets, rng.u64(..), executors);
        }
        uploads.catch_up(&mut replay);
        let is_from_bytes = save.load(&mut replay, assets, &mut rng);
        let place = format!("seed {seed}, rollback {rollback}");
        let [shown, expected] = [&replay, &original].map(Picture::of);
        // A save holds no faults. The next frame finds those that last.
        let [shown, expected] = [shown, expected].map(|own| if is_from_bytes { own.without_faults() } else { own });
        shown.assert_is(&expected, &place);

        for step in 0..rng.usize(1..6) {
            let (place, seed) = (format!("{place}, tick {step}"), rng.u64(..));
            let answers = tick(&mut original, assets, seed, [&Serial; 3]);
            assert_eq!(tick(&mut replay, assets, seed, executors), answers, "the answers differ: {place}");
            Picture::of(&replay).assert_is(&Picture::of(&original), &place);
            operations += answers.len();
        }
        uploads.catch_up(&mut replay);
        uploads.assert_show(&replay, &place);
        replay.anim.validate_frame(&replay.world);
        if rng.u8(..8) == 0 {
            // Both, since this changes which ids are issued next.
            [&mut original, &mut replay].into_iter().for_each(|game| game.anim.shrink_to_fit(&mut game.world));
        }
    }
    operations
}

/// In this one, a driven group has moved out of an idle one that still has it as a slot.
#[test]
fn collecting_groups_again_after_a_rollback_changes_no_idle_group() {
    assert!(run(28, &Assets::new(), &Executors::default()) > 0);
}

#[test]
fn a_replay_has_the_bits_of_the_original() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect("a number"));
    let (wanted, mut seed) = (number("ANIM_REPLAY_OPERATIONS", 6000), number("ANIM_REPLAY_SEED", 0) as u64);
    let (assets, executors, mut done) = (Assets::new(), Executors::default(), 0_usize);
    while done < wanted {
        done += run(seed, &assets, &executors);
        seed += 1;
    }
    let calls = executors.map(|executor| executor.0.into_inner());
    println!("{done} operations up to seed {seed}; calls of the executor in apply, propagate and pose: {calls:?}");
    assert!(calls.iter().all(|&calls| calls * 2 * OPERATIONS_PER_TICK >= done), "too small for threads: {calls:?}");
}
