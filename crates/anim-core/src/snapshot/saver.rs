//! Gathering the tables of a save. Whatever is shared is stored once.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use super::assets::{AssetTable, address};
use super::schema::{self, ClipSource, Floats, MachineSource, Tables, Time};
use super::values::each;
use crate::asset::{Clip, JointLod, JointMask, Rig, SignalClip, Skin};
use crate::error::{Error, Result};
use crate::machine::StateMachine;
use crate::motion::{Action, Excerpt, Score};
use crate::solver::Definition;
use crate::support::Flicks;

/// Each of its calls gives an index into one of the tables.
pub(crate) struct Saver<'a> {
    assets: &'a AssetTable,
    pub(crate) tables: Tables<'a>,
    /// By the address of what has been stored, and for what belongs to a rig the index of that.
    known: BTreeMap<(usize, u32), u32>,
}

/// Looks something up, or else adds what `$new` gives to a table.
macro_rules! intern {
    ($saver:ident.$table:ident, $key:expr, $new:expr) => {{
        if let Some(&index) = $saver.known.get(&$key) {
            return Ok(index);
        }
        let new = $new;
        $saver.tables.$table.push(new);
        let index = $saver.tables.$table.len() as u32 - 1;
        $saver.known.insert($key, index);
        Ok(index)
    }};
}

impl<'a> Saver<'a> {
    pub(crate) fn new(assets: &'a AssetTable) -> Self {
        Self { assets, tables: Tables::default(), known: BTreeMap::new() }
    }

    pub(crate) fn clip(&mut self, clip: &Clip) -> Result<u32> {
        let (key, assets) = (address(&clip.0), self.assets);
        intern!(self.clips, (key, 0), {
            match (assets.clips.describe(key), assets.machine_clips.get(&key)) {
                (Some(asset), _) => ClipSource::Named(asset),
                (None, Some((machine, clip))) => ClipSource::OfMachine { machine: self.machine(machine)?, clip: *clip },
                (None, None) => return Err(Error::UnlistedAsset { what: "clip", hint: clip.name().into() }),
            }
        })
    }

    pub(crate) fn machine(&mut self, machine: &StateMachine) -> Result<u32> {
        let (key, assets) = (address(&machine.0), self.assets);
        intern!(self.machines, (key, 0), {
            if let Some(asset) = assets.machines.describe(key) {
                MachineSource::Named(asset)
            } else {
                let hint = machine.states().next().unwrap_or_default().into();
                let named = assets.stand_in(machine).ok_or(Error::UnlistedAsset { what: "state machine", hint })?;
                let clips = machine.0.clips().map(|clip| self.clip(clip)).collect::<Result<_>>()?;
                MachineSource::Reloaded { machine: self.machine(named)?, clips }
            }
        })
    }

    pub(crate) fn rig(&mut self, rig: &'a Rig) -> Result<u32> {
        let (key, original) = (address(&rig.0), address(&rig.original().0));
        intern!(self.rigs, (key, 0), {
            let hint = rig.joints().first().map_or("", |joint| joint.name());
            let asset = self.assets.rigs.describe(original);
            let skin = |skin: &'a Skin| {
                let joints = skin.joints().iter().map(|&joint| joint as u32);
                (joints.collect(), Floats::of(bytemuck::cast_slice(skin.inverse_binds())))
            };
            schema::Rig {
                asset: asset.ok_or_else(|| Error::UnlistedAsset { what: "rig", hint: hint.into() })?,
                skins: (key != original).then(|| rig.skins().iter().map(skin).collect()),
            }
        })
    }

    pub(crate) fn mask(&mut self, mask: &JointMask) -> Result<u32> {
        let weights = (0..mask.joint_count as usize).map(|joint| mask.weight(joint));
        intern!(self.masks, (address(&mask.blocks), 0), Floats::collect(weights))
    }

    pub(crate) fn lod(&mut self, lod: &JointLod, rig: u32) -> Result<u32> {
        let kept = (0..8 * size_of_val(&*lod.0.lanes) as u32).filter(|&joint| lod.keeps(joint as usize));
        intern!(self.lods, (address(&lod.0), rig), schema::Lod { rig, kept: kept.collect() })
    }

    pub(crate) fn signal_clip(&mut self, clip: &SignalClip) -> Result<u32> {
        let starts = [Flicks::ZERO].into_iter().chain(clip.ends.iter().copied());
        let lengths = clip.ends.iter().zip(starts).map(|(&end, start)| Time::of(end - start));
        let frames = clip.frames().iter().map(|mask| mask.to_bits()).zip(lengths);
        intern!(self.signal_clips, (address(&clip.ends), 0), frames.collect())
    }

    pub(crate) fn score(&mut self, score: &Arc<Score>) -> Result<u32> {
        intern!(self.scores, (address(score), 0), {
            let step = |step| schema::Step::of(step, |action| self.action(action));
            schema::Score { steps: each(score.given_steps(), step)?, duration: Time::of(score.duration) }
        })
    }

    fn action(&mut self, action: &Action) -> Result<schema::Action> {
        Ok(match action {
            Action::Part(part) => schema::Action::Part(schema::Part::of(part)),
            Action::Clip(excerpt, blend) => schema::Action::Clip(self.excerpt(excerpt)?, schema::Blend::of(*blend)),
            Action::Steps(inner) => schema::Action::Score(self.score(inner)?),
        })
    }

    pub(crate) fn excerpt(&mut self, excerpt: &Excerpt) -> Result<schema::Excerpt> {
        let range = [excerpt.start(), excerpt.start() + excerpt.duration()].map(Time::of);
        Ok(schema::Excerpt { clip: self.clip(&excerpt.clip)?, range: (!excerpt.is_whole()).then_some(range) })
    }

    pub(crate) fn solver(&mut self, definition: &Arc<Definition>, rig: u32) -> Result<u32> {
        intern!(
            self.solvers,
            (address(definition), rig),
            schema::Solver { rig, kind: schema::SolverKind::of(definition) }
        )
    }
}
