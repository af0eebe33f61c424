//! Private, empty components that say what an entity had when its channels were read.
//!
//! An entity that gains or loses a component, or is given a copy of an id, lands in an archetype whose
//! markers disagree with it. So a frame finds such entities without looking at any row.

use anim_core::TargetId;
use hecs::{Archetype, Entity, EntityRef, World};

/// Goes with every [`TargetId`] that we have inserted.
pub(super) struct Registered;

/// Which of the animated components an entity has, as one bit each: the animator's own four, then its extra four.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ComponentSet(pub(super) u8);

/// Says which of the animator's own four types an entity had.
struct Marker<const SET: usize>;
/// The same for the extra types. An entity that had none of them has no such marker.
struct ExtraMarker<const SET: usize>;
/// Goes with every [`ExtraMarker`].
struct HasExtra;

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

impl<const SET: usize> ExtraMarker<SET> {
    const OPERATIONS: Operations = Operations {
        on_entity: |entity| entity.has::<Self>(),
        on_archetype: Archetype::has::<Self>,
        insert: |world, entity, _| _ = world.insert(entity, (HasExtra, Self)),
        remove: |world, entity| _ = world.remove::<(HasExtra, Self)>(entity),
    };
}

const NO_EXTRA: Operations = Operations {
    on_entity: |entity| !entity.has::<HasExtra>(),
    on_archetype: |archetype| !archetype.has::<HasExtra>(),
    insert: |_, _, _| {},
    remove: |_, _| {},
};

macro_rules! operations {
    ($first:expr, $marker:ident) => { operations!($first, $marker, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) };
    ($first:expr, $marker:ident, $($set:literal)*) => { [$first, $($marker::<$set>::OPERATIONS),*] };
}

static MARKERS: [Operations; 16] = operations!(Marker::<0>::OPERATIONS, Marker);
static EXTRA_MARKERS: [Operations; 16] = operations!(NO_EXTRA, ExtraMarker);

impl ComponentSet {
    #[inline]
    pub(super) fn of(own: [bool; 4], extra: [bool; 4]) -> Self {
        Self(extra.into_iter().chain(own).fold(0, |bits, has| bits << 1 | u8::from(has)))
    }

    fn markers(self) -> [&'static Operations; 2] {
        [&MARKERS[usize::from(self.0 % 16)], &EXTRA_MARKERS[usize::from(self.0 / 16)]]
    }

    pub(super) fn is_marked_on(self, entity: EntityRef<'_>) -> bool {
        self.markers().iter().all(|marker| (marker.on_entity)(entity))
    }

    pub(super) fn is_marked_on_all(self, archetype: &Archetype) -> bool {
        self.markers().iter().all(|marker| (marker.on_archetype)(archetype))
    }

    /// Gives an entity that has no markers its id and its markers.
    pub(super) fn mark(self, world: &mut World, entity: Entity, id: TargetId) {
        self.markers().iter().for_each(|marker| (marker.insert)(world, entity, id));
    }
}

/// Takes the markers off an entity, if it has them.
pub(super) fn unmark(world: &mut World, entity: Entity) {
    for family in [&MARKERS, &EXTRA_MARKERS] {
        let found = world.entity(entity).ok().and_then(|row| family.iter().find(|marker| (marker.on_entity)(row)));
        if let Some(marker) = found {
            (marker.remove)(world, entity);
        }
    }
}

/// Takes the id and the markers off an entity.
pub(super) fn strip(world: &mut World, entity: Entity) {
    _ = world.remove_one::<TargetId>(entity);
    unmark(world, entity);
}

/// How many markers for the animator's own types an entity has.
#[cfg(feature = "validate")]
pub(super) fn marker_count(entity: EntityRef<'_>) -> usize {
    MARKERS.iter().filter(|marker| (marker.on_entity)(entity)).count()
}
