//! Finds elements by what they are called, and chooses the one that an action means.

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::names::{fold, without_mnemonic};
use crate::outline::Quoted;
use crate::{Code, Element, Error, Purpose, Ref, Result, Role, Snapshot, States, cell_position};

const MAX_CANDIDATES: usize = 10;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Query {
    pub keyword: Option<String>,
    pub role: Option<Role>,
    /// Keeps the matches whose nearest ancestor holding this text is nearest of all.
    pub within: Option<String>,
    /// From 1, in tree order.
    pub nth: Option<usize>,
    /// The keyword may be part of a name or value.
    pub contains: bool,
    /// Only what is in this element.
    pub inside: Option<Ref>,
    /// Never these, such as what showed before a menu was opened.
    pub except: FxHashSet<Ref>,
}

/// A keyword, folded once.
pub(crate) struct Keyword {
    folded: String,
    bare: String,
    contains: bool,
}

impl Keyword {
    pub fn new(text: &str, contains: bool) -> Self {
        let folded = fold(text);
        Self { bare: without_mnemonic(&folded), folded, contains }
    }

    fn matches(&self, element: &Element) -> bool {
        let name = fold(&element.name);
        if self.contains {
            return name.contains(&self.folded) || fold(&element.value).contains(&self.folded);
        }
        // In a sheet, `Q1` is the cell of that name and never one that holds those letters.
        if element.role == Role::Cell && cell_position(&name).and(cell_position(&self.folded)).is_some() {
            return name == self.folded;
        }
        name == self.folded
            || element.role.is_control() && without_mnemonic(&name) == self.bare
            || matches!(element.role, Role::Cell | Role::Combobox) && fold(&element.value) == self.folded
    }
}

