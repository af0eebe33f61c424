//! The Delaunay triangulation of a few points with whole coordinates, in exact arithmetic.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use glam::DVec2;

/// Two indices of points.
pub(super) type Edge = [usize; 2];
/// Three, counterclockwise.
pub(super) type Triangle = [usize; 3];

/// Positive if `point` lies to the left of the way from `from` to `to`. It is twice the area of the three.
#[inline]
pub(super) fn side(from: DVec2, to: DVec2, point: DVec2) -> f64 {
    (to - from).perp_dot(point - from)
}

/// Positive if `point` lies inside the circle through three others that go counterclockwise.
fn inside_circle(corners: [DVec2; 3], point: DVec2) -> i128 {
    let [a, b, c] = corners.map(|corner| corner - point);
    let term = |far: DVec2, from: DVec2, to: DVec2| far.length_squared() as i128 * from.perp_dot(to) as i128;
    term(a, b, c) + term(b, c, a) + term(c, a, b)
}

pub(super) fn edges_of([a, b, c]: Triangle) -> [Edge; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Goes from face to face across their edges. The points are distinct, and at most 2^25 apart on each axis.
pub(super) fn triangulate(points: &[DVec2]) -> Vec<Triangle> {
    // The way from any point to its nearest neighbour is an edge.
    let away = |other: &usize| points[*other].distance_squared(points[0]);
    let nearest = (1..points.len()).min_by(|a, b| away(a).total_cmp(&away(b)));
    let mut waiting: Vec<Edge> = nearest.into_iter().flat_map(|nearest| [[0, nearest], [nearest, 0]]).collect();
    let (mut done, mut triangles) = (BTreeSet::new(), Vec::new());
    while let Some(edge) = waiting.pop() {
        if done.insert(edge) {
            let corners = face_left_of(points, edge);
            triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
            for (&from, &to) in corners[1..].iter().zip(corners[2..].iter().chain(&corners[..1])) {
                if corners.len() > 2 {
                    done.insert([from, to]);
                    waiting.push([to, from]);
                }
            }
        }
    }
    triangles
}

/// The corners of the face, counterclockwise from those of the edge: all points on its empty circle.
fn face_left_of(points: &[DVec2], [from, to]: Edge) -> Vec<usize> {
    let (a, b) = (points[from], points[to]);
    let left = || (0..points.len()).filter(|&point| side(a, b, points[point]) > 0.0);
    let inside = |apex: usize, point: usize| inside_circle([a, b, points[apex]], points[point]);
    let apex = left().reduce(|apex, point| if inside(apex, point) > 0 { point } else { apex });
    let mut others: Vec<_> = left().filter(|&point| apex.is_some_and(|apex| inside(apex, point) == 0)).collect();
    others.sort_by(|&p, &q| side(a, points[q], points[p]).partial_cmp(&0.0).expect("coordinates are finite"));
    [from, to].into_iter().chain(others).collect()
}

/// Removes the triangles along the hull that are thinner than `slack`, and gives the edges of what is left.
pub(super) fn peel_slivers(points: &[DVec2], triangles: &mut Vec<Triangle>, slack: f64) -> Vec<Edge> {
    let all: BTreeSet<Edge> = triangles.iter().copied().flat_map(edges_of).collect();
    let mut hull: BTreeSet<Edge> = all.iter().copied().filter(|&[from, to]| !all.contains(&[to, from])).collect();
    let is_sliver = |[a, b, apex]: Triangle| {
        let (a, b, apex) = (points[a], points[b], points[apex]);
        (a - apex).dot(b - apex) < 0.0 && side(a, b, apex) <= slack * libm::sqrt(a.distance_squared(b))
    };
    loop {
        let turned = triangles
            .iter()
            .enumerate()
            .flat_map(|(at, &[a, b, c])| [[a, b, c], [b, c, a], [c, a, b]].map(|corners| (at, corners)));
        let mut slivers = turned.filter(|&(_, corners)| hull.contains(&[corners[0], corners[1]]) && is_sliver(corners));
        let Some((at, [a, b, apex])) = slivers.next() else { return hull.into_iter().collect() };
        triangles.remove(at);
        hull.remove(&[a, b]);
        hull.extend([[a, apex], [apex, b]]);
    }
}

/// Sorts triangles into cells: neighbours whose corners all lie within `slack` of one circle are in the same.
pub(super) fn cells(points: &[DVec2], triangles: &[Triangle], slack: f64) -> Vec<Vec<Triangle>> {
    let owners: BTreeMap<Edge, usize> =
        (0..triangles.len()).flat_map(|at| edges_of(triangles[at]).map(|edge| (edge, at))).collect();
    let lies_round = |circle: Triangle, others: Triangle| {
        let [a, b, c] = circle.map(|corner| points[corner]);
        let diameter_by_area = libm::sqrt(a.distance_squared(b) * b.distance_squared(c) * c.distance_squared(a));
        let off_circle = |point: usize| inside_circle([a, b, c], points[point]).abs() as f64 / diameter_by_area;
        others.into_iter().all(|point| off_circle(point) <= slack)
    };
    let mut cell_of: Vec<usize> = (0..triangles.len()).collect();
    for (&[from, to], &own) in &owners {
        if let Some(&other) = owners.get(&[to, from])
            && lies_round(triangles[own], triangles[other])
            && lies_round(triangles[other], triangles[own])
        {
            let (kept, merged) = (cell_of[own], cell_of[other]);
            cell_of.iter_mut().filter(|cell| **cell == merged).for_each(|cell| *cell = kept);
        }
    }
    let mut cells: BTreeMap<usize, Vec<Triangle>> = BTreeMap::new();
    cell_of.into_iter().zip(triangles).for_each(|(cell, &triangle)| cells.entry(cell).or_default().push(triangle));
    cells.into_values().collect()
}
