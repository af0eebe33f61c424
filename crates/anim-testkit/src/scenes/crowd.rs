//! Characters that share a skeleton.

use anim_core::Transform;
use anim_core::glam::Vec3;

use super::clips::{ClipData, JointData, Keys, humanoid, tilt};
use crate::Rng;

/// One looping clip on one character.
#[derive(Clone, Copy, Debug)]
pub struct LayerData {
    /// An index into the scene's clips.
    pub clip: usize,
    /// From 0 to 1.
    pub weight: f32,
    /// Where it starts, as a fraction of the clip.
    pub phase: f32,
    /// Negative plays backward.
    pub speed: f32,
}

/// One copy of the skeleton.
#[derive(Clone, Debug)]
pub struct Character {
    /// Where it stands.
    pub place: Transform,
    /// Layers to mix, whose weights sum to 1, and then additive ones.
    pub layers: Vec<LayerData>,
}

/// Characters of 24 joints, each at its own place and phase.
#[derive(Clone, Debug)]
pub struct CrowdScene {
    /// The skeleton.
    pub joints: Vec<JointData>,
    /// Every clip that some character may play.
    pub clips: Vec<ClipData>,
    /// The crowd.
    pub characters: Vec<Character>,
    /// Whether every joint must be an entity with a local and a global transform.
    pub entities: bool,
    /// Whether every layer jumps to a random time before each tick.
    pub seeks: bool,
}

impl CrowdScene {
    /// Everyone plays a clip of 1 s with 30 keys a track. `targets` is rounded up to whole characters.
    pub fn walking(targets: usize) -> Self {
        Self::one_clip(targets, 1.0, Keys::Even(30), 1.0)
    }

    /// Everyone plays that clip backward.
    pub fn backward(targets: usize) -> Self {
        Self::one_clip(targets, 1.0, Keys::Even(30), -1.0)
    }

    /// Every track of the clip has irregular key times of its own.
    pub fn sparse(targets: usize) -> Self {
        Self::one_clip(targets, 1.0, Keys::Reduced, 1.0)
    }

    /// The clip has 1,300 keys a track, at 30 a second.
    pub fn long(targets: usize) -> Self {
        Self::one_clip(targets, 43.3, Keys::Even(1300), 1.0)
    }

    /// Two clips at 0.5 each, under an additive one at 0.5.
    pub fn blended(targets: usize) -> Self {
        let clips = |rng: &mut Rng, joints: &[JointData]| {
            let clip = |additive| ClipData { additive, ..ClipData::new(rng, joints, 1.0, Keys::Even(30)) };
            [false, false, true].map(clip).into()
        };
        Self::new(targets, clips, |rng| (0..3).map(|clip| layer(rng, clip, 0.5, 1.0)).collect())
    }

    /// Each character mixes one to three of 48 unlike clips at its own speeds, and a third add one of 16 more.
    pub fn mixed(targets: usize) -> Self {
        const PLAIN: usize = 48;
        const ADDITIVE: usize = 16;
        let clips = |rng: &mut Rng, joints: &[JointData]| {
            let clip = |index| {
                let duration = rng.range(0.7, 2.4);
                let keys = if rng.chance(0.25) { Keys::Reduced } else { Keys::Even((duration * 30.0) as usize) };
                ClipData { additive: index >= PLAIN, ..ClipData::new(rng, joints, duration, keys) }
            };
            (0..PLAIN + ADDITIVE).map(clip).collect()
        };
        Self::new(targets, clips, |rng| {
            let weights: &[f32] = [&[1.0][..], &[0.75, 0.25], &[0.25, 0.625, 0.125]][rng.below(3)];
            let mut picks: Vec<_> = weights.iter().map(|&weight| (rng.below(PLAIN), weight)).collect();
            if rng.chance(1.0 / 3.0) {
                picks.push((PLAIN + rng.below(ADDITIVE), rng.range(0.2, 1.0)));
            }
            let at_own_speed = |(clip, weight)| {
                let speed = rng.range(0.5, 1.5);
                layer(rng, clip, weight, speed)
            };
            picks.into_iter().map(at_own_speed).collect()
        })
    }

    /// The time that each layer of each character jumps to before tick number `tick`; none without `seeks`.
    pub fn seek_times(&self, tick: u64) -> Vec<f32> {
        if !self.seeks {
            return Vec::new();
        }
        let mut rng = Rng::new(tick);
        let layers = self.characters.iter().flat_map(|character| &character.layers);
        layers.map(|layer| rng.range(0.0, self.clips[layer.clip].duration)).collect()
    }

    fn one_clip(targets: usize, duration: f32, keys: Keys, speed: f32) -> Self {
        let clips = |rng: &mut Rng, joints: &[JointData]| vec![ClipData::new(rng, joints, duration, keys)];
        Self::new(targets, clips, |rng| vec![layer(rng, 0, 1.0, speed)])
    }

    fn new(
        targets: usize,
        clips: impl FnOnce(&mut Rng, &[JointData]) -> Vec<ClipData>,
        layers: impl Fn(&mut Rng) -> Vec<LayerData>,
    ) -> Self {
        let mut rng = Rng::new(1);
        let joints = humanoid();
        let clips = clips(&mut rng, &joints);
        let character = |_| {
            let [x, z] = rng.array(-50.0, 50.0);
            let rotation = tilt(Vec3::Y * rng.range(-3.0, 3.0));
            let place = Transform { position: Vec3::new(x, 0.0, z), rotation, scale: Vec3::ONE };
            Character { place, layers: layers(&mut rng) }
        };
        let characters = (0..targets.div_ceil(joints.len())).map(character).collect();
        Self { joints, clips, characters, entities: false, seeks: false }
    }
}

fn layer(rng: &mut Rng, clip: usize, weight: f32, speed: f32) -> LayerData {
    LayerData { clip, weight, phase: rng.range(0.0, 1.0), speed }
}
