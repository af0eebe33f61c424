//! Reloads at random points of random play.

use std::sync::Arc;

use anim_core::{Channel, End, Ownership, Playable, Reload, Serial};
use anim_testkit::Rng;
use anim_testkit::random::{Cast, Repertoire, Role, Troupe, pick};

use crate::support::{DTS, ROLES};

#[test]
fn equal_clips_change_no_bit_and_no_event() {
    let mut replaced = 0;
    for (seed, role) in (0..60).zip(ROLES.into_iter().cycle()) {
        let repertoire = || Repertoire::new(&mut Rng::new(seed), if role == Role::Prop { 1 } else { 11 }).unwrap();
        let (own, mut troupe, mut rng) = (Arc::new(repertoire()), Troupe::new().unwrap(), Rng::new(seed));
        let actor = troupe.add(role, &own.rig, Ownership::SHARED).unwrap();
        troupe.cast(&actor, &own, seed);
        let (mut untouched, twin) = (troupe.clone(), repertoire());
        for _ in 0..60 {
            // There and back, since asking for a clip unless it is playing tells the two apart.
            for reload in [own.replaced_by(&twin), twin.replaced_by(&own)] {
                replaced += troupe.anim.reload(&reload).unwrap();
                troupe.anim.validate();
            }
            let dt = pick(&mut rng, &DTS);
            for troupe in [&mut troupe, &mut untouched] {
                troupe.act(0.7).and_then(|()| troupe.frame(dt, &Serial)).unwrap();
            }
            assert_eq!(troupe.bits(&actor), untouched.bits(&actor), "seed {seed}");
            assert_eq!(troupe.anim.events(), untouched.anim.events(), "seed {seed}");
        }
    }
    assert!(replaced > 1000, "{replaced}");
}

/// A spawned rig has one entry for a clip whatever joints that drives, so it needs none of the work that a bound one does.
/// No tweens play, since their level at a joint of a bound rig depends on which additive layers reach that joint.
#[test]
fn other_clips_show_the_same_on_a_bound_rig_as_on_a_spawned_one() {
    for seed in 0..100 {
        let (mut rng, mut troupe) = (Rng::new(seed), Troupe::new().unwrap());
        let own = Arc::new(Repertoire::new(&mut rng, 5).unwrap());
        let actors = [Role::Spawned, Role::Bound].map(|role| troupe.add(role, &own.rig, Ownership::EXCLUSIVE).unwrap());
        let group = own.group(&mut rng);
        let groups = [0, 1].map(|at| troupe.anim.add_layer_group(actors[at].subject, group.clone()).unwrap());
        let mut shown = own.clone();
        for frame in 0..40 {
            let (anim, clocks) = (&mut troupe.anim, &troupe.clocks);
            let motions = [own.mixing(&mut rng, clocks), own.one_shot(&mut rng, clocks), own.row_of_clips(&mut rng)];
            let (clip, call) = (motions[0].clone().at_end(End::Hold), rng.below(8));
            for (actor, group) in actors.iter().zip(groups) {
                match call {
                    0 => anim.cross_fade(actor.subject, clip.clone(), 0.6),
                    1 => anim.layer_group(group).unwrap().cross_fade(clip.clone(), 0.6),
                    2 => anim.layer_group(group).unwrap().play(motions[1].clone()),
                    3 => anim.play(actor.subject, motions[1].clone()),
                    4 => anim.play(actor.subject, motions[2].clone()),
                    _ => continue,
                }
                .unwrap();
            }
            if rng.chance(0.3) {
                let next = Arc::new(own.with_fewer_curves(&mut rng).unwrap());
                for reload in [shown.replaced_by(&next), own.replaced_by(&next)] {
                    troupe.anim.reload(&reload).unwrap();
                    troupe.anim.validate();
                }
                shown = next;
            }
            troupe.frame(pick(&mut rng, &DTS), &Serial).unwrap();
            troupe.anim.validate();
            for joint in 0..5 {
                let position =
                    |at: usize| troupe.anim.explain(actors[at].subject, joint, Channel::Position).unwrap().result;
                assert_eq!(position(0), position(1), "seed {seed}, frame {frame}, joint {joint}");
            }
        }
    }
}

fn reloads(seed: u64, mut reload: impl FnMut(&Cast, &mut Rng) -> Reload, mut check: impl FnMut(&Cast, &Cast)) {
    let (mut cast, mut rng) = (Cast::new(seed, &ROLES).unwrap(), Rng::new(seed));
    let mut untouched = cast.clone();
    for _ in 0..60 {
        let dt = pick(&mut rng, &DTS);
        cast.act().and(untouched.act()).unwrap();
        if rng.chance(0.4) {
            let reload = reload(&cast, &mut rng);
            cast.anim.reload(&reload).unwrap();
            cast.anim.validate();
        }
        cast.frame(dt, &Serial).and(untouched.frame(dt, &Serial)).unwrap();
        cast.anim.validate();
        check(&cast, &untouched);
    }
}

#[test]
fn equal_machines_change_no_bit_and_no_event() {
    for seed in 0..40 {
        let twin = Cast::new(seed, &ROLES).unwrap();
        reloads(
            seed,
            |cast, rng| if rng.chance(0.5) { cast.replaced_by(&twin) } else { twin.replaced_by(cast) },
            |cast, untouched| {
                assert_eq!((cast.bits(), cast.totals()), (untouched.bits(), untouched.totals()), "seed {seed}");
                assert_eq!(cast.log, untouched.log, "seed {seed}");
            },
        );
    }
}

#[test]
fn other_machines_keep_every_invariant_and_pair_their_windows() {
    let mut differ = 0;
    for seed in 0..60 {
        let other = Cast::new(seed + 1000, &ROLES).unwrap();
        reloads(
            seed,
            |cast, rng| if rng.chance(0.5) { cast.replaced_by(&other) } else { other.replaced_by(cast) },
            |cast, untouched| {
                differ += usize::from(cast.bits() != untouched.bits());
                assert!(cast.bits().unwrap().into_iter().all(|bits| f32::from_bits(bits).is_finite()), "seed {seed}");
                let count = |kind: &str| cast.log.iter().filter(|line| line.contains(kind)).count();
                assert!(count("Closed") <= count("Opened"), "seed {seed}");
                assert_eq!(count("Exited"), count("Entered"), "seed {seed}");
            },
        );
    }
    assert!(differ > 2000, "{differ}");
}
