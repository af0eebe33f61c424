//! Playing on entities, deltas, operations and reports.

use anim_core::{
    Channel, Channels, Delta, Ease, Error, EventKind, FaultKind, GlobalTransform, Ownership, Playable, Policy,
    Properties, Serial, Spin, Transform, Tween, UpdateRate, Value,
};
use anim_hecs::{EntityFault, Floats, Parent, Visible, WorldAnimator, WorldError};
use hecs::World;

use crate::support::{Game, at, grey};

fn slide(x: f32) -> Tween {
    Tween::by(Value::position([x, 0.0, 0.0]), 1.0)
}

#[test]
fn a_pulse_is_one_statement_and_runs_on_its_own_clock() {
    let mut game = Game::default();
    let coin = game.world.spawn((Transform::from_scale([2.0; 3]),));
    let (main, ui) = (game.anim.core().main_clock(), game.anim.core_mut().add_clock().unwrap());
    game.anim.core_mut().set_clock_paused(main, true).unwrap();
    game.play(coin, Tween::by(Value::uniform_scale(1.5), 0.25).ease(Ease::OutBack).ping_pong().clock(ui).tag(7));

    game.tick(0.25);
    assert_eq!(game.get::<Transform>(coin).scale.x, 3.0);
    assert_eq!(Vec::from_iter(game.anim.changes()), [(coin, Channels::SCALE)]);
    game.tick(0.25);
    assert_eq!(game.get::<Transform>(coin).scale.x, 2.0);
    let events = game.anim.events().map(|(entity, event)| (entity, event.kind(), event.tag()));
    assert_eq!(Vec::from_iter(events), [(coin, EventKind::Finished, 7)]);
    assert_eq!((game.tick(0.25).written, game.anim.changes().count()), (0, 0));
}

#[test]
fn a_refused_call_registers_nothing() {
    let Game { mut world, mut anim } = Game::default();
    let (prop, gone) = (world.spawn((at(1.0),)), world.spawn(()));
    world.despawn(gone).unwrap();
    assert!(matches!(anim.play(&mut world, prop, slide(f32::NAN)), Err(WorldError::Core(Error::NotFinite { .. }))));
    assert!(anim.set_delta(&mut world, prop, &Delta::new().angle(f32::NAN)).is_err());
    assert!(anim.set_base(&mut world, prop, grey(1.0)).is_err());
    assert!(anim.update(&mut world, f32::NAN, &Serial).is_err());
    assert_eq!(anim.play(&mut world, gone, slide(1.0)), Err(WorldError::NoSuchEntity(gone)));
    assert_eq!(anim.unregister(&mut world, prop), Err(WorldError::NotRegistered(prop)));
    assert_eq!((anim.core().target_count(), world.entity(prop).unwrap().len()), (0, 1));
}

#[test]
fn every_default_component_is_driven_and_restored() {
    let mut game = Game::default();
    let lamp = game.world.spawn((at(1.0), grey(0.5), Visible(true), Floats(vec![1.0, 2.0])));
    let all = |game: &Game| (game.x(lamp), game.levels([lamp]), game.get::<Visible>(lamp), game.get::<Floats>(lamp).0);
    let delta = Delta::new().offset([1.0, 0.0, 0.0]).tint(grey(0.5), 1.0).visible(false).floats(&[(1, 3.0)]);
    game.anim.set_delta(&mut game.world, lamp, &delta).unwrap();
    assert_eq!(game.tick(0.0).written, 4);
    assert_eq!(all(&game), (2.0, [0.25], Visible(false), vec![1.0, 5.0]));
    game.tick(0.0);
    assert_eq!(all(&game), (1.0, [0.5], Visible(true), vec![1.0, 2.0]));
}

struct Flat {
    at: [f32; 2],
    angle: f32,
}

impl Properties for Flat {
    fn position(&self) -> Option<[f32; 3]> {
        Some([self.at[0], self.at[1], 0.0])
    }
    fn set_position(&mut self, [x, y, _]: [f32; 3]) {
        self.at = [x, y];
    }
    fn rotation(&self) -> Option<[f32; 4]> {
        Some([0.0, 0.0, (self.angle / 2.0).sin(), (self.angle / 2.0).cos()])
    }
    fn set_rotation(&mut self, [_, _, z, w]: [f32; 4]) {
        self.angle = 2.0 * z.atan2(w);
    }
}

struct Bytes([u8; 4]);

impl Properties for Bytes {
    fn color(&self) -> Option<[f32; 4]> {
        Some(self.0.map(|byte| f32::from(byte) / 255.0))
    }
    fn set_color(&mut self, color: [f32; 4]) {
        self.0 = color.map(|part| (part * 255.0).round() as u8);
    }
}

