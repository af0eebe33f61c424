//! A snapshot of the scene graph, to and from its stored form.

use anim_core::{Error, GlobalTransform, Hierarchy};

use super::demand::Demand;
use super::snapshot::SceneSnapshot;
use crate::stored::{Scene, bits, entity, transform};

impl SceneSnapshot {
    pub(crate) fn save(&self) -> Scene {
        let Self { demand, unplaced, offsets, last_good, cycle_cuts } = self;
        Scene {
            is_wanted: (*demand != Demand::Always).then_some(*demand == Demand::ForNow),
            unplaced: unplaced.iter().copied().map(bits).collect(),
            offsets: offsets
                .iter()
                .map(|&(own, parent, offset)| (bits(own), parent.map(bits), offset.to_rows()))
                .collect(),
            last_good: last_good.iter().map(|&(own, local)| (bits(own), local.to_arrays())).collect(),
            cycle_cuts: cycle_cuts.iter().copied().map(bits).collect(),
        }
    }

    pub(crate) fn load(stored: &Scene) -> Result<Self, Error> {
        let entities = |list: &[u64]| list.iter().copied().map(entity).collect::<Result<Vec<_>, _>>();
        let offsets = stored.offsets.iter().map(|&(own, parent, offset)| {
            Ok((entity(own)?, parent.map(entity).transpose()?, GlobalTransform::from_rows(offset)))
        });
        // A hierarchy says which locals it accepts.
        let mut tree = Hierarchy::new();
        let last_good = stored.last_good.iter().map(|&(own, local)| {
            let node = tree.insert(transform(local), None)?;
            tree.remove(node)?;
            Ok((entity(own)?, transform(local)))
        });
        let mut unplaced = entities(&stored.unplaced)?;
        unplaced.sort_unstable();
        Ok(Self {
            demand: stored
                .is_wanted
                .map_or(Demand::Always, |is_wanted| if is_wanted { Demand::ForNow } else { Demand::NotNow }),
            unplaced,
            offsets: offsets.collect::<Result<_, Error>>()?,
            last_good: last_good.collect::<Result<_, Error>>()?,
            cycle_cuts: entities(&stored.cycle_cuts)?,
        })
    }
}
