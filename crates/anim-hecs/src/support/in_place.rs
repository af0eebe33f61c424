//! Cloning into a value of the same shape without allocating.

/// Implements `Clone` field by field, so that `clone_from` keeps the memory that it finds. A derived one does not.
///
/// The fields after a semicolon are only room to work in, and `clone_from` leaves them as they are.
macro_rules! clone_in_place {
    ($name:ident { $($field:tt),* $(; $($room:tt),*)? }) => {
        impl Clone for $name {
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
