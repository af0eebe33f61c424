//! The extent of colour groups.

use std::sync::Arc;

use hecs::{EntityRef, World};

use super::state::WorldAnimator;
use crate::components::Animatable;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Says which descendants of a [`ColorGroup`](crate::ColorGroup) are the roots of other elements. Those, and all below
    /// them, are left out of it. Without this a group takes its whole subtree.
    ///
    /// It is asked again when an entity gains or loses a component. If its answer changes for another
    /// reason, set it again.
    ///
    /// ```
    /// # use anim_hecs::{ColorGroup, WorldAnimator};
    /// # let (world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    /// anim.set_foreign_roots(&world, |entity| entity.has::<ColorGroup>());
    /// ```
    pub fn set_foreign_roots(
        &mut self,
        world: &World,
        is_foreign: impl Fn(EntityRef<'_>) -> bool + Send + Sync + 'static,
    ) {
        self.groups.set_foreign_roots(&self.core, world, Arc::new(is_foreign));
    }
}
