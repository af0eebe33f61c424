//! The invariants that tie targets to the components of the world, for tests.

use anim_core::{Animator, TargetId};
use hecs::{Entity, World};

use super::access::ComponentAccess;
use super::entities::TargetEntities;
use super::markers::{Registered, marker_count};
use super::view::TargetsScratch;
use crate::components::Animatable;
use crate::error::EntityFault;

impl TargetsScratch {
    pub(crate) fn validate(&self) {
        assert!(self.ids.is_empty(), "targets: a call empties its list of ids");
    }
}

impl TargetEntities {
    /// What holds after an apply that found these `faults`.
    pub(crate) fn validate_frame<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
        &self,
        core: &Animator,
        access: &ComponentAccess<L, C, V, F>,
        world: &World,
        faults: &[(Entity, EntityFault)],
    ) {
        let mut holders = 0;
        for row in world.iter() {
            let (entity, is_marked) = (row.entity(), row.has::<Registered>());
            assert_eq!(marker_count(row), usize::from(is_marked), "targets: the two markers go together");
            assert!(!is_marked || row.has::<TargetId>(), "targets: an entity without an id has no markers");
            if row.has::<TargetId>() {
                holders += 1;
                assert!(self.target(core, world, entity).is_some(), "targets: an entity holds only its own id");
                let is_current = access.set_of(row).is_marked_on(row);
                let is_reported = || faults.iter().any(|fault| fault.0 == entity);
                assert!(is_current || is_reported(), "targets: the marker names the entity's components");
            }
        }
        assert_eq!(holders, core.target_count(), "targets: each target's entity holds its id");
    }
}
