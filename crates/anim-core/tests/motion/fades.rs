//! Interrupted cross-fades, one-shots, and fades that are asked for on every tick.

use anim_core::glam::Quat;
use anim_core::*;
use anim_testkit::{Body, Rng};

use crate::stage::*;

fn degrees_between(a: Quat, b: Quat) -> f64 {
    let turn = a.as_dquat().inverse() * b.as_dquat();
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}

/// The largest turn in any of some milliseconds.
fn largest_step(s: &mut Stage, milliseconds: usize) -> Outcome<f64> {
    (0..milliseconds).try_fold(0.0, |largest: f64, _| {
        let before = s.local().rotation;
        Ok(largest.max(degrees_between(before, s.tick(0.001)?.local().rotation)))
    })
}

/// Cross-fades in a group, or in none.
fn fade(s: &mut Stage, group: Option<LayerGroupId>, value: Value, seconds: f64) -> Outcome<LayerId> {
    let clip = s.still(value)?;
    match group {
        Some(group) => s.anim.layer_group(group)?.cross_fade(clip, seconds),
        None => s.cross_fade(clip, seconds),
    }
}

fn with_and_without_group(test: impl Fn(&mut Stage, Option<LayerGroupId>) -> Outcome) -> Outcome {
    on_one_and_nine(Body::PLAIN, |s| test(s, None))?;
    on_one_and_nine(Body::PLAIN, |s| {
        s.anim.add_layer_group(s.subject, LayerGroup::new()).and_then(|group| test(s, Some(group)))
    })
}

#[test]
fn interrupted_fade_turns_without_a_jump() -> Outcome {
    with_and_without_group(|s, group| {
        fade(s, group, Value::rotation(rz(0.0)), 0.0)?;
        fade(s, group, Value::rotation(rz(100.0)), 1.0)?;
        s.tick(0.75)?;
        fade(s, group, Value::rotation(rz(-100.0)), 1.0)?;
        let largest = largest_step(s, 1001)?;
        assert!(largest < 2.0, "it turned {largest} degrees in a millisecond");
        s.assert_rotation(rz(-100.0));
        Ok(())
    })
}

#[test]
fn any_chain_of_interrupted_fades_is_continuous() -> Outcome {
    with_and_without_group(|s, group| {
        let mut rng = Rng::new(7);
        fade(s, group, Value::rotation(rng.unit_quat()), 0.0)?;
        s.tick(0.0)?;
        for round in 0..12 {
            fade(s, group, Value::rotation(rng.unit_quat()), 0.25)?;
            // A fade of 250 ms turns by 180 degrees at most, and its middle is faster than its ends.
            let largest = largest_step(s, 20 + rng.below(200))?;
            assert!(largest < 2.0, "it turned {largest} degrees in a millisecond of fade {round}");
        }
        Ok(())
    })
}

#[test]
fn hidden_part_stays_hidden_through_fades() -> Outcome {
    with_and_without_group(|s, group| {
        for (seconds, frames) in [(0.0, 1), (0.5, 15), (0.5, 10), (0.5, 40)] {
            fade(s, group, Value::Visibility(false), seconds)?;
            for frame in 0..frames {
                assert!(!s.tick(1.0 / 60.0)?.body().visible, "shown on frame {frame} of {frames}");
            }
        }
        fade(s, group, Value::Visibility(true), 0.5)?;
        assert_eq!([s.tick(0.2)?.body().visible, s.tick(0.1)?.body().visible], [false, true]);
        Ok(())
    })
}

#[test]
fn one_shot_fades_itself_out() -> Outcome {
    on_one_and_nine(at(0.0), |s| {
        let layer = s.play(s.still(x(8.0))?.blend(Blend::Override).fade_out_at_end(0.25))?;
        assert_eq!((s.tick(0.75)?.x(), s.tick(0.125)?.x(), s.anim.layer_weight(layer)?), (8.0, 4.0, 0.5));
        assert_eq!((s.trace(0.125)?, s.events(), s.anim.layer_count()), ([0.0; 3], "Finished".into(), 0));
        Ok(())
    })
}

#[test]
fn one_shot_fades_in_its_own_time() -> Outcome {
    everywhere(at(0.0), |s| {
        let layer = s.play(still(x(8.0))?.repeat(2).speed(-2.0).fade_in(0.25).fade_out_at_end(1.0))?;
        assert_eq!(s.trace(0.125)?, [4.0, 8.0, 8.0, 8.0, 6.0]);
        s.anim.set_paused(layer, true)?;
        assert_eq!((s.tick(1.0)?.x(), s.changes()), (6.0, 0));
        s.anim.set_paused(layer, false)?;
        s.anim.seek(layer, 1.25)?;
        assert_eq!((s.trace(0.25)?, s.events()), ([6.0, 2.0, 0.0], "Looped Looped Finished".into()));

        s.play(Tween::by(x(4.0), 1.0).fade_out_at_end(9.0))?;
        assert_eq!(s.trace(0.5)?, [1.0, 0.0]);
        Ok(())
    })
}

