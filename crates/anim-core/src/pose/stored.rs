//! Rig instances, to and from their stored form. A load closes the gaps in the buffers.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::attributes::JointAttributes;
use super::dirty::DirtyState;
use super::history::History;
use super::instance::Instance;
use super::instances::{Bound, Instances, Storage};
use super::local::{empty_pose, set_channel, transform_of};
use super::slot::InstanceSlot;
use super::solvers::Controls;
use super::space::Space;
use crate::asset::{JointBlocks, Rig};
use crate::channel::{Channel, Channels};
use crate::error::{Result, finite};
use crate::layer::{Header, Layers, RigEntry, RigStack};
use crate::math::GlobalTransform;
use crate::simd::{LANES, Lanes};
use crate::snapshot::schema::{self, Floats, Pool};
use crate::snapshot::{Loader, Saver, each, fill, require};
use crate::support::{Flicks, Handle, TargetId};
use crate::time::UpdatePhase;

const MISFIT: &str = "an instance does not fit its rig";

impl Instances {
    pub(crate) fn save<'a>(&'a self, saver: &mut Saver<'a>) -> Result<schema::Instances<'a>> {
        let (mut spawned, mut bound) = (Vec::with_capacity(self.slots.len()), Vec::new());
        for (slot, state) in self.slots.iter().zip(&self.states) {
            if let Some(instance) = &slot.instance {
                spawned.push(self.save_spawned(instance, slot, state, saver)?);
            }
        }
        for (slot, storage) in self.storages.iter() {
            let Storage::Bound(own) = storage else { continue };
            let Bound { rig, targets, layers, phase } = &**own;
            let (targets, layers) =
                (targets.iter().map(|id| id.to_bits()).collect(), layers.iter().map(Header::save).collect());
            bound.push(schema::Bound { slot, rig: saver.rig(rig)?, targets, layers, rate: phase.save() });
        }
        let (pool, solvers_issued) = (Pool::of(&self.storages), self.solver_ids.issued);
        Ok(schema::Instances { pool, spawned, bound, posed_on: self.posed_on, solvers_issued })
    }

