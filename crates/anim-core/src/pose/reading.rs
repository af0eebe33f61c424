//! Reading the joints of one instance between poses. It goes through the stages of a pose, and stores no output.

use alloc::vec::Vec;
use core::iter::successors;
use core::mem::take;

use glam::Vec3;

use super::batch::Reader;
use super::instances::Instances;
use super::local::transform_of;
use super::prefetch::prefetch_inputs;
use super::solvers::Moment;
use crate::asset::{Joint, RigData, TransformBlock};
use crate::eval::Frame;
use crate::math::{GlobalTransform, Transform};
use crate::simd::dispatch;

/// Which of the poses of an instance is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    /// What the layers give.
    Animated,
    /// With the overrides and the solvers.
    Final,
    /// What the layers give now and a moment away, from [`Instances::read_motion`].
    Motion,
}

impl Instances {
    /// Works out one pose of an instance, for [`read_local`](Self::read_local) and [`read_matrix`](Self::read_matrix).
    pub(crate) fn read(&mut self, index: u32, reading: Reading, frame: &Frame<'_>, tick: u64) {
        let Some(instance) = &mut self.slots[index as usize].instance else { return };
        let Reader { stages, rows, .. } = &mut self.reader;
        dispatch!(frame.level, s => {
            stages.animate_alone(s, instance, frame, rows);
            if reading == Reading::Final && instance.controls.is_some() {
                let mut controls = instance.controls.take();
                stages.solve_alone(s, instance, &mut controls, Moment { tick, now: frame.clocks.now(0) }, rows);
                instance.controls = controls;
            }
        });
    }

    pub(crate) fn read_local(&self, joint: usize) -> Transform {
        transform_of(&self.reader.rows, joint)
    }

    pub(crate) fn read_matrix(&mut self, index: u32, joint: usize, root: GlobalTransform) -> GlobalTransform {
        let Some(instance) = &self.slots[index as usize].instance else { return root };
        matrix_of(&instance.rig.0, &self.reader.rows, joint, root, &mut self.reader.path)
    }

    /// Where the layers put a joint in the world. The sample that this takes serves the next pose too.
    #[inline]
    pub(crate) fn animated_position(&mut self, index: u32, joint: usize, frame: &Frame<'_>) -> Vec3 {
        if self.instance(index).sample(frame).is_none() {
            self.take_sample(index as usize, frame);
        }
        let instance = self.instance(index);
        let (rig, Some(controls)) = (&*instance.rig.0, &instance.controls) else { return Vec3::ZERO };
        let in_model = lineage(rig, joint).fold(Vec3::ZERO, |point, joint| {
            let local = transform_of(&controls.sample, joint);
            written_matrix(&rig.joints[joint], &local).map_or_else(|| local * point, |matrix| *matrix * point)
        });
        instance.placement * in_model
    }

    /// Evaluates the layers ahead of the pose.
    #[inline(never)]
    fn take_sample(&mut self, index: usize, frame: &Frame<'_>) {
        // A host that reads the ankles of a crowd mostly goes through it in the order in which it was spawned.
        prefetch_inputs(&self.slots, index, 1, frame);
        let (Some(instance), stages) = (&mut self.slots[index].instance, &mut self.reader.stages) else { return };
        self.states[index].take_edits(instance);
        let Some(controls) = &mut instance.controls else { return };
        controls.prefetch_grounds();
        let mut sample = take(&mut controls.sample);
        let is_sound = dispatch!(frame.level, s => stages.animate_alone(s, instance, frame, &mut sample));
        if let Some(controls) = &mut instance.controls {
            // A sample with a fault is taken again by the pose, which reports it.
            (controls.sample, controls.sampled_at) = (sample, is_sound.then_some(frame.clocks.real));
        }
    }
}

/// The matrix of a joint of a local pose under `root`. It is multiplied from the top down, which gives the bits of a pose.
pub(super) fn matrix_of(
    rig: &RigData,
    rows: &[TransformBlock],
    joint: usize,
    root: GlobalTransform,
    path: &mut Vec<usize>,
) -> GlobalTransform {
    path.clear();
    path.extend(lineage(rig, joint));
    path.iter().rev().fold(root, |parent, &joint| {
        let local = transform_of(rows, joint);
        parent * written_matrix(&rig.joints[joint], &local).copied().unwrap_or_else(|| local.into())
    })
}

/// A joint, its parent, and so on.
#[inline]
fn lineage(rig: &RigData, joint: usize) -> impl Iterator<Item = usize> {
    successors(Some(joint), |&joint| rig.joints[joint].parent_index())
}

/// The matrix that a joint was given, shear included, while it is at rest.
#[inline]
fn written_matrix<'a>(joint: &'a Joint, local: &Transform) -> Option<&'a GlobalTransform> {
    joint.matrix.as_ref().filter(|_| *local == joint.rest_transform())
}
