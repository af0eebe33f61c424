//! The short way through a page whose rows each tween a whole transform and do nothing else.
//!
//! It computes what the general way does, from the same pieces. It only keeps the values in
//! registers, and walks each plane once from front to back.

use super::column::Column;
use super::gate::Gate;
use super::implied::{TRACES, compare};
use super::kernel::Task;
use super::page::{BLOCKS, Page, blocks_of, each_block, lanes_of, rows_of};
use crate::channel::Channel;
use crate::sample::{Frame, ease_plane, plain_lanes, progress_of, share, tween, tween_weights};
use crate::simd::{F, Lanes, Mask, Simd, Wide, outline};
use crate::stack::{Plane, TWEEN};

/// The eased progress of a plane's tweens, and their slerp weights.
pub(super) type Phase = [Lanes; 3];

#[inline(always)]
fn value_at<S: Simd, const N: usize>(s: S, plane: &Plane, phase: &Phase, channel: Channel) -> Wide<S, N> {
    tween(s, plane, &phase[0], Wide::load(s, &phase[1..]), channel)
}

/// Evaluates the page if it is of that kind, and says whether it was.
#[inline(always)]
pub(super) fn tween_transforms<S: Simd>(
    s: S,
    page: &mut Page,
    (tasks, phases): (&mut [Task], &mut [Phase; BLOCKS]),
    next: Option<&Page>,
    frame: &Frame<'_>,
) -> bool {
    let (Ok(tasks), Some(columns)) = (<&mut [Task; 3]>::try_from(tasks), page.columns.first_chunk::<3>()) else {
        return false;
    };
    let rows = tasks[0].rows;
    let tweened = |(task, column): (&Task, &Column)| {
        task.rows == rows && rows & (!column.carried | column.changed | task.unusable) == 0
    };
    if tasks[2].code != Channel::Scale.code() || !tasks.iter().zip(columns).all(tweened) {
        return false;
    }
    if !find_phases(s, (page, next.unwrap_or(page)), rows, frame, phases) {
        return false;
    }

    let (mut gates, mut left) = ([Gate::default(); 3], blocks_of(rows));
    let implied = left & !blocks_of(rows & !page.implied);
    if implied != 0 {
        left &= !admit_implied(s, (page, next), implied, phases, &mut gates, tasks);
    }
    if left != 0 {
        admit_stored(s, (page, next), left, phases, &mut gates, tasks);
    }
    gates[0].decide::<S, 3>(s, &mut page.columns[0], &mut tasks[0]);
    gates[1].decide::<S, 4>(s, &mut page.columns[1], &mut tasks[1]);
    gates[2].decide::<S, 3>(s, &mut page.columns[2], &mut tasks[2]);
    true
}

/// Says whether each of the rows has one plain tween and no more. Each step is a long chain of
/// results, so it has a loop of its own, whose rounds the processor can overlap.
#[inline(always)]
fn find_phases<S: Simd>(
    s: S,
    (page, next): (&Page, &Page),
    rows: u64,
    frame: &Frame<'_>,
    phases: &mut [Phase; BLOCKS],
) -> bool {
    let (blocks, mut planes) = (blocks_of(rows), [&Plane::EMPTY; BLOCKS]);
    let storage = |code: usize| next.columns.get(code).map(Column::storage).unwrap_or_default();
    let (positions, rotations, scales) = (storage(0), storage(1), storage(2));
    for block in each_block(blocks) {
        planes[block] = page.stacks.lowest(block);
        if page.stacks.depth(block) != 1 || lanes_of(rows, block) & !plain_lanes(s, planes[block], TWEEN) != 0 {
            return false;
        }
        planes[block].prefetch_words(Channel::Position);
        phases[block][0] = share(progress_of(s, planes[block], frame).0).store();
    }
    for block in each_block(blocks) {
        rotations.prefetch_values(block, 4);
        if lanes_of(next.implied, block) == 0 {
            positions.prefetch_values(block, 3);
            scales.prefetch_values(block, 3);
        }
        phases[block][0] = ease_plane(s, planes[block], lanes_of(rows, block), &phases[block][0], frame).store();
    }
    for block in each_block(blocks) {
        planes[block].prefetch_words(Channel::Scale);
        tween_weights(s, planes[block], &phases[block][0]).store(&mut phases[block][1..]);
    }
    true
}

