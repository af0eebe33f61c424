//! The host's components as the core wants them: one entity's, or a whole archetype's.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Range;

use anim_core::{Channels, Columns, SplitColumns};
use hecs::{Archetype, ArchetypeColumnMut, EntityRef};

use crate::components::Animatable;

/// Four component types that are animated. A type that is named twice counts in its first place.
pub(super) struct Components<L, C, V, F>(PhantomData<(L, C, V, F)>);

pub(super) type Row<'a, L, C, V, F> = ((Option<&'a mut L>, Option<&'a mut C>), (Option<&'a mut V>, Option<&'a mut F>));

/// The columns of one archetype, with those that it lacks empty.
///
/// Optional slices would do, but their bounds checks stay in the code of a setter that ignores them.
pub(super) struct Rows<'a, L, C, V, F>(&'a mut [L], &'a mut [C], &'a mut [V], &'a mut [F]);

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
    fn prefetch_channels(&self, rows: Range<usize>, channels: Channels) {
        #[inline(always)]
        fn of(column: &impl Columns, rows: &Range<usize>, wanted: Channels) {
            if !wanted.is_empty() && column.row_count() != Some(0) {
                column.prefetch(rows.clone());
            }
        }
        // The first component may well have every channel.
        of(&self.0, &rows, channels);
        of(&self.1, &rows, channels & Channels::COLOR);
        of(&self.2, &rows, channels & Channels::VISIBILITY);
        of(&self.3, &rows, channels & Channels::FLOATS);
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

type Guard<'a, T> = Option<ArchetypeColumnMut<'a, T>>;

/// The guards of the borrowed columns of one archetype.
pub(super) struct Guards<'a, L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
    Guard<'a, L>,
    Guard<'a, C>,
    Guard<'a, V>,
    Guard<'a, F>,
);

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Guards<'_, L, C, V, F> {
    pub(super) fn rows(&mut self) -> Rows<'_, L, C, V, F> {
        fn column<'a, T: Animatable>(guard: &'a mut Guard<'_, T>) -> &'a mut [T] {
            guard.as_deref_mut().unwrap_or_default()
        }
        Rows(column(&mut self.0), column(&mut self.1), column(&mut self.2), column(&mut self.3))
    }
}

/// Calls `$source.get` for each component, but not twice for one type or for a `$borrowed` one, which hecs would refuse.
macro_rules! borrow_each {
    ($source:expr, $borrowed:expr) => {{
        let types = Self::types();
        let is_free = |place: usize| !types[..place].contains(&types[place]) && !$borrowed.contains(&types[place]);
        (
            if is_free(0) { $source.get::<&mut L>() } else { None },
            if is_free(1) { $source.get::<&mut C>() } else { None },
            if is_free(2) { $source.get::<&mut V>() } else { None },
            if is_free(3) { $source.get::<&mut F>() } else { None },
        )
    }};
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Components<L, C, V, F> {
    #[inline]
    pub(super) fn types() -> [TypeId; 4] {
        [TypeId::of::<L>(), TypeId::of::<C>(), TypeId::of::<V>(), TypeId::of::<F>()]
    }

    pub(super) fn on_entity(entity: EntityRef<'_>) -> [bool; 4] {
        [entity.has::<L>(), entity.has::<C>(), entity.has::<V>(), entity.has::<F>()]
    }

    pub(super) fn on_archetype(archetype: &Archetype) -> [bool; 4] {
        [archetype.has::<L>(), archetype.has::<C>(), archetype.has::<V>(), archetype.has::<F>()]
    }

    /// Borrows the components of one entity, but for the types that are `borrowed` already.
    #[inline]
    pub(super) fn with_row<R>(
        entity: EntityRef<'_>,
        borrowed: &[TypeId],
        visit: impl FnOnce(Row<'_, L, C, V, F>) -> R,
    ) -> R {
        let (mut l, mut c, mut v, mut f) = borrow_each!(entity, borrowed);
        visit(((l.as_deref_mut(), c.as_deref_mut()), (v.as_deref_mut(), f.as_deref_mut())))
    }

    /// Borrows the columns of one archetype, but for the types that are `borrowed` already.
    #[inline]
    pub(super) fn borrow<'a>(archetype: &'a Archetype, borrowed: &[TypeId]) -> Guards<'a, L, C, V, F> {
        let (l, c, v, f) = borrow_each!(archetype, borrowed);
        Guards(l, c, v, f)
    }
}
