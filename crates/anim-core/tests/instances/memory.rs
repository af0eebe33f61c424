//! The room of despawned instances is used again by any rig, or given back.

use allocation_counter::measure;
use anim_core::{Animator, GlobalTransform, InstanceId, Joint, Rig, Serial, UpdateRate};
use anim_testkit::Rng;
use anim_testkit::executors::Reversing;

use crate::support::{Outcome, at, chain, rise, shown, upload};

const LEVEL_JOINTS: [usize; 5] = [60, 52, 64, 47, 55];

fn spawn_level(anim: &mut Animator, rig: &Rig) -> Vec<InstanceId> {
    let ids = (0..500).map(|_| anim.spawn(rig).unwrap()).collect();
    anim.tick(0.1, &Serial).unwrap();
    ids
}

#[test]
fn unloaded_levels_leave_no_memory() -> Outcome {
    let (mut anim, rigs) = (Animator::new(), LEVEL_JOINTS.map(|joints| chain(joints).unwrap()));
    let heap = measure(|| {
        for rig in &rigs {
            spawn_level(&mut anim, rig).into_iter().for_each(|id| anim.despawn(id).unwrap());
        }
    });
    assert!(anim.palettes().is_empty());
    assert!(heap.bytes_max > 3_000_000 && heap.bytes_current < 200_000, "{heap:?}");
    Ok(())
}

#[test]
fn a_level_takes_the_room_of_one_with_other_rigs() -> Outcome {
    let mut anim = Animator::new();
    let mut level = spawn_level(&mut anim, &chain(64)?);
    let player = anim.spawn(&chain(10)?)?;
    for joints in LEVEL_JOINTS {
        level.into_iter().try_for_each(|id| anim.despawn(id))?;
        level = spawn_level(&mut anim, &chain(joints)?);
        assert_eq!((anim.palette_range(player, 0)?, anim.palettes().len()), (32_000..32_010, 32_010));
    }
    Ok(())
}

#[test]
fn shrinking_keeps_just_the_palettes_of_those_that_stay() -> Outcome {
    let (mut anim, rig, mut kept) = (Animator::new(), chain(60)?, Vec::new());
    let heap = measure(|| {
        for (index, id) in spawn_level(&mut anim, &rig).into_iter().enumerate() {
            if index % 100 == 99 { kept.push(id) } else { anim.despawn(id).unwrap() }
        }
        anim.shrink_to_fit();
    });
    assert!(heap.bytes_current * 40 < heap.bytes_max as i64, "{heap:?}");
    assert_eq!((anim.palettes().len(), anim.palette_range(kept[1], 0)?), (300, 60..120));
    assert!(anim.changed_instances().eq(kept));
    Ok(())
}

#[test]
fn instances_of_any_sizes_come_and_go_without_disturbing_each_other() -> Outcome {
    let bare = Rig::builder().joint(Joint::new("root")).build()?;
    let (rigs, clip) = ([chain(1)?, chain(7)?, chain(30)?, chain(90)?, bare], rise()?);
    let (mut anim, mut rng, mut copy) = (Animator::new(), Rng::new(3), Vec::<GlobalTransform>::new());
    // Each with its x and the tick on which it was spawned.
    let mut live: Vec<(InstanceId, f32, f32)> = Vec::new();
    for tick in (0..60_u8).map(f32::from) {
        for _ in 0..rng.below(80) {
            let (id, x) = (anim.spawn(&rigs[rng.below(rigs.len())])?, rng.below(1000) as f32);
            anim.set_placement(id, at(x))?;
            anim.play(id, &clip)?;
            live.push((id, x, tick));
        }
        for _ in 0..rng.below(live.len() / 2 + 1) {
            anim.despawn(live.swap_remove(rng.below(live.len())).0)?;
            anim.validate();
        }
        if rng.chance(0.1) {
            anim.shrink_to_fit();
        }
        anim.tick(1.0, &Reversing)?;
        anim.validate();
        upload(&mut anim, &mut copy);
        for &(id, x, born) in &live {
            let expected = [x, tick + 1.0 - born, 0.0];
            assert!(anim.world_matrices(id)?.iter().all(|matrix| matrix.translation().to_array() == expected));
            if let Ok(range) = anim.palette_range(id, 0) {
                assert_eq!(&copy[range], anim.world_matrices(id)?);
            }
        }
    }
    Ok(())
}

#[test]
fn shrinking_keeps_the_pose_that_waits_for_its_turn() -> Outcome {
    let mut anim = Animator::new();
    let [gone, id] = [anim.spawn(&chain(5)?)?, anim.spawn(&chain(2)?)?];
    anim.play(id, rise()?)?;
    anim.set_update_rate(id, UpdateRate::PoseEvery(1000))?;
    anim.tick(1.0, &Serial)?;
    anim.despawn(gone)?;
    anim.shrink_to_fit();
    assert_eq!(shown(&anim, id)?, [0.0, 1.0]);
    anim.set_placement(id, at(3.0))?;
    anim.tick(1.0, &Serial)?;
    assert_eq!(shown(&anim, id)?, [3.0, 1.0]);
    Ok(())
}
