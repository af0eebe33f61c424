//! Reads a glTF file twice: anim-gltf gives the rig and the clips, and the `gltf` crate the geometry.
//! Both use the indices of the file, so the two line up.

use std::ops::Range;
use std::panic::catch_unwind;
use std::path::Path;

use anim_core::Rig;
use gltf::buffer::Data;
use gltf::image::Format;

use crate::Fallible;
use crate::model::{Image, Mesh, Model, Part, Vertex};

pub fn load(file: &Path) -> Fallible<Model> {
    let animated = anim_gltf::load(file)?;
    animated.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    // The `gltf` crate panics on some damaged geometry.
    let rig = std::panic::AssertUnwindSafe(animated.rig());
    let mesh = catch_unwind(move || read_mesh(file, *rig)).unwrap_or_else(|_| Err("they are damaged".into()));
    let mesh = mesh.map_err(|error| format!("cannot read the meshes of {}: {error}", file.display()))?;
    Model::new(animated.rig(), animated.clips().to_vec(), mesh)
}

/// Joins all meshes into one, and all skins into one that also has an entry for each unskinned mesh.
fn read_mesh(file: &Path, rig: &Rig) -> Fallible<Mesh> {
    let (document, buffers, images) = gltf::import(file)?;
    let mut mesh = Mesh { images: images.iter().map(to_rgba).collect(), ..Mesh::default() };
    let mut skins = Vec::new();
    for skin in rig.skins() {
        let first = mesh.bindings.len() as u32;
        mesh.bindings.extend(skin.joints().iter().copied().zip(skin.inverse_binds().iter().copied()));
        skins.push(first..mesh.bindings.len() as u32);
    }
    for node in document.nodes() {
        let primitives = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
        for primitive in primitives.filter(|primitive| primitive.mode() == gltf::mesh::Mode::Triangles) {
            let entries = match node.skin().filter(|_| primitive.get(&gltf::Semantic::Joints(0)).is_some()) {
                Some(skin) => skins[skin.index()].clone(),
                None => {
                    let entry = mesh.bind_rigidly(node.index());
                    entry..entry + 1
                }
            };
            append(&mut mesh, &primitive, &buffers, entries)?;
        }
    }
    Ok(mesh)
}

/// Adds a primitive whose joints count from the start of `entries`.
fn append(mesh: &mut Mesh, primitive: &gltf::Primitive<'_>, buffers: &[Data], entries: Range<u32>) -> Fallible {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
    let material = primitive.material().pbr_metallic_roughness();
    let ([r, g, b, _], texture) = (material.base_color_factor(), material.base_color_texture());

    let first = mesh.vertices.len();
    let plain =
        Vertex { color: [r, g, b], joints: [entries.start; 4], weights: [1.0, 0.0, 0.0, 0.0], ..Vertex::default() };
    let positions = reader.read_positions().ok_or("a primitive has no positions")?;
    mesh.vertices.extend(positions.map(|position| Vertex { position, ..plain }));
    let vertices = &mut mesh.vertices[first..];
    fill(vertices, reader.read_normals(), |vertex, normal| vertex.normal = normal);
    let uvs = texture.as_ref().and_then(|texture| reader.read_tex_coords(texture.tex_coord()));
    fill(vertices, uvs.map(|uvs| uvs.into_f32()), |vertex, uv| vertex.uv = uv);
    fill(vertices, reader.read_colors(0).map(|colors| colors.into_rgb_f32()), |vertex, color| {
        vertex.color = [r * color[0], g * color[1], b * color[2]];
    });
    // With one entry there is nothing to choose from, whatever joints the primitive names.
    if entries.len() != 1 {
        fill(vertices, reader.read_joints(0).map(|joints| joints.into_u16()), |vertex, joints| {
            vertex.joints = joints.map(|joint| entries.start + u32::from(joint));
        });
        fill(vertices, reader.read_weights(0).map(|weights| weights.into_f32()), |vertex, weights| {
            // Weights that do not sum to 1 would pull a vertex toward the origin, far from its copy.
            let sum = weights.iter().sum::<f32>().max(f32::EPSILON);
            vertex.weights = weights.map(|weight| weight / sum);
        });
    }
    if vertices.iter().flat_map(|vertex| vertex.joints).any(|joint| !entries.contains(&joint)) {
        return Err("a vertex names a joint that its skin lacks".into());
    }

    let count = vertices.len() as u32;
    let indices: Vec<_> = reader.read_indices().map_or_else(|| (0..count).collect(), |read| read.into_u32().collect());
    if indices.iter().any(|&index| index >= count) {
        return Err("an index names a vertex that does not exist".into());
    }
    let start = mesh.indices.len() as u32;
    mesh.indices.extend(indices.iter().map(|index| first as u32 + index));
    let image = texture.map(|texture| texture.texture().source().index());
    mesh.parts.push(Part { indices: start..mesh.indices.len() as u32, image });
    Ok(())
}

fn fill<T>(vertices: &mut [Vertex], values: Option<impl Iterator<Item = T>>, set: impl Fn(&mut Vertex, T)) {
    vertices.iter_mut().zip(values.into_iter().flatten()).for_each(|(vertex, value)| set(vertex, value));
}

fn to_rgba(image: &gltf::image::Data) -> Image {
    // The bytes of a pixel, and which of them are the high bytes of red, green and blue.
    let (stride, [r, g, b]) = match image.format {
        Format::R8 => (1, [0; 3]),
        Format::R8G8 => (2, [0; 3]),
        Format::R8G8B8 => (3, [0, 1, 2]),
        Format::R8G8B8A8 => (4, [0, 1, 2]),
        Format::R16 => (2, [1; 3]),
        Format::R16G16 => (4, [1; 3]),
        Format::R16G16B16 => (6, [1, 3, 5]),
        Format::R16G16B16A16 => (8, [1, 3, 5]),
        // Neither PNG nor JPEG holds floats.
        Format::R32G32B32FLOAT | Format::R32G32B32A32FLOAT => return Image::white(),
    };
    let pixels = image.pixels.chunks_exact(stride).flat_map(|pixel| [pixel[r], pixel[g], pixel[b], 255]);
    Image { size: [image.width, image.height], pixels: pixels.collect() }
}
