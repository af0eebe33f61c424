//! Cloning into a value of the same shape without allocating.

use alloc::collections::BTreeMap;

/// Implements `Clone` field by field, so that `clone_from` keeps the memory that it finds. A derived one does not.
///
/// The fields after a semicolon are only room to work in, and `clone_from` leaves them as they are.
macro_rules! clone_in_place {
    ($name:ident $(<$($param:ident),*>)? { $($field:tt),* $(; $($room:tt),*)? }) => {
        impl$(<$($param: Clone),*>)? Clone for $name$(<$($param),*>)? {
            #[inline]
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field),)* $($($room: Clone::clone(&self.$room),)*)? }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}
pub(crate) use clone_in_place;

/// `clone_from` for a map, which allocates nothing if both have the same keys.
pub(crate) fn clone_map<K: Clone + Ord, V: Clone>(map: &mut BTreeMap<K, V>, source: &BTreeMap<K, V>) {
    if map.keys().eq(source.keys()) {
        map.values_mut().zip(source.values()).for_each(|(own, source)| own.clone_from(source));
    } else {
        map.clone_from(source);
    }
}
