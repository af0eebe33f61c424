//! Which entity carries which instance of a rig.

use anim_core::{Animator, GlobalTransform, InstanceId, Rig};
use hecs::{Entity, Satisfies, World};

use crate::error::{EntityFault, Result, WorldError};
use crate::support::{clone_in_place, find, grown};

#[derive(Clone, Copy, Debug)]
pub(super) struct RigEntity {
    pub(super) entity: Entity,
    pub(super) id: InstanceId,
    /// Whether its joints are entities, so that it has no placement.
    pub(super) is_bound: bool,
    /// Whether its entity had a `GlobalTransform` when it was last seen.
    pub(super) is_placed: bool,
}

#[derive(Debug, Default)]
pub(crate) struct RigEntities {
    /// By the index of the instance.
    pub(super) all: Vec<Option<RigEntity>>,
    count: usize,
}

clone_in_place!(RigEntities { all, count });

impl RigEntities {
    pub(super) fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn get(&self, id: InstanceId) -> Option<RigEntity> {
        (*self.all.get(id.index())?).filter(|rig| rig.id == id)
    }

    /// The entity of an instance, unless the id is stale or another animator's.
    #[inline]
    pub(crate) fn entity(&self, core: &Animator, id: InstanceId) -> Option<Entity> {
        Some(self.get(id).filter(|_| core.contains(id))?.entity)
    }

    /// The id that an entity holds, if it is its own.
    pub(crate) fn instance(&self, core: &Animator, world: &World, entity: Entity) -> Option<InstanceId> {
        let id = *world.get::<&InstanceId>(entity).ok()?;
        (self.entity(core, id) == Some(entity)).then_some(id)
    }

    /// The instance of an entity that must have one.
    pub(crate) fn required(&self, core: &Animator, world: &World, entity: Entity) -> Result<InstanceId> {
        find(world, entity)?;
        self.instance(core, world, entity).ok_or(WorldError::NoRig(entity))
    }

    /// Spawns an instance that stands at the entity's `GlobalTransform`.
    pub(crate) fn add(
        &mut self,
        core: &mut Animator,
        world: &mut World,
        entity: Entity,
        rig: &Rig,
        placement: GlobalTransform,
    ) -> Result<InstanceId> {
        let is_placed = find(world, entity)?.has::<GlobalTransform>();
        let id = core.spawn(rig)?;
        if !is_placed {
            world.insert_one(entity, placement).expect("the entity was found above");
        }
        self.insert(core, world, RigEntity { entity, id, is_bound: false, is_placed: true });
        Ok(id)
    }

    pub(crate) fn remove(&mut self, core: &mut Animator, world: &mut World, entity: Entity) -> Result<()> {
        self.free(core, self.required(core, world, entity)?);
        _ = world.remove_one::<InstanceId>(entity);
        Ok(())
    }

    /// Gives a new instance to its entity, in place of any that it had.
    pub(super) fn insert(&mut self, core: &mut Animator, world: &mut World, rig: RigEntity) {
        if let Some(old) = self.instance(core, world, rig.entity) {
            self.free(core, old);
        }
        self.set(rig.id, Some(rig));
        world.insert_one(rig.entity, rig.id).expect("the caller has found the entity");
    }

    /// Removes the ids that are not their entity's own, and frees the instances that nothing carries.
    /// Returns how many it freed.
    pub(super) fn reconcile(
        &mut self,
        core: &mut Animator,
        world: &mut World,
        faults: &mut Vec<(Entity, EntityFault)>,
    ) -> usize {
        let (mut carried, earlier_faults) = (0, faults.len());
        for (entity, &id, is_placed) in world.query_mut::<(Entity, &InstanceId, Satisfies<&GlobalTransform>)>() {
            let rig = self.all.get_mut(id.index()).and_then(Option::as_mut);
            if let Some(rig) = rig.filter(|rig| rig.id == id && rig.entity == entity && core.contains(id)) {
                (carried, rig.is_placed) = (carried + 1, is_placed);
            } else {
                faults.push((entity, EntityFault::CopiedId));
            }
        }
        for &(entity, _) in &faults[earlier_faults..] {
            _ = world.remove_one::<InstanceId>(entity);
        }
        let gone = self.count - carried;
        if gone != 0 {
            for index in 0..self.all.len() {
                if let Some(rig) = self.all[index]
                    && self.instance(core, world, rig.entity) != Some(rig.id)
                {
                    self.free(core, rig.id);
                }
            }
        }
        gone
    }

    /// After a rollback: gives each instance's entity its id, and takes away all other ids.
    pub(crate) fn restore_ids(&self, core: &Animator, world: &mut World) {
        for rig in self.all.iter().flatten() {
            if self.instance(core, world, rig.entity).is_none_or(|id| id != rig.id) {
                _ = world.insert_one(rig.entity, rig.id);
            }
            // The host may have spawned it again from just the components that it gave it itself.
            if rig.is_placed && !rig.is_bound && !world.satisfies::<&GlobalTransform>(rig.entity) {
                _ = world.insert_one(rig.entity, GlobalTransform::IDENTITY);
            }
        }
        let found = world.query_mut::<(Entity, &InstanceId)>().into_iter();
        let foreign = found.filter(|&(entity, &id)| self.entity(core, id) != Some(entity)).map(|(entity, _)| entity);
        for entity in Vec::from_iter(foreign) {
            _ = world.remove_one::<InstanceId>(entity);
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        while self.all.pop_if(|rig| rig.is_none()).is_some() {}
        self.all.shrink_to_fit();
    }

    pub(crate) fn free(&mut self, core: &mut Animator, id: InstanceId) {
        // The host may have removed it through the core already.
        _ = core.despawn(id);
        self.set(id, None);
    }

    pub(super) fn set(&mut self, id: InstanceId, rig: Option<RigEntity>) {
        let before = std::mem::replace(grown(&mut self.all, id.index(), None), rig);
        self.count = self.count + usize::from(rig.is_some()) - usize::from(before.is_some());
    }
}

#[cfg(feature = "validate")]
impl RigEntities {
    pub(crate) fn validate(&self, core: &Animator) {
        assert_eq!(self.all.iter().flatten().count(), self.count, "rigs: the count matches the table");
        for (index, rig) in self.all.iter().enumerate() {
            let Some(rig) = rig else { continue };
            assert_eq!(rig.id.index(), index, "rigs: an instance is stored at its index");
            // The host may despawn one through the core, and the next pose then frees it.
            if let Ok(matrices) = core.world_matrices(rig.id) {
                assert!(!rig.is_bound || matrices.is_empty(), "rigs: a bound instance has no matrices");
            }
        }
    }

    /// What holds after a pose.
    pub(crate) fn validate_frame(&self, core: &Animator, world: &World) {
        for rig in self.all.iter().flatten() {
            assert_eq!(
                self.instance(core, world, rig.entity),
                Some(rig.id),
                "rigs: each instance's entity holds its id"
            );
        }
        assert_eq!(world.query::<&InstanceId>().iter().len(), self.count, "rigs: an entity holds only its own id");
    }
}
