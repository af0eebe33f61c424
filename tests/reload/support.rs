use anim_core::{Animator, Channel, Clip, ClipBuilder, Curve, EventKind, Ownership, Rig, Serial, Subject, Value};
use anim_testkit::Body;
use anim_testkit::random::{Actor, Role, Troupe};

pub const DTS: [f64; 4] = [0.0, 1.0 / 60.0, 0.13, 0.7];
pub const ROLES: [Role; 3] = [Role::Prop, Role::Spawned, Role::Bound];

/// Moves joint 0 from 0 to `reach` along x.
pub fn ramp(seconds: f32, reach: f32) -> ClipBuilder {
    Clip::builder().position(0, Curve::linear([(0.0, [0.0; 3]), (seconds, [reach, 0.0, 0.0])]).unwrap())
}

pub fn built(clip: ClipBuilder) -> Clip {
    clip.build().unwrap()
}

/// One subject at rest, which has three joints unless it is a prop.
pub fn stage(role: Role) -> (Troupe, Actor) {
    let joints = 0..if role == Role::Prop { 1 } else { 3 };
    let rig = joints.fold(Rig::builder(), |rig, _| rig.joint(Body::PLAIN.joint("joint"))).build().unwrap();
    let mut troupe = Troupe::new().unwrap();
    let actor = troupe.add(role, &rig, Ownership::SHARED).unwrap();
    (troupe, actor)
}

/// Runs a frame, and gives the x that it has written for a joint.
pub fn x_after(troupe: &mut Troupe, actor: &Actor, joint: usize, dt: f64) -> f32 {
    troupe.anim.validate();
    troupe.frame(dt, &Serial).unwrap();
    troupe.anim.validate();
    match actor.spawned {
        Some(id) => troupe.anim.world_matrices(id).unwrap()[joint].translation().x,
        None => troupe.bodies[actor.rows.start + joint].local.position.x,
    }
}

/// The x of joint 0 as the layers stand.
pub fn x_now(anim: &Animator, subject: Subject) -> f32 {
    let Value::Position([x, ..]) = anim.explain(subject, 0, Channel::Position).unwrap().result else { panic!() };
    x
}

/// The events of the latest tick, each with its name.
pub fn events(anim: &Animator) -> Vec<(EventKind, &str)> {
    let named = anim.events().iter().map(|event| (event.kind(), event.marker().or(event.window()).or(event.state())));
    named.map(|(kind, name)| (kind, name.unwrap_or_default())).collect()
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}