    fn save_spawned<'a>(
        &'a self,
        instance: &'a Instance,
        slot: &InstanceSlot,
        state: &DirtyState,
        saver: &mut Saver<'a>,
    ) -> Result<schema::Spawned<'a>> {
        // A load lists every instance as changed, so what has been listed is not stored.
        let Instance {
            id,
            rig,
            stack,
            placement,
            phase,
            base,
            attributes,
            controls,
            held_pose,
            lod,
            space,
            history,
            edited,
            moved,
            forced,
            new,
            relocated: _,
            changed_on: _,
            unread: _,
        } = instance;
        let index = saver.rig(rig)?;
        let (overrides, solvers) = controls.as_ref().map_or(Ok(Default::default()), |own| own.save(index, saver))?;
        let held = (0..rig.joint_count()).flat_map(|joint| {
            let (position, rotation, scale) = transform_of(held_pose, joint).to_arrays();
            position.into_iter().chain(rotation).chain(scale)
        });
        Ok(schema::Spawned {
            slot: id.slot(),
            rig: index,
            placement: placement.to_rows(),
            rate: phase.save(),
            lod: lod.as_ref().map(|lod| saver.lod(lod, index)).transpose()?,
            is_in_model_space: *space == Space::Model,
            stack: stack.0.iter().map(RigEntry::save).collect(),
            bases: base.as_ref().map(|base| save_bases(base, rig)),
            attributes: attributes.as_deref().map(JointAttributes::save).map(Box::new),
            overrides,
            solvers,
            matrices: Floats::of(cast_slice(&self.world[slot.world.clone()])),
            palettes: Floats::of(cast_slice(&self.palettes[slot.palette.clone()])),
            held_pose: (state.holds_pose && !held_pose.is_empty()).then(|| Floats::collect(held)),
            history: history.as_deref().map(History::save).map(Box::new),
            is_new: *new,
            is_touched: state.touched,
            is_stale: state.dirty || *edited || state.clocks & self.clocks_moved != 0,
            has_moved: state.moved || *moved,
            is_forced: *forced,
            was_forced: state.forced,
        })
    }

    /// `now` is the time of the main clock. [`finish_loading`](Self::finish_loading) must follow.
    pub(crate) fn load(
        stored: &schema::Instances<'_>,
        layers: &Layers,
        now: Flicks,
        loader: &Loader<'_>,
    ) -> Result<Self> {
        let mut all = Self::new(loader.tag);
        require(stored.solvers_issued < 1 << 47, "it has too many solvers")?;
        all.storages = stored.pool.get(loader.tag, loader.budget)?;
        (all.posed_on, all.solver_ids.issued, all.republish) = (stored.posed_on, stored.solvers_issued, true);
        let sizes = stored.spawned.iter().map(|own| (own.matrices.len() / 12, own.palettes.len() / 12));
        let (matrices, palettes) = sizes.fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        all.world.reserve_exact(matrices);
        all.palettes.reserve_exact(palettes);
        all.slots.reserve_exact(stored.spawned.len());
        all.states.reserve_exact(stored.spawned.len());
        for own in &stored.spawned {
            let rig = loader.rig(own.rig)?;
            let world = append(&mut all.world, &own.matrices, rig.joint_count())?;
            let palette = append(&mut all.palettes, &own.palettes, rig.0.palette_len())?;
            fill(&mut all.storages, own.slot, Storage::Spawned(all.slots.len() as u32))?;
            let mut instance = Instance::new(all.storages.handle(own.slot), rig);
            instance.load(own, layers, now, loader)?;
            all.slots.push(InstanceSlot { instance: Some(instance), world, palette });
            all.states.push(DirtyState::new(rig.joint_count()));
        }
        for own in &stored.bound {
            let (rig, phase) = (loader.rig(own.rig)?.clone(), UpdatePhase::load(own.rate)?);
            require(own.targets.len() == rig.joint_count(), MISFIT)?;
            let targets = own.targets.iter().copied().map(TargetId::from_bits).collect();
            let bound = Bound { rig, targets, layers: each(&own.layers, |role| Header::load(role, layers))?, phase };
            fill(&mut all.storages, own.slot, Storage::Bound(Box::new(bound)))?;
        }
        Ok(all)
    }

    /// Says what the next pose owes each instance, once their entries have their timing.
    pub(crate) fn finish_loading(&mut self, stored: &schema::Instances<'_>) {
        for ((slot, state), own) in self.slots.iter_mut().zip(&mut self.states).zip(&stored.spawned) {
            let Some(instance) = &mut slot.instance else { continue };
            (instance.edited, state.clocks, state.phase) = (false, instance.moving_clocks(), instance.phase);
            (state.touched, state.dirty) = (own.is_touched || own.is_forced, own.is_stale);
            (state.moved, state.forced, state.holds_pose) = (own.has_moved, own.was_forced, own.held_pose.is_some());
            state.phase.follows_placement = !instance.held_pose.is_empty();
        }
    }
}

/// Adds `count` matrices to a buffer, and says where they are.
fn append(buffer: &mut Vec<GlobalTransform>, stored: &Floats<'_>, count: usize) -> Result<Range<usize>> {
    let start = buffer.len();
    require(stored.0.len() == count * size_of::<GlobalTransform>(), MISFIT)?;
    buffer.extend(stored.groups::<12>().map(cast::<_, GlobalTransform>));
    finite("a matrix", cast_slice(&buffer[start..])).map(|()| start..start + count)
}

/// Each channel of each joint, in the stored order.
fn channels(rig: &Rig) -> impl Iterator<Item = (usize, Channel)> {
    let of_joint = |joint: usize| {
        (0..Channel::FIXED + rig.joints()[joint].floats.len()).map(move |code| (joint, Channel::of_code(code)))
    };
    (0..rig.joint_count()).flat_map(of_joint)
}

fn save_bases(base: &JointBlocks, rig: &Rig) -> Floats<'static> {
    Floats::collect(
        channels(rig)
            .flat_map(|(joint, channel)| base.block(channel, joint / LANES).iter().map(move |row| row[joint % LANES])),
    )
}

fn load_bases(stored: &Floats<'_>, rig: &Rig, loader: &Loader<'_>) -> Result<JointBlocks> {
    require(channels(rig).map(|(_, channel)| channel.width()).sum::<usize>() == stored.len(), MISFIT)?;
    require(stored.iter().all(f32::is_finite), "a base is not finite")?;
    loader.budget.spend(stored.len() + 16, size_of::<Lanes>())?;
    let (mut base, mut floats) = (rig.0.rest.clone(), stored.iter());
    for (joint, channel) in channels(rig) {
        base.block_mut(channel, joint / LANES)
            .iter_mut()
            .zip(&mut floats)
            .for_each(|(row, own)| row[joint % LANES] = own);
    }
    Ok(base)
}

