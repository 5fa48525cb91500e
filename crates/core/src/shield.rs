use serde::{Deserialize, Deserializer};
use wildmatch::WildMatch;

use crate::walk::Tree;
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
    /// The addresses of the documents that it covers. Any element, if empty.
    #[serde(default, deserialize_with = "globs")]
    urls: Vec<WildMatch>,
    /// Rules about addresses, which the core does not read. It stands for each document that they withhold.
    fence: Option<String>,
    #[serde(skip)]
    url: Option<String>,
}

/// Takes a fence and an address, and gives the rule that withholds what is there.
pub(crate) type UrlJudge = Box<dyn Fn(&str, &str) -> Option<String> + Send + Sync>;

impl Shield {
    /// `shields`, with each fence replaced by a shield for each document in the tree that it withholds.
    pub(crate) fn for_tree(shields: &[Self], tree: &Tree, judge: &UrlJudge) -> Vec<Self> {
        let mut found: Vec<_> = shields.iter().filter(|shield| shield.fence.is_none()).cloned().collect();
        for fence in shields.iter().filter_map(|shield| shield.fence.as_deref()) {
            let documents = tree.nodes.iter().map(|at| &at.node).filter(|node| node.role == Role::Document);
            found.extend(documents.filter_map(|node| {
                let (rule, url) = (judge(fence, &node.url)?, Some(node.url.clone()));
                Some(Self {
                    rule,
                    roles: vec![Role::Document],
                    names: Vec::new(),
                    urls: Vec::new(),
                    fence: None,
                    url,
                })
            }));
        }
        found
    }

    pub(crate) fn is_about_address(&self) -> bool {
        self.url.is_some()
    }

    pub(crate) fn covers(&self, node: &Node) -> bool {
        (self.roles.is_empty() || self.roles.contains(&node.role))
            && self.url.as_ref().is_none_or(|url| *url == node.url)
            && (self.urls.is_empty() || self.urls.iter().any(|glob| glob.matches(&node.url)))
            && (self.names.is_empty() || self.names.iter().any(|glob| glob.matches(&node.name)))
    }
}

fn globs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<WildMatch>, D::Error> {
    Ok(Vec::<String>::deserialize(deserializer)?
        .iter()
        .map(|glob| WildMatch::new_case_insensitive(glob))
        .collect())
}
