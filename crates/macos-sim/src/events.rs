//! Turns posted events back into the gestures that the world takes.

use computer_use_core::{Chord, Input, Key, Modifiers, NamedKey, Pid};
use computer_use_macos::system::{Event, KeyCode, Motion};

use crate::{Layout, State};

const LINES_PER_NOTCH: i32 = 3;

impl State {
    pub(crate) fn receive(&mut self, event: &Event, pid: Option<Pid>) {
        self.posted.push((event.clone(), pid));
        if !self.trusted || self.quirks.drops_events {
            return;
        }
        let mut buffer = [0; 4];
        let input = match *event {
            Event::Key { down: false, .. } => None,
            Event::Key { held, text: Some(text), .. } if held.is_empty() => {
                Some(Input::Text(text.encode_utf8(&mut buffer)))
            }
            Event::Key { code, held, .. } => {
                self.key_at(code, held).map(|key| Input::Chord(Chord { modifiers: held, key: Some(key) }))
            }
            Event::Wheel { at, up, left } => {
                Some(Input::Scroll { at, dx: -left / LINES_PER_NOTCH, dy: -up / LINES_PER_NOTCH })
            }
            Event::Mouse { motion, button, at, held, clicks, number } => {
                self.pointer = at;
                if motion == Motion::Down {
                    (self.pressed_at, self.presses) = (Some((at, number)), self.presses + 1);
                }
                // A release counts only with its press's number, and as a click only with a click state.
                match self.pressed_at.take_if(|pressed| motion == Motion::Up && pressed.1 == number) {
                    Some((from, _)) if from != at => Some(Input::Drag { from, to: at }),
                    Some(_) if clicks > 0 => Some(Input::Click { at, button, count: 1, modifiers: held }),
                    _ => None,
                }
            }
        };
        match (input, pid) {
            (None, _) => return,
            (Some(input), None) => self.world.receive_anywhere(&input),
            // Chromium ignores what is posted to its pid, and a file panel has a pid of its own.
            (Some(input), Some(pid)) => {
                let takes_it = input.point().is_none() && self.quirks.page_switch.is_none();
                let front =
                    self.windows_of(pid).next().filter(|window| takes_it && self.drawn_by(window) == pid);
                if let Some(id) = front.map(|window| window.id) {
                    self.world.receive(id, &input);
                }
            }
        }
        self.world.apps.keys().for_each(|&pid| self.notify(pid));
    }

    fn key_at(&self, code: KeyCode, held: Modifiers) -> Option<Key> {
        use NamedKey::*;
        const NAMED: [(KeyCode, NamedKey); 14] = [
            (36, Enter),
            (48, Tab),
            (49, Space),
            (51, Backspace),
            (53, Escape),
            (115, Home),
            (116, PageUp),
            (117, Delete),
            (119, End),
            (121, PageDown),
            (123, Left),
            (124, Right),
            (125, Down),
            (126, Up),
        ];
        const FUNCTION: [KeyCode; 12] = [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111];
        let typed = self.layout.unwrap_or(Layout::Us).characters(held & Modifiers::META);
        let named = NAMED.iter().find(|key| key.0 == code).map(|key| Key::Named(key.1));
        let function =
            FUNCTION.iter().position(|&key| key == code).map(|index| Key::Function(index as u8 + 1));
        named.or(function).or_else(|| typed.iter().find(|key| key.0 == code).map(|key| Key::Char(key.1)))
    }
}
