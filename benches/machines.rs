//! What a state machine costs a crowd of 1,000, on one thread.
//!
//! `cargo bench --bench machines` times a frame of a machine with a synced blend space and root motion. It is held
//! against the same three clips played by hand, whose host works out their weights and speeds, and fails if it misses
//! its bar. A third crowd plays clips without root motion by hand, and its host moves the placements.

use std::hint::black_box;
use std::time::Duration;

use anim_core::glam::{Quat, Vec3};
use anim_core::{
    Animator, BlendSpace, Clip, Curve, InstanceId, LayerId, Parameter, Playable, Rig, RootSplit, Serial, State,
    StateMachine, Transform, Transition,
};
use anim_testkit::race::Turns;
use anim_testkit::scenes::{DT, LayeredScene};
use anim_testkit::{Fallible, Rng, ours};
use criterion::Criterion;

const CHARACTERS: usize = 1_000;
const BAR: f64 = 1.3;
const SPEED: Parameter = Parameter::new("speed");
/// The speed and the seconds of each gait.
const GAITS: [(f32, f32); 3] = [(1.0, 1.2), (3.0, 0.8), (6.0, 0.6)];

#[derive(Clone, Copy, PartialEq)]
enum Driver {
    HandOnTheSpot,
    Hand,
    Machine,
}

/// With whether the speed of each character changes on each frame.
const SETUPS: [(&str, Driver, bool); 6] = [
    ("changing/by_hand_on_the_spot", Driver::HandOnTheSpot, true),
    ("changing/by_hand", Driver::Hand, true),
    ("changing/machine", Driver::Machine, true),
    ("still/by_hand_on_the_spot", Driver::HandOnTheSpot, false),
    ("still/by_hand", Driver::Hand, false),
    ("still/machine", Driver::Machine, false),
];

/// A loop at 30 keys a second that turns every joint. Either it has root motion, or it stays on the spot.
fn gait(rig: &Rig, (speed, seconds): (f32, f32), travels: bool, rng: &mut Rng) -> Fallible<Clip> {
    let count = (seconds * 30.0).round();
    let shares = || (0..=count as usize).map(|key| key as f32 / count);
    let swing = |share: f32, phase: f32| ((share + phase) * std::f32::consts::TAU).sin();
    let way = shares().map(|share| {
        (share * seconds, Vec3::new(0.02 * swing(share, 0.0), 1.0, speed * seconds * share * f32::from(travels)))
    });
    let mut clip = Clip::builder_for(rig).position(0, Curve::linear(way)?);
    for joint in 0..rig.joint_count() {
        let (axis, phase) = (Vec3::from(rng.array(-0.3, 0.3)), rng.range(0.0, 1.0));
        let keys = shares().map(|share| (share * seconds, Quat::from_scaled_axis(axis * swing(share, phase))));
        clip = clip.rotation(joint, Curve::linear(keys)?);
    }
    let clip = clip.sync_marker("left", 0.0).sync_marker("right", seconds / 2.0).build()?;
    Ok(if travels { clip.split_root_motion(RootSplit::joint(0))? } else { clip })
}

struct Character {
    id: InstanceId,
    layers: [LayerId; 3],
    place: Transform,
    /// It swings between the speeds of the first and the last gait.
    speed: f32,
    change: f32,
}

struct Crowd {
    anim: Animator,
    characters: Vec<Character>,
    driver: Driver,
    changes: bool,
}

