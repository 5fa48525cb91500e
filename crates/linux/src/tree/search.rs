//! Finds what a search could match in a page or a table by names alone, so that the rest is never read.

use std::collections::BTreeSet;

use computer_use_core::limits::MAX_DEPTH;
use computer_use_core::{Role, Sieve};
use futures_lite::future::zip;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Pass;
use super::bulk::Prefetched;
use super::object::Context;
use crate::atspi::NativeStates;
use crate::dbus::{Address, join_all};
use crate::roles;

/// Every native role that we know of is below this.
const NATIVE_ROLES: u32 = 131;
const CELLS_AT_ONCE: usize = 1024;
const SLOW_ROWS: i32 = 500;

/// The native roles that `wanted` accepts, under any parent.
fn natives(context: Context, wanted: impl Fn(Role) -> bool) -> Vec<u32> {
    let under =
        |native, parent_role| wanted(roles::role(native, &Context { parent_role, in_web: true, ..context }));
    (0..NATIVE_ROLES).filter(|&native| (0..NATIVE_ROLES).any(|parent| under(native, parent))).collect()
}

impl Pass {
    /// Narrows a page to the candidates, their ancestors, and all that is in them or in their rows.
    pub(super) async fn narrow_page(
        &self,
        document: &Address,
        context: Context,
        sieve: &Sieve,
    ) -> Option<()> {
        let pipeline = &self.pipeline;
        let with_roles =
            async |roles: Vec<u32>| pipeline.matches(document, NativeStates::empty(), &roles, true).await;
        // These can match by their value, and a dialog decides what else can be reached.
        let is_always_read = |role: Role| role.is_window() || role.has_value();
        let wanted = sieve
            .role
            .map_or(Vec::new(), |wanted| natives(context, |role| role == wanted || role.is_window()));
        let candidates = with_roles(wanted).await?;
        let always = if sieve.role.is_none_or(is_always_read) { is_always_read } else { Role::is_window };
        let names =
            join_all(candidates.iter().map(|address| pipeline.get::<String>(address, "Accessible.Name")));
        // An unnamed control may be named by its label, and an unnamed item by the text in it.
        let borrows_name = async {
            if sieve.role.is_some() {
                Some(candidates.clone())
            } else {
                with_roles(natives(context, Role::is_control)).await
            }
        };
        let (names, (always, borrows_name)) =
            zip(names, zip(with_roles(natives(context, always)), borrows_name)).await;
        let (always, borrows_name): (FxHashSet<_>, FxHashSet<_>) =
            (always?.into_iter().collect(), borrows_name?.into_iter().collect());
        let passes = |(address, name): &(&Address, Option<String>)| {
            let name = name.as_deref().unwrap_or_default();
            sieve.passes(name)
                || always.contains(*address)
                || name.is_empty() && borrows_name.contains(*address)
        };
        let kept: Vec<_> =
            candidates.iter().zip(names).filter(passes).map(|(address, _)| address.clone()).collect();

        let ancestry = self.ancestry(document, &kept, context).await;
        let mut children: FxHashMap<&Address, Vec<Address>> = FxHashMap::from_iter([(document, Vec::new())]);
        let (mut listed, mut whole) = (FxHashSet::default(), FxHashSet::default());
        for start in &kept {
            let lineage: Vec<_> = std::iter::successors(Some(start), |at| Some(&ancestry.get(*at)?.0))
                .take(ancestry.len() + 1)
                .collect();
            let is = |test: fn(Role) -> bool| {
                lineage.iter().position(|at| ancestry.get(*at).is_some_and(|(_, role)| test(*role)))
            };
            let top = is(Role::is_row)
                .or(is(|role| role.is_control() || role.is_item() || role == Role::Heading))
                .unwrap_or(0);
            whole.insert(lineage[top]);
            for pair in lineage[top..].windows(2).filter(|pair| listed.insert(pair[0])) {
                children.entry(pair[1]).or_default().push(pair[0].clone());
            }
        }
        // Whatever has no list of children here is read in the usual way, all the way down.
        let is_in_whole = |at: &Address| {
            std::iter::successors(Some(at), |at| Some(&ancestry.get(*at)?.0))
                .take(ancestry.len() + 1)
                .any(|at| whole.contains(at))
        };
        for (parent, children) in children.into_iter().filter(|(parent, _)| !is_in_whole(parent)) {
            let item = Prefetched {
                child_count: children.len() as i32,
                children: Some(children),
                ..Prefetched::default()
            };
            self.prefetched.borrow_mut().insert(parent.clone(), item);
        }
        Some(())
    }

    /// The parent and role of each of `starts`, and of each ancestor below `document`.
    async fn ancestry(
        &self,
        document: &Address,
        starts: &[Address],
        context: Context,
    ) -> FxHashMap<Address, (Address, Role)> {
        let (mut known, mut level) = (FxHashMap::default(), starts.to_vec());
        for _ in 0..MAX_DEPTH {
            let read = async |address: Address| {
                let role = self.pipeline.ask(&address, "Accessible.GetRole", &());
                let parent = self.pipeline.parent(&address).await?;
                Some((address, (parent, roles::role(role.await?, &Context { in_web: true, ..context }))))
            };
            let found: Vec<_> = join_all(level.into_iter().map(&read)).await.into_iter().flatten().collect();
            let parents: FxHashSet<_> = found.iter().map(|(_, (parent, _))| parent.clone()).collect();
            known.extend(found);
            level = parents
                .into_iter()
                .filter(|parent| parent != document && !known.contains_key(parent))
                .collect();
        }
        known
    }

    /// The rows of a table in which some cell's name passes.
    pub(super) async fn narrow_table(
        &self,
        table: &Address,
        (rows, columns): (i32, i32),
        sieve: &Sieve,
    ) -> Vec<i32> {
        let pipeline = &self.pipeline;
        let name = |address: &Address| pipeline.get::<String>(address, "Accessible.Name");
        let names_at = async |row, column| {
            let cell = pipeline.object(table, "Table.GetAccessibleAt", (row, column)).await?;
            let mut names = vec![name(&cell).await?];
            if names[0].is_empty() {
                names.extend(
                    join_all(pipeline.children(&cell).await.iter().map(name)).await.into_iter().flatten(),
                );
            }
            Some(names)
        };
        // GTK 2 goes through every cell that it has made to make another, so all columns would take minutes.
        let is_slow = self.peer.is_gtk2 && rows > SLOW_ROWS;
        let (mut kept, mut is_met) = (BTreeSet::new(), false);
        let all: Vec<_> = (0..rows).collect();
        for column in 0..columns {
            for batch in all.chunks(CELLS_AT_ONCE) {
                let names = join_all(batch.iter().map(|&row| names_at(row, column))).await;
                for (&row, names) in batch.iter().zip(names) {
                    is_met |= names.iter().flatten().any(|name| sieve.is_met_by(name));
                    kept.extend(names.iter().flatten().any(|name| sieve.passes(name)).then_some(row));
                }
            }
            if is_slow && is_met {
                break;
            }
        }
        kept.into_iter().collect()
    }
}
