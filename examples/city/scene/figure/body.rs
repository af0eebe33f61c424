//! The boxes that are drawn on the joints.

use super::skeleton::{HEAD, HIPS, NECK, RIGHT, SIDES, SPINE};

/// What covers a box. Only the sword has `Steel` and `Brass`.
#[derive(Clone, Copy, Debug)]
pub enum Cover {
    Skin,
    Hair,
    Shirt,
    Trousers,
    Shoes,
    Steel,
    Brass,
}

/// A box that a joint carries, in the space of that joint.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub joint: usize,
    pub centre: [f32; 3],
    pub size: [f32; 3],
    pub cover: Cover,
}

fn piece(joint: usize, centre: [f32; 3], size: [f32; 3], cover: Cover) -> Piece {
    Piece { joint, centre, size, cover }
}

pub fn pieces() -> Vec<Piece> {
    let mut pieces = vec![
        piece(HIPS, [0.0, 0.0, 0.0], [0.39, 0.2, 0.24], Cover::Trousers),
        piece(SPINE, [0.0, 0.08, 0.0], [0.4, 0.22, 0.255], Cover::Shirt),
        piece(SPINE, [0.0, 0.32, 0.005], [0.46, 0.3, 0.29], Cover::Shirt),
        piece(NECK, [0.0, 0.03, 0.0], [0.14, 0.12, 0.14], Cover::Skin),
        piece(HEAD, [0.0, 0.15, 0.015], [0.3, 0.3, 0.3], Cover::Skin),
        piece(HEAD, [0.0, 0.115, 0.18], [0.05, 0.07, 0.05], Cover::Skin),
        piece(HEAD, [0.0, 0.3, 0.01], [0.34, 0.11, 0.35], Cover::Hair),
        piece(HEAD, [0.0, 0.17, -0.1], [0.335, 0.22, 0.135], Cover::Hair),
    ];
    for side in SIDES {
        pieces.extend([
            piece(HEAD, [0.075 * side.sign, 0.175, 0.165], [0.045, 0.06, 0.015], Cover::Hair),
            piece(side.shoulder, [0.0, -0.11, 0.0], [0.14, 0.35, 0.16], Cover::Shirt),
            piece(side.elbow, [0.0, -0.11, 0.0], [0.105, 0.28, 0.115], Cover::Skin),
            piece(side.wrist, [0.0, -0.055, 0.0], [0.12, 0.125, 0.135], Cover::Skin),
            piece(side.hip, [0.0, -0.21, 0.0], [0.18, 0.47, 0.2], Cover::Trousers),
            piece(side.knee, [0.0, -0.18, 0.0], [0.15, 0.43, 0.155], Cover::Trousers),
            piece(side.ankle, [0.0, -0.04, 0.02], [0.165, 0.1, 0.22], Cover::Shoes),
            piece(side.toes, [0.0, 0.035, 0.035], [0.16, 0.07, 0.1], Cover::Shoes),
        ]);
    }
    pieces
}

/// The grip runs through the right fist, and the blade points along the wrist's +z.
pub fn sword() -> Vec<Piece> {
    let part = |z, size, cover| piece(RIGHT.wrist, [0.0, -0.06, z], size, cover);
    vec![
        part(-0.11, [0.06, 0.06, 0.05], Cover::Brass),
        part(0.0, [0.04, 0.04, 0.2], Cover::Hair),
        part(0.11, [0.055, 0.24, 0.04], Cover::Brass),
        part(0.45, [0.025, 0.09, 0.65], Cover::Steel),
        part(0.8, [0.02, 0.05, 0.06], Cover::Steel),
    ]
}
