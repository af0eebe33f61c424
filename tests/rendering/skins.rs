//! Skins that are added to a living instance, and removed from it.

use anim_core::{Animator, Error, GlobalTransform, Joint, Rig, Serial, Skin, UpdateRate};
use anim_testkit::{Body, Rng, random};

use crate::support::{Outcome, at, bits, lift, place_of, play_random_stack, rise, skin_of};

#[test]
fn added_skin_is_valid_at_once_and_the_clip_plays_on() -> Outcome {
    let mut anim = Animator::new();
    let id = anim.spawn(&lift()?)?;
    anim.play(id, &rise()?)?;
    anim.instance_mut(id)?.keep_previous(true);
    anim.tick(1.0, &Serial)?;
    anim.tick(1.0, &Serial)?;
    let armour = anim.instance_mut(id)?.add_skin(&Skin::new([0], [at(3.0).into()]))?;
    assert_eq!((armour, place_of(anim.palette(id, 1)?)), (1, [3.0, 2.0, 0.0]));
    assert_eq!(place_of(anim.output(id)?.previous_palette(0)?), [0.0, 1.0, 1.0]);

    anim.tick(1.0, &Serial)?;
    assert_eq!(place_of(anim.palette(id, armour)?), [3.0, 3.0, 0.0]);
    anim.instance_mut(id)?.remove_skin(0)?;
    assert_eq!(place_of(anim.output(id)?.previous_palette(0)?), [3.0, 2.0, 0.0]);
    Ok(())
}

#[test]
fn skins_come_and_go_in_a_crowd_whose_uploads_stay_right() -> Outcome {
    let (rng, mut anim) = (&mut Rng::new(5), Animator::new());
    let rig = random::rig(rng, 10)?;
    let pieces: Vec<_> =
        (1..5).map(|len| Skin::new(0..len, (0..len).map(|_| Body::random(rng).local.into()))).collect();
    let ids = (0..12).map(|_| anim.spawn(&rig)).collect::<Result<Vec<_>, _>>()?;
    for &id in &ids {
        play_random_stack(rng, &mut anim, id)?;
        anim.set_update_rate(id, random::pick(rng, &[UpdateRate::Every(1), UpdateRate::Every(3), UpdateRate::Never]))?;
    }
    let (mut undressed, mut worn, mut uploaded) = (anim.clone(), vec![rig.skins().to_vec(); ids.len()], Vec::new());
    for _ in 0..200 {
        let wearer = rng.below(ids.len());
        if worn[wearer].is_empty() || rng.chance(0.5) {
            let piece = &pieces[rng.below(pieces.len())];
            assert_eq!(anim.instance_mut(ids[wearer])?.add_skin(piece)?, worn[wearer].len());
            worn[wearer].push(piece.clone());
        } else {
            let skin = rng.below(worn[wearer].len());
            anim.instance_mut(ids[wearer])?.remove_skin(skin)?;
            worn[wearer].remove(skin);
        }
        anim.validate();
        anim.tick(0.05, &Serial)?;
        undressed.tick(0.05, &Serial)?;
        uploaded.resize(anim.palettes().len(), GlobalTransform::IDENTITY);
        for (offset, matrices) in anim.changed_palettes() {
            uploaded[offset as usize / size_of::<GlobalTransform>()..][..matrices.len()].copy_from_slice(matrices);
        }
        for (&id, skins) in ids.iter().zip(&worn) {
            let joints = undressed.world_matrices(id)?;
            for (index, skin) in skins.iter().enumerate() {
                let entries = skin.joints().iter().zip(skin.inverse_binds());
                let expected: Vec<_> = entries.map(|(&joint, &bind)| joints[joint] * bind).collect();
                assert_eq!(bits(&uploaded[anim.palette_range(id, index)?]), bits(&expected));
            }
        }
    }
    Ok(())
}

#[test]
fn instances_in_the_same_armour_share_one_rig() -> Outcome {
    let (rig, mut anim) = (lift()?, Animator::new());
    let [first, second] = [anim.spawn(&rig)?, anim.spawn(&rig)?];
    anim.instance_mut(first)?.add_skin(&skin_of(0))?;
    anim.instance_mut(second)?.add_skin(&skin_of(0))?;
    assert!(std::ptr::eq(anim.rig(first)?.joints(), anim.rig(second)?.joints()));
    anim.instance_mut(first)?.remove_skin(1)?;
    assert!(std::ptr::eq(anim.rig(first)?.joints(), rig.joints()));
    Ok(())
}

#[test]
fn bad_skin_changes_nothing() -> Outcome {
    let mut anim = Animator::new();
    let id = anim.spawn(&lift()?)?;
    assert!(matches!(anim.instance_mut(id)?.add_skin(&skin_of(2)), Err(Error::NoSuchIndex { what: "joint", .. })));
    assert!(matches!(anim.instance_mut(id)?.add_skin(&Skin::new([0], [])), Err(Error::LengthMismatch { .. })));
    assert!(matches!(anim.instance_mut(id)?.remove_skin(1), Err(Error::NoSuchIndex { what: "skin", .. })));
    assert_eq!((anim.rig(id)?.skins().len(), anim.palette_range(id, 0)?), (1, 0..1));
    Ok(())
}

#[test]
fn skin_of_another_file_is_fitted_by_names() -> Outcome {
    let armour = Rig::builder().joint(Joint::new("cabin")).joint(Joint::new("cape")).build()?;
    assert_eq!(skin_of(0).rebind(&armour, &lift()?)?.joints(), [1]);
    assert!(skin_of(1).rebind(&armour, &lift()?).unwrap_err().to_string().contains("cape"));
    assert!(matches!(skin_of(2).rebind(&armour, &lift()?), Err(Error::NoSuchIndex { .. })));
    Ok(())
}
