//! A small value for each target and each instance, stored only as far as the last that has had one.

use alloc::vec::Vec;

use super::record::Owner;
use crate::support::clone_in_place;

#[derive(Debug, Default)]
pub(crate) struct ByOwner<T>([Vec<T>; 2]);

clone_in_place!(ByOwner<T> { 0 });

impl<T: Copy + Default + PartialEq> ByOwner<T> {
    #[inline]
    pub(crate) fn get(&self, owner: Owner) -> T {
        self.0[usize::from(owner.is_instance())].get(owner.slot() as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn set(&mut self, owner: Owner, value: T) {
        let (list, slot) = (&mut self.0[usize::from(owner.is_instance())], owner.slot() as usize);
        if list.len() <= slot {
            list.resize(slot + 1, T::default());
        }
        list[slot] = value;
    }

    /// All that may have had a value.
    pub(crate) fn owners(&self) -> impl Iterator<Item = Owner> + use<T> {
        let [targets, instances] = self.0.each_ref().map(|list| 0..list.len() as u32);
        targets.map(Owner::target).chain(instances.map(Owner::instance))
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        for list in &mut self.0 {
            list.truncate(list.iter().rposition(|value| *value != T::default()).map_or(0, |last| last + 1));
            list.shrink_to_fit();
        }
    }
}
