//! The blend stack of one channel.

use anim_core::{Blend, Channel};

use super::algebra::{Four, add, aligned, between, combine, identity, unit};

/// What one layer gives to a channel.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    /// How it blends.
    pub blend: Blend,
    /// Its weight times its fade and its mask.
    pub weight: f64,
    /// Its own value.
    pub value: Four,
}

/// The value of a channel under these layers, given from the bottom up.
pub fn resolve(channel: Channel, base: Four, layers: &[Layer]) -> Four {
    if channel == Channel::Visibility {
        return layers.iter().rfind(|layer| layer.weight >= 0.5).map_or(base, |layer| layer.value);
    }
    layers.iter().fold(mix(channel, base, layers), |x, &Layer { blend, weight, value }| match blend {
        Blend::Override => between(channel, x, value, weight.min(1.0)),
        Blend::Additive => add(channel, x, between(channel, identity(channel), value, weight)),
        _ => x,
    })
}

fn mix(channel: Channel, base: Four, layers: &[Layer]) -> Four {
    let mixed = layers.iter().filter(|layer| layer.blend == Blend::Mix);
    let Some(heaviest) = mixed.clone().reduce(|best, layer| if layer.weight > best.weight { layer } else { best })
    else {
        return base;
    };
    let align = |value, to| if channel == Channel::Rotation { aligned(value, to) } else { value };
    let total: f64 = mixed.clone().map(|layer| layer.weight).sum();
    let sum = mixed.fold([0.0; 4], |sum, layer| combine(sum, 1.0, align(layer.value, heaviest.value), layer.weight));
    let mean = combine(sum, 1.0, align(base, sum), (1.0 - total).max(0.0)).map(|part| part / total.max(1.0));
    if channel == Channel::Rotation { unit(mean) } else { mean }
}
