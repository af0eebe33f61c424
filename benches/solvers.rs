//! What solvers cost a moving crowd of 1,000, on one thread.
//!
//! `cargo bench --bench solvers` times a frame with and without them. A frame has all that a host does: placements,
//! weights, reading the ankles, and new grounds and goals. It ends with the ratios, from turns that alternate, so that
//! a noisy machine slows all crowds alike, and fails if the one that has a bar misses it.

use std::hint::black_box;
use std::time::Duration;

use anim_core::glam::Vec3;
use anim_core::{
    Aim, Animator, Chain, Collider, Feet, Goal, Ground, InstanceId, LayerId, Playable, Rig, Serial, Solver, SolverId,
    SpringBones, SpringSettings, TwoBones,
};
use anim_testkit::race::{FRAMES_PER_TURN, Turns};
use anim_testkit::scenes::{Controls, DT, LayeredScene};
use anim_testkit::{Fallible, ours};
use criterion::Criterion;

const CHARACTERS: usize = 1_000;

#[derive(Clone, Copy, PartialEq)]
enum Solvers {
    None,
    FeetAndLookAt,
    /// Four bones, with two limits.
    Chain,
    /// Four bones, with two colliders.
    SpringBones,
}

struct Setup {
    name: &'static str,
    /// How many of the scene's four layers play.
    layers: usize,
    solvers: Solvers,
    /// The most that it may cost, over the latest setup without solvers.
    bar: Option<f64>,
}

const SETUPS: [Setup; 6] = [
    Setup { name: "stack", layers: 4, solvers: Solvers::None, bar: None },
    Setup { name: "stack/feet_and_look_at", layers: 4, solvers: Solvers::FeetAndLookAt, bar: Some(1.4) },
    Setup { name: "stack/chain", layers: 4, solvers: Solvers::Chain, bar: None },
    Setup { name: "stack/spring_bones", layers: 4, solvers: Solvers::SpringBones, bar: None },
    Setup { name: "one_clip", layers: 1, solvers: Solvers::None, bar: None },
    Setup { name: "one_clip/feet_and_look_at", layers: 1, solvers: Solvers::FeetAndLookAt, bar: None },
];

struct Character {
    id: InstanceId,
    /// The layers whose weights change on each frame.
    layers: [Option<LayerId>; 4],
    feet: Option<SolverId>,
    ik: Option<SolverId>,
}

struct Crowd<'a> {
    anim: Animator,
    characters: Vec<Character>,
    /// What the game sets on each frame of a turn, worked out ahead so that it is not timed.
    script: &'a [Vec<Controls>],
    frames: usize,
    has_goals: bool,
}

fn feet(rig: &Rig) -> Fallible<Feet> {
    let leg = |side: &str| -> Fallible<_> {
        let [hip, knee, ankle] = ["thigh", "shin", "foot"].map(|part| rig.find_joint(&format!("{side} {part}")));
        Ok(TwoBones::new(hip?, knee?, ankle?).hinge(Vec3::X))
    };
    Ok(Feet::new(rig.find_joint("hips")?, [leg("left")?, leg("right")?]))
}

/// The solver that a character has beside its feet.
fn solver(rig: &Rig, solvers: Solvers) -> Fallible<Option<Solver>> {
    let joint = |name| rig.find_joint(name);
    let arm = [joint("left shoulder")?, joint("left arm")?, joint("left forearm")?, joint("left hand")?];
    Ok(Some(match solvers {
        Solvers::None => return Ok(None),
        Solvers::FeetAndLookAt => Aim::new(joint("head")?, Vec3::Z).eye([0.0, 0.08, 0.08]).into(),
        Solvers::Chain => {
            Chain::new(joint("chest")?, arm[3]).cone(arm[0], 0.4).hinge(arm[2], Vec3::Y, -2.5, 0.0).into()
        }
        Solvers::SpringBones => SpringBones::new(arm)
            .tip([0.1, 0.0, 0.0])
            .settings(SpringSettings::new().gravity(Vec3::NEG_Y).radius(0.02))
            .collider(Collider::sphere(joint("head")?, Vec3::ZERO, 0.12))
            .collider(Collider::capsule(joint("spine")?, Vec3::NEG_Y * 0.3, Vec3::Y * 0.2, 0.15))
            .into(),
    }))
}

