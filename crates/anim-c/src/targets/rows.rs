//! The host's rows, as the columns that core reads and writes.

use std::ops::Range;
use std::slice;

use anim_core::{Columns, Error, Properties, Segment, SplitColumns, TargetId};
use prefetch_index::prefetch_index;

use crate::boundary::{AnimColumn, AnimResult, Column, Def, Result, float_index, read_def, read_defs, write_defaults};

/// An array of your values, which the library uses during one call. Give the columns that your values have, and leave
/// the others null. No two values may share memory, and nobody else may use them during the call.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimRowsDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// How many rows there are.
    pub count: usize,
    /// The `AnimTargetId` of each row. A row whose id is zero is passed over. An array of ids alone is fastest.
    pub ids: AnimColumn,
    /// Three floats.
    pub position: AnimColumn,
    /// Four floats: a quaternion in xyzw order.
    pub rotation: AnimColumn,
    /// Three floats.
    pub scale: AnimColumn,
    /// Four floats: linear RGBA with straight alpha.
    pub color: AnimColumn,
    /// One byte, such as a `bool`. 0 is hidden.
    pub visible: AnimColumn,
    /// `float_count` floats side by side.
    pub floats: AnimColumn,
    /// How many floats each row has, up to 65,536.
    pub float_count: usize,
}

impl Default for AnimRowsDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            count: 0,
            ids: AnimColumn::default(),
            position: AnimColumn::default(),
            rotation: AnimColumn::default(),
            scale: AnimColumn::default(),
            color: AnimColumn::default(),
            visible: AnimColumn::default(),
            floats: AnimColumn::default(),
            float_count: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimRowsDef {}

/// Writes the defaults of `AnimRowsDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rows_def_init(def: *mut AnimRowsDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

const CACHE_LINE: usize = 64;
/// Up to this stride it is cheaper to ask for all the lines of some rows than for each value.
const DENSE_STRIDE: usize = 2 * CACHE_LINE;

/// Rows that the caller has lent. Whoever has this may use them, so it is not `Clone`.
pub(crate) struct Rows {
    count: usize,
    ids: Column<u64>,
    position: Column<[f32; 3]>,
    rotation: Column<[f32; 4]>,
    scale: Column<[f32; 3]>,
    color: Column<[f32; 4]>,
    visible: Column<u8>,
    floats: Column<f32>,
    float_count: u32,
    /// A bit for each of [`Self::streams`] that is worth prefetching: one for all the members of a struct.
    prefetched: u8,
}

impl Rows {
    /// # Safety
    ///
    /// `def` is null or a def, and its rows are lent for as long as the result lives.
    pub(crate) unsafe fn read(def: *const AnimRowsDef) -> Result<Self> {
        // SAFETY: the contract covers both calls.
        unsafe { Self::new(&read_def(def)?) }
    }

    /// # Safety
    ///
    /// The rows are lent for as long as the result lives.
    unsafe fn new(def: &AnimRowsDef) -> Result<Self> {
        let count = def.count;
        float_index(def.float_count.saturating_sub(1))?;
        if def.float_count > 0 {
            Column::<f32>::required(def.floats, count, "floats")?;
        }
        let mut rows = Self {
            count,
            ids: Column::required(def.ids, count, "ids")?,
            position: Column::optional(def.position, count, "position")?,
            rotation: Column::optional(def.rotation, count, "rotation")?,
            scale: Column::optional(def.scale, count, "scale")?,
            color: Column::optional(def.color, count, "color")?,
            visible: Column::optional(def.visible, count, "visible")?,
            floats: Column::wide(def.floats, count, def.float_count, "floats")?,
            float_count: def.float_count as u32,
            prefetched: 0,
        };
        let streams = rows.streams();
        for (index, &(start, stride)) in streams.iter().enumerate() {
            let shares_lines = |&(other, its_stride): &(*mut u8, usize)| {
                stride == its_stride && stride <= DENSE_STRIDE && other.addr().abs_diff(start.addr()) < stride
            };
            rows.prefetched |=
                u8::from(!start.is_null() && stride > 0 && !streams[..index].iter().any(shares_lines)) << index;
        }
        Ok(rows)
    }

    #[inline(always)]
    fn streams(&self) -> [(*mut u8, usize); 6] {
        [
            (self.position.start, self.position.stride),
            (self.rotation.start, self.rotation.stride),
            (self.scale.start, self.scale.stride),
            (self.color.start, self.color.stride),
            (self.visible.start, self.visible.stride),
            (self.floats.start, self.floats.stride),
        ]
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The bits of the id of a row.
    #[inline(always)]
    pub(crate) fn id(&self, index: usize) -> u64 {
        assert!(index < self.count);
        // SAFETY: rows have ids, and this one is lent.
        unsafe { self.ids.at(index) }
    }

    pub(crate) fn set_id(&mut self, index: usize, id: TargetId) {
        assert!(index < self.count);
        // SAFETY: the row is lent, and `self` is borrowed alone.
        unsafe { self.ids.set(index, id.to_bits()) }
    }

    /// Whether the ids lie as a slice does.
    fn has_packed_ids(&self) -> bool {
        self.count > 0 && self.ids.stride == size_of::<TargetId>() && self.ids.start.cast::<TargetId>().is_aligned()
    }
}

impl Columns for Rows {
    type Row<'a> = Row<'a>;

    #[inline]
    fn row_count(&self) -> Option<usize> {
        Some(self.count)
    }

    #[inline(always)]
    fn row(&mut self, index: usize) -> Row<'_> {
        assert!(index < self.count);
        Row { rows: self, index, position: None, rotation: None, scale: None, color: None }
    }

