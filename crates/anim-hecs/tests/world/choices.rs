//! What the host can say outright, the calls on many entities, and what one bad entity does to them.

use anim_core::{
    Channel, Channels, Clip, Curve, Delta, Ownership, Playable, Policy, Properties, Transform, Tween, Value,
};
use anim_hecs::{EntityFault, Floats, Visible, WorldAnimator, WorldError};
use hecs::Entity;

use crate::rigs::{HAND, arm, hero};
use crate::support::{Game, at, grey};

fn slide(x: f32) -> Tween {
    Tween::by(Value::position([x, 0.0, 0.0]), 1.0)
}

#[test]
fn first_use_registers_with_the_default_ownership() {
    let mut game = Game::default();
    let entities = [0; 5].map(|_| game.world.spawn((at(0.0),)));
    game.play(entities[0], slide(1.0));
    game.anim.set_default_ownership(Ownership::EXCLUSIVE);
    game.anim = game.anim.clone();
    game.play(entities[1], slide(1.0));
    game.shift(entities[2], 1.0);
    game.anim.set_base(&mut game.world, entities[3], at(1.0)).unwrap();
    game.anim.on_entity(&mut game.world, entities[4]).unwrap();
    let policies = entities.map(|entity| game.anim.explain(&game.world, entity, Channel::Position).unwrap().policy);
    assert_eq!((policies[0], &policies[1..]), (Policy::Follow, &[Policy::Exclusive; 4][..]));
    assert_eq!(game.anim.default_ownership(), Ownership::EXCLUSIVE);
}

#[test]
fn a_motion_goes_to_the_entity_or_to_the_rig_as_told() {
    let mut game = Game::default();
    let entity = game.world.spawn((at(0.0),));
    assert_eq!(game.anim.on_rig(&game.world, entity).err(), Some(WorldError::NoRig(entity)));
    let id = game.anim.add_rig(&mut game.world, entity, &arm().0).unwrap();
    let path = Clip::builder().position(0, Curve::linear([(0.0, [0.0; 3]), (1.0, [8.0, 0.0, 0.0])]).unwrap());
    game.anim.on_entity(&mut game.world, entity).unwrap().play(path.build().unwrap()).unwrap();
    game.anim.on_rig(&game.world, entity).unwrap().play(slide(2.0)).unwrap();
    let places = |game: &Game| [game.x(entity), game.anim.core().world_matrices(id).unwrap()[HAND].translation().x];
    game.tick(0.5);
    assert_eq!(places(&game), [4.0, 5.0]);

    game.anim.on_rig(&game.world, entity).unwrap().stop_all().unwrap();
    game.tick(0.25);
    assert_eq!(places(&game), [6.0, 6.0]);
}

#[test]
fn a_call_takes_in_a_new_component_although_a_like_entity_has_had_it_all_along() {
    let mut game = Game::default();
    let (early, late) = (game.world.spawn((at(0.0), grey(1.0))), game.world.spawn((at(0.0),)));
    for entity in [late, late, early, early] {
        game.play(entity, slide(1.0));
    }
    game.world.insert_one(late, grey(0.5)).unwrap();
    let layer = game.anim.play(&mut game.world, late, Tween::to(grey(1.0), 1.0)).unwrap();
    assert_eq!(game.anim.core().masked_channels(layer), Ok(Channels::NONE));
}

#[derive(Clone)]
struct Glow(f32);

impl Properties for Glow {
    fn float(&self, index: u16) -> Option<f32> {
        (index == 0).then_some(self.0)
    }

    fn set_float(&mut self, _: u16, value: f32) {
        self.0 = value;
    }
}

#[test]
fn a_fifth_component_type_is_animated_like_the_others() {
    let anim = WorldAnimator::with_extra_components::<Glow, Transform, (), ()>();
    let mut game = Game { anim, ..Game::default() };
    let early = game.world.spawn((at(0.0), grey(1.0), Visible(true), Glow(1.0)));
    let (late, plain) = (game.world.spawn((at(0.0),)), game.world.spawn((at(0.0), Floats(vec![3.0]))));
    for entity in [early, late, plain] {
        game.play(entity, slide(2.0));
        game.play(entity, Tween::by(Value::Float(0, 4.0), 1.0));
    }
    game.tick(0.25);
    game.set(late, Glow(2.0));
    game.tick(0.25);
    game.anim.validate_frame(&game.world);
    let floats = |game: &Game| [game.get::<Glow>(early).0, game.get::<Glow>(late).0, game.get::<Floats>(plain).0[0]];
    assert_eq!((floats(&game), [early, late, plain].map(|entity| game.x(entity))), ([3.0, 4.0, 5.0], [1.0; 3]));

    let saved = game.anim.clone();
    game.tick(0.25);
    game.anim.clone_from(&saved);
    game.anim.resync(&mut game.world).unwrap();
    assert_eq!(floats(&game), [3.0, 4.0, 5.0]);

    game.anim.unregister(&mut game.world, early).unwrap();
    game.anim.clear(&mut game.world).unwrap();
    assert_eq!((floats(&game), game.world.entity(early).unwrap().len()), ([1.0, 2.0, 3.0], 4));
}

