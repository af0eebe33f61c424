//! Rows that the host leaves in place are not moved.

use anim_core::{Animator, Channels, Ownership, Segment, Serial, Spin, TargetId, Transform, Value};
use anim_testkit::{Fallible, Rng};

#[test]
fn lists_that_are_lent_apart_settle_after_any_change() -> Fallible {
    let mut rng = Rng::new(1);
    for _ in 0..40 {
        let (mut anim, mut lists) = (Animator::new(), [const { Vec::<TargetId>::new() }; 3]);
        for _ in 0..6 {
            let (list, count) = (rng.below(3), [1, 30, 600][rng.below(3)]);
            let kept = lists[list].len().saturating_sub(count);
            match rng.below(4) {
                0 => lists[list].drain(kept..).try_for_each(|id| anim.forget(id))?,
                1 => lists[list].splice(..count.min(kept), []).try_for_each(|id| anim.forget(id))?,
                _ => {
                    for _ in 0..count {
                        let id = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
                        anim.play(id, Spin::new([0.0, 1.0, 0.0], 1.0))?;
                        lists[list].push(id);
                    }
                }
            }
            let mut frame = || -> Fallible<usize> {
                for ids in &lists {
                    anim.apply([Segment::new(ids, &mut vec![Transform::IDENTITY; ids.len()][..])], &Serial)?;
                }
                anim.validate();
                Ok(anim.take_moved_rows())
            };
            assert_eq!([frame()?, frame()?, frame()?][2], 0);
        }
    }
    Ok(())
}

#[test]
fn new_target_goes_straight_to_the_end_of_a_list() -> Fallible {
    let (mut anim, mut ids, mut values) = (Animator::new(), Vec::new(), Vec::new());
    for round in 0..20 {
        let mut new = vec![Transform::IDENTITY; 100];
        new[round].position.x = f32::NAN;
        let mut added = anim.register_each(&new, Ownership::SHARED);
        assert!(added.remove(round).is_err());
        ids.extend(added.into_iter().collect::<Result<Vec<_>, _>>()?);
        values.resize(ids.len(), Transform::IDENTITY);
        anim.apply([Segment::new(&ids, &mut values[..])], &Serial)?;
        assert_eq!(anim.take_moved_rows(), 0);

        // Where the host fills a gap with its last row, so do we.
        anim.forget(ids.swap_remove(round))?;
        anim.apply([Segment::new(&ids, &mut values[1..])], &Serial)?;
        assert_eq!(anim.take_moved_rows(), 1);
    }
    Ok(())
}

#[test]
fn changes_last_until_they_are_read_wherever_their_rows_go() -> Fallible {
    let (mut anim, mut values) = (Animator::new(), vec![Transform::IDENTITY; 600]);
    let mut ids = anim.register_each(&values, Ownership::SHARED).into_iter().collect::<Result<Vec<_>, _>>()?;
    let (moved, scaled, gone) = (ids[0], ids[300], ids[599]);
    anim.set_base(moved, &values[0], Value::position([1.0; 3]))?;
    anim.set_base(gone, &values[599], Value::position([1.0; 3]))?;
    anim.apply([Segment::new(&ids, &mut values[..])], &Serial)?;

    anim.set_base(scaled, &values[300], Value::uniform_scale(2.0))?;
    anim.forget(gone)?;
    ids[599] = anim.register(&values[599], Ownership::SHARED)?;
    ids.reverse();
    values.reverse();
    for _ in 0..3 {
        anim.apply([Segment::new(&ids, &mut values[..])], &Serial)?;
    }
    assert_eq!(anim.changes().count(), 0);
    assert_eq!(Vec::from_iter(anim.unread_changes()), [(scaled, Channels::SCALE), (moved, Channels::POSITION)]);
    anim.mark_changes_read();
    assert_eq!(anim.unread_changes().count(), 0);
    Ok(())
}
