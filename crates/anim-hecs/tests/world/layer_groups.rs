//! Layer groups, one-shots and windows on entities.

use anim_core::*;

use crate::support::{Game, at};

type Fallible = Result<(), Box<dyn std::error::Error>>;

#[test]
fn upper_body_one_shot_plays_over_a_run() -> Fallible {
    let rig = Rig::builder().joint(Joint::new("legs")).joint(Joint::new("arms")).build()?;
    let all_at = |x: f32| {
        Curve::constant([x, 0.0, 0.0])
            .map(|curve| Clip::builder_for(&rig).duration(1.0).position(0, curve.clone()).position(1, curve))
    };
    let (run, attack) = (all_at(2.0)?.build()?, all_at(10.0)?.window("hit", 0.25..0.5).build()?);

    let mut game = Game::default();
    let hero = game.world.spawn((at(0.0),));
    let id = game.anim.add_rig(&mut game.world, hero, &rig)?;
    let arms = LayerGroup::new().mask(&JointMask::named(&rig, ["arms"])?);
    let upper = game.anim.add_layer_group(&mut game.world, hero, arms)?;
    game.anim.layer_group(upper)?.cross_fade(attack.fade_out_at_end(0.5), 0.5)?;

    let mut events = Vec::new();
    for expected in [[2.0, 6.0], [2.0, 10.0], [2.0, 6.0], [2.0, 2.0]] {
        game.anim.cross_fade(&mut game.world, hero, run.repeat(9).unless_playing(), 0.125)?;
        game.tick(0.25);
        let world = game.anim.core().world_matrices(id)?;
        assert_eq!([world[0].translation().x, world[1].translation().x], expected);
        events.extend(game.anim.events().map(|(entity, event)| (entity == hero, event.kind(), event.weight())));
    }
    let kinds =
        [(EventKind::Opened, 0.5), (EventKind::Closed, 1.0), (EventKind::Finished, 0.0), (EventKind::Looped, 1.0)];
    assert_eq!(events, kinds.map(|(kind, weight)| (true, kind, weight)));

    game.world.despawn(hero)?;
    game.tick(0.0);
    assert!(game.anim.layer_group(upper).is_err());
    Ok(())
}

#[test]
fn group_on_an_entity_without_a_rig_drives_its_components() -> Fallible {
    let mut game = Game::default();
    let door = game.world.spawn((at(1.0),));
    let group = game.anim.add_layer_group(&mut game.world, door, LayerGroup::additive().weight(0.5))?;
    game.anim.layer_group(group)?.play(Tween::by(Value::position([8.0, 0.0, 0.0]), 1.0))?;
    game.tick(0.5);
    assert_eq!(game.x(door), 3.0);
    game.anim.layer_group(group)?.remove();
    game.tick(0.0);
    assert_eq!(game.x(door), 1.0);
    Ok(())
}
