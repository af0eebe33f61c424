//! Reading how the joints of one instance move, from two local poses a moment apart.

use alloc::boxed::Box;

use glam::Vec3;

use super::batch::Reader;
use super::instances::Instances;
use super::local::{BLANK, set_channel, transform_of};
use super::reading::matrix_of;
use super::solvers::Moment;
use crate::channel::{Channel, Raw, pad};
use crate::math::{GlobalTransform, quat};
use crate::simd::{SimdLevel, dispatch};
use crate::solver::JointVelocity;
use crate::support::Flicks;

impl Instances {
    /// Takes in each channel of each joint, with its value now and `gap` later.
    pub(crate) fn read_motion(
        &mut self,
        index: u32,
        cells: impl Iterator<Item = (usize, Channel, [Raw; 2])>,
        gap: Flicks,
    ) {
        let (instance, reader) = (&self.slots[index as usize].instance, &mut self.reader);
        let len = instance.as_ref().map_or(0, |instance| instance.rig.0.rest.len());
        reader.rows.resize(len, BLANK);
        reader.near.resize(len, BLANK);
        reader.gap = gap;
        for (joint, channel, [now, near]) in cells {
            set_channel(&mut reader.rows, joint, channel, now);
            set_channel(&mut reader.near, joint, channel, near);
        }
    }

    /// Puts the overrides on both poses. For the later one, each has moved on at its own velocity.
    pub(crate) fn override_motion(&mut self, index: u32, level: SimdLevel) {
        let Some(instance) = &self.slots[index as usize].instance else { return };
        let Reader { stages, rows, near, gap, .. } = &mut self.reader;
        // Only spring bones ask for the time.
        let moment = Moment { tick: 0, now: Flicks::ZERO };
        for (rows, seconds) in [(rows, 0.0), (near, gap.seconds() as f32)] {
            let mut controls = instance.controls.as_ref().map(|own| Box::new(own.overrides_after(seconds)));
            dispatch!(level, s => stages.solve_alone(s, instance, &mut controls, moment, rows));
        }
    }

    /// The values in both poses, for a channel that an override can change.
    pub(crate) fn read_cell(&self, joint: usize, channel: Channel) -> Option<[Raw; 2]> {
        let locals = [&self.reader.rows, &self.reader.near].map(|rows| transform_of(rows, joint));
        match channel {
            Channel::Position => Some(locals.map(|local| pad(local.position.to_array()))),
            Channel::Rotation => Some(locals.map(|local| local.rotation.to_array())),
            _ => None,
        }
    }

    /// The velocity of a joint between both poses, under a placement that stands still.
    pub(crate) fn read_velocity(&mut self, index: u32, joint: usize) -> JointVelocity {
        let Reader { rows, near, gap, path, .. } = &mut self.reader;
        let Some(instance) = self.slots[index as usize].instance.as_ref().filter(|_| !gap.is_zero()) else {
            return JointVelocity::ZERO;
        };
        // Far from the world's origin, the translation would drown so small a step.
        let (rig, root) = (
            &*instance.rig.0,
            GlobalTransform::from_rows(instance.placement.to_rows().map(|[x, y, z, _]| [x, y, z, 0.0])),
        );
        let [now, later] = [rows, near].map(|rows| matrix_of(rig, rows, joint, root, path));
        if now == later {
            return JointVelocity::ZERO;
        }
        let turn = quat::mul(later.rotation().into(), quat::conjugate(now.rotation().into()));
        let [linear, angular] = [later.translation() - now.translation(), quat::log(turn).into()]
            .map(|step| step / gap.seconds() as f32)
            .map(|velocity| if velocity.is_finite() { velocity } else { Vec3::ZERO });
        JointVelocity { linear, angular }
    }
}
