//! A self-correcting applier as a map of per-target structs, with the rules of the HUD preset.

use anim_core::Color;
use anim_core::glam::{Quat, Vec3, Vec4};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::engine::read_hud;
use crate::scenes::{Element, HudScene, Pulse};
use crate::{Engine, Fallible};

struct Slot {
    index: usize,
    base: Vec4,
    /// What was last written, while the slot is driven.
    written: Option<Vec4>,
}

struct Target {
    scale: Vec3,
    rotation: Quat,
    visible: bool,
    written_angle: Option<f32>,
    slots: Vec<Slot>,
    pulse: Option<Pulse>,
}

pub(super) struct Hud<'a> {
    scene: &'a HudScene,
    elements: Vec<Element>,
    colors: Vec<Color>,
    /// Kept in the order of registration, so that a pass reads it and the host front to back.
    targets: IndexMap<usize, Target, FxBuildHasher>,
    pulses: Vec<(usize, Pulse)>,
}

impl<'a> Hud<'a> {
    pub(super) fn new(scene: &'a HudScene) -> Self {
        let slot = |index| Slot { index, base: Vec4::ZERO, written: None };
        let target = |(id, element): (usize, &Element)| {
            let slots = (id * HudScene::SLOTS..(id + 1) * HudScene::SLOTS).map(slot).collect();
            let (scale, rotation) = (element.transform.scale, element.transform.rotation);
            (id, Target { scale, rotation, visible: element.visible, written_angle: None, slots, pulse: None })
        };
        let targets = scene.elements.iter().enumerate().map(target).collect();
        Self { scene, elements: scene.elements.clone(), colors: scene.colors.clone(), targets, pulses: Vec::new() }
    }
}

impl Engine for Hud<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        self.pulses.clear();
        self.pulses.extend(self.scene.pulses(tick));
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        for (id, pulse) in &self.pulses {
            self.targets.get_mut(id).ok_or("an element is not registered")?.pulse = Some(*pulse);
        }
        for (&id, target) in &mut self.targets {
            target.apply(&mut self.elements[id], &mut self.colors);
        }
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        Ok(read_hud(&self.elements, &self.colors))
    }
}

impl Target {
    #[inline]
    fn apply(&mut self, element: &mut Element, colors: &mut [Color]) {
        let pulse = self.pulse.take();

        let scale = pulse.map_or(self.scale, |pulse| self.scale * pulse.scale);
        if element.transform.scale.distance_squared(scale) >= 1e-10 {
            element.transform.scale = scale;
        }
        let visible = pulse.and_then(|pulse| pulse.visible).unwrap_or(self.visible);
        if element.visible != visible {
            element.visible = visible;
        }

        let angle = pulse.map(|pulse| pulse.angle);
        if angle.is_none() && self.written_angle.is_none() {
            // Rotation and colours are left alone while they are idle.
            return;
        }
        if angle != self.written_angle {
            element.transform.rotation =
                angle.map_or(self.rotation, |angle| self.rotation * Quat::from_rotation_z(angle));
            self.written_angle = angle;
        }
        let factor = pulse.map(|pulse| Vec4::ONE.lerp(pulse.tint.into(), pulse.weight.clamp(0.0, 1.0)));
        for slot in &mut self.slots {
            slot.apply(&mut colors[slot.index], factor);
        }
    }
}

impl Slot {
    #[inline]
    fn apply(&mut self, color: &mut Color, factor: Option<Vec4>) {
        let live = Vec4::new(color.r, color.g, color.b, color.a);
        if self.written != Some(live) {
            self.base = live;
        }
        self.written = factor.map(|factor| self.base * factor);
        let wanted = self.written.unwrap_or(self.base);
        if wanted != live {
            let [r, g, b, a] = wanted.to_array();
            *color = Color { r, g, b, a };
        }
    }
}
