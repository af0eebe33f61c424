//! Blend spaces of one or two axes.

use anim_core::{BlendSpace, BlendSpaceBuilder, Clip};

use super::trial::build_all;
use crate::error::Result;
use crate::library::Table;
use crate::text::{Fields, Node};

const FIELDS: &[&str] = &["axes", "points", "wrap", "smoothing", "by_velocity", "synced_by_phase"];

pub(super) fn read(node: &Node, clips: &Table<Clip>) -> Result<BlendSpace> {
    let fields = node.fields(&[FIELDS])?;
    let axes = fields.need("axes")?;
    match (axes.one_or_more()?, fields.get("wrap")) {
        ([axis], wrap) => {
            let mut line = BlendSpace::line(axis.text()?);
            if let Some(wrap) = wrap {
                let [start, end] = wrap.floats("the start and the end of the axis")?;
                line = (start < end)
                    .then(|| line.wrap(start..end))
                    .ok_or_else(|| wrap.expected("a start below the end"))?;
            }
            finish(line, fields, clips, "one number, as there is one axis", |line, [at], clip| line.point(at, clip))
        }
        ([_, _], Some(wrap)) => Err(wrap.expected("no wrap, as there are two axes")),
        ([x, y], None) => {
            let plane = BlendSpace::plane(x.text()?, y.text()?);
            finish(plane, fields, clips, "two numbers, as there are two axes", |plane, at, clip| plane.point(at, clip))
        }
        _ => Err(axes.expected("the names of one or two parameters")),
    }
}

/// Adds the points and the options that do not depend on the number of axes.
fn finish<const N: usize>(
    space: BlendSpaceBuilder<N>,
    fields: Fields<'_>,
    clips: &Table<Clip>,
    place: &'static str,
    add: fn(BlendSpaceBuilder<N>, [f32; N], &Clip) -> BlendSpaceBuilder<N>,
) -> Result<BlendSpace> {
    let space = fields.set("smoothing", Node::seconds, space, BlendSpaceBuilder::smoothing)?;
    let space = fields.switch("by_velocity", space, BlendSpaceBuilder::by_velocity)?;
    let space = fields.switch("synced_by_phase", space, BlendSpaceBuilder::synced_by_phase)?;
    let point = |point: &Node| {
        let own = point.fields(&[&["at", "clip"]])?;
        Ok((point.at, (own.need("at")?.floats(place)?, own.need("clip")?.named("clip", clips)?)))
    };
    let list = fields.need("points")?;
    let points = list.list()?.iter().map(point).collect::<Result<Vec<_>>>()?;
    build_all(list.at, &points, |points| {
        points.iter().fold(space.clone(), |space, &(_, (at, clip))| add(space, at, clip)).build()
    })
}
