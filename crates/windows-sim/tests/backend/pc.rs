use std::sync::Arc;

use computer_use_core::{Backend, Chord, Deadline, Delivery, Desktop, Input, Look, Modifiers, Pid, Purpose};
use computer_use_core::{Query, Result, Route, Scope, Snapshot, Subject, Target, Window};
use computer_use_windows_sim::{Quirks, Simulator};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A simulated PC with one app in front.
pub struct Pc {
    pub sim: Arc<Simulator>,
    pub desktop: Desktop,
    pub look: Look,
    _folder: TempDir,
}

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
        let (sim, folder) = (Arc::new(Simulator::default()), tempfile::tempdir().unwrap());
        let launch = json!({"op": "launch", "name": "Desk", "scene": {"title": "Desk", "widgets": widgets}});
        let pid = sim.script(0, &launch.to_string()).unwrap().as_u64().unwrap() as Pid;
        sim.state().quirks = quirks;
        let target = Target { pid, window: sim.state().world.windows[0].id };
        let [refs, lock, stop] = ["refs", "lock", "stop"].map(|name| folder.path().join(name));
        let desktop = Desktop::new(Arc::new(sim.backend()), &refs, &lock, &stop);
        Self {
            sim,
            desktop,
            look: Look { target, shields: Vec::new(), timeout_ms: Some(60_000) },
            _folder: folder,
        }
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

    pub fn backend(&self) -> &dyn Backend {
        self.desktop.backend()
    }

    pub fn window(&self) -> Window {
        self.backend().windows().unwrap().into_iter().find(|w| w.id == self.look.target.window).unwrap()
    }

    pub fn script(&self, command: Value) -> Value {
        self.sim.script(self.look.target.pid, &command.to_string()).unwrap()
    }

    /// Puts another app's window over this one's.
    pub fn cover(&self) -> Target {
        let pid =
            self.script(json!({"op": "launch", "name": "Other", "scene": {"title": "Other", "widgets": []}}));
        Target { pid: pid.as_u64().unwrap() as Pid, window: self.sim.state().world.windows[0].id }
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

    pub fn act(&self, subject: Subject, action: Value, route: Option<Route>) -> Result<Delivery> {
        self.desktop.deliver(&self.look, subject, None, &serde_json::from_value(action).unwrap(), route)
    }

    pub fn click(&self, name: &str, route: Option<Route>) -> Result<Delivery> {
        self.act(self.find(name), click(), route)
    }

    pub fn type_into(&self, name: &str, text: &str, route: Option<Route>) -> Result<Delivery> {
        self.act(
            self.find(name),
            json!({"kind": "type", "text": text, "replace": false, "submit": false}),
            route,
        )
    }

    pub fn send(&self, input: Input) -> Result<&'static str> {
        self.backend().send(&self.window(), Route::GlobalHid, &input, Deadline::default())
    }

    pub fn key(&self, chord: &str) -> Result<&'static str> {
        self.send(Input::Chord(Chord::parse(chord, Modifiers::CTRL)?))
    }
}

pub fn click() -> Value {
    json!({"kind": "click", "button": "left", "count": 1})
}
