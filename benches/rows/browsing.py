"""Observing and clicking through the browser adapter, on a short page and a long one."""

import os
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from benches import product
from benches.desktop import Desktop
from benches.findings import Line
from benches.product import Command
from benches.rows import mcp
from benches.timing import Contender, race
from computer_use import places
from tests.browser.site import Site, keep_offline
from tests.real_apps import orders_page

PAGES = {"10 rows": 10, "1,000 rows": 1000}


def measure(subject: str, desktop: Desktop, options: Namespace) -> Iterator[Line]:
    keep_offline(Path(places.config_folder(os.environ)))
    with Site() as site, mcp.client() as call, TemporaryDirectory() as folder:
        page = orders_page(Path(folder, "orders.html"), PAGES[subject]).read_text()
        url = site.answer("/", page)
        app, numbers = desktop.computer.open(url=url), cycle((1, 2))

        def click() -> None:
            number = next(numbers)
            changes = app.find(f"Ship {number}", role="button").click().changes
            if not changes or f"Shipped {number}" not in [e.name for e in changes.added + changes.changed]:
                raise RuntimeError(f"The page did not ship {number}.")

        try:
            contenders = [
                product.observer(app, "observe"),
                product.observer(app, "observe all", offscreen=True),
                Contender("click", click),
            ]
            yield Line("browser", subject, race(contenders, options.samples))
            for name, command in {
                "navigate": Command(
                    ["navigate", "--url", url], partial(app.navigate, url), ("navigate", {"url": url})
                ),
                "tabs": Command(["tabs"], app.tabs.list, ("tabs", {})),
            }.items():
                yield Line(
                    "browser", f"{name}, {subject}", race([*command.contenders(call)], options.samples)
                )
        finally:
            app.tabs.quit()
