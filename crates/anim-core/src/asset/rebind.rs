//! Fitting a skin to another rig.

use alloc::vec::Vec;

use super::rig::Rig;
use super::skin::Skin;
use crate::error::Result;

impl Skin {
    /// This skin of the rig `from`, over the joints of `to` that have the same names. It is an error if one is missing.
    ///
    /// Armour that was exported on its own numbers the joints in its own way. The inverse binds are not changed,
    /// so both rigs should have the same rest pose.
    pub fn rebind(&self, from: &Rig, to: &Rig) -> Result<Self> {
        self.check(from.joint_count())?;
        let joints = self.joints().iter().map(|&joint| to.find_joint(from.joints()[joint].name()));
        Ok(Self::new(joints.collect::<Result<Vec<_>>>()?, self.inverse_binds().iter().copied()))
    }
}
