//! Loads rigs, skins and clips for anim-core from glTF 2.0.
