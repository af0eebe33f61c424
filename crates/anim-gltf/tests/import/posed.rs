//! Plays a model through the animator, and checks what comes out.

use anim_core::{Animator, Clip, End, GlobalTransform, InstanceId, Playable, Rig, Serial};
use anim_gltf::{Error, ErrorKind, Model, Object, WarningKind};

pub struct Posed(Animator, InstanceId);

impl Posed {
    pub fn new(rig: &Rig, clip: Option<&Clip>, time: f32) -> Self {
        let mut animator = Animator::new();
        let instance = animator.spawn(rig).unwrap();
        if let Some(clip) = clip {
            animator.play(instance, clip.at_end(End::Hold)).unwrap();
        }
        animator.tick(time, &Serial).unwrap();
        Self(animator, instance)
    }

    pub fn rest(model: &Model) -> Self {
        Self::new(model.rig(), None, 0.0)
    }

    /// The first clip at a time.
    pub fn at(model: &Model, time: f32) -> Self {
        Self::new(model.rig(), Some(&model.clips()[0]), time)
    }

    pub fn world(&self, joint: usize) -> GlobalTransform {
        self.0.world_matrices(self.1).unwrap()[joint]
    }

    pub fn x(&self, joint: usize) -> f32 {
        self.world(joint).translation().x
    }

    /// How far a joint is turned about z.
    pub fn degrees(&self, joint: usize) -> f32 {
        let [x, y, ..] = self.world(joint).to_cols_array();
        y.atan2(x).to_degrees()
    }

    pub fn palette(&self, skin: usize) -> &[GlobalTransform] {
        self.0.palette(self.1, skin).unwrap()
    }

    pub fn weights(&self, joint: usize) -> &[f32] {
        self.0.joint_floats(self.1, joint).unwrap()
    }

    pub fn color(&self, joint: usize) -> [f32; 4] {
        self.0.joint_color(self.1, joint).unwrap().to_array()
    }

    pub fn visible(&self, joint: usize) -> bool {
        self.0.joint_visible(self.1, joint).unwrap()
    }
}

/// Equal to within a few roundings of `f32`, relative to the expected value if that is above 1.
#[track_caller]
pub fn assert_near(found: &[f32], expected: &[f32]) {
    let near = |(found, expected): (&f32, &f32)| (found - expected).abs() <= 1e-5 * expected.abs().max(1.0);
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(near), "{found:?} is not {expected:?}");
}

/// The model moves as `File::slide` does.
#[track_caller]
pub fn assert_slides(model: &Model) {
    assert_near(&[0.5, 1.5].map(|time| Posed::at(model, time).x(1)), &[1.0, 5.0]);
}

#[track_caller]
pub fn assert_refusal(error: &Error, kind: ErrorKind, object: Object, words: &str) {
    assert_eq!((error.kind(), error.object()), (kind, object), "{error}");
    let message = error.to_string();
    assert!(message.starts_with(&format!("{object}: ")) && message.contains(words), "{message:?} lacks {words:?}");
}

#[track_caller]
pub fn assert_one_warning(model: &Model, kind: WarningKind, object: Object, words: &str) {
    let [warning] = model.warnings() else { panic!("one warning is expected, not {:?}", model.warnings()) };
    assert_eq!((warning.kind(), warning.object()), (kind, object), "{warning}");
    assert!(warning.to_string().contains(words), "\"{warning}\" lacks {words:?}");
}
