//! Borrowing all the animated components: the four types that an animator is generic over, and its extra ones.

use std::any::TypeId;
use std::marker::PhantomData;

use anim_core::{Animator, Error, Properties, Report, Segment, TargetId};
use bumpalo::Bump;
use bumpalo::collections::{CollectIn, Vec};
use hecs::{Archetype, ArchetypeColumn, EntityRef, World};

use super::markers::ComponentSet;
use super::rows::{Components, Row};
use super::sweep::Sweep;
use crate::components::{Animatable, Floats};

/// The floats that an index of [`Properties::float`] can name.
const MAX_FLOATS: usize = 1 << u16::BITS;

/// All the animated components of one entity.
pub(crate) type WholeRow<'a, 'b, L, C, V, F> = (Row<'a, L, C, V, F>, Option<&'b mut dyn Properties>);

/// The code for the extra types. It is compiled where they are named, so an animator without any does not pay for it.
#[derive(Debug)]
pub(crate) struct ExtraComponents {
    types: fn() -> [TypeId; 4],
    on_entity: fn(EntityRef<'_>) -> [bool; 4],
    on_archetype: fn(&Archetype) -> [bool; 4],
    with_row: fn(EntityRef<'_>, &mut VisitRow<'_>),
    /// Passes the animator's own types along with the extra ones.
    sweep: fn(&mut Animator, &World, &Bump, Sweep<'_>) -> Result<Report, Error>,
}

type VisitRow<'a> = dyn FnMut(&mut dyn Properties) + 'a;

pub(crate) struct ComponentAccess<L, C, V, F> {
    extra: Option<&'static ExtraComponents>,
    own: PhantomData<(L, C, V, F)>,
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> ComponentAccess<L, C, V, F> {
    #[inline]
    pub(crate) fn new(extra: Option<&'static ExtraComponents>) -> Self {
        Self { extra, own: PhantomData }
    }

    pub(crate) fn extra<W: Animatable, X: Animatable, Y: Animatable, Z: Animatable>() -> &'static ExtraComponents {
        &const {
            ExtraComponents {
                types: Components::<W, X, Y, Z>::types,
                on_entity: Components::<W, X, Y, Z>::on_entity,
                on_archetype: Components::<W, X, Y, Z>::on_archetype,
                with_row: |entity, visit| {
                    let own = Components::<L, C, V, F>::types();
                    Components::<W, X, Y, Z>::with_row(entity, &own, |mut row| visit(&mut row));
                },
                sweep: |core, world, arena, sweep| {
                    let own = Components::<L, C, V, F>::types();
                    let mut guards = borrow_all(world, arena, |archetype| {
                        (
                            Components::<L, C, V, F>::borrow(archetype, &[]),
                            Components::<W, X, Y, Z>::borrow(archetype, &own),
                        )
                    });
                    let segments =
                        guards.iter_mut().map(|(ids, (own, extra))| Segment::new(ids, (own.rows(), extra.rows())));
                    sweep.run(core, arena.alloc_slice_fill_iter(segments))
                },
            }
        }
    }

    pub(super) fn set_of(&self, entity: EntityRef<'_>) -> ComponentSet {
        let extra = self.extra.map_or([false; 4], |extra| (extra.on_entity)(entity));
        ComponentSet::of(Components::<L, C, V, F>::on_entity(entity), extra)
    }

    pub(super) fn set_of_archetype(&self, archetype: &Archetype) -> ComponentSet {
        let extra = self.extra.map_or([false; 4], |extra| (extra.on_archetype)(archetype));
        ComponentSet::of(Components::<L, C, V, F>::on_archetype(archetype), extra)
    }

    /// Whether an entity's animated [`Floats`] go on past the last index, which the core cannot see.
    pub(super) fn has_too_many_floats(&self, entity: EntityRef<'_>) -> bool {
        let has_floats = |types: [TypeId; 4]| types.contains(&TypeId::of::<Floats>());
        (has_floats(Components::<L, C, V, F>::types()) || self.extra.is_some_and(|extra| has_floats((extra.types)())))
            && entity.get::<&Floats>().is_some_and(|floats| floats.0.len() > MAX_FLOATS)
    }

    /// Borrows the components of one entity.
    pub(crate) fn with_row<R>(
        &self,
        entity: EntityRef<'_>,
        visit: impl FnOnce(&mut WholeRow<'_, '_, L, C, V, F>) -> R,
    ) -> R {
        Components::with_row(entity, &[], |own| {
            let Some(extra) = self.extra else { return visit(&mut (own, None)) };
            let (mut call, mut result) = (Some((visit, own)), None);
            (extra.with_row)(entity, &mut |row| result = call.take().map(|(visit, own)| visit(&mut (own, Some(row)))));
            result.expect("the row is visited once")
        })
    }

    /// Passes every archetype that has targets to the core.
    pub(super) fn sweep(
        &self,
        core: &mut Animator,
        world: &World,
        arena: &Bump,
        sweep: Sweep<'_>,
    ) -> Result<Report, Error> {
        if let Some(extra) = self.extra {
            return (extra.sweep)(core, world, arena, sweep);
        }
        let mut guards = borrow_all(world, arena, |archetype| Components::<L, C, V, F>::borrow(archetype, &[]));
        sweep.run(core, arena.alloc_slice_fill_iter(guards.iter_mut().map(|(ids, own)| Segment::new(ids, own.rows()))))
    }
}

/// The ids of each archetype that has targets, with what `borrow` takes from it.
fn borrow_all<'a, T>(
    world: &'a World,
    arena: &'a Bump,
    borrow: impl Fn(&'a Archetype) -> T,
) -> Vec<'a, (ArchetypeColumn<'a, TargetId>, T)> {
    let inhabited = world.archetypes().filter(|archetype| !archetype.is_empty());
    inhabited.filter_map(|archetype| Some((archetype.get::<&TargetId>()?, borrow(archetype)))).collect_in(arena)
}
