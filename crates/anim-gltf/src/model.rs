//! What a file holds for animation.

use std::collections::BTreeMap;

use anim_core::{Channel, Clip, Compression, CompressionReport, Rig};

use crate::data::Store;
use crate::error::{Error, ErrorKind, Object, Result, excerpt};
use crate::names::no_clip_named;
use crate::scene::{self, Attachments, ExtraJoints, Mesh};
use crate::selection::Selection;
use crate::text::Document;
use crate::warning::{Warning, Warnings};

/// The rig, the skins and the clips of one glTF file.
///
/// Indices are those of the file: joint `i` of the rig is node `i`, skin `i` of the rig is skin `i`, and
/// [`clip_at(i)`](Self::clip_at) is animation `i`. So names may be missing or repeated, and a renderer's own view of
/// the file lines up. The floats of a joint are its node's morph weights.
///
/// To play a clip on the rig of another file, bind it by joint names with [`Clip::retarget`] if the skeleton is the
/// same, and otherwise make it anew with a [`Retarget`](anim_core::Retarget).
#[derive(Clone, Debug)]
pub struct Model {
    rig: Rig,
    clips: Vec<Clip>,
    /// The index in the file of each clip, rising.
    clip_indices: Vec<usize>,
    compression_reports: Vec<CompressionReport>,
    animation_names: Vec<String>,
    attachments: Vec<Attachments>,
    /// The joint of each node, unless it has been pruned.
    node_joints: Vec<Option<usize>>,
    meshes: Vec<Mesh>,
    material_joints: BTreeMap<usize, usize>,
    pointer_joints: BTreeMap<String, usize>,
    warnings: Vec<Warning>,
}

impl Model {
    pub(crate) fn read(
        document: &Document<'_>,
        selection: &Selection<'_>,
        pointer_floats: bool,
        compression: Option<Compression>,
        store: &mut Store<'_>,
        mut warnings: Warnings,
    ) -> Result<Self> {
        let meshes = scene::read_meshes(document, &mut store.budget, &mut warnings)?;
        let (mut joints, attachments) = scene::read_nodes(document, &meshes, &mut store.budget, &mut warnings)?;
        let morph_counts: Vec<_> =
            attachments.iter().map(|node| node.mesh.map_or(0, |mesh| meshes[mesh].weights.len())).collect();
        let animations =
            scene::read_animations(document, &morph_counts, selection, pointer_floats, store, &mut warnings)?;
        selection.check(&animations.names)?;

        let mut extra = ExtraJoints::default();
        for &material in &animations.materials {
            extra.materials.insert(material, joints.len());
            joints.push(scene::material_joint(document.materials[material], &mut store.budget, &mut warnings)?);
        }
        for (pointer, joint) in animations.pointers {
            extra.pointers.insert(pointer, joints.len());
            joints.push(joint);
        }

        let mut rig = joints.into_iter().fold(Rig::builder(), |rig, joint| rig.joint(joint));
        for &skin in &document.skins {
            rig = rig.skin(scene::read_skin(skin, document.nodes.len(), store, &mut warnings)?);
        }
        let rig = rig.build().map_err(|error| Object::File.refused(error))?;
        let (mut clips, mut compression_reports) = (Vec::with_capacity(animations.chosen.len()), Vec::new());
        for animation in &animations.chosen {
            let (clip, report) = animation.to_clip(&rig, &extra, compression, store)?;
            clips.push(clip);
            compression_reports.extend(report);
        }
        let clip_indices = animations.chosen.iter().map(|animation| animation.index).collect();
        Ok(Self {
            rig,
            clips,
            clip_indices,
            compression_reports,
            animation_names: animations.names,
            node_joints: (0..attachments.len()).map(Some).collect(),
            attachments,
            meshes,
            material_joints: extra.materials,
            pointer_joints: extra.pointers.iter().map(|(pointer, &joint)| (pointer.to_string(), joint)).collect(),
            warnings: warnings.0,
        })
    }

    /// Every node of the file, in a scene or not, followed by the [material joints](Self::material_joints) and the
    /// [pointer joints](Self::pointer_joints).
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The clips that were loaded, in the order of the file. By default there is one for each animation.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// A report for each of the [`clips`](Self::clips), in the same order. It is empty unless
    /// [`Loader::compress`](crate::Loader::compress) was set.
    pub fn compression_reports(&self) -> &[CompressionReport] {
        &self.compression_reports
    }

    /// The first loaded clip of this name. The error offers near names, and lists those that there are.
    pub fn clip(&self, name: &str) -> Result<&Clip> {
        self.clips.iter().find(|clip| clip.name() == name).ok_or_else(|| {
            match self.animation_names.iter().position(|known| known == name) {
                Some(index) => self.not_loaded(index),
                None => no_clip_named(name, &self.animation_names),
            }
        })
    }

    /// The clip of the animation that has this index in the file, whichever other clips were loaded.
    pub fn clip_at(&self, index: usize) -> Result<&Clip> {
        let count = self.animation_names.len();
        if index >= count {
            let cause = format_args!("there is no clip {index}: there are {count}");
            return Err(Object::File.error(ErrorKind::NoSuchClip, cause));
        }
        self.clip_indices.binary_search(&index).map(|at| &self.clips[at]).map_err(|_| self.not_loaded(index))
    }

    fn not_loaded(&self, index: usize) -> Error {
        let cause = format_args!("the clip {:?} was not chosen for loading", excerpt(&self.animation_names[index]));
        Object::Animation(index).error(ErrorKind::NoSuchClip, cause)
    }

