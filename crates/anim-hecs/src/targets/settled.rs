//! Sets of components that are known to agree with their markers.
//!
//! Every call on an entity must know that. Comparing its list of types with a known one is several times as quick as
//! asking for each component and marker.

use std::any::TypeId;

use hecs::EntityRef;

/// The latest such list of each length, give or take a multiple of their number.
#[derive(Debug, Default)]
pub(crate) struct SettledTypes([Vec<TypeId>; 8]);

impl SettledTypes {
    #[inline]
    pub(super) fn has(&self, entity: EntityRef<'_>) -> bool {
        let known = &self.0[entity.len() % self.0.len()];
        known.len() == entity.len() && entity.component_types().zip(known).all(|(own, known)| own == *known)
    }

    pub(super) fn insert(&mut self, entity: EntityRef<'_>) {
        let known = &mut self.0[entity.len() % self.0.len()];
        known.clear();
        known.extend(entity.component_types());
    }

    /// For an animator that is given other types to animate.
    pub(crate) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }
}
