//! One copy of a rig.

use alloc::boxed::Box;

use super::attributes::JointAttributes;
use super::history::History;
use super::solvers::Controls;
use super::space::Space;
use crate::asset::{JointBlocks, JointLod, Rig, TransformBlock};
use crate::channel::{Channels, by_width};
use crate::eval::{Frame, Samples, commit, sample_joints};
use crate::layer::{Header, MOVING, RigStack};
use crate::math::{Color, GlobalTransform};
use crate::simd::dispatch;
use crate::support::{InstanceId, clone_in_place};
use crate::time::{Clocks, UpdatePhase};

#[derive(Debug)]
pub(crate) struct Instance {
    pub(super) id: InstanceId,
    pub(crate) rig: Rig,
    pub(crate) stack: RigStack,
    pub(crate) placement: GlobalTransform,
    pub(crate) phase: UpdatePhase,
    /// Its own bases, once a layer has committed to them. Until then they are the rig's rest pose.
    pub(super) base: Option<Box<JointBlocks>>,
    /// What it shows beside matrices, once a layer has carried any of it.
    pub(super) attributes: Option<Box<JointAttributes>>,
    /// Its overrides and solvers, while it has any.
    pub(super) controls: Option<Box<Controls>>,
    /// The local pose of its last turn, at a rate that follows the placement between turns. Otherwise empty.
    pub(super) held_pose: Box<[TransformBlock]>,
    /// The joints that are animated, unless all are.
    pub(crate) lod: Option<JointLod>,
    pub(crate) space: Space,
    /// What it showed a frame ago, if the host has asked for that.
    pub(super) history: Option<Box<History>>,
    /// Its palettes have moved in their buffer since the latest pose.
    pub(super) relocated: bool,
    /// Its stack has changed since the latest pose.
    pub(super) edited: bool,
    /// So has its placement.
    pub(super) moved: bool,
    /// It is owed a turn, whatever its rate.
    pub(crate) forced: bool,
    /// It has never been evaluated.
    pub(super) new: bool,
    /// The tick on which its output last changed.
    pub(super) changed_on: Option<u64>,
    /// Its output has changed since the host last marked it as read.
    pub(super) unread: bool,
}

clone_in_place!(Instance {
    id,
    rig,
    stack,
    placement,
    phase,
    base,
    attributes,
    controls,
    held_pose,
    lod,
    space,
    history,
    relocated,
    edited,
    moved,
    forced,
    new,
    changed_on,
    unread
});

impl Instance {
    pub(super) fn new(id: InstanceId, rig: &Rig) -> Self {
        Self {
            id,
            rig: rig.clone(),
            stack: RigStack::default(),
            placement: GlobalTransform::IDENTITY,
            phase: UpdatePhase::ALWAYS,
            base: None,
            attributes: None,
            controls: None,
            held_pose: Box::default(),
            lod: None,
            space: Space::World,
            history: None,
            relocated: false,
            edited: true,
            moved: false,
            forced: true,
            new: true,
            changed_on: None,
            unread: false,
        }
    }

    #[inline]
    pub(crate) fn base(&self) -> &JointBlocks {
        self.base.as_deref().unwrap_or(&self.rig.0.rest)
    }

    /// What its root joints hang under.
    #[inline]
    pub(super) fn root(&self) -> &GlobalTransform {
        match self.space {
            Space::World => &self.placement,
            Space::Model => &GlobalTransform::IDENTITY,
        }
    }

    /// What its layers give now, if that has been worked out ahead of the pose.
    #[inline(always)]
    pub(super) fn sample(&self, frame: &Frame<'_>) -> Option<&[TransformBlock]> {
        let controls = self.controls.as_ref()?;
        (!self.edited && controls.sampled_at == Some(frame.clocks.real)).then_some(&controls.sample)
    }

    /// Its stack, to change.
    #[inline]
    pub(crate) fn edit(&mut self) -> &mut RigStack {
        self.edited = true;
        &mut self.stack
    }

    #[inline]
    pub(super) fn note_change(&mut self, tick: u64) {
        (self.changed_on, self.unread) = (Some(tick), true);
    }

    /// Whether the next pose must evaluate any colour, visibility or float.
    #[inline(always)]
    pub(super) fn drives_attributes(&self) -> bool {
        self.attributes.as_ref().is_some_and(|attributes| !attributes.driven.is_empty())
    }

    /// Makes room for the output of a layer that carries these channels.
    pub(crate) fn expect(&mut self, channels: Channels) {
        let channels = channels & !Channels::TRANSFORM;
        if !channels.is_empty() {
            self.attributes.get_or_insert_with(|| Box::new(JointAttributes::at_rest(&self.rig.0))).driven |= channels;
        }
    }

    /// The [bits](Clocks::bit) of the clocks of its moving layers, and the main one if it has spring bones.
    pub(super) fn moving_clocks(&mut self) -> u64 {
        let mut clocks =
            if self.controls.as_ref().is_some_and(|controls| controls.swings()) { Clocks::bit(0) } else { 0 };
        for entry in &mut self.stack.0 {
            entry.edit_entries(|_, lane| {
                let header = lane.header();
                clocks |= if header.has(MOVING) { Clocks::bit(header.clock) } else { 0 };
            });
        }
        clocks
    }

    /// Folds the entries that are marked to commit into the bases. No host writes those, so it need not wait.
    pub(crate) fn commit(&mut self, slot: u32, samples: &mut Samples, frame: &Frame<'_>) {
        let base = self.base.get_or_insert_with(|| Box::new(self.rig.0.rest.clone()));
        let is_own = |header: &Header| header.layer == slot;
        let kinds = self.stack.0.iter().map(|entry| &entry.header).filter(|header| is_own(header));
        let kinds = kinds.fold(Channels::NONE, |all, header| all | header.channels());
        samples.packets.clear();
        dispatch!(frame.level, s => for (channel, blocks) in self.rig.0.rest.runs(kinds) {
            for block in blocks {
                by_width!(channel, N => {
                    sample_joints::<_, N>(s, &self.stack, is_own, block, channel, frame, samples);
                    commit::<_, N>(s, channel.algebra(), samples.as_slice(), u8::MAX, base.block_mut(channel, block));
                });
            }
        });
    }

    pub(crate) fn color(&self, joint: usize) -> Color {
        self.attributes
            .as_ref()
            .map_or_else(|| self.rig.joints()[joint].rest_color(), |attributes| attributes.colors[joint])
    }

    pub(crate) fn is_shown(&self, joint: usize) -> bool {
        self.attributes.as_ref().map_or(&self.rig.0.shown, |attributes| &attributes.shown)[joint]
    }

    pub(crate) fn floats(&self, joint: usize) -> &[f32] {
        let (starts, rest) = (&self.rig.0.float_starts, self.rig.joints()[joint].rest_floats());
        self.attributes.as_ref().map_or(rest, |attributes| &attributes.floats[starts[joint]..starts[joint + 1]])
    }
}
