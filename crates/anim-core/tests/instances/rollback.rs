//! Going back to a clone, for a host that restores values of its own.

use anim_core::{Animator, Channels, Color, Ownership, Playable, Segment, Serial, Transform, Tween, UpdateRate, Value};

use crate::support::{Outcome, at, chain, rise, upload};

#[test]
fn replay_keeps_the_hosts_writes() -> Outcome {
    let (mut anim, mut walkers) = (Animator::new(), [(Transform::IDENTITY, Color::WHITE); 4]);
    let ids = walkers.iter().map(|walker| anim.register(walker, Ownership::SHARED)).collect::<Outcome<Vec<_>>>()?;
    for &id in &ids {
        anim.play(id, Tween::by(Value::position([0.0, 1.0, 0.0]), 3.0).ping_pong().looping())?;
        anim.play(id, Tween::by(Value::color([0.0, 1.0, 1.0, 1.0]), 32.0))?;
        anim.set_update_rate(id, UpdateRate::Every(4))?;
    }
    let run = |anim: &mut Animator, walkers: &mut [(Transform, Color)]| {
        (0..8).try_for_each(|_| {
            walkers.iter_mut().for_each(|walker| walker.0.position.x += 1.0);
            anim.advance(1.0)?;
            anim.apply([Segment::new(&ids, &mut *walkers)], &Serial).map(drop)
        })
    };
    run(&mut anim, &mut walkers)?;
    let (saved, saved_walkers) = (anim.clone(), walkers);
    run(&mut anim, &mut walkers)?;
    let first = walkers;

    // The colours are not restored, so the animator must write them.
    walkers.iter_mut().zip(saved_walkers).for_each(|(walker, saved)| walker.0 = saved.0);
    anim = saved;
    anim.resync_except([Segment::new(&ids, &mut walkers[..])], Channels::TRANSFORM)?;
    assert_eq!(walkers, saved_walkers);
    run(&mut anim, &mut walkers)?;
    assert_eq!((walkers, walkers.map(|walker| walker.0.position.x)), (first, [16.0; 4]));
    Ok(())
}

#[test]
fn unread_palettes_bring_a_copy_back_from_the_future() -> Outcome {
    let (mut anim, mut copy) = (Animator::new(), Vec::new());
    let id = anim.spawn(&chain(2)?)?;
    anim.tick(1.0, &Serial)?;
    upload(&mut anim, &mut copy);
    let saved = anim.clone();
    anim.play(id, rise()?)?;
    anim.tick(1.0, &Serial)?;
    upload(&mut anim, &mut copy);

    anim = saved;
    anim.resync_except(Segment::none(), Channels::ALL)?;
    anim.tick(1.0, &Serial)?;
    anim.tick(1.0, &Serial)?;
    upload(&mut anim, &mut copy);
    assert_eq!(copy, [at(0.0).into(); 2]);
    Ok(())
}

#[test]
fn restored_channels_show_their_bases_until_the_next_apply() -> Outcome {
    let (mut anim, mut icon) = (Animator::new(), (at(1.0), Color::WHITE));
    let id = anim.register(&icon, Ownership::SHARED)?;
    anim.play(id, Tween::by(Value::position([4.0, 0.0, 0.0]), 1.0))?;
    anim.play(id, Tween::by(Value::color([0.0, 1.0, 1.0, 1.0]), 1.0))?;
    anim.advance(0.5)?;
    for _ in 0..2 {
        anim.apply([Segment::one(&id, &mut icon)], &Serial)?;
        assert_eq!((icon.0.position.x, icon.1.r), (3.0, 0.5));
        anim.restore_channels([Segment::one(&id, &mut icon)], Channels::COLOR)?;
        assert_eq!((icon.0.position.x, icon.1.r), (3.0, 1.0));
    }
    Ok(())
}
