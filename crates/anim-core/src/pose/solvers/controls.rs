//! The overrides and the solvers of one instance.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::spring_state::SpringState;
use crate::asset::TransformBlock;
use crate::asset::{JointLod, Rig};
use crate::error::{MisfitKind, Result, index_below};
use crate::solver::{
    Definition, Goal, Ground, JointOverride, SharedDefinitions, SolverId, SolverIds, SpringSettings, depth,
};
use crate::support::{Flicks, clone_in_place, prefetch_all, prefetch_whole};

/// An instance has none until the host gives it an override or a solver.
#[derive(Debug, Default)]
pub(crate) struct Controls {
    /// Sorted by their [`Place`].
    pub(super) overrides: Vec<(Place, JointOverride)>,
    /// In the order in which they run.
    pub(super) solvers: Vec<ActiveSolver>,
    /// That of the instance. What it drops is not overridden or solved.
    pub(super) lod: Option<JointLod>,
    /// The local pose that the layers gave when the host read the ankles, so that they are evaluated only once.
    pub(in crate::pose) sample: Vec<TransformBlock>,
    /// The real time of that sample. It is good while that time lasts and the instance is not edited.
    pub(in crate::pose) sampled_at: Option<Flicks>,
}

clone_in_place!(Controls { overrides, solvers, lod, sample, sampled_at });

/// The depth of a joint and its index, so that parents sort first.
pub(super) type Place = (u32, u32);

/// A solver that has been added, with what the host has set since.
#[derive(Debug)]
pub(crate) struct ActiveSolver {
    pub(crate) id: SolverId,
    pub(crate) definition: Arc<Definition>,
    pub(crate) weight: f32,
    /// It needs a joint that the level of detail drops.
    pub(super) is_dropped: bool,
    pub(super) goal: Option<Goal>,
    /// For feet: one for each leg.
    pub(super) grounds: Box<[Option<Ground>]>,
    pub(super) spring: Option<Box<SpringState>>,
    /// What the latest pose left, if the solver ran in it.
    pub(crate) miss: Option<f32>,
}

clone_in_place!(ActiveSolver { id, definition, weight, is_dropped, goal, grounds, spring, miss });

impl Controls {
    pub(crate) fn new(lod: Option<&JointLod>) -> Self {
        Self { lod: lod.cloned(), ..Self::default() }
    }

    pub(crate) fn set_lod(&mut self, lod: Option<&JointLod>) {
        self.lod = lod.cloned();
        self.solvers.iter_mut().for_each(|solver| solver.fit(lod));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.overrides.is_empty() && self.solvers.is_empty()
    }

    /// Whether the pose changes with time alone.
    pub(crate) fn swings(&self) -> bool {
        self.solvers.iter().any(ActiveSolver::swings)
    }

    /// Asks for its lists. The sample is read in order, which the processor foresees.
    #[inline(never)]
    pub(crate) fn prefetch(&self) {
        self.solvers.iter().for_each(prefetch_whole);
        prefetch_all(&self.overrides);
    }

    #[inline]
    pub(crate) fn prefetch_grounds(&self) {
        self.solvers.iter().for_each(|solver| prefetch_all(&solver.grounds));
    }

    pub(crate) fn set_override(&mut self, rig: &Rig, joint: usize, value: JointOverride) {
        let place = (depth(rig, joint) as u32, joint as u32);
        match self.overrides.binary_search_by_key(&place, |entry| entry.0) {
            Ok(index) => self.overrides[index].1 = value,
            Err(index) => self.overrides.insert(index, (place, value)),
        }
    }

    pub(crate) fn has_overrides(&self) -> bool {
        !self.overrides.is_empty()
    }

    /// Its overrides alone, where their velocities take them in some time.
    pub(crate) fn overrides_after(&self, seconds: f32) -> Self {
        let overrides = self.overrides.iter().map(|&(place, own)| (place, own.after(seconds))).collect();
        Self { overrides, ..Self::new(self.lod.as_ref()) }
    }

    /// Removes the override of one joint, or of all.
    pub(crate) fn release(&mut self, joint: Option<usize>) {
        self.overrides.retain(|&((_, own), _)| joint.is_some_and(|joint| joint != own as usize));
    }

