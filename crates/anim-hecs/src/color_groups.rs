//! Collecting the slots of colour groups from `Parent` links.
//!
//! A change marks the groups above it, and a marked group is collected once something drives it.

use std::iter::successors;
use std::mem::take;
use std::sync::Arc;

use anim_core::{Animator, Channel, Channels, Error, Policy, Properties, TargetId};
use hecs::{Entity, EntityRef, With, World};

use crate::components::{Animatable, ColorGroup, KeepColor, NestedGroup};
use crate::error::EntityFault;
use crate::support::{any, clone_in_place};
use crate::targets::Targets;

type Predicate = dyn Fn(EntityRef<'_>) -> bool + Send + Sync;

/// The lists give back what a large change, such as loading a level, made them take beyond this.
const KEPT_ROOM: usize = 4096;

fn is_nested_group(entity: EntityRef<'_>) -> bool {
    entity.has::<NestedGroup>() && entity.has::<ColorGroup>()
}

#[derive(Default)]
pub(crate) struct ColorGroups {
    is_foreign: Option<Arc<Predicate>>,
    /// Whether the world had a group at the last apply.
    in_use: bool,
    /// The groups whose slots may be out of date, some of them more than once.
    marked: Vec<TargetId>,
    /// How many of those there were when the repeats were last removed.
    distinct: usize,
    due: Vec<TargetId>,
    entities: Vec<Entity>,
    colored: Vec<Entity>,
    slots: Vec<TargetId>,
    /// One bit for each entity id: whether the running walk has been there.
    visited: Vec<u64>,
}

clone_in_place!(ColorGroups { is_foreign, in_use, marked, distinct; due, entities, colored, slots, visited });

impl ColorGroups {
    pub(crate) fn set_foreign_roots(&mut self, core: &Animator, world: &World, is_foreign: Arc<Predicate>) {
        self.is_foreign = Some(is_foreign);
        self.mark_all(core, world);
    }

    /// Has every group collected again when it is next driven.
    pub(crate) fn mark_all(&mut self, core: &Animator, world: &World) {
        let with_slots = core.targets().filter(|&id| core.slots(id).is_ok_and(|slots| !slots.is_empty()));
        self.marked.extend(with_slots);
        self.marked.extend(world.query::<With<&TargetId, &ColorGroup>>().iter());
        self.in_use |= !self.marked.is_empty();
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.marked.shrink_to_fit();
        (self.due, self.entities, self.colored, self.slots, self.visited) = Default::default();
    }

    /// Brings the slots of the driven groups up to date. Returns whether that took a sync of the scene graph.
    pub(crate) fn update<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
        &mut self,
        targets: &mut Targets<'_, L, C, V, F>,
        world: &mut World,
    ) -> bool {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim_hecs::color_groups");
        let in_use = any::<(&ColorGroup, &TargetId)>(world);
        if !std::mem::replace(&mut self.in_use, in_use) && !in_use {
            return false;
        }
        self.mark_restructured(targets, world);
        let mut due = take(&mut self.due);
        due.extend(self.marked.extract_if(.., |id| targets.core.is_color_driven(*id) != Ok(false)));
        due.sort_unstable();
        due.dedup();
        // Collecting a group adds those that are nested in it.
        let mut collected = 0;
        due.reverse();
        while let Some(id) = due.pop() {
            collected += usize::from(self.collect(targets, world, id, &mut due));
        }
        if collected != 0 {
            // Registering a slot moves it to another archetype, which is no change to any group.
            targets.scene.sync(world);
            targets.scene.take_restructured(&mut self.entities);
        }

        let Self { marked, distinct, entities, .. } = self;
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
        self.due = due;
        true
    }

    fn mark_restructured<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
        &mut self,
        targets: &mut Targets<'_, L, C, V, F>,
        world: &mut World,
    ) {
        targets.scene.sync(world);
        self.disband_despawned(targets, world);
        let mut changed = take(&mut self.entities);
        targets.scene.take_restructured(&mut changed);
        self.visited.clear();
        for &start in &changed {
            let mut next = Some(start);
            while let Some(entity) = next.filter(|&entity| self.visit(entity)) {
                match targets.target(world, entity) {
                    Some(id) if world.satisfies::<&ColorGroup>(entity) => self.marked.push(id),
                    Some(id) => targets.core.set_slots(id, &[]).expect("a live target may have no slots"),
                    None => {}
                }
                next = targets.scene.parent(entity);
            }
        }
        self.entities = changed;
    }

    /// The target of a despawned root is freed only after the apply, which would tint its slots once more.
    /// Each of those is at or below an entity that has left its parent.
    fn disband_despawned<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
        &mut self,
        targets: &mut Targets<'_, L, C, V, F>,
        world: &World,
    ) {
        self.visited.clear();
        targets.scene.take_detached(&mut self.entities);
        while let Some(entity) = self.entities.pop() {
            if !self.visit(entity) {
                continue;
            }
            self.entities.extend(targets.scene.children(entity));
            let group = targets.target(world, entity).and_then(|slot| targets.core.group_of(slot).ok()?);
            if let Some(group) = group
                && targets.entity(group).is_none_or(|root| targets.target(world, root) != Some(group))
            {
                targets.core.set_slots(group, &[]).expect("a live target may have no slots");
            }
        }
    }

    /// Returns whether it has walked the subtree.
    fn collect<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
        &mut self,
        targets: &mut Targets<'_, L, C, V, F>,
        world: &mut World,
        group: TargetId,
        due: &mut Vec<TargetId>,
    ) -> bool {
        let Some(root) = targets.entity(group) else { return false };
        if !world.satisfies::<&ColorGroup>(root) {
            targets.core.set_slots(group, &[]).expect("a live target may have no slots");
            return false;
        }
        let is_nested = world.entity(root).is_ok_and(is_nested_group);
        self.without_circle(targets, group, root, |core| core.set_nested(group, is_nested));
        if self.yields_to_outer_group(targets, world, root) {
            self.marked.push(group);
            return false;
        }
        let policy = targets.entities.ownership(group).policy(Channel::Color);
        let ownership = targets.default_ownership.with(Channels::COLOR, policy);
        let (mut ahead, mut slots) = (take(&mut self.entities), take(&mut self.slots));
        ahead.clear();
        if policy != Policy::Off {
            ahead.extend(targets.scene.children(root));
        }
        let mut visited = 0;
        while let Some(&entity) = ahead.get(visited) {
            visited += 1;
            let Some(row) = world.entity(entity).ok().filter(|&row| !self.is_foreign(row)) else { continue };
            if is_nested_group(row) {
                self.colored.extend((!row.has::<KeepColor>()).then_some(entity));
                self.marked.extend(targets.target(world, entity));
                continue;
            }
            ahead.extend(targets.scene.children(entity));
            if row.has::<ColorGroup>() {
                self.marked.extend(targets.target(world, entity));
            }
            if !row.has::<KeepColor>() && targets.access.with_row(row, |row| row.color().is_some()) {
                self.colored.push(entity);
            }
        }
        // The order of children is that in which they were found, which a rollback does not restore.
        self.colored.sort_unstable_by_key(|entity| entity.id());
        for entity in self.colored.drain(..) {
            match targets.with_target(world, entity, ownership, |_, id| Ok(id)) {
                Ok(slot) => {
                    slots.push(slot);
                    if world.entity(entity).is_ok_and(is_nested_group) {
                        due.push(slot);
                    } else {
                        targets.core.set_nested(slot, false).expect("a live target may be flat");
                        self.marked.extend(world.satisfies::<&ColorGroup>(entity).then_some(slot));
                    }
                }
                Err(error) => {
                    targets.faults.push((entity, EntityFault::Refused(error)));
                    self.marked.push(group);
                }
            }
        }
        self.without_circle(targets, group, root, |core| core.set_slots(group, &slots));
        slots.clear();
        (self.entities, self.slots) = (ahead, slots);
        true
    }

    /// Makes a change to a group. An idle group keeps its slots when they move away, and so may close a circle.
    ///
    /// It is disbanded only then, so that collecting a group that is up to date, as after a rollback, changes nothing.
    fn without_circle<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
        &mut self,
        targets: &mut Targets<'_, L, C, V, F>,
        group: TargetId,
        root: Entity,
        change: impl Fn(&mut Animator) -> Result<(), Error>,
    ) {
        if change(targets.core).is_err() {
            self.disband_former_outer_group(targets, group, root);
            change(targets.core).expect("its slots are live and distinct, and the groups round it are its ancestors");
        }
    }

    /// Empties the first of the groups round this one that is no longer above it.
    fn disband_former_outer_group<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
        &mut self,
        targets: &mut Targets<'_, L, C, V, F>,
        mut group: TargetId,
        mut root: Entity,
    ) {
        while let Ok(Some(outer)) = targets.core.group_of(group) {
            let mut ancestors = successors(targets.scene.parent(root), |&entity| targets.scene.parent(entity));
            let Some(above) = ancestors.find(|&entity| targets.entity(outer) == Some(entity)) else {
                self.marked.push(outer);
                return targets.core.set_slots(outer, &[]).expect("a live target may have no slots");
            };
            (group, root) = (outer, above);
        }
    }

    /// A slot is in one group at a time, so of two that reach it the outer has it for as long as that is driven.
    /// An idle outer one is about to lose slots, and is marked.
    fn yields_to_outer_group<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
        &mut self,
        targets: &mut Targets<'_, L, C, V, F>,
        world: &World,
        root: Entity,
    ) -> bool {
        let mut below = root;
        while let Some(above) = targets.scene.parent(below) {
            if world.entity(below).is_ok_and(|row| self.is_foreign(row) || is_nested_group(row)) {
                break;
            }
            if let Some(outer) = targets.target(world, above).filter(|_| world.satisfies::<&ColorGroup>(above)) {
                if targets.core.is_color_driven(outer) == Ok(true) {
                    return true;
                }
                self.marked.push(outer);
            }
            below = above;
        }
        false
    }

    fn is_foreign(&self, entity: EntityRef<'_>) -> bool {
        self.is_foreign.as_ref().is_some_and(|is_foreign| is_foreign(entity))
    }

    /// Returns false if the entity has been visited already.
    fn visit(&mut self, entity: Entity) -> bool {
        let (word, bit) = (entity.id() as usize / 64, 1 << (entity.id() % 64));
        self.visited.resize(self.visited.len().max(word + 1), 0);
        let before = self.visited[word];
        self.visited[word] |= bit;
        before & bit == 0
    }
}

