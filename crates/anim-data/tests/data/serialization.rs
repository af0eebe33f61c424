//! The `serde` feature of core and of the hecs adapter, and easings as text.

use std::fmt::Debug;

use anim_core::{Color, Ease, GlobalTransform, RootMotion, SignalMask, Transform, Value};
use anim_hecs::{ColorGroup, Floats, KeepColor, NestedGroup, OnJoint, Parent, Visible};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[track_caller]
fn assert_stored<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, json: &str) {
    assert_eq!(serde_json::to_string(&value).unwrap(), json);
    assert_eq!(serde_json::from_str::<T>(json).unwrap(), value);
    assert_eq!(ron::from_str::<T>(&ron::to_string(&value).unwrap()).unwrap(), value);
}

#[test]
fn maths_types_keep_their_stored_form() {
    let local = Transform::from_position([1.0, 2.0, 3.0]);
    assert_stored(local, r#"{"position":[1.0,2.0,3.0],"rotation":[0.0,0.0,0.0,1.0],"scale":[1.0,1.0,1.0]}"#);
    assert_stored(GlobalTransform::from(local), "[[1.0,0.0,0.0,1.0],[0.0,1.0,0.0,2.0],[0.0,0.0,1.0,3.0]]");
    assert_stored(Color::rgb(0.5, 0.0, 1.0), r#"{"r":0.5,"g":0.0,"b":1.0,"a":1.0}"#);
    assert_stored(RootMotion::NONE, r#"{"travel":[0.0,0.0,0.0],"turn":0.0,"up":[0.0,1.0,0.0]}"#);
    assert_stored(Value::Float(2, 0.5), r#"{"Float":[2,0.5]}"#);
    assert_stored(SignalMask::from_bits(5), "5");
    assert_stored(Ease::InOutSine, r#""InOutSine""#);
    assert_stored(Ease::Bezier(0.1, -2.0, 1.0, 1e-3), r#""Bezier(0.1, -2, 1, 0.001)""#);
    assert!(serde_json::from_str::<Color>(r#"{"r":0,"g":0,"b":0,"a":0,"alpha":1}"#).is_err());
}

#[test]
fn components_keep_their_stored_form() {
    assert_stored(Parent(hecs::Entity::from_bits(1 << 32 | 7).unwrap()), "4294967303");
    assert_stored((Visible(false), Floats(vec![0.5]), OnJoint(3)), "[false,[0.5],3]");
    assert_stored((ColorGroup, NestedGroup, KeepColor), "[null,null,null]");
}

#[test]
fn every_easing_parses_in_any_case_and_prints_as_in_rust() {
    for family in ["Quad", "Cubic", "Quart", "Quint", "Sine", "Expo", "Circ", "Back", "Elastic", "Bounce"] {
        for (side, loose) in [("In", "in-"), ("Out", "OUT "), ("InOut", "in_out_")] {
            let ease: Ease = format!("{loose}{}", family.to_lowercase()).parse().unwrap();
            assert_eq!([ease.to_string(), format!("{ease:?}")], [(); 2].map(|()| format!("{side}{family}")));
        }
    }
    assert_eq!(" bezier (0,1, 1,0) ".parse(), Ok(Ease::Bezier(0.0, 1.0, 1.0, 0.0)));
    for bad in [
        "",
        "Out",
        "Linear(1)",
        "Bezier",
        "Bezier(0, 0, 1)",
        "Bezier(0, 0, 1, 1, 1)",
        "Bezier(2, 0, 1, 1)",
        "Bezier(0, NaN, 1, 1)",
    ] {
        assert!(bad.parse::<Ease>().is_err(), "{bad}");
    }
}
