//! Animations as clips. Their targets are read first, as the rig needs a joint for each material and pointer.

use std::collections::{BTreeMap, BTreeSet};

use anim_core::{Clip, ClipBuilder, Compression, CompressionReport, Joint, Rig};

use super::cost;
use super::pointers::{Pointer, PointerJoints};
use super::sampler::{Interpolation, Keys, Sampler};
use super::target::{Aim, Property, Scope, Target};
use crate::data::Store;
use crate::error::{Object, Result, unless_invalid};
use crate::selection::Selection;
use crate::text::{Document, Fields, Json};
use crate::warning::{WarningKind, Warnings};

#[derive(Default)]
pub(crate) struct Animations {
    pub chosen: Vec<Animation>,
    /// The name of every animation, chosen or not.
    pub names: Vec<String>,
    /// The materials whose base colour any animation drives, chosen or not, so the rig does not depend on the choice.
    pub materials: BTreeSet<usize>,
    /// Likewise, the pointers that play as floats.
    pub pointers: Vec<(Pointer, Joint)>,
}

/// The joints after the nodes, by what they stand for.
#[derive(Default)]
pub(crate) struct ExtraJoints {
    pub materials: BTreeMap<usize, usize>,
    pub pointers: BTreeMap<Pointer, usize>,
}

pub(crate) struct Animation {
    pub index: usize,
    name: String,
    channels: Vec<(Target, Sampler)>,
    /// Where the skipped channels end. They count, so that a clip loops at the period that its author saw.
    skipped_end: f32,
}

pub(crate) fn read_animations(
    document: &Document<'_>,
    morph_counts: &[usize],
    selection: &Selection<'_>,
    pointer_floats: bool,
    store: &mut Store<'_>,
    warnings: &mut Warnings,
) -> Result<Animations> {
    let scope = Scope { morph_counts, materials: document.materials.len(), pointer_floats };
    let (found, pointers) = (Animations::default(), PointerJoints::new(document));
    let mut reader = Reader { document, scope, store, warnings, stated_ends: BTreeMap::new(), found, pointers };
    for (index, animation) in document.animations.iter().enumerate() {
        let animation = animation.fields();
        let name = animation.as_ref().ok().and_then(|animation| animation.name().ok()).unwrap_or_default();
        if selection.includes(index, &name) {
            let animation = reader.animation(index, &animation?)?;
            reader.found.chosen.push(animation);
        } else if let Some(animation) = unless_invalid(animation)? {
            reader.note_targets(index, &animation)?;
        }
        reader.found.names.push(name.into_owned());
    }
    Ok(Animations { pointers: reader.pointers.finish(), ..reader.found })
}

struct Reader<'r, 's> {
    document: &'r Document<'r>,
    scope: Scope<'r>,
    store: &'r mut Store<'s>,
    warnings: &'r mut Warnings,
    /// The `max` of the accessors that skipped channels take their times from.
    stated_ends: BTreeMap<usize, Option<f32>>,
    found: Animations,
    pointers: PointerJoints<'r>,
}

impl Reader<'_, '_> {
    /// What a channel animates. Notes the target if the rig needs a joint for it.
    fn aim(&mut self, channel: &Fields<'_>) -> Result<Aim> {
        let aim = self.scope.aim(channel)?;
        if let Aim::Held(Target { property: Property::BaseColor, owner, .. }) = aim {
            self.found.materials.insert(owner);
        }
        if let Aim::Held(Target { property: Property::Floats(pointer), .. }) = aim
            && !self.pointers.add(channel.owner(), pointer, &mut self.store.budget, self.warnings)?
        {
            return Ok(Aim::Other(format!("the file gives no value for \"{pointer}\", and glTF has no default")));
        }
        Ok(aim)
    }

    /// Reads only what the rig needs from an animation that is not chosen.
    fn note_targets(&mut self, index: usize, animation: &Fields<'_>) -> Result<()> {
        let channels = unless_invalid(animation.list("channels"))?.unwrap_or_default();
        for (number, channel) in channels.into_iter().enumerate() {
            let channel = channel.of(Object::Channel(index, number));
            unless_invalid(channel.fields().and_then(|channel| self.aim(&channel)))?;
        }
        Ok(())
    }

