//! How far a compressed clip moves the points of a model, worked out in f64 through the public API alone.

use anim_core::glam::{DAffine3, DMat3, DQuat, DVec3, Vec3, Vec4};
use anim_core::{Animator, Clip, End, Error, GlobalTransform, Playable, Rig, Serial, Value};

/// Points around each joint of a rig. All distances are in the model's unit.
#[derive(Debug)]
pub struct Shell<'a> {
    rig: &'a Rig,
    /// For each joint, 26 points in its own space.
    points: Vec<Vec<DVec3>>,
}

impl<'a> Shell<'a> {
    /// The points lie `radius` from their joint in model space when the rig is at rest.
    pub fn new(rig: &'a Rig, radius: f64) -> Self {
        let cube = (0..27).map(|corner| DVec3::new((corner % 3).into(), (corner / 3 % 3).into(), (corner / 9).into()));
        let directions: Vec<_> = cube.filter_map(|corner| (corner - 1.0).try_normalize()).collect();
        let around = |rest: DAffine3| {
            let inverse = Some(rest.matrix3.inverse()).filter(DMat3::is_finite).unwrap_or(DMat3::IDENTITY);
            directions.iter().map(|&direction| inverse * direction * radius).collect()
        };
        Self { rig, points: model_space(rig, None, 0.0).into_iter().map(around).collect() }
    }

    /// The worst error between the clips' samples, on a walk of the hierarchy that shares nothing with anim's.
    pub fn sampled_error(&self, exact: &Clip, lossy: &Clip) -> f64 {
        let error = |time| {
            let [exact, lossy] = [exact, lossy].map(|clip| model_space(self.rig, Some(clip), time));
            self.farthest(&exact, &lossy)
        };
        times(exact.duration()).map(error).fold(0.0, worse)
    }

    /// The worst error between what an animator poses. Both clips play over `base`, if there is one.
    pub fn posed_error(&self, exact: &Clip, lossy: &Clip, base: Option<&Clip>) -> Result<f64, Error> {
        let (mut animator, mut players, mut worst) = (Animator::new(), Vec::new(), 0.0);
        for clip in [exact, lossy] {
            let instance = animator.spawn(self.rig)?;
            base.map(|base| animator.play(instance, base.looping())).transpose()?;
            let layer = animator.play(instance, clip.at_end(End::Hold))?;
            animator.set_paused(layer, true)?;
            players.push((instance, layer));
        }
        for time in times(exact.duration()) {
            players.iter().try_for_each(|player| animator.seek(player.1, time))?;
            animator.tick(0.013, &Serial)?;
            let pose =
                |side: usize| animator.world_matrices(players[side].0).map(|all| Vec::from_iter(all.iter().map(widen)));
            worst = worse(worst, self.farthest(&pose(0)?, &pose(1)?));
        }
        Ok(worst)
    }

    fn farthest(&self, exact: &[DAffine3], lossy: &[DAffine3]) -> f64 {
        let joints = self.points.iter().zip(exact.iter().zip(lossy));
        let squares = joints.flat_map(|(points, (exact, lossy))| {
            let (turn, shift) = (lossy.matrix3 - exact.matrix3, lossy.translation - exact.translation);
            points.iter().map(move |&point| (turn * point + shift).length_squared())
        });
        squares.fold(0.0, worse).sqrt()
    }
}

fn worse(a: f64, b: f64) -> f64 {
    if b.is_nan() { f64::INFINITY } else { a.max(b) }
}

/// Every frame at 240 Hz, which includes the keys of 24, 30 and 60 Hz, and an irregular time after each.
fn times(duration: f64) -> impl Iterator<Item = f64> {
    let frames = (0..=(duration * 240.0).ceil() as u32).map(f64::from);
    frames
        .flat_map(|frame| [frame, frame + (frame * 0.618_033_988_7).fract()])
        .map(move |frame| duration.min(frame / 240.0))
}

fn widen(matrix: &GlobalTransform) -> DAffine3 {
    let rows = matrix.to_rows();
    DAffine3::from_cols_array_2d(&std::array::from_fn(|column| rows.map(|row| row[column].into())))
}

/// The matrix of each joint. What the clip leaves out is at rest.
fn model_space(rig: &Rig, clip: Option<&Clip>, time: f64) -> Vec<DAffine3> {
    let local = |joint: usize| {
        let (mut position, mut rotation, mut scale) = rig.joints()[joint].rest_transform().to_arrays();
        for value in clip.iter().flat_map(|clip| clip.sample_joint(joint, time)) {
            match value {
                Value::Position(value) => position = value,
                Value::Rotation(value) => rotation = value,
                Value::Scale(value) => scale = value,
                _ => {}
            }
        }
        let rotation = DQuat::from_vec4(Vec4::from(rotation).as_dvec4()).normalize();
        DAffine3::from_scale_rotation_translation(Vec3::from(scale).into(), rotation, Vec3::from(position).into())
    };
    let locals: Vec<_> = (0..rig.joint_count()).map(local).collect();
    let up = |joint| std::iter::successors(Some(joint), |&joint: &usize| rig.joints()[joint].parent_index());
    (0..locals.len()).map(|joint| up(joint).fold(DAffine3::IDENTITY, |below, joint| locals[joint] * below)).collect()
}
