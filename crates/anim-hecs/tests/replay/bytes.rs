//! Saves and snapshots of a world, apart from the random replay.

use anim_core::{AssetTable, Channels, Clip, Curve, Error, Playable, RootSplit, Serial, Transform};
use anim_hecs::{WorldAnimator, WorldError};
use hecs::World;

use crate::game::{Assets, Game};

#[test]
fn follower_walks_on_in_a_new_world() -> Result<(), Box<dyn std::error::Error>> {
    let (rig, mut table) = (&Assets::new().rigs[0], AssetTable::new());
    let way = Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 2.0])])?;
    let walk = Clip::builder_for(rig).position(0, way).build()?.split_root_motion(RootSplit::joint(0))?;
    table.add_rig("hero", rig)?;
    table.add_clip("walk", &walk)?;
    let (mut world, mut anim) = (World::new(), WorldAnimator::new());
    let hero = world.spawn((Transform::from_position([5.0, 0.0, 0.0]),));
    let id = anim.add_rig(&mut world, hero, rig)?;
    anim.play(&mut world, hero, walk.looping())?;
    anim.follow_root_motion(&world, hero, true)?;
    anim.update(&mut world, 0.75, &Serial)?;
    let bytes = anim.save(&table)?;

    let (mut world, mut anim) = (World::new(), WorldAnimator::new());
    world.spawn_at(hero, (Transform::IDENTITY,));
    anim.load(&bytes, &table)?;
    anim.resync_except(&mut world, Channels::NONE)?;
    anim.update(&mut world, 0.5, &Serial)?;
    assert_eq!(anim.instance(&world, hero), Some(id));
    assert_eq!(world.get::<&Transform>(hero)?.position.to_array(), [5.0, 0.0, 2.5]);
    Ok(())
}

#[test]
fn refused_load_leaves_the_animator_as_it_was() {
    let assets = Assets::new();
    let mut anim = Game::new(1, &assets).anim;
    let bytes = anim.save(&assets.table).unwrap();
    let of_core_alone = anim.core().save(&assets.table).unwrap();
    for damaged in [&bytes[..bytes.len() - 1], &of_core_alone] {
        assert!(matches!(anim.load(damaged, &assets.table), Err(WorldError::Core(Error::DamagedSave { .. }))));
    }
    assert!(matches!(anim.load(&bytes, &AssetTable::new()), Err(WorldError::Core(Error::NoSuchName { .. }))));
    assert!(anim.save(&assets.table).unwrap() == bytes);
}

#[test]
fn clone_from_into_the_same_shape_allocates_nothing() {
    let assets = Assets::new();
    let Game { mut world, mut anim, .. } = Game::new(1, &assets);
    anim.update(&mut world, 0.0, &Serial).unwrap();
    let mut snapshot = anim.clone();
    anim.update(&mut world, 1e-6, &Serial).unwrap();
    assert_eq!(allocation_counter::measure(|| snapshot.clone_from(&anim)).count_total, 0);
    assert!(snapshot.save(&assets.table).unwrap() == anim.save(&assets.table).unwrap());
}
