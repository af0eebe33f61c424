//! Palettes in model space, and bounds.

use anim_core::glam::Quat;
use anim_core::{Animator, Error, Rig, Serial, Space, Transform, UpdateRate};
use anim_testkit::{Body, Rng, random};

use crate::support::{Outcome, assert_near, at, bits, lift, place_of, play_random_stack, rise};

#[test]
fn model_space_has_the_bits_of_the_origin_and_its_placement_takes_it_to_the_world() -> Outcome {
    let (rng, mut world) = (&mut Rng::new(3), Animator::new());
    let rig = random::rig(rng, 11)?;
    let ids = (0..12).map(|_| world.spawn(&rig)).collect::<Result<Vec<_>, _>>()?;
    ids.iter().try_for_each(|&id| play_random_stack(rng, &mut world, id))?;
    let mut origin = world.clone();
    ids.iter().try_for_each(|&id| world.set_placement(id, Body::random(rng).local))?;
    let mut mixed = world.clone();
    for &id in ids.iter().step_by(2) {
        mixed.instance_mut(id)?.set_space(Space::Model);
    }
    for anim in [&mut world, &mut origin, &mut mixed] {
        anim.tick(0.4, &Serial)?;
    }
    for (index, &id) in ids.iter().enumerate() {
        let (output, same) = (mixed.output(id)?, if index % 2 == 0 { &origin } else { &world });
        assert_eq!(bits(output.palette(1)?), bits(same.palette(id, 1)?));
        assert_eq!(bits(output.joint_matrices()), bits(same.world_matrices(id)?));
        if output.space() == Space::Model {
            for (&model, &expected) in output.palette(0)?.iter().zip(world.palette(id, 0)?) {
                assert_near(output.placement() * model, expected);
            }
        }
    }
    Ok(())
}

#[test]
fn slow_character_in_model_space_moves_on_every_tick_and_uploads_on_its_turns() -> Outcome {
    for rate in [UpdateRate::Every(4), UpdateRate::PoseEvery(4)] {
        let mut anim = Animator::new();
        let id = anim.spawn(&lift()?)?;
        anim.play(id, &rise()?)?;
        anim.set_update_rate(id, rate)?;
        anim.instance_mut(id)?.set_space(Space::Model);
        anim.tick(1.0, &Serial)?;
        let (mut uploads, mut joints_posed) = (0, 0);
        for x in (1..=12_u8).map(f32::from) {
            anim.set_placement(id, at(x))?;
            let report = anim.tick(1.0, &Serial)?;
            joints_posed += report.written + report.skipped;
            uploads += anim.changed_palettes().count();
            let output = anim.output(id)?;
            assert_eq!((output.placement() * output.palette(0)?[0]).translation().x, x);
        }
        assert_eq!((uploads, joints_posed), (3, 6));
    }
    Ok(())
}

#[test]
fn change_of_space_shows_at_once_at_any_rate() -> Outcome {
    let mut anim = Animator::new();
    let id = anim.spawn(&lift()?)?;
    anim.set_placement(id, at(5.0))?;
    anim.set_update_rate(id, UpdateRate::Never)?;
    anim.tick(1.0, &Serial)?;
    for (space, x) in [(Space::Model, 0.0), (Space::World, 5.0)] {
        anim.instance_mut(id)?.set_space(space);
        anim.tick(1.0, &Serial)?;
        assert_eq!((place_of(anim.palette(id, 0)?), anim.changed_palettes().count()), ([x, 0.0, 1.0], 1));
        assert_eq!(anim.world_matrices(id).is_ok(), space == Space::World);
    }
    Ok(())
}

#[test]
fn bounds_hold_the_joints_with_a_padding_in_either_space() -> Outcome {
    for space in [Space::World, Space::Model] {
        let mut anim = Animator::new();
        let id = anim.spawn(&lift()?)?;
        anim.instance_mut(id)?.set_space(space);
        anim.play(id, &rise()?)?;
        // Half a turn about y, at twice the size: the base is at (5, 6, 0), and the cabin at (5, 6, -2).
        anim.set_placement(id, Transform::new([5.0, 0.0, 0.0], Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), [2.0; 3]))?;
        anim.tick(3.0, &Serial)?;
        assert_eq!(anim.output(id)?.bounds(0.5)?.to_arrays(), ([4.5, 5.5, -2.5], [5.5, 6.5, 0.5]));
        assert!(matches!(anim.output(id)?.bounds(-1.0), Err(Error::OutOfRange { .. })));
        assert!(matches!(anim.output(id)?.bounds(f32::NAN), Err(Error::NotFinite { .. })));
    }
    Ok(())
}

#[test]
fn bounds_of_a_rig_without_joints_lie_around_its_placement() -> Outcome {
    let mut anim = Animator::new();
    let id = anim.spawn(&Rig::builder().build()?)?;
    anim.set_placement(id, at(5.0))?;
    assert_eq!(anim.output(id)?.bounds(1.0)?.to_arrays(), ([4.0, -1.0, -1.0], [6.0, 1.0, 1.0]));
    Ok(())
}