#[test]
fn one_bad_entity_spoils_no_other_in_a_call_on_the_whole_world() {
    type Call = fn(&mut Game) -> Result<(), WorldError>;
    let calls: [(Call, f32); 2] = [
        (|game| game.anim.rebase_positions(&mut game.world), 100.0),
        (|game| game.anim.recache_all(&mut game.world, Channels::TRANSFORM), 101.0),
    ];
    for (call, expected) in calls {
        let mut game = Game::default();
        game.anim.set_default_ownership(Ownership::EXCLUSIVE);
        let props = [0; 3].map(|_| game.world.spawn((at(0.0),)));
        props.into_iter().for_each(|prop| game.shift(prop, 1.0));
        game.tick(0.0);
        props.into_iter().zip([100.0, f32::NAN, 100.0]).for_each(|(prop, x)| game.set(prop, at(x)));
        assert_eq!(call(&mut game), Ok(()));
        assert!(
            matches!(Vec::from_iter(game.anim.faults())[..], [(entity, EntityFault::Refused(_))] if entity == props[1])
        );

        props.into_iter().for_each(|prop| game.shift(prop, 1.0));
        game.tick(0.0);
        assert_eq!([game.x(props[0]), game.x(props[2])], [expected; 2]);
    }
}

#[test]
fn one_float_too_many_is_refused_with_its_entity() {
    let mut game = Game::default();
    let (face, late) = (game.world.spawn((Floats(vec![0.0; 65_537]),)), game.world.spawn((at(0.0),)));
    let refused = game.anim.set_delta(&mut game.world, face, &Delta::new());
    assert_eq!((refused, game.anim.core().target_count()), (Err(WorldError::TooManyFloats(face)), 0));

    game.shift(late, 1.0);
    game.set(late, game.get::<Floats>(face));
    game.tick(0.0);
    assert_eq!(Vec::from_iter(game.anim.faults()), [(late, EntityFault::Refused(WorldError::TooManyFloats(late)))]);
    assert_eq!(game.anim.register(&mut game.world, late, Ownership::SHARED), Err(WorldError::TooManyFloats(late)));
    assert_eq!(game.x(late), 1.0);
}

#[test]
fn playing_in_bulk_spoils_only_the_bad_entries() {
    let mut game = Game::default();
    let [known, also_known, new, gone, bad] = [0; 5].map(|_| game.world.spawn((at(0.0),)));
    let (rigged, _) = hero(&mut game, 0.0);
    [known, also_known, gone, bad, rigged].into_iter().for_each(|entity| game.shift(entity, 0.0));
    game.world.despawn(gone).unwrap();
    let entities = [known, gone, new, bad, also_known, rigged, known];
    let layers = game.anim.play_each(&mut game.world, &entities, |index| match index {
        3 => slide(f32::NAN).looping(),
        5 => arm().1.looping(),
        _ => slide(2.0 + 2.0 * index as f32).looping(),
    });
    assert_eq!(layers[1], Err(WorldError::NoSuchEntity(gone)));
    assert!(layers.iter().map(Result::is_ok).eq([true, false, true, false, true, true, true]));
    game.tick(0.5);
    assert_eq!([known, new, bad, also_known, rigged].map(|entity| game.x(entity)), [8.0, 3.0, 0.0, 5.0, 0.0]);
    let instance = game.anim.instance(&game.world, rigged).unwrap();
    assert_eq!(game.anim.core().layers(instance).unwrap().last(), layers[5].as_ref().ok());
}

#[test]
fn despawning_in_bulk_frees_at_once_and_spoils_only_the_bad_entries() {
    let mut game = Game::default();
    let [doomed, survivor] = [0; 2].map(|_| hero(&mut game, 0.0).0);
    [doomed, survivor].into_iter().for_each(|entity| game.play(entity, slide(2.0)));
    let ids = (game.anim.target(&game.world, survivor).unwrap(), game.anim.instance(&game.world, survivor).unwrap());
    let copy = game.world.spawn(ids);
    let refused = game.anim.despawn_each(&mut game.world, &[Entity::DANGLING, doomed, copy, doomed]);
    assert_eq!(refused, [(0, WorldError::NoSuchEntity(Entity::DANGLING)), (3, WorldError::NoSuchEntity(doomed))]);
    let core = game.anim.core();
    assert_eq!(
        [game.world.len() as usize, core.target_count(), core.instance_count(), core.layer_count()],
        [1, 1, 1, 2]
    );
    assert_eq!((game.tick(0.5).absent, game.x(survivor)), (0, 1.0));
    game.anim.validate_frame(&game.world);
}
