//! The scene of `examples/c`, written with the Rust API alone. CI holds the engine's checksum to this one's.
//!
//! It takes the path of a glTF file, or nothing for the built-in rig.

use anim_core::{
    Animator, Clip, Color, Curve, Delta, Ease, Error, GlobalTransform, Joint, Lamp, Ownership, Playable, Properties,
    Rig, Segment, Serial, Shake, Signal, SignalClip, SignalMask, Skin, Spring, State, StateMachine, TargetId,
    Transform, Transition, Tween, Value,
};
use bytemuck::cast_slice;

const CHARACTERS: usize = 1000;
const PROPS: usize = 20 * CHARACTERS;
const TICKS: usize = 120;
const JOINTS: usize = 16;

struct Visible(bool);

impl Properties for Visible {
    fn visible(&self) -> Option<bool> {
        Some(self.0)
    }

    fn set_visible(&mut self, visible: bool) {
        self.0 = visible;
    }
}

type Prop = (Transform, (Color, Visible));

/// FNV-1a.
struct Checksum(u64);

impl Checksum {
    fn add(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }
}

fn start_props(anim: &mut Animator, props: &[Prop]) -> Result<Vec<TargetId>, Error> {
    let ids = anim.register_each(props, Ownership::SHARED).into_iter().collect::<Result<Vec<_>, _>>()?;
    let [off, on] = [1, 2].map(SignalMask::from_bits);
    let signal = anim.add_signal(Signal::new(&SignalClip::timed([(off, 0.25), (on, 0.5)])?))?;
    let bob = Tween::by(Value::position([0.0, 2.0, 0.0]), 0.75).ease(Ease::InOutSine);
    for (index, &id) in ids.iter().enumerate() {
        match index % 4 {
            0 => anim.play(id, bob.looping().ping_pong().phase((index % 16) as f32 / 16.0))?,
            1 => anim.play(id, Spring::to(Color::RED).damping(0.5))?,
            2 => anim.play(id, Shake::new(Value::uniform_scale(1.5), 3.0).seed(index as u32))?,
            _ => anim.play(id, Lamp::visibility(signal, on))?,
        };
    }
    Ok(ids)
}

fn worm() -> Result<(Rig, [Clip; 2]), Error> {
    let up = |height: f32| Transform::from_position([0.0, height, 0.0]);
    let joint = || Joint::new("").rest(up(0.25));
    let skin = Skin::new(0..JOINTS, (1..=JOINTS).map(|count| up(-0.25 * count as f32).into()));
    let rig = (1..JOINTS).fold(Rig::builder().joint(joint()), |rig, index| rig.joint(joint().parent(index - 1)));
    let rig = rig.skin(skin).build()?;
    let sway = |bend: f32, seconds: f32| {
        let keys = [(0.0, bend), (seconds / 2.0, -bend), (seconds, bend)];
        let curve = Curve::linear(keys.map(|(time, z)| (time, [0.0, 0.0, z, 1.0])))?;
        let clip = (0..JOINTS).fold(Clip::builder_for(&rig), |clip, joint| clip.rotation(joint, curve.clone()));
        clip.marker("turn", seconds / 2.0).build()
    };
    let clips = [sway(0.0625, 2.0)?, sway(0.125, 0.5)?];
    Ok((rig, clips))
}

fn gait([first, last]: &[Clip; 2]) -> Result<StateMachine, Error> {
    StateMachine::builder()
        .float("speed", 0.0)
        .state("calm", State::looping(first))
        .state("busy", State::looping(last))
        .transition(Transition::to("busy").above("speed", 0.5).fade(0.25))
        .transition(Transition::to("calm").at_most("speed", 0.5).inertial(0.25))
        .build()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (rig, clips) = match std::env::args_os().nth(1).map(anim_gltf::load).transpose()? {
        Some(model) => {
            let clips = [model.clip_at(0)?.clone(), model.clip_at(model.clips().len() - 1)?.clone()];
            (model.rig().clone(), clips)
        }
        None => worm()?,
    };
    let (mut anim, machine, mut characters) = (Animator::new(), gait(&clips)?, Vec::new());
    let prop = |index| (Transform::from_position([index as f32, 0.0, 0.0]), (Color::WHITE, Visible(true)));
    let mut props: Vec<Prop> = (0..PROPS).map(prop).collect();
    let ids = start_props(&mut anim, &props)?;
    for _ in 0..CHARACTERS {
        let id = anim.spawn(&rig)?;
        anim.character(id)?.start(&machine)?;
        characters.push(id);
    }

    let mut sum = Checksum(0xcbf2_9ce4_8422_2325);
    for tick in 0..TICKS {
        props.iter_mut().step_by(8).for_each(|(transform, _)| transform.position.z += 0.125);
        for (index, &id) in ids[..PROPS / 10].iter().enumerate() {
            anim.set_delta(id, &Delta::new().angle((tick + index) as f32 / 64.0))?;
        }
        for (index, &id) in characters.iter().enumerate() {
            let place = Transform::from_position([(index % 32) as f32, 0.0, (index / 32 * 64 + tick) as f32 / 32.0]);
            anim.set_placement(id, place)?;
            anim.character(id)?.set("speed", ((tick + index) % 90) as f64 / 89.0)?;
        }
        anim.advance(1.0 / 60.0)?;
        anim.apply([Segment::new(&ids, &mut props[..])], &Serial)?;
        anim.pose(&Serial);
        for event in anim.events() {
            sum.add(event.marker().or(event.state()).unwrap_or_default().as_bytes());
            sum.add(&event.time().to_ne_bytes());
        }
    }

    for (transform, (color, visible)) in &props {
        let (position, rotation, scale) = transform.to_arrays();
        sum.add(cast_slice(&[&position[..], &rotation, &scale, &color.to_array()].concat()));
        sum.add(&[visible.0.into()]);
    }
    for &id in &characters {
        sum.add(cast_slice(anim.world_matrices(id)?));
    }
    sum.add(cast_slice::<GlobalTransform, _>(anim.palettes()));
    println!("checksum: {:016x}", sum.0);
    Ok(())
}
