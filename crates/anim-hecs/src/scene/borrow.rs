//! Borrowing one component's column from every archetype, without allocating.

use bumpalo::Bump;
use bumpalo::collections::CollectIn;
use hecs::{Archetype, Component, Query, With, World};

use super::links::Node;

/// Borrows the column of `T` of each archetype that holds nodes, by the index of the archetype. The others are empty.
pub(super) fn with_columns<T: Component, R>(world: &World, arena: &Bump, visit: impl FnOnce(&[&[T]]) -> R) -> R {
    let guards = borrow::<&T, _>(world, arena, |archetype| archetype.get::<&T>());
    visit(arena.alloc_slice_fill_iter(guards.iter().map(|guard| guard.as_deref().unwrap_or_default())))
}

/// [`with_columns`] for writing, and only from the archetypes that satisfy `Q`.
pub(super) fn with_columns_mut<Q: Query, T: Component>(
    world: &World,
    arena: &Bump,
    visit: impl FnOnce(&mut [&mut [T]]),
) {
    let mut guards = borrow::<Q, _>(world, arena, |archetype| archetype.get::<&mut T>());
    visit(arena.alloc_slice_fill_iter(guards.iter_mut().map(|guard| guard.as_deref_mut().unwrap_or_default())));
}

fn borrow<'a, Q: Query, Guard>(
    world: &'a World,
    arena: &'a Bump,
    column: impl Fn(&'a Archetype) -> Option<Guard>,
) -> bumpalo::collections::Vec<'a, Option<Guard>> {
    let wanted = |archetype: &&Archetype| !archetype.is_empty() && archetype.satisfies::<With<Q, &Node>>();
    world.archetypes().map(|archetype| Some(archetype).filter(wanted).and_then(&column)).collect_in(arena)
}