impl Instance {
    fn load(&mut self, stored: &schema::Spawned<'_>, layers: &Layers, now: Flicks, loader: &Loader<'_>) -> Result<()> {
        let rig = &self.rig;
        finite("a placement", stored.placement.as_flattened())?;
        (self.placement, self.phase) = (GlobalTransform::from_rows(stored.placement), UpdatePhase::load(stored.rate)?);
        self.space = if stored.is_in_model_space { Space::Model } else { Space::World };
        self.lod = stored.lod.map(|lod| loader.lod(lod, stored.rig).cloned()).transpose()?;
        self.stack = RigStack(each(&stored.stack, |entry| RigEntry::load(entry, rig, layers, loader.budget))?);
        self.base = stored.bases.as_ref().map(|own| load_bases(own, rig, loader).map(Box::new)).transpose()?;
        self.attributes =
            stored.attributes.as_ref().map(|own| JointAttributes::load(own, rig).map(Box::new)).transpose()?;
        self.history = stored.history.as_ref().map(|own| History::load(own).map(Box::new)).transpose()?;
        self.controls = Controls::load(stored, self.lod.as_ref(), now, loader)?.map(Box::new);
        (self.new, self.forced) = (stored.is_new, stored.is_forced);
        if stored.held_pose.is_some() || self.phase.follows_placement && self.space == Space::World {
            self.held_pose = empty_pose(rig.0.rest.len());
        }
        if let Some(held) = &stored.held_pose {
            require(held.len() == 10 * rig.joint_count(), MISFIT)?;
            let mut floats = held.iter();
            for (joint, channel) in (0..rig.joint_count()).flat_map(|joint| Channel::TRANSFORM.map(|own| (joint, own)))
            {
                let mut value = [0.0; 4];
                value[..channel.width()].iter_mut().zip(&mut floats).for_each(|(place, own)| *place = own);
                set_channel(&mut self.held_pose, joint, channel, value);
            }
        }
        Ok(())
    }
}

impl JointAttributes {
    fn save(&self) -> schema::Attributes<'_> {
        let Self { driven, colors, visible, shown: _, floats, held } = self;
        let held = held.iter().map(|&((channel, joint), value)| (schema::Channel::of(channel), joint as u32, value));
        let (colors, floats) = (Floats::of(cast_slice(colors)), Floats::of(floats));
        schema::Attributes { driven: driven.0, colors, visible: visible.clone(), floats, held: held.collect() }
    }

    fn load(stored: &schema::Attributes<'_>, rig: &Rig) -> Result<Self> {
        // The lengths come first, so that a few bytes cannot ask for all the floats of a large rig.
        let sizes = (stored.visible.len(), rig.0.float_starts.last().copied());
        require(sizes == (rig.joint_count(), Some(stored.floats.len())), MISFIT)?;
        let mut own = Self::at_rest(&rig.0);
        own.driven = Channels(stored.driven) & !Channels::TRANSFORM;
        stored.colors.copy_to(cast_slice_mut(&mut own.colors))?;
        stored.floats.copy_to(&mut own.floats)?;
        own.visible.clone_from(&stored.visible);
        own.inherit_visibility(&rig.0);
        own.held =
            stored.held.iter().map(|&(channel, joint, value)| ((channel.get(), joint as usize), value)).collect();
        let is_attribute = own.held.iter().all(|held| held.0.0 > Channel::Scale);
        require(is_attribute && own.held.is_sorted_by_key(|held| held.0), MISFIT).map(|()| own)
    }
}

impl History {
    fn save(&self) -> schema::History<'_> {
        let &Self {
            ref palettes,
            palettes_replaced_on,
            placement,
            old_placement,
            placement_replaced_on,
            is_cut_pending,
            cut_on,
        } = self;
        let (palettes, placement, old_placement) =
            (Floats::of(cast_slice(palettes)), placement.to_rows(), old_placement.to_rows());
        schema::History {
            palettes,
            palettes_replaced_on,
            placement,
            old_placement,
            placement_replaced_on,
            is_cut_pending,
            cut_on,
        }
    }

    fn load(stored: &schema::History<'_>) -> Result<Self> {
        let &schema::History { palettes_replaced_on, placement_replaced_on, is_cut_pending, cut_on, .. } = stored;
        let mut palettes = vec![GlobalTransform::IDENTITY; stored.palettes.len() / 12];
        stored.palettes.copy_to(cast_slice_mut(&mut palettes))?;
        let [placement, old_placement] = [stored.placement, stored.old_placement].map(GlobalTransform::from_rows);
        Ok(Self {
            palettes,
            palettes_replaced_on,
            placement,
            old_placement,
            placement_replaced_on,
            is_cut_pending,
            cut_on,
        })
    }
}
