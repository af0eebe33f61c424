//! One animated thing, kept in each of the three ways in which a host can keep it.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::Body;

pub type Outcome<T = ()> = Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Host {
    Prop,
    Spawned,
    Bound,
}

#[derive(Clone)]
pub struct Stage {
    pub anim: Animator,
    pub subject: Subject,
    /// The host's values. A spawned instance has none.
    pub bodies: Vec<Body>,
    pub ids: Vec<TargetId>,
    slots: Vec<TargetId>,
    /// How many joints play the same.
    twins: usize,
    log: Vec<String>,
}

fn on(hosts: &[Host], rig: &Rig, test: impl Fn(&mut Stage) -> Outcome) -> Outcome {
    hosts.iter().try_for_each(|&host| {
        println!("as {host:?}");
        test(&mut Stage::new(host, rig)?)
    })
}

fn lone(base: impl Into<Body>) -> Outcome<Rig> {
    Rig::builder().joint(base.into().joint("root")).build()
}

/// Runs a test on a prop, and on the only joint of a spawned and of a bound rig.
pub fn everywhere(base: impl Into<Body>, test: impl Fn(&mut Stage) -> Outcome) -> Outcome {
    on(&[Host::Prop, Host::Spawned, Host::Bound], &lone(base)?, test)
}

/// Runs a test [`everywhere`], and on rigs of nine like roots, which fill one block of joints and start another.
pub fn on_one_and_nine(base: impl Into<Body>, test: impl Fn(&mut Stage) -> Outcome) -> Outcome {
    let base = base.into();
    everywhere(base, &test)?;
    let rig = (0..9).fold(Rig::builder(), |rig, _| rig.joint(base.joint("root"))).build()?;
    on_rigs(&rig, |stage| {
        stage.twins = 9;
        test(stage)
    })
}

/// Runs a test where the host keeps the value.
pub fn on_targets(base: impl Into<Body>, test: impl Fn(&mut Stage) -> Outcome) -> Outcome {
    on(&[Host::Prop, Host::Bound], &lone(base)?, test)
}

pub fn on_rigs(rig: &Rig, test: impl Fn(&mut Stage) -> Outcome) -> Outcome {
    on(&[Host::Spawned, Host::Bound], rig, test)
}

impl Stage {
    pub fn new(host: Host, rig: &Rig) -> Outcome<Self> {
        let mut anim = Animator::new();
        let bodies: Vec<_> = rig.joints().iter().filter(|_| host != Host::Spawned).map(Body::of_joint).collect();
        let ids = bodies.iter().map(|body| anim.register(body, Ownership::SHARED)).collect::<Outcome<Vec<_>>>()?;
        let subject = match host {
            Host::Prop => ids[0].into(),
            Host::Spawned => anim.spawn(rig)?.into(),
            Host::Bound => anim.bind(rig, &ids)?.into(),
        };
        anim.pose(&Serial);
        Ok(Self { anim, subject, bodies, ids, slots: Vec::new(), twins: 1, log: Vec::new() })
    }

    /// Adds a colour slot to the first target, as the last of the bodies.
    pub fn add_slot(&mut self, body: impl Into<Body>) -> Outcome<TargetId> {
        let body = body.into();
        let id = self.anim.register(&body, Ownership::SHARED)?;
        self.slots.push(id);
        self.ids.push(id);
        self.bodies.push(body);
        self.anim.set_slots(self.ids[0], &self.slots).map(|()| id)
    }

    pub fn play(&mut self, motion: impl Into<Motion>) -> Outcome<LayerId> {
        self.anim.play(self.subject, motion)
    }

    pub fn cross_fade(&mut self, motion: impl Into<Motion>, seconds: f64) -> Outcome<LayerId> {
        self.anim.cross_fade(self.subject, motion, seconds)
    }

    /// A clip that has the same curves on each joint.
    pub fn clip(&self, curves: impl Fn(ClipBuilder, usize) -> Outcome<ClipBuilder>) -> Outcome<Clip> {
        (0..self.twins).try_fold(Clip::builder(), curves)?.build()
    }

    /// [`still`] on each joint. Two joints in three have keys that move after the clip has ended, and so are packed.
    pub fn still(&self, value: impl Into<Value>) -> Outcome<Clip> {
        let value = value.into();
        self.clip(|clip, joint| hold(clip, joint, value, joint % 3 != 0))
    }

    pub fn tick(&mut self, dt: f64) -> Outcome<&mut Self> {
        self.anim.tick(dt, &Serial)?;
        self.anim.apply([Segment::new(&self.ids, &mut self.bodies[..])], &Serial)?;
        self.anim.validate();
        for event in self.anim.events() {
            assert_eq!(event.subject(), self.subject);
            let name = event.marker().map_or_else(|| format!("{:?}", event.kind()), str::to_owned);
            let name = event.window().or(event.state()).map_or(name.clone(), |own| format!("{name}:{own}"));
            let tag = if event.tag() == 0 { String::new() } else { format!("#{}", event.tag()) };
            let count = if event.count() == 1 { String::new() } else { format!("*{}", event.count()) };
            self.log.push(name + &tag + &count);
        }
        Ok(self)
    }

    pub fn ticks(&mut self, count: usize, dt: f64) -> Outcome<&mut Self> {
        (0..count).try_for_each(|_| self.tick(dt).map(drop))?;
        Ok(self)
    }

