//! A steady tick allocates nothing, and churn does not grow memory. The counting allocator needs this binary to itself.

use allocation_counter::measure;
use anim_batch::{Batch, rayon::ThreadPoolBuilder};
use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::{Body, Fallible};

struct Scene {
    anim: Animator,
    ids: Vec<TargetId>,
    bodies: Vec<Body>,
}

impl Scene {
    fn idle(count: usize) -> Fallible<Self> {
        let (mut anim, bodies) = (Animator::new(), vec![Body::PLAIN; count]);
        let ids = bodies.iter().map(|body| anim.register(body, Ownership::SHARED)).collect::<Result<_, _>>()?;
        Ok(Self { anim, ids, bodies })
    }

    /// Props with procedural motion and lamps, and spawned and bound rigs that loop through markers.
    fn busy(groups: usize) -> Fallible<Self> {
        let mut scene = Self::idle(groups * 4)?;
        let rig = Rig::builder().joint(Body::PLAIN.joint("root")).joint(Body::PLAIN.joint("tip").parent(0));
        let rig = rig.skin(Skin::new([0, 1], [GlobalTransform::IDENTITY; 2])).build()?;
        let path = Curve::linear([(0.0, Vec3::ZERO), (0.25, Vec3::X)])?;
        let clip = Clip::builder().position(1, path.clone()).float(0, 1, path.map(|at| at.x)).marker("step", 0.125);
        let (clip, on, anim) = (clip.build()?, SignalMask::from_bits(1), &mut scene.anim);
        let signal = anim.add_signal(Signal::new(&SignalClip::new([on, SignalMask::NONE])?).period(0.25))?;
        let steps = Sequence::new().then(Tween::to(Color::RED, 0.125)).then(Tween::to(Color::BLUE, 0.125));
        for group in scene.ids.chunks(4) {
            anim.play(group[0], Tween::to(Value::position(Vec3::Y), 0.25).ping_pong().looping())?;
            anim.play(group[0], Shake::endless(Value::position(Vec3::ONE)))?;
            anim.play(group[0], steps.clone().looping())?;
            anim.play(group[1], Lamp::float(signal, on, 0, 0.0, 1.0).rate(16.0))?;
            for instance in [anim.spawn(&rig)?, anim.bind(&rig, &group[2..])?] {
                anim.play(instance, clip.looping())?;
                anim.cross_fade(instance, clip.ping_pong().looping(), 100.0)?;
                anim.play(instance, Spin::new(Vec3::Z, 1.0))?;
                anim.play(
                    instance,
                    steps.clone().then(Wave::new(Color::RED, 8.0).lasting(0.125)).then(&clip).looping(),
                )?;
            }
        }
        Ok(scene)
    }

    fn frame(&mut self, executor: &dyn Executor) -> Result<Report, Error> {
        self.anim.tick(1.0 / 16.0, executor)?;
        self.anim.apply([Segment::new(&self.ids, &mut self.bodies[..])], executor)
    }

    /// The allocations that the calling thread makes in 16 frames with deltas, after a warm-up.
    fn steady_allocations(&mut self, executor: &dyn Executor) -> u64 {
        let mut run = || {
            let mut events = 0;
            for frame in 0..16 {
                let delta = Delta::new().angle(frame as f32).tint(Color::RED, 0.5).floats(&[(1, 0.5)]);
                self.ids.iter().skip(1).step_by(4).for_each(|&id| self.anim.set_delta(id, &delta).unwrap());
                assert!(self.frame(executor).unwrap().written >= self.ids.len());
                assert_eq!(self.anim.changed_palettes().count(), 1);
                events += self.anim.events().len();
            }
            assert!(events > self.ids.len());
        };
        run();
        measure(run).count_total
    }
}

#[test]
fn steady_tick_does_not_allocate() -> Fallible {
    assert_eq!(Scene::busy(1500)?.steady_allocations(&Serial), 0);

    let batch = Batch::on(ThreadPoolBuilder::new().num_threads(2).build()?);
    let [small, large] = [1500, 6000].map(|groups| Scene::busy(groups).unwrap().steady_allocations(&batch));
    // Rayon boxes each hand-over, and now and then adds a block to its queue.
    assert!(small > 0 && large <= small + 16, "{small} allocations, and {large} for four times as many targets");
    Ok(())
}

#[test]
fn starting_and_finishing_tweens_does_not_grow_memory() -> Fallible {
    let mut scene = Scene::idle(10_000)?;
    let mut run = |ticks| {
        for tick in 0..ticks {
            let tween = Tween::to(Value::position(Vec3::X * tick as f32), 1.0 / 32.0);
            scene.ids.iter().try_for_each(|&id| scene.anim.play(id, tween).map(drop)).unwrap();
            scene.frame(&Serial).unwrap();
            assert_eq!((scene.anim.events().len(), scene.anim.layer_count()), (10_000, 0));
            assert_eq!(scene.bodies[9_999].local.position.x, tick as f32);
        }
    };
    run(4);
    assert_eq!(measure(|| run(1000)).bytes_current, 0);
    Ok(())
}

