//! The plain values, which never grow.

use anim_core::{Channel, Channels, GlobalTransform, Transform, Value};

use super::result::{AnimResult, Result, bad_enum, fail};

/// 0 is false, and anything else is true. The library gives 0 or 1.
pub type AnimBool = u32;

/// Scales, then rotates, then translates. Axes are right-handed.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimTransform {
    /// Where the origin lies in the parent's space.
    pub position: [f32; 3],
    /// A quaternion in xyzw order.
    pub rotation: [f32; 4],
    /// A factor for each axis.
    pub scale: [f32; 3],
}

impl Default for AnimTransform {
    fn default() -> Self {
        Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

impl From<AnimTransform> for Transform {
    #[inline]
    fn from(AnimTransform { position, rotation, scale }: AnimTransform) -> Self {
        Self::new(position, rotation, scale)
    }
}

impl From<Transform> for AnimTransform {
    fn from(transform: Transform) -> Self {
        let (position, rotation, scale) = transform.to_arrays();
        Self { position, rotation, scale }
    }
}

/// An affine matrix of 48 bytes. In GLSL, declare it as `mat3x4` and compute `vec4(point, 1.0) * matrix`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimMatrix {
    /// Three rows, with the translation last in each.
    pub rows: [[f32; 4]; 3],
}

impl From<AnimMatrix> for GlobalTransform {
    #[inline]
    fn from(matrix: AnimMatrix) -> Self {
        Self::from_rows(matrix.rows)
    }
}

impl From<GlobalTransform> for AnimMatrix {
    #[inline]
    fn from(matrix: GlobalTransform) -> Self {
        Self { rows: matrix.to_rows() }
    }
}

/// A channel of a target or a joint. Where a set of channels is meant, they are joined with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimChannel(pub u32);

impl AnimChannel {
    /// Three floats.
    pub const POSITION: AnimChannel = AnimChannel(1);
    /// Four floats: a quaternion in xyzw order.
    pub const ROTATION: AnimChannel = AnimChannel(2);
    /// Three floats.
    pub const SCALE: AnimChannel = AnimChannel(4);
    /// Four floats: linear RGBA with straight alpha.
    pub const COLOR: AnimChannel = AnimChannel(8);
    /// Shown or hidden.
    pub const VISIBILITY: AnimChannel = AnimChannel(16);
    /// One of up to 65,536 floats, such as a morph weight. In a set, all of them.
    pub const FLOAT: AnimChannel = AnimChannel(32);
}

const CHANNELS: [(AnimChannel, Channels); 6] = [
    (AnimChannel::POSITION, Channels::POSITION),
    (AnimChannel::ROTATION, Channels::ROTATION),
    (AnimChannel::SCALE, Channels::SCALE),
    (AnimChannel::COLOR, Channels::COLOR),
    (AnimChannel::VISIBILITY, Channels::VISIBILITY),
    (AnimChannel::FLOAT, Channels::FLOATS),
];

impl AnimChannel {
    pub(crate) fn set(self) -> Result<Channels> {
        let set =
            CHANNELS.iter().filter(|(bit, _)| self.0 & bit.0 != 0).fold(Channels::NONE, |set, &(_, one)| set | one);
        if Self::from(set) == self { Ok(set) } else { bad_enum("a set of channels", self.0) }
    }

    /// The one channel that this is, where `index` tells the floats apart.
    pub(crate) fn one(self, index: u32) -> Result<Channel> {
        Ok(match self {
            Self::POSITION => Channel::Position,
            Self::ROTATION => Channel::Rotation,
            Self::SCALE => Channel::Scale,
            Self::COLOR => Channel::Color,
            Self::VISIBILITY => Channel::Visibility,
            Self::FLOAT => Channel::Float(float_index(index as usize)?),
            _ => return bad_enum("a single channel", self.0),
        })
    }
}

impl From<Channels> for AnimChannel {
    #[inline]
    fn from(set: Channels) -> Self {
        Self(CHANNELS.iter().fold(0, |bits, &(bit, one)| if set.intersects(one) { bits | bit.0 } else { bits }))
    }
}

pub(crate) fn float_index(index: usize) -> Result<u16> {
    index
        .try_into()
        .or_else(|_| fail(AnimResult::OUT_OF_RANGE, format_args!("there is no float {index}: the last is 65535")))
}

/// A value of one channel, such as `{ANIM_CHANNEL_SCALE, {2, 2, 2}, 0}`.
#[derive(Default, Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimValue {
    /// Which channel it is.
    pub channel: AnimChannel,
    /// As many floats as the channel has. A visibility is `v[0] != 0`.
    pub v: [f32; 4],
    /// Which float, for `ANIM_CHANNEL_FLOAT`.
    pub index: u32,
}

impl AnimValue {
    pub(crate) fn get(&self) -> Result<Value> {
        let [x, y, z, _] = self.v;
        Ok(match self.channel.one(self.index)? {
            Channel::Position => Value::Position([x, y, z]),
            Channel::Rotation => Value::Rotation(self.v),
            Channel::Scale => Value::Scale([x, y, z]),
            Channel::Color => Value::Color(self.v),
            Channel::Float(index) => Value::Float(index, x),
            _ if x.is_finite() => Value::Visibility(x != 0.0),
            _ => return fail(AnimResult::NOT_FINITE, "a visibility is not finite"),
        })
    }

    /// The value, unless its channel is 0.
    pub(crate) fn optional(&self) -> Result<Option<Value>> {
        (self.channel.0 != 0).then(|| self.get()).transpose()
    }
}