    /// The x after each of some ticks.
    pub fn trace<const N: usize>(&mut self, dt: f64) -> Outcome<[f32; N]> {
        let mut trace = [0.0; N];
        trace.iter_mut().try_for_each(|x| self.tick(dt).map(|stage| *x = stage.x()))?;
        Ok(trace)
    }

    /// Expects an x after each of some ticks and these events in all. So it does of a clone after one tick of their sum.
    #[track_caller]
    pub fn assert_trace<const N: usize>(&mut self, dt: f64, expected: [f32; N], events: &str) -> Outcome {
        for (tick, expected) in expected.into_iter().enumerate() {
            assert_near(self.clone().tick(dt * (tick + 1) as f64)?.x(), expected.into());
        }
        assert_eq!(self.clone().tick(dt * N as f64)?.events(), events);
        assert_all_near(self.trace(dt)?, expected.map(f64::from));
        assert_eq!(self.events(), events);
        Ok(())
    }

    /// The events since the last call, each as `name#tag*count`.
    pub fn events(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }

    /// How many channels or instances the latest tick changed.
    pub fn changes(&self) -> usize {
        self.anim.changes().count().div_ceil(self.twins) + self.anim.changed_instances().count()
    }

    /// The values of a root joint.
    pub fn joint(&self, joint: usize) -> Body {
        let (Subject::Instance(id), true) = (self.subject, self.bodies.is_empty()) else { return self.bodies[joint] };
        Body {
            local: self.anim.world_matrices(id).unwrap()[joint].compute_transform(),
            color: self.anim.joint_color(id, joint).unwrap(),
            visible: self.anim.joint_visible(id, joint).unwrap(),
            floats: self.anim.joint_floats(id, joint).unwrap().try_into().unwrap(),
        }
    }

    pub fn body(&self) -> Body {
        assert!((1..self.twins).all(|joint| self.joint(joint) == self.joint(0)), "the joints differ");
        self.joint(0)
    }

    pub fn local(&self) -> Transform {
        self.body().local
    }

    pub fn x(&self) -> f32 {
        self.local().position.x
    }

    #[track_caller]
    pub fn assert_rotation(&self, expected: Quat) {
        let found = self.local().rotation;
        let near = found.abs_diff_eq(expected, 2e-6) || found.abs_diff_eq(-expected, 2e-6);
        assert!(near, "the rotation is {found}, not {expected}");
    }
}

/// Plays a motion everywhere from x = 0, and expects an x after each of some ticks, or after one tick of their sum.
#[track_caller]
pub fn assert_plays<const N: usize>(motion: impl Into<Motion>, dt: f64, expected: [f32; N], events: &str) -> Outcome {
    let motion = motion.into();
    everywhere(Body::PLAIN, |s| {
        s.play(motion.clone())?;
        s.assert_trace(dt, expected, events)
    })
}

#[track_caller]
pub fn assert_near(found: f32, expected: f64) {
    assert!((f64::from(found) - expected).abs() <= 2e-6 * expected.abs().max(1.0), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_all_near<const N: usize>(found: impl Into<[f32; N]>, expected: [f64; N]) {
    for (found, expected) in found.into().into_iter().zip(expected) {
        assert_near(found, expected);
    }
}

pub fn about(axis: Vec3, degrees: f32) -> Quat {
    let (sine, cosine) = (f64::from(degrees).to_radians() / 2.0).sin_cos();
    Quat::from_array((axis * sine as f32).extend(cosine as f32).into())
}

pub fn rz(degrees: f32) -> Quat {
    about(Vec3::Z, degrees)
}

pub fn at(x: f32) -> Transform {
    Transform::from_position([x, 0.0, 0.0])
}

pub fn painted(color: Color) -> Body {
    Body { color, ..Body::PLAIN }
}

pub fn x(x: f32) -> Value {
    Value::position([x, 0.0, 0.0])
}

/// A clip whose x runs from 0 at a rate of 10 a second.
pub fn ramp(seconds: f32, markers: &[(&str, f32)]) -> Outcome<Clip> {
    let keys = Curve::linear([(0.0, Vec3::ZERO), (seconds, Vec3::X * 10.0 * seconds)])?;
    markers.iter().fold(Clip::builder().position(0, keys), |clip, &(name, time)| clip.marker(name, time)).build()
}

/// A clip of one second that stays on a value.
pub fn still(value: impl Into<Value>) -> Outcome<Clip> {
    hold(Clip::builder(), 0, value.into(), false)?.build()
}

fn hold(clip: ClipBuilder, joint: usize, value: Value, moves_later: bool) -> Outcome<ClipBuilder> {
    fn keys<T: Keyable<Input: Copy>>(value: T::Input, later: Option<T::Input>) -> Outcome<Curve<T>> {
        Curve::linear([(0.0, value), (2.0, value), (3.0, later.unwrap_or(value))])
    }
    let (clip, later) = (clip.duration(1.0), moves_later.then_some(0.125));
    Ok(match value {
        Value::Position(value) => clip.position(joint, keys(value, later.map(|x| [x; 3]))?),
        Value::Rotation(value) => clip.rotation(joint, keys(value, later.map(|x| [x; 4]))?),
        Value::Scale(value) => clip.scale(joint, keys(value, later.map(|x| [x; 3]))?),
        Value::Color(value) => clip.color(joint, keys(value, later.map(|x| [x; 4]))?),
        Value::Visibility(value) => clip.visibility(joint, keys(value, later.map(|_| !value))?),
        Value::Float(index, value) => clip.float(joint, index, keys(value, later)?),
        other => panic!("{other:?} is not one channel"),
    })
}