/// Stands in for a ray cast: the ground is a row of ramps.
fn ground_under(ankle: Vec3) -> Ground {
    let along = ankle.x - (ankle.x as i32) as f32;
    Ground::new(0.15 * along - 0.05, [-0.15, 1.0, 0.0])
}

impl<'a> Crowd<'a> {
    fn new(setup: &Setup, scene: &LayeredScene, script: &'a [Vec<Controls>]) -> Fallible<Self> {
        let (rig, stack) = ours::rig_and_stack(scene)?;
        let (mut anim, mut characters) = (Animator::new(), Vec::new());
        let feet = (setup.solvers == Solvers::FeetAndLookAt).then_some(feet(&rig)?);
        let solver = solver(&rig, setup.solvers)?;
        for character in &scene.characters {
            let (id, mut layers) = (anim.spawn(&rig)?, [None; 4]);
            for ((layer, motion), phase) in layers.iter_mut().zip(&stack[..setup.layers]).zip(character.phases) {
                *layer = Some(anim.play(id, motion.clone().phase(phase))?).filter(|_| setup.layers > 1);
            }
            let mut solvers = anim.solvers(id)?;
            let feet = feet.clone().map(|feet| solvers.add(feet)).transpose()?;
            let added = solver.clone().map(|solver| solvers.add(solver)).transpose()?;
            characters.push(Character { id, layers, feet, ik: added });
        }
        let has_goals = matches!(setup.solvers, Solvers::FeetAndLookAt | Solvers::Chain);
        Ok(Self { anim, characters, script, frames: 0, has_goals })
    }

    fn frame(&mut self) -> Fallible {
        let script = &self.script[self.frames % self.script.len()];
        self.frames += 1;
        self.anim.advance(DT)?;
        for (character, controls) in self.characters.iter().zip(script) {
            self.anim.set_placement(character.id, controls.place)?;
            for (&layer, weight) in character.layers.iter().flatten().zip(controls.weights) {
                self.anim.set_weight(layer, weight)?;
            }
            if let Some(ik) = character.ik.filter(|_| self.has_goals) {
                let mut solvers = self.anim.solvers(character.id)?;
                solvers.set_goal(ik, Goal::at(controls.place.position + Vec3::new(0.3, 1.5, 0.4)))?;
                if let Some(feet) = character.feet {
                    for leg in 0..2 {
                        let ankle = solvers.ankle(feet, leg)?;
                        solvers.set_ground(feet, leg, ground_under(ankle))?;
                    }
                }
            }
        }
        black_box(self.anim.pose(&Serial));
        Ok(())
    }
}

fn check_ratios(crowds: &mut [Crowd<'_>]) -> Fallible {
    let (turns, mut without, mut missed) = (Turns::take(crowds, Crowd::frame)?, 0, None);
    for (index, setup) in SETUPS.iter().enumerate() {
        if setup.solvers == Solvers::None {
            without = index;
            continue;
        }
        let ratio = turns.ratio(index, without);
        println!("{:28} {ratio:.2} times the same without solvers", setup.name);
        if let Some(bar) = setup.bar.filter(|&bar| ratio > bar) {
            missed = Some(format!("{} is over its bar of {bar}", setup.name));
        }
    }
    missed.map_or(Ok(()), |message| Err(message.into()))
}

fn main() -> Fallible {
    let scene = LayeredScene::new(CHARACTERS * 54);
    let script = Vec::from_iter((0..FRAMES_PER_TURN as u64).map(|tick| Vec::from_iter(scene.controls(tick))));
    let mut crowds = SETUPS.iter().map(|setup| Crowd::new(setup, &scene, &script)).collect::<Fallible<Vec<_>>>()?;

    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let mut group = criterion.benchmark_group("solvers");
    for (setup, crowd) in SETUPS.iter().zip(&mut crowds) {
        group.bench_function(setup.name, |bencher| bencher.iter(|| crowd.frame().expect("a frame succeeds")));
    }
    group.finish();
    // `cargo test --benches` runs this too, in a build whose speed means nothing.
    if std::env::args().any(|argument| argument == "--bench") { check_ratios(&mut crowds) } else { Ok(()) }
}
