//! The properties of materials, lights and cameras that play as floats, and their defaults in the specifications.

use crate::data::Shape;

/// The kind of object that has a property.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Material,
    Camera,
    Light,
    ImageLight,
    Node,
}

impl Owner {
    pub const ALL: [Self; 5] = [Self::Material, Self::Camera, Self::Light, Self::ImageLight, Self::Node];

    /// The path from the root of the file to the list of these objects.
    pub fn list(self) -> &'static str {
        match self {
            Self::Material => "materials",
            Self::Camera => "cameras",
            Self::Light => "extensions/KHR_lights_punctual/lights",
            Self::ImageLight => "extensions/EXT_lights_image_based/lights",
            Self::Node => "nodes",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Material => "material",
            Self::Camera => "camera",
            Self::Light => "light",
            Self::ImageLight => "image light",
            Self::Node => "node",
        }
    }

    pub fn properties(self) -> &'static [Row] {
        match self {
            Self::Material => MATERIAL,
            Self::Camera => CAMERA,
            Self::Light => LIGHT,
            Self::ImageLight => &[("intensity", &[1.0])],
            Self::Node => NODE,
        }
    }
}

/// The path of a property below its owner, and its default.
pub(super) type Row = (&'static str, &'static [f32]);

/// One number that is required, or whose absence means infinity or the viewport's value.
pub(super) const NO_DEFAULT: &[f32] = &[];

/// The type of the keys of a property that has this default.
pub(super) fn shape(default: &[f32]) -> Shape {
    match default.len() {
        0 | 1 => Shape::SCALAR,
        2 => Shape::VEC2,
        3 => Shape::VEC3,
        _ => Shape::VEC4,
    }
}

const CAMERA: &[Row] = &[
    ("orthographic/xmag", NO_DEFAULT),
    ("orthographic/ymag", NO_DEFAULT),
    ("orthographic/zfar", NO_DEFAULT),
    ("orthographic/znear", NO_DEFAULT),
    ("perspective/aspectRatio", NO_DEFAULT),
    ("perspective/yfov", NO_DEFAULT),
    ("perspective/zfar", NO_DEFAULT),
    ("perspective/znear", NO_DEFAULT),
];

const LIGHT: &[Row] = &[
    ("color", &[1.0; 3]),
    ("intensity", &[1.0]),
    ("range", NO_DEFAULT),
    ("spot/innerConeAngle", &[0.0]),
    ("spot/outerConeAngle", &[std::f32::consts::FRAC_PI_4]),
];

const NODE: &[Row] =
    &[("extensions/EXT_lights_ies/color", &[1.0; 3]), ("extensions/EXT_lights_ies/multiplier", &[1.0])];

/// The base colour is not here, as it plays as a joint's colour.
const MATERIAL: &[Row] = &[
    ("alphaCutoff", &[0.5]),
    ("emissiveFactor", &[0.0; 3]),
    ("normalTexture/scale", &[1.0]),
    ("occlusionTexture/strength", &[1.0]),
    ("pbrMetallicRoughness/metallicFactor", &[1.0]),
    ("pbrMetallicRoughness/roughnessFactor", &[1.0]),
    ("extensions/ADOBE_materials_clearcoat_specular/clearcoatIor", &[1.5]),
    ("extensions/ADOBE_materials_clearcoat_specular/clearcoatSpecularFactor", &[1.0]),
    ("extensions/ADOBE_materials_clearcoat_tint/clearcoatTintFactor", &[1.0; 3]),
    ("extensions/KHR_materials_anisotropy/anisotropyRotation", &[0.0]),
    ("extensions/KHR_materials_anisotropy/anisotropyStrength", &[0.0]),
    ("extensions/KHR_materials_clearcoat/clearcoatFactor", &[0.0]),
    ("extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale", &[1.0]),
    ("extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor", &[0.0]),
    ("extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor", &[1.0; 3]),
    ("extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor", &[0.0]),
    ("extensions/KHR_materials_dispersion/dispersion", &[0.0]),
    ("extensions/KHR_materials_emissive_strength/emissiveStrength", &[1.0]),
    ("extensions/KHR_materials_ior/ior", &[1.5]),
    ("extensions/KHR_materials_iridescence/iridescenceFactor", &[0.0]),
    ("extensions/KHR_materials_iridescence/iridescenceIor", &[1.3]),
    ("extensions/KHR_materials_iridescence/iridescenceThicknessMaximum", &[400.0]),
    ("extensions/KHR_materials_iridescence/iridescenceThicknessMinimum", &[100.0]),
    ("extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor", &[1.0; 4]),
    ("extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor", &[1.0]),
    ("extensions/KHR_materials_pbrSpecularGlossiness/specularFactor", &[1.0; 3]),
    ("extensions/KHR_materials_sheen/sheenColorFactor", &[0.0; 3]),
    ("extensions/KHR_materials_sheen/sheenRoughnessFactor", &[0.0]),
    ("extensions/KHR_materials_specular/specularColorFactor", &[1.0; 3]),
    ("extensions/KHR_materials_specular/specularFactor", &[1.0]),
    ("extensions/KHR_materials_transmission/transmissionFactor", &[0.0]),
    ("extensions/KHR_materials_volume/attenuationColor", &[1.0; 3]),
    ("extensions/KHR_materials_volume/attenuationDistance", NO_DEFAULT),
    ("extensions/KHR_materials_volume/thicknessFactor", &[0.0]),
];

/// The properties below each of [`TEXTURES`].
pub(super) const TEXTURE_TRANSFORM: &[Row] = &[
    ("extensions/KHR_texture_transform/offset", &[0.0; 2]),
    ("extensions/KHR_texture_transform/rotation", &[0.0]),
    ("extensions/KHR_texture_transform/scale", &[1.0; 2]),
];

/// The textures of a material.
pub(super) const TEXTURES: &[&str] = &[
    "emissiveTexture",
    "normalTexture",
    "occlusionTexture",
    "pbrMetallicRoughness/baseColorTexture",
    "pbrMetallicRoughness/metallicRoughnessTexture",
    "extensions/ADOBE_materials_clearcoat_specular/clearcoatSpecularTexture",
    "extensions/ADOBE_materials_clearcoat_tint/clearcoatTintTexture",
    "extensions/KHR_materials_anisotropy/anisotropyTexture",
    "extensions/KHR_materials_clearcoat/clearcoatNormalTexture",
    "extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture",
    "extensions/KHR_materials_clearcoat/clearcoatTexture",
    "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture",
    "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture",
    "extensions/KHR_materials_iridescence/iridescenceTexture",
    "extensions/KHR_materials_iridescence/iridescenceThicknessTexture",
    "extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
    "extensions/KHR_materials_pbrSpecularGlossiness/specularGlossinessTexture",
    "extensions/KHR_materials_sheen/sheenColorTexture",
    "extensions/KHR_materials_sheen/sheenRoughnessTexture",
    "extensions/KHR_materials_specular/specularColorTexture",
    "extensions/KHR_materials_specular/specularTexture",
    "extensions/KHR_materials_transmission/transmissionTexture",
    "extensions/KHR_materials_volume/thicknessTexture",
];
