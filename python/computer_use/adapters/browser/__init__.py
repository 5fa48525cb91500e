"""The browser adapter.

Playwright and the browser belong to a small process of their own, the keeper. So the browser outlives
any client, opens no debugging port, and goes on obeying `url` rules while no client is there.
"""

from computer_use.adapters.browser.client import BrowserAdapter

__all__ = ["BrowserAdapter"]
