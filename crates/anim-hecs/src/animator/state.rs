//! The parts of a [`WorldAnimator`], and access to them.

use std::fmt;
use std::marker::PhantomData;

use anim_core::{Animator, Color, Ownership, Subject, Transform};
use hecs::Entity;

use crate::color_groups::ColorGroups;
use crate::components::{Animatable, Floats, Visible};
use crate::error::EntityFault;
use crate::rigs::{Followers, Poser, RigEntities};
use crate::scene::{SceneGraph, SceneSnapshot};
use crate::targets::{ComponentAccess, ExtraComponents, TargetEntities, Targets, TargetsScratch};

/// Animates the entities of one world.
///
/// The type parameters are the components that it reads and writes, and an entity may have any of them.
/// `L` is also the local transform of the scene graph. Beyond that the places mean nothing: each
/// component gives the channels that its [`Properties`](anim_core::Properties) have, and `()` fills a
/// place that is not needed. For the host's own, use `WorldAnimator::<Sprite, Tint>::default()`. For more than four,
/// use [`with_extra_components`](Self::with_extra_components).
///
/// Calls that take an entity are here. Clocks, signals, the control of layers and the output of rigs are
/// on the [`core`](Self::core).
///
/// ```
/// use anim_core::{Ease, Playable, Serial, Transform, Tween, Value};
/// use anim_hecs::WorldAnimator;
///
/// let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
/// let ui = anim.core_mut().add_clock()?;
/// let coin = world.spawn((Transform::IDENTITY,));
///
/// anim.play(&mut world, coin, Tween::by(Value::uniform_scale(1.2), 0.15).ease(Ease::OutBack).ping_pong().clock(ui))?;
/// for expected in [1.2, 1.0] {
///     anim.update(&mut world, 0.15, &Serial)?;
///     assert_eq!(world.get::<&Transform>(coin)?.scale.x, expected);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct WorldAnimator<L = Transform, C = Color, V = Visible, F = Floats> {
    pub(super) core: Animator,
    pub(super) targets: TargetEntities,
    pub(super) rigs: RigEntities,
    pub(super) groups: ColorGroups,
    pub(super) scene: SceneGraph<L>,
    /// In a clone, until it is resynced or runs a frame: what the scene graph of its original knew.
    pub(super) saved_scene: Option<SceneSnapshot>,
    pub(super) poser: Poser,
    pub(super) followers: Followers,
    pub(super) default_ownership: Ownership,
    pub(super) extra: Option<&'static ExtraComponents>,
    /// What has been found since the latest apply began.
    pub(super) faults: Vec<(Entity, EntityFault)>,
    pub(super) scratch: TargetsScratch,
    pub(super) components: PhantomData<(C, V, F)>,
}

/// The parts of an animator, borrowed side by side.
pub(super) struct Parts<'a, L, C, V, F> {
    pub(super) targets: Targets<'a, L, C, V, F>,
    pub(super) rigs: &'a mut RigEntities,
    pub(super) groups: &'a mut ColorGroups,
}

impl WorldAnimator {
    /// An animator for [`Transform`], [`Color`], [`Visible`] and [`Floats`].
    pub fn new() -> Self {
        Self::default()
    }
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// An animator for up to four more component types, after the four of its own type. `()` fills a place.
    ///
    /// ```
    /// # use anim_core::Properties;
    /// # use anim_hecs::WorldAnimator;
    /// struct Glow(f32);
    ///
    /// impl Properties for Glow {
    ///     fn float(&self, index: u16) -> Option<f32> {
    ///         (index == 0).then_some(self.0)
    ///     }
    ///     fn set_float(&mut self, _: u16, value: f32) {
    ///         self.0 = value;
    ///     }
    /// }
    ///
    /// let anim: WorldAnimator = WorldAnimator::with_extra_components::<Glow, (), (), ()>();
    /// ```
    pub fn with_extra_components<W: Animatable, X: Animatable, Y: Animatable, Z: Animatable>() -> Self {
        Self { extra: Some(ComponentAccess::<L, C, V, F>::extra::<W, X, Y, Z>()), ..Self::default() }
    }

    /// The animator inside, for reading clocks, signals, layers, matrices and palettes.
    #[inline]
    pub fn core(&self) -> &Animator {
        &self.core
    }

    /// The animator inside, for clocks, signals, layers and any call that takes an id.
    ///
    /// Leave registering and applying to this type: a target that no entity holds is freed by the next apply.
    #[inline]
    pub fn core_mut(&mut self) -> &mut Animator {
        &mut self.core
    }

    /// The scene graph, for looking up children and the world transforms that changed.
    pub fn scene(&self) -> &SceneGraph<L> {
        &self.scene
    }

    /// The scene graph, for reparenting, recursive despawns and change detection. Colour groups need what
    /// [`take_restructured`](SceneGraph::take_restructured) gives, so leave that to them.
    pub fn scene_mut(&mut self) -> &mut SceneGraph<L> {
        &mut self.scene
    }

    /// The entity of a target or an instance, until a frame has found it gone.
    #[inline]
    pub fn entity(&self, subject: impl Into<Subject>) -> Option<Entity> {
        match subject.into() {
            Subject::Target(id) => self.targets.checked_entity(&self.core, id),
            Subject::Instance(id) => self.rigs.entity(&self.core, id),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn parts(&mut self) -> Parts<'_, L, C, V, F> {
        let Self { core, targets: entities, rigs, groups, scene, faults, scratch, .. } = self;
        let (access, default_ownership) = (ComponentAccess::new(self.extra), self.default_ownership);
        Parts { targets: Targets { core, scene, entities, faults, scratch, access, default_ownership }, rigs, groups }
    }

    #[inline]
    pub(super) fn targets(&mut self) -> Targets<'_, L, C, V, F> {
        self.parts().targets
    }
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Default for WorldAnimator<L, C, V, F> {
    fn default() -> Self {
        Self {
            core: Animator::new(),
            targets: TargetEntities::default(),
            rigs: RigEntities::default(),
            groups: ColorGroups::default(),
            scene: SceneGraph::lazy(),
            saved_scene: None,
            poser: Poser::default(),
            followers: Followers::default(),
            default_ownership: Ownership::default(),
            extra: None,
            faults: Vec::new(),
            scratch: TargetsScratch::default(),
            components: PhantomData,
        }
    }
}

impl<L, C, V, F> fmt::Debug for WorldAnimator<L, C, V, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldAnimator").field("core", &self.core).field("scene", &self.scene).finish_non_exhaustive()
    }
}
