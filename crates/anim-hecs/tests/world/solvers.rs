//! Solvers and overrides on the rigs of entities, and what hangs on their joints.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use hecs::Entity;

use crate::support::{Game, at};

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

const ANKLE: usize = 3;

/// An entity with a pelvis at a height of 1 and one leg of two bones of 0.5, whose ankle is at 0.2.
fn walker(game: &mut Game, place: Transform) -> Fallible<Entity> {
    let bone = |name, parent, offset: [f32; 3]| Joint::new(name).parent(parent).rest(Transform::from_position(offset));
    let rig = Rig::builder()
        .joint(Joint::new("pelvis").rest(Transform::from_position(Vec3::Y)))
        .joint(bone("hip", 0, [0.0; 3]))
        .joint(bone("knee", 1, [0.0, -0.4, 0.3]))
        .joint(bone("ankle", 2, [0.0, -0.4, -0.3]));
    let entity = game.world.spawn((place,));
    game.anim.add_rig(&mut game.world, entity, &rig.build()?)?;
    Ok(entity)
}

/// Moves the pelvis in a straight line.
fn glide(to: [f32; 3], seconds: f32) -> Result<Clip, Error> {
    Clip::builder().position(0, Curve::linear([(0.0, Vec3::Y), (seconds, to.into())])?).build()
}

fn boot(game: &mut Game, walker: Entity) -> Fallible<Entity> {
    let boot = game.world.spawn((Transform::IDENTITY,));
    game.anim.attach(&mut game.world, boot, walker, ANKLE)?;
    Ok(boot)
}

#[test]
fn attachments_follow_ik_and_overrides_in_the_same_frame() -> Fallible {
    let mut game = Game::default();
    let hero = walker(&mut game, at(5.0))?;
    let boot = boot(&mut game, hero)?;
    let leg = game.anim.solvers(&game.world, hero)?.add(TwoBones::new(1, 2, ANKLE))?;
    for goal in [[5.2, 0.5, 0.1], [4.7, 0.4, 0.3]] {
        game.anim.solvers(&game.world, hero)?.set_goal(leg, Goal::at(goal))?;
        game.tick(0.1);
        game.assert_stands_at(boot, goal);
    }
    // The goal is in the world, so it holds while the entity moves.
    game.set(hero, at(4.5));
    game.tick(0.1);
    game.assert_stands_at(boot, [4.7, 0.4, 0.3]);

    game.anim.solvers(&game.world, hero)?.remove(leg)?;
    let raised = Transform::from_rotation(Quat::from_rotation_z(90f32.to_radians()));
    game.anim.joints(&game.world, hero)?.set(1, JointOverride::world(raised))?;
    game.tick(0.1);
    game.assert_stands_at(boot, [5.3, 1.0, 0.0]);
    Ok(())
}

#[test]
fn feet_are_planted_on_rays_of_the_same_frame() -> Fallible {
    let mut game = Game::default();
    let hero = walker(&mut game, at(0.0))?;
    let boot = boot(&mut game, hero)?;
    let feet = game.anim.solvers(&game.world, hero)?.add(Feet::new(0, [TwoBones::new(1, 2, ANKLE)]))?;
    game.play(hero, glide([0.0, 1.0, 4.0], 4.0)?);
    for frame in [1.0, 2.0, 3.0] {
        game.set(hero, at(frame));
        game.anim.advance(1.0)?;
        game.anim.apply(&mut game.world, &Serial);
        game.anim.propagate(&mut game.world, &Serial);
        let mut solvers = game.anim.solvers(&game.world, hero)?;
        let ankle = solvers.ankle(feet, 0)?;
        solvers.set_ground(feet, 0, Ground::new(-0.05 * (ankle.x + ankle.z), Vec3::Y))?;
        game.anim.pose(&mut game.world, &Serial);
        game.assert_stands_at(boot, [frame, 0.2 - 0.1 * frame, frame]);
    }
    Ok(())
}

#[test]
fn rider_is_solved_where_its_mount_has_put_it_in_this_frame() -> Fallible {
    let mut game = Game::default();
    let (mount, rider) = (walker(&mut game, at(0.0))?, walker(&mut game, at(0.0))?);
    game.anim.attach(&mut game.world, rider, mount, 0)?;
    let boot = boot(&mut game, rider)?;
    let mut solvers = game.anim.solvers(&game.world, rider)?;
    let leg = solvers.add(TwoBones::new(1, 2, ANKLE))?;
    solvers.set_goal(leg, Goal::at([0.3, 1.5, 0.0]))?;
    game.play(mount, glide([0.6, 1.0, 0.0], 3.0)?);
    for _ in 0..3 {
        game.tick(1.0);
        game.assert_stands_at(boot, [0.3, 1.5, 0.0]);
    }
    Ok(())
}

/// A rider is posed twice in a frame, and first where it stood a frame ago.
#[test]
fn hair_of_a_rider_swings_as_that_of_a_walker_on_the_same_path() -> Fallible {
    let mut game = Game::default();
    let [mount, rider, twin] = [(); 3].map(|()| walker(&mut game, at(0.0)).unwrap());
    game.anim.attach(&mut game.world, rider, mount, 0)?;
    let [of_rider, of_twin] = [boot(&mut game, rider)?, boot(&mut game, twin)?];
    for entity in [rider, twin] {
        game.anim.solvers(&game.world, entity)?.add(SpringBones::new([1, 2, ANKLE]))?;
    }
    for frame in 0..8 {
        let x = 0.02 * (frame * frame) as f32;
        game.set(mount, at(x));
        game.set(twin, Transform::from_position([x, 1.0, 0.0]));
        game.tick(0.021);
        let tail = game.get::<GlobalTransform>(of_twin).translation();
        game.assert_stands_at(of_rider, tail.into());
        assert!(frame < 2 || tail.x < x - 0.02, "the tail lags behind");
    }
    Ok(())
}

#[test]
fn joints_are_read_where_the_entity_stands_before_the_first_pose() -> Fallible {
    let mut game = Game::default();
    let hero = walker(&mut game, at(5.0))?;
    let deck = game.world.spawn((at(2.0),));
    let sailor = game.world.spawn((at(1.0), anim_hecs::Parent(deck)));
    let rig = game.anim.core().rig(game.anim.instance(&game.world, hero).ok_or("it has a rig")?)?.clone();
    game.anim.add_rig(&mut game.world, sailor, &rig)?;
    for _ in ["at once", "after a propagation"] {
        for (entity, x) in [(hero, 5.0), (sailor, 3.0)] {
            let knee = game.anim.joints(&game.world, entity)?.world(2)?.translation();
            assert!(knee.abs_diff_eq(Vec3::new(x, 0.6, 0.3), 1e-6), "{knee}");
        }
        game.anim.propagate(&mut game.world, &Serial);
    }
    Ok(())
}

#[test]
fn entity_without_a_rig_of_its_own_has_no_solvers() -> Fallible {
    let mut game = Game::default();
    let entity = game.world.spawn((at(0.0),));
    let refusal = game.anim.solvers(&game.world, entity).unwrap_err().to_string();
    assert!(refusal.contains("rig"), "{refusal}");

    game.anim.spawn_nodes(&mut game.world, entity, &Rig::builder().joint(Joint::new("door")).build()?)?;
    let refusal = game.anim.joints(&game.world, entity).unwrap_err().to_string();
    assert!(refusal.contains("the joints of this instance are targets"), "{refusal}");
    Ok(())
}
