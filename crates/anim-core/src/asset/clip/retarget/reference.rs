//! Matching two rigs: their facing, the directions of their limbs, and their size.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use glam::DVec3;

use super::pairs::Pairs;
use crate::asset::humanoid::{Bone, Part};
use crate::asset::stance::Stance;
use crate::asset::words::{Side, other_side};
use crate::math::Rotation;

/// A length below this share of a rig's size is rounding.
const NEGLIGIBLE: f64 = 1e-4;

/// A joint of the source, and that of the target.
pub(super) type Pair = (usize, usize);

pub(super) struct Matching<'a> {
    source: &'a Stance,
    target: &'a Stance,
    pairs: &'a Pairs,
    bones: &'a BTreeMap<Bone, Pair>,
    /// For each joint of the target, the nearest pairs under it.
    paired_children: Vec<Vec<Pair>>,
    /// The lengths that count as nothing in the source and in the target.
    slack: [f64; 2],
}

impl<'a> Matching<'a> {
    pub(super) fn new([source, target]: [&'a Stance; 2], pairs: &'a Pairs, bones: &'a BTreeMap<Bone, Pair>) -> Self {
        let (mut paired_children, mut slack) = (vec![Vec::new(); pairs.sources.len()], [0.0_f64; 2]);
        for (from, to) in pairs.iter() {
            if let Some(anchor) = target.ancestors(to).find(|&above| pairs.sources[above].is_some()) {
                paired_children[anchor].push((from, to));
            }
            slack[0] = slack[0].max(NEGLIGIBLE * source.place(from).length());
            slack[1] = slack[1].max(NEGLIGIBLE * target.place(to).length());
        }
        Self { source, target, pairs, bones, paired_children, slack }
    }

    /// The turn that takes the source's up to the target's, and its left to the target's left.
    pub(super) fn facing(&self) -> Rotation {
        let upright = Rotation::arc(self.source.up(), self.target.up());
        let of_bones = [Part::UpperLeg, Part::UpperArm]
            .into_iter()
            .filter_map(|part| Some([*self.bones.get(&part.on(Side::Left))?, *self.bones.get(&part.on(Side::Right))?]));
        let lefts = of_bones.chain(self.sides_by_name()).find_map(|[left, right]| {
            let from = self.source.level_direction(self.source.place(left.0) - self.source.place(right.0))?;
            Some((from, self.target.level_direction(self.target.place(left.1) - self.target.place(right.1))?))
        });
        lefts.map_or(upright, |(from, to)| Rotation::arc_or_about(upright * from, to, self.target.up()) * upright)
    }

    /// Two pairs that are each other's other side by the names of either rig, parents first.
    fn sides_by_name(&self) -> impl Iterator<Item = [Pair; 2]> {
        self.target.order().filter_map(|to| {
            let from = self.pairs.sources[to]?;
            let twin = |stance: &Stance, joint| stance.rig.find_joint(&other_side(stance.name(joint))?).ok();
            let other = twin(self.target, to).or_else(|| self.pairs.targets[twin(self.source, from)?])?;
            Some([(from, to), (self.pairs.sources[other]?, other)])
        })
    }

    /// For rigs that name no hips: the fork above the ground with the most pairs under it, or else the top pair.
    pub(super) fn guess_hips(&self) -> Option<Pair> {
        let mut counts = vec![0_usize; self.paired_children.len()];
        for to in self.target.order().rev() {
            counts[to] = self.paired_children[to].iter().map(|child| counts[child.1] + 1).sum();
        }
        self.pairs.iter().max_by_key(|&(from, to)| {
            let is_raised = self.source.height(from) > self.slack[0] && self.target.height(to) > self.slack[1];
            (is_raised && self.paired_children[to].len() > 1, counts[to])
        })
    }

    /// For each joint of the target, the turn in model space that lays its limb along the source's.
    pub(super) fn swings(&self, facing: Rotation, hips: Option<Pair>) -> Vec<Rotation> {
        let count = self.paired_children.len();
        let (mut bones, mut is_above_body) = (vec![None; count], vec![false; count]);
        for (&bone, &(_, to)) in self.bones {
            bones[to] = Some(bone);
        }
        for above in self.bones.values().chain(&hips).flat_map(|pair| self.target.ancestors(pair.1)) {
            is_above_body[above] = true;
        }
        let mut swings = vec![Rotation::IDENTITY; count];
        for to in self.target.order() {
            let inherited = self.target.parent(to).map_or(Rotation::IDENTITY, |parent| swings[parent]);
            let directions = self.pairs.sources[to].and_then(|from| {
                let tip = match bones[to] {
                    Some(bone) => self.bone_tip(bone, (from, to))?,
                    None if is_above_body[to] => return None,
                    None => self.sole_child((from, to))?,
                };
                let wanted = self.source.place(tip.0) - self.source.place(from);
                let own = self.target.place(tip.1) - self.target.place(to);
                (wanted.length() > self.slack[0] && own.length() > self.slack[1]).then_some((own, wanted))
            });
            swings[to] = match directions {
                Some((own, wanted)) => Rotation::arc(inherited * own, facing * wanted) * inherited,
                // A sole is flat on the ground in both references, however the leg stands.
                None if bones[to].is_some_and(|bone| bone.part == Part::Foot) => Rotation::IDENTITY,
                None => inherited,
            };
        }
        swings
    }

    fn bone_tip(&self, bone: Bone, pair: Pair) -> Option<Pair> {
        let tip = self.bones.get(&bone.points_at()?).copied();
        // The only child of a hand may be a thumb or a socket, which says nothing of where the hand points.
        tip.or_else(|| self.sole_child(pair).filter(|_| bone.part != Part::Hand))
    }

    /// The one pair under a pair, or at the end of a line the one child that each of its joints has.
    fn sole_child(&self, (from, to): Pair) -> Option<Pair> {
        let only_child = |stance: &Stance, joint| {
            let mut children = stance.order().filter(|&child| stance.parent(child) == Some(joint));
            children.next().filter(|_| children.next().is_none())
        };
        match self.paired_children[to][..] {
            [] => only_child(self.target, to).and_then(|child| Some((only_child(self.source, from)?, child))),
            [child] => self.source.is_under(child.0, from).then_some(child),
            _ => None,
        }
    }

    /// How far the target's hips must rise for its ankles to keep their height once its legs are swung.
    pub(super) fn lift(&self, swings: &[Rotation]) -> f64 {
        let sinking = |ankle: usize| {
            let bones = [ankle].into_iter().chain(self.target.ancestors(ankle)).zip(self.target.ancestors(ankle));
            let moves = bones.map(|(joint, parent)| {
                let bone = self.target.place(joint) - self.target.place(parent);
                bone - swings[parent] * bone
            });
            self.target.up().dot(moves.sum::<DVec3>())
        };
        let ankles = Side::BOTH.into_iter().filter_map(|side| self.bones.get(&Part::Foot.on(side)));
        ankles.map(|ankle| sinking(ankle.1)).reduce(|left, right| (left + right) / 2.0).unwrap_or(0.0)
    }

    /// The ratio of the hip heights. For hips that are not above the ground, it is that of the sizes.
    pub(super) fn ratio(&self, hips: Pair, lift: f64) -> f64 {
        // The ground is at the origin, unless the feet are below that.
        let feet = self.bones.iter().filter(|(bone, _)| matches!(bone.part, Part::Foot | Part::Toes));
        let ground = feet.fold([0.0_f64; 2], |[from, to], (_, foot)| {
            [from.min(self.source.height(foot.0)), to.min(self.target.height(foot.1))]
        });
        let heights = [self.source.height(hips.0) - ground[0], self.target.height(hips.1) + lift - ground[1]];
        let sizes = self.pairs.iter().fold([0.0; 2], |sizes, (from, to)| {
            let own = self.source.place(from).distance(self.source.place(hips.0));
            [sizes[0] + own, sizes[1] + self.target.place(to).distance(self.target.place(hips.1))]
        });
        let usable = [heights, sizes].into_iter().find(|&[from, to]| from > self.slack[0] && to > self.slack[1]);
        usable.map_or(1.0, |[from, to]| to / from)
    }
}
