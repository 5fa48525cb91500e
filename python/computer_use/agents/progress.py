"""Notices a vision model that is stuck."""

from computer_use.agents.predictions import Prediction
from computer_use.protocol.errors import ComputerUseError, ErrorCode

MAX_REPEATS = 3
#: Where something on the screen never rests, the pixels prove nothing.
MAX_REPEATS_AMID_CHANGE = 8
#: Their whole effect can be in the pixels, for as long as a document is.
_MOVE_THE_VIEW = ("scroll", "hotkey", "press")


class Progress:
    """An action had no effect if the app reported none and the screen looks as it has before."""

    def __init__(self) -> None:
        self._actions: list[tuple[str, dict[str, str]]] = []
        self._pictures: set[int] = set()
        self._tries = self._in_vain = 0
        self._was_refused = False

    def note(self, actions: list[Prediction], png: bytes, *, had_effect: bool, refused: bool) -> None:
        """`png` is what the model saw when it chose them."""
        asked = [(it.action_type, it.arguments) for it in actions if it.action_type != "wait"]
        if had_effect or asked != self._actions:
            self._pictures, self._tries, self._in_vain = set(), 0, 0
        self._actions, self._was_refused = [] if had_effect else asked, refused
        self._pictures.add(hash(png))

    def require_some(self, png: bytes) -> None:
        """`png` is the screen since."""
        if not self._actions:
            return
        name = self._actions[0][0]
        self._tries += 1
        self._in_vain += self._was_refused or hash(png) in self._pictures
        if self._in_vain >= MAX_REPEATS or (
            self._tries >= MAX_REPEATS_AMID_CHANGE and name not in _MOVE_THE_VIEW
        ):
            message = f"The model repeated the same {name} {self._tries} times with no effect."
            raise ComputerUseError(ErrorCode.ACTION_FAILED, message)
