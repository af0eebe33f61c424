//! State machines and root motion on entities.

use anim_core::{CharacterMut, RootMotion, Subject};
use hecs::{Entity, World};

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::{Result, WorldError};
use crate::support::find;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// The rig that an entity carries, or else its own components, to start state machines on and to set their
    /// parameters. An entity without a rig is registered on first use.
    ///
    /// ```
    /// use anim_core::{Clip, Curve, Joint, Rig, RootSplit, Serial, State, StateMachine, Transform, Transition};
    ///
    /// let rig = Rig::builder().joint(Joint::new("root")).build()?;
    /// let walk = Clip::builder_for(&rig).position(0, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 2.0])])?).build()?;
    /// let machine = StateMachine::builder()
    ///     .boolean("walks", false)
    ///     .state("idle", State::empty())
    ///     .state("walk", State::looping(&walk.split_root_motion(RootSplit::joint(0))?))
    ///     .transition(Transition::to("walk").when("walks").cut())
    ///     .build()?;
    ///
    /// let (mut world, mut anim) = (hecs::World::new(), anim_hecs::WorldAnimator::new());
    /// let hero = world.spawn((Transform::IDENTITY,));
    /// anim.add_rig(&mut world, hero, &rig)?;
    /// anim.character(&mut world, hero)?.start(&machine)?;
    /// anim.follow_root_motion(&world, hero, true)?;
    ///
    /// anim.character(&mut world, hero)?.set("walks", true)?;
    /// anim.update(&mut world, 1.5, &Serial)?;
    /// assert_eq!(world.get::<&Transform>(hero)?.position.z, 3.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn character(&mut self, world: &mut World, entity: Entity) -> Result<CharacterMut<'_>> {
        let subject = match self.instance(world, entity) {
            Some(id) => id.into(),
            None => self.on_entity(world, entity)?.id(),
        };
        Ok(self.core.character(subject)?)
    }

    /// The [root step](anim_core::Animator::root_step) of the rig that an entity carries, or else of its own components.
    pub fn root_step(&self, world: &World, entity: Entity) -> Result<RootMotion> {
        find(world, entity)?;
        let subject =
            self.instance(world, entity).map(Subject::from).or_else(|| self.target(world, entity).map(Subject::from));
        Ok(self.core.root_step(subject.ok_or(WorldError::NotRegistered(entity))?)?)
    }

    /// Says whether each [`apply`](Self::apply) moves the local transform of an entity by the root motion of its rig.
    ///
    /// You may set that transform at any time, and it goes on from there. To correct it for collisions within
    /// the frame, do so between `apply` and [`propagate`](Self::propagate).
    pub fn follow_root_motion(&mut self, world: &World, entity: Entity, follows: bool) -> Result<()> {
        let id = self.rigs.required(&self.core, world, entity)?;
        if follows {
            self.followers.insert::<L>(world, entity, id, self.core.root_total(id)?);
        } else {
            self.followers.remove(id);
        }
        Ok(())
    }
}