#[test]
fn fade_asked_for_every_tick_arrives() -> Outcome {
    on_one_and_nine(at(-5.0), |s| {
        let (idle, run) = (s.still(x(0.0))?, s.still(x(10.0))?);
        s.play(idle.looping())?;
        let first = s.cross_fade(run.unless_playing(), 1.0)?;
        for (ticks, expected) in [(48, 7.5), (200, 10.0)] {
            for _ in 0..ticks {
                assert_eq!(s.cross_fade(run.unless_playing(), 1.0)?, first);
                s.tick(1.0 / 64.0)?;
            }
            assert_eq!(s.x(), expected);
        }
        // One that is being faded out no longer counts.
        s.cross_fade(idle.unless_playing(), 1.0)?;
        assert_ne!(s.tick(0.5)?.cross_fade(run.unless_playing(), 1.0)?, first);
        assert_eq!(s.tick(0.5)?.x(), 7.5);
        Ok(())
    })
}

#[test]
fn clip_counts_as_playing_only_in_the_same_place() -> Outcome {
    everywhere(at(0.0), |s| {
        let (clip, group) = (still(x(1.0))?, s.anim.add_layer_group(s.subject, LayerGroup::new())?);
        for _ in 0..2 {
            s.play(clip.unless_playing())?;
            s.play(clip.blend(Blend::Additive).unless_playing())?;
            s.anim.layer_group(group)?.play(clip.unless_playing())?;
            assert_eq!(s.anim.layer_count(), 3);
        }
        Ok(())
    })
}

#[test]
fn one_shots_that_cannot_be_are_refused() -> Outcome {
    everywhere(at(0.0), |s| {
        let (clip, tween) = (still(x(1.0))?, Tween::by(x(1.0), 1.0));
        let step = Sequence::new().then(tween.fade_out_at_end(0.1));
        for motion in [
            clip.looping().fade_out_at_end(0.1),
            clip.at_end(End::Hold).fade_out_at_end(0.1),
            tween.unless_playing(),
            step.into(),
        ] {
            assert!(matches!(s.play(motion), Err(Error::Misfit { .. })));
        }
        assert!(matches!(s.play(clip.fade_out_at_end(-1.0)), Err(Error::OutOfRange { .. })));
        assert_eq!(s.anim.layer_count(), 0);
        Ok(())
    })
}

/// A mask makes a rig blend joint by joint, where even weights are shared out once for all.
#[test]
fn mask_of_ones_changes_no_bit_of_any_chain_of_fades() -> Outcome {
    let mut rng = Rng::new(5);
    let joints = (0..19).map(|index| Joint::new(format!("j{index}")).rest(Body::random(&mut rng).local));
    let rig = joints.fold(Rig::builder(), RigBuilder::joint).build()?;
    let all = JointMask::from_weights([1.0; 19])?;
    let mut clips = Vec::new();
    // The last clip leaves out some joints that the others have.
    for count in [18, 18, 18, 11] {
        let mut clip = Clip::builder_for(&rig);
        for joint in 0..count {
            let [a, b] = [(); 2].map(|()| Body::random(&mut rng).local);
            clip = clip
                .position(joint, Curve::linear([(0.0, a.position.to_array()), (1.0, b.position.to_array())])?)
                .rotation(joint, Curve::linear([(0.0, a.rotation.to_array()), (1.0, b.rotation.to_array())])?)
                .scale(joint, Curve::linear([(0.0, a.scale.to_array())])?);
        }
        clips.push(clip.build()?);
    }
    let mut anim = Animator::new();
    let [even, masked] = [anim.spawn(&rig)?, anim.spawn(&rig)?];
    for _ in 0..300 {
        let motion = clips[rng.below(4)].clone().looping().weight([0.3, 1.0, 1.0, 2.5][rng.below(4)]);
        for (id, motion) in [(even, motion.clone()), (masked, motion.mask(&all))] {
            anim.cross_fade(id, motion, 0.3)?;
        }
        if rng.below(4) == 0 {
            let beside = clips[rng.below(3)].clone().looping().weight(0.7);
            anim.play(even, beside.clone())?;
            anim.play(masked, beside.mask(&all))?;
        }
        for _ in 0..1 + rng.below(6) {
            anim.tick(0.07, &Serial)?;
            let [even, masked] = [even, masked].map(|id| anim.world_matrices(id).unwrap());
            assert!(even.iter().zip(masked).all(|(even, masked)| even.as_bytes() == masked.as_bytes()));
        }
    }
    Ok(())
}
