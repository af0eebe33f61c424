//! What a reload has changed can be saved, and goes on the same after a load.

use std::sync::Arc;

use anim_core::{Animator, AssetTable, Clip, Error, Ownership, Reload, Serial, State, StateMachine};
use anim_testkit::random::{Cast, Repertoire, Role, Troupe, pick};
use anim_testkit::{Fallible, Rng};

use crate::support::{DTS, ROLES, built, ramp, stage, x_after};

fn save_and_load(anim: &mut Animator, table: &AssetTable) -> Fallible {
    *anim = Animator::load(&anim.save(table)?, table)?;
    anim.validate();
    Ok(())
}

#[test]
fn machine_with_a_reloaded_clip_is_saved_by_its_old_or_its_new_version() -> Fallible {
    let machine_of = |clip: &Clip| StateMachine::builder().state("slide", State::looping(clip)).build();
    let table_of = |machine: &StateMachine| {
        let mut table = AssetTable::new();
        table.add_machine("door", machine).map(|()| table)
    };
    let (old, new) = (built(ramp(1.0, 1.0)), built(ramp(2.0, 8.0)));
    let (machine, (mut troupe, actor)) = (machine_of(&old)?, stage(Role::Prop));
    troupe.anim.character(actor.subject)?.start(&machine)?;
    x_after(&mut troupe, &actor, 0, 0.25);
    troupe.anim.reload(&Reload::new().clip(&old, &new))?;

    let mut with_old = table_of(&machine)?;
    assert!(matches!(troupe.anim.save(&with_old), Err(Error::UnlistedAsset { what: "clip", .. })));
    let refused = troupe.anim.save(&table_of(&machine_of(&old)?).and_then(|mut table| {
        table.add_clip("slide", &new)?;
        Ok(table)
    })?);
    assert!(matches!(refused, Err(Error::UnlistedAsset { what: "state machine", .. })));
    with_old.add_clip("slide", &new)?;
    // The second pair is a process that starts after the edit, and builds everything afresh.
    let tables = [
        (with_old.clone(), with_old),
        (table_of(&machine_of(&new)?)?, table_of(&machine_of(&built(ramp(2.0, 8.0)))?)?),
    ];
    for (saving, loading) in tables {
        let mut troupe = troupe.clone();
        troupe.anim = Animator::load(&troupe.anim.save(&saving)?, &loading)?;
        save_and_load(&mut troupe.anim, &loading)?;
        // A quarter of the way before the reload, and another in half a second.
        assert_eq!(x_after(&mut troupe, &actor, 0, 0.5), 4.0);
    }
    Ok(())
}

#[test]
fn layers_with_other_clips_go_on_the_same_after_a_load() -> Fallible {
    for (seed, role) in (0..45).zip(ROLES.into_iter().cycle()) {
        let (mut rng, mut original, mut table) = (Rng::new(seed), Troupe::new()?, AssetTable::new());
        let own = Arc::new(Repertoire::new(&mut rng, if role == Role::Prop { 1 } else { 5 })?);
        let next = own.with_fewer_curves(&mut rng)?;
        own.add_to(&mut table, "old")?;
        next.add_to(&mut table, "new")?;
        let actor = original.add(role, &own.rig, Ownership::SHARED)?;
        original.cast(&actor, &own, seed);
        let mut copy = original.clone();
        for step in 0..50 {
            let (dt, reload) = (pick(&mut rng, &DTS), [own.replaced_by(&next), next.replaced_by(&own)]);
            let reload = &reload[rng.below(2)];
            for troupe in [&mut original, &mut copy] {
                troupe.act(0.7)?;
                troupe.anim.reload(reload)?;
            }
            save_and_load(&mut copy.anim, &table).map_err(|error| format!("seed {seed}, step {step}: {error}"))?;
            original.frame(dt, &Serial).and(copy.frame(dt, &Serial))?;
            assert_eq!(copy.bits(&actor)?, original.bits(&actor)?, "seed {seed}, step {step}");
            assert_eq!(copy.anim.events(), original.anim.events(), "seed {seed}, step {step}");
        }
    }
    Ok(())
}

#[test]
fn other_machines_go_on_the_same_after_a_load() -> Fallible {
    for seed in 0..45 {
        let (mut original, other, mut rng) =
            (Cast::new(seed, &ROLES)?, Cast::new(seed + 1000, &ROLES)?, Rng::new(seed));
        let (mut copy, mut table) = (original.clone(), original.table()?);
        other.add_to(&mut table, "other")?;
        for step in 0..50 {
            let (dt, place) = (pick(&mut rng, &DTS), format!("seed {seed}, step {step}"));
            let reloads = [original.replaced_by(&other), other.replaced_by(&original), Reload::new()];
            let reload = &reloads[rng.below(3)];
            for cast in [&mut original, &mut copy] {
                cast.act()?;
                cast.anim.reload(reload)?;
            }
            save_and_load(&mut copy.anim, &table).map_err(|error| format!("{place}: {error}"))?;
            original.frame(dt, &Serial).and(copy.frame(dt, &Serial))?;
            assert_eq!((copy.bits()?, copy.totals()?), (original.bits()?, original.totals()?), "{place}");
            assert_eq!(copy.anim.events(), original.anim.events(), "{place}");
        }
    }
    Ok(())
}
