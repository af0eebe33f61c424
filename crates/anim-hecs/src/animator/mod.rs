//! The one value that a game keeps beside its world.

mod frame;
mod play;

use std::fmt;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use anim_core::{Animator, Color, Subject, TargetId, Transform};
use bumpalo::Bump;
use hecs::Entity;

use crate::groups::Groups;
use crate::rigs::Carriers;
use crate::targets::Owners;
use crate::{Animatable, EntityFault, Floats, SceneGraph, Visible};

/// Animates the entities of one world.
///
/// The type parameters are the components that it reads and writes, and an entity may have any of them.
/// `L` is also the local transform of the scene graph. Beyond that the places mean nothing: each
/// component gives the channels that its [`Properties`](anim_core::Properties) have, and `()` fills a
/// place that is not needed. For the host's own, use `WorldAnimator::<Sprite, Tint>::default()`.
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
    pub(crate) core: Animator,
    pub(crate) owners: Owners,
    pub(crate) carriers: Carriers,
    pub(crate) groups: Groups,
    pub(crate) scene: SceneGraph<L>,
    /// What has been found since the latest apply began.
    pub(crate) faults: Vec<(Entity, EntityFault)>,
    /// What the latest pose found.
    pub(crate) rig_faults: Vec<(Entity, EntityFault)>,
    pub(crate) scratch: Scratch,
    components: PhantomData<(C, V, F)>,
}

/// What belongs to the world in hand and not to a moment of the animation, so that a clone leaves it out.
#[derive(Default)]
pub(crate) struct Scratch {
    /// Holds the borrowed columns during a call. The mutex only makes it `Sync`, and is never locked.
    arena: Mutex<Bump>,
    pub(crate) ids: Vec<TargetId>,
    pub(crate) entities: Vec<Entity>,
    /// The entities whose offset in the scene graph is a joint, sorted.
    pub(crate) hanging: Vec<Entity>,
}

impl Scratch {
    pub(crate) fn arena(&mut self) -> &mut Bump {
        self.arena.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WorldAnimator {
    /// An animator for [`Transform`], [`Color`], [`Visible`] and [`Floats`].
    pub fn new() -> Self {
        Self::default()
    }
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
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

    /// The scene graph, for reparenting and recursive despawns. Colour groups need what
    /// [`take_restructured`](SceneGraph::take_restructured) gives, so leave that to them.
    pub fn scene_mut(&mut self) -> &mut SceneGraph<L> {
        &mut self.scene
    }

    /// The entity of a target or an instance, until a frame has found it gone.
    #[inline]
    pub fn entity(&self, subject: impl Into<Subject>) -> Option<Entity> {
        match Some(subject.into()).filter(|&subject| self.core.contains(subject))? {
            Subject::Target(id) => self.owners.entity(id),
            Subject::Instance(id) => self.carriers.entity(id),
            _ => None,
        }
    }

    fn of(core: Animator, owners: Owners, carriers: Carriers, groups: Groups) -> Self {
        let (scene, scratch, components) = (SceneGraph::lazy(), Scratch::default(), PhantomData);
        Self { core, owners, carriers, groups, scene, faults: Vec::new(), rig_faults: Vec::new(), scratch, components }
    }
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Default for WorldAnimator<L, C, V, F> {
    fn default() -> Self {
        Self::of(Animator::new(), Owners::default(), Carriers::default(), Groups::default())
    }
}

/// A clone is a snapshot: see [`resync`](Self::resync). It leaves out the scene graph, which only mirrors
/// the world. Go back with `clone_from`, which keeps the one in hand, so that it need not be built again.
impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Clone for WorldAnimator<L, C, V, F> {
    fn clone(&self) -> Self {
        Self::of(self.core.clone(), self.owners.clone(), self.carriers.clone(), self.groups.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        let old = std::mem::replace(self, source.clone());
        (self.scene, self.scratch) = (old.scene, old.scratch);
    }
}

impl<L, C, V, F> fmt::Debug for WorldAnimator<L, C, V, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldAnimator").field("core", &self.core).field("scene", &self.scene).finish_non_exhaustive()
    }
}
