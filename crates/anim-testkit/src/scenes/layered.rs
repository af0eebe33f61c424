//! Skinned characters that walk about under the layers of a typical game.

use anim_core::glam::{Affine3A, Vec3};
use anim_core::{Clip, Compression, Rig, Transform};

use super::DT;
use super::clips::{JointData, tilt};
use super::exported::{ExportedClip, skeleton};
use crate::engine::matrix;
use crate::{Fallible, Rng};

/// One copy of the skeleton.
#[derive(Clone, Copy, Debug)]
pub struct LayeredCharacter {
    /// Where it stands before the first tick.
    pub start: Transform,
    /// Where each of the scene's clips starts, as a fraction of the clip.
    pub phases: [f32; 4],
}

/// What the game sets on one character before a tick.
#[derive(Clone, Copy, Debug)]
pub struct Controls {
    /// Where it stands now.
    pub place: Transform,
    /// One for each of the scene's clips. Those of the two gaits sum to 1.
    pub weights: [f32; 4],
}

/// Characters of 54 joints that each loop four clips. Their weights and places change on every tick.
#[derive(Clone, Debug)]
pub struct LayeredScene {
    /// The skeleton.
    pub joints: Vec<JointData>,
    /// The joint and the inverse bind matrix of each palette entry.
    pub skin: Vec<(usize, Affine3A)>,
    /// From the bottom up: two gaits that are mixed, a clip that overrides the [upper body](Self::upper_body),
    /// and one that is added as its difference from its own first frame.
    pub clips: [ExportedClip; 4],
    /// The joint whose subtree is the mask of the third clip.
    pub upper_body: usize,
    /// The crowd.
    pub characters: Vec<LayeredCharacter>,
    /// What anim does to each finished clip before playing it. A variant with compressed clips sets this.
    pub process_clip: fn(Clip, &Rig) -> Fallible<Clip>,
    /// How far [`process_clip`](Self::process_clip) may move a result. It is 0 for exact clips.
    pub clip_error: f32,
}

impl LayeredScene {
    /// The characters walk for this many ticks, and then start again.
    const LAP: u64 = 600;

    /// A scene with exact clips. `targets` is rounded up to whole characters.
    pub fn new(targets: usize) -> Self {
        let mut rng = Rng::new(7);
        let joints = skeleton(&mut rng);
        let clips = [ExportedClip::walk, ExportedClip::run, ExportedClip::attack, ExportedClip::flinch];
        let clips = clips.map(|clip| clip(&mut rng, &joints));
        let character = |_| {
            let [x, z] = rng.array(-50.0, 50.0);
            let start = Transform::new([x, 0.0, z], tilt(Vec3::Y * rng.range(-3.0, 3.0)), Vec3::ONE);
            LayeredCharacter { start, phases: rng.array(0.0, 1.0) }
        };
        Self {
            characters: (0..targets.div_ceil(joints.len())).map(character).collect(),
            upper_body: joints.iter().position(|joint| joint.name == "spine").expect("a humanoid has a spine"),
            skin: skin(&joints),
            joints,
            clips,
            process_clip: |clip, _| Ok(clip),
            clip_error: 0.0,
        }
    }

    /// The same with clips that are compressed to a millimetre.
    pub fn compressed(targets: usize) -> Self {
        Self {
            process_clip: |clip, _| Ok(clip.compress(Compression::new().tolerance(0.001)?)?.0),
            // A matrix's axes are 1 long, so a millimetre at 3 cm from the joint is a thirtieth there.
            clip_error: 0.001 / 0.03,
            ..Self::new(targets)
        }
    }

    /// What the game sets on each character before tick number `tick`.
    pub fn controls(&self, tick: u64) -> impl Iterator<Item = Controls> {
        let (mut rng, walked) = (Rng::new(tick), (tick % Self::LAP) as f32 * 1.5 * DT as f32);
        self.characters.iter().map(move |&LayeredCharacter { start, .. }| {
            let [gait, upper, added] = rng.array(0.05, 0.95);
            let place = Transform { position: start.position + start.rotation * Vec3::Z * walked, ..start };
            Controls { place, weights: [gait, 1.0 - gait, upper, added] }
        })
    }
}

/// Binds a mesh to the rest pose. The eyes are a rigid mesh of their own, so they have no entry.
fn skin(joints: &[JointData]) -> Vec<(usize, Affine3A)> {
    let mut at_rest: Vec<Affine3A> = Vec::new();
    for joint in joints {
        at_rest.push(joint.parent.map_or(Affine3A::IDENTITY, |parent| at_rest[parent]) * matrix(&joint.rest));
    }
    let deforming = (0..joints.len()).filter(|&joint| joints[joint].name != "eyes");
    deforming.map(|joint| (joint, at_rest[joint].inverse())).collect()
}
