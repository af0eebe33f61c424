//! Giving memory back.

use hecs::World;

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::targets::TargetsScratch;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Frees the memory that is left over from a larger world, in the [core](anim_core::Animator::shrink_to_fit), the
    /// [scene graph](crate::SceneGraph::shrink_to_fit) and the tables of entities. All plays on with the same bits.
    ///
    /// Call it after the update that has found the despawned entities gone. Palettes may move, and
    /// [`changes`](Self::changes) is emptied.
    pub fn shrink_to_fit(&mut self, world: &mut World) {
        self.core.shrink_to_fit();
        self.scene.shrink_to_fit(world);
        self.targets.shrink_to_fit();
        self.rigs.shrink_to_fit();
        self.groups.shrink_to_fit();
        self.poser.shrink_to_fit();
        self.faults.shrink_to_fit();
        self.scratch = TargetsScratch::default();
    }
}
