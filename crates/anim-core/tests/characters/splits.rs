//! Random characters give the same bits and events for any split into ticks, any update rate, and across a rollback.

use anim_core::*;
use anim_testkit::Rng;
use anim_testkit::random::{Cast, Role};

use crate::support::Outcome;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("ANIM_MACHINE_SEEDS").map_or(60, |seeds| seeds.parse().unwrap())
}

fn cast(seed: u64) -> Outcome<Cast> {
    Cast::new(seed, &[Role::Prop, Role::Spawned, Role::Bound])
}

/// In 1/1200 s.
fn pause(rng: &mut Rng) -> usize {
    [0, 7, 20, 40, 333, 1200, 4000][rng.below(7)]
}

#[test]
fn any_split_into_ticks_gives_the_same_bits_and_events() -> Outcome {
    let mut events = 0;
    for seed in seeds() {
        let (mut whole, mut rng) = (cast(seed)?, Rng::new(seed));
        let mut split = whole.clone();
        for round in 0..25 {
            let mut left = pause(&mut rng);
            whole.act()?;
            split.act()?;
            whole.frame(left as f64 / 1200.0, &Serial)?;
            loop {
                let size = (1 + rng.below(60)).min(left);
                split.frame(size as f64 / 1200.0, &Serial)?;
                split.anim.validate();
                left -= size;
                if left == 0 {
                    break;
                }
            }
            events += whole.log.len();
            assert_eq!(std::mem::take(&mut whole.log), std::mem::take(&mut split.log), "seed {seed}, round {round}");
            assert_eq!(whole.totals()?, split.totals()?, "seed {seed}, round {round}");
            assert!(whole.bits()? == split.bits()?, "seed {seed}, round {round}");
        }
    }
    assert!(events > 100 * seeds().count(), "{events}");
    Ok(())
}

#[test]
fn update_rate_changes_neither_events_nor_travel_nor_the_pose_at_a_turn() -> Outcome {
    for seed in seeds() {
        let (mut full, mut rng) = (cast(seed)?, Rng::new(seed));
        let mut slow = full.clone();
        for round in 0..30 {
            let rate = [UpdateRate::Never, UpdateRate::Every(3), UpdateRate::Every(1)][rng.below(3)];
            slow.subjects().into_iter().try_for_each(|subject| slow.anim.set_update_rate(subject, rate))?;
            let dt = pause(&mut rng) as f64 / 1200.0;
            for cast in [&mut full, &mut slow] {
                cast.act()?;
                cast.frame(dt, &Serial)?;
            }
            assert_eq!((&full.log, full.totals()?), (&slow.log, slow.totals()?), "seed {seed}, round {round}");
            assert!(rate != UpdateRate::Every(1) || full.bits()? == slow.bits()?, "seed {seed}, round {round}");
        }
    }
    Ok(())
}

#[test]
fn random_characters_replay_after_a_rollback() -> Outcome {
    let play = |cast: &mut Cast| -> Outcome<Vec<_>> {
        let frame = |_| {
            cast.act()?;
            cast.frame(0.07, &Serial)?;
            Ok((cast.bits()?, cast.totals()?, cast.anim.events().to_vec()))
        };
        (0..15).map(frame).collect()
    };
    for seed in seeds() {
        let mut cast = cast(seed)?;
        play(&mut cast)?;
        let mut saved = cast.clone();
        let first = play(&mut cast)?;
        saved.anim.resync([Segment::new(&saved.ids, &mut saved.bodies[..])])?;
        assert!(play(&mut saved)? == first, "seed {seed}");
    }
    Ok(())
}
