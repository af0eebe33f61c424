//! Small rigs, and one instance to try things on.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::Fallible;

/// One instance in an animator of its own.
#[derive(Clone)]
pub struct Figure {
    pub anim: Animator,
    pub id: InstanceId,
}

impl Figure {
    pub fn new(rig: &Rig) -> Fallible<Self> {
        let mut anim = Animator::new();
        Ok(Self { id: anim.spawn(rig)?, anim })
    }

    /// With one solver.
    pub fn with(rig: &Rig, solver: impl Into<Solver>) -> Fallible<(Self, SolverId)> {
        let mut figure = Self::new(rig)?;
        let solver = figure.solvers().add(solver)?;
        Ok((figure, solver))
    }

    pub fn solvers(&mut self) -> SolversMut<'_> {
        self.anim.solvers(self.id).unwrap()
    }

    pub fn joints(&mut self) -> JointsMut<'_> {
        self.anim.joints(self.id).unwrap()
    }

    pub fn place(&mut self, placement: impl Into<GlobalTransform>) -> Fallible {
        Ok(self.anim.set_placement(self.id, placement)?)
    }

    /// A tick that must find no fault.
    pub fn tick(&mut self, dt: f64) -> Fallible {
        assert_eq!(self.anim.tick(dt, &Serial)?.faults, 0);
        self.anim.validate();
        Ok(())
    }

    /// Poses it with a goal, and gives the miss.
    pub fn reach(&mut self, solver: SolverId, goal: Goal) -> Fallible<Option<f32>> {
        self.solvers().set_goal(solver, goal)?;
        self.tick(0.0)?;
        Ok(self.solvers().miss(solver)?)
    }

    pub fn world(&self, joint: usize) -> GlobalTransform {
        self.anim.world_matrices(self.id).unwrap()[joint]
    }

    pub fn at(&self, joint: usize) -> Vec3 {
        self.world(joint).translation()
    }

    pub fn bits(&self) -> Vec<u32> {
        bits(&self.anim, self.id)
    }
}

pub fn bits(anim: &Animator, id: InstanceId) -> Vec<u32> {
    let matrices = anim.world_matrices(id).unwrap();
    matrices.iter().flat_map(|matrix| matrix.to_rows()).flatten().map(f32::to_bits).collect()
}

/// A rig in which each joint is the child of the one before.
pub fn line_of(rests: impl IntoIterator<Item = Transform>) -> Rig {
    let joint = |(index, rest): (usize, Transform)| {
        let joint = Joint::new(format!("j{index}")).rest(rest);
        if index == 0 { joint } else { joint.parent(index - 1) }
    };
    rests.into_iter().enumerate().map(joint).fold(Rig::builder(), RigBuilder::joint).build().unwrap()
}

/// A root at the origin, and bones of these lengths along X.
pub fn straight(lengths: &[f32]) -> Rig {
    line_of([0.0].iter().chain(lengths).map(|&length| along_x(length)))
}

/// A pelvis at a height of 1 with two legs of 0.9, whose knees point forward. The ankles are joints 3 and 6, at these
/// heights under the hips.
pub fn biped(ankles: [f32; 2]) -> (Rig, Feet) {
    let mut rig = Rig::builder().joint(Joint::new("pelvis").rest(Transform::from_position(Vec3::Y)));
    for (leg, (side, ankle)) in [0.1, -0.1].into_iter().zip(ankles).enumerate() {
        let down = (0.95 - ankle) / 2.0;
        let forward = (0.45f32 * 0.45 - down * down).sqrt();
        let bone =
            |name, parent, offset: [f32; 3]| Joint::new(name).parent(parent).rest(Transform::from_position(offset));
        rig = rig
            .joint(bone("hip", 0, [side, -0.05, 0.0]))
            .joint(bone("knee", 1 + 3 * leg, [0.0, -down, forward]))
            .joint(bone("ankle", 2 + 3 * leg, [0.0, -down, -forward]));
    }
    (rig.build().unwrap(), Feet::new(0, [TwoBones::new(1, 2, 3), TwoBones::new(4, 5, 6)]))
}

pub fn along_x(length: f32) -> Transform {
    Transform::from_position([length, 0.0, 0.0])
}

pub fn rz(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

pub fn ry(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

/// The angle between two vectors, which keeps its digits near 0.
pub fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    let (a, b) = (a.as_dvec3(), b.as_dvec3());
    a.cross(b).length().atan2(a.dot(b)).to_degrees() as f32
}

#[track_caller]
pub fn assert_at(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}
