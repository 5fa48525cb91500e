use std::sync::Arc;

use computer_use_core::{
    Backend, Delivery, Desktop, Element, Look, Pid, Purpose, Query, Result, Route, Scope,
};
use computer_use_core::{Snapshot, Subject, Target, Window};
use computer_use_macos_sim::{Quirks, Simulator};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A simulated Mac with one app in front.
pub struct Mac {
    pub sim: Arc<Simulator>,
    pub desktop: Desktop,
    pub pid: Pid,
    pub look: Look,
    folder: TempDir,
}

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
        let (sim, folder) = (Arc::new(Simulator::default()), tempfile::tempdir().unwrap());
        let launch =
            json!({"op": "launch", "name": "Order Desk", "scene": {"title": "Desk", "widgets": widgets}});
        let pid = sim.script(0, &launch.to_string()).unwrap().as_u64().unwrap() as Pid;
        sim.state().quirks = quirks;
        let target = Target { pid, window: sim.state().world.windows[0].id };
        let backend = Arc::new(sim.backend());
        let [refs, lock, stop] = ["refs", "lock", "stop"].map(|name| folder.path().join(name));
        let desktop = Desktop::new(backend, &refs, &lock, &stop);
        Self { sim, desktop, pid, look: Look { target, shields: Vec::new(), timeout_ms: None }, folder }
    }

    /// The app as one that embeds Chromium through `framework`, and builds its page once `switch` is set.
    pub fn browser(framework: &str, switch: &'static str) -> Self {
        let mac = Self::with(Quirks { page_switch: Some(switch), ..Quirks::default() }, form());
        let contents = mac.folder.path().join("Desk.app/Contents");
        std::fs::create_dir_all(contents.join("Frameworks").join(framework)).unwrap();
        mac.sim.state().executables.insert(mac.pid, contents.join("MacOS/Desk"));
        mac
    }

    pub fn backend(&self) -> &dyn Backend {
        self.desktop.backend()
    }

    pub fn window(&self) -> Window {
        self.backend()
            .windows()
            .unwrap()
            .into_iter()
            .find(|window| window.id == self.look.target.window)
            .unwrap()
    }

    pub fn script(&self, command: Value) -> Value {
        self.sim.script(self.pid, &command.to_string()).unwrap()
    }

    /// Puts another app's window over this one's.
    pub fn cover(&self) {
        self.script(json!({"op": "launch", "name": "Other", "scene": {"title": "Other", "widgets": []}}));
    }

    /// One field of each entry of a kind in the app's journal.
    pub fn happened(&self, event: &str, field: &str) -> Vec<Value> {
        let journal = self.script(json!({"op": "journal"}));
        let entries = journal.as_array().unwrap().iter().filter(|entry| entry["event"] == event);
        entries.map(|entry| entry[field].clone()).collect()
    }

    pub fn observe(&self) -> Result<Arc<Snapshot>> {
        self.desktop.observe(&self.look, Scope::Visible)
    }

    pub fn find(&self, name: &str) -> Subject {
        let query = Query { keyword: Some(name.to_owned()), ..Query::default() };
        self.desktop.choose(&self.look, self.observe().unwrap(), &query, Purpose::Click).unwrap()
    }

    pub fn element(&self, name: &str) -> Element {
        self.find(name).element().unwrap().clone()
    }

    pub fn act(&self, subject: Subject, action: Value, route: Option<Route>) -> Result<Delivery> {
        self.desktop.deliver(&self.look, subject, None, &serde_json::from_value(action).unwrap(), route)
    }

    pub fn click(&self, name: &str) -> Result<Delivery> {
        self.act(self.find(name), click(), None)
    }

    pub fn type_into(&self, name: &str, text: &str, route: Option<Route>) -> Result<Delivery> {
        self.act(
            self.find(name),
            json!({"kind": "type", "text": text, "replace": false, "submit": false}),
            route,
        )
    }
}

pub fn click() -> Value {
    json!({"kind": "click", "button": "left", "count": 1})
}
