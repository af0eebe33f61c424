//! Seeded scenes as plain data, so that every engine is given the same work.

mod clips;
mod crowd;
mod exported;
mod hud;
mod layered;
mod mixed_props;
mod props;
mod signals;
mod tree;

pub use clips::{ClipData, JointData, JointTracks, Track};
pub use crowd::{Character, CrowdScene, LayerData};
pub use exported::{ExportedClip, ExportedTracks};
pub use hud::{Element, HudScene, Pulse};
pub use layered::{Controls, LayeredCharacter, LayeredScene};
pub use mixed_props::{Effect, MixedProp, MixedPropsScene};
pub use props::{Easing, Prop, PropsScene};
pub use signals::{LampData, SignalsScene};
pub use tree::{Node, TreeScene};

use anim_core::Transform;

use crate::Rng;

/// The length of a tick in every scene, in seconds.
pub const DT: f64 = 1.0 / 60.0;

/// The work of one scenario.
#[derive(Clone, Debug)]
pub enum Scene {
    /// Characters that play clips, as far as world matrices.
    Crowd(CrowdScene),
    /// Skinned characters that move under a stack of layers, as far as palettes.
    Layered(LayeredScene),
    /// Entities that each loop a tween.
    Props(PropsScene),
    /// Entities with a random mix of everyday motions.
    MixedProps(MixedPropsScene),
    /// Interface elements that are handed deltas.
    Hud(HudScene),
    /// Lamps that follow signals.
    Signals(SignalsScene),
    /// A hierarchy whose locals the host edits.
    Tree(TreeScene),
}

impl Scene {
    /// What a tick's time is divided by: joints, props, elements, lamps or nodes.
    pub fn targets(&self) -> usize {
        match self {
            Self::Crowd(scene) => scene.characters.len() * scene.joints.len(),
            Self::Layered(scene) => scene.characters.len() * scene.joints.len(),
            Self::Props(scene) => scene.props.len(),
            Self::MixedProps(scene) => scene.props.len(),
            Self::Hud(scene) => scene.elements.len(),
            Self::Signals(scene) => scene.lamps.len(),
            Self::Tree(scene) => scene.nodes.len(),
        }
    }
}

/// Any rotation, a scale near 1, and a position up to `reach` from the origin on each axis.
fn random_transform(rng: &mut Rng, reach: f32) -> Transform {
    Transform {
        position: rng.array(-reach, reach).into(),
        rotation: rng.unit_quat(),
        scale: rng.array(0.8, 1.2).into(),
    }
}