    fn animation(&mut self, index: usize, animation: &Fields<'_>) -> Result<Animation> {
        self.store.budget.spend(Object::File, 1, cost::CLIP)?;
        let (samplers, listed) = (animation.list("samplers")?, animation.list("channels")?);
        if listed.is_empty() {
            self.warnings.tolerate(animation.owner(), "it has no channels");
        }
        let (mut channels, mut parsed, mut driven) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        let mut skipped_samplers = Vec::new();
        for (number, channel) in listed.into_iter().enumerate() {
            let object = Object::Channel(index, number);
            let channel = channel.of(object).fields()?;
            let sampler = channel.need("sampler").and_then(|sampler| sampler.index("sampler", samplers.len()));
            let target = match self.aim(&channel)? {
                Aim::Held(target) => target,
                Aim::Other(why) => {
                    self.warnings.add(object, WarningKind::SkippedChannel, format_args!("skipped, as {why}"));
                    skipped_samplers.extend(sampler);
                    continue;
                }
                Aim::Nothing => {
                    self.warnings.add(object, WarningKind::SkippedChannel, "skipped, as it has no target");
                    continue;
                }
            };
            self.store.budget.spend(object, target.tracks.len(), cost::TRACK)?;
            let claim = |track| driven.insert((target.property, target.owner, track), number);
            if let Some(first) = target.tracks.clone().find_map(claim) {
                return Err(object.invalid(format_args!("channel {first} already drives {target}")));
            }
            let at = sampler?;
            let sampler = match parsed.get(&at) {
                Some(&sampler) => sampler,
                None => {
                    Sampler::parse(&samplers[at].of(Object::Sampler(index, at)).fields()?, self.store, self.warnings)?
                }
            };
            parsed.insert(at, sampler);
            if target.property == Property::Visibility && sampler.interpolation != Interpolation::Step {
                self.warnings.tolerate(object, "visibility is played as STEP, whatever its sampler says");
            }
            channels.push((target, sampler));
        }
        skipped_samplers.sort_unstable();
        skipped_samplers.dedup();
        let ends = skipped_samplers.into_iter().filter_map(|at| self.stated_end(samplers[at]));
        let skipped_end = ends.fold(0.0, f32::max);
        let name = self.warnings.or_default(animation.name())?.into_owned();
        Ok(Animation { index, name, channels, skipped_end })
    }

    /// The last key time of a sampler by its accessor's `max`, which spares loading a buffer that nothing plays.
    fn stated_end(&mut self, sampler: Json<'_>) -> Option<f32> {
        let input = sampler.fields().ok()?.get("input")?.integer().ok()?;
        let accessor = self.document.accessors.get(input)?;
        let max = || accessor.fields().ok()?.get("max")?.vector().ok().map(|[end]| end);
        *self.stated_ends.entry(input).or_insert_with(max)
    }
}

impl Animation {
    /// Its clip, with a report if it was compressed.
    pub fn to_clip(
        &self,
        rig: &Rig,
        extra: &ExtraJoints,
        compression: Option<Compression>,
        store: &mut Store<'_>,
    ) -> Result<(Clip, Option<CompressionReport>)> {
        let mut clip = Clip::builder_for(rig).name(&*self.name);
        let mut duration = self.skipped_end;
        for (target, sampler) in &self.channels {
            let keys = sampler.keys(target, store)?;
            duration = duration.max(keys.end());
            let owner = target.owner;
            clip = match target.property {
                Property::Translation => clip.position(owner, keys.vectors()?),
                Property::Rotation => clip.rotation(owner, keys.vectors()?),
                Property::Scale => clip.scale(owner, keys.vectors()?),
                Property::BaseColor => clip.color(extra.materials[&owner], keys.vectors()?),
                Property::Visibility => clip.visibility(owner, keys.switches()?),
                Property::Weights => add_floats(clip, owner, target, &keys)?,
                Property::Floats(pointer) => add_floats(clip, extra.pointers[&pointer], target, &keys)?,
            };
        }
        let refused = |error| Object::Animation(self.index).refused(error);
        let clip = clip.duration(duration).build().map_err(refused)?;
        let Some(settings) = compression else { return Ok((clip, None)) };
        clip.compress(settings).map(|(clip, report)| (clip, Some(report))).map_err(refused)
    }
}

fn add_floats(mut clip: ClipBuilder, joint: usize, target: &Target, keys: &Keys) -> Result<ClipBuilder> {
    for (track, float) in target.tracks.clone().enumerate() {
        clip = clip.float(joint, float as u16, keys.floats(track)?);
    }
    Ok(clip)
}
