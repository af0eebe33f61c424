//! The invariants of the whole adapter, for tests.

use hecs::World;

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::EntityFault;
use crate::targets::ComponentAccess;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Panics with the name of a broken invariant. These hold between any two calls.
    #[doc(hidden)]
    pub fn validate(&self) {
        self.core.validate();
        self.scene.validate();
        self.targets.validate(&self.core);
        self.scratch.validate();
        self.rigs.validate(&self.core);
        self.poser.validate();
        self.groups.validate();
    }

    /// Also checks that the world agrees with the animator, as it must right after an [`update`](Self::update).
    #[doc(hidden)]
    pub fn validate_frame(&self, world: &World) {
        self.validate();
        let access = ComponentAccess::<L, C, V, F>::new(self.extra);
        self.targets.validate_frame(&self.core, &access, world, &self.faults);
        self.groups.validate_frame(&self.core, &self.targets, &access, &self.scene, world);
        self.rigs.validate_frame(&self.core, world);
        self.poser.validate_frame(&self.scene, world);
        // A pose that removes a copied id moves rows after the scene graph has seen them.
        if self.poser.faults.iter().all(|fault| fault.1 != EntityFault::CopiedId) {
            self.scene.validate_frame(world);
        }
    }
}
