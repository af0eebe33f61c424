//! The simulation of one strand of spring bones, in placed space.

use alloc::vec::Vec;

use super::colliders::{self, MovingCollider, Probe};
use super::controls::ActiveSolver;
use super::group::Group;
use super::skeleton::Skeleton;
use super::spring_state::{Moment, Onset, STEP, SpringState, Steps, Swing, Tail};
use crate::channel::Algebra;
use crate::eval::cover;
use crate::pose::local::WideLocal;
use crate::simd::{Block, F, LANES, Lanes, Mask, Simd, Wide, WideAffine, outline};
use crate::solver::SpringBones;

/// The step that the leftover time shows ends after the pose, so the anchor and the colliders move on as they did
/// in the tick. This many ticks is the most that they do so for.
const MAX_PROGRESS: f32 = 16.0;

/// One strand of a group while it is simulated.
#[derive(Debug, Default)]
pub(super) struct Strand {
    bones: Vec<Bone>,
    colliders: Vec<MovingCollider>,
    /// The space of the strand's parent as the last pose left it, and as this one has it.
    anchors: [[Lanes; 12]; 2],
    center: [Lanes; 12],
    /// The translation and the scale of the placement.
    origin: Block<3>,
    scale: Lanes,
}

#[derive(Clone, Debug, Default)]
struct Bone {
    tail: Tail<Block<3>>,
    /// Where the latest step would put the tail.
    next: Block<3>,
    /// The animated tail, in the joint's own space.
    offset: Block<3>,
    /// The stiffness, the drag and the radius.
    settings: Block<3>,
    gravity: Block<3>,
}

impl Strand {
    /// Brings the strand to the present and turns its joints. Gives the lanes that have a result to [`save`](Self::save).
    #[inline(never)]
    pub(super) fn solve<S: Simd>(
        &mut self,
        s: S,
        skeleton: &mut Skeleton<'_>,
        strand: &SpringBones,
        solvers: &Group<&ActiveSolver>,
        moment: Moment,
    ) -> u8 {
        outline!(s, {
            let states = solvers.map(|solver| solver.spring.as_deref().expect("spring bones have a state"));
            let lanes = self.load(s, skeleton, strand, &states, moment.tick);
            let steps = states.map(|state| state.steps(moment));
            let (first, stride) = (steps.float(s, |steps| steps.first), steps.float(s, |steps| steps.stride));
            let (count, share) = (steps.float(s, |steps| steps.count as f32), steps.float(s, Steps::share));

            for step in 0..steps.items.iter().map(|steps| steps.count).max().unwrap_or(0) {
                self.step(s, skeleton, strand, (first + stride * step as f32).at_most(1.0));
                let is_due = count.above(step as f32);
                for Bone { tail, next, .. } in &mut self.bones {
                    let now = Wide::<S, 3>::reload(s, &tail.now.0);
                    now.or(is_due, Wide::reload(s, &tail.before.0)).store(&mut tail.before.0);
                    Wide::load(s, &next.0).or(is_due, now).store(&mut tail.now.0);
                }
            }
            let has_time = steps.lanes_where(s, |steps| steps.has_time);
            if (has_time & share.above(0.0)).lanes() != 0 {
                self.step(s, skeleton, strand, (first + stride * count).at_most(MAX_PROGRESS));
            }
            let mut is_finite = lanes;
            for Bone { tail, next, .. } in &mut self.bones {
                let now = Wide::<S, 3>::load(s, &tail.now.0);
                let shown = now.lerp(Wide::load(s, &next.0), share).or(share.above(0.0), now);
                let shown = shown.or(has_time, Wide::reload(s, &tail.shown.0));
                shown.store(&mut tail.shown.0);
                is_finite = is_finite & (shown + now).is_finite();
            }
            self.show(s, skeleton, strand, solvers.float(s, |solver| solver.weight), is_finite);
            is_finite.lanes()
        })
    }

