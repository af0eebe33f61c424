//! Any calls in any order, with stale handles and extreme numbers. `ANIM_SEEDS` sets how many scripts run.

use anim_core::*;
use anim_testkit::random::{self, CHANNELS, Repertoire, pick};
use anim_testkit::{Body, Rng};

use crate::stage::{Outcome, ramp};

const JOINTS: [usize; 3] = [1, 3, 10];

/// An animator with its host, and every handle that it has ever given.
#[derive(Clone)]
struct World {
    anim: Animator,
    ids: Vec<TargetId>,
    bodies: Vec<Body>,
    /// Each with the index of its repertoire.
    instances: Vec<(InstanceId, usize)>,
    layers: Vec<LayerId>,
    groups: Vec<LayerGroupId>,
    clocks: Vec<ClockId>,
    signals: Vec<SignalId>,
}

struct Script<'a> {
    rng: Rng,
    repertoires: &'a [Repertoire],
    /// The chance that a number is extreme.
    wildness: f32,
}

/// Mostly one of the latest, which are the likeliest to be alive.
fn recent<T: Copy + Default>(rng: &mut Rng, all: &[T]) -> T {
    let from = if rng.chance(0.8) { all.len().saturating_sub(5) } else { 0 };
    if all.is_empty() { T::default() } else { pick(rng, &all[from..]) }
}

