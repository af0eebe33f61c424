//! Private, empty components that say what an entity had when its channels were read.
//!
//! An entity that gains or loses a component, or is given a copy of an id, lands in an archetype whose
//! markers disagree with it. So a frame finds such entities without looking at any row.

use anim_core::TargetId;
use hecs::{Archetype, Entity, EntityRef, World};

/// Goes with every [`TargetId`] that we have inserted.
pub(super) struct Registered;

/// Which of the four animated components an entity has, as one bit each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ComponentSet(usize);

struct Marker<const SET: usize>;

/// What can be done with one of the marker types.
struct Operations {
    on_entity: fn(EntityRef<'_>) -> bool,
    on_archetype: fn(&Archetype) -> bool,
    insert: fn(&mut World, Entity, TargetId),
    remove: fn(&mut World, Entity),
}

impl<const SET: usize> Marker<SET> {
    const OPERATIONS: Operations = Operations {
        on_entity: |entity| entity.has::<Self>(),
        on_archetype: Archetype::has::<Self>,
        insert: |world, entity, id| _ = world.insert(entity, (id, Registered, Self)),
        remove: |world, entity| _ = world.remove::<(Registered, Self)>(entity),
    };
}

macro_rules! operations {
    ($($set:literal)*) => { [$(Marker::<$set>::OPERATIONS),*] };
}

static MARKERS: [Operations; 16] = operations!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

impl ComponentSet {
    #[inline]
    pub(super) fn of(has: [bool; 4]) -> Self {
        Self(has.into_iter().fold(0, |bits, has| bits << 1 | usize::from(has)))
    }

    pub(super) fn is_marked_on(self, entity: EntityRef<'_>) -> bool {
        (MARKERS[self.0].on_entity)(entity)
    }

    pub(super) fn is_marked_on_all(self, archetype: &Archetype) -> bool {
        (MARKERS[self.0].on_archetype)(archetype)
    }

    /// Gives an entity that has no markers its id and its markers.
    pub(super) fn mark(self, world: &mut World, entity: Entity, id: TargetId) {
        (MARKERS[self.0].insert)(world, entity, id);
    }
}

/// Takes the markers off an entity, if it has them.
pub(super) fn unmark(world: &mut World, entity: Entity) {
    let found = world.entity(entity).ok().and_then(|row| MARKERS.iter().find(|marker| (marker.on_entity)(row)));
    if let Some(marker) = found {
        (marker.remove)(world, entity);
    }
}

/// Takes the id and the markers off an entity.
pub(super) fn strip(world: &mut World, entity: Entity) {
    _ = world.remove_one::<TargetId>(entity);
    unmark(world, entity);
}

/// How many markers of a [`ComponentSet`] an entity has.
#[cfg(feature = "validate")]
pub(super) fn marker_count(entity: EntityRef<'_>) -> usize {
    MARKERS.iter().filter(|marker| (marker.on_entity)(entity)).count()
}