/// Whether `text` holds `part` without cutting a word or number: "Order 7" is not in "Order 70".
fn holds_phrase(text: &str, part: &str) -> bool {
    let joins = |a: Option<char>, b: Option<char>| {
        a.zip(b).is_some_and(|(a, b)| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
    };
    text.match_indices(part).any(|(at, _)| {
        !joins(text[..at].chars().next_back(), part.chars().next())
            && !joins(part.chars().next_back(), text[at + part.len()..].chars().next())
    })
}

impl Query {
    fn describe(&self) -> String {
        let mut words = self.role.map_or("element", Role::name).to_owned();
        if let Some(keyword) = &self.keyword {
            words += &format!(" {} {}", if self.contains { "containing" } else { "named" }, Quoted(keyword));
        }
        if let Some(within) = &self.within {
            words += &format!(" within {}", Quoted(within));
        }
        words
    }

    fn pick_nth(&self, matches: Vec<usize>) -> Vec<usize> {
        match self.nth {
            Some(nth) => matches.get(nth.wrapping_sub(1)).copied().into_iter().collect(),
            None => matches,
        }
    }
}

impl Snapshot {
    /// Every match, in tree order.
    pub fn find(&self, query: &Query) -> Result<Vec<usize>> {
        let found = query.pick_nth(self.matches(query));
        if found.is_empty() { self.require_finished(query).map(|()| found) } else { Ok(found) }
    }

    /// The one element that an action means.
    pub fn choose(&self, query: &Query, purpose: Purpose) -> Result<usize> {
        let best = self.best_matches(query, purpose);
        match best[..] {
            [] => Err(self.require_finished(query).err().unwrap_or_else(|| self.not_found(query))),
            [only] => Ok(only),
            _ => {
                let candidates: Vec<_> =
                    best.iter().take(MAX_CANDIDATES).map(|&at| &self.elements[at]).collect();
                let listed: Vec<_> = candidates.iter().map(ToString::to_string).collect();
                let message = format!(
                    "{} match {}: {}. Use --ref, --within or --nth.",
                    best.len(),
                    query.describe(),
                    listed.join(", ")
                );
                Err(Error::new(Code::AmbiguousElement, message).detail("candidates", candidates))
            }
        }
    }

    /// Whether nothing off screen could outrank what this snapshot of visible elements has.
    pub(crate) fn settles(&self, query: &Query, purpose: Purpose) -> bool {
        let nothing_more = !self.gaps.iter().any(|gap| gap.code == crate::GapCode::Offscreen);
        self.best_matches(query, purpose).first().is_some_and(|&index| {
            let element = &self.elements[index];
            let in_place = query.within.is_none() || self.narrowed_to_a_row(index, query);
            let unbeatable = purpose.fit(element) == Purpose::BEST_FIT
                || query.role.is_some()
                || element.role == Role::Cell && element.takes_text();
            let is_drawn = element.states.contains(States::DRAWN);
            nothing_more || is_drawn || query.nth.is_none() && in_place && unbeatable
        })
    }

    fn narrowed_to_a_row(&self, index: usize, query: &Query) -> bool {
        let text = fold(query.within.as_deref().unwrap_or_default());
        self.elements[index].inner.context.iter().any(|witness| holds_phrase(&fold(&witness.name), &text))
    }

    fn matches(&self, query: &Query) -> Vec<usize> {
        let keyword = query.keyword.as_deref().map(|text| Keyword::new(text, query.contains));
        let range = match query.inside {
            Some(id) => self.position(id).map_or(0..0, |holder| holder + 1..self.subtree(holder).end),
            None => 0..self.elements.len(),
        };
        let matches = range.filter(|&index| {
            let element = &self.elements[index];
            query.role.is_none_or(|role| {
                role == element.role
                    || role == Role::Checkbox && element.role.is_item() && element.inner.toggles
            }) && !query.except.contains(&element.id)
                && keyword.as_ref().is_none_or(|k| k.matches(element))
        });
        match &query.within {
            Some(text) => self.nearest_to(text, query.nth.is_some() && keyword.is_none(), matches),
            None => matches.collect(),
        }
    }

    /// For each place where `text` shows, the matches under its nearest ancestor that has any.
    fn nearest_to(&self, text: &str, counts: bool, matches: impl Iterator<Item = usize>) -> Vec<usize> {
        let (text, matches): (_, Vec<_>) = (fold(text), matches.collect());
        let under = |index: usize| {
            let range = self.subtree(index);
            matches.partition_point(|&m| m < range.start)..matches.partition_point(|&m| m < range.end)
        };
        let mut holders = Vec::new();
        for (index, element) in self.elements.iter().enumerate() {
            if holds_phrase(&fold(&element.name), &text) || holds_phrase(&fold(&element.value), &text) {
                // The search stops at a row: if that row has no match, another row's is the wrong one.
                // `nth` counts the cells of the row, and not only the one that names it.
                let own = usize::from(counts && element.role == Role::Cell);
                let holder = self
                    .lineage(index)
                    .skip(own)
                    .find(|&at| !under(at).is_empty() || self.elements[at].role.is_row());
                holders.extend(holder.filter(|&at| !under(at).is_empty()));
            }
        }
        holders.sort_unstable();
        holders.dedup();
        self.innermost(&holders)
            .into_iter()
            .flat_map(|holder| matches[under(holder)].iter().copied())
            .collect()
    }

    /// Drops from a list in tree order each element that holds another one of the list.
    fn innermost(&self, indexes: &[usize]) -> Vec<usize> {
        let holds_next =
            |at: usize| indexes.get(at + 1).is_some_and(|next| self.subtree(indexes[at]).contains(next));
        (0..indexes.len()).filter(|&at| !holds_next(at)).map(|at| indexes[at]).collect()
    }

    fn best_matches(&self, query: &Query, purpose: Purpose) -> Vec<usize> {
        let reachable = self.reachable();
        let rank = |&index: &usize| {
            let element = &self.elements[index];
            // `nth` counts in tree order, so it must not depend on scrolling or on what is enabled.
            let ready = (element.is_shown(), !element.states.contains(States::DISABLED));
            (purpose.fit(element), reachable(index), query.nth.is_none().then_some(ready))
        };
        let mut matches = self.matches(query);
        if matches!(purpose, Purpose::Type | Purpose::Holder) {
            for index in &mut matches {
                *index = self.labelled_by(*index).filter(|_| query.role.is_none()).unwrap_or(*index);
                if purpose == Purpose::Type {
                    *index = self.field_of(*index);
                }
            }
            matches.sort_unstable();
            matches.dedup();
        }
        matches.retain(|&index| purpose.admits(self, index));
        let best = matches.iter().map(rank).max();
        matches.retain(|index| Some(rank(index)) == best);
        query.pick_nth(self.innermost(&matches))
    }

    /// The field with no name that comes next on a label's line. Many apps do not tie the two together.
    fn labelled_by(&self, index: usize) -> Option<usize> {
        let label = Some(&self.elements[index]).filter(|label| label.role == Role::Text)?;
        let place = label.inner.exposed?;
        let to_the_right = self.children(label.inner.parent?).filter_map(|at| {
            let other = self.elements[at].inner.exposed?;
            let shares_line = (other.y..other.bottom()).contains(&place.center().y);
            (at != index && shares_line && other.x >= place.right()).then_some((other.x, at))
        });
        let (_, next) = to_the_right.min()?;
        let field = &self.elements[next];
        (field.name.is_empty() && (field.takes_text() || field.role == Role::Combobox)).then_some(next)
    }

    /// An editable combo box may have the name, and a field inside it the text.
    fn field_of(&self, index: usize) -> usize {
        let element = &self.elements[index];
        let is_field = |&at: &usize| self.elements[at].role == Role::Textbox && self.elements[at].is_shown();
        let holds_field = element.role == Role::Combobox && !element.takes_text();
        holds_field.then(|| self.subtree(index).find(is_field)).flatten().unwrap_or(index)
    }

    fn require_finished(&self, query: &Query) -> Result<()> {
        let Some(gap) = self.gaps.iter().find(|gap| gap.code.leaves_search_unfinished()) else {
            return Ok(());
        };
        let message = format!("No {} in what could be searched. {}", query.describe(), gap.message);
        Err(Error::new(Code::Timeout, message).detail("gaps", &self.gaps))
    }

    fn not_found(&self, query: &Query) -> Error {
        let title = self.family.first().map_or("", |window| window.title.as_str());
        let mut message = format!("No {} in {}.", query.describe(), Quoted(title));
        let matches = self.matches(query);
        let hidden = matches.iter().find(|&&index| self.elements[index].states.contains(States::HIDDEN));
        if let Some(holder) =
            hidden.and_then(|&index| self.lineage(index).find(|&at| self.elements[at].is_shown()))
        {
            message += &format!(
                " There is one that is not showing, inside {}: open that first.",
                self.elements[holder]
            );
        } else if let Some(holder) = query.inside.and_then(|id| self.position(id)) {
            message += &format!(" It was looked for in {}.", self.elements[holder]);
        } else if let Some(nth) = query.nth.filter(|_| !matches.is_empty()) {
            message += &format!(" There are fewer than {nth} matches.");
        } else if let Some(gap) = self.gaps.iter().find(|gap| gap.code == crate::GapCode::NoAccessibilityTree)
        {
            message += &format!(" {}", gap.message);
        } else if let nearest @ [_, ..] = &self.nearest_names(query)[..] {
            message += &format!(" Nearest: {}.", nearest.join(", "));
        }
        let is_drawn = |element: &Element| element.states.contains(States::DRAWN);
        let opaque = self.gaps.iter().find(|gap| gap.code == crate::GapCode::OpaqueElement);
        if let Some(gap) = opaque.filter(|_| !self.elements.iter().any(is_drawn)) {
            message += &format!(" {}", gap.message);
        }
        Error::new(Code::ElementNotFound, message)
    }

    fn nearest_names(&self, query: &Query) -> Vec<String> {
        let Some(wanted) = query.keyword.as_deref().map(fold) else { return Vec::new() };
        // Comparing costs the product of the lengths, and a long text is no near miss.
        let named = self.elements.iter().filter(|e| (1..100).contains(&e.name.len()) && wanted.len() < 100);
        let mut scored: Vec<_> = named
            .filter(|element| !element.states.contains(States::HIDDEN) && !query.except.contains(&element.id))
            .map(|element| (strsim::jaro_winkler(&wanted, &fold(&element.name)), element))
            .filter(|(likeness, _)| *likeness > 0.7)
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.iter().take(3).map(|(_, element)| element.to_string()).collect()
    }
}
