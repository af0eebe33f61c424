//! Checking a motion against its subject, and putting its lanes in place.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Animator;
use crate::advance::{Extra, Fade, Layer, Owner, Subject, state};
use crate::asset::{Clip, JointMask, Rig};
use crate::channel::{Channel, Channels};
use crate::error::{Error, Result, index_below};
use crate::motion::{Blend, End, Motion, Source};
use crate::propagate::Home;
use crate::signal::SignalMask;
use crate::simd::LANES;
use crate::stack::{ADDITIVE, Body, CAPTURES, CHAINED, CHANNELS, CLIP, Entry, Lane, MIX, PENDING, TAKES_OVER, word};
use crate::support::{Handle, LayerId, flicks};

/// A layer that has passed every check.
struct Checked {
    layer: Layer,
    /// Its lane, unless it is a sequence.
    lane: Lane,
    tag: u64,
    fade_in: Option<i64>,
    /// For a lamp: its signal and its mask.
    lamp: Option<(u32, SignalMask)>,
}

/// A fade that has fallen this low is dropped when it is interrupted, so that cross-fading on every tick stays bounded.
const NEGLIGIBLE: f32 = 1e-7;

impl Animator {
    /// Adds a layer to the stack of a target or an instance. It shows at the next apply or pose.
    ///
    /// Playing on a channel that is Off, or that the target lacks, is no error: see
    /// [`masked_channels`](Self::masked_channels).
    pub fn play(&mut self, subject: impl Into<Subject>, motion: impl Into<Motion>) -> Result<LayerId> {
        self.play_motion(subject.into(), motion.into())
    }

    /// Fades a motion in as a Mix layer, while the subject's other Mix layers fade out and end.
    ///
    /// Their total weight stays what it was, and another cross-fade may cut in at any time without a
    /// jump. Override and Additive layers play on.
    pub fn cross_fade(
        &mut self,
        subject: impl Into<Subject>,
        motion: impl Into<Motion>,
        seconds: impl Into<f64>,
    ) -> Result<LayerId> {
        let mut motion = motion.into();
        if motion.options.blend.is_some_and(|blend| blend != Blend::Mix) || motion.is_additive() {
            return Err(Error::Misfit {
                why: "a cross-fade is between Mix layers: fade other layers in and out one by one",
            });
        }
        (motion.options.blend, motion.options.fade_in) = (Some(Blend::Mix), Some(seconds.into()));
        self.cross_fade_to(subject.into(), motion)
    }

    fn play_motion(&mut self, subject: Subject, motion: Motion) -> Result<LayerId> {
        let checked = self.check(subject, motion)?;
        self.add_layer(checked)
    }

    fn cross_fade_to(&mut self, subject: Subject, motion: Motion) -> Result<LayerId> {
        let checked = self.check(subject, motion)?;
        let (layer, length) = (&checked.layer, checked.fade_in.unwrap_or(0));
        let (clock, start) = (layer.clock, self.clocks.now(layer.clock) - layer.elapsed(self.clocks.now(layer.clock)));
        while let Some(old) = self.next_of_own(layer.owner, |this, header| {
            let fade = this.layers[header.layer].fade();
            header.has(MIX)
                && fade.is_none_or(|fade| {
                    (fade.out, fade.clock, fade.start, fade.end) != (true, clock, start, start + length)
                })
        }) {
            let from = self.layers[old].fade_factor(&self.clocks);
            if from < NEGLIGIBLE {
                self.interrupt(old, self.clocks.real);
            } else {
                self.set_fade(old, Some(Fade { from, out: true, clock, start, end: start + length }));
                self.refresh(old);
            }
        }
        self.add_layer(checked)
    }

