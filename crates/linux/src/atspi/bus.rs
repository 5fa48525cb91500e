//! The accessibility bus, and the apps on it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use computer_use_core::{Activity, Code, Deadline, Error, Pid, Result};
use futures_lite::future::zip;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::dbus::{Address, Lane, Pipeline, join_all};
use crate::events::AppEvents;

const ROOT: &str = "/org/a11y/atspi/accessible/root";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Toolkit {
    /// GTK 3, and whatever else speaks through ATK, such as LibreOffice.
    Atk,
    Gtk4,
    Qt,
    Chromium,
    /// Firefox and Thunderbird.
    Gecko,
    /// Swing, through java-atk-wrapper.
    Java,
}

/// One app's place on the bus.
pub(crate) struct Peer {
    pub pid: Pid,
    pub root: Address,
    pub toolkit: Toolkit,
    pub is_gtk2: bool,
    /// Its own socket if it has one, then the bus.
    lanes: Vec<Arc<Lane>>,
    /// Whether `Cache.GetItems` is cheaper for it than asking node by node.
    pub bulk_pays: AtomicBool,
    /// Whether it has been asked for a tree before.
    pub woken: AtomicBool,
    /// The row and column of the cell that last had the focus. It is only a guess, and is checked.
    pub sheet_cursor: Mutex<Option<(i32, i32)>>,
}

impl Peer {
    pub fn pipeline(&self, deadline: Deadline) -> Pipeline {
        Pipeline::new(self.lanes.iter().cloned(), Some(self.pid), deadline)
    }
}

pub(crate) struct Bus {
    lane: Arc<Lane>,
    peers: Mutex<FxHashMap<Arc<str>, Arc<Peer>>>,
    pub events: AppEvents,
}

/// Runs one job on the session bus.
pub(crate) fn session_bus<T>(job: impl AsyncFnOnce(&Pipeline, &Address) -> Option<T>) -> Option<T> {
    let lane = Lane::new(zbus::Address::session().ok()?.to_string(), None);
    let pipeline = Pipeline::new([lane], None, Deadline::default());
    pipeline.run(job(&pipeline, &Address::new("org.a11y.Bus", "/org/a11y/bus"))).ok()?
}

impl Bus {
    /// `advertised` is the address on the X root window, if there is one.
    pub fn connect(advertised: Option<String>, activity: &Arc<Activity>) -> Result<Self> {
        let open = |address: String| {
            let lane = Lane::new(address, None);
            let events = AppEvents::listen(lane.connect().ok()?, activity.clone()).ok()?;
            Some(Self { lane, peers: Mutex::default(), events })
        };
        let ask_session = || {
            session_bus(async |pipeline, launcher| {
                pipeline.call(launcher, "org.a11y.Bus", "GetAddress", &()).await?.body().deserialize().ok()
            })
        };
        let given = std::env::var("AT_SPI_BUS_ADDRESS").ok().into_iter().chain(advertised).find_map(open);
        given.or_else(|| open(ask_session()?)).ok_or_else(|| {
            let fix =
                "Install at-spi2-core and run inside a desktop session, or under `computer-use sandbox`.";
            Error::new(Code::DesktopUnavailable, format!("The accessibility bus cannot be reached. {fix}"))
        })
    }

    /// Every app on the bus. Only the bus and its registry are asked, so a hung app does no harm.
    pub fn registered(&self, deadline: Deadline) -> Result<Vec<(Pid, Address)>> {
        let pipeline = Pipeline::new([self.lane.clone()], None, deadline);
        let daemon = Address::new("org.freedesktop.DBus", "/org/freedesktop/DBus");
        let with_pid = async |root: Address| {
            let reply =
                pipeline.call(&daemon, "org.freedesktop.DBus", "GetConnectionUnixProcessID", &&*root.bus);
            Some((reply.await?.body().deserialize().ok()?, root))
        };
        let apps: Vec<_> = pipeline.run(async {
            let roots = pipeline.children(&Address::new("org.a11y.atspi.Registry", ROOT)).await;
            join_all(roots.into_iter().map(&with_pid)).await.into_iter().flatten().collect()
        })?;
        let is_registered = |name: &str| apps.iter().any(|(_, root)| &*root.bus == name);
        // Refs keep a peer for long after its app has gone, so dropping it here would close nothing.
        self.peers
            .lock()
            .extract_if(|name, _| !is_registered(name))
            .for_each(|(_, gone)| gone.lanes.iter().for_each(|lane| lane.hang_up()));
        self.events.keep_following(is_registered);
        Ok(apps)
    }

    /// The connections of a process that were found before. One process can register more than once.
    pub fn known_peers(&self, pid: Pid) -> Vec<Arc<Peer>> {
        self.peers.lock().values().filter(|peer| peer.pid == pid).cloned().collect()
    }

    pub fn find_peers(&self, pid: Pid, deadline: Deadline) -> Result<Vec<Arc<Peer>>> {
        let registered = self.registered(deadline)?;
        registered
            .into_iter()
            .filter(|app| app.0 == pid)
            .map(|(_, root)| self.peer(pid, root, deadline))
            .collect()
    }

    pub fn peer(&self, pid: Pid, root: Address, deadline: Deadline) -> Result<Arc<Peer>> {
        if let Some(peer) = self.peers.lock().get(&root.bus) {
            return Ok(peer.clone());
        }
        self.events.follow(&root.bus, pid);
        let pipeline = Pipeline::new([self.lane.clone()], Some(pid), deadline);
        let name = pipeline.get::<String>(&root, "Application.ToolkitName");
        let socket = pipeline.ask::<String, _>(&root, "Application.GetApplicationBusAddress", &());
        let (name, socket) = pipeline.run(zip(name, socket))?;
        let toolkit = match name.as_deref() {
            Some("GTK") => Toolkit::Gtk4,
            Some("Qt") => Toolkit::Qt,
            Some("Chromium") => Toolkit::Chromium,
            Some("Gecko") => Toolkit::Gecko,
            Some("J2SE-access-bridge") => Toolkit::Java,
            _ => Toolkit::Atk,
        };
        // The socket of an app in a container cannot be reached from here.
        let direct =
            socket.map(|socket| Lane::new(socket, Some(root.bus.clone()))).filter(|lane| lane.is_reachable());
        let lanes = direct.into_iter().chain([self.lane.clone()]).collect();
        let bulk_pays = matches!(toolkit, Toolkit::Atk | Toolkit::Gtk4 | Toolkit::Gecko).into();
        let peer = Arc::new(Peer {
            pid,
            root,
            toolkit,
            is_gtk2: name.is_some_and(|name| name.eq_ignore_ascii_case("gail")),
            lanes,
            bulk_pays,
            woken: false.into(),
            sheet_cursor: Mutex::default(),
        });
        self.peers.lock().insert(peer.root.bus.clone(), peer.clone());
        Ok(peer)
    }
}
