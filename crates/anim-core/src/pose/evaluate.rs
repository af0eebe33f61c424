//! The one evaluator of rigs: a stack over its bases, for all joints, layer by layer.
//!
//! Each step is a short loop over the blocks of joints, whose rounds the processor can overlap. The
//! formulas are those that targets use, and give the same bits.

use alloc::vec::Vec;

use super::mixing::{mix, terms};
use super::parts::each_part;
use super::plan::ActiveLayer;
use super::sample::{Sampled, StackView};
use crate::asset::{TRANSFORM_ROWS, block_bit};
use crate::channel::{Channel, Channels};
use crate::eval::{Roles, add_weighted, completed, cover, group_base, with_offset};
use crate::layer::{ADDITIVE, Body, Header, Kind, MEMBER, MIX, PARTIAL, RigEntry};
use crate::simd::{F, Lanes, Simd, outline};
use crate::support::cold_path;

/// For blocks of `R` rows.
#[derive(Debug, Default)]
pub(super) struct Evaluator<const R: usize> {
    /// The Mix layers in hand. More may follow, which are spare.
    mixed: Vec<Sampled<R>>,
    /// Any other layer in hand.
    overlay: Sampled<R>,
    /// The result of the group in hand.
    group: Sampled<R>,
}

impl<const R: usize> Evaluator<R> {
    /// Gives the channels in which some value was not finite. Such a joint gets its base.
    #[inline(always)]
    pub(super) fn evaluate<S: Simd>(
        &mut self,
        s: S,
        stack: &StackView<'_, R>,
        base: &[[Lanes; R]],
        pose: &mut [[Lanes; R]],
    ) -> Channels {
        self.mix_over_base(s, stack, base, pose);
        // Visibility comes from the topmost layer of any blend.
        let passed_over = if is_visibility(stack) { MEMBER } else { MEMBER | MIX };
        // Keys that overflow together are caught with the matrices, which attributes do not reach.
        let mut may_fault = if R == TRANSFORM_ROWS { 0 } else { u32::MAX };
        for (index, layer) in stack.layers.iter().enumerate() {
            may_fault |= if layer.may_fault { layer.flags } else { 0 };
            if Kind::Group.is_in(layer.flags) {
                self.apply_group(s, stack, index, pose);
            } else if layer.flags & passed_over == 0 && stack.is_carried_by(layer) {
                stack.sample(s, layer, u32::MAX, pose.len(), &mut self.overlay);
                lay_over_all(s, stack.channel, &self.overlay, pose);
            }
        }
        if may_fault == 0 {
            Channels::NONE
        } else {
            keep_finite(s, stack.channel, Channels(may_fault as u8), base, pose)
        }
    }

    /// Writes the mean of the Mix layers that are in no group.
    #[inline(always)]
    fn mix_over_base<S: Simd>(&mut self, s: S, stack: &StackView<'_, R>, base: &[[Lanes; R]], pose: &mut [[Lanes; R]]) {
        let is_mixed = |layer: &&ActiveLayer| layer.flags & (MIX | MEMBER) == MIX && stack.is_carried_by(layer);
        let mixed = stack.layers.iter().filter(is_mixed);
        let mut first_two = mixed.clone();
        match (first_two.next(), first_two.next()) {
            (None, _) => return pose.copy_from_slice(&base[..pose.len()]),
            // A clip alone at full weight is its own mean, so it is sampled straight into the pose.
            (Some(layer), None) if !is_visibility(stack) => {
                if let RigEntry { header: Header { weight: 1.0.., .. }, body: Body::Clip(clip, None) } =
                    stack.entry(layer)
                {
                    return stack.sample_over(s, layer, &clip.0.layout, base, pose);
                }
            }
            _ => {}
        }
        mix(s, sample_all(s, stack, mixed, u32::MAX, pose.len(), &mut self.mixed), stack.channel, base, pose);
    }

