//! Scripted runs of the playable character, measured from the matrices of its joints. Lengths are in metres.

use anim_core::GlobalTransform;
use anim_core::glam::{Vec3, Vec3Swizzles};
use anim_viewer::figure::Figure;
use anim_viewer::figure::skeleton::{HEAD, HIPS, RIGHT};
use anim_viewer::keys::Script;
use anim_viewer::scene::Scene;
use anim_viewer::{builtin, terrain};

/// Every transition, and turns of every size at both speeds.
pub const TOUR: &str = "wait:0.5,w:2,w+f:1,w+d:1,w+shift:2,w+shift+j:1.5,a+shift:1,d+shift:1.5,wait:1.5,j:2,f:1,\
                        a:1.5,d:1.5,d+j:0.4,wait:1.5,j:0.5,s+shift:2,s:1,wait:1.5";
/// A point of a sole is on the ground when it is lower than this.
const TOUCHING: f32 = 0.01;

pub fn scene(spectators: usize) -> Scene {
    let figure = Figure::new().unwrap();
    Scene::new(builtin::spectator(&figure).unwrap(), spectators, 0, Some(builtin::hero(&figure).unwrap())).unwrap()
}

pub struct Run {
    scene: Scene,
    /// The world matrices of the joints in each frame.
    frames: Vec<Vec<GlobalTransform>>,
    /// The states that the legs went through.
    pub states: Vec<String>,
}

impl Run {
    pub fn of(mut scene: Scene, script: &str, ticks_a_second: u16) -> Self {
        let (script, rate) = (script.parse::<Script>().unwrap(), f64::from(ticks_a_second));
        let (ticks, mut frames, mut states) = ((script.seconds() * rate).round() as u32, Vec::new(), Vec::new());
        scene.run_script(script);
        for _ in 0..ticks {
            scene.tick(rate.recip()).unwrap();
            let (anim, hero) = (scene.animator(), scene.hero().unwrap());
            frames.push(anim.world_matrices(hero.instance).unwrap().to_vec());
            states.push(anim.machine_state(hero.legs).unwrap().to_owned());
        }
        states.dedup();
        Self { scene, frames, states }
    }

    fn metres(&self, length: f32) -> f32 {
        length / self.scene.hero().unwrap().scale
    }

    fn height(&self, point: Vec3) -> f32 {
        self.metres(point.y - terrain::height(point))
    }

    fn path(&self, joint: usize, point: Vec3) -> Vec<Vec3> {
        self.frames.iter().map(|joints| joints[joint].mul_vec3(point)).collect()
    }

    /// The path of each heel and each ball.
    fn soles(&self) -> Vec<Vec<Vec3>> {
        let legs = self.scene.hero().unwrap().moves.legs;
        legs.iter().flat_map(|leg| leg.sole.map(|point| self.path(leg.ankle, point))).collect()
    }

    /// For each time that a heel or a ball is on the ground, the farthest that it gets from where it came down.
    /// They are sorted.
    pub fn slides(&self) -> Vec<f32> {
        let mut slides = Vec::new();
        for path in self.soles() {
            for contact in path.split(|&point| self.height(point) > TOUCHING).filter(|contact| contact.len() > 1) {
                let drifts = contact.iter().map(|point| point.xz().distance(contact[0].xz()));
                slides.push(self.metres(drifts.fold(0.0, f32::max)));
            }
        }
        slides.sort_by(f32::total_cmp);
        slides
    }

    fn deepest_sole(&self) -> f32 {
        self.soles().concat().into_iter().map(|point| -self.height(point)).fold(0.0, f32::max)
    }

    /// The farthest that any joint is in a frame from where its last two frames would put it. A pop shows in full
    /// however short the frames are, while smooth motion counts for less and less.
    fn worst_pop(&self) -> f32 {
        let of_path =
            |path: Vec<Vec3>| path.windows(3).map(|at| at[2].distance(2.0 * at[1] - at[0])).fold(0.0, f32::max);
        self.metres((0..self.frames[0].len()).map(|joint| of_path(self.path(joint, Vec3::ZERO))).fold(0.0, f32::max))
    }
}

