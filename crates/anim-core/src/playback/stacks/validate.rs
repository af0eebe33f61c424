//! The invariants that tie stacks to their layers.

use alloc::vec::Vec;

use super::find::Stacks;
use crate::channel::Channels;
use crate::eval::Frame;
use crate::layer::{ACTIVE, COMMIT, EntryRef, Header, Kind, Layer, Layers, MEMBER, MOVING, Owner, PENDING, state};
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
    for header in headers {
        invariant!(layers.get(header.layer).is_some(), "an entry belongs to a layer");
        let layer = &layers[header.layer];
        invariant!(header.has(COMMIT) == layer.is(state::COMMITTING), "just the entries of a finished layer commit");
        invariant!(header.has(COMMIT) || header.clock == layer.clock, "an entry is on the clock of its layer");
        invariant!(!header.has(ACTIVE) || header.weight > 0.0, "an active entry has weight");
        invariant!(!header.has(MOVING) || header.has(ACTIVE), "a moving entry is active");
        invariant!(!header.has(PENDING) || !header.has(ACTIVE), "an entry is not active before it has started");
        let now = frame.clocks.now(layer.clock);
        let step = layer.steps().get(usize::from(header.step));
        let is_reached =
            !layer.elapsed(now).is_negative() && step.is_none_or(|step| step.start <= layer.position_at(now));
        invariant!(!header.has(PENDING) || !is_reached, "an entry whose time has come has started");
        invariant!(header.is(Kind::Clip) == layer.clip().is_some(), "just the entries of a clip play one");
    }
}

fn validate_groups(headers: &[Header], layers: &Layers) {
    let mut group = None;
    for header in headers {
        let own = layers.get(header.layer).and_then(Layer::group);
        invariant!(own.is_some() == header.has(MEMBER), "just the entries of members are marked so");
        invariant!(own.is_none() || own == group, "members lie right above their group");
        group = if header.is(Kind::Group) { Some(header.layer) } else { own };
    }
}
