//! The rules that tie loaded stacks to their layers. A tick counts on them without looking.

use alloc::vec;
use alloc::vec::Vec;

use super::find::Stacks;
use crate::error::Result;
use crate::layer::{COMMIT, Header, Kind, Layers, MEMBER, Owner, param};
use crate::pose::Storage;
use crate::snapshot::require;
use crate::support::Handle;

const STRAY: &str = "an entry is in the stack of another subject";

impl Stacks {
    /// Whether a subject exists.
    pub(crate) fn has(&self, owner: Owner) -> bool {
        if owner.is_instance() {
            self.instances.storages.get(owner.slot()).is_some()
        } else {
            self.targets.has(owner.slot())
        }
    }

    pub(crate) fn check_stored(&self, layers: &Layers) -> Result<()> {
        // By layer: the stack of its own subject has it, so it goes when that does.
        let mut is_known = vec![false; layers.slot_count()];
        let mut note = |header: &Header| {
            is_known[header.layer as usize] |= header.step == Header::WHOLE || layers[header.layer].voices().is_none();
        };
        // The slots of each bound instance and of each of its joints.
        let mut joints = Vec::new();
        for (slot, storage) in self.instances.storages.iter() {
            let owner = Owner::instance(slot);
            require(self.stack_of(owner).all(|header| layers[header.layer].owner == owner), STRAY)?;
            self.stack_of(owner).for_each(|header| note(&header));
            match storage {
                Storage::Spawned(_) => check_order(self.stack_of(owner), layers)?,
                Storage::Bound(bound) => {
                    joints.extend(bound.targets.iter().filter_map(|&id| Some((slot, self.targets.find(id).ok()?))));
                }
            }
        }
        joints.sort_unstable();
        require(joints.is_sorted_by(|a, b| a < b), "a target is two joints of one rig")?;
        for target in self.targets.ids().map(|id| id.slot()) {
            check_order(self.targets.stack(target).map(|entry| entry.header()), layers)?;
            for entry in self.targets.stack(target) {
                let (header, owner) = (entry.header(), layers[entry.header().layer].owner);
                let is_source = |source: u32| match owner.is_instance() {
                    true => joints.binary_search(&(owner.slot(), source)).is_ok(),
                    false => owner.slot() == source,
                };
                require(is_source(target) || self.targets.groups_reaching(target).any(is_source), STRAY)?;
                if header.is(Kind::Clip) {
                    let count = self.rig(owner).map_or(1, |rig| rig.joint_count());
                    require((entry.block.params[param::JOINT][entry.lane] as usize) < count, STRAY)?;
                }
                if owner == Owner::target(target) {
                    note(&header);
                }
            }
        }
        require(layers.iter().all(|(slot, _)| is_known[slot as usize]), "a layer is in no stack")
    }
}

/// Commits lie at the bottom, and members right above their group.
fn check_order(stack: impl Iterator<Item = Header>, layers: &Layers) -> Result<()> {
    let (mut group, mut is_past_commits) = (None, false);
    for header in stack {
        let own = layers[header.layer].place_of(&header);
        let is_placed = if own.is_some() { own == group } else { !header.has(MEMBER) };
        require(is_placed && !(is_past_commits && header.has(COMMIT)), "a stack is out of order")?;
        group = if header.is(Kind::Group) { Some(header.layer) } else { own };
        is_past_commits |= !header.has(COMMIT);
    }
    Ok(())
}
