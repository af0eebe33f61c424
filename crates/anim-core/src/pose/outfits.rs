//! Sharing one rig among the instances that wear the same skins.

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;

use crate::asset::{Rig, RigData, Skin};
use crate::error::Result;
use crate::support::clone_in_place;

/// The rigs that were made by changing skins. Instances that wear the same share one, and so are posed together.
#[derive(Debug, Default)]
pub(super) struct Outfits(Vec<Weak<RigData>>);

clone_in_place!(Outfits { 0 });

impl Outfits {
    /// The rig with the joints of `rig`, and these skins.
    pub(super) fn find_or_build(&mut self, rig: &Rig, skins: Vec<Skin>) -> Result<Rig> {
        let original = rig.original();
        self.0.retain(|outfit| outfit.strong_count() != 0);
        let mut known = self.0.iter().filter_map(Weak::upgrade).map(Rig).chain([original.clone()]);
        if let Some(found) = known.find(|other| Arc::ptr_eq(&other.original().0, &original.0) && other.skins() == skins)
        {
            return Ok(found);
        }
        let outfit = original.with_skins(skins)?;
        self.0.push(Arc::downgrade(&outfit.0));
        Ok(outfit)
    }
}
