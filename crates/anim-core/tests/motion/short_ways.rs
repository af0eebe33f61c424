//! Tweens start and wrap by a short way, steps of a sequence replace each other by one, and whole transforms go to
//! the host in one piece. Nobody may notice any of that.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::random::{ease, pick};
use anim_testkit::{Body, Rng};

use crate::stage::Outcome;

/// Two pages and a part of a block.
const PROPS: usize = 131;

/// The bits of each body but for its colour, the kind, tag and count of each event, and the number of faults.
type Seen = (Vec<Vec<u32>>, Vec<(EventKind, u64, u64)>, usize);

struct Props {
    anim: Animator,
    clock: ClockId,
    rng: Rng,
    bodies: Vec<Body>,
    ids: Vec<TargetId>,
    layers: Vec<LayerId>,
    resynced: Vec<Vec<u32>>,
}

/// Mostly steps of one kind, which can take each other's place.
fn sequence(rng: &mut Rng) -> Motion {
    let (usual, mut sequence) = (rng.below(5), Sequence::new());
    for _ in 0..2 + rng.below(4) {
        let (from, to, time) = (Body::random(rng).local, Body::random(rng).local, rng.range(0.01, 0.2));
        let step = match if rng.chance(0.8) { usual } else { rng.below(5) } {
            0 => Tween::between(from, to, time),
            1 => Tween::to(to, time),
            2 => Tween::to(Value::position(to.position), time),
            3 => Tween::between(Value::position(from.position), Value::position(to.position), time),
            _ => Tween::by(Value::position(to.position), time),
        };
        sequence = sequence.then(step.ease(ease(rng)));
    }
    let motion = sequence.tag(rng.next_u64());
    let motion = if rng.chance(0.3) { motion.ping_pong() } else { motion };
    if rng.chance(0.3) { motion.repeat(2) } else { motion.looping() }
}

impl Props {
    /// If it is `hindered`, a colour layer and a colour slot keep every prop off the short ways.
    fn new(seed: u64, level: SimdLevel, hindered: bool) -> Outcome<Self> {
        let (mut anim, mut rng) = (Animator::new(), Rng::new(seed));
        anim.set_simd_level(level);
        let clock = anim.add_clock()?;
        anim.set_clock_speed(clock, 0.7)?;
        let bodies: Vec<_> = (0..PROPS).map(|_| Body::random(&mut rng)).collect();
        let ids = bodies.iter().map(|body| anim.register(body, Ownership::EXCLUSIVE)).collect::<Result<_, _>>()?;
        let mut props = Self { anim, clock, rng, bodies, ids, layers: Vec::new(), resynced: Vec::new() };
        for row in 0..PROPS {
            if hindered {
                let fade = Tween::between(Color::WHITE, Value::color([0.0; 4]), 1e6);
                props.anim.play(props.ids[row], fade)?;
                let slot = props.anim.register(&Color::WHITE, Ownership::EXCLUSIVE)?;
                props.anim.set_slots(props.ids[row], &[slot])?;
            }
            let layer = props.play(row)?;
            props.layers.push(layer);
        }
        Ok(props)
    }

    fn play(&mut self, row: usize) -> Outcome<LayerId> {
        let rng = &mut self.rng;
        if rng.chance(0.3) {
            return self.anim.play(self.ids[row], sequence(rng));
        }
        let (mut from, mut to) = (Body::random(rng).local, Body::random(rng).local);
        match rng.below(40) {
            0..4 => to.scale = from.scale,
            4..8 => to.rotation = from.rotation,
            // It moves, and the sum of its axes does not.
            8..12 => (from.position, to.position) = (Vec3::new(0.0, 0.0, 1.0), Vec3::new(1.0, -1.0, 1.0)),
            12..16 => to.position = from.position + Vec3::X * 1e-6,
            // An easing that overshoots takes this past the largest float.
            16 => (from.position.y, to.position.y) = (0.0, f32::MAX),
            _ => {}
        }
        let mut motion = Tween::between(from, to, rng.range(0.05, 0.6)).ease(ease(rng)).tag(rng.next_u64());
        if rng.chance(0.3) {
            motion = motion.ping_pong().phase(rng.range(0.0, 1.0));
        }
        if rng.chance(0.2) {
            motion = motion.clock(self.clock).delay(rng.range(0.0, 0.1));
        }
        let motion = if rng.chance(0.2) { motion.repeat(3) } else { motion.looping() };
        self.anim.play(self.ids[row], motion)
    }

