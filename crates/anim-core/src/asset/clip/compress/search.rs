//! Storing, measuring and tightening until a clip passes.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::family::Family;
use super::measure::{Measurement, measure};
use super::settings::{Compression, CompressionReport};
use super::skeleton::Skeleton;
use super::source::{Source, point_times};
use crate::asset::clip::data::Clip;
use crate::asset::clip::layout::Layout;
use crate::asset::clip::pack::JointCurve;
use crate::asset::joint::Joint;
use crate::asset::rig::Rig;
use crate::channel::Channel;
use crate::curve::Track;
use crate::error::{MisfitKind, Result};

/// The first rounds take small steps, so as to keep no more than is needed. The rest hurry.
const GENTLE_ROUNDS: u32 = 12;
const ROUNDS: u32 = 24;

impl Clip {
    /// A smaller copy that stays within a distance of this clip in model space, and a report on it.
    ///
    /// Positions, rotations and scales lose keys and bits. Everything else stays exact: other channels, closures,
    /// jumps, the duration, markers and windows. If nothing can be saved, the copy shares this clip's keys.
    ///
    /// The distance is measured on the clip's rig. A clip that has none is measured as a prop, and is refused if it
    /// moves any joint but 0: give such a clip to [`compress_for`](Self::compress_for).
    ///
    /// ```
    /// use anim_core::{Clip, Compression, Curve};
    ///
    /// let keys = (0..=600).map(|frame| frame as f32 / 60.0).map(|time| (time, [0.0, time.sin(), 0.0]));
    /// let bob = Clip::builder().position(0, Curve::linear(keys)?).build()?;
    /// let (small, report) = bob.compress(Compression::new().tolerance(0.001)?)?;
    /// assert!(report.error <= 0.001 && small.heap_size() < bob.heap_size() / 3);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn compress(&self, settings: Compression) -> Result<(Self, CompressionReport)> {
        if let Some(rig) = &self.0.rig {
            return self.compress_on(rig, settings);
        }
        if self.curves().any(|(joint, channel)| joint > 0 && Channel::TRANSFORM.contains(&channel)) {
            return Err(
                MisfitKind::NeedsRig.error("the clip moves joints and has no rig: name one with `compress_for`")
            );
        }
        self.compress_on(&Rig::builder().joint(Joint::new("")).build()?, settings)
    }

    /// Like [`compress`](Self::compress), but measures on this rig, which the clip must be able to play on.
    ///
    /// The copy plays on the same rigs as this clip does.
    pub fn compress_for(&self, rig: &Rig, settings: Compression) -> Result<(Self, CompressionReport)> {
        self.0.check_fit(rig)?;
        self.compress_on(rig, settings)
    }

    fn compress_on(&self, rig: &Rig, settings: Compression) -> Result<(Self, CompressionReport)> {
        let skeleton = Skeleton::new(rig, &self.0, settings.in_model_units(settings.radius));
        let (mut builder, original_size) = (self.to_builder(), self.heap_size());
        let found =
            search(&skeleton, &self.0.layout, builder.curves_mut(), settings.in_model_units(settings.tolerance))?;
        let smaller = Some(builder.build()?).zip(found).filter(|(clip, _)| clip.heap_size() < original_size);
        let (clip, found) = smaller.unwrap_or_else(|| (self.clone(), Measurement::default()));
        let (size, error) = (clip.heap_size(), (found.error * f64::from(settings.unit)) as f32);
        Ok((clip, CompressionReport { original_size, size, error, joint: found.joint, time: found.time.seconds() }))
    }
}

/// Replaces the keys of `curves`, which are those of `exact`. Gives `None` if no round passed.
fn search(
    skeleton: &Skeleton,
    exact: &Layout,
    curves: &mut [JointCurve],
    tolerance: f64,
) -> Result<Option<Measurement>> {
    let mut families = families(skeleton, exact, curves, tolerance)?;
    for round in 0..ROUNDS {
        for family in &mut families {
            if round == 0 || family.sources.iter().any(|source| source.error > source.allowance) {
                family.store(curves);
            }
        }
        let found = measure(skeleton, exact, &Layout::new(curves.to_vec()), tolerance);
        if found.passes() {
            return Ok(Some(found));
        }
        tighten(skeleton, &mut families, &found.loads, if round < GENTLE_ROUNDS { 0.85 } else { 0.4 });
    }
    Ok(None)
}

/// The keyed positions, rotations and scales. Each starts with the whole tolerance to itself.
fn families(skeleton: &Skeleton, exact: &Layout, curves: &[JointCurve], tolerance: f64) -> Result<Vec<Family>> {
    let (levers, mut families) = (skeleton.levers(exact), BTreeMap::new());
    for (index, curve) in curves.iter().enumerate().filter(|(_, curve)| Channel::TRANSFORM.contains(&curve.channel)) {
        let (Track::Keys(keys), Some(bone)) = (curve.to_track()?, skeleton.bone_of[curve.joint as usize]) else {
            continue;
        };
        let channel = curve.channel;
        let family = families.entry((channel, keys.interpolation, keys.times.to_vec())).or_insert_with(|| Family {
            channel,
            times: point_times(&keys),
            sources: Vec::new(),
        });
        let tolerance = if skeleton.bones[bone].must_stay_exact() { 0.0 } else { tolerance };
        let lever = levers[bone][channel.code()];
        family.sources.push(Source::new((index, bone), (channel, keys), &family.times, lever, tolerance));
    }
    Ok(families.into_values().collect())
}

/// Above each bone that fails, lowers all allowances to a share of the largest error there: `at_most`, or less if the
/// bone fails by far. So the curves that do the most harm are stored again first.
fn tighten(skeleton: &Skeleton, families: &mut [Family], loads: &[f64], at_most: f64) {
    let bones = &skeleton.bones;
    let mut largest = vec![0.0f64; bones.len()];
    for source in families.iter().flat_map(|family| &family.sources) {
        largest[source.bone] = largest[source.bone].max(source.error * source.lever);
    }
    let mut caps = vec![f64::INFINITY; bones.len()];
    for (index, bone) in bones.iter().enumerate() {
        largest[index] = largest[index].max(bone.parent.map_or(0.0, |parent| largest[parent]));
        if loads[index] > 1.0 {
            caps[index] = largest[index] * at_most.min(1.0 / libm::sqrt(loads[index]));
        }
    }
    for (index, bone) in bones.iter().enumerate().rev() {
        if let Some(parent) = bone.parent {
            caps[parent] = caps[parent].min(caps[index]);
        }
    }
    for source in families.iter_mut().flat_map(|family| &mut family.sources) {
        source.allowance = source.allowance.min(caps[source.bone] / source.lever);
    }
}
