//! All that plays, to and from its stored form. A load works out the timing and the schedule again.

use alloc::vec::Vec;

use super::state::Playback;
use super::watch::{EDITED, LISTED, WATCHED};
use crate::asset::joints_reached;
use crate::error::Result;
use crate::layer::{ACTIVE, Kind, Layer, Membership, Owner, Timing, param, state};
use crate::pose::Instances;
use crate::snapshot::schema::{self, Pool};
use crate::snapshot::{Loader, Saver, each, fill, require};
use crate::target::Targets;
use crate::time::{Clocks, EventQueue, Signals};

impl Playback {
    pub(crate) fn save<'a>(&'a self, saver: &mut Saver<'a>) -> Result<schema::Playback<'a>> {
        let (slot_of, flags) = (|id| self.layers.find(id).ok(), &self.watch.flags);
        let ([published, unpublished], mut layers) = (self.events.save(), Vec::with_capacity(self.layers.len()));
        for (slot, layer) in self.layers.iter() {
            layers.push(layer.save(slot, self.tag(slot), saver)?);
        }
        Ok(schema::Playback {
            clocks: self.clocks.save(),
            signal_pool: Pool::of(&self.signals.slab),
            signals: self.signals.save(saver, slot_of)?,
            published,
            unpublished,
            layer_pool: Pool::of(&self.layers),
            layers,
            plays: self.plays,
            committing: self.committing.iter().copied().filter_map(slot_of).collect(),
            targets: self.stacks.targets.save(),
            instances: self.stacks.instances.save(saver)?,
            watched: flags.owners().filter(|&owner| flags.get(owner) & WATCHED != 0).map(Owner::save).collect(),
            news: self.watch.listed.iter().map(|&owner| (owner.save(), flags.get(owner) & EDITED != 0)).collect(),
        })
    }

    pub(crate) fn load(stored: &schema::Playback<'_>, loader: &Loader<'_>) -> Result<Self> {
        let mut playback = Self::with_tag(loader.tag);
        (playback.clocks, playback.plays) = (Clocks::load(&stored.clocks, loader)?, stored.plays);
        playback.events = EventQueue::load(&stored.published, &stored.unpublished);
        playback.load_layers(stored, loader)?;
        let Self { clocks, layers, stacks, signals, .. } = &mut playback;
        *signals = Signals::load(stored, clocks, loader, |slot| {
            let is_lamp = layers.get(slot).is_some_and(|layer| layer.is(state::LAMP));
            require(is_lamp, "a signal drives a layer that is no lamp").map(|()| layers.handle(slot))
        })?;
        stacks.targets = Targets::load(&stored.targets, layers, loader)?;
        stacks.instances = Instances::load(&stored.instances, layers, clocks.now(0), loader)?;
        playback.check_subjects()?;
        playback.stacks.check_stored(&playback.layers)?;
        playback.load_watch(stored)?;
        playback.restore_timing(stored, loader)?;
        playback.stacks.targets.finish_loading(&stored.targets);
        playback.stacks.instances.finish_loading(&stored.instances);
        Ok(playback)
    }

    fn load_layers(&mut self, stored: &schema::Playback<'_>, loader: &Loader<'_>) -> Result<()> {
        self.layers = stored.layer_pool.get(loader.tag, loader.budget)?;
        for own in &stored.layers {
            let (layer, index) = (Layer::load(own, loader)?, own.slot as usize);
            self.clocks.claim(layer.clock)?;
            layer.fade().map_or(Ok(()), |fade| self.clocks.claim(fade.clock))?;
            self.hidden_count += usize::from(layer.is_hidden());
            fill(&mut self.layers, own.slot, layer)?;
            self.schedule.make_room(own.slot, own.clock);
            if own.tag != 0 {
                self.tags.resize(self.tags.len().max(index + 1), 0);
                self.tags[index] = own.tag;
            }
        }
        for (slot, group) in stored.layers.iter().filter_map(|own| Some((own.slot, own.group?))) {
            let found = self.layers.get(group).filter(|own| own.is_group() && own.owner == self.layers[slot].owner);
            require(found.is_some(), "a layer is in a group that its subject does not have")?;
            let is_muted = self.layers[group].weight == 0.0;
            self.layers[slot].details.get_or_insert_default().group = Some(Membership { group, is_muted });
        }
        let mut listed = stored.committing.clone();
        listed.sort_unstable();
        let waiting = self.layers.iter().filter(|(_, layer)| layer.is(state::COMMITTING));
        require(waiting.map(|(slot, _)| slot).eq(listed), "its waiting commits contradict its layers")?;
        self.committing = stored.committing.iter().map(|&slot| self.layers.handle(slot)).collect();
        Ok(())
    }

