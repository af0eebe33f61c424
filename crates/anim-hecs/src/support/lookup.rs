//! Finding entities in a world, and entries in a table.

use hecs::{Entity, EntityRef, Query, World};

use crate::error::{Result, WorldError};

/// Whether some entity satisfies `Q`. It looks at archetypes alone, never at rows.
pub(crate) fn any<Q: Query>(world: &World) -> bool {
    world.archetypes().any(|archetype| !archetype.is_empty() && archetype.satisfies::<Q>())
}

/// The components of an entity that must exist.
#[inline]
pub(crate) fn find(world: &World, entity: Entity) -> Result<EntityRef<'_>> {
    world.entity(entity).map_err(|_| WorldError::NoSuchEntity(entity))
}

/// The entry at `index`, after padding the list to reach it.
pub(crate) fn grown<T: Clone>(list: &mut Vec<T>, index: usize, padding: T) -> &mut T {
    if index >= list.len() {
        list.resize(index + 1, padding);
    }
    &mut list[index]
}
