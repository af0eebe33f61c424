//! What the host asks of the output of one instance, and reading that output.

use alloc::boxed::Box;

use super::history::History;
use super::instances::Instances;
use super::space::Space;
use crate::asset::JointLod;
use crate::error::{MisfitKind, Result};
use crate::math::GlobalTransform;

impl Instances {
    pub(crate) fn set_lod(&mut self, index: u32, lod: Option<&JointLod>) -> Result<()> {
        let instance = self.instance(index);
        // A host may set the level on every tick, which must not wake an instance that stands still.
        if instance.lod.as_ref() != lod {
            lod.map_or(Ok(()), |lod| lod.check_fit(&instance.rig))?;
            let instance = self.instance_mut(index);
            (instance.lod, instance.edited) = (lod.cloned(), true);
            if let Some(controls) = &mut instance.controls {
                controls.set_lod(lod);
            }
        }
        Ok(())
    }

    pub(crate) fn set_space(&mut self, index: u32, space: Space) {
        if self.instance(index).space != space {
            self.instance_mut(index).space = space;
            self.cut_history(index);
        }
    }

    pub(crate) fn keep_previous(&mut self, index: u32, keep: bool) {
        if self.instance(index).history.is_some() != keep {
            let instance = self.instance_mut(index);
            instance.history = keep.then(|| Box::new(History::new(instance.placement, instance.rig.0.palette_len())));
            if instance.new {
                self.cut_history(index);
            }
        }
    }

    /// Has the next pose show the instance anew, whatever its rate, with no motion from the frame before.
    pub(crate) fn cut_history(&mut self, index: u32) {
        let instance = self.instance_mut(index);
        (instance.moved, instance.forced) = (true, true);
        if let Some(history) = &mut instance.history {
            history.cut();
        }
    }

    pub(crate) fn previous_palette(&self, index: u32, skin: usize) -> Result<&[GlobalTransform]> {
        let starts = &self.instance(index).rig.0.palette_starts;
        let saved = self.history(index)?.palette(starts[skin]..starts[skin + 1], self.posed_on);
        Ok(saved.unwrap_or(&self.palettes[self.palette_range(index, skin)]))
    }

    pub(crate) fn previous_placement(&self, index: u32) -> Result<GlobalTransform> {
        Ok(self.history(index)?.placement(self.posed_on))
    }

    fn history(&self, index: u32) -> Result<&History> {
        let missing =
            MisfitKind::OutputNotKept.error("the instance keeps no previous frame: call `keep_previous` on it first");
        self.instance(index).history.as_deref().ok_or(missing)
    }
}
