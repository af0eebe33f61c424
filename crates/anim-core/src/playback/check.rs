//! Checking a motion against its subject, before anything is changed.

use alloc::boxed::Box;

use super::state::Playback;
use crate::asset::{JointMask, Rig, SignalMask, joints_reached};
use crate::error::{Error, Result, index_below};
use crate::layer::{Details, Layer, LayerEntry, Source, state};
use crate::motion::{Blend, Content, Ease, Motion, Part};
use crate::support::{Flicks, Subject};

/// A layer that has passed every check.
pub(super) struct Checked {
    pub(super) layer: Layer,
    /// Its entry, unless it is a sequence.
    pub(super) entry: LayerEntry,
    pub(super) tag: u64,
    pub(super) fade_in: Option<Flicks>,
    /// For a lamp: its signal and its mask.
    pub(super) lamp: Option<(u32, SignalMask)>,
}

impl Playback {
    pub(super) fn check(&self, subject: Subject, Motion { content, options }: Motion) -> Result<Checked> {
        let owner = self.stacks.owner(subject)?;
        self.layers.check_room()?;
        let (mut content, mut lamp, mut clock) = (content?, None, 0);
        if let Content::Lamp(_, signal, mask) = content {
            if !options.is_untimed() {
                return Err(Error::Misfit { why: "a lamp takes its time from its signal" });
            }
            let signal = self.signals.slab.find(signal)?;
            (lamp, clock) = (Some((signal, mask)), self.signals.slab[signal].clock);
        }
        if let Some(blend) = options.blend {
            content.parts_mut().try_for_each(|part| part.set_blend(blend))?;
        }
        match self.stacks.rig(owner) {
            Some(rig) => check_on_rig(&content, options.mask.as_ref(), rig)?,
            None => check_on_target(&content, options.mask.as_ref())?,
        }
        let (duration, end) = (content.duration(), options.end.unwrap_or_else(|| content.end()));
        let pace = options.pace(duration)?;
        let clock = options.clock.map_or(Ok(clock), |clock| self.clocks.find(clock))?;
        let fade_in = options.fade_in.map(|seconds| Flicks::duration("the length of a fade", seconds)).transpose()?;

        let (entry, source) = match content {
            Content::Part(part) | Content::Lamp(part, ..) => match part.ease() {
                Some(ease @ Ease::Bezier(..)) => (LayerEntry::of_part(&part), Source::Bezier(ease.control_points())),
                _ => (LayerEntry::of_part(&part), Source::Entries),
            },
            Content::Steps(steps) => (LayerEntry::new(0), Source::Sequence { steps, started: 0 }),
            Content::Clip(clip) => {
                let blend = options.blend.unwrap_or(if clip.0.additive { Blend::Additive } else { Blend::Mix });
                (LayerEntry::of_clip(&clip, blend), Source::Clip(clip))
            }
        };
        let is_plain = matches!(source, Source::Entries) && options.mask.is_none();
        let now = self.clocks.now(clock);
        let mut layer = Layer {
            anchor: now + pace.delay,
            position: pace.position,
            duration,
            details: (!is_plain).then(|| Box::new(Details { source, mask: options.mask, fade: None })),
            legs: pace.timeline.legs,
            speed: if pace.speed == 0.0 { 1.0 } else { pace.speed },
            weight: options.weight,
            owner,
            serial: self.plays,
            clock,
            state: state::UNPLAYED,
            end,
        };
        layer.set(state::PING_PONG, pace.timeline.ping_pong);
        layer.freeze(now, state::HALTED, pace.speed == 0.0);
        if let Some((signal, mask)) = lamp {
            let on = self.signals.slab[signal].shown.intersects(mask);
            layer.set(state::LAMP, true);
            layer.restart(now, if on { duration } else { Flicks::ZERO }, if on { 1.0 } else { -1.0 });
        }
        Ok(Checked { layer, entry, tag: options.tag, fade_in, lamp })
    }
}

fn check_on_target(content: &Content, mask: Option<&JointMask>) -> Result<()> {
    match content {
        _ if mask.is_some() => Err(Error::Misfit { why: "a joint mask needs a rig instance, not a single target" }),
        Content::Clip(clip) if clip.0.joint_count() > 1 => {
            Err(Error::Misfit { why: "the clip animates several joints, and a target is one" })
        }
        _ => Ok(()),
    }
}

fn check_on_rig(content: &Content, mask: Option<&JointMask>, rig: &Rig) -> Result<()> {
    if mask.is_some_and(|mask| mask.joint_count != rig.joint_count()) {
        return Err(Error::Misfit { why: "the mask has another number of joints than the rig" });
    }
    if let Content::Clip(clip) = content {
        return clip.0.check_fit(rig);
    }
    for index in content.parts().filter_map(Part::float) {
        for joint in joints_reached(rig, mask) {
            index_below("float", index.into(), rig.joints()[joint].floats.len())?;
        }
    }
    Ok(())
}
