//! Snapshots, and going back to one.

use std::marker::PhantomData;

use anim_core::Channels;
use hecs::World;

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::Result;
use crate::scene::{SceneGraph, SceneSnapshot};
use crate::targets::{Sweep, TargetsScratch};

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// After going back to a clone: writes what that clone drives, without adopting what the world has now.
    ///
    /// Entities get the ids that they had in the clone and lose any others, so the host need not save
    /// those. Which entities exist, and their idle channels, are the host's to roll back, before this call. Every
    /// `GlobalTransform` is right when it returns. If you restore animated components too, use
    /// [`resync_except`](Self::resync_except).
    ///
    /// ```
    /// use anim_core::{Serial, Transform, Tween, Value};
    /// use anim_hecs::WorldAnimator;
    ///
    /// let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    /// let door = world.spawn((Transform::IDENTITY,));
    /// anim.play(&mut world, door, Tween::to(Value::position([4.0, 0.0, 0.0]), 1.0))?;
    /// anim.update(&mut world, 0.25, &Serial)?;
    /// let saved = anim.clone();
    ///
    /// anim.update(&mut world, 0.5, &Serial)?;
    /// anim.clone_from(&saved);
    /// anim.resync(&mut world)?;
    /// assert_eq!(world.get::<&Transform>(door)?.position.x, 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resync(&mut self, world: &mut World) -> Result<()> {
        self.resync_except(world, Channels::NONE)
    }

    /// [`resync`](Self::resync) for a game that rolls its own components back. It leaves the `restored` channels alone.
    ///
    /// Save those channels of every target when you clone the animator, and put them back before this call. What you
    /// had written to them and no apply had seen yet, as at a reduced [update rate](Self::set_update_rate), then
    /// still counts. `resync` would write over it.
    pub fn resync_except(&mut self, world: &mut World, restored: Channels) -> Result<()> {
        self.targets().restore_ids(world);
        self.rigs.restore_ids(&self.core, world);
        self.followers.resync::<L>(world, restored);
        self.groups.mark_all(&self.core, world);
        self.targets().sweep(world, Sweep::ResyncExcept(restored))?;
        let scene = self.saved_scene.take().unwrap_or_else(|| self.scene.snapshot());
        self.scene.restore(&scene, world);
        Ok(())
    }
}

/// A clone is a snapshot: see [`resync`](Self::resync). Of the scene graph it holds only what the world
/// does not say, such as offsets. Go back with `clone_from`, which keeps the scene graph in hand.
/// A clone has the [change detection](crate::SceneGraph::change_detection) of its original, and `clone_from` keeps it.
impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Clone for WorldAnimator<L, C, V, F> {
    fn clone(&self) -> Self {
        let mut scene = SceneGraph::lazy();
        scene.set_change_detection(self.scene.change_detection());
        Self {
            core: self.core.clone(),
            targets: self.targets.clone(),
            rigs: self.rigs.clone(),
            groups: self.groups.clone(),
            scene,
            saved_scene: Some(self.saved_scene.clone().unwrap_or_else(|| self.scene.snapshot())),
            poser: self.poser.clone(),
            followers: self.followers.clone(),
            default_ownership: self.default_ownership,
            extra: self.extra,
            faults: self.faults.clone(),
            scratch: TargetsScratch::default(),
            components: PhantomData,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        let Self {
            core,
            targets,
            rigs,
            groups,
            scene,
            saved_scene,
            poser,
            followers,
            default_ownership,
            extra,
            faults,
            scratch: _,
            components: _,
        } = source;
        self.core.clone_from(core);
        self.targets.clone_from(targets);
        self.rigs.clone_from(rigs);
        self.groups.clone_from(groups);
        self.poser.clone_from(poser);
        self.followers.clone_from(followers);
        self.faults.clone_from(faults);
        (self.default_ownership, self.extra) = (*default_ownership, *extra);
        self.scratch.settled.clear();
        let own = self.saved_scene.get_or_insert(SceneSnapshot::EMPTY);
        match saved_scene {
            Some(saved) => own.clone_from(saved),
            None => scene.snapshot_into(own),
        }
    }
}
