//! Saving to bytes, and loading.

use anim_core::{Animator, AssetTable, LoadOptions};

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::Result;
use crate::rigs::{Followers, Poser, RigEntities};
use crate::scene::SceneSnapshot;
use crate::stored::{Format1, Stored, ownership, policies};
use crate::targets::TargetEntities;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// What a clone holds, as bytes: see [`Animator::save`]. It needs the feature `save`.
    ///
    /// Save the world at the same moment, in a way that keeps its entities, as hecs's own serialisation does.
    pub fn save(&self, assets: &AssetTable) -> Result<Vec<u8>> {
        let stored = Format1 {
            default_ownership: policies(self.default_ownership),
            targets: self.targets.save(&self.core),
            rigs: self.rigs.save(&self.core),
            attachments: self.poser.save(),
            followers: self.followers.save(),
            groups: self.groups.save(),
            scene: self.saved_scene.as_ref().map_or_else(|| self.scene.snapshot().save(), SceneSnapshot::save),
        };
        Ok(self.core.save_with(assets, &Stored::First(stored))?)
    }

    /// Goes to a [save](Self::save), as `clone_from` goes to a clone. On an error nothing has changed.
    ///
    /// Then load the world, and call [`resync_except`](Self::resync_except) or [`resync`](Self::resync). The component
    /// types, the [foreign roots](Self::set_foreign_roots) and the change detection are this animator's own, so
    /// set it up as the one that was saved.
    pub fn load(&mut self, bytes: &[u8], assets: &AssetTable) -> Result<()> {
        self.load_with(bytes, assets, LoadOptions::new())
    }

    /// [`load`](Self::load) with options.
    pub fn load_with(&mut self, bytes: &[u8], assets: &AssetTable, options: LoadOptions) -> Result<()> {
        let (mut core, Stored::First(stored)) = Animator::load_with(bytes, assets, options)?;
        let (targets, rigs) = (TargetEntities::load(&stored.targets, &core)?, RigEntities::load(&stored.rigs, &core)?);
        let (poser, followers) = (Poser::load(&stored.attachments)?, Followers::load(&stored.followers)?);
        let (scene, default_ownership) = (SceneSnapshot::load(&stored.scene)?, ownership(stored.default_ownership)?);
        core.set_simd_level(self.core.simd_level());
        (self.core, self.targets, self.rigs, self.poser, self.followers) = (core, targets, rigs, poser, followers);
        (self.saved_scene, self.default_ownership) = (Some(scene), default_ownership);
        self.groups.load(&stored.groups);
        self.faults.clear();
        Ok(())
    }
}
