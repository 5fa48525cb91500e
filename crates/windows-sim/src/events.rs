//! Turns sent events back into the gestures that the world takes.

use computer_use_core::{Button, Chord, Input, Key, Modifiers, NamedKey, Point, Rect};
use computer_use_windows::system::{Event, key};

use crate::State;

const NOTCH: i32 = 120;

impl State {
    pub(crate) fn receive(&mut self, event: Event) {
        self.sent.push(event);
        let (at, modifiers, text) = (self.pointer, self.modifiers(), self.complete(event));
        let input = match event {
            Event::Unicode { .. } => text.as_deref().map(Input::Text),
            Event::Key { code, extended, down, .. } => {
                self.hold(code, down);
                let key = self.key_at(code, extended, modifiers).filter(|_| down);
                key.map(|key| Input::Chord(Chord { modifiers, key: Some(key) }))
            }
            Event::Move(to) => {
                let screen = self.displays.iter().copied().reduce(Rect::union).unwrap_or_default();
                let along = |part: i32, length: i32| ((i64::from(part) * i64::from(length)) >> 16) as i32;
                self.pointer = Point {
                    x: screen.x + along(to.x, screen.width),
                    y: screen.y + along(to.y, screen.height),
                };
                None
            }
            Event::Button { button, down } => self.press(button, down),
            Event::Wheel { across: true, delta } => Some(Input::Scroll { at, dx: delta / NOTCH, dy: 0 }),
            Event::Wheel { delta, .. } => Some(Input::Scroll { at, dx: 0, dy: -delta / NOTCH }),
            Event::Idle => None,
        };
        // Nothing tells the sender that it was dropped.
        if let Some(input) = input.filter(|_| !self.quirks.elevated && !self.locked) {
            self.world.clipboard = self.clipboard_text();
            self.world.receive_anywhere(&input);
            self.world.apps.keys().for_each(|&pid| self.notify(pid));
        }
    }

    /// Says whether that changed anything.
    fn hold(&mut self, code: u16, down: bool) -> bool {
        if down { self.down.insert(code) } else { self.down.remove(&code) }
    }

    fn press(&mut self, button: Button, down: bool) -> Option<Input<'static>> {
        let (code, swapped) = match button {
            Button::Left => (key::LEFT_BUTTON, Button::Right),
            Button::Middle => (key::MIDDLE_BUTTON, Button::Middle),
            Button::Right => (key::RIGHT_BUTTON, Button::Left),
        };
        let (at, button) = (self.pointer, if self.swapped_buttons { swapped } else { button });
        if down {
            self.pressed_at = at;
        }
        (self.hold(code, down) && !down).then(|| match self.pressed_at {
            from if from != at => Input::Drag { from, to: at },
            _ => Input::Click { at, button, count: 1, modifiers: self.modifiers() },
        })
    }

    /// The character that a UTF-16 unit completes.
    fn complete(&mut self, event: Event) -> Option<String> {
        let Event::Unicode { unit, down: true } = event else { return None };
        let units: Vec<_> = self.high_surrogate.take().into_iter().chain([unit]).collect();
        String::from_utf16(&units).inspect_err(|_| self.high_surrogate = Some(unit)).ok()
    }

    fn modifiers(&self) -> Modifiers {
        let all = [Modifiers::CTRL, Modifiers::ALT, Modifiers::SHIFT, Modifiers::META];
        let keys = all.into_iter().zip([key::CONTROL, key::ALT, key::SHIFT, key::LEFT_WINDOWS]);
        keys.filter(|(_, code)| self.down.contains(code)).map(|(modifier, _)| modifier).collect()
    }

    fn key_at(&self, code: u16, extended: bool, held: Modifiers) -> Option<Key> {
        use NamedKey::*;
        Some(match code {
            key::BACKSPACE => Key::Named(Backspace),
            key::TAB => Key::Named(Tab),
            key::ENTER => Key::Named(Enter),
            key::ESCAPE => Key::Named(Escape),
            key::SPACE => Key::Named(Space),
            key::DELETE if extended => Key::Named(Delete),
            key::PAGE_UP..=key::DOWN if extended => Key::Named(
                [PageUp, PageDown, End, Home, Left, Up, Right, Down][usize::from(code - key::PAGE_UP)],
            ),
            key::F1..=0x87 => Key::Function((code - key::F1 + 1) as u8),
            // An accelerator goes by the virtual key.
            0x30..=0x5A if !Modifiers::SHIFT.contains(held) => {
                Key::Char(char::from(code as u8).to_ascii_lowercase())
            }
            _ => Key::Char(self.layout.keys().into_iter().find(|own| (own.1, own.2) == (code, 0))?.0),
        })
    }
}
