//! Reads that answer for many nodes at once.

use std::sync::atomic::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use zbus::ObjectPath;

use super::Pass;
use crate::atspi::{NativeStates, Summary, reference};
use crate::dbus::{Address, join_all};
use crate::roles::native;

#[derive(Debug, Clone, Default)]
pub(super) struct Prefetched {
    pub kind: Option<(NativeStates, u32)>,
    pub name: Option<String>,
    pub child_count: i32,
    /// `None` if the bulk read did not account for them.
    pub children: Option<Vec<Address>>,
}

type Reference<'a> = (&'a str, ObjectPath<'a>);
/// Object, app, parent, index, child count, interfaces, name, role, description and states.
type Item<'a> =
    (Reference<'a>, Reference<'a>, Reference<'a>, i32, i32, Vec<&'a str>, &'a str, u32, &'a str, Vec<u32>);

impl Pass {
    /// `Cache.GetItems` reads each object afresh. Only which objects it lists is cached, and may fall short.
    pub(super) async fn prefetch_app(&self) -> Option<()> {
        if !self.peer.bulk_pays.load(Ordering::Relaxed) {
            return None;
        }
        let cache = Address::new(&self.peer.root.bus, "/org/a11y/atspi/cache");
        let body = self.pipeline.call(&cache, "org.a11y.atspi.Cache", "GetItems", &()).await?.body();
        let items: Vec<Item> = body.deserialize().ok()?;
        self.bulk_items.set(items.len());
        let address = |(bus, path): &Reference| reference(&self.peer.root, bus, path);
        let mut families: FxHashMap<&str, Vec<(i32, &Reference)>> = FxHashMap::default();
        for (own, _, parent, index, ..) in items.iter().filter(|item| item.3 >= 0) {
            families.entry(parent.1.as_str()).or_default().push((*index, own));
        }
        let mut prefetched = self.prefetched.borrow_mut();
        for (own, _, _, _, child_count, _, name, role, _, states) in &items {
            let mut family = families.remove(own.1.as_str()).unwrap_or_default();
            family.sort_unstable_by_key(|(index, _)| *index);
            let complete = *child_count >= 0 && family.iter().map(|(index, _)| *index).eq(0..*child_count);
            let children = complete.then(|| family.iter().filter_map(|(_, child)| address(child)).collect());
            let kind = Some((NativeStates::from_words(states), *role));
            let item =
                Prefetched { kind, name: Some((*name).to_owned()), child_count: *child_count, children };
            prefetched.extend(address(own).map(|own| (own, item)));
        }
        Some(())
    }

    /// Has the browser find what is showing in a page, which is far quicker than asking each node.
    pub(super) async fn prefetch_page(&self, document: &Address) -> Option<()> {
        let showing = self.pipeline.matches(document, NativeStates::SHOWING, &[], true).await?;
        let all: Vec<_> = std::iter::once(document.clone()).chain(showing).collect();
        let summaries = join_all(all.iter().map(|address| self.pipeline.summary(address))).await;
        let listed: FxHashSet<_> = all.iter().collect();
        let unlisted_parents: FxHashSet<_> = summaries[1..]
            .iter()
            .filter_map(|summary| summary.as_ref()?.parent.clone())
            .filter(|parent| !listed.contains(parent))
            .collect();
        let closed =
            join_all(unlisted_parents.into_iter().map(|parent| self.if_menu_of_select(parent))).await;
        let closed: FxHashSet<_> = closed.into_iter().flatten().collect();
        let (mut prefetched, mut placed) = (self.prefetched.borrow_mut(), FxHashSet::default());
        for (address, summary) in all.iter().zip(summaries) {
            let Some(Summary { name, parent, child_count }) = summary else { continue };
            // The chosen option of a closed `<select>` claims to show.
            if parent.as_ref().is_some_and(|parent| closed.contains(parent)) {
                continue;
            }
            let parent = parent.filter(|parent| placed.contains(parent));
            if address != document {
                let holder = prefetched.get_mut(parent.as_ref().unwrap_or(document))?;
                holder.children.as_mut()?.push(address.clone());
                // An adopted child must not pass for one of the document's own that is off screen.
                holder.child_count += i32::from(parent.is_none());
            }
            let item = Prefetched { kind: None, name: Some(name), child_count, children: Some(Vec::new()) };
            prefetched.insert(address.clone(), item);
            placed.insert(address);
        }
        Some(())
    }

    async fn if_menu_of_select(&self, address: Address) -> Option<Address> {
        let role = |of: &Address| self.pipeline.ask::<u32, _>(of, "Accessible.GetRole", &());
        let is_one = role(&address).await? == native::MENU
            && role(&self.pipeline.parent(&address).await?).await? == native::COMBO_BOX;
        is_one.then_some(address)
    }
}
