//! What widgets do when they are operated, by whichever route.

use std::ops::Range;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::{Kind, Part, Uid, VISIBLE_ROWS, World};

impl World {
    /// Like a real toolkit, it ignores without complaint a widget that is disabled or behind a dialog.
    pub fn press(&mut self, part: Part) {
        let (Part::Widget(uid) | Part::Row(uid, _)) = part else { return };
        let Some(widget) = self.widgets.get(&uid).filter(|widget| widget.enabled()) else { return };
        let (spec, window) = (widget.spec.clone(), widget.window);
        let combo = widget.parent.filter(|parent| self.widgets[parent].spec.kind == Kind::Combo);
        if self.dialog_of(window).is_some() {
            return;
        }
        if let Some(window) = self.window_mut(window) {
            window.open_menu = (matches!(spec.kind, Kind::Menu | Kind::Combo)
                && window.open_menu != Some(uid))
            .then_some(uid);
        }
        if let Some(combo) = combo.and_then(|combo| self.widgets.get_mut(&combo)) {
            combo.spec.text = spec.label;
            let event = json!({"event": "choose", "id": combo.spec.id, "option": combo.spec.text});
            return self.record(window, event);
        }
        match (part, spec.kind) {
            (Part::Row(_, row), _) => {
                self.widgets.entry(uid).and_modify(|list| list.selected_row = Some(row));
                self.record(window, json!({"event": "select", "id": spec.id, "row": row + 1}));
            }
            (_, Kind::Checkbox) => {
                self.widgets.entry(uid).and_modify(|checkbox| checkbox.spec.checked = !spec.checked);
                self.record(window, json!({"event": "toggle", "id": spec.id, "checked": !spec.checked}));
            }
            (_, Kind::Button | Kind::MenuItem) => {
                self.record(window, json!({"event": "press", "id": spec.id}));
                let pid = self.window(window).map_or(0, |window| window.pid);
                if let Some(label) = spec.counts.and_then(|id| self.named(pid, &id)) {
                    self.widgets.entry(label).and_modify(|label| {
                        label.presses += 1;
                        label.spec.label = format!("Count: {}", label.presses);
                    });
                }
                if let Some(scene) = spec.opens {
                    self.due_dialogs.push((
                        Instant::now() + Duration::from_millis(spec.delay_ms),
                        window,
                        scene,
                    ));
                    self.advance();
                }
                if spec.closes {
                    self.close(window);
                }
            }
            _ => {}
        }
    }

    pub fn focus(&mut self, uid: Uid) {
        let takes_focus = |kind| !matches!(kind, Kind::Label | Kind::Group | Kind::Menu | Kind::MenuItem);
        let widget =
            self.widgets.get(&uid).filter(|widget| widget.enabled() && takes_focus(widget.spec.kind));
        if let Some(window) = widget.map(|widget| widget.window).and_then(|id| self.window_mut(id)) {
            window.focus = Some(uid);
        }
    }

    /// Replaces a range of characters, as far as the field's length allows.
    pub fn edit(&mut self, uid: Uid, range: Range<usize>, text: &str) {
        let Some(field) = self.widgets.get_mut(&uid).filter(|w| w.enabled() && w.spec.kind.holds_text())
        else {
            return;
        };
        let old = std::mem::take(&mut field.spec.text);
        let room = field
            .spec
            .max_length
            .map_or(usize::MAX, |max| (max + range.len()).saturating_sub(old.chars().count()));
        let head: String = old.chars().take(range.start).chain(text.chars().take(room)).collect();
        let caret = head.chars().count();
        field.selection = caret..caret;
        field.spec.text = head.chars().chain(old.chars().skip(range.end)).collect();
        let (window, event) =
            (field.window, json!({"event": "text", "id": field.spec.id, "text": field.spec.text}));
        self.record(window, event);
    }

    /// Scrolls a list as the user would, so that `top` is the index of its first visible row.
    pub fn scroll_to(&mut self, uid: Uid, top: usize) {
        if self.place_rows(uid, top) {
            let list = &self.widgets[&uid];
            self.record(list.window, json!({"event": "scroll", "id": list.spec.id, "top": list.top + 1}));
        }
    }

    /// Says whether the list moved.
    pub(crate) fn place_rows(&mut self, uid: Uid, top: usize) -> bool {
        self.widgets.get_mut(&uid).is_some_and(|list| {
            let top = top.min(list.spec.rows.saturating_sub(VISIBLE_ROWS));
            std::mem::replace(&mut list.top, top) != top
        })
    }
}
