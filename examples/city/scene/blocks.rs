//! What stands between the streets.

use std::f32::consts::FRAC_PI_2;

use anim_core::{Clip, Lamp, SignalId};
use anim_testkit::Fallible;
use hecs::Entity;

use super::palette::{ACCENTS, CREAM, GLASS, LAMPLIGHT, LAWN, LEAVES, PAVEMENT, ROOFS, SAND, WALLS, WOOD, color};
use super::site::Form::{Ball, Cube, Cylinder, Pyramid};
use super::site::{Site, at, turned};
use super::{PITCH, rides};

const KERB: f32 = 0.2;
const CORNERS: [(f32, f32); 4] = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];

/// Signals that all blocks share.
#[derive(Clone, Copy)]
pub struct Lighting {
    /// Eight groups of windows, which go on and off slowly.
    pub windows: SignalId,
    /// Three groups of bulbs, which chase each other.
    pub bulbs: SignalId,
}

/// Builds the block at a column and a row, and gives the entity at the middle of its pavement.
pub fn block(site: &mut Site<'_>, [column, row]: [i32; 2], lighting: Lighting, spray: &Clip) -> Fallible<Entity> {
    let root = site.root(at((column as f32 + 0.5) * PITCH, KERB, (row as f32 + 0.5) * PITCH));
    site.solid(root, Cube, at(0.0, -0.5 * KERB, 0.0), [19.0, KERB, 19.0], PAVEMENT);
    let kind = [column.rem_euclid(4), row.rem_euclid(4)];
    site.solid(root, Cube, at(0.0, 0.0, 0.0), [13.2, 0.1, 13.2], if kind == [3, 3] { SAND } else { LAWN });
    match kind {
        [3, 3] => rides::big_wheel(site, root, lighting.bulbs)?,
        [0, 0] => rides::carousel(site, root, lighting.bulbs)?,
        [0, 1] | [1, 0] => rides::fountain(site, root, spray)?,
        _ => return houses(site, root, lighting.windows).map(|()| root),
    }
    for (x, z) in CORNERS.into_iter().filter(|&(x, z)| x != z || kind[0] != kind[1]) {
        tree(site, root, 5.2 * x, 5.2 * z);
    }
    Ok(root)
}

fn tree(site: &mut Site<'_>, block: Entity, x: f32, z: f32) {
    let (leaves, size) = (site.pick(&LEAVES), site.rng.range(0.85, 1.1));
    let tree = site.pivot(block, at(x, 0.0, z).with_scale([size; 3]));
    site.solid(tree, Cylinder, at(0.0, 0.8, 0.0), [0.4, 1.6, 0.4], WOOD);
    site.solid(tree, Ball, at(0.0, 2.5, 0.0), [2.7, 2.5, 2.7], leaves);
    site.solid(tree, Ball, at(0.35, 3.6, 0.2), [1.7, 1.6, 1.7], leaves);
}

fn houses(site: &mut Site<'_>, block: Entity, windows: SignalId) -> Fallible {
    let first_wall = site.rng.below(WALLS.len());
    for (lot, (x, z)) in CORNERS.into_iter().take(3).enumerate() {
        let house = site.pivot(block, at(3.3 * x, 0.0, 3.3 * z));
        let floors = if lot == 0 { 3 } else { site.pick(&[1, 2]) };
        let (height, roof) = (0.6 + 1.9 * floors as f32, site.pick(&ROOFS));
        site.solid(
            house,
            Cube,
            at(0.0, 0.5 * height, 0.0),
            [5.4, height, 5.4],
            WALLS[(first_wall + lot) % WALLS.len()],
        );
        site.solid(house, Cube, at(0.0, height, 0.0), [5.8, 0.3, 5.8], CREAM);
        for side in [0.0, FRAC_PI_2] {
            let wall = site.pivot(house, turned(side));
            facade(site, wall, floors, windows)?;
        }
        let top = site.pivot(house, at(0.0, height + 0.15, 0.0));
        if lot == 1 {
            site.solid(top, Pyramid, at(0.0, 1.0, 0.0), [5.8, 2.0, 5.8], roof);
            continue;
        }
        site.solid(top, Cube, at(0.0, 0.0, 0.0), [5.1, 0.08, 5.1], roof);
        if lot == 0 { rides::turbine(site, top)? } else { rides::sign(site, top)? }
    }
    tree(site, block, 4.6, 2.2);

    let (rubber, seconds) = (site.pick(&ACCENTS), site.rng.range(0.0, 2.5));
    let balloon = site.pivot(block, at(2.4, 0.0, 5.0));
    site.solid(balloon, Cube, at(0.0, 1.2, 0.0), [0.07, 2.4, 0.07], CREAM);
    site.solid(balloon, Ball, at(0.0, 2.9, 0.0), [1.1, 1.3, 1.1], rubber);
    site.start_at(balloon, "balloon sway", seconds)
}

/// A door and rows of windows, on the side that faces +z.
fn facade(site: &mut Site<'_>, wall: Entity, floors: usize, windows: SignalId) -> Fallible {
    let (dark, lit) = (color(GLASS), color(LAMPLIGHT));
    let switched_on = [lit.r / dark.r, lit.g / dark.g, lit.b / dark.b, 1.0];
    for (floor, bay) in (0..floors).flat_map(|floor| [-1, 0, 1].map(|bay| (floor, bay))) {
        if (floor, bay) == (0, 0) {
            site.solid(wall, Cube, at(0.0, 0.95, 2.7), [1.0, 1.9, 0.12], WOOD);
            continue;
        }
        let place = at(1.65 * bay as f32, 1.35 + 1.9 * floor as f32, 2.7);
        let pane = site.light(wall, Cube, place, [0.9, 1.05, 0.1], GLASS);
        let group = site.library.signal_group(&format!("window {}", site.rng.below(8)))?;
        site.play(pane, Lamp::tint(windows, group, switched_on))?;
    }
    Ok(())
}
