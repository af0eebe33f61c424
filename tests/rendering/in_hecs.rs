//! The same through the hecs adapter.

use anim_core::{GlobalTransform, JointLod, Serial, Space, Transform, UpdateRate};
use anim_hecs::{WorldAnimator, WorldError};
use hecs::World;

use crate::support::{Outcome, at, lift, place_of, rise, skin_of};

#[test]
fn sword_stays_in_the_hand_of_a_slow_character_in_model_space() -> Outcome {
    let (mut world, mut anim) = (World::new(), WorldAnimator::new());
    let [hero, sword] = [(); 2].map(|()| world.spawn((Transform::IDENTITY,)));
    anim.add_rig(&mut world, hero, &lift()?)?;
    anim.instance_mut(&world, hero)?.set_space(Space::Model);
    anim.instance_mut(&world, hero)?.keep_previous(true);
    anim.attach(&mut world, sword, hero, 1)?;
    anim.play(&mut world, hero, &rise()?)?;
    anim.on_rig(&world, hero)?.set_update_rate(UpdateRate::Every(4))?;
    anim.update(&mut world, 1.0, &Serial)?;
    for x in (1..=9_u8).map(f32::from) {
        *world.get::<&mut Transform>(hero)? = at(x);
        anim.update(&mut world, 1.0, &Serial)?;
        let output = anim.output(&world, hero)?;
        let hand = output.placement() * output.palette(0)?[0];
        assert_eq!((hand.translation().x, output.previous_placement()?.translation().x), (x, x - 1.0));
        assert_eq!(*world.get::<&GlobalTransform>(sword)?, hand);
    }
    Ok(())
}

#[test]
fn entity_takes_a_level_a_skin_and_a_teleport() -> Outcome {
    let (mut world, mut anim, rig) = (World::new(), WorldAnimator::new(), lift()?);
    let [hero, sword] = [(); 2].map(|()| world.spawn((Transform::IDENTITY,)));
    anim.add_rig(&mut world, hero, &rig)?;
    anim.attach(&mut world, sword, hero, 1)?;
    anim.play(&mut world, hero, &rise()?)?;
    anim.instance_mut(&world, hero)?.keep_previous(true);
    anim.update(&mut world, 1.0, &Serial)?;

    *world.get::<&mut Transform>(hero)? = at(50.0);
    let mut instance = anim.instance_mut(&world, hero)?;
    let armour = instance.add_skin(&skin_of(0))?;
    instance.set_lod(Some(&JointLod::keeping(&rig, [])?))?;
    instance.teleport();
    anim.update(&mut world, 1.0, &Serial)?;
    assert_eq!(place_of(anim.output(&world, hero)?.previous_palette(armour)?), [50.0, 0.0, 0.0]);
    assert_eq!(world.get::<&GlobalTransform>(sword)?.translation().to_array(), [50.0, 0.0, 1.0]);
    assert_eq!(anim.instance_mut(&world, sword).unwrap_err(), WorldError::NoRig(sword));
    Ok(())
}
