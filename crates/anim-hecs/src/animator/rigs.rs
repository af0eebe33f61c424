//! Giving entities rigs, and attaching entities to joints.

use anim_core::{InstanceId, InstanceMut, InstanceOutput, Ownership, Rig};
use hecs::{Entity, World};

use super::state::{Parts, WorldAnimator};
use crate::components::Animatable;
use crate::error::Result;
use crate::rigs::{attach, bind_rig, spawn_nodes};
use crate::scene::SceneGraph;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Gives an entity an instance of a rig, in place of any that it had, and inserts its [`InstanceId`].
    ///
    /// The instance stands at the entity's [`GlobalTransform`](anim_core::GlobalTransform), which is added if it is missing, and is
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
        // It may be given a `GlobalTransform` in place of one that the host has just removed.
        self.scene.refresh(entity);
        let placement = SceneGraph::<L>::first_placement(world, entity);
        self.rigs.add(&mut self.core, world, entity, rig, placement)
    }

    /// Frees an entity's rig. Joints that are entities stay, and are restored by the next apply.
    pub fn remove_rig(&mut self, world: &mut World, entity: Entity) -> Result<()> {
        self.rigs.remove(&mut self.core, world, entity)
    }

    /// The instance that an entity carries.
    pub fn instance(&self, world: &World, entity: Entity) -> Option<InstanceId> {
        self.rigs.instance(&self.core, world, entity)
    }

    /// The instance that an entity got from [`add_rig`](Self::add_rig), to set its level of detail, its skins and
    /// what it gives the renderer. See [`Animator::instance_mut`](anim_core::Animator::instance_mut).
    pub fn instance_mut(&mut self, world: &World, entity: Entity) -> Result<InstanceMut<'_>> {
        let id = self.rigs.required(&self.core, world, entity)?;
        Ok(self.core.instance_mut(id)?)
    }

    /// What a renderer needs of the instance that an entity got from [`add_rig`](Self::add_rig).
    pub fn output(&self, world: &World, entity: Entity) -> Result<InstanceOutput<'_>> {
        Ok(self.core.output(self.rigs.required(&self.core, world, entity)?)?)
    }

    /// Hangs an entity on a joint of the rig that `carrier` got from [`add_rig`](Self::add_rig), by giving
    /// it a [`Parent`](crate::Parent) and an [`OnJoint`](crate::OnJoint). Its local transform is then relative to the joint.
    ///
    /// Remove the `OnJoint` to let go. Where joints are entities, a `Parent` alone does this.
    pub fn attach(&mut self, world: &mut World, entity: Entity, carrier: Entity, joint: usize) -> Result<()> {
        attach(&self.core, &self.rigs, &mut self.scene, world, entity, carrier, joint)
    }

    /// Gives an entity a rig whose joints are entities that the host has spawned, one for each joint in order.
    ///
    /// Those that are not targets yet are registered with `ownership`. What plays on the rig is written
    /// to their components, so it has no matrices or palettes. It is fastest if they were spawned in
    /// this order and with the same components.
    pub fn bind_rig(
        &mut self,
        world: &mut World,
        entity: Entity,
        rig: &Rig,
        nodes: &[Entity],
        ownership: Ownership,
    ) -> Result<InstanceId> {
        let Parts { mut targets, rigs, .. } = self.parts();
        bind_rig(&mut targets, rigs, world, entity, rig, nodes, ownership)
    }

    /// Spawns an entity for each joint below `entity`, [binds](Self::bind_rig) them as Exclusive, and
    /// returns them in the rig's order.
    ///
    /// Each has a [`Parent`](crate::Parent), a [`GlobalTransform`](anim_core::GlobalTransform), and the animated components at their rest values: the
    /// last of the four only if the rig has floats. They are ordinary entities, so remove them with
    /// [`despawn_recursive`](crate::SceneGraph::despawn_recursive).
    pub fn spawn_nodes(&mut self, world: &mut World, entity: Entity, rig: &Rig) -> Result<Vec<Entity>>
    where
        L: Default,
        C: Default,
        V: Default,
        F: Default,
    {
        let Parts { mut targets, rigs, .. } = self.parts();
        spawn_nodes(&mut targets, rigs, world, entity, rig)
    }
}