    /// Checks each layer as playing it on its subject would.
    fn check_subjects(&self) -> Result<()> {
        for (_, layer) in self.layers.iter() {
            require(self.stacks.has(layer.owner), "a layer has no subject")?;
            self.check_mask(layer.owner, layer.mask())?;
            let steps =
                layer.sequence().filter(|own| own.score.has_clips).into_iter().flat_map(|own| own.score.leaf_steps());
            let excerpts = steps.filter_map(|step| step.excerpt()).chain(layer.excerpt());
            let voices = layer.voices().into_iter().flat_map(|voices| &voices.list);
            let mut clips = excerpts.map(|excerpt| &excerpt.clip).chain(voices.map(|voice| &voice.clip));
            clips.try_for_each(|clip| self.check_clip(layer.owner, clip))?;
            if let Some((sequence, rig)) = layer.sequence().zip(self.stacks.rig(layer.owner)) {
                let last = sequence.score.leaf_steps().filter_map(|step| step.part()?.float()).max();
                let has_floats =
                    |joint: usize| last.is_none_or(|last| usize::from(last) < rig.joints()[joint].floats.len());
                require(joints_reached(rig, layer.mask()).all(has_floats), "a step drives a float that its rig lacks")?;
            }
        }
        Ok(())
    }

    fn load_watch(&mut self, stored: &schema::Playback<'_>) -> Result<()> {
        let (why, flags) = ("it watches a subject that it does not have", &mut self.watch.flags);
        for owner in each(stored.watched.iter().copied(), Owner::load)? {
            require(self.stacks.has(owner), why)?;
            flags.set(owner, WATCHED);
        }
        for &(owner, is_edited) in &stored.news {
            let owner = Owner::load(owner)?;
            let pool = if owner.is_instance() { &stored.instances.pool } else { &stored.targets.pool };
            // A subject that has gone is still listed.
            require((owner.slot() as usize) < pool.generations.len() && (!is_edited || self.stacks.has(owner)), why)?;
            flags.set(owner, flags.get(owner) | LISTED | if is_edited { EDITED } else { 0 });
            self.watch.listed.push(owner);
        }
        Ok(())
    }

    /// Whether a subject exists, and the characters hear of it.
    pub(crate) fn is_watched(&self, owner: Owner) -> bool {
        self.watch.flags.get(owner) & WATCHED != 0
    }

    fn restore_timing(&mut self, stored: &schema::Playback<'_>, loader: &Loader<'_>) -> Result<()> {
        for slot in stored.layers.iter().map(|layer| layer.slot) {
            let layer = &self.layers[slot];
            if layer.is(state::COMMITTING) {
                self.restore_end(slot);
                continue;
            }
            if layer.sequence().is_some() {
                // The steps that have an effect are put into the stacks, should they be missing.
                Timing::new(layer, &self.clocks).list_steps(&mut self.scratch.leaves);
                let (rig, stacks) = (self.stacks.rig(layer.owner), self.stacks.stacks_reached(layer).count());
                let stacks = stacks + self.stacks.rows_of(layer.owner).count() * usize::from(rig.is_some());
                let present = self.stacks.entries_of(layer.owner, slot).count();
                loader.budget.spend((self.scratch.leaves.len() * stacks).saturating_sub(present), 3072)?;
                loader
                    .budget
                    .spend(rig.map_or(0, |rig| rig.joint_count() + rig.0.float_starts[rig.joint_count()]), 24)?;
            }
            self.refresh_soon(slot);
        }
        self.flush();
        Ok(())
    }

    /// Puts the entries of a finished layer on their end. They keep their weights, since its fade is gone.
    fn restore_end(&mut self, slot: u32) {
        let layer = &self.layers[slot];
        let mut timing = Timing::new(layer, &self.clocks);
        self.stacks.edit_entries(layer.owner, slot, |place, mut entry| {
            let Some(stored) = entry.whole() else { return };
            timing.write(place.map(|(_, joint)| joint), entry.reborrow());
            let Some(mut timed) = entry.whole() else { return };
            timed.header.weight = stored.header.weight;
            timed.header.set(ACTIVE, stored.header.has(ACTIVE));
            if stored.header.is(Kind::Turn) {
                timed.params[param::BUILT_UP] = stored.params[param::BUILT_UP];
            }
            entry.set(&timed);
        });
    }
}
