//! A level goes on after a load, from today's save and from the committed one of format 1. That one is never written
//! again: if its test fails, the change has broken old saves.

use anim_core::{Color, GlobalTransform, LoadOptions, Ownership, Serial, Transform};
use anim_hecs::Floats;
use hecs::Entity;

use crate::level::{Assets, Fallible, Level, Role, WORLD};

/// All that the world shows, with the latest events and faults.
fn picture(Level { world, anim }: &Level) -> String {
    let mut query =
        world.query::<(Entity, Option<&Transform>, Option<&GlobalTransform>, Option<&Color>, Option<&Floats>)>();
    let mut lines = Vec::from_iter(query.iter().map(|row| format!("{row:?}")));
    lines.extend(anim.faults().map(|fault| format!("{fault:?}")));
    lines.sort();
    format!("{lines:#?} {:?}", Vec::from_iter(anim.events()))
}

#[test]
fn level_goes_on_beside_the_serialisation_of_hecs() -> Fallible {
    let assets = Assets::new()?;
    let mut original = Level::new(&assets)?;
    let mut loaded = Level { world: hecs::World::new(), anim: original.anim.clone() };
    for frame in 0..24 {
        if frame % 5 == 0 {
            let (world, bytes) = original.save(&assets)?;
            loaded = Level::load(&world, &bytes, &assets, LoadOptions::new())?;
        }
        for level in [&mut original, &mut loaded] {
            level.anim.update(&mut level.world, 0.11, &Serial)?;
        }
        assert_eq!(picture(&loaded), picture(&original), "frame {frame}");
    }
    Ok(())
}

#[test]
fn first_format_still_opens() -> Fallible {
    let options = LoadOptions::new().accept_changed_values();
    let mut level = Level::load(WORLD, include_bytes!("format-1.save"), &Assets::new()?, options)?;
    assert_eq!(level.anim.default_ownership(), Ownership::LAYOUT);
    level.anim.update(&mut level.world, 0.5, &Serial)?;

    let place = |entity| level.world.get::<&GlobalTransform>(entity).map(|own| own.translation().to_array());
    let alpha = |role| level.world.get::<&Color>(level.find(role)).map(|own| own.to_array()[3]);
    assert_eq!(place(level.find(Role::Door))?, [4.0, 0.0, 0.0]);
    assert_eq!(level.world.get::<&Floats>(level.find(Role::Door))?.0, [2.0]);
    // A second at 2 m/s, with the hand 1 out and half way up to 2.
    assert_eq!(place(level.find(Role::Hero))?, [5.0, 0.0, 2.0]);
    assert_eq!(place(level.find(Role::Sword))?, [6.25, 1.0, 2.0]);
    assert_eq!([alpha(Role::Label)?, alpha(Role::Icon)?], [0.5, 1.0]);
    assert!(level.world.iter().any(|node| place(node.entity()).is_ok_and(|own| own == [-2.0, 1.0, 0.0])));
    assert_eq!(place(level.find(Role::Spoke))?, [11.0, 0.0, 0.0]);
    // The last good local, and a cycle that is cut at the link that closed it.
    assert_eq!(place(level.find(Role::Broken))?, [7.0, 0.0, 0.0]);
    assert_eq!(place(level.find(Role::Ring))?, [2.0, 0.0, 0.0]);
    Ok(())
}
