//! What the careless host does to a walker: its machines, its solvers, its joints and its level of detail.

use anim_core::glam::Vec3;
use anim_core::{Chain, Collider, Goal, Ground, JointLod, JointMask, JointOverride, MachineLayer, Playable, Solver};
use anim_core::{SpringBones, SpringSettings, State, StateMachine, Transform, Transition, TwoBones, UpdateRate};
use anim_testkit::Fallible;
use hecs::Entity;

use crate::host::Soak;
use crate::scene::figure::Figure;
use crate::scene::figure::skeleton::{self, JOINT_COUNT, SIDES, SPINE};
use crate::scene::{City, Walker};

pub fn arms(figure: &Figure) -> Fallible<StateMachine> {
    Ok(StateMachine::builder()
        .trigger("attack")
        .state("rest", State::empty())
        .state("attack", State::once(&figure.attack))
        .transition(Transition::to("attack").on("attack").even_from_itself().inertial(0.1))
        .transition(Transition::to("rest").from("attack").exit_time(0.8))
        .build()?)
}

impl Soak {
    pub fn meddle_with_a_walker(&mut self) -> Fallible {
        let walker = self.any_walker();
        match self.rng.below(3) {
            0 => self.meddle_with_machines(walker),
            1 => self.meddle_with_solvers(walker),
            _ => self.meddle_with_joints(walker),
        }
    }

    fn meddle_with_machines(&mut self, walker: Entity) -> Fallible {
        let Self { city: City { world, anim, figure, library, .. }, rng, arms, .. } = self;
        let (machine, seconds) = (world.get::<&Walker>(walker)?.machine, rng.range(0.0, 1.0));
        let to = Transition::to(["move", "cheering"][rng.below(2)]);
        let mut character = anim.character(world, walker)?;
        match rng.below(10) {
            0 => character.set("speed", rng.range(-5.0, 20.0))?,
            1 => character.trigger("cheer")?,
            2 => character.hold_trigger("cheer", seconds)?,
            3 => character.force(machine, to.cut().phase(seconds))?,
            4 => character.force(machine, to.fade(seconds).synced_by_phase())?,
            5 => character.force(machine, to.inertial(seconds))?,
            6 => _ = character.inertial_cut(figure.clips()[rng.below(10)].looping(), seconds)?,
            7 => {
                let machine = character.cross_fade(library.machine("walker")?, seconds)?;
                world.get::<&mut Walker>(walker)?.machine = machine;
            }
            8 => {
                character.start(MachineLayer::new(&*arms).mask(&JointMask::subtree(&figure.rig, SPINE)?))?;
                character.trigger("attack")?;
            }
            _ => anim.follow_root_motion(world, walker, rng.chance(0.5))?,
        }
        Ok(())
    }

    fn meddle_with_solvers(&mut self, walker: Entity) -> Fallible {
        let Self { city: City { world, anim, .. }, rng, latest_solver, .. } = self;
        let (side, look) = (SIDES[rng.below(2)], world.get::<&Walker>(walker)?.look);
        // A goal is within reach, far away, or right on the joint that has to turn.
        let shoulder = anim.joints(world, walker)?.world(side.shoulder)?.translation();
        let point = shoulder + Vec3::from(rng.array(-1.0, 1.0)) * [0.0, 0.5, 1000.0][rng.below(3)];
        let goal = Goal::at(point).pole_direction(rng.unit_quat() * Vec3::Y);
        let mut solvers = anim.solvers(world, walker)?;
        let mut add = |solver: Solver| solvers.add(solver).inspect(|&id| *latest_solver = Some((walker, id)));
        match rng.below(7) {
            0 => add(TwoBones::new(side.shoulder, side.elbow, side.wrist).into())
                .and_then(|arm| solvers.set_goal(arm, goal.rotation(rng.unit_quat())))?,
            1 => {
                add(Chain::new(SPINE, side.wrist).cone(SPINE, 0.5).into()).and_then(|id| solvers.set_goal(id, goal))?
            }
            2 => {
                let feet = add(skeleton::feet().into())?;
                let ground = solvers.ankle(feet, 0)? + Vec3::Y * rng.range(-2.0, 2.0);
                solvers.set_ground(feet, 0, Ground::at(ground, rng.unit_quat() * Vec3::Y))?;
            }
            3 => {
                let settings = SpringSettings::new().stiffness(rng.range(0.0, 4.0)).gravity(rng.array(-2.0, 2.0));
                let arm = SpringBones::new([side.shoulder, side.elbow, side.wrist]).tip([0.0, -0.1, 0.0]);
                add(arm.settings(settings).collider(Collider::sphere(SPINE, Vec3::ZERO, 0.3)).into())?;
            }
            4 => solvers.set_goal(look, goal).and_then(|()| solvers.set_weight(look, rng.range(0.0, 1.0)))?,
            5 => solvers.reset_springs(),
            _ => {
                let (owner, solver) = latest_solver.ok_or("there is no solver yet")?;
                anim.solvers(world, owner)?.remove(solver)?;
            }
        }
        Ok(())
    }

    fn meddle_with_joints(&mut self, walker: Entity) -> Fallible {
        let other = self.anyone();
        let Self { city: City { world, anim, figure, .. }, rng, .. } = self;
        let (joint, share, every) = (rng.below(JOINT_COUNT), rng.range(0.0, 1.0), 1 + rng.below(5) as u16);
        let place = Transform::new(rng.array(-2.0, 2.0), rng.unit_quat(), Vec3::ONE);
        match rng.below(9) {
            0 => anim.joints(world, walker)?.set(joint, JointOverride::local(place).weight(share))?,
            1 => anim.joints(world, walker)?.set(joint, JointOverride::world(place).with_position())?,
            2 => anim.joints(world, walker)?.release_all(share)?,
            3 => anim.instance_mut(world, walker)?.set_lod(Some(&JointLod::keeping(&figure.rig, [joint])?))?,
            4 => anim.instance_mut(world, walker)?.set_lod(None)?,
            5 => {
                let rate = [UpdateRate::Every(every), UpdateRate::PoseEvery(every), UpdateRate::Never][rng.below(3)];
                anim.set_update_rate(world, walker, rate)?;
            }
            6 => anim.instance_mut(world, walker)?.keep_previous(rng.chance(0.5)),
            7 => anim.instance_mut(world, walker)?.teleport(),
            _ => anim.attach(world, other, walker, joint)?,
        }
        Ok(())
    }
}