    fn check(&self, subject: Subject, Motion { source, options }: Motion) -> Result<Checked> {
        let owner = self.stores.owner(subject)?;
        self.layers.check_room()?;
        let (mut extra, mut lamp, mut clock) = (Extra { mask: options.mask.clone(), ..Extra::default() }, None, 0);
        let (mut lane, duration, end) = match source? {
            Source::Part(part) => {
                extra.bezier = part.bezier;
                (part.lane, part.duration, part.end)
            }
            Source::Lamp(part, signal, mask) => {
                if !options.is_untimed() {
                    return Err(Error::Misfit { why: "a lamp takes its time from its signal" });
                }
                let signal = self.signals.slab.find(signal)?;
                (lamp, clock) = (Some((signal, mask)), self.signals.slab[signal].clock);
                (part.lane, part.duration, part.end)
            }
            Source::Steps(steps) => {
                let holds = steps.iter().any(|step| step.part.end == End::Hold);
                let duration = steps.iter().fold(0, |end, step| step.end.max(end));
                extra.steps = steps;
                (Lane::new(0), duration, if holds { End::Hold } else { End::Commit })
            }
            Source::Clip(clip) => {
                let lane =
                    Lane::new(CLIP | u32::from(clip.0.channels.0) | if clip.0.additive { ADDITIVE } else { MIX });
                (lane, extra.clip.insert(clip).0.duration, End::Hold)
            }
        };
        if let Some(blend) = options.blend {
            extra
                .steps
                .iter_mut()
                .map(|step| &mut step.part.lane)
                .chain([&mut lane])
                .try_for_each(|lane| blend.impose(lane))?;
        }
        self.check_fit(owner, &lane, &extra)?;
        let playback = options.playback(duration)?;
        let clock = options.clock.map_or(Ok(clock), |clock| self.clocks.find(clock))?;
        let fade_in = options.fade_in.map(|seconds| flicks::duration("the length of a fade", seconds)).transpose()?;
        let plain = extra.clip.is_none() && extra.steps.is_empty() && extra.mask.is_none() && extra.bezier == [0.0; 4];
        let now = self.clocks.now(clock);
        let mut layer = Layer {
            anchor: now + playback.delay,
            position: playback.position,
            duration,
            extra: (!plain).then(|| Box::new(extra)),
            legs: playback.timeline.legs,
            speed: if playback.speed == 0.0 { 1.0 } else { playback.speed },
            weight: options.weight,
            owner,
            serial: self.plays,
            clock,
            state: state::UNPLAYED,
            end: options.end.unwrap_or(end),
        };
        layer.set(state::PING_PONG, playback.timeline.ping_pong);
        layer.freeze(now, state::HALTED, playback.speed == 0.0);
        if let Some((signal, mask)) = lamp {
            let on = self.signals.slab[signal].shown.intersects(mask);
            layer.set(state::LAMP, true);
            layer.restart(now, if on { duration } else { 0 }, if on { 1.0 } else { -1.0 });
        }
        Ok(Checked { layer, lane, tag: options.tag, fade_in, lamp })
    }

    fn check_fit(&self, owner: Owner, lane: &Lane, extra: &Extra) -> Result<()> {
        if !owner.is_instance() {
            return match &extra.clip {
                _ if extra.mask.is_some() => {
                    Err(Error::Misfit { why: "a joint mask needs a rig instance, not a single target" })
                }
                Some(clip) if clip.0.joint_count() > 1 => {
                    Err(Error::Misfit { why: "the clip animates several joints, and a target is one" })
                }
                _ => Ok(()),
            };
        }
        let rig = self.stores.instances.rig(owner.slot());
        if extra.mask.as_ref().is_some_and(|mask| mask.joint_count != rig.joint_count()) {
            return Err(Error::Misfit { why: "the mask has another number of joints than the rig" });
        }
        if let Some(clip) = &extra.clip {
            return clip.0.check_fit(rig);
        }
        for channel in extra.steps.iter().map(|step| &step.part.lane).chain([lane]).flat_map(Lane::channels) {
            if let Channel::Float(index) = channel {
                let floats = |joint: usize| rig.joints()[joint].floats.len();
                joints_reached(rig, extra.mask.as_ref())
                    .try_for_each(|joint| index_below("float", index.into(), floats(joint)))?;
            }
        }
        Ok(())
    }

