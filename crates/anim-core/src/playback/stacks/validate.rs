//! The invariants that tie stacks to their layers.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::find::Stacks;
use crate::channel::Channels;
use crate::eval::Frame;
use crate::layer::{
    ACTIVE, ADDITIVE, COMMIT, EntryRef, Header, Kind, Layer, Layers, MEMBER, MIX, MOVING, Owner, PARTIAL, state,
};
use crate::pose::Storage;
use crate::support::invariant;

impl Stacks {
    pub(crate) fn validate(&self, frame: &Frame<'_>) {
        self.targets.validate(frame);
        self.instances.validate();
        for id in self.targets.ids() {
            let target = id.index() as u32;
            let entries: Vec<_> = self.targets.stack(target).map(EntryRef::whole).collect();
            validate_stack(entries.iter().map(|entry| entry.header).collect(), frame);
            for entry in entries.iter().filter(|entry| !self.is_own_entry(frame.layers, target, entry)) {
                invariant!(self.targets.root_of(target).is_some(), "only a colour slot has entries of others");
                invariant!(Channels::COLOR.contains(entry.header.channels()), "a colour slot gets colours alone");
            }
        }
        for (slot, storage) in self.instances.storages.iter() {
            let headers: Vec<_> = self.stack_of(Owner::instance(slot)).collect();
            let is_own = |header: &Header| {
                frame.layers.get(header.layer).is_some_and(|layer| layer.owner == Owner::instance(slot))
            };
            invariant!(headers.iter().all(is_own), "an instance has its own layers alone");
            if let Storage::Spawned(_) = storage {
                invariant!(headers.iter().all(|header| !header.has(COMMIT)), "a spawned instance commits at once");
                validate_groups(&headers, frame.layers);
                validate_steps(&headers, frame.layers);
            }
        }
        for (slot, layer) in frame.layers.iter() {
            invariant!(self.stack_of(layer.owner).any(|header| header.layer == slot), "an owner knows of its layers");
        }
    }
}

fn validate_stack(headers: Vec<Header>, frame: &Frame<'_>) {
    let layers = frame.layers;
    invariant!(headers.is_sorted_by_key(|header| !header.has(COMMIT)), "commits lie at the bottom of a stack");
    validate_groups(&headers, layers);
    validate_steps(&headers, layers);
    for header in headers {
        invariant!(layers.get(header.layer).is_some(), "an entry belongs to a layer");
        let layer = &layers[header.layer];
        invariant!(header.has(COMMIT) == layer.is(state::COMMITTING), "just the entries of a finished layer commit");
        invariant!(header.has(COMMIT) || header.clock == layer.clock, "an entry is on the clock of its layer");
        invariant!(!header.has(ACTIVE) || header.weight > 0.0, "an active entry has weight");
        invariant!(!header.has(MOVING) || header.has(ACTIVE), "a moving entry is active");
        let has_started = layer.sequence().map_or(!layer.is(state::PENDING), |own| own.has_started(header.step));
        invariant!(has_started || !header.has(ACTIVE), "an entry is not active before it has started");
        invariant!(
            header.is(Kind::Clip) == layer.clip_of(header.step).is_some(),
            "just the entries of a clip play one"
        );
        invariant!(!header.has(PARTIAL) || !header.has(MIX | ADDITIVE), "only an entry that overrides leaves out axes");
    }
}

fn validate_steps(headers: &[Header], layers: &Layers) {
    let mut latest = BTreeMap::new();
    for (level, header) in headers.iter().enumerate().filter(|(_, header)| !header.has(COMMIT)) {
        let Some(sequence) = layers.get(header.layer).and_then(Layer::sequence) else { continue };
        let (place, rank) = ((header.layer, sequence.is_on_top(header.step)), sequence.rank(header.step));
        if let Some((below, lower)) = latest.insert(place, (level, rank)) {
            invariant!(below + 1 == level, "the steps in one place of a sequence lie together");
            invariant!(lower < rank || lower == rank && header.is(Kind::Clip), "steps lie in the order of their ranks");
        }
    }
}

fn validate_groups(headers: &[Header], layers: &Layers) {
    let mut group = None;
    for header in headers {
        let own = layers.get(header.layer).and_then(|layer| layer.place_of(header));
        let is_mix_voice = layers.get(header.layer).and_then(Layer::voices).is_some_and(|voices| !voices.is_group());
        invariant!((own.is_some() && !is_mix_voice) == header.has(MEMBER), "just the entries of members are marked so");
        invariant!(own.is_none() || own == group, "members lie right above their group");
        group = if header.is(Kind::Group) { Some(header.layer) } else { own };
    }
}
