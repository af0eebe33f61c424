//! Descriptions of what to play and how. They are checked when they are played.

mod cyclic;
mod description;
mod ease;
mod lamp;
mod layer_group;
mod options;
mod part;
mod playable;
mod sequence;
mod signal;
mod spring;
mod step;
mod timeline;
mod tween;

pub use cyclic::{Shake, Spin, Wave};
pub(crate) use description::Content;
pub use description::Motion;
pub use ease::Ease;
pub use lamp::Lamp;
pub use layer_group::LayerGroup;
pub(crate) use options::check_speed;
pub use options::{Blend, End};
pub(crate) use part::{CapturedEnd, Part, PartKind, TweenEnds};
pub use playable::Playable;
pub use sequence::Sequence;
pub use signal::Signal;
pub use spring::Spring;
pub(crate) use step::Step;
pub(crate) use timeline::{Leg, Timeline};
pub use tween::Tween;
