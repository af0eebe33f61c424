//! Playing on entities.

use anim_core::{
    Animator, Channel, Error, Explanation, LayerGroup, LayerGroupId, LayerGroupMut, LayerId, Motion, Ownership,
    Subject, UpdateRate,
};
use hecs::{Entity, World};

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::{Result, WorldError};
use crate::support::find;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Adds a layer to an entity, which is registered with the default [`Ownership`] on first use.
    ///
    /// If it carries a rig, clips and motions with a joint mask play on that. All else plays on the
    /// entity's own components.
    pub fn play(&mut self, world: &mut World, entity: Entity, motion: impl Into<Motion>) -> Result<LayerId> {
        self.start(world, entity, motion.into(), Animator::play)
    }

    /// [`Animator::cross_fade`] on whatever [`play`](Self::play) would choose.
    pub fn cross_fade(
        &mut self,
        world: &mut World,
        entity: Entity,
        motion: impl Into<Motion>,
        seconds: impl Into<f64>,
    ) -> Result<LayerId> {
        self.start(world, entity, motion.into(), |core, subject, motion| core.cross_fade(subject, motion, seconds))
    }

    /// [`Animator::add_layer_group`] on the rig that an entity carries, or else on its own components.
    pub fn add_layer_group(&mut self, world: &mut World, entity: Entity, group: LayerGroup) -> Result<LayerGroupId> {
        match self.instance(world, entity) {
            Some(id) => Ok(self.core.add_layer_group(id, group)?),
            None => self
                .targets()
                .with_target(world, entity, Ownership::default(), |core, id| core.add_layer_group(id, group)),
        }
    }

    /// A layer group, to play in or to steer. It goes away with its entity.
    pub fn layer_group(&mut self, id: LayerGroupId) -> Result<LayerGroupMut<'_>> {
        Ok(self.core.layer_group(id)?)
    }

    /// Stops every layer of an entity and of its rig. The next frame restores what they drove.
    pub fn stop_all(&mut self, world: &World, entity: Entity) -> Result<()> {
        Ok(self.subjects(world, entity)?.into_iter().flatten().try_for_each(|subject| self.core.stop_all(subject))?)
    }

    /// [`Animator::set_update_rate`] for an entity and its rig. It must be a target or carry one.
    pub fn set_update_rate(&mut self, world: &World, entity: Entity, rate: UpdateRate) -> Result<()> {
        match self.subjects(world, entity)? {
            [None, None] => Err(WorldError::NotRegistered(entity)),
            found => {
                Ok(found.into_iter().flatten().try_for_each(|subject| self.core.set_update_rate(subject, rate))?)
            }
        }
    }

    /// Says why a channel of an entity has its value. For a joint of its rig, ask [`Animator::explain`].
    pub fn explain(&self, world: &World, entity: Entity, channel: Channel) -> Result<Explanation> {
        let [target, _] = self.subjects(world, entity)?;
        Ok(self.core.explain(target.ok_or(WorldError::NotRegistered(entity))?, 0, channel)?)
    }

    fn start(
        &mut self,
        world: &mut World,
        entity: Entity,
        motion: Motion,
        call: impl FnOnce(&mut Animator, Subject, Motion) -> std::result::Result<LayerId, Error>,
    ) -> Result<LayerId> {
        match motion.names_joints().then(|| self.instance(world, entity)).flatten() {
            Some(id) => Ok(call(&mut self.core, id.into(), motion)?),
            None => self
                .targets()
                .with_target(world, entity, Ownership::default(), |core, id| call(core, id.into(), motion)),
        }
    }

    fn subjects(&self, world: &World, entity: Entity) -> Result<[Option<Subject>; 2]> {
        find(world, entity)?;
        Ok([self.target(world, entity).map(Subject::from), self.instance(world, entity).map(Subject::from)])
    }
}
