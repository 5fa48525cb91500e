//! What the kernel says about a process.

use std::fs;
use std::path::Path;

use computer_use_core::{App, Error, Pid, Result};

/// Programs whose first plain argument is the real app.
const INTERPRETERS: [&str; 9] = ["python", "perl", "ruby", "node", "gjs", "wish", "mono", "lua", "electron"];
const JAVA_OPTIONS_WITH_A_VALUE: [&str; 9] = [
    "-cp",
    "-classpath",
    "--class-path",
    "-p",
    "--module-path",
    "--add-modules",
    "--add-opens",
    "--add-exports",
    "--add-reads",
];

struct Stat {
    command: String,
    state: char,
    terminal: i64,
    started: u64,
}

fn stat(pid: Pid) -> Option<Stat> {
    let bytes = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    // The command is in brackets and may hold anything, brackets too.
    let (head, tail) = text.rsplit_once(") ")?;
    let fields: Vec<_> = tail.split(' ').collect();
    let (command, state) = (head.split_once('(')?.1.to_owned(), fields.first()?.chars().next()?);
    let stat = Stat {
        command,
        state,
        terminal: fields.get(4)?.parse().ok()?,
        started: fields.get(19)?.parse().ok()?,
    };
    (!matches!(state, 'Z' | 'X')).then_some(stat)
}

/// A stopped process would take input and act on it whenever it is continued.
pub(crate) fn require_running(pid: Pid) -> Result<()> {
    match stat(pid).ok_or_else(|| Error::exited(pid))?.state {
        'T' | 't' => Err(Error {
            message: "The app is stopped, so it cannot answer.".to_owned(),
            ..Error::unresponsive()
        }),
        _ => Ok(()),
    }
}

pub(crate) fn app(pid: Pid) -> Result<App> {
    let own = stat(pid).ok_or_else(|| Error::exited(pid))?;
    let link = fs::read_link(format!("/proc/{pid}/exe")).ok();
    let executable = link.map(|path| path.to_string_lossy().trim_end_matches(" (deleted)").to_owned());
    let command_line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let command_line = String::from_utf8_lossy(&command_line);
    let mut arguments = command_line.split('\0');
    // Chromium joins its arguments with spaces.
    let invoked = file_name(arguments.next().and_then(|first| first.split(" -").next()).unwrap_or_default());
    let program = executable.as_deref().map_or(own.command.as_str(), file_name);
    let interpreted =
        INTERPRETERS.contains(&program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    let script = match program {
        "java" => java_program(arguments),
        _ => arguments.find(|argument| interpreted && !argument.starts_with('-')).map(file_name),
    };
    let script = script.filter(|script| !script.is_empty() && !script.contains(char::is_whitespace));

    let mut ids: Vec<String> = Vec::new();
    for id in script.into_iter().chain([program, invoked, &own.command]) {
        if !id.is_empty() && !ids.iter().any(|known| known == id) {
            ids.push(id.to_owned());
        }
    }
    let name = ids.first().cloned().unwrap_or_default();
    Ok(App { pid, started: own.started, name, ids, executable, hosts_terminal: hosts_terminal(pid, &own) })
}

/// The jar that Java runs, or the last part of the name of its main class.
fn java_program<'a>(mut arguments: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    loop {
        match arguments.next()? {
            "-jar" => return arguments.next().map(|jar| file_name(jar).trim_end_matches(".jar")),
            option if JAVA_OPTIONS_WITH_A_VALUE.contains(&option) => _ = arguments.next(),
            option if option.starts_with(['-', '@']) => {}
            class => return file_name(class.trim_end_matches(".java")).rsplit('.').next(),
        }
    }
}

pub(crate) fn uses_awt(pid: Pid) -> bool {
    let maps = fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
    String::from_utf8_lossy(&maps).contains("/libawt_xawt.so")
}

fn file_name(path: &str) -> &str {
    Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Holding the master side of a pseudo-terminal is not enough, because it is often inherited by mistake.
fn hosts_terminal(pid: Pid, own: &Stat) -> bool {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let mut lists = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.any(|list| {
        let mut children = list.split_whitespace().filter_map(|child| stat(child.parse().ok()?));
        children.any(|child| child.terminal != 0 && child.terminal != own.terminal)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_java_program_goes_by_its_jar_or_its_main_class() {
        for (arguments, name) in [
            ("-Xmx1g -jar /opt/ledger.jar a.txt", Some("ledger")),
            ("-classpath /a.jar:/b.jar org.gjt.sp.jedit.jEdit -jar", Some("jEdit")),
            ("@options -p mods -m com.example/com.example.Ledger", Some("Ledger")),
            ("src/Ledger.java", Some("Ledger")),
            ("-version", None),
        ] {
            assert_eq!(java_program(arguments.split(' ')), name);
        }
    }
}
