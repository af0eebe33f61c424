//! Values for some targets and instances, side by side in one list.

use alloc::vec::Vec;

use crate::layer::{ByOwner, Owner};
use crate::support::{Subject, clone_in_place};

#[derive(Debug)]
pub(super) struct OwnerMap<T> {
    /// One more than the index of each.
    places: ByOwner<u32>,
    pub(super) items: Vec<Item<T>>,
}

clone_in_place!(OwnerMap<T> { places, items });

#[derive(Debug)]
pub(super) struct Item<T> {
    pub(super) owner: Owner,
    /// Tells it from a later subject in the same slot.
    pub(super) subject: Subject,
    pub(super) value: T,
}

clone_in_place!(Item<T> { owner, subject, value });

impl<T> Default for OwnerMap<T> {
    fn default() -> Self {
        Self { places: ByOwner::default(), items: Vec::new() }
    }
}

impl<T> OwnerMap<T> {
    #[inline]
    fn place(&self, owner: Owner) -> Option<usize> {
        (self.places.get(owner) as usize).checked_sub(1)
    }

    #[inline]
    pub(super) fn get(&self, owner: Owner, subject: Subject) -> Option<&T> {
        let item = &self.items[self.place(owner)?];
        (item.subject == subject).then_some(&item.value)
    }

    #[inline]
    pub(super) fn get_mut(&mut self, owner: Owner) -> Option<&mut T> {
        self.place(owner).map(|place| &mut self.items[place].value)
    }

    pub(super) fn get_or_insert(&mut self, owner: Owner, subject: Subject, new: impl FnOnce() -> T) -> &mut T {
        let place = self.place(owner).unwrap_or_else(|| {
            self.items.push(Item { owner, subject, value: new() });
            self.places.set(owner, self.items.len() as u32);
            self.items.len() - 1
        });
        &mut self.items[place].value
    }

    /// Removes the value of an owner, unless it is that of the subject which is `kept`.
    #[inline]
    pub(super) fn remove_unless(&mut self, owner: Owner, kept: Option<Subject>) -> Option<T> {
        let place = self.place(owner).filter(|&place| Some(self.items[place].subject) != kept)?;
        let item = self.items.swap_remove(place);
        self.places.set(owner, 0);
        if let Some(moved) = self.items.get(place) {
            self.places.set(moved.owner, place as u32 + 1);
        }
        Some(item.value)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.places.shrink_to_fit();
        self.items.shrink_to_fit();
    }
}
