use computer_use_core::{Chord, Deadline, Delivery, Input, Modifiers, Result, Route};
use computer_use_windows_sim::Quirks;
use serde_json::json;

pub use crate::machine::{Machine as Pc, click};

pub fn framework(name: &'static str) -> Quirks {
    Quirks { framework: Some(name), ..Quirks::default() }
}

impl Pc {
    pub fn new() -> Self {
        Self::with(Quirks::default())
    }

    pub fn with(quirks: Quirks) -> Self {
        let widgets = json!([
            {"kind": "menu", "label": "File", "items": [{"id": "export", "label": "Export", "shortcut": "ctrl+e"}]},
            {"kind": "label", "label": "Your details"},
            {"id": "name", "kind": "textbox", "label": "Name", "text": "a😀b"},
            {"id": "notes", "kind": "textarea", "label": "Notes", "text": "😀\n😀\nend"},
            {"id": "secret", "kind": "password", "label": "Password", "text": "hunter2"},
            {"kind": "group", "widgets": [
                {"id": "agree", "kind": "checkbox", "label": "Agree"},
                {"id": "send", "kind": "button", "label": "Send"},
            ]},
            {"id": "rows", "kind": "list", "label": "Orders", "rows": 100},
        ]);
        Self::launch("Desk", widgets, quirks, Some(60_000))
    }

    /// With more rows than are ever read.
    pub fn lengthened(self) -> Self {
        self.sim
            .state()
            .world
            .widgets
            .values_mut()
            .filter(|w| w.spec.id == "rows")
            .for_each(|list| list.spec.rows = 3_000);
        self
    }

    pub fn click(&self, name: &str, route: Option<Route>) -> Result<Delivery> {
        self.act(self.find(name), click(), route)
    }

    pub fn send(&self, input: Input) -> Result<&'static str> {
        self.backend().send(&self.window(), Route::GlobalHid, &input, Deadline::default())
    }

    pub fn key(&self, chord: &str) -> Result<&'static str> {
        self.send(Input::Chord(Chord::parse(chord, Modifiers::CTRL)?))
    }
}
