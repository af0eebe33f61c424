//! Whether anything needs a world transform. Until then, the scene graph of an animator only tracks links.

use anim_core::GlobalTransform;
use hecs::{Component, Entity, Or, With, Without, World};

use super::links::Node;
use crate::components::Parent;
use crate::support::any;

/// Whether world transforms are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Demand {
    Always,
    ForNow,
    NotNow,
}

/// Something that has a world transform, or a local one that means nothing without it.
type Placed<'a, L> = Or<&'a GlobalTransform, (&'a Parent, &'a L)>;

impl Demand {
    /// Whether an update has anything to do, even if that is only to see the last placed entity go.
    pub(super) fn needs_update<L: Component>(self, world: &World) -> bool {
        self != Self::NotNow || any::<Placed<'_, L>>(world)
    }

    /// Returns whether world transforms are wanted, after handing out those that were held back.
    pub(super) fn update<L: Component>(&mut self, world: &mut World) -> bool {
        if *self != Self::Always {
            let is_placed = any::<Placed<'_, L>>(world);
            if is_placed && *self == Self::NotNow {
                let bare = world.query_mut::<Without<With<Entity, (&Node, &L)>, &GlobalTransform>>();
                for entity in Vec::from_iter(bare) {
                    world.insert_one(entity, GlobalTransform::IDENTITY).expect("the entity was just found");
                }
            }
            *self = if is_placed { Self::ForNow } else { Self::NotNow };
        }
        *self != Self::NotNow
    }
}
