//! State machines run on entities, and root motion moves their transforms.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_hecs::{ChangeDetection, WorldAnimator, WorldError};
use hecs::{Entity, World};

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// It walks along +Z at 2 m/s, and turns by `radians` a second.
fn walker(radians: f32, has_nodes: bool) -> Fallible<(World, WorldAnimator, Entity)> {
    let rig = Rig::builder().joint(Joint::new("root")).build()?;
    let turn =
        Curve::linear([(0.0, [0.0, 0.0, 0.0, 1.0]), (1.0, [0.0, (radians / 2.0).sin(), 0.0, (radians / 2.0).cos()])])?;
    let walk = Clip::builder_for(&rig)
        .position(0, Curve::linear([(0.0, Vec3::ZERO), (1.0, Vec3::Z * 2.0)])?)
        .rotation(0, turn);
    let walk = walk.build()?.split_root_motion(RootSplit::joint(0))?;
    let (mut world, mut anim) = (World::new(), WorldAnimator::new());
    let hero = world.spawn((Transform::IDENTITY, GlobalTransform::IDENTITY));
    if has_nodes {
        anim.spawn_nodes(&mut world, hero, &rig).map(drop)?
    } else {
        anim.add_rig(&mut world, hero, &rig).map(drop)?
    }
    anim.character(&mut world, hero)?.start(&StateMachine::builder().state("walk", State::looping(&walk)).build()?)?;
    anim.follow_root_motion(&world, hero, true)?;
    Ok((world, anim, hero))
}

fn local(world: &World, entity: Entity) -> Transform {
    *world.get::<&Transform>(entity).unwrap()
}

#[test]
fn root_motion_moves_the_entity_in_the_same_frame() -> Fallible {
    for (has_nodes, detection) in [(false, ChangeDetection::Automatic), (true, ChangeDetection::Manual)] {
        let (mut world, mut anim, hero) = walker(0.0, has_nodes)?;
        anim.scene_mut().set_change_detection(detection);
        for z in [0.5, 1.0, 1.5] {
            anim.update(&mut world, 0.25, &Serial)?;
            assert_eq!(world.get::<&GlobalTransform>(hero)?.translation().z, z);
            assert_eq!(anim.root_step(&world, hero)?.travel(), [0.0, 0.0, 0.5]);
        }
        anim.follow_root_motion(&world, hero, false)?;
        anim.update(&mut world, 0.25, &Serial)?;
        assert_eq!(local(&world, hero).position.z, 1.5);
    }
    Ok(())
}

#[test]
fn host_corrects_root_motion_for_a_wall() -> Fallible {
    let (mut world, mut anim, hero) = walker(0.0, false)?;
    for (wall, expected) in [(1.25, 1.0), (1.25, 1.25), (1.25, 1.25), (9.0, 2.25)] {
        anim.advance(0.5)?;
        anim.apply(&mut world, &Serial);
        world.query_one_mut::<&mut Transform>(hero).map(|own| own.position.z = own.position.z.min(wall))?;
        anim.propagate(&mut world, &Serial);
        anim.pose(&mut world, &Serial);
        assert_eq!(anim.core().world_matrices(anim.instance(&world, hero).unwrap())?[0].translation().z, expected);
    }
    Ok(())
}

#[test]
fn followed_transform_has_the_same_bits_for_any_split_and_after_a_rollback() -> Fallible {
    let (mut world, mut anim, hero) = walker(0.7, false)?;
    anim.update(&mut world, 0.3, &Serial)?;
    let saved = anim.clone();
    anim.update(&mut world, 2.0, &Serial)?;
    let whole = local(&world, hero);
    assert!(whole.position.x > 1.0);

    anim.clone_from(&saved);
    anim.resync(&mut world)?;
    for tick in 1..=120 {
        anim.advance(1.0 / 60.0)?;
        (tick % 3 == 0).then(|| anim.apply(&mut world, &Serial));
    }
    assert_eq!(local(&world, hero), whole);
    world.despawn(hero)?;
    (0..2).try_for_each(|_| anim.update(&mut world, 0.1, &Serial).map(drop))?;
    assert_eq!((anim.core().instance_count(), anim.core().layer_count()), (0, 0));
    Ok(())
}

#[test]
fn machine_drives_a_button_and_tells_its_entity() -> Fallible {
    let pressed = Clip::builder().scale(0, Curve::constant([0.5; 3])?).build()?;
    let machine =
        StateMachine::builder().boolean("down", false).state("up", State::empty()).state("down", State::once(&pressed));
    let machine = machine
        .transition(Transition::to("down").when("down"))
        .transition(Transition::to("up").unless("down"))
        .build()?;
    let (mut world, mut anim) = (World::new(), WorldAnimator::new());
    let button = world.spawn((Transform::IDENTITY,));
    anim.character(&mut world, button)?.start(&machine)?;
    for (down, dt, scale, state) in [(true, 0.1, 0.75, "down"), (false, 0.2, 1.0, "up")] {
        anim.character(&mut world, button)?.set("down", down)?;
        anim.update(&mut world, dt, &Serial)?;
        let last = anim.events().last().map(|(entity, event)| (entity, event.state()));
        assert_eq!((local(&world, button).scale.x, last), (scale, Some((button, Some(state)))));
    }
    assert_eq!(anim.follow_root_motion(&world, button, true), Err(WorldError::NoRig(button)));
    Ok(())
}
