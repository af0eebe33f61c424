//! Running machines and root motion, to and from their stored form. What belongs to a subject or a layer that has
//! gone is left out.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::DVec2;

use super::root::Root;
use super::runner::{Arrival, Runner};
use super::smoothing::Smoothed;
use super::store::{Characters, Machines};
use super::track::Track;
use crate::asset::Clip;
use crate::error::{Error, Result};
use crate::layer::{Owner, Voice};
use crate::machine::{Move, Phase, Start, StateData};
use crate::playback::Playback;
use crate::snapshot::schema::{self, Time};
use crate::snapshot::{Loader, Saver, each, require};
use crate::support::{FOREVER, Flicks};
use crate::time::Fade;

const MISFIT: &str = "the state of a machine does not fit it";

impl Characters {
    pub(crate) fn save(&self, playback: &Playback, saver: &mut Saver<'_>) -> Result<schema::Characters> {
        let runners = self.machines.items.iter().flat_map(|item| &item.value.runners);
        let subject = |owner| playback.is_watched(owner).then(|| playback.stacks.subject(owner));
        let is_listed = |&owner: &Owner| {
            let machines = subject(owner).and_then(|subject| self.machines.get(owner, subject));
            machines.is_some_and(|machines| machines.is_listed)
        };
        let roots = self.roots.items.iter().filter(|item| subject(item.owner) == Some(item.subject));
        Ok(schema::Characters {
            machines: each(runners.filter(|runner| playback.layers.find(runner.layer).is_ok()), |runner| {
                runner.save(saver)
            })?,
            listed: self.listed.iter().copied().filter(is_listed).map(Owner::save).collect(),
            roots: roots.map(|item| item.value.save(item.owner)).collect(),
            have_clocks_changed: self.clock_edits != playback.clocks.edits,
        })
    }

    pub(crate) fn load(stored: &schema::Characters, playback: &Playback, loader: &Loader<'_>) -> Result<Self> {
        let mut all = Self {
            clock_edits: playback.clocks.edits.wrapping_sub(stored.have_clocks_changed.into()),
            ..Self::default()
        };
        let subject = |owner| {
            require(playback.is_watched(owner), "a character is not watched").map(|()| playback.stacks.subject(owner))
        };
        let mut slots = Vec::from_iter(stored.machines.iter().map(|machine| machine.layer));
        slots.sort_unstable();
        let with_voices = playback.layers.iter().filter(|(_, layer)| layer.voices().is_some());
        require(with_voices.map(|(slot, _)| slot).eq(slots), "its machines contradict its layers")?;
        for own in &stored.machines {
            let (runner, layer) = (Runner::load(own, playback, loader)?, &playback.layers[own.layer]);
            let time = playback.time_at(own.layer, playback.clocks.real);
            all.schedule.make_room(own.layer, layer.clock);
            runner.sleep(playback, if runner.is_smoothing(time) { time } else { FOREVER }, &mut all.schedule);
            let runners =
                &mut all.machines.get_or_insert(layer.owner, subject(layer.owner)?, Machines::default).runners;
            runners.reserve_exact(runners.len().max(1));
            runners.push(runner);
        }
        for &owner in &stored.listed {
            let owner = Owner::load(owner)?;
            all.machines.get_or_insert(owner, subject(owner)?, Machines::default).list(owner, &mut all.listed);
        }
        for own in &stored.roots {
            let owner = Owner::load(own.owner)?;
            let (subject, mut root) = (subject(owner)?, Root::load(own, playback)?);
            root.limit_backlog(playback, owner, &mut all.terms);
            all.roots.get_or_insert(owner, subject, || root);
        }
        Ok(all)
    }
}

