//! Saving an animator to bytes, and loading it.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::facade::Animator;
use crate::character::Characters;
use crate::error::Result;
use crate::playback::Playback;
use crate::snapshot::schema::Save;
use crate::snapshot::{AssetTable, Budget, LoadOptions, Loader, Saver, decode, encode};
use crate::time::{PhaseAllocator, Ticks};

impl Animator {
    /// All that plays, as bytes that any later release can [`load`](Self::load). It needs the feature `save`.
    ///
    /// It may be called between any two other calls. It fails if a rig, a clip or a machine that is in use has no name
    /// in the table. Your own values are not in it.
    ///
    /// ```
    /// use anim_core::{Animator, AssetTable, Ownership, Segment, Serial, Transform, Tween, Value};
    ///
    /// let (mut anim, mut door, assets) = (Animator::new(), Transform::IDENTITY, AssetTable::new());
    /// let id = anim.register(&door, Ownership::SHARED)?;
    /// anim.play(id, Tween::to(Value::position([0.0, 4.0, 0.0]), 2.0))?;
    /// anim.advance(0.5)?;
    ///
    /// let mut loaded = Animator::load(&anim.save(&assets)?, &assets)?;
    /// loaded.advance(0.5)?;
    /// loaded.apply([Segment::one(&id, &mut door)], &Serial)?;
    /// assert_eq!(door.position.y, 2.0);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn save(&self, assets: &AssetTable) -> Result<Vec<u8>> {
        self.save_with(assets, &())
    }

    /// [`save`](Self::save) with data of your own under the same checksum, such as the bits of your handles.
    pub fn save_with(&self, assets: &AssetTable, data: &impl Serialize) -> Result<Vec<u8>> {
        encode(&self.describe(assets)?, data)
    }

    /// The animator that was [saved](Self::save), with the same handles. Within one release it goes on bit for bit.
    ///
    /// It lists every instance as changed, and no target. Palettes lie without gaps, so ask for each
    /// [`palette_range`](Self::palette_range) again. If you have targets, call
    /// [`resync`](Self::resync) or [`resync_except`](Self::resync_except) next.
    ///
    /// Bad input is refused, and takes no more memory than [`LoadOptions`] allows.
    pub fn load(bytes: &[u8], assets: &AssetTable) -> Result<Self> {
        Self::load_with(bytes, assets, LoadOptions::new()).map(|(animator, ())| animator)
    }

    /// [`load`](Self::load) with options. It also gives the data of [`save_with`](Self::save_with), or else `()`.
    pub fn load_with<'a, T: Deserialize<'a>>(
        bytes: &'a [u8],
        assets: &AssetTable,
        options: LoadOptions,
    ) -> Result<(Self, T)> {
        let budget = Budget::new(options.memory_limit);
        let (save, data) = decode(bytes, &budget)?;
        Ok((Self::rebuild(&save, assets, options, &budget)?, data))
    }

    fn describe<'a>(&'a self, assets: &'a AssetTable) -> Result<Save<'a>> {
        let Self { playback, characters, phases, ticks, applied, posed, motion: _ } = self;
        let mut saver = Saver::new(assets);
        // Machines come first, so that an error names a machine that is not listed and not one of its clips.
        let (characters, stored) = (characters.save(playback, &mut saver)?, playback.save(&mut saver)?);
        Ok(Save {
            release: env!("CARGO_PKG_VERSION"),
            tag: playback.layers.tag().to_bits(),
            tables: saver.tables,
            ticks: *ticks,
            applied: applied.save(),
            posed: posed.save(),
            dealt_phases: phases.save(),
            playback: stored,
            characters,
        })
    }

    fn rebuild(save: &Save<'_>, assets: &AssetTable, options: LoadOptions, budget: &Budget) -> Result<Self> {
        let loader = Loader::new(save, assets, options, budget)?;
        let playback = Playback::load(&save.playback, &loader)?;
        let animator = Self {
            characters: Characters::load(&save.characters, &playback, &loader)?,
            playback,
            motion: Default::default(),
            phases: PhaseAllocator::load(&save.dealt_phases)?,
            ticks: save.ticks,
            applied: Ticks::load(save.applied, save.ticks)?,
            posed: Ticks::load(save.posed, save.ticks)?,
        };
        loader.tag.reserve();
        Ok(animator)
    }
}
