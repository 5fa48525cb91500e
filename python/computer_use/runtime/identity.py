"""Puts together what the system, the launcher and the registry know of an app."""

from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

from computer_use.adapters.launch import Installed
from computer_use.policy import AppFacts
from computer_use.protocol.elements import Process, Window
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.registry import Entry, Quirks, Registry, name_key
from computer_use.runtime.context import Context


@dataclass(frozen=True)
class Identity:
    facts: AppFacts
    app_id: str
    entry: Entry | None
    installed: Installed | None
    process: Process | None

    @property
    def quirks(self) -> Quirks:
        return self.entry.quirks if self.entry else Quirks()

    @property
    def name_keys(self) -> set[str]:
        return {name_key(name) for name in self.facts.names + self.facts.extra_names}

    def answers_to(self, name: str) -> bool:
        return name_key(name) in self.name_keys


def _identity(
    context: Context, ids: list[str], installed: Installed | None, process: Process | None
) -> Identity:
    system = context.adapter.system
    bundled, entry = Registry.bundled(system).identify(ids), context.registry.identify(ids)
    names = [
        *ids,
        *([installed.id, installed.name] if installed else []),
        *(bundled.names if bundled else []),
    ]
    if entry is None and ids and (guest := context.adapter.guests.loaded.get(ids[0])):
        entry = Entry(
            app_id=guest.name, support_level="custom", adapters=[guest.name], required_permissions=[]
        )
    name = entry.name if entry else installed.name if installed else next(iter(ids), "")
    facts = AppFacts(
        name=name,
        names=tuple(names),
        extra_names=tuple(entry.names if entry else ()),
        categories=installed.categories if installed else (),
        pid=process.pid if process else None,
        is_known=bool(installed or bundled),
        hosts_terminal=bool(process and process.hosts_terminal),
        blocked_in_registry=bool(entry and entry.support_level == "blocked"),
    )
    return Identity(
        facts, entry.app_id if entry else installed.id if installed else name, entry, installed, process
    )


def of_window(context: Context, window: Window, *, fresh: bool) -> Identity:
    """Raises `APP_EXITED` if its process has gone."""
    key = (window.pid, window.id)
    process = None if fresh else context.desktop.processes.get(key)
    if process is None:
        process = context.desktop.processes.put(
            key, context.adapter.process(window.pid) if window.pid else Process(pid=0)
        )
    # A window's class tells Calc from Writer, and an app from the interpreter that runs it.
    # With no process behind it, though, it is only a claim.
    ids = list(dict.fromkeys([*reversed(window.classes), process.name, *process.ids])) if process.ids else []
    return _identity(context, ids, context.adapter.launcher.identify(ids, context.caller.environ), process)


def running(context: Context, windows: list[Window]) -> list[tuple[Window, Identity]]:
    found = []
    for window in windows:
        try:
            found.append((window, of_window(context, window, fresh=False)))
        except ComputerUseError as error:
            if error.code != ErrorCode.APP_EXITED:
                raise
    return found


def in_reach(context: Context, windows: list[Window]) -> list[tuple[Window, Identity]]:
    """Those that the caller may be told of."""
    return [found for found in running(context, windows) if context.policy.confinement.admits(found[1].facts)]


def of_installed(context: Context, installed: Installed) -> Identity:
    return _identity(context, list(installed.ids), installed, None)


def of_name(context: Context, name: str) -> Identity:
    """An app that need not be running. If it is not installed either, it has only the name."""
    launcher, environ, system = context.adapter.launcher, context.caller.environ, context.adapter.system
    entry = context.registry.named(name)
    wanted = name_key(entry.app_id if entry else name)
    if guest := next((one for one in context.adapter.guests if name_key(one.name) == wanted), None):
        with guest.asked("app") as adapter:
            ids = [guest.name, *adapter.app().get("ids", ())]
        app = _identity(context, ids, launcher.identify(ids, environ), None)
        return replace(app, facts=replace(app.facts, is_known=True))
    ids = [*entry.ids.on(system), entry.app_id] if entry else [name]
    if entry and (command := entry.launch.on(system)):
        # The command is judged too, so that an entry cannot pass a shell off as something else.
        program = command[0].rpartition("/")[2]
        if system == "windows":
            program = PureWindowsPath(program).name.rstrip(". ")
            program += "" if "." in program else ".exe"
        known = launcher.identify([program], environ)
        installed: Installed | None = Installed(
            entry.app_id, entry.name, (*ids, program), tuple(command), known.categories if known else ()
        )
    else:
        by_name = (
            app
            for app in launcher.installed(environ)
            if name_key(name) in (name_key(app.name), name_key(app.id))
        )
        installed = launcher.identify(ids, environ) or next(by_name, None)
    return _identity(
        context, list(dict.fromkeys([*ids, *(installed.ids if installed else ())])), installed, None
    )