impl Crowd {
    fn new(rig: &Rig, gaits: &[Clip], driver: Driver, changes: bool) -> Fallible<Self> {
        let space =
            gaits.iter().zip(GAITS).fold(BlendSpace::line("speed"), |space, (clip, (at, _))| space.point(at, clip));
        let machine = StateMachine::builder()
            .float("speed", 1.0)
            .trigger("jump")
            .state("move", State::blend(&space.build()?))
            .state("idle", State::empty())
            .state("jump", State::once(&gaits[0]))
            .transition(Transition::to("jump").on("jump"))
            .transition(Transition::to("idle").from("move").below("speed", 0.1))
            .transition(Transition::to("move").from("jump").exit_time(1.0))
            .build()?;
        let (mut anim, mut rng, mut characters) = (Animator::new(), Rng::new(1), Vec::new());
        for _ in 0..CHARACTERS {
            let (id, mut layers, phase) = (anim.spawn(rig)?, [LayerId::default(); 3], rng.range(0.0, 1.0));
            if driver == Driver::Machine {
                let mut character = anim.character(id)?;
                let layer = character.start(&machine)?;
                character.force(layer, Transition::to("move").phase(phase).cut())?;
            } else {
                for (layer, clip) in layers.iter_mut().zip(gaits) {
                    *layer = anim.play(id, clip.looping().phase(phase))?;
                }
            }
            if driver != Driver::HandOnTheSpot {
                anim.character(id)?.follow_root_motion(true)?;
            }
            let (speed, change) = (rng.range(1.1, 5.9), rng.range(0.005, 0.03));
            characters.push(Character { id, layers, place: Transform::IDENTITY, speed, change });
        }
        let mut crowd = Self { anim, characters, driver, changes: true };
        crowd.frame()?;
        Ok(Self { changes, ..crowd })
    }

    fn frame(&mut self) -> Fallible {
        for Character { id, layers, place, speed, change } in &mut self.characters {
            if self.changes {
                *change = if (1.05..5.95).contains(&(*speed + *change)) { *change } else { -*change };
                *speed += *change;
                match self.driver {
                    Driver::Machine => self.anim.character(*id)?.set(SPEED, *speed)?,
                    _ => steer_by_hand(&mut self.anim, layers, *speed)?,
                }
            }
            if self.driver == Driver::HandOnTheSpot {
                place.position.z += *speed * DT as f32;
                self.anim.set_placement(*id, *place)?;
            }
        }
        black_box(self.anim.tick(DT, &Serial)?);
        Ok(())
    }
}

/// Weighs the two nearest gaits, and keeps all three in step.
fn steer_by_hand(anim: &mut Animator, layers: &[LayerId; 3], speed: f32) -> Fallible {
    let low = usize::from(speed > GAITS[1].0);
    let (share, mut weights) = ((speed - GAITS[low].0) / (GAITS[low + 1].0 - GAITS[low].0), [0.0; 3]);
    weights[low..low + 2].copy_from_slice(&[1.0 - share, share]);
    let cycle = GAITS[low].1 * (1.0 - share) + GAITS[low + 1].1 * share;
    for ((&layer, weight), (_, seconds)) in layers.iter().zip(weights).zip(GAITS) {
        anim.set_weight(layer, weight)?;
        anim.set_speed(layer, seconds / cycle)?;
    }
    Ok(())
}

fn check_ratios(crowds: &mut [Crowd]) -> Fallible {
    let turns = Turns::take(crowds, Crowd::frame)?;
    for (index, other) in [(2, 1), (2, 0), (5, 4), (5, 3)] {
        println!("{:18} {:.2} times {}", SETUPS[index].0, turns.ratio(index, other), SETUPS[other].0);
    }
    if turns.ratio(2, 1) <= BAR { Ok(()) } else { Err(format!("the machine is over its bar of {BAR}").into()) }
}

fn main() -> Fallible {
    let (rig, _) = ours::rig_and_stack(&LayeredScene::new(54))?;
    let gaits = |travels: bool| {
        let mut rng = Rng::new(2);
        GAITS.iter().map(|&own| gait(&rig, own, travels, &mut rng)).collect::<Fallible<Vec<_>>>()
    };
    let crowds = SETUPS
        .iter()
        .map(|&(_, driver, changes)| Crowd::new(&rig, &gaits(driver != Driver::HandOnTheSpot)?, driver, changes));
    let mut crowds = crowds.collect::<Fallible<Vec<_>>>()?;

    let criterion = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(200));
    let mut criterion = criterion.measurement_time(Duration::from_secs(1)).configure_from_args();
    let mut group = criterion.benchmark_group("machines");
    for ((name, ..), crowd) in SETUPS.iter().zip(&mut crowds) {
        group.bench_function(*name, |bencher| bencher.iter(|| crowd.frame().expect("a frame succeeds")));
    }
    group.finish();
    // `cargo test --benches` runs this too, in a build whose speed means nothing.
    if std::env::args().any(|argument| argument == "--bench") { check_ratios(&mut crowds) } else { Ok(()) }
}
