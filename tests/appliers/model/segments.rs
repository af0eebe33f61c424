//! A host that keeps its rows in several arrays, and moves them about as an ECS does.

use std::collections::HashMap;

use anim_core::{Animator, Delta, Executor, FaultKind, Ownership, Segment, TargetId, Value};
use anim_testkit::Rng;

use super::{Stage, Sweep};
use crate::support::Spy;

#[derive(Default)]
struct Table {
    ids: Vec<TargetId>,
    rows: Vec<Spy>,
}

impl Table {
    fn push(&mut self, (id, row): (TargetId, Spy)) {
        self.ids.push(id);
        self.rows.push(row);
    }

    fn lend(&mut self) -> Segment<'_, &mut [Spy]> {
        Segment::new(&self.ids, &mut self.rows[..])
    }
}

/// Tables also hold ghosts: rows whose id is blank or stale, and which must never be touched.
#[derive(Default)]
pub struct Segments {
    anim: Animator,
    tables: Vec<Table>,
    /// The table and the row of each live target.
    places: HashMap<TargetId, (usize, usize)>,
}

impl Segments {
    fn push(&mut self, row: (TargetId, Spy), rng: &mut Rng) {
        if self.tables.len() < 3 || self.tables.len() < 8 && rng.chance(0.05) {
            self.tables.push(Table::default());
        }
        // The first tables get the most.
        let among = 1 + rng.below(self.tables.len());
        let table = rng.below(among);
        self.places.insert(row.0, (table, self.tables[table].ids.len()));
        self.tables[table].push(row);
    }

    fn swap_remove(&mut self, id: TargetId) -> (TargetId, Spy) {
        let (table, row) = self.places.remove(&id).unwrap();
        let Table { ids, rows } = &mut self.tables[table];
        if let Some(place) = self.places.get_mut(&ids[ids.len() - 1]) {
            place.1 = row;
        }
        (ids.swap_remove(row), rows.swap_remove(row))
    }

    /// Empties the tables, and gives the live rows of each.
    fn take_tables(&mut self) -> Vec<Vec<(TargetId, Spy)>> {
        let live =
            |Table { ids, rows }| ids.into_iter().zip(rows).filter(|(id, _)| self.places.contains_key(id)).collect();
        self.tables.drain(..).map(live).collect()
    }

    fn put_tables(&mut self, tables: Vec<Vec<(TargetId, Spy)>>) {
        for rows in tables {
            self.places.extend(rows.iter().enumerate().map(|(row, (id, _))| (*id, (self.tables.len(), row))));
            let (ids, rows) = rows.into_iter().unzip();
            self.tables.push(Table { ids, rows });
        }
    }

    fn with_host(&mut self, id: TargetId) -> (&mut Animator, &mut Spy) {
        let (table, row) = self.places[&id];
        (&mut self.anim, &mut self.tables[table].rows[row])
    }

    /// Operations refuse stale ids, so the ghosts go first.
    fn lend_all(&mut self) -> (&mut Animator, Vec<Segment<'_, &mut [Spy]>>) {
        let tables = self.take_tables();
        self.put_tables(tables);
        (&mut self.anim, self.tables.iter_mut().map(Table::lend).collect())
    }
}

impl Stage for Segments {
    const HAS_SLOTS: bool = true;

    fn core(&mut self) -> &mut Animator {
        &mut self.anim
    }

    fn host(&mut self, id: TargetId) -> &mut Spy {
        self.with_host(id).1
    }

    fn spawn(&mut self, host: Spy, ownership: Ownership, rng: &mut Rng) -> TargetId {
        let id = self.anim.register(&host, ownership).unwrap();
        self.push((id, host), rng);
        id
    }

    fn despawn(&mut self, id: TargetId, unregisters: bool, rng: &mut Rng) -> Spy {
        let (anim, host) = self.with_host(id);
        if unregisters { anim.unregister(id, host) } else { anim.forget(id) }.unwrap();
        if rng.chance(0.8) {
            return self.swap_remove(id).1;
        }
        let (table, row) = self.places.remove(&id).unwrap();
        self.tables[table].ids[row] = if rng.chance(0.5) { id } else { TargetId::default() };
        std::mem::take(&mut self.tables[table].rows[row])
    }

