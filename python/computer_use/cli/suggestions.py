"""Types that leave a value as text, and only tell the shell what to offer for it."""

import click
from click.shell_completion import CompletionItem
from click.types import StringParamType


class OneOf(StringParamType):
    def __init__(self, *choices: str) -> None:
        self._choices = choices

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return "|".join(self._choices)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(choice) for choice in self._choices if choice.startswith(incomplete)]


class _Place(StringParamType):
    """`click.Path` would look for it from the daemon's working folder."""

    def __init__(self, name: str, kind: str) -> None:
        self.name, self._kind = name, kind

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(incomplete, self._kind)]


FILE = _Place("file", "file")
FOLDER = _Place("folder", "dir")
