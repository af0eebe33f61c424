//! How far one layout of a clip puts the points of a model from where another puts them.

use alloc::vec;
use alloc::vec::Vec;

use super::affine::{Affine, difference, length, vector};
use super::local::distance;
use super::probes::{along, probe_times};
use super::skeleton::{Bone, Local, Player, Skeleton};
use crate::asset::clip::layout::Layout;
use crate::channel::Channel;
use crate::support::Flicks;

/// The share of the tolerance that a probe may use. The rest covers what lies between the probes.
const MARGIN: f64 = 0.98;
/// The least share that is left when the rounding of playback has been taken off.
const LEAST_SHARE: f64 = 0.25;
/// About how far a joint may turn from one probe to the next, in radians.
const TURN_PER_PIECE: f64 = 0.25;
const MAX_PIECES: i64 = 32;
/// A span that comes this near to the worst error so far is probed [`CLOSER`] times as densely.
const NEAR_WORST: f64 = 0.75;
const CLOSER: i64 = 4;

#[derive(Default)]
pub(super) struct Measurement {
    /// For each bone, its worst error divided by what is allowed there.
    pub(super) loads: Vec<f64>,
    /// The worst error of all in model units, and where it is.
    pub(super) error: f64,
    pub(super) joint: usize,
    pub(super) time: Flicks,
    greatest_load: f64,
}

impl Measurement {
    pub(super) fn passes(&self) -> bool {
        self.greatest_load <= 1.0
    }
}

/// Compares two layouts on every key of either, and between the keys.
pub(super) fn measure(skeleton: &Skeleton, exact: &Layout, lossy: &Layout, tolerance: f64) -> Measurement {
    let count = skeleton.bones.len();
    let mut meter = Meter {
        skeleton,
        players: [skeleton.player(exact), skeleton.player(lossy)],
        tolerance,
        locals: Default::default(),
        matrices: vec![[Affine::IDENTITY; 2]; count],
        bounds: vec![Bound::ROOT; count],
        found: Measurement { loads: vec![0.0; count], ..Measurement::default() },
    };
    let times = probe_times(&[exact, lossy]);
    let (mut load_before, mut before, mut turns) = (meter.probe(times[0]), Vec::new(), vec![0.0; count]);
    for span in times.windows(2) {
        before.clone_from(&meter.locals[0]);
        let load_after = meter.probe(span[1]);
        let after = meter.locals[0].clone();
        let turn = greatest_turn(&skeleton.bones, &before, &after, &mut turns);
        let pieces = ((turn / TURN_PER_PIECE) as i64).clamp(1, MAX_PIECES - 1) + 1;
        let inside = (1..pieces).map(|piece| meter.probe(along(span[0], span[1], piece, pieces)));
        let load = inside.fold(load_before.max(load_after), f64::max);
        if meter.found.passes() && load > NEAR_WORST * meter.found.greatest_load {
            for piece in (1..pieces * CLOSER).filter(|piece| piece % CLOSER != 0) {
                meter.probe(along(span[0], span[1], piece, pieces * CLOSER));
            }
        }
        (load_before, meter.locals[0]) = (load_after, after);
    }
    meter.found
}

/// The most that the rotations along any chain of joints change between two poses, together.
fn greatest_turn(bones: &[Bone], before: &[Local], after: &[Local], turns: &mut [f64]) -> f64 {
    for (index, bone) in bones.iter().enumerate() {
        let own = distance(Channel::Rotation, before[index][1], after[index][1]);
        turns[index] = own + bone.parent.map_or(0.0, |parent| turns[parent]);
    }
    turns.iter().copied().fold(0.0, f64::max)
}

struct Meter<'a> {
    skeleton: &'a Skeleton,
    /// Each pair is the exact one and the lossy one.
    players: [Player<'a>; 2],
    tolerance: f64,
    locals: [Vec<Local>; 2],
    matrices: Vec<[Affine; 2]>,
    bounds: Vec<Bound>,
    found: Measurement,
}

impl Meter<'_> {
    /// Notes the error of each bone at one time, and gives the greatest load.
    fn probe(&mut self, time: Flicks) -> f64 {
        self.players.iter().zip(&mut self.locals).for_each(|(player, locals)| player.pose(time, locals));
        let mut greatest = 0.0f64;
        for (index, bone) in self.skeleton.bones.iter().enumerate() {
            let (error, from_origin) =
                if self.skeleton.additive { self.over_any_pose(index, bone) } else { self.as_posed(index, bone) };
            // Playback rounds to f32 at each joint of the chain, and rounds the two clips differently.
            let rounding = 2.0 * f64::from(f32::EPSILON) * libm::sqrt(bone.depth.into()) * from_origin;
            let load = error / (MARGIN * self.tolerance - rounding).max(LEAST_SHARE * self.tolerance);
            // The NaN of a closure is the same in both clips, and both `max` and `>` pass over it.
            (greatest, self.found.loads[index]) = (greatest.max(load), self.found.loads[index].max(load));
            if error > self.found.error {
                (self.found.error, self.found.joint, self.found.time) = (error, bone.joint, time);
            }
        }
        self.found.greatest_load = self.found.greatest_load.max(greatest);
        greatest
    }

    /// The error of a bone's points, and its distance from the origin.
    fn as_posed(&mut self, index: usize, bone: &Bone) -> (f64, f64) {
        let [exact, lossy] = [0, 1].map(|side| {
            let local = bone.matrix(&self.locals[side][index]);
            bone.parent.map_or(local, |parent| self.matrices[parent][side].times(&local))
        });
        self.matrices[index] = [exact, lossy];
        let drift = length(difference(lossy.translation, exact.translation));
        (drift + lossy.linear.minus(&exact.linear).times(&bone.points).stretch(), length(exact.translation))
    }

    /// The same for an additive clip. It plays over poses that are not known here, so this takes every chain to be
    /// straight and all its errors to point one way.
    fn over_any_pose(&mut self, index: usize, bone: &Bone) -> (f64, f64) {
        let (exact, lossy) = (&self.locals[0][index], &self.locals[1][index]);
        let [moved, turned, scaled] = [0, 1, 2].map(|at| distance(Channel::TRANSFORM[at], exact[at], lossy[at]));
        let above = bone.parent.map_or(Bound::ROOT, |parent| self.bounds[parent]);
        let (offset, stretch, lossy_stretch) =
            (length(vector(exact[0])), bone.stretch(exact), above.stretch + above.bend);
        let bound = Bound {
            reach: above.reach + above.stretch * offset,
            stretch: above.stretch * stretch,
            drift: above.drift + above.bend * offset + lossy_stretch * moved,
            bend: above.bend * stretch + lossy_stretch * (turned * stretch + scaled),
        };
        self.bounds[index] = bound;
        (bound.drift + bound.bend * bone.points.stretch(), bound.reach)
    }
}

/// Upper bounds on the matrix of a joint, whatever the rotations above it.
#[derive(Clone, Copy)]
struct Bound {
    /// Of its distance from the origin, and of the length that it gives a unit vector.
    reach: f64,
    stretch: f64,
    /// Of the errors in its position and in that vector.
    drift: f64,
    bend: f64,
}

impl Bound {
    const ROOT: Self = Self { reach: 0.0, stretch: 1.0, drift: 0.0, bend: 0.0 };
}