#[test]
fn feet_neither_slide_nor_sink() {
    for (script, rate, least_contacts) in [(TOUR, 30, 80), (TOUR, 60, 80), ("demo", 50, 30)] {
        let run = Run::of(scene(1), script, rate);
        let (slides, depth) = (run.slides(), run.deepest_sole());
        let (count, worst) = (slides.len(), slides[slides.len() - 1]);
        println!("{rate} Hz: {count} contacts, median slide {}, worst {worst}, depth {depth}", slides[count / 2]);
        assert!(count >= least_contacts && worst < 0.015 && depth < 0.01);
    }
}

#[test]
fn no_joint_pops() {
    // A change of speed counts too: the 4.4 m/s of a take-off are 1.1 cm at this rate, and the sword arm is faster.
    let pop = Run::of(scene(1), "demo", 400).worst_pop();
    println!("worst pop {pop}");
    assert!(pop < 0.03);
}

#[test]
fn root_motion_moves_it_at_the_speed_of_its_gait() {
    for (script, speed) in [("w:4", 1.4), ("w+shift:4", 4.0)] {
        let run = Run::of(scene(1), script, 20);
        let root = run.path(0, Vec3::ZERO);
        let in_the_last_second = run.metres(root[79].xz().distance(root[59].xz()));
        assert!((in_the_last_second - speed).abs() < 0.01, "{in_the_last_second} m for {speed}");
    }
}

#[test]
fn a_standing_jump_crouches_and_a_running_one_does_not() {
    let standing = Run::of(scene(1), "j:2", 30);
    assert_eq!(standing.states, ["take off", "fall", "land", "move"]);
    let hips: Vec<_> = standing.path(HIPS, Vec3::ZERO).into_iter().map(|point| standing.height(point)).collect();
    let at_rest = hips[hips.len() - 1];
    assert!(
        hips.iter().any(|&height| height > at_rest + 0.6) && hips[..8].iter().any(|&height| height < at_rest - 0.1)
    );
    assert_eq!(Run::of(scene(1), "w+shift:1,w+shift+j:2", 30).states, ["move", "fall", "move"]);
}

#[test]
fn an_attack_moves_the_arm_and_leaves_the_legs_alone() {
    let [plain, attacking] = ["w:1.3", "w:1,w+f:0.3"].map(|script| Run::of(scene(1), script, 30).frames.pop().unwrap());
    assert_eq!(plain[RIGHT.ankle], attacking[RIGHT.ankle]);
    assert!(attacking[RIGHT.wrist].translation().y > attacking[RIGHT.shoulder].translation().y);
}

#[test]
fn the_eyes_follow_the_firefly() {
    for seconds in ["1.2", "3.6"] {
        let run = Run::of(scene(1), &format!("wait:{seconds}"), 20);
        let head = run.frames[run.frames.len() - 1][HEAD];
        let to_firefly = run.scene.sight().unwrap() - head.mul_vec3([0.0, 0.17, 0.15]);
        // The body faces +z, so this is a real turn of the head.
        assert!(to_firefly.angle_between(Vec3::Z) > 0.7);
        assert!(to_firefly.angle_between(head.local_z()) < 0.02);
    }
}

#[test]
fn it_comes_to_rest_on_the_ground_after_any_keys_at_any_frame_rate() {
    let keys = ["w", "s+shift", "j", "a+d", "d+j+f", "wait", "w+a+shift+j"];
    let steps: String = (0..40).map(|step| format!("{}:0.{},", keys[step * step % 11 % 7], 1 + step % 4)).collect();
    for rate in [10, 37] {
        let run = Run::of(scene(1), &format!("{steps}wait:3"), rate);
        assert_eq!(run.states.last().unwrap(), "move");
        assert!(run.soles().iter().all(|path| run.height(path[path.len() - 1]).abs() < TOUCHING));
        assert!(run.frames.concat().iter().all(GlobalTransform::is_finite));
    }
}
