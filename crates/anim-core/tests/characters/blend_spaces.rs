//! The weights of a blend space are continuous, at least 0, and sum to 1.

use anim_core::*;
use anim_testkit::Rng;

use crate::support::*;

fn plane(points: &[[f32; 2]]) -> Outcome<BlendSpace> {
    let clip = Clip::builder().build()?;
    points.iter().fold(BlendSpace::plane("x", "y"), |space, &point| space.point(point, &clip)).build()
}

#[test]
fn outside_the_hull_takes_the_nearest_point() -> Outcome {
    let space = plane(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])?;
    assert_all_close(&space.weights(&[0.25, 0.5])?, &[0.25, 0.25, 0.5]);
    assert_all_close(&space.weights(&[1.0, 1.0])?, &[0.0, 0.5, 0.5]);
    assert_all_close(&space.weights(&[3.0, -1.0])?, &[0.0, 1.0, 0.0]);
    assert_all_close(&space.weights(&[1e30, 1e30])?, &[0.0, 0.5, 0.5]);
    Ok(())
}

#[test]
fn square_blends_alike_in_any_order() -> Outcome {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let orders = (0..256usize).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    let orders: Vec<_> = orders.filter(|order| (0..4).all(|corner| order.contains(&corner))).collect();
    assert_eq!(orders.len(), 24);
    for order in orders {
        let space = plane(&order.map(|corner| corners[corner]))?;
        assert_all_close(&space.weights(&[0.5, 0.5])?, &[0.25; 4]);
        assert_all_close(&space.weights(&[0.5, 0.25])?, &order.map(|corner| if corner < 2 { 0.375 } else { 0.125 }));
    }
    Ok(())
}

#[test]
fn ring_of_rounded_points_shares_a_hidden_centre() -> Outcome {
    let ring: Vec<_> =
        (0..8).map(|at| (at as f32 * std::f32::consts::FRAC_PI_4).sin_cos()).map(|(x, y)| [x * 3.0, y]).collect();
    assert_all_close(&plane(&ring)?.weights(&[0.0, 0.0])?, &[0.125; 8]);
    Ok(())
}

#[test]
fn points_on_one_line_make_a_space_of_one_axis() -> Outcome {
    let space = plane(&[[0.0, 0.0], [1.0, 0.3], [1.0 / 3.0, 0.1]])?;
    assert_all_close(&space.weights(&[2.0 / 3.0, 0.2])?, &[0.0, 0.5, 0.5]);
    assert_all_close(&space.weights(&[0.0, 0.1])?, &[0.5, 0.0, 0.5]);
    assert_all_close(&plane(&[[0.0, 2.0], [0.0, 4.0]])?.weights(&[9.0, 2.5])?, &[0.75, 0.25]);
    assert_eq!(plane(&[[5.0, 5.0]])?.weights(&[0.0, 1.0])?, [1.0]);
    // A point that a rounding has put just inside an edge still counts from outside.
    let edge = plane(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.333_333, 0.666_666]])?;
    assert_all_close(&edge.weights(&[1.333_333, 1.666_666])?, &[0.0, 0.0, 0.0, 1.0]);
    Ok(())
}

#[test]
fn random_layouts_give_their_places_back_without_a_jump() -> Outcome {
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        // A coarse lattice has many points on one line and on one circle.
        let mut points: Vec<_> = (0..25).map(|at| [(at % 5) as f32 / 3.0, (at / 5) as f32 * 0.7]).collect();
        rng.shuffle(&mut points);
        points.truncate(1 + rng.below(20));
        points.iter_mut().filter(|_| seed % 2 == 1).for_each(|point| *point = point.map(|x| x + rng.range(-0.1, 0.1)));
        let (space, reversed) = (plane(&points)?, plane(&Vec::from_iter(points.iter().rev().copied()))?);
        for (index, point) in points.iter().enumerate() {
            assert_close(space.weights(point)?[index], 1.0);
        }
        for _ in 0..30 {
            let [a, b, c] = [(); 3].map(|()| points[rng.below(points.len())]);
            let (u, v) = (rng.range(0.0, 0.5), rng.range(0.0, 0.5));
            let inside = [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * u + (c[axis] - a[axis]) * v);
            let weights = space.weights(&inside)?;
            let mean =
                [0, 1].map(|axis| weights.iter().zip(&points).map(|(weight, point)| weight * point[axis]).sum::<f32>());
            assert_all_close(&mean, &inside.map(f64::from));
            assert!(reversed.weights(&inside)?.iter().rev().eq(&weights), "seed {seed}");

            let anywhere: [f32; 2] = rng.array(-1.0, 4.0);
            let (weights, beside) = (space.weights(&anywhere)?, space.weights(&anywhere.map(|x| x + 1e-6))?);
            assert_close(weights.iter().sum::<f32>(), 1.0);
            assert!(
                weights.iter().zip(beside).all(|(&own, other)| own >= 0.0 && (own - other).abs() < 1e-2),
                "seed {seed}"
            );
        }
    }
    Ok(())
}

#[test]
fn line_clamps_or_wraps() -> Outcome {
    let clip = Clip::builder().build()?;
    let line = BlendSpace::line("angle").point(90.0, &clip).point(-90.0, &clip).point(0.0, &clip);
    assert_eq!(line.clone().build()?.weights(&[135.0])?, [1.0, 0.0, 0.0]);
    assert_eq!(line.clone().build()?.weights(&[-22.5])?, [0.0, 0.25, 0.75]);
    for angle in [135.0, -225.0, 855.0] {
        assert_eq!(line.clone().wrap(-180.0..180.0).build()?.weights(&[angle])?, [0.75, 0.25, 0.0]);
    }
    Ok(())
}

#[test]
fn smoothing_is_a_spring_that_takes_the_short_way() -> Outcome {
    let (low, high) = (still_at(0.0)?, still_at(1.0)?);
    let plain = BlendSpace::line("at").point(0.0, &low).point(20.0, &high);
    let wrapped =
        BlendSpace::line("at").point(170.0, &low).point(-170.0, &high).point(0.0, &still_at(9.0)?).wrap(-180.0..180.0);
    for (space, from, to) in [(plain, 0.0, 20.0), (wrapped, 170.0, -170.0)] {
        let space = space.smoothing(0.25).build()?;
        anywhere(|s| {
            s.start(&space)?;
            s.character().set("at", from)?;
            assert_eq!(s.tick(0.1)?.x(), 0.0);
            s.character().set("at", to)?;
            for seconds in [0.105f64, 0.21, 0.315] {
                s.any_split(0.105)?;
                assert_close(s.x(), 1.0 - (1.0 + 8.0 * seconds) * (-8.0 * seconds).exp());
            }
            s.any_split(2.0)?;
            assert_eq!((s.x(), s.tick(0.1)?.changes()), (1.0, 0));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn two_axes_follow_their_parameters() -> Outcome {
    let space = BlendSpace::plane("x", "y").point([0.0, 0.0], &still_at(0.0)?).point([1.0, 0.0], &still_at(4.0)?);
    let space = space.point([0.0, 1.0], &still_at(40.0)?).build()?;
    anywhere(|s| {
        s.start(&space)?;
        s.character().set("x", 0.25)?;
        s.character().set("y", 0.5)?;
        s.assert_trace(0.1, [21.0], "")
    })
}
