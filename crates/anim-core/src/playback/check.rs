//! Checking a motion against its subject, before anything is changed.

use alloc::boxed::Box;
use alloc::vec;

use super::resuming::{check_resumed, place_resumed};
use super::state::Playback;
use crate::asset::{Clip, JointMask, Rig, SignalMask, joints_reached};
use crate::error::{MisfitKind, Result, index_below};
use crate::layer::{Details, Layer, LayerEntry, Membership, Owner, SequenceState, Shape, Source, state};
use crate::motion::{Blend, Content, Ease, End, LayerState, Motion, Part, Timeline};
use crate::support::Flicks;

/// Where a motion is played: on a subject, and there in a group or in none.
#[derive(Clone, Copy)]
pub(crate) struct Destination {
    pub(super) owner: Owner,
    pub(super) group: Option<u32>,
}

/// A layer that has passed every check.
pub(super) struct Checked {
    pub(super) layer: Layer,
    /// Its entry. For a sequence, just the flags that all its steps get.
    pub(super) entry: LayerEntry,
    pub(super) tag: u64,
    pub(super) fade_in: Option<Flicks>,
    pub(super) unless_playing: bool,
    /// For a lamp: its signal and its mask.
    pub(super) lamp: Option<(u32, SignalMask)>,
    pub(super) resumed: Option<Box<LayerState>>,
}

impl Playback {
    /// It takes from the motion what the layer keeps.
    #[inline(always)]
    pub(super) fn check(&self, to: Destination, Motion { content, options }: &mut Motion) -> Result<Checked> {
        let Destination { owner, group } = to;
        self.layers.check_room()?;
        let (content, mut lamp, mut clock) = (content.as_mut().map_err(|error| error.clone())?, None, 0);
        if let Content::Lamp(_, signal, mask) = *content {
            if !options.is_untimed() {
                return Err(MisfitKind::WrongKindOfLayer.error("a lamp takes its time from its signal"));
            }
            let signal = self.signals.slab.find(signal)?;
            (lamp, clock) = (Some((signal, mask)), self.signals.slab[signal].clock);
        }
        content.adapt(options)?;
        options.resumed.as_ref().map_or(Ok(()), |resumed| check_resumed(resumed, content))?;
        self.check_mask(owner, options.mask.as_ref())?;
        match self.stacks.rig(owner) {
            Some(rig) => check_on_rig(content, options.mask.as_ref(), rig)?,
            None if !content.has_clips() => {}
            None => content.clips().try_for_each(check_on_target)?,
        }
        let duration = content.duration();
        let pace = options.pace(duration)?;
        let (end, tail) = match options.fade_out {
            Some(seconds) => (End::Release, check_tail(seconds, options.end, pace.timeline)?),
            None => (options.end.unwrap_or_else(|| content.end()), Flicks::ZERO),
        };
        let end = if group.is_some() { check_member(content, end, options.end)? } else { end };
        if options.unless_playing && !matches!(content, Content::Clip(_)) {
            return Err(MisfitKind::Options
                .error("only a clip can be played unless it is playing: keep the layer of any other motion"));
        }
        let clock = options.clock.map_or(Ok(clock), |clock| self.clocks.find(clock))?;
        let fade_in = options.fade_in.map(|seconds| Flicks::duration("the length of a fade", seconds)).transpose()?;
        let footprint = options.restarts.then(|| content.footprint());

        let (entry, source) = match &*content {
            Content::Part(part) | Content::Lamp(part, ..) => {
                let source = match part.ease() {
                    _ if part.is_counted() => Source::Counted(Box::new(*part)),
                    Some(ease @ Ease::Bezier(..)) => Source::Bezier(ease.control_points()),
                    _ => Source::Entries,
                };
                (LayerEntry::of_part(part), source)
            }
            Content::Steps(score) => {
                let sequence = SequenceState::new(score.clone(), options.mask.as_ref().is_some_and(JointMask::is_soft));
                (LayerEntry::new(Shape::WAIT), Source::Sequence(Box::new(sequence)))
            }
            Content::Clip(excerpt) => {
                let clip = &excerpt.clip;
                let adds = clip.0.additive && !self.is_additive_group(group);
                let entry =
                    LayerEntry::of_clip(clip, options.blend.unwrap_or(if adds { Blend::Additive } else { Blend::Mix }));
                let open = vec![false; clip.0.windows.len()].into();
                (entry, Source::Clip(excerpt.clone(), open))
            }
        };
        let (holds_start, mask) = (options.holds_start, options.mask.take());
        let has_options = mask.is_some() || !tail.is_zero() || group.is_some() || holds_start || footprint.is_some();
        let is_plain = matches!(source, Source::Entries) && !has_options;
        let group = group.map(|group| Membership { group, is_muted: self.layers[group].weight == 0.0 });
        let now = self.clocks.now(clock);
        let mut layer = Layer {
            anchor: now + pace.delay,
            position: pace.position,
            duration,
            details: if is_plain {
                None
            } else {
                Some(Box::new(Details { source, mask, tail, group, holds_start, footprint, ..Details::default() }))
            },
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
            self.start_lamp(&mut layer, signal, mask);
        }
        if let Some(resumed) = &options.resumed {
            place_resumed(&mut layer, now, resumed);
        }
        let (tag, unless_playing, resumed) = (options.tag, options.unless_playing, options.resumed.take());
        Ok(Checked { layer, entry, tag, fade_in, unless_playing, lamp, resumed })
    }