    /// Takes in this pose and what the last one left. Gives the lanes whose anchor has no zero scale.
    #[inline(always)]
    fn load<S: Simd>(
        &mut self,
        s: S,
        skeleton: &mut Skeleton<'_>,
        strand: &SpringBones,
        states: &Group<&SpringState>,
        tick: u64,
    ) -> Mask<S> {
        let (model, anchor) =
            (skeleton.space(s, skeleton.model()), skeleton.space(s, skeleton.parent(strand.joints[0])));
        let center = skeleton.space(s, strand.center.unwrap_or(skeleton.model()));
        center.store(&mut self.center);
        skeleton.origin(s).store(&mut self.origin.0);
        let scale = (model.column(0).length() + model.column(1).length() + model.column(2).length()) / 3.0;
        self.scale = scale.store();

        let starts = states.map(|state| state.start(tick));
        let (carry, goes_on) = carry(s, skeleton, strand.center.is_some(), &center, &starts);
        let old = starts.map(|start| start.0);
        let old_anchor = carry * WideAffine::gather(s, old.items.map(|swing| &swing.anchor));
        old_anchor.or(goes_on, anchor).store(&mut self.anchors[0]);
        anchor.store(&mut self.anchors[1]);

        self.colliders.resize(strand.colliders.len(), MovingCollider::default());
        for (index, (collider, moving)) in strand.colliders.iter().zip(&mut self.colliders).enumerate() {
            let [point, axis] = colliders::place(s, skeleton, collider);
            let old_point = carry.point(old.quad(s, |swing| swing.colliders[index][0]).resize());
            let old_axis = carry.vector(old.quad(s, |swing| swing.colliders[index][1]).resize());
            old_point.or(goes_on, point).store(&mut moving.points[0].0);
            old_axis.or(goes_on, axis).store(&mut moving.axes[0].0);
            point.store(&mut moving.points[1].0);
            axis.store(&mut moving.axes[1].0);
        }

        self.bones.resize(strand.bone_count(), Bone::default());
        for (index, bone) in self.bones.iter_mut().enumerate() {
            let (joint, settings) = (strand.joints[index], states.map(|state| &state.settings[index]));
            let offset = match strand.joints.get(index + 1) {
                Some(&next) => skeleton
                    .carry_down(s, WideAffine::identity(s), joint, skeleton.parent(next))
                    .point(skeleton.local(s, next).position),
                None => Wide::of(s, strand.tip.unwrap_or_default()),
            };
            offset.store(&mut bone.offset.0);
            settings.vector(s, |own| [own.stiffness, own.drag, own.radius]).store(&mut bone.settings.0);
            settings.vector(s, |own| own.gravity).store(&mut bone.gravity.0);

            let at_rest = if (!goes_on).lanes() == 0 { offset } else { skeleton.space(s, joint).point(offset) };
            let tails = old.map(|swing| &swing.tails[index]);
            for (place, tail) in [
                (&mut bone.tail.now, tails.quad(s, |tail| tail.now)),
                (&mut bone.tail.before, tails.quad(s, |tail| tail.before)),
                (&mut bone.tail.shown, tails.quad(s, |tail| tail.shown)),
            ] {
                carry.point(tail.resize()).or(goes_on, at_rest).store(&mut place.0);
            }
        }
        states.lanes(s) & anchor.inverse().exists
    }

    /// Works out where one step puts each tail, with the anchor and the colliders at some `progress` of the tick.
    #[inline(never)]
    fn step<S: Simd>(&mut self, s: S, skeleton: &Skeleton<'_>, strand: &SpringBones, progress: F<S>) {
        outline!(s, {
            let (zero, scale) = (F::splat(s, 0.0), F::load(s, &self.scale));
            let anchors = [WideAffine::load(s, &self.anchors[0]), WideAffine::load(s, &self.anchors[1])];
            let mut parent = between(&anchors[0], &anchors[1], progress);
            for (index, bone) in self.bones.iter_mut().enumerate() {
                let (local, offset) = (skeleton.local(s, strand.joints[index]), Wide::load(s, &bone.offset.0));
                let head = parent.point(local.position);
                let animated = parent.vector(local.rotation.rotate(local.scale * offset));
                let (length, ahead) = (animated.length(), animated.direction());

                let [stiffness, drag, radius] = Wide::<S, 3>::load(s, &bone.settings.0).0;
                let (now, before) = (Wide::<S, 3>::load(s, &bone.tail.now.0), Wide::load(s, &bone.tail.before.0));
                let force = (ahead * stiffness + Wide::load(s, &bone.gravity.0)) * scale;
                let free = now + (now - before) * (1.0 - drag) + force * F::splat(s, STEP.seconds() as f32);
                let position = head + (free - head).direction_or(zero, ahead) * length;
                let mut tail = Probe { position, radius: radius * scale, escape: ahead.perpendicular() };
                for (collider, moving) in strand.colliders.iter().zip(&self.colliders) {
                    let (pushed, is_inside) = moving.push(s, collider, progress, scale, &tail);
                    if is_inside.lanes() != 0 {
                        let position = head + (pushed - head).direction_or(zero, ahead) * length;
                        tail.position = position.or(is_inside, tail.position);
                    }
                }
                tail.position.store(&mut bone.next.0);

                if index + 1 < strand.bone_count() {
                    let rotation = turned_to(&parent, &local, offset, tail.position);
                    parent = next_parent(s, skeleton, &strand.joints[index..], &parent, &local, rotation);
                }
            }
        });
    }

