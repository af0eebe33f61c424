//! The values of channels, sets of axes, and easings.

use anim_core::{Axes, Color, Ease, Transform, Value};

use crate::error::Result;
use crate::text::Node;

type Reader = fn(&Node) -> Result<Value>;

const KINDS: &[(&str, Reader)] = &[
    ("Position", |node| vector(node).map(Value::Position)),
    ("Rotation", |node| rotation(node).map(Value::Rotation)),
    ("Scale", |node| scale(node).map(Value::Scale)),
    ("Color", |node| color(node).map(Value::Color)),
    ("Srgb8", srgb8),
    ("Visibility", |node| node.flag().map(Value::Visibility)),
    ("Float", float),
    ("Transform", transform),
];

pub(super) fn value(node: &Node) -> Result<Value> {
    let (read, contents) = node.kind("kind of value", "a value with its channel, such as Position(0, 1, 0)", KINDS)?;
    read(contents)
}

pub(super) fn vector(node: &Node) -> Result<[f32; 3]> {
    node.floats("three numbers: x, y and z")
}

pub(super) fn float_index(node: &Node) -> Result<u16> {
    node.whole("the index of a float, from 0 to 65535")
}

fn rotation(node: &Node) -> Result<[f32; 4]> {
    if node.list().is_ok() || node.number().is_ok() {
        return node.floats("an axis and degrees, or the x, y, z and w of a quaternion");
    }
    let fields = node.fields(&[&["axis", "degrees"]])?;
    match Value::rotation_about(vector(fields.need("axis")?)?, fields.need("degrees")?.float()?.to_radians()) {
        Value::Rotation(rotation) if rotation != [0.0; 4] => Ok(rotation),
        _ => Err(fields.need("axis")?.expected("an axis that has a length")),
    }
}

fn scale(node: &Node) -> Result<[f32; 3]> {
    node.float().map(|factor| [factor; 3]).or_else(|_| node.floats("one factor, or one each for x, y and z"))
}

/// Red, green and blue, and the alpha if there is one.
fn components(node: &Node) -> Result<&[Node]> {
    let items = node.list().ok().filter(|items| matches!(items.len(), 3 | 4));
    items.ok_or_else(|| node.expected("red, green and blue, with or without an alpha"))
}

fn color(node: &Node) -> Result<[f32; 4]> {
    let mut color = [1.0; 4];
    for (own, item) in color.iter_mut().zip(components(node)?) {
        *own = item.float()?;
    }
    Ok(color)
}

fn srgb8(node: &Node) -> Result<Value> {
    let mut bytes = [u8::MAX; 4];
    for (own, item) in bytes.iter_mut().zip(components(node)?) {
        *own = item.whole("a whole number from 0 to 255")?;
    }
    Ok(Color::from_srgb8(bytes).into())
}

fn float(node: &Node) -> Result<Value> {
    let [index, value] = node.items("the index of a float and its value")?;
    Ok(Value::Float(float_index(index)?, value.float()?))
}

fn transform(node: &Node) -> Result<Value> {
    let fields = node.fields(&[&["position", "rotation", "scale"]])?;
    Ok(Value::Transform(Transform::new(
        fields.read("position", vector)?.unwrap_or([0.0; 3]),
        fields.read("rotation", rotation)?.unwrap_or([0.0, 0.0, 0.0, 1.0]),
        fields.read("scale", scale)?.unwrap_or([1.0; 3]),
    )))
}

pub(super) fn axes(node: &Node) -> Result<Axes> {
    const AXES: &[(&str, Axes)] =
        &[("X", Axes::X), ("Y", Axes::Y), ("Z", Axes::Z), ("Rgb", Axes::RGB), ("Alpha", Axes::ALPHA)];
    let items = node.one_or_more()?;
    items[1..].iter().try_fold(items[0].choice("axis", AXES)?, |all, item| Ok(all | item.choice("axis", AXES)?))
}

/// A name, or a Bezier as a kind with four numbers.
pub(super) fn ease(node: &Node) -> Result<Ease> {
    if node.tagged().is_none() {
        return node.blame(node.text()?.parse());
    }
    let ((), points) = node.kind("easing with numbers", "an easing", &[("Bezier", ())])?;
    let [x1, y1, x2, y2] = points.floats("four numbers: x1, y1, x2 and y2")?;
    // Parsing checks the points.
    node.blame(Ease::Bezier(x1, y1, x2, y2).to_string().parse())
}
