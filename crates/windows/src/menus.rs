//! The items of a classic menu bar's closed menus. Policy needs them, because their shortcuts work unseen.

use computer_use_core::{Handle, Node, Presence, Role, States};

use crate::System;
use crate::place::Placed;
use crate::system::MenuEntry;

/// Its name and its underlined letter, from text such as `Save &As\tF12`.
pub(crate) fn label(entry: &MenuEntry) -> (String, Option<char>) {
    let (mut name, mut mnemonic) = (String::new(), None);
    let mut characters = entry.text.chars().take_while(|&character| character != '\t');
    while let Some(character) = characters.next() {
        let shown = if character == '&' { characters.next() } else { Some(character) };
        if character == '&' && shown != Some('&') {
            mnemonic = shown.and_then(|letter| letter.to_lowercase().next());
        }
        name.extend(shown);
    }
    (name, mnemonic)
}

pub(crate) fn closed_items(system: &dyn System, name: &str, title: &Placed) -> Vec<Handle> {
    let menu = system.menu_bar(title.place.surface).into_iter().find(|menu| label(menu).0 == name);
    menu.map_or(Vec::new(), |menu| items(&menu, title))
}

fn items(menu: &MenuEntry, parent: &Placed) -> Vec<Handle> {
    let named = menu.items.iter().enumerate().filter(|(_, item)| !item.text.is_empty());
    named.map(|(position, item)| parent.place.closed(item.clone(), &parent.id, position)).collect()
}

pub(crate) fn describe(entry: &MenuEntry, placed: &Placed) -> Node {
    Node {
        role: Role::MenuItem,
        name: label(entry).0,
        states: if entry.enabled { States::empty() } else { States::DISABLED },
        presence: Presence::Hidden,
        children: items(entry, placed),
        floats: true,
        ..Node::default()
    }
}
