//! The host plays the next few ticks three times: straight on, from a save, and after a rollback.

use std::hash::{DefaultHasher, Hash, Hasher};

use anim_core::{AssetTable, Channels, Color, GlobalTransform, InstanceId, Serial, StateMachine, Transform};
use anim_hecs::WorldAnimator;
use anim_testkit::{Fallible, Rng};
use hecs::{Entity, World};

use crate::scene::City;

/// The components that animations in the city write. The host rolls these back itself.
type Values = Vec<(Entity, Transform, Option<Color>)>;

/// The city goes on with the animator that it had. One that was loaded starts with fresh memory, and would hide a leak.
pub fn save_load_and_roll_back(city: &mut City, arms: &StateMachine, walker: Entity, rng: &mut Rng) -> Fallible {
    let assets = assets(city, arms)?;
    let City { world, anim, .. } = city;
    // A rollback finds the moves that the host forgot to mark, so the first play has to see them too.
    anim.scene_mut().mark_all_moved();
    anim.update(world, 0.0, &Serial)?;
    let query = world.query_mut::<(Entity, &Transform, Option<&Color>)>().into_iter();
    let values: Values = query.map(|(entity, local, color)| (entity, *local, color.copied())).collect();
    let (snapshot, mut bytes) = (anim.clone(), anim.save(&assets)?);
    let straight_on = play(anim, world, walker)?;

    let mut loaded = WorldAnimator::new();
    loaded.scene_mut().set_change_detection(anim.scene().change_detection());
    loaded.load(&bytes, &assets)?;
    let damaged = rng.below(bytes.len());
    bytes[damaged] ^= 1 << rng.below(8);
    assert!(loaded.load(&bytes, &assets).is_err(), "a save with a wrong bit in byte {damaged} was accepted");
    go_back(&mut loaded, world, &values)?;
    if play(&mut loaded, world, walker)? != straight_on {
        return Err("a loaded save plays other bits".into());
    }

    anim.clone_from(&snapshot);
    go_back(anim, world, &values)?;
    if play(anim, world, walker)? != straight_on {
        return Err("a rollback plays other bits".into());
    }
    Ok(())
}

fn assets(city: &City, arms: &StateMachine) -> Fallible<AssetTable> {
    let mut assets = AssetTable::new();
    assets.add_rig("figure", &city.figure.rig)?;
    assets.add_machine("walker", city.library.machine("walker")?)?;
    assets.add_machine("arms", arms)?;
    for clip in city.figure.clips().into_iter().chain([&city.spray]) {
        assets.add_clip(clip.name(), clip)?;
    }
    Ok(assets)
}

fn go_back(anim: &mut WorldAnimator, world: &mut World, values: &Values) -> Fallible {
    for &(entity, local, color) in values {
        let (own_local, own_color) = world.query_one_mut::<(&mut Transform, Option<&mut Color>)>(entity)?;
        *own_local = local;
        if let (Some(own_color), Some(color)) = (own_color, color) {
            *own_color = color;
        }
    }
    Ok(anim.resync_except(world, Channels::TRANSFORM | Channels::COLOR)?)
}

/// Plays a few ticks, and gives a checksum of all that a renderer would read. The order of the entities does not count.
fn play(anim: &mut WorldAnimator, world: &mut World, walker: Entity) -> Fallible<u64> {
    // The walker may be dead or have no machine, and then it is so in each play.
    if let Ok(mut character) = anim.character(world, walker) {
        _ = character.trigger("cheer");
    }
    for dt in [1.0 / 60.0, 0.2, 1.0 / 60.0] {
        anim.update(world, dt, &Serial)?;
    }
    anim.validate_frame(world);
    let mut sum = 0_u64;
    for (entity, global, color, id) in
        world.query_mut::<(Entity, Option<&GlobalTransform>, Option<&Color>, Option<&InstanceId>)>()
    {
        let joints = id.map(|&id| anim.core().world_matrices(id)).transpose()?.map(bytemuck::cast_slice::<_, u8>);
        let mut hasher = DefaultHasher::new();
        (entity, global.map(bytemuck::bytes_of), color.map(|color| color.to_array().map(f32::to_bits)), joints)
            .hash(&mut hasher);
        sum = sum.wrapping_add(hasher.finish());
    }
    Ok(sum)
}