    #[inline(always)]
    fn prefetch(&self, rows: Range<usize>) {
        for (index, (start, stride)) in self.streams().into_iter().enumerate() {
            if self.prefetched >> index & 1 != 0 {
                // SAFETY: the start is not null, and an empty slice reaches no memory.
                let from = unsafe { slice::from_raw_parts(start, 0) };
                let (first, step) =
                    (rows.start.wrapping_mul(stride), if stride <= DENSE_STRIDE { CACHE_LINE } else { stride });
                let lines =
                    if stride <= DENSE_STRIDE { (rows.len() * stride).div_ceil(CACHE_LINE) } else { rows.len() };
                (0..lines).for_each(|line| prefetch_index(from, first.wrapping_add(line.wrapping_mul(step))));
            }
        }
    }
}

impl SplitColumns for Rows {
    fn split_rows(self, mid: usize) -> (Self, Self) {
        assert!(mid <= self.count);
        let rest = Self {
            count: self.count - mid,
            ids: self.ids.skip(mid),
            position: self.position.skip(mid),
            rotation: self.rotation.skip(mid),
            scale: self.scale.skip(mid),
            color: self.color.skip(mid),
            visible: self.visible.skip(mid),
            floats: self.floats.skip(mid),
            ..self
        };
        (Self { count: mid, ..self }, rest)
    }
}

/// One row, with an index below the count of rows that nobody else can use meanwhile.
///
/// It remembers what it has written. Core reads each write back, and the compiler can then drop that read, which it
/// otherwise keeps in case two columns overlap.
pub(crate) struct Row<'a> {
    rows: &'a Rows,
    index: usize,
    position: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
    color: Option<[f32; 4]>,
}

impl Row<'_> {
    #[inline(always)]
    fn get<T: bytemuck::Pod>(&self, column: Column<T>) -> Option<T> {
        // SAFETY: the column is one of these rows, and this row is lent to `self` alone.
        unsafe { column.get(self.index) }
    }

    /// Gives the value that the row has now.
    #[inline(always)]
    fn set<T: bytemuck::Pod>(&mut self, column: Column<T>, value: T) -> Option<T> {
        // SAFETY: the column is one of these rows, and this row is lent to `self` alone.
        unsafe { column.set(self.index, value) };
        column.exists().then_some(value)
    }

    #[inline(always)]
    fn float_column(&self, index: u16) -> Option<Column<f32>> {
        (u32::from(index) < self.rows.float_count).then(|| self.rows.floats.beside(index.into()))
    }
}

macro_rules! vector_channels {
    ($($getter:ident $setter:ident $width:literal),*) => {$(
        #[inline(always)]
        fn $getter(&self) -> Option<[f32; $width]> {
            if self.$getter.is_some() { self.$getter } else { self.get(self.rows.$getter) }
        }

        #[inline(always)]
        fn $setter(&mut self, value: [f32; $width]) {
            self.$getter = self.set(self.rows.$getter, value);
        }
    )*};
}

impl Properties for Row<'_> {
    vector_channels!(position set_position 3, rotation set_rotation 4, scale set_scale 3, color set_color 4);

    #[inline(always)]
    fn visible(&self) -> Option<bool> {
        self.get(self.rows.visible).map(|byte| byte != 0)
    }

    #[inline(always)]
    fn set_visible(&mut self, visible: bool) {
        self.set(self.rows.visible, visible.into());
    }

    #[inline(always)]
    fn float(&self, index: u16) -> Option<f32> {
        self.get(self.float_column(index)?)
    }

    #[inline(always)]
    fn set_float(&mut self, index: u16, value: f32) {
        if let Some(column) = self.float_column(index) {
            self.set(column, value);
        }
    }
}

/// The memory in which rows become segments. It is kept, so that a steady frame allocates nothing.
#[derive(Default)]
pub(crate) struct Lent {
    rows: Vec<Rows>,
    /// Copies of the ids that do not lie as a slice does.
    ids: Vec<TargetId>,
    /// Empty between calls.
    segments: Vec<Segment<'static, Rows>>,
}

impl Lent {
    /// Checks an array of defs, and then runs `call` on their rows.
    ///
    /// # Safety
    ///
    /// `defs` is null or has `count` defs, whose rows are lent until this returns. `call` keeps none of the segments.
    pub(crate) unsafe fn with<T>(
        &mut self,
        defs: *const AnimRowsDef,
        count: usize,
        call: impl FnOnce(&mut [Segment<'static, Rows>]) -> std::result::Result<T, Error>,
    ) -> Result<T> {
        self.rows.clear();
        self.ids.clear();
        // SAFETY: the caller passes null or that many defs, each of the size that it states.
        for (index, def) in unsafe { read_defs(defs, count, "rows") }?.enumerate() {
            // SAFETY: the rows are lent, and are not used after this call.
            self.rows
                .push(def.and_then(|def| unsafe { Rows::new(&def) }).map_err(|failure| failure.at("rows", index))?);
        }
        for rows in self.rows.iter().filter(|rows| !rows.has_packed_ids()) {
            self.ids.extend((0..rows.count).map(|index| TargetId::from_bits(rows.id(index))));
        }
        let mut copied = 0;
        for rows in self.rows.drain(..) {
            let mut start = rows.ids.start.cast_const().cast();
            if !rows.has_packed_ids() {
                start = self.ids[copied..].as_ptr();
                copied += rows.count;
            }
            // SAFETY: there are that many aligned ids, and nothing changes them before the segments are cleared below.
            self.segments.push(Segment::new(unsafe { slice::from_raw_parts(start, rows.count) }, rows));
        }
        let result = call(&mut self.segments);
        self.segments.clear();
        Ok(result?)
    }
}