    /// Works out the result and the weights of the group that is layer `index`, and puts that on top.
    #[inline(never)]
    fn apply_group<S: Simd>(&mut self, s: S, stack: &StackView<'_, R>, index: usize, pose: &mut [[Lanes; R]]) {
        outline!(s, {
            let (group, count) = (&stack.layers[index], pose.len());
            let RigEntry { header, body: Body::Group(mask) } = stack.entry(group) else { return };
            let members = stack.layers[index + 1..].iter().take_while(|layer| layer.flags & MEMBER != 0);
            let members = members.filter(|layer| stack.is_carried_by(layer));
            if members.clone().next().is_none() {
                return;
            }
            self.group.flags = group.flags;
            let (results, carried) = self.group.room(count);
            let wanted = mask.as_ref().map_or(u32::MAX, |mask| mask.weighted);
            let (weight, adding) = (F::splat(s, header.weight), Roles::everywhere(group.flags).additive);

            let mixed = members.clone().filter(|layer| layer.flags & MIX != 0);
            let mixed = sample_all(s, stack, mixed, wanted, count, &mut self.mixed);
            for (index, ((result, carried), beneath)) in results.iter_mut().zip(&mut *carried).zip(&*pose).enumerate() {
                let block = stack.first() + index;
                carried.lanes = [0; 4];
                carried.weights = match mask {
                    Some(mask) => (weight * F::load(s, &mask.blocks[block])).store(),
                    None => weight.store(),
                };
                if wanted & block_bit(block) != 0 {
                    each_part!(R, stack.channel, part => {
                        let algebra = part.channel().algebra();
                        let base = group_base(s, algebra, part.load(s, beneath), adding);
                        let is_carried = mixed.iter().any(|layer| layer.weights[index].lanes[part.index()] != 0);
                        let (value, lanes) =
                            if is_carried { terms(mixed, index, part).in_group(s, algebra, base) } else { (base, 0) };
                        part.store(value, result);
                        carried.lanes[part.index()] = lanes;
                    });
                }
            }
            for member in members.filter(|layer| layer.flags & MIX == 0) {
                stack.sample(s, member, wanted, count, &mut self.overlay);
                lay_over_all(s, stack.channel, &self.overlay, results);
                for (carried, own) in carried.iter_mut().zip(&self.overlay.weights) {
                    let weighted = F::load(s, &own.weights).above(0.0).lanes();
                    carried.lanes.iter_mut().zip(own.lanes).for_each(|(all, own)| *all |= own & weighted);
                }
            }
            lay_over_all(s, stack.channel, &self.group, pose);
        });
    }
}

#[inline(always)]
fn is_visibility<const R: usize>(stack: &StackView<'_, R>) -> bool {
    R == 1 && stack.channel == Channel::Visibility
}

/// Samples some layers into the first places of a list, and gives those.
#[inline(always)]
fn sample_all<'l, 'o, S: Simd, const R: usize>(
    s: S,
    stack: &StackView<'_, R>,
    layers: impl Iterator<Item = &'l ActiveLayer>,
    wanted: u32,
    count: usize,
    out: &'o mut Vec<Sampled<R>>,
) -> &'o [Sampled<R>] {
    let mut len = 0;
    for layer in layers {
        if len == out.len() {
            cold_path();
            out.push(Sampled::default());
        }
        stack.sample(s, layer, wanted, count, &mut out[len]);
        len += 1;
    }
    &out[..len]
}

/// Puts an Override or an Additive layer on top, in the blocks where it has weight.
#[inline(never)]
fn lay_over_all<S: Simd, const R: usize>(s: S, channel: Channel, layer: &Sampled<R>, pose: &mut [[Lanes; R]]) {
    outline!(s, {
        let flags = layer.flags;
        for ((place, value), own) in pose.iter_mut().zip(&layer.values).zip(&layer.weights) {
            if own.lanes == [0; 4] {
                continue;
            }
            each_part!(R, channel, part => if own.lanes[part.index()] != 0 {
                let (algebra, weight) = (part.channel().algebra(), own.of(s, part.index()));
                let (below, value) = (part.load(s, place), part.load(s, value));
                let value = if flags & PARTIAL != 0 { completed(value, below) } else { value };
                let result = if Kind::Offset.is_in(flags) {
                    with_offset(algebra, below, value).or(weight.above(0.0), below)
                } else if flags & ADDITIVE != 0 {
                    add_weighted(algebra, below, value, weight)
                } else {
                    cover(algebra, below, value, weight)
                };
                part.store(result, place);
            });
        }
    });
}

/// Gives their base to the joints whose value in one of the `suspect` channels is not finite, and names those channels.
#[inline(always)]
fn keep_finite<S: Simd, const R: usize>(
    s: S,
    channel: Channel,
    suspect: Channels,
    base: &[[Lanes; R]],
    pose: &mut [[Lanes; R]],
) -> Channels {
    let mut faulty = Channels::NONE;
    each_part!(R, channel, part => if suspect.contains(part.channel()) {
        for (place, base) in pose.iter_mut().zip(base) {
            let value = part.load(s, place);
            if value.is_finite().lanes() != u8::MAX {
                part.store(value.or(value.is_finite(), part.load(s, base)), place);
                faulty |= part.channel().into();
            }
        }
    });
    faulty
}
