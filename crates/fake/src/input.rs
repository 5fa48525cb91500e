//! The pointer and the keyboard, as one window receives them.

use computer_use_core::{Button, Chord, Input, Key, Modifiers, NamedKey, Point, WindowId};
use serde_json::json;

use crate::{Kind, Part, Spec, World};

const ROWS_PER_NOTCH: isize = 3;

impl World {
    /// Sends input as the system would: the pointer to the window under it, keys to the one in front.
    pub fn receive_anywhere(&mut self, input: &Input) {
        let window = input.point().map_or(self.windows.first(), |point| self.window_at(point));
        if let Some(id) = window.map(|window| window.id) {
            if matches!(input, Input::Click { .. }) {
                self.raise(id);
            }
            self.receive(id, input);
        }
    }

    pub fn receive(&mut self, window: WindowId, input: &Input) {
        match *input {
            Input::Click { at, button, count, .. } => (0..count).for_each(|_| self.click(window, at, button)),
            Input::Move { at } => self.record(window, json!({"event": "move", "at": at})),
            Input::Drag { from, to } => self.record(window, json!({"event": "drag", "from": from, "to": to})),
            Input::Scroll { at, dy, .. } => {
                if let Some(Part::Row(list, _)) = self.window(window).map(|window| self.part_at(window, at)) {
                    self.scroll_to(
                        list,
                        self.widgets[&list].top.saturating_add_signed(dy as isize * ROWS_PER_NOTCH),
                    );
                }
            }
            Input::Chord(chord) => self.key(window, chord),
            Input::Text(text) => text.chars().for_each(|character| {
                let key = match character {
                    '\n' => Key::Named(NamedKey::Enter),
                    '\t' => Key::Named(NamedKey::Tab),
                    ' ' => Key::Named(NamedKey::Space),
                    _ => Key::Char(character),
                };
                self.key(window, Chord { modifiers: Modifiers::empty(), key: Some(key) });
            }),
        }
    }

    fn click(&mut self, window: WindowId, at: Point, button: Button) {
        let Some(part) = self.window(window).map(|window| self.part_at(window, at)) else { return };
        self.record(window, json!({"event": "pointer", "button": button as u8 + 1}));
        if let (Button::Left, Part::Widget(uid) | Part::Row(uid, _)) = (button, part) {
            self.focus(uid);
            self.press(part);
        }
    }

    fn key(&mut self, id: WindowId, chord: Chord) {
        let (Some(key), Some(window)) = (chord.key, self.window(id).cloned()) else { return };
        self.record(id, json!({"event": "key", "key": chord.to_string()}));
        if key == Key::Named(NamedKey::Escape) {
            if self.window_mut(id).and_then(|window| window.open_menu.take()).is_none()
                && window.owner.is_some()
            {
                self.close(id);
            }
            return;
        }
        let in_window = |wanted: &dyn Fn(&Spec) -> bool| {
            self.widgets
                .iter()
                .find(|(_, w)| w.window == id && wanted(&w.spec))
                .map(|(&uid, _)| Part::Widget(uid))
        };
        let default = in_window(&|spec| spec.default);
        if let Some(control) = in_window(&|spec| spec.chord() == Some(chord)) {
            return self.press(control);
        }
        let Some((uid, widget)) = window.focus.and_then(|uid| Some((uid, self.widgets.get_mut(&uid)?)))
        else {
            return;
        };
        let (kind, selection, end) =
            (widget.spec.kind, widget.selection.clone(), widget.spec.text.chars().count());
        let command = chord.modifiers.intersects(Modifiers::CTRL | Modifiers::META);
        match key {
            Key::Char('a') if command => widget.selection = 0..end,
            Key::Char('v') if command && kind.holds_text() => {
                self.edit(uid, selection, &self.clipboard.clone().unwrap_or_default());
            }
            _ if command => {}
            Key::Named(NamedKey::Space | NamedKey::Enter) if !kind.holds_text() => {
                self.press(Part::Widget(uid))
            }
            Key::Named(NamedKey::Enter) if matches!(kind, Kind::Textbox | Kind::Password) => {
                let event = json!({"event": "submit", "id": widget.spec.id});
                self.record(id, event);
                default.into_iter().for_each(|button| self.press(button));
            }
            Key::Named(NamedKey::Enter) => self.edit(uid, selection, "\n"),
            Key::Named(NamedKey::Space) => self.edit(uid, selection, " "),
            Key::Named(NamedKey::Home) => widget.selection = 0..0,
            Key::Named(NamedKey::End) => widget.selection = end..end,
            Key::Named(NamedKey::Backspace) => {
                self.edit(uid, selection.start.min(selection.end.saturating_sub(1))..selection.end, "");
            }
            Key::Char(character) => self.edit(uid, selection, &character.to_string()),
            _ => {}
        }
    }
}
