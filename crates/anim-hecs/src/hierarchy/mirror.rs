//! Finds what the host did to the shape of the world, by comparing columns with last tick's copies.

use anim_core::{Executor, GlobalTransform, NodeId, Properties, Serial};
use hecs::{Archetype, Component, Entity, Or, Query, With, Without, World};

use super::link::{Links, Node};
use super::locations::{Location, Locations};
use super::seen::{RUN, Seen};
use super::{Parent, SceneGraph};

#[derive(Debug, Default)]
pub(super) struct Mirror {
    /// In the order of `World::archetypes`, which only ever grows.
    pub(super) seen: Vec<Seen>,
    /// For each run of the archetype that is being compared.
    differs: Vec<bool>,
    pub(super) locations: Locations,
    /// The nodes that came into another archetype since the last update, maybe with a fresh `GlobalTransform`.
    pub(super) arrived: Vec<NodeId>,
    /// The nodes that are no longer where they were.
    left: Vec<NodeId>,
    entities: Vec<Entity>,
}

type Newcomer<'a, L> = Without<Or<&'a Parent, (&'a L, &'a GlobalTransform)>, &'a Node>;
type BareChild<'a, L> = Without<(&'a Parent, &'a L), &'a GlobalTransform>;

impl<L: Properties + Component> SceneGraph<L> {
    /// Catches up with spawns, despawns and edits of [`Parent`], so that the look-ups are current. It
    /// touches no transform. [`update`](Self::update) starts with this.
    pub fn sync(&mut self, world: &mut World) {
        self.sync_on(world, &Serial);
    }

    /// A sync that shares the comparison of large archetypes among threads.
    pub(crate) fn sync_on(&mut self, world: &mut World, executor: &dyn Executor) {
        if self.settle_demand(world) { self.sync_as::<L>(world, executor) } else { self.sync_links(world, executor) }
    }

    /// Entities that have a `Local` are given a `GlobalTransform`.
    pub(super) fn sync_as<Local: Component>(&mut self, world: &mut World, executor: &dyn Executor) {
        let Self { links, mirror, also_changed, .. } = self;
        links.refused.clear();
        loop {
            for entity in mirror.find::<Newcomer<'_, Local>>(world) {
                links.adopt::<Local>(world, entity);
            }
            for entity in mirror.find::<BareChild<'_, Local>>(world) {
                world.insert_one(entity, GlobalTransform::IDENTITY).expect("the entity was just found");
            }
            if !mirror.compare(world, links, executor) {
                mirror.strip_strangers(world, links);
                continue;
            }
            for node in mirror.take_gone() {
                also_changed.remove(node);
                links.release(node);
            }
            // Adopting a parent moves it to another archetype.
            if !links.link::<Local>(world) {
                break;
            }
        }
    }
}

impl Mirror {
    /// The entities that satisfy `Q`, which are none in a steady tick.
    fn find<Q: Query>(&mut self, world: &mut World) -> std::vec::Drain<'_, Entity> {
        if world.archetypes().any(|archetype| !archetype.is_empty() && archetype.satisfies::<Q>()) {
            self.entities.extend(world.query_mut::<With<Entity, Q>>());
        }
        self.entities.drain(..)
    }

    /// Brings the copies up to date. Returns false if it met a marker that is not ours.
    fn compare(&mut self, world: &World, links: &mut Links, executor: &dyn Executor) -> bool {
        self.seen.resize(self.seen.len().max(world.archetypes().len()), Seen::default());
        let mut archetypes = world.archetypes();
        let mut all_ours = true;
        for index in 0..self.seen.len() {
            match archetypes.next().filter(|archetype| !archetype.is_empty() && archetype.has::<Node>()) {
                Some(archetype) => all_ours &= self.compare_archetype(index, archetype, world, links, executor),
                None => self.left.extend(self.seen[index].nodes.drain(..).map(|node| node.0)),
            }
        }
        all_ours
    }

    fn compare_archetype(
        &mut self,
        index: usize,
        archetype: &Archetype,
        world: &World,
        links: &mut Links,
        executor: &dyn Executor,
    ) -> bool {
        let (nodes, parents) = (archetype.get::<&Node>(), archetype.get::<&Parent>());
        let (nodes, parents) = (nodes.as_deref().unwrap_or_default(), parents.as_deref().unwrap_or_default());
        let seen = &mut self.seen[index];
        self.left.extend(seen.nodes.iter().skip(nodes.len()).map(|node| node.0));
        seen.resize(nodes.len(), parents.len());
        seen.compare(nodes, parents, &mut self.differs, executor);
        let mut all_ours = true;
        for run in (0..self.differs.len()).filter(|&run| self.differs[run]) {
            for (row, &Node(node)) in nodes.iter().enumerate().skip(run * RUN).take(RUN) {
                let parent = parents.get(row);
                if seen.nodes[row] != nodes[row] {
                    self.left.push(std::mem::replace(&mut seen.nodes[row], Node(NodeId::default())).0);
                    if !links.entity(node).is_some_and(|ours| ours.id() == archetype.ids()[row] && world.contains(ours))
                    {
                        all_ours = false;
                        continue;
                    }
                    seen.nodes[row] = nodes[row];
                    let here = Location { archetype: index as u32, row: row as u32 };
                    if self.locations.set(node, here).archetype != here.archetype {
                        self.arrived.push(node);
                        links.restructured.insert(node);
                    }
                } else if parent == seen.parents.get(row) {
                    continue;
                }
                if let Some(&parent) = parent {
                    seen.parents[row] = parent;
                }
                links.wish(node, parent.map(|parent| parent.0));
            }
            seen.summarize(run);
        }
        all_ours
    }

    /// Unmarks the entities that bring a marker from another world or scene graph, so they count as new.
    fn strip_strangers(&mut self, world: &mut World, links: &Links) {
        let marked = world.query_mut::<(Entity, &Node)>().into_iter();
        self.entities
            .extend(marked.filter(|&(entity, node)| links.entity(node.0) != Some(entity)).map(|(entity, _)| entity));
        for entity in self.entities.drain(..) {
            world.remove_one::<Node>(entity).expect("the marker was just found");
        }
    }

    /// The nodes that have left their row and turned up in no other.
    fn take_gone(&mut self) -> impl Iterator<Item = NodeId> {
        // Freed from the top down, the indices are reused in rising order, which is the fast one to read.
        self.left.retain(|&node| node != NodeId::default());
        self.left.sort_unstable_by_key(|node| std::cmp::Reverse(node.index()));
        self.left.dedup();
        self.left.drain(..).filter(|&node| {
            let location = self.locations.all[node.index()];
            let gone = self.seen[location.archetype as usize].nodes.get(location.row as usize) != Some(&Node(node));
            if gone {
                self.locations.set(node, Location::NOWHERE);
            }
            gone
        })
    }
}
