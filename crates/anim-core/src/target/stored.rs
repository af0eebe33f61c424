//! Targets and colour groups, to and from their stored form. A load packs the rows anew.

use alloc::vec::Vec;

use super::column::{Cell, Column};
use super::ownership::Policy;
use super::page::Page;
use super::store::{Targets, VACANT};
use crate::channel::{Channel, same_bits};
use crate::error::{Result, finite};
use crate::layer::{LayerEntry, Layers, ROWS};
use crate::snapshot::schema::{self, Pool};
use crate::snapshot::{Budget, Loader, each, require, same_variants};
use crate::support::{Handle, MAX_HANDLES, TargetId};
use crate::time::UpdatePhase;

same_variants!(Policy: Hold Correct Exclusive Adopt Follow Off);

/// The most that a block of entries takes, while the lists that hold it grow.
const BLOCK: usize = 3072;

const HANDLES: &str = "the handles of its targets contradict each other";

impl Targets {
    pub(crate) fn save(&self) -> schema::Targets {
        let generation = |(slot, &row): (usize, &u32)| {
            if row < VACANT { self.handle(slot as u32).generation() } else { row & !VACANT }
        };
        let pool = Pool {
            generations: self.rows.iter().enumerate().map(generation).collect(),
            free: self.free.iter().rev().copied().collect(),
        };
        let mut list = Vec::with_capacity(self.len());
        list.extend(self.pages.iter().flat_map(|page| page.occupied.iter().map(|row| page.save(row))));
        let groups = self.groups.iter().zip(0..).filter(|(group, _)| group.is_nested || !group.slots.is_empty());
        let groups = groups.map(|(group, root)| schema::ColorGroup {
            root,
            is_nested: group.is_nested,
            slots: group.slots.iter().map(|id| id.slot()).collect(),
            tint: self.tints.get(root as usize).map_or([1.0; 4], |own| own.tint),
        });
        schema::Targets { pool, unlisted: self.unlisted as u32, list, groups: groups.collect() }
    }

    pub(crate) fn load(stored: &schema::Targets, layers: &Layers, loader: &Loader<'_>) -> Result<Self> {
        let mut targets = Self::new(loader.tag);
        targets.load_rows(stored, loader)?;
        // Joining deals tints, so it comes before there are any.
        targets.load_groups(&stored.groups)?;
        for target in &stored.list {
            let is_slot = targets.root_of(target.slot).is_some();
            let (page, row) = targets.place_mut(target.slot);
            target.channels.iter().try_for_each(|channel| page.load_channel(row, channel, is_slot, loader.budget))?;
            let (stack, blocks) =
                (each(&target.stack, |entry| LayerEntry::load(entry, layers))?, page.stacks.pool.block_count());
            // Each entry may open a block, but most share one.
            loader.budget.spend(stack.len(), BLOCK)?;
            page.stacks.fill(row, &stack);
            loader.budget.refund(stack.len() - (page.stacks.pool.block_count() - blocks), BLOCK);
        }
        Ok(targets)
    }

    /// Takes back the marks that giving the entries their timing has left.
    pub(crate) fn finish_loading(&mut self, stored: &schema::Targets) {
        for target in &stored.list {
            let (page, row) = self.place_mut(target.slot);
            page.touched.set(row, target.is_touched);
        }
    }

    /// Whether a slot has a target.
    pub(crate) fn has(&self, slot: u32) -> bool {
        self.rows.get(slot as usize).is_some_and(|&row| row < VACANT)
    }

    fn load_rows(&mut self, stored: &schema::Targets, loader: &Loader<'_>) -> Result<()> {
        let (Pool { generations, free }, pages) = (&stored.pool, stored.list.len().div_ceil(ROWS));
        let is_in_range = generations.iter().all(|&own| own <= TargetId::LAST_GENERATION + 1);
        require(is_in_range && (stored.unlisted as usize..=MAX_HANDLES).contains(&generations.len()), HANDLES)?;
        // Other tables, those of an adapter too, are as long as that of the rows.
        loader.budget.spend(generations.len() + 512, 320)?;
        loader.budget.spend(pages, 3 * size_of::<Page>())?;
        self.rows = generations.iter().map(|generation| VACANT | generation).collect();
        self.pages.reserve_exact(pages);
        let is_usable =
            |row: Option<&u32>| row.is_some_and(|row| (VACANT..=VACANT | TargetId::LAST_GENERATION).contains(row));
        for (index, target) in stored.list.iter().enumerate() {
            let (slot, row) = (target.slot as usize, index % ROWS);
            require(is_usable(self.rows.get(slot)), HANDLES)?;
            if row == 0 {
                self.add_page();
            }
            let page = &mut self.pages[index / ROWS];
            page.set_id(row, TargetId::pack(loader.tag, generations[slot], target.slot));
            page.present.set(row, target.was_lent);
            page.phases.set(row, UpdatePhase::load(target.rate)?);
            self.rows[slot] = index as u32;
        }
        (self.len, self.unlisted) = (stored.list.len(), stored.unlisted as usize);
        self.free = free.clone();
        self.free.sort_unstable();
        let is_free = |&slot: &u32| slot < stored.unlisted && is_usable(self.rows.get(slot as usize));
        require(self.free.is_sorted_by(|a, b| a < b) && free.iter().all(is_free), HANDLES)?;
        self.free.copy_from_slice(free);
        self.free.reverse();
        Ok(())
    }