impl Script<'_> {
    fn either<T: Clone>(&mut self, usual: &[T], extreme: &[T]) -> T {
        let choices = if self.rng.chance(self.wildness) { extreme } else { usual };
        pick(&mut self.rng, choices)
    }

    fn seconds(&mut self) -> f64 {
        self.either(&[0.0, 0.016, 0.125, 0.25, 0.7, 3.0], &[1e-300, 1.5e-9, 1e-6, 4e3, 1e5, 1e9, 1e9, -1.0, f64::NAN])
    }

    fn speed(&mut self) -> f32 {
        self.either(&[0.0, 1.0, -1.0, 0.3, 2.7], &[1e6, -1e6, 1e-45, -1e-45, 1e-9, -1e-18, 1e-18, -0.0, f32::INFINITY])
    }

    fn number(&mut self) -> f32 {
        self.either(&[0.0, 0.5, 1.0, 1.5], &[f32::MAX, f32::MIN, 1e-45, 1e20, 1e6, 1e4, 1e-6, -1.0, f32::NAN])
    }

    fn value(&mut self) -> Value {
        let numbers @ [x, y, z, _] = [(); 4].map(|()| self.number());
        match self.rng.below(8) {
            0 => Value::Position([x, y, z]),
            1 => Value::Rotation(numbers),
            2 => Value::Scale([x, y, z]),
            3 => Value::Visibility(x > 0.5),
            4 => Value::Float(self.either(&[0, 1], &[2, 255, u16::MAX]), x),
            _ => Value::Color(numbers),
        }
    }

    fn ownership(&mut self) -> Ownership {
        let policy = pick(&mut self.rng, &[Policy::Hold, Policy::Correct, Policy::Adopt, Policy::Follow, Policy::Off]);
        let preset = pick(&mut self.rng, &[Ownership::SHARED, Ownership::EXCLUSIVE, Ownership::HUD]);
        preset.with(pick(&mut self.rng, &CHANNELS), policy)
    }

    fn part(&mut self) -> Motion {
        let (value, seconds, number) = (self.value(), self.seconds(), self.number());
        let axes = pick(&mut self.rng, &[Axes::X, Axes::Y | Axes::Z, Axes::ALPHA]);
        match self.rng.below(15) {
            10 => Tween::to(value, seconds).only(axes).into(),
            11 => Spring::to(value).only(axes).into(),
            12 => Flipbook::new(1, 0..=self.either(&[0, 7], &[0xFF_FFFF]), self.either(&[12.0], &[0.02, 1e4])).into(),
            13 => Tween::by(value, seconds).build_up(),
            14 => Spin::by([1.0, 0.0, 0.0], number, seconds).build_up(),
            0..=2 => Tween::to(value, seconds).ease(random::ease(&mut self.rng)).into(),
            3 => Tween::from(value, seconds).into(),
            4 => Tween::by(value, seconds).into(),
            5 => Spring::to(value).damping(self.either(&[0.5, 1.0], &[0.001, 100.0])).into(),
            6 => Spin::new([0.0, 1.0, 0.0], number).into(),
            7 => Spin::by([1.0, 0.0, 0.0], number, seconds).into(),
            8 => Wave::new(value, number).into(),
            _ => Shake::new(value, seconds).into(),
        }
    }

    fn options(&mut self, motion: Motion) -> Motion {
        (0..self.rng.below(4)).fold(motion, |motion, _| match self.rng.below(11) {
            10 => motion.hold_start(),
            9 => motion.fade_out_at_end(self.seconds()),
            0 => motion.looping(),
            1 => motion.ping_pong(),
            2 => motion.repeat(self.either(&[1, 3], &[0, 0x7FFF_FFFF, u32::MAX])),
            3 => motion.speed(self.speed()),
            4 => motion.delay(self.seconds()),
            5 => motion.weight(self.number()),
            6 => motion.phase(pick(&mut self.rng, &[0.0, 0.4, 1.0])),
            7 => motion.blend(pick(&mut self.rng, &[Blend::Mix, Blend::Override, Blend::Additive])),
            _ => motion.at_end(pick(&mut self.rng, &[End::Hold, End::Release, End::Commit])),
        })
    }

    /// Some of its steps are clips, and some are sequences down to a depth.
    fn sequence(&mut self, depth: usize) -> Motion {
        Motion::from((0..1 + self.rng.below(3)).fold(Sequence::new(), |steps, _| {
            let step = match self.rng.below(8) {
                0 | 1 if depth > 0 => self.sequence(depth - 1),
                2 => ramp(0.5, &[("start", 0.0), ("end", 0.5)]).expect("it is a clip").into(),
                _ => self.part(),
            };
            let step = if self.rng.chance(0.5) { self.options(step) } else { step };
            match self.rng.below(3) {
                0 => steps.with(step),
                1 => steps.wait(self.seconds()).then(step),
                _ => steps.then(step),
            }
        }))
    }

    fn motion(&mut self, world: &World, repertoire: usize) -> Motion {
        let (signal, mask) = (recent(&mut self.rng, &world.signals), SignalMask::from_bits(1));
        let motion = match self.rng.below(12) {
            0..=2 => self.repertoires[repertoire].motion(&mut self.rng, &world.clocks),
            3 | 4 => self.repertoires[repertoire].mixing(&mut self.rng, &world.clocks),
            5 => Lamp::tint(signal, mask, [self.number(); 4]).rate(self.number()).into(),
            6 => pick(&mut self.rng, &[Lamp::visibility(signal, mask), Lamp::float(signal, mask, 1, 0.0, 2.0)]).into(),
            7 | 8 => self.sequence(3),
            _ => self.part(),
        };
        let motion = if self.rng.chance(0.3) { motion.clock(recent(&mut self.rng, &world.clocks)) } else { motion };
        let motion = if self.rng.chance(0.1) { motion.fade_in(self.seconds()) } else { motion };
        if self.rng.chance(0.6) { self.options(motion) } else { motion }
    }

    /// Some different targets, most of them alive.
    fn targets(&mut self, world: &World, count: usize) -> Vec<TargetId> {
        let mut ids = if self.rng.chance(0.9) { world.anim.targets().collect() } else { world.ids.clone() };
        self.rng.shuffle(&mut ids);
        ids.truncate(count);
        ids
    }

    fn register(&mut self, world: &mut World) -> Outcome {
        let body = Body::random(&mut self.rng);
        world.ids.push(world.anim.register(&body, self.ownership())?);
        world.bodies.push(body);
        Ok(())
    }

    /// Adds, regroups or removes something.
    fn arrange(&mut self, world: &mut World) -> Outcome {
        let (row, repertoire) = (self.rng.below(world.ids.len()), self.rng.below(JOINTS.len()));
        let (id, rig) = (world.ids[row], &self.repertoires[repertoire].rig);
        let (instance, _) = recent(&mut self.rng, &world.instances);
        let (clock, signal) = (recent(&mut self.rng, &world.clocks), recent(&mut self.rng, &world.signals));
        let count = self.rng.below(5);
        let (joints, slots) = (self.targets(world, rig.joint_count()), self.targets(world, count));
        let anim = &mut world.anim;
        match self.rng.below(22) {
            0..=2 => self.register(world),
            3 => anim.spawn(rig).map(|id| world.instances.push((id, repertoire))),
            4 | 5 => anim.bind(rig, &joints).map(|id| world.instances.push((id, repertoire))),
            6 => anim.despawn(instance),
            7 => anim.forget(id),
            8 => anim.unregister(id, &mut world.bodies[row]),
            9..=14 => anim.set_slots(id, &slots),
            15 => anim.add_clock().map(|id| world.clocks.push(id)),
            16 => anim.remove_clock(clock),
            17 => anim.set_clock_speed(clock, self.speed()),
            18 => anim.set_clock_paused(clock, self.rng.chance(0.3)),
            19 => {
                let clip = SignalClip::timed([1, 2].map(|bits| (SignalMask::from_bits(bits), self.seconds())))?;
                let signal = Signal::new(&clip).period(self.seconds()).phase(0.5).clock(clock);
                anim.add_signal(signal).map(|id| world.signals.push(id))
            }
            20 if self.rng.chance(0.4) => anim.remove_signal(signal),
            _ => anim.force_signal(signal, self.rng.chance(0.5).then_some(SignalMask::from_bits(1))),
        }
    }

    /// Plays or steers a layer.
    fn steer(&mut self, world: &mut World) -> Outcome {
        let (instance, repertoire) = recent(&mut self.rng, &world.instances);
        let prop = (Subject::from(pick(&mut self.rng, &world.ids)), 0);
        let (subject, repertoire) = pick(&mut self.rng, &[prop, (instance.into(), repertoire)]);
        let (motion, layer) = (self.motion(world, repertoire), recent(&mut self.rng, &world.layers));
        let anim = &mut world.anim;
        let group = recent(&mut self.rng, &world.groups);
        match self.rng.below(40) {
            30 | 31 => {
                let group = self.repertoires[repertoire].group(&mut self.rng).weight(self.number());
                anim.add_layer_group(subject, group).map(|id| world.groups.push(id))
            }
            32..=34 => anim.layer_group(group)?.play(motion).map(|id| world.layers.push(id)),
            35 | 36 => anim.layer_group(group)?.cross_fade(motion, self.seconds()).map(|id| world.layers.push(id)),
            37 => anim.layer_group(group)?.set_weight(self.number()),
            38 => anim.layer_group(group)?.fade_out_all(self.seconds()),
            39 => anim.layer_group(group).map(LayerGroupMut::remove),
            0 => anim.stop(layer),
            1 => anim.stop_all(subject),
            2 => anim.fade_out(layer, self.seconds()),
            3 => anim.set_weight(layer, self.number()),
            4 | 5 => anim.set_speed(layer, self.speed()),
            6 => anim.set_paused(layer, self.rng.chance(0.5)),
            7 | 8 => anim.seek(layer, self.seconds() * pick(&mut self.rng, &[1.0, 1.0, -1.0])),
            9 => {
                let rate = UpdateRate::Every(self.either(&[1, 3], &[0, u16::MAX]));
                anim.set_update_rate(subject, pick(&mut self.rng, &[rate, rate, UpdateRate::Never]))
            }
            10 => anim.layer_time(layer).and(anim.masked_channels(layer)).map(drop),
            11 => {
                let channel = self.either(&CHANNELS, &[Channel::Float(2), Channel::Float(u16::MAX)]);
                anim.explain(subject, self.rng.below(2), channel).map(drop)
            }
            17 => {
                let mut state = anim.layer_state(layer)?;
                (state.position, state.taken) = (pick(&mut self.rng, &[state.position, -2e9, 2e9]), None);
                anim.play(subject, motion.resume(&state)).map(|id| world.layers.push(id))
            }
            12 => anim.set_placement(instance, Transform::from_scale([self.number(); 3])),
            13..=16 => anim.cross_fade(subject, motion, self.seconds()).map(|id| world.layers.push(id)),
            _ => anim.play(subject, motion).map(|id| world.layers.push(id)),
        }
    }

    /// Does something with the host's values, or runs a part of a frame.
    fn lend(&mut self, world: &mut World) -> Outcome {
        let World { anim, ids, bodies, .. } = world;
        let (row, other) = (self.rng.below(ids.len()), self.rng.below(ids.len()));
        let (id, body) = (ids[row], &mut bodies[row]);
        match self.rng.below(30) {
            0 => anim.register_again(id, body, self.ownership()),
            1 => anim.sync_channels(id, body, self.ownership()),
            2 => anim.set_base(id, body, self.value()),
            3 => anim.reset([Segment::one(&id, body)]),
            4 => anim.recache([Segment::one(&id, body)], Channels::ALL),
            5 => anim.rebase_positions([Segment::one(&id, body)]),
            6 => anim.set_delta(id, &Delta::new().tint([self.number(); 4], self.number()).angle(self.number())),
            7 => anim.set_delta(id, &Delta::new().offset([self.number(); 3]).scale([self.number(); 3])),
            8 | 9 => {
                *body = Body::random(&mut self.rng);
                ids.swap(row, other);
                bodies.swap(row, other);
                Ok(())
            }
            10 | 11 => {
                let ((first, second), (front, back)) = (ids.split_at(row), bodies.split_at_mut(row));
                anim.apply_serial([Segment::new(second, back), Segment::new(first, front)]).map(drop)
            }
            12 => anim.apply([Segment::new(&ids[row..], &mut bodies[row..])], &Serial).map(drop),
            13..=16 => anim.advance(self.seconds()),
            _ => {
                anim.tick(self.seconds(), &Serial)?;
                anim.apply([Segment::new(&ids[..], &mut bodies[..])], &Serial).map(drop)
            }
        }
    }
}

