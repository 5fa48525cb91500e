"""The six real apps."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from benches.desktop import Desktop, Running
from tests.real_apps import CHROMIUM_FLAGS, orders_page, write_sheet

Launch = AbstractContextManager[Running]

NO_WELCOME = [
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Misc", "FirstRun", "false"),
    ("Setup/Product", "ooSetupLastVersion", "99.9"),
    ("Setup/Office", "ooSetupInstCompleted", "true"),
]


def chromium(desktop: Desktop) -> Launch:
    folder = desktop.new_folder()
    page = orders_page(folder / "orders.html", 1000)
    profile = f"--user-data-dir={folder / 'profile'}"
    return desktop.start(["chromium", *CHROMIUM_FLAGS, profile, page.as_uri()], "Ship 3")


def calc(desktop: Desktop, rows: int = 1000) -> Launch:
    profile = desktop.folder / "libreoffice"
    (profile / "user").mkdir(parents=True, exist_ok=True)
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}">'
        f'<prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in NO_WELCOME
    )
    (profile / "user/registrymodifications.xcu").write_text(
        f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    cells = [[f"Order {row}", *(row * column for column in range(1, 8))] for row in range(1, rows + 1)]
    sheet = write_sheet(desktop.new_folder() / "orders.fods", cells)
    flags = [f"-env:UserInstallation={profile.as_uri()}", "--norestore", "--nologo", "--nolockcheck"]
    return desktop.start(["soffice", *flags, str(sheet)], "A1")


APPS: dict[str, Callable[[Desktop], Launch]] = {
    "widget-factory": lambda desktop: desktop.start(["gtk3-widget-factory"], "Page 1"),
    "mousepad": lambda desktop: desktop.start(["mousepad"], "File"),
    "calculator": lambda desktop: desktop.start(["gnome-calculator"], "="),
    "featherpad": lambda desktop: desktop.start(["featherpad"], "File"),
    "chromium": chromium,
    "calc": calc,
}
ANIMATED = {"widget-factory"}
