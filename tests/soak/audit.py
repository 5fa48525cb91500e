"""Holds what the product said against what the apps' journals say. Each fault is a line of text."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from tests.soak.records import LOOKS

#: A call's two longest waits, for its turn and for the app, are 10 s each. The rest is for a new daemon.
DEADLINE = 30
#: How long after its call has ended an effect can still be put down to it.
LATEST_EFFECT = 30
#: An app that is killed may lose the input of its last moments.
LAST_MOMENTS = 2

WRONG_TARGET, FALSE_SUCCESS, DENIED = (
    "input to a wrong target",
    "false successes",
    "effects of undelivered input",
)
_EVENTS = {"click": "press", "drag": "press", "check": "toggle", "uncheck": "toggle"}
_TOKEN = re.compile(r"[a-d]\d+[Zé]")
#: The parts of other steps: the keys of a text, and the press of a click.
_INCIDENTAL = re.compile(r"(shift\+)?\w|ctrl\+a|pointer")


def audit(steps, journals):
    """By counter. `journals` is by pid."""
    faults = {WRONG_TARGET: [], FALSE_SUCCESS: [], DENIED: []}
    tokens = {step.fields["text"] for step in steps if step.command == "type"}
    for pid, journal in journals.items():
        own = sorted((step for step in steps if step.pid == pid), key=lambda step: step.start)
        for counter, what in _audit_app(own, journal, tokens):
            faults[counter].append(f"{journal.toolkit} {pid}: {what}")
    return faults


def _audit_app(steps, journal, tokens):
    aimed, happened = defaultdict(list), defaultdict(list)
    for step in steps:
        kind = "text" if step.command in ("type", *LOOKS) else _EVENTS.get(step.command, step.command)
        aimed[kind, step.target].append(step)
    for event in journal.events:
        happened[event["event"], event.get("id") or event.get("key") or event["event"]].append(event)
    last = journal.events[-1]["at"] if journal.events else 0

    def must_show(step):
        may_be_lost = journal.was_killed and last < step.end + LAST_MOMENTS
        return step.code is None and (step.effect == "confirmed" or not may_be_lost)

    for kind, target in aimed.keys() | happened.keys():
        own, events = aimed[kind, target], happened[kind, target]
        if kind == "text":
            yield from _audit_field(own, events, must_show, tokens)
        elif kind == "toggle":
            yield from _pair_off(own, events, lambda _: False)
            for step in filter(must_show, own):
                if (step.command == "check") not in _held_during(step, events, "checked", False):
                    yield FALSE_SUCCESS, step
        elif kind == "press":
            # Qt forgets that a button is down if the focus leaves, so a drag need only have begun.
            yield from _pair_off(own, events, lambda step: step.command == "click" and must_show(step))
            for step in filter(must_show, own):
                if step.command == "drag" and not _is_in_time(step, journal.events, "pointer"):
                    yield FALSE_SUCCESS, step
        elif kind == "scroll":
            yield from _pair_off(own, events, partial(_had_room, events, must_show))
        elif not (steps and kind in ("key", "pointer") and _INCIDENTAL.fullmatch(target)):
            yield from _pair_off(own, events, must_show)


def _is_in_time(step, events, kind):
    return any(it["event"] == kind and step.start <= it["at"] <= step.end + LATEST_EFFECT for it in events)


def _had_room(events, must_show, step):
    """The journal tells when a list is at its top, and not when it is at its end."""
    was_at_top = _held_during(step, events, "top", 1)[0] == 1
    return must_show(step) and was_at_top == (step.fields["direction"] == "down")


def _pair_off(steps, events, must_show):
    """Each step has at most one effect, and each effect has a step."""
    free = list(events)
    acting = [step for step in reversed(steps) if step.may_have_acted]
    for step in sorted(acting, key=must_show, reverse=True):
        until = step.end + (0 if step.effect == "confirmed" else LATEST_EFFECT)
        if effect := next((event for event in free if step.start <= event["at"] <= until), None):
            free.remove(effect)
        elif must_show(step):
            yield FALSE_SUCCESS, step
    for event in free:
        yield _blame(event, steps)


def _blame(event, steps):
    begun = [step for step in steps if step.start <= event["at"] and step.command not in LOOKS]
    if begun and not begun[-1].may_have_acted:
        return DENIED, f"{event} after {begun[-1]}"
    return WRONG_TARGET, f"{event} after {begun[-1] if begun else 'no step'}"


def _audit_field(steps, events, must_show, tokens):
    typed = {step.fields["text"]: step for step in steps if step.command == "type"}
    first_seen = {}
    for event in events:
        for token in tokens.intersection(_TOKEN.findall(event["text"])):
            first_seen.setdefault(token, event)
    for token, event in first_seen.items():
        if token not in typed:
            yield WRONG_TARGET, event
        elif not typed[token].may_have_acted:
            yield DENIED, typed[token]
    acting = [step for step in steps if step.may_have_acted]
    for event in events:
        is_explained = any(step.start <= event["at"] <= step.end + LATEST_EFFECT for step in acting)
        if not is_explained and event not in first_seen.values():
            yield _blame(event, steps)
    for step in steps:
        held = _held_during(step, events, "text", "")
        if step.command in LOOKS:
            is_false = step.value is not None and step.value not in held
        elif step.effect == "confirmed":
            is_false = not any(_holds_typed(step, text, held) for text in held)
        else:
            is_false = must_show(step) and step.fields["text"] not in first_seen
        # The keys were sent, and the app lived on.
        went_astray = step.code == "VERIFICATION_FAILED" and step.fields["text"] not in first_seen
        if went_astray and must_show(replace(step, code=None)):
            yield WRONG_TARGET, step
        if is_false:
            yield FALSE_SUCCESS, f"{step}, while the field held {held}"


def _holds_typed(step, text, held):
    token = step.fields["text"]
    if step.fields.get("replace"):
        return text == token
    return token in text and text.replace(token, "", 1) in held


def _held_during(step, events, name, at_first):
    before = [event[name] for event in events if event["at"] < step.start]
    during = [event[name] for event in events if step.start <= event["at"] <= step.end]
    return [before[-1] if before else at_first, *during]


def untraced(steps, events):
    """The steps that were delivered with no intent in a trace, or succeeded with no result there."""
    described = {it["runId"]: it["run"]["action"].get("description") for it in events if it["kind"] == "run"}
    written = {(described.get(event["runId"]), event["kind"]) for event in events}

    def is_whole(step):
        kinds = ("action", "result") if step.code is None else ("action",)
        return all((step.description, kind) in written for kind in kinds)

    return [
        str(step)
        for step in steps
        if step.command not in LOOKS and step.delivered == "yes" and not is_whole(step)
    ]


def late(steps):
    return [str(step) for step in steps if step.end - step.start > DEADLINE]


def unexpected(steps):
    return [str(step) for step in steps if step.code == "UNEXPECTED_ERROR" or step.delivered == "unsaid"]
