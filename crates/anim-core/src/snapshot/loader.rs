//! The options of a load, and the tables of a save as the things that they stand for.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::assets::AssetTable;
use super::budget::Budget;
use super::schema::{self, ClipSource, MachineSource, Tables};
use super::values::{each, require};
use crate::asset::{Clip, JointLod, JointMask, Rig, SignalClip, SignalMask, Skin};
use crate::error::{Error, Result};
use crate::machine::StateMachine;
use crate::math::GlobalTransform;
use crate::motion::{Action, ClipReplacements, Excerpt, MAX_DEPTH, MAX_STEPS, Score};
use crate::solver::Definition;
use crate::support::{Flicks, Tag};

/// How [`Animator::load_with`](crate::Animator::load_with) treats a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadOptions {
    pub(crate) memory_limit: usize,
    accepts_changed_values: bool,
}

impl LoadOptions {
    /// A limit of 1 GiB, and the very assets that the save was made with.
    pub const fn new() -> Self {
        Self { memory_limit: 1 << 30, accepts_changed_values: false }
    }

    /// Refuses a save that could take more than this many bytes to load.
    ///
    /// Memory is counted generously before it is taken, so a load mostly needs far less than it is allowed.
    pub const fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Accepts assets whose keys, markers, rest values or conditions have been edited, as after a patch of the game.
    ///
    /// They must keep their shape: the joints and skins of a rig, the length and windows of a clip, and the
    /// parameters, states and number of transitions of a machine. A save from another release always loads this way.
    pub const fn accept_changed_values(self) -> Self {
        Self { accepts_changed_values: true, ..self }
    }
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// What all parts of a load need.
pub(crate) struct Loader<'b> {
    pub(crate) tag: Tag,
    pub(crate) budget: &'b Budget,
    clips: Vec<Clip>,
    machines: Vec<StateMachine>,
    rigs: Vec<Rig>,
    masks: Vec<JointMask>,
    /// Levels and solvers come with the index of their rig.
    lods: Vec<(u32, JointLod)>,
    solvers: Vec<(u32, Arc<Definition>)>,
    signal_clips: Vec<SignalClip>,
    scores: Vec<Arc<Score>>,
}

const NO_ENTRY: Error = Error::DamagedSave { why: "it refers to something that its tables do not have" };

fn at<T>(table: &[T], index: u32) -> Result<&T> {
    table.get(index as usize).ok_or(NO_ENTRY)
}

impl<'b> Loader<'b> {
    pub(crate) fn new(
        save: &schema::Save<'_>,
        assets: &AssetTable,
        options: LoadOptions,
        budget: &'b Budget,
    ) -> Result<Self> {
        let Tables { clips, machines, rigs, masks, lods, signal_clips, scores, solvers } = &save.tables;
        // The last bits of what the builders make may differ between releases.
        let is_strict = !options.accepts_changed_values && save.release == env!("CARGO_PKG_VERSION");
        let named = each(machines, |source| match source {
            MachineSource::Named(asset) => assets
                .machines
                .find(["state machine", "state machine in the table of assets"], asset, is_strict)
                .map(Some),
            MachineSource::Reloaded { .. } => Ok(None),
        })?;
        let named = |index: u32| at(&named, index)?.as_ref().ok_or(NO_ENTRY);
        let clips = each(clips, |source| match source {
            ClipSource::Named(asset) => assets.clips.find(["clip", "clip in the table of assets"], asset, is_strict),
            ClipSource::OfMachine { machine, clip } => {
                named(*machine)?.0.clips().nth(*clip as usize).cloned().ok_or(NO_ENTRY)
            }
        })?;
        let machines = each(machines.iter().zip(0..), |(source, index)| match source {
            MachineSource::Named(_) => named(index).cloned(),
            MachineSource::Reloaded { machine, clips: own } => reloaded(named(*machine)?, own, &clips, budget),
        })?;
        let rigs = each(rigs, |rig| {
            dress(assets.rigs.find(["rig", "rig in the table of assets"], &rig.asset, is_strict)?, rig, budget)
        })?;
        let lods = each(lods, |lod| {
            let rig = at(&rigs, lod.rig)?;
            budget.spend(rig.joint_count() + 64, 2)?;
            Ok((lod.rig, JointLod::keeping(rig, lod.kept.iter().map(|&joint| joint as usize))?))
        })?;
        let solvers = each(solvers, |solver| {
            let rig = at(&rigs, solver.rig)?;
            budget.spend(rig.joint_count(), 128)?;
            Ok((solver.rig, Arc::new(solver.kind.get(rig)?)))
        })?;
        let mut loader = Self {
            tag: Tag::of_bits(save.tag).ok_or(Error::DamagedSave { why: "its handles have no owner" })?,
            masks: each(masks, |weights| JointMask::from_weights(weights.iter()))?,
            signal_clips: each(signal_clips, |frames| signal_clip(frames))?,
            scores: Vec::new(),
            budget,
            clips,
            machines,
            rigs,
            lods,
            solvers,
        };
        for score in scores {
            loader.scores.push(Arc::new(loader.arrange(score)?));
        }
        Ok(loader)
    }

