//! A clip as an importer would bake it: constant tracks set apart, and the moving ones stored frame by frame.
//!
//! All moving tracks share the clip's frame rate, so one multiplication finds the keys of all of them.

use anim_core::glam::{Quat, Vec3A, Vec4};

use crate::scenes::{ExportedClip, Track};

/// The value of one channel.
pub(super) trait Key: Copy + PartialEq {
    /// The value between two neighbouring frames.
    fn between(self, next: Self, t: f32) -> Self;
}

impl Key for Vec3A {
    #[inline]
    fn between(self, next: Self, t: f32) -> Self {
        self + (next - self) * t
    }
}

impl Key for Quat {
    /// Neighbouring frames are close and have the same sign, so a normalised lerp is enough.
    #[inline]
    fn between(self, next: Self, t: f32) -> Self {
        let (from, to) = (Vec4::from(self), Vec4::from(next));
        Self::from_vec4((from + (to - from) * t).normalize())
    }
}

/// The tracks of one channel, for all joints.
pub(super) struct Tracks<T> {
    constants: Vec<(usize, T)>,
    moving: Vec<usize>,
    /// Frame after frame, with one value for each of the `moving` joints.
    frames: Vec<T>,
}

/// A time, as a frame and the fraction of the way to the next.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    frame: usize,
    t: f32,
}

impl<T: Key> Tracks<T> {
    fn new<'a, U: Copy + Into<T> + 'a>(tracks: impl Iterator<Item = (usize, &'a Option<Track<U>>)>) -> Self {
        let tracks = tracks.filter_map(|(joint, track)| Some((joint, &track.as_ref()?.values)));
        let (constant, moving): (Vec<_>, Vec<_>) =
            tracks.partition(|(_, values)| values.iter().all(|&value| value.into() == values[0].into()));
        let frame_count = moving.first().map_or(0, |(_, values)| values.len());
        let frame = |frame: usize| moving.iter().map(move |(_, values)| values[frame].into());
        Self {
            constants: constant.iter().map(|&(joint, values)| (joint, values[0].into())).collect(),
            moving: moving.iter().map(|&(joint, _)| joint).collect(),
            frames: (0..frame_count).flat_map(frame).collect(),
        }
    }

    /// Drops the constant tracks that hold the value which their joint has without them.
    pub(super) fn drop_constants(&mut self, default: impl Fn(usize) -> T) {
        self.constants.retain(|&(joint, value)| value != default(joint));
    }

    /// Replaces each key with its difference from the first frame. A constant track then changes nothing.
    pub(super) fn make_additive(&mut self, difference: impl Fn(T, T) -> T) {
        self.constants.clear();
        let first = self.frames[..self.moving.len()].to_vec();
        for (value, &reference) in self.frames.iter_mut().zip(first.iter().cycle()) {
            *value = difference(reference, *value);
        }
    }

    /// Calls `visit` with each joint that has a track, and its value.
    #[inline]
    pub(super) fn sample(&self, Cursor { frame, t }: Cursor, mut visit: impl FnMut(usize, T)) {
        for &(joint, value) in &self.constants {
            visit(joint, value);
        }
        let (this, next) = self.frames[frame * self.moving.len()..].split_at(self.moving.len());
        for ((&joint, &this), &next) in self.moving.iter().zip(this).zip(next) {
            visit(joint, this.between(next, t));
        }
    }
}

pub(super) struct FlatClip {
    pub(super) duration: f32,
    frames_per_second: f32,
    last_interval: usize,
    pub(super) positions: Tracks<Vec3A>,
    pub(super) rotations: Tracks<Quat>,
    pub(super) scales: Tracks<Vec3A>,
}

impl FlatClip {
    /// Bakes the tracks of the joints that are in the mask.
    pub(super) fn new(clip: &ExportedClip, is_in_mask: impl Fn(usize) -> bool) -> Self {
        let joints = || clip.joints.iter().enumerate().filter(|&(joint, _)| is_in_mask(joint));
        let frames = clip.joints.iter().flat_map(|tracks| &tracks.rotation).map(|track| track.times.len()).max();
        let intervals = frames.unwrap_or(2) - 1;
        Self {
            duration: clip.duration,
            frames_per_second: intervals as f32 / clip.duration,
            last_interval: intervals - 1,
            positions: Tracks::new(joints().map(|(joint, tracks)| (joint, &tracks.position))),
            rotations: Tracks::new(joints().map(|(joint, tracks)| (joint, &tracks.rotation))),
            scales: Tracks::new(joints().map(|(joint, tracks)| (joint, &tracks.scale))),
        }
    }

    #[inline]
    pub(super) fn cursor(&self, time: f32) -> Cursor {
        let frames = time * self.frames_per_second;
        let frame = (frames as usize).min(self.last_interval);
        Cursor { frame, t: frames - frame as f32 }
    }
}
