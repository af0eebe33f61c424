//! Reduced update rates and rollback.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;
use anim_testkit::executors::{Recording, Threads};

use crate::stage::*;

/// Spawned walkers, and as many props.
#[derive(Clone)]
struct Crowd {
    anim: Animator,
    walkers: Vec<InstanceId>,
    ids: Vec<TargetId>,
    props: Vec<Body>,
}

impl Crowd {
    fn new(count: usize) -> Outcome<Self> {
        let rig = Rig::builder().joint(Joint::new("hips")).skin(Skin::new([0], [GlobalTransform::IDENTITY])).build()?;
        let (mut anim, props) = (Animator::new(), vec![Body::PLAIN; count]);
        let walkers = props.iter().map(|_| anim.spawn(&rig)).collect::<Outcome<_>>()?;
        let ids = props.iter().map(|prop| anim.register(prop, Ownership::SHARED)).collect::<Outcome<_>>()?;
        let (mut crowd, walk) = (Self { anim, walkers, ids, props }, ramp(0.5, &[("step", 0.25)])?);
        for (index, subject) in crowd.subjects().into_iter().enumerate() {
            crowd.anim.play(subject, walk.looping().phase(index as f32 / (2 * count) as f32))?;
        }
        crowd.tick(0.0, &Serial)?;
        Ok(crowd)
    }

    fn subjects(&self) -> Vec<Subject> {
        self.walkers.iter().map(|&id| id.into()).chain(self.ids.iter().map(|&id| id.into())).collect()
    }

    fn tick(&mut self, dt: f64, executor: &dyn Executor) -> Outcome {
        self.anim.tick(dt, executor)?;
        self.anim.apply([Segment::new(&self.ids, &mut self.props[..])], executor).map(drop)
    }
}

#[test]
fn turn_waits_for_the_next_apply_or_pose() -> Outcome {
    let mut crowd = Crowd::new(16)?;
    for subject in crowd.subjects() {
        crowd.anim.set_update_rate(subject, UpdateRate::Every(4))?;
    }
    let mut evaluated: Vec<Subject> = Vec::new();
    for _ in 0..2 {
        crowd.anim.advance(0.01)?;
        crowd.tick(0.01, &Serial)?;
        assert_eq!((crowd.anim.changed_instances().count(), crowd.anim.changes().count()), (8, 8));
        evaluated.extend(crowd.anim.changed_instances().map(Subject::from));
        evaluated.extend(crowd.anim.changes().map(|(id, _)| Subject::from(id)));
    }
    assert!(crowd.subjects().iter().all(|subject| evaluated.contains(subject)));
    Ok(())
}

#[test]
fn reduced_rate_is_spread_over_ticks() -> Outcome {
    let mut full = Crowd::new(10_000)?;
    let mut reduced = full.clone();
    for subject in reduced.subjects() {
        reduced.anim.set_update_rate(subject, UpdateRate::Every(4))?;
    }
    for _ in 0..9 {
        full.tick(1.0 / 60.0, &Serial)?;
        reduced.tick(1.0 / 60.0, &Serial)?;
        assert_eq!((reduced.anim.changed_instances().count(), reduced.anim.changes().count()), (2500, 2500));
        for id in reduced.anim.changed_instances() {
            assert_eq!(reduced.anim.world_matrices(id), full.anim.world_matrices(id));
        }
        for (id, _) in reduced.anim.changes() {
            assert_eq!(reduced.props[id.index()], full.props[id.index()]);
        }
        assert!(!full.anim.events().is_empty() && reduced.anim.events() == full.anim.events());
    }
    Ok(())
}

#[test]
fn rollback_replays_the_same_bits() -> Outcome {
    let (mut crowd, run) = (Crowd::new(6000)?, ramp(0.3, &[("stride", 0.1)])?);
    for subject in crowd.subjects() {
        crowd.anim.cross_fade(subject, run.looping(), 0.5)?;
        crowd.anim.play(subject, Spring::to(Value::scale(Vec3::splat(2.0))).angular_frequency(20.0))?;
    }
    crowd.tick(0.125, &Serial)?;
    let snapshot = crowd.clone();
    let replay = |crowd: &mut Crowd, executor: &dyn Executor| {
        let frames = (0..40).map(|_| {
            crowd.tick(1.0 / 60.0, executor)?;
            let numbers = crowd.props.iter().flat_map(|prop| [prop.local.position.x, prop.local.scale.x]);
            let palettes = bytemuck::cast_slice::<_, u32>(crowd.anim.palettes()).iter().copied();
            Ok((numbers.map(f32::to_bits).chain(palettes).collect::<Vec<_>>(), crowd.anim.events().to_vec()))
        });
        frames.collect::<Outcome<Vec<_>>>()
    };
    let recording = Recording::default();
    let first = replay(&mut crowd, &recording)?;
    assert_eq!(recording.take().len(), 2 * first.len(), "each pose and each apply reaches the executor");
    for threads in [1, 8] {
        crowd.anim = snapshot.anim.clone();
        crowd.anim.resync([Segment::new(&crowd.ids, &mut crowd.props[..])])?;
        assert!(crowd.props == snapshot.props);
        assert_eq!(crowd.anim.changed_instances().count(), 6000);
        assert!(replay(&mut crowd, &Threads(threads))? == first, "on {threads} threads");
    }
    Ok(())
}
