//! The calls with which the host says what it has moved.

use anim_core::Properties;
use hecs::{Component, Entity};

use super::graph::SceneGraph;
use super::marks::ChangeDetection;

impl<L: Properties + Component> SceneGraph<L> {
    /// How it learns what has moved.
    pub fn change_detection(&self) -> ChangeDetection {
        self.marks.detection()
    }

    /// Chooses how it learns what has moved. After a switch, the next update reads everything once.
    ///
    /// ```
    /// use anim_core::{GlobalTransform, Serial, Transform};
    /// use anim_hecs::{ChangeDetection, Parent, SceneGraph};
    ///
    /// let (mut world, mut scene) = (hecs::World::new(), SceneGraph::new());
    /// scene.set_change_detection(ChangeDetection::Manual);
    /// let cart = world.spawn((Transform::IDENTITY,));
    /// let wheel = world.spawn((Transform::from_position([1.0, 0.0, 0.0]), Parent(cart)));
    /// scene.update(&mut world, &Serial);
    ///
    /// world.get::<&mut Transform>(cart)?.position.x = 10.0;
    /// scene.mark_moved(cart);
    /// scene.update(&mut world, &Serial);
    /// assert_eq!(world.get::<&GlobalTransform>(wheel)?.translation().x, 11.0);
    /// # Ok::<(), hecs::ComponentError>(())
    /// ```
    pub fn set_change_detection(&mut self, detection: ChangeDetection) {
        self.marks.set_detection(detection);
    }

    /// Has the next [`update`](Self::update) read this entity. With [`ChangeDetection::Manual`], call it when you:
    ///
    /// - write, insert or remove its local transform or its [`Parent`](crate::Parent);
    /// - insert or remove its `GlobalTransform`;
    /// - insert or remove a component that matters to a [`ColorGroup`](crate::ColorGroup), or that you want
    ///   [`take_restructured`](Self::take_restructured) to report.
    ///
    /// Spawns, despawns, other components and the entity's descendants need no call. An edit that is not
    /// marked may show at any later update, or never.
    ///
    /// It does nothing with [`ChangeDetection::Automatic`], or for an entity that does not take part yet.
    #[inline]
    pub fn mark_moved(&mut self, entity: Entity) {
        if !self.marks.is_all()
            && let Some(node) = self.links.node(entity)
        {
            self.marks.insert(node);
        }
    }

    /// Has the next [`update`](Self::update) read every entity, as after a rollback or a shift of the origin.
    ///
    /// In either mode, also call it after respawning an entity that you took out with `World::take`.
    pub fn mark_all_moved(&mut self) {
        self.marks.insert_all();
        self.may_have_respawned = true;
    }

    /// [`mark_moved`](Self::mark_moved) for many. It takes no more of them once further marks would change nothing.
    pub(crate) fn mark_each_moved(&mut self, mut entities: impl Iterator<Item = Entity>) {
        while !self.marks.is_all()
            && !self.is_empty()
            && let Some(entity) = entities.next()
        {
            self.mark_moved(entity);
        }
    }
}
