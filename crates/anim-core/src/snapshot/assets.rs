//! The host's names for the assets that a save refers to.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use core::fmt;

use super::fingerprint::Fingerprint;
use super::schema::Asset;
use crate::asset::{Clip, Rig};
use crate::error::{Error, Result, at_most};
use crate::machine::{MachineLayer, StateMachine};
use crate::support::no_such_name;

const LONGEST_NAME: usize = 1024;

/// Names for the rigs, clips and state machines that an animator uses. A save holds the names, and not the assets.
///
/// Add the very values that you play, or clones of them. The process that loads makes the same assets, and adds them
/// under the same names in any order. A closure is part of its clip. Adding reads all keys, so keep the table.
#[derive(Clone, Default)]
pub struct AssetTable {
    pub(super) rigs: Named<Rig>,
    pub(super) clips: Named<Clip>,
    pub(super) machines: Named<StateMachine>,
    /// By the address of a clip: a machine that has it, and its number there.
    pub(super) machine_clips: BTreeMap<usize, (StateMachine, u32)>,
}

/// Tells shared data from any other that is alive.
pub(super) fn address<T: ?Sized>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

impl AssetTable {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names a rig. Skins that an instance has been given since are stored in the save.
    pub fn add_rig(&mut self, name: &str, rig: &Rig) -> Result<()> {
        let rig = rig.original();
        self.rigs.add("rig", name, rig, address(&rig.0), Fingerprint::of_rig(rig))
    }

    /// Names a clip. One that a machine of this table has needs no name of its own.
    pub fn add_clip(&mut self, name: &str, clip: &Clip) -> Result<()> {
        self.clips.add("clip", name, clip, address(&clip.0), Fingerprint::of_clip(clip))
    }

    /// Names a `&StateMachine`, or a `&BlendSpace` that is started alone.
    pub fn add_machine(&mut self, name: &str, machine: impl Into<MachineLayer>) -> Result<()> {
        let (machine, mut known) = (machine.into().machine, BTreeMap::new());
        let of_clip = |clip: &Clip| *known.entry(address(&clip.0)).or_insert_with(|| Fingerprint::of_clip(clip));
        let fingerprint = Fingerprint::of_machine(&machine, of_clip);
        self.machines.add("state machine", name, &machine, address(&machine.0), fingerprint)?;
        for (clip, number) in machine.0.clips().zip(0..) {
            self.machine_clips.entry(address(&clip.0)).or_insert_with(|| (machine.clone(), number));
        }
        Ok(())
    }

    /// The listed machine that stands for a copy in which a reload has replaced clips. That is one which the host has
    /// built again with the new clips, or else the one that was copied.
    pub(super) fn stand_in<'a>(&'a self, copy: &'a StateMachine) -> Option<&'a StateMachine> {
        let original = copy.0.original.as_ref()?;
        let has_same_clips = |own: &StateMachine| {
            own.0.clips().map(|clip| address(&clip.0)).eq(copy.0.clips().map(|clip| address(&clip.0)))
        };
        let mut listed = self.machines.by_name.values().map(|(own, _)| own);
        let rebuilt = listed.find(|own| has_same_clips(own) && own.0.runs_like(&copy.0));
        rebuilt.or(self.machines.describe(address(&original.0)).map(|_| original))
    }
}

impl fmt::Debug for AssetTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = f.debug_struct("AssetTable");
        table.field("rigs", &self.rigs.by_name.keys()).field("clips", &self.clips.by_name.keys());
        table.field("machines", &self.machines.by_name.keys()).finish()
    }
}

/// The assets of one kind.
#[derive(Clone)]
pub(super) struct Named<T> {
    by_name: BTreeMap<Box<str>, (T, Fingerprint)>,
    /// The first name of each.
    by_address: BTreeMap<usize, (Box<str>, Fingerprint)>,
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self { by_name: BTreeMap::new(), by_address: BTreeMap::new() }
    }
}

impl<T: Clone> Named<T> {
    fn add(&mut self, what: &'static str, name: &str, asset: &T, address: usize, own: Fingerprint) -> Result<()> {
        at_most("bytes in the name of an asset", name.len(), LONGEST_NAME)?;
        if self.by_name.contains_key(name) {
            return Err(Error::DuplicateName { what, name: name.into() });
        }
        self.by_name.insert(name.into(), (asset.clone(), own));
        self.by_address.entry(address).or_insert_with(|| (name.into(), own));
        Ok(())
    }

    pub(super) fn describe(&self, address: usize) -> Option<Asset<'_>> {
        self.by_address.get(&address).map(|(name, own)| Asset { name, shape: own.shape, values: own.values })
    }

    /// The asset that a save means. It is called `missing` in the error if there is none.
    pub(super) fn find(
        &self,
        [what, missing]: [&'static str; 2],
        asset: &Asset<'_>,
        compares_values: bool,
    ) -> Result<T> {
        at_most("bytes in the name of an asset", asset.name.len(), LONGEST_NAME)?;
        let names = || self.by_name.keys().map(|name| &**name);
        let (found, own) = self.by_name.get(asset.name).ok_or_else(|| no_such_name(missing, asset.name, names()))?;
        if own.shape != asset.shape || compares_values && own.values != asset.values {
            return Err(Error::ChangedAsset { what, name: asset.name.into() });
        }
        Ok(found.clone())
    }
}
