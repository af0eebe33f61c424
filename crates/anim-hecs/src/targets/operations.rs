//! Deltas, and what the host can do to the bases between frames.

use anim_core::{Animator, Channels, Delta, Error, Ownership, Segment, TargetId, Value};
use hecs::{Entity, With, World};

use super::rows::{Row, Rows};
use super::shape::strip;
use super::{Kinds, find};
use crate::error::Result;
use crate::{Animatable, WorldAnimator, WorldError};

type Outcome = std::result::Result<(), Error>;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Hands in an entity's changes for the next apply, registering it on first use.
    ///
    /// The fastest way for many is to query their [`TargetId`]s and call [`Animator::set_delta`].
    pub fn set_delta(&mut self, world: &mut World, entity: Entity, delta: &Delta<'_>) -> Result<()> {
        self.with_target(world, entity, Ownership::default(), |core, id| core.set_delta(id, delta))
    }

    /// Hands in the changes of many registered entities: all of them, or on an error none.
    pub fn set_deltas(&mut self, world: &mut World, deltas: &[(Entity, Delta<'_>)]) -> Result<()> {
        self.tidy(world);
        for (entity, delta) in deltas {
            delta.check()?;
            if self.target(world, *entity).is_none() {
                self.registered(world, *entity)?;
            }
        }
        for (entity, delta) in deltas {
            let id = world.query_one_mut::<&TargetId>(*entity).map_err(|_| WorldError::NotRegistered(*entity))?;
            self.core.set_delta(*id, delta)?;
        }
        Ok(())
    }

    /// Gives a base outright, registering the entity on first use. It shows at the next apply, even
    /// on an idle channel.
    pub fn set_base(&mut self, world: &mut World, entity: Entity, base: impl Into<Value>) -> Result<()> {
        let was_registered = self.registered(world, entity).is_ok();
        let id = self.with_target(world, entity, Ownership::default(), |_, id| Ok(id))?;
        let outcome = Kinds::<L, C, V, F>::with_row(find(world, entity)?, |row| self.core.set_base(id, row, base));
        if outcome.is_err() && !was_registered {
            self.release(world, entity, id)?;
        }
        Ok(outcome?)
    }

    /// [`Animator::recache`] for one entity: the live values of these channels become the bases.
    pub fn recache(&mut self, world: &mut World, entity: Entity, channels: Channels) -> Result<()> {
        self.with_segment(world, entity, |core, segment| core.recache([segment], channels))
    }

    /// [`recache`](Self::recache) for every target.
    pub fn recache_all(&mut self, world: &mut World, channels: Channels) -> Result<()> {
        self.with_all(world, |core, segments| core.recache(segments, channels))
    }

    /// [`Animator::rebase_positions`] for one entity that the host has moved.
    pub fn rebase_position(&mut self, world: &mut World, entity: Entity) -> Result<()> {
        self.with_segment(world, entity, |core, segment| core.rebase_positions([segment]))
    }

    /// [`rebase_position`](Self::rebase_position) for every target, as after a shift of the origin.
    pub fn rebase_positions(&mut self, world: &mut World) -> Result<()> {
        self.with_all(world, |core, segments| core.rebase_positions(segments))
    }

    /// [`Animator::reset`] for every target: restores them for teardown, and keeps them registered.
    pub fn reset(&mut self, world: &mut World) -> Result<()> {
        self.with_all(world, |core, segments| core.reset(segments))
    }

    /// [Unregisters](Self::unregister) every target. Rigs, clocks and signals stay.
    pub fn clear(&mut self, world: &mut World) -> Result<()> {
        self.with_all(world, |core, segments| core.clear(segments))?;
        self.owners = Default::default();
        for entity in Vec::from_iter(world.query_mut::<With<Entity, &TargetId>>()) {
            strip(world, entity);
        }
        Ok(())
    }

    /// After going back to a clone: writes what that clone drives, without adopting what the world has now.
    ///
    /// Entities get the ids that they had in the clone and lose any others, so the host need not save
    /// those. Which entities exist, and their idle channels, are the host's to roll back.
    ///
    /// ```
    /// use anim_core::{Serial, Transform, Tween, Value};
    /// use anim_hecs::WorldAnimator;
    ///
    /// let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    /// let door = world.spawn((Transform::IDENTITY,));
    /// anim.play(&mut world, door, Tween::to(Value::position([4.0, 0.0, 0.0]), 1.0))?;
    /// anim.update(&mut world, 0.25, &Serial)?;
    /// let saved = anim.clone();
    ///
    /// anim.update(&mut world, 0.5, &Serial)?;
    /// anim.clone_from(&saved);
    /// anim.resync(&mut world)?;
    /// assert_eq!(world.get::<&Transform>(door)?.position.x, 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resync(&mut self, world: &mut World) -> Result<()> {
        self.reinstate(world);
        self.reinstate_rigs(world);
        self.mark_all_groups(world);
        self.with_all(world, |core, segments| core.resync(segments))
    }

    pub(super) fn with_segment(
        &mut self,
        world: &mut World,
        entity: Entity,
        call: impl FnOnce(&mut Animator, Segment<'_, &mut [Row<'_, L, C, V, F>]>) -> Outcome,
    ) -> Result<()> {
        let id = self.registered(world, entity)?;
        Ok(Kinds::with_row(find(world, entity)?, |row| call(&mut self.core, Segment::one(&id, row)))?)
    }

    fn with_all(
        &mut self,
        world: &mut World,
        call: impl FnOnce(&mut Animator, &mut [Segment<'_, Rows<'_, L, C, V, F>>]) -> Outcome,
    ) -> Result<()> {
        self.sync(world);
        Ok(Kinds::with_segments(world, self.scratch.arena(), |segments| call(&mut self.core, segments))?)
    }
}