    fn arrange(&self, score: &schema::Score) -> Result<Score> {
        let (mut leaves, mut given, mut depth) = (0, 0, 0);
        let steps = each(&score.steps, |step| {
            let action = match &step.action {
                schema::Action::Part(part) => Action::Part(part.get()?),
                schema::Action::Clip(excerpt, blend) => Action::Clip(self.excerpt(*excerpt)?, blend.get()),
                schema::Action::Score(index) => Action::Steps(self.score(*index)?.clone()),
            };
            let inner = if let Action::Steps(inner) = &action { Some(inner) } else { None };
            leaves += inner.map_or(1, |inner| inner.leaves.len());
            given += inner.map_or(1, |inner| inner.leaf_steps().filter(|step| !step.is_total).count());
            depth = depth.max(inner.map_or(0, |inner| inner.depth));
            require(given <= MAX_STEPS && depth < MAX_DEPTH, "a sequence is too large")?;
            step.get(action)
        })?;
        let ends_in_time = steps.iter().all(|step| step.end <= score.duration.get());
        require(!steps.is_empty() && ends_in_time, "a sequence does not fit its steps")?;
        self.budget.spend(leaves + 8, 256)?;
        self.budget.spend(steps.len(), 1024)?;
        Ok(Score::new(steps, score.duration.get()))
    }

    pub(crate) fn excerpt(&self, excerpt: schema::Excerpt) -> Result<Excerpt> {
        let clip = self.clip(excerpt.clip)?.clone();
        let Some([start, end]) = excerpt.range.map(|range| range.map(schema::Time::get)) else {
            return Excerpt::new(clip, None);
        };
        require(Flicks::ZERO <= start && start < end && end <= clip.0.duration, "a range lies outside its clip")?;
        self.budget.spend(4, size_of_val(&*clip.0.marks) + 16)?;
        Ok(Excerpt::between(clip, start, end))
    }

    pub(crate) fn clip(&self, index: u32) -> Result<&Clip> {
        at(&self.clips, index)
    }

    pub(crate) fn machine(&self, index: u32) -> Result<&StateMachine> {
        at(&self.machines, index)
    }

    pub(crate) fn rig(&self, index: u32) -> Result<&Rig> {
        at(&self.rigs, index)
    }

    pub(crate) fn mask(&self, index: u32) -> Result<&JointMask> {
        at(&self.masks, index)
    }

    pub(crate) fn signal_clip(&self, index: u32) -> Result<&SignalClip> {
        at(&self.signal_clips, index)
    }

    pub(crate) fn score(&self, index: u32) -> Result<&Arc<Score>> {
        at(&self.scores, index)
    }

    pub(crate) fn lod(&self, index: u32, rig: u32) -> Result<&JointLod> {
        at(&self.lods, index).and_then(|(own, lod)| (*own == rig).then_some(lod).ok_or(NO_ENTRY))
    }

    pub(crate) fn solver(&self, index: u32, rig: u32) -> Result<&Arc<Definition>> {
        at(&self.solvers, index).and_then(|(own, solver)| (*own == rig).then_some(solver).ok_or(NO_ENTRY))
    }
}

/// Replaces the clips of a machine, as the reload did.
fn reloaded(machine: &StateMachine, stored: &[u32], clips: &[Clip], budget: &Budget) -> Result<StateMachine> {
    require(stored.len() == machine.0.clips().count(), "a reloaded machine does not fit its clips")?;
    budget.spend(machine.0.states.len() + machine.0.rules.len() + machine.0.parameters.len(), 1024)?;
    let mut replacements = ClipReplacements::default();
    for (old, &new) in machine.0.clips().zip(stored) {
        let new = at(clips, new)?;
        budget.spend(new.0.marks.len() + stored.len() + 16, 128)?;
        replacements.insert(old, new);
    }
    machine.with_clips(&replacements)
}

/// Gives a rig its stored skins, if it has any.
fn dress(rig: Rig, stored: &schema::Rig<'_>, budget: &Budget) -> Result<Rig> {
    let Some(skins) = &stored.skins else { return Ok(rig) };
    rig.joints().iter().try_for_each(|joint| budget.spend(1, 1024 + joint.name().len() + 64 * joint.floats.len()))?;
    rig.with_skins(each(skins, |(joints, stored)| {
        let mut binds = vec![GlobalTransform::IDENTITY; stored.len() / 12];
        stored.copy_to(bytemuck::cast_slice_mut(&mut binds))?;
        Ok(Skin::new(joints.iter().map(|&joint| joint as usize), binds))
    })?)
}

fn signal_clip(frames: &[(u64, schema::Time)]) -> Result<SignalClip> {
    require(frames.iter().all(|(_, length)| length.0 > 0), "a frame of a signal has no length")?;
    SignalClip::from_lengths(frames.iter().map(|&(mask, length)| Ok((SignalMask::from_bits(mask), length.get()))))
}
