"""`policy-check`: the pipeline up to its decision, with nothing done."""

from computer_use.policy import Facts
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Action, Key, Open, Request, Screenshot, Targeted
from computer_use.protocol.results import Decision
from computer_use.runtime import identity, opening, screenshot_command, targets
from computer_use.runtime.context import Context
from computer_use.runtime.scene import Scene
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


def _decide(context: Context, step: Step, request: Request) -> Decision:
    if isinstance(request, Open):
        return context.policy.decide(opening.plan(context, request)[1])
    if isinstance(request, Screenshot) and not request.names_window:
        return screenshot_command.decide_on_screen(context)
    assert isinstance(request, Targeted)
    try:
        resolved = targets.resolve(context, request)
    except ComputerUseError as error:
        if error.code not in (ErrorCode.TARGET_NOT_FOUND, ErrorCode.APP_EXITED) or request.app is None:
            raise
        # An app that is not running can still be judged by what is known of it.
        key = context.adapter.spell_chord(request.key) if isinstance(request, Key) else None
        return context.policy.decide(
            Facts(request.kind, identity.of_name(context, request.app).facts, key=key)
        )
    scene = Scene(context, step, request, resolved)
    if not isinstance(request, Action):
        scene.look()
        assert step.decision is not None
        return step.decision
    seen, subject = resolve_subject(scene, request, may_activate=False)
    return scene.judge(request, subject, seen.snapshot)
