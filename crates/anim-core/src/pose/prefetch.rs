//! Asking for the inputs of instances ahead of their evaluation.

use super::slot::InstanceSlot;
use crate::eval::Frame;
use crate::layer::Body;
use crate::support::{prefetch_all, prefetch_whole};

/// Asks for what the slots after one will need. Each `stride` nearer goes one pointer deeper.
#[inline(always)]
pub(super) fn prefetch_inputs(slots: &[InstanceSlot], index: usize, stride: usize, frame: &Frame<'_>) {
    if let Some(later) = slots.get(index + 2 * stride) {
        later.prefetch_stack();
    }
    if let Some(next) = slots.get(index + stride) {
        next.prefetch_layers(frame);
    }
}

impl InstanceSlot {
    #[inline(always)]
    pub(super) fn prefetch_stack(&self) {
        let Some(instance) = &self.instance else { return };
        prefetch_all(&instance.stack.0);
        if let Some(controls) = &instance.controls {
            prefetch_whole(&**controls);
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_layers(&self, frame: &Frame<'_>) {
        let Some(instance) = &self.instance else { return };
        if let Some(controls) = &instance.controls {
            controls.prefetch();
            if instance.sample(frame).is_some() {
                return;
            }
        }
        for entry in &instance.stack.0 {
            match &entry.body {
                Body::Joints(blocks) => blocks.iter().take(2).for_each(|(_, block)| {
                    prefetch_whole(block);
                    prefetch_all(block.entries().params);
                }),
                Body::Clip(clip, _) => {
                    prefetch_whole(&clip.0.layout);
                    frame.layers.prefetch(entry.header.layer);
                }
                Body::Group(_) => {}
            }
        }
    }
}
