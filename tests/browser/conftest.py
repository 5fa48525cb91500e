from contextlib import suppress

import pytest

from computer_use import Computer, ComputerUseError
from tests.browser.site import OTHER_HOST, Site, keep_offline


def quit_browser():
    with Computer() as computer, suppress(ComputerUseError):
        computer.app("browser").tabs.quit()


@pytest.fixture(autouse=True)
def offline(config_folder):
    keep_offline(config_folder)


@pytest.fixture(scope="module", autouse=True)
def one_browser_for_a_module(desktop):
    yield
    quit_browser()


@pytest.fixture
def no_browser():
    quit_browser()
    yield
    quit_browser()


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def other():
    with Site(OTHER_HOST) as site:
        yield site


@pytest.fixture
def show(computer, site):
    """Opens a tab with this HTML."""
    return lambda body: computer.open(url=site.page(body))
