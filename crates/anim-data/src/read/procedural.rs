//! The motions that need no clip.

use anim_core::{Flipbook, Motion, Shake, Spin, Spring, Tween, Wave};

use super::value::{axes, ease, float_index, value, vector};
use crate::error::Result;
use crate::text::{Fields, Node};

/// The fields of one kind of motion, and how to read them.
#[derive(Clone, Copy)]
pub(super) struct Procedural {
    pub(super) fields: &'static [&'static str],
    pub(super) read: fn(Fields<'_>) -> Result<Motion>,
}

pub(super) const TWEEN: Procedural =
    Procedural { fields: &["to", "from", "by", "from_offset", "seconds", "ease", "only"], read: tween };
pub(super) const SPRING: Procedural =
    Procedural { fields: &["to", "angular_frequency", "damping", "only"], read: spring };
pub(super) const SHAKE: Procedural = Procedural { fields: &["crest", "seconds", "frequency", "seed"], read: shake };
pub(super) const WAVE: Procedural = Procedural { fields: &["crest", "seconds", "frequency"], read: wave };
pub(super) const SPIN: Procedural =
    Procedural { fields: &["axis", "degrees_per_second", "degrees", "seconds", "ease"], read: spin };
pub(super) const FLIPBOOK: Procedural =
    Procedural { fields: &["float", "frames", "frames_per_second"], read: flipbook };

fn tween(fields: Fields<'_>) -> Result<Motion> {
    fields.one_of(&["to", "by", "from_offset"])?;
    fields.one_of(&["from", "by", "from_offset"])?;
    let seconds = fields.need("seconds")?.seconds()?;
    let tween = match (fields.read("from", value)?, fields.read("to", value)?, fields.read("by", value)?) {
        (Some(start), Some(end), _) => Tween::between(start, end, seconds),
        (Some(start), ..) => Tween::from(start, seconds),
        (_, Some(end), _) => Tween::to(end, seconds),
        (.., Some(change)) => Tween::by(change, seconds),
        _ => {
            let change =
                fields.get("from_offset").ok_or_else(|| fields.missing(&["to", "from", "by", "from_offset"]))?;
            Tween::from_offset(value(change)?, seconds)
        }
    };
    let tween = fields.set("ease", ease, tween, Tween::ease)?;
    Ok(fields.set("only", axes, tween, Tween::only)?.into())
}

fn spring(fields: Fields<'_>) -> Result<Motion> {
    let spring = Spring::to(value(fields.need("to")?)?);
    let spring = fields.set("angular_frequency", Node::float, spring, Spring::angular_frequency)?;
    let spring = fields.set("damping", Node::float, spring, Spring::damping)?;
    Ok(fields.set("only", axes, spring, Spring::only)?.into())
}

fn shake(fields: Fields<'_>) -> Result<Motion> {
    let crest = value(fields.need("crest")?)?;
    let shake =
        fields.read("seconds", Node::seconds)?.map_or(Shake::endless(crest), |seconds| Shake::new(crest, seconds));
    let shake = fields.set("frequency", Node::float, shake, Shake::frequency)?;
    Ok(fields.set("seed", |seed| seed.whole("a whole number from 0 to 4294967295"), shake, Shake::seed)?.into())
}

fn wave(fields: Fields<'_>) -> Result<Motion> {
    let wave = Wave::new(value(fields.need("crest")?)?, fields.need("frequency")?.float()?);
    Ok(fields.set("seconds", Node::seconds, wave, Wave::lasting)?.into())
}

fn spin(fields: Fields<'_>) -> Result<Motion> {
    const ANGLES: &[&str] = &["degrees_per_second", "degrees"];
    fields.one_of(&["degrees_per_second", "seconds"])?;
    let (name, angle) = fields.one_of(ANGLES)?.ok_or_else(|| fields.missing(ANGLES))?;
    let (axis, radians) = (vector(fields.need("axis")?)?, angle.float()?.to_radians());
    let spin = match name {
        "degrees" => Spin::by(axis, radians, fields.need("seconds")?.seconds()?),
        _ => Spin::new(axis, radians),
    };
    Ok(fields.set("ease", ease, spin, Spin::ease)?.into())
}

fn flipbook(fields: Fields<'_>) -> Result<Motion> {
    let [first, last] = fields.need("frames")?.items("the first and the last frame")?;
    let frames = first.whole("the number of a frame")?..=last.whole("the number of a frame")?;
    Ok(Flipbook::new(float_index(fields.need("float")?)?, frames, fields.need("frames_per_second")?.number()?).into())
}
