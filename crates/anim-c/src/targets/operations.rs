//! Registering targets, and the calls that restore them or give them new bases.

use anim_core::{Animator, Columns, Error, Ownership, TargetId};

use super::ownership::{AnimOwnershipDef, check_row};
use super::rows::{AnimRowsDef, Row, Rows};
use crate::animator::life::State;
use crate::boundary::{
    AnimAnimatorId, AnimChannel, AnimResult, AnimTargetId, AnimValue, Failure, Result, array, fail, guard,
    read_def_or_default, required,
};

/// The error that core has for an id, if it is not that of a live target.
#[inline(always)]
pub(super) fn check_target(core: &Animator, id: TargetId) -> std::result::Result<(), Error> {
    if !core.contains(id) {
        core.group_of(id)?;
    }
    Ok(())
}

fn check_values(rows: &mut Rows, index: usize, ownership: Ownership) -> Result {
    check_row(&rows.row(index), ownership).map_err(|failure| failure.at("row", index))
}

fn ids(rows: &Rows) -> impl Iterator<Item = (usize, TargetId)> {
    (0..rows.count()).map(|index| (index, TargetId::from_bits(rows.id(index)))).filter(|(_, id)| id.to_bits() != 0)
}

/// The rows that have an id, once all of those are known to be live.
fn live_rows(core: &Animator, rows: &Rows) -> Result<Vec<(usize, TargetId)>> {
    ids(rows)
        .map(|(index, id)| {
            check_target(core, id).map(|()| (index, id)).map_err(|error| Failure::from(error).at("row", index))
        })
        .collect()
}

/// Checks every id, and then makes a call on each row.
fn each_row(
    animator: AnimAnimatorId,
    mut rows: Rows,
    call: impl Fn(&mut Animator, TargetId, &mut Row<'_>) -> std::result::Result<(), Error>,
) -> Result {
    let core = &mut animator.write()?.core;
    for (index, id) in live_rows(core, &rows)? {
        call(core, id, &mut rows.row(index))?;
    }
    Ok(())
}

/// Makes each row a target, and writes its id into `rows->ids`. The values that it has now become its bases.
/// `ownership` may be null. To register a part of an array, describe that part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_register(
    animator: AnimAnimatorId,
    rows: *const AnimRowsDef,
    ownership: *const AnimOwnershipDef,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller lends the rows that the def describes for this call.
        let rows = unsafe { Rows::read(rows) }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let ownership = unsafe { read_def_or_default(ownership) }?;
        let (core, mut rows, ownership) = (&mut animator.write()?.core, rows, ownership.get()?);
        (0..rows.count()).try_for_each(|index| check_values(&mut rows, index, ownership))?;
        let mut ids = Vec::with_capacity(rows.count());
        for index in 0..rows.count() {
            match core.register(&rows.row(index), ownership) {
                Ok(id) => ids.push(id),
                // The animator is full.
                Err(error) => {
                    ids.into_iter().try_for_each(|id| core.forget(id))?;
                    return Err(error.into());
                }
            }
        }
        ids.into_iter().enumerate().for_each(|(index, id)| rows.set_id(index, id));
        Ok(())
    })
}

/// Restores what is driven in each row, and then reads its bases again, under new policies and with the columns that it
/// has now. Ids, layers, deltas and slots stay. `ownership` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_register_again(
    animator: AnimAnimatorId,
    rows: *const AnimRowsDef,
    ownership: *const AnimOwnershipDef,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller lends the rows that the def describes for this call.
        let rows = unsafe { Rows::read(rows) }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let ownership = unsafe { read_def_or_default(ownership) }?;
        let (core, mut rows, ownership) = (&mut animator.write()?.core, rows, ownership.get()?);
        let live = live_rows(core, &rows)?;
        live.iter().try_for_each(|&(index, _)| check_values(&mut rows, index, ownership))?;
        for (index, id) in live {
            core.register_again(id, &mut rows.row(index), ownership)?;
        }
        Ok(())
    })
}

/// Restores what is driven in each row, forgets the target and its layers, and sets its id to zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_unregister(animator: AnimAnimatorId, rows: *const AnimRowsDef) -> AnimResult {
    guard(|| {
        // SAFETY: the caller lends the rows that the def describes for this call.
        let rows = unsafe { Rows::read(rows) }?;
        let (State { core, checked_ids, .. }, mut rows) = (&mut *animator.write()?, rows);
        checked_ids.clear();
        for (index, id) in live_rows(core, &rows)? {
            // An id may be there twice.
            if core.contains(id) {
                core.unregister(id, &mut rows.row(index))?;
            }
            rows.set_id(index, TargetId::default());
        }
        Ok(())
    })
}

