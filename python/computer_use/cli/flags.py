"""Builds click parameters: those that every command takes, and those of a request model."""

import types
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click
from click.shell_completion import CompletionItem
from click.types import StringParamType

from computer_use.cli.suggestions import FILE, OneOf
from computer_use.protocol.requests import Observe, Request
from computer_use.protocol.steps import TARGET_FIELDS

_FILES = {("open", "path"), ("screenshot", "out")}


class Shown(Exception):
    """Text, such as help, that is the whole answer."""


def _remember(context: click.Context, parameter: click.Parameter, value: Any) -> None:
    if value is not None and value is not False:
        context.obj.options[parameter.name] = value


def _show_help(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        raise Shown(context.get_help())


def common_flags() -> list[click.Parameter]:
    def option(*names: str, **settings: Any) -> click.Option:
        return click.Option(names, expose_value=False, is_eager=True, **{"callback": _remember, **settings})

    return [
        option("--fake", is_flag=True, help="Use the in-memory desktop."),
        option(
            "--format",
            type=click.Choice(["json", "text"], case_sensitive=False),
            help="text is compact, for models and people.",
        ),
        option("--pretty", is_flag=True, help="Indent the JSON."),
        option("--session", metavar="NAME", help="Share a trace by name, not by working folder."),
        option("--policy", type=FILE, help="A further policy file. It can only tighten."),
        option("--screenshots", is_flag=True, help="Record pictures of the action in the trace."),
        option("--no-daemon", is_flag=True, help="Run in this process, with refs of its own."),
        option("--mac-helper", metavar="PATH", hidden=True),
        option("-h", "--help", is_flag=True, callback=_show_help, help="Show this help."),
    ]


def _bare(annotation: Any) -> Any:
    """`int` for `Annotated[int, ...] | None`."""
    while get_origin(annotation) in (Annotated, Union, types.UnionType):
        annotation = get_args(annotation)[0]
    return annotation


def flags_of(model: type[Request]) -> Iterator[click.Parameter]:
    """Values stay text and unset flags stay `None`: the model does the checking, as it does for Python."""
    for name, field in model.model_fields.items():
        flag, kind = "--" + name.replace("_", "-"), _bare(field.annotation)
        if kind is bool:
            names = f"{flag}/--no-{flag[2:]}" if field.default else flag
            yield click.Option([names], is_flag=True, default=None, help=field.description)
        else:
            metavar = "N" if kind is int else None
            yield click.Option([flag], type=_text_for(model, name), metavar=metavar, help=field.description)
    if model.positional:
        metavar = " ".join(f"[{name.upper()}]" for name in model.positional)
        yield click.Argument(["words"], nargs=-1, metavar=metavar, shell_complete=partial(_next_word, model))


def _text_for(model: type[Request], name: str) -> StringParamType:
    kind = _bare(model.model_fields[name].annotation)
    if get_origin(kind) is Literal:
        return OneOf(*get_args(kind))
    return FILE if (model.kind, name) in _FILES else StringParamType()


def _next_word(
    model: type[Request], context: click.Context, parameter: click.Parameter, incomplete: str
) -> list[CompletionItem]:
    words = context.params.get("words") or ()
    left = _free(model, context.params, words)[len(words) :]
    return _text_for(model, left[0]).shell_complete(context, parameter, incomplete) if left else []


def _free(model: type[Request], fields: dict[str, Any], words: Sequence[str]) -> list[str]:
    """The fields that words without flags go to."""
    return [name for name in model.positional_for(words) if fields.get(name) is None]


def target_flags() -> list[click.Parameter]:
    return [flag for flag in flags_of(Observe) if flag.name in TARGET_FIELDS]


def request_from(model: type[Request], fields: dict[str, Any]) -> Request:
    words = fields.pop("words", ())
    free = _free(model, fields, words)
    if len(words) > len(free):
        # The words are not repeated, because they may be a password.
        raise click.UsageError(f"`{model.kind}` got too many values. Quote text that has spaces.")
    return model.of(**fields | dict(zip(free, words, strict=False)))
