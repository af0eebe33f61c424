//! The records of layers, to and from their stored form.

use alloc::boxed::Box;

use super::flags::{INCOMING, MEMBER, OUTGOING};
use super::record::{Details, Layer, Membership, Owner, Source, state};
use super::sequence::{SequenceState, StackMemory};
use super::stored_entries::TRAITS;
use super::voices::{Voice, VoiceLine, Voices};
use crate::asset::JointMask;
use crate::channel::{Axes, Channels};
use crate::error::{Result, not_negative};
use crate::motion::{End, Footprint, check_speed};
use crate::snapshot::schema::{self, Time};
use crate::snapshot::{Loader, Saver, bits_of, each, flags_of, require, timeline};
use crate::support::{FOREVER, Flicks, MAX_HANDLES};
use crate::time::Fade;

/// In the order of their stored bits.
const STATES: [u8; 8] = [
    state::PING_PONG,
    state::PAUSED,
    state::HALTED,
    state::FINISHED,
    state::UNPLAYED,
    state::PENDING,
    state::COMMITTING,
    state::LAMP,
];

impl Owner {
    pub(crate) fn save(self) -> schema::Owner {
        if self.is_instance() { schema::Owner::Instance(self.slot()) } else { schema::Owner::Target(self.slot()) }
    }

    pub(crate) fn load(stored: schema::Owner) -> Result<Self> {
        let (slot, owner) = match stored {
            schema::Owner::Target(slot) => (slot, Self::target(slot)),
            schema::Owner::Instance(slot) => (slot, Self::instance(slot)),
        };
        require((slot as usize) < MAX_HANDLES, "a subject is out of range").map(|()| owner)
    }
}

