use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use computer_use_core::{self as core, Backend, Code, Error, Evidence, Pid, ReadBack, Scope};
use computer_use_fake::FakeBackend;
use computer_use_hosted::HostedBackend;
use pyo3::prelude::*;
use serde_json::Value;

use crate::convert::{detached, from_json, raise, to_json};
use crate::hosting;
use crate::picture::Picture;
use crate::snapshot::{Snapshot, Subject};

type Script = Box<dyn Fn(Pid, &str) -> core::Result<Value> + Send + Sync>;

#[pyclass(frozen, module = "computer_use._core")]
pub(crate) struct Desktop {
    pub inner: core::Desktop,
    script: Script,
}

#[pyclass(frozen, module = "computer_use._core")]
pub(crate) struct Delivery(core::Delivery);

#[pymethods]
impl Delivery {
    fn json(&self) -> String {
        to_json(&self.0)
    }

    fn revealed(&self) -> Option<Snapshot> {
        self.0.revealed.clone().map(Snapshot)
    }
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn open_backend(
    name: &str,
    clipboard_holder: Vec<String>,
    host: Option<Py<PyAny>>,
) -> core::Result<(Arc<dyn Backend>, Script)> {
    let unsupported = |what: &str| Error::new(Code::Unsupported, what);
    let unscripted: Script = Box::new(move |_, _| Err(unsupported("Only the fake desktop takes scripts.")));
    if let Some(host) = host {
        return Ok((Arc::new(HostedBackend::new(hosting::host(host))), unscripted));
    }
    match name {
        "fake" => {
            let backend = Arc::new(FakeBackend::default());
            Ok((backend.clone(), Box::new(move |pid, command| backend.script(pid, command))))
        }
        #[cfg(target_os = "linux")]
        "linux" => Ok((Arc::new(computer_use_linux::LinuxBackend::new(clipboard_holder)), unscripted)),
        #[cfg(target_os = "macos")]
        "macos" => Ok((Arc::new(computer_use_macos::MacBackend::default()), unscripted)),
        #[cfg(windows)]
        "windows" => Ok((Arc::new(computer_use_windows::WindowsBackend::default()), unscripted)),
        #[cfg(feature = "simulators")]
        "windows-sim" => {
            let system = Arc::new(computer_use_windows_sim::Simulator::default());
            Ok((Arc::new(system.backend()), Box::new(move |pid, command| system.script(pid, command))))
        }
        #[cfg(feature = "simulators")]
        "macos-sim" => {
            let system = Arc::new(computer_use_macos_sim::Simulator::default());
            Ok((Arc::new(system.backend()), Box::new(move |pid, command| system.script(pid, command))))
        }
        _ => Err(unsupported("There is no backend for this system. --fake works everywhere.")),
    }
}

#[pymethods]
impl Desktop {
    #[new]
    #[pyo3(signature = (backend, ref_counter, input_lock, stop_flag, clipboard_holder, has_left, judge_url=None, host=None))]
    #[expect(clippy::too_many_arguments)]
    fn new(
        backend: &str,
        ref_counter: PathBuf,
        input_lock: PathBuf,
        stop_flag: PathBuf,
        clipboard_holder: Vec<String>,
        has_left: Py<PyAny>,
        judge_url: Option<Py<PyAny>>,
        host: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let (backend, script) = open_backend(backend, clipboard_holder, host).map_err(raise)?;
        let inner = core::Desktop::new(backend, &ref_counter, &input_lock, &stop_flag)
            .judging_urls(move |fence, url| hosting::withholding_rule(judge_url.as_ref()?, fence, url));
        Ok(Self { inner: inner.interruptible(move || crate::interrupt::is_abandoned(&has_left)), script })
    }

    fn store_refs_in(&self, py: Python, file: PathBuf) -> PyResult<()> {
        detached(py, || self.inner.store_refs_in(&file))
    }

    fn recover_input(&self, py: Python) -> PyResult<()> {
        detached(py, || self.inner.recover_input())
    }

    fn arrange(&self, py: Python, look: &str, wanted: &str) -> PyResult<&'static str> {
        let (look, wanted) = (from_json(look)?, from_json(wanted)?);
        detached(py, || self.inner.arrange(&look, wanted))
    }

    fn read_clipboard(&self, py: Python, timeout_ms: Option<u64>) -> PyResult<Option<String>> {
        detached(py, || self.inner.read_clipboard(timeout_ms))
    }

    fn write_clipboard(&self, py: Python, text: &str, timeout_ms: Option<u64>) -> PyResult<()> {
        detached(py, || self.inner.write_clipboard(text, timeout_ms))
    }

    fn script(&self, py: Python, pid: Pid, command: &str) -> PyResult<String> {
        detached(py, || (self.script)(pid, command).map(|answer| to_json(&answer)))
    }

    fn checks(&self, py: Python) -> String {
        py.detach(|| to_json(&self.inner.backend().checks()))
    }

    fn windows(&self, py: Python) -> PyResult<String> {
        detached(py, || self.inner.windows().map(|windows| to_json(&windows)))
    }

    fn catch_up(&self, py: Python, pid: Pid) -> bool {
        py.detach(|| self.inner.backend().catch_up(pid))
    }

    fn layers(&self, py: Python) -> PyResult<String> {
        detached(py, || self.inner.backend().stack().map(|stack| to_json(&stack.layers)))
    }

    fn picture(&self, py: Python, framing: &str) -> PyResult<Picture> {
        let framing = from_json(framing)?;
        detached(py, || self.inner.picture(&framing).map(Picture))
    }

