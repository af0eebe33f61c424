//! Clips that are laid out on one or two axes.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::builder::StateMachineBuilder;
use super::data::StateMachine;
use super::layer::MachineLayer;
use super::line::Line;
use super::mixture::{Layout, Mixture};
use super::plane::Plane;
use super::state::State;
use super::sync::label;
use crate::asset::Clip;
use crate::error::{Error, Result, at_most, finite, in_range, same_length};

const MAX_POINTS: usize = 256;

/// Clips at points on one or two axes, which are weighted by parameters and keep in step. Immutable, and cheap to clone.
///
/// Play it in a [`State`], or [start](crate::CharacterMut::start) it alone.
///
/// ```
/// use anim_core::{BlendSpace, Clip};
///
/// # let [idle, walk, run] = [(); 3].map(|_| Clip::builder().build().unwrap());
/// let gaits = BlendSpace::line("speed").point(0.0, &idle).point(1.5, &walk).point(5.5, &run).build()?;
/// assert_eq!(gaits.weights(&[2.5])?, [0.0, 0.75, 0.25]);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone)]
pub struct BlendSpace {
    mixture: Arc<Mixture>,
    /// It has this as its only state.
    pub(super) alone: StateMachine,
}

/// Collects the points of a [`BlendSpace`] of `N` axes.
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct BlendSpaceBuilder<const N: usize> {
    axes: [Box<str>; N],
    points: Vec<([f32; N], Clip)>,
    wrap: Option<Range<f32>>,
    smoothing: f64,
    by_markers: bool,
    by_velocity: bool,
}

impl BlendSpace {
    /// One axis, which follows the float parameter of this name. The two neighbours of its value share the weight.
    /// Beyond the ends, the last clip plays alone.
    pub fn line(parameter: &str) -> BlendSpaceBuilder<1> {
        BlendSpaceBuilder::new([parameter])
    }

    /// Two axes. The corners of the triangle round their values share the weight. Outside all triangles, the
    /// nearest place on their outline counts.
    pub fn plane(x: &str, y: &str) -> BlendSpaceBuilder<2> {
        BlendSpaceBuilder::new([x, y])
    }

    /// The weight of each point, in the order in which they were added, for one value on each axis.
    pub fn weights(&self, at: &[f32]) -> Result<Vec<f32>> {
        same_length("values for the axes of a blend space", self.mixture.axes.len(), at.len())?;
        finite("the value of a parameter", at)?;
        let mut weights = Vec::new();
        self.mixture.weigh([0, 1].map(|axis| at.get(axis).map_or(0.0, |&value| value.into())), &mut weights);
        Ok(weights)
    }
}

impl BlendSpaceBuilder<1> {
    /// Adds a clip, which plays alone when the parameter has this value.
    pub fn point(mut self, at: f32, clip: &Clip) -> Self {
        self.points.push(([at], clip.clone()));
        self
    }

    /// Joins the two ends of a range, as for an angle. Give a point at just one of them.
    pub fn wrap(self, range: Range<f32>) -> Self {
        Self { wrap: Some(range), ..self }
    }
}

impl BlendSpaceBuilder<2> {
    /// Adds a clip, which plays alone when the parameters have these values.
    pub fn point(mut self, at: impl Into<[f32; 2]>, clip: &Clip) -> Self {
        self.points.push((at.into(), clip.clone()));
        self
    }
}

impl<const N: usize> BlendSpaceBuilder<N> {
    fn new(axes: [&str; N]) -> Self {
        Self {
            axes: axes.map(Box::from),
            points: Vec::new(),
            wrap: None,
            smoothing: 0.0,
            by_markers: true,
            by_velocity: false,
        }
    }

    /// Makes the weights follow a change of a parameter as a critically damped spring does: 59% of the way
    /// after these seconds, and 91% after twice as long. The default is 0, which is at once.
    pub fn smoothing(self, seconds: impl Into<f64>) -> Self {
        Self { smoothing: seconds.into(), ..self }
    }

    /// Divides each weight by the length of its clip's stride. If each point stands at the speed of its
    /// clip, the blend then travels at exactly the speed that is asked for.
    pub fn by_velocity(self) -> Self {
        Self { by_velocity: true, ..self }
    }

    /// Keeps the clips at the same share of their lengths, whatever sync markers they have.
    pub fn synced_by_phase(self) -> Self {
        Self { by_markers: false, ..self }
    }

    /// Checks it. It needs 1 to 256 points, each in a place of its own, and their sync markers must form the same cycle.
    pub fn build(self) -> Result<BlendSpace> {
        if self.points.is_empty() {
            return Err(Error::Empty { what: "a blend space" });
        }
        at_most("points in a blend space", self.points.len(), MAX_POINTS)?;
        let seconds = self.smoothing;
        in_range("the smoothing of a blend space", seconds, (0.0..=1e6).contains(&seconds), "from 0 to 1e6 seconds")?;
        let mut mixture = Mixture {
            layout: self.layout()?,
            axes: self.axes.to_vec(),
            smoothing: (seconds > 1e-9).then(|| 2.0 / seconds),
            by_markers: self.by_markers,
            ..Mixture::of(self.points.into_iter().map(|(_, clip)| clip))
        };
        let table = mixture.table(true, false)?;
        mixture.cadences = self.by_velocity.then(|| mixture.cadences_in(&table));

        let mixture = Arc::new(mixture);
        let builder = self.axes.iter().fold(StateMachineBuilder::default(), |builder, axis| builder.float(axis, 0.0));
        Ok(BlendSpace { alone: builder.state("blend space", State::of(mixture.clone(), true)).build()?, mixture })
    }

    fn layout(&self) -> Result<Layout> {
        self.points.iter().try_for_each(|(place, _)| finite("the place of a point in a blend space", place))?;
        if let Some(Range { start, end }) = self.wrap {
            in_range("the range of an axis that wraps", (end - start).into(), start < end, "longer than 0")?;
        }
        let layout = if N == 1 {
            Line::new(self.points.iter().map(|(place, _)| place[0]), self.wrap.clone()).map(Layout::Line)
        } else {
            Plane::new(self.points.iter().map(|(place, _)| [place[0], place[N - 1]])).map(Layout::Plane)
        };
        layout.map_err(|[a, b]| {
            let [first, second] = [a.min(b), a.max(b)].map(|index| label(&self.points[index].1, index));
            Error::SamePlace { first, second }
        })
    }
}

impl State {
    /// Loops the clips of a blend space. The machine must declare its axes as floats.
    pub fn blend(space: &BlendSpace) -> Self {
        Self::of(space.mixture.clone(), true)
    }

    /// Plays the clips of a blend space once, each at the same share of its length, and holds their last frames.
    pub fn blend_once(space: &BlendSpace) -> Self {
        Self::of(space.mixture.clone(), false)
    }
}

impl From<&BlendSpace> for MachineLayer {
    fn from(space: &BlendSpace) -> Self {
        Self::from(&space.alone)
    }
}

impl fmt::Debug for BlendSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlendSpace").field("axes", &self.mixture.axes).field("clips", &self.mixture.clips).finish()
    }
}