/// Admits blocks whose rows are all implied, and gives those in which that has worked, since all was finite.
#[inline(always)]
fn admit_implied<S: Simd>(
    s: S,
    (page, next): (&mut Page, Option<&Page>),
    mut blocks: u8,
    phases: &[Phase; BLOCKS],
    gates: &mut [Gate; 3],
    [position, rotation, scale]: &mut [Task; 3],
) -> u8 {
    let ([traces, _], next) = (page.columns[TRACES].blocks_mut::<4>(), next.map_or(&page.stacks, |next| &next.stacks));
    for block in each_block(blocks) {
        let (plane, lanes) = (page.stacks.lowest(block), lanes_of(position.rows, block));
        let (phase, trace, ahead) = (&phases[block], &mut traces[block], next.lowest(block));
        ahead.prefetch_headers();
        let value = value_at::<S, 4>(s, plane, phase, Channel::Rotation);
        let (rotations, unmoved) = compare(s, (plane, lanes), trace, Channel::Rotation, value);
        gates[1].pass(block, unmoved, value, &mut rotation.values);
        let value = value_at::<S, 3>(s, plane, phase, Channel::Position);
        let (positions, unmoved) = compare(s, (plane, lanes), trace, Channel::Position, value);
        gates[0].pass(block, unmoved, value, &mut position.values);
        ahead.prefetch_words(Channel::Rotation);
        let value = value_at::<S, 3>(s, plane, phase, Channel::Scale);
        let (scales, unmoved) = compare(s, (plane, lanes), trace, Channel::Scale, value);
        gates[2].pass(block, unmoved, value, &mut scale.values);

        let new = Wide([positions, rotations, scales, F::load(s, &phase[0])]);
        let finite = new.resize::<3>().is_finite().lanes();
        if lanes & finite == u8::MAX {
            new.store(trace);
        } else if lanes & !finite == 0 {
            new.store_where(Mask::of(s, lanes), trace);
        } else {
            blocks &= !(1 << block);
        }
    }
    blocks
}

/// Admits blocks against their stored values, and makes them implied if they can be.
#[inline(never)]
fn admit_stored<S: Simd>(
    s: S,
    (page, next): (&mut Page, Option<&Page>),
    blocks: u8,
    phases: &[Phase; BLOCKS],
    gates: &mut [Gate; 3],
    [position, rotation, scale]: &mut [Task; 3],
) {
    let rows = position.rows & rows_of(blocks);
    page.spell_out(rows);
    let [positions, rotations, scales, ..] = &mut page.columns[..] else { return };
    let reading = positions.reading | rotations.reading | scales.reading;
    let ([last_positions, _], [last_rotations, _], [last_scales, _]) =
        (positions.blocks_mut(), rotations.blocks_mut(), scales.blocks_mut());
    outline!(s, {
        for block in each_block(blocks) {
            let (plane, usable) = (page.stacks.lowest(block), Mask::of(s, lanes_of(rows, block)));
            let (phase, ahead) = (&phases[block], next.map_or(plane, |next| next.stacks.lowest(block)));
            ahead.prefetch_headers();
            let value = value_at::<S, 4>(s, plane, phase, Channel::Rotation);
            gates[1].admit(s, block, usable, value, &mut last_rotations[block], &mut rotation.values);
            let value = value_at::<S, 3>(s, plane, phase, Channel::Position);
            gates[0].admit(s, block, usable, value, &mut last_positions[block], &mut position.values);
            ahead.prefetch_words(Channel::Rotation);
            let value = value_at::<S, 3>(s, plane, phase, Channel::Scale);
            gates[2].admit(s, block, usable, value, &mut last_scales[block], &mut scale.values);
        }
        let unfit = reading | !(gates[0].finite() & gates[1].finite() & gates[2].finite());
        let fit = blocks & !blocks_of(rows & unfit);
        for block in each_block(fit) {
            let [position, rotation, scale] = [
                Wide::<S, 3>::load(s, &last_positions[block]).sum(),
                Wide::<S, 4>::load(s, &last_rotations[block]).sum(),
                Wide::<S, 3>::load(s, &last_scales[block]).sum(),
            ];
            let trace = Wide([position, rotation, scale, F::load(s, &phases[block][0])]);
            trace.store_where(Mask::of(s, lanes_of(rows, block)), &mut last_rotations[block]);
        }
        page.implied |= rows & rows_of(fit);
    });
}