#[test]
fn plays_of_a_sequence_share_its_steps() -> Fallible {
    const STEPS: usize = 256;
    let mut scene = Scene::idle(1000)?;
    let leg = |index| Tween::to(Value::position(Vec3::X * index as f32), 1.0);
    let patrol = (0..STEPS).map(leg).fold(Sequence::new(), Sequence::then);
    let heap =
        measure(|| scene.ids.iter().for_each(|&id| assert!(scene.anim.play(id, patrol.clone().looping()).is_ok())));
    // Each keeps the position that each step has started from, and a few hundred bytes more.
    assert!(heap.bytes_current as usize <= 1000 * (STEPS * 12 + 640), "{} bytes", heap.bytes_current);
    Ok(())
}

#[test]
fn prop_with_a_spin_or_a_wave_takes_at_most_200_bytes() {
    const PROPS: usize = 50_000;
    let (spin, up) = (Motion::from(Spin::new(Vec3::Y, 1.0)), Value::position(Vec3::Y));
    for motion in [spin, Wave::new(up, 1.0).into()] {
        let (mut anim, mut props, mut ids) =
            (Animator::new(), vec![Transform::IDENTITY; PROPS], Vec::with_capacity(PROPS));
        let heap = measure(|| {
            for prop in &props {
                ids.push(anim.register(prop, Ownership::SHARED).unwrap());
                anim.play(ids[ids.len() - 1], motion.clone()).unwrap();
            }
            anim.advance(0.125).unwrap();
            assert_eq!(anim.apply([Segment::new(&ids, &mut props[..])], &Serial).unwrap().written, PROPS);
        });
        assert!(heap.bytes_current <= 200 * PROPS as i64, "{} bytes for {motion:?}", heap.bytes_current);
    }
}

#[test]
fn culled_props_do_not_grow() -> Fallible {
    for is_lent in [true, false] {
        let mut scene = Scene::idle(100)?;
        scene.ids.iter().try_for_each(|&id| scene.anim.set_update_rate(id, UpdateRate::Never))?;
        let mut run = |seconds: std::ops::Range<u16>| {
            for second in seconds {
                let tween = Tween::to(Value::position(Vec3::X * f32::from(second)), 0.5);
                scene.ids.iter().try_for_each(|&id| scene.anim.play(id, tween).map(drop)).unwrap();
                scene.anim.advance(1.0).unwrap();
                if is_lent {
                    assert_eq!(scene.frame(&Serial).unwrap().written, 0);
                }
            }
        };
        run(0..64);
        assert_eq!(measure(|| run(64..664)).bytes_current, 0);
        scene.ids.iter().try_for_each(|&id| scene.anim.set_update_rate(id, UpdateRate::Every(1)))?;
        scene.frame(&Serial)?;
        assert!(scene.bodies.iter().all(|body| body.local.position.x == 663.0));
    }
    Ok(())
}

#[test]
fn memory_can_be_given_back() -> Fallible {
    const KEPT: usize = 1000;
    let rig = (1..16)
        .fold(Rig::builder().joint(Joint::new("root")), |rig, joint| rig.joint(Joint::new("link").parent(joint - 1)));
    let rig = rig.skin(Skin::new(0..16, [GlobalTransform::IDENTITY; 16])).build()?;
    let (mut anim, mut props) = (Animator::new(), vec![Transform::IDENTITY; 100_000]);
    let (mut ids, mut rigs) = (Vec::with_capacity(props.len()), Vec::with_capacity(10_000));
    let full = measure(|| {
        ids.extend(props.iter().map(|prop| anim.register(prop, Ownership::SHARED).unwrap()));
        rigs.extend((0..10_000).map(|_| anim.spawn(&rig).unwrap()));
        let subjects = ids.iter().map(|&id| Subject::from(id)).chain(rigs.iter().map(|&id| id.into()));
        for (index, subject) in subjects.enumerate() {
            anim.play(subject, Spin::new(Vec3::Y, 1.0 + index as f32 / 1e5)).unwrap();
        }
        anim.tick(0.25, &Serial).unwrap();
        anim.apply([Segment::new(&ids, &mut props[..])], &Serial).unwrap();
    });
    // Those that stay are scattered, so that no list can simply be cut short.
    let (gone, stays) = (ids[1], |index: usize| index % KEPT == KEPT - 1);
    let removed = measure(|| {
        ids.iter().enumerate().filter(|(index, _)| !stays(*index)).for_each(|(_, &id)| anim.forget(id).unwrap());
        rigs.iter().enumerate().filter(|(index, _)| !stays(*index)).for_each(|(_, &id)| anim.despawn(id).unwrap());
    });
    let mut untouched = anim.clone();
    let left = full.bytes_current + removed.bytes_current + measure(|| anim.shrink_to_fit()).bytes_current;
    assert!(left < full.bytes_current / 20, "{left} of {} bytes are left", full.bytes_current);
    anim.validate();

    let ids = Vec::from_iter(ids.into_iter().skip(KEPT - 1).step_by(KEPT));
    let [shrunk, expected] = [&mut anim, &mut untouched].map(|anim| {
        let mut props = Vec::from_iter(props.iter().copied().skip(KEPT - 1).step_by(KEPT));
        anim.tick(4.0, &Serial).unwrap();
        assert_eq!(anim.apply([Segment::new(&ids, &mut props[..])], &Serial).unwrap().written, 100);
        let kept = rigs.iter().skip(KEPT - 1).step_by(KEPT);
        (props, Vec::from_iter(kept.flat_map(|&id| anim.palette(id, 0).unwrap().to_vec())))
    });
    assert!(shrunk == expected);
    for _ in 0..KEPT {
        assert_ne!(anim.register(&Transform::IDENTITY, Ownership::SHARED)?, gone);
    }
    anim.validate();
    Ok(())
}