impl World {
    fn subjects(&self) -> Vec<Subject> {
        let instances = self.instances.iter().map(|&(id, _)| Subject::from(id));
        instances.chain(self.anim.targets().map(Subject::from)).filter(|&id| self.anim.contains(id)).collect()
    }

    fn check(&self) -> Outcome {
        let anim = &self.anim;
        let mut numbers: Vec<f32> = self.bodies.iter().flat_map(Body::bits).map(f32::from_bits).collect();
        numbers.extend(anim.palettes().iter().flat_map(|matrix| matrix.to_rows()).flatten());
        for &(id, _) in &self.instances {
            for (joint, matrix) in anim.world_matrices(id).unwrap_or_default().iter().enumerate() {
                numbers.extend(matrix.to_rows().as_flattened());
                numbers.extend(anim.joint_color(id, joint)?.to_array());
                numbers.extend(anim.joint_floats(id, joint)?);
            }
        }
        assert!(numbers.iter().all(|number| number.is_finite()), "a value is not finite");
        let listed = self.subjects().into_iter().map(|subject| anim.layers(subject).map(|layers| layers.len()));
        assert_eq!(listed.sum::<Outcome<usize>>()?, anim.layer_count());
        assert!(anim.changes().all(|(id, _)| anim.contains(id)));
        Ok(())
    }

