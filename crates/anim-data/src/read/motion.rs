//! Motions of any kind, and the steps of sequences.

use anim_core::{Clip, JointMask, Motion, Sequence};

use super::options::{OPTIONS, with_option};
use super::procedural::{FLIPBOOK, Procedural, SHAKE, SPIN, SPRING, TWEEN, WAVE};
use super::trial::{Stage, build_all};
use crate::error::{ErrorKind, Result};
use crate::library::Table;
use crate::text::Node;

pub(super) struct MotionReader<'a> {
    pub(super) clips: &'a Table<Clip>,
    pub(super) masks: &'a Table<JointMask>,
    pub(super) stage: Stage,
}

#[derive(Clone, Copy)]
enum Kind {
    Procedural(Procedural),
    Clip,
    Sequence,
    Wait,
    With,
}

const KINDS: &[(&str, Kind)] = &[
    ("Tween", Kind::Procedural(TWEEN)),
    ("Spring", Kind::Procedural(SPRING)),
    ("Shake", Kind::Procedural(SHAKE)),
    ("Wave", Kind::Procedural(WAVE)),
    ("Spin", Kind::Procedural(SPIN)),
    ("Flipbook", Kind::Procedural(FLIPBOOK)),
    ("Clip", Kind::Clip),
    ("Sequence", Kind::Sequence),
    ("Wait", Kind::Wait),
    ("With", Kind::With),
];

enum Step {
    Then(Motion),
    With(Motion),
    Wait(f64),
}

fn kind_of(node: &Node) -> Result<(Kind, &Node)> {
    node.kind("kind of motion", "a motion, such as Tween(to: Scale(2), seconds: 1)", KINDS)
}

impl MotionReader<'_> {
    /// `mask` is that of the sequence which it is a step of.
    pub(super) fn motion(&mut self, node: &Node, mask: Option<&JointMask>) -> Result<Motion> {
        let (kind, contents) = kind_of(node)?;
        let own = match kind {
            Kind::Procedural(procedural) => procedural.fields,
            Kind::Clip => &["name"],
            Kind::Sequence => &["steps"],
            Kind::Wait | Kind::With => return Err(node.expected("a motion: Wait and With are steps of a sequence")),
        };
        let fields = contents.fields(&[own, OPTIONS])?;
        let masks = self.masks;
        let mask = fields.read("mask", |name| name.named("mask", masks))?.or(mask);
        let mut motion = match kind {
            Kind::Procedural(procedural) => (procedural.read)(fields)?,
            Kind::Clip => self.clip(fields.need("name")?)?,
            _ => self.sequence(fields.need("steps")?, mask)?,
        };
        fields.one_of(&["looping", "repeat"])?;
        // The motion as it is before its options and after each, so that the one at fault can be found.
        let mut stages = vec![(node.at, motion.clone())];
        for (name, option) in OPTIONS.iter().filter_map(|name| Some((name, fields.get(name)?))) {
            motion = with_option(motion, name, option, self.masks)?;
            stages.push((option.at, motion.clone()));
        }
        build_all(node.at, &stages, |stages| {
            stages.last().map_or(Ok(()), |(_, motion)| self.stage.check(motion, mask))
        })?;
        Ok(motion)
    }

    fn clip(&self, name: &Node) -> Result<Motion> {
        let clip = name.named("clip", self.clips)?;
        if !self.stage.has_rig() && clip.curves().any(|(joint, _)| joint > 0) {
            return Err(ErrorKind::NoRig.at(name.at));
        }
        Ok(clip.into())
    }

    fn sequence(&mut self, node: &Node, mask: Option<&JointMask>) -> Result<Motion> {
        let steps =
            node.list()?.iter().map(|step| Ok((step.at, self.step(step, mask)?))).collect::<Result<Vec<_>>>()?;
        build_all(node.at, &steps, |steps| {
            let sequence = steps.iter().fold(Sequence::new(), |sequence, (_, step)| match step {
                Step::Then(motion) => sequence.then(motion.clone()),
                Step::With(motion) => sequence.with(motion.clone()),
                Step::Wait(seconds) => sequence.wait(*seconds),
            });
            let motion = sequence.into();
            self.stage.check(&motion, mask).map(|()| motion)
        })
    }

    fn step(&mut self, node: &Node, mask: Option<&JointMask>) -> Result<Step> {
        match kind_of(node)? {
            (Kind::Wait, seconds) => seconds.seconds().map(Step::Wait),
            (Kind::With, motion) => self.motion(motion, mask).map(Step::With),
            _ => self.motion(node, mask).map(Step::Then),
        }
    }
}
