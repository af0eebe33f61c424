//! Snapshots, and going back to one.

use hecs::World;

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::Result;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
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
        self.targets().restore_ids(world);
        self.rigs.restore_ids(&self.core, world);
        self.groups.mark_all(&self.core, world);
        self.targets().with_all(world, |core, segments| core.resync(segments))
    }
}

/// A clone is a snapshot: see [`resync`](Self::resync). It leaves out the scene graph, which only mirrors
/// the world. Go back with `clone_from`, which keeps the one in hand, so that it need not be built again.
/// A clone has the [change detection](crate::SceneGraph::change_detection) of its original, and `clone_from` keeps it.
impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Clone for WorldAnimator<L, C, V, F> {
    fn clone(&self) -> Self {
        let mut clone = Self::of(self.core.clone(), self.targets.clone(), self.rigs.clone(), self.groups.clone());
        clone.scene.set_change_detection(self.scene.change_detection());
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        let old = std::mem::replace(self, source.clone());
        (self.scene, self.poser, self.scratch) = (old.scene, old.poser, old.scratch);
        self.poser.faults.clear();
    }
}
