//! Finding the two sides of a rig.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use glam::{DVec3, Vec3};

use super::floats::{FloatPairs, floats_of, label};
use super::mirror::{Mirror, MirrorData, SideNames};
use super::pairs::Pairs;
use super::transfer::{Alignment, Stances, Transfer};
use crate::asset::humanoid::Humanoid;
use crate::asset::rig::Rig;
use crate::asset::stance::Stance;
use crate::asset::words::{Side, other_side};
use crate::error::{Error, Result, finite};
use crate::math::Rotation;

/// Says what the sides of a [`Mirror`] are. Mistakes are reported by [`build`](Self::build).
///
/// Names are twins if they differ in the words `left` and `right`, or `l` and `r`, as `LeftHand` and `RightHand` or
/// `hand.L` and `hand.R` do. So are the left and right bones of a [`Humanoid`].
#[derive(Clone, Debug)]
#[must_use]
pub struct MirrorBuilder {
    rig: Rig,
    map: Option<Vec<(String, String)>>,
    names: Vec<(String, String)>,
    axis: Option<[f32; 3]>,
}

impl Mirror {
    /// Starts a mirror for the clips of a rig.
    pub fn builder(rig: &Rig) -> MirrorBuilder {
        MirrorBuilder { rig: rig.clone(), map: None, names: Vec::new(), axis: None }
    }
}

impl MirrorBuilder {
    /// Names joints that are twins. The others still pair by themselves.
    pub fn map(mut self, twins: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        self.map.get_or_insert_default().extend(twins.into_iter().map(|(left, right)| (left.into(), right.into())));
        self
    }

    /// Names markers, windows or floats that are twins. A name that is its own twin does not change sides.
    pub fn name_map(mut self, twins: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        self.names.extend(twins.into_iter().map(|(left, right)| (left.into(), right.into())));
        self
    }

    /// Sets the direction in model space that is reversed. Its part along the rig's up axis is ignored.
    ///
    /// By default it runs from one twin to the other, and is x for a rig that has no twins.
    pub fn axis(self, direction: impl Into<[f32; 3]>) -> Self {
        Self { axis: Some(direction.into()), ..self }
    }

    /// Pairs the joints and floats, and finds the axis.
    pub fn build(self) -> Result<Mirror> {
        let (rig, rest, names) = (&self.rig, Stance::at_rest(&self.rig), self.side_names()?);
        let mut pairs = self.twins()?;
        let is_alone = |&joint: &usize| pairs.targets[joint].is_none() && Side::of_name(rest.name(joint)).is_some();
        let mut unpaired: Vec<_> =
            (0..rig.joint_count()).filter(is_alone).map(|joint| rest.name(joint).into()).collect();
        let axis = self.find_axis(&rest, &pairs)?;
        for joint in rest.order() {
            if rest.parent(joint).is_none_or(|parent| pairs.targets[parent] == Some(parent)) {
                pairs.add(joint, joint);
            }
        }
        // One that has twins under it is folded into those.
        let mut is_passenger: Vec<_> = pairs.targets.iter().map(Option::is_none).collect();
        for joint in rest.order().rev() {
            if let Some(parent) = rest.parent(joint) {
                is_passenger[parent] &= is_passenger[joint];
            }
        }
        let passengers = (0..rig.joint_count()).filter(|&joint| is_passenger[joint]).collect();

        let mut owners = pairs.clone();
        for joint in 0..rig.joint_count() {
            owners.add(joint, joint);
        }
        let floats = FloatPairs::new(rig, rig, &owners, |name| names.other(name));
        let alone = floats_of(rig).filter(|(float, name)| !name.is_empty() && !floats.0.contains_key(float));
        unpaired.extend(alone.map(|(float, _)| label(rig, float)));

        let alignment = Alignment { facing: Rotation::half_turn(axis), ratio: -1.0 };
        let (stances, swings) =
            (Stances { reference: rest.clone(), rest }, vec![Rotation::IDENTITY; rig.joint_count()]);
        let transfer = Transfer::new([stances.clone(), stances], &pairs, alignment, &swings, |_| Some(DVec3::ZERO));
        Ok(Mirror(Arc::new(MirrorData { transfer, pairs, floats, passengers, names, unpaired })))
    }

    fn twins(&self) -> Result<Pairs> {
        let rig = &self.rig;
        let mut pairs = Pairs::none(rig, rig);
        let mut add = |left, right| pairs.add(left, right) && (left == right || pairs.add(right, left));
        if self.map.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::Empty { what: "the map of joints" });
        }
        for (left, right) in self.map.iter().flatten() {
            if !add(rig.find_joint(left)?, rig.find_joint(right)?) {
                return Err(Error::Duplicate { what: "a joint in the map" });
            }
        }
        let bones = Humanoid::find(rig).joints;
        for (bone, &left) in bones.iter().filter(|(bone, _)| bone.side == Some(Side::Left)) {
            if let Some(&right) = bones.get(&bone.part.on(Side::Right)) {
                add(left, right);
            }
        }
        let mut by_name = BTreeMap::<&str, Vec<usize>>::new();
        for (index, joint) in rig.joints().iter().enumerate() {
            by_name.entry(joint.name()).or_default().push(index);
        }
        for (name, joints) in &by_name {
            let others = other_side(name).and_then(|other| by_name.get(other.as_str()));
            for (&joint, &other) in joints.iter().zip(others.into_iter().flatten()) {
                add(joint, other);
            }
        }
        Ok(pairs)
    }

    fn side_names(&self) -> Result<SideNames> {
        let mut names = BTreeMap::new();
        for (left, right) in &self.names {
            if names.contains_key(left) || names.contains_key(right) {
                return Err(Error::Duplicate { what: "a name in the map" });
            }
            names.extend([(left.clone(), right.clone()), (right.clone(), left.clone())]);
        }
        Ok(SideNames(names))
    }

    fn find_axis(&self, rest: &Stance, twins: &Pairs) -> Result<DVec3> {
        let up = rest.up();
        if let Some(axis) = self.axis {
            finite("the axis of a mirror", &axis)?;
            let axis = Vec3::from(axis).as_dvec3();
            let level =
                (axis - up * up.dot(axis)).try_normalize().filter(|level| level.dot(axis) > 1e-6 * axis.length());
            return level
                .ok_or(Error::OutOfRange { what: "the axis of a mirror", allowed: "neither zero nor upright" });
        }
        // The tops of the limbs are the least moved by a rest pose that is not symmetric.
        let is_top = |&(_, joint): &(usize, usize)| rest.ancestors(joint).all(|above| twins.targets[above].is_none());
        let spans = twins.iter().filter(is_top).map(|(twin, joint)| rest.place(joint) - rest.place(twin));
        let across = spans.fold(DVec3::ZERO, |sum, span| if sum.dot(span) < 0.0 { sum - span } else { sum + span });
        Ok([across, DVec3::X].into_iter().find_map(|axis| rest.level_direction(axis)).unwrap_or(DVec3::Z))
    }
}
