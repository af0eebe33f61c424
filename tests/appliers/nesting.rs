//! Tints of a slot and of the groups round it multiply.

use anim_core::{Color, Delta, End, Error, Ownership, Playable, Sequence, Tween};
use anim_testkit::Rng;

use crate::support::{Many, RED, Spy, WHITE, dim, grey};

const HALF_CLEAR: [f32; 4] = [1.0, 1.0, 1.0, 0.5];

fn whites(count: usize) -> Many {
    Many::of(vec![Spy::colored(WHITE); count], Ownership::HUD)
}

#[test]
fn own_tint_and_group_tint_multiply() {
    for order in [[0, 1], [1, 0]] {
        let mut many = whites(2);
        many.set_slots(0, &[1]);
        order.into_iter().for_each(|target| many.set_delta(target, Delta::new().tint([HALF_CLEAR, RED][target], 1.0)));
        many.apply();
        assert_eq!([many.hosts[0].live.color, many.hosts[1].live.color], [HALF_CLEAR, [1.0, 0.0, 0.0, 0.5]]);
    }
}

#[test]
fn nested_groups_can_multiply() {
    let (panel, button, label) = (0, 1, 2);
    let drives: [fn(&mut Many, usize, [f32; 4]); 3] = [
        |many, group, tint| many.set_delta(group, Delta::new().tint(tint, 1.0)),
        |many, group, tint| _ = many.anim.play(many.ids[group], Tween::by(Color::from(tint), 0.0).at_end(End::Hold)),
        |many, group, tint| {
            let steps = Sequence::new().then(Tween::by(Color::from(tint), 0.0).at_end(End::Hold)).wait(9.0);
            many.anim.play(many.ids[group], steps).unwrap();
        },
    ];
    let mut rng = Rng::new(1);
    for round in 0..180 {
        let (mut many, mut calls) = (whites(3), [0, 1, 2, 3, 4]);
        rng.shuffle(&mut calls);
        for call in calls {
            match call {
                0 => many.set_slots(panel, &[button]),
                1 => many.set_slots(button, &[label]),
                2 => many.anim.set_nested(many.ids[button], true).unwrap(),
                3 => drives[round % 3](&mut many, panel, HALF_CLEAR),
                _ => drives[round / 3 % 3](&mut many, button, RED),
            }
            many.anim.validate();
        }
        let (mut flat, mut parted) = (many.clone(), many.clone());
        many.apply();
        assert_eq!(many.hosts[label].live.color, [1.0, 0.0, 0.0, 0.5], "{calls:?}");

        flat.anim.set_nested(flat.ids[button], false).unwrap();
        parted.set_slots(panel, &[]);
        for mut many in [flat, parted] {
            many.anim.validate();
            many.apply();
            assert_eq!(many.hosts[label].live.color, RED, "{calls:?}");
        }
    }
}

/// Each target's red is the product of the tints of the groups that a walk outward from it meets.
#[test]
fn random_nests_match_a_walk_over_their_links() {
    const COUNT: usize = 7;
    let (mut rng, mut many, mut refused) = (Rng::new(2), whites(COUNT), 0);
    let (mut roots, mut nested, mut layers) = ([None; COUNT], [false; COUNT], [None; COUNT]);
    let reaching = |roots: &[Option<usize>; COUNT], nested: &[bool; COUNT], slot: usize| {
        Vec::from_iter(std::iter::successors(roots[slot], |&group| roots[group].filter(|_| nested[group])).take(COUNT))
    };
    for _ in 0..3000 {
        let mut tints = [1.0; COUNT];
        for _ in 0..3 {
            let (group, mut new_roots, mut new_nested) = (rng.below(COUNT), roots, nested);
            let outcome = match rng.below(4) {
                0 => {
                    let slots = Vec::from_iter((0..COUNT).filter(|&slot| slot != group && rng.chance(0.25)));
                    for (slot, root) in new_roots.iter_mut().enumerate() {
                        *root = if slots.contains(&slot) { Some(group) } else { root.filter(|&root| root != group) };
                    }
                    many.anim.set_slots(many.ids[group], &Vec::from_iter(slots.iter().map(|&slot| many.ids[slot])))
                }
                1 => {
                    new_nested[group] = rng.chance(0.7);
                    many.anim.set_nested(many.ids[group], new_nested[group])
                }
                2 => {
                    tints[group] = 0.5;
                    many.anim.set_delta(many.ids[group], &dim(0.5))
                }
                _ => match layers[group].take() {
                    Some(layer) => many.anim.stop(layer),
                    None => {
                        let hold = Tween::by(Color::from(grey(3.0)), 0.0).at_end(End::Hold);
                        many.anim.play(many.ids[group], hold).map(|layer| layers[group] = Some(layer))
                    }
                },
            };
            if (0..COUNT).any(|slot| reaching(&new_roots, &new_nested, slot).contains(&slot)) {
                assert!(matches!(outcome, Err(Error::Misfit { .. })));
                refused += 1;
            } else {
                assert_eq!(outcome, Ok(()));
                (roots, nested) = (new_roots, new_nested);
            }
            many.anim.validate();
        }
        let factor = |target: usize| tints[target] * if layers[target].is_some() { 3.0 } else { 1.0 };
        let red = |slot| reaching(&roots, &nested, slot).into_iter().chain([slot]).map(factor).product::<f32>();
        assert_eq!(many.reds(), Vec::from_iter((0..COUNT).map(red)));
    }
    assert!(refused > 0);
}
