//! The palettes and the placement of the frame before.

use anim_core::{Animator, Error, InstanceId, Playable, Serial, Space, UpdateRate};
use anim_testkit::{Rng, random};

use crate::support::{Outcome, at, bits, lift, place_of, rise};

fn rising() -> Outcome<(Animator, InstanceId)> {
    let mut anim = Animator::new();
    let id = anim.spawn(&lift()?)?;
    anim.play(id, rise()?.looping())?;
    anim.instance_mut(id)?.keep_previous(true);
    Ok((anim, id))
}

#[test]
fn previous_palette_is_its_own_when_new_or_teleported() -> Outcome {
    let (mut anim, id) = rising()?;
    for (x, jumps, expected) in
        [(1.0, false, [1.0, 1.0]), (2.0, false, [1.0, 1.0]), (90.0, true, [90.0, 3.0]), (91.0, false, [90.0, 3.0])]
    {
        anim.set_placement(id, at(x))?;
        if jumps {
            anim.instance_mut(id)?.teleport();
        }
        anim.tick(1.0, &Serial)?;
        let output = anim.output(id)?;
        assert_eq!(place_of(output.previous_palette(0)?)[..2], expected);
        assert_eq!(output.previous_placement()?.translation().x, expected[0]);
    }
    Ok(())
}

#[test]
fn previous_frame_is_what_a_copy_made_on_each_frame_holds() -> Outcome {
    for seed in 0..30 {
        let (rng, (mut anim, id)) = (&mut Rng::new(seed), rising()?);
        anim.instance_mut(id)?.set_space(random::pick(rng, &[Space::World, Space::Model]));
        anim.tick(0.1, &Serial)?;
        for _ in 0..40 {
            let (mut palette, mut placement) = (anim.palette(id, 0)?.to_vec(), anim.output(id)?.placement());
            let rates = [UpdateRate::Every(1), UpdateRate::Every(3), UpdateRate::PoseEvery(3), UpdateRate::Never];
            if rng.chance(0.2) {
                anim.set_update_rate(id, random::pick(rng, &rates))?;
            }
            (0..=rng.below(2)).try_for_each(|_| anim.advance(random::pick(rng, &[0.0, 0.1])))?;
            let mut has_jumped = false;
            for _ in 0..=rng.below(2) {
                if rng.chance(0.5) {
                    anim.set_placement(id, at(rng.range(-9.0, 9.0)))?;
                }
                if rng.chance(0.1) {
                    anim.instance_mut(id)?.teleport();
                    has_jumped = true;
                }
                anim.pose(&Serial);
            }
            // A snapshot carries the past along.
            anim = anim.clone();
            anim.validate();
            let output = anim.output(id)?;
            if has_jumped {
                (palette, placement) = (output.palette(0)?.to_vec(), output.placement());
            }
            assert_eq!(bits(output.previous_palette(0)?), bits(&palette), "seed {seed}");
            assert_eq!(output.previous_placement()?, placement, "seed {seed}");
        }
    }
    Ok(())
}

#[test]
fn previous_frame_must_be_asked_for() -> Outcome {
    let (mut anim, id) = rising()?;
    assert!(matches!(anim.output(id)?.previous_palette(1), Err(Error::NoSuchIndex { what: "skin", .. })));
    anim.instance_mut(id)?.keep_previous(false);
    assert!(anim.output(id)?.previous_palette(0).unwrap_err().to_string().contains("keep_previous"));
    assert!(matches!(anim.output(id)?.previous_placement(), Err(Error::Misfit { .. })));
    Ok(())
}

#[test]
fn steady_tick_with_every_output_does_not_allocate() -> Outcome {
    let (mut anim, id) = rising()?;
    let lod = anim_core::JointLod::keeping(anim.rig(id)?, [0])?;
    anim.instance_mut(id)?.set_space(Space::Model);
    anim.tick(0.1, &Serial)?;
    let mut frame = |x: f32| -> Result<(), Error> {
        anim.instance_mut(id)?.set_lod((x % 2.0 == 0.0).then_some(&lod))?;
        anim.set_placement(id, at(x))?;
        anim.tick(0.1, &Serial)?;
        anim.output(id)?.bounds(0.1)?;
        anim.output(id)?.previous_palette(0).map(drop)
    };
    let counted = allocation_counter::measure(|| (0..8_u8).for_each(|x| frame(x.into()).unwrap()));
    assert_eq!(counted.count_total, 0);
    Ok(())
}