#[test]
fn the_hosts_own_components_neither_drift_nor_fade() {
    let (mut world, mut anim) = (World::new(), WorldAnimator::<Flat, Bytes, (), ()>::default());
    let icon =
        world.spawn((Flat { at: [3.0, 4.0], angle: 0.5 }, Bytes([200, 100, 50, 255]), GlobalTransform::IDENTITY));
    for tick in 0..100 {
        anim.set_delta(&mut world, icon, &Delta::new().angle(0.25).offset([1.0; 3]).tint(grey(0.333), 1.0)).unwrap();
        assert_eq!(anim.update(&mut world, 0.0, &Serial).unwrap().written, if tick == 0 { 3 } else { 0 });
    }
    assert_eq!(world.get::<&Bytes>(icon).unwrap().0, [67, 33, 17, 255]);
    assert!((world.get::<&Flat>(icon).unwrap().angle - 0.75).abs() < 1e-6);
    assert_eq!(world.get::<&GlobalTransform>(icon).unwrap().translation().to_array(), [4.0, 5.0, 0.0]);
    anim.unregister(&mut world, icon).unwrap();
    assert_eq!(world.get::<&Bytes>(icon).unwrap().0, [200, 100, 50, 255]);
}

#[test]
fn a_component_type_may_be_named_twice() {
    let (mut world, mut anim) = (World::new(), WorldAnimator::<Transform, Transform, (), ()>::default());
    let prop = world.spawn((at(1.0), ()));
    anim.play(&mut world, prop, slide(2.0)).unwrap();
    anim.update(&mut world, 0.5, &Serial).unwrap();
    assert_eq!(world.get::<&Transform>(prop).unwrap().position.x, 2.0);
}

#[test]
fn every_exit_restores_an_entity() {
    let exits: [fn(&mut Game, hecs::Entity); 6] = [
        |game, prop| game.anim.unregister(&mut game.world, prop).unwrap(),
        |game, prop| _ = game.anim.register(&mut game.world, prop, Ownership::EXCLUSIVE).unwrap(),
        |game, _| game.anim.reset(&mut game.world).unwrap(),
        |game, _| game.anim.clear(&mut game.world).unwrap(),
        |game, prop| {
            game.anim.stop_all(&game.world, prop).unwrap();
            game.tick(0.0);
        },
        |game, prop| {
            game.world.remove_one::<anim_core::TargetId>(prop).unwrap();
            game.tick(0.0);
        },
    ];
    for (exit, targets) in exits.into_iter().zip([0, 1, 1, 0, 1, 0]) {
        let mut game = Game::default();
        let prop = game.world.spawn((at(2.0),));
        game.play(prop, slide(2.0));
        game.tick(0.5);
        assert_eq!(game.x(prop), 3.0);
        exit(&mut game, prop);
        assert_eq!((game.x(prop), game.anim.core().target_count()), (2.0, targets));
        assert_eq!(game.world.entity(prop).unwrap().len() == 1, targets == 0);
    }
}

#[test]
fn recache_rebase_and_set_base_move_the_base() {
    let mut game = Game::default();
    let props = [0; 2].map(|_| game.world.spawn((at(10.0),)));
    let mut check = |change: fn(&mut Game, hecs::Entity) -> Result<(), WorldError>, expected: [f32; 2]| {
        for prop in props {
            game.set(prop, at(10.0));
            game.anim.register(&mut game.world, prop, Ownership::EXCLUSIVE).unwrap();
            game.shift(prop, 1.0);
        }
        game.tick(0.0);
        props.into_iter().for_each(|prop| game.set(prop, at(21.0)));
        change(&mut game, props[0]).unwrap();
        game.tick(0.0);
        assert_eq!(props.map(|prop| game.x(prop)), expected);
    };
    check(|game, prop| game.anim.recache(&mut game.world, prop, Channels::TRANSFORM), [21.0, 10.0]);
    check(|game, _| game.anim.recache_all(&mut game.world, Channels::TRANSFORM), [21.0, 21.0]);
    check(|game, prop| game.anim.rebase_position(&mut game.world, prop), [20.0, 10.0]);
    check(|game, _| game.anim.rebase_positions(&mut game.world), [20.0, 20.0]);
    check(|game, prop| game.anim.set_base(&mut game.world, prop, Value::position([5.0, 0.0, 0.0])), [5.0, 10.0]);
}

#[test]
fn deltas_in_bulk_are_taken_all_or_none() {
    let mut game = Game::default();
    let [a, b, stranger] = [1.0, 2.0, 3.0].map(|x| game.world.spawn((at(x),)));
    [a, b].into_iter().for_each(|prop| _ = game.anim.register(&mut game.world, prop, Ownership::SHARED).unwrap());
    let (good, bad) = (Delta::new().offset([1.0, 0.0, 0.0]), Delta::new().angle(f32::NAN));
    assert!(game.anim.set_deltas(&mut game.world, &[(a, good), (b, bad)]).is_err());
    let refused = game.anim.set_deltas(&mut game.world, &[(a, good), (stranger, good)]);
    assert_eq!((refused, game.tick(0.0).written), (Err(WorldError::NotRegistered(stranger)), 0));
    game.anim.set_deltas(&mut game.world, &[(a, good), (b, good)]).unwrap();
    game.tick(0.0);
    assert_eq!([game.x(a), game.x(b)], [2.0, 3.0]);
}

