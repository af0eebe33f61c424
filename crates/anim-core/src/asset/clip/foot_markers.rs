//! Finding the moments at which the feet of a gait come down.

use alloc::vec::Vec;

use glam::Vec3;

use super::data::Clip;
use super::lineage::Lineage;
use super::marks::{Mark, MarkKind};
use crate::error::Result;
use crate::support::{Flicks, SECOND};

const SAMPLES_A_SECOND: i64 = 240;
/// As shares of the way from a foot's lowest to its highest: above the first it is lifted, and below the second down.
const LIFTED: f64 = 0.5;
const DOWN: f64 = 0.15;
/// A foot that rises by less than this share of the rig's size never leaves the ground.
const PLANTED: f64 = 0.01;

impl Clip {
    /// A copy of a looping gait with a [sync marker](crate::ClipBuilder::sync_marker) wherever a foot comes down.
    ///
    /// Give each foot as the name for its markers and its joint. A foot is down when it has fallen from the
    /// upper half of its lift into the lowest 15%. One that stays on the ground gets no marker, so an idle
    /// gets none. A clip that has sync markers already is returned as it is.
    pub fn with_foot_markers<'a>(&self, feet: impl IntoIterator<Item = (&'a str, usize)>) -> Result<Self> {
        let (rig, duration, mut builder) = (self.rig_or_prop()?, self.0.duration, self.to_builder());
        let up = Vec3::from(rig.up()).as_dvec3();
        let count = (duration.0 / (SECOND.0 / SAMPLES_A_SECOND)).clamp(16, 1 << 18);
        let step = duration.to_f64() / count as f64;
        for (name, joint) in feet {
            let lineage = Lineage::new(self, &rig, joint)?;
            let height =
                |sample| up.dot(lineage.model(Some(Flicks::round(sample as f64 * step))).translation().as_dvec3());
            let heights: Vec<f64> = (0..count).map(height).collect();
            let markers = landings(&heights, PLANTED * lineage.length()).into_iter().map(|sample| Mark {
                time: Flicks::round(sample * step),
                kind: MarkKind::Marker,
                name: name.into(),
                is_sync: true,
            });
            builder.markers.extend(markers);
        }
        if self.sync_markers().next().is_some() { Ok(self.clone()) } else { builder.build() }
    }
}

/// Where a loop of heights comes down, in samples from its start.
fn landings(heights: &[f64], least_lift: f64) -> Vec<f64> {
    let by_height = |a: &usize, b: &usize| heights[*a].total_cmp(&heights[*b]);
    let (count, mut found) = (heights.len(), Vec::new());
    let Some((top, bottom)) = (0..count).max_by(by_height).zip((0..count).min_by(by_height)) else { return found };
    let lift = heights[top] - heights[bottom];
    let (lifted, down) = (heights[bottom] + LIFTED * lift, heights[bottom] + DOWN * lift);
    let mut is_lifted = true;
    for sample in (top..top + count).filter(|_| lift > least_lift).map(|sample| sample % count) {
        let (from, to) = (heights[sample], heights[(sample + 1) % count]);
        if is_lifted && to <= down {
            found.push(sample as f64 + (from - down) / (from - to));
        }
        is_lifted = to > if is_lifted { down } else { lifted };
    }
    found
}
