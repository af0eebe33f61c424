//! Rows that the host leaves in place are not moved.

use anim_core::{Animator, Ownership, Segment, Serial, Spin, TargetId, Transform};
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
