//! Describing how two rigs go together.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::apply::{Retarget, RetargetData};
use super::floats::{FloatPairs, floats_of};
use super::followers::Followers;
use super::ground::Ground;
use super::pairs::{Pairs, find_joint};
use super::reference::{Matching, Pair};
use super::report::Unpaired;
use super::transfer::{Alignment, Stances, Transfer};
use crate::asset::humanoid::{Bone, Humanoid, Part};
use crate::asset::pose::Pose;
use crate::asset::rig::Rig;
use crate::asset::stance::Stance;
use crate::error::{Error, MisfitKind, Result};
use crate::math::Rotation;
use crate::support::no_such_name;

const IN_SOURCE: &str = "joint of the source rig";

/// Says how the rigs of a [`Retarget`] go together. Mistakes are reported by [`build`](Self::build).
///
/// Joints pair by the [`map`](Self::map) first, then as the same [`Humanoid`] bone, and then by name.
#[derive(Clone, Debug)]
#[must_use]
pub struct RetargetBuilder {
    source: Rig,
    target: Rig,
    map: Option<Vec<(String, String)>>,
    is_map_only: bool,
    float_map: Vec<(String, String)>,
    humanoids: Option<[Humanoid; 2]>,
    hips: Option<String>,
    references: Option<[Pose; 2]>,
    keeps_ground: bool,
}

impl Retarget {
    /// Starts the way from the rig that the clips were made for to the rig that is to play them.
    pub fn builder(source: &Rig, target: &Rig) -> RetargetBuilder {
        RetargetBuilder {
            source: source.clone(),
            target: target.clone(),
            map: None,
            is_map_only: false,
            float_map: Vec::new(),
            humanoids: None,
            hips: None,
            references: None,
            keeps_ground: false,
        }
    }
}

impl RetargetBuilder {
    /// Pairs joints as `(name in the source, name in the target)`. The others still pair by themselves.
    pub fn map(mut self, pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        self.map.get_or_insert_default().extend(pairs.into_iter().map(|(from, to)| (from.into(), to.into())));
        self
    }

    /// Pairs only the joints of the [`map`](Self::map).
    pub fn map_only(mut self) -> Self {
        self.map.get_or_insert_default();
        Self { is_map_only: true, ..self }
    }

    /// Pairs floats whose [names](crate::Joint::float_names) differ, as `(name in the source, name in the target)`.
    pub fn float_map(mut self, pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        self.float_map.extend(pairs.into_iter().map(|(from, to)| (from.into(), to.into())));
        self
    }

    /// Gives the bones of both rigs, in place of those that [`Humanoid::find`] finds.
    pub fn humanoids(self, source: &Humanoid, target: &Humanoid) -> Self {
        Self { humanoids: Some([source.clone(), target.clone()]), ..self }
    }

    /// Names the joint of the source that carries the body, for rigs whose hips are not found.
    pub fn hips(self, source_joint: impl Into<String>) -> Self {
        Self { hips: Some(source_joint.into()), ..self }
    }

    /// Gives a pose of each rig in which the two look alike. What a pose lacks is at rest.
    ///
    /// By default they are the rest poses, with the target's limbs swung onto the source's. These are not swung.
    pub fn references(self, source: &Pose, target: &Pose) -> Self {
        Self { references: Some([source.clone(), target.clone()]), ..self }
    }

    /// Raises or lowers the hips so that the lowest ankle or toe is as far above the ground as the source's, times
    /// the ratio of the hip heights.
    ///
    /// Otherwise a character with larger or smaller feet or shins dips into the ground or floats a little. Use it for
    /// clips in which the feet carry the body. It does not apply to additive or partial clips.
    pub fn keep_feet_on_ground(self) -> Self {
        Self { keeps_ground: true, ..self }
    }

