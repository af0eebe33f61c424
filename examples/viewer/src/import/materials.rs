//! Base colours and their textures. A fault in either is a warning, and the mesh is drawn without it.

use std::collections::HashMap;

use anim_core::glam::{Affine2, Vec2};
use anim_gltf::Contents;
use image::RgbaImage;
use serde_json::Value;

use super::json;
use crate::Fallible;
use crate::mesh::{Alpha, Attribute, Material, Mesh, Texture, Wrap};

/// Every GPU that wgpu runs on takes a texture of this size.
const LARGEST_SIDE: u32 = 8192;

/// The set of texture coordinates that a texture uses, and its `KHR_texture_transform`.
#[derive(Clone, Copy)]
pub struct Mapping {
    pub set: usize,
    pub transform: Affine2,
}

/// Reads each material and each image once, when a primitive first needs it.
pub struct Materials<'a> {
    root: &'a Value,
    animated: &'a anim_gltf::Model,
    materials: HashMap<usize, (Material, Option<Mapping>)>,
    /// The index in the mesh of each image of the file, or `None` if it could not be read.
    images: HashMap<usize, Option<usize>>,
    pub warnings: Vec<String>,
}

impl<'a> Materials<'a> {
    pub fn new(root: &'a Value, animated: &'a anim_gltf::Model) -> Self {
        Self { root, animated, materials: HashMap::new(), images: HashMap::new(), warnings: Vec::new() }
    }

    pub fn get(&mut self, index: usize, contents: &mut Contents<'_>, mesh: &mut Mesh) -> (Material, Option<Mapping>) {
        if !self.materials.contains_key(&index) {
            let material = self.read(index, contents, mesh).unwrap_or_else(|error| {
                self.warnings.push(format!("material {index} is drawn in white: {error}"));
                Default::default()
            });
            self.materials.insert(index, material);
        }
        self.materials[&index]
    }

    fn read(
        &mut self,
        index: usize,
        contents: &mut Contents<'_>,
        mesh: &mut Mesh,
    ) -> Fallible<(Material, Option<Mapping>)> {
        let source = json::entry(self.root, "materials", index)?;
        let (pbr, extensions) = (&source["pbrMetallicRoughness"], &source["extensions"]);
        let (color, texture) = match &extensions["KHR_materials_pbrSpecularGlossiness"] {
            Value::Null => (json::floats(pbr, "baseColorFactor", [1.0; 4])?, &pbr["baseColorTexture"]),
            older => (json::floats(older, "diffuseFactor", [1.0; 4])?, &older["diffuseTexture"]),
        };
        let alpha = match source["alphaMode"].as_str() {
            Some("MASK") => Alpha::Mask(json::float(source, "alphaCutoff", 0.5)?),
            Some("BLEND") => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let texture = self.texture(texture, contents, mesh).unwrap_or_else(|error| {
            self.warnings.push(format!("material {index} is drawn without its texture: {error}"));
            None
        });
        let (texture, mapping) = texture.unzip();
        let color_joint = self.animated.material_joint(index);
        let animated_color = color_joint.map(|joint| mesh.add_attribute(Attribute::Color { joint }));
        let is_unlit = extensions["KHR_materials_unlit"].is_object();
        let is_one_sided = source["doubleSided"] != true;
        Ok((Material { color, animated_color, texture, alpha, is_unlit, is_one_sided }, mapping))
    }

    fn texture(
        &mut self,
        info: &Value,
        contents: &mut Contents<'_>,
        mesh: &mut Mesh,
    ) -> Fallible<Option<(Texture, Mapping)>> {
        const NEAREST: usize = 9728;
        let Some(index) = json::index(info, "index")? else { return Ok(None) };
        let texture = json::entry(self.root, "textures", index)?;
        let source = json::index(&texture["extensions"]["EXT_texture_webp"], "source")?;
        let source = source.or(json::index(texture, "source")?);
        let source = source.ok_or(format!("texture {index} has no PNG, JPEG or WebP image"))?;
        let sampler = match json::index(texture, "sampler")? {
            Some(sampler) => json::entry(self.root, "samplers", sampler)?,
            None => &Value::Null,
        };
        let wrap = [wrap(json::index(sampler, "wrapS")?), wrap(json::index(sampler, "wrapT")?)];
        let (is_pixelated, mapping) = (json::index(sampler, "magFilter")? == Some(NEAREST), mapping(info)?);
        Ok(self.image(source, contents, mesh).map(|image| (Texture { image, wrap, is_pixelated }, mapping)))
    }

    fn image(&mut self, index: usize, contents: &mut Contents<'_>, mesh: &mut Mesh) -> Option<usize> {
        *self.images.entry(index).or_insert_with(|| match decode(self.root, index, contents) {
            Ok(image) => {
                mesh.images.push(image);
                Some(mesh.images.len() - 1)
            }
            Err(error) => {
                self.warnings.push(format!("a texture is left out: {error}"));
                None
            }
        })
    }
}

fn decode(root: &Value, index: usize, contents: &mut Contents<'_>) -> Fallible<RgbaImage> {
    let image = image::load_from_memory(&contents.image(index)?).map_err(|error| {
        let source = &root["images"][index];
        let name = source["uri"].as_str().filter(|uri| !uri.starts_with("data:")).or(source["name"].as_str());
        format!("image {index}: cannot decode {}: {error}", name.map_or("it".into(), |name| format!("{name:?}")))
    })?;
    let is_too_large = image.width().max(image.height()) > LARGEST_SIDE;
    Ok(if is_too_large { image.thumbnail(LARGEST_SIDE, LARGEST_SIDE) } else { image }.into_rgba8())
}

fn wrap(code: Option<usize>) -> Wrap {
    match code {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn mapping(info: &Value) -> Fallible<Mapping> {
    let transform = &info["extensions"]["KHR_texture_transform"];
    let set = json::index(transform, "texCoord")?.or(json::index(info, "texCoord")?).unwrap_or(0);
    let scale = Vec2::from(json::floats(transform, "scale", [1.0; 2])?);
    let offset = Vec2::from(json::floats(transform, "offset", [0.0; 2])?);
    // The angle is anticlockwise, and v points down.
    let angle = -json::float(transform, "rotation", 0.0)?;
    Ok(Mapping { set, transform: Affine2::from_scale_angle_translation(scale, angle, offset) })
}
