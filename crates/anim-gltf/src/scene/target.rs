//! What a channel animates, whether a node and a path or a `KHR_animation_pointer` names it.

use std::fmt;
use std::ops::Range;

use super::Pointer;
use crate::error::{Object, Result, excerpt};
use crate::text::{Fields, Json};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    Visibility,
    BaseColor,
    Floats(Pointer),
}

impl Property {
    pub fn name(self) -> &'static str {
        match self {
            Self::Translation => "translation",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
            Self::Weights => "weights",
            Self::Visibility => "visibility",
            Self::BaseColor => "base colour",
            Self::Floats(_) => "pointer",
        }
    }

    fn from_path(path: &str) -> Option<Self> {
        let known = [Self::Translation, Self::Rotation, Self::Scale, Self::Weights];
        known.into_iter().find(|known| known.name().eq_ignore_ascii_case(path.trim()))
    }
}

pub(super) struct Target {
    pub property: Property,
    /// A material for the base colour, and otherwise a node. Floats have theirs in the pointer, and 0 here.
    pub owner: usize,
    /// One for each track that the channel becomes: the morph targets for weights, the components for floats, and
    /// `0..1` otherwise.
    pub tracks: Range<usize>,
    /// A pointer may be driven by integers that are not normalised.
    pub by_pointer: bool,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.property {
            Property::Floats(pointer) => pointer.fmt(f),
            Property::BaseColor => write!(f, "the base colour of {}", Object::Material(self.owner)),
            property => write!(f, "the {} of {}", property.name(), Object::Node(self.owner)),
        }
    }
}

pub(super) enum Aim {
    Held(Target),
    /// A property that a rig does not hold, and why.
    Other(String),
    Nothing,
}

/// What the targets of a file may refer to.
pub(super) struct Scope<'a> {
    /// The number of morph targets of each node.
    pub morph_counts: &'a [usize],
    pub materials: usize,
    /// Whether the pointers to materials, lights and cameras are played.
    pub pointer_floats: bool,
}

impl Scope<'_> {
    pub fn aim(&self, channel: &Fields<'_>) -> Result<Aim> {
        let Some(target) = channel.read("target", Json::fields)? else { return Ok(Aim::Nothing) };
        let path = target.read("path", Json::string)?.unwrap_or_default();
        let node = target.get("node").filter(|node| !node.is_unset());
        match (node, Property::from_path(&path), target.extension("KHR_animation_pointer")?) {
            (Some(node), Some(property), _) => self.node(target.owner(), node.integer()?, property, None, false),
            (_, _, Some(pointer)) => self.pointer(target.owner(), &pointer.need("pointer")?.string()?),
            (Some(_), None, None) if path.is_empty() => Err(target.owner().invalid("its target has no path")),
            (Some(_), None, None) => Ok(Aim::Other(format!("the path \"{}\" is not supported", excerpt(&path)))),
            (None, _, None) => Ok(Aim::Nothing),
        }
    }

    fn pointer(&self, channel: Object, pointer: &str) -> Result<Aim> {
        if let Some(pointer) = self.pointer_floats.then(|| Pointer::parse(pointer)).flatten() {
            let tracks = 0..pointer.shape().width();
            return Ok(Aim::Held(Target { property: Property::Floats(pointer), owner: 0, tracks, by_pointer: true }));
        }
        let other = || Ok(Aim::Other(format!("the pointer \"{}\" is not supported", excerpt(pointer))));
        let mut parts = pointer.trim_start_matches('/').splitn(3, '/');
        let (Some(list), Some(Ok(owner)), Some(path)) = (parts.next(), parts.next().map(str::parse), parts.next())
        else {
            return other();
        };
        let (property, element) = match (list, path, Property::from_path(path)) {
            ("materials", "pbrMetallicRoughness/baseColorFactor", _) => {
                let owner = channel.refers("material", owner, self.materials)?;
                return Ok(Aim::Held(Target { property: Property::BaseColor, owner, tracks: 0..1, by_pointer: true }));
            }
            ("nodes", "extensions/KHR_node_visibility/visible", _) => (Property::Visibility, None),
            ("nodes", _, Some(property)) => (property, None),
            ("nodes", _, None) => match path.strip_prefix("weights/").map(str::parse) {
                Some(Ok(element)) => (Property::Weights, Some(element)),
                _ => return other(),
            },
            _ => return other(),
        };
        self.node(channel, owner, property, element, true)
    }

    fn node(
        &self,
        channel: Object,
        node: usize,
        property: Property,
        element: Option<usize>,
        by_pointer: bool,
    ) -> Result<Aim> {
        let morphs = self.morph_counts[channel.refers("node", node, self.morph_counts.len())?];
        let tracks = match (property, element) {
            (Property::Weights, _) if morphs == 0 => {
                return Ok(Aim::Other(format!("node {node} has no morph targets for these weights")));
            }
            (Property::Weights, Some(element)) => channel.refers("morph target", element, morphs)?..element + 1,
            (Property::Weights, None) => 0..morphs,
            _ => 0..1,
        };
        Ok(Aim::Held(Target { property, owner: node, tracks, by_pointer }))
    }
}