    /// A layer of the crate's own making, as the newest.
    pub(super) fn plain(&self, layer: Layer, entry: LayerEntry) -> Checked {
        let layer = Layer { serial: self.plays, ..layer };
        Checked { layer, entry, tag: 0, fade_in: None, unless_playing: false, lamp: None, resumed: None }
    }

    /// Whether a clip can play on a subject.
    pub(crate) fn check_clip(&self, owner: Owner, clip: &Clip) -> Result<()> {
        self.stacks.rig(owner).map_or_else(|| check_on_target(clip), |rig| clip.0.check_fit(rig))
    }

    pub(super) fn is_additive_group(&self, group: Option<u32>) -> bool {
        group.is_some_and(|group| matches!(self.layers[group].source(), Source::Group(Blend::Additive)))
    }

    pub(super) fn check_mask(&self, owner: Owner, mask: Option<&JointMask>) -> Result<()> {
        match (mask, self.stacks.rig(owner)) {
            (Some(_), None) => {
                Err(MisfitKind::NeedsRig.error("a joint mask needs a rig instance, not a single target"))
            }
            (Some(mask), Some(rig)) if mask.joint_count as usize != rig.joint_count() => {
                Err(MisfitKind::OtherRig.error("the mask has another number of joints than the rig"))
            }
            _ => Ok(()),
        }
    }
}

/// How much of its time a layer fades itself out over.
fn check_tail(seconds: f64, end: Option<End>, timeline: Timeline) -> Result<Flicks> {
    let length = Flicks::duration("the length of a fade", seconds)?;
    match (timeline.total(), end) {
        (None, _) => Err(MisfitKind::Endless.error("a motion without end cannot fade out at its end")),
        (_, Some(End::Hold | End::Commit)) => {
            Err(MisfitKind::Options.error("a motion that fades out at its end cannot hold or commit"))
        }
        (Some(total), _) => Ok(length.min(total)),
    }
}

/// The end of a layer in a group, which has no base of its own to start from or to commit to.
fn check_member(content: &Content, end: End, asked: Option<End>) -> Result<End> {
    let commits = match content {
        Content::Steps(score) => score.leaf_steps().any(|step| step.at_end == End::Commit),
        _ => content.end() == End::Commit,
    };
    if asked.map_or(commits, |end| end == End::Commit) || content.parts().any(|part| part.captures() || part.takes_over)
    {
        return Err(MisfitKind::Blend
            .error("a motion that starts from the current value, takes over or commits cannot be in a layer group"));
    }
    // A sequence commits by default, even where none of its steps does.
    Ok(if end == End::Commit { End::Release } else { end })
}

fn check_on_target(clip: &Clip) -> Result<()> {
    if clip.0.layout.joint_count > 1 {
        return Err(MisfitKind::NeedsRig.error("the clip animates several joints, and a target is one"));
    }
    Ok(())
}

fn check_on_rig(content: &Content, mask: Option<&JointMask>, rig: &Rig) -> Result<()> {
    content.clips().try_for_each(|clip| clip.0.check_fit(rig))?;
    for index in content.parts().filter_map(Part::float) {
        for joint in joints_reached(rig, mask) {
            index_below("float", index.into(), rig.joints()[joint].floats.len())?;
        }
    }
    Ok(())
}
