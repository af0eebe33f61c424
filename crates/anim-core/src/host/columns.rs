//! Many of the host's values, passed in one call.

use core::fmt;
use core::ops::Range;

use super::properties::Properties;
use crate::channel::Channels;
use crate::error::{Result, same_length};
use crate::support::{TargetId, prefetch_range};

/// Rows of the host's values, in whatever layout it keeps them.
///
/// A slice of structs has it already, and so do pairs of columns and optional columns. Implement it
/// for other layouts, such as a strided buffer, with a row type that points into them.
///
/// ```
/// use anim_core::{Columns, Properties};
///
/// /// Vertices of eight floats, the first three being the position.
/// struct Vertices<'a>(&'a mut [f32]);
/// struct Vertex<'a>(&'a mut [f32]);
///
/// impl Columns for Vertices<'_> {
///     type Row<'a> = Vertex<'a> where Self: 'a;
///
///     fn row_count(&self) -> Option<usize> {
///         Some(self.0.len() / 8)
///     }
///     fn row(&mut self, index: usize) -> Vertex<'_> {
///         Vertex(&mut self.0[index * 8..][..3])
///     }
/// }
///
/// impl Properties for Vertex<'_> {
///     fn position(&self) -> Option<[f32; 3]> {
///         self.0[..].try_into().ok()
///     }
///     fn set_position(&mut self, position: [f32; 3]) {
///         self.0.copy_from_slice(&position);
///     }
/// }
/// ```
pub trait Columns {
    /// A view of one row.
    type Row<'a>: Properties
    where
        Self: 'a;

    /// How many rows there are, or `None` if any number will do, as for a column that is not there.
    fn row_count(&self) -> Option<usize>;

    /// The row at an index below the count.
    fn row(&mut self, index: usize) -> Self::Row<'_>;

    /// The row count of a column in here that does not have `expected` rows. Only a type that
    /// holds several columns needs to implement this.
    fn mismatch(&self, expected: usize) -> Option<usize> {
        self.row_count().filter(|&count| count != expected)
    }

    /// A hint that these rows will be wanted soon, for columns that can ask the processor to load
    /// them. They may reach past the last row. By default it does nothing.
    #[inline(always)]
    fn prefetch(&self, rows: Range<usize>) {
        let _ = rows;
    }

    /// [`prefetch`](Self::prefetch), given the kinds of channel that will be wanted. Implement it if you keep some
    /// channels in columns of their own, to leave those out. The animator calls only this, which by default calls that.
    #[inline(always)]
    fn prefetch_channels(&self, rows: Range<usize>, channels: Channels) {
        let _ = channels;
        self.prefetch(rows);
    }
}

/// Columns that can be cut in two and sent to other threads, so that they are written in parallel.
pub trait SplitColumns: Columns + Send + Sized {
    /// The rows below `mid`, and the others.
    fn split_rows(self, mid: usize) -> (Self, Self);
}

impl<T: Properties> Columns for &mut [T] {
    type Row<'a>
        = &'a mut T
    where
        Self: 'a;

    #[inline]
    fn row_count(&self) -> Option<usize> {
        Some(self.len())
    }

    #[inline(always)]
    fn row(&mut self, index: usize) -> &mut T {
        &mut self[index]
    }

    #[inline(always)]
    fn prefetch(&self, rows: Range<usize>) {
        prefetch_range(self, rows);
    }
}

impl<T: Properties + Send> SplitColumns for &mut [T] {
    #[inline]
    fn split_rows(self, mid: usize) -> (Self, Self) {
        self.split_at_mut(mid)
    }
}

impl<C: Columns> Columns for Option<C> {
    type Row<'a>
        = Option<C::Row<'a>>
    where
        Self: 'a;

    #[inline]
    fn row_count(&self) -> Option<usize> {
        self.as_ref()?.row_count()
    }

    #[inline(always)]
    fn row(&mut self, index: usize) -> Self::Row<'_> {
        Some(self.as_mut()?.row(index))
    }

    fn mismatch(&self, expected: usize) -> Option<usize> {
        self.as_ref()?.mismatch(expected)
    }

    #[inline(always)]
    fn prefetch(&self, rows: Range<usize>) {
        if let Some(columns) = self {
            columns.prefetch(rows);
        }
    }

    #[inline(always)]
    fn prefetch_channels(&self, rows: Range<usize>, channels: Channels) {
        if let Some(columns) = self {
            columns.prefetch_channels(rows, channels);
        }
    }
}

impl<C: SplitColumns> SplitColumns for Option<C> {
    #[inline]
    fn split_rows(self, mid: usize) -> (Self, Self) {
        self.map(|columns| columns.split_rows(mid)).unzip()
    }
}

impl<A: Columns, B: Columns> Columns for (A, B) {
    type Row<'a>
        = (A::Row<'a>, B::Row<'a>)
    where
        Self: 'a;

    #[inline]
    fn row_count(&self) -> Option<usize> {
        self.0.row_count().or(self.1.row_count())
    }

    #[inline(always)]
    fn row(&mut self, index: usize) -> Self::Row<'_> {
        (self.0.row(index), self.1.row(index))
    }

    fn mismatch(&self, expected: usize) -> Option<usize> {
        self.0.mismatch(expected).or(self.1.mismatch(expected))
    }

    #[inline(always)]
    fn prefetch(&self, rows: Range<usize>) {
        self.0.prefetch(rows.clone());
        self.1.prefetch(rows);
    }

    #[inline(always)]
    fn prefetch_channels(&self, rows: Range<usize>, channels: Channels) {
        self.0.prefetch_channels(rows.clone(), channels);
        self.1.prefetch_channels(rows, channels);
    }
}

impl<A: SplitColumns, B: SplitColumns> SplitColumns for (A, B) {
    #[inline]
    fn split_rows(self, mid: usize) -> (Self, Self) {
        let (a, b) = (self.0.split_rows(mid), self.1.split_rows(mid));
        ((a.0, b.0), (a.1, b.1))
    }
}

/// Rows of the host's with the target that each one is: an array, or one archetype of an ECS.
///
/// A row whose id is [`TargetId::default`] is passed over. A call that is given a segment uses it
/// up, and leaves it empty.
pub struct Segment<'a, C> {
    pub(crate) ids: &'a [TargetId],
    pub(crate) columns: Option<C>,
}

impl<'a, C: Columns> Segment<'a, C> {
    /// `ids[i]` names row `i` of the columns.
    pub fn new(ids: &'a [TargetId], columns: C) -> Self {
        Self { ids, columns: Some(columns) }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let found = self.columns.as_ref().and_then(|columns| columns.mismatch(self.ids.len()));
        same_length("rows of a segment", self.ids.len(), found.unwrap_or(self.ids.len()))
    }

    pub(crate) fn take(&mut self) -> Option<(&'a [TargetId], C)> {
        Some((core::mem::take(&mut self.ids), self.columns.take()?))
    }
}

impl<'a, T: Properties> Segment<'a, &'a mut [T]> {
    /// A segment of one row.
    pub fn one(id: &'a TargetId, value: &'a mut T) -> Self {
        Self::new(core::slice::from_ref(id), core::slice::from_mut(value))
    }
}

impl Segment<'static, &'static mut [()]> {
    /// No segments, for a host that has no targets.
    pub fn none() -> [Self; 0] {
        []
    }
}

impl<C> fmt::Debug for Segment<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segment").field("rows", &self.ids.len()).finish_non_exhaustive()
    }
}
