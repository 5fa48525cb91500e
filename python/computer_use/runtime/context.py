from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from computer_use import places
from computer_use.adapters import NativeAdapter
from computer_use.adapters.boundary import role_name
from computer_use.policy import Policy
from computer_use.policy.confinement import Confinement
from computer_use.protocol.caller import Caller
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.results import Approval
from computer_use.registry import Registry, name_key
from computer_use.runtime.session import Desktop, Session


def state_folder(caller: Caller) -> Path:
    return caller.cwd / places.state_folder(caller.environ)


@dataclass
class Context:
    """One call: who is asking, on which desktop, under the files as they are now."""

    desktop: Desktop
    session: Session
    caller: Caller
    policy_file: Path | None = None
    #: Asks a person, and says whether they agreed.
    approver: Callable[[Approval], bool] | None = None
    #: Whether actions record pictures in the trace.
    screenshots: bool = False
    #: If there are any, policy blocks every other app.
    only_apps: tuple[str, ...] = ()
    #: If there are any, policy blocks every other site.
    only_origins: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # `doctor` must run on a desktop that does not work, and an action tries again.
        with suppress(ComputerUseError):
            self.adapter.recover_input()

    @property
    def adapter(self) -> NativeAdapter:
        return self.desktop.adapter

    @cached_property
    def policy(self) -> Policy:
        return self.policy_with(None)

    def policy_with(self, own_file: Path | None) -> Policy:
        """With that file in place of the user's own."""
        adapter, confinement = self.adapter, Confinement(self.only_apps, name_key, self.only_origins)
        policy = Policy(
            self.caller, self.policy_file, adapter.system, adapter.spell_chord, own_file, confinement
        )
        policy.check_words(role_name)
        return policy

    @cached_property
    def registry(self) -> Registry:
        return Registry.load(Path(places.config_folder(self.caller.environ)), self.adapter.system)
