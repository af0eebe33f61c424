//! A scene graph that only tracks links for as long as nothing needs a world transform.

use anim_core::{Executor, GlobalTransform, Properties};
use hecs::{Component, Entity, Or, With, Without, World};

use super::link::Node;
use super::{Parent, SceneGraph};

/// Whether world transforms are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Demand {
    Always,
    ForNow,
    NotNow,
}

/// A component that no entity has.
enum Absent {}

/// Something that has a world transform, or a local one that means nothing without it.
type Placed<'a, L> = Or<&'a GlobalTransform, (&'a Parent, &'a L)>;

impl<L: Properties + Component> SceneGraph<L> {
    /// One that hands out no `GlobalTransform` until something is placed, so that links which only
    /// make colour groups cost no propagation.
    pub(crate) fn lazy() -> Self {
        Self { demand: Demand::NotNow, ..Self::default() }
    }

    /// Whether an update has anything to do, be it only to see the last placed entity go.
    pub(crate) fn is_needed(&self, world: &World) -> bool {
        self.demand != Demand::NotNow || crate::any::<Placed<'_, L>>(world)
    }

    /// Returns whether world transforms are wanted, after handing out those that were held back.
    pub(super) fn settle_demand(&mut self, world: &mut World) -> bool {
        if self.demand != Demand::Always {
            let is_placed = crate::any::<Placed<'_, L>>(world);
            if is_placed && self.demand == Demand::NotNow {
                let bare = world.query_mut::<Without<With<Entity, (&Node, &L)>, &GlobalTransform>>();
                for entity in Vec::from_iter(bare) {
                    world.insert_one(entity, GlobalTransform::IDENTITY).expect("the entity was just found");
                }
            }
            self.demand = if is_placed { Demand::ForNow } else { Demand::NotNow };
        }
        self.demand != Demand::NotNow
    }

    pub(super) fn sync_links(&mut self, world: &mut World, executor: &dyn Executor) {
        self.sync_as::<Absent>(world, executor);
        // No update comes to empty this list.
        let (arrived, tree) = (&mut self.mirror.arrived, &self.links.tree);
        if arrived.len() > 4 * tree.len() {
            arrived.retain(|&node| tree.contains(node));
            arrived.sort_unstable();
            arrived.dedup();
        }
    }
}
