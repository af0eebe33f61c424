//! Changing how one instance is posed and shown.

use core::fmt;

use super::facade::Animator;
use crate::asset::{JointLod, Skin};
use crate::error::Result;
use crate::pose::{Instances, Space};
use crate::support::InstanceId;

/// One spawned instance, borrowed from its animator by [`Animator::instance_mut`].
pub struct InstanceMut<'a> {
    pub(super) instances: &'a mut Instances,
    pub(super) index: u32,
}

impl Animator {
    /// A [spawned](Self::spawn) instance, to set its level of detail, its skins and what it gives the renderer.
    /// [`output`](Self::output) reads the results.
    ///
    /// ```
    /// use anim_core::{Animator, GlobalTransform, Joint, Rig, Serial, Skin, Space, Transform};
    ///
    /// let rig = Rig::builder().joint(Joint::new("root")).skin(Skin::new([0], [GlobalTransform::IDENTITY])).build()?;
    /// let mut anim = Animator::new();
    /// let id = anim.spawn(&rig)?;
    /// anim.instance_mut(id)?.set_space(Space::Model);
    /// anim.tick(0.01, &Serial)?;
    ///
    /// anim.set_placement(id, Transform::from_position([5.0, 0.0, 0.0]))?;
    /// anim.tick(0.01, &Serial)?;
    /// assert_eq!(anim.changed_palettes().count(), 0);
    /// assert_eq!(anim.output(id)?.placement().translation().x, 5.0);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn instance_mut(&mut self, id: InstanceId) -> Result<InstanceMut<'_>> {
        let instances = &mut self.playback.stacks.instances;
        Ok(InstanceMut { index: instances.spawned(id)?, instances })
    }
}

impl InstanceMut<'_> {
    /// Animates only the joints of a level from its next update on, or with `None` all joints again.
    ///
    /// A solver that needs a dropped joint is skipped, and so is an override of one. Spring bones come back at rest.
    ///
    /// Colours, visibility, floats, events and root motion are the same at every level. Setting the level that
    /// it has already costs nothing, so you may do it on every tick.
    pub fn set_lod(&mut self, lod: Option<&JointLod>) -> Result<()> {
        self.instances.set_lod(self.index, lod)
    }

    /// Sets the space of its joint matrices and palettes, from the next pose on. The default is [`Space::World`].
    pub fn set_space(&mut self, space: Space) {
        self.instances.set_space(self.index, space);
    }

    /// Whether it keeps its [previous palettes](crate::InstanceOutput::previous_palette) and its
    /// [previous placement](crate::InstanceOutput::previous_placement). By default it does not.
    pub fn keep_previous(&mut self, keep: bool) {
        self.instances.keep_previous(self.index, keep);
    }

    /// Says that the placement of the next pose is a jump, and no motion. Set that placement before or after this call.
    ///
    /// The instance is posed then at any update rate, and its previous palettes and placement are the new ones.
    /// The tails of its [spring bones](crate::SpringBones) go along, and keep their swing.
    pub fn teleport(&mut self) {
        self.instances.cut_history(self.index);
        self.instances.carry_springs(self.index);
    }

    /// Adds a skin over its joints, such as a piece of armour, and gives the index of that skin.
    ///
    /// Its layers play on, and the new palette is valid at once. All its palettes move in the buffer, so ask for each
    /// [`palette_range`](Animator::palette_range) again. The next pose lists the instance as changed.
    /// [`Skin::rebind`] fits a skin that was made for another rig.
    pub fn add_skin(&mut self, skin: &Skin) -> Result<usize> {
        let added;
        (added, self.index) = self.instances.add_skin(self.index, skin)?;
        Ok(added)
    }

    /// Removes one of its skins. Those after it move down by one index, and its palettes move as for
    /// [`add_skin`](Self::add_skin).
    pub fn remove_skin(&mut self, skin: usize) -> Result<()> {
        self.index = self.instances.remove_skin(self.index, skin)?;
        Ok(())
    }
}

impl fmt::Debug for InstanceMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InstanceMut").field("rig", &self.instances.instance(self.index).rig).finish_non_exhaustive()
    }
}
