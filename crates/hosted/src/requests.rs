//! Requests and input, as the plain data that an adapter is given.

use computer_use_core::{Chord, Input, Semantic};
use serde_json::{Value, json};

pub(crate) fn of_request(request: &Semantic) -> (&'static str, Value) {
    let (kind, mut fields) = match request {
        Semantic::Press => ("press", json!({})),
        Semantic::Select => ("select", json!({})),
        Semantic::Focus => ("focus", json!({})),
        Semantic::Reveal => ("reveal", json!({})),
        Semantic::ScrollDown(notches) => ("scroll", json!({"dy": notches})),
        Semantic::PlaceCaret(at) => ("caret", json!({"at": at})),
        Semantic::Edit { old, range, text } => {
            let (head, tail) = (old.chars().take(range.start), old.chars().skip(range.end));
            let value: String = head.chain(text.chars()).chain(tail).collect();
            ("edit", json!({"start": range.start, "end": range.end, "text": text, "value": value}))
        }
    };
    fields["kind"] = kind.into();
    (kind, fields)
}

pub(crate) fn of_input(input: &Input) -> (&'static str, Value) {
    let held = |modifiers| Chord { modifiers, key: None }.to_string();
    let (kind, mut fields) = match *input {
        Input::Click { button, count, modifiers, .. } => {
            ("click", json!({"button": button, "count": count, "modifiers": held(modifiers)}))
        }
        Input::Move { .. } => ("move", json!({})),
        Input::Drag { to, .. } => ("drag", json!({"to_x": to.x, "to_y": to.y})),
        Input::Scroll { dx, dy, .. } => ("scroll", json!({"dx": dx, "dy": dy})),
        Input::Chord(chord) => {
            let key = Chord { modifiers: Default::default(), ..chord }.to_string();
            ("key", json!({"key": key, "modifiers": held(chord.modifiers)}))
        }
        Input::Text(text) => ("text", json!({"text": text})),
    };
    if let Some(at) = input.point() {
        (fields["x"], fields["y"]) = (at.x.into(), at.y.into());
    }
    fields["kind"] = kind.into();
    (kind, fields)
}
