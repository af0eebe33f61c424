//! How a group of layers acts on its stack.

use super::options::Blend;
use crate::asset::JointMask;

/// Describes a group of layers, for [`Animator::add_layer_group`](crate::Animator::add_layer_group).
///
/// A group blends its own layers, and then acts on the stack as one layer with a weight and a mask.
/// So upper-body clips can cross-fade among themselves, while the legs run on.
#[derive(Clone, Debug)]
#[must_use = "a group does nothing until it is added to an animator"]
pub struct LayerGroup {
    pub(crate) blend: Blend,
    pub(crate) weight: f32,
    pub(crate) mask: Option<JointMask>,
}

impl LayerGroup {
    /// A group that is drawn over the layers beneath it. They show where its own weights fall short of 1.
    pub fn new() -> Self {
        Self { blend: Blend::Override, weight: 1.0, mask: None }
    }

    /// A group that is added to the layers beneath it. Its clips are changes, which mix and cross-fade
    /// as other clips do.
    pub fn additive() -> Self {
        Self { blend: Blend::Additive, ..Self::new() }
    }

    /// Sets its weight, 0 or more. The default is 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Multiplies its weight joint by joint.
    pub fn mask(self, mask: &JointMask) -> Self {
        Self { mask: Some(mask.clone()), ..self }
    }
}

impl Default for LayerGroup {
    fn default() -> Self {
        Self::new()
    }
}
