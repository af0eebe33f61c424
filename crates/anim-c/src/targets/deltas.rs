//! Changes that the host works out itself, in bulk.

use anim_core::{Animator, Delta, Error, TargetId};

use super::operations::check_target;
use crate::animator::life::State;
use crate::boundary::{
    AnimAnimatorId, AnimConstColumn, AnimResult, Column, Def, Failure, Result, fail, float_index, guard, read_def,
    write_defaults,
};

/// One tick's changes to many targets, each relative to its base. Give the columns that you need.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimDeltasDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// How many rows there are.
    pub count: usize,
    /// The `AnimTargetId` of each row. A row whose id is zero is passed over.
    pub ids: AnimConstColumn,
    /// Three floats to add to the position.
    pub offset: AnimConstColumn,
    /// A quaternion to turn by, about the local axes. Give this or `angle`.
    pub rotation: AnimConstColumn,
    /// One float: the radians to turn about `axis`.
    pub angle: AnimConstColumn,
    /// Three floats to multiply the scale by.
    pub scale: AnimConstColumn,
    /// Four floats to multiply the colour by. They reach the slots of a colour group too.
    pub tint: AnimConstColumn,
    /// One float from 0 to 1: how much of the tint applies. Without it, all does.
    pub tint_weight: AnimConstColumn,
    /// One byte, such as a `bool`. 0 hides.
    pub visible: AnimConstColumn,
    /// `float_count` floats side by side, to add to the floats from `first_float` on.
    pub floats: AnimConstColumn,
    /// How many floats each row has.
    pub float_count: usize,
    /// The index of the first float that they change.
    pub first_float: u32,
    /// The local axis of `angle`. It is Z by default.
    pub axis: [f32; 3],
}

impl Default for AnimDeltasDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            count: 0,
            ids: AnimConstColumn::default(),
            offset: AnimConstColumn::default(),
            rotation: AnimConstColumn::default(),
            angle: AnimConstColumn::default(),
            scale: AnimConstColumn::default(),
            tint: AnimConstColumn::default(),
            tint_weight: AnimConstColumn::default(),
            visible: AnimConstColumn::default(),
            floats: AnimConstColumn::default(),
            float_count: 0,
            first_float: 0,
            axis: [0.0, 0.0, 1.0],
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimDeltasDef {}

/// Writes the defaults of `AnimDeltasDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_deltas_def_init(def: *mut AnimDeltasDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

type Outcome = std::result::Result<(), Error>;

/// The checked columns of a def.
#[derive(Clone, Copy)]
struct Deltas {
    count: usize,
    ids: Column<TargetId>,
    offset: Column<[f32; 3]>,
    rotation: Column<[f32; 4]>,
    angle: Column<[f32; 1]>,
    scale: Column<[f32; 3]>,
    tint: Column<[f32; 4]>,
    tint_weight: Column<[f32; 1]>,
    visible: Column<u8>,
    floats: Column<[f32; 1]>,
    float_count: usize,
    first_float: u16,
    axis: [f32; 3],
}

// The parts that usually come together. Each set of them has a loop of its own, in which the others cost nothing.
const OFFSET: u8 = 1;
const ANGLE_ABOUT_Z: u8 = 2;
const SCALE: u8 = 4;
const TINT: u8 = 8;
/// It comes only with a tint.
const TINT_WEIGHT: u8 = 16;

impl Deltas {
    /// # Safety
    ///
    /// The rows can be read for as long as the result lives.
    unsafe fn new(def: &AnimDeltasDef) -> Result<Self> {
        let count = def.count;
        if !def.rotation.data.is_null() && !def.angle.data.is_null() {
            return fail(AnimResult::INVALID, "deltas have both a rotation and an angle");
        }
        if def.float_count > 0 {
            float_index((def.first_float as usize).saturating_add(def.float_count - 1))?;
            Column::<f32>::required(def.floats, count, "floats")?;
        }
        Ok(Self {
            count,
            ids: Column::required(def.ids, count, "ids")?,
            offset: Column::optional(def.offset, count, "offset")?,
            rotation: Column::optional(def.rotation, count, "rotation")?,
            angle: Column::optional(def.angle, count, "angle")?,
            scale: Column::optional(def.scale, count, "scale")?,
            tint: Column::optional(def.tint, count, "tint")?,
            tint_weight: Column::optional(def.tint_weight, count, "tint_weight")?,
            visible: Column::optional(def.visible, count, "visible")?,
            floats: Column::wide(def.floats, count, def.float_count, "floats")?,
            float_count: def.float_count,
            first_float: float_index(def.first_float as usize)?,
            axis: def.axis,
        })
    }

    /// A steady frame has the ids of the one before, and comparing them is cheaper than looking each one up.
    fn check_ids(&self, core: &Animator, checked: &mut Vec<TargetId>) -> Result {
        // SAFETY: rows have ids, and this one is below the count.
        let ids = (0..self.count).map(|row| unsafe { self.ids.at(row) });
        let difference = |bits, (id, old): (TargetId, &TargetId)| bits | (id.to_bits() ^ old.to_bits());
        if checked.len() != self.count || ids.clone().zip(&*checked).fold(0, difference) != 0 {
            self.each_value(self.ids, |id, _| check_target(core, id))?;
            checked.clear();
            checked.extend(ids);
        }
        Ok(())
    }

