//! The overrides, solvers and spring bones of an instance, to and from their stored form.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::controls::{ActiveSolver, Controls};
use super::spring_state::{Onset, STEP, SpringState, Swing, Tail};
use crate::asset::JointLod;
use crate::error::{Result, index_below};
use crate::snapshot::schema::{self, Time};
use crate::snapshot::{Loader, Saver, each, require};
use crate::solver::{Definition, Ground, SolverId, SpringBones, SpringSettings, share};
use crate::support::Flicks;

const MISFIT: &str = "the state of a solver does not fit it";

impl Controls {
    /// `rig` is the index of the instance's rig in the save.
    pub(crate) fn save(
        &self,
        rig: u32,
        saver: &mut Saver<'_>,
    ) -> Result<(Vec<schema::Override>, Vec<schema::ActiveSolver>)> {
        let Self { overrides, solvers, lod: _, sample: _, sampled_at: _ } = self;
        let solvers =
            each(solvers, |ActiveSolver { id, definition, weight, is_dropped: _, goal, grounds, spring, miss }| {
                let ground = |Ground { point, height, normal }| (point, height, normal);
                Ok(schema::ActiveSolver {
                    id: id.to_bits(),
                    solver: saver.solver(definition, rig)?,
                    weight: *weight,
                    goal: goal.map(schema::Goal::of),
                    grounds: grounds.iter().map(|own| own.map(ground)).collect(),
                    spring: spring.as_deref().map(SpringState::save),
                    miss: *miss,
                })
            })?;
        Ok((overrides.iter().map(|&((_, joint), own)| schema::Override::of(joint, own)).collect(), solvers))
    }

    /// `now` is the time of the main clock.
    pub(crate) fn load(
        stored: &schema::Spawned<'_>,
        lod: Option<&JointLod>,
        now: Flicks,
        loader: &Loader<'_>,
    ) -> Result<Option<Self>> {
        let (mut controls, rig) = (Self::new(lod), loader.rig(stored.rig)?);
        for own in &stored.overrides {
            index_below("joint", own.joint as usize, rig.joint_count())?;
            controls.set_override(rig, own.joint as usize, own.get()?);
        }
        controls.solvers = each(&stored.solvers, |own| {
            let definition = loader.solver(own.solver, stored.rig)?.clone();
            let legs = if let Definition::Feet(feet) = &*definition { feet.legs.len() } else { 0 };
            let grounds =
                own.grounds.iter().map(|own| own.map(|(point, height, normal)| Ground { point, height, normal }));
            let grounds: Box<[_]> = grounds.collect();
            grounds.iter().flatten().try_for_each(Ground::check)?;
            let strand = if let Definition::SpringBones(strand) = &*definition { Some(strand) } else { None };
            require(grounds.len() == legs && strand.is_some() == own.spring.is_some(), MISFIT)?;
            let spring = own.spring.as_ref().zip(strand).map(|(own, strand)| SpringState::load(own, strand, now));
            Ok(ActiveSolver {
                id: SolverId::from_bits(own.id),
                weight: share("the weight of a solver", own.weight)?,
                is_dropped: false,
                goal: own.goal.map(|goal| goal.get(&definition)).transpose()?,
                grounds,
                spring: spring.transpose()?.map(Box::new),
                miss: own.miss,
                definition,
            })
        })?;
        controls.set_lod(lod);
        Ok((!controls.is_empty()).then_some(controls))
    }
}

impl SpringState {
    fn save(&self) -> schema::Spring {
        let Self { settings, start, latest, open_tick } = self;
        let settings = settings
            .iter()
            .map(|&SpringSettings { stiffness, drag, gravity, radius }| (stiffness, drag, gravity, radius));
        let swings = [start, latest].map(
            |&(Swing { posed_at, leftover, origin, anchor, center, ref colliders, ref tails }, onset)| {
                let onset = match onset {
                    Onset::Continues => schema::Onset::Continues,
                    Onset::Teleported => schema::Onset::Teleported,
                    Onset::AtRest(since) => schema::Onset::AtRest(since.map(Time::of)),
                };
                let tails = tails.iter().map(|&Tail { now, before, shown }| [now, before, shown]).collect();
                let (posed_at, leftover, colliders) = (Time::of(posed_at), Time::of(leftover), colliders.clone());
                schema::Swing { posed_at, leftover, origin, anchor, center, colliders, tails, onset }
            },
        );
        schema::Spring { settings: settings.collect(), swings, open_tick: *open_tick }
    }

    fn load(stored: &schema::Spring, strand: &SpringBones, now: Flicks) -> Result<Self> {
        let settings = each(&stored.settings, |&(stiffness, drag, gravity, radius)| {
            let settings = SpringSettings { stiffness, drag, gravity, radius };
            settings.check().map(|()| settings)
        })?;
        require(settings.len() == strand.joints.len(), MISFIT)?;
        let [start, latest] = stored.swings.each_ref().map(|swing| -> Result<_> {
            let &schema::Swing { origin, anchor, center, .. } = swing;
            let (posed_at, leftover) = (swing.posed_at.get(), swing.leftover.get());
            let (onset, since) = match swing.onset {
                schema::Onset::Continues => (Onset::Continues, None),
                schema::Onset::Teleported => (Onset::Teleported, None),
                schema::Onset::AtRest(since) => (Onset::AtRest(since.map(Time::get)), since.map(Time::get)),
            };
            let is_past = since.into_iter().chain([posed_at]).all(|time| (Flicks::ZERO..=now).contains(&time));
            let fits = (swing.colliders.len(), swing.tails.len()) == (strand.colliders.len(), strand.bone_count());
            require(is_past && fits && (Flicks::ZERO..STEP).contains(&leftover), MISFIT)?;
            let tails = swing.tails.iter().map(|&[now, before, shown]| Tail { now, before, shown }).collect();
            Ok((Swing { posed_at, leftover, origin, anchor, center, colliders: swing.colliders.clone(), tails }, onset))
        });
        Ok(Self { settings, start: start?, latest: latest?, open_tick: stored.open_tick })
    }
}