impl Layer {
    pub(crate) fn save(&self, slot: u32, tag: u64, saver: &mut Saver<'_>) -> Result<schema::Layer<'_>> {
        let &Self { anchor, position, duration, ref details, legs, speed, weight, owner, serial, clock, state, end } =
            self;
        let Details { source: _, mask, fade, tail, quiet_until: _, group, holds_start, footprint } = match details {
            Some(details) => details,
            None => &Details::default(),
        };
        Ok(schema::Layer {
            slot,
            owner: owner.save(),
            serial,
            tag,
            clock,
            anchor: Time::of(anchor),
            position: Time::of(position),
            duration: Time::of(duration),
            legs,
            speed,
            weight,
            end: schema::End::of(end),
            state: bits_of(state, &STATES),
            source: self.source().save(saver)?,
            mask: mask.as_ref().map(|mask| saver.mask(mask)).transpose()?,
            fade: fade.map(Fade::save),
            tail: Time::of(*tail),
            group: group.map(|membership| membership.group),
            holds_start: *holds_start,
            footprint: footprint.map(|Footprint { channels, axes, float }| (channels.0, axes.0, float)),
        })
    }

    /// Checks all that does not depend on its subject, its clocks or its group.
    pub(crate) fn load(stored: &schema::Layer<'_>, loader: &Loader<'_>) -> Result<Self> {
        let &schema::Layer { serial, clock, legs, speed, weight, holds_start, .. } = stored;
        let mask = stored.mask.map(|mask| loader.mask(mask).cloned()).transpose()?;
        let details = Details {
            source: Source::load(&stored.source, mask.as_ref(), loader)?,
            mask,
            fade: stored.fade.map(Fade::load).transpose()?,
            tail: stored.tail.get(),
            quiet_until: -FOREVER,
            group: stored.group.map(|group| Membership { group, is_muted: false }),
            holds_start,
            footprint: stored.footprint.map(|(kinds, axes, float)| Footprint {
                channels: Channels(kinds),
                axes: Axes(axes),
                float,
            }),
        };
        let has_options = stored.mask.or(stored.group).is_some() || stored.fade.is_some() || stored.footprint.is_some();
        let is_plain =
            matches!(details.source, Source::Entries) && !has_options && !holds_start && details.tail.is_zero();
        let layer = Self {
            anchor: stored.anchor.get(),
            position: stored.position.get(),
            duration: stored.duration.get(),
            details: (!is_plain).then(|| Box::new(details)),
            legs,
            speed,
            weight,
            owner: Owner::load(stored.owner)?,
            serial,
            clock,
            state: flags_of(stored.state, &STATES) as u8,
            end: stored.end.get(),
        };
        layer.check_stored().map(|()| layer)
    }

    fn check_stored(&self) -> Result<()> {
        let timeline = timeline(self.duration, self.legs, self.is(state::PING_PONG))?;
        check_speed(self.speed)?;
        not_negative("a weight", self.weight)?;
        let has_room = [Flicks::ZERO, self.tail(), timeline.total().unwrap_or_default()].is_sorted();
        let is_in_range = self.speed != 0.0 && timeline.clamp(self.position) == self.position && has_room;
        require(is_in_range, "the time of a layer is out of range")?;
        let is_alone = self.group().is_none() && !self.is(state::PENDING | state::COMMITTING);
        let fits = match self.source() {
            Source::Entries | Source::Bezier(_) => true,
            _ if self.is(state::LAMP) => false,
            Source::Clip(excerpt, open) => {
                self.duration == excerpt.duration() && open.len() == excerpt.clip.0.windows.len()
            }
            Source::Counted(part) => self.duration == part.duration && part.is_counted(),
            Source::Sequence(sequence) => {
                self.duration == sequence.score.duration && self.is(state::PENDING) == sequence.next_cue().is_some()
            }
            Source::Group(_) => self.duration == FOREVER && is_alone && self.fade().is_none(),
            Source::Voices(_) => self.duration == FOREVER && is_alone && self.speed > 0.0 && !self.is(state::FINISHED),
            Source::Offset => is_alone && self.end == End::Release,
        };
        require(fits, "a layer does not fit its motion")?;
        let has_ended = self.is(state::FINISHED) && timeline.total().is_some() && self.fade().is_none();
        let may_commit = self.end == End::Commit && self.group().is_none() && !self.is(state::LAMP);
        require(
            if self.is(state::COMMITTING) { has_ended && may_commit } else { self.end != End::Commit || may_commit },
            "a layer cannot commit",
        )
    }
}

impl Source {
    fn save(&self, saver: &mut Saver<'_>) -> Result<schema::Source<'_>> {
        Ok(match self {
            Self::Entries => schema::Source::Plain,
            Self::Bezier(points) => schema::Source::Bezier(*points),
            Self::Clip(excerpt, open) => schema::Source::Clip(saver.excerpt(excerpt)?, open.to_vec()),
            Self::Counted(part) => schema::Source::Counted(schema::Part::of(part)),
            Self::Group(blend) => schema::Source::Group(schema::Blend::of(*blend)),
            Self::Sequence(sequence) => schema::Source::Sequence(sequence.save(saver)?),
            Self::Voices(voices) => schema::Source::Voices(voices.save(saver)?),
            Self::Offset => schema::Source::Offset,
        })
    }

    fn load(stored: &schema::Source<'_>, mask: Option<&JointMask>, loader: &Loader<'_>) -> Result<Self> {
        Ok(match stored {
            schema::Source::Plain => Self::Entries,
            schema::Source::Bezier(points) => Self::Bezier(schema::Ease::Bezier(*points).get()?.control_points()),
            schema::Source::Clip(excerpt, open) => Self::Clip(loader.excerpt(*excerpt)?, open[..].into()),
            schema::Source::Counted(part) => Self::Counted(Box::new(part.get()?)),
            schema::Source::Group(blend) => Self::Group(blend.get()),
            schema::Source::Sequence(sequence) => {
                Self::Sequence(Box::new(SequenceState::load(sequence, mask, loader)?))
            }
            schema::Source::Voices(voices) => Self::Voices(Box::new(Voices::load(voices, loader)?)),
            schema::Source::Offset => Self::Offset,
        })
    }
}

impl SequenceState {
    fn save(&self, saver: &mut Saver<'_>) -> Result<schema::Sequence> {
        let Self { score, cues_played, flags, kept, has_soft_mask: _, is_opaque: _, latest_leaf: _, unshown: _ } = self;
        let memories = kept.first.iter().map(|(key, memory)| (key, memory)).chain(&kept.others);
        let memories = memories.map(|(&key, &StackMemory { ref captured, ref lost, is_on_base, is_unsettled })| {
            let lost = lost.iter().map(|&(channel, axes)| (schema::Channel::of(channel), axes.0)).collect();
            schema::Memory { key, captured: captured.to_vec(), lost, is_on_base, is_unsettled }
        });
        let (score, traits) = (saver.score(score)?, bits_of(*flags, &TRAITS));
        Ok(schema::Sequence { score, started: *cues_played, traits, memories: memories.collect() })
    }

