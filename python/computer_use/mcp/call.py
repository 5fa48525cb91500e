"""One tool call, on a thread of its own so that the event loop stays free."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from mcp import types

from computer_use.mcp.answers import failure
from computer_use.protocol.caller import CANCELLED
from computer_use.protocol.results import Approval

#: Seconds that a person has to answer.
ANSWER_WITHIN = 300.0


class Question:
    """The first answer is the one that counts."""

    def __init__(self, approval: Approval) -> None:
        self.approval = approval
        self._answers: SimpleQueue[bool] = SimpleQueue()

    def answer(self, agreed: bool) -> None:
        self._answers.put(agreed)

    def wait(self) -> bool:
        try:
            return self._answers.get(timeout=ANSWER_WITHIN)
        except Empty:
            return False


class Call:
    def __init__(self, work: Callable[["Call"], types.CallToolResult], after: "Call | None") -> None:
        """It starts at once, or when `after` has ended."""
        self._loop = asyncio.get_running_loop()
        self._news: asyncio.Queue[Question | types.CallToolResult] = asyncio.Queue()
        self._cancelled = threading.Event()
        self.question: Question | None = None
        self.thread = threading.Thread(target=self._run, args=(work, after), daemon=True)
        self.thread.start()

    async def news(self) -> Question | types.CallToolResult:
        """A question that it is waiting on or, at last, its result."""
        return await self._news.get()

    def cancel(self) -> None:
        """The pipeline stops where it is safe to, and lets go of what it holds down."""
        self._cancelled.set()
        if self.question:
            self.question.answer(False)

    def ask(self, approval: Approval) -> bool:
        """For the call's own thread."""
        question = self.question = Question(approval)
        if self._cancelled.is_set():
            return False
        self._tell(question)
        return question.wait() and not self._cancelled.is_set()

    def _run(self, work: Callable[["Call"], types.CallToolResult], after: "Call | None") -> None:
        if after:
            after.thread.join()
        CANCELLED.set(self._cancelled)
        try:
            self._tell(work(self))
        except BaseException as error:  # A panic in the core is no `Exception`, and must be answered too.
            self._tell(failure(error))

    def _tell(self, news: Question | types.CallToolResult) -> None:
        with suppress(RuntimeError):  # The loop has closed, and nobody is listening.
            self._loop.call_soon_threadsafe(self._news.put_nowait, news)
