//! Processes.

use computer_use_core::{App, Error, Pid, Result};

use crate::System;
use crate::system::Process;

/// Either serves a pseudo-console. The first also serves any console program that is started without one.
const CONSOLE_HOSTS: [&str; 2] = ["conhost.exe", "openconsole.exe"];
const SHELLS: [&str; 7] =
    ["cmd.exe", "powershell.exe", "pwsh.exe", "wsl.exe", "bash.exe", "nu.exe", "ssh.exe"];

pub(crate) fn running(system: &dyn System, pid: Pid) -> Result<Process> {
    system.process(pid).ok_or_else(|| Error::exited(pid))
}

pub(crate) fn file_name(process: &Process) -> Option<&str> {
    process.executable.as_deref()?.rsplit('\\').next()
}

pub(crate) fn describe(system: &dyn System, pid: Pid) -> Result<App> {
    let (process, all) = (running(system, pid)?, system.processes());
    let listed = || all.iter().find(|entry| entry.pid == pid).map(|entry| entry.file.as_str());
    let file = file_name(&process).or_else(listed).unwrap_or_default();
    let name = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let model_id = process.model_id.as_deref().unwrap_or_default();
    // The package's family, and its name without the publisher.
    let [family, package] = ['!', '_'].map(|mark| model_id.split(mark).next().unwrap_or_default());
    let ids = [file, model_id, family, package].into_iter().filter(|id| !id.is_empty());
    // A parent's pid stays on record after it has exited, and may be another process's by now.
    let is_younger = |pid| system.process(pid).is_some_and(|child| child.started >= process.started);
    let children = all.iter().filter(|entry| entry.parent == pid && is_younger(entry.pid));
    let children: Vec<_> = children.map(|entry| entry.file.to_ascii_lowercase()).collect();
    let has = |files: &[&str]| children.iter().any(|child| files.contains(&child.as_str()));
    Ok(App {
        pid,
        started: process.started,
        name: name.to_owned(),
        ids: ids.map(str::to_owned).collect(),
        hosts_terminal: has(&CONSOLE_HOSTS[1..]) || has(&CONSOLE_HOSTS) && has(&SHELLS),
        executable: process.executable.clone(),
    })
}