    /// Finds the values that the animator would refuse, before it has been given any.
    fn check_values(&self) -> Result {
        let none = Delta::new();
        if self.angle.exists() {
            none.angle_about(self.axis, 0.0).check()?;
        }
        self.each_value(self.rotation, |_, rotation| none.rotation(rotation).check())?;
        self.check_finite(self.offset, |offset| none.offset(offset).check())?;
        self.check_finite(self.angle, |[radians]| none.angle(radians).check())?;
        self.check_finite(self.scale, |scale| none.scale(scale).check())?;
        self.check_finite(self.tint, |tint| none.tint(tint, 1.0).check())?;
        self.check_finite(self.tint_weight, |[weight]| none.tint([1.0; 4], weight).check())?;
        (0..self.float_count).try_for_each(|index| {
            self.check_finite(self.floats.beside(index), |[offset]| none.floats(&[(0, offset)]).check())
        })
    }

    /// A sum is finite only if all its terms are, so a good column seldom needs `check`.
    #[inline(never)]
    fn check_finite<const N: usize>(&self, column: Column<[f32; N]>, check: impl Fn([f32; N]) -> Outcome) -> Result
    where
        [f32; N]: bytemuck::Pod,
    {
        if !column.exists() {
            return Ok(());
        }
        let add = |sum: [f32; N], row: usize| {
            // SAFETY: the column exists, and the row is below the count.
            let value = unsafe { column.at(row) };
            std::array::from_fn(|index| sum[index] + value[index])
        };
        // With four sums, no addition waits for the one before.
        let mut sums = [[0.0; N]; 4];
        for four in 0..self.count / 4 {
            sums = std::array::from_fn(|index| add(sums[index], 4 * four + index));
        }
        sums[0] = (self.count / 4 * 4..self.count).fold(sums[0], add);
        if sums.iter().flatten().sum::<f32>().is_finite() {
            Ok(())
        } else {
            self.each_value(column, |_, value| check(value))
        }
    }

    fn hand_in(&self, core: &mut Animator) -> Result {
        let is_about_z = self.axis == [0.0, 0.0, 1.0];
        let part = |bit: u8, exists: bool| if exists { bit } else { 0 };
        let parts = part(OFFSET, self.offset.exists())
            | part(ANGLE_ABOUT_Z, self.angle.exists() && is_about_z)
            | part(SCALE, self.scale.exists())
            | part(TINT, self.tint.exists())
            | part(TINT_WEIGHT, self.tint.exists() && self.tint_weight.exists());
        macro_rules! by_parts {
            ($($parts:literal)*) => {
                match parts {
                    // SAFETY: the columns of these parts exist.
                    $($parts => unsafe { self.hand_in_usual::<$parts>(core) }?,)*
                    _ => unreachable!("no other set of parts is possible"),
                }
            };
        }
        by_parts!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 24 25 26 27 28 29 30 31);

        let none = Delta::new();
        if !is_about_z {
            self.each_value(self.angle, |id, [radians]| core.set_delta(id, &none.angle_about(self.axis, radians)))?;
        }
        self.each_value(self.rotation, |id, rotation| core.set_delta(id, &none.rotation(rotation)))?;
        self.each_value(self.visible, |id, byte| core.set_delta(id, &none.visible(byte != 0)))?;
        for (column, index) in (0..self.float_count).zip(self.first_float..=u16::MAX) {
            self.each_value(self.floats.beside(column), |id, [offset]| {
                core.set_delta(id, &none.floats(&[(index, offset)]))
            })?;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// The columns of `PARTS` exist.
    #[inline(never)]
    unsafe fn hand_in_usual<const PARTS: u8>(&self, core: &mut Animator) -> Result {
        self.each_row(
            #[inline(always)]
            |row, id| {
                // Each step is a new value. Changing one in place would keep it in memory, at twice the cost.
                // SAFETY: the row is below the count, and the caller vouches for the columns.
                let delta = unsafe {
                    let delta = Delta::new();
                    let delta = if PARTS & OFFSET != 0 { delta.offset(self.offset.at(row)) } else { delta };
                    let delta = if PARTS & ANGLE_ABOUT_Z != 0 { delta.angle(self.angle.at(row)[0]) } else { delta };
                    let delta = if PARTS & SCALE != 0 { delta.scale(self.scale.at(row)) } else { delta };
                    let [weight] = if PARTS & TINT_WEIGHT != 0 { self.tint_weight.at(row) } else { [1.0] };
                    if PARTS & TINT != 0 { delta.tint(self.tint.at(row), weight) } else { delta }
                };
                core.set_delta(id, &delta)
            },
        )
    }

    #[inline(never)]
    fn each_value<T: bytemuck::Pod>(&self, column: Column<T>, mut visit: impl FnMut(TargetId, T) -> Outcome) -> Result {
        if !column.exists() {
            return Ok(());
        }
        // SAFETY: the column exists, and the row is below the count.
        self.each_row(|row, id| visit(id, unsafe { column.at(row) }))
    }

    #[inline(always)]
    fn each_row(&self, mut visit: impl FnMut(usize, TargetId) -> Outcome) -> Result {
        for row in 0..self.count {
            // SAFETY: rows have ids, and this one is below the count.
            let id = unsafe { self.ids.at(row) };
            if id != TargetId::default()
                && let Err(error) = visit(row, id)
            {
                return Err(Failure::from(error).at("row", row));
            }
        }
        Ok(())
    }
}

/// Hands in deltas for the next apply that gets their targets. Nothing builds up: a part that you do not hand in again
/// returns to the base, and one that you hand in twice takes the later value. They need no clip and no advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_set_deltas(animator: AnimAnimatorId, def: *const AnimDeltasDef) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let State { core, checked_ids, .. } = &mut *animator.write()?;
        // SAFETY: the caller lends the rows that the def describes for this call.
        let deltas = unsafe { Deltas::new(&def) }?;
        deltas.check_ids(core, checked_ids)?;
        deltas.check_values()?;
        deltas.hand_in(core)
    })
}
