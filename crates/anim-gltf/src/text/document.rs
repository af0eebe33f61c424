//! The top level of the JSON: the version, the required extensions and the lists of objects.

use super::{Fields, Json};
use crate::error::{Object, Result, excerpt};
use crate::limits::Limits;
use crate::warning::{WarningKind, Warnings};

const IMPLEMENTED: [&str; 4] =
    ["EXT_meshopt_compression", "KHR_animation_pointer", "KHR_meshopt_compression", "KHR_node_visibility"];

/// An extension is named `VENDOR_scope_feature`. Those of these scopes leave nodes, skins and keys as they are.
const HARMLESS_SCOPES: [&str; 28] = [
    "audio",
    "blend",
    "collision",
    "draco",
    "gaussian",
    "image",
    "implicit_shapes",
    "instance_features",
    "interactivity",
    "light",
    "lights",
    "lod",
    "material",
    "materials",
    "mesh",
    "node_hoverability",
    "node_selectability",
    "packing",
    "physics",
    "primitive",
    "quantized_attributes",
    "spz",
    "structural_metadata",
    "technique",
    "techniques",
    "texture",
    "textures",
    "xmp",
];

/// The lists that animation draws on. Their entries are still text.
pub(crate) struct Document<'a> {
    pub root: Json<'a>,
    pub buffers: Vec<Json<'a>>,
    pub views: Vec<Json<'a>>,
    pub accessors: Vec<Json<'a>>,
    pub nodes: Vec<Json<'a>>,
    pub skins: Vec<Json<'a>>,
    pub meshes: Vec<Json<'a>>,
    pub materials: Vec<Json<'a>>,
    pub animations: Vec<Json<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str, limits: &Limits, warnings: &mut Warnings) -> Result<Self> {
        let whole = Json::root(text, limits.list_length);
        let root = whole.fields()?;
        check_version(&root)?;
        check_extensions(&root, warnings)?;
        let list = |name, object: fn(usize) -> Object| -> Result<Vec<_>> {
            Ok(root.list(name)?.into_iter().enumerate().map(|(index, entry)| entry.of(object(index))).collect())
        };
        Ok(Self {
            root: whole,
            buffers: list("buffers", Object::Buffer)?,
            views: list("bufferViews", Object::BufferView)?,
            accessors: list("accessors", Object::Accessor)?,
            nodes: list("nodes", Object::Node)?,
            skins: list("skins", Object::Skin)?,
            meshes: warnings.or_default(list("meshes", Object::Mesh))?,
            materials: warnings.or_default(list("materials", Object::Material))?,
            animations: list("animations", Object::Animation)?,
        })
    }
}

fn check_version(root: &Fields<'_>) -> Result<()> {
    let asset = root.get("asset").ok_or_else(|| Object::File.invalid("it is not glTF: asset.version is missing"))?;
    let asset = asset.fields()?;
    let refuse =
        |version| Object::File.unsupported(format_args!("version {} is not supported, only 2.0", excerpt(version)));
    // A later 2.x can be read as 2.0 unless its minVersion says otherwise.
    let version = asset.need("version")?.label()?;
    if version.split('.').next() != Some("2") {
        return Err(refuse(&version));
    }
    let least = asset.read("minVersion", Json::label)?.unwrap_or_default();
    let mut parts = least.split('.').map(|part| part.parse::<u64>().unwrap_or(0));
    if (parts.next(), parts.next()) > (Some(2), Some(0)) { Err(refuse(&least)) } else { Ok(()) }
}

fn check_extensions(root: &Fields<'_>, warnings: &mut Warnings) -> Result<()> {
    for name in root.list("extensionsRequired")? {
        let name = name.string()?;
        if IMPLEMENTED.contains(&&*name) {
            continue;
        }
        let topic = name.split_once('_').map_or("", |(_, topic)| topic);
        let in_scope = |scope| topic.strip_prefix(scope).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'));
        let name = excerpt(&name);
        if !HARMLESS_SCOPES.into_iter().any(in_scope) {
            return Err(Object::File.unsupported(format_args!("the required extension {name} is not supported")));
        }
        let cause = format_args!("the required extension {name} is ignored, as it does not touch animation");
        warnings.add(Object::File, WarningKind::IgnoredExtension, cause);
    }
    Ok(())
}
