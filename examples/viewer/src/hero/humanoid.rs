//! Makes a glTF character playable. Its clips play on the spot, so the gaits are given root motion here.

use anim_core::glam::Vec3;
use anim_core::{Aim, Animator, BlendSpace, Channel, Clip, Curve, GlobalTransform, Humanoid, Playable};
use anim_core::{Rig, RootSplit, Serial};

use super::{Leg, Moves};
use crate::Fallible;
use crate::model::Model;

impl Moves {
    /// `names` are the clips for idle, walk, run, take-off, fall, landing and attack. Joints are found by their names.
    pub fn of_humanoid(model: &Model, names: &[String; 7]) -> Fallible<Self> {
        let (rig, body) = (&model.rig, Humanoid::find(&model.rig));
        let [idle, walk, run, take_off, fall, land, attack] =
            names.each_ref().map(|name| model.find_clip(name).map(|index| &model.clips[index]));
        let idle = idle?;
        let standing = pose_at(rig, idle, 0.0)?;
        let place = |joint: usize| standing[joint].translation();
        let into = |joint: usize| standing[joint].inverse().ok_or(format!("joint {joint} has a zero scale"));

        let leg = |side: &str| -> Fallible<Leg> {
            let [hip, knee, ankle] = ["UpperLeg", "LowerLeg", "Foot"].map(|bone| body.joint(&format!("{side}{bone}")));
            let (hip, knee, ankle) = (hip?, knee?, ankle?);
            let ball = body.joint(&format!("{side}Toes")).unwrap_or(ankle);
            let into_ankle = into(ankle)?;
            let sole = [ankle, ball].map(|joint| into_ankle.mul_vec3(place(joint).with_y(0.0)));
            Ok(Leg { hip, knee, ankle, sole })
        };
        let legs = [leg("left")?, leg("right")?];
        let [hip, knee, ankle] = [legs[0].hip, legs[0].knee, legs[0].ankle].map(place);

        let (pelvis, spine, head) = (body.joint("hips")?, body.joint("spine")?, body.joint("head")?);
        let ancestors = std::iter::successors(Some(pelvis), |&joint| rig.joints()[joint].parent_index());
        let root = ancestors.skip(1).last().ok_or("the hips need a parent node, to carry the root motion")?;
        let feet = [("left", legs[0].ankle), ("right", legs[1].ankle)];
        let gait = |clip: &Clip| travelling(rig, &clip.with_foot_markers(feet)?, root, pace(rig, clip, &legs)?);
        let (walk, run) = (gait(walk?)?, gait(run?)?);
        let (walk_speed, run_speed) = (Self::speed_of(&walk)?, Self::speed_of(&run)?);
        let gaits = BlendSpace::line("speed")
            .point(0.0, &travelling(rig, idle, root, 0.0)?)
            .point(walk_speed, &walk)
            .point(run_speed, &run)
            .by_velocity()
            .smoothing(0.15);

        let into_head = into(head)?;
        let [forward, up] = [Vec3::Z, Vec3::Y].map(|axis| into_head.mul_vec3(place(head) + axis));
        Ok(Self {
            gaits: gaits.build()?,
            walk_speed,
            run_speed,
            take_off: travelling(rig, take_off?, root, 0.0)?,
            fall: travelling(rig, fall?, root, 0.0)?,
            land: travelling(rig, land?, root, 0.0)?,
            attack: attack?.clone(),
            pelvis,
            spine,
            legs,
            leg_length: hip.distance(knee) + knee.distance(ankle),
            look: Aim::new(head, forward).up(up).cone(1.1).shared_with([(spine, 0.2)]),
        })
    }
}

fn pose_at(rig: &Rig, clip: &Clip, seconds: f64) -> Fallible<Vec<GlobalTransform>> {
    let mut animator = Animator::new();
    let id = animator.spawn(rig)?;
    animator.play(id, clip.looping())?;
    animator.tick(seconds, &Serial)?;
    Ok(animator.world_matrices(id)?.to_vec())
}

/// The speed at which a gait must travel for its feet not to slide: the median speed of the soles while they are lowest.
fn pace(rig: &Rig, gait: &Clip, legs: &[Leg; 2]) -> Fallible<f32> {
    const SAMPLES: u8 = 60;
    let step = gait.duration() / f64::from(SAMPLES);
    let poses = (0..=SAMPLES).map(|sample| pose_at(rig, gait, step * f64::from(sample)));
    let (poses, mut moves) = (poses.collect::<Fallible<Vec<_>>>()?, Vec::new());
    for (ankle, point) in legs.iter().flat_map(|leg| leg.sole.map(|point| (leg.ankle, point))) {
        for pair in poses.windows(2) {
            let [before, after] = [&pair[0], &pair[1]].map(|pose| pose[ankle].mul_vec3(point));
            moves.push((before.y.max(after.y), (before.z - after.z) / step as f32));
        }
    }
    moves.retain(|&(_, backward_speed)| backward_speed > 0.0);
    moves.sort_by(|a, b| a.0.total_cmp(&b.0));
    moves.truncate(moves.len() / 3);
    moves.sort_by(|a, b| a.1.total_cmp(&b.1));
    let median = moves.get(moves.len() / 2).map(|&(_, speed)| speed);
    Ok(median.ok_or(format!("the feet do not move backward in the clip {:?}", gait.name()))?)
}

/// The clip with root motion that goes straight ahead at `speed`.
fn travelling(rig: &Rig, clip: &Clip, root: usize, speed: f32) -> Fallible<Clip> {
    let (start, seconds) = (rig.joints()[root].rest_transform().position, clip.duration() as f32);
    let path = Curve::linear([(0.0, start), (seconds, start + Vec3::Z * speed * seconds)])?;
    let clip = clip.to_builder().without_curve(root, Channel::Position).position(root, path).build()?;
    Ok(clip.split_root_motion(RootSplit::joint(root).without_turn())?)
}