    fn load(stored: &schema::Sequence, mask: Option<&JointMask>, loader: &Loader<'_>) -> Result<Self> {
        let (score, why) = (loader.score(stored.score)?, "a sequence does not fit its steps");
        let mut sequence = Self::new(score.clone(), mask.is_some_and(JointMask::is_soft));
        require(usize::from(stored.started) <= score.cues.len(), why)?;
        sequence.cues_played = stored.started;
        sequence.flags = flags_of(stored.traits, &TRAITS) & (MEMBER | INCOMING | OUTGOING);
        loader.budget.spend(usize::from(stored.memories.len() > 1), 1024)?;
        for &schema::Memory { key, ref captured, ref lost, is_on_base, is_unsettled } in &stored.memories {
            require(captured.len() == score.captured_floats, why)?;
            let lost = lost.iter().map(|&(channel, axes)| (channel.get(), Axes(axes))).collect();
            let memory = StackMemory { captured: captured[..].into(), lost, is_on_base, is_unsettled };
            match sequence.kept.first {
                None => sequence.kept.first = Some((key, memory)),
                Some(_) => drop(sequence.kept.others.insert(key, memory)),
            }
        }
        Ok(sequence)
    }
}

impl Voices {
    fn save(&self, saver: &mut Saver<'_>) -> Result<schema::Voices<'_>> {
        let Self { blend, list, open, is_incoming } = self;
        let list = each(list, |&Voice { ref clip, line, weight, shown_weight, fade, is_incoming }| {
            let VoiceLine { anchor, progress, speed, until, end, duration: _, is_looping, is_backward } = line;
            let [anchor, progress, until, end] = [anchor, progress, until, end].map(Time::of);
            let (clip, fade) = (saver.clip(clip)?, fade.map(Fade::save));
            Ok(schema::Voice {
                clip,
                anchor,
                progress,
                speed,
                until,
                end,
                is_looping,
                is_backward,
                weight,
                shown_weight,
                fade,
                is_incoming,
            })
        })?;
        let open = open.iter().map(|(track, name)| (*track, &**name)).collect();
        Ok(schema::Voices { blend: schema::Blend::of(*blend), list, open, is_incoming: *is_incoming })
    }

    fn load(stored: &schema::Voices<'_>, loader: &Loader<'_>) -> Result<Self> {
        require(stored.list.len() < u16::MAX.into(), "a machine plays too many clips")?;
        let list = each(&stored.list, |voice| {
            let &schema::Voice { speed, is_looping, is_backward, weight, shown_weight, is_incoming, .. } = voice;
            let [anchor, progress, until, end] = [voice.anchor, voice.progress, voice.until, voice.end].map(Time::get);
            let (clip, fade) = (loader.clip(voice.clip)?.clone(), voice.fade.map(Fade::load).transpose()?);
            let is_in_order =
                [-clip.0.duration * 2, progress, end].is_sorted() && [Flicks::ZERO, anchor, until].is_sorted();
            let has_shares = [weight, shown_weight].iter().all(|weight| (0.0..=2.0).contains(weight));
            require(
                is_in_order && has_shares && speed.is_finite() && speed >= 0.0,
                "a clip of a machine is out of range",
            )?;
            let line =
                VoiceLine { anchor, progress, speed, until, end, duration: clip.0.duration, is_looping, is_backward };
            Ok(Voice { clip, line, weight, shown_weight, fade, is_incoming })
        })?;
        let open = stored.open.iter().map(|&(track, name)| (track, name.into())).collect();
        Ok(Self { blend: stored.blend.get(), list, open, is_incoming: stored.is_incoming })
    }
}
