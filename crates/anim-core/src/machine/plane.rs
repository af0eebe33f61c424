//! The weights of points on two axes.

use alloc::boxed::Box;
use alloc::vec::Vec;

use glam::DVec2;

use super::delaunay::{Edge, Triangle, cells, edges_of, peel_slivers, side, triangulate};

/// Each axis is scaled so that the points span this many units, and places are rounded to whole ones.
const UNITS: f64 = (1 << 24) as f64;
/// Points that miss a line or a circle by less than this are taken to lie on it, as rounded sines and thirds do.
const SLACK: f64 = UNITS * 1e-5;
/// Anything further away is brought this near, where distances to the edges can still be told apart.
const FAR: f64 = UNITS * 1e4;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plane {
    origin: DVec2,
    scale: DVec2,
    /// The points, sorted by place so that their given order has no effect, and then the hidden centres.
    places: Vec<DVec2>,
    /// For each place, the indices of the points that share its weight.
    owners: Vec<Box<[usize]>>,
    triangles: Vec<Triangle>,
    /// Those of the hull, or of the line if all points lie on one.
    edges: Vec<Edge>,
}

impl Plane {
    /// The error has two points that are in one place.
    pub(super) fn new(points: impl Iterator<Item = [f32; 2]>) -> Result<Self, [usize; 2]> {
        let points: Vec<_> = points.map(|point| DVec2::from(point.map(f64::from))).collect();
        let origin = points.iter().fold(DVec2::INFINITY, |least, &point| least.min(point));
        let span = points.iter().fold(DVec2::ZERO, |most, &point| most.max(point - origin));
        let scale = span.map(|span| if span > 0.0 { UNITS / span } else { 0.0 });
        let mut sorted: Vec<_> = points.iter().map(|&point| rounded((point - origin) * scale)).zip(0..).collect();
        sorted.sort_by_key(|(place, _)| (place.x as i64, place.y as i64));
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err([pair[0].1, pair[1].1]);
        }

        let places: Vec<_> = sorted.iter().map(|&(place, _)| place).collect();
        let mut triangles = triangulate(&places);
        let mut edges = peel_slivers(&places, &mut triangles, SLACK);
        if triangles.is_empty() {
            edges = (0..places.len()).map(|point| [point.saturating_sub(1), point]).collect();
        }
        let cells = cells(&places, &triangles, SLACK);
        let owners = sorted.iter().map(|&(_, index)| Box::from([index])).collect();
        let mut plane = Self { origin, scale, places, owners, triangles: Vec::new(), edges };
        cells.iter().for_each(|cell| plane.add_cell(cell));
        Ok(plane)
    }

    /// A cell of several triangles is cut anew, round a hidden centre.
    fn add_cell(&mut self, cell: &[Triangle]) {
        let all: Vec<Edge> = cell.iter().copied().flat_map(edges_of).collect();
        let rim: Vec<Edge> = all.iter().copied().filter(|&[from, to]| !all.contains(&[to, from])).collect();
        let centre = rounded(rim.iter().map(|edge| self.places[edge[0]]).sum::<DVec2>() / rim.len() as f64);
        let sees_rim = rim.iter().all(|&[from, to]| side(self.places[from], self.places[to], centre) > 0.0);
        if cell.len() == 1 || rim.len() != cell.len() + 2 || !sees_rim {
            return self.triangles.extend(cell);
        }
        self.triangles.extend(rim.iter().map(|&[from, to]| [from, to, self.places.len()]));
        self.places.push(centre);
        self.owners.push(rim.iter().map(|edge| self.owners[edge[0]][0]).collect());
    }

    /// Adds to weights that are 0.
    pub(super) fn weigh(&self, at: [f64; 2], weights: &mut [f32]) {
        let at = (DVec2::from(at) - self.origin) * self.scale;
        let at = rounded(at * (FAR / at.abs().max_element().max(FAR)));
        let mut give = |place: usize, share: f64| {
            let owners = &self.owners[place];
            owners.iter().for_each(|&owner| weights[owner] += (share / owners.len() as f64) as f32);
        };
        for &corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| self.places[corner]);
            let areas = [side(b, c, at), side(c, a, at), side(a, b, at)];
            if areas.iter().all(|&area| area >= 0.0) {
                return (0..3).for_each(|corner| give(corners[corner], areas[corner] / side(a, b, c)));
            }
        }
        let nearest_on = |&edge: &Edge| {
            let (from, way) = (self.places[edge[0]], self.places[edge[1]] - self.places[edge[0]]);
            let share = ((at - from).dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
            let point = from + way * share;
            // The square of the distance, less that of `at` from the origin.
            (point.dot(point - at * 2.0), edge, share)
        };
        if let Some((_, [from, to], share)) = self.edges.iter().map(nearest_on).min_by(|a, b| a.0.total_cmp(&b.0)) {
            give(from, 1.0 - share);
            give(to, share);
        }
    }
}

fn rounded(place: DVec2) -> DVec2 {
    place.map(libm::round)
}
