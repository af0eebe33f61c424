//! Recursive propagation with a dirty flag.

use anim_core::Transform;
use anim_core::glam::Affine3A;
use hecs::{DynamicBundle, Entity, EntityBuilder, View, World};

use crate::engine::{matrix, read_all};
use crate::scenes::TreeScene;
use crate::{Engine, Fallible};

/// Set by whoever writes the local transform.
pub(super) struct Dirty(pub(super) bool);
struct Global(Affine3A);
struct Children(Vec<Entity>);

/// A world whose entities form trees.
#[derive(Default)]
pub(super) struct Hierarchy {
    pub(super) world: World,
    roots: Vec<Entity>,
}

impl Hierarchy {
    pub(super) fn spawn(
        &mut self,
        parent: Option<Entity>,
        local: Transform,
        more: impl DynamicBundle,
    ) -> Fallible<Entity> {
        let node = (local, Global(Affine3A::IDENTITY), Dirty(true), Children(Vec::new()));
        let entity = self.world.spawn(EntityBuilder::new().add_bundle(node).add_bundle(more).build());
        match parent {
            Some(parent) => self.world.get::<&mut Children>(parent)?.0.push(entity),
            None => self.roots.push(entity),
        }
        Ok(entity)
    }

    pub(super) fn propagate(&mut self) {
        let (mut nodes, mut children) = (self.world.query::<Nodes<'_>>(), self.world.query::<&Children>());
        descend(&mut nodes.view(), &children.view(), &self.roots, &Affine3A::IDENTITY, false);
    }

    pub(super) fn globals(&self, entities: &[Entity]) -> Fallible<Vec<f32>> {
        read_all(&self.world, entities, |global: &Global| global.0.to_cols_array())
    }
}

type Nodes<'a> = (&'a Transform, &'a mut Global, &'a mut Dirty);

fn descend(
    nodes: &mut View<'_, Nodes<'_>>,
    children: &View<'_, &Children>,
    siblings: &[Entity],
    parent: &Affine3A,
    parent_moved: bool,
) {
    for &entity in siblings {
        let Some((local, global, dirty)) = nodes.get_mut(entity) else { continue };
        let moved = parent_moved || dirty.0;
        if moved {
            global.0 = *parent * matrix(local);
            dirty.0 = false;
        }
        if let Some(Children(below)) = children.get(entity).filter(|below| !below.0.is_empty()) {
            let global = global.0;
            descend(nodes, children, below, &global, moved);
        }
    }
}

pub(super) struct Tree<'a> {
    scene: &'a TreeScene,
    hierarchy: Hierarchy,
    entities: Vec<Entity>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(scene: &'a TreeScene) -> Fallible<Self> {
        let mut hierarchy = Hierarchy::default();
        let mut entities = Vec::with_capacity(scene.nodes.len());
        for node in &scene.nodes {
            entities.push(hierarchy.spawn(node.parent.map(|parent| entities[parent]), node.local, ())?);
        }
        Ok(Self { scene, hierarchy, entities })
    }
}

impl Engine for Tree<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        let mut nodes = self.hierarchy.world.view_mut::<(&mut Transform, &mut Dirty)>();
        for (index, edited) in self.scene.edits(tick) {
            let (local, dirty) = nodes.get_mut(self.entities[index]).ok_or("a node is gone")?;
            (*local, dirty.0) = (edited, true);
        }
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        self.hierarchy.propagate();
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        self.hierarchy.globals(&self.entities)
    }
}
