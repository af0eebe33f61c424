//! The solvers as a textbook has them: one instance, in f64, with points and trigonometry.

use anim_core::Transform;
use anim_core::glam::{DAffine3, DQuat, DVec3};

/// A line of joints, each the child of the one before.
#[derive(Clone, Debug)]
pub struct Line {
    pub placement: DAffine3,
    pub locals: Vec<Local>,
}

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl From<Transform> for Local {
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        Self { position: position.as_dvec3(), rotation: rotation.as_dquat().normalize(), scale: scale.as_dvec3() }
    }
}

impl Local {
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

pub struct Reach {
    pub target: DVec3,
    pub weight: f64,
    /// A direction.
    pub pole: Option<DVec3>,
}

pub struct Gaze {
    pub forward: DVec3,
    pub eye: DVec3,
    pub cone: f64,
}

fn angle(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b))
}

fn arc(from: DVec3, to: DVec3) -> DQuat {
    from.cross(to).try_normalize().map_or(DQuat::IDENTITY, |axis| DQuat::from_axis_angle(axis, angle(from, to)))
}

/// The roll about `line` that takes `side` toward `pole`.
fn roll(line: DVec3, side: DVec3, pole: DVec3, pull: f64) -> DQuat {
    let off_line = angle(pole, line).min(angle(pole, -line)).to_degrees();
    let (side, pole) = (side.reject_from(line), pole.reject_from(line));
    let signed = angle(side, pole) * side.cross(pole).dot(line).signum();
    DQuat::from_axis_angle(line.normalize(), signed * pull * ((off_line - 1.0) / 9.0).clamp(0.0, 1.0))
}

impl Line {
    /// The product of the locals from `first` up to, and without, `end`.
    fn product(&self, first: usize, end: usize) -> DAffine3 {
        self.locals[first..end].iter().fold(DAffine3::IDENTITY, |all, local| all * local.matrix())
    }

    pub fn world(&self, joint: usize) -> DAffine3 {
        self.placement * self.product(0, joint + 1)
    }

    fn parent(&self, joint: usize) -> DAffine3 {
        self.placement * self.product(0, joint)
    }

    /// Where a joint is in the space of the parent of `top`.
    fn point(&self, top: usize, joint: usize) -> DVec3 {
        self.product(top, joint + 1).translation
    }

    /// Turns a joint by a rotation that is given in the space of the parent of `top`. Scale between them must be even.
    fn turn(&mut self, top: usize, joint: usize, turn: DQuat) {
        let frame = self.locals[top..joint].iter().fold(DQuat::IDENTITY, |all, local| all * local.rotation);
        self.locals[joint].rotation = frame.inverse() * turn * frame * self.locals[joint].rotation;
    }

    pub fn two_bones(&mut self, [root, middle, end]: [usize; 3], softness: f64, reach: &Reach) {
        let into = self.parent(root).inverse();
        let [a, b, c] = [root, middle, end].map(|joint| self.point(root, joint));
        let goal = c.lerp(into.transform_point3(reach.target), reach.weight) - a;
        let (upper, lower) = (a.distance(b), b.distance(c));
        let (soft, mut distance) = (softness * reach.weight * (upper + lower), goal.length());
        let excess = distance - (upper + lower - soft);
        if excess > 0.0 {
            distance = upper + lower - soft + soft * excess / (excess + soft);
        }
        let inner =
            ((upper * upper + lower * lower - distance * distance) / (2.0 * upper * lower)).clamp(-1.0, 1.0).acos();
        let hinge = (b - a).cross(c - b).normalize();
        self.turn(root, middle, DQuat::from_axis_angle(hinge, angle(a - b, c - b) - inner));

        let mut swing = arc(self.point(root, end) - a, goal);
        if let Some(pole) = reach.pole {
            // This is the side of the knee, and is known for a straight limb too.
            swing = roll(goal, goal.cross(swing * hinge), into.transform_vector3(pole), reach.weight) * swing;
        }
        self.turn(root, root, swing);
    }

