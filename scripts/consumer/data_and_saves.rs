//! A game that takes its motions from a data file, and saves in the middle of one.

use anim_core::{AssetTable, Channels, Serial, Transform};
use anim_hecs::WorldAnimator;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = r#"(version: 1, motions: { "open": Tween(to: Position(0, 4, 0), seconds: 2) })"#;
    let (library, assets) = (anim_data::Loader::new().load_bytes("door.ron", text)?, AssetTable::new());
    let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    let door = world.spawn((Transform::IDENTITY,));
    anim.play(&mut world, door, library.motion("open")?)?;
    anim.update(&mut world, 0.5, &Serial)?;
    let (bytes, local) = (anim.save(&assets)?, *world.get::<&Transform>(door)?);

    let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    anim.load(&bytes, &assets)?;
    world.spawn_at(door, (local,));
    anim.resync_except(&mut world, Channels::ALL)?;
    anim.update(&mut world, 0.5, &Serial)?;
    assert_eq!(world.get::<&Transform>(door)?.position.y, 2.0);
    println!("data files and saves link");
    Ok(())
}