#[cfg(feature = "save")]
impl ColorGroups {
    pub(crate) fn save(&self) -> (Vec<u64>, bool) {
        (self.marked.iter().map(|id| id.to_bits()).collect(), self.in_use)
    }

    /// It keeps the host's test for foreign roots.
    pub(crate) fn load(&mut self, (marked, in_use): &(Vec<u64>, bool)) {
        self.marked = marked.iter().copied().map(TargetId::from_bits).collect();
        (self.in_use, self.distinct) = (*in_use, 0);
    }
}

#[cfg(feature = "validate")]
impl ColorGroups {
    pub(crate) fn validate(&self) {
        assert!(
            self.due.is_empty() && self.entities.is_empty() && self.slots.is_empty(),
            "groups: an apply empties its lists"
        );
        assert!(self.distinct <= self.marked.len(), "groups: the distinct groups are among the marked");
    }

    /// What holds after an apply: a group that is not marked has the slots that a new scan would find.
    pub(crate) fn validate_frame<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
        &self,
        core: &Animator,
        targets: &crate::targets::TargetEntities,
        access: &crate::targets::ComponentAccess<L, C, V, F>,
        scene: &crate::scene::SceneGraph<L>,
        world: &World,
    ) {
        // What the scene graph has found since the apply marks its groups in the next one.
        if self.in_use && scene.has_restructured() {
            return;
        }
        for (root, &id) in world.query::<(Entity, &TargetId)>().iter().filter(|(_, id)| !self.marked.contains(id)) {
            let is_on =
                world.satisfies::<&ColorGroup>(root) && targets.ownership(id).policy(Channel::Color) != Policy::Off;
            let (mut ahead, mut expected) = (Vec::from_iter(scene.children(root).filter(|_| is_on)), Vec::new());
            while let Some(entity) = ahead.pop() {
                let Some(row) = world.entity(entity).ok().filter(|&row| !self.is_foreign(row)) else { continue };
                ahead.extend(scene.children(entity).filter(|_| !is_nested_group(row)));
                if !row.has::<KeepColor>()
                    && (is_nested_group(row) || access.with_row(row, |row| row.color().is_some()))
                {
                    expected.push(targets.target(core, world, entity));
                }
            }
            let mut slots = Vec::from_iter(core.slots(id).into_iter().flatten().copied().map(Some));
            slots.sort_unstable();
            expected.sort_unstable();
            assert_eq!(slots, expected, "groups: a group that is not marked has its coloured descendants as slots");
        }
    }
}