    /// Pairs the joints and floats, and matches the references. It is an error if nothing pairs.
    pub fn build(self) -> Result<Retarget> {
        let (pairs, bones) = self.pair_joints()?;
        let floats = self.pair_floats(&pairs)?;
        if pairs.iter().next().is_none() && floats.0.is_empty() {
            let why = "the two rigs have no joint name and no humanoid bone in common: pair their joints with `map`";
            return Err(MisfitKind::Unpaired.error(why));
        }
        let [source, target] = [self.stances(&self.source, 0)?, self.stances(&self.target, 1)?];
        let matching = Matching::new([&source.reference, &target.reference], &pairs, &bones);
        let hips = bones.get(&Part::Hips.central()).copied().or_else(|| matching.guess_hips());
        let facing = matching.facing();
        let swings = match self.references {
            Some(_) => vec![Rotation::IDENTITY; self.target.joint_count()],
            None => matching.swings(facing, hips),
        };
        let lift = matching.lift(&swings);
        let alignment = Alignment { facing, ratio: hips.map_or(1.0, |hips| matching.ratio(hips, lift)) };

        // A paired root above the hips keeps its own share of the way, so that root motion can be split from it.
        let (hips, up) = (hips.map(|hips| hips.1), target.rest.up());
        let carriers: Vec<_> = hips.into_iter().flat_map(|hips| target.rest.ancestors(hips)).collect();
        let shift = |joint| {
            if Some(joint) == hips { Some(up * lift) } else { carriers.contains(&joint).then(Default::default) }
        };
        let followers = Followers::new(&target.reference, &bones);
        let ground = self.keeps_ground.then(|| Ground::new(&bones, hips)).transpose()?;
        let unpaired = Unpaired::new(&self.source, &self.target, &pairs, &floats);
        let transfer = Transfer::new([source, target], &pairs, alignment, &swings, shift);
        Ok(Retarget(Arc::new(RetargetData { transfer, pairs, floats, hips, followers, ground, unpaired })))
    }

    fn pair_joints(&self) -> Result<(Pairs, BTreeMap<Bone, Pair>)> {
        let (source, target) = (&self.source, &self.target);
        let mut pairs = Pairs::none(source, target);
        if self.map.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::Empty { what: "the map of joints" });
        }
        for (from, to) in self.map.iter().flatten() {
            if !pairs.add(find_joint(source, IN_SOURCE, from)?, find_joint(target, "joint of the target rig", to)?) {
                return Err(Error::Duplicate { what: "a joint in the map" });
            }
        }
        let [from, to] = self.humanoids.clone().unwrap_or_else(|| [source, target].map(Humanoid::find));
        from.check_fit(source)?;
        to.check_fit(target)?;
        if !self.is_map_only {
            pairs.add_bones(&from, &to);
            pairs.add_names(source, target);
        }
        let mut bones = pairs.bones(&from, &to);
        if let Some(name) = &self.hips {
            let from = find_joint(source, IN_SOURCE, name)?;
            let to = pairs.targets[from]
                .ok_or(MisfitKind::Unpaired.error("the hips are paired with no joint of the target"))?;
            bones.retain(|_, pair| *pair != (from, to));
            bones.insert(Part::Hips.central(), (from, to));
        }
        Ok((pairs, bones))
    }

    fn pair_floats(&self, pairs: &Pairs) -> Result<FloatPairs> {
        let check = |rig, what, name: &str| {
            let names = || floats_of(rig).map(|(_, name)| name).filter(|name| !name.is_empty());
            if names().any(|other| other == name) { Ok(()) } else { Err(no_such_name(what, name, names())) }
        };
        let mut renamed = BTreeMap::new();
        for (from, to) in &self.float_map {
            check(&self.source, "float of the source rig", from)?;
            check(&self.target, "float of the target rig", to)?;
            if renamed.insert(to.as_str(), from).is_some() {
                return Err(Error::Duplicate { what: "a float of the target in the map" });
            }
        }
        Ok(FloatPairs::new(&self.source, &self.target, pairs, |name| renamed.get(name).map(|&from| from.clone())))
    }

    fn stances(&self, rig: &Rig, index: usize) -> Result<Stances> {
        let rest = Stance::at_rest(rig);
        let reference = self.references.as_ref().map(|poses| Stance::posed(rig, &poses[index])).transpose()?;
        Ok(Stances { reference: reference.unwrap_or_else(|| rest.clone()), rest })
    }
}