impl Runner {
    fn save(&self, saver: &mut Saver<'_>) -> Result<schema::Machine> {
        let Self {
            layer: _,
            machine,
            values,
            triggers,
            tracks,
            next_track_id,
            called_at,
            forced,
            is_new,
            fade_end,
            is_interruptible,
            grid,
            passed,
            exit,
            arrival: Arrival { time, from, rule },
        } = self;
        let forced = forced.map(|Move { to, length, is_inertial, start, is_interruptible }| {
            let start = match start {
                Start::At(share) => schema::Start::At(share),
                Start::Synced => schema::Start::Synced,
                Start::SyncedByPhase => schema::Start::SyncedByPhase,
            };
            schema::Transition { to: to as u32, length: Time::of(length), is_inertial, start, is_interruptible }
        });
        Ok(schema::Machine {
            layer: self.slot(),
            machine: saver.machine(machine)?,
            values: values.to_vec(),
            triggers: triggers.iter().map(|&(parameter, last)| (parameter as u32, Time::of(last))).collect(),
            tracks: tracks.iter().map(Track::save).collect(),
            latest_track_id: *next_track_id,
            called_at: Time::of(*called_at),
            forced,
            is_new: *is_new,
            fade_end: Time::of(*fade_end),
            is_interruptible: *is_interruptible,
            grid: [grid.0, grid.1].map(Time::of),
            passed: Time::of(*passed),
            exit: [exit.0, exit.1].map(Time::of),
            arrival: (Time::of(*time), from.map(|from| from as u32), rule.map(|rule| rule as u32)),
        })
    }

    fn load(stored: &schema::Machine, playback: &Playback, loader: &Loader<'_>) -> Result<Self> {
        let (machine, layer) = (loader.machine(stored.machine)?, &playback.layers[stored.layer]);
        machine.0.clips().try_for_each(|clip| playback.check_clip(layer.owner, clip))?;
        let index = |index: u32, count: usize| require((index as usize) < count, MISFIT).map(|()| index as usize);
        let (states, now) = (&machine.0.states, playback.time_at(stored.layer, playback.clocks.real));
        let (voices, mut first) = (layer.voices().map_or(&[][..], |voices| &voices.list), 0);
        let tracks = each(&stored.tracks, |track| {
            let state = &states[index(track.state, states.len())?];
            let track = Track::load(track, state, first, voices, now)?;
            first = track.voices.end;
            Ok(track)
        })?;
        let forced = stored.forced.map(|schema::Transition { to, length, is_inertial, start, is_interruptible }| {
            let (start, share) = match start {
                schema::Start::At(share) => (Start::At(share), share),
                schema::Start::Synced => (Start::Synced, 0.0),
                schema::Start::SyncedByPhase => (Start::SyncedByPhase, 0.0),
            };
            require((0.0..=1.0).contains(&share) && (0..FOREVER.0 / 2).contains(&length.0), MISFIT)?;
            Ok::<_, Error>(Move {
                to: index(to, states.len())?,
                length: length.get(),
                is_inertial,
                start,
                is_interruptible,
            })
        });
        let (time, from, rule) = stored.arrival;
        let runner = Self {
            layer: playback.layers.handle(stored.layer),
            machine: machine.clone(),
            values: stored.values[..].into(),
            triggers: each(&stored.triggers, |&(own, last)| Ok((index(own, stored.values.len())?, last.get())))?,
            tracks,
            next_track_id: stored.latest_track_id,
            called_at: stored.called_at.get(),
            forced: forced.transpose()?,
            is_new: stored.is_new,
            fade_end: stored.fade_end.get(),
            is_interruptible: stored.is_interruptible,
            grid: stored.grid.map(Time::get).into(),
            passed: stored.passed.get(),
            exit: stored.exit.map(Time::get).into(),
            arrival: Arrival {
                time: time.get(),
                from: from.map(|from| index(from, states.len())).transpose()?,
                rule: rule.map(|rule| index(rule, machine.0.rules.len())).transpose()?,
            },
        };
        let has_values = runner.values.len() == machine.0.parameters.len()
            && runner.values.iter().all(|&own| (own as f32).is_finite());
        require(has_values && !runner.tracks.is_empty() && first == voices.len(), MISFIT)?;
        require(!layer.position.is_negative() && now.0 < FOREVER.0 / 2 && runner.has_sound_times(now), MISFIT)?;
        Ok(runner)
    }

