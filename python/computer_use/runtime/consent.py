"""Turns a `confirm-required` decision into a question for a person, and honours their answer once."""

from typing import Any

from pydantic_core import to_json

from computer_use.policy import Facts, Ruling
from computer_use.policy.approvals import Approvals
from computer_use.protocol import urls
from computer_use.protocol.elements import Target
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.requests import Acting, Request
from computer_use.protocol.results import Approval
from computer_use.runtime.context import Context, state_folder
from computer_use.runtime.secrets import MASK

#: These say how a request is carried out, or how its target is found, and not what it does.
_MEANS = {
    "app",
    "pid",
    "window",
    "window_title",
    "description",
    "timeout_ms",
    "expect",
    "input",
    "ocr",
    "fresh",
}
_WAYS_TO_AN_ELEMENT = {"ref", "keyword", "role", "contains", "to_ref", "to_keyword", "screenshot"}


class LookAgain(Exception):
    """Nothing was done, and what was judged may be out of date."""

    def __init__(self, focus: str | None = None) -> None:
        #: The ref of the element that keys turned out to be going to.
        self.focus = focus


class Consent:
    """The approvals of one command."""

    def __init__(self, context: Context, request: Request) -> None:
        self._context, self._request = context, request
        self._store = Approvals(state_folder(context.caller))
        #: By id: when it was given, or `None` if that was by the callback.
        self._held: dict[str, float | None] = {}
        self._rules_held: set[str] = set()
        self._rules_settled: set[str] = set()

    def obtain(self, ruling: Ruling, target: Target | None) -> str | None:
        """The id of the approval that covers this. Raises unless there is one."""
        if ruling.rule_id in self._rules_settled:
            return None
        try:
            approval = self._question(ruling, target)
            if approval.id not in self._held:
                self._ask(approval)
        except OSError as error:
            message = (
                f"The rule {ruling.rule_id} needs approval, which cannot be asked for: {error.strerror}."
            )
            raise ComputerUseError(
                ErrorCode.CONFIRMATION_REQUIRED, message, {"ruleId": ruling.rule_id}
            ) from None
        self._rules_held = {ruling.rule_id}
        if not isinstance(self._request, Acting):
            self.begin()
        return approval.id

    def begin(self) -> None:
        """The command is under way, so its later parts, such as the rest of a menu path, are covered too."""
        self._rules_settled |= self._rules_held

    def _ask(self, approval: Approval) -> None:
        if (when := self._store.redeem(approval.id)) is not None:
            self._held[approval.id] = when
            return
        approver = self._context.approver
        details = {"ruleId": approval.rule_id, "approvalId": approval.id}
        message = f"The rule {approval.rule_id} needs a person's approval. {approval.reason} "
        if approver is not None and approver(approval) is True:
            self._held[approval.id] = None
            if isinstance(self._request, Acting):
                raise LookAgain  # A person takes long enough for the screen to change.
            return
        # One command can need two approvals, and asking for the second must not use up the first.
        for unused, given in self._held.items():
            if given is not None:
                self._store.give(unused, given)
        self._store.ask(approval)
        home = self._context.caller.environ.get("COMPUTER_USE_HOME")
        where = f" with COMPUTER_USE_HOME={self._context.caller.cwd / home}" if home else ""
        advice = f"Ask them to run `computer-use approve {approval.id}`{where} in their terminal, then retry."
        raise ComputerUseError(
            ErrorCode.CONFIRMATION_REQUIRED,
            message + ("It was not given. " if approver else "") + advice,
            details,
        )

    def _question(self, ruling: Ruling, target: Target | None) -> Approval:
        first, concerned = ruling.facts[0], (ruling.facts[0], *ruling.objections)
        arguments = self._arguments(first)
        if pages := list(dict.fromkeys(urls.without_secrets(f.url) for f in concerned if f.url)):
            arguments["pages"] = pages
        fields: dict[str, Any] = {
            "rule_id": ruling.rule_id,
            "action": self._request.kind,
            "app": first.app.name,
            "window": first.window,
            "elements": list(
                dict.fromkeys(f"{f.element.role} {f.element.name!r}" for f in concerned if f.element)
            ),
            "context": list(
                dict.fromkeys(
                    text for f in concerned for text in (*f.dialog_text, *f.context) if not _counts_down(text)
                )
            ),
        }
        where = target and (target.pid, target.window_id)
        approval_id = self._store.id_for(to_json([fields, arguments, where]))
        if "text" in arguments:
            is_hidden = first.element_resolved and (
                first.element is None or "protected" in first.element.states
            )
            arguments["text"] = MASK if is_hidden else self._context.adapter.masked(arguments["text"])
        return Approval(id=approval_id, reason=ruling.reason, arguments=arguments, **fields)

    def _arguments(self, facts: Facts) -> dict[str, Any]:
        ignored = set(_MEANS)
        if isinstance(self._request, Acting):
            # A point stands for the element under it, unless the app says nothing of that.
            ignored |= _WAYS_TO_AN_ELEMENT | (
                {"x", "y"} if facts.plain_name and not facts.element_opaque else set()
            )
        arguments = self._request.model_dump(mode="json", exclude=ignored, exclude_defaults=True)
        return arguments | ({"path": str(facts.path)} if facts.path else {})


def _counts_down(text: str) -> bool:
    return "second" in text or "秒" in text
