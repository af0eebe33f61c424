//! The two halves of an inertial transition: what a subject showed before, and letting the difference die out.

use glam::DVec4;

use super::root::{Root, Terms, TermsRoom};
use crate::layer::Owner;
use crate::playback::{Playback, PoseReading};
use crate::support::Flicks;

/// How a subject stood and moved before its layers were changed.
#[derive(Debug)]
pub(crate) struct Inertia {
    pub(super) owner: Owner,
    /// In real time.
    pub(super) instant: Flicks,
    pose: PoseReading,
    root_velocity: DVec4,
}

impl Inertia {
    /// The reading is put into the `room` of an earlier one.
    pub(super) fn read(
        playback: &mut Playback,
        owner: Owner,
        instant: Flicks,
        root: Option<&Root>,
        terms: &mut TermsRoom,
        mut room: PoseReading,
    ) -> Self {
        let root_velocity = root.map_or(DVec4::ZERO, |root| root.velocity(playback, owner, instant, terms));
        playback.read_pose(owner, instant, &mut room);
        Self { owner, instant, pose: room, root_velocity }
    }

    /// Gives the room back.
    pub(super) fn fade_out(
        self,
        playback: &mut Playback,
        root: Option<&mut Root>,
        terms: &mut TermsRoom,
        clock: u16,
        length: Flicks,
    ) -> PoseReading {
        if let Some(root) = root {
            let excess = self.root_velocity
                - Terms::gather(playback, self.owner, self.instant, terms).velocity(self.instant, true);
            root.ease(&playback.clocks, excess, clock, self.instant, length);
        }
        playback.fade_from(self.owner, &self.pose, self.instant, clock, length);
        self.pose
    }
}
