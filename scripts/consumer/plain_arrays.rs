//! A host with no maths library, which reads a model from bytes.

use anim_core::{Animator, Delta, Ownership, Properties, Segment, Serial};

struct Point([f32; 3]);

impl Properties for Point {
    fn position(&self) -> Option<[f32; 3]> {
        Some(self.0)
    }
    fn set_position(&mut self, position: [f32; 3]) {
        self.0 = position;
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut anim = Animator::new();
    let mut point = Point([1.0, 2.0, 3.0]);
    let id = anim.register(&point, Ownership::SHARED)?;
    anim.set_delta(id, &Delta::new().offset([0.5, 0.0, 0.0]))?;
    anim.apply([Segment::one(&id, &mut point)], &Serial)?;
    assert_eq!(point.0, [1.5, 2.0, 3.0]);

    let model = anim_gltf::from_bytes(br#"{"asset": {"version": "2.0"}, "nodes": [{"translation": [7, 8, 9]}]}"#)?;
    let instance = anim.spawn(model.rig())?;
    anim.pose(&Serial);
    assert_eq!(anim.world_matrices(instance)?[0].to_cols()[3], [7.0, 8.0, 9.0, 1.0]);
    println!("plain arrays link");
    Ok(())
}
