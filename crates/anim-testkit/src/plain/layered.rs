//! Layered skeletal animation on flat arrays: one character at a time, through two poses that stay in the cache.

use std::iter::successors;

use anim_core::glam::{Affine3A, Mat3A, Quat, Vec3A, Vec4};

use super::flat_clip::FlatClip;
use super::{DT, wrap};
use crate::engine::matrix;
use crate::scenes::{Controls, ExportedClip, LayeredScene};
use crate::{Engine, Fallible};

#[derive(Clone, Copy)]
struct Local {
    position: Vec3A,
    rotation: Quat,
    scale: Vec3A,
}

pub(super) struct Layered<'a> {
    scene: &'a LayeredScene,
    clips: [FlatClip; 4],
    parents: Vec<Option<usize>>,
    rest: Vec<Local>,
    poses: [Vec<Local>; 2],
    /// For each character, its time in each clip.
    times: Vec<[f32; 4]>,
    controls: Vec<Controls>,
    worlds: Vec<Affine3A>,
    palettes: Vec<Affine3A>,
}

impl<'a> Layered<'a> {
    pub(super) fn new(scene: &'a LayeredScene) -> Self {
        let parents = Vec::from_iter(scene.joints.iter().map(|joint| joint.parent));
        let rest = Vec::from_iter(scene.joints.iter().map(|joint| Local {
            position: joint.rest.position.into(),
            rotation: joint.rest.rotation,
            scale: joint.rest.scale.into(),
        }));
        let is_upper = |joint| successors(Some(joint), |&joint| parents[joint]).any(|above| above == scene.upper_body);
        let [walk, run, attack, flinch] = &scene.clips;
        let clips =
            [bake_gait(walk, &rest), bake_gait(run, &rest), FlatClip::new(attack, is_upper), bake_additive(flinch)];
        let start = |phases: [f32; 4]| std::array::from_fn(|layer| phases[layer] * clips[layer].duration);
        Self {
            scene,
            times: scene.characters.iter().map(|character| start(character.phases)).collect(),
            controls: Vec::new(),
            worlds: vec![Affine3A::IDENTITY; scene.characters.len() * rest.len()],
            palettes: vec![Affine3A::IDENTITY; scene.characters.len() * scene.skin.len()],
            poses: [rest.clone(), rest.clone()],
            clips,
            parents,
            rest,
        }
    }
}

impl Engine for Layered<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        self.controls.clear();
        self.controls.extend(self.scene.controls(tick));
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        let ([walk, run, attack, flinch], [pose, run_pose]) = (&self.clips, &mut self.poses);
        let outputs = self.worlds.chunks_mut(self.rest.len()).zip(self.palettes.chunks_mut(self.scene.skin.len()));
        for ((times, controls), (worlds, palette)) in self.times.iter_mut().zip(&self.controls).zip(outputs) {
            for (time, clip) in times.iter_mut().zip(&self.clips) {
                *time = wrap(*time + DT, clip.duration);
            }
            // The other pose is only ever written by one clip, so it keeps its rest values by itself.
            pose.copy_from_slice(&self.rest);
            sample(walk, times[0], pose);
            sample(run, times[1], run_pose);
            mix(pose, run_pose, controls.weights[1]);
            draw_over(attack, times[2], controls.weights[2], pose);
            add(flinch, times[3], controls.weights[3], pose);

            let place = matrix(&controls.place);
            for (joint, (local, parent)) in pose.iter().zip(&self.parents).enumerate() {
                worlds[joint] = *parent.map_or(&place, |parent| &worlds[parent]) * local.matrix();
            }
            for (entry, (joint, inverse_bind)) in palette.iter_mut().zip(&self.scene.skin) {
                *entry = worlds[*joint] * *inverse_bind;
            }
        }
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        let outputs = self.worlds.chunks(self.rest.len()).zip(self.palettes.chunks(self.scene.skin.len()));
        Ok(outputs
            .flat_map(|(worlds, palette)| worlds.iter().chain(palette))
            .flat_map(Affine3A::to_cols_array)
            .collect())
    }
}

impl Local {
    #[inline]
    fn matrix(&self) -> Affine3A {
        let (turn, scale) = (Mat3A::from_quat(self.rotation), self.scale);
        let matrix3 = Mat3A::from_cols(turn.x_axis * scale.x, turn.y_axis * scale.y, turn.z_axis * scale.z);
        Affine3A { matrix3, translation: self.position }
    }
}

/// A gait is sampled on top of the rest pose, so it needs no track that only repeats that.
fn bake_gait(clip: &ExportedClip, rest: &[Local]) -> FlatClip {
    let mut clip = FlatClip::new(clip, |_| true);
    clip.positions.drop_constants(|joint| rest[joint].position);
    clip.rotations.drop_constants(|joint| rest[joint].rotation);
    clip.scales.drop_constants(|joint| rest[joint].scale);
    clip
}

fn bake_additive(clip: &ExportedClip) -> FlatClip {
    let mut clip = FlatClip::new(clip, |_| true);
    clip.positions.make_additive(|reference, position| position - reference);
    clip.rotations.make_additive(|reference, rotation| reference.inverse() * rotation);
    clip.scales.make_additive(|reference, scale| scale / reference);
    clip
}

#[inline]
fn sample(clip: &FlatClip, time: f32, pose: &mut [Local]) {
    let cursor = clip.cursor(time);
    clip.positions.sample(cursor, |joint, position| pose[joint].position = position);
    clip.rotations.sample(cursor, |joint, rotation| pose[joint].rotation = rotation);
    clip.scales.sample(cursor, |joint, scale| pose[joint].scale = scale);
}

#[inline]
fn mix(pose: &mut [Local], other: &[Local], weight: f32) {
    for (local, other) in pose.iter_mut().zip(other) {
        local.position = local.position.lerp(other.position, weight);
        local.rotation = local.rotation.lerp(other.rotation, weight);
        local.scale = local.scale.lerp(other.scale, weight);
    }
}

#[inline]
fn draw_over(clip: &FlatClip, time: f32, weight: f32, pose: &mut [Local]) {
    let cursor = clip.cursor(time);
    clip.positions.sample(cursor, |joint, to| pose[joint].position = pose[joint].position.lerp(to, weight));
    clip.rotations.sample(cursor, |joint, to| pose[joint].rotation = fast_slerp(pose[joint].rotation, to, weight));
    clip.scales.sample(cursor, |joint, to| pose[joint].scale = pose[joint].scale.lerp(to, weight));
}

#[inline]
fn add(clip: &FlatClip, time: f32, weight: f32, pose: &mut [Local]) {
    let cursor = clip.cursor(time);
    clip.positions.sample(cursor, |joint, offset| pose[joint].position += offset * weight);
    clip.rotations.sample(cursor, |joint, turn| pose[joint].rotation *= fast_slerp(Quat::IDENTITY, turn, weight));
    clip.scales.sample(cursor, |joint, factor| pose[joint].scale *= Vec3A::ONE.lerp(factor, weight));
}

/// A slerp without trigonometry for turns of up to a right angle: a normalised lerp whose `t` is corrected
/// by the first terms of the series of their difference.
#[inline]
fn fast_slerp(from: Quat, to: Quat, t: f32) -> Quat {
    let gap = 1.0 - from.dot(to);
    if gap > 0.3 {
        return from.slerp(to, t);
    }
    let t = t + t * (t - 0.5) * (t - 1.0) * gap * (2.0 / 3.0 + 0.177 * gap);
    Quat::from_vec4(Vec4::from(from).lerp(to.into(), t).normalize())
}
