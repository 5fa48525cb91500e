use serde::{Deserialize, Deserializer};
use wildmatch::WildMatch;

use crate::{Node, Role};

/// A part of a window that policy blocks, such as a terminal pane. Its content is withheld.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Shield {
    pub rule: String,
    /// Any role, if empty.
    roles: Vec<Role>,
    /// Any name, if empty.
    #[serde(deserialize_with = "globs")]
    names: Vec<WildMatch>,
}

impl Shield {
    pub(crate) fn covers(&self, node: &Node) -> bool {
        (self.roles.is_empty() || self.roles.contains(&node.role))
            && (self.names.is_empty() || self.names.iter().any(|glob| glob.matches(&node.name)))
    }
}

fn globs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<WildMatch>, D::Error> {
    Ok(Vec::<String>::deserialize(deserializer)?
        .iter()
        .map(|glob| WildMatch::new_case_insensitive(glob))
        .collect())
}
