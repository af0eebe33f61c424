//! The host's components as the core wants them: one entity's, or a whole archetype's.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Range;

use anim_core::{Columns, Segment, SplitColumns, TargetId};
use bumpalo::collections::{CollectIn, Vec};
use hecs::{Archetype, EntityRef, World};

use super::markers::ComponentSet;
use crate::components::Animatable;
use crate::support::Arena;

/// The four component types that are animated. A type that is named twice counts in its first place.
pub(crate) struct Components<L, C, V, F>(PhantomData<(L, C, V, F)>);

pub(crate) type Row<'a, L, C, V, F> = ((Option<&'a mut L>, Option<&'a mut C>), (Option<&'a mut V>, Option<&'a mut F>));

/// The columns of one archetype, with those that it lacks empty.
///
/// Optional slices would do, but their bounds checks stay in the code of a setter that ignores them.
pub(crate) struct Rows<'a, L, C, V, F>(&'a mut [L], &'a mut [C], &'a mut [V], &'a mut [F]);

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Columns for Rows<'_, L, C, V, F> {
    type Row<'a>
        = Row<'a, L, C, V, F>
    where
        Self: 'a;

    fn row_count(&self) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn row(&mut self, index: usize) -> Self::Row<'_> {
        ((self.0.get_mut(index), self.1.get_mut(index)), (self.2.get_mut(index), self.3.get_mut(index)))
    }

    #[inline(always)]
    fn prefetch(&self, rows: Range<usize>) {
        fn of(column: &impl Columns, rows: &Range<usize>) {
            if column.row_count() != Some(0) {
                column.prefetch(rows.clone());
            }
        }
        of(&self.0, &rows);
        of(&self.1, &rows);
        of(&self.2, &rows);
        of(&self.3, &rows);
    }
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> SplitColumns for Rows<'_, L, C, V, F> {
    fn split_rows(self, mid: usize) -> (Self, Self) {
        fn split<T>(column: &mut [T], mid: usize) -> (&mut [T], &mut [T]) {
            column.split_at_mut(mid.min(column.len()))
        }
        let (l, c, v, f) = (split(self.0, mid), split(self.1, mid), split(self.2, mid), split(self.3, mid));
        (Self(l.0, c.0, v.0, f.0), Self(l.1, c.1, v.1, f.1))
    }
}

/// Calls `$source.get` for each component, but not twice for one type, which hecs would not lend.
macro_rules! borrow_each {
    ($source:expr) => {{
        let [l, c, v, f] = [TypeId::of::<L>(), TypeId::of::<C>(), TypeId::of::<V>(), TypeId::of::<F>()];
        (
            $source.get::<&mut L>(),
            if c == l { None } else { $source.get::<&mut C>() },
            if v == l || v == c { None } else { $source.get::<&mut V>() },
            if f == l || f == c || f == v { None } else { $source.get::<&mut F>() },
        )
    }};
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Components<L, C, V, F> {
    pub(super) fn set_of(entity: EntityRef<'_>) -> ComponentSet {
        ComponentSet::of([entity.has::<L>(), entity.has::<C>(), entity.has::<V>(), entity.has::<F>()])
    }

    pub(super) fn set_of_archetype(archetype: &Archetype) -> ComponentSet {
        ComponentSet::of([archetype.has::<L>(), archetype.has::<C>(), archetype.has::<V>(), archetype.has::<F>()])
    }

    /// Lends the components of one entity.
    pub(crate) fn with_row<R>(entity: EntityRef<'_>, visit: impl FnOnce(&mut Row<'_, L, C, V, F>) -> R) -> R {
        let (mut l, mut c, mut v, mut f) = borrow_each!(entity);
        visit(&mut ((l.as_deref_mut(), c.as_deref_mut()), (v.as_deref_mut(), f.as_deref_mut())))
    }

    /// Lends every archetype that has targets.
    pub(super) fn with_segments<R>(
        world: &World,
        arena: &mut Arena,
        visit: impl FnOnce(&mut [Segment<'_, Rows<'_, L, C, V, F>>]) -> R,
    ) -> R {
        let arena = arena.reset();
        let inhabited = world.archetypes().filter(|archetype| !archetype.is_empty());
        let mut guards: Vec<'_, _> = inhabited
            .filter_map(|archetype| Some((archetype.get::<&TargetId>()?, borrow_each!(archetype))))
            .collect_in(arena);
        visit(arena.alloc_slice_fill_iter(guards.iter_mut().map(|(ids, (l, c, v, f))| {
            let (l, c) = (l.as_deref_mut().unwrap_or_default(), c.as_deref_mut().unwrap_or_default());
            let (v, f) = (v.as_deref_mut().unwrap_or_default(), f.as_deref_mut().unwrap_or_default());
            Segment::new(ids, Rows(l, c, v, f))
        })))
    }
}