    /// One call on one prop, or a move of its row.
    fn disturb(&mut self) -> Outcome {
        let (row, other) = (self.rng.below(PROPS), self.rng.below(PROPS));
        let (anim, id, layer, body) = (&mut self.anim, self.ids[row], self.layers[row], &mut self.bodies[row]);
        match self.rng.below(15) {
            _ if !anim.is_playing(layer) => self.layers[row] = self.play(row)?,
            0 => self.layers[row] = self.play(row)?,
            1 => anim.stop(layer)?,
            2 => anim.set_paused(layer, self.rng.chance(0.5))?,
            3 => anim.set_delta(id, &Delta::new().scale(pick(&mut self.rng, &[[1.0; 3], [2.0; 3]])))?,
            4 => drop(anim.play(id, Tween::by(Value::position(Vec3::X), 0.05))?),
            5 => anim.set_update_rate(id, UpdateRate::Every(1 + self.rng.below(2) as u16))?,
            6 => anim.rebase_positions([Segment::one(&id, body)])?,
            7 => anim.register_again(id, body, pick(&mut self.rng, &[Ownership::EXCLUSIVE, Ownership::SHARED]))?,
            8 => anim.seek(layer, self.rng.range(0.0, 0.05))?,
            9 => *anim = anim.clone(),
            10 => anim.set_weight(layer, pick(&mut self.rng, &[0.0, 0.5, 1.0, 1.0]))?,
            11 => anim.set_delta(id, &Delta::new().floats(&[(1, 0.5)]))?,
            12 => anim.set_base(id, body, Value::uniform_scale(3.0))?,
            _ => {
                self.bodies.swap(row, other);
                self.ids.swap(row, other);
                self.layers.swap(row, other);
            }
        }
        if self.rng.chance(0.3) {
            // A resync shows the last applied values of the channels that are driven.
            let mut body = Body { local: Transform::IDENTITY, ..self.bodies[row] };
            self.anim.resync([Segment::one(&self.ids[row], &mut body)])?;
            self.resynced.push(body.bits()[..10].to_vec());
        }
        Ok(())
    }

    /// Runs a tick, checks that just the channels with new bits were listed, and gives all that can be seen.
    fn tick(&mut self) -> Outcome<Seen> {
        for _ in 0..self.rng.below(3) {
            self.disturb()?;
            self.anim.validate();
        }
        let bits = |body: &Body| Body { color: Color::WHITE, ..*body }.bits();
        let before: Vec<_> = self.bodies.iter().map(bits).collect();
        self.anim.advance(pick(&mut self.rng, &[0.0, 1e-8, 1.0 / 60.0, 1.0 / 60.0, 1.0 / 60.0, 0.2]))?;
        let lent = pick(&mut self.rng, &[PROPS, PROPS, PROPS, 100]);
        let report = self.anim.apply([Segment::new(&self.ids[..lent], &mut self.bodies[..lent])], &Serial)?;
        self.anim.validate();
        let after: Vec<_> = self.bodies.iter().map(bits).collect();

        for (row, id) in self.ids.iter().enumerate() {
            let listed = self.anim.changes().find(|(other, _)| other == id).map_or(Channels::NONE, |(_, all)| all);
            for (channel, floats) in [(Channel::Position, 0..3), (Channel::Rotation, 3..7), (Channel::Scale, 7..10)] {
                let moved = before[row][floats.clone()] != after[row][floats];
                assert_eq!(listed.contains(channel), moved, "{channel:?} of row {row}");
            }
        }
        let listed = |(_, all): (_, Channels)| {
            [Channel::Position, Channel::Rotation, Channel::Scale, Channel::Color, Channel::Float(1)]
                .into_iter()
                .filter(move |&one| all.contains(one))
        };
        assert_eq!(report.written, self.anim.changes().flat_map(listed).count());
        let events = self.anim.events().iter().map(|event| (event.kind(), event.tag(), event.count()));
        Ok((after, events.collect(), report.faults))
    }
}

#[test]
fn short_ways_give_the_bits_the_writes_and_the_events_of_the_long_ones() -> Outcome {
    let (mut events, mut faults) = (0, 0);
    for (seed, level) in (0..12).zip(SimdLevel::available().into_iter().cycle()) {
        let (mut short, mut long) = (Props::new(seed, level, false)?, Props::new(seed, level, true)?);
        for tick in 0..200 {
            let seen = short.tick()?;
            assert!(seen == long.tick()?, "seed {seed}, tick {tick}");
            (events, faults) = (events + seen.1.len(), faults + seen.2);
        }
        assert!(short.resynced == long.resynced, "seed {seed}");
    }
    assert!(events > 10_000 && faults > 0, "{events} events and {faults} faults");
    Ok(())
}
