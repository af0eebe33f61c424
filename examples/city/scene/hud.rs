//! A HUD of entities, all of which animate on a clock of their own.
//!
//! Its units are those of a screen of 960 by 540, with y down. A higher z is drawn later.

use anim_core::{ClockId, GlobalTransform, Playable, Transform};
use anim_hecs::Parent;
use anim_testkit::Fallible;
use hecs::{Entity, World};

use super::palette::{CORAL, CREAM, GO, GOLD, INK, color};
use super::site::{Site, at};

pub const SCREEN: [f32; 2] = [960.0, 540.0];
const MUTED: u32 = 0xb4b8dc;

/// Drawn around the entity's `GlobalTransform`, in its `Color`.
#[derive(Clone, Debug)]
pub enum Widget {
    /// A rectangle with a width, a height and a corner radius.
    Plate(f32, f32, f32),
    /// A line of this height, which starts at the origin.
    Text(String, f32),
    /// A square map of this width, with a dot for each walker.
    Map(f32),
}

pub struct Hud {
    clock: ClockId,
    veil: Entity,
    banner: Entity,
    targets: Entity,
    writes: Entity,
}

fn add(site: &mut Site<'_>, parent: Entity, [x, y]: [f32; 2], widget: Widget, rgb: u32) -> Entity {
    site.world.spawn((at(x, y, 1.0), GlobalTransform::IDENTITY, Parent(parent), widget, color(rgb)))
}

/// Plays a motion of the data file on a clock.
fn start(site: &mut Site<'_>, entity: Entity, motion: &str, clock: ClockId) -> Fallible {
    site.play(entity, site.library.motion(motion)?.clock(clock)).map(drop)
}

fn disc(diameter: f32) -> Widget {
    Widget::Plate(diameter, diameter, 0.5 * diameter)
}

fn text(text: &str, height: f32) -> Widget {
    Widget::Text(text.to_owned(), height)
}

impl Hud {
    pub fn new(site: &mut Site<'_>) -> Fallible<Self> {
        let (clock, city_clock) = (site.anim.core_mut().add_clock()?, site.anim.core().main_clock());
        let screen = site.root(Transform::IDENTITY);
        let veil = add(site, screen, [480.0, 270.0], Widget::Plate(SCREEN[0], SCREEN[1], 0.0), INK);
        site.world.insert_one(veil, color(INK).with_alpha(0.0))?;
        let front = site.pivot(screen, at(0.0, 0.0, 1.0));

        let card = add(site, front, [152.0, 54.0], Widget::Plate(276.0, 80.0, 14.0), INK);
        let beacon = add(site, card, [-108.0, 0.0], disc(22.0), CORAL);
        let halo = add(site, card, [-108.0, 0.0], disc(22.0), CORAL);
        start(site, beacon, "beacon pulse", clock)?;
        start(site, halo, "beacon ripple", clock)?;
        let targets = add(site, card, [-76.0, -14.0], text("", 29.0), CREAM);
        let writes = add(site, card, [-76.0, 16.0], text("", 22.0), GOLD);

        let clocks = add(site, front, [102.0, 482.0], Widget::Plate(176.0, 88.0, 14.0), INK);
        for (x, name, rgb, clock) in [(-42.0, "city", GO, city_clock), (42.0, "HUD", CORAL, clock)] {
            let dial = add(site, clocks, [x, -12.0], disc(46.0), rgb);
            let face = add(site, dial, [0.0, 0.0], disc(38.0), INK);
            let spindle = add(site, face, [0.0, 0.0], disc(8.0), CREAM);
            add(site, spindle, [0.0, -8.0], Widget::Plate(4.0, 17.0, 2.0), CREAM);
            add(site, dial, [-5.0 * name.len() as f32, 39.0], text(name, 22.0), MUTED);
            start(site, spindle, "clock hand", clock)?;
        }

        let chart = add(site, front, [876.0, 456.0], Widget::Plate(140.0, 140.0, 14.0), INK);
        add(site, chart, [0.0, 0.0], Widget::Map(122.0), 0x7f86b8);

        let banner = add(site, front, [480.0, 600.0], Widget::Plate(380.0, 96.0, 20.0), CREAM);
        let icon = add(site, banner, [-136.0, 0.0], disc(58.0), CORAL);
        for x in [-8.0, 8.0] {
            add(site, icon, [x, 0.0], Widget::Plate(9.0, 28.0, 3.0), CREAM);
        }
        add(site, banner, [-88.0, -14.0], text("CITY PAUSED", 40.0), INK);
        add(site, banner, [-88.0, 21.0], text("the HUD has its own clock", 22.0), 0x565a86);
        start(site, icon, "pause icon pulse", clock)?;
        Ok(Self { clock, veil, banner, targets, writes })
    }

    pub fn show_pause(&self, site: &mut Site<'_>, paused: bool) -> Fallible {
        start(site, self.banner, if paused { "banner in" } else { "banner out" }, self.clock)?;
        start(site, self.veil, if paused { "veil in" } else { "veil out" }, self.clock)
    }

    pub fn show_counts(&self, world: &mut World, targets: usize, writes: usize) -> Fallible {
        for (label, count, unit) in [(self.targets, targets, "targets"), (self.writes, writes, "writes/tick")] {
            if let Widget::Text(text, _) = world.query_one_mut::<&mut Widget>(label)? {
                *text = format!("{} {unit}", with_commas(count));
            }
        }
        Ok(())
    }
}

pub fn with_commas(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
}
