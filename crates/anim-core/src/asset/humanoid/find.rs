//! Finding the bones of a body from the names of the joints and from their order in the tree.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::bone::{Bone, Part};
use super::vocabulary::{Term, read};
use crate::asset::skin::Skin;
use crate::asset::stance::Stance;
use crate::asset::words::Side;

pub(super) fn find_bones(stance: &Stance) -> BTreeMap<Bone, usize> {
    let mut search = Search::new(stance);
    for side in Side::BOTH {
        search.arm(side);
        search.leg(side);
    }
    search.trunk();
    search.found
}

struct Search<'a> {
    stance: &'a Stance,
    /// The joints whose names mean something. Those of skins come first, since a mesh may be called `Head` too,
    /// and then those nearer to the root.
    named: Vec<(usize, Term, Option<Side>)>,
    /// Rigify marks the bones that deform with `DEF-`, and gives the plain names to its controls.
    has_deform_bones: bool,
    found: BTreeMap<Bone, usize>,
}

impl<'a> Search<'a> {
    fn new(stance: &'a Stance) -> Self {
        let deforms = |joint: usize| stance.name(joint).starts_with("DEF-");
        let mut is_skinned = vec![false; stance.rig.joint_count()];
        for &joint in stance.rig.skins().iter().flat_map(Skin::joints) {
            is_skinned[joint] = true;
        }
        let mut named: Vec<_> = stance
            .order()
            .filter_map(|joint| read(stance.name(joint)).map(|(term, side)| (joint, term, side)))
            .collect();
        let has_deform_bones = named.iter().any(|&(joint, ..)| deforms(joint));
        named.retain(|&(joint, ..)| deforms(joint) == has_deform_bones);
        named.sort_by_key(|&(joint, ..)| (!is_skinned[joint], stance.depths[joint], joint));
        Self { stance, named, has_deform_bones, found: BTreeMap::new() }
    }

    /// The joints of a term that are still free, under a joint or anywhere.
    fn free(&self, term: Term, side: Option<Side>, under: Option<usize>) -> impl Iterator<Item = usize> {
        let joints = self.named.iter().filter(move |named| (named.1, named.2) == (term, side)).map(|named| named.0);
        joints
            .filter(|joint| !self.found.values().any(|taken| taken == joint))
            .filter(move |&joint| under.is_none_or(|under| self.stance.is_under(joint, under)))
    }

    /// Gives a bone the first free joint of the first term that has one.
    fn take(&mut self, bone: Bone, terms: &[Term], under: Option<usize>) -> Option<usize> {
        let joint = terms.iter().find_map(|&term| self.free(term, bone.side, under).next())?;
        self.found.insert(bone, joint);
        Some(joint)
    }

    fn arm(&mut self, side: Side) {
        let shoulder = self.free(Term::Shoulder, Some(side), None).next();
        let upper = self.take(Part::UpperArm.on(side), &[Term::UpperArm, Term::Arm], None).or_else(|| {
            // Where nothing is called an arm, the last shoulder above the elbow is one.
            let elbow = self.free(Term::LowerArm, Some(side), Some(shoulder?)).next()?;
            let above = self.free(Term::Shoulder, Some(side), None).filter(|&joint| self.stance.is_under(elbow, joint));
            let upper = above.last()?;
            self.found.insert(Part::UpperArm.on(side), upper);
            Some(upper)
        });
        if let Some(shoulder) = shoulder.filter(|&shoulder| upper.is_some_and(|upper| upper != shoulder)) {
            self.found.insert(Part::Shoulder.on(side), shoulder);
        }
        let lower = self.take(Part::LowerArm.on(side), &[Term::LowerArm, Term::Arm], upper);
        let hand = self.take(Part::Hand.on(side), &[Term::Hand, Term::Arm], lower.or(upper));
        for finger in 0..5 {
            let mut above = hand;
            for segment in 0..3 {
                above = self.take(Part::Finger(finger, segment).on(side), &[Term::Finger(finger)], above);
                if above.is_none() {
                    break;
                }
            }
        }
    }

    fn leg(&mut self, side: Side) {
        let upper = self.take(Part::UpperLeg.on(side), &[Term::UpperLeg, Term::Leg], None);
        let lower = self.take(Part::LowerLeg.on(side), &[Term::LowerLeg, Term::Leg], upper);
        let foot = self.take(Part::Foot.on(side), &[Term::Foot, Term::Leg], lower.or(upper));
        // A foot that was the goal of IK may hang from the root.
        if let Some(foot) = foot.or_else(|| self.take(Part::Foot.on(side), &[Term::Foot], None)) {
            self.take(Part::Toes.on(side), &[Term::Toes, Term::Leg], Some(foot));
        }
    }

    fn trunk(&mut self) {
        let hips = self.hips();
        self.found.extend(hips.map(|hips| (Part::Hips.central(), hips)));
        let mut spine = self.spine(hips);
        let above = spine.first().copied().or(hips);
        let neck = self.take(Part::Neck.central(), &[Term::Neck], above);
        let mut head = self.take(Part::Head.central(), &[Term::Head, Term::Neck], neck.or(above));
        // Rigify calls the neck and the head parts of the spine.
        if let (None, None, &[_, _, _, neck, .., last]) = (neck, head, &spine[..]) {
            self.found.extend([(Part::Neck.central(), neck), (Part::Head.central(), last)]);
            spine.truncate(3);
            head = Some(last);
        }
        if spine.len() > 3 {
            spine = vec![spine[0], spine[spine.len() / 2], spine[spine.len() - 1]];
        }
        self.found.extend([Part::Spine, Part::Chest, Part::UpperChest].map(Part::central).into_iter().zip(spine));
        if head.is_some() {
            self.take(Part::Jaw.central(), &[Term::Jaw], head);
            for side in Side::BOTH {
                self.take(Part::Eye.on(side), &[Term::Eye], head);
            }
        }
    }

    /// The joint of that name, unless the legs hang from another.
    fn hips(&self) -> Option<usize> {
        let (stance, named) = (self.stance, self.free(Term::Hips, None, None).next());
        let [left, right] = Side::BOTH.map(|side| self.found.get(&Part::UpperLeg.on(side)).copied());
        let Some((left, right)) = left.zip(right) else { return named };
        let fork = stance.ancestors(left).find(|&joint| stance.is_under(right, joint));
        let fork = fork.filter(|&fork| !self.has_deform_bones && stance.height(fork) > 0.5 * stance.height(left));
        let above_legs = named.filter(|&named| stance.is_under(left, named));
        above_legs.or(fork).or(named).or_else(|| self.free(Term::Spine, None, None).next())
    }

    /// The longest line of spine joints, from the hips up.
    fn spine(&self, hips: Option<usize>) -> Vec<usize> {
        let mut joints: Vec<_> = self.free(Term::Spine, None, hips).collect();
        if joints.is_empty() {
            joints.extend(self.free(Term::Spine, None, None));
        }
        joints.sort_unstable();
        // Of two that are equally deep, the one with an arm under it is no mesh.
        let arm = self.found.get(&Part::UpperArm.on(Side::Left));
        let rank = |&&joint: &&usize| (self.stance.depths[joint], arm.map(|&arm| self.stance.is_under(arm, joint)));
        let Some(&top) = joints.iter().max_by_key(rank) else { return joints };
        let line = [top].into_iter().chain(self.stance.ancestors(top));
        let mut spine: Vec<_> = line.filter(|joint| joints.binary_search(joint).is_ok()).collect();
        spine.reverse();
        spine
    }
}
