//! Characters under every kind of solver and override, and a hash of all that they put out.

use anim_core::glam::Vec3;
use anim_core::{
    Aim, Animator, AssetTable, Chain, Collider, Error, Executor, Feet, Goal, Ground, InstanceId, JointLod,
    JointOverride, Playable, SimdLevel, SolverId, SpringBones, SpringSettings, Transform, TwoBones, UpdateRate, Value,
};

use crate::scenes::CrowdScene;
use crate::{Rng, ours};

/// Enough for the pose to be cut into several jobs.
const PUPPETS: u64 = 150;
const FRAMES: u64 = 14;

/// Plays the scene with a rollback in it, and gives the hash of its matrices, misses and reads.
pub fn hash(level: SimdLevel, executor: &dyn Executor) -> Result<u64, Error> {
    let (mut puppets, mut hash) = (Puppets::new(0..PUPPETS)?, 0xcbf2_9ce4_8422_2325_u64);
    puppets.anim.set_simd_level(level);
    let mut snapshot = puppets.clone();
    for frame in 0..FRAMES {
        match frame {
            4 => snapshot = puppets.clone(),
            7 => puppets = snapshot.clone(),
            _ => {}
        }
        puppets.frame(frame, executor)?;
        for index in 0..puppets.all.len() {
            for word in puppets.state(index)? {
                hash = (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
                hash ^= hash >> 32;
            }
        }
    }
    Ok(hash)
}

/// Walking humanoids. All that happens to one follows from its seed, whoever else is there.
#[derive(Clone, Debug)]
pub struct Puppets {
    anim: Animator,
    all: Vec<Puppet>,
    table: AssetTable,
}

#[derive(Clone, Debug)]
struct Puppet {
    id: InstanceId,
    seed: u64,
    feet: Option<SolverId>,
    /// Each with whether its goal may have a pole, and a rotation.
    ik: Vec<(SolverId, bool, bool)>,
    hair: Option<SolverId>,
}

impl Puppets {
    /// One character for each seed. Each has its own choice of solvers.
    pub fn new(seeds: impl IntoIterator<Item = u64>) -> Result<Self, Error> {
        let scene = CrowdScene::walking(1);
        let (mut anim, rig) = (Animator::new(), ours::rig(&scene.joints)?);
        let (walk, mut all) = (ours::clip(&rig, &scene.clips[0])?, Vec::new());
        for seed in seeds {
            let (id, mut rng) = (anim.spawn(&rig)?, Rng::new(seed));
            anim.play(id, walk.looping().phase(rng.range(0.0, 1.0)))?;
            all.push(Puppet::new(&mut anim, id, seed, &mut rng)?);
        }
        let mut table = AssetTable::new();
        table.add_rig("humanoid", &rig)?;
        table.add_clip("walk", &walk)?;
        Ok(Self { anim, all, table })
    }

    /// Replaces the animator by what a save of it loads as.
    pub fn save_and_load(&mut self) -> Result<(), Error> {
        self.anim = Animator::load(&self.anim.save(&self.table)?, &self.table)?;
        Ok(())
    }

    /// Steers every character and poses them.
    pub fn frame(&mut self, frame: u64, executor: &dyn Executor) -> Result<(), Error> {
        self.anim.advance([0.016, 0.05, 0.004, 0.0, 1.0 / 60.0, 7.0][frame as usize % 6])?;
        for puppet in &self.all {
            puppet.steer(&mut self.anim, &mut Rng::new(puppet.seed << 16 | frame))?;
        }
        assert_eq!(self.anim.pose(executor).faults, 0);
        self.anim.validate();
        Ok(())
    }

    /// The bits of the matrices and the misses of one character, and of a joint that is read.
    pub fn state(&mut self, index: usize) -> Result<Vec<u32>, Error> {
        let Puppet { id, feet, ik, .. } = &self.all[index];
        let read = self.anim.joints(*id)?.model(15)?;
        let matrices = self.anim.world_matrices(*id)?.iter().chain([&read]);
        let mut floats: Vec<f32> = matrices.flat_map(|matrix| matrix.to_rows()).flatten().collect();
        for solver in ik.iter().map(|ik| ik.0).chain(*feet) {
            floats.push(self.anim.solvers(*id)?.miss(solver)?.unwrap_or(-1.0));
        }
        Ok(floats.into_iter().map(f32::to_bits).collect())
    }
}

impl Puppet {
    fn new(anim: &mut Animator, id: InstanceId, seed: u64, rng: &mut Rng) -> Result<Self, Error> {
        let rig = anim.rig(id)?.clone();
        let joint = |name| rig.find_joint(name);
        let limb =
            |names: [_; 3], hinge| Ok(TwoBones::new(joint(names[0])?, joint(names[1])?, joint(names[2])?).hinge(hinge));
        if rng.chance(0.2) {
            anim.joints(id)?.set_base(joint("left arm")?, Value::scale([1.5, 1.0, 0.8]))?;
        }
        let (mut solvers, mut puppet) = (anim.solvers(id)?, Self { id, seed, feet: None, ik: Vec::new(), hair: None });
        if rng.chance(0.7) {
            let left: Result<_, Error> = limb(["left thigh", "left shin", "left foot"], Vec3::X);
            let right = limb(["right thigh", "right shin", "right foot"], Vec3::X)?.softness(0.03);
            puppet.feet = Some(solvers.add(Feet::new(joint("hips")?, [left?, right]))?);
        }
        if rng.chance(0.6) {
            let arm = limb(["left arm", "left forearm", "left hand"], Vec3::NEG_Y)?;
            puppet.ik.push((solvers.add(arm.softness(if rng.chance(0.3) { 0.1 } else { 0.0 }))?, true, true));
        }
        if rng.chance(0.6) {
            let look = Aim::new(joint("head")?, Vec3::Z).eye([0.0, 0.08, 0.08]);
            puppet.ik.push((
                solvers.add(look.shared_with([(joint("spine")?, 0.2), (joint("neck")?, 0.3)]))?,
                true,
                false,
            ));
        }
        if rng.chance(0.5) {
            let (shoulder, elbow) = (joint("right shoulder")?, joint("right forearm")?);
            let arm = Chain::new(shoulder, joint("right hand")?).cone(shoulder, 0.4).hinge(elbow, Vec3::Y, 0.0, 2.5);
            puppet.ik.push((solvers.add(arm)?, false, true));
        }
        if rng.chance(0.6) {
            let mut strand =
                SpringBones::new([joint("right shoulder")?, joint("right forearm")?, joint("right hand")?])
                    .tip([-0.1, 0.0, 0.0])
                    .collider(Collider::capsule(joint("spine")?, Vec3::NEG_Y * 0.3, Vec3::Y * 0.2, 0.2))
                    .collider(Collider::sphere(joint("head")?, Vec3::ZERO, 0.15))
                    .collider(Collider::plane(None, Vec3::Y, Vec3::Y));
            if rng.chance(0.3) {
                strand = strand.center(joint("hips")?);
            }
            puppet.hair = Some(solvers.add(strand)?);
        }
        Ok(puppet)
    }

    fn steer(&self, anim: &mut Animator, rng: &mut Rng) -> Result<(), Error> {
        let place =
            Transform::new(rng.array::<3>(-0.1, 0.1), Rng::new(self.seed).unit_quat(), [rng.range(0.9, 1.1); 3]);
        anim.set_placement(self.id, place)?;
        anim.set_update_rate(self.id, if rng.chance(0.1) { UpdateRate::Never } else { UpdateRate::Every(1) })?;

        let (joint, body) = (rng.below(24), Transform::new(rng.array::<3>(-1.0, 1.0), rng.unit_quat(), Vec3::ONE));
        match rng.below(8) {
            0 => anim.joints(self.id)?.set(joint, JointOverride::world(body).weight(rng.range(0.0, 1.0)))?,
            1 => anim.joints(self.id)?.set(joint, JointOverride::local(body).with_position())?,
            2 => anim.joints(self.id)?.release(joint)?,
            6 => {
                let mut joints = anim.joints(self.id)?;
                let velocity = joints.animated_velocity(joint)?;
                joints.set(joint, JointOverride::world(body).velocity(velocity.linear, velocity.angular))?;
                joints.release_all(0.1)?;
            }
            3 => anim.instance_mut(self.id)?.teleport(),
            4 if rng.chance(0.3) => anim.solvers(self.id)?.reset_springs(),
            5 => {
                let lod = JointLod::without(anim.rig(self.id)?, [joint])?;
                anim.instance_mut(self.id)?.set_lod(rng.chance(0.5).then_some(&lod))?;
            }
            _ => {}
        }

        let mut solvers = anim.solvers(self.id)?;
        for &(solver, has_pole, has_rotation) in &self.ik {
            let mut goal = Goal::at(place * (Vec3::from(rng.array(-0.6, 0.6)) + Vec3::Y * 1.4));
            if has_pole && rng.chance(0.5) {
                let pole = rng.array::<3>(-1.0, 1.0);
                goal = if rng.chance(0.5) { goal.pole_point(pole) } else { goal.pole_direction(pole) };
            }
            solvers.set_goal(
                solver,
                if has_rotation && rng.chance(0.5) { goal.rotation(rng.unit_quat()) } else { goal },
            )?;
            solvers.set_weight(solver, rng.range(-0.2, 2.0).clamp(0.0, 1.0))?;
        }
        for (feet, leg) in self.feet.into_iter().flat_map(|feet| [(feet, 0), (feet, 1)]) {
            let under = solvers.ankle(feet, leg)? + Vec3::from(rng.array(-0.3, 0.3));
            solvers.set_ground(feet, leg, rng.chance(0.8).then(|| Ground::at(under, rng.array::<3>(-1.0, 1.0))))?;
        }
        if let Some(hair) = self.hair {
            let settings = SpringSettings::new().stiffness(rng.range(0.0, 3.0)).drag(rng.range(0.0, 1.0)).radius(0.03);
            solvers.set_spring(hair, None, settings.gravity(rng.array::<3>(-2.0, 2.0)))?;
        }
        Ok(())
    }
}
