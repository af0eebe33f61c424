//! A rate changes when a pose is shown. It loses no change, and leaves no new instance in the wrong place.

use allocation_counter::measure;
use anim_core::{Animator, Playable, Serial, UpdateRate};

use crate::support::{Outcome, at, chain, rise, shown, upload};

#[test]
fn palettes_survive_two_steps_a_frame() -> Outcome {
    let (mut anim, rig, mut copy) = (Animator::new(), chain(3)?, Vec::new());
    for _ in 0..100 {
        let id = anim.spawn(&rig)?;
        anim.play(id, rise()?.looping())?;
        anim.set_update_rate(id, UpdateRate::Every(2))?;
    }
    for frame in 0..4 {
        let idle = anim.spawn(&rig)?;
        anim.set_placement(idle, at(frame as f32 + 1.0))?;
        anim.tick(1.0, &Serial)?;
        anim.tick(1.0, &Serial)?;
        assert_eq!((anim.changed_instances().count(), anim.unread_instances().count()), (50, 101));
        upload(&mut anim, &mut copy);
        assert_eq!(copy, anim.palettes());
        assert_eq!((anim.changed_instances().count(), anim.unread_instances().count()), (50, 0));
    }
    Ok(())
}

#[test]
fn placement_moves_between_turns_in_the_pose_of_the_last_turn() -> Outcome {
    let (mut anim, rig) = (Animator::new(), chain(11)?);
    let rates = [UpdateRate::PoseEvery(4), UpdateRate::Every(4), UpdateRate::PoseEvery(4), UpdateRate::PoseEvery(1)];
    let ids = (0..20).map(|_| anim.spawn(&rig)).collect::<Outcome<Vec<_>>>()?;
    for (&id, &rate) in ids.iter().zip(rates.iter().cycle()) {
        anim.play(id, rise()?)?;
        anim.set_update_rate(id, rate)?;
    }
    let (mut heights, mut turns) = ([0.0; 20], [0; 20]);
    for tick in 1..=13_u8 {
        let now = f32::from(tick);
        ids.iter().try_for_each(|&id| anim.set_placement(id, at(now)))?;
        let allocations = measure(|| _ = anim.tick(1.0, &Serial)).count_total;
        assert!(tick == 1 || allocations == 0);
        for (index, &id) in ids.iter().enumerate() {
            if shown(&anim, id)?[1] == now {
                (heights[index], turns[index]) = (now, turns[index] + 1);
            }
            let x = if rates[index % 4] == UpdateRate::Every(4) { heights[index] } else { now };
            assert_eq!(shown(&anim, id)?, [x, heights[index]]);
            assert_eq!(anim.changed_instances().any(|changed| changed == id), x == now);
        }
    }
    assert_eq!(turns[..], [4, 4, 4, 13].repeat(5));
    assert!(anim.set_update_rate(ids[0], UpdateRate::PoseEvery(0)).is_err());
    Ok(())
}

#[test]
fn placement_moves_at_once_after_a_change_of_rate() -> Outcome {
    let mut anim = Animator::new();
    let id = anim.spawn(&chain(2)?)?;
    anim.play(id, rise()?)?;
    anim.tick(1.0, &Serial)?;
    let (follows, waits) = (UpdateRate::PoseEvery(1000), UpdateRate::Every(1000));
    let steps = [(follows, [1.0, 2.0]), (follows, [2.0, 2.0]), (waits, [2.0, 2.0]), (follows, [4.0, 5.0])];
    for (step, (rate, expected)) in steps.into_iter().enumerate() {
        anim.set_update_rate(id, rate)?;
        anim.set_placement(id, at(step as f32 + 1.0))?;
        anim.tick(1.0, &Serial)?;
        assert_eq!(shown(&anim, id)?, expected);
    }
    Ok(())
}

#[test]
fn a_first_or_forced_turn_lasts_for_one_whole_tick() -> Outcome {
    let mut anim = Animator::new();
    let id = anim.spawn(&chain(2)?)?;
    anim.play(id, rise()?)?;
    anim.set_update_rate(id, UpdateRate::Never)?;
    for (x, height) in [(5.0, 1.0), (7.0, 3.0)] {
        anim.tick(1.0, &Serial)?;
        anim.set_placement(id, at(x))?;
        anim.pose(&Serial);
        assert_eq!(shown(&anim, id)?, [x, height]);

        anim.set_placement(id, at(-1.0))?;
        anim.tick(1.0, &Serial)?;
        assert_eq!(shown(&anim, id)?, [x, height]);
        anim.force_update(id)?;
    }
    Ok(())
}
