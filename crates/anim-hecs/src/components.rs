//! The components that the host puts on its entities.

use anim_core::Properties;
use hecs::{Component, Entity};

/// A component with channels. Every component that implements [`Properties`] is one.
pub trait Animatable: Properties + Component {}

impl<T: Properties + Component> Animatable for T {}

/// Makes an entity the child of another. The host may insert, edit and remove it at any time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Parent(pub Entity);

/// Whether an entity is shown. It is the entity's own flag, and children do not inherit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Visible(pub bool);

impl Default for Visible {
    /// Shown.
    fn default() -> Self {
        Self(true)
    }
}

impl Properties for Visible {
    #[inline]
    fn visible(&self) -> Option<bool> {
        Some(self.0)
    }

    #[inline]
    fn set_visible(&mut self, visible: bool) {
        self.0 = visible;
    }
}

/// The float channels of an entity, such as morph weights or the power of a lamp.
///
/// They are counted at registration, so [register](crate::WorldAnimator::register) again after adding one.
/// More than 65,536 are refused.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Floats(pub Vec<f32>);

impl Properties for Floats {
    #[inline]
    fn float(&self, index: u16) -> Option<f32> {
        self.0.get(usize::from(index)).copied()
    }

    /// Setting the float after the last adds it.
    #[inline]
    fn set_float(&mut self, index: u16, value: f32) {
        let count = self.0.len();
        match self.0.get_mut(usize::from(index)) {
            Some(float) => *float = value,
            None => self.0.extend((usize::from(index) == count).then_some(value)),
        }
    }
}

/// Makes whatever drives an entity's colour drive that of everything below it too, each from its own base.
///
/// The entity needs no colour of its own. See [`KeepColor`] and
/// [`set_foreign_roots`](crate::WorldAnimator::set_foreign_roots) for leaving some out.
///
/// ```
/// use anim_core::{Color, Delta, Serial};
/// use anim_hecs::{ColorGroup, Parent, WorldAnimator};
///
/// let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
/// let button = world.spawn((ColorGroup,));
/// let label = world.spawn((Color::from([0.8, 0.8, 0.8, 1.0]), Parent(button)));
///
/// anim.set_delta(&mut world, button, &Delta::new().tint([1.0, 0.5, 0.5, 1.0], 1.0))?;
/// anim.update(&mut world, 0.016, &Serial)?;
/// assert_eq!(*world.get::<&Color>(label)?, Color::from([0.8, 0.4, 0.4, 1.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ColorGroup;

/// Beside a [`ColorGroup`] that lies within another: the tints of both multiply on everything below it.
///
/// With a [`KeepColor`] too, the outer group reaches nothing of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NestedGroup;

/// Keeps one entity out of every [`ColorGroup`] above it. Its children are still collected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KeepColor;

/// Hangs an entity on the joint with this index, in the rig that its [`Parent`] carries.
///
/// The host may insert, edit and remove it at any time. [`attach`](crate::WorldAnimator::attach) checks it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct OnJoint(pub usize);