    /// The name of each animation of the file, loaded or not, in order. One that has no name has an empty one.
    pub fn animation_names(&self) -> &[String] {
        &self.animation_names
    }

    /// What was skipped, ignored or put right while loading.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// This model without the nodes that nothing needs, such as IK controls and the ends of bones. They cost as
    /// much to pose as any other joint.
    ///
    /// It keeps the joints of skins, the nodes whose meshes need them, the material and pointer joints, the nodes
    /// that `keep` names, and the ancestors of all those. Name the nodes that you attach things to, and cameras and
    /// lights. The clips follow. Joints get new indices, which [`node_joint`](Self::node_joint) gives.
    ///
    /// ```
    /// # let bytes = include_bytes!("../tests/lift.gltf");
    /// let model = anim_gltf::from_bytes(bytes)?.pruned(["cabin"])?;
    /// assert!(model.rig().find_joint("cabin").is_ok());
    /// # Ok::<(), anim_gltf::Error>(())
    /// ```
    pub fn pruned(&self, keep: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let refused = |error| Object::File.refused(error);
        let mut kept: Vec<_> = self.material_joints.values().chain(self.pointer_joints.values()).copied().collect();
        kept.extend(self.mesh_joints());
        for name in keep {
            let (name, joints) = (name.as_ref(), self.rig.joints());
            let first = self.rig.find_joint(name).map_err(refused)?;
            kept.extend((first..joints.len()).filter(|&joint| joints[joint].name() == name));
        }
        let pruned = self.rig.pruned(kept).map_err(refused)?;
        let mut model = self.clone();
        model.rig = pruned.rig().clone();
        for clip in &mut model.clips {
            *clip = pruned.clip(clip).map_err(refused)?;
        }
        for joint in &mut model.node_joints {
            *joint = joint.and_then(|joint| pruned.joint(joint));
        }
        model.material_joints.retain(|_, joint| pruned.joint(*joint).map(|new| *joint = new).is_some());
        model.pointer_joints.retain(|_, joint| pruned.joint(*joint).map(|new| *joint = new).is_some());
        Ok(model)
    }

    /// The joints that drawing a mesh reads. A skinned mesh ignores the matrix of its node, and so needs the node
    /// only for morph weights, or if anything in the model can be hidden.
    fn mesh_joints(&self) -> impl Iterator<Item = usize> {
        let can_hide = self.rig.joints().iter().any(|joint| !joint.rest_visible())
            || self.clips.iter().flat_map(Clip::curves).any(|(_, channel)| channel == Channel::Visibility);
        self.attachments.iter().zip(&self.node_joints).filter_map(move |(node, &joint)| {
            let morphs = !self.meshes[node.mesh?].weights.is_empty();
            joint.filter(|_| node.skin.is_none() || morphs || can_hide)
        })
    }

    /// The joint of a node. It has the node's own index until the model is [pruned](Self::pruned), which may remove it.
    pub fn node_joint(&self, node: usize) -> Option<usize> {
        *self.node_joints.get(node)?
    }

    /// The number of nodes in the file. They are the first joints of the rig, unless it is [pruned](Self::pruned).
    pub fn node_count(&self) -> usize {
        self.attachments.len()
    }

    /// The index of the mesh that a node draws, if there is such a node and it has one.
    pub fn node_mesh(&self, node: usize) -> Option<usize> {
        self.attachments.get(node)?.mesh
    }

    /// The index of the skin that deforms a node's mesh, if there is such a node and it has one.
    ///
    /// The skin's palette takes vertices straight to world space: do not apply this node's own matrix as well.
    pub fn node_skin(&self, node: usize) -> Option<usize> {
        self.attachments.get(node)?.skin
    }

    /// The names of the morph targets of a node's mesh, in the order of the joint's floats.
    /// They come from the mesh's `extras.targetNames`, and the list is empty if the exporter wrote none.
    pub fn morph_target_names(&self, node: usize) -> &[String] {
        self.node_mesh(node).map_or(&[], |mesh| &self.meshes[mesh].target_names)
    }

    /// The joint whose colour is the base colour of a material, if some animation of the file drives that.
    pub fn material_joint(&self, material: usize) -> Option<usize> {
        self.material_joints.get(&material).copied()
    }

    /// `(material, joint)` for each material whose base colour some animation drives, in the order of the file.
    /// These joints have no parent, and are named `material:` and the material's name, if it has one.
    pub fn material_joints(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + '_ {
        self.material_joints.iter().map(|(&material, &joint)| (material, joint))
    }

    /// The joint whose floats are the value of a pointer, such as `/materials/0/emissiveFactor`. Float `i` is component
    /// `i`, and a single number is float 0.
    ///
    /// There is one if [`Loader::pointer_floats`](crate::Loader::pointer_floats) was set and some animation of the file
    /// drives the pointer. The base colour has none: it is the colour of the [material joint](Self::material_joint).
    pub fn pointer_joint(&self, pointer: &str) -> Option<usize> {
        self.pointer_joints.get(pointer).copied()
    }

    /// `(pointer, joint)` for each [pointer joint](Self::pointer_joint), sorted by the pointer's text.
    /// These joints have no parent. They have names like `light:sun/intensity`, or none if the object has none.
    pub fn pointer_joints(&self) -> impl ExactSizeIterator<Item = (&str, usize)> {
        self.pointer_joints.iter().map(|(pointer, &joint)| (pointer.as_str(), joint))
    }
}
