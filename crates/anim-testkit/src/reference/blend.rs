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

/// A layer of a stack, or a group of them.
#[derive(Clone, Debug)]
pub enum Item {
    /// A layer that is in no group.
    Layer(Layer),
    /// How the group blends, its weight times its mask, and its members from the bottom up.
    Group(Blend, f64, Vec<Layer>),
}

/// [`resolve`] for a stack that may have groups.
pub fn resolve_groups(channel: Channel, base: Four, items: &[Item]) -> Four {
    let is_mixed = |layer: &Layer| layer.blend == Blend::Mix && channel != Channel::Visibility;
    let mixed = items.iter().filter_map(|item| if let Item::Layer(layer) = item { Some(*layer) } else { None });
    let mixed: Vec<_> = mixed.filter(is_mixed).collect();
    items.iter().fold(resolve(channel, base, &mixed), |x, item| match item {
        Item::Layer(layer) if is_mixed(layer) => x,
        Item::Layer(layer) => resolve(channel, x, &[*layer]),
        Item::Group(blend, weight, members) => {
            let adds = *blend == Blend::Additive && channel != Channel::Visibility;
            let value = group(channel, if adds { identity(channel) } else { x }, members);
            resolve(channel, x, &[Layer { blend: *blend, weight: *weight, value }])
        }
    })
}

fn group(channel: Channel, beneath: Four, members: &[Layer]) -> Four {
    let (mixed, others): (Vec<Layer>, Vec<_>) = members.iter().partition(|layer| layer.blend == Blend::Mix);
    let total: f64 = mixed.iter().map(|layer| layer.weight).sum();
    let shares: Vec<_> = mixed.iter().map(|layer| Layer { weight: layer.weight / total, ..*layer }).collect();
    let mean = (total > 0.0).then(|| match channel {
        Channel::Visibility => [f64::from(mix(Channel::Float(0), beneath, &shares)[0] >= 0.5); 4],
        _ => mix(channel, beneath, &shares),
    });
    let mean = mean.map(|value| Layer { blend: Blend::Override, weight: total, value });
    resolve(channel, beneath, &mean.into_iter().chain(others).collect::<Vec<_>>())
}