    pub(crate) fn add(&mut self, rig: &Rig, mut solver: ActiveSolver) {
        solver.fit(self.lod.as_ref());
        let rank = solver.definition.rank(rig);
        self.solvers.reserve_exact(1);
        self.solvers.insert(self.solvers.partition_point(|other| other.definition.rank(rig) <= rank), solver);
    }

    pub(crate) fn remove(&mut self, id: SolverId) {
        self.solvers.retain(|solver| solver.id != id);
    }

    #[inline]
    pub(crate) fn solver(&self, id: SolverId) -> Option<&ActiveSolver> {
        self.solvers.iter().find(|solver| solver.id == id)
    }

    #[inline]
    pub(crate) fn solver_mut(&mut self, id: SolverId) -> Option<&mut ActiveSolver> {
        self.solvers.iter_mut().find(|solver| solver.id == id)
    }

    pub(in crate::pose) fn springs(&mut self) -> impl Iterator<Item = &mut SpringState> {
        self.solvers.iter_mut().filter_map(|solver| solver.spring.as_deref_mut())
    }
}

impl ActiveSolver {
    /// Checks a description. It takes a handle only if it is sound.
    pub(crate) fn new(
        rig: &Rig,
        mut definition: Definition,
        now: Flicks,
        ids: &mut SolverIds,
        shared: &mut SharedDefinitions,
    ) -> Result<Self> {
        definition.check(rig)?;
        let (mut grounds, mut spring) = (Vec::new(), None);
        match &mut definition {
            Definition::Feet(feet) => grounds = vec![None; feet.legs.len()],
            Definition::SpringBones(strand) => {
                spring = Some(Box::new(SpringState::new(strand.take_settings(rig)?, strand, now)));
            }
            _ => {}
        }
        Ok(Self {
            id: ids.issue(),
            definition: shared.share(definition),
            weight: 1.0,
            is_dropped: false,
            goal: None,
            grounds: grounds.into(),
            spring,
            miss: None,
        })
    }

    fn fit(&mut self, lod: Option<&JointLod>) {
        self.is_dropped = lod.is_some_and(|lod| !self.definition.is_kept_by(lod));
    }

    #[inline]
    pub(super) fn is_active(&self) -> bool {
        let has_work = self.goal.is_some() || self.spring.is_some() || self.grounds.iter().any(Option::is_some);
        has_work && self.weight > 0.0 && !self.is_dropped
    }

    #[inline]
    pub(crate) fn swings(&self) -> bool {
        self.spring.is_some() && self.is_active()
    }

    /// Notes that a pose has passed it over. Spring bones then come back at rest.
    pub(super) fn skip(&mut self) {
        self.miss = None;
        if let Some(spring) = &mut self.spring {
            spring.reset(None);
        }
    }

    #[inline]
    pub(crate) fn set_goal(&mut self, goal: Option<Goal>) -> Result<()> {
        self.goal = goal.map(|goal| self.definition.checked_goal(goal)).transpose()?;
        Ok(())
    }

    /// The ankle of one leg of feet.
    #[inline]
    pub(crate) fn ankle(&self, leg: usize) -> Result<usize> {
        let Definition::Feet(feet) = &*self.definition else {
            return Err(MisfitKind::Solver.error("only feet have ankles and ground"));
        };
        index_below("leg", leg, feet.legs.len())?;
        Ok(feet.legs[leg].end)
    }

    #[inline]
    pub(crate) fn set_ground(&mut self, leg: usize, ground: Option<Ground>) -> Result<()> {
        self.ankle(leg)?;
        ground.as_ref().map_or(Ok(()), Ground::check)?;
        self.grounds[leg] = ground;
        Ok(())
    }

    /// Sets the settings of one spring bone, or of all.
    pub(crate) fn set_spring(&mut self, rig: &Rig, joint: Option<usize>, settings: SpringSettings) -> Result<()> {
        let (Definition::SpringBones(strand), Some(spring)) = (&*self.definition, &mut self.spring) else {
            return Err(MisfitKind::Solver.error("only spring bones have spring settings"));
        };
        strand.assign(rig, joint, settings, &mut spring.settings)?;
        spring.seal();
        Ok(())
    }
}