    fn add_layer(&mut self, Checked { layer, lane, tag, fade_in, lamp }: Checked) -> Result<LayerId> {
        let (clock, now) = (layer.clock, self.clocks.now(layer.clock));
        let start = now - layer.elapsed(now);
        let id = self.layers.insert(layer)?;
        self.plays = self.plays.wrapping_add(1);
        if tag != 0 && self.tags.len() <= id.index() {
            self.tags.resize(id.index() + 1, 0);
        }
        self.tags.get_mut(id.index()).into_iter().for_each(|own| *own = tag);
        self.clocks[clock].users += 1;
        self.schedule.make_room(id.slot(), clock);

        let steps = self.layers[id.slot()].steps();
        if steps.is_empty() {
            self.add_lane(id.slot(), 0, lane, true);
        } else {
            let mut order: Vec<usize> =
                (0..steps.len()).filter(|&step| steps[step].part.lane.header.has(CHANNELS)).collect();
            order.sort_by_key(|&step| steps[step].rank());
            // Even a sequence of waits has a lane, by which its owner knows of it.
            order.resize(order.len().max(1), 0);
            for (index, step) in order.into_iter().enumerate() {
                self.add_lane(id.slot(), step as u16, self.layers[id.slot()].steps()[step].part.lane, index == 0);
            }
        }
        if let Some(length) = fade_in {
            self.set_fade(id.slot(), Some(Fade { from: 0.0, out: false, clock, start, end: start + length }));
        }
        if let Some((signal, mask)) = lamp {
            self.signals.attach(signal, id, mask, &self.layers);
        }
        self.settle(id.slot());
        Ok(id)
    }

    fn add_lane(&mut self, slot: u32, step: u16, mut lane: Lane, first: bool) {
        let layer = &mut self.layers[slot];
        (lane.header.layer, lane.header.clock, lane.header.step) = (slot, layer.clock, step);
        if lane.header.has(TAKES_OVER | CAPTURES) {
            lane.header.set(PENDING, true);
            layer.set(state::PENDING, true);
        }
        lane.header.set(CHAINED, lane.header.flags & (CHAINED | ADDITIVE) == CHAINED | ADDITIVE);
        let (owner, clip, mask) =
            (layer.owner, layer.clip(), layer.extra.as_ref().and_then(|extra| extra.mask.as_ref()));

        if let Some(seat) = self.stores.seat(owner) {
            let instance = self.stores.instances.seated_mut(seat);
            let entry = match clip {
                Some(clip) => Entry { header: lane.header, body: Body::Clip(clip.clone(), mask.cloned()) },
                None => Entry::spread(&lane, joints_reached(&instance.rig, mask)),
            };
            instance.expect(lane.header.channels());
            return instance.edit().insert(entry);
        }
        let mut rig = None;
        if owner.is_instance()
            && let Home::Bound(bound) = &mut self.stores.instances.homes[owner.slot()]
        {
            bound.layers.extend(first.then_some(lane.header));
            rig = Some(bound.rig.clone());
        }
        self.stores.each_row(owner, |targets, row| {
            let lane = match (clip, &rig) {
                (Some(clip), _) => Some(clip_lane(lane, clip, row.joint)).filter(|lane| {
                    rig.is_none() || lane.header.has(CHANNELS) && mask.is_none_or(|mask| mask.weight(row.joint) > 0.0)
                }),
                (None, Some(rig)) => Some(lane).filter(|_| reaches(rig, mask, row.joint)),
                (None, None) => Some(lane),
            };
            if let Some(lane) = if row.is_slot { lane.and_then(Lane::for_slot) } else { lane } {
                targets.edit_stack(row.target, |stacks, at| {
                    // A joint may be reached both as itself and as a slot of another.
                    let twice = rig.is_some()
                        && clip.is_none()
                        && stacks.of(at).any(|plane| (plane.layer[at], plane.step[at]) == (slot, step));
                    if !twice {
                        stacks.insert(at, &lane);
                    }
                    !twice
                });
            }
        });
    }
}

/// Whether a procedural motion drives a joint.
pub(super) fn reaches(rig: &Rig, mask: Option<&JointMask>, joint: usize) -> bool {
    mask.map_or(rig.joints()[joint].parent_index().is_none(), |mask| mask.weight(joint) > 0.0)
}

fn joints_reached(rig: &Rig, mask: Option<&JointMask>) -> impl Iterator<Item = usize> {
    (0..rig.joint_count()).filter(move |&joint| reaches(rig, mask, joint))
}

/// The lane that plays one joint of a clip on a target.
fn clip_lane(mut lane: Lane, clip: &Clip, joint: usize) -> Lane {
    let channels = clip.0.tracks_of(joint).iter().fold(Channels::NONE, |all, track| all | track.channel.into());
    lane.header.flags = lane.header.flags & !CHANNELS | u32::from(channels.0);
    lane.words[word::JOINT] = joint as f32;
    lane.words[word::GROUP] = clip.0.group_from(joint / LANES, Channel::Position) as f32;
    lane
}
