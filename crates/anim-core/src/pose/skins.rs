//! Adding and removing the skins of a living instance.

use alloc::vec::Vec;

use super::instances::Instances;
use crate::asset::Skin;
use crate::error::{Result, index_below};

impl Instances {
    /// Gives the index of the skin, and that of the slot which the instance has now.
    pub(crate) fn add_skin(&mut self, index: u32, skin: &Skin) -> Result<(usize, u32)> {
        let mut skins = self.instance(index).rig.skins().to_vec();
        skins.push(skin.clone());
        Ok((skins.len() - 1, self.set_skins(index, skins)?))
    }

    /// Gives the index of the slot which the instance has now.
    pub(crate) fn remove_skin(&mut self, index: u32, skin: usize) -> Result<u32> {
        let rig = &self.instance(index).rig;
        index_below("skin", skin, rig.skins().len())?;
        let (mut skins, entries) = (rig.skins().to_vec(), rig.0.palette_starts[skin]..rig.0.palette_starts[skin + 1]);
        skins.remove(skin);
        let index = self.set_skins(index, skins)?;
        if let Some(history) = &mut self.instance_mut(index).history {
            history.remove_entries(entries);
        }
        Ok(index)
    }

    fn set_skins(&mut self, index: u32, skins: Vec<Skin>) -> Result<u32> {
        let worn = self.instance(index).rig.clone();
        let rig = self.outfits.find_or_build(&worn, skins)?;
        let index = self.relocate(index, &rig)?;
        // The palettes are valid at once, with the bits that a pose gives, so the instance needs no extra turn.
        let slot = &self.slots[index as usize];
        let joints = &self.world[slot.world.clone()];
        let entries = rig.skins().iter().flat_map(|skin| skin.joints().iter().zip(skin.inverse_binds()));
        for (place, (&joint, &bind)) in self.palettes[slot.palette.clone()].iter_mut().zip(entries) {
            let entry = joints[joint] * bind;
            if entry.is_finite() {
                *place = entry;
            }
        }
        Ok(index)
    }
}
