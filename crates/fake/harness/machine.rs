//! What the tests of both simulators share. Each includes this file, and has its own `Simulator` and `Quirks`.

use std::sync::Arc;

use computer_use_core::{Backend, Delivery, Desktop, Look, Pid, Purpose, Query, Result, Route, Scope};
use computer_use_core::{Snapshot, Subject, Target, Window};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Quirks, Simulator};

/// A simulated system with one app in front.
pub struct Machine {
    pub sim: Arc<Simulator>,
    pub desktop: Desktop,
    pub pid: Pid,
    pub look: Look,
    /// Removed with the machine.
    #[allow(dead_code, reason = "only the Mac's tests put files in it")]
    pub folder: TempDir,
}

impl Machine {
    pub fn launch(app: &str, widgets: Value, quirks: Quirks, timeout_ms: Option<u64>) -> Self {
        let (sim, folder) = (Arc::new(Simulator::default()), tempfile::tempdir().unwrap());
        let launch = json!({"op": "launch", "name": app, "scene": {"title": "Desk", "widgets": widgets}});
        let pid = sim.script(0, &launch.to_string()).unwrap().as_u64().unwrap() as Pid;
        sim.state().quirks = quirks;
        let target = Target { pid, window: sim.state().world.windows[0].id };
        let [refs, lock, stop] = ["refs", "lock", "stop"].map(|name| folder.path().join(name));
        let desktop = Desktop::new(Arc::new(sim.backend()), &refs, &lock, &stop);
        Self { sim, desktop, pid, look: Look { target, shields: Vec::new(), timeout_ms }, folder }
    }

    pub fn backend(&self) -> &dyn Backend {
        self.desktop.backend()
    }

    pub fn window(&self) -> Window {
        self.backend().windows().unwrap().into_iter().find(|w| w.id == self.look.target.window).unwrap()
    }

    pub fn script(&self, command: Value) -> Value {
        self.sim.script(self.pid, &command.to_string()).unwrap()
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