    /// Turns each joint to the tail that it shows, parents first.
    #[inline(always)]
    fn show<S: Simd>(&self, s: S, skeleton: &mut Skeleton<'_>, strand: &SpringBones, weight: F<S>, lanes: Mask<S>) {
        let mut parent = WideAffine::load(s, &self.anchors[1]);
        for (index, bone) in self.bones.iter().enumerate() {
            let (joint, local) = (strand.joints[index], skeleton.local(s, strand.joints[index]));
            let rotation = turned_to(&parent, &local, Wide::load(s, &bone.offset.0), Wide::load(s, &bone.tail.shown.0));
            skeleton.set_rotation(s, joint, cover(Algebra::Rotation, local.rotation, rotation, weight), lanes);
            if index + 1 < self.bones.len() {
                parent = next_parent(s, skeleton, &strand.joints[index..], &parent, &local, rotation);
            }
        }
    }

    /// Writes the result of one lane into the state of its instance.
    pub(super) fn save(&self, lane: usize, state: &mut SpringState, moment: Moment) {
        let leftover = state.steps(moment).leftover;
        let (swing, lane) = (state.result(moment.tick), lane % LANES);
        let rows = |matrix: &[Lanes; 12]| bytemuck::cast(matrix.each_ref().map(|entry| entry[lane]));
        (swing.posed_at, swing.leftover) = (moment.now, leftover);
        (swing.origin, swing.anchor, swing.center) =
            (self.origin.lane(lane), rows(&self.anchors[1]), rows(&self.center));
        for (saved, collider) in swing.colliders.iter_mut().zip(&self.colliders) {
            *saved = [collider.points[1].lane(lane), collider.axes[1].lane(lane)];
        }
        for (saved, Bone { tail, .. }) in swing.tails.iter_mut().zip(&self.bones) {
            *saved = Tail { now: tail.now.lane(lane), before: tail.before.lane(lane), shown: tail.shown.lane(lane) };
        }
    }
}

/// From the placed space of the last pose to that of this one, and the lanes that go on from that pose.
///
/// What the last pose left stays put in the world, unless it goes along with the centre joint or with a teleport.
/// Without a centre joint, `center` is model space.
#[inline(always)]
fn carry<S: Simd>(
    s: S,
    skeleton: &Skeleton<'_>,
    has_center: bool,
    center: &WideAffine<S>,
    starts: &Group<(&Swing, Onset)>,
) -> (WideAffine<S>, Mask<S>) {
    let old_center = WideAffine::gather(s, starts.items.map(|start| &start.0.center));
    let old_origin = starts.quad(s, |start| start.0.origin).resize();
    let (identity, back) = (WideAffine::identity(s), old_center.inverse());
    let along = identity.or(center.same_bits(&old_center), *center * back.matrix());
    let goes_along = starts.lanes_where(s, |start| has_center || start.1 == Onset::Teleported);
    let goes_on = starts.lanes_where(s, |start| !matches!(start.1, Onset::AtRest(_))) & (back.exists | !goes_along);
    (along.or(goes_along, identity.with_origin(old_origin - skeleton.origin(s))), goes_on)
}

/// A space on its way from one pose to the next. Its axes keep their lengths, so that a turn shortens no bone.
#[inline(always)]
fn between<S: Simd>(from: &WideAffine<S>, to: &WideAffine<S>, progress: F<S>) -> WideAffine<S> {
    let mut columns = [from.origin().lerp(to.origin(), progress); 4];
    for (index, column) in columns[..3].iter_mut().enumerate() {
        let (from, to) = (from.column(index), to.column(index));
        let (axis, length) = (from.lerp(to, progress), Wide([from.length()]).lerp(Wide([to.length()]), progress));
        *column = (axis * (length.0[0] / axis.length())).or(axis.length().above(0.0), to);
    }
    WideAffine::from_columns(columns)
}

/// The local rotation that takes a joint's tail, which lies at `offset` in its own space, toward a point.
#[inline(always)]
fn turned_to<S: Simd>(
    parent: &WideAffine<S>,
    local: &WideLocal<S>,
    offset: Wide<S, 3>,
    tail: Wide<S, 3>,
) -> Wide<S, 4> {
    let (from, into_parent) = (local.rotation.rotate(local.scale * offset), parent.inverse());
    let to = (into_parent.point(tail) - local.position).only(into_parent.exists);
    Wide::arc(from.direction(), to.direction()).compose(local.rotation)
}

/// The space of the parent of the second of `joints`, once the first has this rotation.
#[inline(always)]
fn next_parent<S: Simd>(
    s: S,
    skeleton: &Skeleton<'_>,
    joints: &[usize],
    parent: &WideAffine<S>,
    local: &WideLocal<S>,
    rotation: Wide<S, 4>,
) -> WideAffine<S> {
    let own = *parent * WideAffine::from_parts(local.position, rotation, local.scale);
    skeleton.carry_down(s, own, joints[0], skeleton.parent(joints[1]))
}
