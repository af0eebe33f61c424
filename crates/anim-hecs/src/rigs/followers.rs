//! Moving the local transforms of entities by the root motion of their rigs.

use std::collections::BTreeMap;

use anim_core::{Animator, Channels, InstanceId, Properties, RootMotion, Transform};
use hecs::{Entity, World};

use crate::components::Animatable;
use crate::scene::SceneGraph;

#[derive(Debug, Default)]
pub(crate) struct Followers(pub(super) BTreeMap<InstanceId, Follower>);

impl Clone for Followers {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        if self.0.keys().eq(source.0.keys()) {
            self.0.values_mut().zip(source.0.values()).for_each(|(own, source)| *own = *source);
        } else {
            self.0.clone_from(&source.0);
        }
    }
}

/// Its transform is worked out from an anchor, so that no rounding adds up and the split into ticks cannot matter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Follower {
    pub(super) entity: Entity,
    pub(super) anchor: (Transform, RootMotion),
    /// What the entity held after the latest write, and the total that this stood for.
    pub(super) written: (Transform, RootMotion),
}

fn read(local: &impl Properties) -> Transform {
    let (position, rotation, scale) = Transform::IDENTITY.to_arrays();
    Transform::new(
        local.position().unwrap_or(position),
        local.rotation().unwrap_or(rotation),
        local.scale().unwrap_or(scale),
    )
}

/// Writes those of the position and the rotation that are `wanted` and differ.
fn write(local: &mut impl Properties, transform: &Transform, wanted: Channels) {
    let (position, rotation, _) = transform.to_arrays();
    if wanted.contains(Channels::POSITION) && local.position().is_some_and(|own| own != position) {
        local.set_position(position);
    }
    if wanted.contains(Channels::ROTATION) && local.rotation().is_some_and(|own| own != rotation) {
        local.set_rotation(rotation);
    }
}

impl Followers {
    pub(crate) fn insert<L: Animatable>(&mut self, world: &World, entity: Entity, id: InstanceId, total: RootMotion) {
        let start = (world.get::<&L>(entity).map_or(Transform::IDENTITY, |local| read(&*local)), total);
        self.0.entry(id).or_insert(Follower { entity, anchor: start, written: start });
    }

    pub(crate) fn remove(&mut self, id: InstanceId) {
        self.0.remove(&id);
    }

    /// Moves each entity by what its rig has travelled since the last call, and forgets the rigs that are gone.
    #[inline]
    pub(crate) fn follow<L: Animatable>(&mut self, core: &Animator, world: &mut World, scene: &mut SceneGraph<L>) {
        self.0.retain(|&id, Follower { entity, anchor, written }| {
            let Ok(total) = core.root_total(id) else { return false };
            if total != written.1
                && let Ok(local) = world.query_one_mut::<&mut L>(*entity)
            {
                if read(local) != written.0 {
                    *anchor = (read(local), written.1);
                }
                write(local, &total.since(&anchor.1).moved(anchor.0), Channels::ALL);
                written.0 = read(local);
                scene.mark_moved(*entity);
            }
            written.1 = total;
            true
        });
    }

    /// After a rollback: puts each entity back, but for the channels that the host has `restored` itself.
    pub(crate) fn resync<L: Animatable>(&self, world: &mut World, restored: Channels) {
        for follower in self.0.values() {
            if let Ok(local) = world.query_one_mut::<&mut L>(follower.entity) {
                write(local, &follower.written.0, !restored);
            }
        }
    }
}