    /// One joint alone, whose up axis is +Y.
    pub fn aim(&mut self, joint: usize, gaze: &Gaze, reach: &Reach) {
        let (into, own) = (self.parent(joint).inverse(), self.locals[joint].matrix());
        let target = into.transform_point3(reach.target) - own.translation;
        let (eye, forward) = (own.transform_vector3(gaze.eye), own.transform_vector3(gaze.forward).normalize());
        if target.length() <= eye.length() {
            return;
        }
        // The point of the line of sight that is as far away as the target.
        let (mut near, mut far) = (0.0, 2.0 * target.length());
        for _ in 0..60 {
            let middle = (near + far) / 2.0;
            *(if (eye + forward * middle).length() < target.length() { &mut near } else { &mut far }) = middle;
        }
        let sighted = eye + forward * near;
        let whole = angle(sighted, target);
        let pull = reach.weight * ((180.0 - whole.to_degrees()) / 30.0).min(1.0);
        let mut turn = DQuat::from_axis_angle(sighted.cross(target).normalize(), whole.min(gaze.cone) * pull);
        if let Some(pole) = reach.pole {
            let up = turn * own.transform_vector3(DVec3::Y);
            turn = roll(turn * sighted, up, into.transform_vector3(pole), pull) * turn;
        }
        self.turn(joint, joint, turn);
    }

    /// Plain FABRIK on points.
    pub fn chain(&mut self, root: usize, end: usize, reach: &Reach) {
        let mut points: Vec<_> = (root..=end).map(|joint| self.point(root, joint)).collect();
        let lengths: Vec<_> = points.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
        let (start, last) = (points[0], lengths.len());
        let goal = points[last].lerp(self.parent(root).inverse().transform_point3(reach.target), reach.weight);
        for _ in 0..16 {
            if points[last].distance(goal) <= 1e-3 * lengths.iter().sum::<f64>() {
                break;
            }
            points[last] = goal;
            for bone in (0..last).rev() {
                points[bone] = points[bone + 1] + (points[bone] - points[bone + 1]).normalize() * lengths[bone];
            }
            points[0] = start;
            for bone in 0..last {
                points[bone + 1] = points[bone] + (points[bone + 1] - points[bone]).normalize() * lengths[bone];
            }
        }
        for (joint, wanted) in (root..end).zip(&points[1..]) {
            let head = self.point(root, joint);
            self.turn(root, joint, arc(self.point(root, joint + 1) - head, wanted - head));
        }
    }

    /// Points the bone from a joint to the next at a point of the world.
    pub fn point_at(&mut self, joint: usize, tail: DVec3) {
        let (head, tail) = (self.locals[joint].position, self.parent(joint).inverse().transform_point3(tail));
        self.turn(joint, joint, arc(self.point(joint, joint + 1) - head, tail - head));
    }
}

/// VRM's spring bones on all joints of a line but its first and its last, in the world.
#[derive(Clone)]
pub struct Hair {
    pub stiffness: f64,
    pub drag: f64,
    pub gravity: DVec3,
    pub radius: f64,
    /// The ends and the radius of a capsule on the first joint.
    pub capsule: (DVec3, DVec3, f64),
    /// For each bone, the tail and the one before.
    pub tails: Vec<(DVec3, DVec3)>,
}

impl Hair {
    pub fn rest(&mut self, line: &Line) {
        self.tails =
            (2..line.locals.len()).map(|joint| line.world(joint).translation).map(|tail| (tail, tail)).collect();
    }

    /// One step that ends at this pose, whose placement has an even scale.
    pub fn step(&mut self, mut line: Line) {
        let scale = line.placement.matrix3.x_axis.length();
        let [start, end] = [self.capsule.0, self.capsule.1].map(|point| line.world(0).transform_point3(point));
        for (joint, (tail, previous)) in (1..).zip(&mut self.tails) {
            let head = line.world(joint).translation;
            let bone = line.world(joint + 1).translation - head;
            let at_length = |point: DVec3| head + (point - head).normalize() * bone.length();
            let force = (bone.normalize() * self.stiffness + self.gravity) * scale;
            let mut next = at_length(*tail + (*tail - *previous) * (1.0 - self.drag) + force / 60.0);

            let nearest =
                start.lerp(end, ((next - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0));
            let reach = (self.capsule.2 + self.radius) * scale;
            if next.distance(nearest) < reach {
                next = at_length(nearest + (next - nearest).normalize() * reach);
            }
            (*previous, *tail) = (*tail, next);
            line.point_at(joint, next);
        }
    }
}
