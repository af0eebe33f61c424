//! Descriptions of what to play and how. They are checked when they are played.

mod cyclic;
mod description;
mod ease;
mod lamp;
mod playable;
mod sequence;
mod spring;
mod timeline;
mod tween;

pub use cyclic::{Shake, Spin, Wave};
pub use description::{Blend, End, Motion};
pub(crate) use description::{Part, Source, check_speed};
pub use ease::Ease;
pub use lamp::Lamp;
pub use playable::Playable;
pub use sequence::Sequence;
pub(crate) use sequence::Step;
pub use spring::Spring;
pub(crate) use spring::spring_velocity;
pub(crate) use timeline::{Leg, Timeline, travel};
pub use tween::Tween;
