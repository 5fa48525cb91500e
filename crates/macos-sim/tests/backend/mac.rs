use computer_use_core::{Delivery, Element, Result};
use computer_use_macos_sim::Quirks;
use serde_json::{Value, json};

pub use crate::machine::{Machine as Mac, click};

pub fn form() -> Value {
    let sheet = json!({"title": "Confirm", "widgets": [
        {"id": "file", "kind": "textbox", "label": "File name"},
        {"id": "ok", "kind": "button", "label": "OK", "closes": true},
    ]});
    json!([
        {"id": "menu", "kind": "menu", "label": "File", "items": [{"id": "export", "label": "Export"}]},
        {"kind": "label", "label": "Your details"},
        {"id": "name", "kind": "textbox", "label": "Name", "text": "a😀b"},
        {"id": "secret", "kind": "password", "label": "Password", "text": "hunter2"},
        {"kind": "group", "widgets": [
            {"id": "agree", "kind": "checkbox", "label": "Agree", "checked": true},
            {"id": "send", "kind": "button", "label": "Send"},
            {"id": "off", "kind": "button", "label": "Undo", "enabled": false},
            {"id": "ask", "kind": "button", "label": "Ask", "opens": sheet},
        ]},
        {"id": "rows", "kind": "list", "label": "Orders", "rows": 100},
    ])
}

impl Mac {
    pub fn new() -> Self {
        Self::with(Quirks::default(), form())
    }

    pub fn with(quirks: Quirks, widgets: Value) -> Self {
        Self::launch("Order Desk", widgets, quirks, None)
    }

    /// The app as one that embeds Chromium through `framework`, and builds its page once `switch` is set.
    pub fn browser(framework: &str, switch: &'static str) -> Self {
        let mac = Self::with(Quirks { page_switch: Some(switch), ..Quirks::default() }, form());
        let contents = mac.folder.path().join("Desk.app/Contents");
        std::fs::create_dir_all(contents.join("Frameworks").join(framework)).unwrap();
        mac.sim.state().executables.insert(mac.pid, contents.join("MacOS/Desk"));
        mac
    }

    pub fn element(&self, name: &str) -> Element {
        self.find(name).element().unwrap().clone()
    }

    pub fn click(&self, name: &str) -> Result<Delivery> {
        self.act(self.find(name), click(), None)
    }
}
