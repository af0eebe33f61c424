//! Reading what one instance gives the renderer.

use core::fmt;
use core::ops::Range;

use super::facade::Animator;
use crate::asset::JointLod;
use crate::error::{Result, index_below, not_negative};
use crate::math::{Bounds, Color, GlobalTransform};
use crate::pose::{Instances, Space};
use crate::support::InstanceId;

/// What the latest pose has left for one spawned instance, from [`Animator::output`].
#[derive(Clone, Copy)]
pub struct InstanceOutput<'a> {
    instances: &'a Instances,
    index: u32,
}

impl Animator {
    /// What a renderer needs of a [spawned](Self::spawn) instance.
    #[inline]
    pub fn output(&self, id: InstanceId) -> Result<InstanceOutput<'_>> {
        InstanceOutput::new(&self.playback.stacks.instances, id)
    }
}

impl<'a> InstanceOutput<'a> {
    #[inline]
    pub(super) fn new(instances: &'a Instances, id: InstanceId) -> Result<Self> {
        Ok(Self { instances, index: instances.spawned(id)? })
    }

    /// The space of its [joint matrices](Self::joint_matrices) and [palettes](Self::palette).
    #[inline]
    pub fn space(&self) -> Space {
        self.instances.instance(self.index).space
    }

    /// Its level of detail, unless all its joints are animated.
    pub fn lod(&self) -> Option<&'a JointLod> {
        self.instances.instance(self.index).lod.as_ref()
    }

    /// Where it stands now, at any update rate. In [`Space::Model`], apply this after the palette.
    #[inline]
    pub fn placement(&self) -> GlobalTransform {
        self.instances.instance(self.index).placement
    }

    /// The matrix of each joint in the instance's [space](Self::space), in the rig's order.
    #[inline]
    pub fn joint_matrices(&self) -> &'a [GlobalTransform] {
        self.instances.world_of(self.index)
    }

    /// The skinning matrices of one skin, which take vertices to the instance's [space](Self::space).
    pub fn palette(&self, skin: usize) -> Result<&'a [GlobalTransform]> {
        Ok(&self.instances.palettes[self.palette_range(skin)?])
    }

    /// Where a [`palette`](Self::palette) lies in [`Animator::palettes`], counted in matrices.
    pub fn palette_range(&self, skin: usize) -> Result<Range<usize>> {
        self.check_skin(skin)?;
        Ok(self.instances.palette_range(self.index, skin))
    }

    /// The palette of one skin a frame ago: at the end of the tick that was posed before the latest one.
    ///
    /// It is the current palette if the instance is new, has [teleported](crate::InstanceMut::teleport) or has
    /// changed its space. It is an error unless [`keep_previous`](crate::InstanceMut::keep_previous) was set.
    pub fn previous_palette(&self, skin: usize) -> Result<&'a [GlobalTransform]> {
        self.check_skin(skin)?;
        self.instances.previous_palette(self.index, skin)
    }

    /// The placement that goes with the [previous palettes](Self::previous_palette), by the same rules.
    pub fn previous_placement(&self) -> Result<GlobalTransform> {
        self.instances.previous_placement(self.index)
    }

    /// The smallest box in the world that holds its joints, grown by `padding` world units on each side.
    ///
    /// Choose the padding as the greatest distance of a vertex from its joints. It is worked out when you ask.
    pub fn bounds(&self, padding: f32) -> Result<Bounds> {
        not_negative("the padding of bounds", padding)?;
        let (placement, joints) = (self.placement(), self.joint_matrices().iter().map(GlobalTransform::translation));
        let bounds = match self.space() {
            Space::World => Bounds::around(joints),
            Space::Model => Bounds::around(joints.map(|joint| placement * joint)),
        };
        Ok(bounds.unwrap_or(Bounds::at(placement.translation())).padded(padding))
    }

    /// The colour of a joint.
    pub fn joint_color(&self, joint: usize) -> Result<Color> {
        self.check_joint(joint)?;
        Ok(self.instances.instance(self.index).color(joint))
    }

    /// Whether a joint and all its ancestors are visible.
    pub fn joint_visible(&self, joint: usize) -> Result<bool> {
        self.check_joint(joint)?;
        Ok(self.instances.instance(self.index).is_shown(joint))
    }

    /// The floats of a joint, such as its morph weights.
    pub fn joint_floats(&self, joint: usize) -> Result<&'a [f32]> {
        self.check_joint(joint)?;
        Ok(self.instances.instance(self.index).floats(joint))
    }

    fn check_joint(&self, joint: usize) -> Result<()> {
        index_below("joint", joint, self.instances.instance(self.index).rig.joint_count())
    }

    fn check_skin(&self, skin: usize) -> Result<()> {
        index_below("skin", skin, self.instances.instance(self.index).rig.skins().len())
    }
}

impl fmt::Debug for InstanceOutput<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut output = f.debug_struct("InstanceOutput");
        output.field("space", &self.space()).field("placement", &self.placement()).finish_non_exhaustive()
    }
}
