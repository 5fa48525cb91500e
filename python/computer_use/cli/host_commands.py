"""The commands that connect an agent's host: `mcp`, `skill install` and `schema`."""

import os
import sys
from pathlib import Path

import click
from pydantic_core import to_json

from computer_use import skills
from computer_use.cli.invocation import Invocation
from computer_use.cli.output import Reply, success
from computer_use.cli.schema import protocol_schema
from computer_use.cli.suggestions import FOLDER
from computer_use.cli.tree import Group
from computer_use.protocol.errors import ComputerUseError
from computer_use.protocol.requests import Observe


def define_in(root: Group) -> None:
    root.define(
        "mcp",
        "mcp",
        click.Option(["--app", "apps"], multiple=True, help="Allow only this app. It can be repeated."),
        click.Option(["--http"], is_flag=True, help="Listen on 127.0.0.1, for callers that have the token."),
        click.Option(
            ["--port"], type=click.IntRange(0, 65535), help="With --http. The default is a free one."
        ),
    )(mcp)
    skill = Group("skill", "skill", [], help="The page that teaches an agent this command.")
    skill.define(
        "install",
        "skill.install",
        click.Option(
            ["--for", "host"], type=click.Choice(list(skills.HOSTS), case_sensitive=False), required=True
        ),
        click.Option(
            ["--dir", "folder"], type=FOLDER, help="A folder of skills, in place of the host's own."
        ),
        click.Option(["--force"], is_flag=True, help="Replace a SKILL.md that has been edited."),
    )(install_skill)
    root.add_command(skill)
    root.define("schema", "schema")(schema)


def mcp(invocation: Invocation, apps: tuple[str, ...], http: bool, port: int | None) -> int:
    """Serve the Model Context Protocol, on standard input and output unless --http is given."""
    invocation.require_own_process()
    options = invocation.options
    if port is not None and not http:
        raise click.UsageError("--port needs --http.")
    if options.get("session"):
        raise click.UsageError("Each MCP connection has a trace of its own, so there is no --session.")
    for app in apps:
        Observe.of(app=app)  # A blank name, as from a variable that is not set, is refused.
    from computer_use.mcp.connection import Connection, Settings

    policy = None if options.get("policy") is None else Path(options["policy"])
    fake, screenshots = bool(options.get("fake")), bool(options.get("screenshots"))
    settings = Settings(invocation.caller, fake, policy, screenshots, apps)
    try:
        connection = Connection(settings)
        _ = connection.context().policy  # A bad file is reported now, not at the first call.
    except ComputerUseError as error:
        print(error, file=sys.stderr)  # This is what a host shows of a server that did not start.
        raise

    def announce(url: str, token: Path) -> None:
        data = {"url": url, "tokenPath": str(token), "pid": os.getpid()}
        sys.stdout.buffer.write(
            success(invocation, Reply(lambda: data, lambda: f"{url} (token in {token})"))[1]
        )
        sys.stdout.flush()

    if http:
        from computer_use.mcp.http import serve as serve_http

        del connection
        serve_http(settings, port or 0, announce)
    else:
        from computer_use.mcp.stdio import serve

        serve(settings, connection)
    return 0


def install_skill(invocation: Invocation, host: str, folder: str | None, force: bool) -> Reply:
    """Write computer-use/SKILL.md where an agent looks for skills."""
    invocation.require_own_process()
    path, status = skills.install(host, folder, invocation.caller, force=force)
    return Reply(lambda: {"host": host, "path": str(path), "status": status}, lambda: f"{status}: {path}")


def schema(_: Invocation) -> Reply:
    """Give the JSON Schema of requests and of all output. With --format text, it is given bare."""
    return Reply(lambda: {"schema": protocol_schema()}, lambda: to_json(protocol_schema(), indent=2).decode())
