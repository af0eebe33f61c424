//! The order of a stack.

use super::flags::{ADDITIVE, CHAINED, COMMIT, Kind, MEMBER, YIELDS};

/// Where a new entry goes in a stack of these flags and layers, from the bottom.
///
/// Commits come first, in the order in which they finished. Tweens and springs go beneath everything
/// additive, a member on top of its `group`, and the rest on top of all but the inertial offsets. A member has
/// no place in a stack that its group does not reach. The voices of a layer count as its members.
pub(crate) fn insertion_point(
    new: u32,
    group: Option<u32>,
    mut stack: impl Iterator<Item = (u32, u32)> + Clone,
) -> Option<usize> {
    let depth = stack.clone().count();
    let first_above = if let Some(group) = group {
        let first_member = stack.position(|(_, layer)| layer == group)? + 1;
        stack.position(|(flags, layer)| flags & MEMBER == 0 && layer != group).map(|members| first_member + members)
    } else if new & COMMIT != 0 {
        stack.position(|(flags, _)| flags & COMMIT == 0)
    } else if new & YIELDS != 0 {
        stack.position(|(flags, _)| flags & (ADDITIVE | CHAINED | COMMIT | MEMBER) == ADDITIVE)
    } else {
        stack.position(|(flags, _)| Kind::Offset.is_in(flags))
    };
    Some(first_above.unwrap_or(depth))
}