    /// Whether all that it waits for lies ahead of its layer's time.
    fn has_sound_times(&self, now: Flicks) -> bool {
        let (track, state) = self.current();
        let may_exit = !track.duration(state).is_zero() || self.exit.0 == FOREVER && !self.passed.is_negative();
        let is_called = self.called_at == self.next_instant() && self.called_at <= now;
        let has_grid = [Flicks::ZERO, self.grid.0, self.grid.1].is_sorted() && self.passed.0.abs() < FOREVER.0 / 2;
        self.next_instant() >= now && may_exit && has_grid && (is_called || !self.is_new)
    }
}

impl Track {
    fn save(&self) -> schema::Track {
        let &Self {
            state,
            id,
            sync_group,
            is_synced_by_phase,
            voices: _,
            lead,
            phase: Phase { segment, share },
            anchor,
            length,
            until,
            reach,
            fade,
            place,
            told,
            is_unplayed,
        } = self;
        let Smoothed { asked, goal, offset, velocity, anchor: place_anchor, rests_at } = place;
        let [anchor, until, place_anchor, rests_at] = [anchor, until, place_anchor, rests_at].map(Time::of);
        schema::Track {
            state: state as u32,
            id,
            sync_group,
            is_synced_by_phase,
            lead: lead as u32,
            segment,
            share,
            anchor,
            length,
            until,
            reach,
            fade: fade.map(Fade::save),
            place: [asked, goal, offset, velocity].map(Into::into),
            place_anchor,
            rests_at,
            told: told.map(|(clip, progress)| (clip as u32, Time::of(progress))),
            is_unplayed,
        }
    }

    /// Its voices are those of the layer from `first` on.
    fn load(stored: &schema::Track, state: &StateData, first: usize, voices: &[Voice], now: Flicks) -> Result<Self> {
        let &schema::Track { id, sync_group, is_synced_by_phase, segment, share, length, reach, is_unplayed, .. } =
            stored;
        let ([asked, goal, offset, velocity], clips) = (stored.place.map(DVec2::from), &state.mixture.clips);
        let track = Self {
            state: stored.state as usize,
            id,
            sync_group,
            is_synced_by_phase,
            voices: first..first + clips.len(),
            lead: stored.lead as usize,
            phase: Phase { segment, share },
            anchor: stored.anchor.get(),
            length,
            until: stored.until.get(),
            reach,
            fade: stored.fade.map(Fade::load).transpose()?,
            place: Smoothed {
                asked,
                goal,
                offset,
                velocity,
                anchor: stored.place_anchor.get(),
                rests_at: stored.rests_at.get(),
            },
            told: stored.told.map(|(clip, progress)| (clip as usize, progress.get())),
            is_unplayed,
        };
        let own = voices.get(track.voices.clone()).ok_or(Error::DamagedSave { why: MISFIT })?;
        let segments = segment.unsigned_abs().saturating_add(reach.unsigned_abs());
        let plays = |(index, (voice, clip)): (usize, (&Voice, &Clip))| {
            let passes = (segments / state.table.segments_of(index) as u64).saturating_add(1);
            Arc::ptr_eq(&voice.clip.0, &clip.0)
                && (voice.line.is_looping, voice.line.is_backward) == (state.is_looping, state.is_backward)
                && passes.saturating_mul(clip.0.duration.0 as u64) < FOREVER.0 as u64
        };
        let has_clips = track.lead < clips.len().max(1) && track.told.is_none_or(|(clip, _)| clip < clips.len());
        require(has_clips && own.iter().zip(clips).enumerate().all(plays), MISFIT)?;
        let has_pace = reach >= 1 && segments < 1 << 60 && length >= 1.0 && (0.0..=1.0).contains(&share);
        let stands_still = length == f64::INFINITY && track.until == FOREVER && reach == 1;
        let has_place = stored.place.as_flattened().iter().all(|number| number.abs() < 1e60);
        let has_begun =
            [Flicks::ZERO, track.anchor, now].is_sorted() && (stands_still || !track.duration(state).is_zero());
        require(has_pace && has_place && has_begun, MISFIT).map(|()| track)
    }
}
