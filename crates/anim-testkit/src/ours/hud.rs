//! The applier alone, on the host's own arrays.

use anim_batch::Batch;
use anim_core::{Animator, Color, Delta, Ownership, Properties, Segment, TargetId};

use crate::engine::read_hud;
use crate::scenes::{Element, HudScene, Pulse};
use crate::{Engine, Fallible};

impl Properties for Element {
    #[inline]
    fn rotation(&self) -> Option<[f32; 4]> {
        self.transform.rotation()
    }

    #[inline]
    fn set_rotation(&mut self, rotation: [f32; 4]) {
        self.transform.set_rotation(rotation);
    }

    #[inline]
    fn scale(&self) -> Option<[f32; 3]> {
        self.transform.scale()
    }

    #[inline]
    fn set_scale(&mut self, scale: [f32; 3]) {
        self.transform.set_scale(scale);
    }

    #[inline]
    fn visible(&self) -> Option<bool> {
        Some(self.visible)
    }

    #[inline]
    fn set_visible(&mut self, visible: bool) {
        self.visible = visible;
    }
}

pub(super) struct Hud<'a> {
    scene: &'a HudScene,
    batch: Batch,
    animator: Animator,
    elements: Vec<Element>,
    element_ids: Vec<TargetId>,
    colors: Vec<Color>,
    color_ids: Vec<TargetId>,
    pulses: Vec<(usize, Pulse)>,
}

impl<'a> Hud<'a> {
    pub(super) fn new(scene: &'a HudScene, batch: Batch) -> Fallible<Self> {
        let mut animator = Animator::new();
        let element_ids = register(&mut animator, &scene.elements)?;
        let color_ids = register(&mut animator, &scene.colors)?;
        for (&element, slots) in element_ids.iter().zip(color_ids.chunks(HudScene::SLOTS)) {
            animator.set_slots(element, slots)?;
        }
        let (elements, colors) = (scene.elements.clone(), scene.colors.clone());
        Ok(Self { scene, batch, animator, elements, element_ids, colors, color_ids, pulses: Vec::new() })
    }
}

impl Engine for Hud<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        self.pulses.clear();
        self.pulses.extend(self.scene.pulses(tick));
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        for (index, pulse) in &self.pulses {
            self.animator.set_delta(self.element_ids[*index], &delta(pulse))?;
        }
        let segments = [
            Segment::new(&self.element_ids, (Some(&mut self.elements[..]), None)),
            Segment::new(&self.color_ids, (None, Some(&mut self.colors[..]))),
        ];
        self.animator.apply(segments, &self.batch)?;
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        Ok(read_hud(&self.elements, &self.colors))
    }
}

fn register(animator: &mut Animator, values: &[impl Properties]) -> Fallible<Vec<TargetId>> {
    values.iter().map(|value| Ok(animator.register(value, Ownership::HUD)?)).collect()
}

fn delta(pulse: &Pulse) -> Delta<'static> {
    let delta = Delta::new().scale(pulse.scale).angle(pulse.angle).tint(pulse.tint, pulse.weight);
    match pulse.visible {
        Some(visible) => delta.visible(visible),
        None => delta,
    }
}
