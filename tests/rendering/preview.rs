//! A pose between two steps is the one that a shorter step would give, and leaves no trace.

use anim_core::{Animator, Error, Ownership, Playable, Sequence, Serial, Spin, Transform, Tween, Value};
use anim_testkit::{Rng, random};

use crate::support::{Outcome, at, bits, lift, place_of, play_random_stack, random_clip, rise};

#[test]
fn preview_crosses_a_wrap_and_takes_a_placement() -> Outcome {
    let mut anim = Animator::new();
    let id = anim.spawn(&lift()?)?;
    anim.play(id, rise()?.looping())?;
    anim.tick(63.5, &Serial)?;
    let ahead = anim.preview(0.75, [(id, at(2.0).into())], &Serial)?;
    assert_eq!(place_of(ahead.output(id)?.palette(0)?), [2.0, 0.25, 1.0]);
    assert_eq!(place_of(anim.palette(id, 0)?), [0.0, 63.5, 1.0]);
    assert!(anim.events().is_empty());
    Ok(())
}

#[test]
fn preview_has_the_bits_of_a_shorter_step_among_targets_fades_and_sequences() -> Outcome {
    for seed in 0..10 {
        let (rng, mut anim) = (&mut Rng::new(seed), Animator::new());
        let rig = random::rig(rng, 9)?;
        let props = (0..2).map(|_| anim.register(&Transform::IDENTITY, Ownership::SHARED));
        let props = props.collect::<Result<Vec<_>, _>>()?;
        let bound = anim.bind(&lift()?, &props)?;
        anim.play(bound, rise()?.speed(100.0).looping())?;
        anim.play(props[0], Tween::by(Value::uniform_scale(2.0), 0.1).looping())?;
        anim.play(props[1], Spin::new([0.0, 1.0, 0.0], 1.0))?;
        let [stacked, sequenced] = [anim.spawn(&rig)?, anim.spawn(&rig)?];
        play_random_stack(rng, &mut anim, stacked)?;
        anim.play(sequenced, Sequence::new().then(random_clip(rng, &rig)?).then(random_clip(rng, &rig)?.looping()))?;
        for _ in 0..12 {
            if rng.chance(0.3) {
                anim.cross_fade(stacked, random_clip(rng, &rig)?, 0.6)?;
            }
            let (seconds, mut twin) = (rng.range(0.0, 0.5), anim.clone());
            twin.tick(seconds, &Serial)?;
            let ahead = anim.preview(seconds, [], &Serial)?;
            assert_eq!(bits(ahead.palettes()), bits(twin.palettes()));
            assert_eq!(ahead.output(stacked)?.joint_floats(3)?, twin.joint_floats(stacked, 3)?);
            anim.tick(0.5, &Serial)?;
        }
    }
    Ok(())
}

#[test]
fn preview_refuses_a_bad_time_or_placement() -> Outcome {
    let mut anim = Animator::new();
    let id = anim.spawn(&lift()?)?;
    assert!(matches!(anim.preview(-0.1, [], &Serial), Err(Error::OutOfRange { .. })));
    assert!(matches!(anim.preview(0.1, [(id, at(f32::NAN).into())], &Serial), Err(Error::NotFinite { .. })));
    Ok(())
}
