//! A host value that notes every access, and an animator with one of them.

use std::sync::Mutex;

use anim_core::glam::Quat;
use anim_core::{Animator, Channel, Channels, Delta, Ownership, Policy, Properties, Report, Segment, Serial, TargetId};

pub const WRITING: [Policy; 5] = [Policy::Hold, Policy::Correct, Policy::Exclusive, Policy::Adopt, Policy::Follow];
pub const WHITE: [f32; 4] = [1.0; 4];
pub const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

pub fn grey(level: f32) -> [f32; 4] {
    [level, level, level, 1.0]
}

pub fn all(policy: Policy) -> Ownership {
    Ownership::SHARED.with(Channels::ALL, policy)
}

pub fn offset(x: f32) -> Delta<'static> {
    Delta::new().offset([x, 0.0, 0.0])
}

pub fn dim(level: f32) -> Delta<'static> {
    Delta::new().tint(grey(level), 1.0)
}

#[track_caller]
pub fn assert_rotation(found: [f32; 4], expected: Quat) {
    let found = Quat::from_array(found);
    assert!(found.abs_diff_eq(expected, 1e-6) || found.abs_diff_eq(-expected, 1e-6), "{found} is not {expected}");
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Values {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    pub color: [f32; 4],
    pub visible: bool,
    pub floats: [f32; 2],
}

impl Default for Values {
    fn default() -> Self {
        let rotation = Quat::IDENTITY.to_array();
        Self { position: [100.0, 0.0, 0.0], rotation, scale: [2.0; 3], color: WHITE, visible: true, floats: [1.0, 2.0] }
    }
}

/// The channels whose getters have been called.
#[derive(Debug, Default)]
pub struct Reads(Mutex<Channels>);

impl Reads {
    pub fn take(&self) -> Channels {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl Clone for Reads {
    fn clone(&self) -> Self {
        Self(Mutex::new(*self.0.lock().unwrap()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Spy {
    pub live: Values,
    pub lacks: Channels,
    /// Keeps colours as bytes, and rotations with a positive w.
    pub lossy: bool,
    pub reads: Reads,
    pub writes: Vec<Channel>,
}

impl Spy {
    pub fn colored(color: [f32; 4]) -> Self {
        Self { live: Values { color, ..Values::default() }, ..Self::default() }
    }

    /// The setter calls since the last time, in the order of the channels.
    pub fn take_writes(&mut self) -> Vec<Channel> {
        self.writes.sort();
        std::mem::take(&mut self.writes)
    }

    fn get<T>(&self, channel: Channel, value: T) -> Option<T> {
        *self.reads.0.lock().unwrap() |= channel.into();
        (!self.lacks.contains(channel)).then_some(value)
    }

    fn set(&mut self, channel: Channel) -> &mut Values {
        self.writes.push(channel);
        &mut self.live
    }
}

impl Properties for Spy {
    fn position(&self) -> Option<[f32; 3]> {
        self.get(Channel::Position, self.live.position)
    }
    fn set_position(&mut self, position: [f32; 3]) {
        self.set(Channel::Position).position = position;
    }
    fn rotation(&self) -> Option<[f32; 4]> {
        self.get(Channel::Rotation, self.live.rotation)
    }
    fn set_rotation(&mut self, rotation: [f32; 4]) {
        let flips = self.lossy && rotation[3] < 0.0;
        self.set(Channel::Rotation).rotation = if flips { rotation.map(|x| -x) } else { rotation };
    }
    fn scale(&self) -> Option<[f32; 3]> {
        self.get(Channel::Scale, self.live.scale)
    }
    fn set_scale(&mut self, scale: [f32; 3]) {
        self.set(Channel::Scale).scale = scale;
    }
    fn color(&self) -> Option<[f32; 4]> {
        self.get(Channel::Color, self.live.color)
    }
    fn set_color(&mut self, color: [f32; 4]) {
        let byte = |x: f32| f32::from((x * 255.0).round() as u8) / 255.0;
        self.set(Channel::Color).color = if self.lossy { color.map(byte) } else { color };
    }
    fn visible(&self) -> Option<bool> {
        self.get(Channel::Visibility, self.live.visible)
    }
    fn set_visible(&mut self, visible: bool) {
        self.set(Channel::Visibility).visible = visible;
    }
    fn float(&self, index: u16) -> Option<f32> {
        self.get(Channel::Float(index), *self.live.floats.get(usize::from(index))?)
    }
    fn set_float(&mut self, index: u16, value: f32) {
        self.set(Channel::Float(index)).floats[usize::from(index)] = value;
    }
}

/// An animator with one target.
#[derive(Clone)]
pub struct One<T = Spy> {
    pub anim: Animator,
    pub id: TargetId,
    pub host: T,
}

impl<T: Properties + Send> One<T> {
    pub fn of(host: T, ownership: Ownership) -> Self {
        let mut anim = Animator::new();
        let id = anim.register(&host, ownership).unwrap();
        Self { anim, id, host }
    }

    pub fn apply(&mut self) -> Report {
        self.anim.apply([Segment::one(&self.id, &mut self.host)], &Serial).unwrap()
    }

    pub fn drive(&mut self, delta: Delta<'_>) -> Report {
        self.anim.set_delta(self.id, &delta).unwrap();
        self.apply()
    }

    pub fn tick(&mut self, dt: f64) -> Report {
        self.anim.advance(dt).unwrap();
        self.apply()
    }

    pub fn reset(&mut self) {
        self.anim.reset([Segment::one(&self.id, &mut self.host)]).unwrap();
    }

    pub fn recache(&mut self, channels: Channels) {
        self.anim.recache([Segment::one(&self.id, &mut self.host)], channels).unwrap();
    }

    pub fn rebase(&mut self) {
        self.anim.rebase_positions([Segment::one(&self.id, &mut self.host)]).unwrap();
    }
}

impl One {
    pub fn new(ownership: Ownership) -> Self {
        Self::of(Spy::default(), ownership)
    }

    /// The x of the position after an apply with this offset.
    pub fn x_with(&mut self, x: f32) -> f32 {
        self.drive(offset(x));
        self.host.live.position[0]
    }

    /// The x of the position after an apply with no delta.
    pub fn x_at_rest(&mut self) -> f32 {
        self.apply();
        self.host.live.position[0]
    }

    pub fn set_x(&mut self, x: f32) {
        self.host.live.position[0] = x;
    }
}

/// An animator with an array of targets.
#[derive(Clone)]
pub struct Many {
    pub anim: Animator,
    pub ids: Vec<TargetId>,
    pub hosts: Vec<Spy>,
}

impl Many {
    pub fn of(hosts: impl IntoIterator<Item = Spy>, ownership: Ownership) -> Self {
        let (mut anim, hosts) = (Animator::new(), Vec::from_iter(hosts));
        let ids = hosts.iter().map(|host| anim.register(host, ownership).unwrap()).collect();
        Self { anim, ids, hosts }
    }

    pub fn greys<const N: usize>(levels: [f32; N]) -> Self {
        Self::of(levels.map(grey).map(Spy::colored), Ownership::HUD)
    }

    pub fn apply(&mut self) -> Report {
        self.anim.apply([Segment::new(&self.ids, &mut self.hosts[..])], &Serial).unwrap()
    }

    /// The red of each colour after an apply.
    pub fn reds(&mut self) -> Vec<f32> {
        self.apply();
        self.hosts.iter().map(|host| host.live.color[0]).collect()
    }

    pub fn set_delta(&mut self, index: usize, delta: Delta<'_>) {
        self.anim.set_delta(self.ids[index], &delta).unwrap();
    }

    pub fn set_slots(&mut self, group: usize, slots: &[usize]) {
        let slots: Vec<_> = slots.iter().map(|&slot| self.ids[slot]).collect();
        self.anim.set_slots(self.ids[group], &slots).unwrap();
    }
}
