//! All that a game can see of its world, as bits, and a renderer's copy of it.

use std::collections::HashMap;

use anim_core::{Color, GlobalTransform, InstanceId, Transform};
use hecs::Entity;

use crate::game::Game;

#[derive(Debug, PartialEq)]
struct Look {
    entity: Entity,
    local: Option<[u32; 10]>,
    world: Option<[u32; 12]>,
    color: Option<[u32; 4]>,
    /// The private markers count too.
    components: usize,
    parent: Option<Entity>,
    /// The index of its target, and the root of the group that it is a slot of.
    target: Option<(usize, Option<Entity>)>,
    palette: Vec<[u32; 12]>,
}

pub struct Picture {
    looks: Vec<Look>,
    events: Vec<String>,
    faults: Vec<String>,
}

fn bits(matrix: &GlobalTransform) -> [u32; 12] {
    std::array::from_fn(|index| matrix.to_rows()[index / 4][index % 4].to_bits())
}

impl Picture {
    pub fn of(Game { world, anim, .. }: &Game) -> Self {
        let core = anim.core();
        let mut looks = Vec::from_iter(world.iter().map(|row| {
            let entity = row.entity();
            let palette = anim.instance(world, entity).and_then(|id| core.palette(id, 0).ok()).unwrap_or_default();
            let group = |id| core.group_of(id).unwrap().and_then(|root| anim.entity(root));
            Look {
                entity,
                local: row.get::<&Transform>().map(|local| {
                    let ([a, b, c], [d, e, f, g], [h, i, j]) = local.to_arrays();
                    [a, b, c, d, e, f, g, h, i, j].map(f32::to_bits)
                }),
                world: row.get::<&GlobalTransform>().as_deref().map(bits),
                color: row.get::<&Color>().map(|color| <[f32; 4]>::from(*color).map(f32::to_bits)),
                components: row.len(),
                parent: anim.scene().parent(entity),
                target: anim.target(world, entity).map(|id| (id.index(), group(id))),
                palette: palette.iter().map(bits).collect(),
            }
        }));
        looks.sort_by_key(|look| look.entity);
        let events = anim.events().map(|(entity, event)| format!("{entity:?} {:?} {}", event.kind(), event.time()));
        let mut faults = Vec::from_iter(anim.faults().map(|(entity, fault)| format!("{entity:?} {fault}")));
        faults.sort();
        Self { looks, events: events.collect(), faults }
    }

    pub fn without_faults(self) -> Self {
        Self { faults: Vec::new(), ..self }
    }

    pub fn assert_is(&self, original: &Self, place: &str) {
        assert_eq!(self.looks.len(), original.looks.len(), "the entities differ: {place}");
        for (look, original) in self.looks.iter().zip(&original.looks) {
            assert_eq!(look, original, "an entity differs: {place}");
        }
        assert_eq!(self.events, original.events, "the events differ: {place}");
        assert_eq!(self.faults, original.faults, "the faults differ: {place}");
    }
}

/// What a renderer has that reads the unread changes now and then, and knows nothing of rollbacks.
#[derive(Default)]
pub struct Uploads {
    palettes: Vec<GlobalTransform>,
    worlds: HashMap<Entity, GlobalTransform>,
}

impl Uploads {
    pub fn catch_up(&mut self, Game { anim, .. }: &mut Game) {
        self.palettes.resize(anim.core().palettes().len(), GlobalTransform::IDENTITY);
        for (offset, matrices) in anim.core().unread_palettes() {
            self.palettes[offset as usize / size_of::<GlobalTransform>()..][..matrices.len()].copy_from_slice(matrices);
        }
        self.worlds.extend(anim.scene().unread_changes());
        anim.core_mut().mark_instances_read();
        anim.scene_mut().mark_changes_read();
    }

    pub fn assert_show(&self, Game { world, anim, .. }: &Game, place: &str) {
        for (entity, id) in world.query::<(Entity, Option<&InstanceId>)>().iter() {
            // A bound rig has no palette.
            if let Some((&id, range)) = id.and_then(|id| Some((id, anim.core().palette_range(*id, 0).ok()?))) {
                let uploaded = &self.palettes[range];
                assert_eq!(
                    uploaded,
                    anim.core().palette(id, 0).unwrap(),
                    "the palette of {entity:?} is stale: {place}"
                );
            }
            if let Some(expected) = anim.scene().world_transform(entity) {
                assert_eq!(
                    self.worlds.get(&entity),
                    Some(&expected),
                    "the world transform of {entity:?} is stale: {place}"
                );
            }
        }
    }
}
