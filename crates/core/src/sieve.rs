use crate::names::{fold, without_mnemonic};
use crate::{Query, Role, cell_position};

/// A cheap, generous test by which a backend can skip the parts of a big tree that a search cannot need.
///
/// What passes must be read with its ancestors and with all of its row. The core does the real matching.
#[derive(Debug, Clone)]
pub struct Sieve {
    /// Only this role can match.
    pub role: Option<Role>,
    /// Whether closed menus, and tabs that are not in front, are searched.
    pub wants_hidden: bool,
    /// The keyword is also the name of this cell of a sheet, however far off that is.
    pub cell: Option<(i32, i32)>,
    /// Whether the keyword may be part of a name or value, and so match other cells too.
    pub contains: bool,
    /// The whole name that is looked for, as it was given.
    pub name: Option<String>,
    keyword: Option<String>,
}

impl Sieve {
    /// `None` for a query that depends on the text around its matches.
    pub(crate) fn for_query(query: &Query, wants_hidden: bool) -> Option<Self> {
        let keyword = query.keyword.as_deref().map(|keyword| letters(&without_mnemonic(&fold(keyword))));
        let cell = query.keyword.as_deref().and_then(|keyword| cell_position(keyword.trim()));
        let Query { role, contains, .. } = *query;
        let name = query.keyword.as_deref().filter(|_| !contains).map(|name| name.trim().to_owned());
        query.within.is_none().then_some(Self { role, wants_hidden, cell, contains, name, keyword })
    }

    pub(crate) fn for_cell(position: (i32, i32)) -> Self {
        Self {
            role: Some(Role::Cell),
            wants_hidden: false,
            cell: Some(position),
            contains: false,
            name: None,
            keyword: None,
        }
    }

    /// Whether this is the very name that is looked for.
    pub fn is_met_by(&self, name: &str) -> bool {
        !self.contains && self.keyword.as_ref() == Some(&letters(&fold(name)))
    }

    /// Whether a node with this name could be a match, or could lend its name to one.
    pub fn passes(&self, name: &str) -> bool {
        let Some(keyword) = &self.keyword else { return true };
        let name = letters(&fold(name));
        name.contains(keyword) || !name.is_empty() && keyword.contains(&name)
    }
}

/// Without spaces and mnemonic markers, which the real matching may or may not ignore.
fn letters(folded: &str) -> String {
    folded.replace([' ', '_', '&'], "")
}
