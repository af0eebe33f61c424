//! The layers of state machines: starting one, giving its voices entries, and raising its events.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::check::{Checked, Destination};
use super::state::Playback;
use crate::asset::JointMask;
use crate::error::{Result, not_negative};
use crate::layer::{Header, Layer, Owner, Source, Voices};
use crate::motion::Blend;
use crate::support::{ClockId, FOREVER, Flicks, LayerId};
use crate::time::EventKind;

/// The options of such a layer, unchecked.
#[derive(Clone, Debug)]
pub(crate) struct VoicesOptions {
    pub(crate) weight: f32,
    pub(crate) mask: Option<JointMask>,
    pub(crate) clock: Option<ClockId>,
    pub(crate) fade_in: Option<f64>,
    /// The other Mix layers fade out meanwhile.
    pub(crate) is_cross_fade: bool,
    pub(crate) tag: u64,
}

/// An event of a state machine, in the time of its layer.
#[derive(Clone, Debug)]
pub(crate) struct VoiceEvent {
    pub(crate) time: Flicks,
    pub(crate) kind: EventKind,
    pub(crate) name: Arc<str>,
    pub(crate) count: u64,
    /// Within the layer.
    pub(crate) weight: f32,
}

impl Playback {
    /// Adds a layer that has no voices yet.
    pub(crate) fn add_voices(&mut self, owner: Owner, blend: Blend, options: VoicesOptions) -> Result<LayerId> {
        let VoicesOptions { weight, mask, clock, fade_in, is_cross_fade, tag } = options;
        self.layers.check_room()?;
        not_negative("a weight", weight)?;
        self.check_mask(owner, mask.as_ref())?;
        let clock = clock.map_or(Ok(0), |clock| self.clocks.find(clock))?;
        let fade_in = fade_in.map(|seconds| Flicks::duration("the length of a fade", seconds)).transpose()?;

        let (voices, now) = (Voices { is_incoming: is_cross_fade, ..Voices::new(blend) }, self.clocks.now(clock));
        let entry = voices.head();
        let layer = Layer::of_source(Source::Voices(Box::new(voices)), owner, FOREVER, clock, now).with_mask(mask);
        if is_cross_fade {
            self.fade_out_mix_layers(Destination { owner, group: None }, clock, now, fade_in.unwrap_or_default());
        }
        self.watch.begin(owner);
        self.add_layer(Checked { tag, fade_in, ..self.plain(Layer { weight, ..layer }, entry) })
    }

    #[inline]
    pub(crate) fn voices_mut(&mut self, slot: u32) -> &mut Voices {
        self.layers[slot].voices_mut().expect("the layer of a machine has voices")
    }

    /// Gives a layer new entries after its list of voices has changed. They show after [`show_voices`](Self::show_voices).
    pub(crate) fn restack_voices(&mut self, slot: u32) {
        let layer = &self.layers[slot];
        self.stacks.remove_entries(layer.owner, |header| header.layer == slot && header.step != Header::WHOLE);
        for (voices, index) in layer.voices().into_iter().flat_map(|own| (0..own.list.len()).map(move |at| (own, at))) {
            self.stacks.insert(layer, &voices.entry(slot, layer.clock, index));
        }
    }

    #[inline]
    pub(crate) fn show_voices(&mut self, slot: u32) {
        self.refresh(slot);
    }

    /// The time of a layer at an instant of the latest tick.
    #[inline]
    pub(crate) fn time_at(&self, slot: u32, real: Flicks) -> Flicks {
        let layer = &self.layers[slot];
        layer.position_at(self.clocks[layer.clock].at(real))
    }

    /// The first instant of the latest tick at which a layer has come to a time, or else its end.
    pub(crate) fn instant_of(&self, slot: u32, time: Flicks) -> Flicks {
        let (layer, clocks) = (&self.layers[slot], &self.clocks);
        let has_come = |real| self.time_at(slot, real) >= time;
        if has_come(clocks.real_before) {
            return clocks.real_before;
        }
        let guess = clocks.instant(layer.clock, layer.time_of_reaching(time));
        if has_come(guess) && !has_come(guess - Flicks(1)) {
            return guess;
        }
        Flicks::first_where(clocks.real_before, clocks.real, has_come)
    }

    /// Makes a layer stand at a time from there to the end of the tick.
    pub(crate) fn hold_until_now(&mut self, slot: u32, time: Flicks) {
        let layer = &mut self.layers[slot];
        layer.restart(self.clocks.now(layer.clock), time, layer.speed);
    }

    /// Raises an event at a real time.
    pub(crate) fn tell_for_voice(&mut self, slot: u32, event: VoiceEvent, instant: Flicks) {
        let moment = self.moment(slot, self.clocks[self.layers[slot].clock].at(instant), instant);
        self.tell(slot, event.kind, Some(event.name), event.count, moment.weighted(event.weight));
    }

    pub(super) fn close_voice_windows(&mut self, slot: u32, instant: Flicks) {
        let open = self.layers[slot].voices_mut().map(|voices| core::mem::take(&mut voices.open));
        for (_, name) in open.unwrap_or_default() {
            self.tell(slot, EventKind::Closed, Some(name), 1, self.moment_now(slot, instant));
        }
    }
}
