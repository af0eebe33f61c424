//! Which instances have changed: in one tick, or since the host last read them.

use core::ops::Range;

use super::instance::Instance;
use super::instances::Instances;
use crate::math::GlobalTransform;
use crate::support::InstanceId;

/// Which changes are asked for.
#[derive(Clone, Copy)]
pub(crate) enum Changes {
    OnTick(u64),
    Unread,
}

impl Instances {
    fn changed_slots(&self, changes: Changes) -> impl Iterator<Item = (&Instance, Range<usize>)> {
        let taken = self.slots.iter().filter_map(|slot| Some((slot.instance.as_ref()?, slot.palette.clone())));
        taken.filter(move |(instance, _)| {
            self.republish
                || match changes {
                    Changes::OnTick(tick) => instance.changed_on == Some(tick),
                    Changes::Unread => instance.unread,
                }
        })
    }

    pub(crate) fn changed(&self, changes: Changes) -> impl Iterator<Item = InstanceId> {
        self.changed_slots(changes).map(|(instance, _)| instance.id)
    }

    /// The stretches of the palette buffer that have changed, with neighbours merged and their offsets in bytes.
    pub(crate) fn changed_palettes(&self, changes: Changes) -> impl Iterator<Item = (u64, &[GlobalTransform])> {
        let mut ranges =
            self.changed_slots(changes).map(|(_, range)| range).filter(|range| !range.is_empty()).peekable();
        core::iter::from_fn(move || {
            let mut merged = ranges.next()?;
            while let Some(next) = ranges.next_if(|next| next.start == merged.end) {
                merged.end = next.end;
            }
            Some((merged.start as u64 * size_of::<GlobalTransform>() as u64, &self.palettes[merged]))
        })
    }

    pub(crate) fn mark_read(&mut self) {
        self.slots.iter_mut().filter_map(|slot| slot.instance.as_mut()).for_each(|instance| instance.unread = false);
    }
}