#[test]
fn explain_and_update_rate_take_an_entity() {
    let mut game = Game::default();
    let prop = game.world.spawn((at(1.0),));
    game.play(prop, slide(8.0));
    game.anim.set_update_rate(&game.world, prop, UpdateRate::Every(2)).unwrap();
    assert_eq!((0..4).map(|_| game.tick(0.125).written).sum::<usize>(), 2);
    let why = game.anim.explain(&game.world, prop, Channel::Position).unwrap();
    let x = |x| Value::position([x, 0.0, 0.0]);
    assert_eq!((why.base, why.policy, why.result), (x(1.0), Policy::Follow, x(5.0)));
}

#[test]
fn a_bad_value_is_reported_with_its_entity_and_spoils_no_other() {
    let mut game = Game::default();
    let [bad, good] = [0; 2].map(|_| game.world.spawn((at(1.0),)));
    [bad, good].into_iter().for_each(|prop| game.play(prop, slide(2.0)));
    game.set(bad, at(f32::NAN));
    assert_eq!((game.tick(0.5).faults, game.x(good)), (1, 2.0));
    let faults = Vec::from_iter(game.anim.faults());
    assert!(matches!(faults[..], [(e, EntityFault::Animation(f))] if e == bad && f.kind == FaultKind::BadHostValue));
}

#[test]
fn world_transforms_follow_in_the_same_tick_and_only_where_wanted() {
    let mut game = Game::default();
    let [cart, loose] = [0; 2].map(|_| game.world.spawn((at(1.0),)));
    [cart, loose].into_iter().for_each(|prop| game.play(prop, slide(4.0)));
    game.tick(0.25);
    assert!(game.anim.scene().is_empty());

    let wheel = game.world.spawn((at(10.0), Parent(cart)));
    game.anim.advance(0.25).unwrap();
    game.anim.apply(&mut game.world, &Serial);
    game.anim.propagate(&mut game.world, &Serial);
    game.assert_stands_at(wheel, [13.0, 0.0, 0.0]);
    assert!(!game.anim.scene().contains(loose));
}

#[test]
fn rollback_replays_the_same_values_and_puts_ids_right() {
    let mut game = Game::default();
    let [kept, detached, late] = [0; 3].map(|_| game.world.spawn((at(1.0), GlobalTransform::IDENTITY)));
    [kept, detached].into_iter().for_each(|prop| game.play(prop, slide(4.0)));
    game.tick(0.25);
    let saved = game.anim.clone();
    for keeps_scene in [true, false] {
        game.anim.unregister(&mut game.world, detached).unwrap();
        game.play(late, Spin::new([0.0, 1.0, 0.0], 1.0));
        game.tick(0.5);

        if keeps_scene {
            game.anim.clone_from(&saved)
        } else {
            game.anim = saved.clone()
        }
        game.anim.resync(&mut game.world).unwrap();
        assert_eq!([game.x(kept), game.x(detached)], [2.0; 2]);
        assert_eq!((game.tick(0.25).faults, game.anim.target(&game.world, late)), (0, None));
        [kept, detached].into_iter().for_each(|prop| game.assert_stands_at(prop, [3.0, 0.0, 0.0]));
    }
}

#[test]
fn the_animator_can_be_shared_between_threads() {
    let game = Game::default();
    let text = std::thread::scope(|scope| scope.spawn(|| format!("{:?}", game.anim)).join().unwrap());
    assert!(std::thread::spawn(move || format!("{:?}", game.anim) == text).join().unwrap());
}

#[test]
fn a_despawned_entity_spoils_only_its_own_delta() {
    let mut game = Game::default();
    let entities = [(); 4].map(|()| game.world.spawn((Transform::IDENTITY,)));
    // The first three are targets, and the last is registered by the call.
    for &entity in &entities[..3] {
        game.anim.register(&mut game.world, entity, Ownership::SHARED).unwrap();
    }
    game.world.despawn(entities[1]).unwrap();
    let offsets = [1.0, 2.0, f32::NAN, 4.0];
    let delta_of = |index: usize| Delta::new().offset([offsets[index], 0.0, 0.0]);
    let refused = game.anim.set_each_delta(&mut game.world, &entities, delta_of);
    assert_eq!(Vec::from_iter(refused.iter().map(|(index, _)| *index)), [1, 2]);

    game.tick(0.0);
    assert_eq!([0, 2, 3].map(|index| game.get::<Transform>(entities[index]).position.x), [1.0, 0.0, 4.0]);
}
