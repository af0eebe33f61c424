//! Reporting how far a layer has come, and playing a motion on from there.

use super::state::Playback;
use crate::channel::{Channel, Channels, Value};
use crate::error::{MisfitKind, Result, finite, in_range};
use crate::layer::{CAPTURES, FRESH, Kind, Layer, LayerEntry, state};
use crate::math::Transform;
use crate::motion::{Content, End, LayerState};
use crate::support::{FOREVER, Flicks, LayerId, SECOND};
use crate::time::Fade;

impl Playback {
    pub(crate) fn layer_state(&self, id: LayerId) -> Result<LayerState> {
        let (slot, now) = self.find_timed(id)?;
        let layer = &self.layers[slot];
        if layer.voices().is_some() {
            return Err(MisfitKind::WrongKindOfLayer
                .error("a state machine has no layer state: clone the animator, or force a state"));
        }
        let fade_left = layer.fade().map(|fade| fade.end - self.clocks.now(fade.clock).max(fade.start));
        let mut entries = self.stacks.entries_of(layer.owner, slot);
        let has_taken = layer.sequence().is_none() && !layer.is(state::PENDING);
        let taker = match (entries.next(), entries.next()) {
            (Some(entry), None) if has_taken && entry.header().has(CAPTURES) => Some(entry.whole()),
            _ => None,
        };
        let spring = taker.filter(|entry| entry.header.is(Kind::Spring));
        Ok(LayerState {
            position: layer.position_at(now).seconds(),
            duration: if layer.duration == FOREVER { f64::INFINITY } else { layer.duration.seconds() },
            delay: (-layer.elapsed(now)).or_zero().seconds(),
            speed: if layer.is(state::HALTED) { 0.0 } else { layer.speed },
            weight: layer.weight,
            is_paused: layer.is(state::PAUSED),
            has_moved: !layer.is(state::UNPLAYED) || layer.position_at(now) != layer.position,
            has_finished: layer.is(state::FINISHED),
            fade: layer.fade_factor(&self.clocks),
            fade_left: fade_left.unwrap_or_default().or_zero().seconds(),
            is_fading_out: layer.fade().is_some_and(|fade| fade.out),
            taken: taker.as_ref().and_then(taken_value),
            velocity: spring.map_or([0.0; 4], |entry| entry.get(entry.shape.velocity())),
            clock: (layer.clock != 0).then(|| self.clocks.handle(layer.clock)),
            tag: self.tag(slot),
        })
    }

    /// [`settle`](Self::settle) for a new layer that resumes, whose state has passed [`check_resumed`].
    pub(super) fn settle_resumed(&mut self, slot: u32, resumed: &LayerState) {
        let layer = &self.layers[slot];
        let (clock, now) = (layer.clock, self.clocks.now(layer.clock));
        if layer.fade().is_none() && (resumed.is_fading_out || resumed.fade_left > 0.0) {
            let start = if resumed.is_fading_out { now } else { now - layer.elapsed(now) };
            let end = start + Flicks::from_seconds(resumed.fade_left);
            self.set_fade(slot, Some(Fade { from: resumed.fade, out: resumed.is_fading_out, clock, start, end }));
        }
        self.settle(slot);
        if let Some(Ok(parts)) = resumed.taken.map(Value::parts) {
            self.stacks.edit_entries(self.layers[slot].owner, slot, |_, mut entry| {
                let Some(mut whole) = entry.whole() else { return };
                parts.clone().for_each(|(channel, value)| whole.capture(channel, value));
                if whole.header.is(Kind::Spring) {
                    whole.put(whole.shape.velocity(), resumed.velocity);
                }
                whole.header.set(FRESH, false);
                entry.set(&whole);
            });
        }
        if resumed.has_moved {
            self.sync_windows(slot, now, self.clocks.real);
        }
    }
}

/// Checks what the options of a motion have not taken from a state.
pub(super) fn check_resumed(resumed: &LayerState, content: &Content) -> Result<()> {
    in_range("the position of a layer", resumed.position, resumed.position.abs() < 3e9, "within 100 years of 0")?;
    in_range("the factor of a fade", resumed.fade.into(), (0.0..=1.0).contains(&resumed.fade), "from 0 to 1")?;
    Flicks::duration("the length of a fade", resumed.fade_left)?;
    finite("the velocity of a spring", &resumed.velocity)?;
    let Some(taken) = resumed.taken else { return Ok(()) };
    let channels = taken.parts()?.map(|(channel, _)| channel);
    if matches!(content, Content::Part(part) if part.captures() && part.channels().eq(channels)) {
        Ok(())
    } else {
        Err(MisfitKind::Options.error("the state has a current value that this motion does not take: it is another's"))
    }
}

/// Puts a new layer where a state says.
pub(super) fn place_resumed(layer: &mut Layer, now: Flicks, resumed: &LayerState) {
    // It has come from whole flicks, so it must not be put on a frame as an input is.
    layer.position = layer.timeline().clamp(Flicks::round(resumed.position * SECOND.to_f64()));
    layer.freeze(now, state::PAUSED, resumed.is_paused);
    layer.set(state::UNPLAYED, !resumed.has_moved);
    let is_at_end = layer.timeline().end(layer.backward()) == Some(layer.position);
    layer.set(state::FINISHED, resumed.has_finished && is_at_end && layer.end == End::Hold);
}

fn taken_value(entry: &LayerEntry) -> Option<Value> {
    if entry.shape.channels != Channels::TRANSFORM {
        let channel = entry.shape.procedural_codes(entry.shape.channels).next().map(Channel::of_code)?;
        return Some(Value::of_raw(channel, entry.captured(channel)));
    }
    let [[x, y, z, _], rotation, [width, height, depth, _]] = Channel::TRANSFORM.map(|channel| entry.captured(channel));
    Some(Transform::new([x, y, z], rotation, [width, height, depth]).into())
}