    fn rearrange(&mut self, id: TargetId, rng: &mut Rng) {
        if rng.chance(0.85) {
            let row = self.swap_remove(id);
            return self.push(row, rng);
        }
        let (mut tables, (table, row)) = (self.take_tables(), self.places[&id]);
        let (other, cut) = (rng.below(tables.len()), row.min(tables[table].len() - 1));
        match rng.below(6) {
            0 => rng.shuffle(&mut tables[table]),
            1 => rng.shuffle(&mut tables),
            2 => tables[table].rotate_left(cut),
            3 => {
                let tail = tables[table].split_off(cut);
                tables.insert(other, tail);
            }
            _ => {
                let rows = std::mem::take(&mut tables[table]);
                tables[other].extend(rows);
                tables.retain(|rows| !rows.is_empty());
            }
        }
        self.put_tables(tables);
    }

    fn register_again(&mut self, id: TargetId, ownership: Ownership) -> bool {
        let (anim, host) = self.with_host(id);
        anim.register_again(id, host, ownership).is_ok()
    }

    fn set_base(&mut self, id: TargetId, base: Value) -> bool {
        let (anim, host) = self.with_host(id);
        anim.set_base(id, host, base).is_ok()
    }

    fn set_delta(&mut self, id: TargetId, delta: &Delta<'_>) {
        self.anim.set_delta(id, delta).unwrap();
    }

    fn sweep(&mut self, id: Option<TargetId>, sweep: Sweep) -> bool {
        let (anim, segments) = match &id {
            None => self.lend_all(),
            Some(id) => {
                let (anim, host) = self.with_host(*id);
                (anim, vec![Segment::one(id, host)])
            }
        };
        match sweep {
            Sweep::Reset => anim.reset(segments),
            Sweep::Recache(channels) => anim.recache(segments, channels),
            Sweep::Rebase => anim.rebase_positions(segments),
        }
        .is_ok()
    }

    fn clear(&mut self) {
        let (anim, segments) = self.lend_all();
        anim.clear(segments).unwrap();
    }

    fn apply(&mut self, executor: &dyn Executor, rng: &mut Rng) -> Vec<TargetId> {
        let is_small = self.places.len() < 1000;
        let share = if is_small && rng.chance(0.25) { 0.5 } else { 1.0 };
        let mut tables = Vec::from_iter(self.tables.iter_mut().filter(|_| rng.chance(share)));
        let ids = tables.iter().flat_map(|table| &table.ids).copied().filter(|&id| id != TargetId::default());
        let (lent, stale): (Vec<_>, Vec<_>) = ids.partition(|id| self.places.contains_key(id));
        let mut copies = Table::default();
        if !lent.is_empty() && rng.chance(0.1) {
            copies.push((lent[rng.below(lent.len())], Spy::default()));
        }
        tables.push(&mut copies);

        let segments = Vec::from_iter(tables.into_iter().map(Table::lend));
        let report = if is_small && rng.chance(0.5) {
            self.anim.apply_serial(segments)
        } else {
            self.anim.apply(segments, executor)
        };

        let count = |kind| self.anim.faults().filter(|fault| fault.kind == kind).count();
        assert_eq!((count(FaultKind::UnknownId), count(FaultKind::DuplicateId)), (stale.len(), copies.ids.len()));
        let rows = self.tables.iter().flat_map(|table| table.ids.iter().zip(&table.rows));
        let mut ghosts =
            rows.clone().filter(|(id, _)| !self.places.contains_key(id)).map(|row| row.1).chain(&copies.rows);
        assert!(ghosts.all(|ghost| ghost.writes.is_empty() && ghost.reads.take().is_empty()));
        assert_eq!(report.unwrap().written, rows.map(|(_, row)| row.writes.len()).sum());
        lent
    }
}
