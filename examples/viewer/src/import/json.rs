//! Reads the fields of a glTF object. A field that is absent or null is `None`, and an error names its field.

use serde_json::Value;

use crate::Fallible;

/// A count, an index or a code. Exporters also write these as `3.0` and `"3"`, and write -1 for none.
pub fn as_index(value: &Value, name: &str) -> Fallible<Option<usize>> {
    match as_number(value) {
        None if value.is_null() => Ok(None),
        Some(-1.0) => Ok(None),
        Some(number) if number >= 0.0 && number.fract() == 0.0 => Ok(Some(number as usize)),
        _ => Err(format!("{name} must be a whole number, 0 or more").into()),
    }
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

fn as_float(value: &Value) -> Option<f32> {
    as_number(value).map(|number| number as f32).filter(|number| number.is_finite())
}

pub fn index(object: &Value, name: &str) -> Fallible<Option<usize>> {
    as_index(&object[name], name)
}

pub fn float(object: &Value, name: &str, default: f32) -> Fallible<f32> {
    let value = &object[name];
    if value.is_null() { Ok(default) } else { Ok(as_float(value).ok_or(format!("{name} must be a number"))?) }
}

pub fn floats<const N: usize>(object: &Value, name: &str, default: [f32; N]) -> Fallible<[f32; N]> {
    if object[name].is_null() {
        return Ok(default);
    }
    let numbers: Option<Vec<_>> = list(object, name).iter().map(as_float).collect();
    Ok(numbers.and_then(|numbers| numbers.try_into().ok()).ok_or(format!("{name} must be {N} numbers"))?)
}

pub fn list<'a>(object: &'a Value, name: &str) -> &'a [Value] {
    object[name].as_array().map_or(&[], Vec::as_slice)
}

/// An entry of one of the lists at the top of the file.
pub fn entry<'a>(root: &'a Value, name: &str, index: usize) -> Fallible<&'a Value> {
    let entries = list(root, name);
    Ok(entries.get(index).ok_or(format!("{name} has no entry {index}: there are {}", entries.len()))?)
}
