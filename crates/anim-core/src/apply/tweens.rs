//! The short way through a page whose rows each tween a whole transform and do nothing else.
//!
//! It computes what the general way does, from the same pieces. It only keeps the values in
//! registers, and walks each plane once from front to back.

use super::column::Column;
use super::gate::Gate;
use super::kernel::Task;
use super::page::{BLOCKS, Page, blocks_of, each_block, lanes_of};
use crate::channel::Channel;
use crate::sample::{Frame, ease_plane, plain_lanes, progress_of, share, tween, tween_weights};
use crate::simd::{Lanes, Simd, Wide};
use crate::stack::Plane;

/// Evaluates the page if it is of that kind, and says whether it was.
#[inline(always)]
pub(super) fn tween_transforms<S: Simd>(
    s: S,
    page: &mut Page,
    tasks: &mut [Task],
    next: Option<&Page>,
    frame: &Frame<'_>,
) -> bool {
    let ([position, rotation, scale], [positions, rotations, scales, ..]) = (tasks, &mut page.columns[..]) else {
        return false;
    };
    let rows = position.rows;
    let tweened = |task: &Task, column: &Column| {
        task.rows == rows && rows & (!column.carried | column.changed | task.unusable) == 0
    };
    if scale.code != Channel::Scale.code()
        || !(tweened(position, positions) && tweened(rotation, rotations) && tweened(scale, scales))
    {
        return false;
    }

    let (blocks, mut planes, mut eased) = (blocks_of(rows), [&Plane::EMPTY; BLOCKS], [Lanes::ZERO; BLOCKS]);
    for block in each_block(blocks) {
        match &page.stacks[block].0[..] {
            [plane] if lanes_of(rows, block) & !plain_lanes(s, plane) == 0 => planes[block] = plane,
            _ => return false,
        }
        eased[block] = share(progress_of(s, planes[block], frame).0).store();
    }
    for block in each_block(blocks) {
        eased[block] = ease_plane(s, planes[block], lanes_of(rows, block), &eased[block], frame).store();
    }
    let mut weights = [[Lanes::ZERO; 2]; BLOCKS];
    let ahead = match next.map(|next| &next.columns[..]) {
        Some([positions, rotations, scales, ..]) => [positions.storage(), rotations.storage(), scales.storage()],
        _ => Default::default(),
    };
    for block in each_block(blocks) {
        ahead[0].prefetch_last(block, 3);
        ahead[1].prefetch_last(block, 4);
        ahead[2].prefetch_last(block, 3);
        tween_weights(s, planes[block], &eased[block]).store(&mut weights[block]);
    }

    let mut gates = [Gate::default(); 3];
    let ([last_positions, _], [last_rotations, _], [last_scales, _]) =
        (positions.blocks_mut(), rotations.blocks_mut(), scales.blocks_mut());
    for block in each_block(blocks) {
        let (plane, eased, weights) = (planes[block], &eased[block], Wide::load(s, &weights[block]));
        let ahead = next.and_then(|next| next.stacks[block].0.first()).unwrap_or(plane);
        ahead.prefetch_headers();
        ahead.prefetch_words(Channel::Position);
        let value = tween::<S, 3>(s, plane, eased, weights, Channel::Position);
        gates[0].admit(s, block, rows, value, &mut last_positions[block], &mut position.values);
        ahead.prefetch_words(Channel::Rotation);
        let value = tween::<S, 4>(s, plane, eased, weights, Channel::Rotation);
        gates[1].admit(s, block, rows, value, &mut last_rotations[block], &mut rotation.values);
        ahead.prefetch_words(Channel::Scale);
        let value = tween::<S, 3>(s, plane, eased, weights, Channel::Scale);
        gates[2].admit(s, block, rows, value, &mut last_scales[block], &mut scale.values);
    }
    gates[0].decide::<S, 3>(s, positions, position);
    gates[1].decide::<S, 4>(s, rotations, rotation);
    gates[2].decide::<S, 3>(s, scales, scale);
    true
}
