//! What a moving crowd of 1,000 costs with each kind of output, on one thread.
//!
//! `cargo bench --bench renderer` times a frame of each, in which every character gets a new placement. It ends with
//! their shares of the full rate, from turns that alternate, so that a noisy machine slows all of them alike.

use std::hint::black_box;
use std::time::Duration;

use anim_core::{
    Animator, Clip, GlobalTransform, InstanceId, JointLod, Playable, Rig, Serial, Skin, Space, Transform, UpdateRate,
};
use anim_testkit::race::Turns;
use anim_testkit::scenes::{CrowdScene, DT};
use anim_testkit::{Fallible, ours};
use criterion::Criterion;

const CHARACTERS: usize = 1_000;
/// A whole number of turns at every rate below.

#[derive(Clone, Copy)]
struct Setup {
    name: &'static str,
    rate: UpdateRate,
    space: Space,
    /// How many joints from the start of the rig are animated, unless all are.
    kept_joints: Option<usize>,
    keeps_previous: bool,
    previews: bool,
}

const FULL: Setup = Setup {
    name: "full_rate",
    rate: UpdateRate::Every(1),
    space: Space::World,
    kept_joints: None,
    keeps_previous: false,
    previews: false,
};

const SETUPS: [Setup; 6] = [
    FULL,
    Setup { name: "fourth_tick_in_model_space", rate: UpdateRate::Every(4), space: Space::Model, ..FULL },
    Setup { name: "fourth_tick_in_world_space", rate: UpdateRate::PoseEvery(4), ..FULL },
    Setup { name: "a_third_of_the_joints", kept_joints: Some(8), ..FULL },
    Setup { name: "previous_palettes", keeps_previous: true, ..FULL },
    Setup { name: "tick_and_preview", previews: true, ..FULL },
];

struct Crowd {
    anim: Animator,
    characters: Vec<(InstanceId, GlobalTransform)>,
    previews: bool,
}

impl Crowd {
    fn new(setup: Setup, scene: &CrowdScene, rig: &Rig, walk: &Clip) -> Fallible<Self> {
        let (mut anim, mut characters) = (Animator::new(), Vec::new());
        let lod = setup.kept_joints.map(|count| JointLod::keeping(rig, 0..count)).transpose()?;
        for character in &scene.characters {
            let id = anim.spawn(rig)?;
            anim.play(id, walk.looping().phase(character.layers[0].phase))?;
            anim.set_update_rate(id, setup.rate)?;
            let mut instance = anim.instance_mut(id)?;
            instance.set_space(setup.space);
            instance.set_lod(lod.as_ref())?;
            instance.keep_previous(setup.keeps_previous);
            characters.push((id, character.place.into()));
        }
        anim.tick(DT, &Serial)?;
        Ok(Self { anim, characters, previews: setup.previews })
    }

    fn frame(&mut self) -> Fallible {
        let step = GlobalTransform::from(Transform::from_position([0.0, 0.0, 0.02]));
        for (id, placement) in &mut self.characters {
            *placement *= step;
            self.anim.set_placement(*id, *placement)?;
        }
        black_box(self.anim.tick(DT, &Serial)?);
        if self.previews {
            black_box(self.anim.preview(DT / 2.0, [], &Serial)?);
        }
        Ok(())
    }
}

fn print_shares(crowds: &mut [Crowd]) -> Fallible {
    let turns = Turns::take(crowds, Crowd::frame)?;
    for (index, setup) in SETUPS.iter().enumerate() {
        println!("{:28} {:.2} of the full rate", setup.name, turns.ratio(index, 0));
    }
    Ok(())
}

fn main() -> Fallible {
    let scene = CrowdScene::walking(CHARACTERS * 24);
    let skeleton = ours::rig(&scene.joints)?;
    let skin = Skin::new(0..skeleton.joint_count(), vec![GlobalTransform::IDENTITY; skeleton.joint_count()]);
    let rig =
        skeleton.joints().iter().cloned().fold(Rig::builder().skin(skin), |rig, joint| rig.joint(joint)).build()?;
    let walk = ours::clip(&rig, &scene.clips[0])?;
    let mut crowds =
        SETUPS.iter().map(|&setup| Crowd::new(setup, &scene, &rig, &walk)).collect::<Fallible<Vec<_>>>()?;

    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let mut group = criterion.benchmark_group("renderer");
    for (setup, crowd) in SETUPS.iter().zip(&mut crowds) {
        group.bench_function(setup.name, |bencher| bencher.iter(|| crowd.frame().expect("a frame succeeds")));
    }
    group.finish();
    print_shares(&mut crowds)
}
