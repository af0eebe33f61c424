//! What layers report.

use alloc::sync::Arc;

use crate::support::{Flicks, LayerId, Subject};

/// What happened to a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Playback reached a marker of the clip.
    Marker,
    /// A cycle or a round trip ended, and another began.
    Looped,
    /// It played to its end.
    Finished,
    /// It was stopped, faded out or taken over before its end.
    Interrupted,
    /// Playback entered a [window](crate::ClipBuilder::window) of the clip.
    Opened,
    /// It left the window, in whatever way. Each `Opened` is followed by exactly one of these.
    Closed,
    /// A [state machine](crate::StateMachine) left a state.
    Exited,
    /// It entered a state by a transition. The state that it starts in raises none.
    Entered,
    /// Its transitions lead round in a circle, and it has stopped short of entering this state twice at one instant.
    TransitionCycle,
}

/// Something that happened to a layer during a tick.
///
/// Comparing events leaves out their [time](Self::time) and [weight](Self::weight), so that those of
/// one long tick equal those of many short ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub(crate) kind: EventKind,
    pub(crate) subject: Subject,
    pub(crate) layer: LayerId,
    pub(crate) tag: u64,
    pub(crate) count: u64,
    /// Of a marker, a window or a state.
    pub(crate) name: Option<Arc<str>>,
    /// In real time until it is published, and then from the start of its tick.
    pub(crate) time: Uncompared<Flicks>,
    pub(crate) weight: Uncompared<f32>,
}

/// A part of an event that takes no part in comparisons.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Uncompared<T>(pub(crate) T);

impl<T> PartialEq for Uncompared<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Uncompared<T> {}

impl Event {
    /// What happened.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// What the layer plays on.
    pub fn subject(&self) -> Subject {
        self.subject
    }

    /// The layer, which may be gone by now.
    pub fn layer(&self) -> LayerId {
        self.layer
    }

    /// The [tag](crate::Playable::tag) of the layer.
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// How many times it happened: 1, unless one tick spans more than 32 passes over the motion.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The name of the marker, if it is one.
    pub fn marker(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.kind == EventKind::Marker)
    }

    /// The name of the window, if one has opened or closed.
    pub fn window(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| matches!(self.kind, EventKind::Opened | EventKind::Closed))
    }

    /// The name of the state, if the event is about one.
    pub fn state(&self) -> Option<&str> {
        let is_of_state = matches!(self.kind, EventKind::Exited | EventKind::Entered | EventKind::TransitionCycle);
        self.name.as_deref().filter(|_| is_of_state)
    }

    /// When it happened, in seconds of dt from the start of the tick. It is 0 for what a call between two ticks caused.
    pub fn time(&self) -> f64 {
        self.time.0.seconds()
    }

    /// The weight of the layer at that moment, times its fades. Use it to keep the footsteps of the heavier of two clips.
    pub fn weight(&self) -> f32 {
        self.weight.0
    }
}
