//! The entity of each target, and how it is registered.

use anim_core::{Animator, Ownership, TargetId};
use hecs::{Entity, World};

use super::markers::ComponentSet;
use crate::support::{clone_in_place, grown};

/// The table grows by this many at a time, so it has next to no spare room.
const CHUNK: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Registration {
    pub(super) ownership: Ownership,
    /// The components whose channels the core knows. The entity's markers say the same.
    pub(super) components: ComponentSet,
}

/// Both lists are empty until it has a target.
#[derive(Debug, Default)]
struct Chunk {
    entities: Box<[Option<Entity>]>,
    /// A single one while all agree, as neighbours mostly do.
    registrations: Vec<Registration>,
}

clone_in_place!(Chunk { entities, registrations });

/// By the index of the target.
#[derive(Debug, Default)]
pub(crate) struct TargetEntities(Vec<Chunk>);

clone_in_place!(TargetEntities { 0 });

impl TargetEntities {
    /// The entity of a target that is known to be live.
    #[inline]
    pub(crate) fn entity(&self, id: TargetId) -> Option<Entity> {
        *self.0.get(id.index() / CHUNK)?.entities.get(id.index() % CHUNK)?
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
        self.registration(id).ownership
    }

    pub(super) fn registration(&self, id: TargetId) -> Registration {
        let registrations = &self.0[id.index() / CHUNK].registrations;
        registrations[id.index() % registrations.len()]
    }

    pub(super) fn set(&mut self, id: TargetId, entity: Entity, registration: Registration) {
        let Chunk { entities, registrations } = grown(&mut self.0, id.index() / CHUNK, Chunk::default());
        if entities.is_empty() {
            (*entities, *registrations) = (vec![None; CHUNK].into(), vec![registration]);
        }
        entities[id.index() % CHUNK] = Some(entity);
        if registrations[..] != [registration] {
            registrations.resize(CHUNK, registrations[0]);
            registrations[id.index() % CHUNK] = registration;
        }
    }

    pub(super) fn remove(&mut self, id: TargetId) {
        let chunk = self.0.get_mut(id.index() / CHUNK);
        if let Some(entity) = chunk.and_then(|chunk| chunk.entities.get_mut(id.index() % CHUNK)) {
            *entity = None;
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        for chunk in self.0.iter_mut().filter(|chunk| chunk.entities.iter().all(Option::is_none)) {
            *chunk = Chunk::default();
        }
        while self.0.pop_if(|chunk| chunk.entities.is_empty()).is_some() {}
        self.0.shrink_to_fit();
    }
}

#[cfg(feature = "validate")]
impl TargetEntities {
    pub(crate) fn validate(&self, core: &Animator) {
        for chunk in &self.0 {
            assert!(
                [0, 1, CHUNK].contains(&chunk.registrations.len()),
                "targets: a chunk has one registration, or one each"
            );
        }
        assert!(core.targets().all(|id| self.entity(id).is_some()), "targets: each target has an entity");
        let entities = self.0.iter().flat_map(|chunk| &chunk.entities).flatten().count();
        assert_eq!(entities, core.target_count(), "targets: only live targets have an entity");
    }
}
