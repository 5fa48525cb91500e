from collections.abc import Iterable
from functools import cache
from pathlib import Path

from computer_use.config_files import read_config
from computer_use.registry.entries import AppsFile, Entry


def name_key(name: str) -> str:
    """What is left of an app's name once case, spacing and separators are ignored."""
    return name.casefold().removesuffix(".exe").translate(_SEPARATORS)


_SEPARATORS = str.maketrans("", "", " \t\u00a0-_")


class Registry:
    def __init__(self, entries: Iterable[Entry], system: str) -> None:
        self.system = system
        merged: dict[str, Entry] = {}
        for entry in entries:
            known = merged.get(entry.app_id.casefold())
            merged[entry.app_id.casefold()] = known.extended(entry) if known else entry
        self.entries = list(merged.values())
        self._by_id = {
            name_key(id): entry for entry in self.entries for id in (entry.app_id, *entry.ids.on(system))
        }
        # "Calculator" means this system's own, so its entries come last and win.
        ranked = sorted(self.entries, key=lambda entry: bool(entry.ids.on(system)))
        everywhere = {name_key(id): entry for entry in ranked for _, ids in entry.ids for id in ids}
        self._by_name = everywhere | {name_key(name): entry for entry in ranked for name in entry.names}

    @staticmethod
    @cache
    def bundled(system: str) -> "Registry":
        file = read_config(Path(__file__).with_name("apps.yaml"), AppsFile)
        return Registry(file.apps if file else [], system)

    @classmethod
    def load(cls, config_folder: Path, system: str) -> "Registry":
        """The bundled entries, extended by the user's `apps.yaml` as it is now."""
        own = read_config(config_folder / "apps.yaml", AppsFile)
        return cls([*cls.bundled(system).entries, *own.apps], system) if own else cls.bundled(system)

    def named(self, name: str) -> Entry | None:
        return self._by_name.get(name_key(name))

    def identify(self, ids: Iterable[str]) -> Entry | None:
        """The entry for a program that the system knows by these ids, the most telling first."""
        return next((self._by_id[key] for key in map(name_key, ids) if key in self._by_id), None)
