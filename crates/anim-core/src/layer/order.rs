//! The order of a stack.

use super::flags::{ADDITIVE, CHAINED, COMMIT, MEMBER, YIELDS};

/// Where a new entry goes in a stack of these flags and layers, from the bottom.
///
/// Commits come first, in the order in which they finished. Tweens and springs go beneath everything
/// additive, a member on top of its `group`, and the rest on top of all. A member has no place in a
/// stack that its group does not reach.
pub(crate) fn insertion_point(
    new: u32,
    group: Option<u32>,
    mut stack: impl Iterator<Item = (u32, u32)> + Clone,
) -> Option<usize> {
    let depth = stack.clone().count();
    let first_above = if let Some(group) = group {
        let first_member = stack.position(|(_, layer)| layer == group)? + 1;
        stack.position(|(flags, _)| flags & MEMBER == 0).map(|members| first_member + members)
    } else if new & COMMIT != 0 {
        stack.position(|(flags, _)| flags & COMMIT == 0)
    } else if new & YIELDS != 0 {
        stack.position(|(flags, _)| flags & (ADDITIVE | CHAINED | COMMIT | MEMBER) == ADDITIVE)
    } else {
        None
    };
    Some(first_above.unwrap_or(depth))
}
