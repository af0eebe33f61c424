//! The committed save of format 1. It is never written again: if this fails, the change has broken old saves.

use anim_core::*;
use anim_testkit::Fallible;

use crate::scene::{Assets, Game};

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?} is not {expected:?}");
}

#[test]
fn first_format_still_opens() -> Fallible {
    let (assets, bytes) = (Assets::new()?, include_bytes!("format-1.save"));
    assert_eq!(bytes[..12], *b"ANIMSAVE\x01\0\0\0");
    // As in any later release, whose builders may round otherwise.
    let mut game = Game::load(bytes, &assets.table, LoadOptions::new().accept_changed_values())?;
    game.anim.validate();
    let [walker, dancer, distant] = game.heroes;
    assert_eq!((game.anim.clock_time(game.anim.main_clock())?, game.anim.clock_time(game.clock)?), (0.5, 0.25));
    assert_eq!((game.anim.target_count(), game.anim.instance_count()), (19, 5));
    assert_eq!((game.anim.layer_time(game.door)?, game.anim.layer_state(game.door)?.tag), (0.5, 7));
    assert_eq!(game.anim.signal_mask(game.signal)?, SignalMask::from_bits(2));
    assert_eq!(game.anim.machine_state(game.machine)?, "move");
    assert_eq!(game.anim.character(walker)?.get("speed")?, 2.5);
    assert_eq!(game.anim.solvers(dancer)?.weight(game.aim)?, 1.0);
    assert!(
        game.anim
            .events()
            .iter()
            .any(|event| event.kind() == EventKind::Finished && event.subject() == game.ids[4].into())
    );
    let output = game.anim.output(distant)?;
    let dropped = output.lod().map(|lod| Vec::from_iter((0..9).filter(|&joint| !lod.keeps(joint))));
    assert_eq!((dropped, output.palette(1)?.len()), (Some(vec![1, 2, 3]), 1));
    assert_eq!(output.joint_color(5)?.to_array(), [1.0, 0.0, 0.0, 1.0]);

    game.frame(0.5)?;
    let prop = |index: usize| game.props[index].0;
    // Half way to 4, the second step half way from 1 to 4, and a lamp that has been rising for 7/8 s.
    assert_near(&[prop(0)[1], prop(2)[0], prop(3)[15]], &[2.0, 2.5, 8.75]);
    // The reloaded clip of the hatch is the square of the time.
    assert_near(&prop(3)[..3], &[0.0, 1.0, 0.0]);
    // A critically damped spring has come 1 - (1 + wt) e^-wt of its way.
    assert_near(&prop(1)[..3], &[1.0, 2.0, 3.0].map(|goal| goal * (1.0 - 4.0 * (-3.0_f32).exp())));
    // The waiting commit, and the pending tint through a nested group whose alpha is half way to 0.
    assert_near(&prop(4)[7..10], &[3.0; 3]);
    assert_near(&prop(7)[10..14], &[0.5, 0.25, 1.0, 0.5]);
    // Three quarters through the fade from 4 along X to 1.25 squared along Y.
    assert_near(&prop(9)[..3], &[1.0, 0.75 * 1.5625, 0.0]);
    assert_eq!(game.anim.machine_state(game.machine)?, "wave");
    assert!(game.anim.events().iter().any(|event| (event.kind(), event.tag()) == (EventKind::Interrupted, 9)));

    // The rest plays on as a game of today does, but for roundings.
    let mut today = Game::new(&assets)?;
    today.frame(0.5)?;
    for _ in 0..12 {
        game.props.iter().zip(&today.props).for_each(|(old, new)| assert_near(&old.0, &new.0));
        for (old, new) in game.heroes.into_iter().zip(today.heroes) {
            let matrices = game.anim.world_matrices(old)?.iter().zip(today.anim.world_matrices(new)?);
            matrices.for_each(|(old, new)| assert_near(old.to_rows().as_flattened(), new.to_rows().as_flattened()));
        }
        game.frame(0.25).and(today.frame(0.25))?;
    }
    Ok(())
}
