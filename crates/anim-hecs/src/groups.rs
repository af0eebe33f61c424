//! Collecting the slots of colour groups from `Parent` links.
//!
//! A change marks the groups above it, and a marked group is collected once something drives it.

use std::mem::take;
use std::sync::Arc;

use anim_core::{Channel, Channels, Ownership, Policy, Properties, TargetId};
use hecs::{Entity, EntityRef, With, World};

use crate::targets::Kinds;
use crate::{Animatable, ColorGroup, EntityFault, KeepColor, Parent, WorldAnimator, any};

type Predicate = dyn Fn(EntityRef<'_>) -> bool + Send + Sync;

/// The lists give back what a large change, such as loading a level, made them take beyond this.
const KEPT_ROOM: usize = 4096;

#[derive(Clone, Default)]
pub(crate) struct Groups {
    is_foreign: Option<Arc<Predicate>>,
    /// Whether the world had a group at the last apply.
    in_use: bool,
    /// The groups whose slots may be out of date, some of them more than once.
    marked: Vec<TargetId>,
    /// How many of those there were when the repeats were last removed.
    distinct: usize,
    due: Vec<TargetId>,
    entities: Vec<Entity>,
    slots: Vec<TargetId>,
    /// One bit for each entity id: whether the groups above it have been marked in this apply.
    climbed: Vec<u64>,
}

impl Groups {
    fn is_foreign(&self, entity: EntityRef<'_>) -> bool {
        self.is_foreign.as_ref().is_some_and(|is_foreign| is_foreign(entity))
    }

    /// Returns false if the entity has been climbed past already.
    fn climb(&mut self, entity: Entity) -> bool {
        let (word, bit) = (entity.id() as usize / 64, 1 << (entity.id() % 64));
        self.climbed.resize(self.climbed.len().max(word + 1), 0);
        let before = self.climbed[word];
        self.climbed[word] |= bit;
        before & bit == 0
    }
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Says which descendants of a [`ColorGroup`] are the roots of other elements. Those, and all below
    /// them, are left out of it. Without this a group takes its whole subtree.
    ///
    /// It is asked again when an entity gains or loses a component. If its answer changes for another
    /// reason, set it again.
    ///
    /// ```
    /// # use anim_hecs::{ColorGroup, WorldAnimator};
    /// # let (world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    /// anim.set_foreign_roots(&world, |entity| entity.has::<ColorGroup>());
    /// ```
    pub fn set_foreign_roots(
        &mut self,
        world: &World,
        is_foreign: impl Fn(EntityRef<'_>) -> bool + Send + Sync + 'static,
    ) {
        self.groups.is_foreign = Some(Arc::new(is_foreign));
        self.mark_all_groups(world);
    }

    pub(crate) fn mark_all_groups(&mut self, world: &World) {
        let with_slots = self.core.targets().filter(|&id| self.core.slots(id).is_ok_and(|slots| !slots.is_empty()));
        self.groups.marked.extend(with_slots);
        self.groups.marked.extend(world.query::<With<&TargetId, &ColorGroup>>().iter());
        self.groups.in_use |= !self.groups.marked.is_empty();
    }

    /// Brings the slots of the driven groups up to date. Returns whether that took a sync of the scene graph.
    pub(crate) fn collect_groups(&mut self, world: &mut World) -> bool {
        let in_use = any::<(&ColorGroup, &TargetId)>(world);
        if !std::mem::replace(&mut self.groups.in_use, in_use) && !in_use {
            return false;
        }
        self.mark_restructured(world);
        let mut due = take(&mut self.groups.due);
        due.extend(self.groups.marked.extract_if(.., |id| self.core.is_color_driven(*id) != Ok(false)));
        due.sort_unstable();
        due.dedup();
        let collected = due.drain(..).filter(|&id| self.collect(world, id)).count();
        if collected != 0 {
            // Registering a slot moves it to another archetype, which is no change to any group.
            self.scene.sync(world);
            self.scene.take_restructured(&mut self.groups.entities);
        }

        let Groups { marked, distinct, entities, .. } = &mut self.groups;
        if marked.len() > 2 * *distinct {
            marked.sort_unstable();
            marked.dedup();
            *distinct = marked.len();
        }
        *distinct = marked.len().min(*distinct);
        marked.shrink_to(KEPT_ROOM.max(4 * marked.len()));
        entities.clear();
        entities.shrink_to(KEPT_ROOM);
        due.shrink_to(KEPT_ROOM);
        self.groups.due = due;
        true
    }

    fn mark_restructured(&mut self, world: &mut World) {
        self.scene.sync(world);
        let mut changed = take(&mut self.groups.entities);
        self.scene.take_restructured(&mut changed);
        self.groups.climbed.clear();
        for &start in &changed {
            if self.scene.parent(start).is_none() && world.satisfies::<&Parent>(start) {
                self.disband_above_orphan(world, start);
            }
            let mut next = Some(start);
            while let Some(entity) = next.filter(|&entity| self.groups.climb(entity)) {
                match self.target(world, entity) {
                    Some(id) if world.satisfies::<&ColorGroup>(entity) => self.groups.marked.push(id),
                    Some(id) => self.core.set_slots(id, &[]).expect("a live target may have no slots"),
                    None => {}
                }
                next = self.scene.parent(entity);
            }
        }
        self.groups.entities = changed;
    }

    /// The target of a despawned root is freed only after the apply, which would tint its slots once more.
    fn disband_above_orphan(&mut self, world: &World, orphan: Entity) {
        for entity in [orphan].into_iter().chain(self.scene.descendants(orphan)) {
            let group = self.target(world, entity).and_then(|slot| self.core.group_of(slot).ok()?);
            if let Some(group) = group
                && self.entity(group).is_none_or(|root| self.target(world, root) != Some(group))
            {
                self.core.set_slots(group, &[]).expect("a live target may have no slots");
            }
        }
    }

    /// Returns whether it has walked the subtree.
    fn collect(&mut self, world: &mut World, group: TargetId) -> bool {
        let Some(root) = self.entity(group) else { return false };
        if !world.satisfies::<&ColorGroup>(root) {
            self.core.set_slots(group, &[]).expect("a live target may have no slots");
            return false;
        }
        if self.yields_to_outer_group(world, root) {
            self.groups.marked.push(group);
            return false;
        }
        let policy = self.owners.ownership(group).policy(Channel::Color);
        let ownership = Ownership::default().with(Channels::COLOR, policy);
        let (mut ahead, mut slots) = (take(&mut self.groups.entities), take(&mut self.groups.slots));
        ahead.clear();
        if policy != Policy::Off {
            ahead.extend(self.scene.children(root));
        }
        let mut visited = 0;
        while let Some(&entity) = ahead.get(visited) {
            visited += 1;
            let Some(row) = world.entity(entity).ok().filter(|&row| !self.groups.is_foreign(row)) else { continue };
            ahead.extend(self.scene.children(entity));
            let is_group = row.has::<ColorGroup>();
            if !row.has::<KeepColor>() && Kinds::<L, C, V, F>::with_row(row, |row| row.color().is_some()) {
                match self.with_target(world, entity, ownership, |_, id| Ok(id)) {
                    Ok(slot) => slots.push(slot),
                    Err(error) => {
                        self.faults.push((entity, EntityFault::Refused(error)));
                        self.groups.marked.push(group);
                    }
                }
            }
            if is_group {
                self.groups.marked.extend(self.target(world, entity));
            }
        }
        self.core.set_slots(group, &slots).expect("the descendants are live, and each comes once");
        slots.clear();
        (self.groups.entities, self.groups.slots) = (ahead, slots);
        true
    }

    /// A slot is in one group at a time, so of two that reach it the outer has it for as long as that is driven.
    /// An idle outer one is about to lose slots, and is marked.
    fn yields_to_outer_group(&mut self, world: &World, root: Entity) -> bool {
        let mut below = root;
        while let Some(above) = self.scene.parent(below) {
            if world.entity(below).is_ok_and(|row| self.groups.is_foreign(row)) {
                break;
            }
            if let Some(outer) = self.target(world, above).filter(|_| world.satisfies::<&ColorGroup>(above)) {
                if self.core.is_color_driven(outer) == Ok(true) {
                    return true;
                }
                self.groups.marked.push(outer);
            }
            below = above;
        }
        false
    }
}
