//! Telling the characters which of their subjects have been changed from outside.

use alloc::vec::Vec;

use crate::layer::{ByOwner, Owner};
use crate::support::clone_in_place;

pub(super) const WATCHED: u8 = 1;
pub(super) const LISTED: u8 = 2;
pub(super) const EDITED: u8 = 4;

#[derive(Debug, Default)]
pub(crate) struct Watch {
    pub(super) flags: ByOwner<u8>,
    pub(super) listed: Vec<Owner>,
}

clone_in_place!(Watch { flags, listed });

/// What has become of a subject since the last look.
#[derive(Clone, Copy, Debug)]
pub(crate) struct News {
    pub(crate) owner: Owner,
    /// Otherwise it has gone.
    pub(crate) is_watched: bool,
    /// A call has changed its layers.
    pub(crate) is_edited: bool,
}

impl Watch {
    /// Watches a subject from now on, until it goes.
    pub(crate) fn begin(&mut self, owner: Owner) {
        self.flags.set(owner, self.flags.get(owner) | WATCHED);
        self.edit(owner);
    }

    /// Notes that a call has changed the layers of a subject.
    #[inline]
    pub(crate) fn edit(&mut self, owner: Owner) {
        self.note(owner, WATCHED | EDITED);
    }

    /// Notes that a subject needs a look.
    #[inline]
    pub(crate) fn wake(&mut self, owner: Owner) {
        self.note(owner, WATCHED | self.flags.get(owner));
    }

    #[inline]
    pub(super) fn end(&mut self, owner: Owner) {
        self.note(owner, 0);
    }

    pub(super) fn end_unless(&mut self, is_kept: impl Fn(Owner) -> bool) {
        self.flags.owners().filter(|&owner| !is_kept(owner)).for_each(|owner| self.end(owner));
    }

    #[inline]
    fn note(&mut self, owner: Owner, flags: u8) {
        let before = self.flags.get(owner);
        if before & WATCHED != 0 {
            self.listed.extend((before & LISTED == 0).then_some(owner));
            self.flags.set(owner, flags | LISTED);
        }
    }

    /// The news of one subject that has any.
    #[inline]
    pub(crate) fn take_news(&mut self) -> Option<News> {
        let owner = self.listed.pop()?;
        let flags = self.flags.get(owner);
        self.flags.set(owner, flags & WATCHED);
        Some(News { owner, is_watched: flags & WATCHED != 0, is_edited: flags & EDITED != 0 })
    }

    #[cfg(feature = "validate")]
    pub(crate) fn has_news(&self, owner: Owner) -> bool {
        self.flags.get(owner) & LISTED != 0
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.flags.shrink_to_fit();
        self.listed.shrink_to_fit();
    }
}