    fn app(&self, py: Python, pid: Pid) -> PyResult<String> {
        detached(py, || self.inner.backend().app(pid).map(|app| to_json(&app)))
    }

    fn activity(&self, py: Python, pid: Pid, seen: u64, timeout: f64) -> u64 {
        let timeout = Duration::try_from_secs_f64(timeout).unwrap_or_default();
        py.detach(|| self.inner.backend().activity().wait(pid, seen, timeout))
    }

    fn spell_chord(&self, text: &str) -> PyResult<String> {
        self.inner.parse_chord(text).map(|chord| chord.to_string()).map_err(raise)
    }

    fn observe(&self, py: Python, look: &str, offscreen: bool, fresh: bool) -> PyResult<Snapshot> {
        let look = from_json(look)?;
        let read = || match (offscreen, fresh) {
            (true, _) => self.inner.observe(&look, Scope::Everything),
            (false, true) => self.inner.observe(&look, Scope::Visible),
            (false, false) => self.inner.observe_cached(&look),
        };
        detached(py, read).map(Snapshot)
    }

    fn search(&self, py: Python, look: &str, query: &str) -> PyResult<Snapshot> {
        let (look, query) = (from_json(look)?, from_json(query)?);
        detached(py, || self.inner.search(&look, &query).map(Snapshot))
    }

    fn cache_hits(&self) -> u64 {
        self.inner.cache_hits()
    }

    fn target_of(&self, id: &str) -> PyResult<(Pid, core::WindowId, bool)> {
        let (target, is_drawn) = id.parse().and_then(|id| self.inner.target_of(id)).map_err(raise)?;
        Ok((target.pid, target.window, is_drawn))
    }

    fn resolve(&self, py: Python, look: &str, visible: &Snapshot, id: &str) -> PyResult<Subject> {
        let look = from_json(look)?;
        detached(py, || self.inner.resolve(&look, visible.0.clone(), id.parse()?).map(Subject))
    }

    fn choose(
        &self,
        py: Python,
        look: &str,
        visible: &Snapshot,
        query_and_purpose: &str,
    ) -> PyResult<Subject> {
        let (look, (query, purpose)) = (from_json(look)?, from_json(query_and_purpose)?);
        detached(py, || self.inner.choose(&look, visible.0.clone(), &query, purpose).map(Subject))
    }

    fn explain_absence(&self, py: Python, look: &str, query_and_purpose: &str) -> PyResult<()> {
        let (look, (query, purpose)) = (from_json(look)?, from_json(query_and_purpose)?);
        detached(py, || self.inner.explain_absence(&look, &query, purpose))
    }

    fn with_drawn(&self, py: Python, snapshot: &Snapshot, texts: &str) -> PyResult<Snapshot> {
        let texts: Vec<_> = from_json(texts)?;
        detached(py, || self.inner.with_drawn(&snapshot.0, &texts).map(Snapshot))
    }

    fn portray(&self, subject: &Subject) -> PyResult<String> {
        self.inner.portray(&subject.0).map(|portrait| to_json(&portrait)).map_err(raise)
    }

    fn reach(
        &self,
        py: Python,
        look: &str,
        subject: &Subject,
        action: &str,
    ) -> PyResult<Vec<(Subject, String)>> {
        let (look, action) = (from_json(look)?, from_json(action)?);
        let reached = detached(py, || self.inner.reach(&look, &subject.0, &action))?;
        Ok(reached
            .into_iter()
            .map(|(subject, likelihood)| (Subject(subject), to_json(&likelihood)))
            .collect())
    }

    fn surface_at(&self, py: Python, x: i32, y: i32) -> PyResult<Option<(Pid, Option<core::WindowId>)>> {
        let surface = detached(py, || self.inner.backend().surface_at(core::Point { x, y }))?;
        Ok(surface.map(|surface| (surface.pid, surface.window)))
    }

    fn keep_secret(&self, text: &str, in_names: bool) {
        self.inner.keep_secret(text, in_names);
    }

    fn masked(&self, text: String) -> String {
        self.inner.masked(text)
    }

    fn require_not_stopped(&self) -> PyResult<()> {
        let outcome = self.inner.require_not_stopped();
        crate::interrupt::reraise()?;
        outcome.map_err(raise)
    }

    fn activate(&self, py: Python, look: &str, subject: &Subject, route: &str) -> PyResult<()> {
        let (look, route) = (from_json(look)?, from_json(route)?);
        detached(py, || self.inner.activate(&look, subject.0.clone(), route))
    }

    fn deliver(
        &self,
        py: Python,
        look: &str,
        subject: &Subject,
        destination: Option<&Subject>,
        action_and_route: &str,
    ) -> PyResult<Delivery> {
        let (look, (action, route)) = (from_json(look)?, from_json(action_and_route)?);
        detached(py, || {
            self.inner
                .deliver(&look, subject.0.clone(), destination.map(|end| &end.0), &action, route)
                .map(Delivery)
        })
    }

    fn read_back(
        &self,
        py: Python,
        look: &str,
        before: &Snapshot,
        delivery: &Delivery,
    ) -> PyResult<(&'static str, bool, String)> {
        let look = from_json(look)?;
        Ok(match detached(py, || self.inner.read_back(&look, &before.0, &delivery.0))? {
            ReadBack::Nothing => ("nothing", false, String::new()),
            ReadBack::Confirmed(by) => ("confirmed", by == Evidence::PlainText, String::new()),
            ReadBack::ConfirmedEarlier(by) => ("confirmed-earlier", by == Evidence::PlainText, String::new()),
            ReadBack::Contradicted(why) => ("contradicted", false, why),
        })
    }
}
