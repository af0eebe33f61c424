//! The city's figure, which is shown when no file is given.

use anim_core::Color;

use crate::Fallible;
use crate::figure::{Cover, Figure, Piece, skeleton};
use crate::hero::{Leg, Moves};
use crate::mesh::{Mesh, Part};
use crate::model::Model;

/// The model of the crowd. Its first clip is the cheer.
pub fn spectator(figure: &Figure) -> Fallible<Model> {
    let mut clips = figure.clips().map(Clone::clone);
    clips.sort_by_key(|clip| clip.name() != figure.cheer.name());
    Model::new(&figure.rig, clips.into(), mesh(&figure.pieces, [86, 150, 204]))
}

/// The playable figure, which has a sword and another shirt.
pub fn hero(figure: &Figure) -> Fallible<(Model, Moves)> {
    let mesh = mesh(figure.pieces.iter().chain(&figure.sword), [238, 96, 80]);
    let sole = [skeleton::HEEL, skeleton::BALL];
    let moves = Moves {
        gaits: figure.locomotion()?,
        walk_speed: Moves::speed_of(&figure.walk)?,
        run_speed: Moves::speed_of(&figure.run)?,
        take_off: figure.jump_start.clone(),
        fall: figure.jump_air.clone(),
        land: figure.jump_land.clone(),
        attack: figure.attack.clone(),
        pelvis: skeleton::HIPS,
        spine: skeleton::SPINE,
        legs: skeleton::SIDES.map(|side| Leg { hip: side.hip, knee: side.knee, ankle: side.ankle, sole }),
        leg_length: skeleton::THIGH + skeleton::SHIN,
        look: skeleton::look(),
    };
    Ok((Model::new(&figure.rig, vec![figure.idle.clone()], mesh)?, moves))
}

fn mesh<'a>(pieces: impl IntoIterator<Item = &'a Piece>, shirt: [u8; 3]) -> Mesh {
    let mut mesh = Mesh::default();
    for piece in pieces {
        let [r, g, b] = match piece.cover {
            Cover::Skin => [226, 170, 128],
            Cover::Hair => [74, 48, 44],
            Cover::Shirt => shirt,
            Cover::Trousers => [52, 72, 122],
            Cover::Shoes => [245, 240, 230],
            Cover::Steel => [214, 224, 236],
            Cover::Brass => [222, 172, 62],
        };
        mesh.add_box(piece.joint, piece.centre.into(), piece.size.into(), Color::from_srgb8([r, g, b, 255]));
    }
    mesh.end_part(Part::default());
    mesh
}
