//! The short way through a page whose rows each tween a whole transform and do nothing else.
//!
//! It computes what the general way does, from the same pieces. It only keeps the values in
//! registers from the entry block to the gate.

use super::gate::Gate;
use super::task::Task;
use crate::channel::Channel;
use crate::eval::{Frame, ease_entries, progress_of, share, tween, tween_weights};
use crate::layer::{BLOCKS, EntryBlock};
use crate::simd::{Lanes, Mask, Simd, Wide};
use crate::target::column::Column;
use crate::target::page::{Page, blocks_of, each_block, lanes_of};

/// The eased progress of an entry block's tweens, and their slerp weights.
pub(super) type Phase = [Lanes; 3];

#[inline(always)]
pub(super) fn value_at<S: Simd, const N: usize>(
    s: S,
    entries: &EntryBlock,
    phase: &Phase,
    channel: Channel,
) -> Wide<S, N> {
    tween(s, entries, &phase[0], Wide::load(s, &phase[1..]), channel)
}

/// Each step is a long chain of results, so it has a loop of its own, whose rounds the processor can overlap.
///
/// It takes the headers and the rotations to be on their way from memory, asks for the rest of each
/// entry block, and lets the caller ask for more with `prefetch`. Asking for all of it a page ahead would
/// overflow the first-level cache.
#[inline(always)]
pub(super) fn find_phases<S: Simd>(
    s: S,
    levels: &[&EntryBlock; BLOCKS],
    rows: u64,
    frame: &Frame<'_>,
    phases: &mut [Phase; BLOCKS],
    prefetch: impl Fn(usize),
) {
    let blocks = blocks_of(rows);
    for block in each_block(blocks) {
        levels[block].prefetch_params(Channel::Position);
        phases[block][0] = share(progress_of(s, levels[block], frame).0).store();
    }
    for block in each_block(blocks) {
        prefetch(block);
        phases[block][0] = ease_entries(s, levels[block], lanes_of(rows, block), &phases[block][0], frame).store();
    }
    for block in each_block(blocks) {
        levels[block].prefetch_params(Channel::Scale);
        tween_weights(s, levels[block], &phases[block][0]).store(&mut phases[block][1..]);
    }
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
    let ([position, rotation, scale], [positions, rotations, scales, ..]) = (tasks, &mut page.columns[..]) else {
        return false;
    };
    let rows = position.rows;
    let tweened = |task: &Task, column: &Column| task.rows == rows && rows & (column.changed | task.unusable) == 0;
    if scale.code != Channel::Scale.code()
        || rows & !page.sole_tweens != 0
        || !(tweened(position, positions) && tweened(rotation, rotations) && tweened(scale, scales))
    {
        return false;
    }

    let levels = page.stacks.all_lowest();
    let ahead = next.map_or(levels, |next| next.stacks.all_lowest());
    let columns = match next.map(|next| &next.columns[..]) {
        Some([positions, rotations, scales, ..]) => [positions.storage(), rotations.storage(), scales.storage()],
        _ => Default::default(),
    };
    find_phases(s, &levels, rows, frame, phases, |block| {
        columns[0].prefetch_values(block, 3);
        columns[1].prefetch_values(block, 4);
        columns[2].prefetch_values(block, 3);
    });

    let mut gates = [Gate::default(); 3];
    let ([last_positions, _], [last_rotations, _], [last_scales, _]) =
        (positions.blocks_mut(), rotations.blocks_mut(), scales.blocks_mut());
    for block in each_block(blocks_of(rows)) {
        let (entries, phase, usable) = (levels[block], &phases[block], Mask::of(s, lanes_of(rows, block)));
        ahead[block].prefetch_headers();
        let value = value_at::<S, 4>(s, entries, phase, Channel::Rotation);
        gates[1].admit(s, block, usable, value, &mut last_rotations[block], &mut rotation.values);
        let value = value_at::<S, 3>(s, entries, phase, Channel::Position);
        gates[0].admit(s, block, usable, value, &mut last_positions[block], &mut position.values);
        ahead[block].prefetch_params(Channel::Rotation);
        let value = value_at::<S, 3>(s, entries, phase, Channel::Scale);
        gates[2].admit(s, block, usable, value, &mut last_scales[block], &mut scale.values);
    }
    gates[0].decide::<S, 3>(s, positions, position);
    gates[1].decide::<S, 4>(s, rotations, rotation);
    gates[2].decide::<S, 3>(s, scales, scale);
    true
}