/// Forgets targets whose values no longer exist, and their layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_forget(
    animator: AnimAnimatorId,
    targets: *const AnimTargetId,
    count: usize,
) -> AnimResult {
    guard(|| {
        let State { core, checked_ids, .. } = &mut *animator.write()?;
        checked_ids.clear();
        // SAFETY: the caller passes null or an array of that length.
        let targets = unsafe { array(targets.cast::<TargetId>(), count, "targets") }?;
        targets.iter().enumerate().try_for_each(|(index, &id)| {
            check_target(core, id).map_err(|error| Failure::from(error).at("target", index))
        })?;
        // All that can still be refused is the repeat of an id.
        drop(core.forget_each(targets));
        Ok(())
    })
}

/// Stops the layers of each row and restores what is driven, at once. Call it before you set the values yourself, as
/// for an object that goes back into a pool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_stop_and_restore(
    animator: AnimAnimatorId,
    rows: *const AnimRowsDef,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller lends the rows that the def describes for this call.
        let rows = unsafe { Rows::read(rows) }?;
        each_row(animator, rows, |core, id, row| core.stop_and_restore(id, row))
    })
}

/// Gives one row a new base for one channel. It shows at the next apply, even if the channel is idle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_set_base(
    animator: AnimAnimatorId,
    rows: *const AnimRowsDef,
    row: usize,
    base: Option<&AnimValue>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller lends the rows that the def describes for this call.
        let rows = unsafe { Rows::read(rows) }?;
        let base = required(base, "base")?;
        let mut rows = rows;
        if row >= rows.count() {
            return fail(AnimResult::NOT_FOUND, format_args!("there is no row {row} among {}", rows.count()));
        }
        animator.write()?.core.set_base(TargetId::from_bits(rows.id(row)), &rows.row(row), base.get()?)?;
        Ok(())
    })
}

/// For teardown: restores the driven channels of each row and its idle Hold and Exclusive ones, and drops its deltas.
/// Layers stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_reset(
    animator: AnimAnimatorId,
    rows: *const AnimRowsDef,
    rows_count: usize,
) -> AnimResult {
    guard(|| {
        let state = &mut *animator.write()?;
        // SAFETY: the caller lends the rows that the defs describe for this call.
        unsafe { state.lent.with(rows, rows_count, |segments| state.core.reset(segments)) }?;
        Ok(())
    })
}

/// Makes the values that each row has now the bases of a set of channels. On a driven channel that includes the
/// animator's part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_recache(
    animator: AnimAnimatorId,
    rows: *const AnimRowsDef,
    rows_count: usize,
    channels: AnimChannel,
) -> AnimResult {
    guard(|| {
        let (state, channels) = (&mut *animator.write()?, channels.set()?);
        // SAFETY: the caller lends the rows that the defs describe for this call.
        unsafe { state.lent.with(rows, rows_count, |segments| state.core.recache(segments, channels)) }?;
        Ok(())
    })
}

/// After you have shifted positions: makes each position, less the offset that was last applied, the base.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_rebase_positions(
    animator: AnimAnimatorId,
    rows: *const AnimRowsDef,
    rows_count: usize,
) -> AnimResult {
    guard(|| {
        let state = &mut *animator.write()?;
        // SAFETY: the caller lends the rows that the defs describe for this call.
        unsafe { state.lent.with(rows, rows_count, |segments| state.core.rebase_positions(segments)) }?;
        Ok(())
    })
}

/// After `anim_animator_copy` or `anim_animator_load`: writes what the animator drives or holds, without taking your
/// values for writes of yours, and lists every instance as changed. `restored` is the set of channels that you have put
/// back yourself, or 0. With no targets, pass no rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_target_resync(
    animator: AnimAnimatorId,
    rows: *const AnimRowsDef,
    rows_count: usize,
    restored: AnimChannel,
) -> AnimResult {
    guard(|| {
        let (state, restored) = (&mut *animator.write()?, restored.set()?);
        // SAFETY: the caller lends the rows that the defs describe for this call.
        unsafe { state.lent.with(rows, rows_count, |segments| state.core.resync_except(segments, restored)) }?;
        Ok(())
    })
}
