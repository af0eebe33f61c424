//! What layers report.

use alloc::sync::Arc;

use crate::support::{LayerId, Subject};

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
}

/// Something that happened to a layer during a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub(crate) kind: EventKind,
    pub(crate) subject: Subject,
    pub(crate) layer: LayerId,
    pub(crate) tag: u64,
    pub(crate) count: u64,
    pub(crate) marker: Option<Arc<str>>,
}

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

    /// How many times it happened: 1, unless one tick spans more than 16 cycles or round trips.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The name of the marker, if it is one.
    pub fn marker(&self) -> Option<&str> {
        self.marker.as_deref()
    }
}
