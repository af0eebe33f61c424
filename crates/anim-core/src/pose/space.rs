//! The space that the output of an instance is in.

/// Where the joint matrices and the palettes of an instance take a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// To the world: the placement is multiplied in. Moving the instance changes every matrix.
    #[default]
    World,
    /// To the rig's own space. The renderer applies the [placement](crate::InstanceOutput::placement), so
    /// moving the instance changes no matrix, and shows on every tick at any update rate.
    Model,
}
