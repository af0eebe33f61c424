//! Playing on entities.

use anim_core::{
    Animator, Channel, Error, Explanation, InstanceId, LayerGroup, LayerGroupId, LayerGroupMut, LayerId, Motion,
    Subject, TargetId, UpdateRate,
};
use hecs::{Entity, Without, World};

use super::state::WorldAnimator;
use super::subject::SubjectMut;
use crate::components::Animatable;
use crate::error::{Result, WorldError};
use crate::support::find;
use crate::targets::Found;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Adds a layer to an entity, which is registered with the [default ownership](Self::set_default_ownership) on first use.
    ///
    /// If it carries a rig, clips and motions with a joint mask play on that. All else plays on the
    /// entity's own components. To say which you mean, use [`on_entity`](Self::on_entity) or [`on_rig`](Self::on_rig).
    pub fn play(&mut self, world: &mut World, entity: Entity, motion: impl Into<Motion>) -> Result<LayerId> {
        let motion = motion.into();
        let (subject, found) = self.subject_for(world, entity, motion.names_joints())?;
        let result = self.core.play(subject, motion);
        self.conclude(world, found, result)
    }

    /// [`play`](Self::play) on each of some entities, with the motion that `motion_of` gives for its index.
    ///
    /// The result has the layer or the error of each. A despawned entity or a bad motion spoils only its own entry.
    #[must_use = "it has the errors of the entries that were refused"]
    pub fn play_each<M: Into<Motion>>(
        &mut self,
        world: &mut World,
        entities: &[Entity],
        mut motion_of: impl FnMut(usize) -> M,
    ) -> Vec<Result<LayerId>> {
        // After this, an entity that holds its own id has its channels up to date.
        self.targets().reconcile(world);
        let (mut layers, mut run) = (Vec::with_capacity(entities.len()), Vec::new());
        while layers.len() < entities.len() {
            // The core takes each run of targets that carry no rig in one call.
            let first = layers.len();
            run.clear();
            run.extend(entities[first..].iter().map_while(|&entity| {
                let id = *world.query_one_mut::<Without<&TargetId, &InstanceId>>(entity).ok()?;
                (self.entity(id) == Some(entity)).then_some(id)
            }));
            let played = self.core.play_each(&run, |index| motion_of(first + index));
            layers.extend(played.into_iter().map(|layer| layer.map_err(WorldError::from)));
            if let Some(&entity) = entities.get(layers.len()) {
                layers.push(self.play(world, entity, motion_of(layers.len())));
            }
        }
        layers
    }

    /// An entity's own components, to play on whether or not it carries a rig. It is registered on first use.
    ///
    /// ```
    /// # use anim_core::{Clip, Joint, Rig, Spin, Transform};
    /// # let (mut world, mut anim) = (hecs::World::new(), anim_hecs::WorldAnimator::new());
    /// # let (hero, patrol) = (world.spawn((Transform::IDENTITY,)), Clip::builder().build()?);
    /// # anim.add_rig(&mut world, hero, &Rig::builder().joint(Joint::new("hips")).build()?)?;
    /// anim.on_entity(&mut world, hero)?.play(&patrol)?;
    /// anim.on_rig(&world, hero)?.play(Spin::new([0.0, 1.0, 0.0], 1.0))?;
    /// # Ok::<(), anim_hecs::WorldError>(())
    /// ```
    pub fn on_entity(&mut self, world: &mut World, entity: Entity) -> Result<SubjectMut<'_>> {
        let id = self.with_target(world, entity, |_, id| Ok(id))?;
        Ok(SubjectMut { core: &mut self.core, subject: id.into() })
    }

    /// The rig that an entity carries, to play any motion on. One without a joint mask moves the root joints.
    pub fn on_rig(&mut self, world: &World, entity: Entity) -> Result<SubjectMut<'_>> {
        let id = self.rigs.required(&self.core, world, entity)?;
        Ok(SubjectMut { core: &mut self.core, subject: id.into() })
    }

    /// [`Animator::cross_fade`] on whatever [`play`](Self::play) would choose.
    pub fn cross_fade(
        &mut self,
        world: &mut World,
        entity: Entity,
        motion: impl Into<Motion>,
        seconds: impl Into<f64>,
    ) -> Result<LayerId> {
        let motion = motion.into();
        let (subject, found) = self.subject_for(world, entity, motion.names_joints())?;
        let result = self.core.cross_fade(subject, motion, seconds);
        self.conclude(world, found, result)
    }

    /// [`Animator::add_layer_group`] on the rig that an entity carries, or else on its own components.
    pub fn add_layer_group(&mut self, world: &mut World, entity: Entity, group: LayerGroup) -> Result<LayerGroupId> {
        match self.instance(world, entity) {
            Some(id) => Ok(self.core.add_layer_group(id, group)?),
            None => self.with_target(world, entity, |core, id| core.add_layer_group(id, group)),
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

    /// [`stop_all`](Self::stop_all), and restores the entity's components and its colour slots before it returns.
    /// Use it when you are about to set them yourself, as for an entity that goes back into a pool.
    pub fn stop_and_restore(&mut self, world: &mut World, entity: Entity) -> Result<()> {
        self.stop_all(world, entity)?;
        self.target(world, entity).map_or(Ok(()), |id| self.targets().stop_and_restore(world, entity, id))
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

    /// What a motion plays on, with the target if that is the entity's own. A motion is large, so it is not passed along.
    #[inline(always)]
    fn subject_for(
        &mut self,
        world: &mut World,
        entity: Entity,
        names_joints: bool,
    ) -> Result<(Subject, Option<Found>)> {
        if let Some(id) = names_joints.then(|| self.instance(world, entity)).flatten() {
            return Ok((id.into(), None));
        }
        let ownership = self.default_ownership;
        self.targets().find_or_add(world, entity, ownership).map(|found| (found.id.into(), Some(found)))
    }

    #[inline(always)]
    fn conclude(
        &mut self,
        world: &mut World,
        found: Option<Found>,
        result: std::result::Result<LayerId, Error>,
    ) -> Result<LayerId> {
        match found {
            Some(found) => self.targets().keep_if_used(world, found, result),
            None => Ok(result?),
        }
    }

    #[inline(always)]
    fn with_target<R>(
        &mut self,
        world: &mut World,
        entity: Entity,
        call: impl FnOnce(&mut Animator, TargetId) -> std::result::Result<R, Error>,
    ) -> Result<R> {
        let ownership = self.default_ownership;
        self.targets().with_target(world, entity, ownership, call)
    }

    fn subjects(&self, world: &World, entity: Entity) -> Result<[Option<Subject>; 2]> {
        find(world, entity)?;
        Ok([self.target(world, entity).map(Subject::from), self.instance(world, entity).map(Subject::from)])
    }
}
