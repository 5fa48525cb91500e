"""click's command classes, made to return their answer and to take the common flags."""

from collections.abc import Callable
from typing import Any

import click

from computer_use.cli.examples import example_of
from computer_use.cli.flags import common_flags, flags_of, request_from
from computer_use.cli.invocation import Invocation
from computer_use.cli.output import Reply
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import ALIASES, REQUESTS, Request

Handler = Callable[..., Reply | int]


class Command(click.Command):
    """`reported_as` is the `command` field of the output."""

    def __init__(self, name: str, reported_as: str, params: list[click.Parameter], **settings: Any) -> None:
        super().__init__(name, params=params + common_flags(), add_help_option=False, **settings)
        self.reported_as = reported_as

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.obj.command = self.reported_as
        return super().parse_args(ctx, args)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        above = ctx.parent.command_path.split()[1:] if ctx.parent else []
        if example := example_of([*above, str(self.name)] if ctx.parent else []):
            formatter.write(f"\nExample:\n  computer-use {example}\n")

    def invoke(self, ctx: click.Context) -> Any:
        ctx.obj.check_run_mode()
        return super().invoke(ctx)


class Group(Command, click.Group):
    def __init__(self, name: str, reported_as: str, params: list[click.Parameter], **settings: Any) -> None:
        super().__init__(name, reported_as, params, no_args_is_help=False, **settings)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and not ctx.resilient_parsing:
            raise ComputerUseError(
                ErrorCode.UNKNOWN_COMMAND, f"No command {args[0]!r}. Commands: {', '.join(self.commands)}."
            )
        return super().resolve_command(ctx, args)

    def define(
        self, name: str, reported_as: str, *params: click.Parameter, **settings: Any
    ) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            settings.setdefault("help", handler.__doc__)
            self.add_command(
                Command(name, reported_as, list(params), callback=click.pass_obj(handler), **settings)
            )
            return handler

        return add

    def define_requests(self, reported_as: str, handler: Callable[[Invocation, Request], Reply]) -> None:
        def for_model(model: type[Request]) -> Handler:
            return lambda invocation, **fields: handler(
                invocation, request_from(model, fields | _inherited())
            )

        for kind, model in REQUESTS.items():
            # A point may be negative, which looks like a flag.
            settings = {
                "context_settings": {"ignore_unknown_options": "x" in model.positional_for(["move"])},
                "help": model.__doc__,
            }
            self.define(kind, reported_as, *flags_of(model), **settings)(for_model(model))
        for alias, kind in ALIASES.items():
            self.add_command(self.commands[kind], alias)


def _inherited() -> dict[str, Any]:
    """Flags given to `policy-check` before the action's name."""
    parent = click.get_current_context().parent
    return {name: value for name, value in (parent.params if parent else {}).items() if value is not None}