    fn load_groups(&mut self, groups: &[schema::ColorGroup]) -> Result<()> {
        let why = "its colour groups contradict each other";
        require(groups.iter().all(|group| self.has(group.root)), why)?;
        groups.iter().filter(|group| group.is_nested).for_each(|group| self.set_nested(group.root, true));
        for &schema::ColorGroup { root, ref slots, tint, .. } in groups {
            for &slot in slots {
                require(self.has(slot) && slot != root && self.root_of(slot).is_none(), why)?;
                require(self.would_circle(root, self.is_nested(root)).all(|outer| outer != slot), why)?;
                self.join(root, self.handle(slot));
                self.tints[root as usize].tint = tint;
            }
        }
        Ok(())
    }
}

impl Page {
    fn save(&self, row: usize) -> schema::Target {
        let channels = self.columns.iter().enumerate().filter_map(|(code, own)| own.save(row, Channel::of_code(code)));
        schema::Target {
            slot: self.ids[row].slot(),
            was_lent: self.present.has(row),
            is_touched: self.touched.has(row),
            rate: self.phases.get(row).save(),
            channels: channels.collect(),
            stack: self.stacks.entries(row).map(|entry| entry.whole().save()).collect(),
        }
    }

    fn load_channel(
        &mut self,
        row: usize,
        stored: &schema::TargetChannel,
        is_slot: bool,
        budget: &Budget,
    ) -> Result<()> {
        let channel = stored.channel.get();
        budget.spend((channel.code() + 1).saturating_sub(self.columns.len()), 3 * size_of::<Column>())?;
        let column = self.column_mut(channel);
        if (column.registered | column.changed).is_empty() {
            // Bases, last applied values, records and deltas.
            budget.spend(4 * (ROWS + 1), if channel.width() == 1 { 4 } else { 16 })?;
        }
        if let Some(schema::Owned { policy, base, last, seen, is_driven, is_exact, commit }) = stored.owned {
            let (policy, last) = (policy.get(), last.unwrap_or(base));
            finite("a base", &base)?;
            require(policy != Policy::Off, "a channel that is off has a base")?;
            let record = seen.unwrap_or(last);
            let (replaced, ahead) = (commit == schema::Commit::Replaced, commit == schema::Commit::Ahead);
            require(is_driven || !ahead, "a channel that is not driven has a commit")?;
            let cell = Cell { policy, base, last, record, latch: is_driven, exact: is_exact, replaced, ahead };
            column.set_cell(row, channel, &cell);
        }
        if let Some(delta) = stored.delta {
            column.changes.set(row, channel, delta);
            column.changed.insert(row);
        }
        let may_be_marked =
            channel == Channel::Rotation && stored.delta.is_some() || channel == Channel::Color && is_slot;
        require(may_be_marked || !stored.is_marked, "a delta does not fit its channel")?;
        column.marked.set(row, stored.is_marked);
        column.unread.set(row, stored.is_unread);
        Ok(())
    }
}

impl Column {
    fn save(&self, row: usize, channel: Channel) -> Option<schema::TargetChannel> {
        let unless = |value, usual| (!same_bits(&value, &usual, channel.width())).then_some(value);
        let owned =
            self.cell(row, channel).map(|Cell { policy, base, last, record, latch, exact, replaced, ahead }| {
                schema::Owned {
                    policy: schema::Policy::of(policy),
                    base,
                    last: unless(last, base),
                    seen: unless(record, last),
                    is_driven: latch,
                    is_exact: exact,
                    commit: match (replaced, ahead) {
                        (true, _) => schema::Commit::Replaced,
                        (_, true) => schema::Commit::Ahead,
                        _ => schema::Commit::Nothing,
                    },
                }
            });
        let delta = self.change(row, channel).map(|change| change.value);
        let (is_marked, is_unread) = (self.marked.has(row), self.unread.has(row));
        let has_any = owned.is_some() || delta.is_some() || is_marked || is_unread;
        has_any.then(|| schema::TargetChannel {
            channel: schema::Channel::of(channel),
            owned,
            delta,
            is_marked,
            is_unread,
        })
    }
}
