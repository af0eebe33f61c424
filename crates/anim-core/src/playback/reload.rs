//! Giving layers and sequences other clips while they play.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::state::Playback;
use crate::error::Result;
use crate::layer::{Source, state};
use crate::motion::{ClipReplacements, Content, Excerpt, Score, Timeline};

impl Playback {
    /// What each layer that has a replaced clip is to play, by its slot. All of it has been checked.
    pub(crate) fn plan_reload(&self, clips: &ClipReplacements) -> Result<Vec<(u32, Content)>> {
        // Layers that share a score share the new one too.
        let (mut plan, mut scores) = (Vec::new(), BTreeMap::<usize, Option<Arc<Score>>>::new());
        for slot in (0..self.layers.extent() as u32).filter(|&slot| self.is_live(slot)) {
            let layer = &self.layers[slot];
            let content = match layer.source() {
                Source::Clip(excerpt, _) => clips.excerpt(excerpt)?.map(Content::Clip),
                Source::Sequence(sequence) if sequence.score.has_clips => {
                    let address = Arc::as_ptr(&sequence.score).addr();
                    let score = scores.get(&address).cloned().map_or_else(|| clips.score(&sequence.score), Ok)?;
                    scores.insert(address, score.clone());
                    score.map(Content::Steps)
                }
                _ => None,
            };
            let Some(content) = content else { continue };
            for clip in content.clips() {
                self.check_clip(layer.owner, clip).map_err(|error| error.within("clip", clip.name()))?;
            }
            Timeline { duration: content.duration(), ..layer.timeline() }.checked()?;
            plan.push((slot, content));
        }
        Ok(plan)
    }

    /// Carries out one item of a [plan](Self::plan_reload).
    pub(crate) fn reload(&mut self, slot: u32, content: Content) {
        if let Some(footprint) = self.layers[slot].details.as_mut().and_then(|details| details.footprint.as_mut()) {
            *footprint = content.footprint();
        }
        match content {
            Content::Clip(excerpt) => self.replace_excerpt(slot, excerpt),
            Content::Steps(score) => self.edit_sequence(slot, |sequence| sequence.score = score),
            Content::Part(_) | Content::Lamp(..) => {}
        }
        self.stacks.refit_clips(slot, &self.layers);
        self.refresh(slot);
    }

    fn replace_excerpt(&mut self, slot: u32, new: Excerpt) {
        let layer = &mut self.layers[slot];
        let Some(old) = layer.excerpt().cloned() else { return };
        if old.clip.0.runs_like(&new.clip.0) {
            if let Some(Source::Clip(excerpt, _)) = layer.details.as_mut().map(|details| &mut details.source) {
                *excerpt = new;
            }
            return;
        }
        let (owner, now) = (layer.owner, self.clocks.now(layer.clock));
        if new.duration() != layer.duration {
            let position = layer.position_at(now).rescaled(layer.duration, new.duration());
            layer.duration = new.duration();
            let end = layer.timeline().end(layer.backward()).filter(|_| layer.is(state::FINISHED));
            layer.restart(now, end.unwrap_or(position), layer.speed);
        }
        let total = layer.timeline().total();
        if new.clip.0.root.is_some() {
            self.watch.begin(owner)
        } else {
            self.watch.edit(owner)
        }

        let open = self.carry_windows(slot, &old, &new);
        if let Some(details) = &mut self.layers[slot].details {
            details.tail = total.map_or(details.tail, |total| details.tail.min(total));
            details.source = Source::Clip(new, open.into());
        }
        // A layer that has yet to move opens its windows when it does.
        if !self.layers[slot].is(state::UNPLAYED) {
            self.sync_windows(slot, now, self.clocks.real);
        }
    }

    /// Closes each open window of a layer, unless the new clip is inside one of that name. Says which those are.
    fn carry_windows(&mut self, slot: u32, old: &Excerpt, new: &Excerpt) -> Vec<bool> {
        let (layer, windows) = (&self.layers[slot], &new.clip.0.windows);
        let (timeline, position) = (layer.timeline(), layer.position_at(self.clocks.now(layer.clock)));
        let leg = timeline.leg_at(position, layer.backward());
        let (time, rising) = (timeline.time_in(leg, position), leg.mirrored == layer.backward());
        let mut open = vec![false; windows.len()];
        for (index, window) in old.clip.0.windows.iter().enumerate() {
            let was_open = matches!(self.layers[slot].source(), Source::Clip(_, open) if open[index]);
            let is_heir = |&at: &usize| !open[at] && windows[at].name == window.name && new.is_inside(at, time, rising);
            match (0..windows.len()).find(is_heir).filter(|_| was_open) {
                Some(heir) => open[heir] = true,
                None => self.set_window(slot, index, false, 1, self.moment_now(slot, self.clocks.real)),
            }
        }
        open
    }
}
