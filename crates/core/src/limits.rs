//! How much of a tree is read, whatever an app claims to have.

pub const MAX_NODES: usize = 200_000;
pub const MAX_DEPTH: usize = 200;
/// The characters of one name or value.
pub const MAX_TEXT: usize = 1_000_000;
/// The bytes of all names, values and addresses together.
pub const MAX_TREE_TEXT: usize = 32_000_000;
