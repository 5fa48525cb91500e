"""What a step of each agent loop costs, with a model that answers at once."""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator

from benches.desktop import Desktop
from benches.findings import Line, Verdict
from benches.timing import Contender, Reading, race
from computer_use.agents import JevDecider, ModelSettings, Task, run_router, run_vision
from tests.agents.servers import KEY, Asked, ModelServer, pick
from tests.checks import named
from tests.conformance.widgets import button, counter

LOOPS = ("vision", "router")
#: In a sample. From the sixth on, each vision request carries all five screenshots.
STEPS, SETTLED = 9, 5


def measure(loop: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    widgets = [*counter(), *(button(f"Other {number}") for number in range(10))]
    with desktop.fixture("gtk3", *widgets) as (fixture, running), ModelServer() as server:
        computer, app = desktop.computer, running.app
        primary, screen = named(app.observe().elements, "Primary"), computer.screenshot()
        x, y = primary.bounds.x + 9, primary.bounds.y + 9
        point = f"({x * 1000 // screen.width},{y * 1000 // screen.height})"
        settings, pressed = ModelSettings(base_url=f"{server.url}/v1", model="ui-tars-7b"), 0

        def bare() -> None:
            if loop == "vision":
                computer.screenshot()
                app.at(x, y).click()
            else:
                app.ref(primary.id).click()

        def timed(answer: Callable[[Asked], object], run: Callable[[], object]) -> Reading:
            """From one request to the next, which takes in the SDK and the exchange over HTTP."""
            arrivals: list[float] = []
            server.script, server.asked = (
                [lambda asked: arrivals.append(time.perf_counter()) or answer(asked)],
                [],
            )
            run()
            return Reading(ms=(arrivals[-1] - arrivals[SETTLED - 1]) * 1000 / (STEPS - SETTLED))

        def vision() -> Reading:
            reply = f"Thought: Once more.\nAction: click(start_box='{point}')"
            return timed(lambda _: reply, lambda: run_vision(computer, "Count", settings, max_loops=STEPS))

        def router() -> Reading:
            success = {"text": f"Count: {pressed + STEPS}"}
            task = Task.of(target={"pid": running.pid}, goal="Count", success=success)
            decider = JevDecider(api_key=KEY, base_url=server.url)
            return timed(pick("Primary"), lambda: run_router(computer, task, decider))

        def expect(more: int) -> Callable[[], None]:
            def check() -> None:
                nonlocal pressed
                pressed += more
                if (seen := len(fixture.wait_for("press", count=pressed))) != pressed:
                    raise RuntimeError(f"The app saw {seen} clicks for {pressed}.")

            return check

        name, target = ("screenshot, click", 3) if loop == "vision" else ("click", 2)
        contenders = [
            Contender("a step", vision if loop == "vision" else router, check=expect(STEPS)),
            Contender(name, bare, check=expect(1)),
        ]
        step, alone = race(contenders, options.samples)
    verdict = Verdict(f"cost against a bare {name}", step.median / alone.median, at_most=target)
    yield Line("agents", loop, [step, alone], [], [verdict])
