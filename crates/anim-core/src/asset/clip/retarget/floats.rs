//! Pairing floats, such as morph weights, by their names.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::pairs::Pairs;
use super::tracks::Tracks;
use crate::asset::rig::Rig;
use crate::asset::words::loose;
use crate::channel::Channel;

/// A joint, and the index of one of its floats.
pub(super) type Float = (usize, u16);

/// Each float of a rig with its name, which may be empty.
pub(super) fn floats_of(rig: &Rig) -> impl Iterator<Item = (Float, &str)> {
    rig.joints().iter().enumerate().flat_map(|(index, joint)| {
        (0..joint.rest_floats().len()).map(move |float| ((index, float as u16), joint.float_name(float).unwrap_or("")))
    })
}

/// What a report calls a float: its joint, and its name or else its index.
pub(super) fn label(rig: &Rig, (joint, index): Float) -> String {
    let joint = &rig.joints()[joint];
    match joint.float_name(index.into()) {
        Some(name) => format!("{}/{name}", joint.name()),
        None => format!("{}/{index}", joint.name()),
    }
}

/// For each float of the target that has any, the floats of the source that may drive it. The first with a curve does.
#[derive(Clone, Debug)]
pub(super) struct FloatPairs(pub(super) BTreeMap<Float, Arc<[Float]>>);

impl FloatPairs {
    /// A named float takes the float of that name on its joint's pair. Failing that it takes one on any joint, since
    /// the meshes of two characters seldom have the same names. Floats without names pair by their index.
    /// `renamed` gives the name in the source for one in the target, where that is another.
    pub(super) fn new(source: &Rig, target: &Rig, pairs: &Pairs, renamed: impl Fn(&str) -> Option<String>) -> Self {
        let (mut anywhere, mut on_joint) = (BTreeMap::<_, Vec<Float>>::new(), BTreeMap::<_, Vec<Float>>::new());
        for (float, name) in floats_of(source).filter(|(_, name)| !name.is_empty()) {
            anywhere.entry(loose(name)).or_default().push(float);
            on_joint.entry((float.0, loose(name))).or_default().push(float);
        }
        let anywhere: BTreeMap<_, Arc<[Float]>> = anywhere.into_iter().map(|(key, all)| (key, all.into())).collect();
        let drivers = |(joint, index): Float, name: &str| {
            let pair = pairs.sources[joint];
            if name.is_empty() {
                let own = &source.joints()[pair?];
                let is_unnamed = usize::from(index) < own.rest_floats().len() && own.float_name(index.into()).is_none();
                return pair.filter(|_| is_unnamed).map(|from| Arc::from([(from, index)]));
            }
            let wanted = renamed(name);
            let wanted = wanted.as_deref().unwrap_or(name);
            let Some(alike) = pair.and_then(|from| on_joint.get(&(from, loose(wanted)))) else {
                return anywhere.get(&loose(wanted)).cloned();
            };
            // Of several on one joint, the one that is spelt the same is meant, and of those the one in the same place.
            let rank =
                |&&(from, at): &&Float| (source.joints()[from].float_name(at.into()) != Some(wanted), at != index);
            alike.iter().min_by_key(rank).map(|&float| Arc::from([float]))
        };
        Self(floats_of(target).filter_map(|(float, name)| Some((float, drivers(float, name)?))).collect())
    }

    /// Copies the floats, and the colours and visibility of the paired joints.
    pub(super) fn copy_attributes(&self, pairs: &Pairs, tracks: &Tracks, result: &mut Tracks) {
        for (&(joint, index), drivers) in &self.0 {
            let track = drivers.iter().find_map(|&(from, index)| tracks.0.get(&(from, Channel::Float(index))));
            result.0.extend(track.map(|track| ((joint, Channel::Float(index)), track.clone())));
        }
        for (from, to) in pairs.iter() {
            for channel in [Channel::Color, Channel::Visibility] {
                result.0.extend(tracks.0.get(&(from, channel)).map(|track| ((to, channel), track.clone())));
            }
        }
    }
}
