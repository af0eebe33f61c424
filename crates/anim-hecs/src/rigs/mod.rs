//! Entities that carry a rig.

mod follow;
mod nodes;

use anim_core::{GlobalTransform, InstanceId, Keep, Rig};
use hecs::{Entity, World};

use crate::error::Result;
use crate::targets::find;
use crate::{Animatable, OnJoint, WorldAnimator, WorldError};

#[derive(Clone, Copy, Debug)]
struct Carrier {
    entity: Entity,
    id: InstanceId,
    /// Whether its joints are entities, so that it has no placement.
    is_bound: bool,
}

/// By the index of the instance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Carriers {
    all: Vec<Option<Carrier>>,
    count: usize,
}

impl Carriers {
    #[inline]
    fn get(&self, id: InstanceId) -> Option<Carrier> {
        (*self.all.get(id.index())?).filter(|carrier| carrier.id == id)
    }

    #[inline]
    pub(crate) fn entity(&self, id: InstanceId) -> Option<Entity> {
        Some(self.get(id)?.entity)
    }

    fn set(&mut self, id: InstanceId, carrier: Option<Carrier>) {
        self.all.resize(self.all.len().max(id.index() + 1), None);
        let before = std::mem::replace(&mut self.all[id.index()], carrier);
        self.count = self.count + usize::from(carrier.is_some()) - usize::from(before.is_some());
    }
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Gives an entity an instance of a rig, in place of any that it had, and inserts its [`InstanceId`].
    ///
    /// The instance stands at the entity's [`GlobalTransform`], which is added if it is missing, and is
    /// freed when the entity is despawned. Its matrices and palettes are read from the [`core`](Self::core).
    ///
    /// ```
    /// use anim_core::{Clip, Curve, GlobalTransform, Joint, Rig, Serial, Transform};
    /// use anim_hecs::WorldAnimator;
    ///
    /// let rig = Rig::builder().joint(Joint::new("hips")).joint(Joint::new("hand").parent(0)).build()?;
    /// let raise = Clip::builder_for(&rig).position(1, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 2.0, 0.0])])?).build()?;
    ///
    /// let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    /// let hero = world.spawn((Transform::from_position([5.0, 0.0, 0.0]),));
    /// let sword = world.spawn((Transform::IDENTITY,));
    /// anim.add_rig(&mut world, hero, &rig)?;
    /// anim.attach(&mut world, sword, hero, rig.find_joint("hand")?)?;
    /// anim.play(&mut world, hero, &raise)?;
    ///
    /// anim.update(&mut world, 0.5, &Serial)?;
    /// assert_eq!(world.get::<&GlobalTransform>(sword)?.translation().to_array(), [5.0, 1.0, 0.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_rig(&mut self, world: &mut World, entity: Entity, rig: &Rig) -> Result<InstanceId> {
        let is_placed = find(world, entity)?.has::<GlobalTransform>();
        let id = self.core.spawn(rig)?;
        if !is_placed {
            world.insert_one(entity, GlobalTransform::IDENTITY).expect("the entity was found above");
        }
        self.carry(world, Carrier { entity, id, is_bound: false });
        Ok(id)
    }

    /// Frees an entity's rig. Joints that are entities stay, and are restored by the next apply.
    pub fn remove_rig(&mut self, world: &mut World, entity: Entity) -> Result<()> {
        self.free_rig(self.carried(world, entity)?);
        _ = world.remove_one::<InstanceId>(entity);
        Ok(())
    }

    /// The instance that an entity carries.
    pub fn instance(&self, world: &World, entity: Entity) -> Option<InstanceId> {
        let id = *world.get::<&InstanceId>(entity).ok()?;
        (self.entity(id) == Some(entity)).then_some(id)
    }

    /// Hangs an entity on a joint of the rig that `carrier` got from [`add_rig`](Self::add_rig), by giving
    /// it a [`Parent`](crate::Parent) and an [`OnJoint`]. Its local transform is then relative to the joint.
    ///
    /// Remove the `OnJoint` to let go. Where joints are entities, a `Parent` alone does this.
    pub fn attach(&mut self, world: &mut World, entity: Entity, carrier: Entity, joint: usize) -> Result<()> {
        self.joint_matrix(world, carrier, joint)?;
        self.scene.set_parent(world, entity, Some(carrier), Keep::Local)?;
        world.insert_one(entity, OnJoint(joint)).map_err(|_| WorldError::NoSuchEntity(entity))
    }

    /// Gives each instance's entity its id and takes away all others, in a world from another time.
    pub(crate) fn reinstate_rigs(&mut self, world: &mut World) {
        for &Carrier { entity, id, .. } in self.carriers.all.iter().flatten() {
            _ = world.insert_one(entity, id);
        }
        let found = world.query_mut::<(Entity, &InstanceId)>().into_iter();
        let strangers = found.filter(|&(entity, &id)| self.entity(id) != Some(entity)).map(|(entity, _)| entity);
        for entity in Vec::from_iter(strangers) {
            _ = world.remove_one::<InstanceId>(entity);
        }
    }

    fn carried(&self, world: &World, entity: Entity) -> Result<InstanceId> {
        find(world, entity)?;
        self.instance(world, entity).ok_or(WorldError::NoRig(entity))
    }

    fn joint_matrix(&self, world: &World, carrier: Entity, joint: usize) -> Result<GlobalTransform> {
        let matrices = self.core.world_matrices(self.carried(world, carrier)?)?;
        matrices.get(joint).copied().ok_or(WorldError::NoSuchJoint(carrier, joint))
    }

    fn carry(&mut self, world: &mut World, carrier: Carrier) {
        if let Some(old) = self.instance(world, carrier.entity) {
            self.free_rig(old);
        }
        self.carriers.set(carrier.id, Some(carrier));
        world.insert_one(carrier.entity, carrier.id).expect("the caller has found the entity");
    }

    fn free_rig(&mut self, id: InstanceId) {
        // The host may have removed it through the core already.
        _ = self.core.despawn(id);
        self.carriers.set(id, None);
    }
}
