//! Restoring and resyncing some channels, while the others stay as the host has them.

use super::facade::Animator;
use crate::channel::Channels;
use crate::error::Result;
use crate::host::{Columns, Properties, Segment};

impl Animator {
    /// [`resync`](Self::resync) for a game that rolls its own values back. It leaves the `restored` channels alone.
    ///
    /// Save those channels of every target when you clone the animator, and put them back before this call.
    /// What you had written to them and no apply had seen yet, as at a reduced
    /// [update rate](Self::set_update_rate), then still counts. `resync` would write over it.
    pub fn resync_except<'a, C: Columns>(
        &mut self,
        mut segments: impl AsMut<[Segment<'a, C>]>,
        restored: Channels,
    ) -> Result<()> {
        self.playback.each_lent(segments.as_mut(), Channels::NONE, |playback, slot, host| {
            playback.stacks.targets.resync(slot, &mut Only { host, channels: !restored });
        })?;
        self.resync(Segment::none())
    }

    /// Restores these channels of the given rows now, where they are driven.
    ///
    /// Layers and deltas stay, and drive again at the next apply. Use it on the slots of a colour group that has
    /// gone, if they cannot wait for that apply.
    pub fn restore_channels<'a, C: Columns>(
        &mut self,
        mut segments: impl AsMut<[Segment<'a, C>]>,
        channels: Channels,
    ) -> Result<()> {
        self.playback.each_lent(segments.as_mut(), Channels::NONE, |playback, slot, host| {
            playback.restore(slot, &mut Only { host, channels }, false);
        })
    }
}

/// A value of the host's that seems to lack all other channels.
struct Only<'a, P> {
    host: &'a mut P,
    channels: Channels,
}

macro_rules! accessors {
    ($($kind:ident: $getter:ident, $setter:ident, $value:ty $(, $index:ident)?;)*) => {$(
        fn $getter(&self $(, $index: u16)?) -> Option<$value> {
            if self.channels.contains(Channels::$kind) { self.host.$getter($($index)?) } else { None }
        }

        fn $setter(&mut self, $($index: u16,)? value: $value) {
            self.host.$setter($($index,)? value);
        }
    )*};
}

impl<P: Properties> Properties for Only<'_, P> {
    accessors! {
        POSITION: position, set_position, [f32; 3];
        ROTATION: rotation, set_rotation, [f32; 4];
        SCALE: scale, set_scale, [f32; 3];
        COLOR: color, set_color, [f32; 4];
        VISIBILITY: visible, set_visible, bool;
        FLOATS: float, set_float, f32, index;
    }
}
