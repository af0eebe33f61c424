//! On a lone target a tween or a spring starts by a short way, and may commit ahead of the apply. Nobody may notice,
//! whatever they do between the advance and the apply.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::random::{ease, pick};
use anim_testkit::{Body, Rng};

use crate::stage::Outcome;

const PROPS: usize = 6;

/// The bits of each body, the channels that were written to it, and the kind and the tag of each event.
type Seen = (Vec<Vec<u32>>, Vec<Channels>, Vec<(EventKind, u64)>);

struct Props {
    anim: Animator,
    rng: Rng,
    bodies: Vec<Body>,
    ids: Vec<TargetId>,
}

fn ownership(rng: &mut Rng) -> Ownership {
    Ownership::EXCLUSIVE.with(
        Channels::ALL,
        pick(rng, &[Policy::Adopt, Policy::Follow, Policy::Hold, Policy::Correct, Policy::Exclusive]),
    )
}

impl Props {
    /// If it is `hindered`, each prop has a colour slot, and so is not lone.
    fn new(seed: u64, hindered: bool) -> Outcome<Self> {
        let (mut anim, mut rng, mut ids) = (Animator::new(), Rng::new(seed), Vec::new());
        let bodies: Vec<_> = (0..PROPS).map(|_| Body::random(&mut rng)).collect();
        for body in &bodies {
            let id = anim.register(body, ownership(&mut rng))?;
            let slot = anim.register(&Color::WHITE, Ownership::EXCLUSIVE)?;
            anim.set_slots(id, &[slot][..hindered.into()])?;
            ids.push(id);
        }
        Ok(Self { anim, rng, bodies, ids })
    }

    fn motion(&mut self) -> Motion {
        let (rng, [first, last]) = (&mut self.rng.clone(), [(); 2].map(|()| Body::random(&mut self.rng)));
        let kind = rng.below(5);
        let value = |body: Body| match kind {
            0 | 1 => Value::position(body.local.position),
            2 => Value::rotation(body.local.rotation),
            3 => body.color.into(),
            _ => body.local.into(),
        };
        let seconds = pick(rng, &[0.0, 0.05, 0.1, 0.13]);
        let motion: Motion = match rng.below(8) {
            0 | 1 => Spring::to(value(last)).angular_frequency(120.0).into(),
            2 => Tween::between(value(first), value(last), seconds).into(),
            3 => Tween::from(value(last), seconds).at_end(End::Commit),
            4 => Tween::by(Value::position(Vec3::X), seconds).at_end(End::Commit),
            _ => Tween::to(value(last), seconds).ease(ease(rng)).into(),
        };
        let motion = match rng.below(12) {
            0 => motion.ping_pong(),
            1 => motion.speed(-1.0),
            2 => motion.weight(0.5),
            3 => motion.fade_in(0.12),
            4 | 5 => motion.delay(0.07),
            _ => motion,
        };
        motion.tag(rng.next_u64())
    }

    /// One call on one prop, or a write of the host's.
    fn disturb(&mut self) -> Outcome {
        let (row, motion, other) = (self.rng.below(PROPS), self.motion(), Body::random(&mut self.rng));
        let (anim, id, body) = (&mut self.anim, self.ids[row], &mut self.bodies[row]);
        match self.rng.below(24) {
            0..4 => *body = other,
            4 => body.local.position.x += 1.0,
            5 => anim.recache([Segment::one(&id, body)], Channels::TRANSFORM)?,
            6 => anim.rebase_positions([Segment::one(&id, body)])?,
            7 => anim.resync([Segment::one(&id, body)])?,
            8 => anim.set_base(id, body, Value::position(other.local.position))?,
            9 => anim.stop_and_restore(id, body)?,
            10 => anim.set_delta(id, &Delta::new().scale([2.0; 3]))?,
            11 => anim.set_update_rate(id, UpdateRate::Every(pick(&mut self.rng, &[1, 1, 3])))?,
            12 => anim.register_again(id, body, ownership(&mut self.rng))?,
            13 => *anim = Animator::load(&anim.save(&AssetTable::new())?, &AssetTable::new())?,
            _ => drop(anim.play(id, motion)?),
        }
        anim.validate();
        Ok(())
    }

    fn tick(&mut self) -> Outcome<Seen> {
        (0..self.rng.below(3)).try_for_each(|_| self.disturb())?;
        self.anim.advance(0.05)?;
        (0..self.rng.below(4)).try_for_each(|_| self.disturb())?;
        let lent = pick(&mut self.rng, &[PROPS, PROPS, PROPS, PROPS - 1]);
        self.anim.apply([Segment::new(&self.ids[..lent], &mut self.bodies[..lent])], &Serial)?;
        self.anim.validate();
        let written = |id| self.anim.changes().find(|(other, _)| other == id).map_or(Channels::NONE, |(_, all)| all);
        let events = self.anim.events().iter().map(|event| (event.kind(), event.tag()));
        Ok((self.bodies.iter().map(Body::bits).collect(), self.ids.iter().map(written).collect(), events.collect()))
    }
}

#[test]
fn a_lone_target_gets_the_bits_the_writes_and_the_events_of_any_other() -> Outcome {
    let mut finished = 0;
    for seed in 0..60 {
        let (mut short, mut long) = (Props::new(seed, false)?, Props::new(seed, true)?);
        for tick in 0..300 {
            let seen = short.tick()?;
            assert_eq!(seen, long.tick()?, "seed {seed}, tick {tick}");
            finished += seen.2.iter().filter(|(kind, _)| *kind == EventKind::Finished).count();
        }
    }
    assert!(finished > 5000, "{finished} layers have finished");
    Ok(())
}