#[test]
fn solvers_and_overrides_do_not_allocate() -> Fallible {
    let bone = |parent, offset: [f32; 3]| Joint::new("").parent(parent).rest(Transform::from_position(offset));
    let leg = [bone(0, [0.1, 0.9, 0.0]), bone(1, [0.0, -0.4, 0.1]), bone(2, [0.0, -0.4, -0.1])];
    let tail = [0, 4, 5].map(|parent| bone(parent, [0.0, 0.1, -0.2]));
    let rig = leg.into_iter().chain(tail).fold(Rig::builder().joint(Body::PLAIN.joint("hips")), RigBuilder::joint);
    let (rig, mut anim, mut crowd) = (rig.build()?, Animator::new(), Vec::new());
    for _ in 0..20 {
        let (id, leg) = (anim.spawn(&rig)?, TwoBones::new(1, 2, 3));
        anim.play(id, Spin::new(Vec3::Y, 1.0))?;
        let mut solvers = anim.solvers(id)?;
        let ik = [solvers.add(leg)?, solvers.add(Aim::new(4, Vec3::Z))?, solvers.add(Chain::new(4, 6))?];
        let hair = solvers.add(SpringBones::new(4..7).collider(Collider::sphere(0, Vec3::ZERO, 0.3)))?;
        crowd.push((id, solvers.add(Feet::new(0, [leg]))?, ik, hair));
    }
    let mut frame = |number: u8| -> Fallible {
        let place = Transform::from_position(Vec3::X * f32::from(number) * 0.01);
        anim.advance(0.02)?;
        for &(id, feet, ik, hair) in &crowd {
            anim.set_placement(id, place)?;
            let mut solvers = anim.solvers(id)?;
            let ankle = solvers.ankle(feet, 0)?;
            solvers.set_ground(feet, 0, Ground::new(ankle.x - 0.2, Vec3::ONE))?;
            ik.iter().try_for_each(|&solver| solvers.set_goal(solver, Goal::at(ankle + 0.1)))?;
            solvers.set_spring(hair, None, SpringSettings::new().gravity(ankle))?;
            let mut joints = anim.joints(id)?;
            joints.set(5, JointOverride::world(place).weight(0.5))?;
            joints.set_float(0, 0, number.into())?;
            assert!(joints.world(6)?.is_finite() && joints.animated_velocity(6)?.angular.y > 0.9);
        }
        assert_eq!(anim.pose(&Serial).written, 20 * 7);
        Ok(())
    };
    (0..3).try_for_each(&mut frame)?;
    assert_eq!(measure(|| (3..20).try_for_each(&mut frame).unwrap()).count_total, 0);
    Ok(())
}

#[test]
fn steady_tick_of_state_machines_does_not_allocate() -> Fallible {
    let rig = Rig::builder().joint(Body::PLAIN.joint("root")).build()?;
    let stride = |seconds: f32| {
        let clip = Clip::builder().position(0, Curve::linear([(0.0, Vec3::ZERO), (seconds, Vec3::Z)])?);
        clip.sync_marker("L", 0.0)
            .sync_marker("R", seconds / 2.0)
            .marker("dust", 0.1)
            .build()?
            .split_root_motion(RootSplit::joint(0))
    };
    let gaits =
        BlendSpace::line("speed").point(1.0, &stride(1.0)?).point(2.0, &stride(0.5)?).point(4.0, &stride(0.25)?);
    let machine = StateMachine::builder().float("speed", 0.0).trigger("jump");
    let machine = machine.state("move", State::blend(&gaits.smoothing(0.1).build()?)).state("air", State::empty());
    let machine = machine.transition(Transition::to("air").on("jump").above("speed", 9.0)).build()?;
    let mut anim = Animator::new();
    let ids: Vec<_> = (0..20).map(|_| anim.spawn(&rig)).collect::<Result<_, _>>()?;
    for &id in &ids {
        anim.character(id)?.start(&machine)?;
        anim.character(id)?.follow_root_motion(true)?;
    }
    let mut run = || {
        for tick in 0..200 {
            for &id in &ids {
                let mut character = anim.character(id).unwrap();
                character.set("speed", f64::from(tick % 50) / 10.0).and(character.trigger("jump")).unwrap();
            }
            anim.tick(1.0 / 60.0, &Serial).unwrap();
        }
    };
    run();
    assert_eq!(measure(run).count_total, 0);
    assert!(anim.root_total(ids[0])?.travel()[2] > 10.0);
    Ok(())
}
