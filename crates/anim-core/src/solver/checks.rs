//! What the descriptions check in common.
//!
//! Instances whose solvers compare equal run side by side on the numbers of one of them. So each checked
//! number loses the sign of a zero, the one difference that a comparison does not see.

use alloc::boxed::Box;
use alloc::format;
use core::f32::consts::PI;
use core::iter::successors;

use crate::asset::Rig;
use crate::error::{Error, Result, finite, in_range, index_below};

pub(super) fn vector(what: &'static str, vector: [f32; 3]) -> Result<[f32; 3]> {
    finite(what, &vector)?;
    Ok(vector.map(|part| part + 0.0))
}

/// An axis of any length, as a unit vector.
pub(super) fn axis(what: &'static str, axis: [f32; 3]) -> Result<[f32; 3]> {
    let [x, y, z] = vector(what, axis)?.map(f64::from);
    let length = libm::sqrt(x * x + y * y + z * z);
    if length == 0.0 {
        return Err(Error::ZeroRotation { what });
    }
    Ok([x, y, z].map(|part| (part / length) as f32 + 0.0))
}

pub(crate) fn share(what: &'static str, value: f32) -> Result<f32> {
    if !(0.0..=1.0).contains(&value) {
        in_range(what, value.into(), false, "from 0 to 1")?;
    }
    Ok(value + 0.0)
}

pub(super) fn distance(what: &'static str, value: f32) -> Result<f32> {
    in_range(what, value.into(), value >= 0.0, "0 or more").map(|()| value + 0.0)
}

/// Half the opening of a cone.
pub(super) fn cone(what: &'static str, radians: f32) -> Result<f32> {
    in_range(what, radians.into(), (0.0..=PI).contains(&radians), "from 0 to pi radians").map(|()| radians + 0.0)
}

/// The parent of a joint, its parent, and so on.
pub(super) fn ancestors(rig: &Rig, joint: usize) -> impl Iterator<Item = usize> {
    successors(rig.joints()[joint].parent_index(), |&joint| rig.joints()[joint].parent_index())
}

pub(crate) fn depth(rig: &Rig, joint: usize) -> usize {
    ancestors(rig, joint).count()
}

/// What an error calls a joint.
pub(super) fn label(rig: &Rig, joint: usize) -> Box<str> {
    match rig.joints()[joint].name() {
        "" => format!("#{joint}").into(),
        name => name.into(),
    }
}

/// Refuses a list in which some joint does not exist, or is not below the one before it.
pub(super) fn line_of_descent(rig: &Rig, joints: &[usize]) -> Result<()> {
    joints.iter().try_for_each(|&joint| index_below("joint", joint, rig.joint_count()))?;
    match joints.windows(2).find(|pair| !ancestors(rig, pair[1]).any(|joint| joint == pair[0])) {
        Some(pair) => Err(Error::NotBelow { joint: label(rig, pair[1]), ancestor: label(rig, pair[0]) }),
        None => Ok(()),
    }
}
