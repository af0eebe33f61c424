//! The entity and the ownership of each target.

use anim_core::{Animator, Ownership, TargetId};
use hecs::{Entity, World};

/// The table grows by this many at a time, so it has next to no spare room.
const CHUNK: usize = 512;

#[derive(Clone, Debug)]
struct Chunk {
    entities: Box<[Option<Entity>]>,
    /// A single one while all agree, as neighbours mostly do.
    ownerships: Vec<Ownership>,
}

/// By the index of the target.
#[derive(Clone, Debug, Default)]
pub(crate) struct TargetEntities(Vec<Chunk>);

impl TargetEntities {
    /// The entity of a target that is known to be live.
    #[inline]
    pub(crate) fn entity(&self, id: TargetId) -> Option<Entity> {
        self.0.get(id.index() / CHUNK)?.entities[id.index() % CHUNK]
    }

    /// The entity of a target, unless the id is stale or another animator's.
    #[inline]
    pub(crate) fn checked_entity(&self, core: &Animator, id: TargetId) -> Option<Entity> {
        self.entity(id).filter(|_| core.contains(id))
    }

    /// The id that an entity holds, if it is its own.
    #[inline]
    pub(crate) fn target(&self, core: &Animator, world: &World, entity: Entity) -> Option<TargetId> {
        let id = *world.get::<&TargetId>(entity).ok()?;
        (self.checked_entity(core, id) == Some(entity)).then_some(id)
    }

    /// The ownership of a target that has an entity.
    pub(crate) fn ownership(&self, id: TargetId) -> Ownership {
        let ownerships = &self.0[id.index() / CHUNK].ownerships;
        ownerships[id.index() % ownerships.len()]
    }

    pub(super) fn set(&mut self, id: TargetId, entity: Entity, ownership: Ownership) {
        while self.0.len() <= id.index() / CHUNK {
            self.0.push(Chunk { entities: vec![None; CHUNK].into(), ownerships: vec![ownership] });
        }
        let Chunk { entities, ownerships } = &mut self.0[id.index() / CHUNK];
        entities[id.index() % CHUNK] = Some(entity);
        if ownerships[..] != [ownership] {
            ownerships.resize(CHUNK, ownerships[0]);
            ownerships[id.index() % CHUNK] = ownership;
        }
    }

    pub(super) fn remove(&mut self, id: TargetId) {
        if let Some(chunk) = self.0.get_mut(id.index() / CHUNK) {
            chunk.entities[id.index() % CHUNK] = None;
        }
    }
}

#[cfg(feature = "validate")]
impl TargetEntities {
    pub(crate) fn validate(&self, core: &Animator) {
        for chunk in &self.0 {
            assert!([1, CHUNK].contains(&chunk.ownerships.len()), "targets: a chunk has one ownership, or one each");
        }
        assert!(core.targets().all(|id| self.entity(id).is_some()), "targets: each target has an entity");
        let entities = self.0.iter().flat_map(|chunk| &chunk.entities).flatten().count();
        assert_eq!(entities, core.target_count(), "targets: only live targets have an entity");
    }
}
