//! The machines and the root motion of all subjects, and keeping them in line with the layers.

use alloc::vec::Vec;

use glam::{DVec3, Vec3};

use super::owner_map::OwnerMap;
use super::root::{Root, Terms, TermsRoom};
use super::runner::{Runner, Scratch};
use crate::layer::Owner;
use crate::math::RootMotion;
use crate::playback::{News, Playback};
use crate::support::{Subject, clone_in_place};
use crate::time::Schedule;

#[derive(Debug, Default)]
pub(crate) struct Characters {
    pub(super) machines: OwnerMap<Machines>,
    pub(super) roots: OwnerMap<Root>,
    /// The next instant or mark of each machine, by the slot of its layer.
    pub(super) schedule: Schedule,
    /// The owners whose machines the next advance looks at.
    pub(super) listed: Vec<Owner>,
    /// How often the clocks had been changed by the latest advance.
    pub(super) clock_edits: u64,
    pub(super) due: Vec<u32>,
    pub(super) scratch: Scratch,
    pub(super) terms: TermsRoom,
}

clone_in_place!(Characters { machines, roots, schedule, listed, clock_edits; due, scratch, terms });

/// Those of one subject, the oldest first.
#[derive(Debug, Default)]
pub(super) struct Machines {
    pub(super) runners: Vec<Runner>,
    pub(super) is_listed: bool,
}

clone_in_place!(Machines { runners, is_listed });

impl Machines {
    #[inline]
    pub(super) fn list(&mut self, owner: Owner, listed: &mut Vec<Owner>) {
        if !core::mem::replace(&mut self.is_listed, true) {
            listed.push(owner);
        }
    }
}

/// The up axis of a subject.
pub(super) fn up_of(playback: &Playback, owner: Owner) -> DVec3 {
    playback.stacks.rig(owner).map_or(DVec3::Y, |rig| Vec3::from(rig.up()).as_dvec3().normalize())
}

impl Characters {
    /// Catches up with what has been done to the layers. All else that changes the characters comes after this.
    #[inline]
    pub(crate) fn take_news(&mut self, playback: &mut Playback) {
        while let Some(news) = playback.watch.take_news() {
            self.act_on(news, playback);
        }
    }

    fn act_on(&mut self, News { owner, is_watched, is_edited }: News, playback: &Playback) {
        let subject = is_watched.then(|| playback.stacks.subject(owner));
        self.roots.remove_unless(owner, subject);
        for runner in self.machines.remove_unless(owner, subject).into_iter().flat_map(|gone| gone.runners) {
            self.schedule.cancel(runner.slot());
        }
        if let Some(machines) = self.machines.get_mut(owner) {
            for gone in machines.runners.extract_if(.., |runner| playback.layers.find(runner.layer).is_err()) {
                self.schedule.cancel(gone.slot());
            }
            machines.list(owner, &mut self.listed);
        }
        if is_edited {
            match self.roots.get_mut(owner) {
                Some(root) => root.restart(playback.clocks.real),
                None => {
                    if Terms::gather(playback, owner, playback.clocks.real, &mut self.terms).has_path {
                        self.root_mut(playback, owner);
                    }
                }
            }
        }
    }

    pub(super) fn root_mut(&mut self, playback: &Playback, owner: Owner) -> &mut Root {
        let new = || Root::new(up_of(playback, owner), playback.clocks.real);
        self.roots.get_or_insert(owner, playback.stacks.subject(owner), new)
    }

    /// The totals of a subject at the start and at the end of the latest tick.
    #[inline]
    pub(crate) fn root_totals(&self, playback: &Playback, owner: Owner, subject: Subject) -> [RootMotion; 2] {
        self.roots
            .get(owner, subject)
            .map_or_else(|| [RootMotion::none(up_of(playback, owner)); 2], |root| [root.before, root.shown])
    }

    pub(crate) fn shrink_to_fit(&mut self, playback: &mut Playback) {
        self.take_news(playback);
        self.machines.shrink_to_fit();
        self.roots.shrink_to_fit();
        self.schedule.shrink_to(playback.layers.extent());
        self.listed.retain(|&owner| self.machines.get_mut(owner).is_some());
        self.listed.shrink_to_fit();
        (self.due, self.scratch, self.terms) = Default::default();
    }
}
