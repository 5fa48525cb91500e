"""`policy-check`: the pipeline up to its decision, with nothing done."""

from dataclasses import replace

from computer_use.policy import NO_APP, Facts, Ruling
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.gestures import PRESS, gesture_of
from computer_use.protocol.requests import (
    Acting,
    Action,
    Arrange,
    Browsing,
    Drag,
    Menu,
    Open,
    Request,
    Screenshot,
    Select,
    Targeted,
    Type,
)
from computer_use.protocol.results import Decision
from computer_use.runtime import browsing, identity, opening, screenshot_command, secrets, targets
from computer_use.runtime.context import Context
from computer_use.runtime.dragging import resolve_end
from computer_use.runtime.judging import effects_of, of_entry
from computer_use.runtime.pixels import in_screen_units
from computer_use.runtime.scene import Scene, facts_of
from computer_use.runtime.step import Step
from computer_use.runtime.subjects import resolve_subject


def check(context: Context, request: Request) -> tuple[Step, Decision]:
    with Step(context, "policy.check", request) as step:
        try:
            step.require(_decide(context, step, request))
        except ComputerUseError as error:
            if error.code not in (ErrorCode.POLICY_BLOCKED, ErrorCode.CONFIRMATION_REQUIRED):
                raise
        assert step.decision is not None
        return step, step.decision


def _decide(context: Context, step: Step, request: Request) -> Ruling:
    policy = context.policy
    if isinstance(request, Open):
        return policy.decide(opening.plan(context, request)[1])
    if isinstance(request, Browsing):
        return policy.decide(_browsing(context, request))
    if isinstance(request, Screenshot) and not request.names_window:
        return screenshot_command.decide_on_screen(context)
    if not isinstance(request, Targeted):
        return policy.decide(
            replace(facts_of(context, request, NO_APP, None), text=getattr(request, "text", None))
        )
    if isinstance(request, Acting):
        request = in_screen_units(context, request)
    try:
        resolved = targets.resolve(context, request)
    except ComputerUseError as error:
        if error.code not in (ErrorCode.TARGET_NOT_FOUND, ErrorCode.APP_EXITED) or request.app is None:
            raise
        # An app that is not running can still be judged by what is known of it.
        return policy.decide(facts_of(context, request, identity.of_name(context, request.app).facts, None))
    scene = Scene(context, step, request, resolved)
    if isinstance(request, Acting):
        return policy.decide(*_effects(scene, request))
    if not isinstance(request, Arrange):
        scene.look()
    return policy.decide(scene.facts)


def _browsing(context: Context, request: Browsing) -> Facts:
    try:
        return browsing.plan(context, request)[2]
    except ComputerUseError as error:
        name = request.targeted.app
        if error.code not in (ErrorCode.TARGET_NOT_FOUND, ErrorCode.APP_EXITED) or name is None:
            raise
        facts = facts_of(context, request, identity.of_name(context, name).facts, None)
        return replace(facts, url=getattr(request, "url", None) or "", web_only=True)


def _effects(scene: Scene, action: Acting) -> list[Facts]:
    if isinstance(action, Menu):
        return [replace(of_entry(scene, name), incidental=False) for name in action.path]
    assert isinstance(action, Action)
    if isinstance(action, Select) and action.option is not None:
        holder = (
            [resolve_subject(scene, action, live=False, purpose="holder")] if action.names_element else []
        )
        option = replace(of_entry(scene, action.option, "option"), incidental=False)
        return [*(facts for aimed in holder for facts in effects_of(scene, aimed, PRESS)), option]
    aimed = resolve_subject(scene, action, live=False, purpose="drag" if isinstance(action, Select) else None)
    if isinstance(action, Drag):
        end = resolve_end(scene, action, aimed, live=False)
        return [*effects_of(scene, aimed, end.gesture), *end.effects()]
    text = secrets.text_of(scene.context, action) if isinstance(action, Type) else None
    return effects_of(scene, aimed, gesture_of(action, aimed.point, text))
