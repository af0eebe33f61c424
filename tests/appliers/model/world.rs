//! A hecs world as the host, with archetype moves and despawns that nobody announces.

use std::collections::HashMap;

use anim_core::{Animator, Delta, Executor, Ownership, Segment, TargetId, Value};
use anim_hecs::WorldAnimator;
use anim_testkit::Rng;
use hecs::{Entity, World};

use super::{Stage, Sweep};
use crate::support::Spy;

struct Badge<const N: usize>;

#[derive(Default)]
pub struct Entities {
    anim: WorldAnimator<Spy>,
    world: World,
    entities: HashMap<TargetId, Entity>,
}

impl Entities {
    fn toggle<const N: usize>(&mut self, entity: Entity) {
        if self.world.remove_one::<Badge<N>>(entity).is_err() {
            self.world.insert_one(entity, Badge::<N>).unwrap();
        }
    }
}

impl Stage for Entities {
    const HAS_SLOTS: bool = false;
    const SKIPS_BAD_TARGETS: bool = true;

    fn core(&mut self) -> &mut Animator {
        self.anim.core_mut()
    }

    fn host(&mut self, id: TargetId) -> &mut Spy {
        self.world.query_one_mut::<&mut Spy>(self.entities[&id]).unwrap()
    }

    fn spawn(&mut self, host: Spy, ownership: Ownership, _: &mut Rng) -> TargetId {
        let entity = self.world.spawn((host,));
        let id = self.anim.register(&mut self.world, entity, ownership).unwrap();
        self.entities.insert(id, entity);
        id
    }

    fn despawn(&mut self, id: TargetId, unregisters: bool, _: &mut Rng) -> Spy {
        if unregisters {
            self.anim.unregister(&mut self.world, self.entities[&id]).unwrap();
        }
        let host = self.host(id).clone();
        self.world.despawn(self.entities.remove(&id).unwrap()).unwrap();
        host
    }

    fn rearrange(&mut self, id: TargetId, rng: &mut Rng) {
        let toggle = [Self::toggle::<0>, Self::toggle::<1>, Self::toggle::<2>][rng.below(3)];
        let mut moved = vec![self.entities[&id]];
        if rng.chance(0.05) {
            moved.extend(self.world.query_mut::<Entity>().into_iter().filter(|_| rng.chance(0.6)));
        }
        moved.into_iter().for_each(|entity| toggle(self, entity));
    }

    fn register_again(&mut self, id: TargetId, ownership: Ownership) -> bool {
        self.anim.register(&mut self.world, self.entities[&id], ownership).is_ok()
    }

    fn set_base(&mut self, id: TargetId, base: Value) -> bool {
        self.anim.set_base(&mut self.world, self.entities[&id], base).is_ok()
    }

    fn set_delta(&mut self, id: TargetId, delta: &Delta<'_>) {
        self.anim.set_delta(&mut self.world, self.entities[&id], delta).unwrap();
    }

    fn sweep(&mut self, id: Option<TargetId>, sweep: Sweep) -> bool {
        let Self { anim, world, entities } = self;
        match (sweep, id) {
            (Sweep::Reset, None) => anim.reset(world).is_ok(),
            (Sweep::Recache(channels), None) => anim.recache_all(world, channels).is_ok(),
            (Sweep::Rebase, None) => anim.rebase_positions(world).is_ok(),
            (Sweep::Reset, Some(id)) => {
                let host = world.query_one_mut::<&mut Spy>(entities[&id]).unwrap();
                anim.core_mut().reset([Segment::one(&id, host)]).is_ok()
            }
            (Sweep::Recache(channels), Some(id)) => anim.recache(world, entities[&id], channels).is_ok(),
            (Sweep::Rebase, Some(id)) => anim.rebase_position(world, entities[&id]).is_ok(),
        }
    }

    fn clear(&mut self) {
        self.anim.clear(&mut self.world).unwrap();
    }

    fn apply(&mut self, executor: &dyn Executor, _: &mut Rng) -> Vec<TargetId> {
        self.anim.apply(&mut self.world, executor);
        self.world.query_mut::<&TargetId>().into_iter().copied().collect()
    }
}
