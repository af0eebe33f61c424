//! Deltas, and what the host can do to the bases between frames.

use anim_core::{Channels, Delta, Value};
use hecs::{Entity, World};

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::{Result, WorldError};
use crate::targets::{Sweep, Targets};

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Hands in an entity's changes for the next apply, registering it on first use.
    ///
    /// For many entities, [`set_each_delta`](Self::set_each_delta) is faster.
    pub fn set_delta(&mut self, world: &mut World, entity: Entity, delta: &Delta<'_>) -> Result<()> {
        self.targets().set_delta(world, entity, *delta)
    }

    /// Hands in the changes of many registered entities: all of them, or on an error none.
    pub fn set_deltas(&mut self, world: &mut World, deltas: &[(Entity, Delta<'_>)]) -> Result<()> {
        self.targets().set_deltas(world, deltas)
    }

    /// [`set_delta`](Self::set_delta) for each of `entities`, with the delta that `delta_of` gives for its index.
    ///
    /// A despawned entity or a bad delta spoils only its own entry. The result lists those by index, with their errors.
    #[must_use = "it lists the entries that were refused"]
    pub fn set_each_delta<'a>(
        &mut self,
        world: &mut World,
        entities: &[Entity],
        delta_of: impl FnMut(usize) -> Delta<'a>,
    ) -> Vec<(usize, WorldError)> {
        self.targets().set_each_delta(world, entities, delta_of)
    }

    /// Gives a base outright, registering the entity on first use. It shows at the next apply, even
    /// on an idle channel.
    pub fn set_base(&mut self, world: &mut World, entity: Entity, base: impl Into<Value>) -> Result<()> {
        self.targets().set_base(world, entity, base)
    }

    /// [`Animator::recache`](anim_core::Animator::recache) for one entity: the live values of these channels become the bases.
    pub fn recache(&mut self, world: &mut World, entity: Entity, channels: Channels) -> Result<()> {
        self.targets().recache(world, entity, channels)
    }

    /// [`recache`](Self::recache) for every target.
    ///
    /// An entity with a bad value is left out, and [`faults`](Self::faults) names it until the next apply.
    pub fn recache_all(&mut self, world: &mut World, channels: Channels) -> Result<()> {
        let one =
            |targets: &mut Targets<'_, L, C, V, F>, world: &mut World, entity| targets.recache(world, entity, channels);
        self.targets().sweep_sound_entities(world, Sweep::Recache(channels), one);
        Ok(())
    }

    /// [`Animator::rebase_positions`](anim_core::Animator::rebase_positions) for one entity that the host has moved.
    pub fn rebase_position(&mut self, world: &mut World, entity: Entity) -> Result<()> {
        self.targets().rebase_position(world, entity)
    }

    /// [`rebase_position`](Self::rebase_position) for every target, as after a shift of the origin.
    ///
    /// An entity with a bad value is left out, and [`faults`](Self::faults) names it until the next apply.
    pub fn rebase_positions(&mut self, world: &mut World) -> Result<()> {
        self.targets().sweep_sound_entities(world, Sweep::RebasePositions, Targets::rebase_position);
        Ok(())
    }

    /// [`Animator::reset`](anim_core::Animator::reset) for every target: restores them for teardown, and keeps them registered.
    pub fn reset(&mut self, world: &mut World) -> Result<()> {
        self.targets().sync_and_sweep(world, Sweep::Reset)
    }
}