    /// Stops every layer, or else removes all that they play on. Either frees every clock.
    fn tear_down(mut self, by_stopping: bool) -> Outcome {
        for subject in self.subjects() {
            match subject {
                _ if by_stopping => self.anim.stop_all(subject)?,
                Subject::Instance(id) => self.anim.despawn(id)?,
                _ => self.anim.clear(Segment::none())?,
            }
        }
        assert_eq!(self.anim.layer_count(), 0);
        for &signal in &self.signals {
            assert_eq!(self.anim.signal_mask(signal).is_ok(), self.anim.remove_signal(signal).is_ok());
        }
        for &clock in &self.clocks[1..] {
            assert_eq!(self.anim.clock_time(clock).is_ok(), self.anim.remove_clock(clock).is_ok(), "a clock is held");
        }
        self.anim.tick(0.0, &Serial)?;
        self.anim.apply([Segment::new(&self.ids, &mut self.bodies[..])], &Serial)?;
        self.check()
    }
}

/// Gives the number of layers that were played.
fn run(seed: u64, repertoires: &[Repertoire]) -> Outcome<usize> {
    let mut script = Script { rng: Rng::new(seed), repertoires, wildness: [0.0, 0.05, 0.3, 0.6][seed as usize % 4] };
    let anim = Animator::new();
    let clocks = vec![anim.main_clock()];
    let mut world = World {
        anim,
        clocks,
        ids: vec![],
        bodies: vec![],
        instances: vec![],
        layers: vec![],
        groups: vec![],
        signals: vec![],
    };
    (0..pick(&mut script.rng, &[2, 4, 12, 12, 70])).try_for_each(|_| script.register(&mut world))?;
    let (mut snapshot, mut played) = (world.clone(), 0);
    for call in 0..400 {
        let (before, known) = (world.anim.layer_count(), world.layers.len());
        let outcome = match script.rng.below(200) {
            0 => {
                (world, snapshot) = (snapshot, world);
                let alive = |&id: &TargetId| if world.anim.contains(id) { id } else { TargetId::default() };
                let ids: Vec<_> = world.ids.iter().map(alive).collect();
                world.anim.resync([Segment::new(&ids, &mut world.bodies[..])])
            }
            1 | 2 => {
                snapshot = world.clone();
                Ok(())
            }
            3..40 => script.arrange(&mut world),
            40..140 => script.steer(&mut world),
            _ => script.lend(&mut world),
        };
        assert!(outcome.is_ok() || world.anim.layer_count() == before, "{outcome:?} has changed the layers");
        played += usize::from(world.layers.len() == known + 1);
        world.anim.validate();
        if call % 4 == 0 {
            world.check()?;
        }
    }
    world.clone().tear_down(false)?;
    world.tear_down(true)?;
    Ok(played)
}

#[test]
fn any_calls_leave_finite_values_and_nothing_behind() -> Outcome {
    let seeds: u64 = std::env::var("ANIM_SEEDS").map_or(100, |count| count.parse().expect("ANIM_SEEDS is a number"));
    let mut rng = Rng::new(0);
    let repertoires = JOINTS.iter().map(|&joints| Repertoire::new(&mut rng, joints)).collect::<Outcome<Vec<_>>>()?;
    let (mut failures, mut played) = (Vec::new(), 0);
    for seed in 0..seeds {
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(seed, &repertoires))) {
            Ok(count) => played += count? as u64,
            Err(_) => failures.push(seed),
        }
    }
    assert!(failures.is_empty(), "these seeds fail: {failures:?}");
    assert!(played > 20 * seeds, "only {played} layers were played");
    Ok(())
}
